// The fixed clock, against integer arithmetic.
#include "harness.h"

#include <game/clock.h>

#define FIFTEENTH_NS 66666667
#define NO_LIMIT UINT64_MAX
#define MS UINT64_C(1000000)

START_TEST(thirty_fps_is_exactly_two_frames_a_tick) {
    cadre_clock clock = cadre_clock_start(15, 0, FIFTEENTH_NS);
    double remainder = 0;
    uint32_t wrong = 0;
    for (uint32_t frame = 1; frame <= 30 * 3600 * 24; frame++) {
        uint32_t due =
            cadre_clock_advance(&clock, cadre_virtual_frame_ns(30, &remainder), NO_LIMIT);
        wrong += due != (frame % 2 == 0);
        wrong += due == 0 && cadre_clock_frames_to_spare(&clock) != 0;
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_uint_eq(cadre_clock_ns(&clock), 24 * 3600 * CADRE_NS_PER_SECOND);
}
END_TEST

START_TEST(the_tick_is_the_floor_of_time_times_rate_at_every_rate) {
    const uint32_t frame_rates[] = {15, 25, 30, 60, 144, 239, 512};
    uint32_t wrong = 0;
    for (uint32_t rate = 1; rate <= 240; rate++) {
        for (uint32_t i = 0; i < CADRE_COUNT(frame_rates); i++) {
            cadre_clock clock = cadre_clock_start(rate, 0, FIFTEENTH_NS);
            double remainder = 0;
            uint64_t updates = 0;
            for (uint64_t frame = 1; frame <= 2000; frame++) {
                uint64_t ns = cadre_virtual_frame_ns(frame_rates[i], &remainder);
                updates += cadre_clock_advance(&clock, ns, NO_LIMIT);
                wrong += updates != frame * rate / frame_rates[i] || clock.tick != updates;
            }
        }
    }
    ck_assert_uint_eq(wrong, 0);
}
END_TEST

START_TEST(an_hour_long_frame_is_one_update_and_leaves_no_debt) {
    cadre_clock clock = cadre_clock_start(15, 0, FIFTEENTH_NS);
    cadre_clock_advance(&clock, 20 * MS, NO_LIMIT);
    ck_assert_uint_eq(cadre_clock_advance(&clock, 3600 * CADRE_NS_PER_SECOND, NO_LIMIT), 1);
    ck_assert_uint_eq(cadre_clock_advance(&clock, UINT64_MAX, NO_LIMIT), 1);
    for (int frame = 0; frame < 100; frame++) {
        ck_assert_uint_eq(cadre_clock_advance(&clock, 200 * MS, NO_LIMIT), 1);
        ck_assert_float_eq(cadre_clock_blend(&clock), 0.3f);
    }
    double remainder = 0;
    uint32_t updates = 0;
    for (int frame = 0; frame < 60; frame++) {
        updates += cadre_clock_advance(&clock, cadre_virtual_frame_ns(60, &remainder), NO_LIMIT);
    }
    ck_assert_uint_eq(updates, 15);
}
END_TEST

START_TEST(no_frame_runs_two_updates_even_from_just_before_a_boundary) {
    for (uint64_t short_by = 1; short_by < 40; short_by++) {
        for (uint64_t ns = FIFTEENTH_NS - 2; ns < FIFTEENTH_NS + 3; ns++) {
            cadre_clock clock = cadre_clock_start(15, 0, FIFTEENTH_NS);
            clock.phase = CADRE_CLOCK_TICK - short_by;
            ck_assert_uint_le(cadre_clock_advance(&clock, ns, NO_LIMIT), 1);
        }
    }
}
END_TEST

START_TEST(a_faster_tick_gets_as_many_updates_as_the_step_holds) {
    cadre_clock clock = cadre_clock_start(240, 0, FIFTEENTH_NS);
    ck_assert_uint_eq(cadre_clock_advance(&clock, CADRE_NS_PER_SECOND, NO_LIMIT), 16);
    ck_assert_uint_eq(cadre_clock_advance(&clock, CADRE_NS_PER_SECOND, 3), 3);
    ck_assert_uint_eq(cadre_clock_advance(&clock, CADRE_NS_PER_SECOND, 0), 0);
    ck_assert_uint_eq(clock.tick, 19);
    clock.max_frame_step_ns = 500 * MS;
    ck_assert_uint_eq(cadre_clock_advance(&clock, CADRE_NS_PER_SECOND, NO_LIMIT), 120);
}
END_TEST

START_TEST(blend_factors_after_thirty_days_are_those_of_the_start) {
    const uint64_t thirty_days = 38880000;
    cadre_clock young = cadre_clock_start(15, 0, FIFTEENTH_NS);
    cadre_clock old = cadre_clock_start(15, thirty_days, FIFTEENTH_NS);
    for (uint64_t frame = 0; frame < 500; frame++) {
        uint64_t ns = 4 * MS + frame * 7919 * 1009 % (26 * MS);
        ck_assert_uint_eq(cadre_clock_advance(&old, ns, NO_LIMIT),
                          cadre_clock_advance(&young, ns, NO_LIMIT));
        ck_assert_float_eq(cadre_clock_blend(&old), cadre_clock_blend(&young));
    }
    ck_assert_uint_eq(cadre_clock_ns(&old) - cadre_clock_ns(&young),
                      30 * 24 * 3600 * CADRE_NS_PER_SECOND);
}
END_TEST

START_TEST(a_pause_holds_the_blend_and_a_single_step_is_one_tick) {
    cadre_clock clock = cadre_clock_start(1, 0, FIFTEENTH_NS);
    cadre_clock_advance(&clock, 50 * MS, NO_LIMIT);
    clock.paused = true;
    for (int frame = 0; frame < 200; frame++) {
        ck_assert_uint_eq(cadre_clock_advance(&clock, 16 * MS, NO_LIMIT), 0);
    }
    clock.single_steps = 2;
    for (uint32_t frame = 0; frame < 4; frame++) {
        ck_assert_uint_eq(cadre_clock_advance(&clock, 16 * MS, NO_LIMIT), frame < 2);
        ck_assert_float_eq(cadre_clock_blend(&clock), 0.05f);
    }
    clock.paused = false;
    cadre_clock_advance(&clock, 10 * MS, NO_LIMIT);
    ck_assert_uint_eq(cadre_clock_ns(&clock), 2060 * MS);
}
END_TEST

START_TEST(the_time_scale_applies_before_the_limit) {
    cadre_clock clock = cadre_clock_start(15, 0, FIFTEENTH_NS);
    clock.scale = 0.1;
    for (int frame = 0; frame < 100; frame++) {
        cadre_clock_advance(&clock, 200 * MS, NO_LIMIT);
    }
    ck_assert_uint_eq(cadre_clock_ns(&clock), 2 * CADRE_NS_PER_SECOND);
    clock.scale = 8;
    ck_assert_uint_eq(cadre_clock_advance(&clock, 50 * MS, NO_LIMIT), 1);
}
END_TEST

void add_tests(Suite *suite) {
    add_test(suite, thirty_fps_is_exactly_two_frames_a_tick);
    add_test(suite, the_tick_is_the_floor_of_time_times_rate_at_every_rate);
    add_test(suite, an_hour_long_frame_is_one_update_and_leaves_no_debt);
    add_test(suite, no_frame_runs_two_updates_even_from_just_before_a_boundary);
    add_test(suite, a_faster_tick_gets_as_many_updates_as_the_step_holds);
    add_test(suite, blend_factors_after_thirty_days_are_those_of_the_start);
    add_test(suite, a_pause_holds_the_blend_and_a_single_step_is_one_tick);
    add_test(suite, the_time_scale_applies_before_the_limit);
}
