// Builds the worlds that the collision tests use.
#include "arena.h"

#include <stdlib.h>

typedef struct body {
    cadre_shape shape;
} body;

static const cadre_field body_fields[] = {CADRE_FIELD(body, shape)};
static const cadre_entity_vtable body_type = {CADRE_ENTITY_TYPE(body, body_fields)};
static const cadre_plugin bodies = {CADRE_PLUGIN_HEAD("bodies", "1.0.0"),
                                    .entity_types = CADRE_LIST(&body_type)};

arena *arena_create(void) {
    arena *a = calloc(1, sizeof *a);
    ck_assert_ptr_nonnull(a);
    a->options.threads = 1;
    return a;
}

void arena_destroy(arena *a) {
    cadre_world_destroy(a->world);
    cadre_registry_destroy(a->registry);
    free(a);
}

void add_triangle(arena *a, cadre_vec3 p, cadre_vec3 q, cadre_vec3 r) {
    if (a->triangle_count == ARENA_TRIANGLES) {
        ck_abort_msg("the arena is full");
    }
    a->triangles[a->triangle_count++] = (cadre_triangle){p, q, r};
}

void add_quad(arena *a, cadre_vec3 corner, cadre_vec3 side, cadre_vec3 other_side) {
    cadre_vec3 opposite = cadre_add(cadre_add(corner, side), other_side);
    add_triangle(a, corner, cadre_add(corner, side), opposite);
    add_triangle(a, corner, opposite, cadre_add(corner, other_side));
}

void add_block(arena *a, cadre_vec3 min, cadre_vec3 max) {
    cadre_vec3 size = cadre_sub(max, min);
    const cadre_vec3 sides[] = {{size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}};
    for (int i = 0; i < 3; i++) {
        add_quad(a, min, sides[(i + 2) % 3], sides[(i + 1) % 3]);
        add_quad(a, cadre_add(min, sides[i]), sides[(i + 1) % 3], sides[(i + 2) % 3]);
    }
}

void add_floor(arena *a) {
    add_quad(a, V(-100, 0, -100), V(0, 0, 200), V(200, 0, 0));
}

cadre_vec3 random_in(arena *a, cadre_box box) {
    float x = cadre_random_between(&a->random, box.min.x, box.max.x);
    float y = cadre_random_between(&a->random, box.min.y, box.max.y);
    return V(x, y, cadre_random_between(&a->random, box.min.z, box.max.z));
}

cadre_vec3 random_direction(arena *a) {
    return cadre_normalize(random_in(a, (cadre_box){{-1, -1, -1}, {1, 1, 1}}));
}

void add_clutter(arena *a, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        float size = i % 50 == 0 ? 8 : cadre_random_between(&a->random, 0.05f, 1.5f);
        cadre_vec3 p = random_in(a, (cadre_box){{-10, -10, -10}, {10, 10, 10}});
        cadre_vec3 q = cadre_add_scaled(p, random_direction(a), size);
        cadre_vec3 r = cadre_add_scaled(q, random_direction(a), i % 7 == 0 ? 0.001f : size);
        add_triangle(a, p, q, r);
        if (i % 11 == 0) {
            add_triangle(a, p, r, q);
        }
    }
}

static void load(arena *a) {
    a->registry =
        load_plugins(&a->options, CADRE_NAMES("collision", "gltf", "pieces", "spatial_bvh"));
    assert_ok(cadre_registry_add(a->registry, &bodies, &error));
    assert_ok(!a->plugin || cadre_registry_add(a->registry, a->plugin, &error));
    assert_ok(cadre_registry_open(a->registry, &error));
    ck_assert(
        cadre_registry_find(a->registry, CADRE_COLLISION, &a->collision, sizeof a->collision));
}

static void start(arena *a, cadre_asset level) {
    assert_ok(a->world = cadre_world_open(
                  a->registry, &(cadre_world_header){.level = level, .rate = a->rate}, &error));
    a->tick = cadre_world_editor(a->world);
}

void arena_open_model(arena *a, const cadre_model *model) {
    load(a);
    start(a, add_model(a->registry, "level", model));
}

void arena_open(arena *a) {
    static const cadre_node node = {.name = "", .parent = CADRE_NO_INDEX};
    static const cadre_affine identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    static const uint32_t order = 0;
    static const cadre_part part;
    a->mesh = (cadre_mesh_desc){.size = sizeof a->mesh,
                                .vertex_count = 3 * a->triangle_count,
                                .positions = &a->triangles[0].a};
    a->meshes[0] = &a->mesh;
    a->model = (cadre_model){.size = sizeof a->model,
                             .node_count = 1,
                             .part_count = 1,
                             .nodes = &node,
                             .node_order = &order,
                             .rest_palette = &identity,
                             .parts = &part,
                             .meshes = a->meshes};
    arena_open_model(a, &a->model);
}

void arena_open_file(arena *a, const char *path) {
    load(a);
    cadre_assets assets;
    cadre_asset level;
    cadre_registry_find(a->registry, CADRE_ASSETS, &assets, sizeof assets);
    assert_ok(assets.load(assets.self, path, &level, &error));
    start(a, level);
}

void commit(arena *a) {
    assert_ok(cadre_world_commit(a->world, NULL, &error));
    a->tick = cadre_world_editor(a->world);
}

cadre_entity add_body(arena *a, cadre_shape shape, cadre_vec3 position, cadre_quat rotation) {
    cadre_prefab prefab = *cadre_world_prefab(a->world, cadre_name_of("body"));
    prefab.transform = (cadre_transform){position, rotation, {1, 1, 1}};
    prefab.state = &shape;
    cadre_entity entity = cadre_world_spawn(a->world, &prefab, (cadre_name){0});
    commit(a);
    return entity;
}

cadre_entity add_crate(arena *a, cadre_vec3 centre, cadre_vec3 half) {
    cadre_shape shape = {.form = CADRE_FORM_BOX, .solid = true, .layers = 1, .half = half};
    return add_body(a, shape, centre, cadre_quat_identity());
}

cadre_entity add_person(arena *a, cadre_vec3 feet) {
    cadre_shape shape = {.form = CADRE_FORM_CAPSULE,
                         .solid = true,
                         .layers = 2,
                         .centre = {0, 0.9f, 0},
                         .half = {0.35f, 0.9f, 0.35f}};
    return add_body(a, shape, feet, cadre_quat_identity());
}

void move_body(arena *a, cadre_entity entity, cadre_vec3 position) {
    cadre_batch one;
    ck_assert(cadre_look_up(a->tick, entity, &one));
    *one.positions = position;
    commit(a);
}

void step_mover(const arena *a, cadre_mover *mover, float x, float z) {
    mover->velocity = V(x, mover->velocity.y - GRAVITY * a->tick->dt, z);
    cadre_move(&a->collision, a->tick, mover);
}

static void difference(cadre_vec3 to, cadre_vec3 from, double *out) {
    out[0] = (double)to.x - (double)from.x;
    out[1] = (double)to.y - (double)from.y;
    out[2] = (double)to.z - (double)from.z;
}

static double determinant(const double *p, const double *q, const double *r) {
    return p[0] * (q[1] * r[2] - q[2] * r[1]) - p[1] * (q[0] * r[2] - q[2] * r[0]) +
           p[2] * (q[0] * r[1] - q[1] * r[0]);
}

double ray_meets_triangle(const cadre_ray *ray, const cadre_triangle *triangle, double margin) {
    double backwards[3], first[3], second[3], offset[3];
    difference(V(0, 0, 0), ray->direction, backwards);
    difference(triangle->b, triangle->a, first);
    difference(triangle->c, triangle->a, second);
    difference(ray->origin, triangle->a, offset);
    double whole = determinant(backwards, first, second);
    double t = determinant(offset, first, second) / whole;
    double u = determinant(backwards, offset, second) / whole;
    double v = determinant(backwards, first, offset) / whole;
    bool inside = u >= -margin && v >= -margin && u + v <= 1 + margin;
    return inside && t >= 0 && t <= (double)ray->length ? t : (double)INFINITY;
}

void add_tests(Suite *suite) {
    add_ray_tests(suite);
    add_sweep_tests(suite);
    add_mover_tests(suite);
    add_moving_solid_tests(suite);
    add_piece_tests(suite);
    add_level_tests(suite);
    add_embree_tests(suite);
}
