// A world to collide with: triangles that a test lays out or a level that it loads, and bodies.
#pragma once

#include <cadre/collision.h>
#include <game/world.h>
#include <harness.h>

#define ARENA_TRIANGLES 4096
#define GRAVITY 9.8f

typedef struct arena {
    cadre_triangle triangles[ARENA_TRIANGLES];
    uint32_t triangle_count;
    cadre_random random;
    cadre_registry_options options;
    const cadre_plugin *plugin; ///< Optional.
    uint32_t rate;              ///< 0 for 15.

    // The level that the triangles become: one node, with one mesh.
    cadre_mesh_desc mesh;
    const cadre_mesh_desc *meshes[1];
    cadre_model model;

    cadre_registry *registry;
    cadre_world *world;
    cadre_collision collision;
    const cadre_tick *tick;
} arena;

arena *arena_create(void);
void arena_destroy(arena *a);

void add_triangle(arena *a, cadre_vec3 p, cadre_vec3 q, cadre_vec3 r);

/// A parallelogram, from a corner and its two sides.
void add_quad(arena *a, cadre_vec3 corner, cadre_vec3 side, cadre_vec3 other_side);
void add_block(arena *a, cadre_vec3 min, cadre_vec3 max);

/// 200 m square, at height 0.
void add_floor(arena *a);

/// Triangles of every size and shape in a cube of 20 m, slivers and twins among them.
void add_clutter(arena *a, uint32_t count);

/// Starts a world whose level is the triangles so far.
void arena_open(arena *a);

/// The same, with a level from a file or from the test.
void arena_open_file(arena *a, const char *path);
void arena_open_model(arena *a, const cadre_model *model);

void commit(arena *a);

/// Spawns and commits an entity with this shape.
cadre_entity add_body(arena *a, cadre_shape shape, cadre_vec3 position, cadre_quat rotation);
cadre_entity add_crate(arena *a, cadre_vec3 centre, cadre_vec3 half);

/// Shaped like the default character.
cadre_entity add_person(arena *a, cadre_vec3 feet);
void move_body(arena *a, cadre_entity entity, cadre_vec3 position);

/// One tick under gravity, wishing for this level velocity.
void step_mover(const arena *a, cadre_mover *mover, float x, float z);

cadre_vec3 random_in(arena *a, cadre_box box);
cadre_vec3 random_direction(arena *a);

/// In double precision, by Moller and Trumbore's method: the distance along the ray, or infinity.
/// `margin` widens the triangle by that fraction, or narrows it if negative.
double ray_meets_triangle(const cadre_ray *ray, const cadre_triangle *triangle, double margin);

#define V(x, y, z) cadre_vec3_of(x, y, z)
#define assert_near(actual, wanted, tolerance)                                                     \
    ck_assert_msg(cadre_distance(actual, wanted) <= (tolerance), "%s is (%g, %g, %g)", #actual,    \
                  (double)(actual).x, (double)(actual).y, (double)(actual).z)

void add_ray_tests(Suite *suite);
void add_sweep_tests(Suite *suite);
void add_mover_tests(Suite *suite);
void add_moving_solid_tests(Suite *suite);
void add_piece_tests(Suite *suite);
void add_level_tests(Suite *suite);
void add_embree_tests(Suite *suite);
