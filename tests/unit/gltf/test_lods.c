// Levels of detail.
#include "fixture.h"

#define MAX_HILL_SIDE 16

static cadre_vec3 hill_point(int column, int row, int side) {
    float x = 100.0f * (float)column / (float)side, z = 100.0f * (float)row / (float)side;
    return cadre_vec3_of(x, 20 * cadre_sin(x / 32) * cadre_sin(z / 32), z);
}

void add_hill(fixture *f, int side) {
    static const int corners[6][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}};
    cadre_vec3 positions[MAX_HILL_SIDE * MAX_HILL_SIDE * 6];
    int count = side * side * 6;
    for (int i = 0; i < count; i++) {
        positions[i] =
            hill_point(i / 6 % side + corners[i % 6][0], i / 6 / side + corners[i % 6][1], side);
    }
    set(f, PRIMITIVE "attributes/POSITION", "%d",
        add_accessor(f, "VEC3", FLOAT, count, positions, count * sizeof *positions));
}

/// By trying points all over every triangle, so it is a little too large.
static float distance_to_level(const cadre_mesh_desc *mesh, cadre_mesh_lod lod, cadre_vec3 point) {
    const int steps = 60;
    float least = INFINITY;
    for (const uint32_t *i = mesh->indices + lod.first_index, *end = i + lod.index_count; i < end;
         i += 3) {
        cadre_vec3 corner = mesh->positions[i[0]];
        cadre_vec3 along = cadre_sub(mesh->positions[i[1]], corner);
        cadre_vec3 across = cadre_sub(mesh->positions[i[2]], corner);
        for (int u = 0; u <= steps; u++) {
            cadre_vec3 start = cadre_add_scaled(corner, along, (float)u / (float)steps);
            for (int v = 0; u + v <= steps; v++) {
                cadre_vec3 tried = cadre_add_scaled(start, across, (float)v / (float)steps);
                least = cadre_min(least, cadre_distance(tried, point));
            }
        }
    }
    return least;
}

START_TEST(a_level_strays_as_far_as_it_says) {
    const int side = 16;
    fixture *f = open_fixture();
    add_hill(f, side);
    const cadre_mesh_desc *mesh = load_document(f)->meshes[0];
    cadre_mesh_lod last = mesh->lods[mesh->lod_count - 1];
    ck_assert_uint_lt(last.index_count / 3, 40);
    float farthest = 0;
    for (int i = 0; i < (side + 1) * (side + 1); i++) {
        cadre_vec3 point = hill_point(i % (side + 1), i / (side + 1), side);
        farthest = cadre_max(farthest, distance_to_level(mesh, last, point));
    }
    ck_assert_float_eq_tol(last.error, farthest, 0.25f * farthest);
    close_fixture(f);
}
END_TEST

START_TEST(a_flat_shaded_character_halves_down_to_a_few_dozen_triangles) {
    fixture *f = open_fixture();
    const cadre_model *model = load_file(f, source_path("examples/crowd/soldier.glb").text);
    const cadre_mesh_desc *mesh = model->meshes[0];
    float height = model->bounds.max.y - model->bounds.min.y;
    for (uint32_t i = 1; i < mesh->lod_count; i++) {
        ck_assert_uint_le(mesh->lods[i].index_count, mesh->lods[i - 1].index_count * 0.55);
    }
    ck_assert_uint_lt(mesh->lods[mesh->lod_count - 1].index_count / 3, 40);
    ck_assert_float_lt(mesh->lods[1].error, height / 25);
    ck_assert_float_lt(mesh->lods[3].error, height / 10);
    close_fixture(f);
}
END_TEST

START_TEST(a_painted_plane_has_an_error_although_its_shape_is_exact) {
    fixture *f = open_fixture();
    cadre_vec3 *positions = (cadre_vec3 *)(f->binary + f->binary_size);
    add_hill(f, 8);
    for (int i = 0; i < 8 * 8 * 6; i++) {
        positions[i].y = 0;
    }
    ck_assert_float_lt(load_document(f)->meshes[0]->lods[1].error, 1e-3f);
    set(f, PRIMITIVE "attributes/COLOR_0", "1");
    ck_assert_float_gt(load_document(f)->meshes[0]->lods[1].error, 1);
    close_fixture(f);
}
END_TEST

START_TEST(a_mesh_that_morphs_has_one_level) {
    fixture *f = open_fixture();
    add_hill(f, 8);
    set(f, PRIMITIVE "targets", "[{'POSITION': 1}]");
    ck_assert_uint_eq(load_document(f)->meshes[0]->lod_count, 0);
    close_fixture(f);
}
END_TEST

void add_lod_tests(Suite *suite) {
#ifdef WITH_LODS
    bool built = true;
#else
    bool built = false;
#endif
    const TTest *tests[] = {a_level_strays_as_far_as_it_says,
                            a_flat_shaded_character_halves_down_to_a_few_dozen_triangles,
                            a_painted_plane_has_an_error_although_its_shape_is_exact,
                            a_mesh_that_morphs_has_one_level};
    for (uint32_t i = 0; i < CADRE_COUNT(tests); i++) {
        add_test_if(suite, tests[i], built, "built without a C++ compiler");
    }
}
