// Models made by others, against what another implementation found in them.
#include "fixture.h"

#include <glob.h>
#include <stdlib.h>

static bool is_readable_here(const char *path) {
#ifdef WITH_DRACO
    return path != NULL;
#else
    return !strstr(path, "Draco");
#endif
}

START_TEST(every_model_in_the_data_loads_without_warnings) {
    fixture *f = open_fixture();
    glob_t found;
    ck_assert_int_eq(glob(data_path("*/{,*/}*.{glb,gltf}").text, GLOB_BRACE, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        if (is_readable_here(found.gl_pathv[i])) {
            ck_assert_uint_gt(load_file(f, found.gl_pathv[i])->part_count, 0);
            ck_assert_str_eq(f->warnings, "");
        }
    }
    globfree(&found);
    close_fixture(f);
}
END_TEST

static json_int_t count_triangles(const cadre_model *model) {
    json_int_t count = 0;
    for (uint32_t i = 0; i < model->part_count; i++) {
        const cadre_mesh_desc *mesh = model->meshes[model->parts[i].mesh];
        if (mesh->topology == CADRE_TRIANGLES) {
            count += (mesh->lod_count ? mesh->lods[0].index_count : mesh->index_count) / 3;
        }
    }
    return count;
}

static void compare(const char *file, float ours, json_t *numbers, size_t index) {
    double theirs = json_number_value(json_array_get(numbers, index));
    ck_assert_msg(fabs(ours - theirs) <= 2e-4 * fmax(1, fabs(theirs)), "%s: [%zu] is %g, not %g",
                  file, index, (double)ours, theirs);
}

static void compare_rest_pose(const char *file, const cadre_model *model, json_t *sample) {
    const char *node;
    json_t *numbers;
    json_object_foreach (json_object_get(sample, "nodes"), node, numbers) {
        cadre_affine matrix = node_at_rest(model, (uint32_t)strtoul(node, NULL, 10));
        for (size_t i = 0; i < 12; i++) {
            compare(file, matrix.m[i % 3][i / 3], numbers, i / 3 * 4 + i % 3);
        }
    }
    float bounds[6];
    memcpy(bounds, &model->bounds, sizeof bounds);
    for (size_t i = 0; i < 6; i++) {
        compare(file, bounds[i], json_object_get(sample, "bounds"), i);
    }
}

START_TEST(triangles_and_rest_poses_match_the_references) {
    fixture *f = open_fixture();
    glob_t found;
    int rest_poses = 0;
    ck_assert_int_eq(glob(data_path("poses/*.json").text, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        json_t *reference = json_load_file(found.gl_pathv[i], 0, NULL), *sample;
        const char *file;
        json_int_t nodes, triangles;
        ck_assert_int_eq(json_unpack(reference, "{s:s, s:I, s:I, s:[o]}", "file", &file, "nodes",
                                     &nodes, "triangles", &triangles, "samples", &sample),
                         0);
        if (is_readable_here(file)) {
            const cadre_model *model = load_file(f, data_path(file).text);
            ck_assert_msg(model->node_count == nodes && count_triangles(model) == triangles, "%s",
                          file);
            if (json_is_null(json_object_get(sample, "clip"))) {
                compare_rest_pose(file, model, sample);
                rest_poses++;
            }
        }
        json_decref(reference);
    }
    ck_assert_int_gt(rest_poses, 0);
    globfree(&found);
    close_fixture(f);
}
END_TEST

START_TEST(a_character_has_one_bone_for_each_node) {
    fixture *f = open_fixture();
    const cadre_model *model = load_file(f, source_path("examples/crowd/soldier.glb").text);
    ck_assert_uint_eq(model->bone_count, model->node_count);
    close_fixture(f);
}
END_TEST

void add_real_file_tests(Suite *suite) {
    add_data_test(suite, every_model_in_the_data_loads_without_warnings);
    add_data_test(suite, triangles_and_rest_poses_match_the_references);
    add_test(suite, a_character_has_one_bone_for_each_node);
}
