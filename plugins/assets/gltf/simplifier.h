// The parts of meshoptimizer that allocate, for C. Each returns false where it would have thrown.
#pragma once

#include <cadre/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct triangle_list {
    uint32_t *indices;
    uint32_t count; ///< Of triangles.
} triangle_list;

/// Numbers the distinct keys from 0, in the order in which they first appear.
bool number_keys(uint32_t *numbers, const void *keys, uint32_t count, uint32_t key_size);

/// Puts triangles that are near in space near in the list.
bool sort_by_place(triangle_list list, const cadre_vec3 *positions, uint32_t vertex_count);

/// Removes triangles down to `goal` by collapsing edges, unless that strays by more than
/// `tolerance` of the mesh's size. Vertices that share a position but not an index mark a seam,
/// which is kept. `result` has room for all of `source`.
bool collapse_edges(triangle_list *result, triangle_list source, const cadre_vec3 *positions,
                    uint32_t vertex_count, uint32_t goal, float tolerance);

/// The same by merging the vertices in each cell of a grid, which nothing holds back.
bool merge_cells(triangle_list *result, triangle_list source, const cadre_vec3 *positions,
                 uint32_t vertex_count, uint32_t goal);

#ifdef __cplusplus
}
#endif
