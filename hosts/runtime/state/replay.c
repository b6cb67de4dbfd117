// Reads a replay into memory, lists its steps, and decodes their inputs and states on demand.
#include "game_reference.h"
#include "records.h"
#include "state_file.h"
#include "stored_sets.h"

#include "inputs.h"
#include <game/replay.h>

#include <inttypes.h>
#include <stdlib.h>

#define MAX_STEPS ((size_t)1 << 26)
#define MAX_TICK ((uint64_t)1 << 40)

typedef struct stored_step {
    cadre_replay_step step;
    size_t jump, keyframe; ///< The latest of each that is not after it.
    cadre_reader inputs, state;
} stored_step;

struct cadre_replay {
    const char *path;
    cadre_bytes file;
    cadre_replay_ending ending;
    uint32_t viewers;
    cadre_reader game_reference;
    cadre_bytes steps; ///< Of stored_step.

    size_t inputs_step; ///< Whose `inputs` are.
    cadre_input inputs[CADRE_MAX_PLAYERS];
    size_t state_step; ///< Whose `state` is, unless that is null.
    cadre_image *state;
};

static size_t count_steps(const cadre_replay *self) {
    return self->steps.size / sizeof(stored_step);
}

static stored_step *stored(const cadre_replay *self, size_t index) {
    return index < count_steps(self) ? (stored_step *)self->steps.data + index : NULL;
}

// Listing the steps. Each function returns false for a record that has no business where it is.

static bool add_step(cadre_replay *self, stored_step step) {
    cadre_put(&self->steps, &step, sizeof step);
    return !self->steps.failed && count_steps(self) <= MAX_STEPS;
}

static bool add_jump(cadre_replay *self, cadre_reader content) {
    cadre_replay_step step = {.tick = cadre_take_number(&content, MAX_TICK)};
    step.is_jump = step.has_state = step.is_keyframe = true;
    return !content.failed && add_step(self, (stored_step){step, count_steps(self),
                                                           count_steps(self), .state = content});
}

static bool add_update(cadre_replay *self, const stored_step *last, cadre_reader content) {
    return add_step(
        self, (stored_step){
                  {.tick = last->step.tick + 1}, last->jump, last->keyframe, .inputs = content});
}

static bool add_state(cadre_replay *self, stored_step *last, bool is_keyframe,
                      cadre_reader content) {
    if (!last->step.has_hash || last->step.has_state || !(is_keyframe || last[-1].step.has_state)) {
        return false;
    }
    last->step.has_state = true;
    last->step.is_keyframe = is_keyframe;
    last->keyframe = is_keyframe ? count_steps(self) - 1 : last->keyframe;
    last->state = content;
    return true;
}

static bool add_record(cadre_replay *self, uint32_t kind, cadre_reader content) {
    static const uint8_t no_change[] = {0};
    stored_step *last = stored(self, count_steps(self) - 1);
    bool updating = last && !last->step.is_jump && !last->step.has_hash;
    if (!last || kind == RECORD_JUMP) {
        return kind == RECORD_JUMP && add_jump(self, content);
    }
    switch (kind) {
    case RECORD_INPUTS:
        return !updating && add_update(self, last, content);
    case RECORD_HASH:
        last->step.hash = cadre_take_u64(&content);
        last->step.has_hash = true;
        return updating && !content.failed;
    case RECORD_KEYFRAME:
    case RECORD_DELTA:
        return add_state(self, last, kind == RECORD_KEYFRAME, content);
    case RECORD_CRASH:
        // A crash between updates may have been in a think slice, which only one more tick reaches.
        self->ending = CADRE_REPLAY_CRASHED;
        return updating || add_update(self, last, (cadre_reader){no_change, 1, false});
    case RECORD_END:
        self->ending = CADRE_REPLAY_FINISHED;
        return true;
    default:
        return false;
    }
}

static bool ends_properly(cadre_reader body) {
    uint32_t kind;
    cadre_reader content;
    cadre_take(&body, body.size - EMPTY_RECORD_SIZE);
    return record_take(&body, &kind, &content) && (kind == RECORD_CRASH || kind == RECORD_END);
}

/// Every tick writes short records, which can be found even where the sizes before them are wrong.
static bool has_intact_record(cadre_reader rest) {
    const uint8_t longest = 0x7f; // Its size takes one byte.
    for (; rest.size >= EMPTY_RECORD_SIZE; cadre_take(&rest, 1)) {
        bool is_of_a_tick = rest.data[0] == RECORD_INPUTS || rest.data[0] == RECORD_HASH;
        cadre_reader candidate = rest;
        uint32_t kind;
        cadre_reader content;
        if (is_of_a_tick && rest.data[1] <= longest && record_take(&candidate, &kind, &content)) {
            return true;
        }
    }
    return false;
}

/// An interruption can spoil only the end of a recording. A bad record anywhere else is damage.
static bool list_steps(cadre_replay *self, cadre_reader body, cadre_error *error) {
    bool was_interrupted = !ends_properly(body);
    uint32_t kind;
    cadre_reader content;
    if (!record_take(&body, &kind, &content) || kind != RECORD_GAME) {
        return cadre_fail(error, "it is damaged or cut short at its start");
    }
    self->viewers = (uint32_t)cadre_take_number(&content, CADRE_MAX_PLAYERS);
    self->game_reference = content;
    self->ending = CADRE_REPLAY_CUT_SHORT;
    while (body.size > 0 && self->ending == CADRE_REPLAY_CUT_SHORT) {
        size_t offset = self->file.size - body.size;
        cadre_reader rest = body;
        bool intact = record_take(&body, &kind, &content);
        if (!intact && was_interrupted && !has_intact_record(rest)) {
            break;
        }
        if (intact && kind >= RECORD_FIRST_UNKNOWN) {
            if (!may_skip_kind(kind, error)) {
                return false;
            }
            continue;
        }
        if (intact && add_record(self, kind, content)) {
            continue;
        }
        if (self->steps.failed || count_steps(self) > MAX_STEPS) {
            return cadre_fail(error, "it has more ticks than the memory or the limit of %zu",
                              MAX_STEPS);
        }
        return cadre_fail(error, "it is damaged at byte %zu", offset);
    }
    return count_steps(self) > 0 || cadre_fail(error, "it is cut short before its first state");
}

bool cadre_is_replay(const char *path) {
    return state_file_is(path, &cadre_replay_format);
}

cadre_replay *cadre_replay_open(const char *path, cadre_error *error) {
    cadre_replay *self = calloc(1, sizeof *self);
    if (!self) {
        cadre_fail(error, "%s: out of memory", path);
        return NULL;
    }
    self->path = path;
    cadre_reader body;
    if (!state_file_read(path, &cadre_replay_format, &self->file, &body, error) ||
        !list_steps(self, body, error)) {
        cadre_fail(error, "%s: %s", path, error->message);
        cadre_replay_close(self);
        return NULL;
    }
    return self;
}

void cadre_replay_close(cadre_replay *replay) {
    if (replay) {
        cadre_image_free(replay->state);
        cadre_bytes_free(&replay->steps);
        cadre_bytes_free(&replay->file);
        free(replay);
    }
}

// Questions

const char *cadre_replay_path(const cadre_replay *replay) {
    return replay->path;
}

cadre_replay_ending cadre_replay_ending_of(const cadre_replay *replay) {
    return replay->ending;
}

uint32_t cadre_replay_viewers(const cadre_replay *replay) {
    return replay->viewers;
}

bool cadre_replay_find_game(const cadre_replay *replay, cadre_path_list *found,
                            cadre_error *error) {
    return cadre_reference_find_game(replay->game_reference, found, error) ||
           cadre_fail(error, "%s: %s", replay->path, error->message);
}

bool cadre_replay_list_sets(const cadre_replay *replay, cadre_path_list *sets, cadre_report *report,
                            cadre_error *error) {
    json_t *recorded = cadre_reference_read_sets(replay->game_reference, NULL, report, error);
    bool listed = recorded != NULL;
    for (size_t i = 0; listed && i < json_array_size(recorded); i++) {
        json_t *text = cadre_set_text(json_array_get(recorded, i));
        listed = text ? cadre_path_list_add(sets, json_string_value(text), error)
                      : cadre_fail(error, "out of memory");
        json_decref(text);
    }
    json_decref(recorded);
    return listed || cadre_fail(error, "%s: %s", replay->path, error->message);
}

cadre_reader cadre_replay_game_reference(const cadre_replay *replay) {
    return replay->game_reference;
}

const cadre_replay_step *cadre_replay_step_at(const cadre_replay *replay, size_t index) {
    return index < count_steps(replay) ? &stored(replay, index)->step : NULL;
}

bool cadre_replay_find_tick(const cadre_replay *replay, uint64_t tick, size_t *index) {
    for (*index = 0; *index < count_steps(replay); ++*index) {
        if (stored(replay, *index)->step.tick == tick) {
            return true;
        }
    }
    return false;
}

size_t cadre_replay_keyframe_before(const cadre_replay *replay, size_t index) {
    return stored(replay, index)->keyframe;
}

// Decoding

static void *refuse_step(const cadre_replay *self, size_t index, cadre_error *error) {
    cadre_fail(error, "%s: tick %" PRIu64 ": %s", self->path, stored(self, index)->step.tick,
               error->message);
    return NULL;
}

static cadre_image *read_state(const cadre_replay *self, size_t index, const cadre_image *base,
                               cadre_error *error) {
    const stored_step *step = stored(self, index);
    cadre_image *image = cadre_image_decompress(step->state, base, CADRE_MAX_IMAGE_SIZE, error);
    if (image && cadre_image_tick(image) != step->step.tick) {
        cadre_fail(error, "its state is of another tick");
        cadre_image_free(image);
        image = NULL;
    }
    return image ? image : refuse_step(self, index, error);
}

cadre_image *cadre_replay_read_keyframe(const cadre_replay *replay, size_t index,
                                        cadre_error *error) {
    size_t jump = stored(replay, index)->jump;
    cadre_image *base = read_state(replay, jump, NULL, error);
    if (!base || jump == index) {
        return base;
    }
    cadre_image *image = read_state(replay, index, base, error);
    cadre_image_free(base);
    return image;
}

const cadre_image *cadre_replay_state(cadre_replay *replay, size_t index, cadre_error *error) {
    size_t keyframe = stored(replay, index)->keyframe;
    bool goes_on = replay->state && replay->state_step >= keyframe && replay->state_step <= index;
    for (size_t next = goes_on ? replay->state_step + 1 : keyframe; next <= index; next++) {
        cadre_image *state = next == keyframe ? cadre_replay_read_keyframe(replay, next, error)
                                              : read_state(replay, next, replay->state, error);
        cadre_image_free(replay->state);
        replay->state = state;
        replay->state_step = next;
        if (!state) {
            break;
        }
    }
    return replay->state;
}

const cadre_input *cadre_replay_inputs(cadre_replay *replay, size_t index, cadre_error *error) {
    size_t keyframe = stored(replay, index - 1)->keyframe;
    if (replay->inputs_step <= keyframe || replay->inputs_step > index) {
        memset(replay->inputs, 0, sizeof replay->inputs);
        replay->inputs_step = keyframe;
    }
    while (replay->inputs_step < index) {
        cadre_reader reader = stored(replay, ++replay->inputs_step)->inputs;
        cadre_take_inputs(&reader, replay->inputs);
        if (reader.failed) {
            cadre_fail(error, "its inputs are damaged");
            size_t damaged = replay->inputs_step;
            replay->inputs_step = 0;
            return refuse_step(replay, damaged, error);
        }
    }
    return replay->inputs;
}
