// Opens the context, learns what it can do, and words its errors.
#include "context.h"

#include <cadre/device_choice.h>

#include <stdlib.h>

#define LOST "the device was lost; its driver has crashed or been reset"

bool is_still_there(gl_context *gl, cadre_error *error) {
    if (!gl->lost && gl->tells_of_resets) {
        gl->lost = glGetGraphicsResetStatusARB() != GL_NO_ERROR;
    }
    if (gl->lost) {
        return cadre_fail(error, "OpenGL could not draw: " LOST);
    }
    return true;
}

static const char *explain(GLenum code) {
    switch (code) {
    case GL_OUT_OF_MEMORY:
        return "out of graphics memory";
    case GL_CONTEXT_LOST:
        return LOST;
    default:
        return "the driver refused";
    }
}

bool succeeded(const char *what, cadre_error *error) {
    GLenum code = glGetError();
    if (code == GL_NO_ERROR) {
        return true;
    }
    // Several flags may be set, and a lost context never runs out of them.
    for (int i = 0; i < 8 && glGetError() != GL_NO_ERROR; i++) {
    }
    return cadre_fail(error, "OpenGL could not %s: %s (error 0x%x)", what, explain(code), code);
}

bool fits_device(const gl_context *gl, uint32_t width, uint32_t height, cadre_error *error) {
    if (width > gl->largest_picture || height > gl->largest_picture) {
        return cadre_fail(error, "a picture of %u x %u pixels is past the device's limit of %u",
                          width, height, gl->largest_picture);
    }
    return true;
}

void bind_texture(GLenum unit, GLenum kind, GLuint name) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(kind, name);
}

bool enter_context(gl_context *gl, cadre_error *error) {
    if (gl->own.context && gl->depth == 0 && !bind_egl_context(&gl->own, &gl->displaced, error)) {
        return false;
    }
    gl->depth++;
    return true;
}

void leave_context(gl_context *gl) {
    if (--gl->depth == 0 && gl->own.context) {
        unbind_egl_context(&gl->own, &gl->displaced);
    }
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

static void learn_limits(gl_context *gl) {
    GLint viewport[2] = {0, 0};
    glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport);
    uint32_t alignment = limit_of(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT);
    gl->limits = (cadre_device_limits){{(uint32_t)viewport[0], (uint32_t)viewport[1]},
                                       limit_of(GL_MAX_TEXTURE_BUFFER_SIZE),
                                       alignment > 16 ? alignment : 16};
    uint32_t sampled = limit_of(GL_MAX_TEXTURE_SIZE), drawn = limit_of(GL_MAX_RENDERBUFFER_SIZE);
    gl->largest_picture = sampled < drawn ? sampled : drawn;
}

static cadre_quality settle_quality(const char *device, bool best_quality) {
    cadre_quality quality = cadre_quality_for(is_software(device), best_quality);
    float most = 1;
    if (epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic")) {
        glGetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, &most);
    }
    quality.anisotropy = cadre_min(quality.anisotropy, most);
    return quality;
}

static void set_lasting_state(const gl_context *gl) {
    if (gl->exact_depth) {
        glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    }
    glDepthFunc(GL_GEQUAL);
    glClearDepth(0);
    glClearColor(0, 0, 0, 1);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDisable(GL_DITHER);
}

bool open_context(gl_context *gl, const cadre_host *host, const cadre_render_target *target,
                  cadre_error *error) {
    const char *asked = getenv("CADRE_GL_DEBUG");
    bool debugging = asked && *asked;
    gl->host = host;
    gl->window = target->window;
    if (!gl->window && !create_egl_context(&gl->own, target->device, debugging, error)) {
        return false;
    }
    if (!enter_context(gl, error)) {
        return false;
    }
    if (epoxy_gl_version() < 41 || (gl->window && !gl->window->swap)) {
        return cadre_fail(error, "the OpenGL renderer needs a window with an OpenGL 4.1 context");
    }
    gl->debugging = debugging && epoxy_has_gl_extension("GL_KHR_debug");
    if (gl->debugging) {
        listen_to_driver(host);
    }
    snprintf(gl->device, sizeof gl->device, "%s", (const char *)glGetString(GL_RENDERER));
    if (gl->window && !cadre_device_is_wanted(target->device, 0, gl->device)) {
        return cadre_fail(error,
                          "OpenGL has no device \"%s\" for a window: 0 is %s; only the driver can "
                          "choose another, as Mesa does with DRI_PRIME=1",
                          target->device, gl->device);
    }
    gl->tells_of_resets = epoxy_has_gl_extension("GL_ARB_robustness");
    gl->exact_depth = epoxy_has_gl_extension("GL_ARB_clip_control");
    learn_limits(gl);
    gl->quality = settle_quality(gl->device, target->best_quality);
    set_lasting_state(gl);
    return true;
}

void close_context(gl_context *gl) {
    if (gl->depth > 0) {
        if (gl->debugging) {
            glDebugMessageCallback(NULL, NULL);
        }
        leave_context(gl);
    }
    destroy_egl_context(&gl->own);
}
