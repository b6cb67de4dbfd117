// The static world, which is no entity. Each of its parts is culled by itself.
#pragma once

#include "array.h"

#include <cadre/spatial.h>

typedef struct view_context view_context;

typedef struct static_world {
    uint32_t model;
    cadre_space *space;    ///< Of its parts; null without a level.
    ARRAY(uint8_t) passes; ///< By part: scratch for a frame.
} static_world;

void level_sync(view_context *view, cadre_asset asset);
void level_draw(view_context *view);
void level_free(view_context *view);
