// What the view knows of one model, and the renderer's copies of it.
#pragma once

#include "models/clip_motion.h"

#include <cadre/animation.h>
#include <cadre/host.h>
#include <cadre/scene.h>

#define BONE_FLOATS (sizeof(cadre_affine) / sizeof(float))

typedef struct model_entry {
    cadre_asset asset;
    uint32_t index;                ///< In the model table.
    const cadre_model *model;      ///< Null if there is nothing to draw.
    struct defined_model *defined; ///< Holds `model` if a plugin made it.
    const cadre_rig *rig;          ///< Null until something poses it.
    clip_motion *clip_motions;     ///< By clip; made with the rig.
    cadre_box bounds;
    float diameter;
    bool has_lods;
    bool deforms;         ///< It has skins or morph targets.
    uint32_t shared_bone; ///< The first bone of its first skin.
    bool fits_halves;     ///< Its bones are neither too small nor too far out for 16 bits.
    bool warned_of_hiding;

    // For the geometry of pieces
    bool generated;
    uint32_t users;
    uint64_t content_hash;
    struct model_entry *lender; ///< Its first part's material is used; or null.

    bool uploaded;
    cadre_mesh *meshes;
    cadre_material *materials;
    cadre_texture *textures;

    uint64_t rest_frame; ///< The last frame that was given its rest pose, and where.
    uint32_t rest_bone, rest_weight;
} model_entry;

static inline size_t palette_floats(const model_entry *entry) {
    return entry->model->bone_count * BONE_FLOATS;
}
