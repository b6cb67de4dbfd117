// Sweeps and overlaps. The oracle knows only distances from points, and searches for the rest.
#include "arena.h"

#define BODIES 24

typedef struct course {
    arena *arena;
    cadre_body bodies[BODIES];
} course;

static float distance_to_edge(cadre_vec3 p, cadre_vec3 from, cadre_vec3 to) {
    cadre_vec3 span = cadre_sub(to, from);
    float along = cadre_clamp(cadre_dot(cadre_sub(p, from), span) / cadre_dot(span, span), 0, 1);
    return cadre_distance(p, cadre_add_scaled(from, span, along));
}

static float distance_to_triangle(const void *thing, cadre_vec3 p) {
    const cadre_triangle *t = thing;
    cadre_vec3 normal = cadre_normalize(cadre_cross(cadre_sub(t->b, t->a), cadre_sub(t->c, t->b)));
    cadre_ray plumb = {cadre_add_scaled(p, normal, 64), cadre_scale(normal, -1), 128};
    float face = fabsf((float)ray_meets_triangle(&plumb, t, 0) - 64);
    return fminf(fminf(face, distance_to_edge(p, t->a, t->b)),
                 fminf(distance_to_edge(p, t->b, t->c), distance_to_edge(p, t->c, t->a)));
}

static float distance_to_body(const void *thing, cadre_vec3 p) {
    return cadre_body_distance(thing, p);
}

/// The distance to a convex thing is convex along the core, so thirds can be ruled out in turn.
static float gap_to(float (*distance)(const void *, cadre_vec3), const void *thing,
                    cadre_capsule c) {
    float rough = distance(thing, c.a) - cadre_distance(c.a, c.b) - c.radius;
    for (int i = 0; i < 24 && rough < 0.1f; i++) {
        cadre_vec3 near_a = cadre_vec3_lerp(c.a, c.b, 1.0f / 3);
        cadre_vec3 near_b = cadre_vec3_lerp(c.a, c.b, 2.0f / 3);
        if (distance(thing, near_a) < distance(thing, near_b)) {
            c.b = near_b;
        } else {
            c.a = near_a;
        }
    }
    return rough < 0.1f ? distance(thing, c.a) - c.radius : rough;
}

static float least_gap(const course *c, cadre_capsule capsule, cadre_vec3 offset) {
    capsule =
        (cadre_capsule){cadre_add(capsule.a, offset), cadre_add(capsule.b, offset), capsule.radius};
    float gap = FLT_MAX;
    for (uint32_t i = 0; i < c->arena->triangle_count; i++) {
        gap = fminf(gap, gap_to(distance_to_triangle, &c->arena->triangles[i], capsule));
    }
    for (uint32_t i = 0; i < BODIES; i++) {
        gap = fminf(gap, gap_to(distance_to_body, &c->bodies[i], capsule));
    }
    return gap;
}

static course obstacle_course(void) {
    course c = {.arena = arena_create()};
    arena *a = c.arena;
    add_clutter(a, 150);
    arena_open(a);
    for (uint32_t i = 0; i < BODIES; i++) {
        cadre_shape shape = {.form = i % 2 ? CADRE_FORM_BOX : CADRE_FORM_CAPSULE, .solid = true};
        shape.half = random_in(a, (cadre_box){{0.1f, 0.1f, 0.1f}, {1, 3, 2}});
        cadre_quat turn = cadre_quat_about(random_direction(a), (float)(i % 3));
        cadre_vec3 place = random_in(a, (cadre_box){{-8, -8, -8}, {8, 8, 8}});
        cadre_entity entity = add_body(a, shape, place, turn);
        ck_assert(cadre_body_of(a->tick, entity, &c.bodies[i]));
    }
    return c;
}

/// A third are spheres, and a third upright.
static cadre_capsule random_capsule(arena *a, int i) {
    cadre_vec3 end = random_in(a, (cadre_box){{-8, -8, -8}, {8, 8, 8}});
    cadre_vec3 span = i % 3 == 2 ? random_direction(a) : V(0, (float)(i % 3), 0);
    return (cadre_capsule){end, cadre_add(end, span), cadre_random_between(&a->random, 0.1f, 0.7f)};
}

static bool sweep(const arena *a, cadre_capsule capsule, cadre_vec3 motion, cadre_hit *hit) {
    return a->collision.sweep(a->collision.self, a->tick, NULL, &capsule, motion, hit);
}

START_TEST(sweep_has_a_free_path_and_stops_at_a_surface) {
    course c = obstacle_course();
    int hits = 0;
    for (int i = 0; i < 400; i++) {
        cadre_capsule capsule = random_capsule(c.arena, i);
        cadre_vec3 direction = i % 4 ? random_direction(c.arena) : V(0, -1, 0);
        if (least_gap(&c, capsule, V(0, 0, 0)) < 0.01f) {
            continue;
        }
        cadre_hit hit = {.distance = 8};
        if (sweep(c.arena, capsule, cadre_scale(direction, 8), &hit)) {
            hits++;
            cadre_vec3 stop = cadre_scale(direction, hit.distance);
            ck_assert_float_eq_tol(least_gap(&c, capsule, stop), 0.001f, 2e-4f);
            ck_assert_float_lt(least_gap(&c, capsule, cadre_add_scaled(stop, hit.normal, -0.01f)),
                               -0.0085f);
            ck_assert_float_lt(cadre_dot(hit.normal, direction), 0);
            ck_assert_float_lt(least_gap(&c, (cadre_capsule){hit.point, hit.point, 0}, V(0, 0, 0)),
                               1e-4f);
        }
        // Moving by the gap cannot skip anything.
        float at = 0;
        while (at < hit.distance) {
            float gap = least_gap(&c, capsule, cadre_scale(direction, at));
            at += fmaxf(gap, 0.01f);
            ck_assert_float_gt(gap, -7e-4f);
        }
    }
    ck_assert_int_gt(hits, 80);
    arena_destroy(c.arena);
}

START_TEST(overlap_agrees_with_brute_force) {
    course c = obstacle_course();
    const cadre_collision *collision = &c.arena->collision;
    int shallow = 0;
    for (int i = 0; i < 1500; i++) {
        cadre_capsule capsule = random_capsule(c.arena, i);
        float gap = least_gap(&c, capsule, V(0, 0, 0));
        cadre_hit hit;
        bool inside = collision->overlap(collision->self, c.arena->tick, NULL, &capsule, &hit);
        ck_assert(inside ? gap < 0 : gap > -0.002f);
        if (inside && gap > 0.001f - capsule.radius) {
            shallow++;
            ck_assert_float_eq_tol(hit.distance, -gap, 2e-4f);
        }
    }
    ck_assert_int_gt(shallow, 100);
    arena_destroy(c.arena);
}

START_TEST(core_inside_a_box_leaves_by_the_nearest_face) {
    arena *a = arena_create();
    arena_open(a);
    add_crate(a, V(0, 0, 0), V(2, 3, 4));
    cadre_capsule capsule = {V(-1.5f, 0, 0), V(-1.5f, 1, 0), 0.25f};
    cadre_hit hit;
    ck_assert(a->collision.overlap(a->collision.self, a->tick, NULL, &capsule, &hit));
    assert_near(hit.normal, V(-1, 0, 0), 0);
    ck_assert_float_eq(hit.distance, 0.75f);
    arena_destroy(a);
}

START_TEST(overlapping_start_may_leave_or_slide_but_not_go_deeper) {
    arena *a = arena_create();
    add_floor(a);
    arena_open(a);
    cadre_capsule ball = {V(5, 0.3f, 0), V(5, 0.3f, 0), 0.5f};
    cadre_hit hit;
    ck_assert(!sweep(a, ball, V(0, 1, 0), &hit));
    ck_assert(!sweep(a, ball, V(3, 0, 0), &hit));
    ck_assert(sweep(a, ball, V(3, -0.01f, 0), &hit));
    ck_assert_float_eq(hit.distance, 0);
    arena_destroy(a);
}

START_TEST(resting_ball_does_not_trip_on_seams) {
    arena *a = arena_create();
    for (int x = 0; x < 40; x++) {
        add_quad(a, V((float)x / 4, 0, -1), V(0, 0, 2), V(0.25f, 0, 0));
    }
    arena_open(a);
    cadre_capsule ball = {V(0.1f, 0.5f, 0), V(0.1f, 0.5f, 0), 0.5f};
    cadre_hit hit;
    ck_assert(
        !a->collision.sweep_level(a->collision.self, a->tick->level, &ball, V(9, 0, 0.3f), &hit));
    ck_assert(
        a->collision.sweep_level(a->collision.self, a->tick->level, &ball, V(9, -0.1f, 0), &hit));
    arena_destroy(a);
}

START_TEST(sunk_ball_slides_over_seams_and_stops_at_a_wall) {
    arena *a = arena_create();
    cadre_quat tilt = cadre_quat_yaw_pitch(0.7f * (float)(_i % 2), 0.3f * (float)(_i % 2));
    for (int x = 0; x < 12; x++) {
        add_quad(a, cadre_rotate(tilt, V((float)x / 2, 0, -1)), cadre_rotate(tilt, V(0, 0, 2)),
                 cadre_rotate(tilt, V(0.5f, 0, 0)));
    }
    add_quad(a, cadre_rotate(tilt, V(9, 0, -1)), cadre_rotate(tilt, V(0, 0, 2)),
             cadre_rotate(tilt, V(0, 2, 0)));
    arena_open(a);
    cadre_shape slab = {.form = CADRE_FORM_BOX, .solid = true, .half = {0.5f, 0.5f, 1}};
    for (int x = 6; x < 9; x++) {
        add_body(a, slab, cadre_rotate(tilt, V((float)x + 0.5f, -0.5f, 0)), tilt);
    }
    const float depths[] = {0.001f, 0.02f, 0.3f};
    cadre_vec3 centre = cadre_rotate(tilt, V(0.45f, 0.5f - depths[_i / 2], 0));
    cadre_hit hit;
    ck_assert(
        sweep(a, (cadre_capsule){centre, centre, 0.5f}, cadre_rotate(tilt, V(10, 0, 0)), &hit));
    ck_assert_float_eq_tol(hit.distance, 9 - 0.45f - 0.501f, 1e-4f);
    arena_destroy(a);
}

START_TEST(sweep_finds_the_one_in_its_way_among_hundreds) {
    arena *a = arena_create();
    arena_open(a);
    for (int i = 0; i < 400; i++) {
        add_person(a, V(5 + (float)i / 5, 0, (float)i / 5));
    }
    cadre_entity last = add_person(a, V(60, 0, 60));
    cadre_hit hit;
    ck_assert(sweep(a, (cadre_capsule){V(0, 1, 0), V(0, 1, 0), 0.3f}, V(90, 0, 90), &hit));
    ck_assert(cadre_entity_equal(hit.entity, last));
    arena_destroy(a);
}

void add_sweep_tests(Suite *suite) {
    add_test(suite, sweep_has_a_free_path_and_stops_at_a_surface);
    add_test(suite, overlap_agrees_with_brute_force);
    add_test(suite, core_inside_a_box_leaves_by_the_nearest_face);
    add_test(suite, overlapping_start_may_leave_or_slide_but_not_go_deeper);
    add_test(suite, resting_ball_does_not_trip_on_seams);
    add_loop_test(suite, sunk_ball_slides_over_seams_and_stops_at_a_wall, 6);
    add_test(suite, sweep_finds_the_one_in_its_way_among_hundreds);
}
