// What bodies meet that is no body: the static world's triangles, and other solid entities.
#pragma once

#include "awake.h"

#include <cadre/pieces.h>
#include <cadre/search.h>

typedef CADRE_ARRAY(cadre_static_triangle) triangle_list;

typedef struct surroundings {
    const cadre_host *host;
    const cadre_collision *collision;
    const cadre_searcher *searcher;
    const cadre_pieces *pieces; ///< All zero if the game has none.
    float friction;
    CADRE_ARRAY(cadre_entity) solids;
    CADRE_ARRAY(cadre_box) clusters; ///< Around the bodies that are awake.
    triangle_list triangles;
    CADRE_ARRAY(uint64_t) piece_hashes; ///< By slot.
    uint64_t pieces_seen, pieces_hash;
} surroundings;

/// Each is false if there is no memory.

/// [any thread]
bool surroundings_triangles(const surroundings *self, cadre_asset level, cadre_box box,
                            triangle_list *found);

/// Lists in `solids` those without a body that are in a box now, or were when the tick began.
bool surroundings_find_solids(surroundings *self, const cadre_tick *tick, cadre_box box);

/// Adds those near any free body or trigger to the awake set, when a share of the tick is gone.
bool surroundings_add_solids(surroundings *self, awake_set *awake, float gone);

/// Sets the hash in a sleeper's `support`, from whatever its two low bits say that it leans on.
bool surroundings_describe(surroundings *self, const cadre_tick *tick, cadre_box bounds,
                           uint32_t *support);

/// A number that differs whenever the static world does, and depends on nothing else.
bool surroundings_stamp(surroundings *self, const cadre_tick *tick, uint64_t *stamp);

void surroundings_free(surroundings *self);
