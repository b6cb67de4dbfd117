// Walks two replays side by side to the first tick at which they differ.
#include "inputs.h"
#include <game/replay.h>

#include <inttypes.h>

typedef struct walk {
    cadre_replay *replays[2];
    size_t steps[2];
    cadre_image *keyframes[2]; ///< Of the last jump: they have the layouts and the actions.
    uint64_t unchecked_tick;   ///< The first that is not known to agree.
    cadre_divergence *result;
} walk;

static const cadre_replay_step *step_of(const walk *self, uint32_t side) {
    return cadre_replay_step_at(self->replays[side], self->steps[side]);
}

static const char *path_of(const walk *self, uint32_t side) {
    return cadre_replay_path(self->replays[side]);
}

static bool read_keyframes(walk *self, cadre_error *error) {
    for (uint32_t side = 0; side < 2; side++) {
        cadre_replay *replay = self->replays[side];
        cadre_image_free(self->keyframes[side]);
        self->keyframes[side] = cadre_replay_read_keyframe(
            replay, cadre_replay_keyframe_before(replay, self->steps[side]), error);
        if (!self->keyframes[side]) {
            return false;
        }
    }
    return true;
}

static bool hashes_can_be_compared(const walk *self) {
    return cadre_image_layout_hash(self->keyframes[0]) ==
           cadre_image_layout_hash(self->keyframes[1]);
}

static void diverge(walk *self, uint64_t tick) {
    self->result->found = true;
    self->result->tick = tick;
    self->result->earliest_tick = self->unchecked_tick < tick ? self->unchecked_tick : tick;
}

static bool compare_states(walk *self, cadre_error *error) {
    const cadre_image *a = cadre_replay_state(self->replays[0], self->steps[0], error);
    const cadre_image *b = a ? cadre_replay_state(self->replays[1], self->steps[1], error) : NULL;
    self->result->compared_tick = step_of(self, 0)->tick;
    return b &&
           cadre_image_compare(a, b, CADRE_COMPARE_SHARED_FIELDS, &self->result->comparison, error);
}

static bool explain_by_inputs(walk *self, cadre_error *error) {
    const cadre_input *a = cadre_replay_inputs(self->replays[0], self->steps[0], error);
    const cadre_input *b = a ? cadre_replay_inputs(self->replays[1], self->steps[1], error) : NULL;
    if (!b) {
        return false;
    }
    uint32_t player = 0;
    while (player < CADRE_MAX_PLAYERS && cadre_input_equal(&a[player], &b[player])) {
        player++;
    }
    cadre_error *cause = &self->result->cause;
    if (player == CADRE_MAX_PLAYERS) {
        cadre_fail(cause, "the inputs to that tick are the same");
        return true;
    }
    const cadre_layout *actions = cadre_image_actions(self->keyframes[0]);
    const char *what = a[player].present != b[player].present ? "presence" : NULL;
    for (uint32_t slot = 0; !what && slot < actions->field_count; slot++) {
        bool same = a[player].values[slot] == b[player].values[slot] &&
                    a[player].presses[slot] == b[player].presses[slot];
        what = same ? NULL : actions->fields[slot].name;
    }
    cadre_fail(cause, "the input of player %u differs: %s", player, what ? what : "commands");
    return true;
}

static bool hash_of(const walk *self, uint32_t side, uint64_t *hash) {
    const cadre_replay_step *step = step_of(self, side);
    *hash = step->is_jump ? cadre_image_hash(self->keyframes[side]) : step->hash;
    return step->is_jump || step->has_hash;
}

static bool compare_step(walk *self, cadre_error *error) {
    const cadre_replay_step *a = step_of(self, 0);
    const cadre_replay_step *b = step_of(self, 1);
    bool jumps = a->is_jump || b->is_jump;
    if (jumps && !read_keyframes(self, error)) {
        return false;
    }
    uint64_t hashes[2];
    if (hashes_can_be_compared(self) && hash_of(self, 0, &hashes[0]) &&
        hash_of(self, 1, &hashes[1])) {
        if (hashes[0] != hashes[1]) {
            diverge(self, a->tick);
            return jumps || explain_by_inputs(self, error);
        }
    } else if (!a->has_state || !b->has_state) {
        return true;
    } else if (!compare_states(self, error)) {
        return false;
    } else if (self->result->comparison.count > 0) {
        diverge(self, a->tick);
    }
    self->unchecked_tick = a->tick + 1;
    return true;
}

static bool are_in_step(const walk *self) {
    return step_of(self, 0) && step_of(self, 1) && step_of(self, 0)->tick == step_of(self, 1)->tick;
}

static void advance(walk *self) {
    self->steps[0]++;
    self->steps[1]++;
}

/// Goes on to the next states that both have, if the tick that differs has none.
static bool name_fields(walk *self, cadre_error *error) {
    for (; self->result->comparison.count == 0 && are_in_step(self); advance(self)) {
        if (step_of(self, 0)->has_state && step_of(self, 1)->has_state) {
            return compare_states(self, error);
        }
    }
    cadre_error *cause = &self->result->cause;
    if (self->result->comparison.count == 0) {
        cadre_fail(cause, "%s%sto have the field named, record both again with --record-states",
                   cause->message, *cause->message ? "; " : "");
    }
    return true;
}

static void explain_parting(walk *self) {
    if (!step_of(self, 0) && !step_of(self, 1)) {
        return;
    }
    uint64_t tick = cadre_replay_step_at(self->replays[0], self->steps[0] - 1)->tick;
    diverge(self, tick + 1);
    uint32_t side = !step_of(self, 1) || (step_of(self, 0) && step_of(self, 1)->is_jump);
    if (step_of(self, side)) {
        cadre_fail(&self->result->cause, "%s jumps from tick %" PRIu64 " to tick %" PRIu64,
                   path_of(self, side), tick, step_of(self, side)->tick);
    } else {
        cadre_fail(&self->result->cause, "%s ends at tick %" PRIu64, path_of(self, side), tick);
    }
}

static bool walk_to_divergence(walk *self, cadre_error *error) {
    uint32_t later = step_of(self, 1)->tick > step_of(self, 0)->tick;
    self->unchecked_tick = step_of(self, later)->tick;
    if (!cadre_replay_find_tick(self->replays[!later], self->unchecked_tick,
                                &self->steps[!later])) {
        diverge(self, self->unchecked_tick);
        cadre_fail(&self->result->cause, "%s begins there, and %s never gets so far",
                   path_of(self, later), path_of(self, !later));
        return true;
    }
    for (; are_in_step(self); advance(self)) {
        if (!compare_step(self, error)) {
            return false;
        }
        if (self->result->found) {
            return name_fields(self, error);
        }
    }
    explain_parting(self);
    return true;
}

bool cadre_replay_compare(cadre_replay *a, cadre_replay *b, cadre_divergence *divergence,
                          cadre_error *error) {
    *divergence = (cadre_divergence){0};
    walk self = {.replays = {a, b}, .result = divergence};
    bool walked = walk_to_divergence(&self, error);
    cadre_image_free(self.keyframes[0]);
    cadre_image_free(self.keyframes[1]);
    return walked;
}
