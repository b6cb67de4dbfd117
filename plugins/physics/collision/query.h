// The queries, against a level, its pieces and the solid entities that pass a filter.
#pragma once

#include "placed.h"

#include <cadre/search.h>

/// A sweep stops this far from a surface. It grazes past one that it would enter by half as much,
/// and so does not trip on the seams of a floor that it rests on.
#define SKIN 0.001f

#define MAX_MOVED 128

/// The solids near a character that have moved since the last commit.
typedef struct moved_solids {
    const cadre_body_move *moves[MAX_MOVED];
    uint32_t count;
} moved_solids;

typedef struct surroundings {
    const prepared_level *level;
    const placed_pieces *pieces; ///< Null if there are none.
    const hierarchy_walker *walker;
    const cadre_tick *tick; ///< Null to leave entities out.
    cadre_filter filter;

    // The mover's. Without `moved`, entities are where they were at the last commit.
    const moved_solids *moved;
    const cadre_searcher *searcher;
    bool without_moved;
    cadre_entity ridden;    ///< Left out too.
    const cadre_body *only; ///< Replaces everything else.
    float slack;            ///< How much further to look for others of its type, which may be fast.
} surroundings;

/// Kinds of obstacle, as bits.
enum {
    HARD_OBSTACLES = 1,  ///< The level, and boxes.
    ROUND_OBSTACLES = 2, ///< Capsules, which are most often other characters.
};

static inline cadre_query solid_entities(const surroundings *around) {
    return (cadre_query){
        .layers = around->filter.layers, .ignore = around->filter.ignore, .solid = true};
}

static inline bool body_now(const surroundings *around, cadre_entity entity, cadre_body *body) {
    return around->tick &&
           around->searcher->body_now(around->searcher->self, around->tick, entity, body);
}

// rays.c

bool query_ray(const surroundings *around, const cadre_ray *ray, cadre_hit *hit);
uint32_t query_sight(const surroundings *around, const cadre_sight_line *lines, uint32_t count,
                     bool *clear);

// query.c

bool query_sweep(const surroundings *around, cadre_capsule capsule, cadre_vec3 motion,
                 cadre_hit *hit);

/// The deepest overlap of more than `tolerance` with an obstacle of those kinds.
bool query_overlap(const surroundings *around, cadre_capsule capsule, uint32_t kinds,
                   float tolerance, cadre_hit *hit);

/// The piece that is nearest to a point on a surface; null if that is the level's or an entity's.
const placed_mesh *query_piece_at(const surroundings *around, cadre_vec3 place);

bool any_solid_entity_in(const surroundings *around, cadre_box box);
