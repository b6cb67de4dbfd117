// Bindings, and how device events become actions.
#include "bound_devices.h"

#include <game/clock.h>

#include <math.h>

#define UNITS_PER_RADIAN (32768 / M_PI)

static void change(devices *live, uint32_t pad, uint32_t control, float value) {
    devices_hear(live,
                 &(cadre_device_event){
                     .kind = CADRE_DEVICE_CONTROL, .control = control, .value = value, .pad = pad});
}

static void plug(devices *live, uint32_t kind, uint32_t pad, uint64_t identity) {
    devices_hear(live, &(cadre_device_event){.kind = kind, .pad = pad, .pad_identity = identity});
}

START_TEST(controls_have_their_usb_numbers) {
    const struct {
        const char *name;
        uint32_t number;
    } known[] = {
        {"key:a", 0x04},
        {"key:z", 0x1D},
        {"key:0", 0x27},
        {"key:backslash", 0x31},
        {"key:f12", 0x45},
        {"key:up", 0x52},
        {"key:keypad_0", 0x62},
        {"key:left_shift", 0xE1},
        {"key:right_alt", 0xE6},
        {"mouse:y", CADRE_MOUSE_Y},
        {"pad:right_trigger", CADRE_PAD_RIGHT_TRIGGER},
    };
    for (uint32_t i = 0; i < CADRE_COUNT(known); i++) {
        bound_action action = {.kind = CADRE_ACTION_AXIS};
        assert_ok(bindings_parse(&action, known[i].name, &error));
        ck_assert_uint_eq(action.bindings[0].control, known[i].number);
    }
}
END_TEST

START_TEST(a_binding_has_a_sign_and_a_scale) {
    bound_action action = {.kind = CADRE_ACTION_AXIS};
    assert_ok(bindings_parse(&action, "  -pad:left_x*0.25   key:d ", &error));
    ck_assert_uint_eq(action.count, 2);
    ck_assert_float_eq(action.bindings[0].scale, -0.25f);
    ck_assert_float_eq(action.bindings[1].scale, 1);
}
END_TEST

START_TEST(bad_bindings_are_explained) {
    bound_action action = {.kind = CADRE_ACTION_BUTTON};
    assert_refused(bindings_parse(&action, "key:spcae", &error), "did you mean \"key:space\"");
    assert_refused(bindings_parse(&action, "-", &error), "controls look like");
    assert_refused(bindings_parse(&action, "key:a*", &error), "expected a scale");
    assert_refused(bindings_parse(&action, "key:a*nan", &error), "expected a scale");
    assert_refused(bindings_parse(&action, "mouse:x", &error), "the mouse's motion");
    char many[256] = "";
    for (int i = 0; i <= MAX_BINDINGS; i++) {
        snprintf(many + strlen(many), sizeof many - strlen(many), "key:a ");
    }
    assert_refused(bindings_parse(&action, many, &error), "at most 16");
}
END_TEST

/// A tap of 8 ms, a hold of 10 ticks, and 16 steps of the mouse within one tick.
START_TEST(taps_holds_and_mouse_steps_count_once_at_any_frame_rate) {
    const double fps = (const double[]){10, 15, 30, 60, 144, 240}[_i];
    struct timed {
        double time;
        uint32_t control;
        float value;
    } events[20] = {{0.21, CADRE_KEY_SPACE, 1},
                    {0.218, CADRE_KEY_SPACE, 0},
                    {0.5, CADRE_KEY_SPACE, 1},
                    {0.5 + 10.0 / 15, CADRE_KEY_SPACE, 0}};
    for (int i = 0; i < 16; i++) {
        events[4 + i] = (struct timed){1.41 + i * 0.002, CADRE_MOUSE_X, 1};
    }
    devices live = bound_devices(1);
    cadre_clock clock = cadre_clock_start(15, 0, 66666667);
    cadre_input last = {0};
    uint32_t next = 0;
    uint32_t ticks_with_a_press = 0;
    double remainder = 0;
    for (int frame = 1; frame <= 2 * fps; frame++) {
        for (; next < CADRE_COUNT(events) && events[next].time <= frame / fps; next++) {
            change(&live, 0, events[next].control, events[next].value);
        }
        if (cadre_clock_advance(&clock, cadre_virtual_frame_ns(fps, &remainder), 1)) {
            cadre_input now = devices_take(&live, 0);
            ticks_with_a_press += now.presses[FIRE] != last.presses[FIRE];
            last = now;
        }
    }
    ck_assert_uint_eq(ticks_with_a_press, 2);
    ck_assert_uint_eq(last.presses[FIRE], 2);
    ck_assert_int_eq(last.values[FIRE], 0);
    ck_assert_int_eq(last.values[YAW], lround(-16 * 0.0025 * UNITS_PER_RADIAN));
}
END_TEST

START_TEST(a_tap_moves_an_axis_for_one_tick_and_a_hold_no_longer_than_it_lasts) {
    devices live = bound_devices(1);
    change(&live, 0, CADRE_KEY_LETTER('s'), 1);
    change(&live, 0, CADRE_KEY_LETTER('s'), 0);
    ck_assert_int_eq(devices_take(&live, 0).values[MOVE], -CADRE_ACTION_FULL);
    ck_assert_int_eq(devices_take(&live, 0).values[MOVE], 0);
    change(&live, 0, CADRE_KEY_LETTER('w'), 1);
    devices_take(&live, 0);
    ck_assert_int_eq(devices_take(&live, 0).values[MOVE], CADRE_ACTION_FULL);
    change(&live, 0, CADRE_KEY_LETTER('w'), 0);
    ck_assert_int_eq(devices_take(&live, 0).values[MOVE], 0);
}
END_TEST

START_TEST(a_second_control_of_a_held_button_is_no_second_press) {
    devices live = bound_devices(1);
    plug(&live, CADRE_DEVICE_PAD_ADDED, 1, 7);
    change(&live, 0, CADRE_KEY_SPACE, 1);
    change(&live, 1, CADRE_PAD_RIGHT_TRIGGER, 0.9f);
    change(&live, 0, CADRE_KEY_SPACE, 0);
    ck_assert_uint_eq(devices_take(&live, 0).presses[FIRE], 1);
    ck_assert_int_eq(devices_take(&live, 0).values[FIRE], CADRE_ACTION_FULL);
}
END_TEST

START_TEST(a_stick_at_rest_does_nothing_and_a_tilt_rises_from_the_dead_zone) {
    devices live = bound_devices(1);
    plug(&live, CADRE_DEVICE_PAD_ADDED, 1, 7);
    change(&live, 1, CADRE_PAD_LEFT_X, -0.265f);
    change(&live, 1, CADRE_PAD_LEFT_Y, 0.265f);
    ck_assert_int_eq(devices_take(&live, 0).values[MOVE], 0);
    // A tilt of 0.75 is half way from this dead zone to the rim, where 0.8 of it is upwards.
    live.table.dead_zone = 0.4f;
    change(&live, 1, CADRE_PAD_LEFT_X, 0.45f);
    change(&live, 1, CADRE_PAD_LEFT_Y, 0.6f);
    ck_assert_int_eq(devices_take(&live, 0).values[MOVE], lround(0.5 * 0.8 * CADRE_ACTION_FULL));
}
END_TEST

START_TEST(a_stick_turns_by_rate_and_pitch_stops_at_the_pole) {
    devices live = bound_devices(1);
    plug(&live, CADRE_DEVICE_PAD_ADDED, 1, 7);
    change(&live, 1, CADRE_PAD_RIGHT_X, 1);
    for (int frame = 0; frame < 288; frame++) {
        devices_pass_time(&live, 1.0 / 144);
    }
    ck_assert_int_eq(devices_take(&live, 0).values[YAW], lround((2 * M_PI - 6) * UNITS_PER_RADIAN));
    change(&live, 0, CADRE_MOUSE_Y, 5000);
    change(&live, 0, CADRE_MOUSE_Y, -100);
    ck_assert_int_eq(devices_take(&live, 0).values[PITCH],
                     lround((M_PI / 2 - 0.25) * UNITS_PER_RADIAN));
}
END_TEST

START_TEST(losing_the_focus_releases_everything_but_keeps_the_look) {
    devices live = bound_devices(1);
    change(&live, 0, CADRE_KEY_SPACE, 1);
    change(&live, 0, CADRE_KEY_LETTER('w'), 1);
    change(&live, 0, CADRE_MOUSE_X, -400);
    devices_take(&live, 0);
    devices_hear(&live, &(cadre_device_event){.kind = CADRE_DEVICE_FOCUS_LOST});
    cadre_input input = devices_take(&live, 0);
    ck_assert_int_eq(input.values[FIRE], 0);
    ck_assert_int_eq(input.values[MOVE], 0);
    ck_assert_int_eq(input.values[YAW], lround(UNITS_PER_RADIAN));
}
END_TEST

START_TEST(pads_go_to_those_without_a_keyboard_first_and_come_back_to_their_own) {
    devices live = bound_devices(3);
    for (uint32_t pad = 1; pad <= 4; pad++) {
        plug(&live, CADRE_DEVICE_PAD_ADDED, pad, pad * 10);
    }
    ck_assert(live.players[1].pad == 1 && live.players[2].pad == 2 && live.players[0].pad == 3);
    plug(&live, CADRE_DEVICE_PAD_REMOVED, 1, 10);
    plug(&live, CADRE_DEVICE_PAD_REMOVED, 2, 20);
    change(&live, 4, CADRE_PAD_LEFT_X, 0.1f);
    plug(&live, CADRE_DEVICE_PAD_ADDED, 5, 20);
    ck_assert(live.players[1].pad == 0 && live.players[2].pad == 5 && live.players[0].pad == 3);
    change(&live, 4, CADRE_PAD_START, 1);
    ck_assert_uint_eq(live.players[1].pad, 4);
}
END_TEST

START_TEST(a_lone_player_may_pick_up_any_pad) {
    devices live = bound_devices(1);
    plug(&live, CADRE_DEVICE_PAD_ADDED, 1, 10);
    plug(&live, CADRE_DEVICE_PAD_ADDED, 2, 20);
    change(&live, 1, CADRE_PAD_LEFT_Y, 1);
    change(&live, 2, CADRE_PAD_LEFT_Y, -0.265f);
    ck_assert_int_eq(devices_take(&live, 0).values[MOVE], CADRE_ACTION_FULL);
    change(&live, 2, CADRE_PAD_A, 1);
    cadre_input input = devices_take(&live, 0);
    ck_assert_uint_eq(input.presses[FIRE], 1);
    ck_assert_int_eq(input.values[MOVE], 0);
}
END_TEST

static const input_gate closed_gates[] = {GATE_PAUSE, GATE_MENU_PAUSE, GATE_MODAL};

static void tap(devices *live, uint32_t control) {
    change(live, 0, control, 1);
    change(live, 0, control, 0);
}

static void open_gate_later(devices *live) {
    for (int frame = 0; frame < 3; frame++) {
        devices_pass_time(live, 0.1);
        devices_end_frame(live);
    }
    devices_set_gate(live, 0, GATE_OPEN);
}

START_TEST(what_is_done_in_a_pause_or_a_menu_reaches_view_code_alone) {
    devices live = bound_devices(1);
    plug(&live, CADRE_DEVICE_PAD_ADDED, 1, 7);
    devices_set_gate(&live, 0, closed_gates[_i]);
    tap(&live, CADRE_KEY_SPACE);
    tap(&live, CADRE_MOUSE_WHEEL_UP);
    tap(&live, CADRE_KEY_LETTER('w'));
    change(&live, 0, CADRE_MOUSE_X, 50);
    change(&live, 1, CADRE_PAD_RIGHT_Y, 1);
    ck_assert_uint_eq(devices_show(&live, 0).presses[FIRE], 2);
    open_gate_later(&live);
    cadre_input input = devices_take(&live, 0);
    ck_assert_uint_eq(input.presses[FIRE], 0);
    ck_assert_mem_eq(input.values, (cadre_input){0}.values, sizeof input.values);
}
END_TEST

START_TEST(after_a_pause_or_a_menu_the_game_gets_what_is_held_then) {
    devices live = bound_devices(1);
    change(&live, 0, CADRE_KEY_SPACE, 1);
    change(&live, 0, CADRE_KEY_LETTER('w'), 1);
    devices_take(&live, 0);
    devices_set_gate(&live, 0, closed_gates[_i]);
    change(&live, 0, CADRE_KEY_LETTER('w'), 0);
    change(&live, 0, CADRE_KEY_LETTER('s'), 1);
    open_gate_later(&live);
    cadre_input input = devices_take(&live, 0);
    ck_assert_int_eq(input.values[MOVE], -CADRE_ACTION_FULL);
    ck_assert_int_eq(input.values[FIRE], CADRE_ACTION_FULL);
    ck_assert_uint_eq(input.presses[FIRE], 1);
}
END_TEST

START_TEST(the_key_that_closes_a_menu_does_nothing_until_it_is_pressed_again) {
    devices live = bound_devices(1);
    devices_set_gate(&live, 0, GATE_MODAL);
    change(&live, 0, CADRE_KEY_SPACE, 1);
    devices_end_frame(&live);
    devices_set_gate(&live, 0, GATE_OPEN);
    ck_assert_int_eq(devices_take(&live, 0).values[FIRE], 0);
    change(&live, 0, CADRE_KEY_SPACE, 0);
    tap(&live, CADRE_KEY_SPACE);
    ck_assert_uint_eq(devices_take(&live, 0).presses[FIRE], 1);
}
END_TEST

START_TEST(a_tap_in_a_pause_counts_for_a_single_step) {
    devices live = bound_devices(1);
    devices_set_gate(&live, 0, GATE_PAUSE);
    tap(&live, CADRE_KEY_SPACE);
    ck_assert_uint_eq(devices_take(&live, 0).presses[FIRE], 1);
    ck_assert_uint_eq(devices_take(&live, 0).presses[FIRE], 1);
}
END_TEST

static const char *name_in_french(void *self, uint32_t key) {
    (void)self;
    return key == CADRE_KEY_LETTER('w') ? "z" : NULL;
}

START_TEST(bindings_are_shown_with_the_layouts_names) {
    char shown[64];
    bindings_rename_keys("key:s  -key:w*0.5 pad:a", &(cadre_platform){.name_key = name_in_french},
                         shown, sizeof shown);
    ck_assert_str_eq(shown, "key:s -key:z*0.5 pad:a");
}
END_TEST

void add_tests(Suite *suite) {
    add_test(suite, controls_have_their_usb_numbers);
    add_test(suite, a_binding_has_a_sign_and_a_scale);
    add_test(suite, bad_bindings_are_explained);
    add_loop_test(suite, taps_holds_and_mouse_steps_count_once_at_any_frame_rate, 6);
    add_test(suite, a_tap_moves_an_axis_for_one_tick_and_a_hold_no_longer_than_it_lasts);
    add_test(suite, a_second_control_of_a_held_button_is_no_second_press);
    add_test(suite, a_stick_at_rest_does_nothing_and_a_tilt_rises_from_the_dead_zone);
    add_test(suite, a_stick_turns_by_rate_and_pitch_stops_at_the_pole);
    add_test(suite, losing_the_focus_releases_everything_but_keeps_the_look);
    add_test(suite, pads_go_to_those_without_a_keyboard_first_and_come_back_to_their_own);
    add_test(suite, a_lone_player_may_pick_up_any_pad);
    add_loop_test(suite, what_is_done_in_a_pause_or_a_menu_reaches_view_code_alone, 3);
    add_loop_test(suite, after_a_pause_or_a_menu_the_game_gets_what_is_held_then, 3);
    add_test(suite, the_key_that_closes_a_menu_does_nothing_until_it_is_pressed_again);
    add_test(suite, a_tap_in_a_pause_counts_for_a_single_step);
    add_test(suite, bindings_are_shown_with_the_layouts_names);
}
