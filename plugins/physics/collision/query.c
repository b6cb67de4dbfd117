// Finds the obstacles near a capsule, and picks the one that answers it. Ties go to the surface
// that faces the motion most squarely, and then to the first triangle or the lowest id, so the
// order in which obstacles are found never shows.
#include "query.h"

#include "contact.h"

#include <cadre/world.h>

#define BODIES_PER_SEARCH 128
#define MAX_SEARCH_SPLITS 12
#define MAX_ADVANCES 32

/// Metres by which a slide along a surface may sink, for the rounding of its direction.
#define ROUNDING 1e-5

/// Where a thinner capsule's core could graze right through a triangle.
#define LEAST_RADIUS (2 * SKIN)

/// False for one that has moved, since those are visited from their own list.
static bool body_in(const surroundings *around, cadre_entity entity, cadre_body *body) {
    if (!around->moved) {
        return cadre_body_of(around->tick, entity, body);
    }
    for (uint32_t i = 0; i < around->moved->count; i++) {
        if (cadre_entity_equal(around->moved->moves[i]->now.entity, entity)) {
            return false;
        }
    }
    return !cadre_entity_equal(entity, around->ridden) && body_now(around, entity, body);
}

bool any_solid_entity_in(const surroundings *around, cadre_box box) {
    cadre_query query = solid_entities(around);
    query.box = &box;
    cadre_entity first;
    return around->tick && cadre_search(around->tick, query, &first, 1);
}

typedef struct capsule_search capsule_search;
struct capsule_search {
    box_cast cast; ///< First, so that a leaf's visitor finds the rest.
    const surroundings *around;
    segment core;
    double radius;
    point direction;
    double length;
    uint32_t kinds;
    void (*consider)(capsule_search *search, const obstacle *thing, uint64_t rank);

    bool sunk;        ///< It starts well inside something.
    bool skip_buried; ///< See is_buried.
    const obstacle *suspect;
    const placed_mesh *visiting;

    bool found;
    double score, facing; ///< Lower is better, and then lower `rank`.
    uint64_t rank;
    cadre_hit hit;
    const placed_mesh *piece;
};

static void offer(capsule_search *s, const obstacle *thing, uint64_t rank, double score,
                  const contact *touch) {
    double facing = dot(touch->normal, s->direction);
    bool wins_tie = s->found && (facing < s->facing || (facing == s->facing && rank < s->rank));
    if (score < s->score || (score == s->score && wins_tie)) {
        s->found = true;
        s->score = score;
        s->facing = facing;
        s->rank = rank;
        s->piece = s->visiting;
        s->hit = (cadre_hit){thing->body ? thing->body->entity : (cadre_entity){0},
                             (float)fabs(score), rounded(touch->where), rounded(touch->normal)};
    }
}

/// Moves on until the gap is down to `target`; false if it never is before `limit`. The gap between
/// convex things is a convex function of the distance, so Newton's method never oversteps.
static bool advance(const capsule_search *s, const obstacle *thing, double target, double limit,
                    double *distance, contact *touch) {
    for (int i = 0; i < MAX_ADVANCES && touch->gap > target + 1e-7; i++) {
        double closing = -dot(touch->normal, s->direction);
        if (touch->gap - target > closing * (limit - *distance)) {
            return false;
        }
        *distance += (touch->gap - target) / closing;
        segment moved = {plus_times(s->core.start, s->direction, *distance), s->core.span};
        *touch = contact_with(thing, moved, s->radius);
    }
    return true;
}

static void visit_obstacles(capsule_search *s);

static void consider_cover(capsule_search *s, const obstacle *thing, uint64_t rank) {
    (void)rank;
    contact cover = contact_with(thing, s->core, s->radius);
    double sinking = -dot(cover.normal, s->direction) * s->length;
    s->found |= cover.gap < 0 && sinking <= ROUNDING &&
                height_above(s->suspect, &cover) <= (double)SKIN / 4;
}

/// Whether a thing lies wholly behind a surface that the capsule is sunk into and slides along, as
/// the next triangle of a floor does. Then it is part of that surface, and no obstacle.
static bool is_buried(const capsule_search *s, const obstacle *thing) {
    capsule_search covers = *s;
    covers.cast.ray.length = 0;
    covers.consider = consider_cover;
    covers.suspect = thing;
    covers.found = false;
    visit_obstacles(&covers);
    return covers.found;
}

static void consider_sweep(capsule_search *s, const obstacle *thing, uint64_t rank) {
    contact touch = contact_with(thing, s->core, s->radius);
    s->sunk |= touch.gap < -(double)SKIN / 4;
    // What it overlaps already it may slide along.
    double too_deep = fmin(-(double)SKIN / 2, touch.gap - ROUNDING);
    double distance = 0;
    double limit = fmin(s->length, s->score + (double)SKIN);
    if (!advance(s, thing, (double)SKIN, limit, &distance, &touch)) {
        return;
    }
    double further = distance;
    contact deeper = touch;
    if (advance(s, thing, too_deep, s->length, &further, &deeper) &&
        !(s->skip_buried && is_buried(s, thing))) {
        offer(s, thing, rank, distance, &touch);
        s->cast.ray.length = (float)fmin(s->length, s->score);
    }
}

static void consider_overlap(capsule_search *s, const obstacle *thing, uint64_t rank) {
    bool round = thing->body && thing->body->shape.form == CADRE_FORM_CAPSULE;
    if (s->kinds & (round ? ROUND_OBSTACLES : HARD_OBSTACLES)) {
        contact touch = contact_with(thing, s->core, s->radius);
        offer(s, thing, rank, touch.gap, &touch);
    }
}

/// `placed` is null for the level's own.
static void visit_leaf(box_cast *cast, const placed_mesh *placed, const hierarchy_leaf *leaf) {
    capsule_search *s = (capsule_search *)cast;
    cadre_box reach = swept_bounds(cast);
    point motion = times(s->direction, s->length);
    // No query minds a touch as light as this.
    double harmless = s->radius - (double)SKIN / 8;
    s->visiting = placed;
    for (uint32_t lane = 0; leaf_has(leaf, lane); lane++) {
        cadre_triangle triangle = leaf_triangle(leaf, lane);
        uint32_t index = leaf->triangles[lane];
        if (cadre_box_overlaps(reach, triangle_bounds(&triangle)) &&
            !stays_off_plane(&triangle, s->core, motion, harmless)) {
            s->consider(s, &(obstacle){.triangle = &triangle},
                        placed ? placed_rank(placed, index) : index);
        }
    }
    s->visiting = NULL;
}

static void visit_triangles(box_cast *cast, const hierarchy_leaf *leaf) {
    visit_leaf(cast, NULL, leaf);
}

static float longest_of(cadre_vec3 sides) {
    return cadre_max(sides.x, cadre_max(sides.y, sides.z));
}

static void halve(cadre_box box, cadre_box halves[2]) {
    cadre_vec3 half = cadre_box_half(box);
    float longest = longest_of(half);
    cadre_vec3 cut = half.x == longest   ? cadre_vec3_of(longest, 0, 0)
                     : half.z == longest ? cadre_vec3_of(0, 0, longest)
                                         : cadre_vec3_of(0, longest, 0);
    halves[0] = (cadre_box){box.min, cadre_sub(box.max, cut)};
    halves[1] = (cadre_box){cadre_add(box.min, cut), box.max};
}

/// Halving never thins a heap of bodies on one spot: it would only double the searches each time.
static bool is_heap(const capsule_search *s, const cadre_box halves[2], const cadre_entity *found) {
    if (longest_of(cadre_box_half(halves[0])) > longest_of(s->cast.half)) {
        return false;
    }
    uint32_t in_both = 0;
    for (uint32_t i = 0; i < BODIES_PER_SEARCH; i++) {
        cadre_body body;
        if (cadre_body_of(s->around->tick, found[i], &body)) {
            cadre_box bounds = cadre_body_bounds(&body);
            in_both +=
                cadre_box_overlaps(bounds, halves[0]) && cadre_box_overlaps(bounds, halves[1]);
        }
    }
    return in_both > BODIES_PER_SEARCH / 2;
}

static void visit_body(capsule_search *s, const cadre_body *body) {
    const cadre_searcher *searcher = s->around->searcher;
    obstacle thing = {.body = body,
                      .asker = s->around->filter.ignore.index,
                      .form = searcher->true_form(searcher->self, body->entity)};
    for (; thing.hull < convex_count(thing.form); thing.hull++) {
        s->consider(s, &thing, (uint64_t)MAX_TRIANGLES + body->entity.index);
    }
}

/// A box with more bodies than one search returns is searched again in halves.
static void visit_bodies(capsule_search *s, cadre_box box, uint32_t splits) {
    const surroundings *around = s->around;
    cadre_query query = solid_entities(around);
    query.box = &box;
    cadre_entity found[BODIES_PER_SEARCH];
    uint32_t count = cadre_search(around->tick, query, found, BODIES_PER_SEARCH);
    if (count == BODIES_PER_SEARCH && splits < MAX_SEARCH_SPLITS) {
        cadre_box halves[2];
        halve(box, halves);
        if (!is_heap(s, halves, found)) {
            visit_bodies(s, halves[0], splits + 1);
            visit_bodies(s, halves[1], splits + 1);
            return;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        cadre_body body;
        if (body_in(around, found[i], &body)) {
            visit_body(s, &body);
        }
    }
}

static void visit_obstacles(capsule_search *s) {
    const surroundings *around = s->around;
    if (around->only) {
        visit_body(s, around->only);
        return;
    }
    if (around->level->tree.nodes && (s->kinds & HARD_OBSTACLES)) {
        around->walker->cast_box(&around->level->tree, &s->cast);
    }
    if (around->pieces && (s->kinds & HARD_OBSTACLES)) {
        placed_cast(around->pieces, around->walker, &s->cast, visit_leaf);
    }
    if (around->tick) {
        visit_bodies(s, widened(swept_bounds(&s->cast), around->slack), 0);
    }
    for (uint32_t i = 0; around->moved && !around->without_moved && i < around->moved->count; i++) {
        visit_body(s, &around->moved->moves[i]->now);
    }
}

static bool search(capsule_search *s, cadre_capsule capsule, cadre_vec3 motion, cadre_hit *hit) {
    if (!is_within_world(capsule.a) || !is_within_world(capsule.b) || !is_within_world(motion) ||
        !(capsule.radius <= WORLD_LIMIT)) {
        return false;
    }
    float radius = cadre_max(capsule.radius, LEAST_RADIUS);
    s->core = segment_between(capsule.a, capsule.b);
    s->radius = (double)radius;
    s->length = sqrt(dot(point_of(motion), point_of(motion)));
    s->direction = times(point_of(motion), s->length > 0 ? 1 / s->length : 0);

    cadre_box core = cadre_box_including((cadre_box){capsule.a, capsule.a}, capsule.b);
    float margin = radius + 2 * SKIN + 1e-6f * (cadre_length(capsule.a) + (float)s->length);
    s->cast = (box_cast){{cadre_box_centre(core), rounded(s->direction), (float)s->length},
                         cadre_add(cadre_box_half(core), cadre_vec3_of(margin, margin, margin)),
                         visit_triangles};
    visit_obstacles(s);
    if (s->found) {
        *hit = s->hit;
    }
    return s->found;
}

bool query_sweep(const surroundings *around, cadre_capsule capsule, cadre_vec3 motion,
                 cadre_hit *hit) {
    capsule_search s = {.around = around,
                        .kinds = HARD_OBSTACLES | ROUND_OBSTACLES,
                        .consider = consider_sweep,
                        .score = (double)INFINITY};
    capsule_search again = s;
    cadre_hit first;
    if (!search(&s, capsule, motion, &first)) {
        return false;
    }
    if (s.sunk) {
        again.skip_buried = true;
        return search(&again, capsule, motion, hit);
    }
    *hit = first;
    return true;
}

bool query_overlap(const surroundings *around, cadre_capsule capsule, uint32_t kinds,
                   float tolerance, cadre_hit *hit) {
    capsule_search s = {.around = around,
                        .kinds = kinds,
                        .consider = consider_overlap,
                        .score = -(double)tolerance};
    return search(&s, capsule, cadre_vec3_of(0, 0, 0), hit);
}

const placed_mesh *query_piece_at(const surroundings *around, cadre_vec3 place) {
    capsule_search s = {.around = around, .kinds = HARD_OBSTACLES, .consider = consider_overlap};
    cadre_capsule ball = {place, place, 5 * SKIN + 1e-6f * cadre_length(place)};
    cadre_hit hit;
    return search(&s, ball, cadre_vec3_of(0, 0, 0), &hit) ? s.piece : NULL;
}
