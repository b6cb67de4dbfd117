// Searching. The index holds each shape where the last commit left it. The spatial plugin only
// suggests candidates, which are tested again and sorted here, so no plugin can change a result.
#include "world_private.h"

// A query with more candidates than this tests every body instead.
enum {
    MOST_CANDIDATES = 1024
};

void search_forget(cadre_world *world, slot *at) {
    uint32_t key = at->body - 1;
    at->body = 0;
    world->bodies.items[key] = (cadre_body){0};
    if (APPEND(world, world->free_bodies, key) && world->space) {
        world->spatial.remove(world->space, &key, 1);
    }
}

// False if it has no shape, or one that is nowhere.
static bool make_body(const cadre_batch *one, const cadre_shape *shape, cadre_body *body) {
    memset(body, 0, sizeof *body);
    memcpy(&body->shape, shape, sizeof *shape);
    body->entity = *one->ids;
    body->rotation = *one->rotations;
    body->shape.half = cadre_vec3_abs(cadre_mul(shape->half, *one->scales));
    body->shape.centre = cadre_add(
        *one->positions, cadre_rotate(body->rotation, cadre_mul(shape->centre, *one->scales)));
    return (shape->form == CADRE_FORM_BOX || shape->form == CADRE_FORM_CAPSULE) &&
           isfinite(cadre_dot(body->shape.centre, body->shape.half));
}

static void index_body(cadre_world *world, slot *at, const cadre_body *body) {
    if (!at->body && world->free_bodies.count) {
        at->body = world->free_bodies.items[--world->free_bodies.count] + 1;
    } else if (!at->body && APPEND(world, world->bodies, (cadre_body){0})) {
        at->body = world->bodies.count;
    }
    uint32_t key = at->body - 1;
    if (!at->body || memcmp(&world->bodies.items[key], body, sizeof *body) == 0) {
        return;
    }
    memcpy(&world->bodies.items[key], body, sizeof *body);
    // The margin keeps every hit that rounding could allow among the candidates.
    cadre_box box = cadre_body_bounds(body);
    float margin = 0.01f + 1e-5f * (cadre_length(box.min) + cadre_length(box.max));
    box = cadre_box_around(cadre_box_centre(box),
                           cadre_add(cadre_box_half(box), cadre_vec3_of(margin, margin, margin)));
    if (world->space && !world->spatial.place(world->space, &key, &box, 1)) {
        world_fail(world, "out of memory");
    }
}

void search_refresh(cadre_world *world) {
    for (const entity_type *type = world->types; type < world->types + world->type_count; type++) {
        for (uint32_t row = 0; type->shape_offset != ABSENT && row < type->table.count; row++) {
            cadre_batch one = table_batch(&type->table, row, 1);
            slot *at = &world->slots.items[one.ids->index];
            cadre_body body;
            if (make_body(&one, (void *)((char *)one.states + type->shape_offset), &body)) {
                index_body(world, at, &body);
            } else if (at->body) {
                search_forget(world, at);
            }
        }
    }
    if (world->bodies.count && world->space && !world->spatial.refresh(world->space)) {
        world_fail(world, "out of memory");
    }
}

static bool type_matches(const entity_type *type, const cadre_query *query) {
    return (!query->type.hash || query->type.hash == type->name.hash) &&
           (!query->tag.hash || type_has_tag(type, query->tag));
}

static bool shape_matches(const cadre_body *body, const cadre_query *query) {
    return (!query->layers || (body && query->layers & body->shape.layers)) &&
           (!query->solid || (body && body->shape.solid));
}

typedef struct candidates {
    uint32_t count;
    bool all;
    uint32_t keys[MOST_CANDIDATES];
} candidates;

// Takes a box or a ray.
static void gather(const cadre_world *world, const cadre_box *box, const cadre_ray *ray,
                   candidates *found) {
    found->count = UINT32_MAX;
    if (world->space && world->bodies.count) {
        const cadre_spatial *spatial = &world->spatial;
        found->count = box ? spatial->query_box(world->space, box, found->keys, MOST_CANDIDATES)
                           : spatial->query_ray(world->space, ray, found->keys, MOST_CANDIDATES);
    }
    found->all = found->count > MOST_CANDIDATES;
    found->count = found->all ? world->bodies.count : found->count;
}

// The candidate's body, if it passes all but the query's geometry.
static const cadre_body *admit(const cadre_world *world, const candidates *from, uint32_t index,
                               const cadre_query *query) {
    uint32_t key = from->all ? index : from->keys[index];
    const cadre_body *body = key < world->bodies.count ? &world->bodies.items[key] : NULL;
    const slot *at = body ? slot_of(world, body->entity) : NULL;
    return at && shape_matches(body, query) && !cadre_entity_equal(body->entity, query->ignore) &&
                   type_matches(&world->types[at->type], query) &&
                   !(query->solid && links_carry(world, query->ignore, body->entity))
               ? body
               : NULL;
}

// Keeps the least `capacity` items, and returns how many there now are.
static uint32_t insert_sorted(void *items, uint32_t count, uint32_t capacity, size_t size,
                              const void *item, int (*compare)(const void *, const void *)) {
    uint32_t at = count;
    for (; at > 0 && compare((char *)items + (at - 1) * size, item) > 0; at--) {
        if (at < capacity) {
            memcpy((char *)items + at * size, (char *)items + (at - 1) * size, size);
        }
    }
    if (at < capacity) {
        memcpy((char *)items + at * size, item, size);
    }
    return count + (count < capacity);
}

static int compare_ids(const void *a, const void *b) {
    return compare_numbers(((const cadre_entity *)a)->index, ((const cadre_entity *)b)->index);
}

static int compare_hits(const void *left, const void *right) {
    const cadre_hit *a = left;
    const cadre_hit *b = right;
    return a->distance == b->distance ? compare_ids(&a->entity, &b->entity)
                                      : (a->distance > b->distance) * 2 - 1;
}

static uint32_t search_tables(const cadre_world *world, const cadre_query *query,
                              cadre_entity *found, uint32_t capacity) {
    uint32_t count = 0;
    for (const entity_type *type = world->types; type < world->types + world->type_count; type++) {
        const cadre_entity *ids = type->table.columns[CADRE_COLUMN_ID].rows;
        uint32_t rows = type_matches(type, query) ? type->table.count : 0;
        for (uint32_t row = 0; row < rows && count < capacity; row++) {
            uint32_t body =
                query->layers || query->solid ? world->slots.items[ids[row].index].body : 0;
            if (!cadre_entity_equal(ids[row], query->ignore) &&
                shape_matches(body ? &world->bodies.items[body - 1] : NULL, query)) {
                found[count++] = ids[row];
            }
        }
    }
    return count;
}

// Most of what a wide search finds has its centre inside, which is quicker to test.
static bool lies_in(const cadre_body *body, const cadre_query *query) {
    return (!query->box || cadre_box_overlaps(*query->box, cadre_body_bounds(body))) &&
           (query->radius == 0 ||
            cadre_distance(body->shape.centre, query->centre) <= query->radius ||
            cadre_body_distance(body, query->centre) <= query->radius);
}

uint32_t search_entities(const cadre_tick *tick, const cadre_query *given, cadre_entity *found,
                         uint32_t capacity) {
    const cadre_world *world = ((const scope *)tick)->world;
    cadre_query query;
    copy_sized(&query, sizeof query, given, given->size);
    float radius = query.radius;
    if (radius == 0 && !query.box) {
        return search_tables(world, &query, found, capacity);
    }
    cadre_box box = query.box
                        ? *query.box
                        : cadre_box_around(query.centre, cadre_vec3_of(radius, radius, radius));
    if (!cadre_box_overlaps(box, box)) {
        return 0;
    }
    candidates near;
    gather(world, &box, NULL, &near);
    uint32_t count = 0;
    for (uint32_t i = 0; i < near.count; i++) {
        const cadre_body *body = admit(world, &near, i, &query);
        if (body && lies_in(body, &query)) {
            count =
                insert_sorted(found, count, capacity, sizeof *found, &body->entity, compare_ids);
        }
    }
    return count;
}

uint32_t search_ray(const cadre_tick *tick, const cadre_query *given, const cadre_ray *ray,
                    cadre_hit *hits, uint32_t capacity) {
    const cadre_world *world = ((const scope *)tick)->world;
    cadre_query query;
    copy_sized(&query, sizeof query, given, given->size);
    if (!(ray->length >= 0) || !isfinite(cadre_dot(ray->origin, ray->direction))) {
        return 0;
    }
    candidates near;
    gather(world, NULL, ray, &near);
    uint32_t count = 0;
    for (uint32_t i = 0; i < near.count; i++) {
        const cadre_body *body = admit(world, &near, i, &query);
        cadre_hit hit;
        if (body && body_meets_ray(body, ray, &hit)) {
            count = insert_sorted(hits, count, capacity, sizeof hit, &hit, compare_hits);
        }
    }
    return count;
}
