// What this frame's passes see. An entity is listed once, however many see it, so that it is
// interpolated once.
#pragma once

#include "game_views.h"

typedef struct visibility {
    ARRAY(uint8_t) passes;                     ///< By entity index; 0 for what is not seen.
    index_array seen;                          ///< Ascending.
    index_array found;                         ///< Scratch for one query.
    index_array casters[CADRE_MAX_GAME_VIEWS]; ///< What each shadow camera found.
} visibility;

void visibility_cull(view_context *view);

/// 0 for an entity that is gone.
uint32_t passes_that_saw(const view_context *view, cadre_entity entity);

void visibility_forget(view_context *view);
void visibility_free(view_context *view);
