// Turns a mesh or height field in the state into a model of one part.
#pragma once

#include "mesh_state.h"

#include <cadre/host.h>

typedef struct geometry {
    cadre_piece_geometry shown; ///< First. Its model is null if it is empty or damaged.
    mesh_row source;
    bool outdated;
    cadre_model model;
    cadre_mesh_desc mesh;
    const cadre_mesh_desc *meshes[1];
    cadre_bone bone;
    cadre_part part;
    float *floats;
    uint32_t *indices;
} geometry;

/// Null if there is no memory.
geometry *geometry_build(const cadre_host *host, mesh_store store, const mesh_row *source);
void geometry_free(const cadre_host *host, geometry *built);

/// The model of CADRE_CUBE, which is in no file.
void geometry_make_cube(geometry *cube);
