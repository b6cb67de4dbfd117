// The last seconds of a game: each tick's inputs, and a keyframe of the state once a second. Any
// tick is reached by running on from the keyframe before it.
//
// A keyframe is a snapshot, which reuses the memory of the oldest and shares unchanged pages with
// its neighbours. Only when the world is about to be replaced does it become a reload_state.
#pragma once

#include "state/reload_state.h"

#include <game/rewind.h>

typedef struct keyframe {
    uint64_t tick;
    cadre_snapshot snapshot;
    reload_state reloadable; ///< Instead, if it has an image.
    uint64_t bytes;          ///< Without the pages that it shares with the keyframe before it.
} keyframe;

/// Commands are most of an input's size, and few ticks have any.
typedef struct local_inputs {
    uint8_t actions[CADRE_MAX_GAME_VIEWS][offsetof(cadre_input, commands)];
    cadre_input *whole; ///< All local players' inputs instead, if any of them has a command.
} local_inputs;

typedef struct rewind_buffer {
    cadre_game *game;
    uint64_t most_bytes;
    uint64_t span, gap; ///< In ticks: how far back it goes, and from one keyframe to the next.
    uint64_t newest;    ///< The last tick whose inputs it has.

    local_inputs *inputs; ///< A ring of span + 2 * gap, indexed by the tick that they made.
    uint32_t whole_count; ///< How many of those have a `whole`.
    keyframe *keyframes;  ///< Oldest first.
    uint32_t count, capacity;
} rewind_buffer;

/// Close it even after a failure.
bool rewind_buffer_open(rewind_buffer *self, cadre_game *game, cadre_rewind_options options,
                        cadre_error *error);
void rewind_buffer_close(rewind_buffer *self);

/// Forgets everything, and begins again with the world as it is.
void rewind_buffer_restart(rewind_buffer *self);

/// Without a keyframe, as when one alone is over the limit, this is the newest tick.
uint64_t rewind_buffer_oldest(const rewind_buffer *self);
uint64_t rewind_buffer_bytes(const rewind_buffer *self);

/// The world has just made a tick from these inputs, so whatever came after it is forgotten.
void rewind_buffer_add_tick(rewind_buffer *self, const cadre_input *inputs);

/// The world has just made a tick from its remembered inputs, which may have had another result.
void rewind_buffer_repeat_tick(rewind_buffer *self);

/// Fills in CADRE_MAX_PLAYERS inputs.
void rewind_buffer_inputs(const rewind_buffer *self, uint64_t tick, cadre_input *inputs);

/// Puts the world at a tick, or at the nearest that can be reached.
bool rewind_buffer_seek(rewind_buffer *self, uint64_t tick, cadre_error *error);

/// Leaves the world as it is.
bool rewind_buffer_prepare_reload(rewind_buffer *self, cadre_error *error);

/// The world has been replaced by one that other code runs. `before` is an image of the old one.
void rewind_buffer_follow_reload(rewind_buffer *self, const cadre_image *before);
