// Turns a staged frame into draw calls: what is drawn, in which order and in which state. The
// renderer begins each pass, and supplies a brush that says each step in the words of its API.
#pragma once

#include <cadre/render_store.h>
#include <cadre/staged_frame.h>

/// All that a pipeline depends on. It has no padding, so it can be compared as bytes.
typedef struct cadre_draw_state {
    uint32_t features;
    uint8_t program;  ///< A cadre_program.
    uint8_t topology; ///< A cadre_topology; but quads are strips.
    bool culls;
    bool mirrored; ///< Fronts are clockwise, with y up.
} cadre_draw_state;

/// The test passes a greater or equal depth, and depth is cleared to 0.
static inline bool cadre_tests_depth(cadre_draw_state state) {
    return state.program != CADRE_PROGRAM_QUAD;
}

/// A solid thing that fades still hides its own insides.
static inline bool cadre_writes_depth(cadre_draw_state state) {
    return !(state.features & (CADRE_SHADE_BLEND | CADRE_SHADE_ADD)) &&
           state.program != CADRE_PROGRAM_SKY;
}

/// What stands between the sun and the shadow camera still casts.
static inline bool cadre_clamps_depth(cadre_draw_state state) {
    return state.program == CADRE_PROGRAM_CASTER;
}

/// The source counts fully, and the target by one minus the source's alpha.
static inline bool cadre_blends(cadre_draw_state state) {
    return (state.features & (CADRE_SHADE_BLEND | CADRE_SHADE_ADD | CADRE_SHADE_FADED)) != 0;
}

static inline bool cadre_has_fragment_stage(cadre_draw_state state) {
    return state.program != CADRE_PROGRAM_CASTER || (state.features & CADRE_SHADE_MASK);
}

/// From the top left.
typedef struct cadre_pixels {
    int32_t x, y, width, height;
} cadre_pixels;

/// What it is told to use stays in use. Meshes, textures and materials are what the makers made.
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

static inline bool cadre_paint_in(cadre_painter *painter, cadre_draw_state state) {
    if (!painter->failed &&
        (!painter->has_state || memcmp(&state, &painter->state, sizeof state) != 0)) {
        painter->failed = !painter->brush->use_state(painter->self, state, painter->error);
        painter->state = state;
        painter->has_state = true;
    }
    return !painter->failed;
}

static inline bool cadre_paint_shapes_in(cadre_painter *painter, cadre_program program,
                                         uint32_t features) {
    cadre_topology topology = program == CADRE_PROGRAM_LINE ? CADRE_LINES : CADRE_TRIANGLES;
    cadre_draw_state state = {features, (uint8_t)program, (uint8_t)topology, false, false};
    painter->mesh = NULL;
    return cadre_paint_in(painter, state);
}

static inline cadre_draw_state cadre_caster_state(cadre_draw_state seen, bool frugal) {
    // A wall casts from behind too. A character is closed, so half of it is enough.
    bool culls = seen.culls && frugal && (seen.features & CADRE_SHADE_SKINNED);
    return CADRE_VALUE(cadre_draw_state){cadre_caster_features(seen.features), CADRE_PROGRAM_CASTER,
                                         seen.topology, culls, culls && seen.mirrored};
}

/// `view` is null for a shadow map.
static inline void cadre_paint_meshes(cadre_painter *painter, const cadre_render_view *view,
                                      const cadre_draw *draws, uint32_t count) {
    const cadre_store *store = painter->store;
    const cadre_brush *brush = painter->brush;
    uint32_t view_features = view ? cadre_view_features(view, &store->quality) : 0;
    for (const cadre_draw *draw = draws; count > 0; draw++, count--) {
        const cadre_stored *mesh = cadre_store_find(store, CADRE_STORED_MESH, draw->mesh.id);
        const cadre_stored *material = cadre_store_find(
            store, CADRE_STORED_MATERIAL, draw->material.id ? draw->material.id : store->plain.id);
        if (!mesh || !material || !draw->instance_count ||
            (!view && (material->features & CADRE_SHADE_ADD))) {
            continue;
        }
        uint32_t features =
            cadre_draw_features(draw, mesh->features, material->features, view_features);
        cadre_draw_state state = {features, CADRE_PROGRAM_MESH, (uint8_t)mesh->topology,
                                  !(features & CADRE_SHADE_DOUBLE_SIDED),
                                  (draw->flags & CADRE_DRAW_MIRRORED) != 0};
        if (!cadre_paint_in(painter,
                            view ? state : cadre_caster_state(state, store->quality.frugal))) {
            return;
        }
        if (painter->material != material) {
            painter->material = material;
            brush->use_material(painter->self, material->made);
        }
        if (painter->mesh != mesh) {
            painter->mesh = mesh;
            brush->use_mesh(painter->self, mesh->made);
        }
        if (features & CADRE_SHADE_MORPHED) {
            brush->use_draw_block(painter->self, mesh->block);
        }
        uint32_t lod = draw->lod < mesh->lod_count ? draw->lod : mesh->lod_count - 1;
        brush->draw_mesh(painter->self, mesh->lods[lod], draw->first_instance,
                         draw->instance_count);
    }
}

static inline void cadre_paint_quads(cadre_painter *painter, const cadre_quad *quads,
                                     uint32_t count, uint64_t offset, cadre_rectangle area) {
    cadre_draw_block block = {{area.width, area.height}, 0, 0};
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint32_t id = quads[first].texture.id;
        while (end < count && quads[end].texture.id == id) {
            end++;
        }
        const cadre_stored *texture = cadre_store_find(painter->store, CADRE_STORED_TEXTURE, id);
        uint32_t features = CADRE_SHADE_BLEND | (id ? CADRE_SHADE_BASE_COLOUR_MAP : 0);
        if ((texture || !id) && cadre_paint_shapes_in(painter, CADRE_PROGRAM_QUAD, features)) {
            painter->brush->use_picture(painter->self, texture ? texture->made : NULL);
            painter->brush->use_draw_block(painter->self, block);
            painter->brush->draw_shapes(painter->self, 4, offset + first * sizeof *quads,
                                        end - first);
        }
    }
}

/// Stretches part of the frame over a target of another size. Returns the pixels that it covers.
static inline cadre_pixels cadre_paint_within(cadre_painter *painter, cadre_rectangle area,
                                              cadre_vec2 target) {
    const cadre_staged_frame *staged = painter->staged;
    float across = target.x / (float)staged->frame.width;
    float down = target.y / (float)staged->frame.height;
    float width = cadre_min(area.width * across, (float)staged->limits.viewport[0]);
    float height = cadre_min(area.height * down, (float)staged->limits.viewport[1]);
    float left = cadre_max(area.x * across, -width), top = cadre_max(area.y * down, -height);
    cadre_pixels covered = {(int32_t)cadre_max(left + 0.5f, 0), (int32_t)cadre_max(top + 0.5f, 0),
                            0, 0};
    covered.width = (int32_t)cadre_min(left + width + 0.5f, target.x) - covered.x;
    covered.height = (int32_t)cadre_min(top + height + 0.5f, target.y) - covered.y;
    painter->brush->use_viewport(painter->self,
                                 CADRE_VALUE(cadre_rectangle){left, top, width, height}, covered);
    return covered;
}

static inline bool cadre_covers_an_earlier_view(const cadre_staged_frame *staged, uint32_t index) {
    cadre_rectangle a = staged->views[index].view.viewport;
    for (uint32_t i = 0; i < index; i++) {
        cadre_rectangle b = staged->views[i].view.viewport;
        if (a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
            b.y < a.y + a.height) {
            return true;
        }
    }
    return false;
}

static inline void cadre_paint_view(cadre_painter *painter, uint32_t index, cadre_vec2 target) {
    const cadre_staged_view *staged = &painter->staged->views[index];
    const cadre_render_view *view = &staged->view;
    const cadre_brush *brush = painter->brush;
    cadre_pixels covered = cadre_paint_within(painter, view->viewport, target);
    if (!covered.width || !covered.height) {
        return;
    }
    if (cadre_covers_an_earlier_view(painter->staged, index)) {
        brush->clear_depth(painter->self, covered);
    }
    brush->use_view(painter->self, index);
    cadre_paint_meshes(painter, view, view->opaque, view->opaque_count);
    if (cadre_paint_shapes_in(painter, CADRE_PROGRAM_SKY, 0)) {
        brush->draw_shapes(painter->self, 3, 0, 1);
    }
    cadre_paint_meshes(painter, view, view->blended, view->blended_count);
    if (view->line_count && cadre_paint_shapes_in(painter, CADRE_PROGRAM_LINE, CADRE_SHADE_BLEND)) {
        brush->draw_shapes(painter->self, 2, staged->lines, view->line_count);
    }
    cadre_paint_quads(painter, view->quads, view->quad_count, staged->quads, view->viewport);
}

/// A pass for each view that cadre_view_has_shadows. The renderer sets the viewport, so that clip
/// space's y = -1 is the map's first row.
static inline bool cadre_paint_shadow_map(cadre_painter painter, uint32_t index) {
    const cadre_render_view *view = &painter.staged->views[index].view;
    painter.brush->use_view(painter.self, index);
    cadre_paint_meshes(&painter, NULL, view->casters, view->caster_count);
    return !painter.failed;
}

/// The last pass, on a target of this many pixels that is cleared to black.
static inline bool cadre_paint_picture(cadre_painter painter, cadre_vec2 target) {
    const cadre_frame *frame = &painter.staged->frame;
    for (uint32_t i = 0; i < painter.staged->view_count; i++) {
        cadre_paint_view(&painter, i, target);
    }
    cadre_rectangle whole = {0, 0, (float)frame->width, (float)frame->height};
    cadre_paint_within(&painter, whole, target);
    cadre_paint_quads(&painter, frame->quads, frame->quad_count, painter.staged->quads, whole);
    return !painter.failed;
}
