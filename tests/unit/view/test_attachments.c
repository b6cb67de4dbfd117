// Entities that follow others, and the boxes that must hold everything through a step.
#include "fixture.h"

static void attach(fixture *s, cadre_entity child, cadre_entity parent, const char *joint,
                   cadre_vec3 offset) {
    ck_assert(cadre_attach(editor(s), child,
                           (cadre_attachment){parent, cadre_name_of(joint), .position = offset}));
}

/// Sees only a centimetre around a point.
static cadre_camera pinhole_at(cadre_vec3 point) {
    return (cadre_camera){
        point, {0, 0, 0, 1}, .height = 0.005f, .near_plane = -0.005f, .far_plane = 0.005f};
}

START_TEST(a_gun_is_on_the_drawn_bone_in_every_frame) {
    fixture *s = fixture_open((fixture_options){0});
    s->cameras[0] = camera_at(V(0, 0, _i ? 100 : 10));
    cadre_entity gun = add_puppet(s, NULL, V(0, 0, 0), (puppet){0});
    cadre_entity arm =
        add_puppet(s, "arm", V(0, 0, 0), (puppet){.spin = {0, 1, 0}, .clip_speed = _i ? 1 : 15.1f});
    attach(s, gun, arm, "hand", V(0, 0, 0));
    start(s);
    for (int frame = 0; frame < 100; frame++) {
        if (frame % 5 == 0) {
            tick(s);
        }
        show(s, (float)(frame % 5) / 5);
        cadre_affine hand = hand_of(s, arm);
        const cadre_affine *held = &instance_of(s, gun)->world;
        assert_near(cadre_affine_column(held, 3), cadre_affine_column(&hand, 3), 1e-5f);
        assert_near(cadre_affine_column(held, 0), cadre_normalize(cadre_affine_column(&hand, 0)),
                    1e-4f);
    }
    ck_assert_uint_eq(drawn(s, arm).lod, _i ? 4 : 1);
    fixture_close(s);
}

START_TEST(a_scope_is_the_same_in_every_spawn_order_with_its_parents_culled) {
    enum {
        VEHICLE,
        RIDER,
        GUN,
        SCOPE
    };
    fixture *s = fixture_open((fixture_options){0});
    int left[] = {VEHICLE, RIDER, GUN, SCOPE};
    cadre_entity chain[4];
    for (int count = 4, order = _i; count > 0; order /= count--) {
        int next = left[order % count];
        left[order % count] = left[count - 1];
        puppet motion = {.velocity = {0, next == VEHICLE ? 15 : 0, 0}, .clip_speed = next == RIDER};
        chain[next] = add_puppet(s, next == RIDER ? "arm" : NULL, V(200, 0, 0), motion);
    }
    attach(s, chain[SCOPE], chain[GUN], NULL, V(-200, 0, 0));
    attach(s, chain[GUN], chain[RIDER], "hand", V(0, 0, 0));
    attach(s, chain[RIDER], chain[VEHICLE], NULL, V(0, 1, 0));
    ck_assert(!cadre_attach(editor(s), chain[VEHICLE], (cadre_attachment){.parent = chain[SCOPE]}));
    start(s);
    tick(s);
    show(s, 0.5f);
    // Half way along its chord, the hand has turned by half a tick's angle.
    float angle = CADRE_TAU * TICK / ARM_PERIOD / 2;
    float along = ARM_LENGTH * cosf(angle) - 200;
    assert_near(drawn(s, chain[SCOPE]).transform.position,
                V(200 + along * cosf(angle), 1.5f + along * sinf(angle), 0), 0.01f);
    ck_assert_uint_eq(s->view.drawn_count(s->view.self, 0), 1);
    fixture_close(s);
}

START_TEST(a_long_chain_is_followed_to_its_end) {
    enum {
        LINKS = 2000
    };
    fixture *s = fixture_open((fixture_options){0});
    cadre_entity last = add_puppet(s, NULL, V(0, 0, 0), (puppet){0});
    cadre_entity child = last;
    for (int i = 0; i < LINKS; i++) {
        cadre_entity parent = add_puppet(s, NULL, V(0, 0, LINKS), (puppet){.velocity = {15, 0, 0}});
        attach(s, child, parent, NULL, V(0, 0, -1));
        child = parent;
    }
    start(s);
    tick(s);
    show(s, 0.25f);
    assert_near(drawn(s, last).transform.position, V(0.25f, 0, 0), 1e-4f);
    ck_assert_uint_le(s->view.drawn_count(s->view.self, 0), 25);
    fixture_close(s);
}

/// Far away the drawn hand lags well behind the simulated one.
START_TEST(a_gun_never_jumps_when_dropped_picked_up_or_passed_on) {
    fixture *s = fixture_open((fixture_options){0});
    s->cameras[0] = camera_at(V(50, 0, _i ? 200 : 20));
    cadre_entity arm =
        add_puppet(s, "arm", V(50, 0, 0), (puppet){.velocity = {1, 0, 0}, .clip_speed = 1});
    cadre_entity other = add_puppet(s, "arm", V(52, 0, 0), (puppet){.clip_speed = -1});
    cadre_entity gun = add_puppet(s, NULL, V(0, 0, 0), (puppet){0});
    attach(s, gun, arm, "hand", V(0, 0, 0));
    start(s);
    show(s, 1);
    cadre_vec3 last = drawn(s, gun).transform.position;
    for (int n = 0; n < 70; n++) {
        if (n == 30) {
            cadre_detach(editor(s), gun);
        } else if (n == 40 || n == 45 || n == 50) {
            attach(s, gun, n == 50 ? other : arm, "hand", V(0, n == 45, 0));
        } else if (n == 60) {
            cadre_destroy(editor(s), other);
        }
        tick(s);
        for (int frame = 0; frame <= 20; frame++) {
            show(s, (float)frame / 20);
            assert_near(drawn(s, gun).transform.position, last, frame ? 0.4f : 1e-3f);
            last = drawn(s, gun).transform.position;
        }
    }
    assert_near(last, *edit(s, gun).positions, 1e-5f);
    fixture_close(s);
}

START_TEST(a_teleport_takes_the_gun_and_the_follow_camera_along) {
    fixture *s = fixture_open((fixture_options){0});
    cadre_entity gun = add_puppet(s, NULL, V(0, 0, 0), (puppet){0});
    cadre_entity soldier = add_puppet(s, "arm", V(0, 0, 0), (puppet){.clip_speed = 1});
    add_camera(s, 0, V(0, 0, 10), soldier);
    attach(s, gun, soldier, "hand", V(0, 0, 0));
    s->request.view_count = 2;
    s->cameras[1] = camera_at(V(250, 0, 50));
    start(s);
    tick(s);
    show(s, 0.5f);
    *edit(s, soldier).positions = V(500, 0, 0);
    cadre_snap(editor(s), soldier);
    tick(s);
    for (int frame = 0; frame < 4; frame++) {
        show(s, (float)frame / 4);
        assert_near(s->frame->views[0]->camera.position, V(500, 0, 10), 0);
        assert_near(drawn(s, soldier).transform.position, V(500, 0, 0), 0);
        assert_near(drawn(s, gun).transform.position, *edit(s, gun).positions, 1e-3f);
        ck_assert_uint_eq(s->view.drawn_count(s->view.self, 1), 0);
    }
    fixture_close(s);
}

static void disturb(fixture *s, cadre_random *random, const cadre_entity *arms, uint32_t which) {
    cadre_batch one = edit(s, arms[which]);
    puppet *motion = one.states;
    uint32_t choice = cadre_random_below(random, 12);
    if (choice == 0) {
        *motion = (puppet){.velocity = random_vector(random, 10), .clip_speed = 5};
        motion->spin = random_vector(random, 25);
    } else if (choice == 1) {
        *motion = (puppet){.spin = {0, 0, 40}};
    } else if (choice == 2) {
        *one.scales = random_vector(random, 2);
    } else if (choice == 3) {
        cadre_detach(editor(s), arms[which]);
    } else if (choice < 6 && which) {
        attach(s, arms[which], arms[which - 1], choice == 4 ? "hand" : NULL,
               random_vector(random, 4));
    } else if (choice == 6) {
        *motion = (puppet){0};
    }
}

/// A second game view peeps at each corner where the first has drawn it, and must find its owner.
START_TEST(bounds_hold_every_vertex_through_the_whole_step) {
    enum {
        ARMS = 3
    };
    fixture *s = fixture_open((fixture_options){0});
    cadre_random random = {(uint64_t)_i};
    s->cameras[0] = (cadre_camera){
        .rotation = {0, 0, 0, 1}, .height = 150, .near_plane = -500, .far_plane = 500};
    cadre_entity arms[ARMS];
    for (int i = 0; i < ARMS; i++) {
        arms[i] = add_puppet(s, "arm", V(0, 0, 0), (puppet){0});
    }
    start(s);
    for (int n = 0; n < 60; n++) {
        for (uint32_t i = 0; i < ARMS; i++) {
            disturb(s, &random, arms, i);
        }
        tick(s);
        for (uint32_t probe = 0; probe < 3 * ARMS * 8; probe++) {
            float blend = 0.1f + 0.4f * (float)(int)(probe / (ARMS * 8));
            cadre_entity arm = arms[probe / 8 % ARMS];
            if (probe % (ARMS * 8) == 0) {
                s->request.view_count = 1;
                show(s, blend);
            }
            const cadre_instance *instance = instance_of(s, arm);
            cadre_vec3 posed =
                cadre_affine_point(&s->frame->bones[instance->first_bone], arm_corner(probe % 8));
            s->cameras[1] = pinhole_at(cadre_affine_point(&instance->world, posed));
            s->request.view_count = 2;
            show(s, blend);
            ck_assert_msg(is_drawn_in(s, 1, arm), "arm %u is culled at tick %g", arm.index,
                          s->shown_ticks);
        }
    }
    fixture_close(s);
}

START_TEST(a_box_shrinks_again_when_its_entity_stops) {
    fixture *s = fixture_open((fixture_options){0});
    cadre_entity mover = add_puppet(s, NULL, V(0, 0, 0), (puppet){.velocity = {150, 0, 0}});
    cadre_entity rider = add_puppet(s, NULL, V(0, 0, 0), (puppet){0});
    attach(s, rider, mover, NULL, V(0, 0.2f, 0));
    s->cameras[0] = pinhole_at(V(5, 0, 0));
    s->request.options = CADRE_VIEW_BOUNDS;
    start(s);
    tick(s);
    show(s, 0);
    ck_assert_uint_eq(s->frame->views[0]->line_count, 2 * 12);
    assert_near(s->frame->views[0]->lines[0].from, V(-0.5f, -0.5f, -0.5f), 1e-5f);
    assert_near(s->frame->views[0]->lines[0].to, V(10.5f, -0.5f, -0.5f), 1e-5f);
    *(puppet *)edit(s, mover).states = (puppet){0};
    tick(s);
    show(s, 0);
    ck_assert_uint_eq(s->view.drawn_count(s->view.self, 0), 0);
    uint64_t updates = counters(s).bounds_updates;
    tick(s);
    ck_assert_uint_eq(counters(s).bounds_updates, updates);
    fixture_close(s);
}

START_TEST(a_box_holds_a_child_on_a_joint_that_lags_by_n_ticks) {
    fixture *s = fixture_open((fixture_options){0});
    s->cameras[0] = camera_at(V(0, 0, 200));
    cadre_entity piston = add_puppet(s, "piston", V(0, 0, 0), (puppet){.clip_speed = 1});
    cadre_entity gun = add_puppet(s, NULL, V(0, 0, 0), (puppet){0});
    attach(s, gun, piston, "hand", V(0, 0, 0));
    start(s);
    for (int n = 0; n < 45; n++) {
        tick(s);
        s->request.view_count = 1;
        show(s, 0.5f);
        s->cameras[1] = pinhole_at(drawn(s, gun).transform.position);
        s->request.view_count = 2;
        show(s, 0.5f);
        ck_assert(is_drawn_in(s, 1, gun));
    }
    ck_assert_float_gt(drawn(s, gun).transform.position.x, edit(s, gun).positions->x + 2);
    fixture_close(s);
}

START_TEST(what_is_dropped_without_moving_gets_a_box_of_its_own) {
    fixture *s = fixture_open((fixture_options){0});
    s->cameras[0] = pinhole_at(V(0, 1, 0));
    cadre_entity arm = add_puppet(s, "arm", V(0, 0, 0), (puppet){0});
    cadre_entity gun = add_puppet(s, NULL, V(0, 0, 0), (puppet){0});
    attach(s, gun, arm, "hand", V(0, 0, 0));
    start(s);
    tick(s);
    show(s, 0);
    ck_assert(is_drawn_in(s, 0, gun));
    cadre_detach(editor(s), gun);
    tick(s);
    show(s, 0);
    ck_assert(!is_drawn_in(s, 0, gun));
    fixture_close(s);
}

void add_attachment_tests(Suite *suite) {
    add_test(suite, a_box_holds_a_child_on_a_joint_that_lags_by_n_ticks);
    add_test(suite, what_is_dropped_without_moving_gets_a_box_of_its_own);
    add_loop_test(suite, a_gun_is_on_the_drawn_bone_in_every_frame, 2);
    add_loop_test(suite, a_scope_is_the_same_in_every_spawn_order_with_its_parents_culled, 24);
    add_loop_test(suite, a_gun_never_jumps_when_dropped_picked_up_or_passed_on, 2);
    add_loop_test(suite, bounds_hold_every_vertex_through_the_whole_step, 8);
    add_test(suite, a_long_chain_is_followed_to_its_end);
    add_test(suite, a_teleport_takes_the_gun_and_the_follow_camera_along);
    add_test(suite, a_box_shrinks_again_when_its_entity_stops);
}
