// From the flags for saves, recording and the sync test to the drivers that do the work.
#include "keeping.h"

#include "clashes.h"
#include "crash.h"
#include "divergence.h"
#include "output.h"

#include <os/output_file.h>

#include <inttypes.h>

const cli_flag cli_keeping_flags[] = {
    {"--load", CLI_TEXT, "FILE", .help = "start from a save"},
    {"--save", CLI_TEXT, "FILE", .help = "save at the end"},
    {"--quick-save", CLI_TEXT, "FILE", .help = "what F5 saves and F9 loads (quick.save)"},
    {"--record", CLI_TEXT, "FILE", .help = "write a replay"},
    {"--record-states", CLI_SWITCH, .help = "keep every tick's state in it, for diff to name"},
    {"--synctest", CLI_SWITCH, .help = "run each tick again, and name any field that differs"},
    {.name = NULL},
};

bool cli_keeping_prepare(cli_keeping *keeping, cadre_error *error) {
    cli_playing *playing = keeping->playing;
    const cli_arguments *arguments = playing->arguments;
    playing->game_options.empty = cli_has(arguments, "--load");
    if (cli_has(arguments, "--record-states") && !cli_has(arguments, "--record")) {
        return cadre_fail(error, "--record-states: it needs --record FILE too");
    }
    const char *save = cli_text(arguments, "--save");
    const char *recording = cli_text(arguments, "--record");
    return cadre_output_check(save, error) && cadre_output_check(recording, error);
}

bool cli_keeping_load(cli_keeping *keeping, cadre_error *error) {
    cadre_game *game = keeping->playing->game;
    const char *path = cli_text(keeping->playing->arguments, "--load");
    cadre_report report = {.host = cadre_registry_host(cadre_game_registry(game)), .subject = path};
    if (path && !cadre_save_load(game, path, &report, error)) {
        return false;
    }
    uint64_t seed = cadre_world_header_of(cadre_game_world(game))->seed;
    if (path && cli_integer(keeping->playing->arguments, "--seed", seed) != seed) {
        cadre_report_add(&report, "it keeps its seed of %" PRIu64 ", so --seed does nothing", seed);
    }
    return true;
}

bool cli_keeping_record(cli_keeping *keeping, cadre_error *error) {
    cli_playing *playing = keeping->playing;
    const char *recording = cli_text(playing->arguments, "--record");
    if (!recording) {
        return true;
    }
    cadre_recorder_options options = {.states = cli_has(playing->arguments, "--record-states"),
                                      .viewers = playing->play_options.players};
    keeping->recorder = cadre_recorder_open(recording, playing->game, options, error);
    if (keeping->recorder) {
        cli_crash_set_recording(keeping->recorder, recording);
    }
    return keeping->recorder != NULL;
}

bool cli_keeping_start(cli_keeping *keeping, cadre_error *error) {
    cli_playing *playing = keeping->playing;
    if (cli_has(playing->arguments, "--synctest")) {
        cadre_synctest_start(&keeping->synctest, playing->play);
    }
    if (!cli_keeping_record(keeping, error)) {
        return false;
    }
    if (keeping->recorder) {
        cadre_play_add_driver(playing->play, cadre_recorder_driver(keeping->recorder));
    }
    const char *quick = cli_text(playing->arguments, "--quick-save");
    cadre_quick_save_start(&keeping->quick_save, playing->play,
                           quick ? quick : CLI_DEFAULT_QUICK_SAVE);
    return true;
}

cli_status cli_keeping_end(cli_keeping *keeping, bool succeeded, cadre_error *error) {
    cli_playing *playing = keeping->playing;
    const char *save = keeping->skips_save ? NULL : cli_text(playing->arguments, "--save");
    succeeded = succeeded && cadre_synctest_finish(&keeping->synctest, error) &&
                (!save || cadre_save_write(playing->game, save, error));
    cadre_error later;
    cli_crash_set_recording(NULL, NULL);
    succeeded &= cadre_recorder_close(keeping->recorder, succeeded ? error : &later);
    cadre_synctest_close(&keeping->synctest);
    cli_status status = cli_playing_end(playing, succeeded, error);
    const cadre_divergence *divergence = &keeping->synctest.divergence;
    if (!divergence->found) {
        return status;
    }
    bool as_json = cli_has(playing->arguments, "--json");
    if (!as_json && divergence->comparison.count == 0) {
        cli_print("%s", error->message);
        return CLI_CHECK_FAILED;
    }
    return cli_print_divergence(divergence, "two runs from one state", as_json, error);
}
