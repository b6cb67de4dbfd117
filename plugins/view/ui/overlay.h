// The 2D overlay: each game view's quads, and those that lie over the whole screen.
#pragma once

#include "cameras/game_views.h"
#include "models/models.h"
#include "ui/text.h"

typedef struct overlay {
    const cadre_host *host;
    model_table *models;
    font *face;
    quad_array by_view[CADRE_MAX_GAME_VIEWS];
    quad_array screen;
} overlay;

void overlay_begin_frame(overlay *self);

/// The null asset draws a plain rectangle.
void overlay_image(overlay *self, uint32_t game_view, cadre_rectangle area, cadre_vec4 colour,
                   cadre_asset image);

/// For a game view whose cursor the system does not draw.
void overlay_cursor(overlay *self, const cadre_game_view *game_view, cadre_vec2 tip);

/// What lies over all game views: the lines between them, and the host's quads and texts.
void overlay_cover_screen(overlay *self, const game_views *views,
                          const cadre_frame_request *request);

void overlay_free(overlay *self);
