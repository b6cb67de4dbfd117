// Writing a replay. A tick's inputs reach the file before its update begins, so the file is whole
// up to any kill or crash. Every message begins with the path.
//
//     cadre_recorder_begin_tick(recorder, inputs, &error) &&
//         cadre_world_update(world, inputs, &error) && cadre_recorder_end_tick(recorder, &error)
#pragma once

#include <game/driver.h>

typedef struct cadre_recorder cadre_recorder;

typedef struct cadre_recorder_options {
    bool states;      ///< Also keeps every tick's state, so that a difference can name its field.
    uint32_t viewers; ///< Whose views the replay shows: this many players, or 0 for a watcher's.
} cadre_recorder_options;

/// Begins with the game's present state. The game and the path must outlive it. The file is
/// made at the first frame or tick. Null on failure.
cadre_recorder *cadre_recorder_open(const char *path, const cadre_game *game,
                                    cadre_recorder_options options, cadre_error *error);

/// Ends the file with the last state, puts it on the disk, and frees the recorder in any case. Call
/// it before the game is closed. Null is ignored.
bool cadre_recorder_close(cadre_recorder *recorder, cadre_error *error);

/// `inputs` has CADRE_MAX_PLAYERS elements, or is null if nobody plays.
bool cadre_recorder_begin_tick(cadre_recorder *recorder, const cadre_input *inputs,
                               cadre_error *error);
bool cadre_recorder_end_tick(cadre_recorder *recorder, cadre_error *error);

/// The world was loaded, rewound, edited or replaced, so its state must be written again.
void cadre_recorder_jump(cadre_recorder *recorder);

/// Makes the three calls above from the frame loop. Add it before any driver that changes inputs.
cadre_driver *cadre_recorder_driver(cadre_recorder *recorder);

/// Makes the replay run the tick that was under way, even if its inputs were not yet known.
/// [a signal handler, on any thread]
void cadre_recorder_note_crash(const cadre_recorder *recorder);
