// The static world, which is no entity. Each of its parts is culled by itself.
#pragma once

#include "draws/batches.h"
#include "draws/visibility.h"

typedef struct static_world {
    const cadre_host *host;
    const cadre_spatial *spatial;
    const model_entry *entry;    ///< Null without a level.
    cadre_space *space;          ///< Of its parts.
    CADRE_ARRAY(uint8_t) passes; ///< By part: scratch for a frame.
    index_array found;           ///< Scratch for one pass.
} static_world;

/// Makes a model the level, unless it is already.
void level_set(static_world *self, const model_entry *entry);

void level_draw(static_world *self, const visibility *sight, batches *output);

/// Leaves it without a level.
void level_free(static_world *self);
