// The animation plugin on real models, and against poses that three.js computed.
#include "made_model.h"

#include <harness.h>

#include <glob.h>
#include <jansson.h>
#include <stdlib.h>

typedef struct loaded {
    cadre_registry *registry;
    cadre_animation animation;
    const cadre_model *model;
    const cadre_rig *rig;
    cadre_affine *palette;
} loaded;

static loaded load(test_path path) {
    loaded file = {.registry = open_plugins(&(cadre_registry_options){.threads = 1},
                                            CADRE_NAMES("gltf", "animation"))};
    cadre_assets assets;
    cadre_asset asset;
    cadre_registry_find(file.registry, CADRE_ASSETS, &assets, sizeof assets);
    cadre_registry_find(file.registry, CADRE_ANIMATION, &file.animation, sizeof file.animation);
    assert_ok(assets.load(assets.self, path.text, &asset, &error));
    file.model = assets.model(assets.self, asset);
    file.rig = file.animation.rig(file.animation.self, asset);
    file.palette = calloc(file.model->bone_count, sizeof *file.palette);
    return file;
}

static void unload(loaded *file) {
    free(file->palette);
    cadre_registry_destroy(file->registry);
}

static cadre_vec3 vector_at(const json_t *numbers, size_t first) {
    return cadre_vec3_of((float)json_number_value(json_array_get(numbers, first)),
                         (float)json_number_value(json_array_get(numbers, first + 1)),
                         (float)json_number_value(json_array_get(numbers, first + 2)));
}

static void compare_sample(const loaded *file, const json_t *sample, const char *path) {
    char clip[32];
    snprintf(clip, sizeof clip, "%lld", json_integer_value(json_object_get(sample, "clip")));
    double time = json_number_value(json_object_get(sample, "time"));
    cadre_pose pose = {.layer_count = json_is_integer(json_object_get(sample, "clip")),
                       .layers = {{cadre_name_of(clip), {0}, time, 1, true}}};
    const json_t *corners = json_object_get(sample, "bounds");
    cadre_box vertices = {vector_at(corners, 0), vector_at(corners, 3)};
    float size = cadre_distance(vertices.min, vertices.max);
    const char *index;
    json_t *matrix;
    json_object_foreach (json_object_get(sample, "nodes"), index, matrix) {
        cadre_affine ours =
            file->animation.sample_node(file->rig, &pose, (uint32_t)strtoul(index, NULL, 10));
        for (int column = 0; column < 4; column++) {
            cadre_vec3 wanted = vector_at(matrix, 4 * (size_t)column);
            float gap = cadre_distance(cadre_affine_column(&ours, column), wanted);
            ck_assert_msg(gap <= 3e-4f * cadre_max(cadre_length(wanted), column == 3 ? size : 1),
                          "%s: clip %s, node %s is %g off", path, clip, index, gap);
        }
    }
    cadre_box bounds = file->animation.bounds(file->rig, &pose);
    cadre_vec3 half = cadre_add_scaled(cadre_box_half(bounds), (cadre_vec3){1, 1, 1}, 1e-4f * size);
    ck_assert_msg(box_holds(cadre_box_around(cadre_box_centre(bounds), half), vertices),
                  "%s: clip %s leaves its bounds", path, clip);
}

START_TEST(nodes_and_bounds_agree_with_three_js) {
    glob_t references;
    ck_assert_int_eq(glob(data_path("poses/*.json").text, 0, NULL, &references), 0);
    for (size_t i = 0; i < references.gl_pathc; i++) {
        json_t *reference = json_load_file(references.gl_pathv[i], 0, NULL);
        const char *path = json_string_value(json_object_get(reference, "file"));
        loaded file = load(data_path(path));
        size_t index;
        json_t *sample;
        json_array_foreach (json_object_get(reference, "samples"), index, sample) {
            compare_sample(&file, sample, path);
        }
        unload(&file);
        json_decref(reference);
    }
    globfree(&references);
}

static float diagonal(cadre_box box) {
    return cadre_distance(box.min, box.max);
}

START_TEST(each_of_the_soldiers_clips_has_tight_bounds) {
    loaded file = load(source_path("examples/crowd/soldier.glb"));
    for (uint32_t i = 0; i < file.model->clip_count; i++) {
        const cadre_clip *clip = &file.model->clips[i];
        cadre_pose pose = {.layer_count = 1,
                           .layers = {{cadre_name_of(clip->name), {0}, 0, 1, true}}};
        cadre_box seen = cadre_box_empty();
        for (int step = 0; step <= 1000; step++) {
            pose.layers[0].time = clip->duration * step / 1000.0;
            file.animation.sample(file.rig, &pose, file.palette, NULL);
            seen = cadre_box_union(seen, posed_box(file.model, file.palette));
        }
        cadre_box bounds = file.animation.bounds(file.rig, &pose);
        ck_assert_msg(box_holds(bounds, seen), "%s leaves its bounds", clip->name);
        ck_assert_msg(diagonal(bounds) < 1.15f * diagonal(seen), "%s: %g m for %g m", clip->name,
                      diagonal(bounds), diagonal(seen));
    }
    unload(&file);
}

START_TEST(a_blended_soldier_stays_within_a_modest_box) {
    loaded file = load(source_path("examples/skirmish/models/soldier_tan.glb"));
    cadre_random random = {1};
    for (int round = 0; round < 2000; round++) {
        cadre_pose pose = random_pose(file.model, &random);
        file.animation.sample(file.rig, &pose, file.palette, NULL);
        cadre_box bounds = file.animation.bounds(file.rig, &pose);
        ck_assert(box_holds(bounds, posed_box(file.model, file.palette)));
        ck_assert_float_lt(diagonal(bounds), 9);
    }
    cadre_pose aiming = {.layer_count = 2,
                         .layers = {{cadre_name_of("run"), {0}, 0, 1, false},
                                    {cadre_name_of("aim"), cadre_name_of("spine"), 0, 1, false}}};
    cadre_pose_add_turn(&aiming, cadre_name_of("spine"), cadre_quat_identity());
    ck_assert_float_lt(diagonal(file.animation.bounds(file.rig, &aiming)), 5);
    unload(&file);
}

void add_tests(Suite *suite) {
    add_data_test(suite, nodes_and_bounds_agree_with_three_js);
    add_test(suite, each_of_the_soldiers_clips_has_tight_bounds);
    add_test(suite, a_blended_soldier_stays_within_a_modest_box);
}
