// The spans of animation LOD; see animator.h.
#include "poses/animator.h"

#include "poses/blend_error.h"
#include "poses/hidden_nodes.h"

#include <cadre/affine.h>

/// Halves are good to a fraction of a pixel within so many diameters of a model's origin.
#define HALVES_REACH 4

/// What spins or jumps may stray by a pixel, and never by more than this share of the model's
/// diameter.
#define LARGEST_ERROR 0.015f

/// A limb that swings hides so many times that error in its own motion.
#define SWING_ALLOWANCE 3

#define LARGE_PIXELS 200

/// Where a blend is tested. It is off centre, since an even swing is right at the middle.
#define TESTED_FACTOR 0.382f

static pose_step last_step(const animator_pool *pool, const animator *self) {
    return (pose_step){pool->animation, self->entry, &self->poses[!self->current],
                       &self->poses[self->current], pool->time->step_length};
}

// Once per tick

/// Whether they differ at most in times and rotations, which a pose's bounds allow for.
static bool same_but_for_motion(const kept_pose *a, const kept_pose *b) {
    bool same = a->layer_count == b->layer_count && a->turn_count == b->turn_count;
    for (uint32_t i = 0; same && i < a->layer_count; i++) {
        const cadre_layer *x = &a->layers[i], *y = &b->layers[i];
        same = x->clip.hash == y->clip.hash && x->mask.hash == y->mask.hash &&
               x->weight == y->weight && x->once == y->once;
    }
    for (uint32_t i = 0; same && i < a->turn_count; i++) {
        same = a->turns[i].joint.hash == b->turns[i].joint.hash;
    }
    return same;
}

static bool same_motion(const kept_pose *a, const kept_pose *b) {
    for (uint32_t i = 0; i < a->layer_count; i++) {
        if (a->layers[i].time != b->layers[i].time) {
            return false;
        }
    }
    return !a->turn_count || memcmp(a->turns, b->turns, a->turn_count * sizeof *a->turns) == 0;
}

/// Whether a clip's time may have been set, which is shown as a blend of the clip with itself.
static bool changes_pace(pose_step step) {
    for (uint32_t i = 0; i < step.to->layer_count; i++) {
        if (fabsf(step.to->paces[i] - step.from->paces[i]) > step.seconds) {
            return true;
        }
    }
    return false;
}

static void set_hidden(const animator_pool *pool, animator *self, const cadre_pose *pose) {
    uint64_t hash = pose->hidden_count != 0;
    for (uint32_t i = 0; i < pose->hidden_count && i < CADRE_MAX_HIDDEN; i++) {
        hash = (hash * 0x9e3779b97f4a7c15u + pose->hidden[i].hash) | 1;
    }
    if (hash && hash != self->hidden_hash) {
        hidden_nodes_find(pool->host, pool->animation, self->entry, pose, self->hidden);
    }
    self->hidden_hash = hash;
}

bool animator_set_pose(animator_pool *pool, animator *self, cadre_pose *pose) {
    if (pose->fade_count) {
        fades_continue(pool->host, &pool->fades, pool->time->step, &self->fades, pose);
    }
    set_hidden(pool, self, pose);
    self->current = !self->current;
    pose_keep(&self->poses[self->current], pose, &self->poses[!self->current]);
    pose_step step = last_step(pool, self);
    bool recast = !same_but_for_motion(step.from, step.to);
    self->previous_bounds = self->bounds;
    if (recast) {
        measure_clips(pool->host, step);
        self->bounds = pool->animation->bounds(self->entry->rig, pose);
    } else if (same_motion(step.from, step.to)) {
        return false;
    }
    // Turning from one pose to another can leave the boxes of both.
    if (self->span && (recast || changes_pace(step)) && pose_between(step, 0.5f, pose)) {
        self->previous_bounds =
            cadre_box_union(self->previous_bounds, pool->animation->bounds(self->entry->rig, pose));
    }
    self->changed_step = pool->time->step;
    return true;
}

void animator_snap(animator *self) {
    self->previous_bounds = self->bounds;
    self->span = 0;
    self->exact = false;
    self->changed_step = self->advanced_step = 0;
}

/// Whether the keys hold what was on screen when this step began.
static bool keys_are_shown(const animator_pool *pool, const animator *self) {
    return self->span && pool->time->step - self->span_start <= self->span;
}

bool animator_is_moving(const animator_pool *pool, const animator *self) {
    return self->changed_step + 1 >= pool->time->step ||
           (keys_are_shown(pool, self) &&
            (self->from != self->to || self->changed_step > self->span_start));
}

cadre_box animator_bounds(const animator_pool *pool, const animator *self) {
    cadre_box box = cadre_box_union(self->previous_bounds, self->bounds);
    if (keys_are_shown(pool, self)) {
        box = cadre_box_union(box, cadre_box_union(self->from_bounds, self->to_bounds));
    }
    return box;
}

cadre_box animator_node_bounds(const animator_pool *pool, const animator *self, uint32_t node) {
    cadre_box box = cadre_box_empty();
    const cadre_node *wanted = &self->entry->model->nodes[node];
    for (int end = 0; end < 2 && keys_are_shown(pool, self); end++) {
        const cadre_affine *palette = (cadre_affine *)self->keys[end ? self->to : self->from];
        cadre_vec3 origin = cadre_affine_column(&wanted->from_bone, 3);
        box = cadre_box_including(box, cadre_affine_point(&palette[wanted->bone], origin));
    }
    return self->exact ? cadre_box_union(box, animator_bounds(pool, self)) : box;
}

// Only for what is seen

void animator_want(const animator_pool *pool, animator *self, float pixels) {
    bool enabled = !(pool->time->options & CADRE_VIEW_NO_ANIMATION_LOD);
    uint32_t span = 1;
    while (enabled && span < MAX_SPAN && pixels * 2 * (float)span < pool->full_rate_pixels) {
        span *= 2;
    }
    float longest = span > 1 ? ticks_between_samples(last_step(pool, self)) : 1;
    while (span > 1 && (float)span > longest) {
        span /= 2;
    }
    self->tolerance = self->entry->diameter * cadre_min(1 / pixels, LARGEST_ERROR);
    self->wanted_span = span;
    self->wanted_step = pool->time->step;
}

static void sample(const animator_pool *pool, const animator *self, const kept_pose *kept,
                   float *key) {
    cadre_pose pose;
    pose_restore(kept, &pose);
    pool->animation->sample(self->entry->rig, &pose, (cadre_affine *)key,
                            key + palette_floats(self->entry));
}

/// For keys that are this tick's pose and the last one's. Returns how many poses it sampled.
static uint32_t test_blend(const animator_pool *pool, animator *self) {
    pose_step step = last_step(pool, self);
    float tolerance = self->wanted_span ? self->tolerance : self->entry->diameter * LARGEST_ERROR;
    // A model that is large on screen is always tested, and any other if its clips give cause.
    bool doubtful = tolerance * LARGE_PIXELS < self->entry->diameter;
    if (ticks_between_samples(step) < 2) {
        doubtful = true;
    } else {
        tolerance *= SWING_ALLOWANCE;
        doubtful = doubtful || likely_blend_error(step) > tolerance;
    }
    cadre_pose pose;
    if (!doubtful || pool->time->options & CADRE_VIEW_NO_INTERPOLATION ||
        !pose_between(step, TESTED_FACTOR, &pose)) {
        return 0;
    }
    pool->animation->sample(self->entry->rig, &pose, (cadre_affine *)self->scratch,
                            self->scratch + palette_floats(self->entry));
    self->exact = blend_error(self->entry, self->keys[self->from], self->keys[self->to],
                              TESTED_FACTOR, self->scratch) > tolerance;
    return 1;
}

/// N only ever doubles or halves, because a span plays what the span before it recorded: the ratio
/// of their lengths is the speed. Each entity doubles on ticks of its own, which staggers a crowd.
static uint32_t next_span(const animator_pool *pool, const animator *self, uint32_t wanted) {
    if (wanted < self->span) {
        return self->span / 2;
    }
    bool its_turn = (pool->time->step + self->stagger) / self->span % 2 == 0;
    return wanted > self->span && its_turn ? self->span * 2 : self->span;
}

static void halve_keys(animator *self) {
    cadre_box box = cadre_box_union(self->from_bounds, self->to_bounds);
    cadre_vec3 far = cadre_vec3_max(cadre_vec3_abs(box.min), cadre_vec3_abs(box.max));
    self->halved = self->span > 1 && self->entry->fits_halves &&
                   cadre_length(far) < HALVES_REACH * self->entry->diameter;
    if (self->halved) {
        size_t count = palette_floats(self->entry);
        halves_of(self->keys[self->from], self->halves, count);
        halves_of(self->keys[self->to], self->halves + count, count);
    }
}

/// Starts a new span if one is due. Returns how many poses it sampled.
static uint32_t advance(const animator_pool *pool, animator *self) {
    if (self->advanced_step == pool->time->step) {
        return 0;
    }
    self->advanced_step = pool->time->step;
    // Out of sight, it is asked only for a joint, on which something near may hang.
    uint32_t wanted =
        self->wanted_span && self->wanted_step + 1 >= pool->time->step ? self->wanted_span : 1;
    uint64_t age = pool->time->step - self->span_start;
    bool moves = self->changed_step > self->span_start;
    bool from_last_tick = self->span == 1 || !keys_are_shown(pool, self);
    uint32_t sampled = 0;
    if (!keys_are_shown(pool, self)) {
        moves = self->changed_step == pool->time->step;
        sample(pool, self, &self->poses[self->current ^ moves], self->keys[self->from]);
        sampled++;
        self->from_bounds = self->previous_bounds;
        self->span = 1;
    } else if (age == self->span) {
        self->from = self->to;
        self->from_bounds = self->to_bounds;
        self->span = next_span(pool, self, wanted);
    } else if (wanted * 4 <= self->span) {
        // It has come much nearer, as in a camera cut, and cannot wait for the span to end.
        float *from = self->keys[self->from];
        pool->linear_blend(from, self->keys[self->to], (float)age / (float)self->span, from,
                           palette_floats(self->entry) + self->entry->model->weight_count);
        moves |= self->from != self->to;
        self->from_bounds = cadre_box_union(self->from_bounds, self->to_bounds);
        self->span /= 2;
    } else {
        return 0;
    }
    self->span_start = pool->time->step;
    self->to = self->from ^ moves;
    self->to_bounds = self->bounds;
    if (moves) {
        sample(pool, self, &self->poses[self->current], self->keys[self->to]);
    }
    halve_keys(self);
    self->exact = false;
    if (moves && from_last_tick && self->span == 1) {
        sampled += test_blend(pool, self);
    }
    return sampled + moves;
}

/// The second interpolation factor.
static float factor_of(const animator_pool *pool, const animator *self) {
    return ((float)(pool->time->step - self->span_start) + pool->time->curve.blend) /
           (float)self->span;
}

/// Blends some of the keys' floats.
static void blend(const animator_pool *pool, const animator *self, size_t first, size_t count,
                  float *blended) {
    float factor = factor_of(pool, self);
    const float *to = self->keys[self->to] + first;
    if (factor < 1 && self->from != self->to) {
        pool->linear_blend(self->keys[self->from] + first, to, factor, blended, count);
    } else {
        memcpy(blended, to, count * sizeof *to);
    }
}

static half_blend halves_to_blend(const animator_pool *pool, const animator *self, size_t first,
                                  size_t count, float *blended) {
    return (half_blend){.from = self->halves + first,
                        .to = self->halves + palette_floats(self->entry) + first,
                        .blend = cadre_min(factor_of(pool, self), 1),
                        .blended = blended,
                        .count = count,
                        .upcoming = self->halves};
}

/// False if this frame blends the keys.
static bool exact_pose(const animator_pool *pool, const animator *self, cadre_pose *pose) {
    float factor = factor_of(pool, self);
    return factor > 0 && factor < 1 && pose_between(last_step(pool, self), factor, pose);
}

/// It is not inlined, to keep a pose off the stack of the fast path.
__attribute__((noinline)) static bool sample_frame(const animator_pool *pool, const animator *self,
                                                   cadre_affine *palette, float *weights) {
    cadre_pose pose;
    if (!exact_pose(pool, self, &pose)) {
        return false;
    }
    pool->animation->sample(self->entry->rig, &pose, palette, weights);
    return true;
}

static uint32_t write_frame(const animator_pool *pool, animator *self, const animator *next,
                            cadre_affine *palette, float *weights, bool streams) {
    uint32_t sampled = advance(pool, self);
    if (self->exact && sample_frame(pool, self, palette, weights)) {
        return sampled + 1;
    }
    size_t count = palette_floats(self->entry);
    if (self->halved) {
        half_blend work = halves_to_blend(pool, self, 0, count, (float *)palette);
        work.upcoming = next->halves;
        work.streams = streams;
        pool->half_blend(work);
    } else {
        blend(pool, self, 0, count, (float *)palette);
    }
    if (self->entry->model->weight_count) {
        blend(pool, self, count, self->entry->model->weight_count, weights);
    }
    return sampled;
}

uint32_t animator_blend(const animator_pool *pool, animator *self, const animator *next,
                        cadre_affine *palette, float *weights, bool streams) {
    uint32_t sampled = write_frame(pool, self, next, palette, weights, streams);
    if (self->hidden_hash) {
        hidden_joints_collapse(self->entry->model, self->hidden, palette);
    }
    return sampled;
}

const cadre_affine *animator_palette(animator_pool *pool, animator *self) {
    cadre_affine *palette = (cadre_affine *)self->scratch;
    pool->poses_sampled +=
        write_frame(pool, self, self, palette, self->scratch + palette_floats(self->entry), false);
    return palette;
}

cadre_affine animator_node(animator_pool *pool, animator *self, uint32_t node) {
    pool->poses_sampled += advance(pool, self);
    cadre_pose pose;
    if (self->exact && exact_pose(pool, self, &pose)) {
        return pool->animation->sample_node(self->entry->rig, &pose, node);
    }
    const cadre_node *wanted = &self->entry->model->nodes[node];
    cadre_affine bone;
    size_t first = wanted->bone * BONE_FLOATS;
    if (self->halved) {
        pool->half_blend(halves_to_blend(pool, self, first, BONE_FLOATS, (float *)&bone));
    } else {
        blend(pool, self, first, BONE_FLOATS, (float *)&bone);
    }
    return cadre_affine_mul(&bone, &wanted->from_bone);
}
