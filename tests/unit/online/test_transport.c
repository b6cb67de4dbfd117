// net_enet on loopback: its cipher, its handshake, and its limits against a bare ENet client.
#include "datagram_filter.h"
#include "harness.h"
#include "net_enet.h"

#include <stdlib.h>

// The cipher

static bool agree_on_keys(const char *clients, const char *servers, cipher keys[2]) {
    ck_assert_int_ge(sodium_init(), 0);
    key_exchange halves[2] = {{.salt = {1}}, {.salt = {1}}};
    password_digest digests[2] = {digest_password(clients), digest_password(servers)};
    for (int side = 0; side < 2; side++) {
        ck_assert(exchange_begin(&halves[side], &digests[side]));
    }
    for (int side = 0; side < 2; side++) {
        ck_assert(exchange_finish(&halves[side], halves[!side].share, side, &keys[side]));
    }
    return memcmp(keys[0].sending_key, keys[1].receiving_key, KEY_SIZE) == 0;
}

START_TEST(only_equal_passwords_give_equal_keys_and_never_the_same_twice) {
    cipher first[2], second[2];
    ck_assert(!agree_on_keys("right", "wrong", first));
    ck_assert(agree_on_keys("right", "right", first));
    ck_assert(agree_on_keys("right", "right", second));
    ck_assert_mem_ne(first[0].sending_key, second[0].sending_key, KEY_SIZE);
    ck_assert_mem_ne(first[0].sending_key, first[0].receiving_key, KEY_SIZE);

    key_exchange half = {0};
    password_digest digest = digest_password("right");
    ck_assert(exchange_begin(&half, &digest));
    ck_assert(!exchange_finish(&half, (const uint8_t[SHARE_SIZE]){0}, true, first));
}
END_TEST

typedef struct sealed_word {
    uint8_t bytes[4 + SEAL_SIZE];
} sealed_word;

static bool opens(cipher *keys, uint32_t channel, sealed_word copy) {
    const uint8_t *message = cipher_open(keys, channel, copy.bytes, sizeof copy.bytes);
    return message && memcmp(message, "word", 4) == 0;
}

START_TEST(a_message_opens_once_and_only_as_it_was_sealed) {
    cipher keys[2];
    agree_on_keys("", "", keys);
    sealed_word words[100];
    for (int i = 0; i < 100; i++) {
        cipher_seal(&keys[0], 0, "word", 4, words[i].bytes);
    }
    for (size_t bit = 0; bit < 8 * sizeof(sealed_word); bit++) {
        sealed_word changed = words[5];
        changed.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        ck_assert(!cipher_open(&keys[1], 0, changed.bytes, sizeof changed.bytes));
    }
    ck_assert(!opens(&keys[1], 1, words[5]) && !opens(&keys[0], 0, words[5]));
    ck_assert(opens(&keys[1], 0, words[5]) && opens(&keys[1], 0, words[3]));
    ck_assert(!opens(&keys[1], 0, words[5]) && !opens(&keys[1], 0, words[3]));
    ck_assert(opens(&keys[1], 0, words[99]));
    ck_assert(opens(&keys[1], 0, words[36]) && !opens(&keys[1], 0, words[35]));
}
END_TEST

START_TEST(a_reliable_message_opens_only_in_its_turn) {
    cipher keys[2];
    agree_on_keys("", "", keys);
    sealed_word words[2];
    for (int i = 0; i < 2; i++) {
        cipher_seal(&keys[0], CADRE_RELIABLE, "word", 4, words[i].bytes);
    }
    ck_assert(!opens(&keys[1], CADRE_RELIABLE, words[1]));
    ck_assert(opens(&keys[1], CADRE_RELIABLE, words[0]));
    ck_assert(!opens(&keys[1], CADRE_RELIABLE, words[0]));
    ck_assert(opens(&keys[1], CADRE_RELIABLE, words[1]));
}
END_TEST

// The plugin

typedef struct end {
    cadre_registry *registry;
    cadre_transport net;
    station *inside;
    uint32_t port;
    cadre_peer peer;
    uint32_t connections, messages, last_size;
    char loss[128];
} end;

static void ignore_log(void *user, const char *plugin, uint32_t severity, const char *text) {
    (void)user, (void)plugin, (void)severity, (void)text;
}

/// It listens if there is no server to connect to.
static end open_end(const end *server, const char *password) {
    cadre_registry_options options = {.threads = 1, .log = ignore_log};
    end self = {.registry = open_plugins(&options, CADRE_NAMES("net_enet"))};
    ck_assert(cadre_registry_find(self.registry, CADRE_TRANSPORT, &self.net, sizeof self.net));
    cadre_endpoint endpoint = {sizeof endpoint, server ? server->port : 0, .password = password};
    assert_ok((server ? self.net.connect : self.net.listen)(self.net.self, &endpoint, &error));
    self.inside = ((enet_transport *)self.net.self)->stations[0];
    cadre_traffic traffic = {.size = sizeof traffic};
    self.net.count(self.net.self, &traffic);
    self.port = traffic.port;
    return self;
}

/// Without the second that it would wait for a peer which nobody is polling.
static void close_end(end *self) {
    for (size_t i = 0; i < self->inside->enet->peerCount; i++) {
        enet_peer_reset(&self->inside->enet->peers[i]);
    }
    cadre_registry_destroy(self->registry);
}

static void poll_end(end *self) {
    self->net.wait(self->net.self, SECOND / 2000);
    for (cadre_transport_event event = {.size = sizeof event};
         self->net.next_event(self->net.self, &event);) {
        self->peer = event.peer;
        self->connections += event.kind == CADRE_PEER_CONNECTED;
        if (event.kind == CADRE_PEER_MESSAGE) {
            self->messages++;
            self->last_size = event.message_size;
        } else if (event.kind == CADRE_PEER_LOST) {
            snprintf(self->loss, sizeof self->loss, "%s", event.text);
        }
    }
}

/// The suite's time limit ends a wait that is in vain.
#define POLL_UNTIL(condition, a, b)                                                                \
    while (!(condition)) {                                                                         \
        poll_end(a);                                                                               \
        poll_end(b);                                                                               \
    }

START_TEST(it_listens_on_loopback_and_carries_the_largest_messages_and_no_larger) {
    end server = open_end(NULL, "right");
    ck_assert_uint_eq(server.inside->enet->address.host, ENET_HOST_TO_NET_32(0x7f000001));
    end client = open_end(&server, "right");
    POLL_UNTIL(server.connections && client.connections, &server, &client);
    uint8_t *message = calloc(1, 1 << 20);
    server.net.send(server.net.self, server.peer, CADRE_RELIABLE, message, 1 << 20);
    client.net.send(client.net.self, client.peer, CADRE_RELIABLE, message, CADRE_SMALL_MESSAGE);
    POLL_UNTIL(server.messages && client.messages, &server, &client);
    ck_assert_uint_eq(client.last_size, 1 << 20);
    ck_assert_uint_eq(server.last_size, CADRE_SMALL_MESSAGE);

    client.net.send(client.net.self, client.peer, CADRE_UNRELIABLE, message, 5000);
    while (server.messages < 2) {
        client.net.flush(client.net.self);
        client.net.send(client.net.self, client.peer, CADRE_UNRELIABLE, message, 7);
        poll_end(&server);
    }
    ck_assert_uint_eq(server.last_size, 7);
    ck_assert_uint_eq(server.inside->enet->peers[server.peer.index].totalWaitingData, 0);
    free(message);

    client.net.disconnect(client.net.self, client.peer);
    POLL_UNTIL(*server.loss, &server, &client);
    ck_assert_str_eq(server.loss, "the connection was closed");
    close_end(&client);
    close_end(&server);
}
END_TEST

static const struct {
    const char *servers, *clients, *reason;
} mismatches[] = {
    {"right", "wrong", "the password is wrong"},
    {"right", NULL, "the server needs a password"},
    {NULL, "right", "a password was given, but the server has none"},
};

START_TEST(passwords_that_differ_let_nobody_in) {
    end server = open_end(NULL, mismatches[_i].servers);
    end client = open_end(&server, mismatches[_i].clients);
    POLL_UNTIL(*client.loss, &server, &client);
    ck_assert_str_eq(client.loss, mismatches[_i].reason);
    ck_assert_uint_eq(server.connections + client.connections, 0);
    close_end(&client);
    close_end(&server);
}
END_TEST

static uint32_t count_peers_in_use(const end *server) {
    uint32_t count = 0;
    for (size_t i = 0; i < server->inside->enet->peerCount; i++) {
        count += server->inside->enet->peers[i].state != ENET_PEER_STATE_DISCONNECTED;
    }
    return count;
}

START_TEST(half_open_connections_are_few_and_expire_and_disturb_nobody) {
    end server = open_end(NULL, NULL);
    end client = open_end(&server, NULL);
    POLL_UNTIL(server.connections && client.connections, &server, &client);
    ENetHost *idlers = enet_host_create(NULL, 40, CHANNEL_COUNT, 0, 0);
    idlers->checksum = enet_crc32;
    for (int i = 0; i < 40; i++) {
        enet_host_connect(idlers, &server.inside->enet->address, CHANNEL_COUNT, HANDSHAKE_VERSION);
    }
    enet_host_flush(idlers);
    client.net.send(client.net.self, client.peer, CADRE_RELIABLE, "after them", 10);
    POLL_UNTIL(server.messages, &server, &client);
    ck_assert_uint_eq(count_peers_in_use(&server), 1 + MAX_HALF_OPEN_PER_ADDRESS);

    for (int i = 0; i < MAX_CONNECTIONS; i++) {
        server.inside->connections[i].deadline_ns -= HANDSHAKE_TIME;
    }
    poll_end(&server);
    ck_assert_uint_eq(count_peers_in_use(&server), 1);
    ck_assert(server.connections == 1 && !*server.loss);
    enet_host_destroy(idlers);
    close_end(&client);
    close_end(&server);
}
END_TEST

/// Fills the half-open places of one address on loopback with CONNECTs that nobody follows up.
static ENetHost *connect_and_fall_silent(end *server, uint32_t address) {
    ENetAddress from = {.host = ENET_HOST_TO_NET_32(address)};
    ENetHost *idlers = enet_host_create(&from, MAX_HALF_OPEN_PER_ADDRESS, CHANNEL_COUNT, 0, 0);
    idlers->checksum = enet_crc32;
    uint32_t expected = count_peers_in_use(server) + MAX_HALF_OPEN_PER_ADDRESS;
    for (int i = 0; i < MAX_HALF_OPEN_PER_ADDRESS; i++) {
        enet_host_connect(idlers, &server->inside->enet->address, CHANNEL_COUNT, HANDSHAKE_VERSION);
    }
    enet_host_flush(idlers);
    POLL_UNTIL(count_peers_in_use(server) == expected, server, server);
    poll_end(server);
    return idlers;
}

/// In the first round the client's own address is full, and in the second the whole table.
START_TEST(a_newcomer_takes_the_place_of_the_oldest_unanswered_connect) {
    end server = open_end(NULL, NULL);
    ENetHost *older = connect_and_fall_silent(&server, _i ? 0x7f000003 : 0x7f000001);
    ENetHost *newer = connect_and_fall_silent(&server, 0x7f000002);
    server.inside->connections[5].deadline_ns -= ANSWERING_TIME;
    end client = open_end(&server, NULL);
    POLL_UNTIL(server.connections && client.connections, &server, &client);
    ck_assert_uint_eq(server.peer.index, 5);
    ck_assert_uint_eq(count_peers_in_use(&server), MAX_HALF_OPEN);
    enet_host_destroy(newer);
    enet_host_destroy(older);
    close_end(&client);
    close_end(&server);
}
END_TEST

/// Whether the filter lets a command from an end's one peer through.
static bool passes(end *self, ENetProtocol command, size_t payload) {
    ENetHost *enet = self->inside->enet;
    const size_t head = 6; // The peer's number, and a checksum that only ENet reads.
    uint8_t datagram[1400] = {0, (uint8_t)self->peer.index};
    size_t size = enet_protocol_command_size(command.header.command);
    memcpy(datagram + head, &command, size);
    enet->receivedAddress = enet->peers[self->peer.index].address;
    enet->receivedData = datagram;
    enet->receivedDataLength = head + size + payload;
    bool passed = enet->intercept(enet, NULL) == 0;
    enet->receivedData = NULL;
    return passed;
}

static ENetProtocol reliable(uint16_t size) {
    return (ENetProtocol){
        .sendReliable = {{ENET_PROTOCOL_COMMAND_SEND_RELIABLE, 1, 0}, ENET_HOST_TO_NET_16(size)}};
}

static ENetProtocol fragment(uint32_t count, uint32_t total) {
    return (ENetProtocol){.sendFragment = {{ENET_PROTOCOL_COMMAND_SEND_FRAGMENT, 1, 0},
                                           .dataLength = ENET_HOST_TO_NET_16(100),
                                           .fragmentCount = ENET_HOST_TO_NET_32(count),
                                           .totalLength = ENET_HOST_TO_NET_32(total)}};
}

START_TEST(datagrams_that_would_cost_much_never_reach_enet) {
    end server = open_end(NULL, NULL);
    end client = open_end(&server, NULL);
    POLL_UNTIL(server.connections && client.connections, &server, &client);
    ck_assert(passes(&server, reliable(100), 100));
    ck_assert(!passes(&server, reliable(100), 99));
    ck_assert(!passes(&server, reliable(0), 0));
    ck_assert(passes(&client, fragment(2, 2000), 100));
    ck_assert(!passes(&client, fragment(1000000, 2000), 100));
    ck_assert(!passes(&server, fragment(2, 2000), 100));

    uint64_t first_second = server.net.now_ns(server.net.self) / SECOND;
    uint64_t passed = 0;
    for (int i = 0; i < 20 * DATAGRAMS_PER_SECOND; i++) {
        passed += passes(&server, reliable(100), 100);
    }
    uint64_t seconds = server.net.now_ns(server.net.self) / SECOND - first_second + 1;
    ck_assert_uint_le(passed, seconds * DATAGRAMS_PER_SECOND);
    close_end(&client);
    close_end(&server);
}
END_TEST

START_TEST(empty_and_overlong_datagrams_do_not_end_the_reading) {
    end server = open_end(NULL, NULL);
    end client = open_end(&server, NULL);
    POLL_UNTIL(server.connections && client.connections, &server, &client);
    static uint8_t filling[ENET_PROTOCOL_MAXIMUM_MTU + 1];
    ENetBuffer stray = {.data = filling, .dataLength = _i ? sizeof filling : 0};
    // A poll may also end for its time limit, so only the best of several tells.
    uint32_t fewest_polls = UINT32_MAX;
    for (uint32_t sent = 1; sent <= 10; sent++) {
        for (int i = 0; i < 10; i++) {
            enet_socket_send(client.inside->enet->socket, &server.inside->enet->address, &stray, 1);
        }
        client.net.send(client.net.self, client.peer, CADRE_RELIABLE, "after them", 10);
        uint32_t polls = 0;
        for (; server.messages < sent; polls++) {
            poll_end(&client);
            poll_end(&server);
        }
        fewest_polls = polls < fewest_polls ? polls : fewest_polls;
    }
    ck_assert_uint_eq(fewest_polls, 1);
    close_end(&client);
    close_end(&server);
}
END_TEST

/// Of a message of 2,000 bytes, only the first fragment is this long.
static int lose_long_datagrams(ENetHost *enet, ENetEvent *event) {
    (void)event;
    return enet->receivedDataLength > 1000;
}

START_TEST(messages_that_lost_a_fragment_do_not_use_up_the_room_for_others) {
    end server = open_end(NULL, NULL);
    end client = open_end(&server, NULL);
    POLL_UNTIL(server.connections && client.connections, &server, &client);
    static const uint8_t message[2000];
    ENetHost *enet = client.inside->enet;
    ENetInterceptCallback filter = enet->intercept;
    enet->intercept = lose_long_datagrams;
    server.net.send(server.net.self, server.peer, CADRE_UNRELIABLE, message, sizeof message);
    POLL_UNTIL(enet->peers->totalWaitingData > 0, &server, &client);
    enet->intercept = filter;
    server.net.send(server.net.self, server.peer, CADRE_UNRELIABLE, message, sizeof message);
    POLL_UNTIL(client.messages, &server, &client);
    ck_assert_uint_eq(enet->peers->totalWaitingData, 0);
    close_end(&client);
    close_end(&server);
}
END_TEST

void add_tests(Suite *suite) {
    add_test(suite, only_equal_passwords_give_equal_keys_and_never_the_same_twice);
    add_test(suite, a_message_opens_once_and_only_as_it_was_sealed);
    add_test(suite, a_reliable_message_opens_only_in_its_turn);
    add_test(suite, it_listens_on_loopback_and_carries_the_largest_messages_and_no_larger);
    add_loop_test(suite, passwords_that_differ_let_nobody_in, CADRE_COUNT(mismatches));
    add_test(suite, half_open_connections_are_few_and_expire_and_disturb_nobody);
    add_loop_test(suite, a_newcomer_takes_the_place_of_the_oldest_unanswered_connect, 2);
    add_test(suite, datagrams_that_would_cost_much_never_reach_enet);
    add_loop_test(suite, empty_and_overlong_datagrams_do_not_end_the_reading, 2);
    add_test(suite, messages_that_lost_a_fragment_do_not_use_up_the_room_for_others);
}
