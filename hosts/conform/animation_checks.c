// A provider of animation, with a rig whose poses are known.
#include "provider.h"

#include <cadre/animation.h>

#define INTERFACE CADRE_ANIMATION

enum {
    MOST_BONES = 8
};

typedef struct bench {
    fixture fixture;
    cadre_animation animation;
    const cadre_model *model;
    const cadre_rig *rig;
} bench;

static void open_bench(bench *self, const conform_trial *trial) {
    cadre_asset asset;
    cadre_error error;
    provider_open(&self->fixture, trial, INTERFACE, &self->animation, sizeof self->animation);
    conform_require(cadre_game_load_model(self->fixture.game, SAMPLE_RIG, &asset, &error), &error);
    const cadre_assets *assets = cadre_game_assets(self->fixture.game);
    self->model = assets->model(assets->self, asset);
    self->rig = CALL(self->animation, rig, self->animation.self, asset);
    EXPECT(self->rig && self->model->bone_count <= MOST_BONES, "it makes no rig for a sound model");
}

static void expect_lifted(const bench *self, const char *what, cadre_layer layer, float height) {
    cadre_pose pose = {.layer_count = 1, .layers = {layer}};
    cadre_affine palette[MOST_BONES];
    const cadre_vec3 origin = {0};
    CALL(self->animation, sample, self->rig, &pose, palette, NULL);
    float y = cadre_affine_point(&palette[self->model->nodes[1].bone], origin).y;
    provider_expect_near(what, y, 1 + height, 1e-3f);
    cadre_affine arm = CALL(self->animation, sample_node, self->rig, &pose, 1);
    provider_expect_near(what, cadre_affine_point(&arm, origin).y, y, 0);
    cadre_box bounds = CALL(self->animation, bounds, self->rig, &pose);
    EXPECT(bounds.min.y <= height - 0.499f && bounds.max.y >= height + 0.499f,
           "the bounds of a pose leave out part of the model");
}

static void check_samples(const conform_trial *trial) {
    bench self;
    open_bench(&self, trial);
    const cadre_name lift = cadre_name_of("lift");
    const struct {
        const char *what;
        cadre_layer layer;
        float height;
    } samples[] = {
        {"a joint's y between two keys", {lift, .time = 0.25, .weight = 1}, 0.5f},
        {"a joint's y in a clip's second loop", {lift, .time = 1.75, .weight = 1}, 1.5f},
        {"a joint's y after a month of loops", {lift, .time = 3e6 + 0.25, .weight = 1}, 0.5f},
        {"a joint's y after a clip that plays once",
         {lift, .time = 5, .weight = 1, .once = true},
         2},
        {"a joint's y at half weight", {lift, .time = 0.5, .weight = 0.5f}, 0.5f},
        {"a joint's y in clip \"0\"", {cadre_name_of("0"), .time = 0.5, .weight = 1}, 1},
        {"a joint's y under a mask", {lift, cadre_name_of("arm"), .time = 0.5, .weight = 1}, 0},
    };
    for (uint32_t i = 0; i < CADRE_COUNT(samples); i++) {
        expect_lifted(&self, samples[i].what, samples[i].layer, samples[i].height);
    }
}

static void check_names(const conform_trial *trial) {
    bench self;
    open_bench(&self, trial);
    const cadre_name unknown = cadre_name_of(UNHEARD_OF);
    EXPECT(CALL(self.animation, find_clip, self.rig, cadre_name_of("lift")) == 0 &&
               self.animation.find_clip(self.rig, unknown) == CADRE_NO_INDEX,
           "it does not tell a clip that exists from one that does not");
    EXPECT(CALL(self.animation, find_node, self.rig, cadre_name_of("arm")) == 1 &&
               self.animation.find_node(self.rig, unknown) == CADRE_NO_INDEX,
           "it does not tell a node that exists from one that does not");
    expect_lifted(&self, "a joint's y in an unknown clip",
                  (cadre_layer){unknown, .time = 0.5, .weight = 1}, 0);
    cadre_affine nowhere = CALL(self.animation, sample_node, self.rig, &(cadre_pose){0}, 99);
    provider_expect_near("the y of a node that does not exist",
                         cadre_affine_point(&nowhere, cadre_vec3_of(0, 3, 0)).y, 3, 0);
    EXPECT(!CALL(self.animation, rig, self.animation.self, (cadre_asset){0}),
           "it makes a rig for the null asset");
}

const conform_check animation_checks[] = {
    {"animation.samples", "A pose puts each joint where its clips, times and weights say.",
     "Wrap or clamp the time as a double, blend the two keys around it, and give `sample`, "
     "`sample_node` and `bounds` the same answer.",
     ASPECT_ANIMATION, CADRE_NAMES("plugin.runs"), .run = check_samples},
    {"animation.names", "Clips and nodes are found by name, and unknown ones do nothing.",
     "Return CADRE_NO_INDEX for a name that the model lacks, and test for that before sampling.",
     ASPECT_ANIMATION, CADRE_NAMES("plugin.runs"), .provokes = true, .run = check_names},
    {0},
};
