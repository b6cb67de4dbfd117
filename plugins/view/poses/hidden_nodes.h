// The nodes that a pose hides. They are listed by node: each entry is the topmost hidden node at or
// above it, or CADRE_NO_INDEX if it is shown. A null list hides nothing.
#pragma once

#include "models/model_entry.h"

/// Fills in a list for a model that has its rig.
void hidden_nodes_find(const cadre_host *host, const cadre_animation *animation, model_entry *entry,
                       const cadre_pose *pose, uint32_t *hidden);

/// Draws what hidden joints carry of a skin into the origin of the topmost hidden node.
void hidden_joints_collapse(const cadre_model *model, const uint32_t *hidden,
                            cadre_affine *palette);

static inline bool part_is_hidden(const cadre_part *part, const uint32_t *hidden) {
    return hidden && hidden[part->node] != CADRE_NO_INDEX;
}
