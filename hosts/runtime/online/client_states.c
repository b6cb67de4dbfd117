// What a client does with a state from the server: checks that it is of the same game, names what
// had gone wrong if it is a repair, and goes on from it.
#include "client_private.h"

#include "state/fingerprint.h"
#include <game/comparison.h>

#include <inttypes.h>

#define LARGEST_STATE ((size_t)256 << 20) ///< Before compression.

static bool check_game(cadre_client *client, const cadre_image *image, cadre_error *error) {
    cadre_report differences = {0};
    if (!cadre_fingerprint_check(client->game, cadre_image_fingerprint(image),
                                 CADRE_FINGERPRINT_ALL, &differences, error)) {
        return false;
    }
    if (differences.count > 1) {
        return cadre_fail(error, "the server plays another game: %s, and %u more things differ",
                          differences.first.message, differences.count - 1);
    }
    if (differences.count > 0) {
        return cadre_fail(error, "the server plays another game: %s", differences.first.message);
    }
    return !cadre_image_needs_migration(image, client->game) ||
           cadre_fail(error, "the server runs another version of the engine");
}

// Repairs

static cadre_image *capture_snapshot(cadre_client *client, const cadre_bytes *copy,
                                     cadre_error *error) {
    cadre_snapshot snapshot = {copy->data, copy->size, copy->size};
    bool restored =
        cadre_bytes_are_sound(copy, error) && cadre_world_restore(client->world, &snapshot, error);
    return restored ? cadre_image_capture(client->game, error) : NULL;
}

static void name_differences(cadre_client *client, const cadre_image *theirs) {
    cadre_error error;
    cadre_comparison comparison = {0};
    cadre_image *ours = theirs ? capture_snapshot(client, &client->desync.disputed, &error) : NULL;
    if (ours) {
        cadre_image_compare(ours, theirs, CADRE_COMPARE_ALL_FIELDS, &comparison, &error);
    }
    cadre_image_free(ours);
    uint64_t tick = client->desync.tick;
    for (uint32_t i = 0; i < comparison.count; i++) {
        cadre_warn(client->host, "desync at tick %" PRIu64 ": %s on the server", tick,
                   cadre_difference_describe(&comparison.items[i]).text);
    }
    if (comparison.count == 0) {
        cadre_warn(client->host,
                   "desync at tick %" PRIu64 "; the states that would name the field are gone",
                   tick);
    }
    cadre_play_notify(client->play, 5, "desync at tick %" PRIu64 " repaired", tick);
    cadre_play_stress_notice(client->play);
}

/// Null if the delta does not fit this client's state after all.
static cadre_image *read_repair(cadre_client *client, const state_message *state) {
    cadre_error ignored;
    cadre_image *agreed = capture_snapshot(client, &client->desync.agreed, &ignored);
    cadre_image *disputed =
        agreed ? cadre_image_decompress(state->evidence, agreed, LARGEST_STATE, &ignored) : NULL;
    cadre_image *present =
        disputed ? cadre_image_decompress(state->image, disputed, LARGEST_STATE, &ignored) : NULL;
    if (present) {
        name_differences(client, disputed);
    }
    cadre_image_free(disputed);
    cadre_image_free(agreed);
    return present;
}

static bool ask_for_whole_state(cadre_client *client, cadre_error *error) {
    client->desync.request = WANTS_WHOLE_STATE;
    return prediction_recover(client, error);
}

// Going on from a state

/// A match that began from a save has the save's tick rate, whatever the game's is.
static bool adopt_rate(cadre_client *client, uint32_t rate, cadre_error *error) {
    if (client->statistics.joined || rate == client->rate) {
        return true;
    }
    prediction_close(client);
    client->rate = rate;
    return prediction_open(client, error);
}

static bool restore(cadre_client *client, const cadre_image *image, uint64_t tick,
                    cadre_error *error) {
    cadre_report losses = {.host = client->host, .subject = "the server's state"};
    if (!cadre_image_restore(image, client->game, &losses, error)) {
        return cadre_fail(error, "the server's state: %s", error->message);
    }
    const cadre_world_header *header = cadre_world_header_of(client->world);
    if (!adopt_rate(client, header->rate, error)) {
        return false;
    }
    return (header->tick == tick && header->rate == client->rate) ||
           cadre_fail(error,
                      "the server's state is of another tick or tick rate than it should be");
}

static void take_seat(cadre_client *client, uint32_t seat) {
    client->seat = seat;
    client->statistics.joined = true;
    if (client_plays(client)) {
        cadre_random match = {cadre_world_header_of(client->world)->seed};
        client->bot.random = cadre_random_branch(match, seat);
        cadre_play_set_first_player(client->play, seat);
    }
}

static bool go_on_from(cadre_client *client, const state_message *state, cadre_error *error) {
    bool first = !client->statistics.joined;
    if (first) {
        take_seat(client, (uint32_t)state->seat);
    }
    bool breaks_off = first || !history_find(&client->records, state->tick);
    if (breaks_off) {
        history_clear(&client->records);
        tick_record *record = history_add(&client->records, state->tick);
        memcpy(record->inputs, state->inputs, sizeof record->inputs);
        client->received = state->tick;
    }
    bool jumps = first || state->tick > client->present || client->present > client_reach(client);
    if (jumps) {
        client->present = client->state_tick = state->tick;
        client->running = false;
    }
    return prediction_restart(client, state->tick, error) &&
           (!jumps || cadre_play_jump(client->play, error));
}

static bool take_image(cadre_client *client, const cadre_image *image, const state_message *state,
                       cadre_error *error) {
    if (!client->statistics.joined && !check_game(client, image, error)) {
        return false;
    }
    if (client->desync.request != WANTS_NOTHING) {
        if (state->evidence.size == 0) {
            name_differences(client, NULL);
        }
        client->desync.request = WANTS_NOTHING;
        client->statistics.repairs++;
    }
    return restore(client, image, state->tick, error) && go_on_from(client, state, error);
}

bool client_take_state(cadre_client *client, const state_message *state, cadre_error *error) {
    bool is_repair = state->evidence.size > 0;
    if (client_plays(client) != (state->seat != SEAT_SPECTATOR) ||
        (is_repair && client->desync.request != WANTS_REPAIR)) {
        return cadre_fail(error, "the server sent a state that was not asked for");
    }
    client->states_taken++;
    cadre_image *image = is_repair
                             ? read_repair(client, state)
                             : cadre_image_decompress(state->image, NULL, LARGEST_STATE, error);
    if (!image) {
        return is_repair ? ask_for_whole_state(client, error)
                         : cadre_fail(error, "the server's message: %s", error->message);
    }
    bool taken = take_image(client, image, state, error);
    cadre_image_free(image);
    return taken;
}
