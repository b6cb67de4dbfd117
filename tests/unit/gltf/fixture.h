// The gltf plugin under a watchful host, and a small way to write the files that it is given.
#pragma once

#include "invariants.h"

#include <cadre/affine.h>
#include <harness.h>

#include <jansson.h>

typedef struct fixture {
    cadre_registry *registry;
    cadre_model_reader reader;
    const cadre_model *model; ///< The last that was read; released by the next read.
    bool undrawn;             ///< Reads as a server does.
    char warnings[8192];

    /// The plugin's allocations. The one numbered `failing_allocation`, from 1, fails.
    int64_t live_blocks;
    uint64_t allocation_count, failing_allocation, largest_allocation;

    json_t *document;
    uint8_t binary[1 << 18];
    uint32_t binary_size;
} fixture;

enum {
    INT8 = 5120,
    UINT8 = 5121,
    INT16 = 5122,
    UINT16 = 5123,
    UINT32 = 5125,
    FLOAT = 5126,
};

/// Its document starts as one node with one triangle: accessor 0, in view 0, holds (0, 0, 0),
/// (1, 0, 0) and (0, 1, 0).
fixture *open_fixture(void);

/// Checks that nothing has leaked.
void close_fixture(fixture *f);

#define PRIMITIVE "meshes/0/primitives/0/"

/// Sets the value at a path such as "nodes/0/name", making what leads to it. The value is JSON with
/// ' for ", and "null" removes it.
CADRE_PRINTF(3) void set(fixture *f, const char *path, const char *format, ...);

int add_view(fixture *f, const void *data, size_t size);
int add_accessor(fixture *f, const char *type, int component, int count, const void *data,
                 size_t size);

/// An array and its size, as two arguments.
#define ARRAY(type, ...) (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__})

test_path write_file(const char *name, const void *data, size_t size);

/// The document as a GLB, which the caller frees.
uint8_t *pack_glb(fixture *f, size_t *size);

/// A model that is returned has passed check_invariants.
const cadre_model *try_file(fixture *f, const char *path, cadre_error *error);
const cadre_model *try_document(fixture *f, cadre_error *error);
const cadre_model *load_file(fixture *f, const char *path);
const cadre_model *load_document(fixture *f);

cadre_affine node_at_rest(const cadre_model *model, uint32_t node);

/// Compares an object made of floats with those that follow.
#define assert_floats(actual, ...) assert_near(actual, ARRAY(float, __VA_ARGS__), 1e-5f, __LINE__)
void assert_near(const void *actual, const float *expected, size_t size, float tolerance, int line);

#define assert_warned(f, words)                                                                    \
    ck_assert_msg(strstr((f)->warnings, words), "no \"%s\" in: %s", words, (f)->warnings)

/// These add one feature to the document, for its own tests and for those that break it.
void add_meshopt_data(fixture *f, bool as_triangles);
void add_two_skins(fixture *f);
void add_morphs(fixture *f);
void add_texture(fixture *f);

/// Of side * side squares, 100 across, with no vertex shared. The side is at most 16.
void add_hill(fixture *f, int side);

void add_cost_tests(Suite *suite);
void add_extras_tests(Suite *suite);
void add_geometry_tests(Suite *suite);
void add_lod_tests(Suite *suite);
void add_material_tests(Suite *suite);
void add_real_file_tests(Suite *suite);
void add_refusal_tests(Suite *suite);
void add_rig_tests(Suite *suite);
