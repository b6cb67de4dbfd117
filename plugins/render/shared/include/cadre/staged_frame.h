// A frame as the shaders read it, in one buffer: the palette of bones and morph weights, then the
// instances and quads, then each view's block, lines and quads.
#pragma once

#include <cadre/render_checks.h>
#include <cadre/vertex_layout.h>

enum {
    CADRE_MAX_VIEWS = 8
};

typedef struct cadre_device_limits {
    uint32_t viewport[2];
    uint32_t vectors;   ///< That a samplerBuffer can hold.
    uint32_t alignment; ///< Of a uniform block.
} cadre_device_limits;

typedef struct cadre_staged_view {
    cadre_render_view view;
    uint64_t block, lines, quads; ///< Offsets in the buffer.
} cadre_staged_view;

typedef struct cadre_staged_frame {
    cadre_frame frame;
    cadre_device_limits limits;
    uint64_t instances, quads; ///< Offsets in the buffer.
    uint64_t size;             ///< Never 0.
    uint32_t view_count;       ///< Of those that show anything.
    cadre_staged_view views[CADRE_MAX_VIEWS];
} cadre_staged_frame;

static inline bool cadre_check_vectors(uint64_t size, uint32_t limit, cadre_error *error) {
    uint64_t count = (size + sizeof(cadre_vec4) - 1) / sizeof(cadre_vec4);
    return count <= limit ||
           cadre_fail(error,
                      "bones or morph targets need %llu vectors, and the device's limit is %u",
                      (unsigned long long)count, limit);
}

/// A view counts if it overlaps the target and is of a size that a device can be asked to draw.
static inline bool cadre_staged_shows(const cadre_staged_frame *staged, cadre_rectangle area) {
    const uint32_t *limit = staged->limits.viewport;
    return area.width >= 1 && area.height >= 1 && area.width <= (float)limit[0] &&
           area.height <= (float)limit[1] && area.x + area.width > 0 && area.y + area.height > 0 &&
           area.x < (float)staged->frame.width && area.y < (float)staged->frame.height;
}

static inline uint64_t cadre_staged_reserve(cadre_staged_frame *staged, uint64_t size) {
    uint64_t start = cadre_aligned(staged->size, staged->limits.alignment);
    staged->size = start + size;
    return start;
}

/// Checks a frame, and finds a place for each of its parts.
static inline bool cadre_stage_frame(const cadre_frame *given, cadre_device_limits limits,
                                     cadre_staged_frame *staged, cadre_error *error) {
    const cadre_frame *frame = &staged->frame;
    cadre_read_sized(&staged->frame, sizeof staged->frame, given);
    uint64_t palette =
        frame->bone_count * sizeof(cadre_affine) + frame->weight_count * sizeof(float);
    staged->limits = limits;
    staged->size = palette + sizeof(cadre_vec4);
    staged->instances =
        cadre_staged_reserve(staged, frame->instance_count * sizeof(cadre_instance));
    staged->quads = cadre_staged_reserve(staged, frame->quad_count * sizeof(cadre_quad));
    staged->view_count = 0;
    if (frame->view_count > CADRE_MAX_VIEWS) {
        cadre_fail(error, "a frame has %u views, and the limit is %d", frame->view_count,
                   CADRE_MAX_VIEWS);
        return false;
    }
    for (uint32_t i = 0; i < frame->view_count; i++) {
        cadre_staged_view *next = &staged->views[staged->view_count];
        cadre_read_sized(&next->view, sizeof next->view, frame->views[i]);
        if (cadre_staged_shows(staged, next->view.viewport)) {
            next->block = cadre_staged_reserve(staged, sizeof(cadre_view_block));
            next->lines = cadre_staged_reserve(staged, next->view.line_count * sizeof(cadre_line));
            next->quads = cadre_staged_reserve(staged, next->view.quad_count * sizeof(cadre_quad));
            staged->view_count++;
        }
    }
    return cadre_check_frame(frame, error) && cadre_check_vectors(palette, limits.vectors, error);
}

static inline void cadre_copy_array(uint8_t *target, const void *array, size_t count, size_t size) {
    if (count) {
        memcpy(target, array, count * size);
    }
}

/// Fills `staged->size` bytes.
static inline void cadre_pack_frame(const cadre_staged_frame *staged, uint32_t shadow_size,
                                    uint8_t *bytes) {
    const cadre_frame *frame = &staged->frame;
    cadre_copy_array(bytes, frame->bones, frame->bone_count, sizeof(cadre_affine));
    cadre_copy_array(bytes + frame->bone_count * sizeof(cadre_affine), frame->weights,
                     frame->weight_count, sizeof(float));
    cadre_copy_array(bytes + staged->instances, frame->instances, frame->instance_count,
                     sizeof(cadre_instance));
    cadre_copy_array(bytes + staged->quads, frame->quads, frame->quad_count, sizeof(cadre_quad));
    for (uint32_t i = 0; i < staged->view_count; i++) {
        const cadre_staged_view *each = &staged->views[i];
        const cadre_render_view *view = &each->view;
        cadre_view_block block = cadre_view_block_of(frame, view, shadow_size);
        memcpy(bytes + each->block, &block, sizeof block);
        cadre_copy_array(bytes + each->lines, view->lines, view->line_count, sizeof(cadre_line));
        cadre_copy_array(bytes + each->quads, view->quads, view->quad_count, sizeof(cadre_quad));
    }
}
