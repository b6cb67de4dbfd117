// See handshake.h.
#include "handshake.h"

#include <os/time.h>

#include <string.h>

#define WRONG_PASSWORD_PENALTY SECOND

typedef struct greeting {
    uint8_t salt[SALT_SIZE];
    uint8_t share[SHARE_SIZE];
} greeting;

typedef struct answer {
    uint8_t share[SHARE_SIZE];
    uint8_t has_password;
} answer;

closing_reason handshake_begin(const handshake_rules *rules, connection *link, uint32_t version) {
    if (link->peer->channelCount != CHANNEL_COUNT ||
        (rules->serving && version != HANDSHAKE_VERSION)) {
        return CLOSED_FOR_VERSION;
    }
    link->stage = STAGE_AWAITING_SHARE;
    if (rules->serving) {
        return NOT_CLOSED;
    }
    randombytes_buf(link->exchange.salt, SALT_SIZE);
    if (!exchange_begin(&link->exchange, &rules->password)) {
        return CLOSED_FOR_NONSENSE;
    }
    greeting said;
    memcpy(said.salt, link->exchange.salt, SALT_SIZE);
    memcpy(said.share, link->exchange.share, SHARE_SIZE);
    connection_send_plain(link, &said, sizeof said);
    return NOT_CLOSED;
}

static void send_proof(connection *link) {
    connection_send_sealed(link, CADRE_RELIABLE, "", 0);
}

static closing_reason hear_greeting(const handshake_rules *rules, connection *link,
                                    const ENetPacket *packet) {
    if (packet->dataLength != sizeof(greeting)) {
        return CLOSED_FOR_NONSENSE;
    }
    const greeting *heard = (const greeting *)packet->data;
    memcpy(link->exchange.salt, heard->salt, SALT_SIZE);
    if (!exchange_begin(&link->exchange, &rules->password) ||
        !exchange_finish(&link->exchange, heard->share, true, &link->keys)) {
        return CLOSED_FOR_NONSENSE;
    }
    answer said = {.has_password = rules->has_password};
    memcpy(said.share, link->exchange.share, SHARE_SIZE);
    connection_send_plain(link, &said, sizeof said);
    link->stage = STAGE_AWAITING_PROOF;
    return NOT_CLOSED;
}

static closing_reason hear_answer(const handshake_rules *rules, connection *link,
                                  const ENetPacket *packet) {
    const answer *heard = (const answer *)packet->data;
    if (packet->dataLength != sizeof(answer) ||
        !exchange_finish(&link->exchange, heard->share, false, &link->keys)) {
        return CLOSED_FOR_NONSENSE;
    }
    if (heard->has_password != rules->has_password) {
        return rules->has_password ? CLOSED_FOR_NEEDLESS_PASSWORD : CLOSED_FOR_NO_PASSWORD;
    }
    send_proof(link);
    link->stage = STAGE_AWAITING_PROOF;
    return NOT_CLOSED;
}

/// The address's own, or else the one that ended longest ago, for it to take over.
static password_penalty *find_penalty(handshake_rules *rules, uint32_t address) {
    password_penalty *oldest = rules->penalties;
    for (uint32_t i = 0; i < MAX_PENALTIES; i++) {
        password_penalty *each = &rules->penalties[i];
        if (each->address == address) {
            return each;
        }
        oldest = each->until_ns < oldest->until_ns ? each : oldest;
    }
    return oldest;
}

/// A right password waits as long as a wrong one would, so hanging up early tells a guesser
/// nothing.
static void schedule_verdict(handshake_rules *rules, connection *link) {
    uint32_t address = link->peer->address.host;
    password_penalty *penalty = find_penalty(rules, address);
    uint64_t now = cadre_time_ns();
    link->stage = STAGE_JUDGED;
    link->verdict_ns =
        penalty->address == address && penalty->until_ns > now ? penalty->until_ns : now;
    if (!link->proved && link->verdict_ns < now + HANDSHAKE_TIME) {
        *penalty = (password_penalty){address, link->verdict_ns + WRONG_PASSWORD_PENALTY};
    }
}

static closing_reason hear_proof(handshake_rules *rules, connection *link, ENetPacket *packet) {
    link->proved = cipher_open(&link->keys, CADRE_RELIABLE, packet->data, packet->dataLength);
    if (rules->serving) {
        schedule_verdict(rules, link);
    } else if (link->proved) {
        connection_open(link);
    } else {
        return CLOSED_FOR_PASSWORD;
    }
    return NOT_CLOSED;
}

closing_reason handshake_continue(handshake_rules *rules, connection *link, ENetPacket *packet) {
    if (link->stage == STAGE_AWAITING_SHARE) {
        return (rules->serving ? hear_greeting : hear_answer)(rules, link, packet);
    }
    return link->stage == STAGE_AWAITING_PROOF ? hear_proof(rules, link, packet) : NOT_CLOSED;
}

closing_reason handshake_give_verdict(connection *link) {
    if (!link->proved) {
        return CLOSED_FOR_PASSWORD;
    }
    send_proof(link);
    connection_open(link);
    return NOT_CLOSED;
}
