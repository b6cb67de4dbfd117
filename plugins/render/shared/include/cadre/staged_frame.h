// A frame as the shaders read it, in one buffer: the palette of bones and morph weights, then the
// instances and quads, then each view's block, lines and quads.
#pragma once

#include <cadre/render_checks.h>
#include <cadre/vertex_layout.h>

#ifdef __cplusplus
extern "C" {
#endif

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

/// Whether this many bytes of bones or morph targets fit in a samplerBuffer of `limit` vectors.
bool cadre_check_vectors(uint64_t size, uint32_t limit, cadre_error *error);

/// Checks a frame, and finds a place for each of its parts.
bool cadre_stage_frame(const cadre_frame *frame, cadre_device_limits limits,
                       cadre_staged_frame *staged, cadre_error *error);

/// Fills `staged->size` bytes.
void cadre_pack_frame(const cadre_staged_frame *staged, uint32_t shadow_size, uint8_t *bytes);

#ifdef __cplusplus
}
#endif
