// The painter's brush, in Vulkan's commands.
#include "drawing.h"

/// The commands of one frame, and what is bound in them.
typedef struct {
    frame_recorder *recorder;
    const struct VolkDeviceTable *vk;
    const frame_data *data;
    VkCommandBuffer commands;
    VkDeviceSize instances;
    const render_canvas *canvas;
    VkDescriptorSet sets[SET_COUNT];
} recording;

bool create_recorder(frame_recorder *recorder, const uploader *to, const cadre_store *store,
                     cadre_error *error) {
    recorder->device = to->device;
    recorder->batches = to->batches;
    recorder->store = store;
    return create_pipelines(&recorder->pipelines, to->device, to->descriptors->pipeline_layout,
                            error) &&
           create_frame_inputs(&recorder->inputs, to, error);
}

void destroy_recorder(frame_recorder *recorder) {
    destroy_frame_inputs(&recorder->inputs);
    destroy_pipelines(&recorder->pipelines);
}

static VkPipeline pipeline_for(const recording *out, cadre_draw_state state, cadre_error *error) {
    pipeline_key key = {out->canvas->pass, state};
    if (state.program == CADRE_PROGRAM_CASTER) {
        key.pass = out->recorder->inputs.shadow_pass;
    } else if (!is_srgb(out->canvas->format)) {
        key.state.features |= CADRE_SHADE_ENCODE_SRGB;
    }
    return find_pipeline(&out->recorder->pipelines, &key, error);
}

static void compile_state(void *self, cadre_draw_state state) {
    cadre_error left_for_the_draw;
    pipeline_for(self, state, &left_for_the_draw);
}

void prepare_draws(frame_recorder *recorder, const render_canvas *canvas, const cadre_draw *draws,
                   uint32_t count) {
    recording out = {recorder, .canvas = canvas};
    cadre_prepare_draws(recorder->store, draws, count, compile_state, &out);
}

static bool use_state(void *self, cadre_draw_state state, cadre_error *error) {
    recording *out = self;
    VkPipeline found = pipeline_for(out, state, error);
    if (found) {
        out->vk->vkCmdBindPipeline(out->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, found);
    }
    return found != VK_NULL_HANDLE;
}

static void use_set(recording *out, set_kind kind, descriptor_set set) {
    if (out->sets[kind] != set.handle) {
        out->sets[kind] = set.handle;
        out->vk->vkCmdBindDescriptorSets(out->commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                         out->recorder->pipelines.layout, kind, 1, &set.handle, 0,
                                         NULL);
    }
}

static void use_view(void *self, uint32_t index) {
    recording *out = self;
    use_set(out, SET_VIEW, out->data->view_sets[index]);
}

static VkRect2D to_rect(cadre_pixels pixels) {
    return (VkRect2D){{pixels.x, pixels.y}, {(uint32_t)pixels.width, (uint32_t)pixels.height}};
}

static void set_viewport(const recording *out, VkViewport viewport, VkRect2D scissor) {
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
    recording *out = self;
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
    recording *out = self;
    const texture *picture = made ? made : out->recorder->inputs.white;
    use_set(out, SET_OVERLAY, picture->overlay_set);
}

static void use_draw_block(void *self, cadre_draw_block block) {
    recording *out = self;
    out->vk->vkCmdPushConstants(out->commands, out->recorder->pipelines.layout,
                                VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof block, &block);
}

static void clear_depth(void *self, cadre_pixels scissor) {
    recording *out = self;
    VkClearAttachment depth = {.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT};
    VkClearRect area = {to_rect(scissor), 0, 1};
    out->vk->vkCmdClearAttachments(out->commands, 1, &depth, 1, &area);
}

static void draw_mesh(void *self, cadre_mesh_lod lod, uint32_t first_instance, uint32_t count) {
    recording *out = self;
    out->vk->vkCmdDrawIndexed(out->commands, lod.index_count, count, lod.first_index, 0,
                              first_instance);
}

/// With no mesh, the instances have the first binding.
static void draw_shapes(void *self, uint32_t vertex_count, uint64_t offset, uint32_t count) {
    recording *out = self;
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

static bool record_shadow_map(recording *out, cadre_painter painter, uint32_t view) {
    const vulkan_device *device = out->recorder->device;
    const frame_inputs *inputs = &out->recorder->inputs;
    uint32_t size = device->quality.shadow_size;
    VkRect2D whole = {.extent = {size, size}};
    begin_pass(device, out->commands, inputs->shadow_pass, &inputs->shadow_maps[view],
               whole.extent);
    set_viewport(out, (VkViewport){0, 0, (float)size, (float)size, 0, 1}, whole);
    bool painted = cadre_paint_shadow_map(painter, view);
    out->vk->vkCmdEndRenderPass(out->commands);
    return painted;
}

static bool record_passes(recording *out, const cadre_staged_frame *staged,
                          const render_target *target, cadre_error *error) {
    cadre_painter painter = {&brush, out, out->recorder->store, staged, .error = error};
    use_set(out, SET_MORPHS, out->recorder->inputs.no_morphs->morph_set);
    use_draw_block(out, (cadre_draw_block){{0, 0}, 0, 0});
    for (uint32_t i = 0; i < staged->view_count; i++) {
        if (cadre_view_has_shadows(&staged->views[i].view) && !record_shadow_map(out, painter, i)) {
            return false;
        }
    }
    VkExtent2D extent = out->canvas->extent;
    begin_pass(out->recorder->device, out->commands, out->canvas->pass, target, extent);
    bool painted =
        cadre_paint_picture(painter, (cadre_vec2){(float)extent.width, (float)extent.height});
    out->vk->vkCmdEndRenderPass(out->commands);
    return painted;
}

VkCommandBuffer record_frame(frame_recorder *recorder, const cadre_staged_frame *staged,
                             const render_canvas *canvas, const render_target *target,
                             cadre_error *error) {
    recording out = {recorder, &recorder->device->vk, .instances = staged->instances,
                     .canvas = canvas};
    out.commands = open_batch(recorder->batches, error);
    if (!out.commands) {
        return VK_NULL_HANDLE;
    }
    out.data = upload_frame(&recorder->inputs, staged, error);
    if (!out.data) {
        return VK_NULL_HANDLE;
    }
    begin_drawing(recorder->batches);
    if (!record_passes(&out, staged, target, error)) {
        // The batch has uploads that must not be lost, and cannot take a second frame.
        submit_batch(recorder->batches, VK_NULL_HANDLE, error);
        return VK_NULL_HANDLE;
    }
    return out.commands;
}
