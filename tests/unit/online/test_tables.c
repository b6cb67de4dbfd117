// A plugin's keyed tables in a match, and states that are very large. The plugin has no code for
// any of this.
#include "match.h"

#define MEGABYTE (UINT64_C(1) << 20)
#define HOARD(keys) ",{\"type\": \"hoarder\", " keys "}"

static void fire_every_tenth_tick(uint64_t tick, cadre_input *input) {
    input->presses[FIRE] += tick % 10 == 0;
}

/// The runner's rows must be those of its last shots, which were in every tenth tick.
static void expect_shots(const machine *at, const char *runner, uint64_t fired) {
    const cadre_tick *editor = cadre_world_editor(at->world);
    cadre_cursor cursor = {.owner = cadre_find(editor, runner)};
    for (uint64_t number = fired - TAG_KEPT_SHOTS + 1; number <= fired; number++) {
        const tag_shot *row = at->tag->tables.next(editor, at->tag->shots, &cursor);
        ck_assert_ptr_nonnull(row);
        ck_assert_uint_eq(cursor.key, number);
        ck_assert_uint_eq(row->tick, 10 * number);
    }
    ck_assert_ptr_null(at->tag->tables.next(editor, at->tag->shots, &cursor));
}

START_TEST(rows_reach_a_late_joiner_and_follow_rollbacks) {
    match *played = match_open((match_options){.players = 2, .ticks = 105, .round_trip = 0.3});
    const visitor *guesser = match_join(played, idle_hands, &(uint32_t){0});
    match_join(played, fire_every_tenth_tick, &(uint32_t){1});
    match_run_to(played, 85);
    const visitor *late = match_watch(played);
    match_finish(played);
    ck_assert_uint_ge(cadre_client_count(guesser->client).rollbacks, 10);
    ck_assert_uint_eq(cadre_server_count(played->server).repairs, 0);
    expect_shots(&guesser->at, "runner1", 10);
    expect_shots(&late->at, "runner1", 10);
    match_close(played);
}
END_TEST

static const char *const flaws[] = {
    [TAG_CHANGED_ROW] = "tick: 91 against 90 on the server",
    [TAG_MISSING_ROW] = "shots",
    [TAG_EXTRA_ROW] = "shots",
};

START_TEST(a_row_that_differs_is_named_and_repaired) {
    match *played = match_open((match_options){.players = 1, .ticks = 115, .round_trip = 0.3});
    visitor *flawed = match_join(played, fire_every_tenth_tick, NULL);
    flawed->at.tag->glitch_tick = 95;
    flawed->at.tag->glitch = (tag_glitch)(TAG_CHANGED_ROW + _i);
    match_finish(played);
    assert_holds(flawed->at.log, "desync at tick 95: shots");
    assert_holds(flawed->at.log, flaws[flawed->at.tag->glitch]);
    ck_assert_uint_eq(cadre_client_count(flawed->client).repairs, 1);
    expect_shots(&flawed->at, "runner0", 11);
    match_close(played);
}
END_TEST

/// 4 MB change in each tick, so a second of guesses would take 240 MB, and the server's ticks more.
START_TEST(the_histories_of_both_ends_keep_to_their_budget) {
    match *played =
        match_open((match_options){.players = 1,
                                   .ticks = 90,
                                   .tick_rate = 60,
                                   .round_trip = 0.05,
                                   .more_entities = HOARD("\"rows\": 1000, \"restless\": true")});
    visitor *player = match_join(played, NULL, NULL);
    match_run_to(played, 2);
    player->end->cut = true;
    match_pass(played, 1);
    ck_assert_uint_ge(tick_of(&player->at), cadre_client_count(player->client).confirmed_tick + 60);
    player->end->cut = false;
    match_finish(played);
    ck_assert_uint_eq(cadre_client_count(player->client).repairs, 0);
    for (const machine *const *at = (const machine *[]){&played->at, &player->at, NULL}; *at;
         at++) {
        ck_assert_uint_gt((*at)->most_bytes, 50 * MEGABYTE);
        ck_assert_uint_lt((*at)->most_bytes, 150 * MEGABYTE);
    }
    match_close(played);
}
END_TEST

START_TEST(a_late_joiner_gets_a_state_that_is_larger_than_the_largest_message) {
    match *played = match_open((match_options){
        .ticks = 6, .tick_rate = 4, .round_trip = 0.1, .more_entities = HOARD("\"rows\": 4300")});
    match_run_to(played, 2);
    const visitor *late = match_watch(played);
    match_finish(played);
    ck_assert_uint_gt(late->end->bytes_received, CADRE_LARGE_MESSAGE);
    ck_assert_uint_le(late->end->largest_received, CADRE_LARGE_MESSAGE);
    match_close(played);
}
END_TEST

START_TEST(a_server_says_when_its_state_outgrows_what_can_be_sent) {
    const char *cause = "larger than the 256 MB that can be sent, with 257 MB in hoard";
    match *played = match_open(
        (match_options){.ticks = 9, .tick_rate = 1, .more_entities = HOARD("\"rows\": 65536")});
    match_run_to(played, 1);
    assert_holds(played->at.log, "from tick 1 nobody can join or be repaired");
    assert_holds(played->at.log, cause);
    const visitor *late = match_watch(played);
    match_pass(played, 0.3);
    assert_holds(late->failure.message, cause);

    cadre_error error;
    cadre_transport transport = link_server(&played->link);
    ck_assert(!cadre_server_open(played->at.game, &transport, &(cadre_server_options){0}, &error));
    assert_holds(error.message, cause);
    match_close(played);
}
END_TEST

void add_table_tests(Suite *suite) {
    add_test(suite, rows_reach_a_late_joiner_and_follow_rollbacks);
    add_loop_test(suite, a_row_that_differs_is_named_and_repaired, 3);
    add_test(suite, the_histories_of_both_ends_keep_to_their_budget);
    add_test(suite, a_late_joiner_gets_a_state_that_is_larger_than_the_largest_message);
    add_test(suite, a_server_says_when_its_state_outgrows_what_can_be_sent);
}
