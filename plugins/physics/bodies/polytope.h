// A box, hull or triangle with its vertices and planes in place, and what collides with one.
#pragma once

#include "clipping.h"

typedef struct polytope {
    uint32_t vertex_count, edge_count;
    uint32_t face_count;  ///< A triangle has only its front.
    uint32_t plane_count; ///< It has a back and three sides too.
    const hull_face *faces;
    const uint8_t *corners;
    const hull_edge *edges;
    cadre_vec3 vertices[MOST_VERTICES];
    cadre_vec3 normals[MOST_FACES];
    float heights[MOST_FACES];
} polytope;

void polytope_place(const convex *source, polytope *placed);

/// The face whose normal is nearest to a direction.
uint32_t polytope_face_towards(const polytope *self, cadre_vec3 direction);

void polytope_face_corners(const polytope *self, uint32_t face, polygon *corners);

/// Keeps the part of a polygon that lies over a face.
void polytope_clip_to_face(const polytope *self, uint32_t face, polygon *points);

/// As convex_collide.
float polytopes_collide(const polytope *a, const polytope *b, margins within, manifold *found);

/// The same, for the spheres of `radius` along a segment.
float polytope_collide_with_round(const polytope *a, segment core, float radius, margins within,
                                  manifold *found);

/// The same, but only over one face, and with its normal.
void polytope_collide_over_face(const polytope *a, uint32_t face, segment core, float radius,
                                float keep, manifold *found);
