// Models cut from another: a level's static world, and the mesh of one of its nodes. They borrow
// the whole model's meshes and textures, so free them before it.
#pragma once

#include "node_index.h"

typedef struct cadre_derived_model {
    cadre_model model;
    cadre_part *parts;
    // The rest is for a single node.
    cadre_node node;
    uint32_t node_order;
    cadre_bone *bones;
    cadre_affine *palette;
    cadre_material_desc *own_materials;
    const cadre_material_desc **materials;
    const cadre_mesh_desc **meshes;
    const cadre_texture_desc **textures;
} cadre_derived_model;

/// Leaves out the parts of the nodes that are `taken`. Null if there is no memory.
cadre_derived_model *cadre_model_without_nodes(const cadre_model *whole, const bool *taken);

/// One node's mesh at the origin, with no clips; a skin stays as it was bound. Null if there is no
/// memory.
cadre_derived_model *cadre_model_of_node(const cadre_node_index *index, uint32_t node);

void cadre_derived_model_free(cadre_derived_model *derived);
