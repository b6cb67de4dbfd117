// The sun and its shadows, point lights, the sky and fog.
#include "fixture.h"

/// Tilts the sun from +Z towards +X, and has its shadow map cover `width` metres.
static void raise_sun(fixture *s, float angle, float width) {
    cadre_quat turn = cadre_quat_about((cadre_vec3){0, 1, 0}, angle);
    cadre_vec3 to_sun = cadre_rotate(turn, (cadre_vec3){0, 0, 1});
    s->views[0].environment = (cadre_environment){to_sun, .sun_colour = {0.7f, 0.7f, 0.7f}};
    s->views[0].shadow_camera =
        (cadre_camera){cadre_scale(to_sun, 50), turn, .height = width, .far_plane = 100};
}

static void cast_all(fixture *s) {
    memcpy(s->casters, s->opaque, sizeof s->casters);
    s->views[0].caster_count = s->views[0].opaque_count;
}

START_TEST(a_caster_shades_what_lies_along_the_sunlight) {
    fixture *s = open_fixture(_i);
    raise_sun(s, CADRE_PI / 4, 8);
    float lit = 0.7f * sqrtf(0.5f);
    cadre_mesh mesh = add_mesh(s, square());
    cadre_material white = add_material(s, matte());
    show(s, mesh, white, at(0, 0, 0, 2));
    show(s, mesh, white, at(0.5f, 0.5f, 1, 0.25f));
    cast_all(s);
    shoot(s);
    assert_grey(pixel_at(s, -0.5f, 0.5f, 0), 0);
    assert_grey(pixel_at(s, -0.5f, -0.5f, 0), lit);
    assert_grey(pixel_at(s, -0.15f, 0.5f, 0), lit);
    assert_grey(pixel_at(s, 0.5f, 0.5f, 1), lit);

    // It still does from far behind the shadow camera.
    s->instances[1].world = at(700.5f, 0.5f, 701, 0.25f);
    shoot(s);
    assert_grey(pixel_at(s, -0.5f, 0.5f, 0), 0);
    assert_grey(pixel_at(s, -0.5f, -0.5f, 0), lit);

    s->views[0].caster_count = 0;
    shoot(s);
    assert_grey(pixel_at(s, -0.5f, 0.5f, 0), lit);
    close_fixture(s);
}
END_TEST

START_TEST(skinned_and_masked_casters_shade_by_their_real_shape) {
    static const uint8_t left_half[] = {255, 255, 255, 255, 255, 255, 255, 0};
    cadre_influence first = {{0}, {1}}, influences[] = {first, first, first, first};
    cadre_affine bone = at(0, -2, 0, 1);
    fixture *s = open_fixture(_i);
    raise_sun(s, CADRE_PI / 4, 8);
    float lit = 0.7f * sqrtf(0.5f);
    cadre_mesh_desc desc = square();
    desc.influences = influences;
    cadre_mesh mesh = add_mesh(s, desc);
    cadre_material_desc masked = matte();
    masked.alpha_mode = CADRE_ALPHA_MASK;
    masked.maps[CADRE_MAP_BASE_COLOUR].texture = add_texture(s, 2, 1, left_half, false);
    cadre_material white = add_material(s, matte());
    show(s, mesh, white, at(0, 0, 0, 2));
    show(s, mesh, add_material(s, masked), at(0.5f, 0.5f, 1, 0.25f));
    show(s, mesh, white, at(0.5f, 0, 1, 0.25f))->flags = CADRE_DRAW_SKINNED;
    s->frame.bones = &bone;
    s->frame.bone_count = 1;
    cast_all(s);
    shoot(s);
    assert_grey(pixel_at(s, -0.62f, 0.5f, 0), 0);
    assert_grey(pixel_at(s, -0.38f, 0.5f, 0), lit);
    assert_grey(pixel_at(s, -0.5f, 0, 0), lit);
    assert_grey(pixel_at(s, -0.5f, -0.5f, 0), 0);
    close_fixture(s);
}
END_TEST

START_TEST(a_plane_never_shades_itself) {
    fixture *s = open_fixture(_i);
    show(s, add_mesh(s, square()), add_material(s, matte()), at(0, 0, 0, 40));
    for (int degrees = 0; degrees < 90; degrees += 17) {
        raise_sun(s, (float)degrees * CADRE_PI / 180, 120);
        // A roll turns the texels' diagonal, their worst case, down the slope.
        cadre_quat *turn = &s->views[0].shadow_camera.rotation;
        *turn = cadre_quat_mul(*turn, cadre_quat_about((cadre_vec3){0, 0, 1}, CADRE_PI / 4));
        s->views[0].caster_count = 0;
        shoot(s);
        uint8_t unshaded = pixel(s, 32, 32)[0];
        cast_all(s);
        shoot(s);
        for (int i = 0; i < 64 * 64; i++) {
            ck_assert_msg(s->pixels[i * 4] == unshaded, "acne at %d degrees", degrees);
        }
    }
    close_fixture(s);
}
END_TEST

START_TEST(a_shadow_is_filtered_and_fades_at_the_edge_of_its_map) {
    fixture *s = open_fixture(_i);
    resize(s, 256, 256);
    raise_sun(s, 0, 1.6f);
    cadre_mesh mesh = add_mesh(s, square());
    show(s, mesh, (cadre_material){0}, at(0, 0, 0, 2));
    cadre_draw *roof = show(s, mesh, (cadre_material){0}, at(2, 0, 1, 2));
    s->casters[s->views[0].caster_count++] = *roof;
    s->views[0].opaque_count = 1;
    shoot(s);
    assert_grey(pixel_at(s, 0.7f, 0, 0), 0);
    assert_grey(pixel_at(s, 0.76f, 0, 0), 0.7f * (10 * (97.5f / 128) / 0.8f - 9));
    assert_grey(pixel_at(s, 0.82f, 0, 0), 0.7f);

    // With texels of several pixels, the roof's edge becomes a ramp.
    raise_sun(s, 0, 100);
    shoot(s);
    int shades = 0;
    for (int x = 100; x < 156; x++) {
        shades += pixel(s, x, 128)[0] < pixel(s, x - 1, 128)[0];
    }
    ck_assert_int_ge(shades, 6);
    close_fixture(s);
}
END_TEST

START_TEST(a_point_light_falls_off_with_the_square_and_ends_at_its_range) {
    cadre_light lights[CADRE_MAX_LIGHTS] = {{{-0.5f, 0, 1}, 100, {0.6f, 0, 0}},
                                            {{-0.5f, 0, 2}, 100, {0, 0.6f, 0}},
                                            [7] = {{0.5f, 0, 0.1f}, 0.6f, {0, 0, 0.004f}}};
    fixture *s = open_fixture(_i);
    resize(s, 256, 256);
    s->views[0].lights = lights;
    s->views[0].light_count = CADRE_MAX_LIGHTS;
    show(s, add_mesh(s, square()), add_material(s, matte()), at(0, 0, 0, 1));
    shoot(s);
    assert_colour(pixel_at(s, -0.5f, 0, 0), 0.6f, 0.15f, 0);
    assert_colour(pixel_at(s, 0.5f, 0, 0), 0.6f / powf(2, 1.5f), 1.2f / powf(5, 1.5f), 0.4f);
    lights[7].colour.z = 100;
    shoot(s);
    ck_assert_int_eq(pixel_at(s, -0.12f, 0, 0)[2], 0);
    ck_assert_int_gt(pixel_at(s, 0.1f, 0, 0)[2], 200);
    close_fixture(s);
}
END_TEST

START_TEST(the_sky_runs_from_ground_through_horizon_to_zenith) {
    fixture *s = open_fixture(false);
    resize(s, 65, 65);
    s->views[0].camera.fov = 1;
    s->views[0].environment = (cadre_environment){
        .zenith = {0, 0, 0.7f}, .horizon = {0, 0.5f, 0}, .ground = {0.3f, 0, 0}};
    for (int pitch = -1; pitch <= 1; pitch++) {
        s->views[0].camera.rotation =
            cadre_quat_about((cadre_vec3){1, 0, 0}, (float)pitch * CADRE_PI / 2);
        shoot(s);
        assert_colour(pixel(s, 32, 32), pitch < 0 ? 0.3f : 0, pitch ? 0 : 0.5f,
                      pitch > 0 ? 0.7f : 0);
        if (pitch == 0) {
            ck_assert(pixel(s, 32, 0)[2] > 100 && pixel(s, 32, 0)[0] == 0);
        }
    }
    close_fixture(s);
}
END_TEST

START_TEST(fog_halves_a_colour_with_each_half_distance) {
    fixture *s = open_fixture(false);
    s->views[0].environment.horizon = (cadre_vec3){0, 0.4f, 0};
    s->views[0].environment.fog_density = logf(2) / 50;
    cadre_mesh mesh = add_mesh(s, square());
    cadre_material_desc glowing = matte();
    glowing.base_colour = (cadre_vec4){0, 0, 0, 1};
    glowing.emissive.x = 0.8f;
    show(s, mesh, add_material(s, unlit(0.8f, 0, 0)), at(-0.5f, 0, -45, 0.25f));
    show(s, mesh, add_material(s, glowing), at(0.5f, 0, -95, 0.25f));
    shoot(s);
    assert_colour(pixel(s, 16, 32), 0.4f, 0.2f, 0);
    assert_colour(pixel(s, 48, 32), 0.2f, 0.3f, 0);
    close_fixture(s);
}
END_TEST

START_TEST(bright_light_rolls_off_and_keeps_its_hue) {
    fixture *s = open_fixture(false);
    cadre_material_desc orange = matte();
    orange.base_colour = (cadre_vec4){1, 0.4f, 0.1f, 1};
    show(s, add_mesh(s, square()), add_material(s, orange), at(0, 0, 0, 1));
    int dimmer = 0;
    for (int step = 0; step < 4; step++) {
        float sun = 0.75f + 0.3f * (float)step;
        s->views[0].environment.sun_colour = (cadre_vec3){sun, sun, sun};
        shoot(s);
        const uint8_t *seen = pixel(s, 32, 32);
        ck_assert(seen[0] > dimmer && seen[0] < 255);
        ck_assert_int_lt(seen[1], srgb_of(0.45f));
        dimmer = seen[0];
    }
    close_fixture(s);
}
END_TEST

void add_light_tests(Suite *suite) {
    add_loop_test(suite, a_caster_shades_what_lies_along_the_sunlight, 2);
    add_loop_test(suite, skinned_and_masked_casters_shade_by_their_real_shape, 2);
    add_loop_test(suite, a_plane_never_shades_itself, 2);
    add_loop_test(suite, a_shadow_is_filtered_and_fades_at_the_edge_of_its_map, 2);
    add_loop_test(suite, a_point_light_falls_off_with_the_square_and_ends_at_its_range, 2);
    add_test(suite, the_sky_runs_from_ground_through_horizon_to_zenith);
    add_test(suite, fog_halves_a_colour_with_each_half_distance);
    add_test(suite, bright_light_rolls_off_and_keeps_its_hue);
}
