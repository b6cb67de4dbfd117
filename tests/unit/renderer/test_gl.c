// The OpenGL renderer: what any renderer must do, and what it does when its driver fails it.
// libepoxy calls OpenGL through pointers, so a test can put functions of its own in their place.
#include "fixture.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stdlib.h>

const char tested_renderer[] = "render_gl";

START_TEST(it_needs_no_more_than_opengl_4_1) {
    setenv("MESA_GL_VERSION_OVERRIDE", "4.1", true);
    setenv("MESA_GLSL_VERSION_OVERRIDE", "410", true);
    setenv("MESA_EXTENSION_OVERRIDE", "-GL_ARB_clip_control -GL_EXT_texture_filter_anisotropic",
           true);
    epoxy_glClipControl = NULL;
    fixture *s = open_fixture(_i);
    s->views[0].camera.fov = 0.4f;
    s->views[0].environment.sun_colour = (cadre_vec3){0.5f, 0.5f, 0.5f};
    s->views[0].shadow_camera =
        (cadre_camera){{0, 0, 9}, {0, 0, 0, 1}, .height = 4, .far_plane = 20};
    cadre_mesh mesh = add_mesh(s, square());
    cadre_material none = {0};
    show(s, mesh, add_material(s, unlit(1, 0, 0)), at(0, 0.5f, 0.1f, 0.2f));
    show(s, mesh, none, at(0, 0, 0, 2));
    // One caster stands before the floor, and one behind it.
    s->casters[0] = *show(s, mesh, none, at(1, 0, 1, 1));
    s->casters[1] = *show(s, mesh, none, at(-1, 0, -1, 1));
    s->views[0].caster_count = s->views[0].opaque_count = 2;
    shoot(s);
    assert_colour(pixel_at(s, 0, 0.5f, 0.1f), 1, 0, 0);
    assert_grey(pixel_at(s, -0.5f, -0.5f, 0), 0.5f);
    assert_grey(pixel_at(s, 0.5f, -0.5f, 0), 0);
    close_fixture(s);
}
END_TEST

START_TEST(an_older_driver_is_refused_with_advice) {
    setenv("MESA_GL_VERSION_OVERRIDE", "3.3", true);
    fixture *s = load_fixture(tested_renderer);
    assert_refused(try_to_start(s, &error), "there is no OpenGL 4.1; install");
    assert_refused(s->renderer.draw(s->renderer.self, &s->frame, &error), "not been started");
    cadre_registry_destroy(s->registry);
    free(s);
}
END_TEST

static GLenum failure;

static GLenum GLAPIENTRY report_failure(void) {
    return failure;
}

static GLenum GLAPIENTRY report_reset_once(void) {
    static int calls;
    return calls++ == 0 ? GL_UNKNOWN_CONTEXT_RESET : GL_NO_ERROR;
}

START_TEST(a_lost_context_is_an_error_until_the_next_start) {
    fixture *s = open_fixture(false);
    cadre_renderer *r = &s->renderer;
    assert_draws_green(s);
    PFNGLGETERRORPROC real = epoxy_glGetError;
    epoxy_glGetError = report_failure;
    failure = GL_OUT_OF_MEMORY;
    cadre_mesh_desc mesh = square();
    assert_refused(r->create_mesh(r->self, &mesh, &error).id, "out of graphics memory");
    failure = GL_CONTEXT_LOST;
    assert_refused(r->draw(r->self, &s->frame, &error), "the device was lost");
    ck_assert(r->wait(r->self, UINT64_MAX));
    assert_refused(r->capture(r->self, &s->frame, s->pixels, &error), "the device was lost");
    epoxy_glGetError = real;
    epoxy_glGetGraphicsResetStatusARB = report_reset_once;
    for (int frame = 0; frame < 2; frame++) {
        assert_refused(r->draw(r->self, &s->frame, &error), "the device was lost");
    }
    r->stop(r->self);
    start_fixture(s, NULL, false);
    assert_draws_green(s);
    close_fixture(s);
}
END_TEST

static GLsync fences[2]; ///< The last frame's, and the one's before.
static PFNGLFENCESYNCPROC real_fence;
static PFNGLCLIENTWAITSYNCPROC real_wait;
static uint32_t waits;

static GLsync GLAPIENTRY remember_fence(GLenum condition, GLbitfield flags) {
    fences[1] = fences[0];
    return fences[0] = real_fence(condition, flags);
}

static GLenum GLAPIENTRY check_wait(GLsync fence, GLbitfield flags, GLuint64 timeout) {
    ck_assert_msg(!fences[1] || fence == fences[1], "it waits for the frame that it just drew");
    waits++;
    return real_wait(fence, flags, timeout);
}

START_TEST(a_steady_frame_allocates_nothing_overlaps_the_last_and_is_timed) {
    fixture *s = open_fixture(false);
    show_green_square(s);
    for (int i = 0; i < 4; i++) {
        draw(s);
    }
    uint64_t allocations = s->allocations;
    real_fence = epoxy_glFenceSync;
    real_wait = epoxy_glClientWaitSync;
    epoxy_glFenceSync = remember_fence;
    epoxy_glClientWaitSync = check_wait;
    // Any of these would stall.
    epoxy_glFinish = NULL;
    epoxy_glReadPixels = NULL;
    epoxy_glBufferData = NULL;
    for (int i = 0; i < 20; i++) {
        draw(s);
    }
    ck_assert_uint_eq(waits, 20);
    ck_assert_uint_eq(s->allocations, allocations);
    ck_assert_uint_gt(describe(s).gpu_ns, 0);
    close_fixture(s);
}
END_TEST

static PFNEGLGETPLATFORMDISPLAYEXTPROC real_display;

static EGLDisplay EGLAPIENTRY deny_surfaceless(EGLenum platform, void *native,
                                               const EGLint *attributes) {
    if (platform == EGL_PLATFORM_SURFACELESS_MESA) {
        return EGL_NO_DISPLAY;
    }
    return real_display(platform, native, attributes);
}

START_TEST(a_device_is_found_without_the_surfaceless_platform_and_by_its_name) {
    fixture *s = open_fixture(false);
    s->renderer.stop(s->renderer.self);
    real_display = epoxy_eglGetPlatformDisplayEXT;
    epoxy_eglGetPlatformDisplayEXT = deny_surfaceless;
    start_fixture(s, NULL, false);
    assert_draws_green(s);
    cadre_renderer_info found = describe(s);
    s->renderer.stop(s->renderer.self);

    s->target.device = "an abacus";
    assert_refused(try_to_start(s, &error), found.device);
    s->target.device = found.device + 1;
    start_fixture(s, NULL, false);
    close_fixture(s);
}
END_TEST

static void count_swap(void *swaps) {
    ++*(int *)swaps;
}

/// Makes a context current whose back buffer is a pbuffer of 64 x 64 pixels.
static EGLDisplay open_back_buffer(EGLint samples) {
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    ck_assert(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    // clang-format off
    const EGLint format[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                             EGL_ALPHA_SIZE, 8, EGL_SAMPLES, samples, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 1, EGL_NONE};
    // clang-format on
    const EGLint size[] = {EGL_WIDTH, 64, EGL_HEIGHT, 64, EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    ck_assert(eglChooseConfig(display, format, &config, 1, &count) && count == 1);
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    ck_assert(eglMakeCurrent(display, surface, surface,
                             eglCreateContext(display, config, EGL_NO_CONTEXT, version)));
    return display;
}

START_TEST(a_window_shows_the_picture_upright_even_if_the_driver_multisamples_it) {
    fixture *s = load_fixture(tested_renderer);
    EGLDisplay display = open_back_buffer(_i ? 4 : 0);
    GLint multisampled = 0;
    glGetIntegerv(GL_SAMPLE_BUFFERS, &multisampled);
    ck_assert_int_eq(multisampled, _i);
    int swaps = 0;
    cadre_window window = {sizeof window, .platform = &swaps, .swap = count_swap};
    start_fixture(s, &window, false);
    show(s, add_mesh(s, square()), add_material(s, unlit(0.2f, 1, 0)), at(-1, 1, 0, 1));
    draw(s);
    draw(s);
    ck_assert_int_eq(swaps, 2);

    // OpenGL's first row is the lowest.
    glReadPixels(0, 0, 64, 64, GL_RGBA, GL_UNSIGNED_BYTE, s->pixels);
    assert_colour(pixel(s, 31, 32), 0.2f, 1, 0);
    assert_grey(pixel(s, 32, 32), 0);
    assert_grey(pixel(s, 31, 31), 0);
    close_fixture(s);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
}
END_TEST

static PFNGLGETSTRINGPROC real_string;

static const GLubyte *GLAPIENTRY name_a_card(GLenum name) {
    return name == GL_RENDERER ? (const GLubyte *)"A Card" : real_string(name);
}

START_TEST(what_was_prepared_is_drawn_without_compiling) {
    fixture *s = open_fixture(false);
    s->renderer.stop(s->renderer.self);
    real_string = epoxy_glGetString;
    epoxy_glGetString = name_a_card;
    start_fixture(s, NULL, false);
    prepare_a_square(s);
    epoxy_glLinkProgram = NULL;
    draw_the_square_every_way(s);
    ck_assert(!describe(s).software);
    close_fixture(s);
}
END_TEST

static GLenum GLAPIENTRY never_finish(GLsync fence, GLbitfield flags, GLuint64 timeout) {
    (void)fence, (void)flags;
    ck_assert_uint_lt(timeout / 1000000000, 3600);
    return GL_TIMEOUT_EXPIRED;
}

START_TEST(a_device_that_hangs_is_an_error) {
    fixture *s = open_fixture(false);
    s->frame.view_count = 0;
    draw(s);
    draw(s);
    epoxy_glClientWaitSync = never_finish;
    ck_assert(!s->renderer.wait(s->renderer.self, 0));
    assert_refused(s->renderer.draw(s->renderer.self, &s->frame, &error), "stopped answering");
    close_fixture(s);
}
END_TEST

void add_tests(Suite *suite) {
    add_drawing_tests(suite);
    add_loop_test(suite, it_needs_no_more_than_opengl_4_1, 2);
    add_test(suite, an_older_driver_is_refused_with_advice);
    add_test(suite, a_lost_context_is_an_error_until_the_next_start);
    add_test(suite, a_steady_frame_allocates_nothing_overlaps_the_last_and_is_timed);
    add_test(suite, a_device_is_found_without_the_surfaceless_platform_and_by_its_name);
    add_loop_test(suite, a_window_shows_the_picture_upright_even_if_the_driver_multisamples_it, 2);
    add_test(suite, what_was_prepared_is_drawn_without_compiling);
    add_test(suite, a_device_that_hangs_is_an_error);
}
