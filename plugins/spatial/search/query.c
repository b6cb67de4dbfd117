#include "query.h"

#include "index.h"
#include "ray.h"

enum {
    MOST_CANDIDATES = 2048
};

/// The least answers so far, in order.
typedef struct answers {
    char *items;
    size_t item_size;
    uint32_t count, capacity;
    bool (*precedes)(const void *a, const void *b);
} answers;

static bool id_precedes(const void *a, const void *b) {
    return ((const cadre_entity *)a)->index < ((const cadre_entity *)b)->index;
}

static bool hit_precedes(const void *left, const void *right) {
    const cadre_hit *a = left;
    const cadre_hit *b = right;
    return a->distance == b->distance ? id_precedes(&a->entity, &b->entity)
                                      : a->distance < b->distance;
}

static bool has_room_for(const answers *best, const void *item) {
    return best->count < best->capacity ||
           (best->count && best->precedes(item, best->items + (best->count - 1) * best->item_size));
}

static void add_answer(answers *best, const void *item) {
    best->count += best->count < best->capacity;
    uint32_t low = 0;
    for (uint32_t high = best->count - 1; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (best->precedes(best->items + middle * best->item_size, item)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    char *place = best->items + low * best->item_size;
    memmove(place + best->item_size, place, (best->count - 1 - low) * best->item_size);
    memcpy(place, item, best->item_size);
}

static bool may_match(const cadre_body *body, const cadre_query *query) {
    return !cadre_entity_is_null(body->entity) && cadre_query_admits_shape(query, &body->shape) &&
           !cadre_entity_equal(body->entity, query->ignore);
}

// The tests that must ask the world, and so come last.
static bool is_in_play(const cadre_tick *tick, cadre_entity entity, const cadre_query *query) {
    cadre_attachment above = {.parent = entity};
    while (query->solid && cadre_attachment_of(tick, above.parent, &above)) {
        if (cadre_entity_equal(above.parent, query->ignore)) {
            return false;
        }
    }
    return cadre_exists(tick, entity);
}

// Most of what a wide search finds has its centre inside, which is quicker to test.
static bool lies_in(const cadre_body *body, const cadre_query *query) {
    return (!query->box || cadre_box_overlaps(*query->box, cadre_body_bounds(body))) &&
           (query->radius == 0 ||
            cadre_distance(body->shape.centre, query->centre) <= query->radius ||
            cadre_body_distance(body, query->centre) <= query->radius);
}

typedef struct range_search {
    const cadre_tick *tick;
    const cadre_query *query;
    cadre_box box;
    answers best;
} range_search;

static void consider(range_search *search, const cadre_body *body) {
    if (has_room_for(&search->best, &body->entity) && may_match(body, search->query) &&
        lies_in(body, search->query) && is_in_play(search->tick, body->entity, search->query)) {
        add_answer(&search->best, &body->entity);
    }
}

// In a crowd the first few ids that are in range come soon, and the rest need no look.
static void walk_by_id(range_search *search, const shapes_of_type *type) {
    for (uint32_t run = 0; run < type->runs.count; run++) {
        uint32_t first = run * RUN_LENGTH;
        if (!cadre_box_overlaps(search->box, type->runs.items[run])) {
            continue;
        }
        for (uint32_t i = first; i < first + RUN_LENGTH && i < type->by_id.count; i++) {
            const cadre_body *body = &type->bodies.items[type->by_id.items[i]];
            if (!has_room_for(&search->best, &body->entity)) {
                return;
            }
            consider(search, body);
        }
    }
}

// Testing k candidates costs k, and walking by id about capacity * shapes / k.
static uint32_t most_candidates(const shapes_of_type *type, uint32_t capacity) {
    float even = sqrtf((float)capacity * (float)type->bodies.count);
    return (uint32_t)cadre_clamp(even, MANY_SHAPES, MOST_CANDIDATES);
}

uint32_t query_in_range(void *self, const cadre_tick *tick, const cadre_query *query,
                        cadre_entity *found, uint32_t capacity) {
    const shape_index *index = self;
    cadre_vec3 reach = cadre_vec3_of(query->radius, query->radius, query->radius);
    range_search search = {tick,
                           query,
                           query->box ? *query->box : cadre_box_around(query->centre, reach),
                           {(char *)found, sizeof *found, 0, capacity, id_precedes}};
    if (!cadre_box_overlaps(search.box, search.box)) {
        return 0;
    }
    for (uint32_t t = 0; t < index->types.count; t++) {
        const shapes_of_type *type = &index->types.items[t];
        if (!type->bodies.count || !cadre_query_admits_type(query, type->type, type->tags)) {
            continue;
        }
        uint32_t rows[MOST_CANDIDATES];
        uint32_t most = most_candidates(type, capacity);
        uint32_t count = index->spatial.query_box(type->space, &search.box, rows, most);
        if (count > most) {
            walk_by_id(&search, type);
            continue;
        }
        for (uint32_t i = 0; i < count; i++) {
            if (rows[i] < type->bodies.count) {
                consider(&search, &type->bodies.items[rows[i]]);
            }
        }
    }
    return search.best.count;
}

uint32_t query_on_ray(void *self, const cadre_tick *tick, const cadre_query *query,
                      const cadre_ray *ray, cadre_hit *hits, uint32_t capacity) {
    const shape_index *index = self;
    if (!(ray->length >= 0) || !isfinite(cadre_dot(ray->origin, ray->direction))) {
        return 0;
    }
    answers best = {(char *)hits, sizeof *hits, 0, capacity, hit_precedes};
    for (uint32_t t = 0; t < index->types.count; t++) {
        const shapes_of_type *type = &index->types.items[t];
        if (!type->bodies.count || !cadre_query_admits_type(query, type->type, type->tags)) {
            continue;
        }
        uint32_t rows[MOST_CANDIDATES];
        uint32_t count = index->spatial.query_ray(type->space, ray, rows, MOST_CANDIDATES);
        bool all = count > MOST_CANDIDATES;
        for (uint32_t i = 0; i < (all ? type->bodies.count : count); i++) {
            uint32_t row = all ? i : rows[i];
            const cadre_body *body = row < type->bodies.count ? &type->bodies.items[row] : NULL;
            cadre_hit hit;
            if (body && may_match(body, query) && body_meets_ray(body, ray, &hit) &&
                hulls_meet_ray(body, form_in_row(type, row), ray, &hit) &&
                has_room_for(&best, &hit) && is_in_play(tick, body->entity, query)) {
                add_answer(&best, &hit);
            }
        }
    }
    return best.count;
}
