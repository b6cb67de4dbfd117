// See presenters.h.
#include "context.h"

static scene_call call_for(view_context *view, const presenter *self, uint32_t game_view) {
    return scene_call_for(view, self->given->context, self->given->tick, game_view);
}

static bool is_ready(const presenter *self, uint32_t game_view) {
    return self->synced[game_view] || !self->given->vtable->sync;
}

static void free_states(view_context *view, presenter *self) {
    for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
        cadre_free(view->host, self->states[i]);
    }
}

void presenters_add(view_context *view, const cadre_stage_presenter *given) {
    presenter added = {.given = given};
    for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
        added.states[i] = memory_allocate(&view->memory, 1, given->vtable->state_size);
    }
    if (view->memory.exhausted || !ARRAY_PUSH(&view->memory, &view->presenters, added)) {
        free_states(view, &added);
    }
}

void presenters_sync(view_context *view) {
    for (uint32_t i = 0; i < view->presenters.count; i++) {
        presenter *self = &view->presenters.items[i];
        for (uint32_t game_view = 0; game_view < CADRE_MAX_GAME_VIEWS; game_view++) {
            self->synced[game_view] =
                self->given->vtable->sync && game_view < view->game_view_count;
            if (self->synced[game_view]) {
                scene_call with = call_for(view, self, game_view);
                self->given->vtable->sync(&with.scene, self->states[game_view], self->given->tick);
            }
        }
    }
}

void presenters_deliver(view_context *view, const cadre_event *event) {
    for (uint32_t i = 0; i < view->presenters.count; i++) {
        const presenter *self = &view->presenters.items[i];
        if (self->given->vtable->event) {
            scene_call with = call_for(view, self, ALL_GAME_VIEWS);
            self->given->vtable->event(&with.scene, event);
        }
    }
}

void presenters_reset(view_context *view, uint32_t game_view) {
    for (uint32_t i = 0; i < view->presenters.count; i++) {
        presenter *self = &view->presenters.items[i];
        memset(self->states[game_view], 0, self->given->vtable->state_size);
        self->synced[game_view] = false;
    }
}

void presenters_aim(view_context *view, uint32_t game_view, cadre_camera *camera) {
    for (uint32_t i = 0; i < view->presenters.count; i++) {
        const presenter *self = &view->presenters.items[i];
        if (self->given->vtable->aim && is_ready(self, game_view)) {
            scene_call with = call_for(view, self, game_view);
            self->given->vtable->aim(&with.scene, self->states[game_view], camera);
        }
    }
}

void presenters_draw(view_context *view) {
    for (uint32_t i = 0; i < view->presenters.count; i++) {
        const presenter *self = &view->presenters.items[i];
        for (uint32_t game_view = 0; game_view < view->game_view_count; game_view++) {
            if (self->given->vtable->draw && is_ready(self, game_view)) {
                scene_call with = call_for(view, self, game_view);
                self->given->vtable->draw(&with.scene, self->states[game_view]);
            }
        }
    }
}

void presenters_free(view_context *view) {
    for (uint32_t i = 0; i < view->presenters.count; i++) {
        free_states(view, &view->presenters.items[i]);
    }
    ARRAY_FREE(&view->memory, &view->presenters);
}
