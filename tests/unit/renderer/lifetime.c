// The life of any renderer and its handles, and what it does when its input fails it.
#include "fixture.h"

#include <stdlib.h>

static const uint8_t green_pixel[] = {0, 255, 0, 255};

START_TEST(no_handle_is_ever_given_out_twice) {
    // More than one slot has generations for, with a restart halfway.
    enum {
        COUNT = 5000
    };
    static uint32_t ids[COUNT];
    fixture *s = open_fixture(false);
    for (int i = 0; i < COUNT; i++) {
        ids[i] = add_material(s, matte()).id;
        int earlier = 0;
        while (ids[earlier] != ids[i]) {
            earlier++;
        }
        ck_assert_int_eq(earlier, i);
        if (i == COUNT / 2) {
            s->renderer.stop(s->renderer.self);
            start_fixture(s, NULL, false);
        }
        s->renderer.destroy_material(s->renderer.self, (cadre_material){ids[i]});
    }
    close_fixture(s);
}
END_TEST

START_TEST(bad_input_is_refused_by_name) {
    fixture *s = open_fixture(false);
    cadre_renderer *r = &s->renderer;
    cadre_mesh_desc mesh = square();
    mesh.vertex_count = 3;
    assert_refused(r->create_mesh(r->self, &mesh, &error).id, "3 vertices uses vertex 3");
    mesh = square();
    mesh.lods = &(cadre_mesh_lod){UINT32_MAX, 3, 0};
    mesh.lod_count = 1;
    assert_refused(r->create_mesh(r->self, &mesh, &error).id, "level of detail 0 runs past");
    mesh.positions = NULL;
    assert_refused(r->create_mesh(r->self, &mesh, &error).id, "needs positions");
    cadre_texture_desc texture = {sizeof texture, 0, 1, green_pixel, false};
    assert_refused(r->create_texture(r->self, &texture, &error).id, "no pixels");
    cadre_material_desc material = matte();
    material.name = "bark";
    material.maps[CADRE_MAP_NORMAL].wrap_v = 3;
    assert_refused(r->create_material(r->self, &material, &error).id, "\"bark\" has a map");

    show_green_square(s);
    s->opaque[0].first_instance = UINT32_MAX;
    assert_refused(r->draw(r->self, &s->frame, &error), "runs past the frame's 1");
    s->opaque[0].first_instance = 0;
    s->views[0].light_count = CADRE_MAX_LIGHTS + 1;
    assert_refused(r->draw(r->self, &s->frame, &error), "9 lights");
    s->views[0].light_count = 0;
    draw(s);
    close_fixture(s);
}
END_TEST

START_TEST(what_is_destroyed_in_flight_is_ignored_and_never_mistaken_for_another) {
    fixture *s = open_fixture(false);
    cadre_renderer *r = &s->renderer;
    cadre_material_desc green = unlit(1, 1, 1);
    cadre_texture texture = green.maps[0].texture = add_texture(s, 1, 1, green_pixel, false);
    cadre_mesh kept = add_mesh(s, square()), mesh = add_mesh(s, square());
    cadre_material textured = add_material(s, green), red = add_material(s, unlit(1, 0, 0));
    show(s, mesh, textured, at(-0.5f, 0.5f, 0, 0.25f));
    show(s, kept, red, at(0.5f, 0.5f, 0, 0.25f));
    show(s, kept, textured, at(-0.5f, -0.5f, 0, 0.25f));
    s->frame.quads = &(cadre_quad){{0, 0, 4, 4}, .colour = {1, 1, 1, 1}, .texture = texture};
    s->frame.quad_count = 1;
    draw(s);
    for (int twice = 0; twice < 2; twice++) {
        r->destroy_mesh(r->self, mesh);
        r->destroy_material(r->self, red);
        r->destroy_texture(r->self, texture);
        add_mesh(s, square());
        add_material(s, unlit(0, 0, 1));
        add_texture(s, 1, 1, (uint8_t[]){0, 0, 255, 255}, false);
        draw(s);
    }
    show(s, kept, add_material(s, green), at(0.5f, -0.5f, 0, 0.25f));
    shoot(s);
    assert_grey(pixel(s, 2, 2), 0);
    assert_grey(pixel(s, 16, 16), 0);
    assert_grey(pixel(s, 48, 16), 0);
    assert_colour(pixel(s, 16, 48), 0, 1, 0);
    assert_grey(pixel(s, 48, 48), 1);
    close_fixture(s);
}
END_TEST

START_TEST(two_renderers_start_and_stop_in_any_order) {
    fixture *first = open_fixture(false), *second = open_fixture(true);
    assert_draws_green(first);
    assert_draws_green(second);
    first->renderer.stop(first->renderer.self);
    assert_draws_green(second);
    start_fixture(first, NULL, true);
    close_fixture(second);
    shoot(first);
    assert_grey(pixel(first, 32, 32), 0);
    assert_draws_green(first);
    close_fixture(first);
}
END_TEST

START_TEST(uploads_larger_than_the_staging_buffer_arrive_whole) {
    enum {
        WIDTH = 2400,
        HEIGHT = 2000
    };
    uint8_t *pixels = calloc((size_t)WIDTH * HEIGHT, 4);
    fixture *s = open_fixture(false);
    cadre_quad quads[3];
    for (int i = 0; i < 3; i++) {
        pixels[(size_t)WIDTH * HEIGHT * 4 - 4 + i] = pixels[(size_t)WIDTH * HEIGHT * 4 - 1] = 255;
        quads[i] = (cadre_quad){{(float)i, 0, 1, 1},
                                {1, 1, 0, 0},
                                {1, 1, 1, 1},
                                add_texture(s, WIDTH, HEIGHT, pixels, true)};
    }
    cadre_texture_desc wide = {sizeof wide, 1000000, 1, pixels, false};
    assert_refused(s->renderer.create_texture(s->renderer.self, &wide, &error).id, "limit");
    free(pixels);
    s->frame.quads = quads;
    s->frame.quad_count = 3;
    shoot(s);
    for (int i = 0; i < 3; i++) {
        assert_colour(pixel(s, i, 0), 1, i > 0, i > 1);
    }
    close_fixture(s);
}
END_TEST

START_TEST(every_allocation_may_fail) {
    fixture *s = load_fixture(tested_renderer);
    cadre_renderer *r = &s->renderer;
    cadre_render_target target = {.size = sizeof target};
    cadre_mesh_desc mesh = square();
    cadre_texture_desc texture = {sizeof texture, 1, 1, green_pixel, false};
    cadre_material_desc material = matte();
    int failures = 0;
    for (bool done = false; !done; failures++) {
        cadre_error error;
        s->failing = s->allocations + failures + 1;
        done = r->start(r->self, &target, &error) && r->create_mesh(r->self, &mesh, &error).id &&
               r->create_texture(r->self, &texture, &error).id &&
               r->create_material(r->self, &material, &error).id &&
               r->capture(r->self, &s->frame, s->pixels, &error);
        ck_assert_msg(done || strstr(error.message, "out of memory"), "%s", error.message);
        done = s->allocations < s->failing;
        r->stop(r->self);
    }
    ck_assert_int_gt(failures, 8);
    close_fixture(s);
}
END_TEST

void add_handle_tests(Suite *suite) {
    add_test(suite, no_handle_is_ever_given_out_twice);
    add_test(suite, bad_input_is_refused_by_name);
}

void add_lifetime_tests(Suite *suite) {
    add_test(suite, what_is_destroyed_in_flight_is_ignored_and_never_mistaken_for_another);
    add_test(suite, two_renderers_start_and_stop_in_any_order);
    add_test(suite, uploads_larger_than_the_staging_buffer_arrive_whole);
    add_test(suite, every_allocation_may_fail);
}
