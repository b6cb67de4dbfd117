// A provider of collision, on a level of two boxes whose answers are known.
#include "provider.h"

#include <cadre/collision.h>

#define INTERFACE CADRE_COLLISION
#define TOLERANCE 0.01f

typedef struct bench {
    fixture fixture;
    cadre_collision collision;
    cadre_entity dummy; ///< It stands at (7, 0, 7).
    const cadre_tick *tick;
} bench;

static void open_bench(bench *self, const conform_trial *trial) {
    provider_open(&self->fixture, trial, INTERFACE, &self->collision, sizeof self->collision);
    self->dummy = provider_add_dummy(&self->fixture, cadre_vec3_of(7, 0, 7));
    self->tick = cadre_world_editor(self->fixture.world);
}

static float distance_to_level(cadre_ray ray, float margin) {
    cadre_box boxes[] = {SAMPLE_FLOOR, SAMPLE_WALL};
    cadre_vec3 swell = {margin, margin, margin};
    float least = INFINITY;
    for (uint32_t i = 0; i < CADRE_COUNT(boxes); i++) {
        cadre_box box = {cadre_sub(boxes[i].min, swell), cadre_add(boxes[i].max, swell)};
        least = fminf(least, provider_ray_to_box(ray, box));
    }
    return least;
}

/// One that grazes an edge may go either way, so the boxes are taken a little larger and smaller.
static void judge_ray(const bench *self, cadre_vec3 from, cadre_vec3 to) {
    const cadre_collision *table = &self->collision;
    const cadre_filter filter = {.level_only = true};
    cadre_ray ray = cadre_ray_between(from, to);
    float nearest = distance_to_level(ray, TOLERANCE),
          farthest = distance_to_level(ray, -TOLERANCE);
    cadre_hit hit = {0};
    bool hits = CALL(*table, cast_ray, table->self, self->tick, &filter, &ray, &hit);
    float distance = hits ? hit.distance : INFINITY;
    EXPECT(distance >= nearest && distance <= farthest,
           "a ray from [%g, %g, %g] to [%g, %g, %g] hits at %g m, and should at %g m",
           (double)from.x, (double)from.y, (double)from.z, (double)to.x, (double)to.y, (double)to.z,
           (double)distance, (double)distance_to_level(ray, 0));
    if (hits) {
        provider_expect_near("the length of a hit's normal", cadre_length(hit.normal), 1, 1e-3f);
        EXPECT(cadre_dot(hit.normal, ray.direction) <= 0, "a hit's normal faces away from the ray");
    }
    bool clear = false;
    cadre_sight_line line = {.from = from, .to = to};
    CALL(*table, test_sight, table->self, self->tick, &filter, &line, 1, &clear);
    EXPECT(clear ? isinf(farthest) : !isinf(nearest), "a line of sight is %s, but a ray %s",
           clear ? "clear" : "blocked", clear ? "hits" : "does not hit");
}

static void check_rays(const conform_trial *trial) {
    bench self;
    open_bench(&self, trial);
    const cadre_collision *table = &self.collision;
    cadre_random random = fixture_random(&self.fixture, "rays", 0);
    for (uint32_t i = 0; i < 300; i++) {
        cadre_vec3 from = random_point(&random, 1, 9);
        judge_ray(&self, from, random_point(&random, -12, 12));
    }
    cadre_ray ray = {{7, 0.9f, 0}, {0, 0, 1}, 20};
    cadre_hit hit = {0};
    EXPECT(CALL(*table, cast_ray, table->self, self.tick, NULL, &ray, &hit) &&
               cadre_entity_equal(hit.entity, self.dummy),
           "a ray misses a solid entity");
    provider_expect_near("the distance to a capsule", hit.distance, 7 - 0.35f, TOLERANCE);
    const cadre_filter filters[] = {{.ignore = self.dummy}, {.level_only = true}, {.layers = 2}};
    for (uint32_t i = 0; i < CADRE_COUNT(filters); i++) {
        EXPECT(!CALL(*table, cast_ray, table->self, self.tick, &filters[i], &ray, &hit),
               "a ray hits an entity that its filter leaves out");
    }
    ray.origin.y = NAN;
    EXPECT(!CALL(*table, cast_ray, table->self, self.tick, NULL, &ray, &hit),
           "a ray with a NaN hits something");
}

static void check_sweeps(const conform_trial *trial) {
    bench self;
    open_bench(&self, trial);
    const cadre_collision *table = &self.collision;
    const struct {
        const char *what;
        cadre_vec3 from, motion;
        float distance;
    } sweeps[] = {
        {"a sweep to a wall", {-5, 1, 0}, {10, 0, 0}, 4},
        {"a sweep of a kilometre to a wall", {-5, 1, 0}, {1000, 0, 0}, 4},
        {"a sweep to the floor", {5, 3, 0}, {0, -10, 0}, 2.5f},
        {"a sweep to a capsule", {7, 0.9f, 0}, {0, 0, 10}, 7 - 0.35f - 0.5f},
        {"a sweep past the wall's end", {-5, 1, 5}, {10, 0, 0}, 10},
    };
    cadre_hit hit = {0};
    for (uint32_t i = 0; i < CADRE_COUNT(sweeps); i++) {
        cadre_capsule ball = {sweeps[i].from, sweeps[i].from, 0.5f};
        bool hits =
            CALL(*table, sweep, table->self, self.tick, NULL, &ball, sweeps[i].motion, &hit);
        provider_expect_near(sweeps[i].what, hits ? hit.distance : cadre_length(sweeps[i].motion),
                             sweeps[i].distance, TOLERANCE);
    }
    cadre_capsule sunk = {{5, 0.3f, 0}, {5, 2, 0}, 0.5f}, clear = {{5, 0.6f, 0}, {5, 2, 0}, 0.5f};
    EXPECT(CALL(*table, overlap, table->self, self.tick, NULL, &sunk, &hit),
           "a capsule in the floor overlaps nothing");
    provider_expect_near("its depth in the floor", hit.distance * hit.normal.y, 0.2f, TOLERANCE);
    EXPECT(!CALL(*table, overlap, table->self, self.tick, NULL, &clear, &hit),
           "a capsule above the floor overlaps something");
}

static void check_mover(const conform_trial *trial) {
    bench self;
    open_bench(&self, trial);
    const float speeds[] = {3, 300};
    for (uint32_t i = 0; i < CADRE_COUNT(speeds); i++) {
        cadre_mover mover = {.size = sizeof mover, .position = {-5, 0.5f, -3}};
        for (uint32_t tick = 0; tick < 3 * self.tick->rate; tick++) {
            mover.velocity = cadre_vec3_of(speeds[i], mover.velocity.y - 10 * self.tick->dt, 0);
            CALL(self.collision, move, self.collision.self, self.tick, &mover);
        }
        provider_expect_near("the x of a character that has run into a wall", mover.position.x,
                             -0.5f - 0.35f, 0.05f);
        provider_expect_near("the y of a character that has fallen", mover.position.y, 0, 0.05f);
        EXPECT(mover.grounded && mover.blocked,
               "a character on the floor, against a wall, is not both `grounded` and `blocked`");
    }
}

const conform_check collision_checks[] = {
    {"collision.rays",
     "Rays and sight lines meet the level, and the entities that a filter admits.",
     "Return the nearest of the level's hit and cadre_search_ray's, with a normal of length 1 "
     "that faces the ray.",
     ASPECT_COLLISION, CADRE_NAMES("plugin.runs"), .run = check_rays},
    {"collision.sweeps", "A capsule stops at the first thing in its way, and knows what it is in.",
     "Test the whole of the motion, however long, and count the capsule's radius.",
     ASPECT_COLLISION, CADRE_NAMES("plugin.runs"), .run = check_sweeps},
    {"collision.mover", "A character lands on the floor and stops at a wall, at any speed.",
     "Move it by sweeps, use the defaults for members that are 0, and set `grounded` and "
     "`blocked`.",
     ASPECT_COLLISION, CADRE_NAMES("plugin.runs"), .run = check_mover},
    {0},
};
