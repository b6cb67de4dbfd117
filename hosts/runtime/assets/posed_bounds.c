// Morphs and skins vertices on the processor, to measure them.
#include "posed_bounds.h"

#include <cadre/affine.h>

static cadre_vec3 morph(const cadre_mesh_desc *mesh, uint32_t vertex, const cadre_node *node,
                        const float *weights) {
    cadre_vec3 position = mesh->positions[vertex];
    for (uint32_t i = 0; mesh->morph_positions && i < mesh->morph_count && i < node->weight_count;
         i++) {
        cadre_vec3 offset = mesh->morph_positions[(size_t)i * mesh->vertex_count + vertex];
        position = cadre_add_scaled(position, offset, weights[node->first_weight + i]);
    }
    return position;
}

static cadre_vec3 skin(cadre_vec3 position, const cadre_influence *influence,
                       const cadre_affine *joints) {
    cadre_vec3 sum = {0};
    for (int i = 0; i < 4; i++) {
        if (influence->weights[i] != 0) {
            cadre_vec3 moved = cadre_affine_point(&joints[influence->joints[i]], position);
            sum = cadre_add_scaled(sum, moved, influence->weights[i]);
        }
    }
    return sum;
}

cadre_box cadre_posed_bounds(const cadre_model *model, const cadre_affine *palette,
                             const float *weights) {
    cadre_box box = cadre_box_empty();
    for (uint32_t p = 0; p < model->part_count; p++) {
        const cadre_part *part = &model->parts[p];
        const cadre_mesh_desc *mesh = model->meshes[part->mesh];
        const cadre_affine *bones = &palette[part->first_bone];
        for (uint32_t v = 0; v < mesh->vertex_count; v++) {
            cadre_vec3 position = morph(mesh, v, &model->nodes[part->node], weights);
            position = part->joint_count && mesh->influences
                           ? skin(position, &mesh->influences[v], bones)
                           : cadre_affine_point(bones, position);
            box = cadre_box_including(box, position);
        }
    }
    return box.min.x <= box.max.x ? box : (cadre_box){0};
}
