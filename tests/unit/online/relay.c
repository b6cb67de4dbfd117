// See relay.h.
#include "relay.h"

#include "harness.h"

#include <os/time.h>

#include <stdlib.h>

#define MILLISECOND UINT64_C(1000000)

uint64_t relay_time_ns = 1000 * MILLISECOND;

uint64_t simulated_time_ns(void) {
    return relay_time_ns;
}

void relay_open(relay *self, ENetAddress server) {
    self->server = server;
    self->own = (ENetAddress){ENET_HOST_TO_NET_32(self->address ? self->address : 0x7f000001), 0};
    self->socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    ck_assert_int_eq(enet_socket_bind(self->socket, &self->own), 0);
    ck_assert_int_eq(enet_socket_get_address(self->socket, &self->own), 0);
    enet_socket_set_option(self->socket, ENET_SOCKOPT_NONBLOCK, 1);
    enet_socket_set_option(self->socket, ENET_SOCKOPT_RCVBUF, 1 << 20);
}

static void forget_first(relay *self, int way) {
    datagram *first = self->first[way];
    self->first[way] = first->next;
    free(first);
}

void relay_close(relay *self) {
    for (int way = 0; way < 2; way++) {
        while (self->first[way]) {
            forget_first(self, way);
        }
    }
    enet_socket_destroy(self->socket);
}

/// False if the queue is full.
static bool wait_in_queue(relay *self, datagram *found) {
    if (found->to_server || !self->bytes_per_second) {
        return true;
    }
    uint64_t wait_ns =
        self->busy_until_ns > relay_time_ns ? self->busy_until_ns - relay_time_ns : 0;
    if (wait_ns > 100 * MILLISECOND) {
        return false;
    }
    wait_ns += found->size * 1000 * MILLISECOND / self->bytes_per_second;
    self->busy_until_ns = relay_time_ns + wait_ns;
    found->due_ns += wait_ns;
    return true;
}

static void post(relay *self, datagram *found) {
    int way = found->to_server;
    self->offered[way]++;
    self->largest = found->size > self->largest ? found->size : self->largest;
    if (cadre_random_between(&self->random, 0, 1) < self->loss ||
        (self->meddle && !self->meddle(found)) || !wait_in_queue(self, found)) {
        return;
    }
    datagram *copy = malloc(sizeof *copy);
    if (!copy) {
        abort();
    }
    *copy = *found;
    *(self->first[way] ? &self->last[way]->next : &self->first[way]) = copy;
    self->last[way] = copy;
}

static bool take_in(relay *self) {
    static datagram found;
    ENetAddress sender;
    ENetBuffer buffer = {.data = found.bytes, .dataLength = sizeof found.bytes};
    int size = enet_socket_receive(self->socket, &sender, &buffer, 1);
    if (size <= 0) {
        return false;
    }
    found.size = (size_t)size;
    found.due_ns = relay_time_ns + self->round_trip_ms * MILLISECOND / 2;
    found.to_server = sender.host != self->server.host || sender.port != self->server.port;
    if (found.to_server) {
        self->client = sender;
    }
    post(self, &found);
    return true;
}

void relay_carry(relay *self) {
    while (take_in(self)) {
    }
    for (int way = 0; way < 2; way++) {
        while (self->first[way] && self->first[way]->due_ns <= relay_time_ns) {
            ENetBuffer buffer = {.data = self->first[way]->bytes,
                                 .dataLength = self->first[way]->size};
            enet_socket_send(self->socket, way ? &self->server : &self->client, &buffer, 1);
            forget_first(self, way);
        }
    }
}
