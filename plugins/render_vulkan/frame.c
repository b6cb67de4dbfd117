// Gets a frame's data to the device. Each batch has one buffer, which grows and is never given
// back: the palette of bones and morph weights, then the views' blocks, the instances, lines and
// quads.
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
    cadre_material_desc plain = {.base_colour = {1, 1, 1, 1}, .roughness = 1};
    frames *all = &r->frames;
    all->white = make_texture(r, &pixel, error);
    all->no_morphs = all->white ? make_mesh(r, &point, error) : NULL;
    all->plain = all->no_morphs ? make_material(r, &plain, error) : NULL;
    batch *open = all->plain ? open_batch(r, error) : NULL;
    if (!open || !create_shadow_map(r, 1, &all->no_shadows, error)) {
        return false;
    }
    begin_pass(r, open->commands, r->shadow_pass, &all->no_shadows, (VkExtent2D){1, 1});
    r->vk.vkCmdEndRenderPass(open->commands);
    return true;
}

bool create_frames(renderer *r, cadre_error *error) {
    for (int i = 0; i < BATCH_COUNT * MAX_VIEWS; i++) {
        descriptor_set *set = &r->frames.data[i / MAX_VIEWS].view_sets[i % MAX_VIEWS];
        if (!allocate_set(r, SET_VIEW, set, error)) {
            return false;
        }
    }
    return create_stand_ins(r, error);
}

static void free_stream(renderer *r, frame_data *data) {
    r->vk.vkDestroyBufferView(r->device, data->palette, NULL);
    data->palette = VK_NULL_HANDLE;
    data->palette_size = 0;
    free_allocation(r, &data->stream);
}

void destroy_frames(renderer *r) {
    frames *all = &r->frames;
    for (int i = 0; i < BATCH_COUNT; i++) {
        free_stream(r, &all->data[i]);
    }
    for (int i = 0; i < MAX_VIEWS; i++) {
        destroy_target(r, &all->shadow_maps[i]);
    }
    destroy_target(r, &all->no_shadows);
    retire(r, (resource *)all->plain);
    retire(r, (resource *)all->no_morphs);
    release_texture(r, all->white);
}

/// A view counts if it overlaps the target and is of a size that a device can be asked to draw.
static bool shows(const renderer *r, const cadre_frame *frame, cadre_rectangle area) {
    const uint32_t *limit = r->adapter.properties.limits.maxViewportDimensions;
    return area.width >= 1 && area.height >= 1 && area.width <= (float)limit[0] &&
           area.height <= (float)limit[1] && area.x + area.width > 0 && area.y + area.height > 0 &&
           area.x < (float)frame->width && area.y < (float)frame->height;
}

static bool gather_views(renderer *r, staged_frame *staged, cadre_error *error) {
    const cadre_frame *frame = staged->frame;
    if (frame->view_count > MAX_VIEWS) {
        return cadre_fail(error, "a frame has %u views, and the limit is %d", frame->view_count,
                          MAX_VIEWS);
    }
    for (uint32_t i = 0; i < frame->view_count; i++) {
        staged_view *next = &staged->views[staged->view_count];
        cadre_read_sized(&next->view, sizeof next->view, frame->views[i]);
        if (!shows(r, frame, next->view.viewport)) {
            continue;
        }
        target *map = &r->frames.shadow_maps[staged->view_count++];
        next->shadow_map = cadre_view_has_shadows(&next->view) ? map : NULL;
        if (next->shadow_map && !map->framebuffer &&
            !create_shadow_map(r, r->quality.shadow_size, map, error)) {
            return false;
        }
    }
    return true;
}

static bool make_room(renderer *r, const staged_frame *staged, frame_data *data,
                      cadre_error *error) {
    const cadre_frame *frame = staged->frame;
    VkDeviceSize alignment = buffer_alignment(r);
    VkDeviceSize palette =
        frame->bone_count * sizeof(cadre_affine) + frame->weight_count * sizeof(float);
    VkDeviceSize rest = frame->instance_count * sizeof(cadre_instance) +
                        frame->quad_count * sizeof(cadre_quad) + 2 * alignment;
    for (uint32_t i = 0; i < staged->view_count; i++) {
        const cadre_render_view *view = &staged->views[i].view;
        rest += sizeof(cadre_view_block) + view->line_count * sizeof(cadre_line) +
                view->quad_count * sizeof(cadre_quad) + 3 * alignment;
    }
    VkDeviceSize rest_room = data->stream.size - data->palette_size;
    if (data->palette && palette <= data->palette_size && rest <= rest_room) {
        return true;
    }
    VkDeviceSize limit = r->adapter.properties.limits.maxTexelBufferElements * sizeof(cadre_vec4);
    VkDeviceSize palette_room = palette > data->palette_size ? 2 * palette : data->palette_size;
    if (palette <= limit && palette_room > limit) {
        palette_room = limit;
    }
    palette_room = aligned(palette_room ? palette_room : 1, alignment);
    rest_room = rest > rest_room ? 2 * rest : rest_room;
    free_stream(r, data);
    if (!allocate_buffer(r, MEMORY_STREAM, palette_room + rest_room, &data->stream, error) ||
        !create_vector_view(r, &data->stream, 0, palette_room, &data->palette, error)) {
        return false;
    }
    data->palette_size = palette_room;
    return true;
}

typedef struct {
    const allocation *stream;
    VkDeviceSize used, alignment;
} stream_writer;

/// Returns its offset in the buffer.
static VkDeviceSize append(stream_writer *writer, const void *data, size_t size) {
    VkDeviceSize start = aligned(writer->used, writer->alignment);
    if (size) {
        memcpy(writer->stream->mapped + start, data, size);
    }
    writer->used = start + size;
    return writer->stream->offset + start;
}

bool stage_frame(renderer *r, const cadre_frame *frame, staged_frame *staged, cadre_error *error) {
    staged->frame = frame;
    staged->view_count = 0;
    batch *open = open_batch(r, error);
    frame_data *data = &r->frames.data[r->batches.current];
    if (!open || !gather_views(r, staged, error) || !make_room(r, staged, data, error)) {
        return false;
    }
    staged->commands = open->commands;
    staged->buffer = data->stream.buffer;

    stream_writer writer = {&data->stream, 0, 1};
    append(&writer, frame->bones, frame->bone_count * sizeof(cadre_affine));
    append(&writer, frame->weights, frame->weight_count * sizeof(float));
    writer = (stream_writer){&data->stream, data->palette_size, buffer_alignment(r)};
    staged->instances =
        append(&writer, frame->instances, frame->instance_count * sizeof(cadre_instance));
    staged->quads = append(&writer, frame->quads, frame->quad_count * sizeof(cadre_quad));
    for (uint32_t i = 0; i < staged->view_count; i++) {
        staged_view *each = &staged->views[i];
        const cadre_render_view *view = &each->view;
        cadre_view_block block = cadre_view_block_of(frame, view, r->quality.shadow_size);
        VkDeviceSize block_offset = append(&writer, &block, sizeof block);
        each->lines = append(&writer, view->lines, view->line_count * sizeof(cadre_line));
        each->quads = append(&writer, view->quads, view->quad_count * sizeof(cadre_quad));

        descriptor_set set = data->view_sets[i];
        const target *map = each->shadow_map ? each->shadow_map : &r->frames.no_shadows;
        write_block(r, set, (VkDescriptorBufferInfo){staged->buffer, block_offset, sizeof block});
        write_vectors(r, set, 1, data->palette);
        write_picture(r, set, 2, map->picture.view, r->descriptors.shadow_sampler);
        each->set = set.handle;
    }
    return true;
}
