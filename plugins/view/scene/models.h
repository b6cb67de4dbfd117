// What the view knows of each model, and the renderer's copies of it.
#pragma once

#include "keys.h"

#include <cadre/animation.h>
#include <cadre/scene.h>

typedef struct view_context view_context;

#define SOFT_DOT_SIDE 32

/// The entries that always exist.
enum {
    MODEL_NOTHING,
    MODEL_CUBE,
    MODEL_SMOKE,
    MODEL_GLOW,
    BUILT_IN_MODELS
};

typedef struct model_entry {
    cadre_asset asset;
    const cadre_model *model;      ///< Null if there is nothing to draw.
    struct defined_model *defined; ///< Holds `model` if a plugin made it.
    const cadre_rig *rig;          ///< Null until something poses it.
    cadre_box bounds;
    float diameter;
    bool has_lods;
    bool deforms;         ///< It has skins or morph targets.
    uint32_t shared_bone; ///< The first bone of its first skin.
    bool fits_halves;     ///< Its bones are neither too small nor too far out for 16 bits.
    struct animator_slab *slabs;
    struct animator *spare_animators;

    bool uploaded;
    cadre_mesh *meshes;
    cadre_material *materials;
    cadre_texture *textures;

    uint64_t rest_frame; ///< The last frame that was given its rest pose, and where.
    uint32_t rest_bone, rest_weight;
} model_entry;

typedef struct model_table {
    ARRAY(model_entry *) entries;
    key_map by_asset;
    uint8_t soft_dot[SOFT_DOT_SIDE * SOFT_DOT_SIDE * 4];
} model_table;

/// An asset's entry, which is made on first use. MODEL_NOTHING if there is no memory.
uint32_t models_find(view_context *view, cadre_asset asset);

bool models_define(view_context *view, cadre_asset asset, const cadre_definition *definition);

/// Makes the entries that always exist.
bool models_define_built_in(view_context *view);

/// Null if it cannot be posed.
const cadre_rig *model_rig(view_context *view, model_entry *entry);

/// Does nothing the second time. What the renderer refuses keeps a null handle, with a warning.
void model_upload(view_context *view, model_entry *entry);

/// Forgets the handles, after destroying them if the renderer is still there.
void model_unload(view_context *view, model_entry *entry);

/// Drops what plugins have defined, whose memory is theirs.
void models_undefine(view_context *view);

void models_free(view_context *view);
