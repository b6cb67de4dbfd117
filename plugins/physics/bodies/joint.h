// The state of the stock type `joint`.
#pragma once

#include "form.h"

#define JOINT_TAG "physics.joint"

/// Where each row's impulse is kept, after those of the rows that lock.
enum {
    MOST_LOCKS = 6,
    ROW_MOTOR = MOST_LOCKS,
    ROW_SPRING,
    ROW_LOW,
    ROW_HIGH,
    ROW_CONE,
    ROW_COUNT,
};

typedef struct joint {
    cadre_joint_setup setup;
    float value;
    float force; ///< The greatest in the last step.
    float first_value;
    cadre_vec3 anchor_a, anchor_b; ///< In each entity's space, or in the world.
    cadre_quat frame_a, frame_b;   ///< The same. The axis is their X.
    float impulses[ROW_COUNT];
} joint;

/// The second is the same under a name that no game's own type can have.
extern const cadre_entity_vtable joint_type, reserved_joint_type;

fault joint_fault(const joint *self);
