// Materials, and the textures that they use.
#pragma once

#include "document.h"

/// The index of a primitive's material. glTF's default is added after the file's own, if needed.
uint32_t material_of(const item *primitive);

bool prepare_textures(reader *r);

/// Decodes the image of one of the file's textures, once. One that cannot be read warns, and gives
/// a placeholder.
cadre_texture load_texture(const item *texture, cadre_map_slot slot);
