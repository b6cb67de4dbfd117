// The queries, against a level and the solid entities that pass a filter.
#pragma once

#include "level.h"

/// A sweep stops this far from a surface. It grazes past one that it would enter by half as much,
/// and so does not trip on the seams of a floor that it rests on.
#define SKIN 0.001f

typedef struct surroundings {
    const prepared_level *level;
    const hierarchy_walker *walker;
    const cadre_tick *tick; ///< Null to leave entities out.
    cadre_filter filter;
} surroundings;

/// Kinds of obstacle, as bits.
enum {
    HARD_OBSTACLES = 1,  ///< The level, and boxes.
    ROUND_OBSTACLES = 2, ///< Capsules, which are most often other characters.
};

bool query_ray(const surroundings *around, const cadre_ray *ray, cadre_hit *hit);
uint32_t query_sight(const surroundings *around, const cadre_sight_line *lines, uint32_t count,
                     bool *clear);
bool query_sweep(const surroundings *around, cadre_capsule capsule, cadre_vec3 motion,
                 cadre_hit *hit);

/// The deepest overlap of more than `tolerance` with an obstacle of those kinds.
bool query_overlap(const surroundings *around, cadre_capsule capsule, uint32_t kinds,
                   float tolerance, cadre_hit *hit);

bool any_solid_entity_in(const surroundings *around, cadre_box box);
