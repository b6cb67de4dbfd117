// See interpolation.h.
#include "context.h"

#include <stdatomic.h>

#define ENTITIES_PER_JOB 128

/// The seen lie scattered in memory, so loops ask for one this many turns before they need it.
#define LOOK_AHEAD 16

/// A float's exponent and first bit: steps of about the square root of two.
#define DETAIL_SHIFT 22
#define FINEST_DETAIL 0x1fe

/// A record, and the extras of a nearer one, whose record has arrived by now.
__attribute__((always_inline)) static inline void fetch(const view_context *view, uint32_t far,
                                                        uint32_t near) {
    const representation *self = representation_at(view, far);
    __builtin_prefetch(self);
    __builtin_prefetch(&self->extras);
    __builtin_prefetch(extras_of(view, representation_at(view, near)));
}

static uint32_t at_most(uint32_t count, uint32_t limit) {
    return count < limit ? count : limit;
}

/// In the nearest game view that sees the entity.
static float pixels_per_unit(const view_context *view, uint32_t index) {
    const representation *self = representation_at(view, index);
    const model_entry *entry = model_at(view, self->model);
    const cadre_transform *transform = &self->buffers[self->current];
    cadre_vec3 size = cadre_vec3_abs(transform->scale);
    float scale = cadre_max(size.x, cadre_max(size.y, size.z));
    float radius = scale * (entry->diameter / 2 + cadre_length(cadre_box_centre(entry->bounds)));
    return scale * pixels_per_metre(view, view->visibility.passes.items[index], transform->position,
                                    radius);
}

// Grouping

static instance_group group_for(view_context *view, uint32_t index, uint64_t *key) {
    const representation *self = representation_at(view, index);
    const extras *extra = extras_of(view, self);
    const cadre_representation *shown = extra->custom ? &extra->custom->shown : NULL;
    transform_pair step = step_of(view, self);
    cadre_vec3 scale = cadre_vec3_lerp(step.from->scale, step.to->scale, view->curve.blend);
    bool hidden = shown && shown->hide_model;
    instance_group group = {
        .model = hidden ? MODEL_NOTHING : self->model,
        .passes = view->visibility.passes.items[index],
        .flags = (scale.x * scale.y * scale.z < 0 ? CADRE_DRAW_MIRRORED : 0) |
                 (shown && shown->tint.w < 1 ? CADRE_DRAW_FADED : 0),
        .posed = extra->animator && !hidden,
    };
    uint32_t detail = 0;
    if (model_at(view, group.model)->has_lods) {
        float pixels = fabsf(pixels_per_unit(view, index));
        memcpy(&detail, &pixels, sizeof detail);
        detail = at_most((detail >> DETAIL_SHIFT) + 1, FINEST_DETAIL);
        uint32_t bits = detail << DETAIL_SHIFT;
        memcpy(&group.detail, &bits, sizeof bits);
    }
    // The finest come first, which is also near to far.
    *key = (uint64_t)group.model << 32 | (uint32_t)group.posed << 28 | group.flags << 24 |
           group.passes << 16 | (FINEST_DETAIL - detail);
    return group;
}

static bool count_groups(view_context *view) {
    interpolation *self = &view->interpolation;
    const index_array *seen = &view->visibility.seen;
    uint64_t last_key = 0;
    uint32_t found = NOT_FOUND;
    for (uint32_t i = 0; i < seen->count; i++) {
        fetch(view, seen->items[at_most(i + LOOK_AHEAD, seen->count - 1)],
              seen->items[at_most(i + LOOK_AHEAD / 2, seen->count - 1)]);
        uint64_t key;
        instance_group group = group_for(view, seen->items[i], &key);
        found = key == last_key ? found : key_map_find(&self->group_by_key, key);
        last_key = key;
        if (found == NOT_FOUND) {
            found = self->groups.count;
            if (!ARRAY_PUSH(&view->memory, &self->groups, group) ||
                !ARRAY_PUSH(&view->memory, &self->group_order, (keyed){key, found}) ||
                !key_map_add(&view->memory, &self->group_by_key, key, found)) {
                return false;
            }
        }
        self->groups.items[found].count++;
        self->group_of.items[i] = found;
    }
    return true;
}

/// Gives every seen entity its place among the instances, and among the bones.
static bool assign_places(view_context *view) {
    interpolation *self = &view->interpolation;
    keys_sort(&view->memory, &self->group_order, &self->sort_scratch);
    for (uint32_t i = 0, first = 0; i < self->groups.count; i++) {
        instance_group *group = &self->groups.items[self->group_order.items[i].index];
        model_entry *entry = model_at(view, group->model);
        if (group->posed) {
            batches_reserve_poses(view, entry->model, group->count, &group->first_bone,
                                  &group->first_weight);
            view->counters.bones_blended += (uint64_t)group->count * entry->model->bone_count;
        } else {
            batches_add_rest_pose(view, entry);
        }
        group->first_instance = first;
        first += group->count;
        group->count = 0;
    }
    for (uint32_t i = 0; i < view->visibility.seen.count; i++) {
        uint32_t found = self->group_of.items[i];
        instance_group *group = &self->groups.items[found];
        self->places.items[group->first_instance + group->count++] =
            (place){view->visibility.seen.items[i], found};
    }
    return !view->memory.exhausted;
}

// Blending

static cadre_vec4 lod_colour(uint32_t span) {
    static const cadre_vec4 colours[] = {{0.1f, 1, 0.1f, 1},
                                         {1, 1, 0.05f, 1},
                                         {1, 0.35f, 0.02f, 1},
                                         {1, 0.03f, 0.03f, 1},
                                         {0.5f, 0.05f, 1, 1}};
    uint32_t doublings = 0;
    while (span >> (doublings + 1)) {
        doublings++;
    }
    return colours[doublings];
}

/// Fills in an instance in its rest pose, and returns what to make its matrix from.
static transform_pair describe_instance(const view_context *view, uint32_t index,
                                        cadre_instance *instance) {
    const representation *self = representation_at(view, index);
    const model_entry *entry = model_at(view, self->model);
    const extras *extra = extras_of(view, self);
    instance->id = index + 1;
    instance->first_bone = entry->rest_bone + entry->shared_bone;
    instance->first_weight = entry->rest_weight;
    memset(instance->tint, 0xff, sizeof instance->tint);
    memset(instance->user, 0, sizeof instance->user);
    if (extra->custom) {
        instance_tint(instance, extra->custom->shown.tint);
        memcpy(instance->user, extra->custom->shown.user, sizeof instance->user);
    }
    bool follows = self->extras && extra->moment == view->moment;
    return follows ? (transform_pair){&extra->shown, &extra->shown} : step_of(view, self);
}

/// Returns how many poses it had to sample.
static uint32_t pose_instance(const view_context *view, const instance_group *group, uint32_t at,
                              animator *poses, const animator *next) {
    uint32_t index = view->interpolation.places.items[at].entity;
    const model_entry *entry = model_at(view, group->model);
    cadre_instance *instance = &view->batches.instances.items[at];
    poses->first_bone = group->first_bone + (at - group->first_instance) * entry->model->bone_count;
    instance->first_bone = poses->first_bone + entry->shared_bone;
    instance->first_weight =
        group->first_weight + (at - group->first_instance) * entry->model->weight_count;
    if (poses->wanted_step != view->step) {
        animator_want(view, poses, entry->diameter * pixels_per_unit(view, index));
    }
    uint32_t sampled =
        animator_blend(view, entry, poses, next, view->batches.bones.items + poses->first_bone,
                       view->batches.weights.items + instance->first_weight);
    if (view->options & CADRE_VIEW_LOD_COLOURS) {
        instance_tint(instance, lod_colour(poses->span));
    }
    return sampled;
}

typedef struct blending {
    const view_context *view;
    uint32_t jobs;
    atomic_uint sampled;
} blending;

static void blend(void *data, uint32_t job, uint32_t worker) {
    (void)worker;
    blending *work = data;
    const view_context *view = work->view;
    // A crowd's bones outgrow the cache. Every other frame runs backwards, so that it starts with
    // those that the last frame left there.
    uint32_t first = (view->frame_number % 2 ? job : work->jobs - 1 - job) * ENTITIES_PER_JOB;
    uint32_t count = at_most(view->visibility.seen.count - first, ENTITIES_PER_JOB);
    const place *places = view->interpolation.places.items + first;
    cadre_instance *instances = view->batches.instances.items + first;
    transform_pair pairs[ENTITIES_PER_JOB] = {0};
    animator *animators[ENTITIES_PER_JOB];
    for (uint32_t i = 0; i < count; i++) {
        fetch(view, places[at_most(i + LOOK_AHEAD, count - 1)].entity,
              places[at_most(i + LOOK_AHEAD / 2, count - 1)].entity);
        pairs[i] = describe_instance(view, places[i].entity, &instances[i]);
        animators[i] = extras_of(view, representation_at(view, places[i].entity))->animator;
    }
    view->slerp(&view->curve, pairs, count, &instances->world, sizeof *instances);
    uint32_t sampled = 0;
    for (uint32_t i = 0; i < count; i++) {
        const instance_group *group = &view->interpolation.groups.items[places[i].group];
        if (group->posed) {
            __builtin_prefetch(animators[at_most(i + 2, count - 1)]);
            const animator *next = animators[at_most(i + 1, count - 1)];
            sampled +=
                pose_instance(view, group, first + i, animators[i], next ? next : animators[i]);
        }
    }
    half_blend_finish();
    atomic_fetch_add_explicit(&work->sampled, sampled, memory_order_relaxed);
}

void interpolate_seen(view_context *view) {
    interpolation *self = &view->interpolation;
    uint32_t count = view->visibility.seen.count;
    self->groups.count = self->group_order.count = 0;
    key_map_clear(&self->group_by_key);
    if (!ARRAY_RESERVE(&view->memory, &self->group_of, count) ||
        !ARRAY_RESERVE(&view->memory, &self->places, count) ||
        !ARRAY_EXTEND(&view->memory, &view->batches.instances, count) || !count_groups(view) ||
        !assign_places(view)) {
        self->groups.count = self->group_order.count = 0;
        return;
    }
    // A child needs its parent first, so attachments are followed before the work is shared out.
    for (uint32_t i = 0; i < view->attachments.children.count; i++) {
        cadre_entity child = view->attachments.children.items[i];
        if (passes_that_saw(view, child)) {
            shown_transform(view, child.index);
        }
    }
    blending work = {view, (count + ENTITIES_PER_JOB - 1) / ENTITIES_PER_JOB, 0};
    view->host->run_jobs(view->host, blend, &work, work.jobs);
    view->counters.interpolated += count;
    view->counters.poses_sampled += work.sampled;
}

void interpolation_free(view_context *view) {
    interpolation *self = &view->interpolation;
    ARRAY_FREE(&view->memory, &self->groups);
    ARRAY_FREE(&view->memory, &self->group_order);
    ARRAY_FREE(&view->memory, &self->sort_scratch);
    ARRAY_FREE(&view->memory, &self->group_of);
    ARRAY_FREE(&view->memory, &self->places);
    key_map_free(&view->memory, &self->group_by_key);
}
