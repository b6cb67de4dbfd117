// What the commands that play a game share: their flags, signals, the profile and the summary.
// A command may change the options, or add drivers, between any two of the steps below.
#pragma once

#include "command.h"
#include "progress.h"

#include <game/driver.h>
#include <game/profile.h>

/// --headless, --fps, --renderer, --size and the other flags for the picture and the sound.
extern const cli_flag cli_display_flags[];

/// --trace, --profile and --json.
extern const cli_flag cli_report_flags[];

typedef struct cli_playing {
    cadre_game_options game_options;
    cadre_play_options play_options;
    cadre_game *game;
    cadre_play *play;
    bool quiet; ///< Prints no summary without --json.

    const cli_arguments *arguments;
    cadre_profile *profile;
    json_t *figures; ///< The command's own part of the summary.
    uint64_t ticks;  ///< What `play_options.ticks` points at, if --ticks is given.
    float dead_zone; ///< Likewise for `play_options.dead_zone`.
    cadre_driver progress;
    uint64_t first_tick, last_tick;
    bool has_played;
} cli_playing;

/// Fills in the options from the flags above, and from --ticks. From now on SIGINT and SIGTERM
/// end the game in good order. Whatever happens next, call cli_playing_end.
bool cli_playing_prepare(cli_playing *playing, const cli_arguments *arguments, cadre_error *error);

bool cli_playing_open_game(cli_playing *playing, cadre_error *error);

/// Opens the window. After it comes cadre_play_run.
bool cli_playing_start(cli_playing *playing, cadre_error *error);

void cli_playing_add_figure(cli_playing *playing, const char *name, uint64_t figure);

/// Closes everything and, if all went well, prints the summary.
cli_status cli_playing_end(cli_playing *playing, bool succeeded, cadre_error *error);
