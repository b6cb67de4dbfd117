// What the files of the server share.
#pragma once

#include "history.h"
#include "protocol.h"

#include <game/image.h>
#include <game/server.h>

#define MAX_GUESTS 64

/// A player whose input is this stale counts as absent, and the game's AI may take over.
#define ABSENCE_SECONDS 2

/// How long a client may take to receive a state. The ticks since then are kept for it.
#define STATE_TIME_LIMIT_SECONDS 60

/// One player's place in the match.
typedef struct seat {
    bool taken;
    history intents;   ///< Of cadre_input.
    uint64_t received; ///< The tick of the newest intent; 0 before the first.
    uint64_t applied;
} seat;

/// One connection.
typedef struct guest {
    cadre_peer peer; ///< Null in a free place.
    char address[48];
    bool joined;
    bool ready;    ///< It has taken its first state.
    uint32_t seat; ///< Or SEAT_SPECTATOR.
    uint64_t heard_ns, told_ns;
    uint64_t stamp_us, stamp_heard_ns;
    uint64_t acknowledged_tick, told_tick;

    uint64_t states_sent, states_taken;
    uint64_t state_sent_ns;
    state_request request;
    uint64_t differs_at;
} guest;

/// The states of the last ticks, from which a repair can say what went wrong.
typedef struct recent_states {
    history snapshots;
    cadre_bytes whole; ///< The compressed image that was last sent, for all who join in its tick.
    uint64_t whole_tick;
} recent_states;

struct cadre_server {
    cadre_game *game;
    cadre_world *world;
    const cadre_host *host;
    cadre_transport transport;
    cadre_recorder *recorder;
    uint32_t rate;
    uint32_t players_needed;

    uint64_t now_ns;
    bool started;
    uint64_t first_tick, tick, last_tick;
    uint64_t started_ns; ///< When the lead-in began. It moves if the machine cannot keep up.
    uint64_t ended_ns;   ///< 0 until then.

    tick_record record; ///< Of the last tick.
    history records;    ///< Of cadre_bytes: each tick's, as its changes from the one before.
    recent_states states;
    seat seats[CADRE_MAX_PLAYERS];
    guest guests[MAX_GUESTS];
    cadre_bytes message_bytes, record_bytes;
    cadre_server_statistics statistics;
};

// server.c
CADRE_PRINTF(2) void server_note(const cadre_server *server, const char *format, ...);

/// What a ticks_message calls `clock_us`.
uint64_t server_clock_us(const cadre_server *server);

// guests.c
void guests_hear(cadre_server *server);
void guests_tell(cadre_server *server);
uint32_t guests_count_ready_players(const cadre_server *server);
void guest_dismiss(cadre_server *server, guest *dismissed, const char *reason);

typedef struct guest_name {
    char text[80];
} guest_name;

/// "player 3 (127.0.0.1:4000)"
guest_name guest_name_of(const guest *named);

// seats.c
void seat_take(seat *place);

/// False if the records are malformed.
bool seat_hear(seat *place, const intents_message *heard, uint64_t tick, uint32_t rate);

/// Makes a player's input for a tick from the one before. False if it is only a repeat.
bool seat_make_input(seat *place, uint64_t tick, uint32_t rate, const cadre_input *before,
                     cadre_input *input);

// server_states.c
bool states_open(cadre_server *server, cadre_error *error);
void states_close(cadre_server *server);
bool states_remember(cadre_server *server, cadre_error *error);

/// Sends a state to one of the guests that need one. It fails only if the world is lost.
bool states_serve(cadre_server *server, cadre_error *error);
