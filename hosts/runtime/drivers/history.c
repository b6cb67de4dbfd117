#include "history.h"

static cadre_world *world_of(const history *self) {
    return cadre_game_world(self->game);
}

static const cadre_host *host_of(const history *self) {
    return cadre_registry_host(cadre_game_registry(self->game));
}

static uint64_t present_tick(const history *self) {
    return cadre_world_header_of(world_of(self))->tick;
}

static uint64_t ring_size(const history *self) {
    return self->span + 2 * self->gap;
}

static local_inputs *inputs_of(const history *self, uint64_t tick) {
    return &self->inputs[tick % ring_size(self)];
}

// Keyframes

static void free_keyframe(const history *self, keyframe *frame) {
    cadre_free(host_of(self), frame->snapshot.bytes); // A failed reload may have left no world.
    portable_state_free(&frame->portable);
}

static void drop_keyframes(history *self, uint32_t first, uint32_t count) {
    for (uint32_t i = first; i < first + count; i++) {
        free_keyframe(self, &self->keyframes[i]);
    }
    self->count -= count;
    for (uint32_t i = first; i < self->count; i++) {
        self->keyframes[i] = self->keyframes[i + count];
    }
}

static void drop_keyframes_from(history *self, uint64_t tick) {
    while (self->count > 0 && self->keyframes[self->count - 1].tick >= tick) {
        drop_keyframes(self, self->count - 1, 1);
    }
}

uint64_t history_bytes(const history *self) {
    uint64_t bytes = ring_size(self) * sizeof *self->inputs;
    for (uint32_t i = 0; i < self->count; i++) {
        const keyframe *frame = &self->keyframes[i];
        bytes += frame->snapshot.capacity + frame->portable.definitions.capacity +
                 (frame->portable.image ? cadre_image_size(frame->portable.image) : 0);
    }
    return bytes;
}

static void keep_within_limit(history *self) {
    while (self->count > 0 && history_bytes(self) > self->most_bytes) {
        drop_keyframes(self, 0, 1);
    }
}

/// Takes the memory of the oldest keyframe, if that is about to go.
static cadre_snapshot reuse_oldest(history *self) {
    cadre_snapshot reused = {0};
    if (self->count == 0) {
        return reused;
    }
    uint64_t expected = self->keyframes[self->count - 1].snapshot.capacity;
    bool too_old = self->count > 1 && self->keyframes[1].tick + self->span <= self->newest;
    if (too_old || history_bytes(self) + expected > self->most_bytes) {
        reused = self->keyframes[0].snapshot;
        self->keyframes[0].snapshot = (cadre_snapshot){0};
        drop_keyframes(self, 0, 1);
    }
    return reused;
}

/// Without memory for it, the game matters more than its history.
static void add_keyframe(history *self) {
    keyframe frame = {present_tick(self), .snapshot = reuse_oldest(self)};
    if (cadre_world_snapshot(world_of(self), &frame.snapshot, &(cadre_error){{0}}) &&
        cadre_reserve(host_of(self), &self->keyframes, &self->capacity, self->count + 1,
                      sizeof frame)) {
        self->keyframes[self->count++] = frame;
    } else {
        free_keyframe(self, &frame);
    }
    keep_within_limit(self);
}

static void add_keyframe_if_due(history *self) {
    uint64_t tick = present_tick(self);
    if (self->count > 0 ? tick >= self->keyframes[self->count - 1].tick + self->gap
                        : tick % self->gap == 0) {
        add_keyframe(self);
    }
}

// Remembering

bool history_open(history *self, cadre_game *game, cadre_rewind_options options,
                  cadre_error *error) {
    uint64_t rate = cadre_world_header_of(cadre_game_world(game))->rate;
    *self = (history){game, options.most_bytes, options.seconds * rate, .gap = rate};
    // The inputs may take half of the memory.
    uint64_t most_ticks = options.most_bytes / 2 / sizeof *self->inputs;
    if (ring_size(self) > most_ticks) {
        self->gap = self->gap < most_ticks / 4 ? self->gap : most_ticks / 4;
        self->span = most_ticks - 2 * self->gap;
    }
    if (self->gap == 0) {
        return cadre_fail(error, "%llu bytes are too few to rewind with",
                          (unsigned long long)options.most_bytes);
    }
    self->inputs = cadre_allocate(host_of(self), ring_size(self), sizeof *self->inputs);
    if (!self->inputs) {
        return cadre_fail(error, "out of memory for the history to rewind through");
    }
    history_restart(self);
    return true;
}

void history_close(history *self) {
    drop_keyframes(self, 0, self->count);
    cadre_free(host_of(self), self->keyframes);
    cadre_free(host_of(self), self->inputs);
}

void history_restart(history *self) {
    drop_keyframes(self, 0, self->count);
    self->newest = present_tick(self);
    add_keyframe(self);
}

uint64_t history_oldest(const history *self) {
    uint64_t first = self->count > 0 ? self->keyframes[0].tick : self->newest;
    return first + self->span < self->newest ? self->newest - self->span : first;
}

void history_repeat_tick(history *self) {
    drop_keyframes_from(self, present_tick(self));
    add_keyframe_if_due(self);
}

void history_add_tick(history *self, const cadre_input *inputs) {
    self->newest = present_tick(self);
    memcpy(inputs_of(self, self->newest), inputs, sizeof(local_inputs));
    history_repeat_tick(self);
    // Reloads add keyframes out of turn, so more than one may have grown too old.
    while (self->count > 0 && self->keyframes[0].tick + ring_size(self) < self->newest) {
        drop_keyframes(self, 0, 1);
    }
}

void history_inputs(const history *self, uint64_t tick, cadre_input *inputs) {
    memset(inputs, 0, CADRE_MAX_PLAYERS * sizeof *inputs);
    memcpy(inputs, inputs_of(self, tick), sizeof(local_inputs));
}

// Seeking

/// A keyframe that today's plugins cannot take is the end of the history.
static bool restore_keyframe_before(history *self, uint64_t tick, cadre_error *error) {
    while (self->count > 0) {
        uint32_t index = self->count - 1;
        while (index > 0 && self->keyframes[index].tick > tick) {
            index--;
        }
        const keyframe *frame = &self->keyframes[index];
        if (!frame->portable.image) {
            return cadre_world_restore(world_of(self), &frame->snapshot, error);
        }
        cadre_error cause;
        if (portable_state_restore(&frame->portable, self->game, NULL, &cause)) {
            break;
        }
        cadre_warn(host_of(self), "cannot rewind to tick %llu: %s", (unsigned long long)frame->tick,
                   cause.message);
        drop_keyframes(self, 0, index + 1);
    }
    return true;
}

bool history_seek(history *self, uint64_t tick, cadre_error *error) {
    tick = tick < history_oldest(self) ? history_oldest(self) : tick;
    tick = tick > self->newest ? self->newest : tick;
    bool sound = restore_keyframe_before(self, tick, error);
    while (sound && present_tick(self) < tick) {
        cadre_input inputs[CADRE_MAX_PLAYERS];
        history_inputs(self, present_tick(self) + 1, inputs);
        sound = cadre_world_update(world_of(self), inputs, error);
        cadre_world_drop_events(world_of(self));
        add_keyframe_if_due(self);
    }
    return sound;
}

// Reloads

bool history_make_portable(history *self, cadre_error *error) {
    cadre_world *world = world_of(self);
    cadre_snapshot present = {0};
    bool sound = cadre_world_snapshot(world, &present, error);
    for (uint32_t i = 0; sound && i < self->count; i++) {
        keyframe *frame = &self->keyframes[i];
        if (!frame->portable.image) {
            sound = cadre_world_restore(world, &frame->snapshot, error) &&
                    portable_state_take(&frame->portable, self->game, error);
            cadre_snapshot_free(world, &frame->snapshot);
        }
    }
    sound = sound && cadre_world_restore(world, &present, error);
    cadre_snapshot_free(world, &present);
    keep_within_limit(self);
    return sound;
}

static void migrate_inputs(history *self, const cadre_image *before) {
    cadre_report losses = {0};
    uint64_t first = self->count > 0 ? self->keyframes[0].tick : present_tick(self);
    first = first < present_tick(self) ? first : present_tick(self);
    for (uint64_t tick = first + 1; tick <= self->newest; tick++) {
        for (uint32_t player = 0; player < CADRE_MAX_GAME_VIEWS; player++) {
            cadre_input *input = &inputs_of(self, tick)->of[player];
            cadre_error cause;
            if (!cadre_image_migrate_input(before, self->game, input, &cause)) {
                cadre_report_add(&losses, "%s", cause.message);
                input->command_count = 0;
            }
        }
    }
    if (losses.count > 0) {
        cadre_warn(host_of(self), "a rewind will leave some commands out: %s",
                   losses.first.message);
    }
}

void history_follow_reload(history *self, const cadre_image *before) {
    migrate_inputs(self, before);
    drop_keyframes_from(self, present_tick(self));
    add_keyframe(self);
}
