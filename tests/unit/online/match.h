// A server and its clients in one process, playing the game of tag_plugin.c over a simulated link.
#pragma once

#include "harness.h"
#include "link.h"
#include "tag.h"

#include <game/client.h>
#include <game/server.h>

/// The slots of the game's actions.
enum {
    FIRE,
    LOOK,
    SPRAY,
    STEER,
};

/// Changes a player's input for a tick. It is as the last tick left it, but for its commands.
typedef void hands(uint64_t tick, cadre_input *input);

typedef struct machine {
    cadre_game *game;
    cadre_world *world;
    tag_context *tag;
    char log[4096];
    uint64_t bytes, most_bytes; ///< That its registry has allocated.
} machine;

typedef struct visitor {
    machine at;
    cadre_play *play;
    cadre_client *client;
    link_end *end;
    cadre_driver driver; ///< On top of the client's.
    hands *hands;
    cadre_input input;
    bool frozen; ///< It plays no frames.
    bool done;
    cadre_error failure;
} visitor;

typedef struct match_options {
    uint32_t runners; ///< 2 by default.
    uint32_t players;
    uint64_t ticks;
    uint32_t tick_rate, fps; ///< 15 and 30.
    double round_trip, jitter, loss;
    const char *more_entities; ///< Each after a comma.
} match_options;

typedef struct match {
    match_options options;
    simulated_link link;
    machine at;
    cadre_server *server;
    visitor visitors[MAX_LINK_ENDS];
    uint32_t visitor_count;
} match;

match *match_open(match_options options);
void match_close(match *played);

/// Null hands leave it to the bot.
visitor *match_join(match *played, hands *chosen, const uint32_t *seat);
visitor *match_watch(match *played);

/// Lets one frame's time pass for everyone.
void match_step(match *played);
void match_pass(match *played, double seconds);
void match_run_to(match *played, uint64_t server_tick);

/// Plays to the end, and asserts that whoever is still there has the server's tick and hash.
void match_finish(match *played);

void idle_hands(uint64_t tick, cadre_input *input);
void add_call(cadre_input *input, uint8_t amount);

uint64_t tick_of(const machine *at);
uint32_t players_of(const machine *at);
int64_t counter_of(const machine *at, const char *name);
float x_of(const machine *at, uint32_t runner);

#define assert_holds(text, words)                                                                  \
    ck_assert_msg(strstr(text, words), "no \"%s\" in: %s", words, text)

void add_desync_tests(Suite *suite);
void add_event_tests(Suite *suite);
void add_table_tests(Suite *suite);
void add_guard_tests(Suite *suite);
void add_mishap_tests(Suite *suite);
void add_seat_tests(Suite *suite);
