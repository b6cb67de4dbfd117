// A world with the physics plugin, a level of triangles, and types that listen, walk and lift.
#pragma once

#include "harness.h"

#include <cadre/physics.h>
#include <cadre/pieces.h>
#include <game/world.h>

#define V(x, y, z) ((cadre_vec3){x, y, z})
#define GRAVITY 9.81f

/// The state of `body`, and the beginning of the other types'.
typedef struct solid_state {
    cadre_shape shape;
    cadre_rigid rigid;
} solid_state;

/// A "listener" counts its messages.
typedef struct listener {
    solid_state solid;
    uint32_t began, ended, entered, left, broke;
    float speed;
    cadre_entity other;
} listener;

/// A "walker" is a character.
typedef struct walker {
    solid_state solid;
    cadre_vec3 wish;
    float fall;
    bool grounded;
} walker;

/// A "lift" is a solid without a body.
typedef struct lift {
    cadre_shape shape;
    cadre_vec3 velocity;
} lift;

/// A "boulder" has no shape.
typedef struct boulder {
    cadre_rigid rigid;
} boulder;

typedef struct scene_services {
    cadre_collision collision;
    cadre_pieces pieces;
} scene_services;

typedef struct made_model {
    cadre_vec3 corners[6000];
    cadre_mesh_desc mesh;
    const cadre_mesh_desc *meshes[1];
    cadre_model model;
} made_model;

typedef struct scene {
    cadre_registry_options options;
    uint32_t rate;
    bool weightless;
    made_model level;
    cadre_registry *registry;
    cadre_world *world;
    const scene_services *services;
} scene;

void add_quad(made_model *made, cadre_vec3 corner, cadre_vec3 side, cadre_vec3 other_side);
void add_block(made_model *made, cadre_vec3 min, cadre_vec3 max);
cadre_asset register_model(scene *self, made_model *made, const char *name);

void scene_open(scene *self);
void scene_close(scene *self);
const cadre_tick *editor(const scene *self);
void commit(const scene *self);
void run_for(const scene *self, float seconds);

/// Each is left uncommitted, so that its state can still be set.
cadre_entity spawn(const scene *self, const char *type, cadre_vec3 position);
cadre_entity spawn_box(const scene *self, cadre_vec3 position, cadre_vec3 half);
cadre_entity spawn_ball(const scene *self, cadre_vec3 position, float radius);

/// A static box whose top is at y = 0.
cadre_entity spawn_floor(const scene *self);

cadre_batch batch_of(const scene *self, cadre_entity entity);
cadre_rigid *rigid_in(const scene *self, cadre_entity entity);
cadre_vec3 position_of(const scene *self, cadre_entity entity);

void add_contact_tests(Suite *suite);
void add_gameplay_tests(Suite *suite);
void add_hull_query_tests(Suite *suite);
void add_joint_tests(Suite *suite);
void add_mechanics_tests(Suite *suite);
void add_oddity_tests(Suite *suite);
void add_state_tests(Suite *suite);
