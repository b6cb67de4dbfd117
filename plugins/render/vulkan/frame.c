// Gets a frame's data to the device. Each batch has one buffer, which grows and is never given
// back.
#include "render_vulkan.h"

static bool create_stand_ins(renderer *r, cadre_error *error) {
    static const uint8_t white[] = {255, 255, 255, 255};
    static const uint32_t index = 0;
    static const cadre_vec3 origin = {0, 0, 0};
    cadre_texture_desc pixel = {.width = 1, .height = 1, .pixels = white};
    cadre_mesh_desc point = {.vertex_count = 1,
                             .index_count = 1,
                             .indices = &index,
                             .positions = &origin,
                             .morph_count = 1};
    frames *all = &r->frames;
    all->white = make_texture(r, &pixel, error);
    all->no_morphs = all->white ? make_mesh(r, &point, error) : NULL;
    batch *open = all->no_morphs ? open_batch(r, error) : NULL;
    if (!open || !create_shadow_map(r, 1, &all->no_shadows, error)) {
        return false;
    }
    begin_pass(r, open->commands, r->shadow_pass, &all->no_shadows, (VkExtent2D){1, 1});
    r->vk.vkCmdEndRenderPass(open->commands);
    return true;
}

bool create_frames(renderer *r, cadre_error *error) {
    for (int i = 0; i < BATCH_COUNT * CADRE_MAX_VIEWS; i++) {
        descriptor_set *set = &r->frames.data[i / CADRE_MAX_VIEWS].view_sets[i % CADRE_MAX_VIEWS];
        if (!allocate_set(r, SET_VIEW, set, error)) {
            return false;
        }
    }
    return create_stand_ins(r, error);
}

static void free_stream(renderer *r, frame_data *data) {
    r->vk.vkDestroyBufferView(r->device, data->palette, NULL);
    data->palette = VK_NULL_HANDLE;
    free_allocation(r, &data->stream);
}

void destroy_frames(renderer *r) {
    frames *all = &r->frames;
    for (int i = 0; i < BATCH_COUNT; i++) {
        free_stream(r, &all->data[i]);
    }
    for (int i = 0; i < CADRE_MAX_VIEWS; i++) {
        destroy_target(r, &all->shadow_maps[i]);
    }
    destroy_target(r, &all->no_shadows);
    retire(r, (resource *)all->no_morphs);
    retire(r, (resource *)all->white);
}

cadre_device_limits device_limits(const renderer *r) {
    const VkPhysicalDeviceLimits *limits = &r->adapter.properties.limits;
    return (cadre_device_limits){
        {limits->maxViewportDimensions[0], limits->maxViewportDimensions[1]},
        limits->maxTexelBufferElements,
        (uint32_t)buffer_alignment(r)};
}

static bool make_room(renderer *r, const cadre_staged_frame *staged, frame_data *data,
                      cadre_error *error) {
    if (data->palette && staged->size <= data->stream.size) {
        return true;
    }
    VkDeviceSize size = cadre_aligned(2 * staged->size, sizeof(cadre_vec4));
    VkDeviceSize limit = staged->limits.vectors * sizeof(cadre_vec4);
    free_stream(r, data);
    return allocate_buffer(r, MEMORY_STREAM, size, &data->stream, error) &&
           create_vector_view(r, &data->stream, 0,
                              data->stream.size < limit ? data->stream.size : limit, &data->palette,
                              error);
}

bool upload_frame(renderer *r, const cadre_staged_frame *staged, cadre_error *error) {
    uint32_t shadow_size = r->store.quality.shadow_size;
    frame_data *data = &r->frames.data[r->batches.current];
    if (!open_batch(r, error) || !make_room(r, staged, data, error)) {
        return false;
    }
    cadre_pack_frame(staged, shadow_size, data->stream.mapped);
    for (uint32_t i = 0; i < staged->view_count; i++) {
        const cadre_staged_view *each = &staged->views[i];
        target *map =
            cadre_view_has_shadows(&each->view) ? &r->frames.shadow_maps[i] : &r->frames.no_shadows;
        if (!map->framebuffer && !create_shadow_map(r, shadow_size, map, error)) {
            return false;
        }
        descriptor_set set = data->view_sets[i];
        write_block(r, set,
                    (VkDescriptorBufferInfo){data->stream.buffer, data->stream.offset + each->block,
                                             sizeof(cadre_view_block)});
        write_vectors(r, set, 1, data->palette);
        write_picture(r, set, 2, map->picture.view, r->descriptors.shadow_sampler);
    }
    return true;
}
