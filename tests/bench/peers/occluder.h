// The peer of the rays row.
#pragma once

#include <cadre/collision.h>

typedef struct embree_occluder embree_occluder;

/// Null if Embree does not start.
embree_occluder *embree_create(const cadre_vec3 *vertices, uint32_t vertex_count,
                               const uint32_t *indices, uint32_t triangle_count);
void embree_destroy(embree_occluder *occluder);
void embree_test_sight(const embree_occluder *occluder, const cadre_sight_line *lines,
                       uint32_t count, bool *clear);
