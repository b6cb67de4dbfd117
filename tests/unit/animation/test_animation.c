// The animation plugin, on models made in memory.
#include "made_model.h"
#include "reference_pose.h"

#include <harness.h>
#include <rationed_memory.h>

static made_model made;
static cadre_affine palette[2 * MADE_NODES];
static cadre_registry *registry;
static cadre_animation animation;

static void close_registry(void) {
    if (registry) {
        cadre_registry_destroy(registry);
        registry = NULL;
    }
}

static const cadre_rig *open_rig_with(cadre_registry_options options) {
    close_registry();
    options.threads = options.threads ? options.threads : 1;
    registry = open_plugins(&options, CADRE_NAMES("animation"));
    cadre_registry_find(registry, CADRE_ANIMATION, &animation, sizeof animation);
    return animation.rig(animation.self, add_model(registry, "made", &made.model));
}

static const cadre_rig *open_rig(void) {
    return open_rig_with((cadre_registry_options){0});
}

static cadre_pose playing(const char *clip, double time, bool once) {
    return (cadre_pose){.layer_count = 1, .layers = {{cadre_name_of(clip), {0}, time, 1, once}}};
}

static void make_chain(uint32_t count, cadre_vec3 link) {
    start_model(&made);
    for (uint32_t i = 0; i < count; i++) {
        add_node(&made, i, i ? i - 1 : CADRE_NO_INDEX,
                 (cadre_transform){i ? link : (cadre_vec3){0}, {0, 0, 0, 1}, {1, 1, 1}});
    }
}

/// Keys at 0 s and 2 s, on the root.
static void add_two_keys(uint32_t clip, uint32_t target, uint32_t interpolation,
                         const void *values) {
    add_channel(&made, clip, (cadre_channel){0, target, interpolation, 2, (float[]){0, 2}, values});
}

/// Clip "a" slides from x = 0 to 1, "b" steps there, and "c" and "d" are splines.
static const cadre_rig *open_slider(void) {
    make_chain(1, (cadre_vec3){0});
    add_two_keys(0, CADRE_CHANNEL_POSITION, CADRE_INTERPOLATE_LINEAR, (float[6]){[3] = 1});
    add_two_keys(1, CADRE_CHANNEL_POSITION, CADRE_INTERPOLATE_STEP, (float[6]){[3] = 1});
    add_two_keys(2, CADRE_CHANNEL_POSITION, CADRE_INTERPOLATE_CUBIC, (float[18]){[12] = 1});
    add_two_keys(3, CADRE_CHANNEL_POSITION, CADRE_INTERPOLATE_CUBIC,
                 (float[18]){[6] = 1, [12] = 1});
    return open_rig();
}

static float slid(const cadre_rig *rig, cadre_pose pose) {
    animation.sample(rig, &pose, palette, NULL);
    return palette[0].m[0][3];
}

static float difference(const cadre_affine *a, const cadre_affine *b) {
    float worst = 0;
    for (int i = 0; i < 12; i++) {
        float gap = fabsf(a->m[i / 4][i % 4] - b->m[i / 4][i % 4]);
        worst = isnan(gap) ? INFINITY : cadre_max(worst, gap);
    }
    return worst;
}

START_TEST(each_interpolation_gives_its_value) {
    const cadre_rig *rig = open_slider();
    ck_assert_float_eq(slid(rig, playing("a", 0.5, false)), 0.25f);
    ck_assert_float_eq(slid(rig, playing("b", 0.5, false)), 0);
    ck_assert_float_eq(slid(rig, playing("b", 2, true)), 1);
    ck_assert_float_eq_tol(slid(rig, playing("c", 0.5, false)), 0.15625f, 1e-7f);
    ck_assert_float_eq_tol(slid(rig, playing("d", 0.5, false)), 0.4375f, 1e-7f);
    close_registry();
}

START_TEST(a_loop_runs_evenly_backwards_and_after_a_month) {
    const cadre_rig *rig = open_slider();
    ck_assert_float_eq(slid(rig, playing("a", -0.5, false)), 0.75f);
    ck_assert_float_eq(slid(rig, playing("a", 2, false)), 0);
    for (int tick = 0; tick < 30; tick++) {
        ck_assert_float_eq_tol(slid(rig, playing("a", (38880000.0 + tick) / 15, false)),
                               (float)tick / 30, 1e-6f);
    }
    ck_assert_float_eq(slid(rig, playing("a", 1e9, true)), 1);
    ck_assert_float_eq(slid(rig, playing("a", -1, true)), 0);
    close_registry();
}

START_TEST(nonsense_in_a_pose_does_nothing) {
    const cadre_rig *rig = open_slider();
    ck_assert_float_eq(slid(rig, playing("a", NAN, false)), 0);
    ck_assert_float_eq(slid(rig, playing("a", INFINITY, false)), 0);
    cadre_pose pose = playing("a", 1, false);
    pose.layers[1] = (cadre_layer){cadre_name_of("missing"), {0}, 0, 1, false};
    pose.layers[2] = (cadre_layer){cadre_name_of("b"), cadre_name_of("missing"), 0, 1, false};
    pose.layers[3] = (cadre_layer){cadre_name_of("b"), {0}, 0, NAN, false};
    pose.turns[0] = (cadre_turn){cadre_name_of("n0"), {NAN, 0, 0, 0}, 0};
    pose.turns[1] = (cadre_turn){cadre_name_of("n0"), {0, 0, 0, 0}, 0};
    pose.layer_count = pose.turn_count = UINT32_MAX;
    ck_assert_float_eq(slid(rig, pose), 0.5f);
    ck_assert_float_eq(palette[0].m[0][0], 1);
    ck_assert_float_eq(animation.sample_node(rig, &pose, 1).m[0][3], 0);
    ck_assert_ptr_null(animation.rig(animation.self, (cadre_asset){1}));
    close_registry();
}

START_TEST(a_name_is_found_before_an_index) {
    make_chain(3, (cadre_vec3){0});
    made.clips[3].name = "1";
    made.nodes[2].name = "n1";
    const cadre_rig *rig = open_rig();
    ck_assert_uint_eq(animation.find_clip(rig, cadre_name_of("1")), 3);
    ck_assert_uint_eq(animation.find_clip(rig, cadre_name_of("2")), 2);
    ck_assert_uint_eq(animation.find_clip(rig, cadre_name_of("4")), CADRE_NO_INDEX);
    ck_assert_uint_eq(animation.find_node(rig, cadre_name_of("n1")), 1);
    ck_assert_uint_eq(animation.find_node(rig, cadre_name_of("")), CADRE_NO_INDEX);
    close_registry();
}

START_TEST(a_cross_fade_moves_steadily_into_a_clip_that_leaves_the_node_at_rest) {
    make_chain(1, (cadre_vec3){0});
    add_two_keys(0, CADRE_CHANNEL_POSITION, CADRE_INTERPOLATE_LINEAR, (float[6]){1, 0, 0, 1});
    const cadre_rig *rig = open_rig();
    cadre_track track = {0};
    cadre_track_play(&track, cadre_name_of("a"), 0, false);
    cadre_track_play(&track, cadre_name_of("b"), 1, false);
    for (int step = 0; step < 6; step++) {
        cadre_pose pose = {0};
        cadre_pose_add_track(&pose, &track, (cadre_name){0});
        ck_assert_float_eq(slid(rig, pose), cadre_max(1 - 0.25f * (float)step, 0));
        cadre_track_advance(&track, 0.25f, 1);
    }
    close_registry();
}

START_TEST(rotations_take_the_short_way_at_a_steady_rate) {
    cadre_vec3 axis = cadre_normalize((cadre_vec3){1, 2, 3});
    make_chain(181, (cadre_vec3){0});
    for (uint32_t degrees = 0; degrees <= 180; degrees++) {
        // Every other key is negated, and the last is a hair short of half a turn.
        float angle = cadre_min((float)degrees, 179.99f) * CADRE_PI / 180;
        cadre_quat keys[] = {{0, 0, 0, degrees % 2 ? -1 : 1}, cadre_quat_about(axis, angle)};
        made.nodes[degrees].parent = CADRE_NO_INDEX;
        add_channel(&made, 0,
                    (cadre_channel){degrees, CADRE_CHANNEL_ROTATION, CADRE_INTERPOLATE_LINEAR, 2,
                                    (float[]){0, 1}, (const float *)keys});
    }
    const cadre_rig *rig = open_rig();
    float worst = 0;
    for (int step = 0; step <= 64; step++) {
        cadre_pose pose = playing("a", step / 64.0, true);
        animation.sample(rig, &pose, palette, NULL);
        for (uint32_t degrees = 0; degrees <= 180; degrees++) {
            float angle = cadre_min((float)degrees, 179.99f) * CADRE_PI / 180 * (float)step / 64;
            cadre_affine wanted = cadre_affine_of(
                (cadre_transform){{0, 0, 0}, cadre_quat_about(axis, angle), {1, 1, 1}});
            worst = cadre_max(worst, difference(&palette[degrees], &wanted));
        }
    }
    ck_assert_float_lt(worst, 1e-5f);
    close_registry();
}

START_TEST(a_pitch_tilts_about_the_yawed_axis_whatever_the_rig) {
    make_chain(3, (cadre_vec3){0, 1, 0});
    made.nodes[0].local.rotation = cadre_quat_about((cadre_vec3){1, 0, 0}, CADRE_PI / 2);
    cadre_pose pose = {0};
    cadre_pose_add_turn(&pose, cadre_name_of("n1"), cadre_quat_yaw_pitch(0, CADRE_PI / 2));
    cadre_pose_add_turn(&pose, cadre_name_of("n0"), cadre_quat_yaw_pitch(CADRE_PI / 2, 0));
    const cadre_rig *rig = open_rig();
    cadre_affine tip = animation.sample_node(rig, &pose, 2);
    ck_assert_float_lt(cadre_distance(cadre_affine_column(&tip, 3), (cadre_vec3){1, 1, 0}), 1e-6f);
    close_registry();
}

START_TEST(random_poses_match_the_reference) {
    cadre_random random = {(uint64_t)_i};
    make_random_model(&made, &random, 1 + 3 * (uint32_t)_i);
    const cadre_rig *rig = open_rig();
    float worst = 0;
    for (int round = 0; round < 40; round++) {
        cadre_pose pose = random_pose(&made.model, &random);
        float weights[64];
        animation.sample(rig, &pose, palette, weights);
        for (uint32_t i = 0; i < made.model.bone_count; i++) {
            uint32_t node = made.bones[i].node;
            cadre_affine wanted = reference_node(&made.model, &pose, node);
            wanted = cadre_affine_mul(&wanted, &made.bones[i].inverse_bind);
            worst = cadre_max(worst, difference(&palette[i], &wanted));
            double morphs[4];
            reference_value(&made.model, &pose, node, CADRE_CHANNEL_WEIGHTS, morphs);
            for (uint32_t c = 0; c < made.nodes[node].weight_count; c++) {
                ck_assert_double_eq_tol(weights[made.nodes[node].first_weight + c], morphs[c],
                                        1e-5);
            }
        }
    }
    ck_assert_float_lt(worst, 2e-4f);
    close_registry();
}

START_TEST(scalar_simd_and_single_nodes_give_the_same_bits) {
    cadre_random random = {100 + (uint64_t)_i};
    make_random_model(&made, &random, 5 + 7 * (uint32_t)_i);
    static cadre_affine first[50][128];
    for (int scalar = 0; scalar < 2; scalar++) {
        const cadre_rig *rig = open_rig_with((cadre_registry_options){.scalar = scalar});
        cadre_random poses = random;
        for (uint32_t round = 0; round < CADRE_COUNT(first); round++) {
            cadre_pose pose = random_pose(&made.model, &poses);
            animation.sample(rig, &pose, scalar ? palette : first[round], NULL);
            cadre_affine alone[128];
            for (uint32_t i = 0; i < made.model.bone_count; i++) {
                cadre_affine node = animation.sample_node(rig, &pose, made.bones[i].node);
                alone[i] = cadre_affine_mul(&node, &made.bones[i].inverse_bind);
            }
            size_t size = made.model.bone_count * sizeof *alone;
            ck_assert(memcmp(alone, first[round], size) == 0);
            ck_assert(!scalar || memcmp(palette, first[round], size) == 0);
        }
    }
    close_registry();
}

START_TEST(a_chain_of_thousands_is_sampled) {
    make_chain(MADE_NODES, (cadre_vec3){0, 1, 0});
    add_two_keys(0, CADRE_CHANNEL_POSITION, CADRE_INTERPOLATE_LINEAR, (float[6]){[3] = 1});
    const cadre_rig *rig = open_rig();
    cadre_pose pose = playing("a", 1, false);
    animation.sample(rig, &pose, palette, NULL);
    cadre_affine tip =
        cadre_affine_of((cadre_transform){{0.5f, MADE_NODES - 1, 0}, {0, 0, 0, 1}, {1, 1, 1}});
    ck_assert_float_eq(difference(&palette[MADE_NODES - 1], &tip), 0);
    ck_assert_float_eq(animation.sample_node(rig, &pose, MADE_NODES - 1).m[1][3], MADE_NODES - 1);
    close_registry();
}

/// There are more combinations here than the cache keeps.
START_TEST(bounds_hold_every_time_weight_and_turn) {
    cadre_random random = {200 + (uint64_t)_i};
    make_random_model(&made, &random, 1 + (uint32_t)_i);
    const cadre_rig *rig = open_rig();
    int escapes = 0;
    for (int round = 0; round < 3000; round++) {
        cadre_pose pose = random_pose(&made.model, &random);
        if (round % 2) {
            pose = playing(made.clips[round / 2 % MADE_CLIPS].name, round / 1499.0, true);
        }
        animation.sample(rig, &pose, palette, NULL);
        escapes += !box_holds(animation.bounds(rig, &pose), posed_box(&made.model, palette));
    }
    ck_assert_int_eq(escapes, 0);
    close_registry();
}

START_TEST(bounds_hold_a_flick_between_samples) {
    make_chain(2, (cadre_vec3){1, 0, 0});
    float half = sqrtf(0.5f);
    add_channel(&made, 0,
                (cadre_channel){0, CADRE_CHANNEL_ROTATION, (uint32_t)_i, 4,
                                (float[]){1, 1.0001f, 1.0002f, 9},
                                (float[]){0, 0, 0, 1, 0, 0, half, half, 0, 0, 0, 1, 0, 0, 0, 1}});
    const cadre_rig *rig = open_rig();
    cadre_pose pose = playing("a", 0, false);
    ck_assert_float_ge(animation.bounds(rig, &pose).max.y, 1.05f);
    close_registry();
}

START_TEST(a_turn_widens_the_bounds_only_around_its_joint) {
    make_chain(3, (cadre_vec3){0, 10, 0});
    made.nodes[2].local.position.y = 1;
    cadre_pose pose = {0};
    cadre_pose_add_turn(&pose, cadre_name_of("n1"), cadre_quat_identity());
    const cadre_rig *rig = open_rig();
    cadre_box box = animation.bounds(rig, &pose);
    ck_assert_float_eq_tol(box.max.x, 1.1f, 0.05f);
    ck_assert_float_eq_tol(box.min.y, -0.05f, 0.02f);
    close_registry();
}

START_TEST(a_shrunk_node_and_its_descendants_lie_at_its_origin) {
    make_chain(3, (cadre_vec3){0, 10, 0});
    cadre_pose pose = {.turn_count = 1, .turns = {{cadre_name_of("n1"), {0, 0, 0, 1}, 1}}};
    const cadre_rig *rig = open_rig();
    cadre_affine parent = animation.sample_node(rig, &pose, 0);
    cadre_affine hidden = animation.sample_node(rig, &pose, 1);
    cadre_affine child = animation.sample_node(rig, &pose, 2);
    cadre_vec3 corner = cadre_affine_point(&child, (cadre_vec3){1, 2, 3});
    ck_assert_float_eq(cadre_distance(corner, cadre_affine_column(&hidden, 3)), 0);
    ck_assert_float_eq(cadre_distance(corner, cadre_affine_column(&parent, 3)), 10);
    ck_assert_float_eq(cadre_affine_determinant(&parent), 1);
    close_registry();
}

START_TEST(hiding_moves_no_joint_and_widens_no_box) {
    make_chain(3, (cadre_vec3){0, 10, 0});
    const cadre_rig *rig = open_rig();
    cadre_pose pose = playing("a", 0, false);
    cadre_box shown = animation.bounds(rig, &pose);
    cadre_pose_hide(&pose, cadre_name_of("n1"));
    cadre_box hidden = animation.bounds(rig, &pose);
    ck_assert(box_holds(shown, hidden));
    ck_assert_float_eq(animation.sample_node(rig, &pose, 2).m[1][3] -
                           animation.sample_node(rig, &pose, 1).m[1][3],
                       10);
    close_registry();
}

static void ask_for_bounds(void *data, uint32_t index, uint32_t worker) {
    (void)worker;
    cadre_pose pose = random_pose(&made.model, &(cadre_random){index / 4});
    const cadre_rig *rig =
        animation.rig(animation.self, (cadre_asset){cadre_name_of("shared").hash});
    ((cadre_box *)data)[index] = animation.bounds(rig, &pose);
}

START_TEST(threads_share_rigs_and_bounds) {
    make_random_model(&made, &(cadre_random){7}, 12);
    const cadre_rig *alone = open_rig_with((cadre_registry_options){.threads = 4});
    add_model(registry, "shared", &made.model);
    static cadre_box boxes[2000];
    const cadre_host *host = cadre_registry_host(registry);
    host->run_jobs(host, ask_for_bounds, boxes, CADRE_COUNT(boxes));
    for (uint32_t i = 0; i < CADRE_COUNT(boxes); i++) {
        cadre_pose pose = random_pose(&made.model, &(cadre_random){i / 4});
        cadre_box wanted = animation.bounds(alone, &pose);
        ck_assert(memcmp(&boxes[i], &wanted, sizeof wanted) == 0);
    }
    close_registry();
}

START_TEST(only_making_a_rig_needs_memory) {
    cadre_random random = {9};
    make_random_model(&made, &random, 12);
    test_memory memory = {0};
    open_rig_with(rationed(&memory));
    cadre_asset asset = add_model(registry, "second", &made.model);
    const cadre_rig *rig = NULL;
    for (memory.refuse = 1; !rig; memory.refuse++) {
        memory.requests = 0;
        rig = animation.rig(animation.self, asset);
        ck_assert((rig == NULL) == (memory.requests >= memory.refuse));
    }
    memory.requests = 0;
    for (int round = 0; round < 100; round++) {
        cadre_pose pose = random_pose(&made.model, &random);
        ck_assert_ptr_eq(animation.rig(animation.self, asset), rig);
        animation.sample(rig, &pose, palette, NULL);
        animation.bounds(rig, &pose);
    }
    ck_assert_uint_eq(memory.requests, 0);
    close_registry();
    ck_assert_int_eq(memory.blocks, 0);
}

void add_tests(Suite *suite) {
    add_test(suite, each_interpolation_gives_its_value);
    add_test(suite, a_loop_runs_evenly_backwards_and_after_a_month);
    add_test(suite, nonsense_in_a_pose_does_nothing);
    add_test(suite, a_name_is_found_before_an_index);
    add_test(suite, a_cross_fade_moves_steadily_into_a_clip_that_leaves_the_node_at_rest);
    add_test(suite, rotations_take_the_short_way_at_a_steady_rate);
    add_test(suite, a_pitch_tilts_about_the_yawed_axis_whatever_the_rig);
    add_loop_test(suite, random_poses_match_the_reference, 12);
    add_loop_test(suite, scalar_simd_and_single_nodes_give_the_same_bits, 6);
    add_test(suite, a_chain_of_thousands_is_sampled);
    add_loop_test(suite, bounds_hold_every_time_weight_and_turn, 12);
    add_loop_test(suite, bounds_hold_a_flick_between_samples, 2);
    add_test(suite, hiding_moves_no_joint_and_widens_no_box);
    add_test(suite, a_shrunk_node_and_its_descendants_lie_at_its_origin);
    add_test(suite, a_turn_widens_the_bounds_only_around_its_joint);
    add_test(suite, threads_share_rigs_and_bounds);
    add_test(suite, only_making_a_rig_needs_memory);
}
