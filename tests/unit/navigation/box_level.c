// Turns boxes into a model's triangles.
#include "box_level.h"

#include <cadre/random.h>

#include <stdlib.h>

void start_level(box_level *level, float side) {
    level->identity = cadre_affine_identity();
    level->node = (cadre_node){.name = "",
                               .parent = CADRE_NO_INDEX,
                               .local = cadre_transform_identity(),
                               .from_bone = level->identity};
    level->mesh = (cadre_mesh_desc){.size = sizeof level->mesh, .positions = level->positions};
    level->meshes = &level->mesh;
    level->model = (cadre_model){.size = sizeof level->model,
                                 .node_count = 1,
                                 .bone_count = 1,
                                 .part_count = 1,
                                 .mesh_count = 1,
                                 .nodes = &level->node,
                                 .node_order = &level->order,
                                 .bones = &level->bone,
                                 .rest_palette = &level->identity,
                                 .parts = &level->part,
                                 .meshes = &level->meshes};
    add_block(level, (cadre_vec3){-side / 2, -1, -side / 2}, (cadre_vec3){side / 2, 0, side / 2});
}

void add_box(box_level *level, cadre_vec3 centre, cadre_vec3 half, cadre_quat rotation) {
    // A corner's bits are its x, y and z.
    static const uint8_t corners[36] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                        2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    if (level->mesh.vertex_count == CADRE_COUNT(level->positions)) {
        abort();
    }
    cadre_affine frame = cadre_affine_of((cadre_transform){centre, rotation, half});
    for (uint32_t i = 0; i < CADRE_COUNT(corners); i++) {
        cadre_vec3 corner = {corners[i] & 1 ? 1 : -1, corners[i] & 2 ? 1 : -1,
                             corners[i] & 4 ? 1 : -1};
        level->positions[level->mesh.vertex_count++] = cadre_affine_point(&frame, corner);
    }
}

void add_block(box_level *level, cadre_vec3 min, cadre_vec3 max) {
    cadre_box box = {min, max};
    add_box(level, cadre_box_centre(box), cadre_box_half(box), cadre_quat_identity());
}

void make_town(box_level *level, float side, uint32_t buildings) {
    start_level(level, side);
    cadre_random random = {1};
    for (uint32_t i = 0; i < buildings; i++) {
        float x = cadre_random_between(&random, -side / 2, side / 2);
        float z = cadre_random_between(&random, -side / 2, side / 2);
        float length = cadre_random_between(&random, 1, 4);
        float width = i % 3 ? 0.2f : cadre_random_between(&random, 1, 2);
        add_box(level, (cadre_vec3){x, 0.75f, z}, (cadre_vec3){length, 0.75f, width},
                cadre_quat_yaw_pitch(cadre_random_between(&random, 0, CADRE_TAU), 0));
    }
}
