// Where a mesh lands in the picture: instances, skins, morphs, winding, levels of detail and depth.
#include "fixture.h"

START_TEST(instances_have_their_own_place_and_tint) {
    fixture *s = open_fixture(_i);
    cadre_mesh mesh = add_mesh(s, square());
    cadre_material white = add_material(s, unlit(1, 1, 1));
    show(s, mesh, white, at(-0.5f, 0.5f, 0, 0.25f))->instance_count = 2;
    show(s, mesh, white, at(0.5f, -0.5f, 0, 0.25f));
    s->views[0].opaque_count = 1;
    s->instances[1].tint[1] = 65535 / 4;
    s->instances[1].tint[2] = 0;
    shoot(s);
    // The first covers pixels 8 to 23 from the top left.
    assert_grey(pixel(s, 8, 8), 1);
    assert_grey(pixel(s, 23, 23), 1);
    assert_grey(pixel(s, 7, 8), 0);
    assert_grey(pixel(s, 23, 24), 0);
    assert_colour(pixel(s, 48, 48), 1, 0.25f, 0);
    assert_grey(pixel(s, 16, 48), 0);
    close_fixture(s);
}
END_TEST

START_TEST(perspective_halves_what_is_twice_as_far) {
    fixture *s = open_fixture(false);
    resize(s, 128, 64);
    s->views[0].camera.fov = CADRE_PI / 2;
    s->views[0].camera.position = (cadre_vec3){0, 0, 0};
    cadre_mesh mesh = add_mesh(s, square());
    show(s, mesh, add_material(s, unlit(1, 0, 0)), at(0, 0, -4, 1));
    show(s, mesh, add_material(s, unlit(0, 1, 0)), at(0, 0, -8, 4));
    shoot(s);
    assert_colour(pixel(s, 64 + 7, 32), 1, 0, 0);
    assert_colour(pixel(s, 64 + 8, 32), 0, 1, 0);
    assert_colour(pixel(s, 64 + 15, 32 + 15), 0, 1, 0);
    assert_grey(pixel(s, 64 + 16, 32), 0);
    close_fixture(s);
}
END_TEST

START_TEST(depth_tells_a_centimetre_apart_at_a_kilometre) {
    fixture *s = open_fixture(false);
    s->views[0].camera.fov = 1;
    s->views[0].camera.position = (cadre_vec3){0, 0, 0};
    cadre_mesh mesh = add_mesh(s, square());
    cadre_material red = add_material(s, unlit(1, 0, 0)), green = add_material(s, unlit(0, 1, 0));
    show(s, mesh, green, at(0, 0, -1500, 400));
    show(s, mesh, red, at(0, 0, -1500.01f, 400));
    show(s, mesh, red, at(0.02f, 0.02f, -0.051f, 0.002f));
    shoot(s);
    assert_colour(pixel(s, 32, 32), 0, 1, 0);
    assert_colour(pixel(s, 24, 40), 0, 1, 0);
    assert_colour(pixel_at(s, 0.02f, 0.02f, -0.051f), 1, 0, 0);
    close_fixture(s);
}
END_TEST

START_TEST(skin_blends_one_two_or_four_bones) {
    // Each puts the square at x = 0.5, with its weights out of order.
    static const cadre_influence choices[] = {
        {{0, 0, 1, 0}, {0, 0, 1, 0}},
        {{2, 1, 1, 0}, {0.25f, 0, 0, 0.75f}},
        {{0, 1, 2, 3}, {0.2f, 0.2f, 0.35f, 0.25f}},
    };
    cadre_influence influences[] = {choices[_i], choices[_i], choices[_i], choices[_i]};
    cadre_affine bones[] = {at(9, 9, 0, 1), at(0, 0, 0, 0.125f), at(0.5f, 0, 0, 0.125f),
                            at(2, 0, 0, 0.125f), at(-1.2f, 0, 0, 0.125f)};
    fixture *s = open_fixture(false);
    cadre_mesh_desc skinned = square();
    skinned.influences = influences;
    cadre_draw *draw =
        show(s, add_mesh(s, skinned), add_material(s, unlit(1, 1, 1)), at(0, 0.5f, 0, 1));
    draw->flags = CADRE_DRAW_SKINNED;
    s->instances[0].first_bone = 1;
    s->frame.bones = bones;
    s->frame.bone_count = CADRE_COUNT(bones);
    shoot(s);
    assert_grey(pixel(s, 44, 12), 1);
    assert_grey(pixel(s, 51, 19), 1);
    assert_grey(pixel(s, 43, 16), 0);
    assert_grey(pixel(s, 52, 16), 0);

    draw->flags = 0;
    shoot(s);
    assert_grey(pixel(s, 8, 16), 1);

    draw->flags = CADRE_DRAW_SKINNED;
    s->instances[0].first_bone = 100000000;
    shoot(s);
    close_fixture(s);
}
END_TEST

START_TEST(normals_follow_bones_and_uneven_scale) {
    fixture *s = open_fixture(false);
    s->views[0].environment.sun_colour = (cadre_vec3){0.7f, 0.7f, 0.7f};
    cadre_influence first = {{0}, {1}}, influences[] = {first, first, first, first};
    cadre_mesh_desc skinned = square();
    skinned.influences = influences;
    cadre_transform turn = {.rotation = cadre_quat_about((cadre_vec3){0, 1, 0}, CADRE_PI / 4),
                            .scale = {1, 1, 1}};
    cadre_affine bone = cadre_affine_of(turn);
    s->frame.bones = &bone;
    s->frame.bone_count = 1;
    // Three times the depth makes the slope 3, and the cosine 1 / sqrt(10).
    cadre_affine deep = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 3, 0}}};
    show(s, add_mesh(s, skinned), add_material(s, matte()), deep)->flags = CADRE_DRAW_SKINNED;
    shoot(s);
    assert_grey(pixel(s, 32, 32), 0.7f / sqrtf(10));
    close_fixture(s);
}
END_TEST

START_TEST(morph_targets_move_positions_and_normals) {
    cadre_vec3 right = {1, 0, 0}, up = {0, 1, 0}, none = {0, 0, 0}, tilt = {2, 0, 0};
    cadre_vec3 positions[] = {right, right, right, right, up, up, up, up};
    cadre_vec3 normals[] = {none, none, none, none, tilt, tilt, tilt, tilt};
    float weights[] = {9, 9, 9, 4, -2};
    cadre_affine unused_bone = at(7, 7, 7, 7);
    fixture *s = open_fixture(false);
    s->views[0].environment.sun_colour = (cadre_vec3){0.7f, 0.7f, 0.7f};
    cadre_mesh_desc morphed = square();
    morphed.morph_count = 2;
    morphed.morph_positions = positions;
    morphed.morph_normals = normals;
    show(s, add_mesh(s, morphed), add_material(s, matte()), at(0, 0, 0, 0.125f));
    s->instances[0].first_weight = 3;
    s->frame.weights = weights;
    s->frame.weight_count = CADRE_COUNT(weights);
    s->frame.bones = &unused_bone;
    s->frame.bone_count = 1;
    shoot(s);
    assert_grey(pixel_at(s, 0.5f, -0.25f, 0), 0.7f / sqrtf(17));
    assert_grey(pixel_at(s, 0, 0, 0), 0);
    close_fixture(s);
}
END_TEST

START_TEST(backs_are_culled_unless_double_sided_and_mirrors_keep_their_front) {
    fixture *s = open_fixture(false);
    s->views[0].environment.sun_colour = (cadre_vec3){0.5f, 0.5f, 0.5f};
    cadre_mesh_desc desc = square();
    desc.normals = _i ? NULL : desc.normals;
    cadre_mesh mesh = add_mesh(s, desc);
    cadre_material_desc both = matte();
    both.double_sided = true;
    cadre_material one_side = add_material(s, matte()), two_sides = add_material(s, both);
    for (int i = 0; i < 4; i++) {
        cadre_affine world = at(i % 2 ? 0.5f : -0.5f, i / 2 ? -0.5f : 0.5f, 0, 0.25f);
        world.m[0][0] *= -1;
        world.m[2][2] *= i / 2 ? 1 : -1;
        show(s, mesh, i % 2 ? two_sides : one_side, world)->flags = i / 2 ? CADRE_DRAW_MIRRORED : 0;
    }
    shoot(s);
    assert_grey(pixel(s, 16, 16), 0);
    assert_grey(pixel(s, 48, 16), 0.5f);
    assert_grey(pixel(s, 16, 48), 0.5f);
    assert_grey(pixel(s, 48, 48), 0.5f);
    close_fixture(s);
}
END_TEST

START_TEST(a_level_of_detail_draws_its_own_indices) {
    static const cadre_mesh_lod lods[] = {{0, 6, 0}, {3, 3, 1}};
    fixture *s = open_fixture(false);
    cadre_mesh_desc desc = square();
    desc.lods = lods;
    desc.lod_count = 2;
    cadre_draw *draw = show(s, add_mesh(s, desc), add_material(s, unlit(1, 1, 1)), at(0, 0, 0, 1));
    for (draw->lod = 0; draw->lod < 3; draw->lod++) {
        shoot(s);
        assert_grey(pixel(s, 8, 8), 1);
        assert_grey(pixel(s, 56, 56), draw->lod ? 0 : 1);
    }
    close_fixture(s);
}
END_TEST

START_TEST(lines_and_points_without_normals_are_unlit) {
    // The centres of pixels (8, 16) and (40, 16).
    static const cadre_vec3 ends[] = {{-47 / 64.0f, 31 / 64.0f, 0}, {17 / 64.0f, 31 / 64.0f, 0}};
    fixture *s = open_fixture(false);
    cadre_mesh_desc desc = square();
    desc.positions = ends;
    desc.normals = NULL;
    desc.vertex_count = desc.index_count = 2;
    desc.topology = CADRE_LINES;
    show(s, add_mesh(s, desc), (cadre_material){0}, at(0, 0, 0, 1));
    desc.topology = CADRE_POINTS;
    show(s, add_mesh(s, desc), (cadre_material){0}, at(0, -1, 0, 1));
    shoot(s);
    assert_grey(pixel(s, 24, 16), 1);
    assert_grey(pixel(s, 24, 17), 0);
    assert_grey(pixel(s, 8, 48), 1);
    assert_grey(pixel(s, 40, 48), 1);
    assert_grey(pixel(s, 24, 48), 0);
    close_fixture(s);
}
END_TEST

START_TEST(best_quality_smooths_an_edge) {
    fixture *s = open_fixture(true);
    show(s, add_mesh(s, square()), add_material(s, unlit(1, 1, 1)), at(1 + 1 / 64.0f, 0, 0, 1));
    shoot(s);
    assert_grey(pixel(s, 31, 20), 0);
    assert_grey(pixel(s, 32, 20), 0.5f);
    assert_grey(pixel(s, 33, 20), 1);
    close_fixture(s);
}
END_TEST

void add_geometry_tests(Suite *suite) {
    add_loop_test(suite, instances_have_their_own_place_and_tint, 2);
    add_test(suite, perspective_halves_what_is_twice_as_far);
    add_test(suite, depth_tells_a_centimetre_apart_at_a_kilometre);
    add_loop_test(suite, skin_blends_one_two_or_four_bones, 3);
    add_test(suite, normals_follow_bones_and_uneven_scale);
    add_test(suite, morph_targets_move_positions_and_normals);
    add_loop_test(suite, backs_are_culled_unless_double_sided_and_mirrors_keep_their_front, 2);
    add_test(suite, a_level_of_detail_draws_its_own_indices);
    add_test(suite, lines_and_points_without_normals_are_unlit);
    add_test(suite, best_quality_smooths_an_edge);
}
