// A limit is named before the memory is spent, and a server spends none on pictures.
#include "fixture.h"

#include <stb_image_write.h>
#include <stdlib.h>

#define LITTLE_MEMORY (1 << 20)

static void add_png(void *f, void *data, int size) {
    set(f, "images/0", "{'bufferView': %d}", add_view(f, data, (size_t)size));
}

/// Of 4 MiB.
static void add_large_texture(fixture *f) {
    add_texture(f);
    void *pixels = calloc(1024, 1024 * 4);
    stbi_write_png_to_func(add_png, f, 1024, 1024, 4, pixels, 0);
    free(pixels);
}

START_TEST(textures_that_are_too_large_together_are_refused_before_any_is_decoded) {
    fixture *f = open_fixture();
    uint8_t *png = f->binary + f->binary_size;
    add_large_texture(f);
    // The small image, in view 1, now claims to be 16,384 pixels square, which is 1 GiB.
    memcpy(png + 16, (const uint8_t[]){0, 0, 0x40, 0, 0, 0, 0x40, 0}, 8);
    for (int i = 1; i <= 4; i++) {
        char path[64];
        snprintf(path, sizeof path, "images/%d", i);
        set(f, path, "{'bufferView': 1}");
        snprintf(path, sizeof path, "textures/%d", i);
        set(f, path, "{'source': %d}", i);
        snprintf(path, sizeof path, "materials/%d", i);
        set(f, path, "{'emissiveTexture': {'index': %d}}", i);
    }
    f->undrawn = _i;
    cadre_error refusal;
    ck_assert_ptr_null(try_document(f, &refusal));
    ck_assert(strstr(refusal.message, "images[4]") && strstr(refusal.message, "over the limit"));
    ck_assert_uint_lt(f->largest_allocation, LITTLE_MEMORY);
    close_fixture(f);
}
END_TEST

START_TEST(meshes_that_are_too_large_together_are_refused_before_any_is_read) {
    fixture *f = open_fixture();
    set(f, "accessors/0", "{'type': 'VEC3', 'componentType': 5126, 'count': 6000000}");
    set(f, "meshes/0/primitives/1/attributes/POSITION", "0");
    set(f, "meshes/0/primitives/2/attributes/POSITION", "0");
    assert_refused(try_document(f, &error), "18000000 vertices are over the limit");

    // Each primitive has 2 million vertices in 64 shapes of 12 bytes, which is 1.5 GB.
    set(f, "accessors/0/count", "2000000");
    json_t *mesh = json_array_get(json_object_get(f->document, "meshes"), 0);
    for (size_t i = 0; i < 3; i++) {
        json_t *targets = json_array();
        while (json_array_size(targets) < 63) {
            json_array_append_new(targets, json_object());
        }
        json_object_set_new(json_array_get(json_object_get(mesh, "primitives"), i), "targets",
                            targets);
    }
    assert_refused(try_document(f, &error), "decoded bytes are over the limit");
    ck_assert_uint_lt(f->largest_allocation, LITTLE_MEMORY);
    close_fixture(f);
}
END_TEST

START_TEST(buffers_that_are_too_large_together_are_refused_before_any_is_read) {
    fixture *f = open_fixture();
    set(f, "buffers/1", "{'uri': 'a.bin', 'byteLength': 3000000000}");
    set(f, "buffers/2", "{'uri': 'b.bin', 'byteLength': 3000000000}");
    assert_refused(try_document(f, &error), "decoded bytes are over the limit");
    close_fixture(f);
}
END_TEST

START_TEST(a_server_gets_no_pixels_and_no_levels_but_the_same_hash) {
    fixture *f = open_fixture();
    add_hill(f, 8);
    add_large_texture(f);
    stbi_write_png(scratch_path("glow.png").text, 1, 1, 4, "glow", 0);
    set(f, "images/1", "{'uri': 'glow.png'}");
    set(f, "textures/1/source", "1");
    set(f, "materials/0/emissiveTexture/index", "1");
    f->undrawn = true;
    uint64_t hash = load_document(f)->content_hash;
    ck_assert_uint_lt(f->largest_allocation, LITTLE_MEMORY);
    ck_assert_uint_eq(f->model->meshes[0]->lod_count, 0);
    f->undrawn = false;
    ck_assert_uint_eq(load_document(f)->content_hash, hash);
    ck_assert_uint_eq(f->model->textures[0]->width, 1024);
#ifdef WITH_LODS
    ck_assert_uint_gt(f->model->meshes[0]->lod_count, 1);
#endif
    close_fixture(f);
}
END_TEST

/// Draco fills whatever its counts ask for, so this would take 24 GB if its `new` were not watched.
START_TEST(a_few_bytes_of_draco_cannot_take_all_the_memory) {
#define BILLION 0x80, 0x94, 0xeb, 0xdc, 0x03
    // Version 2.2, a mesh by Edgebreaker, and then its counts of vertices, faces and symbols.
    const uint8_t stream[] = {'D', 'R', 'A', 'C',     'O',     2, 2,       1, 1,
                              0,   0,   0,   BILLION, BILLION, 0, BILLION, 0};
    fixture *f = open_fixture();
    set(f, PRIMITIVE "extensions/KHR_draco_mesh_compression",
        "{'bufferView': %d, 'attributes': {'POSITION': 0}}", add_view(f, stream, sizeof stream));
    assert_refused(try_document(f, &error), "decoded bytes are over the limit");
    close_fixture(f);
}
END_TEST

void add_cost_tests(Suite *suite) {
#ifdef WITH_DRACO
    const bool has_draco = true;
#else
    const bool has_draco = false;
#endif
    add_loop_test(suite, textures_that_are_too_large_together_are_refused_before_any_is_decoded, 2);
    add_test(suite, meshes_that_are_too_large_together_are_refused_before_any_is_read);
    add_test(suite, buffers_that_are_too_large_together_are_refused_before_any_is_read);
    add_test(suite, a_server_gets_no_pixels_and_no_levels_but_the_same_hash);
    add_test_if(suite, a_few_bytes_of_draco_cannot_take_all_the_memory, has_draco,
                "built without Draco");
}
