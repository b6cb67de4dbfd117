// Turns a staged frame into draw calls: what is drawn, in which order and in which state. The
// renderer begins each pass, and supplies a brush that says each step in the words of its API.
#pragma once

#include <cadre/render_store.h>
#include <cadre/staged_frame.h>

#ifdef __cplusplus
extern "C" {
#endif

/// All that a pipeline depends on. It has no padding, so it can be compared as bytes.
typedef struct cadre_draw_state {
    uint32_t features;
    uint8_t program;  ///< A cadre_program.
    uint8_t topology; ///< A cadre_topology; but quads are strips.
    bool culls;
    bool mirrored; ///< Fronts are clockwise, with y up.
} cadre_draw_state;

/// The test passes a greater or equal depth, and depth is cleared to 0.
bool cadre_tests_depth(cadre_draw_state state);

/// A solid thing that fades still hides its own insides.
bool cadre_writes_depth(cadre_draw_state state);

/// What stands between the sun and the shadow camera still casts.
bool cadre_clamps_depth(cadre_draw_state state);

/// The source counts fully, and the target by one minus the source's alpha.
bool cadre_blends(cadre_draw_state state);

bool cadre_has_fragment_stage(cadre_draw_state state);

/// From the top left.
typedef struct cadre_pixels {
    int32_t x, y, width, height;
} cadre_pixels;

/// Whatever it is told to use stays bound. Meshes, textures and materials are those of
/// cadre_makers.
typedef struct cadre_brush {
    bool (*use_state)(void *self, cadre_draw_state state, cadre_error *error);
    void (*use_view)(void *self, uint32_t index); ///< Its block and its shadow map.
    void (*use_viewport)(void *self, cadre_rectangle viewport, cadre_pixels scissor);
    void (*use_material)(void *self, const void *material);
    void (*use_mesh)(void *self, const void *mesh);
    void (*use_picture)(void *self, const void *texture); ///< A quad's; null for none.
    void (*use_draw_block)(void *self, cadre_draw_block block);
    void (*clear_depth)(void *self, cadre_pixels scissor);
    void (*draw_mesh)(void *self, cadre_mesh_lod lod, uint32_t first_instance, uint32_t count);
    /// Draws without a mesh. The instances begin at `offset` in the frame's buffer.
    void (*draw_shapes)(void *self, uint32_t vertex_count, uint64_t offset, uint32_t count);
} cadre_brush;

/// Make one for each pass. It remembers what is in use, so that nothing is bound twice.
typedef struct cadre_painter {
    const cadre_brush *brush;
    void *self;
    const cadre_store *store;
    const cadre_staged_frame *staged;
    cadre_error *error;

    // Zero at first.
    bool failed; ///< Nothing more is drawn.
    bool has_state;
    cadre_draw_state state;
    const cadre_stored *mesh, *material;
} cadre_painter;

/// Call it in a pass of its own for each view that cadre_view_has_shadows. The renderer sets the
/// viewport, so that clip space's y = -1 is the map's first row.
bool cadre_paint_shadow_map(cadre_painter painter, uint32_t index);

/// The last pass, on a target of this many pixels that is cleared to black.
bool cadre_paint_picture(cadre_painter painter, cadre_vec2 target);

/// Compiles what a state needs, unless it has done so before. A failure waits for the draw.
typedef void cadre_state_compiler(void *self, cadre_draw_state state);

/// Answers `prepare`, by naming each state in which a frame may have these draws. It names none for
/// a software device, which does most of its compiling at the first draw in any case.
void cadre_prepare_draws(const cadre_store *store, const cadre_draw *draws, uint32_t count,
                         cadre_state_compiler *compile, void *self);

#ifdef __cplusplus
}
#endif
