// Shows and sounds the events of <cadre/combat_events.h>, whichever type emits them. It is all view
// code: the game is the same without it.
#include "combat_effects.h"

#include <cadre/plugin.h>

typedef struct view_state {
    bool ready;
} view_state;

static bool open_effects(void *self, const cadre_host *host, cadre_error *error) {
    (void)host;
    return sounds_load(self, error);
}

static void sync(const cadre_scene *scene, void *state, const cadre_tick *tick) {
    effects_context *self = scene->self;
    view_state *view = state;
    if (scene->view->index != 0) {
        return; // All game views show the same effects.
    }
    if (!view->ready) {
        view->ready = true;
        marks_define(scene);
    }
    self->level = tick->level;
    fire_sync(scene, tick);
}

static void hear(const cadre_scene *scene, const cadre_event *event) {
    gunfire_hear(scene, event);
    fire_hear(scene, event);
    sounds_hear(scene, event);
}

static void draw(const cadre_scene *scene, void *state) {
    (void)state;
    marks_draw(scene);
    gunfire_draw(scene);
    fire_draw(scene);
}

static const cadre_presenter_vtable presenter = {
    .size = sizeof presenter,
    .state_size = sizeof(view_state),
    .sync = sync,
    .event = hear,
    .draw = draw,
};

CADRE_PLUGIN("combat_effects", "1.0.0", .context_size = sizeof(effects_context),
             .settings = &effects_settings_layout, .open = open_effects,
             .needs = CADRE_NEEDS(CADRE_WANT(effects_context, audio, CADRE_AUDIO),
                                  CADRE_NEED(effects_context, collision, CADRE_COLLISION)),
             .presenters = CADRE_LIST(&presenter))
