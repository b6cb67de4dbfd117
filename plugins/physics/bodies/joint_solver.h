// Solves one joint. The directions that it locks are solved together, and its motor, spring and
// limits act only along what those leave free. So a door's motor feels the whole door.
#pragma once

#include "awake.h"
#include "joint.h"
#include "substep.h"

/// The speed along it is linear * (a - b) + angular_a * spin_a - angular_b * spin_b.
typedef struct joint_row {
    cadre_vec3 linear, angular_a, angular_b;
    float error;
    float mass; ///< Of a row that does not lock.
} joint_row;

typedef struct joint_end {
    uint32_t body;         ///< Or NONE.
    uint32_t slot;         ///< Among the solver's bodies.
    const struct body *of; ///< Never null while it is solved.
    cadre_vec3 arm;        ///< From the centre of mass, in the body's space.
    cadre_quat frame;      ///< In the body's space, and for what is at rest in the world.
    place centre;          ///< For what is at rest, the anchor.
} joint_end;

typedef struct working_joint {
    cadre_entity entity;
    joint *state;
    joint_end a, b;
    uint32_t lock_count;
    joint_row locks[MOST_LOCKS];
    float factors[MOST_LOCKS][MOST_LOCKS]; ///< L and 1 / D of the locks' coupling, as L D L'.
    joint_row axis, cone;
    bool broken;
} working_joint;

/// Makes the rows for where the bodies are now.
void joint_prepare(working_joint *self, const solver_body *bodies);
void joint_start_warm(const working_joint *self, solver_body *bodies);

/// RIGID_SOFTNESS relaxes it, and then also checks whether it breaks.
void joint_solve(working_joint *self, solver_body *bodies, softness soft, float substep);
