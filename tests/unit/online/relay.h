// A bad network between ENet's sockets on loopback, whose time is simulated and whose bad luck is
// seeded. The transport's sources are compiled to read this clock.
#pragma once

#include <cadre/random.h>

#include <enet/enet.h>

extern uint64_t relay_time_ns;

typedef struct datagram {
    struct datagram *next;
    uint64_t due_ns;
    bool to_server;
    size_t size;
    uint8_t bytes[ENET_PROTOCOL_MAXIMUM_MTU];
} datagram;

/// It carries one client's traffic. Set the first members, and zero the rest.
typedef struct relay {
    uint32_t address; ///< From which the server hears the client, in the machine's byte order.
    uint32_t round_trip_ms;
    float loss;
    cadre_random random;
    uint64_t bytes_per_second;       ///< To the client, behind a queue of 0.1 s. 0 is no limit.
    bool (*meddle)(datagram *found); ///< It may change a datagram, or lose it by returning false.

    ENetSocket socket;
    ENetAddress own, server, client;
    datagram *first[2], *last[2]; ///< By `to_server`.
    uint64_t busy_until_ns;
    uint64_t offered[2]; ///< Datagrams, by `to_server`.
    size_t largest;
} relay;

void relay_open(relay *self, ENetAddress server);
void relay_close(relay *self);

/// Takes in what has been sent, and delivers what is due.
void relay_carry(relay *self);
