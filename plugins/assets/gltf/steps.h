// The steps of reading a model, in their order. Each has the file of its name.
#pragma once

#include "document.h"

/// Parses a .gltf or .glb into the reader's root and binary chunk.
bool read_container(reader *r);
bool check_extensions(reader *r);
bool prepare_buffers(reader *r);
bool read_nodes(reader *r);
bool read_bones(reader *r);
bool read_clips(reader *r);
bool read_materials(reader *r);

/// Reads the meshes that the default scene draws, and measures them.
bool read_parts(reader *r);
