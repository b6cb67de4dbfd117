// Tries the displays that need no window system: Mesa's surfaceless one, and one for each device.
#include "egl.h"

#include <cadre/device_choice.h>
#include <os/graphics_drivers.h>

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stdlib.h>
#include <string.h>

#define DRIVER_ADVICE                                                                              \
    "install your graphics card's OpenGL driver, or libegl1, libgl1 and libgl1-mesa-dri to draw "  \
    "in software"

enum {
    MAX_DEVICES = 32
};

bool is_software(const char *device) {
    static const char *const names[] = {"llvmpipe", "softpipe", "SwiftShader", "Software"};
    for (uint32_t i = 0; i < CADRE_COUNT(names); i++) {
        if (strstr(device, names[i])) {
            return true;
        }
    }
    return false;
}

bool bind_egl_context(const egl_binding *own, egl_binding *displaced, cadre_error *error) {
    eglBindAPI(EGL_OPENGL_API);
    *displaced = (egl_binding){eglGetCurrentDisplay(), eglGetCurrentContext(),
                               eglGetCurrentSurface(EGL_DRAW), eglGetCurrentSurface(EGL_READ)};
    if (!eglMakeCurrent(own->display, EGL_NO_SURFACE, EGL_NO_SURFACE, own->context)) {
        return cadre_fail(error,
                          "OpenGL could not draw off screen (EGL error 0x%x); it cannot on a "
                          "thread that has an OpenGL window on X11",
                          (unsigned)eglGetError());
    }
    return true;
}

void unbind_egl_context(const egl_binding *own, const egl_binding *displaced) {
    eglMakeCurrent(displaced->context ? displaced->display : own->display, displaced->draw_surface,
                   displaced->read_surface, displaced->context);
}

/// The whole process shares a display, so it is never terminated.
void destroy_egl_context(egl_binding *own) {
    if (own->context) {
        eglDestroyContext(own->display, own->context);
    }
    *own = (egl_binding){0};
}

static EGLContext create_context(EGLDisplay display, bool debugging) {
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
    if (!eglBindAPI(EGL_OPENGL_API)) {
        return EGL_NO_CONTEXT;
    }
    // The first pair asks to hear of a lost device, which not every driver can tell.
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
    return context ? context
                   : eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted + 2);
}

typedef struct {
    const char *wanted;
    bool debugging;
    egl_binding best;
    bool settled;        ///< No other display could be better.
    cadre_error others;  ///< The devices that work, but are not the one wanted.
    cadre_error failure; ///< Why the last display that had a driver would not do.
} display_search;

/// On failure, `opened` may still need to be destroyed.
static bool open_display(display_search *search, egl_binding *opened, char *name, size_t size) {
    if (!opened->display || !eglInitialize(opened->display, NULL, NULL)) {
        return false;
    }
    opened->context = create_context(opened->display, search->debugging);
    if (!opened->context) {
        return cadre_fail(&search->failure, "there is no OpenGL 4.1; " DRIVER_ADVICE);
    }
    egl_binding displaced;
    if (!bind_egl_context(opened, &displaced, &search->failure)) {
        return false;
    }
    snprintf(name, size, "%s", (const char *)glGetString(GL_RENDERER));
    unbind_egl_context(opened, &displaced);
    return true;
}

static void try_display(display_search *search, EGLDisplay display, uint32_t number) {
    egl_binding opened = {.display = display};
    char name[256];
    if (!open_display(search, &opened, name, sizeof name)) {
        destroy_egl_context(&opened);
        return;
    }
    if (!cadre_device_is_wanted(search->wanted, number, name)) {
        const char *before = search->others.message;
        cadre_fail(&search->others, "%s%s%u is %s", before, *before ? "; " : "", number, name);
        destroy_egl_context(&opened);
        return;
    }
    destroy_egl_context(&search->best);
    search->best = opened;
    search->settled = search->wanted || !is_software(name) || getenv("LIBGL_ALWAYS_SOFTWARE");
}

static bool has_platform(const char *extension) {
    return epoxy_has_egl_extension(EGL_NO_DISPLAY, extension);
}

static bool is_software_device(EGLDeviceEXT device) {
    const char *extensions = eglQueryDeviceStringEXT(device, EGL_EXTENSIONS);
    return extensions && epoxy_extension_in_string(extensions, "EGL_MESA_device_software");
}

static void try_displays(display_search *search) {
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    bool has_devices = has_platform("EGL_EXT_platform_device");
    // This one is the system's own choice, and obeys DRI_PRIME. But it has no number of its own.
    if (has_platform("EGL_MESA_platform_surfaceless") && !(search->wanted && has_devices)) {
        try_display(search, eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL), 0);
    }
    if (search->settled || !has_devices || !eglQueryDevicesEXT(MAX_DEVICES, devices, &count)) {
        return;
    }
    for (EGLint i = 0; i < count && !search->settled; i++) {
        if (!search->best.context || !is_software_device(devices[i])) {
            try_display(search, eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL),
                        (uint32_t)i);
        }
    }
}

/// libepoxy aborts when it misses a library, so we look first.
static bool is_installed(void) {
    return epoxy_has_egl() && (cadre_load_graphics_library("libOpenGL.so.0") ||
                               cadre_load_graphics_library("libGL.so.1"));
}

bool create_egl_context(egl_binding *own, const char *wanted, bool debugging, cadre_error *error) {
    display_search search = {
        .wanted = wanted && *wanted ? wanted : NULL,
        .debugging = debugging,
        .failure = {"OpenGL could not start: no driver draws without a window; " DRIVER_ADVICE},
    };
    if (is_installed()) {
        try_displays(&search);
    }
    *own = search.best;
    if (own->context) {
        return true;
    }
    if (search.others.message[0]) {
        return cadre_fail(error, "OpenGL has no device \"%s\": %s", wanted, search.others.message);
    }
    *error = search.failure;
    return false;
}
