// The stations of net_enet, on links that are slow, narrow, lossy or meddled with.
#include "harness.h"
#include "relay.h"
#include "station.h"

#include <stdlib.h>
#include <sys/time.h>

#define STEP_NS (SECOND / 50)
#define MOST_CLIENTS 16

static time_t date; ///< In seconds. It stands still unless a test sets it.

/// ENet reads the date through this.
int gettimeofday(struct timeval *restrict now, void *restrict zone) {
    (void)zone;
    *now = (struct timeval){.tv_sec = date};
    return 0;
}

typedef struct end {
    station_context context;
    station *station;
    relay path; ///< A client's.
    uint32_t connections, messages;
    uint64_t connected_ns, lost_ns;
    password_digest last_digest; ///< Of the last message.
    const char *loss;
} end;

static cadre_registry *registry;
static end server, clients[MOST_CLIENTS];
static uint32_t client_count;

static void ignore_log(void *user, const char *plugin, uint32_t severity, const char *text) {
    (void)user, (void)plugin, (void)severity, (void)text;
}

static void open_end(end *self, const ENetAddress *address, const char *password) {
    *self =
        (end){.context = {.host = cadre_registry_host(registry),
                          .rules = {address != NULL, true, .password = digest_password(password)}}};
    self->station = station_open(&self->context, address, false);
    ck_assert_ptr_nonnull(self->station);
}

static void open_server(void) {
    ck_assert_int_ge(sodium_init(), 0);
    cadre_registry_options options = {.threads = 1, .log = ignore_log};
    registry = open_plugins(&options, CADRE_NAMES("net_enet"));
    open_end(&server, &(ENetAddress){ENET_HOST_TO_NET_32(0x7f000001), 0}, "right");
}

static end *add_client(relay path, const char *password) {
    end *self = &clients[client_count++];
    open_end(self, NULL, password);
    self->path = path;
    relay_open(&self->path, server.station->enet->address);
    ck_assert(station_connect(self->station, &self->path.own));
    return self;
}

static void close_all(void) {
    for (; client_count > 0; client_count--) {
        station_close(clients[client_count - 1].station);
        relay_close(&clients[client_count - 1].path);
    }
    station_close(server.station);
    cadre_registry_destroy(registry);
}

static password_digest digest_of(const uint8_t *bytes, size_t size) {
    password_digest digest;
    crypto_generichash(digest.bytes, sizeof digest.bytes, bytes, size, NULL, 0);
    return digest;
}

static void poll_end(end *self) {
    for (cadre_transport_event event = {0}; station_next_event(self->station, &event);) {
        if (event.kind == CADRE_PEER_CONNECTED) {
            self->connections++;
            self->connected_ns = relay_time_ns;
        } else if (event.kind == CADRE_PEER_MESSAGE) {
            self->messages++;
            self->last_digest = digest_of(event.message, event.message_size);
        } else {
            self->loss = event.text;
            self->lost_ns = relay_time_ns;
        }
    }
}

static void step(void) {
    relay_time_ns += STEP_NS;
    poll_end(&server);
    for (end *client = clients; client < clients + client_count; client++) {
        relay_carry(&client->path);
        poll_end(client);
        relay_carry(&client->path);
    }
}

static void pass_seconds(uint32_t seconds) {
    for (uint64_t i = 0; i < seconds * SECOND / STEP_NS; i++) {
        step();
    }
}

#define EXPECT_WITHIN(seconds, condition)                                                          \
    do {                                                                                           \
        for (uint64_t left = (seconds)*SECOND / STEP_NS; left > 0 && !(condition); left--) {       \
            step();                                                                                \
        }                                                                                          \
        ck_assert(condition);                                                                      \
    } while (0)

static end *connect_one(relay path) {
    open_server();
    end *client = add_client(path, "right");
    EXPECT_WITHIN(10, client->connections && server.connections);
    return client;
}

static void send_reliably(end *from, const void *message, size_t size) {
    connection_send_sealed(from->station->connections, CADRE_RELIABLE, message, size);
}

// Joining

START_TEST(sixteen_neighbours_join_and_are_heard_at_300_ms_and_a_fifth_lost) {
    open_server();
    for (uint64_t i = 0; i < MOST_CLIENTS; i++) {
        add_client((relay){.round_trip_ms = 300, .loss = 0.2f, .random = {100 * (uint64_t)_i + i}},
                   "right");
    }
    for (end *client = clients; client < clients + MOST_CLIENTS; client++) {
        EXPECT_WITHIN(10, client->connections);
    }
    for (end *client = clients; client < clients + MOST_CLIENTS; client++) {
        send_reliably(client, "join", 4);
    }
    EXPECT_WITHIN(5, server.messages == MOST_CLIENTS);
    close_all();
}
END_TEST

static uint32_t datagrams_seen, first_lost;

static bool lose_eight_in_a_row(datagram *found) {
    if (found->to_server != first_lost % 2) {
        return true;
    }
    uint32_t number = datagrams_seen++;
    return number < first_lost / 2 || number >= first_lost / 2 + 8;
}

START_TEST(eight_losses_in_a_row_at_any_point_of_a_join_only_delay_it) {
    datagrams_seen = 0;
    first_lost = (uint32_t)_i;
    end *client = connect_one((relay){.round_trip_ms = 300, .meddle = lose_eight_in_a_row});
    send_reliably(client, "join", 4);
    EXPECT_WITHIN(6, server.messages);
    send_reliably(&server, "state", 5);
    EXPECT_WITHIN(6, client->messages);
    ck_assert_uint_gt(datagrams_seen, first_lost / 2 + 8);
    close_all();
}
END_TEST

static bool pass_only_the_first(datagram *found) {
    return found->to_server && datagrams_seen++ == 0;
}

START_TEST(a_lone_request_to_connect_gets_a_lone_answer) {
    datagrams_seen = 0;
    open_server();
    end *client = add_client((relay){.meddle = pass_only_the_first}, "right");
    pass_seconds(12);
    ck_assert_uint_eq(client->path.offered[false], 1);
    ck_assert(station_is_idle(server.station));
    close_all();
}
END_TEST

START_TEST(an_address_learns_of_one_wrong_password_a_second_and_delays_no_other) {
    open_server();
    for (int i = 0; i < 4; i++) {
        add_client((relay){.address = 0x7f000002}, "wrong");
    }
    uint64_t began_ns = relay_time_ns;
    pass_seconds(1);
    for (const uint32_t *near = (const uint32_t[]){0x7f000003, 0x7f000102, 0x7f010002, 0}; *near;
         near++) {
        end *neighbour = add_client((relay){.address = *near}, "right");
        EXPECT_WITHIN(0.4, neighbour->connections);
    }
    const end *housemate = add_client((relay){.address = 0x7f000002}, "right");
    pass_seconds(4);
    for (uint64_t i = 0; i < 4; i++) {
        ck_assert_pstr_eq(clients[i].loss, "the password is wrong");
        ck_assert_uint_eq((clients[i].lost_ns - began_ns) / SECOND, i);
    }
    ck_assert_uint_eq((housemate->connected_ns - began_ns) / SECOND, 4);
    close_all();
}
END_TEST

// Large messages

static void expect_delivery(end *client, size_t size, uint32_t seconds) {
    uint8_t *message = malloc(size);
    randombytes_buf_deterministic(message, size, (uint8_t[randombytes_SEEDBYTES]){0});
    send_reliably(&server, message, size);
    EXPECT_WITHIN(seconds, client->messages);
    ck_assert_mem_eq(client->last_digest.bytes, digest_of(message, size).bytes,
                     sizeof(password_digest));
    free(message);
}

static const relay long_paths[] = {
    {.round_trip_ms = 900, .loss = 0.05f},
    {.round_trip_ms = 300, .bytes_per_second = 400000},
};

START_TEST(the_largest_message_crosses_a_long_path_in_a_minute_and_in_small_datagrams) {
    end *client = connect_one(long_paths[_i]);
    expect_delivery(client, CADRE_LARGE_MESSAGE, 60);
    ck_assert_uint_le(client->path.largest, 1200);
    close_all();
}
END_TEST

START_TEST(a_reliable_message_that_cannot_be_sent_ends_the_connection) {
    end *client = connect_one((relay){0});
    server.station->enet->maximumPacketSize = SEAL_SIZE;
    send_reliably(&server, "state", 5);
    EXPECT_WITHIN(1, client->loss && server.loss);
    ck_assert_str_eq(client->loss, "a message was too large to send");
    close_all();
}
END_TEST

// Damage

static bool flip_a_bit_in_every_third(datagram *found) {
    if (++datagrams_seen % 3 == 0) {
        // The bits go round the heads of the datagram and of its command, and reach the message.
        found->bytes[datagrams_seen / 24 % found->size] ^= (uint8_t)(1 << datagrams_seen / 3 % 8);
    }
    return true;
}

START_TEST(a_damaged_datagram_is_sent_again) {
    datagrams_seen = 0;
    end *client = connect_one((relay){.round_trip_ms = 50, .meddle = flip_a_bit_in_every_third});
    expect_delivery(client, 1 << 20, 20);
    ck_assert_uint_gt(datagrams_seen / 24, 50);
    close_all();
}
END_TEST

/// As someone on the path can, who also mends ENet's numbers and checksums.
START_TEST(a_reliable_message_that_was_changed_removed_or_swapped_is_refused_at_once) {
    end *client = connect_one((relay){.round_trip_ms = 50});
    connection *link = server.station->connections;
    uint8_t sealed[2][4 + SEAL_SIZE];
    for (int i = 0; i < 2; i++) {
        cipher_seal(&link->keys, CADRE_RELIABLE, "word", 4, sealed[i]);
    }
    sealed[0][10] ^= _i == 0;
    connection_send_plain(link, sealed[_i != 0], sizeof *sealed);
    if (_i == 2) {
        connection_send_plain(link, sealed[0], sizeof *sealed);
    }
    EXPECT_WITHIN(1, client->loss && server.loss);
    ck_assert_str_eq(client->loss, "a message was changed, removed or reordered on its way");
    ck_assert_str_eq(server.loss, client->loss);
    ck_assert_uint_eq(client->messages, 0);
    close_all();
}
END_TEST

START_TEST(setting_the_date_drops_nobody) {
    end *client = connect_one((relay){.round_trip_ms = 600});
    for (uint32_t sent = 1; sent <= 4; sent++) {
        send_reliably(&server, "tick", 4);
        step();
        date += sent % 2 ? 3600 : -60;
        EXPECT_WITHIN(1, client->messages == sent);
    }
    pass_seconds(1);
    ck_assert(!client->loss && !server.loss);
    close_all();
}
END_TEST

void add_tests(Suite *suite) {
    add_loop_test(suite, sixteen_neighbours_join_and_are_heard_at_300_ms_and_a_fifth_lost, 8);
    add_loop_test(suite, eight_losses_in_a_row_at_any_point_of_a_join_only_delay_it, 10);
    add_test(suite, a_lone_request_to_connect_gets_a_lone_answer);
    add_test(suite, an_address_learns_of_one_wrong_password_a_second_and_delays_no_other);
    add_loop_test(suite, the_largest_message_crosses_a_long_path_in_a_minute_and_in_small_datagrams,
                  CADRE_COUNT(long_paths));
    add_test(suite, a_reliable_message_that_cannot_be_sent_ends_the_connection);
    add_test(suite, a_damaged_datagram_is_sent_again);
    add_loop_test(suite, a_reliable_message_that_was_changed_removed_or_swapped_is_refused_at_once,
                  3);
    add_test(suite, setting_the_date_drops_nobody);
}
