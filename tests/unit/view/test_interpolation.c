// Transforms between ticks: blending, snaps, corrections, and the work that is saved.
#include "fixture.h"

static cadre_vec3 position_of(fixture *s, cadre_entity entity) {
    return cadre_affine_column(&instance_of(s, entity)->world, 3);
}

START_TEST(frames_show_the_way_from_the_previous_tick_to_the_current) {
    fixture *s = fixture_open((fixture_options){.scalar = _i});
    cadre_entity mover =
        add_puppet(s, NULL, V(-4, 0, 0), (puppet){.velocity = {3, 0, 0}, .spin = {0, 40, 0}});
    start(s);
    for (int n = 0; n < 10; n++) {
        tick(s);
        for (int frame = 0; frame <= 7; frame++) {
            show(s, (float)frame / 7);
            float time = (float)s->shown_ticks * TICK;
            cadre_transform shown = cadre_transform_of(&instance_of(s, mover)->world);
            assert_near(shown.position, V(-4 + 3 * time, 0, 0), 1e-5f);
            ck_assert_float_le(
                degrees_between(shown.rotation, cadre_quat_about(V(0, 1, 0), 40 * time)), 0.02f);
        }
    }
    show(s, 5);
    assert_near(position_of(s, mover), V(-2, 0, 0), 1e-5f);
    s->request.options = CADRE_VIEW_NO_INTERPOLATION;
    show(s, 0.25f);
    assert_near(position_of(s, mover), V(-2, 0, 0), 1e-5f);
    fixture_close(s);
}

START_TEST(an_entity_that_stops_stays_where_it_stopped) {
    fixture *s = fixture_open((fixture_options){0});
    cadre_entity mover = add_puppet(s, NULL, V(0, 0, 0), (puppet){.velocity = {15, 0, 0}});
    start(s);
    tick(s);
    *(puppet *)edit(s, mover).states = (puppet){0};
    for (int n = 0; n < 300; n++) {
        tick(s);
        show(s, 0.1f);
        assert_near(position_of(s, mover), V(1, 0, 0), 1e-6f);
    }
    fixture_close(s);
}

START_TEST(a_spawn_is_shown_where_it_was_placed_and_already_posed) {
    fixture *s = fixture_open((fixture_options){0});
    s->cameras[0] = camera_at(V(50, 0, 150));
    cadre_entity old = add_puppet(s, NULL, V(0, 0, 0), (puppet){0});
    start(s);
    cadre_destroy(editor(s), old);
    assert_ok(cadre_world_commit(s->world, NULL, &error));
    cadre_entity arm = add_puppet(s, "arm", V(0, 0, 0), (puppet){.clip_time = 1});
    *edit(s, arm).positions = V(100, 0, 0);
    tick(s);
    for (int frame = 0; frame < 4; frame++) {
        show(s, (float)frame / 4);
        cadre_affine hand = hand_of(s, arm);
        assert_near(cadre_affine_column(&hand, 3), V(100, ARM_LENGTH, 0), 1e-4f);
        ck_assert(!is_drawn_in(s, 0, old));
    }
    fixture_close(s);
}

START_TEST(a_snap_lasts_for_one_tick) {
    fixture *s = fixture_open((fixture_options){0});
    cadre_entity mover = add_puppet(s, NULL, V(0, 0, 0), (puppet){.velocity = {15, 0, 0}});
    start(s);
    cadre_snap(editor(s), mover);
    tick(s);
    show(s, 0.25f);
    assert_near(position_of(s, mover), V(1, 0, 0), 1e-6f);
    tick(s);
    show(s, 0.25f);
    assert_near(position_of(s, mover), V(1.25f, 0, 0), 1e-6f);
    fixture_close(s);
}

START_TEST(a_restored_world_is_shown_at_once) {
    fixture *s = fixture_open((fixture_options){0});
    cadre_entity mover = add_puppet(s, NULL, V(0, 0, 0), (puppet){.velocity = {15, 0, 0}});
    start(s);
    cadre_snapshot snapshot = {0};
    assert_ok(cadre_world_snapshot(s->world, &snapshot, &error));
    cadre_entity later = add_puppet(s, NULL, V(0, 0, 0), (puppet){0});
    tick(s);
    tick(s);
    assert_ok(cadre_world_restore(s->world, &snapshot, &error));
    start(s);
    show(s, 0.25f);
    assert_near(position_of(s, mover), V(0, 0, 0), 0);
    ck_assert(!is_drawn_in(s, 0, later));
    cadre_snapshot_free(&snapshot);
    fixture_close(s);
}

START_TEST(what_did_not_change_costs_one_comparison) {
    fixture *s = fixture_open((fixture_options){0});
    for (int i = 0; i < 100; i++) {
        add_puppet(s, i % 2 ? "arm" : NULL, V(0, 0, 0),
                   (puppet){.velocity = {i < 10, 0, 0}, .clip_time = 1});
    }
    start(s);
    show(s, 0);
    tick(s);
    cadre_view_counters before = counters(s);
    tick(s);
    for (int frame = 0; frame < 8; frame++) {
        show(s, (float)frame / 8);
    }
    cadre_view_counters after = counters(s);
    ck_assert_uint_eq(after.synced - before.synced, 100);
    ck_assert_uint_eq(after.unchanged - before.unchanged, 90);
    ck_assert_uint_eq(after.bounds_updates - before.bounds_updates, 10);
    fixture_close(s);
}

START_TEST(only_the_seen_are_interpolated_and_once_for_all_passes) {
    fixture *s = fixture_open((fixture_options){.shadow_size = 1024});
    for (int i = 0; i < 100; i++) {
        add_puppet(s, "arm", V(0, 0, i < 20 ? 0 : 900),
                   (puppet){.velocity = {1, 0, 0}, .clip_speed = 1});
    }
    s->request.view_count = 4;
    start(s);
    tick(s);
    show(s, 0.5f);
    ck_assert_uint_eq(counters(s).drawn, 4 * 20);
    ck_assert_uint_eq(counters(s).interpolated, 20);
    ck_assert_uint_eq(counters(s).bones_blended, 20 * 2);
    ck_assert_uint_eq(s->frame->instance_count, 20);
    for (int i = 0; i < 4; i++) {
        ck_assert_uint_eq(s->frame->views[i]->opaque[0].instance_count, 20);
        ck_assert_uint_eq(s->frame->views[i]->casters[0].instance_count, 20);
    }
    fixture_close(s);
}

START_TEST(a_shell_is_drawn_between_two_ticks_that_are_out_of_view) {
    fixture *s = fixture_open((fixture_options){0});
    cadre_entity shell = add_puppet(s, NULL, V(-50, 0, 0), (puppet){.velocity = {1500, 0, 0}});
    start(s);
    tick(s);
    show(s, 0.5f);
    assert_near(position_of(s, shell), V(0, 0, 0), 1e-4f);
    tick(s);
    show(s, 0.5f);
    ck_assert(!is_drawn_in(s, 0, shell));
    fixture_close(s);
}

START_TEST(paused_frames_are_identical_and_the_hash_is_untouched) {
    fixture *s = fixture_open((fixture_options){0});
    cadre_entity arm = add_puppet(s, "arm", V(0, 0, -300), (puppet){{1, 0, 0}, {0, 2, 0}, 1, 0});
    start(s);
    for (int n = 0; n < 21; n++) {
        tick(s);
        show(s, 0.4f);
    }
    uint64_t hash = cadre_world_hash(s->world);
    cadre_affine paused = hand_of(s, arm);
    for (int frame = 0; frame < 200; frame++) {
        show(s, 0.4f);
        cadre_affine hand = hand_of(s, arm);
        ck_assert(!memcmp(&hand, &paused, sizeof hand));
    }
    show(s, 0.41f);
    cadre_affine resumed = hand_of(s, arm);
    float moved = cadre_distance(cadre_affine_column(&resumed, 3), cadre_affine_column(&paused, 3));
    ck_assert(moved > 0 && moved < 0.01f);
    ck_assert_uint_eq(cadre_world_hash(s->world), hash);
    fixture_close(s);
}

START_TEST(a_month_old_world_blends_as_a_new_one_does) {
    fixture *worlds[] = {fixture_open((fixture_options){0}),
                         fixture_open((fixture_options){.tick = 38880000})};
    cadre_entity arm;
    for (int w = 0; w < 2; w++) {
        arm = add_puppet(worlds[w], "arm", V(0, 0, -300), (puppet){{1, 0, 0}, {0, 2, 0}, 1, 0});
        start(worlds[w]);
    }
    for (int frame = 0; frame < 120; frame++) {
        cadre_affine hands[2];
        for (int w = 0; w < 2; w++) {
            if (frame % 3 == 0) {
                tick(worlds[w]);
            }
            show(worlds[w], (float)(frame % 3) / 3);
            hands[w] = hand_of(worlds[w], arm);
        }
        ck_assert(!memcmp(&hands[0], &hands[1], sizeof *hands));
    }
    fixture_close(worlds[0]);
    fixture_close(worlds[1]);
}

START_TEST(a_correction_moves_nothing_at_once_and_then_fades) {
    fixture *s = fixture_open((fixture_options){0});
    cadre_entity mover = add_puppet(s, NULL, V(0, 0, 0), (puppet){.velocity = {3, 0, 0}});
    start(s);
    tick(s);
    show(s, 0.5f);
    cadre_vec3 last = position_of(s, mover);
    cadre_quat turned = cadre_quat_about(V(0, 1, 0), 1);
    edit(s, mover).positions->y = 1;
    *edit(s, mover).rotations = turned;
    assert_ok(cadre_world_sync(s->world, CADRE_SYNC_CORRECTION, &error));
    show(s, 0.5f);
    assert_near(position_of(s, mover), last, 1e-6f);
    ck_assert_float_le(degrees_between(drawn(s, mover).transform.rotation, cadre_quat_identity()),
                       1e-3f);
    for (int frame = 0; frame < 4 * 15; frame++) {
        if (frame % 4 == 0) {
            tick(s);
        }
        show(s, (float)(frame % 4) / 4);
        cadre_vec3 now = position_of(s, mover);
        ck_assert_float_eq_tol(now.x, 3 * (float)s->shown_ticks * TICK, 1e-5f);
        ck_assert(now.y >= last.y && now.y - last.y < 0.15f);
        last = now;
    }
    ck_assert_float_eq(last.y, 1);
    ck_assert_float_le(degrees_between(drawn(s, mover).transform.rotation, turned), 1e-3f);
    fixture_close(s);
}

START_TEST(a_correction_that_is_too_far_to_glide_is_a_jump) {
    fixture *s = fixture_open((fixture_options){0});
    cadre_entity mover = add_puppet(s, NULL, V(0, 0, 0), (puppet){0});
    start(s);
    tick(s);
    *edit(s, mover).positions = V(0, 0, -100);
    assert_ok(cadre_world_sync(s->world, CADRE_SYNC_CORRECTION, &error));
    show(s, 0.1f);
    assert_near(position_of(s, mover), V(0, 0, -100), 0);
    fixture_close(s);
}

START_TEST(a_lost_entity_does_not_spoil_the_frame) {
    fixture *s = fixture_open((fixture_options){.shadow_size = 1024});
    s->views[0].camera = NULL;
    cadre_entity sound = add_puppet(s, NULL, V(0, 0, 0), (puppet){0});
    cadre_entity lost = add_puppet(s, "rock", V(NAN, INFINITY, 0), (puppet){0});
    start(s);
    show(s, 0.5f);
    ck_assert(is_drawn_in(s, 0, sound) && !is_drawn_in(s, 0, lost));
    ck_assert(isfinite(cadre_length(s->frame->views[0]->shadow_camera.position)));
    fixture_close(s);
}

START_TEST(threads_do_not_change_the_frame) {
    fixture *worlds[] = {fixture_open((fixture_options){0}),
                         fixture_open((fixture_options){.threads = 4})};
    for (int w = 0; w < 2; w++) {
        for (int i = 0; i < 9000; i++) {
            add_puppet(worlds[w], i % 9 ? NULL : "arm", V(0, 0, (float)-i / 10),
                       (puppet){{1, 0, 0}, {0, 2, 0}, 1, (float)i});
        }
        start(worlds[w]);
        for (int n = 0; n < 5; n++) {
            tick(worlds[w]);
            show(worlds[w], 0.3f);
        }
    }
    const cadre_frame *one = worlds[0]->frame, *four = worlds[1]->frame;
    ck_assert(one->instance_count == 9000 && four->instance_count == 9000 &&
              one->bone_count == four->bone_count);
    ck_assert(!memcmp(one->instances, four->instances, 9000 * sizeof *one->instances));
    ck_assert(!memcmp(one->bones, four->bones, one->bone_count * sizeof *one->bones));
    fixture_close(worlds[0]);
    fixture_close(worlds[1]);
}

void add_interpolation_tests(Suite *suite) {
    add_loop_test(suite, frames_show_the_way_from_the_previous_tick_to_the_current, 2);
    add_test(suite, an_entity_that_stops_stays_where_it_stopped);
    add_test(suite, a_spawn_is_shown_where_it_was_placed_and_already_posed);
    add_test(suite, a_snap_lasts_for_one_tick);
    add_test(suite, a_restored_world_is_shown_at_once);
    add_test(suite, what_did_not_change_costs_one_comparison);
    add_test(suite, only_the_seen_are_interpolated_and_once_for_all_passes);
    add_test(suite, a_shell_is_drawn_between_two_ticks_that_are_out_of_view);
    add_test(suite, paused_frames_are_identical_and_the_hash_is_untouched);
    add_test(suite, a_month_old_world_blends_as_a_new_one_does);
    add_test(suite, a_correction_moves_nothing_at_once_and_then_fades);
    add_test(suite, a_correction_that_is_too_far_to_glide_is_a_jump);
    add_test(suite, a_lost_entity_does_not_spoil_the_frame);
    add_test(suite, threads_do_not_change_the_frame);
}
