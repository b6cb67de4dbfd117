// Records a frame: each view's shadow map, and then the views and the overlay in one pass. It is
// the painter's brush.
#include "render_vulkan.h"

typedef struct {
    renderer *r;
    const struct VolkDeviceTable *vk;
    const frame_data *data;
    VkCommandBuffer commands;
    VkDeviceSize instances;
    VkRenderPass pass;
    uint32_t target_features;
    VkDescriptorSet sets[SET_COUNT];
} recorder;

static bool use_state(void *self, cadre_draw_state state, cadre_error *error) {
    recorder *out = self;
    state.features |= out->target_features;
    VkPipeline found = find_pipeline(out->r, &(pipeline_key){out->pass, state}, error);
    if (found) {
        out->vk->vkCmdBindPipeline(out->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, found);
    }
    return found != VK_NULL_HANDLE;
}

static void use_set(recorder *out, set_kind kind, descriptor_set set) {
    if (out->sets[kind] != set.handle) {
        out->sets[kind] = set.handle;
        out->vk->vkCmdBindDescriptorSets(out->commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                         out->r->descriptors.pipeline_layout, kind, 1, &set.handle,
                                         0, NULL);
    }
}

static void use_view(void *self, uint32_t index) {
    recorder *out = self;
    use_set(out, SET_VIEW, out->data->view_sets[index]);
}

static VkRect2D to_rect(cadre_pixels pixels) {
    return (VkRect2D){{pixels.x, pixels.y}, {(uint32_t)pixels.width, (uint32_t)pixels.height}};
}

static void set_viewport(const recorder *out, VkViewport viewport, VkRect2D scissor) {
    out->vk->vkCmdSetViewport(out->commands, 0, 1, &viewport);
    out->vk->vkCmdSetScissor(out->commands, 0, 1, &scissor);
}

static void use_viewport(void *self, cadre_rectangle area, cadre_pixels scissor) {
    VkViewport upside_down = {area.x, area.y + area.height, area.width, -area.height, 0, 1};
    set_viewport(self, upside_down, to_rect(scissor));
}

static void use_material(void *self, const void *made) {
    use_set(self, SET_MATERIAL, ((const material *)made)->set);
}

static void use_mesh(void *self, const void *made) {
    recorder *out = self;
    const mesh *shape = made;
    VkBuffer buffers[CADRE_STREAM_INSTANCES + 1];
    VkDeviceSize offsets[CADRE_STREAM_INSTANCES + 1];
    // An absent array lies at 0, where a pipeline fetches one element and ignores it.
    for (int i = 0; i < CADRE_STREAM_INSTANCES; i++) {
        buffers[i] = shape->memory.buffer;
        offsets[i] = shape->memory.offset + shape->layout.streams[i];
    }
    buffers[CADRE_STREAM_INSTANCES] = out->data->stream.buffer;
    offsets[CADRE_STREAM_INSTANCES] = out->data->stream.offset + out->instances;
    out->vk->vkCmdBindVertexBuffers(out->commands, 0, CADRE_COUNT(buffers), buffers, offsets);
    out->vk->vkCmdBindIndexBuffer(out->commands, shape->memory.buffer,
                                  shape->memory.offset + shape->layout.indices,
                                  VK_INDEX_TYPE_UINT32);
    if (shape->morphs) {
        use_set(out, SET_MORPHS, shape->morph_set);
    }
}

static void use_picture(void *self, const void *made) {
    recorder *out = self;
    const texture *picture = made ? made : out->r->frames.white;
    use_set(out, SET_OVERLAY, picture->overlay_set);
}

static void use_draw_block(void *self, cadre_draw_block block) {
    recorder *out = self;
    out->vk->vkCmdPushConstants(out->commands, out->r->descriptors.pipeline_layout,
                                VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof block, &block);
}

static void clear_depth(void *self, cadre_pixels scissor) {
    recorder *out = self;
    VkClearAttachment depth = {.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT};
    VkClearRect area = {to_rect(scissor), 0, 1};
    out->vk->vkCmdClearAttachments(out->commands, 1, &depth, 1, &area);
}

static void draw_mesh(void *self, cadre_mesh_lod lod, uint32_t first_instance, uint32_t count) {
    recorder *out = self;
    out->vk->vkCmdDrawIndexed(out->commands, lod.index_count, count, lod.first_index, 0,
                              first_instance);
}

/// With no mesh, the instances have the first binding.
static void draw_shapes(void *self, uint32_t vertex_count, uint64_t offset, uint32_t count) {
    recorder *out = self;
    VkDeviceSize start = out->data->stream.offset + offset;
    out->vk->vkCmdBindVertexBuffers(out->commands, 0, 1, &out->data->stream.buffer, &start);
    out->vk->vkCmdDraw(out->commands, vertex_count, count, 0, 0);
}

static const cadre_brush brush = {
    .use_state = use_state,
    .use_view = use_view,
    .use_viewport = use_viewport,
    .use_material = use_material,
    .use_mesh = use_mesh,
    .use_picture = use_picture,
    .use_draw_block = use_draw_block,
    .clear_depth = clear_depth,
    .draw_mesh = draw_mesh,
    .draw_shapes = draw_shapes,
};

static bool record_shadow_map(recorder *out, cadre_painter painter, uint32_t view) {
    renderer *r = out->r;
    uint32_t size = r->store.quality.shadow_size;
    VkRect2D whole = {.extent = {size, size}};
    out->pass = r->shadow_pass;
    begin_pass(r, out->commands, out->pass, &r->frames.shadow_maps[view], whole.extent);
    set_viewport(out, (VkViewport){0, 0, (float)size, (float)size, 0, 1}, whole);
    bool painted = cadre_paint_shadow_map(painter, view);
    r->vk.vkCmdEndRenderPass(out->commands);
    return painted;
}

bool record_frame(renderer *r, const cadre_staged_frame *staged, const canvas *surface,
                  const target *picture, cadre_error *error) {
    recorder out = {.r = r,
                    .vk = &r->vk,
                    .data = &r->frames.data[r->batches.current],
                    .commands = r->batches.ring[r->batches.current].commands,
                    .instances = staged->instances};
    cadre_painter painter = {&brush, &out, &r->store, staged, .error = error};
    begin_drawing(r);
    use_set(&out, SET_MORPHS, r->frames.no_morphs->morph_set);
    use_draw_block(&out, (cadre_draw_block){{0, 0}, 0, 0});
    for (uint32_t i = 0; i < staged->view_count; i++) {
        if (cadre_view_has_shadows(&staged->views[i].view)) {
            painter.failed = !record_shadow_map(&out, painter, i);
        }
    }

    out.pass = surface->pass;
    out.target_features = is_srgb(surface->format) ? 0 : CADRE_SHADE_ENCODE_SRGB;
    begin_pass(r, out.commands, out.pass, picture, surface->extent);
    cadre_vec2 size = {(float)surface->extent.width, (float)surface->extent.height};
    bool painted = cadre_paint_picture(painter, size);
    r->vk.vkCmdEndRenderPass(out.commands);
    return painted;
}
