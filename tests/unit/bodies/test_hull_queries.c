// Rays, sweeps and characters against hulls. The twin of a hull is the same solid made of the
// level's triangles.
#include "scene.h"

static scene s;
static made_model model;

static void add_triangle(made_model *made, cadre_vec3 a, cadre_vec3 b, cadre_vec3 c) {
    const cadre_vec3 corners[] = {a, b, c};
    memcpy(made->corners + made->mesh.vertex_count, corners, sizeof corners);
    made->mesh.vertex_count += 3;
}

/// It is 4 m square, and rises along X from y = 0 to 2.
static void add_ramp(made_model *made) {
    add_quad(made, V(0, 0, -2), V(4, 0, 0), V(0, 0, 4));
    add_quad(made, V(0, 0, -2), V(0, 0, 4), V(4, 2, 0));
    add_quad(made, V(4, 0, -2), V(0, 2, 0), V(0, 0, 4));
    add_triangle(made, V(0, 0, -2), V(4, 2, -2), V(4, 0, -2));
    add_triangle(made, V(0, 0, 2), V(4, 0, 2), V(4, 2, 2));
}

static cadre_entity spawn_ramp(const char *type, cadre_transform where) {
    add_ramp(&model);
    cadre_entity ramp = spawn(&s, type, where.position);
    cadre_batch one = batch_of(&s, ramp);
    *one.rotations = where.rotation;
    *one.scales = where.scale;
    *one.models = register_model(&s, &model, "ramp");
    cadre_rigid *rigid = cadre_shared_field(editor(&s), ramp, CADRE_RIGID);
    rigid->motion = CADRE_MOTION_STATIC;
    rigid->hull = CADRE_HULL_MODEL;
    return ramp;
}

static cadre_vec3 random_vector(cadre_random *random, float reach) {
    float x = cadre_random_between(random, -reach, reach);
    float y = cadre_random_between(random, -reach, reach);
    return V(x, y, cadre_random_between(random, -reach, reach));
}

/// The body lies at `where`, and its twin 64 m higher.
static void open_twins(cadre_transform where) {
    add_ramp(&s.level);
    cadre_affine frame = cadre_affine_of(where);
    for (uint32_t i = 0; i < s.level.mesh.vertex_count; i++) {
        s.level.corners[i] = cadre_add(cadre_affine_point(&frame, s.level.corners[i]), V(0, 64, 0));
    }
    scene_open(&s);
    spawn_ramp("body", where);
    commit(&s);
}

START_TEST(rays_and_sweeps_meet_a_hull_where_they_meet_its_triangles) {
    static const cadre_vec3 scales[] = {{1, 1, 1}, {0.5f, 2, 1.5f}, {-1, 0.7f, 1}};
    cadre_quat turn = cadre_quat_about(cadre_normalize(V(1, 2, 3)), 0.8f * (float)_i);
    open_twins((cadre_transform){{1, 0, 0}, turn, scales[_i]});
    const cadre_collision *collision = &s.services->collision;
    cadre_random random = {(uint64_t)_i};
    uint32_t hits = 0;
    for (int i = 0; i < 600; i++) {
        cadre_vec3 from = cadre_scale(cadre_normalize(random_vector(&random, 1)), 12);
        cadre_vec3 motion = cadre_scale(cadre_sub(random_vector(&random, 3), from), 2);
        cadre_vec3 axis = random_vector(&random, 0.7f);
        cadre_hit hit[2];
        bool met[2];
        for (int twin = 0; twin < 2; twin++) {
            cadre_vec3 start = cadre_add(from, V(0, 64 * (float)twin, 0));
            cadre_ray ray = cadre_ray_between(start, cadre_add(start, motion));
            cadre_capsule capsule = {start, cadre_add(start, axis), 0.3f};
            met[twin] =
                i % 2 ? collision->cast_ray(collision->self, editor(&s), NULL, &ray, &hit[twin])
                      : collision->sweep(collision->self, editor(&s), NULL, &capsule, motion,
                                         &hit[twin]);
        }
        ck_assert_int_eq(met[0], met[1]);
        if (met[0]) {
            hits++;
            ck_assert(!cadre_entity_is_null(hit[0].entity) && cadre_entity_is_null(hit[1].entity));
            ck_assert_float_eq_tol(hit[0].distance, hit[1].distance, 0.002f);
            ck_assert_float_gt(cadre_dot(hit[0].normal, hit[1].normal), 0.999f);
        }
    }
    ck_assert(hits > 60 && hits < 540);
    scene_close(&s);
}

START_TEST(the_empty_corner_of_a_hulls_box_hides_nothing_and_has_room) {
    scene_open(&s);
    cadre_entity ramp = spawn_ramp(_i ? "boulder" : "body", cadre_transform_identity());
    commit(&s);
    const cadre_collision *collision = &s.services->collision;
    const cadre_sight_line lines[] = {{{1, 1.5f, -5}, .to = {1, 1.5f, 5}},
                                      {{3, 1, -5}, .to = {3, 1, 5}}};
    bool clear[2];
    collision->test_sight(collision->self, editor(&s), NULL, lines, 2, clear);
    ck_assert(clear[0] && !clear[1]);

    cadre_hit hit;
    cadre_capsule above = {{1, 1.5f, 0}, {1, 1.5f, 0}, 0.3f};
    ck_assert(!collision->overlap(collision->self, editor(&s), NULL, &above, &hit));
    cadre_capsule inside = {{3, 0.4f, 0}, {3, 0.4f, 0}, 0.1f};
    ck_assert(collision->overlap(collision->self, editor(&s), NULL, &inside, &hit));
    ck_assert_float_eq_tol(hit.distance, 0.5f, 1e-4f);
    ck_assert_float_eq_tol(hit.normal.y, -1, 1e-4f);

    ck_assert(cadre_search_ray(editor(&s), (cadre_query){0}, (cadre_ray){inside.a, {1, 0, 0}, 9},
                               &hit, 1));
    ck_assert(cadre_entity_equal(hit.entity, ramp) && hit.distance == 0 && hit.normal.x == -1);
    scene_close(&s);
}

START_TEST(a_character_walks_up_a_hull) {
    scene_open(&s);
    spawn_floor(&s);
    spawn_ramp(_i ? "boulder" : "body", cadre_transform_identity());
    cadre_entity climber = spawn(&s, "walker", V(-1, 0, 0));
    ((walker *)batch_of(&s, climber).states)->wish = V(2, 0, 0);
    run_for(&s, 2);
    cadre_vec3 feet = position_of(&s, climber);
    ck_assert_float_gt(feet.x, 2);
    // A round foot stands this much above a slope of one in two.
    ck_assert_float_eq_tol(feet.y, feet.x / 2 + 0.35f * (sqrtf(1.25f) - 1), 0.01f);
    scene_close(&s);
}

START_TEST(a_trigger_without_a_shape_stops_no_ray) {
    scene_open(&s);
    cadre_entity ramp = spawn_ramp("boulder", cadre_transform_identity());
    ((cadre_rigid *)batch_of(&s, ramp).states)->trigger = true;
    commit(&s);
    cadre_ray down = {{2, 5, 0}, {0, -1, 0}, 9};
    cadre_hit hit;
    ck_assert(!cadre_search_ray(editor(&s), (cadre_query){.solid = true}, down, &hit, 1));
    ck_assert(cadre_search_ray(editor(&s), (cadre_query){0}, down, &hit, 1));
    ck_assert_float_eq_tol(hit.distance, 4, 1e-4f);
    scene_close(&s);
}

START_TEST(a_hull_that_is_out_of_play_is_not_met) {
    scene_open(&s);
    cadre_entity ramp = spawn_ramp("body", cadre_transform_identity());
    commit(&s);
    ((cadre_shape *)batch_of(&s, ramp).states)->form = CADRE_FORM_NONE;
    run_for(&s, 0.1f);
    cadre_ray down = {{2, 5, 0}, {0, -1, 0}, 9};
    ck_assert(!cadre_search_ray(editor(&s), (cadre_query){0}, down, &(cadre_hit){0}, 1));
    scene_close(&s);
}

void add_hull_query_tests(Suite *suite) {
    add_loop_test(suite, rays_and_sweeps_meet_a_hull_where_they_meet_its_triangles, 3);
    add_loop_test(suite, the_empty_corner_of_a_hulls_box_hides_nothing_and_has_room, 2);
    add_loop_test(suite, a_character_walks_up_a_hull, 2);
    add_test(suite, a_trigger_without_a_shape_stops_no_ray);
    add_test(suite, a_hull_that_is_out_of_play_is_not_met);
}
