// A dead soldier as a ragdoll: nine bodies, eight joints, and a corpse that wears his model.
#pragma once

#include "soldier.h"

#define CORPSE_TYPE "soldier.corpse"
#define LIMB_TYPE "soldier.limb"

/// A shared field, which is how the skeleton gets to follow the bodies after the solver's step.
#define SKELETON_FIELD "soldier.skeleton/1"

/// Each comes after the one that it hangs from. All but the first take one of a pose's turns.
enum {
    PELVIS,
    CHEST,
    HEAD,
    LEFT_ARM,
    RIGHT_ARM,
    LEFT_THIGH,
    RIGHT_THIGH,
    LEFT_SHIN,
    RIGHT_SHIN,
    LIMB_COUNT
};
_Static_assert(LIMB_COUNT - 1 <= CADRE_MAX_TURNS, "a pose has no room for every limb");

/// corpse.c says what each member means.
typedef struct bone {
    cadre_name joint;
    cadre_entity limb;
    cadre_vec3 pivot;
    float length;
    cadre_quat aim, turn;
} bone;

typedef struct skeleton {
    bone bones[LIMB_COUNT];
    float sunk;
} skeleton;

typedef struct limb {
    cadre_shape shape;
    cadre_rigid rigid;
} limb;

// ragdoll.c

/// Finds the joints in his model, and turns them as they are now. `root` is where the model must
/// then be. False if the model lacks one.
bool ragdoll_fit(const actor *dead, skeleton *made, cadre_transform *root);

/// Spawns the limbs and their joints, with each joint in the middle of its range.
void ragdoll_build(const actor *dead, skeleton *fitted, cadre_transform root);

/// Puts the limbs where the skeleton is. All get the velocity, and the upper body the jolt too.
void ragdoll_launch(const cadre_tick *tick, const skeleton *self, cadre_transform root,
                    cadre_vec3 velocity, cadre_vec3 jolt);

/// Slows the limbs: a little, or much once the hips lie still.
void ragdoll_damp(const cadre_tick *tick, const skeleton *self, bool may_lie);

/// Turns the skeleton as the limbs lie, and returns where the model must be.
cadre_transform ragdoll_follow(const cadre_tick *tick, skeleton *self);

// corpse.c
extern const cadre_entity_vtable corpse_type, limb_type;
extern const cadre_representation_vtable corpse_colours;
extern const cadre_shared_vtable skeleton_field;
