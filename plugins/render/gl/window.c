// Turns the picture the right way up as it goes into the window's back buffer.
#include "window.h"

/// A driver's control panel can multisample any window, and OpenGL cannot blit a flipped picture
/// into such a window. So this draws it as one quad of the overlay.
static bool draw_as_quad(program_table *programs, const picture_target *picture,
                         cadre_error *error) {
    cadre_draw_state state = {CADRE_SHADE_BASE_COLOUR_MAP | CADRE_SHADE_ENCODE_SRGB,
                              .program = CADRE_PROGRAM_QUAD};
    const program *quad = find_program(programs, state, error);
    if (!quad) {
        return false;
    }
    glUseProgram(quad->name);
    glUniform2f(quad->overlay_size, 1, 1);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    glDisable(GL_CULL_FACE);
    glViewport(0, 0, (GLsizei)picture->width, (GLsizei)picture->height);
    bind_texture(UNIT_PICTURE, GL_TEXTURE_2D, picture->colour);

    // With no array enabled, the quad's area, UVs and colour are these constants.
    GLuint no_arrays;
    glGenVertexArrays(1, &no_arrays);
    glBindVertexArray(no_arrays);
    glVertexAttrib4f(0, 0, 0, 1, 1);
    glVertexAttrib4f(1, 0, 1, 1, -1);
    glVertexAttrib4f(2, 1, 1, 1, 1);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDeleteVertexArrays(1, &no_arrays);
    bind_texture(UNIT_PICTURE, GL_TEXTURE_2D, 0);
    return true;
}

bool show_picture(const cadre_window *window, program_table *programs,
                  const picture_target *picture, cadre_error *error) {
    GLint width = (GLint)picture->width, height = (GLint)picture->height, multisampled = 0;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glGetIntegerv(GL_SAMPLE_BUFFERS, &multisampled);
    if (!multisampled) {
        glBlitFramebuffer(0, 0, width, height, 0, height, width, 0, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
    } else if (!draw_as_quad(programs, picture, error)) {
        return false;
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    window->swap(window->platform);
    return true;
}
