// Prediction and rollback. Every tick that is not confirmed keeps the inputs that it ran on, and
// the state and hash that came of them. So a right guess costs nothing more, and a wrong one goes
// back only to the tick before it. While guess after guess is wrong, as when somebody is aiming,
// the states and hashes would be taken in vain, and are left out.
#include "client_private.h"

#include <cadre/stage.h>

#define EVENT_TOLERANCE_SECONDS 0.3
#define HOPELESS_STREAK 3

bool prediction_open(cadre_client *client, cadre_error *error) {
    client->events = (event_ledger){
        .host = client->host, .tolerance = (uint32_t)(EVENT_TOLERANCE_SECONDS * client->rate) + 1};
    uint32_t length = history_length(client->rate);
    return history_init(&client->records, length, sizeof(tick_record), error) &&
           history_init(&client->intents, length, sizeof(cadre_input), error) &&
           history_init(&client->predicted, prediction_window(client->rate) + 2,
                        sizeof(predicted_tick), error);
}

static predicted_tick *predicted_at(const cadre_client *client, uint64_t tick) {
    return history_place(&client->predicted, tick);
}

void prediction_close(cadre_client *client) {
    for (uint32_t i = 0; i < client->predicted.length; i++) {
        cadre_snapshot_free(client->world, &predicted_at(client, i)->state);
    }
    history_free(&client->predicted);
    history_free(&client->intents);
    history_free(&client->records);
    ledger_free(&client->events);
    cadre_bytes_free(&client->desync.agreed);
    cadre_bytes_free(&client->desync.disputed);
}

/// The first tick that is guessed also gets the intents that reached the server too late.
static void add_own_intents(const cadre_client *client, uint64_t tick, cadre_input *input) {
    uint64_t recent = tick - earlier(tick, prediction_window(client->rate));
    bool is_first_guess = tick == client->received + 1;
    uint64_t first = is_first_guess ? later(client->applied_intent + 1, recent) : tick;
    for (uint64_t meant = earlier(first, tick); meant <= tick; meant++) {
        const cadre_input *intent = history_find(&client->intents, meant);
        if (intent) {
            fold_intent(input, intent);
        }
    }
}

/// The server's inputs if they are here; else everyone goes on as in the tick before.
static const cadre_input *best_inputs(const cadre_client *client, uint64_t tick,
                                      cadre_input *guess) {
    if (tick <= client->received) {
        return ((const tick_record *)history_place(&client->records, tick))->inputs;
    }
    const cadre_input *before = predicted_at(client, tick - 1)->record.inputs;
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        repeat_input(&guess[player], &before[player]);
    }
    if (client_plays(client)) {
        add_own_intents(client, tick, &guess[client->seat]);
    }
    return guess;
}

static bool keep_tick(cadre_client *client, uint64_t tick, const cadre_input *inputs,
                      cadre_error *error) {
    predicted_tick *kept = predicted_at(client, tick);
    memcpy(kept->record.inputs, inputs, sizeof kept->record.inputs);
    kept->has_state = tick <= client->received || client->wrong_streak < HOPELESS_STREAK;
    if (!kept->has_state) {
        return true;
    }
    kept->record.hash = (uint32_t)cadre_world_hash(client->world);
    return cadre_world_snapshot(client->world, &kept->state, error);
}

static bool run_tick(cadre_client *client, uint64_t tick, const cadre_input *inputs,
                     cadre_error *error) {
    if (!cadre_driver_update_below(&client->driver, client->play, inputs, error)) {
        return false;
    }
    ledger_sift(&client->events, client->world);
    return keep_tick(client, tick, inputs, error);
}

static void copy_snapshot(cadre_bytes *copy, const cadre_snapshot *snapshot) {
    cadre_bytes_clear(copy);
    cadre_put(copy, snapshot->bytes, snapshot->size);
}

/// Until the repair comes, the game goes on from the wrong state.
static void confirm(cadre_client *client, uint64_t tick) {
    const tick_record *truth = history_place(&client->records, tick);
    desync *found = &client->desync;
    client->confirmed = tick;
    if (found->request == WANTS_NOTHING && predicted_at(client, tick)->record.hash != truth->hash) {
        found->request = WANTS_REPAIR;
        found->tick = tick;
        copy_snapshot(&found->agreed, &predicted_at(client, tick - 1)->state);
        copy_snapshot(&found->disputed, &predicted_at(client, tick)->state);
    }
}

bool prediction_step(cadre_client *client, cadre_error *error) {
    uint64_t tick = client->present + 1;
    cadre_input guess[CADRE_MAX_PLAYERS];
    if (!run_tick(client, tick, best_inputs(client, tick, guess), error)) {
        return false;
    }
    client->present = tick;
    if (tick <= client->received) {
        confirm(client, tick);
    }
    // A repair goes back to a tick that was confirmed, but never further than the history.
    uint64_t oldest = client->confirmed - earlier(client->confirmed, client->records.length);
    bool repairing = client->desync.request != WANTS_NOTHING;
    ledger_settle(&client->events,
                  repairing ? later(client->desync.tick, oldest) : client->confirmed);
    return true;
}

static bool are_equal(const cadre_input *a, const cadre_input *b) {
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        if (!cadre_input_equal(&a[player], &b[player])) {
            return false;
        }
    }
    return true;
}

static bool go_back_to(cadre_client *client, uint64_t tick, cadre_error *error) {
    ledger_undo_after(&client->events, tick);
    return cadre_world_restore(client->world, &predicted_at(client, tick)->state, error);
}

/// Runs the ticks after this one again, up to the present.
static bool run_again_after(cadre_client *client, uint64_t last_right, cadre_error *error) {
    for (uint64_t tick = last_right + 1; tick <= client->present; tick++) {
        cadre_input guess[CADRE_MAX_PLAYERS];
        const cadre_input *inputs = best_inputs(client, tick, guess);
        const cadre_input *used = predicted_at(client, tick)->record.inputs;
        if (client_plays(client) &&
            !cadre_input_equal(&inputs[client->seat], &used[client->seat])) {
            // The player's input came too late, and what it does may now be at any of these ticks.
            client->events.extra_tolerance = (uint32_t)(client->present - last_right);
        }
        if (!run_tick(client, tick, inputs, error)) {
            return false;
        }
        if (tick <= client->received) {
            confirm(client, tick);
        }
        client->statistics.ticks_rerun++;
    }
    client->events.extra_tolerance = 0;
    return cadre_play_correct(client->play, error);
}

bool prediction_check(cadre_client *client, cadre_error *error) {
    if (!client->has_news) {
        return true;
    }
    client->has_news = false;
    for (uint64_t tick = client->confirmed + 1; tick <= client->present; tick++) {
        cadre_input guess[CADRE_MAX_PLAYERS];
        const predicted_tick *ran = predicted_at(client, tick);
        bool right = are_equal(best_inputs(client, tick, guess), ran->record.inputs);
        if (tick <= client->received) {
            client->wrong_streak = right ? 0 : client->wrong_streak + 1;
        }
        if (!right || !ran->has_state) {
            client->statistics.rollbacks++;
            return go_back_to(client, tick - 1, error) && run_again_after(client, tick - 1, error);
        }
        if (tick <= client->received) {
            confirm(client, tick);
        }
    }
    return true;
}

bool prediction_recover(cadre_client *client, cadre_error *error) {
    return go_back_to(client, client->confirmed, error) &&
           run_again_after(client, client->confirmed, error);
}

bool prediction_restart(cadre_client *client, uint64_t tick, cadre_error *error) {
    const tick_record *record = history_place(&client->records, tick);
    client->confirmed = tick;
    ledger_undo_after(&client->events, tick);
    return keep_tick(client, tick, record->inputs, error) && run_again_after(client, tick, error);
}
