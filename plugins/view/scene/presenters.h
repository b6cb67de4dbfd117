// Calls the presenters: view code that belongs to no entity, with local state in each game view.
#pragma once

#include "representations.h"

#include <cadre/view.h>

typedef struct presenter {
    const cadre_stage_presenter *given;
    void *states[CADRE_MAX_GAME_VIEWS];
    bool synced[CADRE_MAX_GAME_VIEWS]; ///< It has read the world for that game view's player.
} presenter;

typedef ARRAY(presenter) presenter_array;

void presenters_add(view_context *view, const cadre_stage_presenter *given);
void presenters_sync(view_context *view);
void presenters_deliver(view_context *view, const cadre_event *event);

/// Clears their state in a game view that has passed to another player.
void presenters_reset(view_context *view, uint32_t game_view);

void presenters_aim(view_context *view, uint32_t game_view, cadre_camera *camera);
void presenters_draw(view_context *view);
void presenters_free(view_context *view);
