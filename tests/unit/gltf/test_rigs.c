// Nodes, skins, morph targets and clips.
#include "fixture.h"

#define MOVED_BY(x, y, z) 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1

/// Binds the whole triangle to joint 0.
static void add_influences(fixture *f) {
    set(f, PRIMITIVE "attributes/JOINTS_0", "%d",
        add_accessor(f, "VEC4", UINT8, 3, (const uint8_t[12]){0}, 12));
    set(f, PRIMITIVE "attributes/WEIGHTS_0", "%d",
        add_accessor(f, "VEC4", FLOAT, 3, ARRAY(float, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0)));
}

static void assert_node_at(const cadre_model *model, uint32_t node, float x, float y, float z) {
    cadre_affine matrix = node_at_rest(model, node);
    assert_floats(&matrix, 1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z);
}

START_TEST(plain_nodes_move_a_skin_but_its_own_node_does_not) {
    fixture *f = open_fixture();
    add_influences(f);
    set(f, "nodes",
        "[{'mesh': 0, 'skin': 0, 'translation': [100, 0, 0]}, {'translation': [1, 0, 0]},"
        " {'translation': [0, 2, 0], 'children': [1]}, {'children': [2]},"
        " {'translation': [0, 0, 4], 'children': [3]}]");
    set(f, "skins", "[{'joints': [1, 3]}]");
    const cadre_model *model = load_document(f);
    assert_floats(&model->bounds, 1, 2, 4, 2, 3, 4);
    assert_node_at(model, 0, 100, 0, 0);
    ck_assert_uint_eq(model->bone_count, 5);
    close_fixture(f);
}
END_TEST

void add_two_skins(fixture *f) {
    add_influences(f);
    set(f, "nodes",
        "[{'mesh': 0, 'skin': 0}, {'mesh': 0, 'skin': 1}, {'mesh': 0, 'skin': 2},"
        " {'translation': [10, 0, 0]}, {'translation': [0, 20, 0]}]");
    for (int i = 0; i < 3; i++) {
        char path[16];
        snprintf(path, sizeof path, "skins/%d", i);
        set(f, path, "{'joints': %s, 'inverseBindMatrices': %d}", i == 1 ? "[4, 3]" : "[3, 4]",
            add_accessor(f, "MAT4", FLOAT, 2,
                         ARRAY(float, MOVED_BY(0, 0, i == 1 ? -2 : -1), MOVED_BY(0, 0, -5))));
    }
}

START_TEST(each_skin_has_its_own_order_and_identical_skins_share_bones) {
    fixture *f = open_fixture();
    add_two_skins(f);
    const cadre_model *model = load_document(f);
    assert_floats(&model->parts[0].bounds, 10, 0, -1, 11, 1, -1);
    assert_floats(&model->parts[1].bounds, 0, 20, -2, 1, 21, -2);
    ck_assert_uint_eq(model->parts[2].first_bone, model->parts[0].first_bone);
    ck_assert_uint_eq(model->bone_count, 2 + 2 + 3);
    ck_assert_uint_eq(model->mesh_count, 1);
    assert_node_at(model, 3, 10, 0, 0);
    assert_node_at(model, 4, 0, 20, 0);
    assert_floats(&model->bones[0].bounds, 0, 0, 0, 1, 1, 0);
    ck_assert(model->bones[1].bounds.min.x > model->bones[1].bounds.max.x);
    close_fixture(f);
}
END_TEST

START_TEST(a_joint_with_a_rigid_mesh_or_a_singular_bind_gets_another_bone) {
    fixture *f = open_fixture();
    set(f, "nodes", "[{'mesh': 0, 'translation': [1, 0, 0]}, {'translation': [0, 2, 0]}, {}]");
    const float binds[48] = {MOVED_BY(7, 7, 7), [32] = MOVED_BY(3, 0, 0)};
    set(f, "skins", "[{'joints': [0, 1, 2], 'inverseBindMatrices': %d}]",
        add_accessor(f, "MAT4", FLOAT, 3, binds, sizeof binds));
    const cadre_model *model = load_document(f);
    ck_assert_uint_eq(model->bone_count, 5);
    assert_floats(&model->bounds, 1, 0, 0, 2, 1, 0);
    assert_node_at(model, 1, 0, 2, 0);
    assert_node_at(model, 2, 0, 0, 0);
    close_fixture(f);
}
END_TEST

START_TEST(the_four_strongest_weights_are_kept_and_sum_to_one) {
    fixture *f = open_fixture();
    set(f, "nodes", "[{'mesh': 0, 'skin': 0}, {}, {}, {}, {}, {}, {}]");
    set(f, "skins", "[{'joints': [1, 2, 3, 4, 5, 6]}]");
    add_accessor(f, "VEC4", UINT8, 3, ARRAY(uint8_t, 0, 1, 2, 3, 2, 99, 0, 0, 5, 5, 5, 5));
    add_accessor(f, "VEC4", FLOAT, 3, (const float[12]){0.1f, 0.8f, 0.05f, 0.4f, 0.5f}, 48);
    add_accessor(f, "VEC4", UINT16, 3, (const uint16_t[12]){4, 5}, 24);
    add_accessor(f, "VEC4", FLOAT, 3, (const float[12]){0.6f, 0.2f}, 48);
    set(f, PRIMITIVE "attributes",
        "{'POSITION': 0, 'JOINTS_0': 1, 'WEIGHTS_0': 2, 'JOINTS_1': 3, 'WEIGHTS_1': 4}");
    const cadre_influence *influences = load_document(f)->meshes[0]->influences;
    const uint16_t strongest[] = {1, 4, 3, 5};
    ck_assert_mem_eq(influences[0].joints, strongest, sizeof strongest);
    assert_floats(influences[0].weights, 0.4f, 0.3f, 0.2f, 0.1f);
    assert_floats(influences[1].weights, 1, 0, 0, 0);
    assert_floats(influences[2].weights, 1, 0, 0, 0);
    set(f, "skins", "[{'joints': [1, 2, 3, 4, 5]}]");
    assert_refused(try_document(f, &error),
                   "nodes[0].skin: has 5 joints, but the mesh uses joint 5");
    close_fixture(f);
}
END_TEST

START_TEST(a_weight_that_rounds_to_nothing_leaves_no_joint_behind) {
    fixture *f = open_fixture();
    set(f, "nodes", "[{'mesh': 0, 'skin': 0}, {}, {}]");
    set(f, "skins", "[{'joints': [1, 2]}]");
    add_accessor(f, "VEC4", UINT8, 3, (const uint8_t[12]){1, 99}, 12);
    add_accessor(f, "VEC4", FLOAT, 3, (const float[12]){1e14f, 1e-37f}, 48);
    set(f, PRIMITIVE "attributes", "{'POSITION': 0, 'JOINTS_0': 1, 'WEIGHTS_0': 2}");
    const cadre_influence *influence = load_document(f)->meshes[0]->influences;
    const uint16_t kept[] = {1, 0, 0, 0};
    ck_assert_mem_eq(influence->joints, kept, sizeof kept);
    assert_floats(influence->weights, 1, 0, 0, 0);
    close_fixture(f);
}
END_TEST

START_TEST(a_mirroring_matrix_survives_and_a_shear_warns) {
    fixture *f = open_fixture();
    set(f, "nodes/0/matrix", "[0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 4, 0, 5, 6, 7, 1]");
    cadre_affine matrix = node_at_rest(load_document(f), 0);
    assert_floats(&matrix, 0, 3, 0, 5, 2, 0, 0, 6, 0, 0, 4, 7);
    ck_assert_str_eq(f->warnings, "");
    set(f, "nodes/0/matrix/0", "1");
    load_document(f);
    assert_warned(f, "nodes[0].matrix: shears");
    close_fixture(f);
}
END_TEST

START_TEST(only_the_default_scene_is_drawn_and_has_properties) {
    fixture *f = open_fixture();
    set(f, "nodes",
        "[{'mesh': 0, 'extras': {'type': 'crate'}}, {'children': [2], 'extras': 5},"
        " {'mesh': 0, 'name': 'Cover', 'extras': {'type': 'cover', 'low': 1, 'at': [0.5]}}]");
    set(f, "scenes", "[{'nodes': [0]}, {'nodes': [1]}]");
    set(f, "scene", "1");
    const cadre_model *model = load_document(f);
    ck_assert_uint_eq(model->part_count, 1);
    ck_assert_uint_eq(model->parts[0].node, 2);
    ck_assert_ptr_null(model->nodes[0].properties);
    ck_assert_ptr_null(model->nodes[1].properties);
    ck_assert_str_eq(model->nodes[2].properties, "{\"type\":\"cover\",\"low\":1,\"at\":[0.5]}");
    ck_assert_str_eq(model->nodes[2].name, "Cover");
    set(f, "scenes/1", "{}");
    assert_floats(&load_document(f)->bounds, 0, 0, 0, 0, 0, 0);
    close_fixture(f);
}
END_TEST

START_TEST(a_very_deep_hierarchy_needs_no_stack) {
    fixture *f = open_fixture();
    json_t *nodes = json_object_get(f->document, "nodes");
    for (int i = 0; i < 50000; i++) {
        json_array_append_new(nodes, json_pack("{s:[i]}", "children", i));
    }
    set(f, "nodes/50000/translation", "[1, 2, 3]");
    assert_node_at(load_document(f), 0, 1, 2, 3);
    close_fixture(f);
}
END_TEST

void add_morphs(fixture *f) {
    int lift = add_accessor(f, "VEC3", FLOAT, 3, ARRAY(float, 0, 0, 1, 0, 0, 1, 0, 0, 1));
    set(f, PRIMITIVE "attributes/NORMAL", "%d", lift);
    set(f, PRIMITIVE "targets", "[{'NORMAL': 0}, {'POSITION': %d}]", lift);
    set(f, "meshes/0/weights", "[0, 0.5]");
    set(f, "animations/0/channels/0", "{'sampler': 0, 'target': {'node': 0, 'path': 'weights'}}");
    set(f, "animations/0/samplers/0/input", "%d",
        add_accessor(f, "SCALAR", FLOAT, 2, ARRAY(float, 0, 3)));
    set(f, "animations/0/samplers/0/interpolation", "'CUBICSPLINE'");
    set(f, "animations/0/samplers/0/output", "%d",
        add_accessor(f, "SCALAR", FLOAT, 12, ARRAY(float, 0, 0, 0, 1, 0, 2, 0, 0, 0, -1, 0, 0)));
}

START_TEST(morph_weights_come_from_the_node_or_else_the_mesh) {
    fixture *f = open_fixture();
    add_morphs(f);
    set(f, "nodes/1", "{'mesh': 0, 'weights': [1, -2]}");
    const cadre_model *model = load_document(f);
    assert_floats(model->rest_weights, 0, 0.5f, 1, -2);
    assert_floats(&model->parts[0].bounds, 0, 0, 0.5f, 1, 1, 0.5f);
    assert_floats(&model->parts[1].bounds, 0, 0, -2, 1, 1, -2);
    assert_floats(model->meshes[0]->morph_normals, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0);
    // The spline leaves 1 at a slope of 2 for 3 s, so its control point is at 3.
    assert_floats(&model->bones[0].bounds, 0, 0, -1, 1, 1, 3);
    close_fixture(f);
}
END_TEST

START_TEST(a_clip_keeps_its_keys_and_interpolations) {
    fixture *f = open_fixture();
    add_accessor(f, "SCALAR", FLOAT, 2, ARRAY(float, 0, 2));
    add_accessor(f, "VEC3", FLOAT, 2, ARRAY(float, 0, 0, 0, 1, 0, 0));
    add_accessor(f, "VEC4", INT8, 2, ARRAY(int8_t, 0, 0, 0, 127, 0, 60, 0, -80));
    add_accessor(f, "VEC3", FLOAT, 6, (const float[18]){[6] = 1, [12] = 1}, 72);
    set(f, "accessors/3/normalized", "true");
    set(f, "animations/0",
        "{'name': 'Wave', 'samplers': [{'input': 1, 'output': 2, 'interpolation': 'STEP'},"
        " {'input': 1, 'output': 3}, {'input': 1, 'output': 4, 'interpolation': 'CUBICSPLINE'}],"
        " 'channels': [{'sampler': 0, 'target': {'path': 'pointer'}},"
        " {'sampler': 0, 'target': {'node': 0, 'path': 'translation'}},"
        " {'sampler': 1, 'target': {'node': 0, 'path': 'rotation'}},"
        " {'sampler': 2, 'target': {'node': 0, 'path': 'scale'}}]}");
    const cadre_clip *clip = load_document(f)->clips;
    ck_assert_str_eq(clip->name, "Wave");
    ck_assert_float_eq(clip->duration, 2);
    ck_assert_uint_eq(clip->channel_count, 3);
    const uint32_t expected[] = {CADRE_INTERPOLATE_STEP, CADRE_INTERPOLATE_LINEAR,
                                 CADRE_INTERPOLATE_CUBIC};
    for (uint32_t i = 0; i < 3; i++) {
        ck_assert_uint_eq(clip->channels[i].target, i);
        ck_assert_uint_eq(clip->channels[i].interpolation, expected[i]);
        assert_floats(clip->channels[i].times, 0, 2);
    }
    assert_floats(clip->channels[1].values, 0, 0, 0, 1, 0, 0.6f, 0, -0.8f);
    assert_floats(clip->channels[2].values + 6, 1, 0, 0, 0, 0, 0, 1);
    set(f, "animations/0/samplers/2/output", "2");
    assert_refused(try_document(f, &error), "accessors[2].count: is 2, but must be 6");
    set(f, "accessors/1/bufferView", "%d", add_view(f, ARRAY(float, 2, 1)));
    assert_refused(try_document(f, &error), "accessors[1]: time runs backwards at key 1");
    close_fixture(f);
}
END_TEST

void add_rig_tests(Suite *suite) {
    add_test(suite, plain_nodes_move_a_skin_but_its_own_node_does_not);
    add_test(suite, each_skin_has_its_own_order_and_identical_skins_share_bones);
    add_test(suite, a_joint_with_a_rigid_mesh_or_a_singular_bind_gets_another_bone);
    add_test(suite, the_four_strongest_weights_are_kept_and_sum_to_one);
    add_test(suite, a_weight_that_rounds_to_nothing_leaves_no_joint_behind);
    add_test(suite, a_mirroring_matrix_survives_and_a_shear_warns);
    add_test(suite, only_the_default_scene_is_drawn_and_has_properties);
    add_test(suite, a_very_deep_hierarchy_needs_no_stack);
    add_test(suite, morph_weights_come_from_the_node_or_else_the_mesh);
    add_test(suite, a_clip_keeps_its_keys_and_interpolations);
}
