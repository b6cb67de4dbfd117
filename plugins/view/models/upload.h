// Gives a model's meshes, materials and textures to the renderer, which is all zero if there is
// none.
#pragma once

#include "models/model_entry.h"

#include <cadre/affine.h>

/// Does nothing the second time. What the renderer refuses keeps a null handle, with a warning.
void model_upload(const cadre_host *host, const cadre_renderer *renderer, model_entry *entry);

/// Forgets the handles, after destroying them if the renderer is still there.
void model_unload(const cadre_host *host, const cadre_renderer *renderer, model_entry *entry);

/// A part of an uploaded model at full detail, with no instances yet.
static inline cadre_draw model_part_draw(const model_entry *entry, const cadre_part *part) {
    bool mirrored = cadre_affine_determinant(&entry->model->rest_palette[part->first_bone]) < 0;
    return (cadre_draw){entry->meshes[part->mesh], entry->materials[part->material],
                        .flags = (part->joint_count ? CADRE_DRAW_SKINNED : 0) |
                                 (mirrored ? CADRE_DRAW_MIRRORED : 0)};
}
