// The stage: once per tick, compares every entity with the view's copy and keeps what changed.
#include "context.h"

static void begin(void *self, const cadre_tick *tick, uint32_t kind, const cadre_stage_link *links,
                  uint32_t link_count) {
    view_context *view = self;
    bool restates = kind == CADRE_SYNC_CORRECTION && tick->number <= view->sync.tick_number;
    view->sync = (sync_state){.kind = kind,
                              .tick_number = tick->number,
                              .dt = tick->dt,
                              .links = links,
                              .link_count = link_count,
                              .restates = restates,
                              .running = true,
                              .remeasures = view->bounds_are_stale && !restates};
    visibility_forget(view);
    if (!restates) {
        view->bounds_are_stale = false;
        show_moment(view, 1);
        attachments_release(view);
        view->step++;
        show_moment(view, 0);
        attachments_link_all(view);
        effects_begin_tick(view);
        customs_begin_tick(view);
    }
    if (kind == CADRE_SYNC_JUMP) {
        view->hierarchy.extent = view->hierarchy.spawned = cadre_box_empty();
        view->framing_is_set = false;
        view->effects.particles.count = 0;
        customs_end_lingering(view);
        for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
            view->game_views[i].knows_presses = false;
        }
    }
    level_sync(view, tick->level);
}

static bool add(void *self, const cadre_stage_type *type, cadre_entity entity) {
    view_context *view = self;
    representation *added = representation_add(view, entity);
    if (!added) {
        return false;
    }
    if (type->representation && !custom_add(view, added, type, entity)) {
        representation_remove(view, added);
        return false;
    }
    attachments_link_added(view, entity);
    return true;
}

static void snap(void *self, cadre_entity entity) {
    representation *snapped = representation_find(self, entity);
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
static bool sync_transform(view_context *view, representation *self, cadre_transform transform) {
    if (self->extras && extras_of(view, self)->correction.active) {
        correction *lag = &extras_of(view, self)->correction;
        lag->active = !self->must_snap;
        if (lag->active) {
            correction_apply(view, lag, &transform);
        }
    }
    bool was_moving = self->moving;
    if (memcmp(&transform, &self->buffers[self->current], sizeof transform) != 0) {
        self->current = !self->current;
        self->buffers[self->current] = transform;
        self->moved_step = (uint8_t)view->step;
        self->moving = true;
    } else if (was_moving) {
        self->moving = false;
    }
    return was_moving || self->moving;
}

static bool sync_model(view_context *view, representation *self, cadre_asset model) {
    if (model_at(view, self->model)->asset.hash == model.hash) {
        return false;
    }
    extras *extra = extras_of(view, self);
    if (extra->animator) {
        animator_destroy(model_at(view, self->model), extra->animator);
        extra->animator = NULL;
    }
    self->model = models_find(view, model);
    return true;
}

static bool sync_pose(view_context *view, representation *self, const batch_sync *sync,
                      uint32_t row, bool new_model) {
    model_entry *entry = model_at(view, self->model);
    if (!sync->type->pose || !entry->model || entry->defined) {
        return false;
    }
    const char *states = sync->batch->states;
    const void *state = states ? states + (size_t)row * sync->type->state_size : NULL;
    animator *poses = extras_of(view, self)->animator;
    if (poses) {
        sync->type->pose(sync->tick, state, animator_next_pose(poses));
    } else {
        cadre_pose first;
        first.layer_count = first.turn_count = 0;
        sync->type->pose(sync->tick, state, &first);
        extras *extra =
            first.layer_count || first.turn_count ? representation_extend(view, self) : NULL;
        poses = extra ? animator_create(view, entry, sync->batch->ids[row].index) : NULL;
        if (!poses) {
            return false;
        }
        extra->animator = poses;
        *animator_next_pose(poses) = first;
    }
    bool changed = animator_flip(view, entry, poses);
    if (new_model) {
        animator_snap(poses);
    }
    return changed || animator_is_moving(view, poses);
}

static void sync_entity(view_context *view, const batch_sync *sync, uint32_t row) {
    const cadre_batch *batch = sync->batch;
    representation *self = representation_find(view, batch->ids[row]);
    if (!self) {
        return;
    }
    cadre_transform transform = {batch->positions[row], batch->rotations[row], batch->scales[row]};
    if (view->sync.restates && !self->must_snap &&
        (is_attached(view, self) || correction_begin(view, self, &transform))) {
        return;
    }
    if (view->sync.restates || view->sync.kind == CADRE_SYNC_JUMP) {
        self->must_snap = true;
    }
    cadre_asset model = batch->models[row].hash ? batch->models[row] : sync->default_model;
    bool new_model = sync_model(view, self, model);
    bool changed = sync_transform(view, self, transform);
    changed |= sync_pose(view, self, sync, row, new_model);
    if (self->must_snap) {
        representation_snap(view, self);
        self->must_snap = false;
        changed = true;
    } else if (self->snapped) {
        self->snapped = false;
    }
    if (sync->type->representation) {
        changed |= custom_sync(view, self, batch, row);
    }
    if (!changed && !new_model && !view->sync.remeasures) {
        view->counters.unchanged++;
    } else if (!is_attached(view, self)) {
        hierarchy_place(view, batch->ids[row].index, bounds_of_step(view, self));
    } else if (new_model) {
        extras_of(view, self)->link.bounds = cadre_box_empty();
    }
}

static void sync(void *self, const cadre_stage_type *type, const cadre_tick *tick,
                 const cadre_batch *batch) {
    view_context *view = self;
    batch_sync same = {type, tick, batch, {0}};
    if (batch->count && cadre_has_tag(tick, batch->ids[0], CADRE_CUBE)) {
        same.default_model = model_at(view, MODEL_CUBE)->asset;
    }
    for (uint32_t row = 0; row < batch->count; row++) {
        sync_entity(view, &same, row);
    }
    view->counters.synced += batch->count;
}

/// After the last batch, entities can be located again.
static void settle(view_context *view) {
    if (view->sync.running) {
        attachments_settle(view);
        view->sync.running = false;
    }
}

static void event(void *self, const cadre_event *event) {
    settle(self);
    customs_deliver(self, event);
    presenters_deliver(self, event);
}

static void remove_entity(void *self, cadre_entity entity) {
    view_context *view = self;
    representation *removed = representation_find(view, entity);
    if (removed) {
        custom_remove(view, removed);
        hierarchy_remove(view, entity.index);
        representation_remove(view, removed);
    }
}

static bool end(void *self, const cadre_tick *tick, cadre_error *error) {
    view_context *view = self;
    (void)tick;
    settle(view);
    hierarchy_refresh(view);
    if (!view->sync.restates) {
        presenters_sync(view);
    }
    view->sync.links = NULL;
    view->sync.link_count = 0;
    return had_enough_memory(view, error);
}

static void clear(void *self) {
    view_context *view = self;
    view->sync = (sync_state){.kind = CADRE_SYNC_JUMP};
    visibility_forget(view);
    for (uint32_t i = 0; i < view->representations.pages.count * PAGE_ENTITIES; i++) {
        remove_entity(view, (cadre_entity){i, representation_at(view, i)->generation});
    }
    hierarchy_refresh(view);
    view->attachments.children.count = 0;
    customs_free(view);
    presenters_free(view);
    effects_begin_tick(view);
    models_undefine(view);
    reset_environment(view);
}

static bool add_presenter(void *self, const cadre_stage_presenter *given, cadre_error *error) {
    presenters_add(self, given);
    return had_enough_memory(self, error);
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
