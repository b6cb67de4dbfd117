// A rig: a model's nodes in depth-first order, and each clip's curves in that same order.
#pragma once

#include "curve.h"
#include "kernels.h"

#include <cadre/animation.h>
#include <cadre/host.h>

typedef struct clip {
    float duration;
    /// Each list is in slot order, and leaves out a curve that only repeats the rest pose.
    const curve *curves, *curves_end;
    const curve *morphs, *morphs_end;
} clip;

typedef struct name_entry {
    cadre_name name;
    uint32_t index;
} name_entry;

/// An open-addressed hash table, at most half full.
typedef struct name_table {
    name_entry *entries;
    uint32_t mask;
} name_table;

struct cadre_rig {
    const cadre_model *model;
    const kernels *kernels;
    node_slot *slots;
    uint32_t *slot_of_node;
    group *rest;
    cadre_quat *rest_rotations; ///< By slot, for lanes that have no keys.
    binding *bindings;          ///< One per bone, in an order that reads no entry already bound.
    clip *clips;
    curve *curves;
    name_table clip_names, node_names;
    struct bounds_cache *bounds; ///< The only part that changes once the rig is made.
};

/// It leaves `bounds` to the caller. Null if there is no memory.
cadre_rig *rig_create(const cadre_host *host, const cadre_model *model);
void rig_destroy(const cadre_host *host, cadre_rig *rig);

uint32_t rig_find_clip(const cadre_rig *rig, cadre_name name);
uint32_t rig_find_node(const cadre_rig *rig, cadre_name name);
