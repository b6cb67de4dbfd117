// From the flags for saves, recording and the sync test to the drivers that do the work.
#include "keeping.h"

#include <game/output_file.h>

const cli_flag cli_keeping_flags[] = {
    {"--load", CLI_TEXT, "FILE", .help = "start from a save"},
    {"--save", CLI_TEXT, "FILE", .help = "save at the end"},
    {"--quick-save", CLI_TEXT, "FILE", .help = "what F5 saves and F9 loads (quick.save)"},
    {"--record", CLI_TEXT, "FILE", .help = "write a replay"},
    {"--record-states", CLI_SWITCH, .help = "keep every tick's state in it, for diff to name"},
    {.name = NULL},
};

bool cli_keeping_prepare(cli_keeping *keeping, cadre_error *error) {
    cli_playing *playing = keeping->playing;
    const cli_arguments *arguments = playing->arguments;
    playing->game_options.empty = cli_has(arguments, "--load");
    if (cli_has(arguments, "--record-states") && !cli_has(arguments, "--record")) {
        return cadre_fail(error, "--record-states: it needs --record FILE too");
    }
    return cadre_save_check(cli_text(arguments, "--save"), error) &&
           cadre_output_check(cli_text(arguments, "--record"), error);
}

bool cli_keeping_load(cli_keeping *keeping, cadre_error *error) {
    cadre_game *game = keeping->playing->game;
    const char *path = cli_text(keeping->playing->arguments, "--load");
    cadre_report report = {.host = cadre_registry_host(cadre_game_registry(game)), .subject = path};
    return !path || cadre_save_load(game, path, &report, error);
}

bool cli_keeping_start(cli_keeping *keeping, cadre_error *error) {
    cli_playing *playing = keeping->playing;
    const char *recording = cli_text(playing->arguments, "--record");
    if (recording) {
        cadre_recorder_options options = {.states = cli_has(playing->arguments, "--record-states"),
                                          .viewers = playing->play_options.players};
        keeping->recorder = cadre_recorder_open(recording, playing->game, options, error);
        if (!keeping->recorder) {
            return false;
        }
        cadre_play_add_driver(playing->play, cadre_recorder_driver(keeping->recorder));
    }
    const char *quick = cli_text(playing->arguments, "--quick-save");
    cadre_quick_save_start(&keeping->quick_save, playing->play, quick ? quick : "quick.save");
    return true;
}

cli_status cli_keeping_end(cli_keeping *keeping, bool succeeded, cadre_error *error) {
    cli_playing *playing = keeping->playing;
    const char *save = cli_text(playing->arguments, "--save");
    succeeded = succeeded && (!save || cadre_save_write(playing->game, save, error));
    cadre_error later;
    succeeded &= cadre_recorder_close(keeping->recorder, succeeded ? error : &later);
    return cli_playing_end(playing, succeeded, error);
}
