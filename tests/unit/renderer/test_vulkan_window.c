// The Vulkan renderer in a real window, on an X server of the test's own.
#include "fixture.h"
#include "shim.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

const char tested_renderer[] = "render_vulkan";

typedef struct {
    pid_t server;
    Display *display;
    cadre_window window;
    shim *device;
    fixture *s;
} desktop;

static Display *start_server(pid_t *server) {
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    *server = fork();
    if (*server == 0) {
        char descriptor[16];
        snprintf(descriptor, sizeof descriptor, "%d", ends[1]);
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        execlp("Xvfb", "Xvfb", "-displayfd", descriptor, "-screen", "0", "800x600x24", "-nolisten",
               "tcp", "-extension", "GLX", NULL);
        _exit(1);
    }
    close(ends[1]);
    char name[16] = ":";
    FILE *answer = fdopen(ends[0], "r");
    ck_assert_msg(answer && fscanf(answer, "%8s", name + 1) == 1, "Xvfb did not start");
    fclose(answer);
    XInitThreads();
    Display *display = XOpenDisplay(name);
    ck_assert_ptr_nonnull(display);
    return display;
}

static void open_desktop(desktop *d, bool best_quality, bool awkward) {
    d->display = start_server(&d->server);
    Window handle =
        XCreateSimpleWindow(d->display, DefaultRootWindow(d->display), 0, 0, 64, 64, 0, 0, 0);
    XMapWindow(d->display, handle);
    XSync(d->display, False);
    d->window = (cadre_window){sizeof d->window, CADRE_SYSTEM_X11, d->display, .handle = handle};
    d->device = load_shim();
    d->device->awkward = awkward;
    d->s = load_fixture(tested_renderer);
    start_fixture(d->s, &d->window, best_quality);
    show(d->s, add_mesh(d->s, square()), add_material(d->s, unlit(1, 1, 1)), at(0, 0, 0, 999));
}

static void close_desktop(desktop *d) {
    close_fixture(d->s);
    XCloseDisplay(d->display);
    kill(d->server, SIGTERM);
    waitpid(d->server, NULL, 0);
}

static void resize_window(desktop *d, uint32_t width, uint32_t height) {
    XResizeWindow(d->display, d->window.handle, width, height);
    XSync(d->display, False);
}

/// Draws one frame in a new colour, and waits for it to reach the window's last pixel.
static void assert_frame_appears(desktop *d, float red) {
    d->s->instances[0].tint[0] = (uint16_t)(red * 65535);
    d->s->instances[0].tint[2] = 0;
    draw(d->s);
    XWindowAttributes window;
    XGetWindowAttributes(d->display, d->window.handle, &window);
    uint8_t seen[4] = {0, 0, 0, 255};
    for (int tries = 0; tries < 2000 && !shows(seen, red, 1, 0); tries++) {
        usleep(tries ? 5000 : 0);
        XImage *corner = XGetImage(d->display, d->window.handle, window.width - 1,
                                   window.height - 1, 1, 1, AllPlanes, ZPixmap);
        for (int i = 0; i < 3; i++) {
            seen[i] = (uint8_t)(XGetPixel(corner, 0, 0) >> (16 - 8 * i));
        }
        XDestroyImage(corner);
    }
    assert_colour(seen, red, 1, 0);
}

START_TEST(the_window_and_a_capture_show_the_same_colour) {
    desktop d;
    open_desktop(&d, _i == 1, _i == 2);
    assert_frame_appears(&d, 0.2f);
    // Another renderer, which has no window, must not take away this one's functions.
    close_fixture(open_fixture(false));
    ck_assert(d.s->renderer.wait(d.s->renderer.self, UINT64_MAX));
    shoot(d.s);
    assert_colour(pixel(d.s, 63, 63), 0.2f, 1, 0);
    assert_frame_appears(&d, 0.7f);
    close_desktop(&d);
}
END_TEST

START_TEST(a_hundred_resizes_each_reach_the_window) {
    desktop d;
    open_desktop(&d, false, false);
    for (uint32_t i = 0; i < 100; i++) {
        uint32_t width = 1 + i * 37 % 300, height = 1 + i * 53 % 200;
        if (i % 3 == 0) {
            d.s->renderer.wait(d.s->renderer.self, 0);
        }
        resize_window(&d, width, height);
        if (i % 2) {
            draw(d.s); // The news of a resize comes late.
        }
        resize(d.s, width, height);
        assert_frame_appears(&d, i % 2 ? 0.1f : 0.9f);
    }
    close_desktop(&d);
}
END_TEST

START_TEST(a_suboptimal_swapchain_is_made_again_only_when_that_may_help) {
    desktop d;
    open_desktop(&d, false, false);
    shim_fault *step = _i ? &d.device->present : &d.device->acquire;
    draw(d.s);
    uint32_t swapchains = d.device->swapchains;
    // Mesa calls each new swapchain suboptimal from its second frame on, on some desktops.
    for (int i = 0; i < 20; i++) {
        *step = (shim_fault){VK_SUBOPTIMAL_KHR, i % 2 == 0};
        assert_frame_appears(&d, i % 2 ? 0.9f : 0.1f);
    }
    ck_assert_uint_eq(d.device->swapchains, swapchains + 1);

    // After a long calm it is news again.
    for (int i = 0; i < 120; i++) {
        draw(d.s);
    }
    *step = (shim_fault){VK_SUBOPTIMAL_KHR, 1};
    assert_frame_appears(&d, 0.1f);
    assert_frame_appears(&d, 0.9f);
    ck_assert_uint_eq(d.device->swapchains, swapchains + 2);

    // A resize always is.
    resize_window(&d, 90, 70);
    *step = (shim_fault){VK_SUBOPTIMAL_KHR, 1};
    draw(d.s);
    assert_frame_appears(&d, 0.5f);
    close_desktop(&d);
}
END_TEST

START_TEST(an_out_of_date_swapchain_is_made_again_once) {
    desktop d;
    open_desktop(&d, false, false);
    for (int i = 0; i < 4; i++) {
        draw(d.s);
        uint32_t swapchains = d.device->swapchains;
        *(i & 1 ? &d.device->present : &d.device->acquire) =
            (shim_fault){VK_ERROR_OUT_OF_DATE_KHR, 1};
        if (i & 2) {
            ck_assert(d.s->renderer.wait(d.s->renderer.self, UINT64_MAX));
        }
        assert_frame_appears(&d, 0.1f);
        assert_frame_appears(&d, 0.9f);
        ck_assert_uint_eq(d.device->swapchains, swapchains + 1);
    }

    d.device->acquire = (shim_fault){VK_ERROR_OUT_OF_DATE_KHR, 1000};
    draw(d.s);
    ck_assert_uint_gt(d.device->acquire.count, 990);
    d.device->acquire = (shim_fault){VK_ERROR_SURFACE_LOST_KHR, 1};
    assert_refused(d.s->renderer.draw(d.s->renderer.self, &d.s->frame, &error), "window was lost");
    close_desktop(&d);
}
END_TEST

START_TEST(wait_is_false_while_the_display_has_no_image_to_give) {
    desktop d;
    open_desktop(&d, false, false);
    cadre_renderer *r = &d.s->renderer;
    draw(d.s);
    d.device->acquire = (shim_fault){VK_TIMEOUT, 2};
    ck_assert(!r->wait(r->self, UINT64_MAX));
    uint32_t presents = d.device->presents;
    draw(d.s);
    ck_assert_uint_eq(d.device->presents, presents);
    ck_assert(r->wait(r->self, UINT64_MAX));
    ck_assert(r->wait(r->self, 0));
    assert_frame_appears(&d, 0.5f);
    close_desktop(&d);
}
END_TEST

START_TEST(a_device_that_is_lost_at_any_step_is_an_error_and_no_hang) {
    desktop d;
    open_desktop(&d, false, false);
    cadre_renderer *r = &d.s->renderer;
    shim_fault *steps[] = {&d.device->acquire, &d.device->wait, &d.device->submit,
                           &d.device->present};
    for (uint32_t i = 0; i < CADRE_COUNT(steps); i++) {
        draw(d.s);
        uint32_t stalls = d.device->stalls;
        for (int frame = 0; frame < 4; frame++) {
            draw(d.s);
        }
        ck_assert_uint_eq(d.device->stalls, stalls);
        *steps[i] = (shim_fault){VK_ERROR_DEVICE_LOST, UINT32_MAX};
        ck_assert(r->wait(r->self, UINT64_MAX));
        assert_refused(r->draw(r->self, &d.s->frame, &error), "the device was lost");
        r->stop(r->self);
        steps[i]->count = 0;
        start_fixture(d.s, &d.window, false);
    }
    close_desktop(&d);
}
END_TEST

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

START_TEST(a_window_with_no_area_is_paced_and_then_resumes) {
    static const uint32_t sizes[][2] = {{0, 0}, {120, 0}, {120, 90}};
    desktop d;
    open_desktop(&d, false, false);
    assert_frame_appears(&d, 0.9f);
    shim before = *d.device;
    d.device->minimised = true;
    for (uint32_t i = 0; i < CADRE_COUNT(sizes); i++) {
        resize(d.s, sizes[i][0], sizes[i][1]);
        split_in_four(d.s);
        double began = seconds();
        for (int frame = 0; frame < 4; frame++) {
            draw(d.s);
        }
        // A lower bound holds on the slowest machine.
        ck_assert_double_gt(seconds() - began, 3 / 70.0);
    }
    ck_assert(d.device->presents == before.presents && d.device->swapchains == before.swapchains);
    d.device->minimised = false;
    for (uint32_t large = 0; large < 2; large++) {
        resize_window(&d, large ? 800 : 1, large ? 600 : 1);
        resize(d.s, large ? 800 : 1, large ? 600 : 1);
        split_in_four(d.s);
        assert_frame_appears(&d, large ? 0.6f : 0.1f);
    }
    close_desktop(&d);
}
END_TEST

static void restart(desktop *d) {
    d->s->renderer.stop(d->s->renderer.self);
    start_fixture(d->s, &d->window, false);
    clear(d->s);
    show(d->s, add_mesh(d->s, square()), add_material(d->s, unlit(1, 1, 1)), at(0, 0, 0, 999));
}

START_TEST(a_device_that_fails_to_start_gives_way_to_the_next) {
    static const shim_adapter hybrid[] = {
        {"Last", VK_PHYSICAL_DEVICE_TYPE_CPU, .vendor = 1},
        {"Asleep", VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, .cannot_open = true},
        {"Unwired", VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, .cannot_make_swapchains = true},
    };
    desktop d;
    open_desktop(&d, false, false);
    d.s->renderer.stop(d.s->renderer.self);
    d.device->adapters = hybrid;
    d.device->adapter_count = CADRE_COUNT(hybrid);
    d.s->target.device = "Unwired";
    assert_refused(try_to_start(d.s, &error), "Unwired: Vulkan could not make a swapchain");
    ck_assert_uint_eq(d.device->live_allocations, 0);

    d.s->target.device = NULL;
    restart(&d);
    ck_assert_ptr_nonnull(strstr(d.s->warning, "drawing on Last; Unwired: "));
    d.s->warning[0] = 0;
    assert_frame_appears(&d, 0.5f);
    close_desktop(&d);
}
END_TEST

START_TEST(frames_wait_for_the_display_unless_vsync_is_off_or_wayland_could_block) {
    desktop d;
    open_desktop(&d, false, false);
    ck_assert_int_eq(d.device->present_mode, VK_PRESENT_MODE_FIFO_KHR);
    ck_assert_uint_eq(d.device->images, 2);

    d.s->target.no_vsync = true;
    restart(&d);
    ck_assert_int_eq(d.device->present_mode, VK_PRESENT_MODE_IMMEDIATE_KHR);
    d.device->only_fifo = true;
    restart(&d);
    ck_assert_int_eq(d.device->present_mode, VK_PRESENT_MODE_FIFO_KHR);

    d.s->target.no_vsync = d.device->only_fifo = false;
    d.device->fakes_wayland = true;
    d.window.system = CADRE_SYSTEM_WAYLAND;
    restart(&d);
    ck_assert_int_eq(d.device->present_mode, VK_PRESENT_MODE_MAILBOX_KHR);
    assert_frame_appears(&d, 0.5f);
    close_desktop(&d);
}
END_TEST

START_TEST(a_frame_begins_once_the_last_is_on_the_screen_unless_frames_are_slow) {
    desktop d;
    open_desktop(&d, false, false);
    cadre_renderer *r = &d.s->renderer;
    d.device->has_present_wait = true;
    restart(&d);
    // Every frame is quick for the first display, and slow for the second.
    for (uint32_t queued = 0; queued < 2; queued++) {
        d.window.refresh_rate = queued ? 1e9f : 1e-3f;
        draw(d.s);
        draw(d.s);
        ck_assert(r->wait(r->self, UINT64_MAX));
        ck_assert_uint_eq(d.device->awaited_id, d.device->presented_id - queued);
    }

    // A hidden window shows no frame, and the game goes on.
    draw(d.s);
    d.device->present_wait = (shim_fault){VK_TIMEOUT, UINT32_MAX};
    ck_assert(!r->wait(r->self, 0));
    assert_frame_appears(&d, 0.1f);
    assert_frame_appears(&d, 0.9f);
    close_desktop(&d);
}
END_TEST

START_TEST(an_image_that_never_comes_free_is_given_up_with_its_swapchain) {
    desktop d;
    open_desktop(&d, false, false);
    cadre_renderer *r = &d.s->renderer;
    draw(d.s);
    shim before = *d.device;
    d.device->image_wait = (shim_fault){VK_TIMEOUT, UINT32_MAX};
    draw(d.s);
    for (int tries = 0; !r->wait(r->self, UINT64_MAX); tries++) {
        ck_assert_int_lt(tries, 20);
    }
    draw(d.s);
    ck_assert_uint_eq(d.device->presents, before.presents);
    ck_assert_uint_eq(d.device->swapchains, before.swapchains + 1);
    d.device->image_wait.count = 0;
    assert_frame_appears(&d, 0.5f);
    close_desktop(&d);
}
END_TEST

void add_tests(Suite *suite) {
    add_loop_test(suite, the_window_and_a_capture_show_the_same_colour, 3);
    add_test(suite, a_hundred_resizes_each_reach_the_window);
    add_loop_test(suite, a_suboptimal_swapchain_is_made_again_only_when_that_may_help, 2);
    add_test(suite, an_out_of_date_swapchain_is_made_again_once);
    add_test(suite, wait_is_false_while_the_display_has_no_image_to_give);
    add_test(suite, a_device_that_is_lost_at_any_step_is_an_error_and_no_hang);
    add_test(suite, a_window_with_no_area_is_paced_and_then_resumes);
    add_test(suite, a_device_that_fails_to_start_gives_way_to_the_next);
    add_test(suite, frames_wait_for_the_display_unless_vsync_is_off_or_wayland_could_block);
    add_test(suite, a_frame_begins_once_the_last_is_on_the_screen_unless_frames_are_slow);
    add_test(suite, an_image_that_never_comes_free_is_given_up_with_its_swapchain);
}
