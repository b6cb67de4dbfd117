// The client as a driver of the frame loop: hears the server and corrects the world before each
// frame, keeps the clock to the server's, and makes each tick from the local player's intent.
#include "bot.h"
#include "server_link.h"
#include "waiting_commands.h"

#include <game/client.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define SHORTEST_GAP_NS (CADRE_NS_PER_SECOND / 120)
#define REPEAT_GAP_NS (CADRE_NS_PER_SECOND / 40) ///< For intents that are not acknowledged.

/// A client that is this many seconds of ticks behind skips over them, rather than hurrying.
#define SKIP_SECONDS 2

/// A spectator that lacks a tick has stalled only once it is this far behind.
#define NOTICEABLE_SECONDS 0.5

struct cadre_client {
    cadre_driver driver;
    cadre_play *play;
    cadre_world *world;
    const cadre_host *host;
    server_link link;
    replica match;

    pace pace;
    uint64_t now_ns, before_ns; ///< When this frame began, and the one before it.
    uint64_t advanced_ns, next_frame_ns;
    bool waiting; ///< For the server's ticks.
    uint64_t stalls;

    uint8_t presses[CADRE_MAX_GAME_ACTIONS]; ///< The local controls' totals at the last intent.
    waiting_commands commands;
    bool has_bot;
    bot bot;
    char caption[160];
};

static double target_tick(const cadre_client *client) {
    double now = (double)(client->now_ns - client->link.opened_ns) / CADRE_NS_PER_SECOND;
    return pace_target(&client->pace, now, replica_has_player(&client->match)) * client->match.rate;
}

// Before each frame

static bool hear_server(cadre_client *client, cadre_error *error) {
    bool had_joined = client->match.joined;
    if (!server_link_hear(&client->link, &client->match, &client->pace, error)) {
        return false;
    }
    if (!had_joined && client->match.joined) {
        cadre_random of_match = {cadre_world_header_of(client->world)->seed};
        client->bot.random = cadre_random_branch(of_match, client->match.known.seat);
    }
    return true;
}

/// A headless game waits here, since nothing else keeps it to real time.
static bool wait_for_frame(cadre_client *client, cadre_error *error) {
    server_link *link = &client->link;
    bool waits = link->transport.wait && !cadre_play_platform(client->play);
    for (;;) {
        if (!hear_server(client, error)) {
            return false;
        }
        client->now_ns = server_link_now_ns(link);
        if (!waits || client->now_ns >= client->next_frame_ns || server_link_is_lost(link)) {
            return true;
        }
        server_link_tell(link, &client->match, KEEP_ALIVE_NS);
        link->transport.wait(link->transport.self, client->next_frame_ns - client->now_ns);
    }
}

/// Runs ticks without showing them or playing their events.
static bool skip_to(cadre_client *client, uint64_t tick, cadre_error *error) {
    prediction *predicted = &client->match.prediction;
    if (tick <= predicted->present) {
        return true;
    }
    while (predicted->present < tick) {
        if (!prediction_step(predicted, error)) {
            return false;
        }
        cadre_world_drop_events(client->world);
        server_link_tell(&client->link, &client->match, KEEP_ALIVE_NS);
    }
    return cadre_play_jump(client->play, error);
}

/// Starts the clock where it belongs, and brings it back there after a long stall.
static bool catch_up(cadre_client *client, cadre_error *error) {
    replica *match = &client->match;
    uint64_t present = match->prediction.present, received = match->known.received;
    double target = target_tick(client);
    if (!client->pace.offsets || target < (double)present) {
        return true;
    }
    double reach = (double)replica_reach(match);
    bool must_skip = received > present + SKIP_SECONDS * match->rate;
    bool may_start = !match->under_way && (target <= reach || received > match->jump_tick);
    if (!must_skip && !may_start) {
        return true;
    }
    match->under_way = true;
    client->advanced_ns = client->now_ns;
    if (target - (double)present < NOTICEABLE_SECONDS * match->rate) {
        return true; // The first ticks of a match are played, though a little fast.
    }
    return skip_to(client, (uint64_t)fmin(target, reach), error);
}

static bool watch_for_end(cadre_client *client, cadre_error *error) {
    const replica *match = &client->match;
    bool has_all = match->joined && match->known.received >= match->last_tick;
    bool lost = server_link_is_lost(&client->link);
    if (has_all && (lost || !match->under_way) && !skip_to(client, match->last_tick, error)) {
        return false;
    }
    const desync *found = &match->prediction.desync;
    if (has_all && match->prediction.confirmed >= match->last_tick && !desync_is_pending(found)) {
        cadre_play_end_after(client->play, 0);
        return true;
    }
    if (!lost) {
        return true;
    }
    if (desync_is_pending(found)) {
        return cadre_fail(error, "%s, with a desync at tick %" PRIu64 " not repaired",
                          client->link.loss.message, found->tick);
    }
    return cadre_fail(error, "%s", client->link.loss.message);
}

static const char *describe_wait(const cadre_client *client) {
    if (!client->match.joined) {
        return client->link.server.generation ? "receiving the match\n" : "connecting\n";
    }
    if (!client->pace.offsets) {
        return "waiting for the other players\n";
    }
    return client->waiting ? "waiting for the server\n" : "";
}

static bool begin_frame(cadre_driver *driver, cadre_play *play, cadre_error *error) {
    (void)play;
    cadre_client *client = driver->self;
    client->before_ns = client->now_ns;
    if (!wait_for_frame(client, error) || !replica_correct(&client->match, error)) {
        return false;
    }
    if (client->match.joined && !catch_up(client, error)) {
        return false;
    }
    snprintf(client->caption, sizeof client->caption, "ping %d ms, %" PRIu64 " rollbacks\n%s",
             (int)(client->pace.round_trip * 1000), client->match.prediction.rollbacks,
             describe_wait(client));
    return watch_for_end(client, error);
}

// The clock

/// Once in each frame, after its ticks.
static void tell_server(cadre_client *client, uint64_t gap_ns) {
    uint64_t waited_ns = server_link_now_ns(&client->link) - client->before_ns;
    pace_measure_frame(&client->pace, (double)waited_ns / CADRE_NS_PER_SECOND);
    server_link_tell(&client->link, &client->match, gap_ns);
}

static void note_waiting(cadre_client *client, bool held_back, double behind) {
    const replica *match = &client->match;
    bool lacks_ticks = held_back && replica_reach(match) < match->last_tick;
    bool waiting = lacks_ticks && (replica_has_player(match) || behind > NOTICEABLE_SECONDS);
    if (lacks_ticks && !replica_has_player(match)) {
        pace_note_late(&client->pace);
    }
    if (waiting && !client->waiting && client->stalls++ == 0) {
        cadre_warn(client->host, "waiting for the server at tick %" PRIu64,
                   match->prediction.present);
    }
    client->waiting = waiting;
}

/// How far this frame takes the clock from its last boundary, in the units of its phase.
static uint64_t choose_phase(cadre_client *client, const cadre_clock *clock,
                             uint64_t most_updates) {
    const replica *match = &client->match;
    double elapsed = (double)(client->now_ns - client->advanced_ns) / CADRE_NS_PER_SECOND;
    double position = (double)clock->tick + (double)clock->phase / CADRE_CLOCK_TICK;
    double behind = (target_tick(client) - position) / match->rate;
    double wanted = (double)clock->phase +
                    pace_step(&client->pace, elapsed, behind) * match->rate * CADRE_CLOCK_TICK;
    uint64_t room = later(replica_reach(match), clock->tick) - clock->tick;
    note_waiting(client, wanted >= (double)(room + 1) * CADRE_CLOCK_TICK, behind);
    uint64_t updates = earlier(earlier(room, most_updates), prediction_window(match->rate));
    return (uint64_t)fmin(wanted, (double)((updates + 1) * CADRE_CLOCK_TICK - 1));
}

static uint32_t advance(cadre_driver *driver, cadre_play *play, uint64_t elapsed_ns,
                        uint64_t most_updates) {
    cadre_client *client = driver->self;
    const replica *match = &client->match;
    cadre_clock *clock = cadre_play_clock(play);
    clock->paused = false;
    clock->scale = 1;
    uint64_t reached = match->under_way ? choose_phase(client, clock, most_updates) : clock->phase;
    uint32_t due = (uint32_t)(reached / CADRE_CLOCK_TICK);
    clock->last_step = reached - clock->phase;
    clock->phase = reached % CADRE_CLOCK_TICK;
    clock->tick += due;
    client->advanced_ns = client->now_ns;
    client->next_frame_ns = later(client->next_frame_ns + elapsed_ns, client->now_ns);
    if (due == 0) {
        bool has_intents = replica_has_player(match) && match->under_way && !client->waiting;
        tell_server(client, has_intents ? REPEAT_GAP_NS : KEEP_ALIVE_NS);
    }
    return due;
}

// The tick

static cadre_input make_intent(cadre_client *client, const cadre_input *controls) {
    if (client->has_bot) {
        return bot_intend(&client->bot, client->host, client->world);
    }
    cadre_input intent = *controls;
    for (uint32_t slot = 0; slot < CADRE_MAX_GAME_ACTIONS; slot++) {
        intent.presses[slot] -= client->presses[slot];
        client->presses[slot] = controls->presses[slot];
    }
    return intent;
}

static bool update(cadre_driver *driver, cadre_play *play, const cadre_input *inputs,
                   cadre_error *error) {
    cadre_client *client = driver->self;
    replica *match = &client->match;
    if (replica_has_player(match)) {
        cadre_input *intent = tick_ring_add(&match->known.intents, match->prediction.present + 1);
        *intent = make_intent(client, &inputs[match->known.seat]);
        if (!waiting_commands_fit(&client->commands, client->host, intent)) {
            return cadre_fail(error, "out of memory");
        }
    }
    if (!prediction_step(&match->prediction, error)) {
        return false;
    }
    if (match->prediction.present == cadre_play_clock(play)->tick) {
        tell_server(client, SHORTEST_GAP_NS);
    }
    return true;
}

/// After a jump, the local controls count their presses on from the world's totals.
static void jumped(cadre_driver *driver, cadre_play *play) {
    (void)play;
    cadre_client *client = driver->self;
    uint32_t seat = client->match.known.seat;
    if (seat < CADRE_MAX_PLAYERS) {
        cadre_input last;
        cadre_world_last_input(client->world, seat, &last);
        memcpy(client->presses, last.presses, sizeof client->presses);
    }
}

// Opening and closing

cadre_client *cadre_client_open(cadre_play *play, const cadre_transport *transport,
                                const cadre_client_options *options, cadre_error *error) {
    uint32_t players = cadre_play_local_players(play);
    if (players > 1 || (options->player && *options->player >= CADRE_MAX_PLAYERS)) {
        cadre_fail(error, "a client has at most one player, from 0 to %d", CADRE_MAX_PLAYERS - 1);
        return NULL;
    }
    cadre_client *client = calloc(1, sizeof *client);
    if (!client) {
        cadre_fail(error, "out of memory");
        return NULL;
    }
    cadre_game *game = cadre_play_game(play);
    client->play = play;
    client->world = cadre_game_world(game);
    client->host = cadre_registry_host(cadre_game_registry(game));
    client->has_bot = options->bot;
    client->driver = (cadre_driver){.self = client,
                                    .caption = client->caption,
                                    .no_early_update = true,
                                    .no_pause = true,
                                    .no_live_input = options->bot,
                                    .begin_frame = begin_frame,
                                    .advance = advance,
                                    .update = update,
                                    .jumped = jumped};
    server_link_init(&client->link, transport);
    client->now_ns = client->link.opened_ns;
    uint32_t seat = options->player ? *options->player : SEAT_ANY;
    if (!replica_init(&client->match, play, &client->driver, players ? seat : SEAT_SPECTATOR,
                      error)) {
        cadre_client_close(client);
        return NULL;
    }
    cadre_play_add_driver(play, &client->driver);
    return client;
}

bool cadre_client_finish(cadre_client *client, cadre_error *error) {
    replica *match = &client->match;
    bool over = match->prediction.confirmed >= match->last_tick;
    server_link_leave(&client->link, over ? "the match is over" : "it quit");
    return !match->joined || prediction_restore_confirmed(&match->prediction, error);
}

void cadre_client_close(cadre_client *client) {
    if (client) {
        replica_free(&client->match);
        server_link_free(&client->link);
        cadre_free(client->host, client->commands.pieces.items);
        free(client);
    }
}

cadre_client_statistics cadre_client_count(const cadre_client *client) {
    const replica *match = &client->match;
    uint32_t seat = match->known.seat;
    return (cadre_client_statistics){.joined = match->joined,
                                     .player = seat < CADRE_MAX_PLAYERS ? seat : CADRE_NO_PLAYER,
                                     .confirmed_tick = match->prediction.confirmed,
                                     .rollbacks = match->prediction.rollbacks,
                                     .ticks_rerun = match->prediction.ticks_rerun,
                                     .repairs = match->repairs,
                                     .stalls = client->stalls,
                                     .ping = client->pace.round_trip};
}
