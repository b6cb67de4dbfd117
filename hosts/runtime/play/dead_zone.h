// Dead zones, within which a stick or a trigger that is at rest reads as 0.
#pragma once

#include <cadre/math.h>

/// A pad in good order rests within 0.265 on each axis of a stick, and within 0.118 on a trigger.
#define STICK_DEAD_ZONE 0.27f
#define TRIGGER_DEAD_ZONE 0.12f

/// Rises from 0 at the dead zone's edge, so that small movements remain possible.
static inline float past_dead_zone(float amount, float dead_zone) {
    return cadre_clamp((amount - dead_zone) / (1 - dead_zone), 0, 1);
}

/// The zone is a square, since both axes may be off at once. The direction is kept.
static inline cadre_vec2 stick_past_dead_zone(cadre_vec2 stick, float dead_zone) {
    float larger = cadre_max(fabsf(stick.x), fabsf(stick.y));
    if (larger <= dead_zone) {
        return (cadre_vec2){0, 0};
    }
    float tilt = hypotf(stick.x, stick.y);
    float push = past_dead_zone(tilt, dead_zone * tilt / larger);
    return (cadre_vec2){stick.x / tilt * push, stick.y / tilt * push};
}
