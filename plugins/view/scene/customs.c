// The life of a plugin's Representation: create, sync, events, frames, lingering and destroy.
#include "context.h"

static scene_call call_for(view_context *view, const custom *self, uint32_t game_view) {
    return scene_call_for(view, self->type->representation_context, self->type->representation_tick,
                          game_view);
}

/// For the callbacks that take nothing more.
static void call(view_context *view, custom *self, uint32_t game_view,
                 void (*callback)(const cadre_scene *, cadre_representation *)) {
    if (callback) {
        scene_call with = call_for(view, self, game_view);
        callback(&with.scene, &self->shown);
    }
}

bool custom_add(view_context *view, representation *self, const cadre_stage_type *type,
                cadre_entity entity) {
    custom_table *table = &view->customs;
    while (table->spares.count <= type->index) {
        if (!ARRAY_PUSH(&view->memory, &table->spares, NULL)) {
            return false;
        }
    }
    extras *extra = representation_extend(view, self);
    if (!extra) {
        return false;
    }
    size_t size = sizeof(custom) + type->representation->state_size;
    custom *added = table->spares.items[type->index];
    if (added) {
        table->spares.items[type->index] = added->next;
        memset(added, 0, size);
    } else {
        added = memory_allocate(&view->memory, 1, size);
        if (!added) {
            return false;
        }
    }
    added->type = type;
    added->shown = (cadre_representation){
        .size = sizeof added->shown, .entity = entity, .state = added->state, .tint = {1, 1, 1, 1}};
    extra->custom = added;
    return true;
}

void customs_begin_tick(view_context *view) {
    view->customs.drawing.count = 0;
    memset(view->customs.cameras, 0, sizeof view->customs.cameras);
}

static void claim_cameras(custom_table *table, const cadre_representation *shown) {
    for (uint32_t bit = 0; bit < CADRE_COUNT(table->cameras) && shown->camera_players >> bit;
         bit++) {
        camera_claim *best = &table->cameras[bit];
        bool wins =
            cadre_entity_is_null(best->entity) || shown->camera_priority > best->priority ||
            (shown->camera_priority == best->priority && shown->entity.index < best->entity.index);
        if (shown->camera_players >> bit & 1 && wins) {
            *best = (camera_claim){shown->entity, shown->camera_priority};
        }
    }
}

bool custom_sync(view_context *view, representation *self, const cadre_batch *batch, uint32_t row) {
    custom *own = extras_of(view, self)->custom;
    const cadre_representation_vtable *vtable = own->type->representation;
    own->shown.transform = self->buffers[self->current];
    if (!own->created) {
        own->created = true;
        call(view, own, ALL_GAME_VIEWS, vtable->create);
    }
    if (vtable->sync) {
        char *states = batch->states;
        cadre_batch one = {
            .size = sizeof one,
            .count = 1,
            .ids = batch->ids + row,
            .positions = batch->positions + row,
            .rotations = batch->rotations + row,
            .scales = batch->scales + row,
            .states = states ? states + (size_t)row * own->type->state_size : NULL,
            .models = batch->models + row,
            .identities = batch->identities + row,
        };
        scene_call with = call_for(view, own, ALL_GAME_VIEWS);
        vtable->sync(&with.scene, &own->shown, own->type->representation_tick, &one);
    }
    claim_cameras(&view->customs, &own->shown);
    own->listed_at = view->customs.drawing.count;
    if (custom_draws(own)) {
        (void)ARRAY_PUSH(&view->memory, &view->customs.drawing, own->shown.entity);
    }
    bool resized = own->placed_reach != own->shown.reach;
    own->placed_reach = own->shown.reach;
    return resized;
}

static void destroy(view_context *view, custom *self) {
    if (self->created) {
        call(view, self, ALL_GAME_VIEWS, self->type->representation->destroy);
    }
    custom **spares = &view->customs.spares.items[self->type->index];
    self->next = *spares;
    *spares = self;
}

void custom_remove(view_context *view, representation *self) {
    custom *own = extras_of(view, self)->custom;
    if (!own) {
        return;
    }
    own->shown.transform = self->buffers[self->current];
    own->shown.gone = true;
    if (own->shown.linger > 0 && view->sync.kind != CADRE_SYNC_JUMP) {
        own->next = view->customs.lingering;
        view->customs.lingering = own;
    } else {
        destroy(view, own);
    }
}

/// An entity's own Representation with its transform brought up to date; null if it has none.
static custom *located(view_context *view, cadre_entity entity) {
    const representation *self = representation_find(view, entity);
    custom *own = self ? extras_of(view, self)->custom : NULL;
    if (!own || !own->created) {
        return NULL;
    }
    own->shown.transform = shown_transform(view, entity.index);
    return own;
}

void customs_deliver(view_context *view, const cadre_event *event) {
    custom *own = located(view, event->source);
    if (own && own->type->representation->event) {
        scene_call with = call_for(view, own, ALL_GAME_VIEWS);
        own->type->representation->event(&with.scene, &own->shown, event);
    }
}

bool customs_aim(view_context *view, uint32_t game_view, cadre_camera *camera) {
    const camera_claim *claims = view->customs.cameras;
    uint32_t player = view->game_views[game_view].shown.player;
    uint32_t watchers = (uint32_t)__builtin_ctz(CADRE_WATCHERS);
    custom *own = located(view, claims[player < watchers ? player : watchers].entity);
    own = own || player < watchers ? own : located(view, claims[0].entity);
    if (!own) {
        return false;
    }
    camera->position = own->shown.transform.position;
    camera->rotation = own->shown.transform.rotation;
    if (own->type->representation->aim) {
        scene_call with = call_for(view, own, game_view);
        own->type->representation->aim(&with.scene, &own->shown, camera);
    }
    return true;
}

static void draw(view_context *view, custom *self, uint32_t passes) {
    if (passes & SIGHT_PASSES) {
        call(view, self, ALL_GAME_VIEWS, self->type->representation->draw);
    }
    for (uint32_t i = 0; i < view->game_view_count; i++) {
        if (passes & SIGHT_PASS(i)) {
            call(view, self, i, self->type->representation->overlay);
        }
    }
}

void customs_draw(view_context *view) {
    for (uint32_t i = 0; i < view->customs.drawing.count; i++) {
        cadre_entity entity = view->customs.drawing.items[i];
        uint32_t passes = passes_that_saw(view, entity);
        custom *own = passes & SIGHT_PASSES ? located(view, entity) : NULL;
        if (own && own->listed_at == i) {
            draw(view, own, passes);
        }
    }
    for (custom **link = &view->customs.lingering; *link;) {
        custom *own = *link;
        own->shown.linger -= view->dt;
        if (own->shown.linger > 0) {
            draw(view, own, passes_that_see(view, own->shown.transform.position, own->shown.reach));
            link = &own->next;
        } else {
            *link = own->next;
            destroy(view, own);
        }
    }
}

void customs_end_lingering(view_context *view) {
    while (view->customs.lingering) {
        custom *own = view->customs.lingering;
        view->customs.lingering = own->next;
        destroy(view, own);
    }
}

void customs_free(view_context *view) {
    custom_table *table = &view->customs;
    customs_end_lingering(view);
    for (uint32_t type = 0; type < table->spares.count; type++) {
        for (custom *spare = table->spares.items[type], *next; spare; spare = next) {
            next = spare->next;
            cadre_free(view->host, spare);
        }
    }
    ARRAY_FREE(&view->memory, &table->spares);
    ARRAY_FREE(&view->memory, &table->drawing);
    customs_begin_tick(view);
}
