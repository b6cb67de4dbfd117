// Hulls and contacts, against brute force.
#include "scene.h"

#include "polytope.h"

static cadre_random chance = {11};

static float between(float low, float high) {
    return cadre_random_between(&chance, low, high);
}

static cadre_vec3 any_vector(float low, float high) {
    float x = between(low, high);
    float y = between(low, high);
    return V(x, y, between(low, high));
}

static bool build_around(hull *made, const cadre_vec3 *points, uint32_t count) {
    outline around = {0};
    for (uint32_t i = 0; i < count; i++) {
        outline_add(&around, points[i]);
    }
    return hull_build(made, &around);
}

static convex any_convex(convex_kind kind, hull *room) {
    cadre_vec3 axis = cadre_normalize(any_vector(-1, 1));
    convex made = {kind, room, any_vector(-0.9f, 0.9f),
                   matrix_of(cadre_quat_about(axis, between(0, 6))), .scale = any_vector(0.2f, 1)};
    cadre_vec3 points[10];
    for (uint32_t i = 0; i < CADRE_COUNT(points); i++) {
        points[i] = any_vector(-1, 1);
    }
    if (kind == CONVEX_BOX) {
        hull_build_box(room);
    } else if (kind == CONVEX_HULL) {
        ck_assert(build_around(room, points, CADRE_COUNT(points)));
        made.scale.x *= between(0, 1) < 0.3f ? -1 : 1;
    } else if (kind == CONVEX_TRIANGLE) {
        made.axes = (matrix){
            {cadre_scale(points[0], 2), cadre_scale(points[1], 2), cadre_scale(points[2], 2)}};
    } else {
        made = (convex){kind,
                        NULL,
                        made.centre,
                        made.axes,
                        {0, between(0, 1) < 0.4f ? 0 : made.scale.y, 0},
                        made.scale.x / 2};
    }
    return made;
}

/// Of its core, which for a round one is a segment.
static uint32_t list_corners(const convex *self, cadre_vec3 *corners) {
    if (self->kind == CONVEX_ROUND) {
        corners[0] = cadre_add_scaled(self->centre, self->axes.columns[1], self->scale.y);
        corners[1] = cadre_add_scaled(self->centre, self->axes.columns[1], -self->scale.y);
        return 2;
    }
    uint32_t count = self->kind == CONVEX_TRIANGLE ? 3 : self->hull->vertex_count;
    for (uint32_t i = 0; i < count; i++) {
        corners[i] = self->kind == CONVEX_TRIANGLE
                         ? self->axes.columns[i]
                         : cadre_add(self->centre,
                                     matrix_apply(&self->axes,
                                                  cadre_mul(self->hull->vertices[i], self->scale)));
    }
    return count;
}

static float reach_along(const convex *self, cadre_vec3 direction) {
    cadre_vec3 corners[MOST_VERTICES];
    float reach = -INFINITY;
    for (uint32_t i = list_corners(self, corners); i-- > 0;) {
        reach = cadre_max(reach, cadre_dot(corners[i], direction));
    }
    return reach + self->radius;
}

static float gap_along(const convex *a, const convex *b, cadre_vec3 direction) {
    return -reach_along(b, negated(direction)) - reach_along(a, direction);
}

/// The widest gap along any direction, by a search that knows of no face or edge.
static float widest_gap(const convex *a, const convex *b) {
    cadre_vec3 best = {1, 0, 0};
    float widest = -INFINITY;
    for (int i = 0; i < 900; i++) {
        float stride = i < 300 ? 100 : 40 / (float)(i - 260) * cadre_pow(0.994f, (float)(i - 300));
        cadre_vec3 direction = cadre_normalize(cadre_add_scaled(best, any_vector(-1, 1), stride));
        if (gap_along(a, b, direction) > widest) {
            widest = gap_along(a, b, direction);
            best = direction;
        }
    }
    return widest;
}

static void face_towards(convex *triangle, cadre_vec3 point) {
    cadre_vec3 *v = triangle->axes.columns;
    if (cadre_dot(cadre_cross(cadre_sub(v[1], v[0]), cadre_sub(v[2], v[0])),
                  cadre_sub(point, v[0])) < 0) {
        *triangle = (convex){CONVEX_TRIANGLE, .axes = {{v[1], v[0], v[2]}}};
    }
}

/// No plane of a convex has the point more than a little outside it.
static bool is_near(const convex *self, cadre_vec3 point, float slack) {
    const convex dot = {CONVEX_ROUND, .centre = point};
    return widest_gap(self, &dot) < slack;
}

START_TEST(a_contact_has_the_widest_gap_and_its_points_lie_on_both_surfaces) {
    static hull rooms[2];
    for (int touching = 0, tries = 0; touching < 25; tries++) {
        ck_assert_int_lt(tries, 3000);
        convex a = any_convex((convex_kind)(_i % 3), &rooms[0]);
        convex b = any_convex((convex_kind)(_i / 3), &rooms[1]);
        if (b.kind == CONVEX_TRIANGLE) {
            face_towards(&b, a.centre);
        }
        manifold found;
        float separation = convex_collide(&a, &b, (margins){0.02f, 0.02f}, &found);
        // Where the cores cross, a capsule is only pushed out through a face.
        if (separation < -0.09f) {
            continue;
        }
        ck_assert_float_eq_tol(gap_along(&a, &b, found.normal), separation,
                               found.count ? 0.03f : 0.005f);
        if (separation > 0) {
            continue;
        }
        touching++;
        ck_assert_float_ge(separation, widest_gap(&a, &b) - 2 * PREFERENCE);
        ck_assert_uint_ge(found.count, 1);
        for (const manifold_point *at = found.points; at < found.points + found.count; at++) {
            ck_assert_float_ge(at->separation, separation - 1e-3f);
            ck_assert(is_near(&a, cadre_add_scaled(at->position, found.normal, -at->separation / 2),
                              0.02f));
            ck_assert(is_near(&b, cadre_add_scaled(at->position, found.normal, at->separation / 2),
                              0.02f));
        }
    }
}

START_TEST(a_moving_pair_meets_where_small_steps_say_or_not_at_all) {
    static hull rooms[2];
    int hits = 0;
    for (int i = 0; i < 40; i++) {
        convex a = any_convex((convex_kind)(_i % 3), &rooms[0]);
        convex b = any_convex((convex_kind)(_i / 3), &rooms[1]);
        a.centre = cadre_add(cadre_scale(a.centre, 1.4f), V(-10, 0, 0));
        if (b.kind == CONVEX_TRIANGLE) {
            face_towards(&b, a.centre);
        }
        manifold found;
        float share = convex_approach(a, V(20, 0, 0), &b, (margins){0.02f, 1}, &found);
        hits += share <= 1;
        for (convex moved = a; moved.centre.x < a.centre.x + 20 * cadre_min(share, 0.6f);
             moved.centre.x += 0.1f) {
            if (convex_collide(&moved, &b, (margins){0, 0}, &found) < -0.02f) {
                ck_abort_msg("it passed through at x = %g", (double)moved.centre.x);
            }
        }
        a.centre.x += 20 * share;
        ck_assert(share > 1 || widest_gap(&a, &b) < 0.08f);
    }
    ck_assert(hits > 3 && hits < 40);
}

START_TEST(a_hull_holds_its_points_and_has_their_volume) {
    static hull made;
    cadre_vec3 points[2000];
    for (uint32_t i = 0; i < 32; i++) {
        cadre_vec2 around = cadre_sin_cos(CADRE_TAU * (float)(i / 2 % 16) / 16);
        points[i] = V(5 + around.x, i % 2 ? 3 : 0, around.y);
    }
    ck_assert(build_around(&made, points, 32));
    ck_assert(made.vertex_count == 32 && made.face_count == 18 && made.edge_count == 48);
    ck_assert_float_eq_tol(made.volume, 3 * 8 * sinf(CADRE_TAU / 16), 1e-3f);
    ck_assert_float_lt(cadre_distance(made.centre, V(5, 1.5f, 0)), 1e-4f);
    ck_assert_float_eq_tol(made.spread.columns[1].y, 9.0f / 12, 1e-3f);
    for (uint32_t i = 0; i < CADRE_COUNT(points); i++) {
        points[i] = cadre_normalize(any_vector(-1, 1));
    }
    ck_assert(build_around(&made, points, CADRE_COUNT(points)));
    ck_assert_uint_eq(made.vertex_count + made.face_count, made.edge_count + 2);
    ck_assert(made.vertex_count == MOST_VERTICES && made.inner_radius > 0.9f);
    for (uint32_t i = 0; i < CADRE_COUNT(points); i++) {
        points[i].y = points[i].x;
    }
    ck_assert(!build_around(&made, points, CADRE_COUNT(points)));
}

void add_contact_tests(Suite *suite) {
    add_loop_test(suite, a_contact_has_the_widest_gap_and_its_points_lie_on_both_surfaces, 12);
    add_loop_test(suite, a_moving_pair_meets_where_small_steps_say_or_not_at_all, 12);
    add_test(suite, a_hull_holds_its_points_and_has_their_volume);
}
