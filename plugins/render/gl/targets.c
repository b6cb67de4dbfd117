// What is drawn into: the picture and the shadow maps.
#include "render_gl.h"

static bool is_complete(const char *what, cadre_error *error) {
    return succeeded(what, error) &&
           (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
            cadre_fail(error, "OpenGL could not %s: the driver lacks its format", what));
}

static void clear_whole(GLuint framebuffer, GLbitfield images) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glDisable(GL_SCISSOR_TEST);
    glDepthMask(GL_TRUE);
    glClear(images);
}

static void destroy_shadow_map(shadow_map *map) {
    glDeleteFramebuffers(1, &map->framebuffer);
    glDeleteTextures(1, &map->depth);
    *map = (shadow_map){0};
}

static bool create_shadow_map(shadow_map *map, GLsizei size, cadre_error *error) {
    glGenTextures(1, &map->depth);
    glActiveTexture(GL_TEXTURE0 + UNIT_SHADOW_MAP);
    glBindTexture(GL_TEXTURE_2D, map->depth);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, size, size, 0, GL_DEPTH_COMPONENT,
                 GL_FLOAT, NULL);
    glGenFramebuffers(1, &map->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, map->framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, map->depth, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    if (!is_complete("make a shadow map", error)) {
        destroy_shadow_map(map);
        return false;
    }
    return true;
}

bool begin_shadow_map(renderer *r, uint32_t view, cadre_error *error) {
    shadow_map *map = &r->targets.shadow_maps[view];
    GLsizei size = (GLsizei)r->store.quality.shadow_size;
    if (!map->framebuffer && !create_shadow_map(map, size, error)) {
        return false;
    }
    clear_whole(map->framebuffer, GL_DEPTH_BUFFER_BIT);
    glViewport(0, 0, size, size);
    return true;
}

static void destroy_picture(targets *all) {
    glDeleteFramebuffers(1, &all->drawn);
    glDeleteFramebuffers(1, &all->resolved);
    glDeleteRenderbuffers(CADRE_COUNT(all->images), all->images);
    memset(all, 0, offsetof(targets, shadow_maps));
}

static void attach_image(const targets *all, GLuint image, GLenum attachment, uint32_t samples) {
    GLenum format = attachment == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT32F : GL_SRGB8_ALPHA8;
    glBindRenderbuffer(GL_RENDERBUFFER, image);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? (GLsizei)samples : 0, format,
                                     (GLsizei)all->width, (GLsizei)all->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, image);
}

static bool create_picture(targets *all, uint32_t samples, cadre_error *error) {
    glGenRenderbuffers(CADRE_COUNT(all->images), all->images);
    if (samples > 1) {
        glGenFramebuffers(1, &all->resolved);
        glBindFramebuffer(GL_FRAMEBUFFER, all->resolved);
        attach_image(all, all->images[2], GL_COLOR_ATTACHMENT0, 1);
    }
    glGenFramebuffers(1, &all->drawn);
    glBindFramebuffer(GL_FRAMEBUFFER, all->drawn);
    attach_image(all, all->images[0], GL_DEPTH_ATTACHMENT, samples);
    attach_image(all, all->images[1], GL_COLOR_ATTACHMENT0, samples);
    return is_complete("make a picture", error);
}

bool begin_picture(renderer *r, uint32_t width, uint32_t height, cadre_error *error) {
    targets *all = &r->targets;
    if (width != all->width || height != all->height) {
        destroy_picture(all);
        all->width = width;
        all->height = height;
        if (!fits_device(&r->context, width, height, error) ||
            !create_picture(all, r->store.quality.samples, error)) {
            destroy_picture(all);
            return false;
        }
    }
    glEnable(GL_FRAMEBUFFER_SRGB);
    clear_whole(all->drawn, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    return true;
}

void end_picture(const renderer *r) {
    const targets *all = &r->targets;
    glDisable(GL_SCISSOR_TEST);
    if (all->resolved) {
        GLint width = (GLint)all->width, height = (GLint)all->height;
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, all->resolved);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, all->resolved);
    }
    // From here on, its bytes are copied as they are.
    glDisable(GL_FRAMEBUFFER_SRGB);
}

void destroy_targets(renderer *r) {
    destroy_picture(&r->targets);
    for (int i = 0; i < CADRE_MAX_VIEWS; i++) {
        destroy_shadow_map(&r->targets.shadow_maps[i]);
    }
}
