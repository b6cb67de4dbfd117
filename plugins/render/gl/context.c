// The OpenGL context: the window's, or one of our own from EGL. Learns what it can do, and words
// its errors.
#include "render_gl.h"

#include <dlfcn.h>
#include <epoxy/egl.h>
#include <stdlib.h>

#define DRIVER_ADVICE                                                                              \
    "install your graphics card's OpenGL driver, or libegl1, libgl1 and libgl1-mesa-dri to draw "  \
    "in software"

#define LOST "the device was lost; its driver has crashed or been reset"

bool is_still_there(context *gl, cadre_error *error) {
    gl->lost = gl->lost || (gl->tells_of_resets && glGetGraphicsResetStatusARB() != GL_NO_ERROR);
    return !gl->lost || cadre_fail(error, "OpenGL could not draw: " LOST);
}

bool succeeded(const char *what, cadre_error *error) {
    GLenum code = glGetError();
    if (code == GL_NO_ERROR) {
        return true;
    }
    // Several flags may be set, and a lost context never runs out of them.
    for (int i = 0; i < 8 && glGetError() != GL_NO_ERROR; i++) {
    }
    const char *cause = code == GL_OUT_OF_MEMORY  ? "out of graphics memory"
                        : code == GL_CONTEXT_LOST ? LOST
                                                  : "the driver refused";
    return cadre_fail(error, "OpenGL could not %s: %s (error 0x%x)", what, cause, code);
}

bool fits_device(const context *gl, uint32_t width, uint32_t height, cadre_error *error) {
    return (width <= gl->largest_picture && height <= gl->largest_picture) ||
           cadre_fail(error, "a picture of %u x %u pixels is past the device's limit of %u", width,
                      height, gl->largest_picture);
}

bool enter_context(context *gl, cadre_error *error) {
    if (gl->own.context && gl->depth == 0) {
        eglBindAPI(EGL_OPENGL_API);
        gl->displaced =
            (egl_binding){eglGetCurrentDisplay(), eglGetCurrentContext(),
                          eglGetCurrentSurface(EGL_DRAW), eglGetCurrentSurface(EGL_READ)};
        if (!eglMakeCurrent(gl->own.display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl->own.context)) {
            return cadre_fail(error,
                              "OpenGL could not draw off screen (EGL error 0x%x); it cannot on a "
                              "thread that has an OpenGL window on X11",
                              (unsigned)eglGetError());
        }
    }
    gl->depth++;
    return true;
}

void leave_context(context *gl) {
    if (--gl->depth == 0 && gl->own.context) {
        egl_binding back = gl->displaced;
        eglMakeCurrent(back.context ? back.display : gl->own.display, back.draw_surface,
                       back.read_surface, back.context);
    }
}

/// libepoxy aborts when it misses a library, so we look first.
static bool is_installed(void) {
    return epoxy_has_egl() &&
           (dlopen("libOpenGL.so.0", RTLD_LAZY) || dlopen("libGL.so.1", RTLD_LAZY));
}

/// The whole process shares a display, so it is never terminated.
static EGLDisplay open_display(void) {
    EGLDisplay display = EGL_NO_DISPLAY;
    EGLDeviceEXT device;
    EGLint count = 0;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless")) {
        display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    } else if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") &&
               eglQueryDevicesEXT(1, &device, &count) && count > 0) {
        display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    }
    return display && eglInitialize(display, NULL, NULL) ? display : EGL_NO_DISPLAY;
}

static bool create_own_context(egl_binding *own, bool debugging, cadre_error *error) {
    own->display = is_installed() ? open_display() : EGL_NO_DISPLAY;
    if (!own->display) {
        return cadre_fail(error, "OpenGL could not start: no driver draws without a window; %s",
                          DRIVER_ADVICE);
    }
    // clang-format off
    const EGLint wanted[] = {
        EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_KHR, EGL_LOSE_CONTEXT_ON_RESET_KHR,
        EGL_CONTEXT_MAJOR_VERSION, 4,
        EGL_CONTEXT_MINOR_VERSION, 1,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_CONTEXT_FLAGS_KHR, debugging ? EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR : 0,
        EGL_NONE,
    };
    // clang-format on
    // The first pair asks to hear of a lost device, which not every driver can tell.
    for (int first = 0; first <= 2 && !own->context && eglBindAPI(EGL_OPENGL_API); first += 2) {
        own->context =
            eglCreateContext(own->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted + first);
    }
    return own->context || cadre_fail(error, "there is no OpenGL 4.1; " DRIVER_ADVICE);
}

static void GLAPIENTRY hear_driver(GLenum source, GLenum type, GLuint id, GLenum severity,
                                   GLsizei length, const GLchar *text, const void *listener) {
    (void)type, (void)id, (void)length;
    const cadre_host *host = listener;
    if (source == GL_DEBUG_SOURCE_APPLICATION) {
        host->log(host, CADRE_LOG_NOTE, text);
    } else if (severity != GL_DEBUG_SEVERITY_NOTIFICATION) {
        cadre_warn(host, "OpenGL: %.*s", (int)strcspn(text, "\n"), text);
    }
}

static void listen_to_driver(const cadre_host *host) {
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
    glDebugMessageCallback(hear_driver, host);
    glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, 0,
                         GL_DEBUG_SEVERITY_NOTIFICATION, -1, "OpenGL's debug output is on");
}

static uint32_t limit_of(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return (uint32_t)value;
}

static void learn_limits(context *gl) {
    GLint viewport[2] = {0, 0};
    glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport);
    uint32_t alignment = limit_of(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT);
    gl->limits = (cadre_device_limits){{(uint32_t)viewport[0], (uint32_t)viewport[1]},
                                       limit_of(GL_MAX_TEXTURE_BUFFER_SIZE),
                                       alignment > 16 ? alignment : 16};
    uint32_t sampled = limit_of(GL_MAX_TEXTURE_SIZE), drawn = limit_of(GL_MAX_RENDERBUFFER_SIZE);
    gl->largest_picture = sampled < drawn ? sampled : drawn;
}

/// OpenGL does not say whether a device is software, so we go by its name.
static cadre_quality settle_quality(const char *device, bool best_quality) {
    bool software = false;
    for (const char *const *name = CADRE_NAMES("llvmpipe", "softpipe", "SwiftShader", "Software");
         *name; name++) {
        software = software || strstr(device, *name);
    }
    cadre_quality quality = cadre_quality_for(software, best_quality);
    float most = 1;
    if (epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic")) {
        glGetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, &most);
    }
    quality.anisotropy = cadre_min(quality.anisotropy, most);
    return quality;
}

static void set_lasting_state(const context *gl) {
    if (gl->exact_depth) {
        glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    }
    glDepthFunc(GL_GEQUAL);
    glClearDepth(0);
    glClearColor(0, 0, 0, 1);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDisable(GL_DITHER);
}

bool open_context(renderer *r, const cadre_render_target *target, cadre_error *error) {
    context *gl = &r->context;
    const char *asked = getenv("CADRE_GL_DEBUG");
    bool debugging = asked && *asked;
    gl->window = target->window;
    if ((!gl->window && !create_own_context(&gl->own, debugging, error)) ||
        !enter_context(gl, error)) {
        return false;
    }
    if (epoxy_gl_version() < 41 || (gl->window && !gl->window->swap)) {
        return cadre_fail(error, "the OpenGL renderer needs a window with an OpenGL 4.1 context");
    }
    gl->debugging = debugging && epoxy_has_gl_extension("GL_KHR_debug");
    if (gl->debugging) {
        listen_to_driver(r->store.host);
    }
    snprintf(gl->device, sizeof gl->device, "%s", (const char *)glGetString(GL_RENDERER));
    gl->tells_of_resets = epoxy_has_gl_extension("GL_ARB_robustness");
    gl->exact_depth = epoxy_has_gl_extension("GL_ARB_clip_control");
    learn_limits(gl);
    r->store.quality = settle_quality(gl->device, target->best_quality);
    set_lasting_state(gl);
    return true;
}

void close_context(renderer *r) {
    context *gl = &r->context;
    if (gl->depth > 0) {
        if (gl->debugging) {
            glDebugMessageCallback(NULL, NULL);
        }
        leave_context(gl);
    }
    if (gl->own.context) {
        eglDestroyContext(gl->own.display, gl->own.context);
    }
}
