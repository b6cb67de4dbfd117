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
    // The first level is in use by the time he is 8 pixels tall, and the third at 2.
    ck_assert_float_lt(mesh->lods[1].error, height / 8);
    ck_assert_float_lt(mesh->lods[3].error, height / 2);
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

/// Gives each square of the hill one place in its texture, or one colour.
static void paint_hill(fixture *f, int side, float (*paint)(int column, int row), bool textured) {
    cadre_vec2 uvs[MAX_HILL_SIDE * MAX_HILL_SIDE * 6];
    cadre_vec3 colours[CADRE_COUNT(uvs)];
    int count = side * side * 6;
    for (int i = 0; i < count; i++) {
        float value = paint(i / 6 % side, i / 6 / side);
        uvs[i] = (cadre_vec2){0.5f, value};
        colours[i] = cadre_vec3_of(value, 0, 0);
    }
    if (textured) {
        add_texture(f);
        set(f, PRIMITIVE "attributes/TEXCOORD_0", "%d",
            add_accessor(f, "VEC2", FLOAT, count, uvs, count * sizeof *uvs));
    } else {
        set(f, PRIMITIVE "attributes/COLOR_0", "%d",
            add_accessor(f, "VEC3", FLOAT, count, colours, count * sizeof *colours));
    }
}

static float paint_of(const cadre_mesh_desc *mesh, uint32_t index) {
    uint32_t vertex = mesh->indices[index];
    return mesh->colours ? mesh->colours[vertex].x : mesh->uvs[0][vertex].y;
}

static float chequer(int column, int row) {
    return (column / 2 + row / 2) % 2 ? 0.75f : 0.25f;
}

START_TEST(no_triangle_of_any_level_spans_a_seam) {
    fixture *f = open_fixture();
    add_hill(f, 16);
    paint_hill(f, 16, chequer, _i);
    const cadre_mesh_desc *mesh = load_document(f)->meshes[0];
    ck_assert_uint_lt(mesh->lods[mesh->lod_count - 1].index_count / 3, 40);
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        ck_assert_float_eq(paint_of(mesh, i), paint_of(mesh, i - i % 3));
    }
    close_fixture(f);
}
END_TEST

/// The other squares look alike, but have too many seams between them for any to be kept.
static float eye(int column, int row) {
    return column == 7 && row == 7 ? 0.75f : (column + row) % 2 ? 0.25f : 0.26f;
}

START_TEST(a_level_that_loses_a_small_mark_has_an_error_of_its_size) {
    fixture *f = open_fixture();
    add_hill(f, 16);
    paint_hill(f, 16, eye, _i);
    const cadre_mesh_desc *mesh = load_document(f)->meshes[0];
    uint32_t without_it = 0;
    for (const cadre_mesh_lod *lod = mesh->lods; lod < mesh->lods + mesh->lod_count; lod++) {
        bool has_it = false;
        for (uint32_t i = 0; i < lod->index_count; i++) {
            has_it |= paint_of(mesh, lod->first_index + i) > 0.5f;
        }
        without_it += !has_it;
        ck_assert(has_it || lod->error >= 100.0f / 16);
    }
    ck_assert_uint_gt(without_it, 0);
    close_fixture(f);
}
END_TEST

/// A ring of a smooth dome of radius 0.5, or of the plate of radius 1 that it stands on.
static void add_dome_corner(int ring, int step, float tilt, cadre_vec3 *position,
                            cadre_vec3 *normal) {
    float around = (float)(step % 16) * CADRE_PI / 8, down = (float)ring * CADRE_PI / 16;
    cadre_vec3 outward = cadre_vec3_of(cadre_cos(around), cadre_sin(around), 0);
    *position = cadre_scale(outward, ring == 10 ? 1 : ring == 9 ? 0.51f : cadre_sin(down) / 2);
    position->z = ring > 8 ? 0 : cadre_cos(down) / 2;
    down = ring == 10 ? tilt : ring == 9 ? 0 : ring == 8 ? CADRE_PI / 4 : down;
    *normal = cadre_add_scaled(cadre_vec3_of(0, 0, cadre_cos(down)), outward, cadre_sin(down));
}

/// The narrow ring around the dome keeps the plate's normals upright, and is the first to go.
START_TEST(a_level_bends_a_plates_normals_no_farther_than_its_error) {
    static const int corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    cadre_vec3 positions[10 * 16 * 6], normals[CADRE_COUNT(positions)];
    for (int i = 0; i < 10 * 16 * 6; i++) {
        add_dome_corner(i / 96 + corners[i % 6][0], i / 6 + corners[i % 6][1], _i ? 0.1f : 0,
                        &positions[i], &normals[i]);
    }
    fixture *f = open_fixture();
    set(f, PRIMITIVE "attributes", "{'POSITION': 1, 'NORMAL': 2}");
    add_accessor(f, "VEC3", FLOAT, CADRE_COUNT(positions), positions, sizeof positions);
    add_accessor(f, "VEC3", FLOAT, CADRE_COUNT(normals), normals, sizeof normals);
    const cadre_mesh_desc *mesh = load_document(f)->meshes[0];
    ck_assert_uint_gt(mesh->lod_count, 2);
    for (const cadre_mesh_lod *lod = mesh->lods; lod < mesh->lods + mesh->lod_count; lod++) {
        for (uint32_t i = lod->first_index; i < lod->first_index + lod->index_count; i += 3) {
            cadre_vec3 centre = {0}, normal = {0};
            for (const uint32_t *v = mesh->indices + i; v < mesh->indices + i + 3; v++) {
                centre = cadre_add_scaled(centre, mesh->positions[*v], 1.0f / 3);
                normal = cadre_add(normal, mesh->normals[*v]);
            }
            if (cadre_length(centre) > 0.51f + 2 * lod->error) {
                ck_assert_float_gt(cadre_normalize(normal).z, cadre_cos(0.2f));
            }
        }
    }
    close_fixture(f);
}
END_TEST

START_TEST(a_gentle_curve_is_shaded_smoothly_at_every_level) {
    fixture *f = open_fixture();
    const cadre_vec3 *positions = (cadre_vec3 *)(f->binary + f->binary_size),
                     middle = {50, -400, 50};
    cadre_vec3 normals[16 * 16 * 6];
    add_hill(f, 16);
    for (uint32_t i = 0; i < CADRE_COUNT(normals); i++) {
        normals[i] = cadre_normalize(cadre_sub(positions[i], middle));
    }
    set(f, PRIMITIVE "attributes/NORMAL", "%d",
        add_accessor(f, "VEC3", FLOAT, CADRE_COUNT(normals), normals, sizeof normals));
    const cadre_mesh_desc *mesh = load_document(f)->meshes[0];
    ck_assert_uint_gt(mesh->lod_count, 2);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        cadre_vec3 outward = cadre_normalize(cadre_sub(mesh->positions[i], middle));
        ck_assert_float_lt(cadre_distance(mesh->normals[i], outward), 1e-5f);
    }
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
                            a_gentle_curve_is_shaded_smoothly_at_every_level,
                            a_mesh_that_morphs_has_one_level};
    for (uint32_t i = 0; i < CADRE_COUNT(tests); i++) {
        add_test_if(suite, tests[i], built, "built without a C++ compiler");
    }
    if (built) {
        add_loop_test(suite, no_triangle_of_any_level_spans_a_seam, 2);
        add_loop_test(suite, a_level_that_loses_a_small_mark_has_an_error_of_its_size, 2);
        add_loop_test(suite, a_level_bends_a_plates_normals_no_farther_than_its_error, 2);
    }
}
