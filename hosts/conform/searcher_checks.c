// A searcher against brute force, among capsules that come, move and go.
#include "guarded_memory.h"
#include "provider.h"

#include <cadre/search.h>

#define INTERFACE CADRE_SEARCHER
#define ROUNDING 1e-3f

enum {
    ROUNDS = 12,
    NEWCOMERS = 12,
    MOST_BODIES = ROUNDS * NEWCOMERS,
};

typedef struct bench {
    fixture fixture;
    cadre_searcher searcher;
    cadre_random random;
    const cadre_tick *tick;
    uint32_t count;
    cadre_body bodies[MOST_BODIES];
} bench;

static void shuffle(bench *self) {
    population_cull(&self->fixture, &self->random, 8);
    uint32_t type = population_type_named(&self->fixture, DUMMY_TYPE);
    const cadre_table *table = cadre_world_table(self->fixture.world, type);
    cadre_batch all = cadre_table_batch(table, 0, table->count);
    for (uint32_t i = 0; i < all.count; i += 2) {
        all.positions[i] = random_point(&self->random, -6, 6);
    }
    for (uint32_t i = 0; i < NEWCOMERS; i++) {
        provider_add_dummy(&self->fixture, random_point(&self->random, -6, 6));
    }
    all = cadre_table_batch(table, 0, table->count);
    for (self->count = 0; self->count < all.count; self->count++) {
        cadre_shape shape = {CADRE_FORM_CAPSULE, .half = {0.35f, 0.9f, 0.35f},
                             .centre =
                                 cadre_add(all.positions[self->count], cadre_vec3_of(0, 0.9f, 0))};
        self->bodies[self->count] =
            (cadre_body){all.ids[self->count], shape, cadre_quat_identity()};
    }
    self->tick = cadre_world_editor(self->fixture.world);
}

static void judge_rounds(const conform_trial *trial, void (*judge)(bench *self)) {
    bench self;
    provider_open(&self.fixture, trial, INTERFACE, &self.searcher, sizeof self.searcher);
    self.random = fixture_random(&self.fixture, "shapes", 0);
    guarded_set_message("a search writes past the `capacity` of its answers");
    for (uint32_t round = 0; round < ROUNDS; round++) {
        shuffle(&self);
        for (uint32_t i = 0; i < 10; i++) {
            judge(&self);
            guarded_take_back();
        }
    }
}

static const cadre_body *body_of(const bench *self, cadre_entity entity) {
    for (uint32_t i = 0; i < self->count; i++) {
        if (cadre_entity_equal(self->bodies[i].entity, entity)) {
            return &self->bodies[i];
        }
    }
    conform_fail("it finds the entity %u:%u, which does not exist", entity.index,
                 entity.generation);
}

static void judge_range(bench *self) {
    const cadre_searcher *table = &self->searcher;
    cadre_query query = {sizeof query, .ignore = self->bodies[0].entity, .radius = 4,
                         .centre = random_point(&self->random, -6, 6)};
    cadre_entity found[MOST_BODIES] = {0};
    uint32_t count = CALL(*table, in_range, table->self, self->tick, &query, found, MOST_BODIES);
    uint32_t surely_in = 0;
    for (uint32_t i = 0; i < count; i++) {
        float distance = cadre_body_distance(body_of(self, found[i]), query.centre);
        EXPECT(distance <= query.radius + ROUNDING, "it finds a shape %g m away, in a radius of 4",
               (double)distance);
        EXPECT(!cadre_entity_equal(found[i], query.ignore), "it finds the entity to `ignore`");
        EXPECT(!i || found[i - 1].index < found[i].index, "its answers are not in id order");
        surely_in += distance < query.radius - ROUNDING;
    }
    for (uint32_t i = 1; i < self->count; i++) {
        surely_in -= cadre_body_distance(&self->bodies[i], query.centre) < query.radius - ROUNDING;
    }
    EXPECT(surely_in == 0, "it misses %u of the shapes within a radius", -surely_in);
    cadre_entity *room = guarded_lend(found + MOST_BODIES - count / 2, count / 2 * sizeof *found);
    EXPECT(CALL(*table, in_range, table->self, self->tick, &query, room, count / 2) == count / 2 &&
               memcmp(room, found, count / 2 * sizeof *found) == 0,
           "with room for half of its answers, it does not give the first half");
    query.layers = 2;
    EXPECT(!CALL(*table, in_range, table->self, self->tick, &query, found, MOST_BODIES),
           "it finds shapes that are on other layers");
}

/// By stepping as far as is surely free. Infinite if the ray never comes this near.
static float distance_along(const cadre_body *body, cadre_ray ray, float swell) {
    cadre_body swollen = *body;
    swollen.shape.half = cadre_add(body->shape.half, cadre_vec3_of(swell, swell, swell));
    for (float along = 0; along <= ray.length;) {
        float free =
            cadre_body_distance(&swollen, cadre_add_scaled(ray.origin, ray.direction, along));
        if (free < ROUNDING / 4) {
            return along;
        }
        along += free;
    }
    return INFINITY;
}

static void judge_ray(bench *self) {
    const cadre_searcher *table = &self->searcher;
    const cadre_body *aim = &self->bodies[cadre_random_below(&self->random, self->count)];
    cadre_ray ray = {.origin = random_point(&self->random, -8, 8), .length = 30};
    ray.direction = cadre_normalize(cadre_sub(aim->shape.centre, ray.origin));
    cadre_query query = {.size = sizeof query};
    cadre_hit hits[MOST_BODIES] = {0};
    uint32_t count = CALL(*table, on_ray, table->self, self->tick, &query, &ray, hits, MOST_BODIES);
    uint32_t surely_hit = 0;
    for (uint32_t i = 0; i < count; i++) {
        const cadre_body *body = body_of(self, hits[i].entity);
        float latest = distance_along(body, ray, -ROUNDING);
        EXPECT(hits[i].distance >= distance_along(body, ray, ROUNDING) &&
                   hits[i].distance <= latest,
               "a ray hits a shape at %g m, and should at %g m", (double)hits[i].distance,
               (double)latest);
        EXPECT(!i || hits[i - 1].distance <= hits[i].distance, "its hits are not nearest first");
        surely_hit += !isinf(latest);
    }
    for (uint32_t i = 0; i < self->count; i++) {
        surely_hit -= !isinf(distance_along(&self->bodies[i], ray, -ROUNDING));
    }
    EXPECT(surely_hit == 0, "a ray misses %u of the shapes on it", -surely_hit);
    cadre_hit *room = guarded_lend(&(cadre_hit){0}, sizeof *room);
    EXPECT(CALL(*table, on_ray, table->self, self->tick, &query, &ray, room, 1) == 1 &&
               room->distance == hits[0].distance,
           "with room for one hit, it does not give the nearest");
    const cadre_body *kept = CALL(*table, body, table->self, aim->entity);
    EXPECT(kept && cadre_distance(kept->shape.centre, aim->shape.centre) < ROUNDING,
           "an entity's body is not where the entity is");
}

static void check_ranges(const conform_trial *trial) {
    judge_rounds(trial, judge_range);
}

static void check_rays(const conform_trial *trial) {
    judge_rounds(trial, judge_ray);
}

const conform_check searcher_checks[] = {
    {"searcher.ranges", "A search by radius finds what brute force finds, in id order.",
     "Test each candidate with cadre_body_distance and the query's filters, and sort the answers "
     "before cutting them to `capacity`.",
     ASPECT_SEARCHER, CADRE_NAMES("plugin.runs"), .run = check_ranges},
    {"searcher.rays", "A ray finds the shapes on it, nearest first.",
     "Keep the nearest `capacity` hits in order, and place every body anew in `refresh`.",
     ASPECT_SEARCHER, CADRE_NAMES("plugin.runs"), .run = check_rays},
    {0},
};
