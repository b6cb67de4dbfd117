// What the files of the client share. Its ticks are in this order, but for `received`, which a
// client that is behind has ahead of `present`:
//
//     confirmed: run on the server's inputs, and its hash compared
//     received:  the server's inputs are here
//     present:   what the world and the view are at
#pragma once

#include "bot.h"
#include "event_ledger.h"
#include "history.h"
#include "pace.h"
#include "protocol.h"

#include <game/client.h>
#include <game/image.h>

/// A tick as this client ran it.
typedef struct predicted_tick {
    tick_record record;
    cadre_snapshot state; ///< Afterwards.
    bool has_state;       ///< And its hash. A confirmed tick always has.
} predicted_tick;

/// A hash has differed, and the repair has not come yet.
typedef struct desync {
    state_request request;
    uint64_t tick;
    cadre_bytes agreed, disputed; ///< The snapshots of the tick before, and of that one.
} desync;

struct cadre_client {
    cadre_driver driver;
    cadre_play *play;
    cadre_game *game;
    cadre_world *world;
    const cadre_host *host;
    cadre_transport transport;
    cadre_peer server; ///< Null until it is connected.
    cadre_error loss;  ///< Why the connection has ended, or "".
    uint32_t seat;     ///< The one that is asked for, and then the one that was given.
    uint32_t rate;

    uint64_t opened_ns, now_ns; ///< The latter is when the frame began.
    uint64_t heard_ns, told_ns, stamp_us, echo_us;
    uint64_t advanced_ns, next_frame_ns;
    pace pace;
    bool running; ///< Its clock has started.
    bool waiting;

    uint64_t states_taken, state_tick;
    uint64_t confirmed, received, present, last_tick;
    bool has_news;         ///< Ticks have come since the last were checked.
    uint64_t wrong_streak; ///< How many checks in a row have found a wrong guess.
    history records;       ///< Of tick_record: the server's.
    history predicted;     ///< Of predicted_tick, from `confirmed` to `present`.
    event_ledger events;
    desync desync;

    history intents; ///< Of cadre_input.
    uint64_t received_intent, applied_intent;
    uint8_t presses[CADRE_MAX_ACTIONS]; ///< The local controls' totals at the last intent.
    bool has_bot;
    bot bot;

    cadre_bytes message_bytes, record_bytes;
    cadre_client_statistics statistics;
    char caption[160];
};

static inline bool client_plays(const cadre_client *client) {
    return client->seat != SEAT_SPECTATOR;
}

/// The last tick that it may run for now.
static inline uint64_t client_reach(const cadre_client *client) {
    uint64_t window = client_plays(client) ? prediction_window(client->rate) : 0;
    return earlier(client->received + window, client->last_tick);
}

// client_messages.c
bool client_hear(cadre_client *client, cadre_error *error);

/// Sends the intents and acknowledgements, unless the last left less than `gap_ns` ago.
void client_tell(cadre_client *client, uint64_t gap_ns);
void client_say_farewell(cadre_client *client, const char *reason);

// client_states.c
bool client_take_state(cadre_client *client, const state_message *state, cadre_error *error);

// prediction.c
bool prediction_open(cadre_client *client, cadre_error *error);
void prediction_close(cadre_client *client);

/// Runs the tick after the present one.
bool prediction_step(cadre_client *client, cadre_error *error);

/// Checks the guesses against what has come, and rolls back if one was wrong.
bool prediction_check(cadre_client *client, cadre_error *error);

/// The world has been put to other uses: brings it back to the present.
bool prediction_recover(cadre_client *client, cadre_error *error);

/// The world has been given the server's state of a tick: runs from there to the present again.
bool prediction_restart(cadre_client *client, uint64_t tick, cadre_error *error);
