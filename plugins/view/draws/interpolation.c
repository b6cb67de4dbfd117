// Groups the entities that are seen, blends each into its instance, and draws the groups.
#include "draws/interpolation.h"

#include "poses/hidden_nodes.h"

#include <stdatomic.h>

#define ENTITIES_PER_JOB 128

/// A frame with more bones than this would only push everything else out of the cache.
#define CACHED_BONES 40000

/// The entities that are seen lie scattered in memory, so loops fetch this many entities ahead.
#define LOOK_AHEAD 16

/// A float's exponent and first bit: steps of about the square root of two.
#define DETAIL_SHIFT 22
#define FINEST_DETAIL 0x1fe

/// A record, and the extras of a nearer one, whose record has arrived by now.
__attribute__((always_inline)) static inline void fetch(const representation_table *entities,
                                                        uint32_t far, uint32_t near) {
    const representation *record = representation_at(entities, far);
    __builtin_prefetch(record);
    __builtin_prefetch(&record->extras);
    __builtin_prefetch(extras_of(entities, representation_at(entities, near)));
}

static uint32_t at_most(uint32_t count, uint32_t limit) {
    return count < limit ? count : limit;
}

/// In the nearest game view that sees the entity.
static float pixels_per_unit(const interpolation *self, uint32_t index) {
    const representation *record = representation_at(self->entities, index);
    const model_entry *entry = model_at(self->entities->models, record->model);
    const cadre_transform *transform = &record->buffers[record->current];
    cadre_vec3 size = cadre_vec3_abs(transform->scale);
    float scale = cadre_max(size.x, cadre_max(size.y, size.z));
    float radius = scale * (entry->diameter / 2 + cadre_length(cadre_box_centre(entry->bounds)));
    return scale * pixels_per_metre(self->sight->views, self->sight->passes.items[index],
                                    transform->position, radius);
}

// Grouping

static instance_group group_for(interpolation *self, uint32_t index, uint64_t *key) {
    const representation *record = representation_at(self->entities, index);
    const extras *extra = extras_of(self->entities, record);
    const cadre_representation *shown = extra->custom ? &extra->custom->shown : NULL;
    transform_pair step = step_of(self->entities, record);
    cadre_vec3 scale = cadre_vec3_lerp(step.from->scale, step.to->scale, self->time->curve.blend);
    bool hidden = hides_model(extra);
    instance_group group = {
        .model = hidden ? MODEL_NOTHING : record->model,
        .passes = self->sight->passes.items[index],
        .flags = (scale.x * scale.y * scale.z < 0 ? CADRE_DRAW_MIRRORED : 0) |
                 (shown && shown->tint.w < 1 ? CADRE_DRAW_FADED : 0),
        .posed = extra->animator && !hidden,
        .hides = extra->hides_nodes,
    };
    uint32_t detail = 0;
    if (model_at(self->entities->models, group.model)->has_lods) {
        float pixels = fabsf(pixels_per_unit(self, index));
        memcpy(&detail, &pixels, sizeof detail);
        detail = at_most((detail >> DETAIL_SHIFT) + 1, FINEST_DETAIL);
        uint32_t bits = detail << DETAIL_SHIFT;
        memcpy(&group.detail, &bits, sizeof bits);
    }
    // The finest come first, which is also near to far.
    *key = (uint64_t)group.model << 32 | (uint32_t)group.hides << 29 | (uint32_t)group.posed << 28 |
           group.flags << 24 | group.passes << 16 | (FINEST_DETAIL - detail);
    return group;
}

static bool count_groups(interpolation *self) {
    const index_array *seen = &self->sight->seen;
    uint64_t last_key = 0;
    uint32_t found = NOT_FOUND;
    for (uint32_t i = 0; i < seen->count; i++) {
        fetch(self->entities, seen->items[at_most(i + LOOK_AHEAD, seen->count - 1)],
              seen->items[at_most(i + LOOK_AHEAD / 2, seen->count - 1)]);
        uint64_t key;
        instance_group group = group_for(self, seen->items[i], &key);
        found = key == last_key ? found : key_map_find(&self->group_by_key, key);
        last_key = key;
        if (found == NOT_FOUND) {
            found = self->groups.count;
            if (!CADRE_APPEND(self->host, self->groups, group) ||
                !CADRE_APPEND(self->host, self->group_order, (keyed){key, found}) ||
                !key_map_add(self->host, &self->group_by_key, key, found)) {
                return false;
            }
        }
        self->groups.items[found].count++;
        self->group_of.items[i] = found;
    }
    return true;
}

/// Gives every seen entity its place among the instances, and among the bones.
static bool assign_places(interpolation *self) {
    radix_sort(self->host, &self->group_order, &self->sort_scratch);
    for (uint32_t i = 0, first = 0; i < self->groups.count; i++) {
        instance_group *group = &self->groups.items[self->group_order.items[i].index];
        model_entry *entry = model_at(self->entities->models, group->model);
        if (group->posed) {
            if (!batches_reserve_poses(self->output, entry->model, group->count, &group->first_bone,
                                       &group->first_weight)) {
                return false;
            }
            self->bones_blended += (uint64_t)group->count * entry->model->bone_count;
        } else {
            batches_add_rest_pose(self->output, entry);
        }
        group->first_instance = first;
        first += group->count;
        group->count = 0;
    }
    for (uint32_t i = 0; i < self->sight->seen.count; i++) {
        uint32_t found = self->group_of.items[i];
        instance_group *group = &self->groups.items[found];
        self->sources.items[group->first_instance + group->count++] =
            (instance_source){self->sight->seen.items[i], found};
    }
    return true;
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
static transform_pair describe_instance(const interpolation *self, uint32_t index,
                                        cadre_instance *instance) {
    const representation *record = representation_at(self->entities, index);
    const model_entry *entry = model_at(self->entities->models, record->model);
    const extras *extra = extras_of(self->entities, record);
    instance->id = index + 1;
    instance->first_bone = entry->rest_bone + entry->shared_bone;
    instance->first_weight = entry->rest_weight;
    memset(instance->tint, 0xff, sizeof instance->tint);
    memset(instance->user, 0, sizeof instance->user);
    if (extra->custom) {
        instance_tint(instance, extra->custom->shown.tint);
        memcpy(instance->user, extra->custom->shown.user, sizeof instance->user);
    }
    bool follows = record->extras && extra->visit == self->attachments->visit;
    return follows ? (transform_pair){&extra->shown, &extra->shown}
                   : step_of(self->entities, record);
}

/// Returns how many poses it had to sample.
static uint32_t pose_instance(const interpolation *self, const instance_group *group, uint32_t at,
                              animator *poses, const animator *next) {
    uint32_t index = self->sources.items[at].entity;
    const model_entry *entry = model_at(self->entities->models, group->model);
    cadre_instance *instance = &self->output->instances.items[at];
    poses->first_bone = group->first_bone + (at - group->first_instance) * entry->model->bone_count;
    instance->first_bone = poses->first_bone + entry->shared_bone;
    instance->first_weight =
        group->first_weight + (at - group->first_instance) * entry->model->weight_count;
    if (poses->wanted_step != self->time->step) {
        animator_want(self->entities->animators, poses,
                      entry->diameter * pixels_per_unit(self, index));
    }
    uint32_t sampled = animator_blend(self->entities->animators, poses, next,
                                      self->output->bones.items + poses->first_bone,
                                      self->output->weights.items + instance->first_weight,
                                      self->output->bones.count > CACHED_BONES);
    if (self->time->options & CADRE_VIEW_LOD_COLOURS) {
        instance_tint(instance, lod_colour(poses->span));
    }
    return sampled;
}

typedef struct blending {
    const interpolation *self;
    uint32_t jobs;
    atomic_uint sampled;
} blending;

static void blend(void *data, uint32_t job, uint32_t worker) {
    (void)worker;
    blending *work = data;
    const interpolation *self = work->self;
    // A crowd's bones outgrow the cache. Every other frame runs backwards, so that it starts with
    // those that the last frame left there.
    uint32_t first = (self->time->frame % 2 ? job : work->jobs - 1 - job) * ENTITIES_PER_JOB;
    uint32_t count = at_most(self->sight->seen.count - first, ENTITIES_PER_JOB);
    const instance_source *sources = self->sources.items + first;
    cadre_instance *instances = self->output->instances.items + first;
    transform_pair pairs[ENTITIES_PER_JOB] = {0};
    animator *animators[ENTITIES_PER_JOB];
    for (uint32_t i = 0; i < count; i++) {
        fetch(self->entities, sources[at_most(i + LOOK_AHEAD, count - 1)].entity,
              sources[at_most(i + LOOK_AHEAD / 2, count - 1)].entity);
        pairs[i] = describe_instance(self, sources[i].entity, &instances[i]);
        animators[i] =
            extras_of(self->entities, representation_at(self->entities, sources[i].entity))
                ->animator;
    }
    self->slerp(&self->time->curve, pairs, count, &instances->world, sizeof *instances);
    uint32_t sampled = 0;
    for (uint32_t i = 0; i < count; i++) {
        const instance_group *group = &self->groups.items[sources[i].group];
        if (group->posed) {
            __builtin_prefetch(animators[at_most(i + 2, count - 1)]);
            const animator *next = animators[at_most(i + 1, count - 1)];
            sampled +=
                pose_instance(self, group, first + i, animators[i], next ? next : animators[i]);
        }
    }
    half_blend_finish();
    atomic_fetch_add_explicit(&work->sampled, sampled, memory_order_relaxed);
}

static bool hides_part(const interpolation *self, uint32_t instance, const cadre_part *part) {
    const representation *record =
        representation_at(self->entities, self->sources.items[instance].entity);
    return part_is_hidden(part, animator_hidden(extras_of(self->entities, record)->animator));
}

/// Draws a part for each run of a group's instances that show it.
static void draw_part(interpolation *self, const instance_group *group, uint32_t index) {
    if (!group->hides) {
        batches_add_group(self->output, group, index);
        return;
    }
    const cadre_part *part = &model_at(self->entities->models, group->model)->model->parts[index];
    uint32_t end = group->first_instance + group->count;
    for (instance_group run = *group; run.first_instance < end;
         run.first_instance += run.count + 1) {
        run.count = 0;
        while (run.first_instance + run.count < end &&
               !hides_part(self, run.first_instance + run.count, part)) {
            run.count++;
        }
        if (run.count) {
            batches_add_group(self->output, &run, index);
        }
    }
}

/// Goes through each model part by part, so that neighbouring groups can share a draw.
static void draw_groups(interpolation *self) {
    const instance_group *groups = self->groups.items;
    const keyed_array *order = &self->group_order;
    const model_table *models = self->entities->models;
    for (uint32_t first = 0, end = 0; first < order->count; first = end) {
        uint32_t model = groups[order->items[first].index].model;
        while (end < order->count && groups[order->items[end].index].model == model) {
            end++;
        }
        model_entry *entry = model_at(models, model);
        model_upload(self->host, models->renderer, entry);
        for (uint32_t part = 0; entry->uploaded && part < entry->model->part_count; part++) {
            for (uint32_t i = first; i < end; i++) {
                draw_part(self, &groups[order->items[i].index], part);
            }
        }
    }
}

void interpolate_seen(interpolation *self) {
    uint32_t count = self->sight->seen.count;
    self->groups.count = self->group_order.count = 0;
    key_map_clear(&self->group_by_key);
    if (!CADRE_RESERVE(self->host, self->group_of, count) ||
        !CADRE_RESERVE(self->host, self->sources, count) ||
        !CADRE_RESERVE(self->host, self->output->instances, count) || !count_groups(self) ||
        !assign_places(self)) {
        return;
    }
    self->output->instances.count = count;
    // A child needs its parent first, so attachments are followed before the work is shared out.
    for (uint32_t i = 0; i < self->attachments->children.count; i++) {
        cadre_entity child = self->attachments->children.items[i];
        if (passes_that_saw(self->sight, child)) {
            shown_transform(self->attachments, child.index);
        }
    }
    blending work = {self, (count + ENTITIES_PER_JOB - 1) / ENTITIES_PER_JOB, 0};
    self->host->run_jobs(self->host, blend, &work, work.jobs);
    self->transforms_blended += count;
    self->entities->animators->poses_sampled += work.sampled;
    draw_groups(self);
}

void interpolation_free(interpolation *self) {
    cadre_free(self->host, self->groups.items);
    cadre_free(self->host, self->group_order.items);
    cadre_free(self->host, self->sort_scratch.items);
    cadre_free(self->host, self->group_of.items);
    cadre_free(self->host, self->sources.items);
    key_map_free(self->host, &self->group_by_key);
}
