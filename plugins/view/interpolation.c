// See interpolation.h.
#include "context.h"

#include <stdatomic.h>

#define POSES_PER_JOB 32
#define TRANSFORMS_PER_JOB 4096
#define TRANSFORMS_AT_ONCE 128

/// A float's exponent and first bit: steps of about the square root of two.
#define DETAIL_SHIFT 22
#define FINEST_DETAIL 0x1fe

static uint32_t jobs_for(uint32_t count, uint32_t per_job) {
    return (count + per_job - 1) / per_job;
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

// Poses

typedef struct pose_work {
    const view_context *view;
    atomic_uint sampled;
} pose_work;

static void blend_poses(void *data, uint32_t job, uint32_t worker) {
    (void)worker;
    pose_work *work = data;
    const view_context *view = work->view;
    const index_array *posed = &view->interpolation.posed;
    uint32_t sampled = 0;
    for (uint32_t i = job * POSES_PER_JOB; i < at_most(posed->count, (job + 1) * POSES_PER_JOB);
         i++) {
        const representation *self = representation_at(view, posed->items[i]);
        const model_entry *entry = model_at(view, self->model);
        animator *poses = extras_of(view, self)->animator;
        animator_want(view, poses, entry->diameter * pixels_per_unit(view, posed->items[i]));
        sampled += animator_blend(view, entry, poses, view->batches.bones.items + poses->first_bone,
                                  view->batches.weights.items + poses->first_weight);
    }
    atomic_fetch_add_explicit(&work->sampled, sampled, memory_order_relaxed);
}

void interpolate_poses(view_context *view) {
    index_array *posed = &view->interpolation.posed;
    const index_array *candidates = &view->visibility.with_extras;
    posed->count = 0;
    for (uint32_t i = 0; i < candidates->count; i++) {
        const representation *self = representation_at(view, candidates->items[i]);
        const cadre_model *model = model_at(view, self->model)->model;
        animator *poses = extras_of(view, self)->animator;
        if (poses && batches_reserve_pose(view, model, &poses->first_bone, &poses->first_weight) &&
            ARRAY_PUSH(&view->memory, posed, candidates->items[i])) {
            view->counters.bones_blended += model->bone_count;
        }
    }
    pose_work work = {view, 0};
    view->host->run_jobs(view->host, blend_poses, &work, jobs_for(posed->count, POSES_PER_JOB));
    view->counters.poses_sampled += work.sampled;
}

// Grouping

static instance_group group_for(view_context *view, uint32_t index, uint64_t *key) {
    const representation *self = representation_at(view, index);
    const extras *extra = extras_of(view, self);
    const cadre_representation *shown = extra->custom ? &extra->custom->shown : NULL;
    transform_pair step = step_of(view, self);
    cadre_vec3 scale = cadre_vec3_lerp(step.from->scale, step.to->scale, view->curve.blend);
    instance_group group = {
        .model = shown && shown->hide_model ? MODEL_NOTHING : self->model,
        .passes = view->visibility.passes.items[index],
        .flags = (scale.x * scale.y * scale.z < 0 ? CADRE_DRAW_MIRRORED : 0) |
                 (shown && shown->tint.w < 1 ? CADRE_DRAW_FADED : 0),
        .posed = extra->animator != NULL,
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

/// Gives every seen entity its place among the instances.
static void assign_instances(view_context *view) {
    interpolation *self = &view->interpolation;
    keys_sort(&view->memory, &self->group_order, &self->sort_scratch);
    for (uint32_t i = 0, first = 0; i < self->groups.count; i++) {
        instance_group *group = &self->groups.items[self->group_order.items[i].index];
        group->first_instance = first;
        first += group->count;
        group->count = 0;
        if (!group->posed) {
            batches_add_rest_pose(view, model_at(view, group->model));
        }
    }
    for (uint32_t i = 0; i < view->visibility.seen.count; i++) {
        instance_group *group = &self->groups.items[self->group_of.items[i]];
        self->entity_of.items[group->first_instance + group->count++] =
            view->visibility.seen.items[i];
    }
}

// Transforms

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

/// Fills in all of an instance but its matrix, and returns what to make that from.
static transform_pair describe_instance(const view_context *view, uint32_t index,
                                        cadre_instance *instance) {
    const representation *self = representation_at(view, index);
    const model_entry *entry = model_at(view, self->model);
    const extras *extra = extras_of(view, self);
    const animator *poses = extra->animator;
    instance->id = index + 1;
    instance->first_bone = (poses ? poses->first_bone : entry->rest_bone) + entry->shared_bone;
    instance->first_weight = poses ? poses->first_weight : entry->rest_weight;
    memset(instance->tint, 0xff, sizeof instance->tint);
    memset(instance->user, 0, sizeof instance->user);
    if (extra->custom) {
        instance_tint(instance, extra->custom->shown.tint);
        memcpy(instance->user, extra->custom->shown.user, sizeof instance->user);
    }
    if (poses && view->options & CADRE_VIEW_LOD_COLOURS) {
        instance_tint(instance, lod_colour(poses->span));
    }
    bool follows = self->extras && extra->moment == view->moment;
    return follows ? (transform_pair){&extra->shown, &extra->shown} : step_of(view, self);
}

static void blend_transforms(void *data, uint32_t job, uint32_t worker) {
    (void)worker;
    const view_context *view = data;
    uint32_t end = at_most(view->visibility.seen.count, (job + 1) * TRANSFORMS_PER_JOB);
    for (uint32_t first = job * TRANSFORMS_PER_JOB; first < end; first += TRANSFORMS_AT_ONCE) {
        cadre_instance *instances = view->batches.instances.items + first;
        uint32_t count = at_most(end - first, TRANSFORMS_AT_ONCE);
        transform_pair pairs[TRANSFORMS_AT_ONCE];
        for (uint32_t i = 0; i < count; i++) {
            pairs[i] = describe_instance(view, view->interpolation.entity_of.items[first + i],
                                         &instances[i]);
        }
        view->slerp(&view->curve, pairs, count, &instances->world, sizeof *instances);
    }
}

void interpolate_transforms(view_context *view) {
    interpolation *self = &view->interpolation;
    const visibility *seen = &view->visibility;
    uint32_t count = seen->seen.count;
    self->groups.count = self->group_order.count = 0;
    key_map_clear(&self->group_by_key);
    if (view->memory.exhausted || !ARRAY_RESERVE(&view->memory, &self->group_of, count) ||
        !ARRAY_RESERVE(&view->memory, &self->entity_of, count) ||
        !ARRAY_EXTEND(&view->memory, &view->batches.instances, count) || !count_groups(view)) {
        self->groups.count = self->group_order.count = 0;
        return;
    }
    assign_instances(view);
    // A child needs its parent first, so attachments are followed before the work is shared out.
    for (uint32_t i = 0; i < seen->with_extras.count; i++) {
        if (is_attached(view, representation_at(view, seen->with_extras.items[i]))) {
            shown_transform(view, seen->with_extras.items[i]);
        }
    }
    view->host->run_jobs(view->host, blend_transforms, view, jobs_for(count, TRANSFORMS_PER_JOB));
    view->counters.interpolated += count;
}

void interpolation_free(view_context *view) {
    interpolation *self = &view->interpolation;
    ARRAY_FREE(&view->memory, &self->groups);
    ARRAY_FREE(&view->memory, &self->group_order);
    ARRAY_FREE(&view->memory, &self->sort_scratch);
    ARRAY_FREE(&view->memory, &self->group_of);
    ARRAY_FREE(&view->memory, &self->entity_of);
    ARRAY_FREE(&view->memory, &self->posed);
    key_map_free(&view->memory, &self->group_by_key);
}
