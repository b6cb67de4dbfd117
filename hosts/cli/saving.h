// The flags for saves, recording and the sync test.
// Each step goes after the step of playing.h that has a like name.
#pragma once

#include "playing.h"

#include <game/recorder.h>
#include <game/save.h>
#include <game/synctest.h>

/// --save, --load, --quick-save, --record, --record-states and --synctest.
extern const cli_flag cli_saving_flags[];

/// Set `playing`, and zero the rest.
typedef struct cli_saving {
    cli_playing *playing;
    cadre_recorder *recorder;
    cadre_quick_save quick_save;
    cadre_synctest synctest;
    bool skips_save; ///< Nothing was played that should replace an older one.
    bool has_started;
    uint64_t first_hash;
    cadre_path_list found; ///< The game that the save names.
} cli_saving;

/// Finds out whether the files can be written, and chooses the game: the operand, or else the one
/// that the save names, or else the default. Whatever happens next, call cli_saving_end.
bool cli_saving_prepare(cli_saving *saving, cadre_error *error);

/// Loads the save into the game that has just been opened.
bool cli_saving_load(cli_saving *saving, cadre_error *error);

/// Only opens the recorder, for a command that plays no frames.
bool cli_saving_record(cli_saving *saving, cadre_error *error);

/// Opens the recorder, and adds the drivers.
bool cli_saving_start(cli_saving *saving, cadre_error *error);

/// Writes the save and closes the recording, and then does cli_playing_end.
cli_status cli_saving_end(cli_saving *saving, bool succeeded, cadre_error *error);

// These serve `cadre replay` too.

/// Chooses a game that only a save or a replay has named, which must not bring its own code.
void cli_choose_stored_game(cadre_game_options *options, const char *found);

/// Adds the remedy to the error of such a game that did not open. `where` is as "with --game".
void cli_explain_stored_game(const cadre_game_options *options, const char *where,
                             cadre_error *error);

/// Writes --save, unless `path` is null, and returns whether all is still well. After a failure it
/// keeps the first error, and saves only a sound world that has moved on from `first_hash`.
bool cli_save_at_end(const cadre_game *game, const char *path, uint64_t first_hash, bool succeeded,
                     cadre_error *error);
