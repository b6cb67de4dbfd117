// Compiles and links one variant of the shared shaders.
#include "programs.h"

#include "shader_lines.h"

static void compile(const gl_context *gl, const program *made, GLenum stage) {
    static const char *const kinds[CADRE_PROGRAM_COUNT] = {"MESH", "CASTER", "SKY", "LINE", "QUAD"};
    char choices[160];
    snprintf(choices, sizeof choices, "#version 410 core\n#define %s\n#define FEATURES %uu\n%s%s",
             kinds[made->kind], made->features,
             stage == GL_VERTEX_SHADER ? "#define VERTEX_STAGE\n" : "",
             gl->exact_depth ? "#define EXACT_DEPTH\n" : "");
    const char *lines[] = {choices, SHADER_LINES};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, CADRE_COUNT(lines), lines, NULL);
    glCompileShader(shader);
    glAttachShader(made->name, shader);
    glDeleteShader(shader);
}

/// A stage that did not compile says more than the link that then failed.
static bool explain_failure(GLuint name, cadre_error *error) {
    char log[256] = "";
    GLuint shaders[2];
    GLsizei count = 0;
    glGetProgramInfoLog(name, sizeof log, NULL, log);
    glGetAttachedShaders(name, CADRE_COUNT(shaders), &count, shaders);
    for (GLsizei i = 0; i < count; i++) {
        GLint compiled = GL_FALSE;
        glGetShaderiv(shaders[i], GL_COMPILE_STATUS, &compiled);
        if (!compiled) {
            glGetShaderInfoLog(shaders[i], sizeof log, NULL, log);
        }
    }
    return cadre_fail(error, "OpenGL could not compile a shader: %.*s", (int)strcspn(log, "\n"),
                      log);
}

static void bind_by_name(program *made) {
    static const char *const blocks[] = {[BLOCK_VIEW] = "View", [BLOCK_MATERIAL] = "Material"};
    static const char *const units[] = {
        [CADRE_MAP_BASE_COLOUR] = "base_colour_map",
        [CADRE_MAP_METALLIC_ROUGHNESS] = "metallic_roughness_map",
        [CADRE_MAP_NORMAL] = "normal_map",
        [CADRE_MAP_OCCLUSION] = "occlusion_map",
        [CADRE_MAP_EMISSIVE] = "emissive_map",
        [UNIT_PALETTE] = "palette",
        [UNIT_MORPHS] = "morphs",
        [UNIT_SHADOW_MAP] = "shadow_map",
        [UNIT_PICTURE] = "picture",
    };
    for (GLuint i = 0; i < CADRE_COUNT(blocks); i++) {
        GLuint index = glGetUniformBlockIndex(made->name, blocks[i]);
        if (index != GL_INVALID_INDEX) {
            glUniformBlockBinding(made->name, index, i);
        }
    }
    for (GLint i = 0; i < (GLint)CADRE_COUNT(units); i++) {
        glProgramUniform1i(made->name, glGetUniformLocation(made->name, units[i]), i);
    }
    made->overlay_size = glGetUniformLocation(made->name, "draw.overlay_size");
    made->morph_count = glGetUniformLocation(made->name, "draw.morph_count");
    made->vertex_count = glGetUniformLocation(made->name, "draw.vertex_count");
}

static bool create_program(const gl_context *gl, cadre_draw_state state, program *made,
                           cadre_error *error) {
    *made = (program){state.program, state.features, .name = glCreateProgram()};
    compile(gl, made, GL_VERTEX_SHADER);
    if (cadre_has_fragment_stage(state)) {
        compile(gl, made, GL_FRAGMENT_SHADER);
    }
    glLinkProgram(made->name);
    GLint linked = GL_FALSE;
    glGetProgramiv(made->name, GL_LINK_STATUS, &linked);
    if (!linked) {
        explain_failure(made->name, error);
        glDeleteProgram(made->name);
        return false;
    }
    bind_by_name(made);
    return true;
}

const program *find_program(program_table *programs, cadre_draw_state state, cadre_error *error) {
    for (uint32_t i = 0; i < programs->made.count; i++) {
        const program *each = &programs->made.items[i];
        if (each->kind == state.program && each->features == state.features) {
            return each;
        }
    }
    if (!CADRE_RESERVE(programs->gl->host, programs->made, programs->made.count + 1)) {
        cadre_fail(error, "out of memory for a shader");
        return NULL;
    }
    if (!create_program(programs->gl, state, &programs->made.items[programs->made.count], error)) {
        return NULL;
    }
    return &programs->made.items[programs->made.count++];
}

void delete_programs(const program_table *programs) {
    glUseProgram(0);
    for (uint32_t i = 0; i < programs->made.count; i++) {
        glDeleteProgram(programs->made.items[i].name);
    }
}
