// Bones between ticks, and animation LOD.
#include "fixture.h"

#define FRAMES 4

/// How far the hand turns in a frame.
static const float steady_step = CADRE_TAU * TICK / ARM_PERIOD / FRAMES;

/// An arm that turns no faster may have the longest span.
#define SLOW 0.25f

static float hand_angle(fixture *s, cadre_entity arm) {
    const cadre_affine *shoulder = &s->frame->bones[instance_of(s, arm)->first_bone];
    return atan2f(shoulder->m[1][0], shoulder->m[0][0]);
}

static void play(fixture *s, int ticks) {
    for (int n = 0; n < ticks; n++) {
        tick(s);
        show(s, 0.5f);
    }
}

/// From where the arm spans this many pixels.
static cadre_camera camera_for(float pixels) {
    float size = cadre_distance(arm_corner(0), arm_corner(7));
    return camera_at(V(0, 0, size * HEIGHT / (2 * tanf(0.5f)) / pixels));
}

START_TEST(bones_and_morph_weights_blend_between_ticks) {
    fixture *s = fixture_open((fixture_options){.scalar = _i});
    cadre_entity arm = add_puppet(s, "arm", V(0, 0, 10), (puppet){.clip_speed = 1});
    start(s);
    for (int frame = 0; frame < 30 * FRAMES; frame++) {
        if (frame % FRAMES == 0) {
            tick(s);
        }
        show(s, (float)(frame % FRAMES) / FRAMES);
        ck_assert_float_le(fabsf(cadre_wrap_angle(hand_angle(s, arm) - (float)frame * steady_step)),
                           1e-3f);
        float weight = s->frame->weights[instance_of(s, arm)->first_weight];
        ck_assert_float_eq_tol(weight, 2 * (float)s->shown_ticks * TICK / ARM_PERIOD, 1e-4f);
    }
    ck_assert_uint_eq(counters(s).poses_sampled, 31);
    fixture_close(s);
}

START_TEST(a_model_without_a_clip_is_in_its_rest_pose) {
    fixture *s = fixture_open((fixture_options){0});
    cadre_entity arms[2];
    for (int i = 0; i < 2; i++) {
        arms[i] = add_puppet(s, "arm", V(0, (float)i, 0), (puppet){0});
    }
    start(s);
    show(s, 0);
    for (int i = 0; i < 2; i++) {
        cadre_affine hand = hand_of(s, arms[i]);
        assert_near(cadre_affine_column(&hand, 3), V(ARM_LENGTH, (float)i, 0), 1e-6f);
    }
    ck_assert_uint_eq(s->frame->bone_count, 2);
    ck_assert_uint_eq(s->frame->views[0]->opaque[0].flags, CADRE_DRAW_SKINNED);
    ck_assert_uint_eq(counters(s).poses_sampled, 0);
    fixture_close(s);
}

START_TEST(n_follows_the_size_on_screen) {
    const uint32_t spans[] = {1, 2, 4, 8, 16, 16};
    fixture *s = fixture_open((fixture_options){0});
    s->cameras[0] = camera_for(56.0f / (float)(1 << _i));
    cadre_entity arm = add_puppet(s, "arm", V(0, 0, 0), (puppet){.clip_speed = SLOW});
    start(s);
    play(s, 64);
    ck_assert_uint_eq(drawn(s, arm).lod, spans[_i]);
    uint64_t before = counters(s).poses_sampled;
    play(s, 32);
    ck_assert_uint_eq(counters(s).poses_sampled - before, 32 / spans[_i]);
    fixture_close(s);
}

START_TEST(n_is_chosen_by_the_nearest_view_unless_lod_is_off) {
    fixture *s = fixture_open((fixture_options){0});
    s->cameras[0] = camera_for(4);
    s->request.view_count = _i ? 2 : 1;
    s->request.options = _i ? 0 : CADRE_VIEW_NO_ANIMATION_LOD;
    s->cameras[1] = camera_for(400);
    cadre_entity arm = add_puppet(s, "arm", V(0, 0, 0), (puppet){.clip_speed = 1});
    start(s);
    play(s, 20);
    ck_assert_uint_eq(drawn(s, arm).lod, 1);
    fixture_close(s);
}

START_TEST(a_far_pose_moves_steadily_across_its_span) {
    fixture *s = fixture_open((fixture_options){0});
    s->cameras[0] = camera_for(7);
    cadre_entity arm = add_puppet(s, "arm", V(0, 0, 0), (puppet){.clip_speed = SLOW});
    start(s);
    play(s, 40);
    show(s, 0.75f);
    float last = hand_angle(s, arm);
    for (int frame = 0; frame < 24 * FRAMES; frame++) {
        if (frame % FRAMES == 0) {
            tick(s);
        }
        show(s, (float)(frame % FRAMES) / FRAMES);
        ck_assert_uint_eq(drawn(s, arm).lod, 8);
        ck_assert_float_eq_tol(cadre_wrap_angle(hand_angle(s, arm) - last) / steady_step, SLOW,
                               0.15f * SLOW);
        last = hand_angle(s, arm);
    }
    fixture_close(s);
}

START_TEST(a_crowd_is_sampled_evenly_across_ticks) {
    fixture *s = fixture_open((fixture_options){0});
    s->cameras[0] = camera_for(7);
    for (int i = 0; i < 80; i++) {
        add_puppet(s, "arm", V(0, 0, 0), (puppet){.clip_speed = SLOW});
    }
    start(s);
    play(s, 30);
    for (int n = 0; n < 16; n++) {
        uint64_t before = counters(s).poses_sampled;
        play(s, 1);
        ck_assert_uint_eq(counters(s).poses_sampled - before, 80 / 8);
    }
    fixture_close(s);
}

/// The camera cuts near, far and near again in mid-blend, at every phase of a span.
START_TEST(no_bone_jumps_or_runs_backwards_when_n_changes) {
    const float far_pixels = _i % 2 ? 14 : 3.5f;
    const int cut_in = 60 + _i / 2;
    fixture *s = fixture_open((fixture_options){0});
    cadre_entity arm = add_puppet(s, "arm", V(0, 0, 0), (puppet){.clip_speed = SLOW});
    start(s);
    show(s, 1);
    float last = 0;
    uint32_t longest = 1;
    for (int n = 0; n < cut_in + 12; n++) {
        tick(s);
        for (int frame = 0; frame <= FRAMES; frame++) {
            bool far =
                n * FRAMES + frame >= 5 * FRAMES + 2 && n * FRAMES + frame < cut_in * FRAMES + 2;
            s->cameras[0] = camera_for(far ? far_pixels : 200);
            show(s, (float)frame / FRAMES);
            float step = cadre_wrap_angle(hand_angle(s, arm) - last) / (steady_step * SLOW);
            // The end of one tick is the same moment as the start of the next, but for the rounding
            // of a far pose to 16 bits.
            ck_assert_msg(frame ? step > 0.3f && step < 9
                                : fabsf(step * steady_step * SLOW) < 1e-3f,
                          "a step of %g in tick %d", step, n);
            last = hand_angle(s, arm);
            longest = drawn(s, arm).lod > longest ? drawn(s, arm).lod : longest;
        }
    }
    ck_assert_uint_eq(longest, _i % 2 ? 4 : 16);
    ck_assert_uint_eq(drawn(s, arm).lod, 1);
    ck_assert_float_eq_tol(
        last, cadre_wrap_angle((float)s->shown_ticks * FRAMES * steady_step * SLOW), 1e-3f);
    fixture_close(s);
}

START_TEST(nothing_is_sampled_out_of_sight_and_it_returns_in_the_right_pose) {
    fixture *s = fixture_open((fixture_options){0});
    cadre_entity arm = add_puppet(s, "arm", V(0, 0, 0), (puppet){.clip_speed = 1});
    start(s);
    play(s, 3);
    uint64_t sampled = counters(s).poses_sampled;
    s->cameras[0] = camera_at(V(0, 0, -20));
    play(s, 20);
    ck_assert_uint_eq(counters(s).poses_sampled, sampled);
    s->cameras[0] = camera_for(7);
    show(s, 0.75f);
    ck_assert_float_eq_tol(hand_angle(s, arm), 22.75f * FRAMES * steady_step, 1e-3f);
    fixture_close(s);
}

START_TEST(a_pose_that_stands_still_is_not_sampled_again) {
    fixture *s = fixture_open((fixture_options){0});
    cadre_entity arm = add_puppet(s, "arm", V(0, 0, 0), (puppet){.clip_time = 1});
    start(s);
    play(s, 10);
    ck_assert_uint_eq(counters(s).poses_sampled, 1);
    ck_assert_float_eq_tol(hand_angle(s, arm), CADRE_PI / 2, 1e-4f);
    fixture_close(s);
}

START_TEST(a_snap_sets_the_pose_whatever_n_is) {
    fixture *s = fixture_open((fixture_options){0});
    s->cameras[0] = camera_for(7);
    cadre_entity arm = add_puppet(s, "arm", V(0, 0, 0), (puppet){.clip_speed = SLOW});
    start(s);
    play(s, 30 + _i);
    *(puppet *)edit(s, arm).states = (puppet){.clip_time = 1};
    cadre_snap(editor(s), arm);
    tick(s);
    show(s, 0);
    ck_assert_float_eq_tol(hand_angle(s, arm), CADRE_PI / 2, 1e-4f);
    fixture_close(s);
}

START_TEST(the_model_may_change_at_any_tick) {
    const char *const models[] = {"arm", NULL, "street", "arm", "absent", "arm"};
    const uint32_t bones[] = {2, 0, STREET_PARTS, 2, 0, 2};
    fixture *s = fixture_open((fixture_options){0});
    cadre_entity changeling = add_puppet(s, "arm", V(0, 0, 0), (puppet){.clip_time = 1});
    start(s);
    for (uint32_t i = 0; i < CADRE_COUNT(models); i++) {
        *edit(s, changeling).models = asset_named(models[i]);
        tick(s);
        show(s, 0);
        ck_assert_uint_eq(s->frame->bone_count, bones[i]);
        ck_assert_uint_eq(is_drawn_in(s, 0, changeling), i != 4);
    }
    ck_assert_float_eq_tol(hand_angle(s, changeling), CADRE_PI / 2, 1e-4f);
    fixture_close(s);
}

START_TEST(lod_colours_tell_near_from_far) {
    fixture *s = fixture_open((fixture_options){0});
    cadre_entity near = add_puppet(s, "arm", V(0, 0, 0), (puppet){.clip_speed = 1});
    cadre_entity far = add_puppet(s, "arm", V(0, 0, -200), (puppet){.clip_speed = 1});
    start(s);
    play(s, 30);
    ck_assert_uint_eq(instance_of(s, far)->tint[1], UINT16_MAX);
    s->request.options = CADRE_VIEW_LOD_COLOURS;
    play(s, 1);
    ck_assert_uint_gt(instance_of(s, near)->tint[1], instance_of(s, near)->tint[0]);
    ck_assert_uint_lt(instance_of(s, far)->tint[1], instance_of(s, far)->tint[0]);
    fixture_close(s);
}

void add_pose_tests(Suite *suite) {
    add_loop_test(suite, bones_and_morph_weights_blend_between_ticks, 2);
    add_loop_test(suite, n_follows_the_size_on_screen, 6);
    add_loop_test(suite, n_is_chosen_by_the_nearest_view_unless_lod_is_off, 2);
    add_loop_test(suite, no_bone_jumps_or_runs_backwards_when_n_changes, 32);
    add_loop_test(suite, a_snap_sets_the_pose_whatever_n_is, 8);
    add_test(suite, a_model_without_a_clip_is_in_its_rest_pose);
    add_test(suite, a_far_pose_moves_steadily_across_its_span);
    add_test(suite, a_crowd_is_sampled_evenly_across_ticks);
    add_test(suite, nothing_is_sampled_out_of_sight_and_it_returns_in_the_right_pose);
    add_test(suite, a_pose_that_stands_still_is_not_sampled_again);
    add_test(suite, the_model_may_change_at_any_tick);
    add_test(suite, lod_colours_tell_near_from_far);
}
