// A contact is made where a pair will meet if both go straight on, and the solver lets them close
// that gap and no more. So nothing tunnels, and a near miss stays a miss.
#include "pairs.h"

#include "seams.h"

#include <stdlib.h>

enum {
    CHUNK_MEMBERS = 64,
    FEW_TRIANGLES = 128,
};

/// One awake member's search, in a space whose origin is its body's centre of mass.
typedef struct pair_search {
    pair_finder *finder;
    pair_scratch *scratch; ///< Two. The second is for one triangle's neighbours.
    contact_list *found;
    const member *own;
    const collider *collider;
    const body *body;
    cadre_vec3 position; ///< Of its entity.
} pair_search;

/// What it is tested against.
typedef struct opponent {
    uint32_t index;
    const collider *collider; ///< Null for the static world.
    const body *body;         ///< Null at rest.
    cadre_vec3 motion;        ///< Of the searcher, as the opponent sees it.
    margins within;
} opponent;

static uint64_t mixed(uint64_t key, uint64_t more) {
    return cadre_random_branch((cadre_random){key}, more).state;
}

static opponent opponent_of(const pair_search *search, uint32_t index) {
    const awake_set *awake = search->finder->awake;
    opponent other = {index, index == NONE ? NULL : &awake->colliders->all.items[index],
                      .motion = search->body->motion};
    float reach = SPECULATION + search->body->swing;
    if (other.collider && other.collider->body != NONE) {
        other.body = &awake->bodies.items[other.collider->body];
        other.motion = cadre_sub(other.motion, other.body->motion);
        reach += other.body->swing;
    }
    reach = search->collider->trigger ? 0.002f : reach;
    other.within = (margins){reach, reach + cadre_length(other.motion)};
    return other;
}

static void start_warm(const pair_search *search, contact *made) {
    const keyed_warm_start *warm = search->finder->awake->warm.items;
    float scale = 1 / search->body->outer_radius;
    for (uint32_t i = 0; i < made->count; i++) {
        cadre_vec3 own = matrix_apply_transposed(&search->own->axes, made->points[i].from_a);
        made->warm.anchors[i] = contact_anchor(cadre_scale(own, scale));
    }
    for (uint32_t i = 0; i < search->own->warm_count; i++) {
        if (warm[search->own->first_warm + i].key == made->key) {
            contact_start_warm(made, &warm[search->own->first_warm + i].warm);
        }
    }
}

/// The manifold was found after a share of the motion.
static void add_contact(const pair_search *search, const opponent *other, uint64_t key,
                        const manifold *met, float share) {
    const collider *own = search->collider;
    const cadre_host *host = search->finder->around->host;
    if (!CADRE_RESERVE(host, *search->found, search->found->count + 1)) {
        search->finder->out_of_memory = true;
        return;
    }
    float friction = other->collider ? other->collider->friction : search->finder->around->friction;
    contact *made = &search->found->items[search->found->count++];
    *made =
        (contact){search->own->collider,
                  other->index,
                  own->body,
                  other->body ? other->collider->body : NONE,
                  key,
                  met->normal,
                  sqrtf(own->friction * friction),
                  cadre_max(own->restitution, other->collider ? other->collider->restitution : 0),
                  met->count,
                  .sensed = own->trigger,
                  .pressed = own->trigger};
    cadre_vec3 gone = cadre_scale(other->motion, share);
    cadre_vec3 centre = other->body ? place_from(search->body->centre, other->body->centre) : gone;
    for (uint32_t i = 0; i < met->count; i++) {
        const manifold_point *at = &met->points[i];
        cadre_vec3 half_gap = cadre_scale(met->normal, at->separation / 2);
        made->points[i] = (contact_point){cadre_sub(cadre_sub(at->position, half_gap), gone),
                                          cadre_sub(cadre_add(at->position, half_gap), centre),
                                          at->separation + cadre_dot(gone, met->normal)};
    }
    start_warm(search, made);
}

// Other colliders

static int compare_keys(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

void pairs_sort_joined(pair_finder *self) {
    if (self->joined.count) {
        qsort(self->joined.items, self->joined.count, sizeof(uint64_t), compare_keys);
    }
}

static bool may_collide(const pair_finder *self, const collider *own, const collider *other) {
    const awake_set *awake = self->awake;
    const collider *root = &awake->colliders->all.items[own->root];
    const collider *other_root = &awake->colliders->all.items[other->root];
    if (root == other_root || other->trigger || colliders_ignore(own, other)) {
        return false;
    }
    // What is at rest may have been attached since it was read.
    cadre_entity carrier =
        other->body == NONE ? carrier_of(awake->tick, other->entity) : other_root->carrier;
    if (cadre_entity_equal(carrier, root->entity) ||
        cadre_entity_equal(root->carrier, other_root->entity)) {
        return false;
    }
    if (own->trigger) {
        return other_root->motion != CADRE_MOTION_STATIC;
    }
    if (root->motion == CADRE_MOTION_CHARACTER &&
        (!other->batch || other_root->motion == CADRE_MOTION_CHARACTER)) {
        return false;
    }
    uint64_t key = pair_key(own->root, other->root);
    return !self->joined.count ||
           !bsearch(&key, self->joined.items, self->joined.count, sizeof key, compare_keys);
}

static void collide_with(const pair_search *search, uint32_t index) {
    const collider *met_with = &search->finder->awake->colliders->all.items[index];
    opponent other = opponent_of(search, index);
    const form *own = &search->collider->form;
    const form *theirs = &met_with->form;
    cadre_vec3 position = place_from(search->body->centre, met_with->origin);
    matrix axes = matrix_of(met_with->rotation);
    uint64_t key = (uint64_t)met_with->entity.generation << 32 | met_with->entity.index;
    for (uint32_t i = 0; i < own->count; i++) {
        convex a = form_convex(own, i, search->position, &search->own->axes);
        for (uint32_t k = 0; k < theirs->count; k++) {
            convex b = form_convex(theirs, k, position, &axes);
            manifold met;
            float share = convex_approach(a, other.motion, &b, other.within, &met);
            if (share <= 1) {
                add_contact(search, &other, i || k ? mixed(key, (uint64_t)i << 32 | k) : key, &met,
                            share);
            }
        }
    }
}

static bool collide_with_colliders(const pair_search *search) {
    const awake_set *awake = search->finder->awake;
    const collider_set *colliders = awake->colliders;
    const collider *own = search->collider;
    index_list *found = &search->scratch->found;
    bool listed = colliders_query(colliders, colliders->resting, own->bounds, found);
    for (uint32_t i = 0; i < found->count; i++) {
        const collider *other = &colliders->all.items[found->items[i]];
        if (other->body == NONE && may_collide(search->finder, own, other)) {
            collide_with(search, found->items[i]);
        }
    }
    listed &= colliders_query(colliders, search->finder->space, own->bounds, found);
    for (uint32_t i = 0; i < found->count; i++) {
        uint32_t index = awake->members.items[found->items[i]].collider;
        const collider *other = &colliders->all.items[index];
        // Of two free bodies, the same one is first whatever happens to the order of the rows.
        bool its_turn = own->trigger || own->entity.index < other->entity.index ||
                        !awake->bodies.items[other->body].free;
        if (its_turn && may_collide(search->finder, own, other)) {
            collide_with(search, index);
        }
    }
    return listed;
}

// The static world

static bool place_triangles(const pair_finder *self, pair_scratch *scratch, cadre_box box,
                            place origin) {
    if (!surroundings_triangles(self->around, self->awake->tick->level, box, &scratch->triangles) ||
        !CADRE_RESERVE(self->around->host, scratch->placed, scratch->triangles.count)) {
        return false;
    }
    scratch->placed.count = scratch->triangles.count;
    for (uint32_t i = 0; i < scratch->placed.count; i++) {
        const cadre_triangle *corners = &scratch->triangles.items[i].corners;
        scratch->placed.items[i] =
            (convex){CONVEX_TRIANGLE, .axes = {{place_from(origin, place_of(corners->a)),
                                                place_from(origin, place_of(corners->b)),
                                                place_from(origin, place_of(corners->c))}}};
    }
    return true;
}

static void turn_to_face(convex *triangle, cadre_vec3 point) {
    cadre_vec3 *v = triangle->axes.columns;
    if (cadre_dot(cadre_cross(cadre_sub(v[1], v[0]), cadre_sub(v[2], v[0])),
                  cadre_sub(point, v[0])) < 0) {
        cadre_vec3 first = v[0];
        v[0] = v[1];
        v[1] = first;
    }
}

/// Among many triangles, testing each against all the others would cost their square.
static bool meets_seam(const pair_search *search, const manifold *met, uint32_t index) {
    const pair_scratch *all = search->scratch;
    float tolerance = cadre_min(0.01f, search->collider->form.inner_radius / 4);
    if (all->placed.count <= FEW_TRIANGLES) {
        return is_on_seam(met, all->placed.items, all->placed.count, index, tolerance);
    }
    pair_scratch *near = search->scratch + 1;
    const cadre_static_triangle *own = &all->triangles.items[index];
    cadre_box box = {own->corners.a, own->corners.a};
    box = cadre_box_including(cadre_box_including(box, own->corners.b), own->corners.c);
    if (!place_triangles(search->finder, near, box_widened(box, SPECULATION),
                         search->body->centre)) {
        search->finder->out_of_memory = true;
        return false;
    }
    for (uint32_t i = 0; i < near->placed.count; i++) {
        const cadre_static_triangle *each = &near->triangles.items[i];
        if (each->piece == own->piece && each->index == own->index) {
            near->placed.items[i] = all->placed.items[index];
            return is_on_seam(met, near->placed.items, near->placed.count, i, tolerance);
        }
    }
    return false;
}

static void collide_with_triangle(const pair_search *search, const opponent *level, convex own,
                                  uint32_t index, uint64_t key) {
    convex *triangles = search->scratch->placed.items;
    float inner = search->collider->form.inner_radius;
    manifold met;
    turn_to_face(&triangles[index], own.centre);
    float share = convex_approach(own, level->motion, &triangles[index], level->within, &met);
    if (share > 1) {
        return;
    }
    if (meets_seam(search, &met, index)) {
        // Only its face counts, and the body gets over that a little later.
        share = cadre_min(1, share + (inner + level->within.reach) /
                                         cadre_max(cadre_length(level->motion), 1e-6f));
        own.centre = cadre_add_scaled(own.centre, level->motion, share);
        convex_collide_with_face(&own, &triangles[index], level->within, &met);
        if (meets_seam(search, &met, index)) {
            return;
        }
    }
    add_contact(search, level, key, &met, share);
}

static bool collide_with_level(const pair_search *search) {
    const pair_scratch *scratch = search->scratch;
    if (!place_triangles(search->finder, search->scratch, search->collider->bounds,
                         search->body->centre)) {
        return false;
    }
    opponent level = opponent_of(search, NONE);
    for (uint32_t i = 0; scratch->placed.count && i < search->collider->form.count; i++) {
        convex own = form_convex(&search->collider->form, i, search->position, &search->own->axes);
        for (uint32_t k = 0; k < scratch->placed.count; k++) {
            const cadre_static_triangle *named = &scratch->triangles.items[k];
            collide_with_triangle(search, &level, own, k,
                                  mixed(named->piece, (uint64_t)i << 32 | named->index));
        }
    }
    return true;
}

// The whole step

static void search_chunk(void *data, uint32_t chunk, uint32_t worker) {
    pair_finder *self = data;
    const awake_set *awake = self->awake;
    pair_search search = {self, &self->scratch[2 * (size_t)worker],
                          .found = &self->chunks.items[chunk]};
    search.found->count = 0;
    for (uint32_t i = chunk * CHUNK_MEMBERS;
         i < awake->members.count && i < (chunk + 1) * CHUNK_MEMBERS; i++) {
        search.own = &awake->members.items[i];
        search.collider = &awake->colliders->all.items[search.own->collider];
        search.body = &awake->bodies.items[search.collider->body];
        search.position = place_from(search.body->centre, search.collider->origin);
        if (!search.body->free && !search.collider->trigger) {
            continue;
        }
        if (!collide_with_colliders(&search) ||
            (!search.collider->trigger && !collide_with_level(&search))) {
            self->out_of_memory = true;
        }
    }
}

static bool fill_space(pair_finder *self) {
    const awake_set *awake = self->awake;
    const collider_set *colliders = awake->colliders;
    const cadre_spatial *spatial = colliders->spatial;
    uint32_t count = awake->members.count;
    if (!self->space) {
        self->space = spatial->create(spatial->self);
    }
    if (!self->space || !CADRE_RESERVE(colliders->host, self->keys, count) ||
        !CADRE_RESERVE(colliders->host, self->boxes, count)) {
        return false;
    }
    for (uint32_t i = count; i < self->space_count; i++) {
        spatial->remove(self->space, &i, 1);
    }
    self->space_count = count;
    for (uint32_t i = 0; i < count; i++) {
        self->keys.items[i] = i;
        self->boxes.items[i] = colliders->all.items[awake->members.items[i].collider].bounds;
    }
    return spatial->place(self->space, self->keys.items, self->boxes.items, count) &&
           spatial->refresh(self->space);
}

bool pairs_find(pair_finder *self) {
    const cadre_host *host = self->around->host;
    uint32_t chunks = (self->awake->members.count + CHUNK_MEMBERS - 1) / CHUNK_MEMBERS;
    if (!self->scratch) {
        self->scratch = cadre_allocate(host, 2 * (size_t)host->thread_count, sizeof *self->scratch);
    }
    while (self->chunks.count < chunks && CADRE_APPEND(host, self->chunks, (contact_list){0})) {
    }
    if (!self->scratch || self->chunks.count < chunks || !fill_space(self)) {
        return false;
    }
    self->out_of_memory = false;
    host->run_jobs(host, search_chunk, self, chunks);
    self->contacts.count = 0;
    for (uint32_t j = 0; j < chunks; j++) {
        const contact_list *chunk = &self->chunks.items[j];
        for (uint32_t i = 0; i < chunk->count; i++) {
            if (!CADRE_APPEND(host, self->contacts, &chunk->items[i])) {
                return false;
            }
        }
    }
    return !self->out_of_memory;
}

// Holding back

/// 1 if the ball gets all the way.
static float share_until(convex ball, cadre_vec3 moved, const convex *obstacle) {
    manifold met;
    float share =
        convex_approach(ball, moved, obstacle, (margins){ball.radius / 4, ball.radius}, &met);
    bool passes_into = share < 1 && cadre_dot(moved, met.normal) * (1 - share) > ball.radius / 2;
    return passes_into ? share : 1;
}

static float share_among_colliders(const pair_finder *self, const collider *own, place origin,
                                   convex ball, cadre_vec3 moved) {
    const collider *all = self->awake->colliders->all.items;
    const index_list *found = &self->scratch->found;
    float share = 1;
    for (uint32_t i = 0; i < found->count; i++) {
        const collider *other = &all[found->items[i]];
        matrix axes = matrix_of(other->rotation);
        bool in_the_way = other->body == NONE && may_collide(self, own, other);
        for (uint32_t k = 0; in_the_way && k < other->form.count; k++) {
            convex part = form_convex(&other->form, k, place_from(origin, other->origin), &axes);
            share = cadre_min(share, share_until(ball, moved, &part));
        }
    }
    return share;
}

bool pairs_hold_back(pair_finder *self, body *struck, cadre_vec3 moved) {
    const collider_set *colliders = self->awake->colliders;
    const collider *own = &colliders->all.items[struck->collider];
    matrix axes = matrix_of(own->rotation);
    place origin =
        place_add(own->origin, form_convex(&own->form, 0, cadre_vec3_of(0, 0, 0), &axes).centre);
    convex ball = {CONVEX_ROUND, .axes = axes, .radius = struck->inner_radius / 3};
    cadre_box start =
        box_widened((cadre_box){place_rounded(origin), place_rounded(origin)}, 2 * ball.radius);
    cadre_box path = cadre_box_union(start, box_moved(start, moved));
    if (!colliders_query(colliders, colliders->resting, path, &self->scratch->found) ||
        !place_triangles(self, self->scratch, path, origin)) {
        return false;
    }
    float share = share_among_colliders(self, own, origin, ball, moved);
    for (uint32_t i = 0; i < self->scratch->placed.count; i++) {
        turn_to_face(&self->scratch->placed.items[i], ball.centre);
        share = cadre_min(share, share_until(ball, moved, &self->scratch->placed.items[i]));
    }
    struck->centre = place_add(struck->centre, cadre_scale(moved, share - 1));
    return true;
}

void pairs_free(pair_finder *self) {
    const cadre_host *host = self->around->host;
    if (self->space) {
        self->awake->colliders->spatial->destroy(self->space);
    }
    for (uint32_t i = 0; self->scratch && i < 2 * host->thread_count; i++) {
        cadre_free(host, self->scratch[i].found.items);
        cadre_free(host, self->scratch[i].triangles.items);
        cadre_free(host, self->scratch[i].placed.items);
    }
    for (uint32_t i = 0; i < self->chunks.count; i++) {
        cadre_free(host, self->chunks.items[i].items);
    }
    const void *blocks[] = {self->keys.items,   self->boxes.items, self->joined.items,
                            self->chunks.items, self->scratch,     self->contacts.items};
    for (uint32_t i = 0; i < CADRE_COUNT(blocks); i++) {
        cadre_free(host, blocks[i]);
    }
}
