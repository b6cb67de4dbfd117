// From ENet's connection to an open one, in four reliable messages:
//
//     client: a salt, and its share      server: its share, and whether it has a password
//     client: a sealed, empty message    server: the same, or a disconnection
//
// The client gives its proof first, so the server decides how fast guesses are answered. Without a
// password the exchange is the same, with the empty one.
#pragma once

#include "connection.h"

enum {
    HANDSHAKE_VERSION = 0x43414402, ///< "CAD", and a number that grows with every change.
    MAX_PENALTIES = 256,
};

/// An address that has sent a wrong password gets no verdict before a time.
typedef struct password_penalty {
    uint32_t address;
    uint64_t until_ns;
} password_penalty;

/// What all the handshakes of one end share.
typedef struct handshake_rules {
    bool serving;
    bool has_password;
    password_digest password;
    password_penalty penalties[MAX_PENALTIES];
} handshake_rules;

// Each step may open the connection. It returns why the connection must be closed, or NOT_CLOSED.

/// ENet has connected. `version` is the data of its event.
closing_reason handshake_begin(const handshake_rules *rules, connection *link, uint32_t version);

/// A reliable message has come.
closing_reason handshake_continue(handshake_rules *rules, connection *link, ENetPacket *packet);

/// The connection is in STAGE_JUDGED, and its `verdict_ns` has come.
closing_reason handshake_give_verdict(connection *link);
