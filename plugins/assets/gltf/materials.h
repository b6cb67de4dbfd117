// Materials, and the textures that they use.
#pragma once

#include "document.h"

/// The index of a primitive's material. glTF's default is added after the file's own, if needed.
uint32_t material_of(const item *primitive);

bool prepare_textures(reader *r);

/// Counts one of the file's textures against the limits, by its image's header. It is a placeholder
/// until decode_textures, and stays one, with a warning, if its image cannot be read.
cadre_texture load_texture(const item *texture, cadre_map_slot slot);
