// A transport, as a server and a client that talk on this machine's loopback.
#include "provider.h"

#include <cadre/transport.h>

#include <stdlib.h>

#define INTERFACE CADRE_TRANSPORT
#define PASSWORD "correct horse"

enum {
    MESSAGES = 40,
    LARGE_SIZE = 200000,
    MOST_WAITS = 20000, ///< Of a millisecond each.
};

typedef struct end {
    fixture fixture;
    cadre_transport transport;
    cadre_peer peer;
    bool is_server, is_lost;
    uint32_t received;
} end;

typedef struct connection {
    end server, client;
} connection;

/// The server's tenth message is a large one.
static uint32_t size_of(uint32_t number, bool from_server) {
    return from_server && number == 10 ? LARGE_SIZE : 1 + number * 97 % CADRE_SMALL_MESSAGE;
}

static uint8_t byte_of(uint32_t number, uint32_t at) {
    return (uint8_t)(number + at * 31 + at / 256);
}

static void receive(end *self, const cadre_transport_event *event) {
    uint32_t number = self->received++;
    EXPECT(event->message_size == size_of(number, !self->is_server),
           "reliable message %u arrives with %u bytes, but was sent with %u", number,
           event->message_size, size_of(number, !self->is_server));
    for (uint32_t at = 0; at < event->message_size; at++) {
        EXPECT(event->message[at] == byte_of(number, at), "byte %u of message %u has changed", at,
               number);
    }
}

static void poll_end(end *self) {
    cadre_transport_event event = {.size = sizeof event};
    CALL(self->transport, flush, self->transport.self);
    while (CALL(self->transport, next_event, self->transport.self, &event)) {
        if (event.kind == CADRE_PEER_CONNECTED) {
            self->peer = event.peer;
        } else if (event.kind == CADRE_PEER_MESSAGE) {
            receive(self, &event);
        } else if (event.kind == CADRE_PEER_LOST) {
            self->is_lost = true;
        }
    }
}

static void wait_until(connection *self, bool (*is_done)(const connection *self),
                       const char *what) {
    const cadre_transport *server = &self->server.transport;
    for (uint32_t waits = 0; !is_done(self); waits++) {
        EXPECT(waits < MOST_WAITS, "%s", what);
        poll_end(&self->server);
        poll_end(&self->client);
        if (server->wait) {
            server->wait(server->self, 1000000);
        }
    }
}

static bool is_settled(const connection *self) {
    return self->client.is_lost || (self->client.peer.generation && self->server.peer.generation);
}

static connection *connect_with(const conform_trial *trial, const char *password) {
    connection *self = conform_allocate(1, sizeof *self);
    cadre_transport *server = &self->server.transport, *client = &self->client.transport;
    provider_open(&self->server.fixture, trial, INTERFACE, server, sizeof *server);
    provider_open(&self->client.fixture, trial, INTERFACE, client, sizeof *client);
    self->server.is_server = true;
    cadre_endpoint endpoint = {.size = sizeof endpoint, .password = PASSWORD};
    cadre_traffic traffic = {.size = sizeof traffic};
    cadre_error error;
    if (!CALL(*server, listen, server->self, &endpoint, &error)) {
        conform_skip("it cannot listen on the loopback: %s", error.message);
    }
    CALL(*server, count, server->self, &traffic);
    EXPECT(traffic.port, "it does not say which port it has picked");
    endpoint.port = traffic.port;
    endpoint.password = password;
    conform_require(CALL(*client, connect, client->self, &endpoint, &error), &error);
    wait_until(self, is_settled, "a client neither connects nor is told that it cannot");
    return self;
}

static void send_all(end *self) {
    uint8_t *message = conform_allocate(1, LARGE_SIZE);
    for (uint32_t number = 0; number < MESSAGES; number++) {
        uint32_t size = size_of(number, self->is_server);
        for (uint32_t at = 0; at < size; at++) {
            message[at] = byte_of(number, at);
        }
        CALL(self->transport, send, self->transport.self, self->peer, CADRE_RELIABLE, message,
             size);
    }
    free(message);
}

static bool has_server_heard_all(const connection *self) {
    return self->server.received == MESSAGES || self->client.is_lost;
}

static bool is_client_lost(const connection *self) {
    return self->client.is_lost;
}

static void check_delivery(const conform_trial *trial) {
    connection *self = connect_with(trial, PASSWORD);
    EXPECT(!self->client.is_lost, "a client with the right password is refused");
    send_all(&self->client);
    wait_until(self, has_server_heard_all, "some of a client's reliable messages never arrive");
    send_all(&self->server);
    CALL(self->server.transport, disconnect, self->server.transport.self, self->server.peer);
    wait_until(self, is_client_lost, "a client never hears that it was disconnected");
    EXPECT(self->client.received == MESSAGES,
           "%u of the %d reliable messages before a disconnect arrive", self->client.received,
           MESSAGES);
}

static void check_password(const conform_trial *trial) {
    const char *const wrong[] = {"correct", PASSWORD "s", NULL};
    for (uint32_t i = 0; i < CADRE_COUNT(wrong); i++) {
        connection *self = connect_with(trial, wrong[i]);
        EXPECT(!self->server.peer.generation,
               "a server with the password \"" PASSWORD "\" announces a peer that gave \"%s\"",
               wrong[i] ? wrong[i] : "");
    }
}

const conform_check transport_checks[] = {
    {"transport.delivery",
     "Reliable messages arrive whole, unchanged and in order, even just before a disconnect.",
     "Copy a message in `send`, resend it until it is acknowledged, and close only after that.",
     ASPECT_TRANSPORT, CADRE_NAMES("plugin.runs"), .run = check_delivery},
    {"transport.password",
     "A peer is announced only once it has proved that it knows the password.",
     "Have the client prove the whole password before CADRE_PEER_CONNECTED, and refuse it "
     "otherwise.",
     ASPECT_TRANSPORT, CADRE_NAMES("plugin.runs"), .run = check_password},
    {0},
};
