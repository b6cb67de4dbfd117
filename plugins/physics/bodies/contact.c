// Points are matched by where they are. The numbers of features would flicker wherever two equal
// boxes are stacked, and a stack needs its impulses most.
#include "contact.h"

enum {
    ANCHOR_STEPS = 511,
    NEAR_STEPS = 80,
};

static const cadre_field warm_start_fields[] = {
    CADRE_ARRAY_FIELD(warm_start, anchors, .doc = "Where each point is on the owner, packed"),
    CADRE_ARRAY_FIELD(warm_start, impulses, .doc = "Along the normal, in a substep"),
    CADRE_FIELD(warm_start, friction),
    CADRE_FIELD(warm_start, twist),
};

const cadre_table_desc contact_table = {
    CADRE_TABLE("physics.contacts", warm_start, warm_start_fields),
    .doc = "The impulses with which the solver starts its next step"};

static uint32_t packed(float share) {
    return (uint32_t)(ANCHOR_STEPS + 1.5f + ANCHOR_STEPS * (share > -1 ? cadre_min(share, 1) : -1));
}

uint32_t contact_anchor(cadre_vec3 share) {
    return packed(share.x) | packed(share.y) << 10 | packed(share.z) << 20;
}

static int32_t squared_steps(uint32_t a, uint32_t b) {
    int32_t sum = 0;
    for (uint32_t shift = 0; shift < 30; shift += 10) {
        int32_t steps = (int32_t)(a >> shift & 1023) - (int32_t)(b >> shift & 1023);
        sum += steps * steps;
    }
    return sum;
}

void contact_start_warm(contact *self, const warm_start *old) {
    uint32_t taken = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        // A rolling sphere's one point is always at a new place.
        int32_t nearest =
            self->count == 1 && !old->anchors[1] ? INT32_MAX : NEAR_STEPS * NEAR_STEPS;
        uint32_t chosen = 4;
        for (uint32_t k = 0; k < 4 && old->anchors[k]; k++) {
            int32_t square = squared_steps(self->warm.anchors[i], old->anchors[k]);
            if (square < nearest && !(taken >> k & 1)) {
                nearest = square;
                chosen = k;
            }
        }
        if (chosen < 4) {
            self->warm.impulses[i] = old->impulses[chosen];
            taken |= 1u << chosen;
        }
    }
    if (taken) {
        self->warm.friction = old->friction;
        self->warm.twist = old->twist;
    }
}
