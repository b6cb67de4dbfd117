// Collision: rays, sight lines, sweeps and a character mover, against the static world and the
// entities whose shapes are solid. Every answer has the same bits on every machine.
//
// The static world is the triangles of the tick's level, which are solid from both sides, without
// the nodes whose properties have `"solid": false` and their descendants. Entities are where they
// were at the last commit. Every function may be called in any phase and on any thread, and none
// spends the think budget: that is the caller's to do.
//
// The table, the mover and the solid level have a size, and grow. Filters, lines, capsules and
// triangles are plain values that never do: a new kind of solid is told apart by its layers.
#pragma once

#include <cadre/entity.h>
#include <cadre/error.h>

#define CADRE_COLLISION "cadre.collision/1"

/// Which solid entities a query meets. A null filter, like a zero one, means all of them.
typedef struct cadre_filter {
    uint32_t layers;     ///< Those that share a bit with this; 0 for any.
    cadre_entity ignore; ///< With all that is attached to it.
    bool level_only;     ///< None at all.
} cadre_filter;

typedef struct cadre_sight_line {
    cadre_vec3 from, to;
    cadre_entity target; ///< Does not block this line, so `to` may lie inside it.
} cadre_sight_line;

/// The points within `radius` of a segment; a sphere if its ends are the same.
typedef struct cadre_capsule {
    cadre_vec3 a, b;
    float radius;
} cadre_capsule;

typedef struct cadre_triangle {
    cadre_vec3 a, b, c; ///< Anticlockwise from the front.
} cadre_triangle;

/// A level's solid triangles in world space, in the file's order. Each is finite and has an area.
typedef struct cadre_solid_level {
    uint32_t size;
    uint32_t triangle_count;
    const cadre_triangle *triangles;
    cadre_box bounds; ///< A point at the origin if there are none.
} cadre_solid_level;

/// One tick's move of a character: an upright capsule that stands on `position`. Keep `velocity`
/// and `grounded` in the entity's state, and hand them back in the next tick.
typedef struct cadre_mover {
    uint32_t size;       ///< cadre_move sets it.
    cadre_filter filter; ///< Set `ignore` to the character's own entity.
    float radius;        ///< 0 for 0.35.
    float height;        ///< From sole to crown; 0 for 1.8.
    float step_height;   ///< The tallest ledge that it walks up or down; 0 for 0.4.
    float max_slope;     ///< The steepest ground that it stands on; 0 for 0.87 (50 degrees).

    // In and out
    cadre_vec3 position;
    /// Add gravity to y before every move. Walls and ceilings take away what runs into them, and y
    /// is 0 on the ground. A positive y leaves the ground: a jump.
    cadre_vec3 velocity;
    bool grounded;

    // Out
    bool blocked;       ///< A wall, a steep slope or an entity turned it aside.
    cadre_hit ground;   ///< What it stands on, if `grounded`.
    cadre_hit obstacle; ///< What it first ran into, if `blocked`.
} cadre_mover;

/// A hit's normal has length 1 and faces whatever was cast. A query with a NaN hits nothing.
typedef struct cadre_collision {
    uint32_t size;
    void *self;

    /// The nearest hit; false if there is none. An entity around the origin is at distance 0.
    bool (*cast_ray)(void *self, const cadre_tick *tick, const cadre_filter *filter,
                     const cadre_ray *ray, cadre_hit *hit);

    /// Sets `clear[i]` if nothing lies on line i, and returns how many are clear. Much cheaper than
    /// as many rays, and cheapest with `level_only`.
    uint32_t (*test_sight)(void *self, const cadre_tick *tick, const cadre_filter *filter,
                           const cadre_sight_line *lines, uint32_t count, bool *clear);

    /// Moves a capsule by `motion` until it touches something; false if it gets all the way. The
    /// hit's distance is the metres travelled, which stop about a millimetre short of the surface.
    /// What it overlaps at the start is hit, at distance 0, only if the motion leads deeper in.
    bool (*sweep)(void *self, const cadre_tick *tick, const cadre_filter *filter,
                  const cadre_capsule *capsule, cadre_vec3 motion, cadre_hit *hit);

    /// Whether a capsule is inside anything, as when there is no room to stand up. The hit is the
    /// deepest: moving by its distance along its normal leaves that one thing.
    bool (*overlap)(void *self, const cadre_tick *tick, const cadre_filter *filter,
                    const cadre_capsule *capsule, cadre_hit *hit);

    /// Moves a character by its velocity for one tick. It first leaves whatever it overlaps, then
    /// slides along walls, climbs steps and slopes, follows the ground down, or falls.
    void (*move)(void *self, const cadre_tick *tick, cadre_mover *mover);

    // For code without a tick, such as a camera's: the static world alone.

    bool (*cast_ray_level)(void *self, cadre_asset level, const cadre_ray *ray, cadre_hit *hit);
    bool (*sweep_level)(void *self, cadre_asset level, const cadre_capsule *capsule,
                        cadre_vec3 motion, cadre_hit *hit);

    /// Valid until the caller closes; empty for the null asset. A level is prepared on first use,
    /// by this or any query. Null if there is no memory for that.
    const cadre_solid_level *(*solid_level)(void *self, cadre_asset level, cadre_error *error);
} cadre_collision;

static inline void cadre_move(const cadre_collision *collision, const cadre_tick *tick,
                              cadre_mover *mover) {
    mover->size = sizeof *mover;
    collision->move(collision->self, tick, mover);
}

/// The ray from one point to another.
static inline cadre_ray cadre_ray_between(cadre_vec3 from, cadre_vec3 to) {
    cadre_vec3 span = cadre_sub(to, from);
    return CADRE_VALUE(cadre_ray){from, cadre_normalize(span), cadre_length(span)};
}
