// The parts of the OpenGL renderer, each under the name of its file.
//
// It needs OpenGL 4.1 core. Frames are drawn into a picture of its own, upside down for OpenGL, so
// that rows count from the top as they do in the ABI. The picture is then read, or turned over into
// the window.
#pragma once

#include <cadre/painter.h>

#include <epoxy/gl.h>

typedef struct renderer renderer;

/// Texture units. A material's maps come first, by their cadre_map_slot.
enum {
    UNIT_PALETTE = CADRE_MAP_COUNT,
    UNIT_MORPHS,
    UNIT_SHADOW_MAP,
    UNIT_PICTURE, ///< Also for a texture that is being made.
};

/// Binding points of uniform blocks.
enum {
    BLOCK_VIEW,
    BLOCK_MATERIAL
};

// context.c

typedef struct {
    void *display, *context, *draw_surface, *read_surface; ///< EGL's.
} egl_binding;

typedef struct {
    const cadre_window *window; ///< Null off screen.
    egl_binding own, displaced; ///< Off screen only.
    uint32_t depth;             ///< Of calls to enter_context.
    char device[256];
    bool exact_depth; ///< Clip space's depth runs from 0, so floats keep their precision.
    bool debugging;
    bool tells_of_resets, lost;
    cadre_device_limits limits;
    uint32_t largest_picture;
} context;

/// Takes the window's context, or makes one, and settles the quality. On success it is entered.
bool open_context(renderer *r, const cadre_render_target *target, cadre_error *error);

/// Also leaves it.
void close_context(renderer *r);

/// Every use of OpenGL lies between these two, which nest. So renderers can share a thread.
bool enter_context(context *gl, cadre_error *error);
void leave_context(context *gl);

/// False after an error, with a message that starts "OpenGL could not " and then `what`.
bool succeeded(const char *what, cadre_error *error);

/// False once the device has been lost. Some drivers find that out only when they are asked.
bool is_still_there(context *gl, cadre_error *error);

bool fits_device(const context *gl, uint32_t width, uint32_t height, cadre_error *error);

// objects.c

typedef struct {
    GLuint buffer, vertex_array, morphs;
    uint64_t indices; ///< An offset in the buffer.
} mesh;

typedef struct {
    GLuint name;
} texture;

typedef struct {
    GLuint block;
    GLuint textures[CADRE_MAP_COUNT], samplers[CADRE_MAP_COUNT];
} material;

typedef struct {
    GLuint maps[3][3][2]; ///< By a map's wrap_u, wrap_v and nearest.
    GLuint shadow;
} samplers;

extern const cadre_makers makers;

void create_samplers(renderer *r);
void destroy_samplers(renderer *r);

/// Points an attribute of the bound vertex array into the bound array buffer.
void point_attribute(GLuint location, cadre_attribute attribute, uint32_t stride, uint64_t start);

// programs.c

typedef struct {
    uint32_t kind, features;
    GLuint name;
    GLint overlay_size, morph_count, vertex_count; ///< Locations of uniforms.
} program;

typedef struct {
    program *made;
    uint32_t count, capacity;
} programs;

/// Makes it on first use; null on failure. It is valid until the next call.
const program *find_program(renderer *r, cadre_draw_state state, cadre_error *error);
void destroy_programs(renderer *r);

// targets.c

typedef struct {
    GLuint framebuffer, depth;
} shadow_map;

typedef struct {
    uint32_t width, height;
    GLuint drawn, resolved; ///< Framebuffers. Without multisampling, there is only the first.
    GLuint images[3];       ///< Renderbuffers: depth, colour, and resolved colour.
    shadow_map shadow_maps[CADRE_MAX_VIEWS];
} targets;

/// Each makes its target if need be, binds it and clears it.
bool begin_shadow_map(renderer *r, uint32_t view, cadre_error *error);
bool begin_picture(renderer *r, uint32_t width, uint32_t height, cadre_error *error);

/// Leaves the picture bound for reading.
void end_picture(const renderer *r);
void destroy_targets(renderer *r);

// frames.c

/// What one frame in flight reads.
typedef struct {
    GLuint buffer, palette, timer;
    uint64_t capacity;
    GLsync done; ///< Null unless it is in flight.
} frame_data;

typedef struct {
    frame_data ring[2]; ///< The device works on one while the next is recorded.
    uint32_t current;
    GLuint shapes; ///< The vertex array for what has no mesh.
    uint64_t finished;
    uint64_t gpu_ns;
} frames;

void create_frames(renderer *r);
void destroy_frames(renderer *r);

/// Whether draw_frame would not wait for the device.
bool await_frame(renderer *r, uint64_t timeout_ns);

/// Into `pixels` unless that is null, and otherwise into the window if there is one.
bool draw_frame(renderer *r, const cadre_staged_frame *staged, uint8_t *pixels, cadre_error *error);

// drawing.c

/// Draws the shadow maps and then the picture.
bool paint_frame(renderer *r, const cadre_staged_frame *staged, cadre_error *error);

// plugin.c

struct renderer {
    cadre_store store;

    // From here on, all is zero while it is stopped.
    context context;
    samplers samplers;
    programs programs;
    targets targets;
    frames frames;
};
