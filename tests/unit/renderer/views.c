// How a frame is put together: viewports, debug lines, the overlay, and targets of odd sizes.
#include "fixture.h"

START_TEST(four_views_each_have_their_own_camera_light_and_shadows) {
    fixture *s = open_fixture(_i);
    cadre_mesh mesh = add_mesh(s, square());
    show(s, mesh, (cadre_material){0}, at(0, 0, 0, 100));
    for (int i = 0; i < 4; i++) {
        // View i stands at x = 10 i, and only it knows of the roof over its quarter i.
        float x = 10 * (float)i;
        cadre_affine roof = at(x + (i % 2 ? 0.5f : -0.5f), i / 2 ? -0.5f : 0.5f, 1, 0.4f);
        s->casters[i] = *show_blended(s, mesh, (cadre_material){0}, roof);
        s->views[0].blended_count = 0;
        cadre_render_view *view = &s->views[i];
        *view = s->views[0];
        view->viewport = (cadre_rectangle){(float)(i % 2 * 32), i / 2 ? 32 : 0, 32, 32};
        view->camera.position.x = x;
        view->environment.sun_colour = (cadre_vec3){0.7f, 0.2f * (float)i, 0};
        view->shadow_camera = (cadre_camera){{x, 0, 9}, {0, 0, 0, 1}, .height = 4, .far_plane = 20};
        view->casters = &s->casters[i];
        view->caster_count = 1;
    }
    s->frame.view_count = 4;
    assert_ok(s->renderer.draw(s->renderer.self, &s->frame, &error));
    shoot(s);
    for (int i = 0; i < 16; i++) {
        int view = i / 4, quarter = i % 4;
        float lit = view != quarter;
        assert_colour(
            pixel(s, view % 2 * 32 + quarter % 2 * 16 + 8, view / 2 * 32 + quarter / 2 * 16 + 8),
            0.7f * lit, 0.2f * (float)view * lit, 0);
    }
    close_fixture(s);
}
END_TEST

START_TEST(a_later_view_covers_an_earlier_one_and_may_leave_the_target) {
    fixture *s = open_fixture(_i);
    show(s, add_mesh(s, square()), add_material(s, unlit(1, 0, 0)), at(0, 0, 4, 0.9f));
    s->views[1] = s->views[0];
    s->views[1].opaque_count = 0;
    s->views[1].viewport = (cadre_rectangle){40, -20, 100, 40};
    s->views[1].environment.horizon = (cadre_vec3){0, 0.5f, 0};
    s->views[2] = s->views[3] = s->views[1];
    s->views[2].viewport = (cadre_rectangle){64, 0, 10, 10};
    s->views[3].viewport = (cadre_rectangle){0, 0, NAN, 1e30f};
    s->frame.view_count = 4;
    shoot(s);
    assert_colour(pixel(s, 40, 19), 0, 0.5f, 0);
    assert_colour(pixel(s, 39, 19), 1, 0, 0);
    assert_colour(pixel(s, 40, 20), 1, 0, 0);
    close_fixture(s);
}
END_TEST

START_TEST(a_debug_line_is_one_pixel_wide_and_can_be_hidden) {
    cadre_line lines[] = {{{-1, 31 / 64.0f, 0}, {1, 31 / 64.0f, 0}, {0, 1, 0, 1}},
                          {{-1, -33 / 64.0f, 2}, {1, -33 / 64.0f, 2}, {0, 0, 1, 0.5f}}};
    fixture *s = open_fixture(false);
    show(s, add_mesh(s, square()), add_material(s, unlit(1, 0, 0)), at(1, 0, 1, 1));
    s->views[0].lines = lines;
    s->views[0].line_count = CADRE_COUNT(lines);
    shoot(s);
    assert_colour(pixel(s, 10, 16), 0, 1, 0);
    assert_grey(pixel(s, 10, 15), 0);
    assert_grey(pixel(s, 10, 17), 0);
    assert_colour(pixel(s, 50, 16), 1, 0, 0);
    assert_colour(pixel(s, 50, 48), 0.5f, 0, 0.5f);
    close_fixture(s);
}
END_TEST

START_TEST(quads_are_placed_in_their_view_and_the_frames_go_over_all) {
    static const uint8_t picture[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 9, 9, 9, 0};
    fixture *s = open_fixture(_i);
    cadre_texture texture = add_texture(s, 2, 2, picture, false);
    cadre_quad hud[] = {{{4, 4, 100, 8}, .colour = {0.5f, 0.5f, 0.5f, 1}},
                        {{4, 4, 2, 2}, {0, 0, 1, 1}, {1, 0.25f, 1, 1}, texture}};
    cadre_quad over = {{30, 0, 4, 64}, .colour = {1, 0, 0, 0.5f}};
    s->views[0].viewport = (cadre_rectangle){16, 16, 32, 32};
    s->views[0].quads = hud;
    s->views[0].quad_count = CADRE_COUNT(hud);
    s->frame.quads = &over;
    s->frame.quad_count = 1;
    shoot(s);
    assert_colour(pixel(s, 20, 20), 1, 0, 0);
    assert_colour(pixel(s, 21, 20), 0, 0.25f, 0);
    assert_colour(pixel(s, 20, 21), 0, 0, 1);
    assert_grey(pixel(s, 21, 21), 0.5f);
    assert_grey(pixel(s, 47, 27), 0.5f);
    assert_grey(pixel(s, 48, 27), 0);
    assert_grey(pixel(s, 47, 28), 0);
    assert_colour(pixel(s, 30, 24), 0.75f, 0.25f, 0.25f);
    assert_colour(pixel(s, 33, 63), 0.5f, 0, 0);
    close_fixture(s);
}
END_TEST

START_TEST(empty_and_tiny_targets_are_survived) {
    static const uint32_t sizes[][2] = {{0, 0}, {120, 0}, {1, 1}, {0, 7}, {800, 600}};
    fixture *s = open_fixture(_i);
    show(s, add_mesh(s, square()), add_material(s, unlit(1, 0, 1)), at(0, 0, 0, 9));
    for (uint32_t i = 0; i < CADRE_COUNT(sizes); i++) {
        resize(s, sizes[i][0], sizes[i][1]);
        split_in_four(s);
        assert_ok(s->renderer.draw(s->renderer.self, &s->frame, &error));
        shoot(s);
        if (s->frame.width && s->frame.height) {
            assert_colour(pixel(s, 0, 0), 1, 0, 1);
            assert_colour(pixel(s, s->frame.width - 1, s->frame.height - 1), 1, 0, 1);
        }
    }
    resize(s, 1000000, 10);
    assert_refused(s->renderer.draw(s->renderer.self, &s->frame, &error), "the device's limit");
    resize(s, 64, 64);
    s->frame.view_count = 0;
    shoot(s);
    assert_grey(pixel(s, 32, 32), 0);
    close_fixture(s);
}
END_TEST

void add_view_tests(Suite *suite) {
    add_loop_test(suite, four_views_each_have_their_own_camera_light_and_shadows, 2);
    add_loop_test(suite, a_later_view_covers_an_earlier_one_and_may_leave_the_target, 2);
    add_test(suite, a_debug_line_is_one_pixel_wide_and_can_be_hidden);
    add_loop_test(suite, quads_are_placed_in_their_view_and_the_frames_go_over_all, 2);
    add_loop_test(suite, empty_and_tiny_targets_are_survived, 2);
}
