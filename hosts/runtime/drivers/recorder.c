// Writes a replay. Nothing is buffered: two small writes a tick cost less than any tick does.
#include "recorder_private.h"
#include "state/game_reference.h"
#include "state/records.h"
#include "state/state_file.h"

#include "state/inputs.h"
#include <game/image.h>
#include <os/output_file.h>

#include <stdlib.h>

/// Keyframes get about this share of the file, and are between these many seconds apart.
enum {
    KEYFRAME_BYTES_PER_SECOND = 400,
    SHORTEST_KEYFRAME_GAP = 10,
    LONGEST_KEYFRAME_GAP = 60,
};

struct cadre_recorder {
    cadre_driver driver;
    const char *path;
    const cadre_game *game;
    bool records_states;
    int file; ///< -1 until the first frame or tick. The first state waits in `record` until then.
    bool withdrawn;
    bool broken; ///< A write has failed, so the file may end within a record.

    bool jumped;    ///< The world is no longer where the file has left it.
    bool updating;  ///< The last record is a tick's inputs.
    bool has_state; ///< The last record is a state.
    uint64_t next_keyframe_tick;
    cadre_image *last_jump;
    cadre_image *last_state; ///< Since that jump, and only if it records states.
    cadre_input last_inputs[CADRE_MAX_PLAYERS];

    cadre_bytes content, record;
    uint8_t crash_record[EMPTY_RECORD_SIZE];
};

static const cadre_world_header *header_of(const cadre_recorder *self) {
    return cadre_world_header_of(cadre_game_world(self->game));
}

/// An older file of this name stays until the new one has its first state on the disk.
static bool flush(cadre_recorder *self, cadre_error *error) {
    const cadre_bytes *record = &self->record;
    if (record->failed) {
        return cadre_fail(error, "%s: out of memory", self->path);
    }
    if (self->file < 0) {
        self->file = cadre_output_begin(self->path, record->data, record->size, error);
        return self->file >= 0;
    }
    return cadre_output_write(self->file, record->data, record->size) ||
           cadre_output_refuse(self->path, error);
}

static bool write_waiting(cadre_recorder *self, cadre_error *error) {
    bool written = flush(self, error);
    cadre_bytes_clear(&self->record);
    self->broken |= !written;
    return written;
}

/// Moves `content` into a record, after whatever is waiting in `record`.
static void add_record(cadre_recorder *self, record_kind kind) {
    record_put(&self->record, kind, cadre_reader_of(&self->content));
    cadre_bytes_clear(&self->content);
    self->updating = kind == RECORD_INPUTS;
    self->has_state = kind == RECORD_JUMP || kind == RECORD_KEYFRAME || kind == RECORD_DELTA;
}

static bool write_record(cadre_recorder *self, record_kind kind, cadre_error *error) {
    add_record(self, kind);
    return write_waiting(self, error);
}

/// Playing can start from a jump or a keyframe, so the inputs after one refer to nothing before it.
static void start_afresh(cadre_recorder *self) {
    uint64_t gap = self->content.size / KEYFRAME_BYTES_PER_SECOND;
    gap = gap < SHORTEST_KEYFRAME_GAP ? SHORTEST_KEYFRAME_GAP : gap;
    gap = gap > LONGEST_KEYFRAME_GAP ? LONGEST_KEYFRAME_GAP : gap;
    self->next_keyframe_tick = header_of(self)->tick + gap * header_of(self)->rate;
    memset(self->last_inputs, 0, sizeof self->last_inputs);
    self->jumped = false;
}

static const cadre_image *base_for(const cadre_recorder *self, record_kind kind) {
    if (kind == RECORD_JUMP) {
        return NULL;
    }
    return kind == RECORD_DELTA && self->last_state ? self->last_state : self->last_jump;
}

/// Takes the image over, for as long as another may be written as its changes from it.
static void keep_as_base(cadre_recorder *self, record_kind kind, cadre_image *image) {
    cadre_image_free(self->last_state);
    self->last_state = NULL;
    if (kind == RECORD_JUMP) {
        cadre_image_free(self->last_jump);
        self->last_jump = image;
    } else if (self->records_states) {
        self->last_state = image;
    } else {
        cadre_image_free(image);
    }
}

static bool add_state(cadre_recorder *self, record_kind kind, cadre_error *error) {
    if (kind == RECORD_JUMP) {
        cadre_put_number(&self->content, header_of(self)->tick);
    }
    cadre_image *image = cadre_image_capture(self->game, error);
    if (!image || !cadre_image_compress(image, base_for(self, kind), &self->content, error)) {
        cadre_image_free(image);
        self->broken = true;
        return cadre_fail(error, "%s: %s", self->path, error->message);
    }
    keep_as_base(self, kind, image);
    if (kind != RECORD_DELTA) {
        start_afresh(self);
    }
    add_record(self, kind);
    return true;
}

static bool write_state(cadre_recorder *self, record_kind kind, cadre_error *error) {
    return add_state(self, kind, error) && write_waiting(self, error);
}

static bool catch_up(cadre_recorder *self, cadre_error *error) {
    return !self->jumped || write_state(self, RECORD_JUMP, error);
}

bool cadre_recorder_begin_tick(cadre_recorder *recorder, const cadre_input *inputs,
                               cadre_error *error) {
    static const cadre_input nobody[CADRE_MAX_PLAYERS];
    if (!catch_up(recorder, error)) {
        return false;
    }
    inputs = inputs ? inputs : nobody;
    cadre_put_inputs(&recorder->content, recorder->last_inputs, inputs);
    memcpy(recorder->last_inputs, inputs, sizeof recorder->last_inputs);
    return write_record(recorder, RECORD_INPUTS, error);
}

bool cadre_recorder_end_tick(cadre_recorder *recorder, cadre_error *error) {
    cadre_put_u64(&recorder->content, cadre_world_hash(cadre_game_world(recorder->game)));
    if (!write_record(recorder, RECORD_HASH, error)) {
        return false;
    }
    if (header_of(recorder)->tick >= recorder->next_keyframe_tick) {
        return write_state(recorder, RECORD_KEYFRAME, error);
    }
    return !recorder->records_states || write_state(recorder, RECORD_DELTA, error);
}

void cadre_recorder_jump(cadre_recorder *recorder) {
    recorder->jumped = true;
}

void cadre_recorder_note_crash(const cadre_recorder *recorder) {
    if (!recorder->broken && !recorder->jumped) {
        cadre_output_write(recorder->file, recorder->crash_record, sizeof recorder->crash_record);
    }
}

// The driver

static void hear_jump(cadre_driver *driver, cadre_play *play) {
    (void)play;
    cadre_recorder_jump(driver->self);
}

/// A paused game may jump on every frame while someone scrubs, and only the last state matters.
static bool begin_frame(cadre_driver *driver, cadre_play *play, cadre_error *error) {
    cadre_recorder *self = driver->self;
    return (self->file >= 0 || write_waiting(self, error)) &&
           (cadre_play_clock(play)->paused || catch_up(self, error));
}

static bool update(cadre_driver *driver, cadre_play *play, const cadre_input *inputs,
                   cadre_error *error) {
    return cadre_recorder_begin_tick(driver->self, inputs, error) &&
           cadre_driver_update_below(driver, play, inputs, error) &&
           cadre_recorder_end_tick(driver->self, error);
}

cadre_driver *cadre_recorder_driver(cadre_recorder *recorder) {
    return &recorder->driver;
}

// Opening and closing

static bool begin_file(cadre_recorder *self, uint32_t viewers, cadre_error *error) {
    record_put(&self->record, RECORD_CRASH, (cadre_reader){0});
    if (!self->record.failed) {
        memcpy(self->crash_record, self->record.data, sizeof self->crash_record);
    }
    self->record.size = 0;
    state_file_put_head(&self->record, &cadre_replay_format);
    cadre_put_number(&self->content, viewers);
    cadre_put_game_reference(&self->content, self->game);
    record_put(&self->record, RECORD_GAME, cadre_reader_of(&self->content));
    cadre_bytes_clear(&self->content);
    return add_state(self, RECORD_JUMP, error);
}

cadre_recorder *cadre_recorder_open(const char *path, const cadre_game *game,
                                    cadre_recorder_options options, cadre_error *error) {
    cadre_recorder *self = malloc(sizeof *self);
    if (!self) {
        cadre_fail(error, "%s: out of memory", path);
        return NULL;
    }
    *self = (cadre_recorder){
        .driver = {.self = self, .begin_frame = begin_frame, .update = update, .jumped = hear_jump},
        .path = path,
        .game = game,
        .records_states = options.states,
        .file = -1,
    };
    if (!cadre_output_check_kind(path, &cadre_replay_format.kind, error) ||
        !begin_file(self, options.viewers, error)) {
        recorder_withdraw(self);
        cadre_recorder_close(self, &(cadre_error){{0}});
        return NULL;
    }
    return self;
}

void recorder_withdraw(cadre_recorder *recorder) {
    recorder->withdrawn = recorder->file < 0;
}

/// The last state lets another build of the plugins be checked to the very end.
static bool end_file(cadre_recorder *self, cadre_error *error) {
    if (cadre_game_world(self->game) && !self->updating) {
        bool at_commit = header_of(self)->slice == 0;
        if (!catch_up(self, error) ||
            (at_commit && !self->has_state && !write_state(self, RECORD_KEYFRAME, error))) {
            return false;
        }
    }
    return write_record(self, RECORD_END, error);
}

bool cadre_recorder_close(cadre_recorder *recorder, cadre_error *error) {
    if (!recorder) {
        return true;
    }
    bool ended =
        recorder->withdrawn ||
        (recorder->broken ? cadre_fail(error, "%s: the recording is incomplete", recorder->path)
                          : end_file(recorder, error));
    bool closed = recorder->file < 0 || cadre_output_end(recorder->file) ||
                  (ended && cadre_output_refuse(recorder->path, error));
    cadre_image_free(recorder->last_jump);
    cadre_image_free(recorder->last_state);
    cadre_bytes_free(&recorder->content);
    cadre_bytes_free(&recorder->record);
    free(recorder);
    return ended && closed;
}
