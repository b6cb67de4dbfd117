// Turns one of glTF's primitives into a mesh.
#pragma once

#include "attributes.h"

/// `morph_count` is that of the glTF mesh which it belongs to. Null after an error.
cadre_mesh_desc *read_mesh(const item *source, uint32_t morph_count);

bool read_influences(const primitive *p);

/// Reads the indices as a list of triangles, lines or points.
bool read_topology(const primitive *p);

/// Counts indices against MAX_INDICES, and allocates them.
uint32_t *allocate_indices(const item *place, uint64_t count);

/// These are built only WITH_DRACO. Close it even if opening fails.
bool open_draco(primitive *p, const item *extension);
bool substitute_draco_attribute(const primitive *p, const char *name, accessor *opened);
void close_draco(primitive *p);
