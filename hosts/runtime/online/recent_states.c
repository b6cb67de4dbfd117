// See recent_states.h.
#include "recent_states.h"

#include "kept_state.h"

#define RECENT_SECONDS 4

static kept_state *state_at(const recent_states *states, uint64_t tick) {
    return tick_ring_place(&states->snapshots, tick);
}

bool recent_states_init(recent_states *states, cadre_game *game, cadre_error *error) {
    *states = (recent_states){.game = game};
    uint32_t rate = cadre_world_header_of(cadre_game_world(game))->rate;
    uint32_t length = RECENT_SECONDS * prediction_window(rate);
    return tick_ring_init(&states->snapshots, length, sizeof(kept_state), error) &&
           recent_states_add(states, error);
}

void recent_states_free(recent_states *states) {
    for (uint32_t i = 0; i < states->snapshots.length; i++) {
        cadre_snapshot_free(&state_at(states, i)->snapshot);
    }
    tick_ring_free(&states->snapshots);
    cadre_bytes_free(&states->whole);
    cadre_bytes_free(&states->disputed);
    cadre_bytes_free(&states->delta);
}

/// A large world keeps fewer ticks: the newest one takes over the memory of the oldest.
static void keep_within_budget(recent_states *states, kept_state *newest) {
    uint64_t total = 0;
    for (uint32_t age = 1; age < states->snapshots.length && age <= states->tick; age++) {
        kept_state *older = state_at(states, states->tick - age);
        total += older->bytes;
        if (total > HISTORY_BUDGET) {
            kept_state_release(older, newest);
        }
    }
}

bool recent_states_add(recent_states *states, cadre_error *error) {
    cadre_world *world = cadre_game_world(states->game);
    states->tick = cadre_world_header_of(world)->tick;
    cadre_bytes_clear(&states->whole);
    kept_state *newest = tick_ring_add(&states->snapshots, states->tick);
    keep_within_budget(states, newest);
    return kept_state_take(newest, world,
                           state_at(states, states->tick + states->snapshots.length - 1), error);
}

static const cadre_snapshot *find_snapshot(const recent_states *states, uint64_t tick) {
    const kept_state *found = tick_ring_find(&states->snapshots, tick);
    return found && found->bytes ? &found->snapshot : NULL;
}

bool recent_states_can_repair(const recent_states *states, uint64_t differs_at) {
    return differs_at > 0 && find_snapshot(states, differs_at - 1) &&
           find_snapshot(states, differs_at);
}

bool recent_states_make_whole(recent_states *states, state_message *message, cadre_error *error) {
    if (states->whole.size == 0) {
        cadre_image *image = cadre_image_capture(states->game, error);
        bool made = image && cadre_image_compress(image, NULL, &states->whole, error);
        cadre_image_free(image);
        if (!made) {
            return false;
        }
    }
    message->image = cadre_reader_of(&states->whole);
    return true;
}

static cadre_image *capture_tick(recent_states *states, uint64_t tick, cadre_error *error) {
    if (!cadre_world_restore(cadre_game_world(states->game), find_snapshot(states, tick), error)) {
        return NULL;
    }
    return cadre_image_capture(states->game, error);
}

bool recent_states_make_repair(recent_states *states, uint64_t differs_at, state_message *message,
                               cadre_error *error) {
    cadre_image *agreed = capture_tick(states, differs_at - 1, error);
    cadre_image *disputed = agreed ? capture_tick(states, differs_at, error) : NULL;
    cadre_image *newest = disputed ? capture_tick(states, states->tick, error) : NULL;
    cadre_bytes_clear(&states->disputed);
    cadre_bytes_clear(&states->delta);
    bool made = newest && cadre_image_compress(disputed, agreed, &states->disputed, error) &&
                cadre_image_compress(newest, disputed, &states->delta, error);
    cadre_image_free(newest);
    cadre_image_free(disputed);
    cadre_image_free(agreed);
    message->disputed = cadre_reader_of(&states->disputed);
    message->image = cadre_reader_of(&states->delta);
    return made;
}
