// Walks a staged frame in the order of drawing, and tells the brush each step.
#include <cadre/painter.h>

bool cadre_tests_depth(cadre_draw_state state) {
    return state.program != CADRE_PROGRAM_QUAD;
}

bool cadre_writes_depth(cadre_draw_state state) {
    return !(state.features & (CADRE_SHADE_BLEND | CADRE_SHADE_ADD)) &&
           state.program != CADRE_PROGRAM_SKY;
}

bool cadre_clamps_depth(cadre_draw_state state) {
    return state.program == CADRE_PROGRAM_CASTER;
}

bool cadre_blends(cadre_draw_state state) {
    return (state.features & (CADRE_SHADE_BLEND | CADRE_SHADE_ADD | CADRE_SHADE_FADED)) != 0;
}

bool cadre_has_fragment_stage(cadre_draw_state state) {
    return state.program != CADRE_PROGRAM_CASTER || (state.features & CADRE_SHADE_MASK);
}

static bool use_state(cadre_painter *painter, cadre_draw_state state) {
    if (painter->failed) {
        return false;
    }
    if (!painter->has_state || memcmp(&state, &painter->state, sizeof state) != 0) {
        painter->failed = !painter->brush->use_state(painter->self, state, painter->error);
        painter->state = state;
        painter->has_state = true;
    }
    return !painter->failed;
}

static cadre_draw_state shape_state(cadre_program program, uint32_t features) {
    cadre_topology topology = program == CADRE_PROGRAM_LINE ? CADRE_LINES : CADRE_TRIANGLES;
    return (cadre_draw_state){features, (uint8_t)program, (uint8_t)topology, false, false};
}

static bool use_shape_state(cadre_painter *painter, cadre_program program, uint32_t features) {
    painter->mesh = NULL;
    return use_state(painter, shape_state(program, features));
}

/// A draw whose handles have been looked up.
typedef struct {
    const cadre_draw *draw;
    const cadre_stored *mesh, *material;
} found_draw;

/// False if a handle is stale.
static bool find_draw(const cadre_store *store, const cadre_draw *draw, found_draw *found) {
    uint32_t material = draw->material.id ? draw->material.id : store->plain.id;
    *found = (found_draw){draw, cadre_store_find(store, CADRE_STORED_MESH, draw->mesh.id),
                          cadre_store_find(store, CADRE_STORED_MATERIAL, material)};
    return found->mesh && found->material;
}

static cadre_draw_state mesh_state(found_draw found, uint32_t view_features) {
    uint32_t features = cadre_draw_features(found.draw, found.mesh->features,
                                            found.material->features, view_features);
    return (cadre_draw_state){features, CADRE_PROGRAM_MESH, (uint8_t)found.mesh->topology,
                              .culls = !(features & CADRE_SHADE_DOUBLE_SIDED),
                              .mirrored = (found.draw->flags & CADRE_DRAW_MIRRORED) != 0};
}

static bool casts_shadow(found_draw found) {
    return !(found.material->features & CADRE_SHADE_ADD);
}

static cadre_draw_state caster_state(found_draw found, const cadre_quality *quality) {
    cadre_draw_state seen = mesh_state(found, 0);
    // A wall casts from behind too. A character is closed, so half of it is enough.
    bool culls = seen.culls && quality->frugal && (seen.features & CADRE_SHADE_SKINNED);
    return (cadre_draw_state){cadre_caster_features(seen.features), CADRE_PROGRAM_CASTER,
                              seen.topology, culls, culls && seen.mirrored};
}

static void paint_mesh(cadre_painter *painter, found_draw found, cadre_draw_state state) {
    const cadre_brush *brush = painter->brush;
    const cadre_stored *mesh = found.mesh;
    const cadre_draw *draw = found.draw;
    if (!draw->instance_count || !use_state(painter, state)) {
        return;
    }
    if (painter->material != found.material) {
        painter->material = found.material;
        brush->use_material(painter->self, found.material->made);
    }
    if (painter->mesh != mesh) {
        painter->mesh = mesh;
        brush->use_mesh(painter->self, mesh->made);
    }
    if (state.features & CADRE_SHADE_MORPHED) {
        brush->use_draw_block(painter->self, mesh->block);
    }
    uint32_t lod = draw->lod < mesh->lod_count ? draw->lod : mesh->lod_count - 1;
    brush->draw_mesh(painter->self, mesh->lods[lod], draw->first_instance, draw->instance_count);
}

static void paint_meshes(cadre_painter *painter, const cadre_render_view *view,
                         const cadre_draw *draws, uint32_t count) {
    uint32_t view_features = cadre_view_features(view, &painter->store->quality);
    for (uint32_t i = 0; i < count; i++) {
        found_draw found;
        if (find_draw(painter->store, &draws[i], &found)) {
            paint_mesh(painter, found, mesh_state(found, view_features));
        }
    }
}

static void paint_quads(cadre_painter *painter, const cadre_quad *quads, uint32_t count,
                        uint64_t offset, cadre_rectangle area) {
    cadre_draw_block block = {{area.width, area.height}, 0, 0};
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint32_t id = quads[first].texture.id;
        while (end < count && quads[end].texture.id == id) {
            end++;
        }
        const cadre_stored *texture = cadre_store_find(painter->store, CADRE_STORED_TEXTURE, id);
        uint32_t features = CADRE_SHADE_BLEND | (id ? CADRE_SHADE_BASE_COLOUR_MAP : 0);
        if ((texture || !id) && use_shape_state(painter, CADRE_PROGRAM_QUAD, features)) {
            painter->brush->use_picture(painter->self, texture ? texture->made : NULL);
            painter->brush->use_draw_block(painter->self, block);
            painter->brush->draw_shapes(painter->self, 4, offset + first * sizeof *quads,
                                        end - first);
        }
    }
}

/// Stretches part of the frame over a target of another size. Returns the pixels that it covers.
static cadre_pixels use_area(cadre_painter *painter, cadre_rectangle area, cadre_vec2 target) {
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
    painter->brush->use_viewport(painter->self, (cadre_rectangle){left, top, width, height},
                                 covered);
    return covered;
}

static bool covers_an_earlier_view(const cadre_staged_frame *staged, uint32_t index) {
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

static void paint_view(cadre_painter *painter, uint32_t index, cadre_vec2 target) {
    const cadre_staged_view *staged = &painter->staged->views[index];
    const cadre_render_view *view = &staged->view;
    const cadre_brush *brush = painter->brush;
    cadre_pixels covered = use_area(painter, view->viewport, target);
    if (!covered.width || !covered.height) {
        return;
    }
    if (covers_an_earlier_view(painter->staged, index)) {
        brush->clear_depth(painter->self, covered);
    }
    brush->use_view(painter->self, index);
    paint_meshes(painter, view, view->opaque, view->opaque_count);
    if (use_shape_state(painter, CADRE_PROGRAM_SKY, 0)) {
        brush->draw_shapes(painter->self, 3, 0, 1);
    }
    paint_meshes(painter, view, view->blended, view->blended_count);
    if (view->line_count && use_shape_state(painter, CADRE_PROGRAM_LINE, CADRE_SHADE_BLEND)) {
        brush->draw_shapes(painter->self, 2, staged->lines, view->line_count);
    }
    paint_quads(painter, view->quads, view->quad_count, staged->quads, view->viewport);
}

bool cadre_paint_shadow_map(cadre_painter painter, uint32_t index) {
    const cadre_render_view *view = &painter.staged->views[index].view;
    painter.brush->use_view(painter.self, index);
    for (uint32_t i = 0; i < view->caster_count; i++) {
        found_draw found;
        if (find_draw(painter.store, &view->casters[i], &found) && casts_shadow(found)) {
            paint_mesh(&painter, found, caster_state(found, &painter.store->quality));
        }
    }
    return !painter.failed;
}

bool cadre_paint_picture(cadre_painter painter, cadre_vec2 target) {
    const cadre_frame *frame = &painter.staged->frame;
    for (uint32_t i = 0; i < painter.staged->view_count; i++) {
        paint_view(&painter, i, target);
    }
    cadre_rectangle whole = {0, 0, (float)frame->width, (float)frame->height};
    use_area(&painter, whole, target);
    paint_quads(&painter, frame->quads, frame->quad_count, painter.staged->quads, whole);
    return !painter.failed;
}

static void prepare_draw(const cadre_store *store, cadre_draw draw, cadre_state_compiler *compile,
                         void *self) {
    found_draw found;
    if (!find_draw(store, &draw, &found)) {
        return;
    }
    if (casts_shadow(found)) {
        compile(self, caster_state(found, &store->quality));
    }
    // Anything may come to fade, and any view may gain or lose its last caster.
    for (uint32_t casters = 0; casters < 2; casters++) {
        cadre_render_view view = {.caster_count = casters, .shadow_camera.height = 1};
        uint32_t view_features = cadre_view_features(&view, &store->quality);
        draw.flags &= ~(uint32_t)CADRE_DRAW_FADED;
        compile(self, mesh_state(found, view_features));
        draw.flags |= CADRE_DRAW_FADED;
        compile(self, mesh_state(found, view_features));
    }
}

void cadre_prepare_draws(const cadre_store *store, const cadre_draw *draws, uint32_t count,
                         cadre_state_compiler *compile, void *self) {
    if (!store->makers || store->quality.software) {
        return;
    }
    compile(self, shape_state(CADRE_PROGRAM_SKY, 0));
    compile(self, shape_state(CADRE_PROGRAM_LINE, CADRE_SHADE_BLEND));
    compile(self, shape_state(CADRE_PROGRAM_QUAD, CADRE_SHADE_BLEND));
    compile(self, shape_state(CADRE_PROGRAM_QUAD, CADRE_SHADE_BLEND | CADRE_SHADE_BASE_COLOUR_MAP));
    for (uint32_t i = 0; i < count; i++) {
        prepare_draw(store, draws[i], compile, self);
    }
}
