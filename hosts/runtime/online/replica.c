// See replica.h.
#include "replica.h"

#include "state/fingerprint.h"
#include "state/stored_sets.h"
#include "wiring/game_parts.h"

static bool use_rate(replica *self, uint32_t seat, uint32_t rate, cadre_error *error) {
    self->rate = rate;
    return known_inputs_init(&self->known, seat, rate, error) &&
           prediction_init(&self->prediction, self->driver, self->play, &self->known, rate, error);
}

bool replica_init(replica *self, cadre_play *play, const cadre_driver *driver, uint32_t seat,
                  cadre_error *error) {
    *self = (replica){play, driver, .last_tick = NO_LAST_TICK};
    return use_rate(self, seat, cadre_game_tick_rate(cadre_play_game(play)), error);
}

void replica_free(replica *self) {
    prediction_free(&self->prediction);
    known_inputs_free(&self->known);
}

bool replica_take_ticks(replica *self, const ticks_message *heard) {
    uint64_t had = self->known.received;
    self->last_tick = earlier(self->last_tick, heard->last_tick);
    bool sound = known_inputs_add_ticks(&self->known, heard, self->prediction.confirmed);
    self->has_news |= self->known.received > had;
    return sound;
}

bool replica_correct(replica *self, cadre_error *error) {
    if (!self->has_news) {
        return true;
    }
    self->has_news = false;
    return prediction_check(&self->prediction, error);
}

// States

/// The server's --set values may have come from a save, so a player cannot be asked to know them.
static bool follow_sets(cadre_game *game, const cadre_image *image, cadre_error *error) {
    if (json_array_size(cadre_game_given_sets(game)) > 0) {
        return true;
    }
    cadre_report left_out = {.host = cadre_game_host(game), .subject = "the server's state"};
    return cadre_sets_bring(image, (cadre_reader){0}, game, &left_out, error);
}

static bool check_game(cadre_game *game, const cadre_image *image, cadre_error *error) {
    cadre_report differences = {0};
    if (!cadre_fingerprint_check(game, cadre_image_fingerprint(image), CADRE_FINGERPRINT_ALL,
                                 &differences, error)) {
        return false;
    }
    if (differences.count > 1) {
        return cadre_fail(error, "the server plays another game: %s, and %u more things differ",
                          differences.first.message, differences.count - 1);
    }
    if (differences.count > 0) {
        return cadre_fail(error, "the server plays another game: %s", differences.first.message);
    }
    if (cadre_image_needs_migration(image, game)) {
        return cadre_fail(error, "the server runs another version of the engine");
    }
    return true;
}

static bool restore(replica *self, const cadre_image *image, uint64_t tick, cadre_error *error) {
    cadre_game *game = cadre_play_game(self->play);
    if (!self->joined && !(follow_sets(game, image, error) && check_game(game, image, error))) {
        return false;
    }
    cadre_report losses = {.host = cadre_registry_host(cadre_game_registry(game)),
                           .subject = "the server's state"};
    if (!cadre_image_restore(image, game, &losses, error)) {
        return cadre_fail(error, "the server's state: %s", error->message);
    }
    const cadre_world_header *header = cadre_world_header_of(cadre_game_world(game));
    if (header->tick != tick || (self->joined && header->rate != self->rate)) {
        return cadre_fail(error,
                          "the server's state is of another tick or tick rate than it should be");
    }
    return true;
}

/// A match that began from a save has the save's tick rate, whatever the game's is.
static bool take_seat(replica *self, uint32_t seat, cadre_error *error) {
    uint32_t rate = cadre_world_header_of(self->prediction.world)->rate;
    if (rate != self->rate) {
        replica_free(self);
        if (!use_rate(self, seat, rate, error)) {
            return false;
        }
    }
    self->known.seat = seat;
    self->joined = true;
    if (replica_has_player(self)) {
        cadre_play_set_first_player(self->play, seat);
    }
    return true;
}

/// The world has been given the state. It runs on to the tick that was shown, if it can.
static bool go_on_from(replica *self, const state_message *state, cadre_error *error) {
    bool first = !self->joined;
    if (first && !take_seat(self, (uint32_t)state->seat, error)) {
        return false;
    }
    known_inputs_continue_from(&self->known, state);
    uint64_t shown = self->prediction.present;
    if (!first && state->tick <= shown && shown <= replica_reach(self)) {
        return prediction_restart(&self->prediction, state->tick, shown, error);
    }
    self->jump_tick = state->tick;
    self->under_way = false;
    return prediction_restart(&self->prediction, state->tick, state->tick, error) &&
           cadre_play_jump(self->play, error);
}

static bool take_image(replica *self, cadre_image *image, const state_message *state,
                       cadre_error *error) {
    self->repairs += desync_is_pending(&self->prediction.desync);
    bool restored = restore(self, image, state->tick, error);
    cadre_image_free(image);
    return restored && go_on_from(self, state, error);
}

static bool take_repair(replica *self, const state_message *state, cadre_error *error) {
    cadre_image *image = desync_read_repair(&self->prediction.desync, self->play, state);
    if (!image) {
        self->prediction.desync.request = WANTS_WHOLE_STATE;
        return prediction_recover(&self->prediction, error);
    }
    return take_image(self, image, state, error);
}

bool replica_take_state(replica *self, const state_message *state, cadre_error *error) {
    const desync *found = &self->prediction.desync;
    bool is_repair = state->disputed.size > 0;
    if (replica_has_player(self) != (state->seat != SEAT_SPECTATOR) ||
        (is_repair && found->request != WANTS_REPAIR)) {
        return cadre_fail(error, "the server sent a state that was not asked for");
    }
    self->states_taken++;
    if (is_repair) {
        return take_repair(self, state, error);
    }
    cadre_image *image = cadre_image_decompress(state->image, NULL, LARGEST_IMAGE, error);
    if (!image) {
        return cadre_fail(error, "the server's message: %s", error->message);
    }
    if (desync_is_pending(found)) {
        desync_report_tick(found, self->play);
    }
    return take_image(self, image, state, error);
}
