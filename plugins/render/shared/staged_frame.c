// Lays a frame out in one buffer, and copies it there.
#include <cadre/staged_frame.h>

bool cadre_check_vectors(uint64_t size, uint32_t limit, cadre_error *error) {
    uint64_t count = (size + sizeof(cadre_vec4) - 1) / sizeof(cadre_vec4);
    if (count > limit) {
        return cadre_fail(error,
                          "bones or morph targets need %llu vectors, and the device's limit is %u",
                          (unsigned long long)count, limit);
    }
    return true;
}

/// A view counts if it overlaps the target and is of a size that a device can be asked to draw.
static bool is_drawable(const cadre_staged_frame *staged, cadre_rectangle area) {
    const uint32_t *limit = staged->limits.viewport;
    return area.width >= 1 && area.height >= 1 && area.width <= (float)limit[0] &&
           area.height <= (float)limit[1] && area.x + area.width > 0 && area.y + area.height > 0 &&
           area.x < (float)staged->frame.width && area.y < (float)staged->frame.height;
}

static uint64_t reserve(cadre_staged_frame *staged, uint64_t size) {
    uint64_t start = cadre_aligned(staged->size, staged->limits.alignment);
    staged->size = start + size;
    return start;
}

bool cadre_stage_frame(const cadre_frame *frame, cadre_device_limits limits,
                       cadre_staged_frame *staged, cadre_error *error) {
    staged->frame = *frame;
    uint64_t palette =
        frame->bone_count * sizeof(cadre_affine) + frame->weight_count * sizeof(float);
    staged->limits = limits;
    staged->size = palette + sizeof(cadre_vec4);
    staged->instances = reserve(staged, frame->instance_count * sizeof(cadre_instance));
    staged->quads = reserve(staged, frame->quad_count * sizeof(cadre_quad));
    staged->view_count = 0;
    if (frame->view_count > CADRE_MAX_VIEWS) {
        cadre_fail(error, "a frame has %u views, and the limit is %d", frame->view_count,
                   CADRE_MAX_VIEWS);
        return false;
    }
    for (uint32_t i = 0; i < frame->view_count; i++) {
        cadre_staged_view *next = &staged->views[staged->view_count];
        next->view = *frame->views[i];
        if (is_drawable(staged, next->view.viewport)) {
            next->block = reserve(staged, sizeof(cadre_view_block));
            next->lines = reserve(staged, next->view.line_count * sizeof(cadre_line));
            next->quads = reserve(staged, next->view.quad_count * sizeof(cadre_quad));
            staged->view_count++;
        }
    }
    return cadre_check_frame(frame, error) && cadre_check_vectors(palette, limits.vectors, error);
}

static void copy_array(uint8_t *target, const void *array, size_t count, size_t size) {
    if (count) {
        memcpy(target, array, count * size);
    }
}

void cadre_pack_frame(const cadre_staged_frame *staged, uint32_t shadow_size, uint8_t *bytes) {
    const cadre_frame *frame = &staged->frame;
    copy_array(bytes, frame->bones, frame->bone_count, sizeof(cadre_affine));
    copy_array(bytes + frame->bone_count * sizeof(cadre_affine), frame->weights,
               frame->weight_count, sizeof(float));
    copy_array(bytes + staged->instances, frame->instances, frame->instance_count,
               sizeof(cadre_instance));
    copy_array(bytes + staged->quads, frame->quads, frame->quad_count, sizeof(cadre_quad));
    for (uint32_t i = 0; i < staged->view_count; i++) {
        const cadre_staged_view *each = &staged->views[i];
        const cadre_render_view *view = &each->view;
        cadre_view_block block = cadre_view_block_of(frame, view, shadow_size);
        memcpy(bytes + each->block, &block, sizeof block);
        copy_array(bytes + each->lines, view->lines, view->line_count, sizeof(cadre_line));
        copy_array(bytes + each->quads, view->quads, view->quad_count, sizeof(cadre_quad));
    }
}
