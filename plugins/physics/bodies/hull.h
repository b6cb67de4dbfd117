// Convex hulls: polygons, the edges between them, and how their volume is spread.
#pragma once

#include "matrix.h"

#include <cadre/physics.h>

enum {
    MOST_VERTICES = CADRE_MAX_HULL_VERTICES,
    MOST_FACES = 2 * MOST_VERTICES - 4,
    MOST_EDGES = 3 * MOST_VERTICES - 6,
};

typedef struct hull_face {
    uint16_t first, count; ///< Its corners, anticlockwise from outside.
} hull_face;

typedef struct hull_edge {
    uint8_t ends[2], faces[2];
} hull_edge;

typedef struct hull {
    uint32_t vertex_count, face_count, edge_count;
    cadre_vec3 vertices[MOST_VERTICES]; ///< From its centre.
    cadre_vec3 normals[MOST_FACES];
    hull_face faces[MOST_FACES];
    uint8_t corners[2 * MOST_EDGES];
    hull_edge edges[MOST_EDGES];
    cadre_vec3 centre; ///< Of its volume, among the points that it was built from.
    cadre_vec3 reach;  ///< The farthest that it goes from there along each axis.
    float inner_radius;
    float volume;
    matrix spread; ///< The mean of x * x transposed over its volume.
} hull;

enum {
    OUTLINE_DIRECTIONS = 7 * 7 * 7
};

/// The outermost of any number of points, in each of many directions. Zero it first.
typedef struct outline {
    cadre_vec3 points[OUTLINE_DIRECTIONS];
    float heights[OUTLINE_DIRECTIONS];
    bool begun;
} outline;

void outline_add(outline *self, cadre_vec3 point);

/// False if the points have no volume.
bool hull_build(hull *made, const outline *around);

/// From -1 to 1.
void hull_build_box(hull *made);
