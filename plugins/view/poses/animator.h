// Poses and animation LOD.
//
// A sync only copies an entity's animation parameters. Bones are sampled when the entity is seen,
// once for a span of N ticks, and frames blend across the span by the second interpolation factor.
// Every span starts from the pose on screen and ends at the entity's newest, so nothing pops or
// runs backwards when N changes.
//
// A linear blend shrinks what spins and slides what jumps, so such clips keep N short. At N = 1 one
// more sample tests a doubtful blend, and if it is visibly wrong that tick's frames are sampled.
#pragma once

#include "models/model_entry.h"
#include "poses/fades.h"
#include "poses/half_blend.h"
#include "poses/kept_pose.h"
#include "poses/linear_blend.h"
#include "timeline.h"

#define MAX_SPAN 16

typedef struct animator {
    model_entry *entry;
    uint32_t span; ///< N; 0 until it is sampled, and after a snap.
    uint32_t wanted_span;
    uint64_t span_start; ///< In the view's steps.
    uint64_t advanced_step, changed_step, wanted_step;
    uint32_t stagger;
    uint32_t first_bone;  ///< In the frame, if it is seen.
    uint8_t from, to;     ///< Of `keys`; the same while it stands still.
    uint8_t current;      ///< Of `poses`.
    bool halved;          ///< Frames read `halves` in this span.
    bool exact;           ///< Frames are sampled in this span, instead of blended.
    uint64_t hidden_hash; ///< Of the names that its pose hides; 0 for none.
    float16 *halves;      ///< The palettes of `from` and then `to`.
    float *keys[2];       ///< Each a palette and then the morph weights.
    float *scratch;       ///< As large as a key.
    uint32_t *hidden;     ///< See hidden_nodes.h.
    float tolerance;      ///< How far a blend may stray, in the model's units.
    fade_range fades;
    struct animator *next_spare;
    cadre_box previous_bounds, bounds, from_bounds, to_bounds;
    kept_pose poses[2];
} animator;

typedef struct model_animators {
    struct animator_slab *slabs;
    animator *spares;
} model_animators;

/// The animators' memory, and what they all work with.
typedef struct animator_pool {
    const cadre_host *host;
    const cadre_animation *animation;
    const timeline *time;
    linear_blend_kernel *linear_blend;
    half_blend_kernel *half_blend;
    float full_rate_pixels; ///< The setting `animation_pixels`.
    CADRE_ARRAY(model_animators) by_model;
    fade_table fades;
    uint64_t poses_sampled;
} animator_pool;

/// Starts in the rest pose. The model must have its rig. Null if there is no memory.
animator *animator_create(animator_pool *pool, model_entry *entry, uint32_t stagger);
void animator_destroy(animator_pool *pool, animator *self);
void animator_pool_free(animator_pool *pool);

/// Takes this tick's parameters, which it may add to. Returns whether the bones have changed.
bool animator_set_pose(animator_pool *pool, animator *self, cadre_pose *pose);

/// Null if it hides nothing, or if there is no animator.
static inline const uint32_t *animator_hidden(const animator *self) {
    return self && self->hidden_hash ? self->hidden : NULL;
}

void animator_snap(animator *self);

/// Whether this step may show anything but the last parameters.
bool animator_is_moving(const animator_pool *pool, const animator *self);

/// In model space, around every pose that this step can show.
cadre_box animator_bounds(const animator_pool *pool, const animator *self);

/// A box around a node's origin in the poses that are already sampled; perhaps empty.
cadre_box animator_node_bounds(const animator_pool *pool, const animator *self, uint32_t node);

/// Chooses N for a model that is this many pixels across, once in each step that sees it.
void animator_want(const animator_pool *pool, animator *self, float pixels);

/// Writes this frame's palette and weights, and starts to fetch what `next` will need. Returns how
/// many poses it had to sample. [any thread, which then calls half_blend_finish]
uint32_t animator_blend(const animator_pool *pool, animator *self, const animator *next,
                        cadre_affine *palette, float *weights, bool streams);

/// This frame's palette with every joint in place. It is valid until the next call.
const cadre_affine *animator_palette(animator_pool *pool, animator *self);

/// One node on this frame, in model space.
cadre_affine animator_node(animator_pool *pool, animator *self, uint32_t node);
