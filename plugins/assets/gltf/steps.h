// The steps of reading a model, in their order.
#pragma once

#include "document.h"

/// Parses a .gltf or .glb into the reader's root and binary chunk.
bool read_container(reader *r);
bool check_extensions(reader *r);

/// Lists every file that the document names, even one that is missing or unused, so that a host can
/// watch it and keep from writing over it.
bool list_files(reader *r);

bool prepare_buffers(reader *r);
bool read_nodes(reader *r);
bool read_bones(reader *r);
bool read_clips(reader *r);
bool read_materials(reader *r);

/// Reads the meshes that the default scene draws, and measures them.
bool read_parts(reader *r);

/// Comes after all that could refuse the model, since pixels take the most time and memory.
bool decode_textures(reader *r);

/// Gives meshes their levels of detail.
bool add_lods(reader *r);
