// The spatial hierarchy: a set of boxes under small, dense keys. The view culls through one, and
// the kernel finds its search candidates in another.
#pragma once

#include <cadre/shape.h>

#define CADRE_SPATIAL "cadre.spatial/1"
#define CADRE_MAX_PLANES 8

typedef struct cadre_space cadre_space;

/// Changes run on one thread. After `refresh`, queries may run on any number at once.
///
/// A query reports each key once, in any order. It writes at most `capacity` keys and returns how
/// many it found, which may be more. A box with a NaN, or with min > max, is never found.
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

    /// Finds exactly the boxes for which cadre_box_overlaps is true.
    uint32_t (*query_box)(const cadre_space *space, const cadre_box *box, uint32_t *keys,
                          uint32_t capacity);

    /// Finds the boxes that are not wholly outside any one plane, to within rounding.
    uint32_t (*query_planes)(const cadre_space *space, const cadre_plane *planes,
                             uint32_t plane_count, uint32_t *keys, uint32_t capacity);

    /// Finds every box that the ray touches, and perhaps some that it misses by a rounding error.
    uint32_t (*query_ray)(const cadre_space *space, const cadre_ray *ray, uint32_t *keys,
                          uint32_t capacity);
} cadre_spatial;
