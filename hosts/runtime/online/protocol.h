// The messages between a server and its clients, to and from plain bytes.
//
//     client                          server
//     JOIN      ------------------>
//               <------------------   STATE, in PARTs if it is large; or FAREWELL
//     INTENTS   ------------------>   Both are unreliable. Each repeats all that the other end has
//               <------------------   not acknowledged, so a loss costs no round trip.
//                                     TICKS
//
// An intent is what a player does in one tick: a cadre_input whose `presses` are the new ones and
// not totals. One that comes too late is folded into a later tick, so nothing is lost or doubled.
#pragma once

#include "state/inputs.h"
#include <cadre/transport.h>

#define PROTOCOL_VERSION 2

/// The server's clock starts this long before tick 0, for the clients to get ahead of it.
#define LEAD_IN_SECONDS 0.75

/// Either end gives up on the other after this long without a message.
#define SILENCE_LIMIT_NS UINT64_C(10000000000)
#define KEEP_ALIVE_NS UINT64_C(100000000)

/// Keeps every sum of ticks or of microseconds exact in a double, and far from overflow.
#define LARGEST_COUNT (UINT64_C(1) << 50)

#define NO_LAST_TICK LARGEST_COUNT

/// A player whose input is this old counts as absent, and the game's AI may take over.
#define ABSENCE_SECONDS 2

/// How long a client may take to receive a state. The server keeps the ticks since then for it.
#define STATE_TIME_LIMIT_SECONDS 60

/// The rows of a state that can be sent, and its image with their descriptions, uncompressed.
#define LARGEST_STATE ((size_t)256 << 20)
#define LARGEST_IMAGE (LARGEST_STATE + (32 << 20))

/// A longer message travels in parts of this size.
#define PART_SIZE ((size_t)1 << 20)

/// How many ticks a client may run past the last one that it has from the server: one second.
static inline uint32_t prediction_window(uint32_t rate) {
    const uint32_t shortest = 4;
    return rate > shortest ? rate : shortest;
}

/// For how many ticks both ends keep inputs: 16 seconds.
static inline uint32_t kept_ticks(uint32_t rate) {
    return 16 * prediction_window(rate);
}

/// A seat is a player's number, or one of these.
enum {
    SEAT_ANY = CADRE_MAX_PLAYERS,
    SEAT_SPECTATOR,
};

typedef enum message_kind {
    MESSAGE_JOIN = 1,
    MESSAGE_FAREWELL,
    MESSAGE_INTENTS,
    MESSAGE_STATE,
    MESSAGE_TICKS,
    MESSAGE_PART,
} message_kind;

typedef struct join_message {
    uint64_t version; ///< If it is another, nothing else is read.
    uint64_t seat;
} join_message;

typedef enum state_request {
    WANTS_NOTHING,
    WANTS_REPAIR, ///< A delta, from the tick before `differs_at`.
    WANTS_WHOLE_STATE,
} state_request;

typedef struct intents_message {
    uint64_t stamp_us;      ///< The client's clock, to be echoed. Never 0.
    uint64_t states_taken;  ///< How many STATE messages it has read.
    uint64_t received_tick; ///< It has every tick up to this.
    uint64_t request;       ///< A state_request. It is repeated until a STATE comes.
    uint64_t differs_at;
    uint64_t first_tick;  ///< Of the records.
    cadre_reader records; ///< For cadre_take_input, starting from an absent player.
} intents_message;

typedef struct state_message {
    uint64_t seat;
    uint64_t tick;
    cadre_input inputs[CADRE_MAX_PLAYERS]; ///< That made this tick.
    /// In a repair: the server's image of the tick that differed, as a delta from the tick before.
    cadre_reader disputed;
    cadre_reader image; ///< In a repair, a delta from the disputed image.
} state_message;

typedef struct ticks_message {
    uint64_t echo_us;         ///< The newest stamp that the server has had, or 0.
    uint64_t held_us;         ///< Since it had it.
    uint64_t clock_us;        ///< Game time plus the lead-in; 0 before the match.
    uint64_t last_tick;       ///< Of the match, or NO_LAST_TICK.
    uint64_t received_intent; ///< It needs none of the client's up to this tick.
    uint64_t applied_intent;  ///< Those up to this tick have had their effect.
    uint64_t first_tick;      ///< Of the records.
    cadre_reader records;     ///< For tick_record_take, starting from the tick before the first.
} ticks_message;

typedef struct part_message {
    bool is_last;
    cadre_reader bytes;
} part_message;

typedef struct any_message {
    message_kind kind;
    union {
        join_message join;
        const char *farewell; ///< Why the sender is ending the connection.
        intents_message intents;
        state_message state;
        ticks_message ticks;
        part_message part;
    };
} any_message;

/// Replaces what `bytes` held.
void message_write(const any_message *said, cadre_bytes *bytes);

/// The bytes are untrusted, and the result points into them. False if they are malformed.
bool message_read(const uint8_t *bytes, size_t size, any_message *heard);

/// Writes it in `scratch` first, and cuts it into parts if it is long.
void message_send(const cadre_transport *transport, cadre_peer to, const any_message *said,
                  cadre_bytes *scratch);

/// Room for the records in a message that is to travel in one piece.
#define RECORDS_ROOM (CADRE_SMALL_MESSAGE - 64)

/// A tick as the server ran it.
typedef struct tick_record {
    cadre_input inputs[CADRE_MAX_PLAYERS];
    uint32_t hash; ///< The low half of the world's, afterwards.
} tick_record;

void tick_record_copy(tick_record *copy, const tick_record *record);

void tick_record_put(cadre_bytes *bytes, const tick_record *before, const tick_record *record);

/// Turns `before` into the next.
void tick_record_take(cadre_reader *reader, tick_record *before);

/// Adds an intent to a tick's input. False, changing nothing, if its commands do not fit.
bool fold_intent(cadre_input *input, const cadre_input *intent);

/// Makes an input go on as it is: the same values and totals, and no commands.
static inline void repeat_input(cadre_input *input, const cadre_input *before) {
    memcpy(input, before, offsetof(cadre_input, commands));
    input->command_count = 0;
}
