// Accessors, primitives and their compressed forms.
#include "fixture.h"

#include <meshoptimizer.h>

static const cadre_mesh_desc *load_mesh(fixture *f) {
    return load_document(f)->meshes[0];
}

static const struct {
    int component;
    bool normalized;
    uint8_t data[8];
    size_t size;
    float expected[3];
} integer_forms[] = {
    {INT8, true, {0x80, 0x7f, 0xc1}, 3, {-1, 1, -63 / 127.0f}},
    {INT8, false, {0x80, 0x7f, 0xc1}, 3, {-128, 127, -63}},
    {UINT8, true, {0, 255, 51}, 3, {0, 1, 0.2f}},
    {INT16, true, {0, 0x80, 0xff, 0x7f, 0, 0x40}, 6, {-1, 1, 16384 / 32767.0f}},
    {INT16, false, {0xff, 0xff, 0, 1, 7, 0}, 6, {-1, 256, 7}},
    {UINT16, true, {0, 0, 0xff, 0xff, 0x33, 0x33}, 6, {0, 1, 0.2f}},
};

START_TEST(quantised_positions_become_floats) {
    fixture *f = open_fixture();
    set(f, "extensionsRequired", "['KHR_mesh_quantization']");
    set(f, PRIMITIVE "mode", "0");
    set(f, PRIMITIVE "attributes/POSITION", "%d",
        add_accessor(f, "VEC3", integer_forms[_i].component, 1, integer_forms[_i].data,
                     integer_forms[_i].size));
    set(f, "accessors/1/normalized", integer_forms[_i].normalized ? "true" : "false");
    assert_near(load_mesh(f)->positions, integer_forms[_i].expected, 12, 1e-6f, __LINE__);
    close_fixture(f);
}
END_TEST

START_TEST(interleaved_attributes_are_separated) {
    fixture *f = open_fixture();
    add_accessor(f, "VEC2", FLOAT, 3, ARRAY(float, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5));
    set(f, "bufferViews/1/byteStride", "20");
    set(f, "accessors/2",
        "{'bufferView': 1, 'byteOffset': 8, 'type': 'VEC3', 'componentType': 5126, 'count': 3}");
    set(f, PRIMITIVE "attributes", "{'POSITION': 0, 'TEXCOORD_1': 1, 'COLOR_0': 2}");
    const cadre_mesh_desc *mesh = load_mesh(f);
    ck_assert_ptr_null(mesh->uvs[0]);
    assert_floats(mesh->uvs[1], 1, 2, 6, 7, 1, 2);
    assert_floats(mesh->colours, 3, 4, 5, 1, 8, 9, 0, 1, 3, 4, 5, 1);
    close_fixture(f);
}
END_TEST

START_TEST(sparse_elements_replace_data_or_zeros) {
    fixture *f = open_fixture();
    add_view(f, ARRAY(uint16_t, 9, 2));
    add_view(f, ARRAY(float, 7, 8, 9));
    set(f, "accessors/0/sparse",
        "{'count': 1, 'values': {'bufferView': 2},"
        " 'indices': {'bufferView': 1, 'byteOffset': 2, 'componentType': 5123}}");
    assert_floats(load_mesh(f)->positions, 0, 0, 0, 1, 0, 0, 7, 8, 9);
    set(f, "accessors/0/bufferView", "null");
    assert_floats(load_mesh(f)->positions, 0, 0, 0, 0, 0, 0, 7, 8, 9);
    set(f, "accessors/0/sparse/indices/byteOffset", "0");
    assert_refused(try_document(f, &error), "accessors[0].sparse.indices: there is no element 9");
    close_fixture(f);
}
END_TEST

static const struct {
    cadre_topology topology;
    const char *indices;
} modes[] = {
    {CADRE_POINTS, "43210"},        {CADRE_LINES, "4321"},    {CADRE_LINES, "4332211004"},
    {CADRE_LINES, "43322110"},      {CADRE_TRIANGLES, "432"}, {CADRE_TRIANGLES, "432312210"},
    {CADRE_TRIANGLES, "324214104"},
};

START_TEST(every_mode_becomes_a_list) {
    fixture *f = open_fixture();
    set(f, "accessors/0", "{'type': 'VEC3', 'componentType': 5126, 'count': 5}");
    set(f, PRIMITIVE "indices", "%d",
        add_accessor(f, "SCALAR", UINT8, 5, ARRAY(uint8_t, 4, 3, 2, 1, 0)));
    set(f, PRIMITIVE "mode", "%d", _i);
    const cadre_mesh_desc *mesh = load_mesh(f);
    ck_assert_uint_eq(mesh->topology, modes[_i].topology);
    ck_assert_uint_eq(mesh->index_count, strlen(modes[_i].indices));
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        ck_assert_uint_eq(mesh->indices[i], modes[_i].indices[i] - '0');
    }
    close_fixture(f);
}
END_TEST

START_TEST(a_bad_normal_warns_but_a_bad_position_is_refused) {
    fixture *f = open_fixture();
    add_accessor(f, "VEC3", FLOAT, 3, ARRAY(float, 0, 0, 2, NAN, 0, 0, 3, 4, INFINITY));
    set(f, PRIMITIVE "attributes/NORMAL", "1");
    assert_floats(load_mesh(f)->normals, 0, 0, 1, 0, 1, 0, 0.6f, 0.8f, 0);
    assert_warned(f, "accessors[1]: element 1 is not a number");
    set(f, PRIMITIVE "attributes/POSITION", "1");
    assert_refused(try_document(f, &error), "accessors[1]: element 1 is not a number");
    close_fixture(f);
}
END_TEST

/// Makes an accessor's view a compressed one, whose own buffer is a fallback without data.
static void compress(fixture *f, int accessor, const uint8_t *packed, size_t size,
                     const char *description) {
    char path[64];
    uint32_t offset = f->binary_size;
    ck_assert_uint_gt(size, 0);
    int view = add_view(f, packed, size);
    set(f, "extensionsRequired", "['EXT_meshopt_compression']");
    set(f, "buffers/1", "{'byteLength': 999}");
    snprintf(path, sizeof path, "bufferViews/%d", view);
    set(f, path,
        "{'buffer': 1, 'byteLength': 999, 'extensions': {'EXT_meshopt_compression':"
        " {'buffer': 0, 'byteOffset': %u, 'byteLength': %zu, 'count': 3, %s}}}",
        offset, size, description);
    snprintf(path, sizeof path, "accessors/%d/bufferView", accessor);
    set(f, path, "%d", view);
}

void add_meshopt_data(fixture *f, bool as_triangles) {
    uint8_t packed[1024], filtered[36];
    meshopt_encodeFilterExp(filtered, 3, 12, 20, (const float[]){0, 0, 0, 2.5f, 0, 0, 0, -3, 1});
    compress(f, 0, packed, meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 3, 12),
             "'mode': 'ATTRIBUTES', 'byteStride': 12, 'filter': 'EXPONENTIAL'");

    const unsigned indices[] = {0, 2, 1};
    set(f, "accessors/1", "{'type': 'SCALAR', 'componentType': 5123, 'count': 3}");
    set(f, PRIMITIVE "indices", "1");
    if (as_triangles) {
        compress(f, 1, packed, meshopt_encodeIndexBuffer(packed, sizeof packed, indices, 3),
                 "'mode': 'TRIANGLES', 'byteStride': 2");
    } else {
        compress(f, 1, packed, meshopt_encodeIndexSequence(packed, sizeof packed, indices, 3),
                 "'mode': 'INDICES', 'byteStride': 2");
    }

    const float directions[] = {0, 0, 1, 0, 0.6f, 0.8f, 0, 0, 0, -1, 0, 0};
    set(f, "accessors/2",
        "{'type': 'VEC3', 'componentType': 5122, 'normalized': true, 'count': 3}");
    set(f, PRIMITIVE "attributes/NORMAL", "2");
    meshopt_encodeFilterOct(filtered, 3, 8, 16, directions);
    compress(f, 2, packed, meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 3, 8),
             "'mode': 'ATTRIBUTES', 'byteStride': 8, 'filter': 'OCTAHEDRAL'");
    set(f, "bufferViews/3/byteStride", "8");

    set(f, "accessors/3",
        "{'type': 'VEC4', 'componentType': 5122, 'normalized': true, 'count': 3}");
    meshopt_encodeFilterQuat(filtered, 3, 8, 16, directions);
    compress(f, 3, packed, meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 3, 8),
             "'mode': 'ATTRIBUTES', 'byteStride': 8, 'filter': 'QUATERNION'");
    set(f, "animations/0/channels/0", "{'sampler': 0, 'target': {'node': 0, 'path': 'rotation'}}");
    set(f, "animations/0/samplers/0", "{'input': %d, 'output': 3}",
        add_accessor(f, "SCALAR", FLOAT, 3, ARRAY(float, 0, 1, 2)));
}

START_TEST(meshopt_views_are_decoded_and_filtered) {
    fixture *f = open_fixture();
    add_meshopt_data(f, _i);
    const cadre_mesh_desc *mesh = load_mesh(f);
    assert_floats(mesh->positions, 0, 0, 0, 2.5f, 0, 0, 0, -3, 1);
    assert_near(mesh->normals, ARRAY(float, 0, 0, 1, 0.6f, 0.8f, 0, 0, -1, 0), 1e-3f, __LINE__);
    assert_near(f->model->clips[0].channels[0].values + 4, ARRAY(float, 0.6f, 0.8f, 0, 0), 1e-3f,
                __LINE__);
    // The triangle codec may start at any corner.
    for (int i = 0; i < 3; i++) {
        ck_assert_uint_eq(mesh->indices[(i + 1) % 3], (mesh->indices[i] + 2) % 3);
    }
    set(f, "bufferViews/1/extensions/EXT_meshopt_compression/count", "100000000");
    assert_refused(try_document(f, &error), "compression.count: the data cannot hold");
    set(f, "bufferViews/1/extensions/EXT_meshopt_compression/count", "3");
    set(f, "bufferViews/1/extensions/EXT_meshopt_compression/byteLength", "20");
    assert_refused(try_document(f, &error), "compression: the compressed data is damaged");
    set(f, "bufferViews/1/extensions/EXT_meshopt_compression/byteStride", "6");
    assert_refused(try_document(f, &error), "compression.byteStride: 6 does not suit");
    close_fixture(f);
}
END_TEST

START_TEST(damaged_draco_data_is_refused) {
    fixture *f = open_fixture();
    set(f, "extensionsRequired", "['KHR_draco_mesh_compression']");
    set(f, PRIMITIVE "extensions/KHR_draco_mesh_compression",
        "{'bufferView': 0, 'attributes': {'POSITION': 0}}");
    assert_refused(try_document(f, &error), "KHR_draco_mesh_compression");
    close_fixture(f);
}
END_TEST

void add_geometry_tests(Suite *suite) {
    add_loop_test(suite, quantised_positions_become_floats, CADRE_COUNT(integer_forms));
    add_test(suite, interleaved_attributes_are_separated);
    add_test(suite, sparse_elements_replace_data_or_zeros);
    add_loop_test(suite, every_mode_becomes_a_list, CADRE_COUNT(modes));
    add_test(suite, a_bad_normal_warns_but_a_bad_position_is_refused);
    add_loop_test(suite, meshopt_views_are_decoded_and_filtered, 2);
    add_test(suite, damaged_draco_data_is_refused);
}
