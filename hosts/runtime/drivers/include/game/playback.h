// Playing a replay: a driver that makes each tick from the recorded inputs, and checks the result.
//
// Ticks are checked by their hashes. If a field has been removed since the recording, they cannot
// be computed, and the recorded states are compared field by field instead.
#pragma once

#include <game/driver.h>
#include <game/replay.h>

typedef struct cadre_playback {
    cadre_replay *replay;
    cadre_game *game;
    /// Ends the game once a divergence has been described as well as it can be. Otherwise the first
    /// is logged, and the game goes its own way.
    bool verifies;
    const uint64_t *most_updates; ///< If not null, the game ends after this many at the latest.

    cadre_divergence divergence;
    bool migrated;      ///< The field tables have changed.
    bool trusts_hashes; ///< It could compute that of the last keyframe.

    cadre_driver driver;
    uint64_t updates;      ///< That frames have run.
    size_t step;           ///< The last that was played.
    size_t wanted_step;    ///< Where the keys have asked it to be.
    size_t next_jump;      ///< Or the number of steps.
    uint64_t agreed_tick;  ///< The last that was found to be as recorded.
    bool described;        ///< Nothing more can be learnt of the divergence.
    cadre_image *keyframe; ///< The last that was restored.
    char caption[128];
} cadre_playback;

/// Set the first four members and zero the rest. This puts the game's world at the first step that
/// ends at `tick`, or with null at the start. Call cadre_playback_close even after a failure.
bool cadre_playback_open(cadre_playback *playback, const uint64_t *tick, cadre_error *error);

/// Adds the driver. The game ends where the replay does.
void cadre_playback_start(cadre_playback *playback, cadre_play *play);

/// Call it after the last frame: a replay may end with a jump, which no frame is left to make.
bool cadre_playback_finish(cadre_playback *playback, cadre_error *error);

void cadre_playback_close(cadre_playback *playback);
