// Keeps inputs and keyframes within the limits of time and memory, and seeks among them.
#include "rewind_buffer.h"
#include "wiring/game_parts.h"

static cadre_world *world_of(const rewind_buffer *self) {
    return cadre_game_world(self->game);
}

static const cadre_host *host_of(const rewind_buffer *self) {
    return cadre_game_host(self->game);
}

static uint64_t present_tick(const rewind_buffer *self) {
    return cadre_world_header_of(world_of(self))->tick;
}

static uint64_t ring_size(const rewind_buffer *self) {
    return self->span + 2 * self->gap;
}

static local_inputs *inputs_of(const rewind_buffer *self, uint64_t tick) {
    return &self->inputs[tick % ring_size(self)];
}

#define WHOLE_SIZE (CADRE_MAX_GAME_VIEWS * sizeof(cadre_input))

static void drop_commands(rewind_buffer *self, local_inputs *kept) {
    self->whole_count -= kept->whole != NULL;
    cadre_free(host_of(self), kept->whole);
    kept->whole = NULL;
}

/// False if there is no memory.
static bool keep_inputs(rewind_buffer *self, local_inputs *kept, const cadre_input *inputs) {
    bool has_commands = false;
    for (uint32_t player = 0; player < CADRE_MAX_GAME_VIEWS; player++) {
        memcpy(kept->actions[player], &inputs[player], sizeof *kept->actions);
        has_commands |= inputs[player].command_count > 0;
    }
    drop_commands(self, kept);
    kept->whole = has_commands ? cadre_allocate(host_of(self), 1, WHOLE_SIZE) : NULL;
    if (kept->whole) {
        memcpy(kept->whole, inputs, WHOLE_SIZE);
        self->whole_count++;
    }
    return kept->whole || !has_commands;
}

// Keyframes

static void free_keyframe(keyframe *frame) {
    cadre_snapshot_free(&frame->snapshot);
    reload_state_free(&frame->reloadable);
}

static void weigh_keyframe(rewind_buffer *self, uint32_t index) {
    keyframe *frame = &self->keyframes[index];
    const reload_state *state = &frame->reloadable;
    if (state->image) {
        frame->bytes = cadre_image_size(state->image) + state->definitions.values.capacity;
    } else {
        frame->bytes =
            cadre_snapshot_bytes(&frame->snapshot, index > 0 ? &frame[-1].snapshot : NULL);
    }
}

static void drop_keyframes(rewind_buffer *self, uint32_t first, uint32_t count) {
    for (uint32_t i = first; i < first + count; i++) {
        free_keyframe(&self->keyframes[i]);
    }
    self->count -= count;
    for (uint32_t i = first; i < self->count; i++) {
        self->keyframes[i] = self->keyframes[i + count];
    }
    if (first < self->count) {
        weigh_keyframe(self, first);
    }
}

static void drop_keyframes_from(rewind_buffer *self, uint64_t tick) {
    while (self->count > 0 && self->keyframes[self->count - 1].tick >= tick) {
        drop_keyframes(self, self->count - 1, 1);
    }
}

static uint64_t bytes_from(const rewind_buffer *self, uint32_t first) {
    uint64_t bytes = ring_size(self) * sizeof *self->inputs + self->whole_count * WHOLE_SIZE;
    for (uint32_t i = first; i < self->count; i++) {
        bytes += self->keyframes[i].bytes;
    }
    return bytes;
}

uint64_t rewind_buffer_bytes(const rewind_buffer *self) {
    return bytes_from(self, 0);
}

/// Those of the ticks up to the oldest keyframe, which nothing runs again.
static void drop_old_commands(rewind_buffer *self) {
    uint64_t oldest = self->count > 0 ? self->keyframes[0].tick : self->newest;
    for (uint64_t age = self->newest - oldest; self->whole_count && age < ring_size(self); age++) {
        drop_commands(self, inputs_of(self, self->newest + ring_size(self) - age));
    }
}

static void keep_within_limit(rewind_buffer *self) {
    while (rewind_buffer_bytes(self) > self->most_bytes) {
        drop_old_commands(self);
        if (self->count == 0 || rewind_buffer_bytes(self) <= self->most_bytes) {
            return;
        }
        drop_keyframes(self, 0, 1);
    }
}

/// Takes the memory of the oldest keyframe, if that is about to go.
static cadre_snapshot reuse_oldest(rewind_buffer *self) {
    cadre_snapshot reused = {0};
    if (self->count == 0) {
        return reused;
    }
    uint64_t expected = self->keyframes[self->count - 1].snapshot.capacity;
    bool too_old = self->count > 1 && self->keyframes[1].tick + self->span <= self->newest;
    if (too_old || rewind_buffer_bytes(self) + expected > self->most_bytes) {
        reused = self->keyframes[0].snapshot;
        self->keyframes[0].snapshot = (cadre_snapshot){0};
        drop_keyframes(self, 0, 1);
    }
    return reused;
}

/// Without memory for it, the game matters more than its history.
static void add_keyframe(rewind_buffer *self) {
    keyframe frame = {present_tick(self), .snapshot = reuse_oldest(self)};
    if (cadre_world_snapshot(world_of(self), &frame.snapshot, &(cadre_error){{0}}) &&
        cadre_reserve(host_of(self), &self->keyframes, &self->capacity, self->count + 1,
                      sizeof frame)) {
        self->keyframes[self->count++] = frame;
        weigh_keyframe(self, self->count - 1);
    } else {
        free_keyframe(&frame);
    }
    keep_within_limit(self);
}

static void add_keyframe_if_due(rewind_buffer *self) {
    uint64_t tick = present_tick(self);
    if (self->count > 0 ? tick >= self->keyframes[self->count - 1].tick + self->gap
                        : tick % self->gap == 0) {
        add_keyframe(self);
    }
}

// Remembering

bool rewind_buffer_open(rewind_buffer *self, cadre_game *game, cadre_rewind_options options,
                        cadre_error *error) {
    uint64_t rate = cadre_world_header_of(cadre_game_world(game))->rate;
    *self = (rewind_buffer){game, options.most_bytes, options.seconds * rate, .gap = rate};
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
    rewind_buffer_restart(self);
    return true;
}

void rewind_buffer_close(rewind_buffer *self) {
    drop_keyframes(self, 0, self->count);
    cadre_free(host_of(self), self->keyframes);
    for (uint64_t i = 0; self->whole_count && i < ring_size(self); i++) {
        drop_commands(self, &self->inputs[i]);
    }
    cadre_free(host_of(self), self->inputs);
}

void rewind_buffer_restart(rewind_buffer *self) {
    drop_keyframes(self, 0, self->count);
    self->newest = present_tick(self);
    add_keyframe(self);
}

uint64_t rewind_buffer_oldest(const rewind_buffer *self) {
    uint64_t first = self->count > 0 ? self->keyframes[0].tick : self->newest;
    return first + self->span < self->newest ? self->newest - self->span : first;
}

void rewind_buffer_repeat_tick(rewind_buffer *self) {
    drop_keyframes_from(self, present_tick(self));
    add_keyframe_if_due(self);
}

void rewind_buffer_add_tick(rewind_buffer *self, const cadre_input *inputs) {
    self->newest = present_tick(self);
    if (!keep_inputs(self, inputs_of(self, self->newest), inputs)) {
        drop_keyframes(self, 0, self->count);
    }
    rewind_buffer_repeat_tick(self);
    keep_within_limit(self);
    // Reloads add keyframes out of turn, so more than one may have grown too old.
    while (self->count > 0 && self->keyframes[0].tick + ring_size(self) < self->newest) {
        drop_keyframes(self, 0, 1);
    }
}

void rewind_buffer_inputs(const rewind_buffer *self, uint64_t tick, cadre_input *inputs) {
    memset(inputs, 0, CADRE_MAX_PLAYERS * sizeof *inputs);
    const local_inputs *kept = inputs_of(self, tick);
    for (uint32_t player = 0; player < CADRE_MAX_GAME_VIEWS; player++) {
        memcpy(&inputs[player], kept->actions[player], sizeof *kept->actions);
    }
    if (kept->whole) {
        memcpy(inputs, kept->whole, WHOLE_SIZE);
    }
}

// Seeking

/// A keyframe that today's plugins cannot take is the end of the history.
static bool restore_keyframe_before(rewind_buffer *self, uint64_t tick, cadre_error *error) {
    while (self->count > 0) {
        uint32_t index = self->count - 1;
        while (index > 0 && self->keyframes[index].tick > tick) {
            index--;
        }
        const keyframe *frame = &self->keyframes[index];
        if (!frame->reloadable.image) {
            return cadre_world_restore(world_of(self), &frame->snapshot, error);
        }
        cadre_error cause;
        if (reload_state_restore(&frame->reloadable, self->game, NULL, &cause)) {
            break;
        }
        cadre_warn(host_of(self), "cannot rewind to tick %llu: %s", (unsigned long long)frame->tick,
                   cause.message);
        drop_keyframes(self, 0, index + 1);
    }
    return true;
}

bool rewind_buffer_seek(rewind_buffer *self, uint64_t tick, cadre_error *error) {
    tick = tick < rewind_buffer_oldest(self) ? rewind_buffer_oldest(self) : tick;
    tick = tick > self->newest ? self->newest : tick;
    bool sound = restore_keyframe_before(self, tick, error);
    while (sound && present_tick(self) < tick) {
        cadre_input inputs[CADRE_MAX_PLAYERS];
        rewind_buffer_inputs(self, present_tick(self) + 1, inputs);
        sound = cadre_world_update(world_of(self), inputs, error);
        cadre_world_drop_events(world_of(self));
        add_keyframe_if_due(self);
    }
    return sound;
}

// Reloads

/// Images share nothing, so they are made from the newest on, and only while they fit the limit.
static bool turn_into_images(rewind_buffer *self, cadre_error *error) {
    for (uint32_t i = self->count; i-- > 0;) {
        keyframe *frame = &self->keyframes[i];
        if (!frame->reloadable.image) {
            if (!cadre_world_restore(world_of(self), &frame->snapshot, error) ||
                !reload_state_take(&frame->reloadable, self->game, error)) {
                return false;
            }
            cadre_snapshot_free(&frame->snapshot);
            weigh_keyframe(self, i);
        }
        if (bytes_from(self, i) > self->most_bytes) {
            drop_keyframes(self, 0, i + 1);
            break;
        }
    }
    return true;
}

bool rewind_buffer_prepare_reload(rewind_buffer *self, cadre_error *error) {
    cadre_world *world = world_of(self);
    cadre_snapshot present = {0};
    bool sound = cadre_world_snapshot(world, &present, error) && turn_into_images(self, error) &&
                 cadre_world_restore(world, &present, error);
    cadre_snapshot_free(&present);
    return sound;
}

static void migrate_inputs(rewind_buffer *self, const cadre_image *before) {
    cadre_report losses = {0};
    uint64_t first = self->count > 0 ? self->keyframes[0].tick : present_tick(self);
    first = first < present_tick(self) ? first : present_tick(self);
    for (uint64_t tick = first + 1; tick <= self->newest; tick++) {
        cadre_input inputs[CADRE_MAX_PLAYERS];
        rewind_buffer_inputs(self, tick, inputs);
        for (cadre_input *input = inputs; input < inputs + CADRE_MAX_GAME_VIEWS; input++) {
            cadre_error cause;
            if (!cadre_image_migrate_input(before, self->game, input, &cause)) {
                cadre_report_add(&losses, "%s", cause.message);
                input->command_count = 0;
            }
        }
        if (!keep_inputs(self, inputs_of(self, tick), inputs)) {
            drop_keyframes(self, 0, self->count);
        }
    }
    if (losses.count > 0) {
        cadre_warn(host_of(self), "a rewind will leave some commands out: %s",
                   losses.first.message);
    }
}

void rewind_buffer_follow_reload(rewind_buffer *self, const cadre_image *before) {
    migrate_inputs(self, before);
    drop_keyframes_from(self, present_tick(self));
    add_keyframe(self);
}
