// The sampling row: a walk that moves every joint, from clip to skinning palette, for a crowd whose
// members are all at different times.
#include "bench.h"

#include <cadre/affine.h>
#include <cadre/animation.h>

#include <stdlib.h>

/// As many as the `bones` row blends, and the same copy as its peer.
#define BONES 67000
#define COPIED_BYTES (BONES * sizeof(cadre_affine) * 3 / 2)

typedef struct crowd {
    cadre_affine palettes[BONES];
    uint8_t source[COPIED_BYTES], copy[COPIED_BYTES];
    cadre_animation animation;
    const cadre_model *model;
    const cadre_rig *rig;
    cadre_name clip;
    uint32_t characters;
    uint32_t tick;
} crowd;

static void pose_of(const crowd *self, uint32_t character, cadre_pose *pose) {
    pose->layer_count = 1;
    pose->turn_count = 0;
    pose->layers[0] =
        (cadre_layer){self->clip, .time = self->tick / 15.0 + character * 0.618034, .weight = 1};
}

static void next_tick(void *data) {
    ((crowd *)data)->tick++;
}

static void sample_all(void *data) {
    crowd *self = data;
    for (uint32_t i = 0; i < self->characters; i++) {
        cadre_pose pose;
        pose_of(self, i, &pose);
        self->animation.sample(self->rig, &pose,
                               self->palettes + (size_t)i * self->model->bone_count, NULL);
    }
}

static void copy_plainly(void *data) {
    crowd *self = data;
    memcpy(self->copy, self->source, sizeof self->copy);
}

static bool bones_are_right(void *data, cadre_error *error) {
    const crowd *self = data;
    uint32_t count = self->model->bone_count;
    for (uint32_t i = 0; i < self->characters * count; i += 1009) {
        const cadre_bone *bone = &self->model->bones[i % count];
        cadre_pose pose;
        pose_of(self, i / count, &pose);
        cadre_affine node = self->animation.sample_node(self->rig, &pose, bone->node);
        cadre_affine wanted = cadre_affine_mul(&node, &bone->inverse_bind);
        if (memcmp(&wanted, &self->palettes[i], sizeof wanted) != 0 ||
            self->copy[i] != self->source[i]) {
            return cadre_fail(error, "bone %u is not where its node is", i);
        }
    }
    return true;
}

static bool race_with(const cadre_model *model, bench_result *result, cadre_error *error) {
    cadre_registry *registry = bench_open_with_model(model, CADRE_NAMES("animation"), error);
    if (!registry) {
        return false;
    }
    crowd *self = bench_allocate(1, sizeof *self);
    memset(self->source, 1, sizeof self->source);
    cadre_registry_find(registry, CADRE_ANIMATION, &self->animation, sizeof self->animation);
    self->model = model;
    double start = bench_cpu_seconds();
    self->rig = self->animation.rig(self->animation.self, BENCH_MODEL);
    double making = bench_cpu_seconds() - start;
    self->clip = cadre_name_of("walk");
    self->characters = (BONES - 1) / model->bone_count;
    bench_race race = {.data = self,
                       .prepare = next_tick,
                       .ours = sample_all,
                       .peer = copy_plainly,
                       .check = bones_are_right,
                       .units = self->characters * model->bone_count};
    bool ran = self->rig && self->animation.find_clip(self->rig, self->clip) != CADRE_NO_INDEX
                   ? bench_run(&race, result, error)
                   : cadre_fail(error, "the soldier cannot walk");
    snprintf(result->note, sizeof result->note,
             "%u characters of %u bones; their rig was made in %.0f us", self->characters,
             model->bone_count, making * 1e6);
    free(self);
    cadre_registry_destroy(registry);
    return ran;
}

static bool run_sample(bench_result *result, cadre_error *error) {
    cadre_registry *registry = bench_open_plugins(NULL, NULL, CADRE_NAMES("gltf"), error);
    if (!registry) {
        return false;
    }
    cadre_model_reader reader;
    cadre_registry_find(registry, CADRE_MODEL_READER, &reader, sizeof reader);
    const cadre_model *model =
        reader.read(reader.self, SOURCE_FOLDER "/tests/bench/soldier_detailed.glb", error);
    bool ran = model && race_with(model, result, error);
    if (model) {
        reader.release(reader.self, model);
    }
    cadre_registry_destroy(registry);
    return ran;
}

BENCH_FAMILY({"sample", "ns/bone", "memcpy", .floor = 0.066, .goal = 0.1, .run = run_sample})
