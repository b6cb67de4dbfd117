// An OpenGL context of our own, from EGL, for drawing without a window.
#pragma once

#include <cadre/error.h>

typedef struct {
    void *display, *context, *draw_surface, *read_surface;
} egl_binding;

/// `wanted` is as cadre_render_target's `device`. Without it, a graphics card comes before
/// software.
bool create_egl_context(egl_binding *own, const char *wanted, bool debugging, cadre_error *error);

/// Accepts zero.
void destroy_egl_context(egl_binding *own);

/// Makes it current on this thread, and says what was current before.
bool bind_egl_context(const egl_binding *own, egl_binding *displaced, cadre_error *error);
void unbind_egl_context(const egl_binding *own, const egl_binding *displaced);

/// OpenGL does not say whether a device is software, so we go by its name.
bool is_software(const char *device);
