// The view's side of <cadre/scene.h>.
#pragma once

#include "draws/level.h"
#include "draws/pieces.h"
#include "effects/effects.h"
#include "effects/particles.h"
#include "entities/attachments.h"
#include "ui/live_input.h"
#include "ui/overlay.h"

/// All that a plugin's callback can reach.
typedef struct scene_services {
    const cadre_host *host;
    const timeline *time;
    model_table *models;
    attachment_table *attachments;
    const game_views *views;
    const visibility *sight;
    const static_world *level;
    piece_table *pieces;
    effects *effects;
    particles *particles;
    overlay *overlay;
    live_input *inputs; ///< One for each game view.
    cadre_environment environment;
    bool composing;
    const cadre_session *session; ///< Only while composing; or null.
    bool warned_of_overlay;
} scene_services;

typedef struct scene_call {
    cadre_scene scene; ///< First, so that the table's functions find the rest.
    scene_services *services;
    const cadre_tick *tick; ///< Only for looking actions and commands up.
    uint32_t game_view;
} scene_call;

/// For one callback into a plugin. `game_view` may be ALL_GAME_VIEWS.
scene_call scene_call_for(scene_services *services, void *plugin, const cadre_tick *tick,
                          uint32_t game_view);
