// One mesh while its levels of detail are made.
#pragma once

#include "reader.h"
#include "surface.h"

/// A corner of a level's triangle, as the vertices that it takes its attributes from.
typedef struct corner {
    uint32_t position; ///< Also for its joints.
    uint32_t normal;   ///< Also for its tangent.
    uint32_t paint;    ///< For its UVs and its colour.
} corner;

typedef struct simplification {
    const item *place;
    const cadre_mesh_desc *mesh;
    const cadre_material_desc *material;
    const cadre_vec2 *uvs[2]; ///< Each is null unless a texture depends on it.
    bool is_painted;          ///< By a texture or by the colours of its vertices.
    bool keeps_seams;

    /// Vertices that differ only in their looks are welded into one point.
    uint32_t point_count;
    cadre_vec3 *points;
    uint32_t *point_of;     ///< For each vertex.
    uint32_t *first_vertex; ///< For each point, the start of a list that goes on in `next_vertex`.
    uint32_t *next_vertex;
    uint32_t *chart_of; ///< For each vertex. A chart is a patch of surface that no seam divides.

    surface full;
    triangle_list latest;          ///< The last level, as vertices.
    corner *corners;               ///< Of the last level.
    triangle_list welded, reduced; ///< As points.

    struct stray *strays;
    uint32_t stray_count;
    cadre_box *boxes; ///< For the surface of a level.
    uint64_t steps_left;
} simplification;

static inline bool enough_memory(const simplification *s, bool succeeded) {
    return succeeded || refuse(s->place, NULL, "out of memory for levels of detail");
}

/// Fills `latest` and `corners` from `reduced`.
void choose_corners(simplification *s);

/// Writes a vertex for each corner, adding to the mesh those that it lacks.
bool make_vertices(const simplification *s, cadre_mesh_desc *mesh, const corner *corners,
                   uint32_t count, uint32_t *indices);

bool prepare_measuring(simplification *s);

/// The error of the last level, or `error` if that is more. Infinite if it is too much work.
float measure_level(simplification *s, float error);
