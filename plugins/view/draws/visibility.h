// What this frame's passes see. An entity is listed once, however many see it, so that it is
// interpolated once.
#pragma once

#include "cameras/game_views.h"
#include "entities/hierarchy.h"

typedef struct visibility {
    const hierarchy *tree;
    const game_views *views;
    CADRE_ARRAY(uint8_t) passes; ///< By entity index; 0 for what is not seen.
    index_array seen;            ///< Ascending.
    /// What each pass found. After the cull, a game view's own pass lists what it draws, ascending.
    index_array found[PASS_COUNT];
    uint64_t entities_drawn;
} visibility;

void visibility_cull(visibility *self);

/// For another space than the entities', writes a bit for each pass that sees each of its keys.
void visibility_mark(const visibility *self, const cadre_space *space, uint8_t *passes,
                     uint32_t key_count, index_array *scratch);

/// 0 for an entity that is gone.
uint32_t passes_that_saw(const visibility *self, cadre_entity entity);

void visibility_forget(visibility *self);
void visibility_free(visibility *self);
