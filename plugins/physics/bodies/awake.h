// What moves in this tick: it is read from the state as it wakes, and written back at the end.
#pragma once

#include "colliders.h"
#include "contact.h"

/// Contacts are made this far ahead of a touch.
#define SPECULATION 0.02f

typedef struct body {
    uint32_t collider; ///< Its root.
    bool free;         ///< Impulses move it.
    bool jointed;
    bool driven;  ///< By a motor, so it must not sleep.
    bool stirred; ///< Some body of the island that it leads has not rested.
    place centre; ///< Of mass.
    cadre_quat rotation;
    cadre_vec3 velocity, spin;
    cadre_vec3 own_centre; ///< In its entity's space.
    float inverse_mass;
    matrix own_inertia;
    matrix inverse_inertia; ///< In the world, for this collision step.
    cadre_vec3 acceleration, torque;
    float damping, spin_damping;
    float inner_radius, outer_radius;
    float swing_radius; ///< How far a turn of a radian can move its surface; 0 for a sphere.
    cadre_vec3 travel;  ///< In this tick so far.
    cadre_vec3 last_move;
    cadre_vec3 motion; ///< What is expected of it in this collision step.
    float swing;       ///< The same, of its surface as it turns.
    uint32_t island;   ///< Leads towards the first body that it is joined to.
    uint32_t slot;     ///< In its group's solver.
    uint32_t leans_on; ///< LEANS_ON_LEVEL and so on.
} body;

/// One of a body's colliders.
typedef struct member {
    uint32_t collider;
    cadre_vec3 offset; ///< From the centre of mass, in the body's space.
    cadre_quat turn;
    matrix axes;                         ///< In the world, for this collision step.
    uint32_t first_warm, warm_count;     ///< Among the set's.
    uint32_t first_stored, stored_count; ///< The keys of the rows that it had in the table.
} member;

typedef struct awake_set {
    collider_set *colliders;
    const cadre_tables *tables;
    const cadre_tick *tick;
    cadre_vec3 gravity;
    CADRE_ARRAY(body) bodies;
    CADRE_ARRAY(member) members;
    warm_start_list warm, spare_warm;
    CADRE_ARRAY(uint64_t) stored;
} awake_set;

void awake_begin(awake_set *self, const cadre_tick *tick);

/// Each is false if there is no memory. The first takes any collider of a body that is at rest.
bool awake_add(awake_set *self, uint32_t index);

/// A solid without a body goes from one place to the other in this tick, of which a share is gone.
bool awake_add_solid(awake_set *self, const cadre_body *before, const cadre_body *now, float gone,
                     float friction);

/// Sets a body's motion and inertia for a collision step.
void body_prepare(body *self, float seconds);

/// Puts a member where its body is, with bounds that hold its motion.
void member_prepare(awake_set *self, member *each);

/// Keeps the impulses of a collision step's contacts, which are in the order of their first
/// members.
bool awake_remember(awake_set *self, contact *const *contacts, uint32_t count);

/// Writes every body and contact to the state.
void awake_end(awake_set *self);

void awake_free(awake_set *self);
