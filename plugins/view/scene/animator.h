// Poses and animation LOD.
//
// A sync only copies an entity's animation parameters. Bones are sampled when the entity is seen,
// once for a span of N ticks, and frames blend across the span by the second interpolation factor.
// Every span starts from the pose on screen and ends at the entity's newest, so nothing pops or
// runs backwards when N changes.
#pragma once

#include "half_blend.h"
#include "models.h"

#define MAX_SPAN 16

typedef struct animator {
    uint32_t span; ///< N; 0 until it is sampled, and after a snap.
    uint32_t wanted_span;
    uint64_t span_start; ///< In the view's steps.
    uint64_t advanced_step, changed_step, wanted_step;
    uint32_t stagger;
    uint32_t first_bone; ///< In the frame, if it is seen.
    uint8_t from, to;    ///< Of `keys`; the same while it stands still.
    uint8_t current;     ///< Of `poses`.
    bool halved;         ///< Frames read `halves` in this span.
    float16 *halves;     ///< The palettes of `from` and then `to`.
    float *keys[2];      ///< Each a palette and then the morph weights.
    struct animator *next_spare;
    cadre_box previous_bounds, bounds, from_bounds, to_bounds;
    cadre_pose poses[2];
} animator;

#define BONE_FLOATS (sizeof(cadre_affine) / sizeof(float))

static inline size_t palette_floats(const model_entry *entry) {
    return entry->model->bone_count * BONE_FLOATS;
}

/// Starts in the rest pose. Null if there is no memory.
animator *animator_create(view_context *view, model_entry *entry, uint32_t stagger);
void animator_destroy(model_entry *entry, animator *self);
void animators_free(view_context *view, model_entry *entry);

/// An empty pose to fill with this tick's parameters, before animator_flip.
cadre_pose *animator_next_pose(animator *self);

/// Returns whether the parameters changed.
bool animator_flip(const view_context *view, const model_entry *entry, animator *self);

void animator_snap(animator *self);

/// Whether this step may show anything but the last parameters.
bool animator_is_moving(const view_context *view, const animator *self);

/// In model space, around every pose that this step can show.
cadre_box animator_bounds(const view_context *view, const animator *self);

/// A box around a node's origin in the poses that are already sampled; perhaps empty.
cadre_box animator_node_bounds(const view_context *view, const model_entry *entry,
                               const animator *self, uint32_t node);

/// Chooses N for a model that is this many pixels across, once in each step that sees it.
void animator_want(const view_context *view, animator *self, float pixels);

/// Writes this frame's palette and weights, and starts to fetch what `next` will need. Returns how
/// many poses it had to sample. [any thread, which then calls half_blend_finish]
uint32_t animator_blend(const view_context *view, const model_entry *entry, animator *self,
                        const animator *next, cadre_affine *palette, float *weights);

/// One node on this frame, in model space. A null animator is the rest pose.
cadre_affine animator_node(view_context *view, const model_entry *entry, animator *self,
                           uint32_t node);
