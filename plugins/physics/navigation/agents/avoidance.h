// Keeps discs out of each other's way. Each steps aside from those that it would soon hit, and
// slows behind those that it has reached; then whatever overlap is left is pushed apart.
#pragma once

#include <cadre/host.h>

/// As seen from above: a vec2 holds x and z.
typedef struct disc {
    cadre_vec2 position;
    cadre_vec2 last_velocity;
    cadre_vec2 velocity; ///< In, its wish. Out, what it should do.
    float height;        ///< Of its feet.
    float radius, speed;
    bool fixed;   ///< Nobody can push it.
    bool presses; ///< It leans on those ahead, so that they make room.
    /// It keeps out of this circle, which is its target.
    cadre_vec2 target;
    float target_radius;
} disc;

typedef struct disc_pair {
    uint32_t a, b;
    cadre_vec2 direction; ///< From a to b.
    float distance;
} disc_pair;

typedef struct disc_cell {
    int32_t x, z;
    uint32_t next; ///< The next disc in the same bucket.
} disc_cell;

/// Zeroed at first. Its memory serves one tick after another.
typedef struct avoidance {
    CADRE_ARRAY(disc) discs;
    CADRE_ARRAY(disc_cell) cells;
    CADRE_ARRAY(uint32_t) buckets;
    CADRE_ARRAY(disc_pair) pairs;
    CADRE_ARRAY(cadre_vec2) shifts;
} avoidance;

/// Discs whose heights differ by `storey` or more never meet. False if there is no memory.
bool avoid(avoidance *crowd, const cadre_host *host, float dt, float storey);

void avoidance_free(avoidance *crowd, const cadre_host *host);
