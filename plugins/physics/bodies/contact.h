// Where two convexes touch or are about to, and what is remembered of that from step to step.
#pragma once

#include "matrix.h"

#include <cadre/host.h>
#include <cadre/tables.h>

/// The impulses of the last step, with which the next one starts.
typedef struct warm_start {
    uint32_t anchors[4]; ///< Where each point was on the first body; 0 past the last.
    float impulses[4];
    cadre_vec3 friction;
    float twist;
} warm_start;

typedef struct keyed_warm_start {
    uint64_t key;
    warm_start warm;
} keyed_warm_start;

typedef CADRE_ARRAY(keyed_warm_start) warm_start_list;

typedef struct contact_point {
    cadre_vec3 from_a, from_b; ///< From the centres of mass.
    float separation;
} contact_point;

typedef struct contact {
    uint32_t a, b;           ///< Colliders. The second is NONE for the static world.
    uint32_t body_a, body_b; ///< The second is NONE for what is at rest.
    uint64_t key;            ///< Among those of the first collider.
    cadre_vec3 normal;       ///< From the first to the second.
    float friction, restitution;
    uint32_t count;
    contact_point points[4];
    warm_start warm;
    bool sensed;  ///< The first is a trigger, so the solver leaves it alone.
    bool pressed; ///< It has pushed, or a trigger has something in it.
    float speed;  ///< At which they were closing.
} contact;

/// Its rows belong to the first collider's entity.
extern const cadre_table_desc contact_table;

/// A point's place on its body, given from -1 to 1 along each axis.
uint32_t contact_anchor(cadre_vec3 share);

/// Gives each point the impulse of the nearest old one.
void contact_start_warm(contact *self, const warm_start *old);
