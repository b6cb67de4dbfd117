// A model of one rigid part, or an image, that is made at run time. It owns copies of its data.
#pragma once

#include <cadre/model.h>
#include <cadre/scene.h>

typedef struct defined_model {
    cadre_model model;
    cadre_node node;
    cadre_bone bone;
    cadre_part part;
    cadre_affine rest;
    uint32_t node_order;
    cadre_mesh_desc mesh;
    cadre_material_desc material;
    cadre_texture_desc texture;
    const cadre_mesh_desc *meshes[1];
    const cadre_material_desc *materials[1];
    const cadre_texture_desc *textures[1];
    char *data; ///< Its arrays. The next definition uses the block again if it fits.
    uint64_t capacity;
} defined_model;

/// Starts from all zero or from an earlier definition. False if there is no memory, after which it
/// may only be set again or freed.
bool defined_model_set(const cadre_host *host, defined_model *made,
                       const cadre_definition *definition);

/// `made` may be null.
void defined_model_free(const cadre_host *host, defined_model *made);
