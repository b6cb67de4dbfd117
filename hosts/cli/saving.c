// From the flags for saves, recording and the sync test to the drivers that do the work.
#include "saving.h"

#include "crash.h"
#include "divergence.h"
#include "output.h"
#include "overwrites.h"

#include <os/output_file.h>

#include <inttypes.h>

const cli_flag cli_saving_flags[] = {
    {"--load", CLI_TEXT, "FILE", .help = "start from a save"},
    {"--save", CLI_TEXT, "FILE", .help = "save at the end"},
    {"--quick-save", CLI_TEXT, "FILE", .help = "what F5 saves and F9 loads (quick.save)"},
    {"--record", CLI_TEXT, "FILE", .help = "write a replay"},
    {"--record-states", CLI_SWITCH, .help = "keep every tick's state in it, for diff to name"},
    {"--synctest", CLI_SWITCH, .help = "run each tick again, and name any field that differs"},
    {.name = NULL},
};

bool cli_saving_prepare(cli_saving *saving, cadre_error *error) {
    cli_playing *playing = saving->playing;
    const cli_arguments *arguments = playing->arguments;
    playing->game_options.empty = cli_has(arguments, "--load");
    if (cli_has(arguments, "--record-states") && !cli_has(arguments, "--record")) {
        return cadre_fail(error, "--record-states: it needs --record FILE too");
    }
    const char *save = cli_text(arguments, "--save");
    const char *recording = cli_text(arguments, "--record");
    return cadre_output_check(save, error) && cadre_output_check(recording, error);
}

bool cli_saving_load(cli_saving *saving, cadre_error *error) {
    cadre_game *game = saving->playing->game;
    const char *path = cli_text(saving->playing->arguments, "--load");
    cadre_report report = {.host = cadre_registry_host(cadre_game_registry(game)), .subject = path};
    if (path && !cadre_save_load(game, path, &report, error)) {
        return false;
    }
    uint64_t seed = cadre_world_header_of(cadre_game_world(game))->seed;
    if (path && cli_integer(saving->playing->arguments, "--seed", seed) != seed) {
        cadre_report_add(&report, "it keeps its seed of %" PRIu64 ", so --seed does nothing", seed);
    }
    return true;
}

bool cli_saving_record(cli_saving *saving, cadre_error *error) {
    cli_playing *playing = saving->playing;
    const char *recording = cli_text(playing->arguments, "--record");
    if (!recording) {
        return true;
    }
    cadre_recorder_options options = {.states = cli_has(playing->arguments, "--record-states"),
                                      .viewers = playing->play_options.players};
    saving->recorder = cadre_recorder_open(recording, playing->game, options, error);
    if (saving->recorder) {
        cli_crash_set_recording(saving->recorder, recording);
    }
    return saving->recorder != NULL;
}

bool cli_saving_start(cli_saving *saving, cadre_error *error) {
    cli_playing *playing = saving->playing;
    if (cli_has(playing->arguments, "--synctest")) {
        cadre_synctest_start(&saving->synctest, playing->play);
    }
    if (!cli_saving_record(saving, error)) {
        return false;
    }
    if (saving->recorder) {
        cadre_play_add_driver(playing->play, cadre_recorder_driver(saving->recorder));
    }
    const char *quick = cli_text(playing->arguments, "--quick-save");
    cadre_quick_save_start(&saving->quick_save, playing->play,
                           quick ? quick : CLI_DEFAULT_QUICK_SAVE);
    return true;
}

cli_status cli_saving_end(cli_saving *saving, bool succeeded, cadre_error *error) {
    cli_playing *playing = saving->playing;
    const char *save = saving->skips_save ? NULL : cli_text(playing->arguments, "--save");
    succeeded = succeeded && cadre_synctest_finish(&saving->synctest, error) &&
                (!save || cadre_save_write(playing->game, save, error));
    cadre_error later;
    cli_crash_set_recording(NULL, NULL);
    succeeded &= cadre_recorder_close(saving->recorder, succeeded ? error : &later);
    cadre_synctest_close(&saving->synctest);
    cli_status status = cli_playing_end(playing, succeeded, error);
    const cadre_divergence *divergence = &saving->synctest.divergence;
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
