// Tells the inside of a solid from a room.
#pragma once

#include <cadre/collision.h>
#include <cadre/host.h>

typedef CADRE_ARRAY(cadre_static_triangle) triangle_list;

typedef struct solid_crossing {
    double height;
    int exits; ///< 1 on the way out of a solid, and -1 on the way in.
} solid_crossing;

typedef CADRE_ARRAY(solid_crossing) solid_crossings;

/// Whether a point is inside a closed surface that faces outwards. The list must have every
/// triangle above the point, and `scratch` must have room for as many crossings.
bool is_inside_solid(const triangle_list *list, cadre_vec3 point, solid_crossings *scratch);
