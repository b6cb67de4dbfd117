// The view's side of <cadre/scene.h>.
#pragma once

#include <cadre/scene.h>

typedef struct view_context view_context;

typedef struct scene_call {
    cadre_scene scene; ///< First, so that the table's functions find the rest.
    view_context *view;
    const cadre_tick *tick; ///< Only for looking actions and commands up.
    uint32_t game_view;
} scene_call;

/// For one callback into a plugin. `game_view` may be ALL_GAME_VIEWS.
scene_call scene_call_for(view_context *view, void *plugin, const cadre_tick *tick,
                          uint32_t game_view);
