// The life of a renderer and its handles, and what it does when its input or its device fails it.
#include "shim.h"
#include "studio.h"

#include <glob.h>
#include <stdlib.h>

static const char *const renderers[] = {"render_null", "render_vulkan"};
static const uint8_t green_pixel[] = {0, 255, 0, 255};

static studio *open_either(int which) {
    studio *s = load_studio(renderers[which]);
    start_studio(s, NULL, false);
    return s;
}

static void draw(studio *s) {
    assert_ok(s->renderer.draw(s->renderer.self, &s->frame, &error));
}

static void show_green_square(studio *s) {
    clear(s);
    show(s, add_mesh(s, square()), add_material(s, unlit(0, 1, 0)), at(0, 0, 0, 1));
}

static void assert_draws_green(studio *s) {
    show_green_square(s);
    shoot(s);
    assert_colour(pixel(s, 32, 32), 0, 1, 0);
}

START_TEST(no_handle_is_ever_given_out_twice) {
    // More than one slot has generations for, with a restart halfway.
    enum {
        COUNT = 5000
    };
    static uint32_t ids[COUNT];
    studio *s = open_either(_i);
    for (int i = 0; i < COUNT; i++) {
        ids[i] = add_material(s, matte()).id;
        int earlier = 0;
        while (ids[earlier] != ids[i]) {
            earlier++;
        }
        ck_assert_int_eq(earlier, i);
        if (i == COUNT / 2) {
            s->renderer.stop(s->renderer.self);
            start_studio(s, NULL, false);
        }
        s->renderer.destroy_material(s->renderer.self, (cadre_material){ids[i]});
    }
    close_studio(s);
}
END_TEST

START_TEST(bad_input_is_refused_by_name) {
    studio *s = open_either(_i);
    cadre_renderer *r = &s->renderer;
    cadre_mesh_desc mesh = square();
    mesh.vertex_count = 3;
    assert_refused(r->create_mesh(r->self, &mesh, &error).id, "3 vertices uses vertex 3");
    mesh = square();
    mesh.lods = &(cadre_mesh_lod){UINT32_MAX, 3, 0};
    mesh.lod_count = 1;
    assert_refused(r->create_mesh(r->self, &mesh, &error).id, "level of detail 0 runs past");
    mesh.size = offsetof(cadre_mesh_desc, positions);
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
    close_studio(s);
}
END_TEST

START_TEST(the_null_renderer_asks_for_no_shadows_and_has_no_picture) {
    studio *s = open_either(0);
    cadre_renderer_info info = {.size = sizeof info, .shadow_size = 9};
    s->renderer.describe(s->renderer.self, &info);
    ck_assert_uint_eq(info.shadow_size, 0);
    ck_assert(!s->renderer.capture && !s->renderer.wait);
    close_studio(s);
}
END_TEST

START_TEST(what_is_destroyed_in_flight_is_ignored_and_never_mistaken_for_another) {
    studio *s = open_studio(false);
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
    close_studio(s);
}
END_TEST

START_TEST(two_renderers_start_and_stop_in_any_order) {
    studio *first = open_studio(false), *second = open_studio(true);
    assert_draws_green(first);
    assert_draws_green(second);
    first->renderer.stop(first->renderer.self);
    assert_draws_green(second);
    start_studio(first, NULL, true);
    close_studio(second);
    shoot(first);
    assert_grey(pixel(first, 32, 32), 0);
    assert_draws_green(first);
    close_studio(first);
}
END_TEST

START_TEST(a_steady_frame_allocates_nothing_and_is_timed) {
    shim *device = load_shim();
    studio *s = open_studio(false);
    show_green_square(s);
    for (int i = 0; i < 4; i++) {
        draw(s);
    }
    uint64_t allocations = s->allocations;
    shim before = *device;
    for (int i = 0; i < 20; i++) {
        ck_assert(s->renderer.wait(s->renderer.self, UINT64_MAX));
        draw(s);
    }
    ck_assert_uint_eq(s->allocations, allocations);
    ck_assert_uint_eq(device->allocations, before.allocations);
    ck_assert_uint_eq(device->idle_waits, before.idle_waits);
    cadre_renderer_info info = {.size = sizeof info};
    s->renderer.describe(s->renderer.self, &info);
    ck_assert_uint_gt(info.gpu_ns, 0);
    close_studio(s);
    ck_assert_uint_eq(device->live_allocations, 0);
}
END_TEST

START_TEST(meshes_that_come_and_go_share_memory_and_never_overlap) {
    enum {
        CELLS = 16,
        MAX_VERTICES = 40000
    };
    static cadre_vec3 positions[MAX_VERTICES];
    shim *device = load_shim();
    studio *s = open_studio(false);
    cadre_material white = add_material(s, unlit(1, 1, 1));
    for (int i = 0; i < CELLS; i++) {
        show(s, (cadre_mesh){0}, white, at(0, 0, 0, 1));
    }
    uint32_t random = 1, most = 0;
    for (int step = 0; step < 600; step++) {
        random = random * 1664525 + 1013904223;
        uint32_t cell = step < CELLS ? (uint32_t)step : random >> 28;
        // A column of the picture, as the last four of a random number of vertices.
        uint32_t first = (random >> 8) % (MAX_VERTICES - 4), indices[6];
        cadre_mesh_desc desc = square();
        for (int i = 0; i < 6; i++) {
            cadre_vec3 corner = desc.positions[desc.indices[i]];
            corner.x = (corner.x + 2 * (float)cell + 1) / CELLS - 1;
            indices[i] = first + desc.indices[i];
            positions[indices[i]] = corner;
        }
        s->renderer.destroy_mesh(s->renderer.self, s->opaque[cell].mesh);
        s->opaque[cell].mesh =
            add_mesh(s, (cadre_mesh_desc){sizeof desc, CADRE_TRIANGLES, first + 4, 6, indices,
                                          .positions = positions});
        if (step % 20 == 19) {
            shoot(s);
            most = device->live_allocations > most ? device->live_allocations : most;
            for (int x = 0; x < 64; x++) {
                assert_grey(pixel(s, x, 32), 1);
            }
        }
    }
    // One block of meshes and one of images; a stream and a staging buffer for each batch.
    ck_assert_uint_le(most, 6);
    close_studio(s);
}
END_TEST

START_TEST(uploads_larger_than_the_staging_buffer_arrive_whole) {
    enum {
        WIDTH = 2400,
        HEIGHT = 2000
    };
    uint8_t *pixels = calloc((size_t)WIDTH * HEIGHT, 4);
    studio *s = open_studio(false);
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
    close_studio(s);
}
END_TEST

START_TEST(a_real_device_keeps_full_quality_whatever_its_memory_and_limits) {
    static cadre_affine bones[22000];
    shim *device = load_shim();
    studio *s = open_studio(false);
    cadre_renderer_info software = {.size = sizeof software}, real = software;
    s->renderer.describe(s->renderer.self, &software);
    s->renderer.stop(s->renderer.self);
    device->awkward = true;
    start_studio(s, NULL, false);
    s->renderer.describe(s->renderer.self, &real);
    ck_assert(software.software && !real.software);
    ck_assert(real.shadow_size > software.shadow_size && real.lod_error < software.lod_error);

    s->views[0].environment.sun_colour = (cadre_vec3){0.5f, 0.5f, 0.5f};
    s->views[0].shadow_camera =
        (cadre_camera){{0, 0, 9}, {0, 0, 0, 1}, .height = 4, .far_plane = 20};
    cadre_mesh_desc morphed = square();
    morphed.morph_count = 1;
    cadre_mesh mesh = add_mesh(s, morphed);
    show(s, mesh, add_material(s, matte()), at(0, 0, 0, 1));
    s->casters[s->views[0].caster_count++] = *show(s, mesh, (cadre_material){0}, at(1, 0, 1, 1));
    s->views[0].opaque_count = 1;
    s->frame.bones = bones;
    s->frame.bone_count = 22000;
    assert_refused(s->renderer.draw(s->renderer.self, &s->frame, &error), "limit is 65536");
    s->frame.bone_count = 21000;
    shoot(s);
    assert_grey(pixel(s, 16, 32), 0.5f);
    assert_grey(pixel(s, 48, 32), 0);
    close_studio(s);
}
END_TEST

START_TEST(a_lost_device_is_an_error_until_the_next_start) {
    shim *device = load_shim();
    studio *s = open_studio(false);
    cadre_renderer *r = &s->renderer;
    show_green_square(s);
    draw(s);
    device->submit = (shim_fault){VK_ERROR_DEVICE_LOST, 1};
    assert_refused(r->draw(r->self, &s->frame, &error), "the device was lost");
    ck_assert(r->wait(r->self, UINT64_MAX));
    assert_refused(r->capture(r->self, &s->frame, s->pixels, &error), "the device was lost");
    r->stop(r->self);
    start_studio(s, NULL, false);
    assert_draws_green(s);

    device->allocate = (shim_fault){VK_ERROR_OUT_OF_DEVICE_MEMORY, 100};
    resize(s, 4000, 4000);
    assert_refused(r->draw(r->self, &s->frame, &error), "out of graphics memory");
    device->allocate.count = 0;
    resize(s, 64, 64);
    assert_draws_green(s);
    close_studio(s);
}
END_TEST

START_TEST(every_allocation_may_fail) {
    shim *device = load_shim();
    studio *s = load_studio("render_vulkan");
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
        ck_assert_uint_eq(device->live_allocations, 0);
    }
    ck_assert_int_gt(failures, 10);
    close_studio(s);
}
END_TEST

START_TEST(without_a_driver_the_error_says_what_to_install) {
    studio *s = load_studio("render_vulkan");
    setenv("VK_DRIVER_FILES", scratch_path("no_driver.json").text, true);
    cadre_render_target target = {.size = sizeof target};
    assert_refused(s->renderer.start(s->renderer.self, &target, &error), "mesa-vulkan-drivers");
    assert_refused(s->renderer.draw(s->renderer.self, &s->frame, &error), "not been started");
    unsetenv("VK_DRIVER_FILES");
    start_studio(s, NULL, false);
    close_studio(s);
}
END_TEST

static size_t cache_size_at_restart(studio *s, const shim *device) {
    start_studio(s, NULL, false);
    draw(s);
    s->renderer.stop(s->renderer.self);
    return device->cache_size;
}

START_TEST(the_pipeline_cache_is_reused_unless_it_is_damaged) {
    shim *device = load_shim();
    studio *s = load_studio("render_vulkan");
    ck_assert_uint_eq(cache_size_at_restart(s, device), 0);
    ck_assert_uint_gt(cache_size_at_restart(s, device), 0);

    glob_t found;
    ck_assert_int_eq(glob(scratch_path("cache/cadre/*").text, 0, NULL, &found), 0);
    ck_assert_uint_eq(found.gl_pathc, 1);
    FILE *file = fopen(found.gl_pathv[0], "r+b");
    ck_assert(file && fseek(file, -4, SEEK_END) == 0 && fputs("oops", file) >= 0);
    fclose(file);
    ck_assert_uint_eq(cache_size_at_restart(s, device), 0);
    ck_assert_uint_gt(cache_size_at_restart(s, device), 0);

    // A file where its folder should be makes it unwritable.
    setenv("XDG_CACHE_HOME", found.gl_pathv[0], true);
    ck_assert_uint_eq(cache_size_at_restart(s, device), 0);
    globfree(&found);
    close_studio(s);
}
END_TEST

void add_tests(Suite *suite) {
    add_loop_test(suite, no_handle_is_ever_given_out_twice, 2);
    add_loop_test(suite, bad_input_is_refused_by_name, 2);
    add_test(suite, the_null_renderer_asks_for_no_shadows_and_has_no_picture);
    add_test(suite, what_is_destroyed_in_flight_is_ignored_and_never_mistaken_for_another);
    add_test(suite, two_renderers_start_and_stop_in_any_order);
    add_test(suite, a_steady_frame_allocates_nothing_and_is_timed);
    add_test(suite, meshes_that_come_and_go_share_memory_and_never_overlap);
    add_test(suite, uploads_larger_than_the_staging_buffer_arrive_whole);
    add_test(suite, a_real_device_keeps_full_quality_whatever_its_memory_and_limits);
    add_test(suite, a_lost_device_is_an_error_until_the_next_start);
    add_test(suite, every_allocation_may_fail);
    add_test(suite, without_a_driver_the_error_says_what_to_install);
    add_test(suite, the_pipeline_cache_is_reused_unless_it_is_damaged);
}
