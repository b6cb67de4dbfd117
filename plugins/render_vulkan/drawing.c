// Records a frame: each view's shadow map, and then the views and the overlay in one pass.
#include "render_vulkan.h"

/// Remembers what is bound, so that nothing is bound twice.
typedef struct {
    renderer *r;
    const struct VolkDeviceTable *vk;
    const staged_frame *staged;
    VkCommandBuffer commands;
    VkRenderPass pass;
    uint32_t target_features;
    pipeline_key pipeline;
    VkDescriptorSet sets[SET_COUNT];
    const mesh *mesh;
    cadre_error *error;
    bool failed;
} recorder;

static bool use_pipeline(recorder *out, pipeline_key key) {
    key.pass = out->pass;
    key.features |= out->target_features;
    if (!out->failed && memcmp(&key, &out->pipeline, sizeof key) != 0) {
        VkPipeline found = find_pipeline(out->r, &key, out->error);
        out->failed = !found;
        if (found) {
            out->vk->vkCmdBindPipeline(out->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, found);
            out->pipeline = key;
        }
    }
    return !out->failed;
}

static void use_set(recorder *out, set_kind kind, VkDescriptorSet set) {
    if (out->sets[kind] != set) {
        out->sets[kind] = set;
        out->vk->vkCmdBindDescriptorSets(out->commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                         out->r->descriptors.pipeline_layout, kind, 1, &set, 0,
                                         NULL);
    }
}

static void use_draw_block(recorder *out, cadre_draw_block block) {
    out->vk->vkCmdPushConstants(out->commands, out->r->descriptors.pipeline_layout,
                                VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof block, &block);
}

static void use_mesh(recorder *out, const mesh *shape) {
    if (out->mesh == shape) {
        return;
    }
    out->mesh = shape;
    VkBuffer buffers[STREAM_COUNT];
    for (int i = 0; i < STREAM_COUNT; i++) {
        buffers[i] = shape->memory.buffer;
    }
    out->vk->vkCmdBindVertexBuffers(out->commands, 0, STREAM_COUNT, buffers, shape->streams);
    out->vk->vkCmdBindIndexBuffer(out->commands, buffers[0], shape->indices, VK_INDEX_TYPE_UINT32);
    if (shape->morph_count) {
        use_set(out, SET_MORPHS, shape->morph_set.handle);
        use_draw_block(out, (cadre_draw_block){{0, 0}, shape->morph_count, shape->vertex_count});
    }
}

/// Lines and quads take the place of a mesh's positions.
static void use_stream(recorder *out, VkDeviceSize offset) {
    out->mesh = NULL;
    out->vk->vkCmdBindVertexBuffers(out->commands, 0, 1, &out->staged->buffer, &offset);
}

static pipeline_key key_for(const recorder *out, const cadre_draw *draw, const mesh *shape,
                            uint32_t features) {
    pipeline_key key = {
        .features = features,
        .program = PROGRAM_MESH,
        .topology = (uint8_t)shape->topology,
        .culls = !(features & CADRE_SHADE_DOUBLE_SIDED),
        .clockwise = (draw->flags & CADRE_DRAW_MIRRORED) != 0,
    };
    if (out->pass == out->r->shadow_pass) {
        key.program = PROGRAM_CASTER;
        key.features = cadre_caster_features(features);
        // A wall casts from behind too. A character is closed, so half of it is enough.
        key.culls = key.culls && out->r->quality.frugal && (features & CADRE_SHADE_SKINNED);
        // The shadow map's viewport is the right way up, which turns the winding round.
        key.clockwise = key.culls && !key.clockwise;
    }
    return key;
}

static void draw_meshes(recorder *out, const cadre_draw *draws, uint32_t count,
                        uint32_t view_features) {
    const renderer *r = out->r;
    for (const cadre_draw *draw = draws; count > 0; draw++, count--) {
        const mesh *shape = cadre_handles_find(&r->meshes, draw->mesh.id);
        const material *finish = draw->material.id
                                     ? cadre_handles_find(&r->materials, draw->material.id)
                                     : r->frames.plain;
        if (!shape || !finish || !draw->instance_count ||
            (out->pass == r->shadow_pass && (finish->features & CADRE_SHADE_ADD))) {
            continue;
        }
        uint32_t features =
            cadre_draw_features(draw, shape->features, finish->features, view_features);
        if (!use_pipeline(out, key_for(out, draw, shape, features))) {
            return;
        }
        use_set(out, SET_MATERIAL, finish->set.handle);
        use_mesh(out, shape);
        cadre_mesh_lod lod =
            shape->lods[draw->lod < shape->lod_count ? draw->lod : shape->lod_count - 1];
        out->vk->vkCmdDrawIndexed(out->commands, lod.index_count, draw->instance_count,
                                  lod.first_index, 0, draw->first_instance);
    }
}

static void draw_lines(recorder *out, const staged_view *shown) {
    pipeline_key key = {
        .features = CADRE_SHADE_BLEND, .program = PROGRAM_LINE, .topology = CADRE_LINES};
    if (shown->view.line_count && use_pipeline(out, key)) {
        use_stream(out, shown->lines);
        out->vk->vkCmdDraw(out->commands, 2, shown->view.line_count, 0, 0);
    }
}

static void draw_quads(recorder *out, const cadre_quad *quads, uint32_t count, VkDeviceSize offset,
                       cadre_rectangle area) {
    if (count) {
        use_stream(out, offset);
        use_draw_block(out, (cadre_draw_block){.overlay_size = {area.width, area.height}});
    }
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint32_t id = quads[first].texture.id;
        while (end < count && quads[end].texture.id == id) {
            end++;
        }
        const texture *picture =
            id ? cadre_handles_find(&out->r->textures, id) : out->r->frames.white;
        pipeline_key key = {.features = CADRE_SHADE_BLEND | (id ? CADRE_SHADE_BASE_COLOUR_MAP : 0),
                            .program = PROGRAM_QUAD};
        if (picture && use_pipeline(out, key)) {
            use_set(out, SET_OVERLAY, picture->overlay_set.handle);
            out->vk->vkCmdDraw(out->commands, 4, end - first, 0, first);
        }
    }
}

static void draw_shadow_map(recorder *out, const staged_view *shown) {
    uint32_t size = out->r->quality.shadow_size;
    VkRect2D whole = {.extent = {size, size}};
    VkViewport viewport = {0, 0, (float)size, (float)size, 0, 1};
    begin_pass(out->r, out->commands, out->pass, shown->shadow_map, whole.extent);
    out->vk->vkCmdSetViewport(out->commands, 0, 1, &viewport);
    out->vk->vkCmdSetScissor(out->commands, 0, 1, &whole);
    use_set(out, SET_VIEW, shown->set);
    draw_meshes(out, shown->view.casters, shown->view.caster_count, 0);
    out->vk->vkCmdEndRenderPass(out->commands);
}

/// Returns the pixels that it covers.
static VkRect2D use_viewport(recorder *out, cadre_rectangle area, VkExtent2D extent) {
    const uint32_t *limit = out->r->adapter.properties.limits.maxViewportDimensions;
    float across = (float)extent.width / (float)out->staged->frame->width;
    float down = (float)extent.height / (float)out->staged->frame->height;
    float width = cadre_min(area.width * across, (float)limit[0]);
    float height = cadre_min(area.height * down, (float)limit[1]);
    float left = cadre_max(area.x * across, -width), top = cadre_max(area.y * down, -height);
    VkViewport upside_down = {left, top + height, width, -height, 0, 1};
    VkOffset2D from = {(int32_t)cadre_max(left + 0.5f, 0), (int32_t)cadre_max(top + 0.5f, 0)};
    VkOffset2D to = {(int32_t)cadre_min(left + width + 0.5f, (float)extent.width),
                     (int32_t)cadre_min(top + height + 0.5f, (float)extent.height)};
    VkRect2D covered = {from, {(uint32_t)(to.x - from.x), (uint32_t)(to.y - from.y)}};
    out->vk->vkCmdSetViewport(out->commands, 0, 1, &upside_down);
    out->vk->vkCmdSetScissor(out->commands, 0, 1, &covered);
    return covered;
}

static bool covers_an_earlier_view(const staged_frame *staged, const staged_view *shown) {
    cadre_rectangle a = shown->view.viewport;
    for (const staged_view *earlier = staged->views; earlier < shown; earlier++) {
        cadre_rectangle b = earlier->view.viewport;
        if (a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
            b.y < a.y + a.height) {
            return true;
        }
    }
    return false;
}

static void draw_view(recorder *out, const staged_view *shown, VkExtent2D extent) {
    const cadre_render_view *view = &shown->view;
    VkClearRect area = {use_viewport(out, view->viewport, extent), 0, 1};
    if (!area.rect.extent.width || !area.rect.extent.height) {
        return;
    }
    if (covers_an_earlier_view(out->staged, shown)) {
        VkClearAttachment depth = {.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT};
        out->vk->vkCmdClearAttachments(out->commands, 1, &depth, 1, &area);
    }
    uint32_t features = cadre_view_features(view, &out->r->quality);
    use_set(out, SET_VIEW, shown->set);
    draw_meshes(out, view->opaque, view->opaque_count, features);
    if (use_pipeline(out, (pipeline_key){.program = PROGRAM_SKY})) {
        out->vk->vkCmdDraw(out->commands, 3, 1, 0, 0);
    }
    draw_meshes(out, view->blended, view->blended_count, features);
    draw_lines(out, shown);
    draw_quads(out, view->quads, view->quad_count, shown->quads, view->viewport);
}

bool record_frame(renderer *r, const staged_frame *staged, const canvas *surface,
                  const target *picture, cadre_error *error) {
    const cadre_frame *frame = staged->frame;
    recorder out = {.r = r,
                    .vk = &r->vk,
                    .staged = staged,
                    .commands = staged->commands,
                    .pass = r->shadow_pass,
                    .error = error};
    begin_drawing(r);
    r->vk.vkCmdBindVertexBuffers(out.commands, STREAM_COUNT, 1, &staged->buffer,
                                 &staged->instances);
    use_set(&out, SET_MORPHS, r->frames.no_morphs->morph_set.handle);
    use_draw_block(&out, (cadre_draw_block){{0, 0}, 0, 0});
    for (uint32_t i = 0; i < staged->view_count; i++) {
        if (staged->views[i].shadow_map) {
            draw_shadow_map(&out, &staged->views[i]);
        }
    }

    out.pass = surface->pass;
    out.target_features = is_srgb(surface->format) ? 0 : CADRE_SHADE_ENCODE_SRGB;
    begin_pass(r, out.commands, out.pass, picture, surface->extent);
    for (uint32_t i = 0; i < staged->view_count; i++) {
        draw_view(&out, &staged->views[i], surface->extent);
    }
    cadre_rectangle whole = {0, 0, (float)frame->width, (float)frame->height};
    use_viewport(&out, whole, surface->extent);
    draw_quads(&out, frame->quads, frame->quad_count, staged->quads, whole);
    r->vk.vkCmdEndRenderPass(out.commands);
    return !out.failed;
}
