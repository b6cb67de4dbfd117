// Makes, clears and resolves the framebuffers.
#include "targets.h"

static bool is_complete(const char *what, cadre_error *error) {
    if (!succeeded(what, error)) {
        return false;
    }
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        return cadre_fail(error, "OpenGL could not %s: the driver lacks its format", what);
    }
    return true;
}

static void clear_whole(GLuint framebuffer, GLbitfield images) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glDisable(GL_SCISSOR_TEST);
    glDepthMask(GL_TRUE);
    glClear(images);
}

static GLuint begin_framebuffer(void) {
    GLuint made;
    glGenFramebuffers(1, &made);
    glBindFramebuffer(GL_FRAMEBUFFER, made);
    return made;
}

void destroy_shadow_map(shadow_map *map) {
    glDeleteFramebuffers(1, &map->framebuffer);
    glDeleteTextures(1, &map->depth);
    *map = (shadow_map){0};
}

static bool create_shadow_map(shadow_map *map, GLsizei size, cadre_error *error) {
    glGenTextures(1, &map->depth);
    bind_texture(UNIT_SHADOW_MAP, GL_TEXTURE_2D, map->depth);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, size, size, 0, GL_DEPTH_COMPONENT,
                 GL_FLOAT, NULL);
    map->framebuffer = begin_framebuffer();
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, map->depth, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    if (!is_complete("make a shadow map", error)) {
        destroy_shadow_map(map);
        return false;
    }
    return true;
}

bool begin_shadow_map(const gl_context *gl, shadow_map *map, cadre_error *error) {
    GLsizei size = (GLsizei)gl->quality.shadow_size;
    if (!map->framebuffer && !create_shadow_map(map, size, error)) {
        return false;
    }
    clear_whole(map->framebuffer, GL_DEPTH_BUFFER_BIT);
    glViewport(0, 0, size, size);
    return true;
}

void destroy_picture(picture_target *picture) {
    glDeleteFramebuffers(1, &picture->drawn);
    glDeleteFramebuffers(1, &picture->resolved);
    glDeleteRenderbuffers(1, &picture->depth);
    glDeleteRenderbuffers(1, &picture->multisampled);
    glDeleteTextures(1, &picture->colour);
    *picture = (picture_target){0};
}

static GLuint attach_renderbuffer(const picture_target *picture, GLenum attachment, GLenum format,
                                  uint32_t samples) {
    GLuint made;
    glGenRenderbuffers(1, &made);
    glBindRenderbuffer(GL_RENDERBUFFER, made);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? (GLsizei)samples : 0, format,
                                     (GLsizei)picture->width, (GLsizei)picture->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, made);
    return made;
}

static GLuint attach_texture(const picture_target *picture) {
    GLuint made;
    glGenTextures(1, &made);
    bind_texture(UNIT_PICTURE, GL_TEXTURE_2D, made);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, (GLsizei)picture->width,
                 (GLsizei)picture->height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBindTexture(GL_TEXTURE_2D, 0);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, made, 0);
    return made;
}

static bool create_picture(picture_target *picture, uint32_t samples, cadre_error *error) {
    if (samples > 1) {
        picture->resolved = begin_framebuffer();
        picture->colour = attach_texture(picture);
        picture->drawn = begin_framebuffer();
        picture->multisampled =
            attach_renderbuffer(picture, GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, samples);
    } else {
        picture->drawn = begin_framebuffer();
        picture->colour = attach_texture(picture);
    }
    picture->depth =
        attach_renderbuffer(picture, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, samples);
    return is_complete("make a picture", error);
}

bool begin_picture(const gl_context *gl, picture_target *picture, uint32_t width, uint32_t height,
                   cadre_error *error) {
    if (width != picture->width || height != picture->height) {
        destroy_picture(picture);
        picture->width = width;
        picture->height = height;
        if (!fits_device(gl, width, height, error) ||
            !create_picture(picture, gl->quality.samples, error)) {
            destroy_picture(picture);
            return false;
        }
    }
    glEnable(GL_FRAMEBUFFER_SRGB);
    clear_whole(picture->drawn, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    return true;
}

void end_picture(const picture_target *picture) {
    glDisable(GL_SCISSOR_TEST);
    if (picture->resolved) {
        GLint width = (GLint)picture->width, height = (GLint)picture->height;
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, picture->resolved);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, picture->resolved);
    }
    // From here on, its bytes are copied as they are.
    glDisable(GL_FRAMEBUFFER_SRGB);
}
