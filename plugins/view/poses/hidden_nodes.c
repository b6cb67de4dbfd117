// A hidden node's own meshes are left out of the draws. A hidden joint may carry only a piece of a
// mesh, such as its head, so that piece is shrunk to a point instead.
#include "poses/hidden_nodes.h"

#include <cadre/affine.h>

void hidden_nodes_find(const cadre_host *host, const cadre_animation *animation, model_entry *entry,
                       const cadre_pose *pose, uint32_t *hidden) {
    const cadre_model *model = entry->model;
    if (pose->hidden_count > CADRE_MAX_HIDDEN && !entry->warned_of_hiding) {
        entry->warned_of_hiding = true;
        const char *name = host->spell(host, (cadre_name){entry->asset.hash});
        cadre_warn(host,
                   "%s: a pose hides %u nodes by name, and the limit is %d; hide a node above them",
                   name ? name : "a model", pose->hidden_count, CADRE_MAX_HIDDEN);
    }
    for (uint32_t node = 0; node < model->node_count; node++) {
        hidden[node] = CADRE_NO_INDEX;
    }
    for (uint32_t i = 0; i < pose->hidden_count && i < CADRE_MAX_HIDDEN; i++) {
        uint32_t node = animation->find_node(entry->rig, pose->hidden[i]);
        if (node != CADRE_NO_INDEX) {
            hidden[node] = node;
        }
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        uint32_t node = model->node_order[i], parent = model->nodes[node].parent;
        if (parent != CADRE_NO_INDEX && hidden[parent] != CADRE_NO_INDEX) {
            hidden[node] = hidden[parent];
        }
    }
}

void hidden_joints_collapse(const cadre_model *model, const uint32_t *hidden,
                            cadre_affine *palette) {
    for (uint32_t i = 0; hidden && i < model->bone_count; i++) {
        const cadre_bone *bone = &model->bones[i];
        if (bone->joint && hidden[bone->node] != CADRE_NO_INDEX) {
            const cadre_node *top = &model->nodes[hidden[bone->node]];
            cadre_vec3 at =
                cadre_affine_point(&palette[top->bone], cadre_affine_column(&top->from_bone, 3));
            palette[i] = (cadre_affine){{{0, 0, 0, at.x}, {0, 0, 0, at.y}, {0, 0, 0, at.z}}};
        }
    }
}
