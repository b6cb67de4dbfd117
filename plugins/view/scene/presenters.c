// A presenter is aimed and drawn only in game views for which it has synced.
#include "scene/presenters.h"

static scene_call call_for(presenter_table *table, const presenter *self, uint32_t game_view) {
    return scene_call_for(table->services, self->given->context, self->given->tick, game_view);
}

static bool is_ready(const presenter *self, uint32_t game_view) {
    return self->synced[game_view] || !self->given->vtable->sync;
}

static uint64_t owner_of(const presenter *self, uint32_t game_view) {
    return cadre_name_of(self->given->plugin).hash + game_view;
}

static void free_states(presenter_table *table, presenter *self) {
    for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
        cadre_free(table->services->host, self->states[i]);
    }
}

void presenters_add(presenter_table *table, const cadre_stage_presenter *given) {
    presenter added = {.given = given};
    bool allocated = true;
    for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
        added.states[i] = cadre_allocate(table->services->host, 1, given->vtable->state_size);
        allocated &= added.states[i] != NULL;
        if (added.states[i] && given->vtable->kept) {
            kept_fields_restore(&table->kept, owner_of(&added, i), given->vtable->kept,
                                added.states[i]);
        }
    }
    if (!allocated || !CADRE_APPEND(table->services->host, table->all, added)) {
        free_states(table, &added);
    }
}

void presenters_sync(presenter_table *table) {
    for (uint32_t i = 0; i < table->all.count; i++) {
        presenter *self = &table->all.items[i];
        for (uint32_t game_view = 0; game_view < CADRE_MAX_GAME_VIEWS; game_view++) {
            self->synced[game_view] =
                self->given->vtable->sync && game_view < table->services->views->count;
            if (self->synced[game_view]) {
                scene_call with = call_for(table, self, game_view);
                self->given->vtable->sync(&with.scene, self->states[game_view], self->given->tick);
            }
        }
    }
}

void presenters_deliver(presenter_table *table, const cadre_event *event) {
    for (uint32_t i = 0; i < table->all.count; i++) {
        const presenter *self = &table->all.items[i];
        if (self->given->vtable->event) {
            scene_call with = call_for(table, self, ALL_GAME_VIEWS);
            self->given->vtable->event(&with.scene, event);
        }
    }
}

void presenters_reset(presenter_table *table, uint32_t game_view) {
    for (uint32_t i = 0; i < table->all.count; i++) {
        presenter *self = &table->all.items[i];
        memset(self->states[game_view], 0, self->given->vtable->state_size);
        self->synced[game_view] = false;
    }
}

void presenters_aim(presenter_table *table, uint32_t game_view, cadre_camera *camera) {
    for (uint32_t i = 0; i < table->all.count; i++) {
        const presenter *self = &table->all.items[i];
        if (self->given->vtable->aim && is_ready(self, game_view)) {
            scene_call with = call_for(table, self, game_view);
            self->given->vtable->aim(&with.scene, self->states[game_view], camera);
        }
    }
}

void presenters_draw(presenter_table *table) {
    for (uint32_t i = 0; i < table->all.count; i++) {
        const presenter *self = &table->all.items[i];
        for (uint32_t game_view = 0; game_view < table->services->views->count; game_view++) {
            if (self->given->vtable->draw && is_ready(self, game_view)) {
                scene_call with = call_for(table, self, game_view);
                self->given->vtable->draw(&with.scene, self->states[game_view]);
            }
        }
    }
}

void presenters_close(presenter_table *table) {
    kept_fields_free(&table->kept);
    for (uint32_t i = 0; i < table->all.count; i++) {
        presenter *self = &table->all.items[i];
        const cadre_layout *layout = self->given->vtable->kept;
        for (uint32_t game_view = 0; layout && game_view < CADRE_MAX_GAME_VIEWS; game_view++) {
            kept_fields_take(&table->kept, owner_of(self, game_view), layout,
                             self->states[game_view]);
        }
        free_states(table, self);
    }
    cadre_free(table->services->host, table->all.items);
    *table = (presenter_table){.services = table->services, .kept = table->kept};
}
