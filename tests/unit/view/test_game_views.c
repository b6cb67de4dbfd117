// Split screen, active cameras, the static world and the shadow camera.
#include "fixture.h"

/// From -1 to 1 across a game view, by the renderers' own matrix.
static cadre_vec3 projected(const cadre_camera *camera, float aspect, cadre_vec3 point) {
    cadre_matrix matrix = cadre_camera_matrix(camera, aspect);
    cadre_vec4 clip = cadre_matrix_point(&matrix, point);
    return cadre_scale(V(clip.x, clip.y, clip.z), 1 / clip.w);
}

static cadre_vec3 on_screen(const cadre_render_view *view, cadre_vec3 point) {
    return projected(&view->camera, view->viewport.width / view->viewport.height, point);
}

static bool is_inside(cadre_vec3 p) {
    return fabsf(p.x) < 1 && fabsf(p.y) < 1 && p.z > 0 && p.z < 1;
}

START_TEST(viewports_tile_the_screen_at_any_size) {
    const uint32_t sizes[][2] = {{0, 0}, {120, 0}, {1, 1}, {801, 601}, {2561, 720}};
    fixture *s = fixture_open((fixture_options){.shadow_size = 1024});
    add_puppet(s, NULL, V(0, 0, 0), (puppet){0});
    start(s);
    s->request.view_count = (uint32_t)_i + 1;
    s->request.text = "statistics";
    for (uint32_t size = 0; size < CADRE_COUNT(sizes); size++) {
        s->request.width = sizes[size][0];
        s->request.height = sizes[size][1];
        const cadre_frame *frame = show(s, 0);
        float covered = 0;
        for (uint32_t i = 0; i < frame->view_count; i++) {
            cadre_rectangle a = frame->views[i]->viewport;
            covered += a.width * a.height;
            ck_assert(a.x + a.width <= (float)frame->width &&
                      a.y + a.height <= (float)frame->height);
            ck_assert_uint_eq(frame->views[i]->opaque_count, a.width * a.height > 0);
            for (uint32_t k = 0; k < i; k++) {
                cadre_rectangle b = frame->views[k]->viewport;
                ck_assert(b.x + b.width <= a.x || b.y + b.height <= a.y);
            }
        }
        ck_assert_float_eq(covered, (float)(frame->width * frame->height));
    }
    s->request.view_count = 5;
    assert_refused(s->view.compose(s->view.self, &s->request, &error), "5 game views");
    fixture_close(s);
}

START_TEST(a_view_draws_what_its_projection_shows) {
    enum {
        COUNT = 2000
    };
    fixture *s = fixture_open((fixture_options){0});
    s->cameras[0] =
        (cadre_camera){{3, 4, 5}, cadre_quat_yaw_pitch(1, 0.3f), _i ? 0.8f : 0, 30, 2, 45};
    cadre_random random = {3};
    cadre_entity specks[COUNT];
    for (int i = 0; i < COUNT; i++) {
        specks[i] = add_puppet(s, NULL, random_vector(&random, 50), (puppet){0});
        *edit(s, specks[i]).scales = V(1e-5f, 1e-5f, 1e-5f);
    }
    start(s);
    show(s, 0);
    ck_assert_uint_gt(s->view.drawn_count(s->view.self, 0), 30);
    for (int i = 0; i < COUNT; i++) {
        cadre_vec3 point = on_screen(s->frame->views[0], *edit(s, specks[i]).positions);
        ck_assert(is_drawn_in(s, 0, specks[i]) == is_inside(point));
    }
    fixture_close(s);
}

START_TEST(a_follow_camera_keeps_its_target_on_one_pixel_in_each_view) {
    fixture *s = fixture_open((fixture_options){0});
    cadre_entity targets[2];
    for (uint32_t player = 0; player < 2; player++) {
        targets[player] = add_puppet(s, NULL, V(500.0f * (float)player, 0, 0),
                                     (puppet){.velocity = {9, 2, (float)player}});
        add_camera(s, player, V(1, 2, 10), targets[player]);
    }
    s->request.view_count = 2;
    start(s);
    cadre_random random = {4};
    float blend = 0;
    for (int frame = 0; frame < 100; frame++) {
        blend += cadre_random_between(&random, 0.004f, 0.030f) / TICK;
        if (blend >= 1) {
            blend -= 1;
            tick(s);
        }
        show(s, blend);
        for (uint32_t i = 0; i < 2; i++) {
            ck_assert(is_drawn_in(s, i, targets[i]) && !is_drawn_in(s, i, targets[1 - i]));
            cadre_vec3 point =
                on_screen(s->frame->views[i], drawn(s, targets[i]).transform.position);
            ck_assert_float_le(hypotf(point.x * WIDTH, point.y * HEIGHT), 0.05f);
        }
    }
    fixture_close(s);
}

START_TEST(a_camera_sees_a_kilometre_and_watchers_share_the_first_players) {
    fixture *s = fixture_open((fixture_options){0});
    cadre_entity far = add_puppet(s, NULL, V(-1000, 0, 0), (puppet){0});
    add_camera(s, 0, V(20, 0, 0), (cadre_entity){0});
    s->views[0].player = _i ? CADRE_NO_PLAYER : 0;
    start(s);
    show(s, 0);
    assert_near(s->frame->views[0]->camera.position, V(20, 0, 0), 0);
    ck_assert(is_drawn_in(s, 0, far));
    fixture_close(s);
}

START_TEST(without_a_camera_the_whole_world_is_framed) {
    const float sizes[] = {0.01f, 1, 5000};
    fixture *s = fixture_open((fixture_options){0});
    s->views[0].camera = NULL;
    s->request.width = 400;
    start(s);
    show(s, 0);
    cadre_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = cadre_scale(V(i & 1 ? 30 : 20, i & 2 ? 3 : 0, i & 4 ? 5 : -5), sizes[_i]);
        *edit(s, add_puppet(s, NULL, corners[i], (puppet){0})).scales = V(0.001f, 0.001f, 0.001f);
    }
    tick(s);
    show(s, 0);
    float widest = 0;
    for (int i = 0; i < 8; i++) {
        cadre_vec3 point = on_screen(s->frame->views[0], corners[i]);
        ck_assert(is_inside(point));
        widest = cadre_max(widest, fabsf(point.x));
    }
    ck_assert_float_gt(widest, 0.85f);
    fixture_close(s);
}

START_TEST(the_static_world_is_culled_in_pieces) {
    fixture *s = fixture_open((fixture_options){.level = "street"});
    s->cameras[0] = camera_at(V(20 * STREET_SPACING, 0, 15));
    start(s);
    const cadre_render_view *view = show(s, 0)->views[0];
    ck_assert_uint_eq(view->opaque_count, 1);
    ck_assert_uint_eq(view->opaque[0].instance_count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        const cadre_instance *piece = &s->frame->instances[view->opaque[0].first_instance + i];
        assert_near(cadre_affine_column(&piece->world, 3),
                    V((float)(19 + i) * STREET_SPACING, 0, 0), 0);
    }
    ck_assert_uint_eq(s->view.drawn_count(s->view.self, 0), 0);
    fixture_close(s);
}

START_TEST(what_shades_the_view_from_outside_is_a_caster_and_not_drawn) {
    fixture *s = fixture_open((fixture_options){.shadow_size = 1024, .level = "street"});
    start(s);
    cadre_vec3 to_sun = show(s, 0)->views[0]->environment.to_sun;
    cadre_entity cloud = add_puppet(s, "rock", cadre_scale(to_sun, 100), (puppet){0});
    tick(s);
    const cadre_render_view *view = show(s, 0)->views[0];
    ck_assert(!is_drawn_in(s, 0, cloud));
    ck_assert_uint_eq(s->frame->instances[view->casters[0].first_instance].id, cloud.index + 1);
    ck_assert(is_inside(projected(&view->shadow_camera, 1, cadre_scale(to_sun, 100))));
    ck_assert(is_inside(projected(&view->shadow_camera, 1, V(0, 0, 0))));
    assert_near(cadre_rotate(view->shadow_camera.rotation, V(0, 0, 1)), to_sun, 1e-5f);
    fixture_close(s);
}

START_TEST(the_shadow_camera_moves_by_whole_texels) {
    fixture *s = fixture_open((fixture_options){.shadow_size = 1024, .level = "street"});
    start(s);
    cadre_camera first = show(s, 0)->views[0]->shadow_camera;
    cadre_vec3 before = projected(&first, 1, V(1, 2, 3));
    for (int frame = 1; frame < 50; frame++) {
        s->cameras[0].position = V(0.37f * (float)frame, 2, 20);
        s->cameras[0].rotation = cadre_quat_yaw_pitch(0.05f * (float)frame, 0.01f * (float)frame);
        cadre_camera moved = show(s, 0)->views[0]->shadow_camera;
        cadre_vec3 texels =
            cadre_scale(cadre_sub(projected(&moved, 1, V(1, 2, 3)), before), 1024 / 2.0f);
        ck_assert_float_eq(moved.height, first.height);
        ck_assert_float_gt(cadre_length(texels), 0.5f);
        ck_assert_float_eq_tol(texels.x, roundf(texels.x), 0.01f);
        ck_assert_float_eq_tol(texels.y, roundf(texels.y), 0.01f);
    }
    fixture_close(s);
}

START_TEST(a_camera_without_a_lens_gets_the_default) {
    fixture *s = fixture_open((fixture_options){0});
    cadre_entity cube = add_puppet(s, NULL, V(0, 0, -5), (puppet){0});
    s->cameras[0] =
        _i ? (cadre_camera){{NAN, 0, 0}, {NAN, 0, 0, 0}, NAN, NAN, NAN, NAN} : (cadre_camera){0};
    start(s);
    show(s, 0);
    ck_assert(is_drawn_in(s, 0, cube) && is_inside(on_screen(s->frame->views[0], V(0, 0, -5))));
    fixture_close(s);
}

void add_game_view_tests(Suite *suite) {
    add_loop_test(suite, viewports_tile_the_screen_at_any_size, CADRE_MAX_GAME_VIEWS);
    add_loop_test(suite, a_view_draws_what_its_projection_shows, 2);
    add_loop_test(suite, a_camera_sees_a_kilometre_and_watchers_share_the_first_players, 2);
    add_loop_test(suite, without_a_camera_the_whole_world_is_framed, 3);
    add_loop_test(suite, a_camera_without_a_lens_gets_the_default, 2);
    add_test(suite, a_follow_camera_keeps_its_target_on_one_pixel_in_each_view);
    add_test(suite, the_static_world_is_culled_in_pieces);
    add_test(suite, what_shades_the_view_from_outside_is_a_caster_and_not_drawn);
    add_test(suite, the_shadow_camera_moves_by_whole_texels);
}
