// Rigid bodies beside Jolt: a pile, stacks and a rollback; and how our cost grows and sleeps.
#include "bench.h"
#include "convex.h"
#include "peers/body_scene.h"

#include <game/world.h>

#include <stdlib.h>

enum {
    RATE = CADRE_DEFAULT_TICK_RATE,
    PILE_BODIES = 4000,
    PYRAMID_BODIES = 210,
    PYRAMIDS = 20,
};

typedef struct stock_body {
    cadre_shape shape;
    cadre_rigid rigid;
} stock_body;

typedef struct scene {
    scene_body *bodies; ///< Where they start.
    uint32_t count;
    bool may_sleep;
    cadre_registry *registry;
    cadre_world *world;
    cadre_snapshot snapshots[2];
    uint32_t round;
    jolt_world *jolt;
    cadre_error error;
    bool failed;
} scene;

static void add(scene *self, cadre_vec3 position, cadre_vec3 half, bool sphere, bool fixed) {
    self->bodies[self->count++] =
        (scene_body){position, cadre_quat_identity(), half, sphere, fixed};
}

static void add_pile(scene *self, float x) {
    add(self, cadre_vec3_of(x, -1, 0), cadre_vec3_of(17, 1, 17), false, true);
    for (int side = -1; side <= 1; side += 2) {
        add(self, cadre_vec3_of(x + 16 * (float)side, 15, 0), cadre_vec3_of(1, 15, 17), false,
            true);
        add(self, cadre_vec3_of(x, 15, 16 * (float)side), cadre_vec3_of(17, 15, 1), false, true);
    }
    // A little out of line, or they would land as columns.
    cadre_random chance = {1};
    for (uint32_t i = 0; i < PILE_BODIES; i++) {
        uint32_t row = i / 20 % 20;
        uint32_t layer = i / 400;
        cadre_vec3 at = {x + 1.4f * ((float)(i % 20) - 9.5f), 1 + 1.4f * (float)layer,
                         1.4f * ((float)row - 9.5f)};
        at.x += cadre_random_between(&chance, -0.15f, 0.15f);
        at.z += cadre_random_between(&chance, -0.15f, 0.15f);
        add(self, at, cadre_vec3_of(0.5f, 0.5f, 0.5f), i % 3 == 0, false);
    }
}

static void add_pyramids(scene *self) {
    add(self, cadre_vec3_of(0, -1, 40), cadre_vec3_of(60, 1, 60), false, true);
    for (uint32_t pyramid = 0; pyramid < PYRAMIDS; pyramid++) {
        for (uint32_t row = 0; row < 20; row++) {
            for (uint32_t i = 0; i < 20 - row; i++) {
                cadre_vec3 at = {(float)i - (float)(20 - row) / 2, (float)row + 0.5f,
                                 4 * (float)pyramid};
                add(self, at, cadre_vec3_of(0.5f, 0.5f, 0.5f), false, false);
            }
        }
    }
}

/// With 0 piles, the pyramids.
static bool open_scene(scene *self, uint32_t piles, cadre_error *error) {
    self->bodies = bench_allocate((size_t)(piles + 2) * PILE_BODIES, sizeof *self->bodies);
    for (uint32_t i = 0; i < piles; i++) {
        add_pile(self, 40 * (float)i);
    }
    if (!piles) {
        add_pyramids(self);
    }
    self->registry = bench_open_with_model(
        &(cadre_model){0}, CADRE_NAMES("spatial_bvh", "shape_search", "collision", "physics"),
        error);
    self->world =
        self->registry ? cadre_world_open(self->registry, &(cadre_world_header){0}, error) : NULL;
    if (!self->world) {
        return false;
    }
    cadre_prefab prefab = *cadre_world_prefab(self->world, cadre_name_of("body"));
    stock_body state = *(const stock_body *)prefab.state;
    prefab.state = &state;
    for (const scene_body *each = self->bodies; each < self->bodies + self->count; each++) {
        prefab.transform.position = each->position;
        state.shape.form = each->sphere ? CADRE_FORM_CAPSULE : CADRE_FORM_BOX;
        state.shape.half = each->half;
        state.rigid.motion = each->fixed ? CADRE_MOTION_STATIC : CADRE_MOTION_DYNAMIC;
        state.rigid.never_sleeps = !self->may_sleep;
        cadre_world_spawn(self->world, &prefab, (cadre_name){0});
    }
    return cadre_world_commit(self->world, NULL, error);
}

static bool close_scene(scene *self, bool measured, cadre_error *error) {
    cadre_snapshot_free(&self->snapshots[0]);
    cadre_snapshot_free(&self->snapshots[1]);
    cadre_world_destroy(self->world);
    cadre_registry_destroy(self->registry);
    free(self->bodies);
#ifdef HAVE_JOLT
    jolt_destroy(self->jolt);
#endif
    return self->failed ? cadre_fail(error, "%s", self->error.message) : measured;
}

static void tick(void *data) {
    scene *self = data;
    self->failed |= !cadre_world_update(self->world, NULL, &self->error);
}

/// Returns the processor's seconds.
static double run_for(scene *self, uint32_t seconds) {
    double start = bench_cpu_seconds();
    for (uint32_t i = 0; i < seconds * RATE; i++) {
        tick(self);
    }
    return bench_cpu_seconds() - start;
}

#ifdef HAVE_JOLT
static void step_jolt(void *data) {
    jolt_step(((scene *)data)->jolt, 60 / RATE);
}

static convex convex_of(const scene_body *body, const hull *box) {
    matrix axes = matrix_of(body->rotation);
    return body->sphere ? (convex){CONVEX_ROUND, NULL, body->position, axes, .radius = body->half.x}
                        : (convex){CONVEX_BOX, box, body->position, axes, .scale = body->half};
}

static float deepest_overlap(const scene_body *bodies, uint32_t count) {
    static hull box;
    hull_build_box(&box);
    float deepest = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; !bodies[i].fixed && k < i; k++) {
            if (bodies[k].fixed || cadre_distance(bodies[i].position, bodies[k].position) < 1.75f) {
                convex a = convex_of(&bodies[i], &box);
                convex b = convex_of(&bodies[k], &box);
                deepest = cadre_max(deepest, -convex_collide(&a, &b, (margins){0}, &(manifold){0}));
            }
        }
    }
    return deepest;
}

typedef struct outcome {
    float overlap, drift, mean_height;
} outcome;

static outcome outcome_of(const scene *self, bool ours) {
    scene_body *ends = bench_allocate(self->count, sizeof *ends);
    memcpy(ends, self->bodies, self->count * sizeof *ends);
    jolt_read(self->jolt, ends);
    outcome seen = {0};
    for (uint32_t i = 0; i < self->count; i++) {
        cadre_transform own = cadre_locate(cadre_world_editor(self->world), (cadre_entity){i, 1});
        ends[i].position = ours ? own.position : ends[i].position;
        ends[i].rotation = ours ? own.rotation : ends[i].rotation;
        seen.drift =
            cadre_max(seen.drift, cadre_distance(ends[i].position, self->bodies[i].position));
        seen.mean_height += ends[i].position.y / (float)self->count;
    }
    seen.overlap = deepest_overlap(ends, self->count);
    free(ends);
    return seen;
}

static bool race_jolt(scene *self, uint32_t seconds, bench_result *result, cadre_error *error) {
    self->jolt = jolt_create(self->bodies, self->count);
    bench_race race = {
        self,       .ours = tick, .peer = step_jolt, .units = seconds, .steps = seconds * RATE,
        .rounds = 1};
    return bench_run(&race, result, error);
}

static bool run_pile(bench_result *result, cadre_error *error) {
    scene self = {0};
    bool measured = open_scene(&self, 1, error) && race_jolt(&self, 5, result, error);
    if (measured) {
        outcome ours = outcome_of(&self, true);
        outcome theirs = outcome_of(&self, false);
        snprintf(result->note, sizeof result->note,
                 "deepest overlap %.1f mm and Jolt's %.1f; mean height %.2f m and %.2f",
                 1000.0 * ours.overlap, 1000.0 * theirs.overlap, (double)ours.mean_height,
                 (double)theirs.mean_height);
        measured = (ours.overlap <= theirs.overlap &&
                    fabsf(ours.mean_height / theirs.mean_height - 1) < 0.1f) ||
                   cadre_fail(error, "%s", result->note);
    }
    return close_scene(&self, measured, error);
}

static bool run_stacks(bench_result *result, cadre_error *error) {
    scene self = {0};
    bool measured = open_scene(&self, 0, error) && race_jolt(&self, 2, result, error);
    if (measured) {
        float drift = outcome_of(&self, true).drift;
        snprintf(result->note, sizeof result->note, "greatest drift %.0f mm and Jolt's %.0f",
                 1000.0 * drift, 1000.0 * outcome_of(&self, false).drift);
        measured = drift < 0.05f || cadre_fail(error, "%s", result->note);
    }
    return close_scene(&self, measured, error);
}

// As in a real rollback, each snapshot follows a tick, and each restore undoes one.
static void step_both(void *data) {
    tick(data);
    step_jolt(data);
}

static void roll_back(void *data) {
    scene *self = data;
    self->failed |= !cadre_world_snapshot(self->world, &self->snapshots[1], &self->error) ||
                    !cadre_world_restore(self->world, &self->snapshots[0], &self->error);
}

static void roll_jolt_back(void *data) {
    scene *self = data;
    jolt_save(self->jolt);
    self->failed |= !jolt_restore(self->jolt) && !cadre_fail(&self->error, "Jolt did not restore");
}

static bool run_rollback(bench_result *result, cadre_error *error) {
    scene self = {0};
    bool measured = open_scene(&self, 1, error) && race_jolt(&self, 5, result, error) &&
                    cadre_world_snapshot(self.world, &self.snapshots[0], error);
    if (measured) {
        uint64_t hash = cadre_world_hash(self.world);
        bench_race race = {&self, step_both, roll_back, roll_jolt_back, .rounds = 8};
        measured = bench_run(&race, result, error) && (cadre_world_hash(self.world) == hash ||
                                                       cadre_fail(error, "the restore differs"));
        snprintf(result->note, sizeof result->note, "%.0f bytes of state a body and Jolt's %.0f",
                 (double)cadre_snapshot_bytes(&self.snapshots[0], NULL) / PILE_BODIES,
                 (double)jolt_save(self.jolt) / PILE_BODIES);
    }
    return close_scene(&self, measured, error);
}
#else
#define run_pile NULL
#define run_stacks NULL
#define run_rollback NULL
#endif

static bool run_growth(bench_result *result, cadre_error *error) {
    double seconds[2] = {0};
    for (uint32_t i = 0; i < 2; i++) {
        scene self = {0};
        bool opened = open_scene(&self, i ? 10 : 1, error);
        seconds[i] = opened ? run_for(&self, 3) : 0;
        if (!close_scene(&self, opened, error)) {
            return false;
        }
    }
    result->cadre = seconds[1] / seconds[0];
    return true;
}

static bool run_asleep(bench_result *result, cadre_error *error) {
    double seconds[2] = {0};
    for (uint32_t i = 0; i < 2; i++) {
        scene self = {.may_sleep = i};
        bool opened = open_scene(&self, 0, error);
        seconds[i] = opened && run_for(&self, 3) > 0 ? run_for(&self, 1) : 0;
        if (!close_scene(&self, opened, error)) {
            return false;
        }
    }
    result->cadre = 1000 * seconds[1];
    result->peer = 1000 * seconds[0];
    return true;
}

BENCH_FAMILY({"bodies_pile", "ms/s", "Jolt at 60 Hz", 1.5, 3.5, run_pile},
             {"bodies_stacks", "ms/s", "Jolt at 60 Hz", 2, 4, run_stacks},
             {"bodies_rollback", "ms", "Jolt's SaveState and RestoreState", 2, 8, run_rollback},
             {"bodies_asleep", "ms/s", "the same pyramids awake", 100, 100, run_asleep},
             {"bodies_growth", "x for 10 x", .run = run_growth})
