// Turns one of glTF's primitives into a mesh.
#pragma once

#include "accessors.h"

typedef struct primitive {
    item source, attributes;
    item draco_attributes;
    struct draco_mesh *draco; ///< Null unless it is compressed.
    cadre_mesh_desc *mesh;
} primitive;

/// `morph_count` is that of the glTF mesh which it belongs to. Null after an error.
cadre_mesh_desc *read_mesh(const item *source, uint32_t morph_count);

/// Opens an attribute, compressed or not, which has an element for each vertex. A `width` of 0 is
/// for colours.
bool open_attribute(const primitive *p, const char *name, uint32_t width, accessor *opened);

bool read_influences(const primitive *p);

/// Reads the indices as a list of triangles, lines or points.
bool read_topology(const primitive *p);

/// Counts indices against MAX_INDICES, and allocates them.
uint32_t *allocate_indices(const item *place, uint64_t count);

/// These are built only WITH_DRACO. Close it even if opening fails.
bool open_draco(primitive *p, const item *extension);
bool substitute_draco_attribute(const primitive *p, const char *name, accessor *opened);
void close_draco(primitive *p);

/// Built only WITH_LODS. `textured` says whether the mesh's UVs matter.
bool add_lods(const item *place, cadre_mesh_desc *mesh, bool textured);
