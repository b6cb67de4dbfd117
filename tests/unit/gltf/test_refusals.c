// Broken, foreign and oversized files, and running out of memory.
#include "fixture.h"

#include <cadre/random.h>

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/// A path in the document, a value for it, and the message.
static const char *const faults[][3] = {
    {"asset", "null", "asset.version: is missing"},
    {"asset/version", "'1.0'", "is glTF 1"},
    {"asset/version", "'3.0'", "asset.version: is 3.0"},
    {"asset/minVersion", "'2.1'", "asset.minVersion: is 2.1"},
    {"extensionsRequired", "['ACME_\\u001bx']", "extensionsRequired: ACME_?x is not supported"},
    {"extensionsRequired", "['EXT_texture_webp']", "EXT_texture_webp is not supported: export its"},
    {"extensionsRequired", "['EXT_mesh_gpu_instancing']", "without \"GPU Instances\""},
    {"extensionsRequired", "[7]", "extensionsRequired: must hold strings"},
    {"scene", "0", "scene: there is no scenes[0]"},
    {"scenes", "[{'nodes': [1]}]", "scenes[0].nodes[0]: there is no nodes[1]"},
    {"nodes", "{}", "nodes: must be an array"},
    {"nodes", "[3]", "nodes[0]: must be an object"},
    {"nodes/0/children", "[0]", "nodes[0]: its ancestors form a cycle"},
    {"nodes", "[{}, {'children': [2]}, {'children': [1]}]", "nodes[1]: its ancestors form a cycle"},
    {"nodes", "[{'children': [1, 1]}, {}]", "nodes[0].children: nodes[1] already has a parent"},
    {"nodes/0/mesh", "-1", "nodes[0].mesh: must be a whole number"},
    {"nodes/0/skin", "0", "nodes[0].skin: there is no skins[0]"},
    {"nodes/0/scale", "[1, 1]", "nodes[0].scale: must have 3 numbers"},
    {"nodes/0/scale", "[1, 1e300, 1]", "nodes[0].scale[1]: must be a number within"},
    {"nodes", "[{'scale': [1e9, 1, 1], 'children': [1]}, {'scale': [1e9, 1, 1]}]",
     "nodes[1]: its matrix grows past"},
    {"skins", "[{'joints': []}]", "skins[0].joints: must not be empty"},
    {"skins", "[{'joints': [null]}]", "skins[0].joints[0]: must be a whole number"},
    {"skins", "[{'joints': [0], 'inverseBindMatrices': 0}]", "accessors[0].type: VEC3 does not"},
    {PRIMITIVE "mode", "7", "meshes[0].primitives[0].mode: must be from 0 to 6"},
    {PRIMITIVE "material", "0", "primitives[0].material: there is no materials[0]"},
    {"accessors/0/count", "4", "model.glb: accessors[0].count: 4 elements run past the end"},
    {"accessors/0/count", "0", "accessors[0].count: must be at least 1"},
    {"accessors/0/count", "2.5", "accessors[0].count: must be a whole number"},
    {"accessors/0/count", "null", "accessors[0].count: is missing"},
    {"accessors/0/byteOffset", "4294967290", "accessors[0].count: 3 elements run past the end"},
    {"accessors/0/componentType", "5124", "accessors[0].componentType: 5124 is not"},
    {"accessors/0", "{'type': 'VEC3', 'componentType': 5126, 'count': 4000000000}",
     "accessors[0].count: 4000000000 vertices are over the limit of 16777216"},
    {"bufferViews/0/byteStride", "8", "bufferViews[0].byteStride: must be from 12 to 256"},
    {"bufferViews/0/byteOffset", "4294967290", "bufferViews[0].byteLength: runs past the end"},
    {"buffers/0/byteLength", "40", "buffers[0].byteLength: is 40, but there are only 36 bytes"},
    {"buffers/0/uri", "'absent.bin'", "buffers[0].uri: \"absent.bin\": No such file"},
    {"buffers/0/uri", "'.'", "buffers[0].uri: \".\": it is not a regular file"},
    {"buffers/0/uri", "'file:a.bin'", "only paths relative to the model are read"},
    {"materials/0/alphaMode", "'ADD'", "materials[0].alphaMode: \"ADD\" is not one of"},
    {"materials/0/normalTexture/index", "0", "normalTexture.index: there is no textures[0]"},
    {"animations/0/channels/0/sampler", "0", "channels[0].sampler: the animation has no such"},
};

START_TEST(a_fault_is_refused_with_its_place_and_cause) {
    fixture *f = open_fixture();
    set(f, faults[_i][0], "%s", faults[_i][1]);
    assert_refused(try_document(f, &error), faults[_i][2]);
    ck_assert_uint_lt(f->largest_allocation, 1 << 16);
    close_fixture(f);
}
END_TEST

START_TEST(indices_and_attributes_must_fit_the_vertices) {
    fixture *f = open_fixture();
    set(f, PRIMITIVE "indices", "%d", add_accessor(f, "SCALAR", UINT8, 3, ARRAY(uint8_t, 0, 1, 3)));
    assert_refused(try_document(f, &error), "accessors[1]: element 2 names vertex 3");
    set(f, "accessors/1", "{'type': 'SCALAR', 'componentType': 5121, 'count': 3000000000}");
    assert_refused(try_document(f, &error), "3000000000 indices are over the limit");
    set(f, PRIMITIVE "indices", "null");
    set(f, "accessors/1/type", "'VEC2'");
    set(f, PRIMITIVE "attributes/TEXCOORD_0", "1");
    assert_refused(try_document(f, &error), "accessors[1].count: is 3000000000, but must be 3");
    ck_assert_uint_lt(f->largest_allocation, 1 << 16);
    close_fixture(f);
}
END_TEST

static const struct {
    const char *path, *value;
    int count;
    const char *message;
} excesses[] = {
    {"nodes", "{}", 262145, "nodes are over the limit of 262144"},
    {"skins", "{}", 4097, "skins are over the limit of 4096"},
    {"joints", "0", 4097, "joints in a skin are over the limit of 4096"},
    {"targets", "{}", 1025, "morph targets are over the limit of 1024"},
    {"targets", "{}", 1024, "decoded bytes are over the limit of 4294967296"},
    {"nodes", "{\"mesh\": 0}", 700, "drawn vertices are over the limit of 268435456"},
};

START_TEST(too_much_of_anything_is_refused_by_its_limit) {
    fixture *f = open_fixture();
    set(f, "accessors/0", "{'type': 'VEC3', 'componentType': 5126, 'count': 400000}");
    set(f, "skins/0/joints", "[0]");
    json_t *skin, *primitive, *many = json_array();
    json_t *value = json_loads(excesses[_i].value, JSON_DECODE_ANY, NULL);
    json_unpack(f->document, "{s:[o], s:[{s:[o]}]}", "skins", &skin, "meshes", "primitives",
                &primitive);
    for (int i = 0; i < excesses[_i].count; i++) {
        json_array_append(many, value);
    }
    const char *key = excesses[_i].path;
    json_object_set_new(strcmp(key, "joints") == 0    ? skin
                        : strcmp(key, "targets") == 0 ? primitive
                                                      : f->document,
                        key, many);
    json_decref(value);
    assert_refused(try_document(f, &error), excesses[_i].message);
    ck_assert_uint_lt(f->largest_allocation, 1 << 23);
    close_fixture(f);
}
END_TEST

/// A file's name, its content, and the message.
static const char *const foreign_files[][3] = {
    {"a.glb", "Kaydara FBX Binary  ", "is an FBX file, and only glTF is read: open it in Blender"},
    {"a.OBJ", "o Cube\n", "is an OBJ file"},
    {"a.blend", "\x28\xb5\x2f\xfd", "is a .blend file"},
    {"a.glb", "version https://git-lfs", "Git LFS"},
    {"a.gltf", "\xff\xfe{", "UTF-16"},
    {"a.glb", "", "is empty"},
    {"a.glb", "hello", "is not glTF"},
    {"a.glb", "glTF", "header: the file is cut short"},
    {"a.gltf", "{\n\"asset\": }", "JSON line 2"},
};

START_TEST(another_format_gets_advice) {
    fixture *f = open_fixture();
    const char *const *file = foreign_files[_i];
    assert_refused(try_file(f, write_file(file[0], file[1], strlen(file[1])).text, &error),
                   file[2]);
    close_fixture(f);
}
END_TEST

START_TEST(pipes_huge_files_and_deep_json_are_refused_unread) {
    fixture *f = open_fixture();
    ck_assert_int_eq(mkfifo(scratch_path("pipe.glb").text, 0600), 0);
    assert_refused(try_file(f, scratch_path("pipe.glb").text, &error), "is not a regular file");
    char nested[1000];
    test_path path = write_file("deep.gltf", memset(nested, '{', sizeof nested), sizeof nested);
    assert_refused(try_file(f, path.text, &error), "nesting are over the limit of 128");
    ck_assert_int_eq(truncate(path.text, (1 << 30) + 1), 0);
    assert_refused(try_file(f, path.text, &error), "bytes in one file are over the limit");
    ck_assert_uint_lt(f->largest_allocation, 1 << 16);
    close_fixture(f);
}
END_TEST

enum {
    RICH_VARIANTS = 3
};

static fixture *open_rich_fixture(int variant) {
    fixture *f = open_fixture();
    if (variant == 0) {
        add_two_skins(f);
        add_morphs(f);
    } else if (variant == 1) {
        add_meshopt_data(f, true);
    } else {
        add_hill(f, 6);
    }
    add_texture(f);
    set(f, "nodes/0/extras", "{'type': 'crate'}");
    return f;
}

START_TEST(any_allocation_may_fail_without_a_leak) {
    fixture *f = open_rich_fixture(_i);
    load_document(f);
    uint64_t count = f->allocation_count;
    ck_assert_uint_gt(count, 20);
    for (f->failing_allocation = 1; f->failing_allocation <= count; f->failing_allocation++) {
        assert_refused(try_document(f, &error), "out of memory");
    }
    close_fixture(f);
}
END_TEST

static uint32_t below(cadre_random *random, size_t limit) {
    return cadre_random_below(random, (uint32_t)limit);
}

/// Replaces one value, at any depth.
static void mutate_value(json_t *parent, cadre_random *random) {
    static const char *const values[] = {"0",  "1",        "2",          "3",    "5",
                                         "-1", "255",      "1e14",       "[]",   "[0,0]",
                                         "{}", "null",     "4294967294", "5121", "5126",
                                         "4",  "\"VEC4\"", "\"SCALAR\"", "true", "[null]"};
    for (;;) {
        size_t index = below(random, json_array_size(parent) + json_object_size(parent));
        void *place = json_object_iter(parent);
        for (size_t i = 0; place && i < index; i++) {
            place = json_object_iter_next(parent, place);
        }
        json_t *child = place ? json_object_iter_value(place) : json_array_get(parent, index);
        if (json_array_size(child) + json_object_size(child) == 0 || below(random, 12) == 0) {
            const char *text = values[below(random, CADRE_COUNT(values))];
            json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
            ck_assert_int_eq(place ? json_object_iter_set_new(parent, place, value)
                                   : json_array_set_new(parent, index, value),
                             0);
            return;
        }
        parent = child;
    }
}

START_TEST(a_mutated_file_is_refused_or_keeps_every_promise) {
    const int rounds = 1500;
    fixture *f = open_rich_fixture(_i);
    cadre_random random = {(uint64_t)_i};
    json_t *original = f->document;
    int loaded = 0;
    for (int round = 0; round < rounds; round++) {
        f->document = json_deep_copy(original);
        for (int i = 0; i < round % 3; i++) {
            mutate_value(f->document, &random);
        }
        size_t size;
        uint8_t *file = pack_glb(f, &size);
        for (int i = 0; round % 3 == 0 && i < 3; i++) {
            size_t span = round % 4 ? f->binary_size : size;
            file[size - 1 - below(&random, span)] = (uint8_t)below(&random, 256);
        }
        cadre_error error;
        size_t length = round % 50 ? size : below(&random, size);
        loaded += try_file(f, write_file("mutated.glb", file, length).text, &error) != NULL;
        free(file);
        json_decref(f->document);
    }
    ck_assert(loaded > rounds / 20 && loaded < rounds);
    f->document = original;
    close_fixture(f);
}
END_TEST

void add_refusal_tests(Suite *suite) {
    add_loop_test(suite, a_fault_is_refused_with_its_place_and_cause, CADRE_COUNT(faults));
    add_test(suite, indices_and_attributes_must_fit_the_vertices);
    add_loop_test(suite, too_much_of_anything_is_refused_by_its_limit, CADRE_COUNT(excesses));
    add_loop_test(suite, another_format_gets_advice, CADRE_COUNT(foreign_files));
    add_test(suite, pipes_huge_files_and_deep_json_are_refused_unread);
    add_loop_test(suite, any_allocation_may_fail_without_a_leak, RICH_VARIANTS);
    add_loop_test(suite, a_mutated_file_is_refused_or_keeps_every_promise, RICH_VARIANTS);
}
