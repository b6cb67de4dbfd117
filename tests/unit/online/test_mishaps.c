// Everything that can go wrong short of a lost connection, at random and at once.
#include "match.h"

enum {
    SEEDS = 6,
    CLIENTS = 3,
    TROUBLED_SECONDS = 40,
    CALM_SECONDS = 45,
};

/// Called once a second. `seconds_left` are those of a cut or a freeze, and then of a rest.
static void make_trouble(cadre_random *random, visitor *victim, uint32_t *seconds_left,
                         bool may_begin) {
    if (*seconds_left > 0 && --*seconds_left > 0) {
        return;
    }
    if (victim->frozen || victim->end->cut) {
        victim->frozen = victim->end->cut = false;
        *seconds_left = 3; // Or two in a row would be too long a silence.
        return;
    }
    uint32_t kind = may_begin ? cadre_random_below(random, 8) : UINT32_MAX;
    victim->frozen = kind == 0;
    victim->end->cut = kind == 1;
    *seconds_left = kind <= 1 ? 1 + cadre_random_below(random, 7) : 0;
    if (kind == 2 || kind == 3) {
        victim->at.tag->glitch_tick = tick_of(&victim->at) + 1;
    }
    if (kind == 3) {
        link_hold_up(victim->end, cadre_random_below(random, 25));
    }
}

START_TEST(after_any_mishaps_everyone_is_back_in_step) {
    cadre_random random = {(uint64_t)_i};
    const uint32_t rates[] = {2, 15, 30}, rate = rates[_i % CADRE_COUNT(rates)];
    uint64_t ticks = (uint64_t)(TROUBLED_SECONDS + CALM_SECONDS) * rate;
    match *played =
        match_open((match_options){.players = 1,
                                   .ticks = ticks,
                                   .tick_rate = rate,
                                   .fps = 10 + cadre_random_below(&random, 30),
                                   .round_trip = cadre_random_between(&random, 0.1f, 0.6f),
                                   .jitter = 0.04,
                                   .loss = cadre_random_between(&random, 0, 0.3f)});
    match_join(played, NULL, NULL);
    match_run_to(played, 1);
    match_join(played, NULL, NULL);
    match_watch(played);
    match_pass(played, 3);
    uint32_t seconds_left[CLIENTS] = {0};
    for (uint32_t second = 0; tick_of(&played->at) < ticks - 2 * rate; second++) {
        for (uint32_t i = 0; i < CLIENTS; i++) {
            make_trouble(&random, &played->visitors[i], &seconds_left[i],
                         second < TROUBLED_SECONDS);
        }
        match_pass(played, 1);
    }
    for (uint32_t i = 0; i < CLIENTS; i++) {
        ck_assert_str_eq(played->visitors[i].failure.message, "");
        ck_assert_uint_ge(tick_of(&played->visitors[i].at) + 2 * rate, tick_of(&played->at));
    }
    ck_assert_uint_eq(players_of(&played->at), 3);
    ck_assert_uint_gt(cadre_server_count(played->server).repairs, 0);
    match_finish(played);
    match_close(played);
}
END_TEST

void add_mishap_tests(Suite *suite) {
    add_loop_test(suite, after_any_mishaps_everyone_is_back_in_step, SEEDS);
}
