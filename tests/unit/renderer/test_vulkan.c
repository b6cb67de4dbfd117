// The Vulkan renderer: what any renderer must do, and what it does when its device fails it.
#include "fixture.h"
#include "shim.h"

#include <glob.h>
#include <stdlib.h>

const char tested_renderer[] = "render_vulkan";

START_TEST(a_steady_frame_allocates_nothing_overlaps_the_last_and_is_timed) {
    shim *device = load_shim();
    fixture *s = open_fixture(false);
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
    ck_assert_uint_eq(device->stalls, before.stalls);
    ck_assert_uint_gt(describe(s).gpu_ns, 0);
    close_fixture(s);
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
    fixture *s = open_fixture(false);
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
    // Meshes, images and the captured picture have a block each, and each batch has two.
    ck_assert_uint_le(most, 7);
    close_fixture(s);
}
END_TEST

START_TEST(a_real_device_keeps_full_quality_whatever_its_memory_and_limits) {
    static cadre_affine bones[22000];
    shim *device = load_shim();
    fixture *s = open_fixture(false);
    cadre_renderer_info software = {.size = sizeof software}, real = software;
    s->renderer.describe(s->renderer.self, &software);
    s->renderer.stop(s->renderer.self);
    device->awkward = true;
    start_fixture(s, NULL, false);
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
    close_fixture(s);
}
END_TEST

START_TEST(a_lost_device_is_an_error_until_the_next_start) {
    shim *device = load_shim();
    fixture *s = open_fixture(false);
    cadre_renderer *r = &s->renderer;
    show_green_square(s);
    draw(s);
    draw(s);
    *(_i ? &device->wait : &device->submit) = (shim_fault){VK_ERROR_DEVICE_LOST, 1};
    assert_refused(r->draw(r->self, &s->frame, &error), "the device was lost");
    ck_assert(r->wait(r->self, UINT64_MAX));
    assert_refused(r->capture(r->self, &s->frame, s->pixels, &error), "the device was lost");
    r->stop(r->self);
    start_fixture(s, NULL, false);
    assert_draws_green(s);

    device->allocate = (shim_fault){VK_ERROR_OUT_OF_DEVICE_MEMORY, 100};
    resize(s, 4000, 4000);
    assert_refused(r->draw(r->self, &s->frame, &error), "out of graphics memory");
    device->allocate.count = 0;
    resize(s, 64, 64);
    assert_draws_green(s);
    close_fixture(s);
}
END_TEST

START_TEST(every_creation_may_fail_and_leave_rubbish) {
    shim *device = load_shim();
    fixture *s = load_fixture(tested_renderer);
    cadre_renderer *r = &s->renderer;
    cadre_render_target target = {.size = sizeof target};
    // With no view, no time goes on compiling.
    s->frame.view_count = 0;
    for (bool done = false; !done;) {
        cadre_error error;
        device->creations = 0;
        device->failing_creation++;
        done =
            r->start(r->self, &target, &error) && r->capture(r->self, &s->frame, s->pixels, &error);
        ck_assert_msg(done || strstr(error.message, "out of memory"), "%s", error.message);
        ck_assert(done == (device->creations < device->failing_creation));
        r->stop(r->self);
        ck_assert_uint_eq(device->live_allocations, 0);
    }
    ck_assert_uint_gt(device->failing_creation, 40);
    close_fixture(s);
}
END_TEST

START_TEST(without_a_driver_the_error_says_what_to_install) {
    fixture *s = load_fixture(tested_renderer);
    setenv("VK_DRIVER_FILES", scratch_path("no_driver.json").text, true);
    assert_refused(try_to_start(s, &error), "mesa-vulkan-drivers");
    assert_refused(s->renderer.draw(s->renderer.self, &s->frame, &error), "not been started");
    unsetenv("VK_DRIVER_FILES");
    start_fixture(s, NULL, false);
    close_fixture(s);
}
END_TEST

static size_t cache_size_at_restart(fixture *s, const shim *device) {
    start_fixture(s, NULL, false);
    draw(s);
    s->renderer.stop(s->renderer.self);
    return device->cache_size;
}

START_TEST(the_pipeline_cache_is_reused_unless_it_is_damaged) {
    shim *device = load_shim();
    fixture *s = load_fixture(tested_renderer);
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
    close_fixture(s);
}
END_TEST

static const shim_adapter laptop[] = {
    {"Software", VK_PHYSICAL_DEVICE_TYPE_CPU, 0x10005, .device = 0},
    {"Iris 630", VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, 0x8086, .device = 0x3e9b},
    {"GeForce 4070", VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, 0x10de, .device = 0x2786},
    {"Radeon 780", VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, 0x1002, .device = 0x15bf},
};

static void assert_starts_on(fixture *s, const char *wanted, const char *name) {
    s->target.device = wanted;
    start_fixture(s, NULL, false);
    cadre_renderer_info info = describe(s);
    ck_assert_str_eq(info.device, name);
    s->renderer.stop(s->renderer.self);
}

START_TEST(the_player_or_the_environment_chooses_the_device_or_else_the_best_is_taken) {
    shim *device = load_shim();
    device->adapters = laptop;
    device->adapter_count = CADRE_COUNT(laptop);
    fixture *s = load_fixture(tested_renderer);
    unsetenv("DRI_PRIME");
    unsetenv("MESA_VK_DEVICE_SELECT");
    unsetenv("__VK_LAYER_NV_optimus");
    assert_starts_on(s, NULL, "GeForce 4070");
    assert_starts_on(s, "1", "Iris 630");
    assert_starts_on(s, "780", "Radeon 780");
    s->target.device = "4";
    assert_refused(try_to_start(s, &error), "no device \"4\": 0 is Software; 1 is Iris 630");

    // Mesa's layer reads DRI_PRIME, and lists the device that it means first.
    device->adapters++;
    device->adapter_count--;
    setenv("DRI_PRIME", "1", true);
    assert_starts_on(s, NULL, "Iris 630");
    setenv("MESA_VK_DEVICE_SELECT", "1002:15bf", true);
    assert_starts_on(s, NULL, "Radeon 780");
    assert_starts_on(s, "geforce", "GeForce 4070");
    close_fixture(s);
}
END_TEST

START_TEST(what_was_prepared_is_drawn_without_compiling) {
    shim *device = load_shim();
    device->awkward = true;
    fixture *s = open_fixture(false);
    prepare_a_square(s);
    uint32_t pipelines = device->pipelines;
    draw_the_square_every_way(s);
    ck_assert_uint_eq(device->pipelines, pipelines);
    close_fixture(s);
}
END_TEST

START_TEST(uploads_now_and_then_reuse_their_staging_memory) {
    shim *device = load_shim();
    fixture *s = open_fixture(false);
    s->frame.view_count = 0;
    draw(s);
    draw(s);
    shim before = *device;
    for (int frame = 0; frame < 12; frame++) {
        if (frame % 5 == 0) {
            add_mesh(s, square());
            add_texture(s, 256, 256, s->pixels, false);
        }
        draw(s);
    }
    ck_assert_uint_eq(device->mappings, before.mappings);
    ck_assert_uint_eq(device->allocations, before.allocations);
    close_fixture(s);
}
END_TEST

START_TEST(an_upload_larger_than_the_staging_memory_arrives_whole) {
    enum {
        SIDE = 2100
    };
    uint8_t(*rows)[SIDE][4] = calloc(SIDE, sizeof *rows);
    ck_assert_ptr_nonnull(rows);
    rows[SIDE - 1][SIDE - 1][1] = 255;
    fixture *s = open_fixture(false);
    cadre_material_desc material = unlit(1, 1, 1);
    material.maps[CADRE_MAP_BASE_COLOUR] =
        (cadre_map){add_texture(s, SIDE, SIDE, rows[0][0], true), .wrap_u = CADRE_WRAP_CLAMP,
                    .wrap_v = CADRE_WRAP_CLAMP, .transform = {{0, 0, 1}, {0, 0, 1}}};
    free(rows);
    show(s, add_mesh(s, square()), add_material(s, material), at(0, 0, 0, 1));
    shoot(s);
    assert_colour(pixel(s, 32, 32), 0, 1, 0);
    close_fixture(s);
}
END_TEST

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
void __lsan_disable(void) __attribute__((weak));

START_TEST(a_device_that_hangs_is_an_error_and_stop_does_not_wait_for_it) {
    // The objects of a hung device are left to the end of the process, on purpose.
    if (__lsan_disable) {
        __lsan_disable();
    }
    shim *device = load_shim();
    fixture *s = open_fixture(false);
    s->frame.view_count = 0;
    draw(s);
    draw(s);
    device->wait = (shim_fault){VK_TIMEOUT, UINT32_MAX};
    assert_refused(s->renderer.draw(s->renderer.self, &s->frame, &error), "stopped answering");
    uint32_t allocations = device->live_allocations;
    close_fixture(s);
    ck_assert_uint_eq(device->live_allocations, allocations);
}
END_TEST

void add_tests(Suite *suite) {
    add_drawing_tests(suite);
    add_test(suite, a_steady_frame_allocates_nothing_overlaps_the_last_and_is_timed);
    add_test(suite, meshes_that_come_and_go_share_memory_and_never_overlap);
    add_test(suite, a_real_device_keeps_full_quality_whatever_its_memory_and_limits);
    add_loop_test(suite, a_lost_device_is_an_error_until_the_next_start, 2);
    add_test(suite, every_creation_may_fail_and_leave_rubbish);
    add_test(suite, without_a_driver_the_error_says_what_to_install);
    add_test(suite, the_pipeline_cache_is_reused_unless_it_is_damaged);
    add_test(suite, the_player_or_the_environment_chooses_the_device_or_else_the_best_is_taken);
    add_test(suite, what_was_prepared_is_drawn_without_compiling);
    add_test(suite, uploads_now_and_then_reuse_their_staging_memory);
    add_test(suite, an_upload_larger_than_the_staging_memory_arrives_whole);
    add_test(suite, a_device_that_hangs_is_an_error_and_stop_does_not_wait_for_it);
}
