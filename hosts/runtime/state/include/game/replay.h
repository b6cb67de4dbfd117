// Reading a replay, which needs no game and no plugin. Every message begins with the path.
//
// A replay is a series of steps. Step 0 sets the state. Each later one is an update, or else a jump
// that sets the state again because the game was loaded or rewound, so a tick may come up twice.
#pragma once

#include <game/comparison.h>
#include <game/installation.h>

typedef struct cadre_replay cadre_replay;

typedef struct cadre_replay_step {
    uint64_t tick; ///< After the step.
    uint64_t hash;
    bool is_jump;
    bool has_hash;    ///< Not for a jump, whose state has it, nor for an update that never ended.
    bool has_state;   ///< As every jump has.
    bool is_keyframe; ///< Playing can start from its state.
} cadre_replay_step;

typedef enum cadre_replay_ending {
    CADRE_REPLAY_FINISHED,
    CADRE_REPLAY_CUT_SHORT, ///< Its program was killed, or is still running.
    CADRE_REPLAY_CRASHED,
} cadre_replay_ending;

/// Whether a file begins as a replay does.
bool cadre_is_replay(const char *path);

/// The file is untrusted. The path must outlive the result. Null on failure.
cadre_replay *cadre_replay_open(const char *path, cadre_error *error);

/// Null is ignored.
void cadre_replay_close(cadre_replay *replay);

const char *cadre_replay_path(const cadre_replay *replay);
cadre_replay_ending cadre_replay_ending_of(const cadre_replay *replay);

/// See cadre_recorder_options.
uint32_t cadre_replay_viewers(const cadre_replay *replay);

/// Adds the path of its game's file to a list: a shipped game's, or one in the current folder.
bool cadre_replay_find_game(const cadre_replay *replay, cadre_path_list *found, cadre_error *error);

/// Adds what --set was given. One that could name a file outside the game is reported instead. A
/// playback applies them by itself.
bool cadre_replay_list_sets(const cadre_replay *replay, cadre_path_list *sets, cadre_report *report,
                            cadre_error *error);

/// The game record's bytes after the number of views, as docs/formats.md describes them.
cadre_reader cadre_replay_game_reference(const cadre_replay *replay);

/// Null past the end.
const cadre_replay_step *cadre_replay_step_at(const cadre_replay *replay, size_t index);

/// Finds the first step that ends at a tick; false if there is none.
bool cadre_replay_find_tick(const cadre_replay *replay, uint64_t tick, size_t *index);

/// The latest keyframe that is not after a step.
size_t cadre_replay_keyframe_before(const cadre_replay *replay, size_t index);

/// A keyframe's state, for the caller to free. Null on failure.
cadre_image *cadre_replay_read_keyframe(const cadre_replay *replay, size_t index,
                                        cadre_error *error);

// These two are quickest in rising order. Each result is valid until the next call of the same
// function, and null on failure.

/// An update's CADRE_MAX_PLAYERS inputs, for the actions of the keyframe before it.
const cadre_input *cadre_replay_inputs(cadre_replay *replay, size_t index, cadre_error *error);

/// Only for a step that has one.
const cadre_image *cadre_replay_state(cadre_replay *replay, size_t index, cadre_error *error);

/// Finds the first tick at which two replays differ, from the later of their starts.
bool cadre_replay_compare(cadre_replay *a, cadre_replay *b, cadre_divergence *divergence,
                          cadre_error *error);
