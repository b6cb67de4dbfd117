// Collision: rays, sight lines, sweeps and a character mover, against the static world and the
// entities whose shapes are solid. Every answer has the same bits on every machine.
//
// The static world is the triangles of the tick's level and its pieces, which are solid from both
// sides, without the nodes whose properties have `"solid": false` and their descendants. Entities
// are where they were at the last commit, but `move` meets them where they are now. Every function
// may be called in any phase and on any thread, and none spends the think budget: that is the
// caller's to do.
//
// The table, the mover and the solid level have a size, and grow. Filters, lines, capsules and
// triangles are plain values that never do: a new kind of solid is told apart by its layers.
#pragma once

#include <cadre/entity.h>
#include <cadre/error.h>
#include <cadre/tables.h>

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

/// A solid triangle of the static world. `piece` and `index` name it for as long as that piece
/// keeps its mesh, in every run.
typedef struct cadre_static_triangle {
    cadre_triangle corners;
    /// The height above which it is part of a closed surface: -INFINITY for a block, the bottom's
    /// for a block that is open there, and INFINITY for a mere sheet.
    float closed_above;
    uint64_t piece; ///< A hash of its owner and key; 0 for the level's own triangles.
    uint32_t index; ///< In a height field, as cadre_piece_geometry counts them.
    uint32_t slot;  ///< For cadre_pieces' `standing`; UINT32_MAX for the level's own triangles.
} cadre_static_triangle;

typedef void cadre_box_visitor(void *user, const cadre_box *box);

/// A level's own solid triangles, without its pieces, in world space, in the file's order. Each is
/// finite and has an area.
typedef struct cadre_solid_level {
    uint32_t size;
    uint32_t triangle_count;
    const cadre_triangle *triangles;
    cadre_box bounds; ///< A point at the origin if there are none.
} cadre_solid_level;

/// The entity that a character stands on, and where that was. Zero for none.
typedef struct cadre_foothold {
    cadre_entity entity;
    cadre_vec3 centre;
    cadre_quat rotation;
} cadre_foothold;

// Spelled out, since C++17 has no designated initialisers.
#define CADRE_FOOTHOLD_FIELD_(member, kind, type)                                                  \
    {                                                                                              \
        sizeof(cadre_field), kind, #member, offsetof(cadre_foothold, member), sizeof(type), 0, 0,  \
            NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 0                                         \
    }
static const cadre_field cadre_foothold_fields[] = {
    CADRE_FOOTHOLD_FIELD_(entity, CADRE_KIND_ENTITY, cadre_entity),
    CADRE_FOOTHOLD_FIELD_(centre, CADRE_KIND_VEC3, cadre_vec3),
    CADRE_FOOTHOLD_FIELD_(rotation, CADRE_KIND_QUAT, cadre_quat)};
static const cadre_layout cadre_foothold_layout =
    CADRE_LAYOUT("cadre_foothold", cadre_foothold, cadre_foothold_fields);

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

    /// Point this at a field of the entity's state, and the character rides what it stands on. Its
    /// velocity on the ground is then relative to that. Null follows only a lift's height.
    cadre_foothold *ride;
    float turn;                 ///< Out, with `ride`: radians of yaw by which it was carried round.
    cadre_vec3 ground_velocity; ///< Out, with `ride`: how fast it was carried.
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

    /// Moves a character by its velocity for one tick. It first yields to the solids that have
    /// moved and leaves whatever it overlaps, then slides along walls, climbs steps and slopes,
    /// follows the ground down, or falls.
    void (*move)(void *self, const cadre_tick *tick, cadre_mover *mover);

    // For code without a tick, such as a camera's: the static world alone.

    bool (*cast_ray_level)(void *self, cadre_asset level, const cadre_ray *ray, cadre_hit *hit);
    bool (*sweep_level)(void *self, cadre_asset level, const cadre_capsule *capsule,
                        cadre_vec3 motion, cadre_hit *hit);

    /// Valid until the caller closes; empty for the null asset. A level is prepared on first use,
    /// by this or any query. Null if there is no memory for that.
    const cadre_solid_level *(*solid_level)(void *self, cadre_asset level, cadre_error *error);

    /// Returns how many triangles have bounds that overlap a box, or UINT32_MAX if there is no
    /// memory. If they all fit, it writes the level's own and then the pieces', in order.
    uint32_t (*triangles_in)(void *self, cadre_asset level, const cadre_box *box,
                             cadre_static_triangle *found, uint32_t capacity);

    /// The piece that a hit of this tick lies on; false for the level's own surface or an entity.
    bool (*piece_hit)(void *self, const cadre_hit *hit, cadre_row_key *piece);

    /// Around all solid pieces; empty if there are none.
    cadre_box (*piece_bounds)(void *self);

    /// For a plugin's `refresh`. Shows boxes around all that has changed in the pieces since
    /// `*since`, and updates that number, which starts at 0 and is no state.
    void (*piece_changes)(void *self, uint64_t *since, cadre_box_visitor *visit, void *user);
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
