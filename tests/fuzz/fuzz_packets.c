// Packets. An input's first byte says who receives it, and the rest is a list of steps: a byte of
// flags, a size, and a packet. A server or a client gets each as a message on a simulated link, as
// if it had been decrypted; net_enet gets each as a datagram from a socket on loopback.
#include "../../hosts/runtime/online/protocol.h"
#include "../../plugins/system/transport/net_enet.h"
#include "../unit/online/link.h"
#include "fuzz.h"

#include <game/client.h>
#include <game/server.h>
#include <game/world.h>

#define MOST_STEPS 7 ///< Enough to join, play, differ and be repaired.
#define SEED_WAIT 5  ///< An index in `waits_ms`.
#define SENDERS 4

typedef enum receiver {
    TO_SERVER,
    TO_PLAYER,
    TO_SPECTATOR,
    TO_LISTENING_SOCKET,
    TO_CONNECTING_SOCKET,
    RECEIVER_COUNT,
} receiver;

enum {
    WAIT_MASK = 7, ///< An index in `waits_ms`: the time that passes after the packet.
    SENDER_UNIT = 8,
    HANGS_UP = SENDER_UNIT * SENDERS,
    IS_EXPANDED = 2 * HANGS_UP, ///< The image in a state is still to be compressed.
};

static const uint32_t waits_ms[WAIT_MASK + 1] = {0, 70, 10, 30, 300, 1100, 11000, 61000};

typedef struct step {
    uint8_t flags;
    cadre_reader packet;
} step;

static cadre_game *served, *joined;
static cadre_snapshot served_start, joined_start;
static cadre_transport sockets;

static bool take_step(cadre_reader *input, uint32_t *count, step *taken) {
    const uint8_t *flags = cadre_take(input, 1);
    uint64_t size = cadre_take_number(input, UINT64_MAX);
    if (input->failed || ++*count > MOST_STEPS) {
        return false;
    }
    *taken = (step){*flags, cadre_take_part(input, size < input->size ? size : input->size)};
    return true;
}

static void put_step(cadre_bytes *seed, uint8_t flags, const void *packet, size_t size) {
    cadre_put(seed, &flags, 1);
    cadre_put_number(seed, size);
    cadre_put(seed, packet, size);
}

/// False, writing nothing, unless the packet is a whole state.
static bool convert_state(cadre_reader packet, void (*put_image)(cadre_bytes *, cadre_reader),
                          cadre_bytes *converted) {
    any_message state;
    if (!message_read(packet.data, packet.size, &state) || state.kind != MESSAGE_STATE ||
        state.state.disputed.size > 0) {
        return false;
    }
    cadre_bytes image = {0};
    put_image(&image, state.state.image);
    state.state.image = cadre_reader_of(&image);
    message_write(&state, converted);
    cadre_bytes_free(&image);
    return true;
}

// Messages

static void deliver(const cadre_transport *sender, cadre_peer to, step next) {
    cadre_bytes packed = {0};
    if (next.flags & IS_EXPANDED && convert_state(next.packet, fuzz_put_compressed, &packed)) {
        next.packet = cadre_reader_of(&packed);
    }
    sender->send(sender->self, to, CADRE_RELIABLE, next.packet.data, (uint32_t)next.packet.size);
    if (next.flags & HANGS_UP) {
        sender->disconnect(sender->self, to);
    }
    cadre_bytes_free(&packed);
}

/// Whatever an end is told, what it says must be well formed.
static void check_answers(const cadre_transport *sender) {
    any_message heard;
    for (cadre_transport_event event; sender->next_event(sender->self, &event);) {
        fuzz_expect(event.kind != CADRE_PEER_MESSAGE ||
                    message_read(event.message, event.message_size, &heard));
    }
}

static cadre_server *open_server(const cadre_transport *transport, uint32_t players) {
    cadre_server_options options = {.players = players};
    cadre_server *server;
    fuzz_must(cadre_world_restore(cadre_game_world(served), &served_start, &error));
    fuzz_must(server = cadre_server_open(served, transport, &options, &error));
    return server;
}

static cadre_client *open_client(const cadre_transport *transport, receiver role,
                                 cadre_play **play) {
    cadre_play_options options = {.headless = true, .players = role == TO_PLAYER};
    cadre_client *client;
    fuzz_must(cadre_world_restore(cadre_game_world(joined), &joined_start, &error));
    fuzz_must(*play = cadre_play_open(joined, &options, &error));
    fuzz_must(
        client = cadre_client_open(*play, transport, &(cadre_client_options){.bot = true}, &error));
    return client;
}

static void try_server(cadre_reader input) {
    simulated_link link = {0};
    cadre_transport listener = link_server(&link), senders[SENDERS];
    cadre_server *server = open_server(&listener, 1);
    for (uint32_t i = 0; i < SENDERS; i++) {
        senders[i] = link_add_client(&link);
    }
    step next;
    for (uint32_t count = 0; take_step(&input, &count, &next);) {
        uint32_t sender = next.flags / SENDER_UNIT % SENDERS;
        deliver(&senders[sender], (cadre_peer){sender + 1, 1}, next);
        fuzz_must(cadre_server_poll(server, &error));
        check_answers(&senders[sender]);
        link.now_ns += waits_ms[next.flags & WAIT_MASK] * UINT64_C(1000000);
    }
    cadre_server_close(server);
    link_free(&link);
}

static void try_client(cadre_reader input, receiver role) {
    simulated_link link = {0};
    cadre_transport sender = link_server(&link), connection = link_add_client(&link);
    cadre_play *play;
    cadre_client *client = open_client(&connection, role, &play);
    cadre_error failure = {{0}};
    bool sound = true;
    step next;
    for (uint32_t count = 0;
         sound && !cadre_play_is_over(play) && take_step(&input, &count, &next);) {
        deliver(&sender, (cadre_peer){1, 1}, next);
        sound = cadre_play_frame(play, &failure);
        check_answers(&sender);
        link.now_ns += waits_ms[next.flags & WAIT_MASK] * UINT64_C(1000000);
    }
    fuzz_expect((sound && cadre_client_finish(client, &failure)) || *failure.message);
    cadre_client_close(client);
    cadre_play_close(play);
    link_free(&link);
}

// Datagrams

static station *only_station(void) {
    return ((enet_transport *)sockets.self)->stations[0];
}

/// Anyone can compute a checksum, but the fuzzer would not find it. Here it is always zero.
static enet_uint32 accept_checksum(const ENetBuffer *buffers, size_t count) {
    (void)buffers, (void)count;
    return 0;
}

/// Returns the address of the transport's socket.
static ENetAddress start_transport(receiver role, ENetSocket sender) {
    ENetAddress address = {ENET_HOST_TO_NET_32(0x7f000001), 0};
    fuzz_expect(enet_socket_bind(sender, &address) == 0 &&
                enet_socket_get_address(sender, &address) == 0);
    bool listens = role == TO_LISTENING_SOCKET;
    cadre_endpoint endpoint = {sizeof endpoint, listens ? 0 : address.port, .password = "secret"};
    fuzz_must((listens ? sockets.listen : sockets.connect)(sockets.self, &endpoint, &error));
    ENetHost *enet = only_station()->enet;
    enet->checksum = accept_checksum;
    if (!listens) {
        fuzz_expect(enet_socket_bind(enet->socket, &(ENetAddress){address.host, 0}) == 0);
        enet->peers[0].connectID = 0; // It is random, and the answer has to repeat it.
    }
    fuzz_expect(enet_socket_get_address(enet->socket, &address) == 0);
    return address;
}

/// Without the second that it would wait for its peers' goodbyes.
static void stop_transport(void) {
    for (size_t i = 0; i < only_station()->enet->peerCount; i++) {
        enet_peer_reset(&only_station()->enet->peers[i]);
        only_station()->connections[i].stage = STAGE_UNUSED;
    }
    sockets.stop(sockets.self);
}

/// Nobody gets in without the password. Returns how far the first connection has come.
static connection_stage try_socket(cadre_reader input, receiver role) {
    ENetSocket sender = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    ENetAddress address = start_transport(role, sender);
    sockets.flush(sockets.self);
    step next;
    for (uint32_t count = 0; take_step(&input, &count, &next);) {
        ENetBuffer datagram = {.data = (void *)next.packet.data, .dataLength = next.packet.size};
        enet_socket_send(sender, &address, &datagram, 1);
        for (cadre_transport_event event = {.size = sizeof event};
             sockets.next_event(sockets.self, &event);) {
            fuzz_expect(event.kind == CADRE_PEER_LOST && role == TO_CONNECTING_SOCKET);
        }
    }
    connection_stage reached = only_station()->connections[0].stage;
    stop_transport();
    enet_socket_destroy(sender);
    return reached;
}

void fuzz_try(cadre_reader input) {
    const uint8_t *first = cadre_take(&input, 1);
    receiver role = first ? *first % RECEIVER_COUNT : TO_SERVER;
    if (role == TO_SERVER) {
        try_server(input);
    } else if (role == TO_PLAYER || role == TO_SPECTATOR) {
        try_client(input, role);
    } else {
        try_socket(input, role);
    }
}

// Seeds

static cadre_bytes overheard[2]; ///< By whether the server said it.
static cadre_transport plain_end;

static void overhear(void *self, cadre_peer peer, uint32_t delivery, const void *message,
                     uint32_t size) {
    cadre_bytes *seed = &overheard[self == plain_end.self], expanded = {0};
    if (convert_state((cadre_reader){message, size, false}, fuzz_put_expanded, &expanded)) {
        put_step(seed, IS_EXPANDED | SEED_WAIT, expanded.data, expanded.size);
    } else {
        put_step(seed, SEED_WAIT, message, size);
    }
    cadre_bytes_free(&expanded);
    plain_end.send(self, peer, delivery, message, size);
}

/// What each end says in a real match, with a desync and its repair.
static void add_match_seeds(receiver role) {
    simulated_link link = {0};
    cadre_transport listener = plain_end = link_server(&link), connection = link_add_client(&link);
    listener.send = connection.send = overhear;
    cadre_put_number(&overheard[0], TO_SERVER);
    cadre_put_number(&overheard[1], role);
    cadre_play *play;
    cadre_server *server = open_server(&listener, role == TO_PLAYER);
    cadre_client *client = open_client(&connection, role, &play);
    for (uint32_t frame = 0; frame < MOST_STEPS; frame++) {
        link.now_ns += waits_ms[SEED_WAIT] * UINT64_C(1000000);
        if (frame == 3) {
            cadre_count(cadre_world_editor(cadre_game_world(served)), "shots", 1);
        }
        fuzz_must(cadre_server_poll(server, &error) && cadre_play_frame(play, &error));
    }
    fuzz_expect(cadre_client_count(client).repairs == 1);
    cadre_client_close(client);
    cadre_play_close(play);
    cadre_server_close(server);
    link_free(&link);
    for (uint32_t side = 0; side < 2; side++) {
        fuzz_add_seed(cadre_reader_of(&overheard[side]));
        cadre_bytes_free(&overheard[side]);
    }
}

static void put_datagram(cadre_bytes *seed, uint32_t peer, ENetProtocol command, size_t payload) {
    uint32_t header = peer | ENET_PROTOCOL_HEADER_FLAG_SENT_TIME;
    uint8_t datagram[256] = {(uint8_t)(header >> 8), (uint8_t)header};
    size_t size = enet_protocol_command_size(command.header.command);
    const size_t head_size = sizeof(ENetProtocolHeader) + sizeof(enet_uint32); // And a checksum.
    memcpy(datagram + head_size, &command, size);
    size += head_size;
    if (payload >= SHARE_SIZE) { // The curve's base point, where a greeting or an answer has it.
        size_t place = size + (payload > SALT_SIZE + SHARE_SIZE - 1 ? SALT_SIZE : 0);
        fuzz_expect(crypto_scalarmult_ristretto255_base(datagram + place, (uint8_t[32]){1}) == 0);
        datagram[size + payload - 1] |= payload == SHARE_SIZE + 1; // It has a password.
    }
    put_step(seed, 0, datagram, size + payload);
}

static ENetProtocolCommandHeader head(uint8_t command, uint8_t channel, uint16_t number) {
    return (ENetProtocolCommandHeader){command | ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE, channel,
                                       ENET_HOST_TO_NET_16(number)};
}

static void put_reliable(cadre_bytes *seed, uint16_t number, uint16_t size) {
    ENetProtocolSendReliable command = {
        head(ENET_PROTOCOL_COMMAND_SEND_RELIABLE, CADRE_RELIABLE, number),
        ENET_HOST_TO_NET_16(size)};
    put_datagram(seed, 0, (ENetProtocol){.sendReliable = command}, size);
}

/// As far as one gets without the password, and then the start of a large message.
static void add_handshake_seed(receiver role) {
    cadre_bytes seed = {0};
    cadre_put_number(&seed, role);
    ENetProtocolConnect opening = {
        head(ENET_PROTOCOL_COMMAND_CONNECT, 0xff, 1),
        .outgoingSessionID = role == TO_LISTENING_SOCKET ? 3 : 0, // The server adds one.
        .mtu = ENET_HOST_TO_NET_32(ENET_HOST_DEFAULT_MTU),
        .channelCount = ENET_HOST_TO_NET_32(CHANNEL_COUNT),
        .packetThrottleInterval = ENET_HOST_TO_NET_32(ENET_PEER_PACKET_THROTTLE_INTERVAL),
        .packetThrottleAcceleration = ENET_HOST_TO_NET_32(ENET_PEER_PACKET_THROTTLE_ACCELERATION),
        .packetThrottleDeceleration = ENET_HOST_TO_NET_32(ENET_PEER_PACKET_THROTTLE_DECELERATION),
        .data = ENET_HOST_TO_NET_32(HANDSHAKE_VERSION),
    };
    if (role == TO_LISTENING_SOCKET) {
        ENetProtocolAcknowledge acknowledgement = {{ENET_PROTOCOL_COMMAND_ACKNOWLEDGE, 0xff, 0},
                                                   .receivedReliableSequenceNumber =
                                                       ENET_HOST_TO_NET_16(1)};
        put_datagram(&seed, ENET_PROTOCOL_MAXIMUM_PEER_ID, (ENetProtocol){.connect = opening}, 0);
        put_datagram(&seed, 0, (ENetProtocol){.acknowledge = acknowledgement}, 0);
        put_reliable(&seed, 1, SALT_SIZE + SHARE_SIZE);
    } else { // The answer begins as the request does.
        opening.header = head(ENET_PROTOCOL_COMMAND_VERIFY_CONNECT, 0xff, 1);
        put_datagram(&seed, 0, (ENetProtocol){.connect = opening}, 0);
        put_reliable(&seed, 1, SHARE_SIZE + 1);
    }
    cadre_reader steps = {seed.data + 1, seed.size - 1, false};
    fuzz_expect(try_socket(steps, role) == STAGE_AWAITING_PROOF);
    ENetProtocolSendFragment fragment = {
        head(ENET_PROTOCOL_COMMAND_SEND_FRAGMENT, CADRE_RELIABLE, 3), ENET_HOST_TO_NET_16(3),
        ENET_HOST_TO_NET_16(20), ENET_HOST_TO_NET_32(2), .totalLength = ENET_HOST_TO_NET_32(300)};
    put_datagram(&seed, 0, (ENetProtocol){.sendFragment = fragment}, 20);
    put_reliable(&seed, 2, SEAL_SIZE);
    fuzz_add_seed(cadre_reader_of(&seed));
    cadre_bytes_free(&seed);
}

/// The game is as small as can be, so that the time goes to the packets.
static cadre_game *open_game(bool view) {
    fuzz_path home = fuzz_scratch_path(""), folder = fuzz_scratch_path("../../tests/unit/online");
    cadre_game_options options = {
        .game = "tag",
        .text = "{\"plugins\": [\"tag\"], \"tick_rate\": 1, \"entities\":"
                " [{\"type\": \"runner\", \"controller\": {\"players\": 1}}]}",
        .folder = folder.text,
        .view = view,
        .home = home.text,
        .registry = fuzz_registry_options()};
    cadre_game *game;
    fuzz_must(game = cadre_game_open(&options, &error));
    return game;
}

void fuzz_start(void) {
    served = open_game(false);
    joined = open_game(true);
    fuzz_must(cadre_world_snapshot(cadre_game_world(served), &served_start, &error));
    fuzz_must(cadre_world_snapshot(cadre_game_world(joined), &joined_start, &error));
    const cadre_module *module;
    fuzz_must(module = cadre_game_load_plugin(served, "net_enet", &error));
    fuzz_expect(cadre_module_find(module, CADRE_TRANSPORT, &sockets, sizeof sockets));
    add_match_seeds(TO_PLAYER);
    add_match_seeds(TO_SPECTATOR);
    add_handshake_seed(TO_LISTENING_SOCKET);
    add_handshake_seed(TO_CONNECTING_SOCKET);
}
