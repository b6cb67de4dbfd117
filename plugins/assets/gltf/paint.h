// Compares the colours and textures at two places on a mesh.
#pragma once

#include "simplification.h"

/// A place on a triangle, whose corners have the paint of these vertices.
typedef struct painted_spot {
    uint32_t vertices[3];
    cadre_vec3 weights;
} painted_spot;

/// How far along the triangle of `found` one must go to see the paint of `wanted`: 0 if they look
/// alike, and infinite if it is not there. `positions` are that triangle's vertices. Any answer
/// under `near_enough` is as good as 0.
float distance_to_paint(const simplification *s, const painted_spot *wanted,
                        const painted_spot *found, const uint32_t *positions, float near_enough);
