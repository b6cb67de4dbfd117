// Rays and sight lines.
#include "arena.h"

#define RAYS 1500

static const cadre_box space = {{-12, -12, -12}, {12, 12, 12}};

static arena *cluttered_arena(uint32_t triangles, bool scalar) {
    arena *a = arena_create();
    a->options.scalar = scalar;
    add_clutter(a, triangles);
    arena_open(a);
    return a;
}

static bool cast(const arena *a, const cadre_filter *filter, cadre_ray ray, cadre_hit *hit) {
    return a->collision.cast_ray(a->collision.self, a->tick, filter, &ray, hit);
}

static bool sees(const arena *a, const cadre_filter *filter, cadre_sight_line line) {
    bool clear;
    uint32_t count = a->collision.test_sight(a->collision.self, a->tick, filter, &line, 1, &clear);
    ck_assert_uint_eq(count, clear);
    return clear;
}

static double nearest_by_brute_force(const arena *a, const cadre_ray *ray, double margin) {
    double nearest = (double)INFINITY;
    for (uint32_t i = 0; i < a->triangle_count; i++) {
        nearest = fmin(nearest, ray_meets_triangle(ray, &a->triangles[i], margin));
    }
    return nearest;
}

START_TEST(rays_and_sight_lines_agree_with_brute_force) {
    const uint32_t sizes[] = {0, 1, 9, 70, 1500};
    arena *a = cluttered_arena(sizes[_i / 2], _i % 2);
    cadre_sight_line lines[RAYS] = {0};
    bool clear[RAYS];
    for (int i = 0; i < RAYS; i++) {
        lines[i].from = random_in(a, space);
        lines[i].to = random_in(a, space);
        lines[i].to.x = i % 3 ? lines[i].to.x : lines[i].from.x;
        lines[i].to.y = i % 5 ? lines[i].to.y : lines[i].from.y;
    }
    uint32_t clear_count =
        a->collision.test_sight(a->collision.self, a->tick, NULL, lines, RAYS, clear);
    for (int i = 0; i < RAYS; i++) {
        cadre_ray ray = cadre_ray_between(lines[i].from, lines[i].to);
        cadre_hit hit;
        double found = cast(a, NULL, ray, &hit) ? (double)hit.distance : (double)INFINITY;
        double soonest = nearest_by_brute_force(a, &ray, 1e-3);
        double latest = nearest_by_brute_force(a, &ray, -1e-3);
        ck_assert_msg(found >= soonest - 1e-3 && found <= latest + 1e-3, "ray %d: %g, not %g", i,
                      found, latest);
        ck_assert_msg(clear[i] ? isinf(latest) : isfinite(soonest), "line %d", i);
        clear_count -= clear[i];
    }
    ck_assert_uint_eq(clear_count, 0);
    arena_destroy(a);
}

START_TEST(simd_gives_the_same_bits_as_scalar) {
    arena *a = cluttered_arena(3000, false);
    arena *twin = cluttered_arena(3000, true);
    cadre_hit hits[2][2][RAYS] = {0};
    bool clear[2][RAYS];
    for (int side = 0; side < 2; side++) {
        arena *own = side ? twin : a;
        cadre_sight_line lines[RAYS] = {0};
        for (int i = 0; i < RAYS; i++) {
            // A corner is where rounding decides.
            lines[i].from = random_in(own, space);
            lines[i].to = own->triangles[i].b;
            cadre_ray ray = cadre_ray_between(lines[i].from, lines[i].to);
            cast(own, NULL, ray, &hits[side][0][i]);
            cadre_capsule ball = {ray.origin, ray.origin, 0.3f};
            own->collision.sweep(own->collision.self, own->tick, NULL, &ball,
                                 cadre_scale(ray.direction, 5), &hits[side][1][i]);
        }
        own->collision.test_sight(own->collision.self, own->tick, NULL, lines, RAYS, clear[side]);
    }
    ck_assert(!memcmp(hits[0], hits[1], sizeof hits[0]));
    ck_assert(!memcmp(clear[0], clear[1], sizeof clear[0]));
    arena_destroy(a);
    arena_destroy(twin);
}

static cadre_vec3 on_hill(int x, int z) {
    return V((float)x * 0.37f, 0.05f * cadre_sin((float)(x * 7 + z * 3)), (float)z * 0.41f);
}

START_TEST(no_ray_slips_through_a_shared_edge_or_corner) {
    arena *a = arena_create();
    for (int x = 0; x < 30; x++) {
        for (int z = 0; z < 30; z++) {
            add_triangle(a, on_hill(x, z), on_hill(x + 1, z), on_hill(x + 1, z + 1));
            add_triangle(a, on_hill(x, z), on_hill(x + 1, z + 1), on_hill(x, z + 1));
        }
    }
    arena_open(a);
    uint32_t leaks = 0;
    for (int i = 0; i < 20000; i++) {
        int x = 1 + i % 28;
        int z = 1 + i / 28 % 28;
        float along = i % 2 ? cadre_random_between(&a->random, 0, 1) : 0;
        cadre_vec3 aim = cadre_vec3_lerp(on_hill(x, z), on_hill(x + 1, z + i % 3 / 2), along);
        cadre_vec3 from =
            i % 7 ? random_in(a, (cadre_box){{0, 10, 0}, {10, 30, 10}}) : V(aim.x, 9, aim.z);
        cadre_ray ray = cadre_ray_between(from, aim);
        ray.length = INFINITY;
        leaks += !cast(a, NULL, ray, &(cadre_hit){0});
    }
    ck_assert_uint_eq(leaks, 0);
    arena_destroy(a);
}

START_TEST(triangle_is_solid_from_both_sides) {
    arena *a = arena_create();
    add_floor(a);
    arena_open(a);
    float side = _i ? -1.0f : 1.0f;
    cadre_hit hit;
    cadre_ray ray = {V(1, 4 * side, 2), V(0.6f, -0.8f * side, 0), 10};
    ck_assert(a->collision.cast_ray_level(a->collision.self, a->tick->level, &ray, &hit));
    ck_assert(cadre_entity_is_null(hit.entity));
    ck_assert_float_eq_tol(hit.distance, 5, 1e-4f);
    assert_near(hit.point, V(4, 0, 2), 1e-4f);
    assert_near(hit.normal, V(0, side, 0), 0);
    ray.length = 4.99f;
    ck_assert(!cast(a, NULL, ray, &hit));
    arena_destroy(a);
}

START_TEST(ray_meets_the_nearest_solid_entity_that_passes_the_filter) {
    arena *a = arena_create();
    add_quad(a, V(20, -5, -5), V(0, 10, 0), V(0, 0, 10));
    arena_open(a);
    for (int i = 0; i < 50; i++) {
        cadre_shape ghost = {.form = CADRE_FORM_BOX, .half = {1, 1, 1}};
        add_body(a, ghost, V(2, 1, 0), cadre_quat_identity());
    }
    cadre_entity person = add_person(a, V(5, 0, 0));
    cadre_entity crate = add_crate(a, V(10, 1, 0), V(1, 1, 1));
    add_crate(a, V(25, 1, 0), V(1, 1, 1));
    const struct {
        cadre_filter filter;
        cadre_entity entity;
        float distance;
    } cases[] = {
        {{0}, person, 4.65f},
        {{.ignore = person}, crate, 9},
        {{.layers = 1}, crate, 9},
        {{.layers = 1, .ignore = crate}, {0}, 20},
        {{.level_only = true}, {0}, 20},
    };
    for (uint32_t i = 0; i < CADRE_COUNT(cases); i++) {
        cadre_hit hit;
        ck_assert(cast(a, &cases[i].filter, (cadre_ray){V(0, 1, 0), V(1, 0, 0), 50}, &hit));
        ck_assert(cadre_entity_equal(hit.entity, cases[i].entity));
        ck_assert_float_eq_tol(hit.distance, cases[i].distance, 1e-4f);
        cadre_capsule ball = {V(0, 1, 0), V(0, 1, 0), 0.25f};
        ck_assert(a->collision.sweep(a->collision.self, a->tick, &cases[i].filter, &ball,
                                     V(50, 0, 0), &hit));
        ck_assert(cadre_entity_equal(hit.entity, cases[i].entity));
        ck_assert_float_eq_tol(hit.distance, cases[i].distance - 0.251f, 1e-4f);
        assert_near(hit.normal, V(-1, 0, 0), 1e-5f);
    }
    arena_destroy(a);
}

START_TEST(sight_is_blocked_by_all_but_the_viewer_and_the_target) {
    arena *a = arena_create();
    arena_open(a);
    cadre_filter viewer = {.ignore = add_person(a, V(0, 0, 0))};
    cadre_sight_line line = {V(0, 1, 0), V(9, 1, 0), add_person(a, V(9, 0, 0))};
    ck_assert(sees(a, &viewer, line));
    ck_assert(!sees(a, NULL, line));
    ck_assert(!sees(a, &viewer, (cadre_sight_line){.from = line.from, .to = line.to}));
    add_crate(a, V(4, 1, 0), V(1, 1, 1));
    ck_assert(!sees(a, &viewer, line));
    ck_assert(sees(a, &(cadre_filter){.level_only = true}, line));
    arena_destroy(a);
}

START_TEST(query_with_a_nan_or_an_infinity_hits_nothing) {
    arena *a = cluttered_arena(500, _i);
    add_crate(a, V(0, 0, 0), V(1, 1, 1));
    const cadre_vec3 bad[] = {{NAN, 0, 0}, {NAN, NAN, NAN}, {0, INFINITY, 0}, {0, 0, -FLT_MAX}};
    const cadre_vec3 good = {0, 1, 0};
    for (uint32_t i = 0; i < 2 * CADRE_COUNT(bad); i++) {
        cadre_vec3 first = i % 2 ? bad[i / 2] : good;
        cadre_vec3 second = i % 2 ? good : bad[i / 2];
        cadre_hit hit;
        ck_assert(!cast(a, NULL, (cadre_ray){first, second, 100}, &hit));
        ck_assert(sees(a, NULL, (cadre_sight_line){.from = first, .to = second}));
        ck_assert(!a->collision.sweep(a->collision.self, a->tick, NULL,
                                      &(cadre_capsule){first, good, 1}, second, &hit));
    }
    ck_assert(sees(a, NULL, (cadre_sight_line){.from = {3, 3, 3}, .to = {3, 3, 3}}));
    arena_destroy(a);
}

START_TEST(thousands_of_identical_triangles_are_found) {
    arena *a = arena_create();
    while (a->triangle_count < ARENA_TRIANGLES) {
        add_floor(a);
    }
    arena_open(a);
    ck_assert(!sees(a, NULL, (cadre_sight_line){.from = {1, 1, 2}, .to = {1, -1, 2}}));
    ck_assert(sees(a, NULL, (cadre_sight_line){.from = {1, 1, 2}, .to = {1, 5e-5f, 2}}));
    arena_destroy(a);
}

void add_ray_tests(Suite *suite) {
    add_loop_test(suite, rays_and_sight_lines_agree_with_brute_force, 10);
    add_test(suite, simd_gives_the_same_bits_as_scalar);
    add_test(suite, no_ray_slips_through_a_shared_edge_or_corner);
    add_loop_test(suite, triangle_is_solid_from_both_sides, 2);
    add_test(suite, ray_meets_the_nearest_solid_entity_that_passes_the_filter);
    add_test(suite, sight_is_blocked_by_all_but_the_viewer_and_the_target);
    add_loop_test(suite, query_with_a_nan_or_an_infinity_hits_nothing, 2);
    add_test(suite, thousands_of_identical_triangles_are_found);
}
