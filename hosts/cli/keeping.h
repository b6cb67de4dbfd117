// The flags that keep a game or check it as it is played: saves, recording and the sync test.
// Each step goes after the step of playing.h that has a like name.
#pragma once

#include "playing.h"

#include <game/recorder.h>
#include <game/save.h>
#include <game/synctest.h>

/// --save, --load, --quick-save, --record, --record-states and --synctest.
extern const cli_flag cli_keeping_flags[];

/// Set `playing`, and zero the rest.
typedef struct cli_keeping {
    cli_playing *playing;
    cadre_recorder *recorder;
    cadre_quick_save quick_save;
    cadre_synctest synctest;
    bool skips_save; ///< Nothing was played that should replace an older one.
} cli_keeping;

/// Finds out whether the files can be written. Whatever happens next, call cli_keeping_end.
bool cli_keeping_prepare(cli_keeping *keeping, cadre_error *error);

/// Loads the save into the game that has just been opened.
bool cli_keeping_load(cli_keeping *keeping, cadre_error *error);

/// Only opens the recorder, for a command that plays no frames.
bool cli_keeping_record(cli_keeping *keeping, cadre_error *error);

/// Opens the recorder, and adds the drivers.
bool cli_keeping_start(cli_keeping *keeping, cadre_error *error);

/// Writes the save and closes the recording, and then does cli_playing_end.
cli_status cli_keeping_end(cli_keeping *keeping, bool succeeded, cadre_error *error);
