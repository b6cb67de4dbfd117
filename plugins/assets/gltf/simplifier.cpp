// The parts of meshoptimizer that allocate, for C.
#include "simplifier.h"

#include <meshoptimizer.h>

template <typename Work> static bool survives(Work work) {
    try {
        work();
        return true;
    } catch (...) {
        return false;
    }
}

bool number_keys(uint32_t *numbers, const void *keys, uint32_t count, uint32_t key_size) {
    return survives(
        [&] { meshopt_generateVertexRemap(numbers, nullptr, count, keys, count, key_size); });
}

bool sort_by_place(triangle_list list, const cadre_vec3 *positions, uint32_t vertex_count) {
    return survives([&] {
        meshopt_spatialSortTriangles(list.indices, list.indices, list.count * 3, &positions->x,
                                     vertex_count, sizeof *positions);
    });
}

bool collapse_edges(triangle_list *result, triangle_list source, const cadre_vec3 *positions,
                    uint32_t vertex_count, uint32_t goal, float tolerance) {
    return survives([&] {
        result->count =
            meshopt_simplify(result->indices, source.indices, source.count * 3, &positions->x,
                             vertex_count, sizeof *positions, goal * 3, tolerance, 0, nullptr) /
            3;
    });
}

bool merge_cells(triangle_list *result, triangle_list source, const cadre_vec3 *positions,
                 uint32_t vertex_count, uint32_t goal) {
    return survives([&] {
        result->count =
            meshopt_simplifySloppy(result->indices, source.indices, source.count * 3, &positions->x,
                                   vertex_count, sizeof *positions, goal * 3, 1, nullptr) /
            3;
    });
}
