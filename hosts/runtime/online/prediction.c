// See prediction.h.
#include "prediction.h"

#include "kept_state.h"

#define EVENT_TOLERANCE_SECONDS 0.3

/// After this many wrong guesses in a row, as when somebody is aiming, guessed ticks will most
/// likely be run again, so their states and hashes are not taken.
#define LONG_WRONG_STREAK 3

typedef struct predicted_tick {
    tick_record record;
    kept_state state; ///< Afterwards.
    bool has_state;   ///< And its hash. A confirmed tick always has.
} predicted_tick;

bool prediction_init(prediction *self, const cadre_driver *driver, cadre_play *play,
                     const known_inputs *known, uint32_t rate, cadre_error *error) {
    cadre_game *game = cadre_play_game(play);
    *self = (prediction){driver, play, cadre_game_world(game), .known = known};
    self->events = (played_events){.host = cadre_registry_host(cadre_game_registry(game)),
                                   .tolerance = (uint32_t)(EVENT_TOLERANCE_SECONDS * rate) + 1};
    return tick_ring_init(&self->ticks, known->window + 2, sizeof(predicted_tick), error);
}

static predicted_tick *predicted_at(const prediction *self, uint64_t tick) {
    return tick_ring_place(&self->ticks, tick);
}

void prediction_free(prediction *self) {
    for (uint32_t i = 0; i < self->ticks.length; i++) {
        cadre_snapshot_free(&predicted_at(self, i)->state.snapshot);
    }
    tick_ring_free(&self->ticks);
    played_events_free(&self->events);
    desync_free(&self->desync);
    *self = (prediction){0};
}

static const cadre_input *best_inputs(const prediction *self, uint64_t tick, cadre_input *guess) {
    return known_inputs_for(self->known, tick, predicted_at(self, tick - 1)->record.inputs, guess);
}

/// Whether the state of a guessed tick is worth keeping, and fits beside those of earlier guesses.
static bool keeps_guess(const prediction *self, uint64_t tick) {
    const predicted_tick *before = predicted_at(self, tick - 1);
    if (self->wrong_streak >= LONG_WRONG_STREAK || !before->has_state) {
        return false;
    }
    uint64_t bytes = before->state.bytes; // This one will be about as large.
    for (uint64_t guessed = self->confirmed + 1; guessed < tick; guessed++) {
        bytes += predicted_at(self, guessed)->state.bytes;
    }
    return bytes <= HISTORY_BUDGET;
}

/// States that are no longer needed stay for their memory to be used again, unless it is much.
static void release_old_states(prediction *self, uint64_t tick) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < self->ticks.length; i++) {
        bytes += predicted_at(self, i)->state.bytes;
    }
    kept_state *newest = &predicted_at(self, tick)->state;
    for (uint64_t age = 1; bytes > HISTORY_BUDGET && age < self->ticks.length; age++) {
        predicted_tick *older = predicted_at(self, tick + self->ticks.length - age);
        if (age > tick - self->confirmed || !older->has_state) {
            kept_state_release(&older->state, newest);
        }
    }
}

static bool keep_tick(prediction *self, uint64_t tick, const cadre_input *inputs,
                      cadre_error *error) {
    predicted_tick *kept = predicted_at(self, tick);
    cadre_copy_inputs(kept->record.inputs, inputs);
    kept->has_state = tick <= self->known->received || keeps_guess(self, tick);
    if (!kept->has_state) {
        return true;
    }
    kept->record.hash = (uint32_t)cadre_world_hash(self->world);
    release_old_states(self, tick);
    const predicted_tick *before = predicted_at(self, tick + self->ticks.length - 1);
    return kept_state_take(&kept->state, self->world, &before->state, error);
}

/// Does nothing for a tick that the server has not sent. After a desync the game goes on from the
/// wrong state until the repair comes.
static void confirm(prediction *self, uint64_t tick) {
    if (tick > self->known->received) {
        return;
    }
    const tick_record *truth = tick_ring_place(&self->known->records, tick);
    const predicted_tick *ran = predicted_at(self, tick);
    self->confirmed = tick;
    if (!desync_is_pending(&self->desync) && ran->record.hash != truth->hash) {
        desync_begin(&self->desync, tick, &predicted_at(self, tick - 1)->state.snapshot,
                     &ran->state.snapshot);
    }
}

static bool run_tick(prediction *self, uint64_t tick, const cadre_input *inputs,
                     cadre_error *error) {
    if (!cadre_driver_update_below(self->driver, self->play, inputs, error)) {
        return false;
    }
    played_events_sift(&self->events, self->world);
    if (!keep_tick(self, tick, inputs, error)) {
        return false;
    }
    confirm(self, tick);
    return true;
}

/// A repair goes back to a tick that was confirmed, but never further than the records do.
static uint64_t find_final_tick(const prediction *self) {
    if (!desync_is_pending(&self->desync)) {
        return self->confirmed;
    }
    uint64_t oldest = self->confirmed - earlier(self->confirmed, self->known->records.length);
    return later(self->desync.tick, oldest);
}

bool prediction_step(prediction *self, cadre_error *error) {
    uint64_t tick = self->present + 1;
    cadre_input guess[CADRE_MAX_PLAYERS];
    if (!run_tick(self, tick, best_inputs(self, tick, guess), error)) {
        return false;
    }
    self->present = tick;
    played_events_settle(&self->events, find_final_tick(self));
    return true;
}

/// The world is at the tick `last_right`. Runs the later ones again, up to the present.
static bool run_again_after(prediction *self, uint64_t last_right, cadre_error *error) {
    uint32_t seat = self->known->seat;
    played_events_undo_after(&self->events, last_right);
    for (uint64_t tick = last_right + 1; tick <= self->present; tick++) {
        cadre_input guess[CADRE_MAX_PLAYERS];
        const cadre_input *inputs = best_inputs(self, tick, guess);
        const cadre_input *used = predicted_at(self, tick)->record.inputs;
        if (seat < CADRE_MAX_PLAYERS && !cadre_input_equal(&inputs[seat], &used[seat])) {
            // The player's input came too late, and what it does may now be at any of these ticks.
            self->events.extra_tolerance = (uint32_t)(self->present - last_right);
        }
        if (!run_tick(self, tick, inputs, error)) {
            return false;
        }
        self->ticks_rerun++;
    }
    self->events.extra_tolerance = 0;
    return cadre_play_correct(self->play, error);
}

/// It goes further back if that tick's state was not kept.
static bool roll_back_to(prediction *self, uint64_t tick, cadre_error *error) {
    while (tick > self->confirmed && !predicted_at(self, tick)->has_state) {
        tick--;
    }
    return cadre_world_restore(self->world, &predicted_at(self, tick)->state.snapshot, error) &&
           run_again_after(self, tick, error);
}

static bool are_equal(const cadre_input *a, const cadre_input *b) {
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        if (!cadre_input_equal(&a[player], &b[player])) {
            return false;
        }
    }
    return true;
}

bool prediction_check(prediction *self, cadre_error *error) {
    for (uint64_t tick = self->confirmed + 1; tick <= self->present; tick++) {
        cadre_input guess[CADRE_MAX_PLAYERS];
        const predicted_tick *ran = predicted_at(self, tick);
        bool right = are_equal(best_inputs(self, tick, guess), ran->record.inputs);
        if (tick <= self->known->received) {
            self->wrong_streak = right ? 0 : self->wrong_streak + 1;
        }
        if (!right || (tick <= self->known->received && !ran->has_state)) {
            self->rollbacks++;
            return roll_back_to(self, tick - 1, error);
        }
        confirm(self, tick);
    }
    return true;
}

bool prediction_recover(prediction *self, cadre_error *error) {
    return roll_back_to(self, self->confirmed, error);
}

bool prediction_restart(prediction *self, uint64_t tick, uint64_t present, cadre_error *error) {
    const tick_record *record = tick_ring_place(&self->known->records, tick);
    self->desync.request = WANTS_NOTHING;
    self->confirmed = tick;
    self->present = present;
    return keep_tick(self, tick, record->inputs, error) && run_again_after(self, tick, error);
}

bool prediction_restore_confirmed(prediction *self, cadre_error *error) {
    return cadre_world_restore(self->world, &predicted_at(self, self->confirmed)->state.snapshot,
                               error);
}
