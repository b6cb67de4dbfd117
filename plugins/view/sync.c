// <cadre/stage.h>: once per tick, compares every entity with the view's copy and keeps what
// changed.
#include "entities/bounds.h"
#include "entities/corrections.h"
#include "parts.h"

static void begin_step(view_parts *view) {
    view->models.resized = false;
    set_blend(view, 1);
    attachments_release(&view->attachments);
    view->time.step++;
    set_blend(view, 0);
    attachments_link_all(&view->attachments);
    effects_begin_tick(&view->effects);
    custom_table_begin_tick(&view->custom);
}

/// Nothing that was on screen leads to what comes next.
static void begin_jump(view_parts *view) {
    view->hierarchy.extent = view->hierarchy.spawned = cadre_box_empty();
    view->framing.is_set = false;
    view->particles.living.count = 0;
    custom_table_end_lingering(&view->custom);
    for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
        view->inputs[i].knows_presses = false;
    }
}

static void widen_world(hierarchy *tree, cadre_box box) {
    tree->extent = cadre_box_union(tree->extent, box);
    tree->spawned = cadre_box_union(tree->spawned, box);
}

static void sync_static_world(view_parts *view, cadre_asset level) {
    // A level that is made of pieces has no model, and is not to be reported as a missing one.
    const cadre_assets *assets = view->models.assets;
    bool has_model = assets->model(assets->self, level) != NULL;
    uint32_t model = has_model ? models_find(&view->models, level) : MODEL_NOTHING;
    level_set(&view->level, model_at(&view->models, model));
    if (view->level.entry) {
        widen_world(&view->hierarchy, view->level.entry->bounds);
    }
    pieces_sync(&view->pieces, view->time.jumped);
    widen_world(&view->hierarchy, view->pieces.bounds);
}

static void begin(void *self, const cadre_tick *tick, uint32_t kind, const cadre_stage_link *links,
                  uint32_t link_count) {
    view_parts *view = self;
    bool corrects = kind == CADRE_SYNC_CORRECTION && tick->number <= view->sync.tick_number;
    view->sync = (sync_state){.tick_number = tick->number,
                              .corrects = corrects,
                              .remeasures = view->models.resized && !corrects};
    view->time.step_length = tick->dt;
    view->time.jumped = kind == CADRE_SYNC_JUMP;
    view->time.syncing = true;
    view->attachments.links = links;
    view->attachments.link_count = link_count;
    visibility_forget(&view->visibility);
    if (!corrects) {
        begin_step(view);
    }
    if (view->time.jumped) {
        begin_jump(view);
    }
    sync_static_world(view, tick->level);
}

static bool add(void *self, const cadre_stage_type *type, cadre_entity entity) {
    view_parts *view = self;
    representation *added = representation_add(&view->entities, entity);
    if (!added) {
        return false;
    }
    if (type->representation && !custom_add(&view->custom, added, type, entity)) {
        representation_remove(&view->entities, added);
        return false;
    }
    attachments_link_added(&view->attachments, entity);
    return true;
}

static void snap(void *self, cadre_entity entity) {
    view_parts *view = self;
    representation *snapped = representation_find(&view->entities, entity);
    if (snapped) {
        snapped->must_snap = true;
    }
}

/// What is the same for every entity of a batch.
typedef struct batch_sync {
    const cadre_stage_type *type;
    const cadre_tick *tick;
    const cadre_batch *batch;
    cadre_asset default_model;
} batch_sync;

/// Each of these three returns whether the entity's box may have changed.
static bool sync_transform(view_parts *view, representation *self, cadre_transform transform) {
    if (self->extras && extras_of(&view->entities, self)->correction.active) {
        correction *lag = &extras_of(&view->entities, self)->correction;
        lag->active = !self->must_snap;
        if (lag->active) {
            correction_apply(lag, view->time.step_length, view->settings.correction_time,
                             &transform);
        }
    }
    bool was_moving = self->moving;
    if (memcmp(&transform, &self->buffers[self->current], sizeof transform) != 0) {
        self->current = !self->current;
        self->buffers[self->current] = transform;
        self->moved_step = (uint8_t)view->time.step;
        self->moving = true;
    } else if (was_moving) {
        self->moving = false;
    }
    return was_moving || self->moving;
}

static bool sync_model(view_parts *view, representation *self, cadre_asset model) {
    if (model_at(&view->models, self->model)->asset.hash == model.hash) {
        return false;
    }
    extras *extra = extras_of(&view->entities, self);
    if (extra->animator) {
        animator_destroy(&view->animators, extra->animator);
        extra->animator = NULL;
    }
    self->model = models_find(&view->models, model);
    return true;
}

/// Null if there is no memory.
static animator *add_animator(view_parts *view, representation *self, uint32_t stagger) {
    model_entry *entry = model_at(&view->models, self->model);
    extras *extra = representation_extend(&view->entities, self);
    if (!extra || !model_rig(&view->models, entry)) {
        return NULL;
    }
    extra->animator = animator_create(&view->animators, entry, stagger);
    return extra->animator;
}

static bool sync_pose(view_parts *view, representation *self, const batch_sync *sync, uint32_t row,
                      bool new_model) {
    model_entry *entry = model_at(&view->models, self->model);
    if (!sync->type->pose || !entry->model || entry->defined) {
        return false;
    }
    const char *states = sync->batch->states;
    const void *state = states ? states + (size_t)row * sync->type->state_size : NULL;
    cadre_pose pose;
    cadre_pose_clear(&pose);
    sync->type->pose(sync->tick, state, &pose);
    animator *poses = extras_of(&view->entities, self)->animator;
    if (!poses && (pose.layer_count || pose.turn_count || pose.hidden_count)) {
        poses = add_animator(view, self, sync->batch->ids[row].index);
    }
    if (!poses) {
        return false;
    }
    if (self->must_snap) {
        poses->fades.count = 0;
    }
    bool changed = animator_set_pose(&view->animators, poses, &pose);
    extras_of(&view->entities, self)->hides_nodes = pose.hidden_count > 0;
    if (new_model) {
        animator_snap(poses);
    }
    return changed || animator_is_moving(&view->animators, poses);
}

static void sync_entity(view_parts *view, const batch_sync *sync, uint32_t row) {
    const cadre_batch *batch = sync->batch;
    representation *self = representation_find(&view->entities, batch->ids[row]);
    if (!self) {
        return;
    }
    cadre_transform transform = {batch->positions[row], batch->rotations[row], batch->scales[row]};
    if (view->sync.corrects && !self->must_snap &&
        (is_attached(&view->entities, self) ||
         correction_begin(&view->entities, self, &transform, view->settings.correction_limit))) {
        return;
    }
    if (view->sync.corrects || view->time.jumped) {
        self->must_snap = true;
    }
    cadre_asset model = batch->models[row].hash ? batch->models[row] : sync->default_model;
    bool new_model = sync_model(view, self, model);
    bool changed = sync_transform(view, self, transform);
    changed |= sync_pose(view, self, sync, row, new_model);
    if (self->must_snap) {
        representation_snap(&view->entities, self);
        self->must_snap = false;
        changed = true;
    } else if (self->snapped) {
        self->snapped = false;
    }
    if (sync->type->representation) {
        changed |= custom_sync(&view->custom, self, batch, row);
    }
    if (!changed && !new_model && !view->sync.remeasures) {
        view->counters.unchanged++;
    } else if (!is_attached(&view->entities, self)) {
        hierarchy_place(&view->hierarchy, batch->ids[row].index,
                        bounds_of_step(&view->entities, self));
    } else if (new_model) {
        extras_of(&view->entities, self)->link.bounds = cadre_box_empty();
    }
}

static void sync(void *self, const cadre_stage_type *type, const cadre_tick *tick,
                 const cadre_batch *batch) {
    view_parts *view = self;
    batch_sync same = {type, tick, batch, {0}};
    if (batch->count && cadre_has_tag(tick, batch->ids[0], CADRE_CUBE)) {
        same.default_model = model_at(&view->models, MODEL_CUBE)->asset;
    }
    for (uint32_t row = 0; row < batch->count; row++) {
        sync_entity(view, &same, row);
    }
    view->counters.synced += batch->count;
}

/// After the last batch, entities can be located again.
static void settle(view_parts *view) {
    if (view->time.syncing) {
        attachments_settle(&view->attachments);
        view->time.syncing = false;
    }
}

static void event(void *self, const cadre_event *event) {
    view_parts *view = self;
    settle(view);
    custom_table_deliver(&view->custom, event);
    presenters_deliver(&view->presenters, event);
}

static void remove_entity(void *self, cadre_entity entity) {
    view_parts *view = self;
    representation *removed = representation_find(&view->entities, entity);
    if (removed) {
        custom_remove(&view->custom, removed);
        hierarchy_remove(&view->hierarchy, entity.index);
        representation_remove(&view->entities, removed);
    }
}

static bool end(void *self, const cadre_tick *tick, cadre_error *error) {
    view_parts *view = self;
    (void)tick;
    settle(view);
    hierarchy_refresh(&view->hierarchy);
    if (!view->sync.corrects) {
        presenters_sync(&view->presenters);
    }
    view->attachments.links = NULL;
    view->attachments.link_count = 0;
    return had_enough_memory(&view->host, error);
}

static void clear(void *self) {
    view_parts *view = self;
    view->sync = (sync_state){0};
    view->time.jumped = true;
    view->time.syncing = false;
    visibility_forget(&view->visibility);
    for (uint32_t i = 0; i < view->entities.pages.count * PAGE_ENTITIES; i++) {
        remove_entity(view, (cadre_entity){i, representation_at(&view->entities, i)->generation});
    }
    hierarchy_refresh(&view->hierarchy);
    view->attachments.children.count = 0;
    custom_table_free(&view->custom);
    presenters_close(&view->presenters);
    effects_begin_tick(&view->effects);
    pieces_free(&view->pieces);
    view->scene.environment = environment_of(&view->settings);
}

static bool add_presenter(void *self, const cadre_stage_presenter *given, cadre_error *error) {
    view_parts *view = self;
    const cadre_layout *kept = given->vtable->kept;
    if (kept && kept->size != given->vtable->state_size) {
        return cadre_fail(
            error,
            "%s: a presenter keeps the fields of %s, which has %u bytes, but its state_size is %u",
            given->plugin, kept->name, kept->size, given->vtable->state_size);
    }
    presenters_add(&view->presenters, given);
    return had_enough_memory(&view->host, error);
}

const cadre_stage view_stage_table = {
    .size = sizeof view_stage_table,
    .add_presenter = add_presenter,
    .begin = begin,
    .add = add,
    .snap = snap,
    .sync = sync,
    .event = event,
    .remove = remove_entity,
    .end = end,
    .clear = clear,
};
