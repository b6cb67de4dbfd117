// The client as a driver of the frame loop: hears the server and corrects the world before each
// frame, keeps the clock to the server's, and makes each tick from the local player's intent.
#include "client_private.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define SHORTEST_GAP_NS (CADRE_NS_PER_SECOND / 120)
#define REPEAT_GAP_NS (CADRE_NS_PER_SECOND / 40) ///< For intents that are not acknowledged.

/// A client that has this many seconds of ticks in hand skips over them, rather than hurrying.
#define SKIP_SECONDS 2

/// A spectator that lacks a tick has stalled only once it is this far behind.
#define NOTICEABLE_SECONDS 0.5

static double target_tick(const cadre_client *client) {
    double now = (double)(client->now_ns - client->opened_ns) / CADRE_NS_PER_SECOND;
    return pace_target(&client->pace, now, client_plays(client)) * client->rate;
}

// Before each frame

/// Nothing else keeps a headless game to real time.
static bool wait_for_frame(cadre_client *client, cadre_error *error) {
    const cadre_transport *transport = &client->transport;
    bool paces = transport->wait && !cadre_play_platform(client->play);
    for (;;) {
        if (!client_hear(client, error)) {
            return false;
        }
        client->now_ns = transport->now_ns(transport->self);
        if (!paces || client->now_ns >= client->next_frame_ns || *client->loss.message) {
            return true;
        }
        client_tell(client, KEEP_ALIVE_NS);
        transport->wait(transport->self, client->next_frame_ns - client->now_ns);
    }
}

/// Runs ticks unseen and unheard.
static bool skip_to(cadre_client *client, uint64_t tick, cadre_error *error) {
    if (tick <= client->present) {
        return true;
    }
    while (client->present < tick) {
        if (!prediction_step(client, error)) {
            return false;
        }
        cadre_world_drop_events(client->world);
        client_tell(client, KEEP_ALIVE_NS);
    }
    return cadre_play_jump(client->play, error);
}

/// Starts the clock where it belongs, and brings it back there after a long stall.
static bool find_place(cadre_client *client, cadre_error *error) {
    double target = target_tick(client);
    if (!client->pace.sightings || target < (double)client->present) {
        return true;
    }
    double reach = (double)client_reach(client);
    bool must_skip = client->received > client->present + SKIP_SECONDS * client->rate;
    bool may_start = !client->running && (target <= reach || client->received > client->state_tick);
    if (!must_skip && !may_start) {
        return true;
    }
    client->running = true;
    client->advanced_ns = client->now_ns;
    // The first ticks of a match are played, though a little fast.
    bool is_near = target - (double)client->present < NOTICEABLE_SECONDS * client->rate;
    return is_near || skip_to(client, (uint64_t)fmin(target, reach), error);
}

static bool watch_for_end(cadre_client *client, cadre_error *error) {
    bool has_all = client->statistics.joined && client->received >= client->last_tick;
    bool lost = *client->loss.message;
    if (has_all && (lost || !client->running) && !skip_to(client, client->last_tick, error)) {
        return false;
    }
    bool repairing = client->desync.request != WANTS_NOTHING;
    if (has_all && client->confirmed >= client->last_tick && !repairing) {
        cadre_play_end_after(client->play, 0);
        return true;
    }
    if (lost && repairing) {
        return cadre_fail(error, "%s, with a desync at tick %" PRIu64 " not repaired",
                          client->loss.message, client->desync.tick);
    }
    return !lost || cadre_fail(error, "%s", client->loss.message);
}

static const char *describe_wait(const cadre_client *client) {
    if (!client->statistics.joined) {
        return client->server.generation ? "receiving the match\n" : "connecting\n";
    }
    if (!client->pace.sightings) {
        return "waiting for the other players\n";
    }
    return client->waiting ? "waiting for the server\n" : "";
}

static bool begin_frame(cadre_driver *driver, cadre_play *play, cadre_error *error) {
    (void)play;
    cadre_client *client = driver->self;
    if (!wait_for_frame(client, error) ||
        (client->statistics.joined &&
         !(prediction_check(client, error) && find_place(client, error))) ||
        !watch_for_end(client, error)) {
        return false;
    }
    snprintf(client->caption, sizeof client->caption, "ping %d ms, %" PRIu64 " rollbacks\n%s",
             (int)(client->pace.round_trip * 1000), client->statistics.rollbacks,
             describe_wait(client));
    return true;
}

// The clock

static void note_waiting(cadre_client *client, bool held_back, double behind) {
    bool lacks_ticks = held_back && client_reach(client) < client->last_tick;
    bool waiting = lacks_ticks && (client_plays(client) || behind > NOTICEABLE_SECONDS);
    if (lacks_ticks && !client_plays(client)) {
        pace_note_late(&client->pace);
    }
    if (waiting && !client->waiting && client->statistics.stalls++ == 0) {
        cadre_warn(client->host, "waiting for the server at tick %" PRIu64, client->present);
    }
    client->waiting = waiting;
}

/// In the units of the clock's phase, from its last boundary.
static uint64_t choose_phase(cadre_client *client, const cadre_clock *clock,
                             uint64_t most_updates) {
    double elapsed = (double)(client->now_ns - client->advanced_ns) / CADRE_NS_PER_SECOND;
    double position = (double)clock->tick + (double)clock->phase / CADRE_CLOCK_TICK;
    double behind = (target_tick(client) - position) / client->rate;
    double wanted = (double)clock->phase +
                    pace_step(&client->pace, elapsed, behind) * client->rate * CADRE_CLOCK_TICK;
    uint64_t room = later(client_reach(client), clock->tick) - clock->tick;
    note_waiting(client, wanted >= (double)(room + 1) * CADRE_CLOCK_TICK, behind);
    uint64_t updates = earlier(earlier(room, most_updates), prediction_window(client->rate));
    return (uint64_t)fmin(wanted, (double)((updates + 1) * CADRE_CLOCK_TICK - 1));
}

static uint32_t advance(cadre_driver *driver, cadre_play *play, uint64_t elapsed_ns,
                        uint64_t most_updates) {
    cadre_client *client = driver->self;
    cadre_clock *clock = cadre_play_clock(play);
    clock->paused = false;
    clock->scale = 1;
    uint64_t reached = client->running ? choose_phase(client, clock, most_updates) : clock->phase;
    uint32_t due = (uint32_t)(reached / CADRE_CLOCK_TICK);
    clock->last_step = reached - clock->phase;
    clock->phase = reached % CADRE_CLOCK_TICK;
    clock->tick += due;
    client->advanced_ns = client->now_ns;
    client->next_frame_ns = later(client->next_frame_ns + elapsed_ns, client->now_ns);
    if (due == 0) {
        bool owes = client_plays(client) && client->running && !client->waiting;
        client_tell(client, owes ? REPEAT_GAP_NS : KEEP_ALIVE_NS);
    }
    return due;
}

// The tick

static cadre_input intend(cadre_client *client, const cadre_input *controls) {
    if (client->has_bot) {
        return bot_intend(&client->bot, client->host, client->world);
    }
    cadre_input intent = *controls;
    for (uint32_t slot = 0; slot < CADRE_MAX_ACTIONS; slot++) {
        intent.presses[slot] -= client->presses[slot];
        client->presses[slot] = controls->presses[slot];
    }
    return intent;
}

static bool update(cadre_driver *driver, cadre_play *play, const cadre_input *inputs,
                   cadre_error *error) {
    cadre_client *client = driver->self;
    if (client_plays(client)) {
        cadre_input *intent = history_add(&client->intents, client->present + 1);
        *intent = intend(client, &inputs[client->seat]);
    }
    if (!prediction_step(client, error)) {
        return false;
    }
    if (client->present == cadre_play_clock(play)->tick) {
        client_tell(client, SHORTEST_GAP_NS);
    }
    return true;
}

/// The local controls now count on from the world's totals.
static void jumped(cadre_driver *driver, cadre_play *play) {
    (void)play;
    cadre_client *client = driver->self;
    if (client->seat < CADRE_MAX_PLAYERS) {
        cadre_input last;
        cadre_world_last_input(client->world, client->seat, &last);
        memcpy(client->presses, last.presses, sizeof client->presses);
    }
}

// Its life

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
    client->play = play;
    client->game = cadre_play_game(play);
    client->world = cadre_game_world(client->game);
    client->host = cadre_registry_host(cadre_game_registry(client->game));
    client->transport = *transport;
    client->seat = players == 0 ? SEAT_SPECTATOR : options->player ? *options->player : SEAT_ANY;
    client->rate = cadre_game_tick_rate(client->game);
    client->has_bot = options->bot;
    client->opened_ns = transport->now_ns(transport->self);
    client->last_tick = NO_LAST_TICK;
    client->driver = (cadre_driver){.self = client,
                                    .caption = client->caption,
                                    .no_early_update = true,
                                    .no_pause = true,
                                    .no_live_input = options->bot,
                                    .begin_frame = begin_frame,
                                    .advance = advance,
                                    .update = update,
                                    .jumped = jumped};
    if (!prediction_open(client, error)) {
        cadre_client_close(client);
        return NULL;
    }
    cadre_play_add_driver(play, &client->driver);
    return client;
}

bool cadre_client_finish(cadre_client *client, cadre_error *error) {
    bool over = client->confirmed >= client->last_tick;
    client_say_farewell(client, over ? "the match is over" : "it quit");
    const predicted_tick *confirmed = history_place(&client->predicted, client->confirmed);
    return !client->statistics.joined ||
           cadre_world_restore(client->world, &confirmed->state, error);
}

void cadre_client_close(cadre_client *client) {
    if (client) {
        prediction_close(client);
        cadre_bytes_free(&client->message_bytes);
        cadre_bytes_free(&client->record_bytes);
        free(client);
    }
}

cadre_client_statistics cadre_client_count(const cadre_client *client) {
    cadre_client_statistics statistics = client->statistics;
    statistics.player = client->seat < CADRE_MAX_PLAYERS ? client->seat : CADRE_NO_PLAYER;
    statistics.confirmed_tick = client->confirmed;
    statistics.ping = client->pace.round_trip;
    return statistics;
}
