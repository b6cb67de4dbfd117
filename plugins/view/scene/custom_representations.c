// The life of a plugin's Representation: create, sync, events, frames, lingering and destroy.
#include "scene/custom_representations.h"

static scene_call call_for(custom_table *table, const custom_representation *self,
                           uint32_t game_view) {
    return scene_call_for(table->services, self->type->representation_context,
                          self->type->representation_tick, game_view);
}

/// For the callbacks that take nothing more.
static void call(custom_table *table, custom_representation *self, uint32_t game_view,
                 void (*callback)(const cadre_scene *, cadre_representation *)) {
    if (callback) {
        scene_call with = call_for(table, self, game_view);
        callback(&with.scene, &self->shown);
    }
}

bool custom_add(custom_table *table, representation *self, const cadre_stage_type *type,
                cadre_entity entity) {
    while (table->spares.count <= type->index) {
        if (!CADRE_APPEND(table->entities->host, table->spares, NULL)) {
            return false;
        }
    }
    extras *extra = representation_extend(table->entities, self);
    if (!extra) {
        return false;
    }
    size_t size = sizeof(custom_representation) + type->representation->state_size;
    custom_representation *added = table->spares.items[type->index];
    if (added) {
        table->spares.items[type->index] = added->next;
        memset(added, 0, size);
    } else {
        added = cadre_allocate(table->entities->host, 1, size);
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

void custom_table_begin_tick(custom_table *table) {
    table->drawing.count = 0;
    memset(table->cameras, 0, sizeof table->cameras);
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

bool custom_sync(custom_table *table, representation *self, const cadre_batch *batch,
                 uint32_t row) {
    custom_representation *own = extras_of(table->entities, self)->custom;
    const cadre_representation_vtable *vtable = own->type->representation;
    own->shown.transform = self->buffers[self->current];
    if (!own->created) {
        own->created = true;
        call(table, own, ALL_GAME_VIEWS, vtable->create);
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
        scene_call with = call_for(table, own, ALL_GAME_VIEWS);
        vtable->sync(&with.scene, &own->shown, own->type->representation_tick, &one);
    }
    claim_cameras(table, &own->shown);
    own->listed_at = table->drawing.count;
    if (custom_draws(own)) {
        (void)CADRE_APPEND(table->entities->host, table->drawing, own->shown.entity);
    }
    bool resized = own->placed_reach != own->shown.reach;
    own->placed_reach = own->shown.reach;
    return resized;
}

static void destroy(custom_table *table, custom_representation *self) {
    if (self->created) {
        call(table, self, ALL_GAME_VIEWS, self->type->representation->destroy);
    }
    custom_representation **spares = &table->spares.items[self->type->index];
    self->next = *spares;
    *spares = self;
}

void custom_remove(custom_table *table, representation *self) {
    custom_representation *own = extras_of(table->entities, self)->custom;
    if (!own) {
        return;
    }
    own->shown.transform = self->buffers[self->current];
    own->shown.gone = true;
    if (own->shown.linger > 0 && !table->entities->time->jumped) {
        own->next = table->lingering;
        table->lingering = own;
    } else {
        destroy(table, own);
    }
}

/// An entity's own Representation with its transform brought up to date; null if it has none.
static custom_representation *located(custom_table *table, cadre_entity entity) {
    const representation *self = representation_find(table->entities, entity);
    custom_representation *own = self ? extras_of(table->entities, self)->custom : NULL;
    if (!own || !own->created) {
        return NULL;
    }
    own->shown.transform = shown_transform(table->services->attachments, entity.index);
    return own;
}

void custom_table_deliver(custom_table *table, const cadre_event *event) {
    custom_representation *own = located(table, event->source);
    if (own && own->type->representation->event) {
        scene_call with = call_for(table, own, ALL_GAME_VIEWS);
        own->type->representation->event(&with.scene, &own->shown, event);
    }
}

bool custom_table_aim(custom_table *table, uint32_t game_view, cadre_camera *camera) {
    const camera_claim *claims = table->cameras;
    uint32_t player = table->services->views->shown[game_view].player;
    uint32_t watchers = (uint32_t)__builtin_ctz(CADRE_WATCHERS);
    custom_representation *own =
        located(table, claims[player < watchers ? player : watchers].entity);
    if (!own && player >= watchers) {
        own = located(table, claims[0].entity);
    }
    if (!own) {
        return false;
    }
    camera->position = own->shown.transform.position;
    camera->rotation = own->shown.transform.rotation;
    if (own->type->representation->aim) {
        scene_call with = call_for(table, own, game_view);
        own->type->representation->aim(&with.scene, &own->shown, camera);
    }
    return true;
}

static void draw(custom_table *table, custom_representation *self, uint32_t passes) {
    if (passes & SIGHT_PASSES) {
        call(table, self, ALL_GAME_VIEWS, self->type->representation->draw);
    }
    for (uint32_t i = 0; i < table->services->views->count; i++) {
        if (passes & SIGHT_PASS(i)) {
            call(table, self, i, self->type->representation->overlay);
        }
    }
}

void custom_table_draw(custom_table *table) {
    for (uint32_t i = 0; i < table->drawing.count; i++) {
        cadre_entity entity = table->drawing.items[i];
        uint32_t passes = passes_that_saw(table->services->sight, entity);
        custom_representation *own = passes & SIGHT_PASSES ? located(table, entity) : NULL;
        if (own && own->listed_at == i) {
            draw(table, own, passes);
        }
    }
    for (custom_representation **link = &table->lingering; *link;) {
        custom_representation *own = *link;
        own->shown.linger -= table->entities->time->dt;
        if (own->shown.linger > 0) {
            draw(table, own,
                 passes_that_see(table->services->views, own->shown.transform.position,
                                 own->shown.reach));
            link = &own->next;
        } else {
            *link = own->next;
            destroy(table, own);
        }
    }
}

void custom_table_end_lingering(custom_table *table) {
    while (table->lingering) {
        custom_representation *own = table->lingering;
        table->lingering = own->next;
        destroy(table, own);
    }
}

void custom_table_free(custom_table *table) {
    custom_table_end_lingering(table);
    for (uint32_t type = 0; type < table->spares.count; type++) {
        for (custom_representation *spare = table->spares.items[type], *next; spare; spare = next) {
            next = spare->next;
            cadre_free(table->entities->host, spare);
        }
    }
    cadre_free(table->entities->host, table->spares.items);
    cadre_free(table->entities->host, table->drawing.items);
    *table = (custom_table){.entities = table->entities, .services = table->services};
}
