// A renderer draws plain data and knows nothing of entities. Whatever two renderers would both have
// to work out (culling, sorting, batching, levels of detail, the shadow's frame) is done before it.
#pragma once

#include <cadre/error.h>
#include <cadre/mesh.h>
#include <cadre/window.h>

#define CADRE_RENDERER "cadre.renderer/2"
#define CADRE_MAX_LIGHTS 8

/// A renderer's handles; 0 is none. One that was destroyed is ignored, never mistaken for another.
typedef struct cadre_mesh {
    uint32_t id;
} cadre_mesh;

typedef struct cadre_material {
    uint32_t id;
} cadre_material;

typedef struct cadre_instance {
    cadre_affine world;
    uint16_t tint[4];      ///< Linear RGBA, 65535 for 1. Multiplies the base colour.
    uint32_t first_bone;   ///< In the frame's `bones`, for a skinned batch.
    uint32_t first_weight; ///< In the frame's `weights`, for a mesh with morph targets.
    float user[3];         ///< For custom renderers.
    uint32_t id;           ///< The same from frame to frame.
} cadre_instance;

typedef enum cadre_draw_flag {
    CADRE_DRAW_SKINNED = 1,
    CADRE_DRAW_MIRRORED = 2, ///< Its matrices flip the winding.
    CADRE_DRAW_FADED = 4,    ///< Blend by the tint's alpha, whatever the material says.
} cadre_draw_flag;

/// Consecutive instances of one mesh.
typedef struct cadre_draw {
    cadre_mesh mesh;
    cadre_material material; ///< None is plain white. With a stale one, nothing is drawn.
    uint32_t lod;
    uint32_t flags; ///< Of cadre_draw_flag.
    uint32_t first_instance;
    uint32_t instance_count;
} cadre_draw;

typedef struct cadre_light {
    cadre_vec3 position;
    float range;       ///< It fades to nothing here.
    cadre_vec3 colour; ///< Linear; what it adds to a white surface facing it at 1 m.
} cadre_light;

/// Colours are linear. A white surface that faces the sun shows `sun_colour` plus its ambient
/// light.
typedef struct cadre_environment {
    cadre_vec3 to_sun; ///< Of length 1.
    cadre_vec3 sun_colour;
    cadre_vec3 zenith, horizon, ground; ///< The sky, and the ambient light that it gives.
    float fog_density;                  ///< Per metre; fog has the horizon's colour.
} cadre_environment;

/// Pixels from the top left.
typedef struct cadre_rectangle {
    float x, y, width, height;
} cadre_rectangle;

typedef struct cadre_quad {
    cadre_rectangle area;
    cadre_rectangle uv;
    cadre_vec4 colour;     ///< Linear, with straight alpha. Multiplies the texture.
    cadre_texture texture; ///< None is white.
} cadre_quad;

/// One pixel wide, unlit, and hidden by what is in front of it.
typedef struct cadre_line {
    cadre_vec3 from, to;
    cadre_vec4 colour;
} cadre_line;

/// What one game view shows, in the order of drawing.
typedef struct cadre_render_view {
    uint32_t size;
    cadre_rectangle viewport; ///< Whole pixels; may be empty.
    cadre_camera camera;
    cadre_environment environment;
    uint32_t light_count; ///< At most CADRE_MAX_LIGHTS.
    uint32_t caster_count, opaque_count, blended_count, line_count, quad_count;
    const cadre_light *lights;
    cadre_camera shadow_camera; ///< Orthographic and square, looking along the sunlight.
    const cadre_draw *casters;  ///< What it sees, and what stands between it and the sun.
    const cadre_draw *opaque;
    const cadre_draw *blended; ///< Far to near.
    const cadre_line *lines;
    const cadre_quad *quads; ///< The HUD, placed in and clipped to the viewport.
} cadre_render_view;

typedef struct cadre_frame {
    uint32_t size;
    uint32_t width, height; ///< Of the target, in pixels. It may change any frame, and be 0.
    uint32_t view_count, instance_count, bone_count, weight_count, quad_count;
    const cadre_render_view *const *views;
    const cadre_instance *instances;
    const cadre_affine *bones; ///< Applied before an instance's `world`.
    const float *weights;
    const cadre_quad *quads; ///< Drawn over all the views.
} cadre_frame;

typedef struct cadre_render_target {
    uint32_t size;
    const cadre_window *window; ///< Null to draw off screen. Valid until `stop`.
    bool best_quality;          ///< Do not trade quality for speed on a software device.
    bool no_vsync;              ///< Show each frame at once, instead of at the display's pace.
    const char *device;         ///< Part of a device's name, or its number. Null takes the best.
} cadre_render_target;

typedef struct cadre_renderer_info {
    uint32_t size; ///< Set by the caller.
    char device[256];
    bool software;
    uint32_t shadow_size; ///< Texels across the shadow map; 0 if it draws no shadows.
    float lod_error;      ///< Pixels that a mesh's level of detail may stray.
    uint64_t gpu_ns;      ///< What the device spent on a recent frame; 0 if unknown.
} cadre_renderer_info;

/// It copies all that it is given, and keeps no pointer. Every struct that it gets is whole, since
/// the interface takes a new major version when one of them changes. [all on the tick's thread]
typedef struct cadre_renderer {
    uint32_t size;
    void *self;
    uint32_t window_kind; ///< A cadre_window_kind.

    /// Finds a device that can draw to the target. Everything below is legal only between `start`
    /// and `stop`.
    bool (*start)(void *self, const cadre_render_target *target, cadre_error *error);

    /// Destroys every handle. It may be started again.
    void (*stop)(void *self);

    void (*describe)(void *self, cadre_renderer_info *info);

    /// Each returns the null handle on failure.
    cadre_mesh (*create_mesh)(void *self, const cadre_mesh_desc *desc, cadre_error *error);
    cadre_texture (*create_texture)(void *self, const cadre_texture_desc *desc, cadre_error *error);
    cadre_material (*create_material)(void *self, const cadre_material_desc *desc,
                                      cadre_error *error);
    void (*destroy_mesh)(void *self, cadre_mesh mesh);
    void (*destroy_texture)(void *self, cadre_texture texture); ///< Materials keep its picture.
    void (*destroy_material)(void *self, cadre_material material);

    /// True once `draw` would not block on the display or the device. With a timeout of 0 the host
    /// polls it, and spends the wait on the next frame's work. It may give up before the timeout.
    /// Null if `draw` never blocks.
    bool (*wait)(void *self, uint64_t timeout_ns);

    /// Draws and shows a frame. While nobody can see the window it may skip the frame, but it never
    /// waits for the window to come back. After a lost device, only `stop` and `start` can help.
    bool (*draw)(void *self, const cadre_frame *frame, cadre_error *error);

    /// Draws a frame into width * height sRGB RGBA pixels instead, top row first. Null if it
    /// cannot.
    bool (*capture)(void *self, const cadre_frame *frame, uint8_t *pixels, cadre_error *error);

    /// Gets ready for draws of these meshes, materials and flags, so that the frame which first has
    /// them is not late. Null if there is nothing to get ready.
    void (*prepare)(void *self, const cadre_draw *draws, uint32_t count);
} cadre_renderer;
