// Calls the presenters: view code that belongs to no entity, with local state in each game view.
#pragma once

#include "scene/kept_fields.h"
#include "scene/scene_api.h"

typedef struct presenter {
    const cadre_stage_presenter *given;
    void *states[CADRE_MAX_GAME_VIEWS];
    bool synced[CADRE_MAX_GAME_VIEWS]; ///< It has read the world for that game view's player.
} presenter;

typedef struct presenter_table {
    scene_services *services;
    CADRE_ARRAY(presenter) all;
    kept_fields kept; ///< From the presenters of the last world.
} presenter_table;

void presenters_add(presenter_table *table, const cadre_stage_presenter *given);
void presenters_sync(presenter_table *table);
void presenters_deliver(presenter_table *table, const cadre_event *event);

/// Clears their state in a game view that has passed to another player.
void presenters_reset(presenter_table *table, uint32_t game_view);

void presenters_aim(presenter_table *table, uint32_t game_view, cadre_camera *camera);
void presenters_draw(presenter_table *table);

/// Ends them all, and keeps their declared fields for the next that are added.
void presenters_close(presenter_table *table);
