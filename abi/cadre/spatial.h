// The spatial hierarchy: a set of boxes under small, dense keys. The view culls through one, and
// the search plugin finds its candidates in another.
#pragma once

#include <cadre/shape.h>

#define CADRE_SPATIAL "cadre.spatial/1"
#define CADRE_MAX_PLANES 8

typedef struct cadre_space cadre_space;

/// Changes run on one thread. After `refresh`, queries may run on any number at once.
///
/// A query reports each key once, in any order. It may write to all `capacity` keys, and returns
/// how many it found, which may be more. A box that fails cadre_box_is_valid is never found.
typedef struct cadre_spatial {
    uint32_t size;
    void *self;

    /// Null if there is no memory.
    cadre_space *(*create)(void *self);
    void (*destroy)(cadre_space *space);

    /// Inserts keys or moves them. False if there is no memory; the space is still usable.
    bool (*place)(cadre_space *space, const uint32_t *keys, const cadre_box *boxes, uint32_t count);

    /// Absent keys are ignored.
    void (*remove)(cadre_space *space, const uint32_t *keys, uint32_t count);

    /// Ends a round of changes, once per tick. False if there is no memory.
    bool (*refresh)(cadre_space *space);

    /// Finds exactly the boxes for which cadre_box_overlaps is true. It should stop looking once it
    /// has found more than `capacity`.
    uint32_t (*query_box)(const cadre_space *space, const cadre_box *box, uint32_t *keys,
                          uint32_t capacity);

    /// Finds the boxes that are not wholly outside any one plane, to within rounding. Planes
    /// after the first CADRE_MAX_PLANES are ignored.
    uint32_t (*query_planes)(const cadre_space *space, const cadre_plane *planes,
                             uint32_t plane_count, uint32_t *keys, uint32_t capacity);

    /// Finds every box that the ray touches, and perhaps some that it misses by a rounding error.
    uint32_t (*query_ray)(const cadre_space *space, const cadre_ray *ray, uint32_t *keys,
                          uint32_t capacity);
} cadre_spatial;

// The tests behind the queries, for providers and for whoever checks them.

/// False for a box with a NaN, with min > max, or with both at the same infinity.
static inline bool cadre_box_is_valid(cadre_box box) {
    cadre_vec3 sides = cadre_sub(box.max, box.min);
    return sides.x >= 0 && sides.y >= 0 && sides.z >= 0;
}

/// The plane's value at the corner of the box that lies furthest inside it: negative if the box is
/// wholly outside.
static inline float cadre_plane_reach(cadre_plane plane, cadre_box box) {
    cadre_vec3 n = plane.normal;
    // An infinite side times a zero in the normal would be NaN.
    cadre_vec3 low = cadre_vec3_max(box.min, cadre_box_empty().max);
    cadre_vec3 high = cadre_vec3_min(box.max, cadre_box_empty().min);
    cadre_vec3 corner =
        cadre_vec3_of(n.x < 0 ? low.x : high.x, n.y < 0 ? low.y : high.y, n.z < 0 ? low.z : high.z);
    return cadre_dot(n, corner) + plane.offset;
}

/// A ray made ready for many boxes.
typedef struct cadre_slab_ray {
    cadre_vec3 origin;
    cadre_vec3 inverse; ///< Of each component of the direction.
    float length;       ///< Finite; negative for a ray that can touch nothing.
} cadre_slab_ray;

/// Stretches the far end of a ray's span in a box by more than rounding can have shortened it.
#define CADRE_SLAB_SLACK 1.000001f

static inline cadre_slab_ray cadre_slab_ray_of(const cadre_ray *ray) {
    cadre_vec3 o = ray->origin;
    cadre_vec3 d = ray->direction;
    bool sound = isfinite(o.x) && isfinite(o.y) && isfinite(o.z) && isfinite(d.x + d.y + d.z);
    float length = sound && ray->length >= 0 ? cadre_min(ray->length, FLT_MAX / 2) : -1;
    return CADRE_VALUE(cadre_slab_ray){o, {1 / d.x, 1 / d.y, 1 / d.z}, length};
}

/// Narrows a span of a ray, from x to y, to where it lies between two planes across one axis. A ray
/// within one of them gives NaN, which the order of the arguments to min and max discards.
static inline cadre_vec2 cadre_slab_clip(cadre_vec2 span, float low, float high, float origin,
                                         float inverse) {
    float enters = ((inverse < 0 ? high : low) - origin) * inverse;
    float leaves = ((inverse < 0 ? low : high) - origin) * inverse;
    return CADRE_VALUE(cadre_vec2){cadre_max(enters, span.x), cadre_min(leaves, span.y)};
}

static inline bool cadre_slab_ray_touches(const cadre_slab_ray *ray, cadre_box box) {
    cadre_vec2 span = {0, ray->length};
    span = cadre_slab_clip(span, box.min.x, box.max.x, ray->origin.x, ray->inverse.x);
    span = cadre_slab_clip(span, box.min.y, box.max.y, ray->origin.y, ray->inverse.y);
    span = cadre_slab_clip(span, box.min.z, box.max.z, ray->origin.z, ray->inverse.z);
    return span.x <= span.y * CADRE_SLAB_SLACK;
}
