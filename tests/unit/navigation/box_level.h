// A level that is made in memory, out of boxes.
#pragma once

#include <cadre/affine.h>
#include <cadre/model.h>

#define MAX_LEVEL_BOXES 1024

typedef struct box_level {
    cadre_model model;
    cadre_node node;
    uint32_t order;
    cadre_bone bone;
    cadre_affine identity;
    cadre_part part;
    cadre_mesh_desc mesh;
    const cadre_mesh_desc *meshes;
    cadre_vec3 positions[MAX_LEVEL_BOXES * 36];
} box_level;

/// A square of ground at y = 0, around the origin.
void start_level(box_level *level, float side);

void add_box(box_level *level, cadre_vec3 centre, cadre_vec3 half, cadre_quat rotation);

/// Upright, from one corner to the opposite one.
void add_block(box_level *level, cadre_vec3 min, cadre_vec3 max);

/// Ground, with walls and huts strewn over it at all angles.
void make_town(box_level *level, float side, uint32_t buildings);
