// What a UDP server needs of the system, beyond what ENet offers. Addresses are IPv4, in network
// byte order.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define CADRE_MAX_AWAITED_SOCKETS 32

/// Whether only this machine can reach a name or an address. False for one that is not known.
bool cadre_udp_is_loopback(const char *host);

/// Sleeps until one of the sockets has a datagram, and at most for a time of under a second.
/// Returns whether one has.
bool cadre_udp_wait(const int *sockets, uint32_t count, uint64_t timeout_ns);

/// Lets the same user bind further sockets to this one's port, if they do likewise first.
bool cadre_udp_share_port(int socket);

/// Prepares a socket for cadre_udp_take_destination.
bool cadre_udp_note_destinations(int socket);

/// Discards the next datagram, and gives the address of this machine that it was sent to. False if
/// none is waiting.
bool cadre_udp_take_destination(int socket, uint32_t *address);
