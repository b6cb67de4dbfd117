// The only times that state travels: whole for a client that joins or has fallen far behind, and
// as a delta for one whose hash has differed.
#include "server_private.h"

#include <inttypes.h>
#include <stdlib.h>

#define RECENT_SECONDS 4
#define RECENT_BYTES ((uint64_t)64 << 20)
#define STATE_INTERVAL_NS CADRE_NS_PER_SECOND ///< Between two states for one client.
#define STATE_TIME_LIMIT_NS (STATE_TIME_LIMIT_SECONDS * CADRE_NS_PER_SECOND)

bool states_open(cadre_server *server, cadre_error *error) {
    return history_init(&server->states.snapshots, RECENT_SECONDS * prediction_window(server->rate),
                        sizeof(cadre_snapshot), error) &&
           states_remember(server, error);
}

void states_close(cadre_server *server) {
    history *snapshots = &server->states.snapshots;
    for (uint32_t i = 0; i < snapshots->length; i++) {
        cadre_snapshot_free(server->world, history_place(snapshots, i));
    }
    history_free(snapshots);
    cadre_bytes_free(&server->states.whole);
}

/// A large world keeps fewer ticks: the present one takes over the memory of the oldest.
static void keep_within_budget(cadre_server *server, cadre_snapshot *present) {
    history *snapshots = &server->states.snapshots;
    uint64_t total = 0;
    for (uint32_t age = 1; age < snapshots->length && age <= server->tick; age++) {
        cadre_snapshot *older = history_place(snapshots, server->tick - age);
        total += older->capacity;
        if (total > RECENT_BYTES && older->bytes) {
            cadre_snapshot_free(server->world, present);
            *present = *older;
            *older = (cadre_snapshot){0};
        }
    }
}

bool states_remember(cadre_server *server, cadre_error *error) {
    cadre_snapshot *present = history_add(&server->states.snapshots, server->tick);
    keep_within_budget(server, present);
    return cadre_world_snapshot(server->world, present, error);
}

static const cadre_snapshot *find_snapshot(const cadre_server *server, uint64_t tick) {
    const cadre_snapshot *found = history_find(&server->states.snapshots, tick);
    return found && found->bytes ? found : NULL;
}

static void send_state(cadre_server *server, guest *needy, cadre_reader evidence,
                       cadre_reader image) {
    const size_t room_for_inputs = 16 << 10;
    if (evidence.size + image.size > CADRE_LARGE_MESSAGE - room_for_inputs) {
        guest_dismiss(server, needy, "the match's state is too large to send");
        return;
    }
    any_message said = {MESSAGE_STATE,
                        .state = {needy->seat, server->tick, .evidence = evidence, .image = image}};
    memcpy(said.state.inputs, server->record.inputs, sizeof said.state.inputs);
    message_send(&server->transport, needy->peer, &said, &server->message_bytes);
    if (!needy->ready || !history_find(&server->records, needy->acknowledged_tick)) {
        needy->acknowledged_tick = server->tick;
    }
    needy->states_sent++;
    needy->state_sent_ns = server->now_ns;
    needy->request = WANTS_NOTHING;
}

static bool send_whole_state(cadre_server *server, guest *needy, cadre_error *error) {
    recent_states *states = &server->states;
    if (states->whole.size == 0 || states->whole_tick != server->tick) {
        cadre_bytes_clear(&states->whole);
        states->whole_tick = server->tick;
        cadre_image *image = cadre_image_capture(server->game, error);
        bool made = image && cadre_image_compress(image, NULL, &states->whole, error);
        cadre_image_free(image);
        if (!made) {
            return false;
        }
    }
    send_state(server, needy, (cadre_reader){0}, cadre_reader_of(&states->whole));
    return true;
}

static cadre_image *capture_tick(cadre_server *server, uint64_t tick, cadre_error *error) {
    bool restored = cadre_world_restore(server->world, find_snapshot(server, tick), error);
    return restored ? cadre_image_capture(server->game, error) : NULL;
}

/// The client has the tick before the one that differed just as the server has it.
static bool send_repair(cadre_server *server, guest *needy, cadre_error *error) {
    cadre_image *agreed = capture_tick(server, needy->differs_at - 1, error);
    cadre_image *disputed = agreed ? capture_tick(server, needy->differs_at, error) : NULL;
    cadre_image *present = disputed ? capture_tick(server, server->tick, error) : NULL;
    cadre_bytes evidence = {0};
    cadre_bytes delta = {0};
    bool made = present && cadre_image_compress(disputed, agreed, &evidence, error) &&
                cadre_image_compress(present, disputed, &delta, error);
    if (made) {
        send_state(server, needy, cadre_reader_of(&evidence), cadre_reader_of(&delta));
    }
    cadre_bytes_free(&delta);
    cadre_bytes_free(&evidence);
    cadre_image_free(present);
    cadre_image_free(disputed);
    cadre_image_free(agreed);
    return made;
}

static bool answer(cadre_server *server, guest *needy, cadre_error *error) {
    if (needy->request == WANTS_REPAIR) {
        server->statistics.repairs++;
        server_note(server, "%s differs at tick %" PRIu64 ", and is sent a repair",
                    guest_name_of(needy).text, needy->differs_at);
    } else if (needy->request == WANTS_NOTHING) {
        server_note(server, "%s has fallen too far behind, and is sent the state",
                    guest_name_of(needy).text);
    }
    bool has_base = needy->request == WANTS_REPAIR && needy->differs_at > 0 &&
                    find_snapshot(server, needy->differs_at - 1) &&
                    find_snapshot(server, needy->differs_at);
    return (has_base ? send_repair : send_whole_state)(server, needy, error);
}

static bool needs_state(const cadre_server *server, const guest *asked) {
    bool may_have_one =
        asked->joined && asked->states_taken == asked->states_sent &&
        (asked->states_sent == 0 || server->now_ns - asked->state_sent_ns >= STATE_INTERVAL_NS);
    return may_have_one && (asked->request != WANTS_NOTHING ||
                            !history_find(&server->records, asked->acknowledged_tick));
}

bool states_serve(cadre_server *server, cadre_error *error) {
    guest *neediest = NULL;
    for (guest *asked = server->guests; asked < server->guests + MAX_GUESTS; asked++) {
        if (asked->states_taken < asked->states_sent &&
            server->now_ns - asked->state_sent_ns > STATE_TIME_LIMIT_NS) {
            guest_dismiss(server, asked, "it took too long to receive the state");
        } else if (needs_state(server, asked) &&
                   (!neediest || asked->state_sent_ns < neediest->state_sent_ns)) {
            neediest = asked;
        }
    }
    return !neediest || answer(server, neediest, error);
}
