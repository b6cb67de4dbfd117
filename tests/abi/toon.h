// A toon renderer in software: flat colours in four bands, and no light. Sound, it shows that a
// renderer can conform without looking like Cadre's own.
#pragma once

#include "fault.h"

#include <cadre/handles.h>
#include <cadre/renderer.h>

/// Each object is one block, so that one function frees them all.
typedef struct toon_corner {
    cadre_vec3 position, morph; ///< It keeps the first morph target alone.
    cadre_influence influence;
} toon_corner;

typedef struct toon_mesh {
    cadre_mesh_lod lods[2];
    bool morphs;
    const cadre_vec3 *kept; ///< The caller's positions, which it must not look at again.
    toon_corner corners[];  ///< One for each index.
} toon_mesh;

typedef struct toon_texture {
    uint32_t width, height;
    uint8_t pixels[][4];
} toon_texture;

typedef struct toon {
    const cadre_host *host;
    cadre_handles meshes, textures, materials; ///< A material is its cadre_material_desc.
    uint32_t starts;
} toon;

/// `depths` has a zero for each pixel.
void toon_paint(const toon *self, const cadre_frame *frame, uint8_t *pixels, float *depths);
