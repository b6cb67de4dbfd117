// From the flags for saves, recording and the sync test to the drivers that do the work.
#include "saving.h"

#include "crash.h"
#include "divergence.h"
#include "drivers/save_slots.h"
#include "files/game_files.h"
#include "output.h"

#include <os/output_file.h>

#include <inttypes.h>

const cli_flag cli_saving_flags[] = {
    {"--load", CLI_TEXT, "FILE", .help = "start from a save"},
    {"--save", CLI_TEXT, "FILE", .help = "save at the end"},
    {"--quick-save", CLI_TEXT, "FILE",
     .help = "what F5 saves and F9 loads (in the game's folder of saves)"},
    {"--record", CLI_TEXT, "FILE", .help = "write a replay"},
    {"--record-states", CLI_SWITCH, .help = "keep every tick's state in it, for diff to name"},
    {"--synctest", CLI_SWITCH, .help = "run each tick again, and name any field that differs"},
    {.name = NULL},
};

void cli_choose_stored_game(cadre_game_options *options, const char *found) {
    options->game = found;
    // A shipped game's path has a folder. The current folder's own game is the user's choice too.
    options->installed_plugins_only = !strchr(found, '/') && strcmp(found, "game.json") != 0;
}

void cli_explain_stored_game(const cadre_game_options *options, const char *where,
                             cadre_error *error) {
    cadre_fail(error,
               "%s; a save or a replay cannot choose plugins that are not installed, so if you "
               "trust %s, name it %s",
               error->message, options->game, where);
}

/// The save is read again when it is loaded, which a pipe would not allow.
static bool find_game(cli_saving *saving, cadre_error *error) {
    const cli_arguments *arguments = saving->playing->arguments;
    cadre_game_options *options = &saving->playing->game_options;
    const char *save = cli_text(arguments, "--load");
    options->game = cli_operand(arguments, 0);
    if (options->game) {
        return true;
    }
    if (save && cadre_path_is_file(save) && !cadre_save_find_game(save, &saving->found, error)) {
        return false;
    }
    options->game = CADRE_DEFAULT_GAME;
    if (saving->found.count > 0) {
        cli_choose_stored_game(options, saving->found.items[0]);
    }
    return true;
}

bool cli_saving_prepare(cli_saving *saving, cadre_error *error) {
    cli_playing *playing = saving->playing;
    const cli_arguments *arguments = playing->arguments;
    playing->game_options.empty = cli_has(arguments, "--load");
    if (cli_has(arguments, "--record-states") && !cli_has(arguments, "--record")) {
        return cadre_fail(error, "--record-states: it needs --record FILE too");
    }
    const char *save = cli_text(arguments, "--save");
    const char *recording = cli_text(arguments, "--record");
    return cadre_output_check(save, error) && cadre_output_check(recording, error) &&
           find_game(saving, error);
}

static void report_overruled_flags(const cli_playing *playing, cadre_asset first_level,
                                   cadre_report *report) {
    const cadre_world_header *saved = cadre_world_header_of(cadre_game_world(playing->game));
    if (cli_integer(playing->arguments, "--seed", saved->seed) != saved->seed) {
        cadre_report_add(report, "it keeps its seed of %" PRIu64 ", so --seed does nothing",
                         saved->seed);
    }
    if (playing->game_options.level && saved->level.hash != first_level.hash) {
        cadre_report_add(report, "it goes on where it was saved, and not on the level of --level");
    }
}

bool cli_saving_load(cli_saving *saving, cadre_error *error) {
    cadre_game *game = saving->playing->game;
    const char *path = cli_text(saving->playing->arguments, "--load");
    cadre_report report = {.host = cadre_registry_host(cadre_game_registry(game)), .subject = path};
    if (!path) {
        return true;
    }
    bool may_be_replaced = false;
    for (const char *const *flag = CADRE_NAMES("--save", "--quick-save"); *flag; flag++) {
        const char *output = cli_text(saving->playing->arguments, *flag);
        may_be_replaced |= output && cadre_output_is_same(path, output);
    }
    cadre_asset first_level = cadre_world_header_of(cadre_game_world(game))->level;
    bool loaded = may_be_replaced ? cadre_save_load_and_keep(game, path, &report, error)
                                  : cadre_save_load(game, path, &report, error);
    if (loaded) {
        report_overruled_flags(saving->playing, first_level, &report);
    }
    return loaded;
}

bool cli_saving_record(cli_saving *saving, cadre_error *error) {
    cli_playing *playing = saving->playing;
    saving->has_started = true;
    saving->first_hash = cadre_world_hash(cadre_game_world(playing->game));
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
    cadre_quick_save_start(&saving->quick_save, playing->play,
                           cli_text(playing->arguments, "--quick-save"));
    return true;
}

/// If the file cannot be written after all, the game is kept among its slots.
static bool write_or_rescue(const cadre_game *game, const char *path, cadre_error *error) {
    if (cadre_save_write(game, path, error)) {
        return true;
    }
    cadre_path slot =
        cadre_path_format("rescued-%016" PRIx64, cadre_world_hash(cadre_game_world(game)));
    cadre_path rescue;
    cadre_error ignored;
    if (cadre_slot_prepare(game, slot.text, &rescue, &ignored) &&
        cadre_save_write(game, rescue.text, &ignored)) {
        cadre_fail(error, "%s; the game is saved as %s instead", error->message, rescue.text);
    }
    return false;
}

bool cli_save_at_end(const cadre_game *game, const char *path, uint64_t first_hash, bool succeeded,
                     cadre_error *error) {
    if (!path) {
        return succeeded;
    }
    if (succeeded) {
        return write_or_rescue(game, path, error);
    }
    const cadre_world *world = cadre_game_world(game);
    cadre_error cause;
    if (!world || cadre_world_tick_failed(world)) {
        cli_report("%s: not written, since the game itself has failed", path);
    } else if (cadre_world_hash(world) != first_hash && !write_or_rescue(game, path, &cause)) {
        cli_report("%s", cause.message);
    }
    return false;
}

cli_status cli_saving_end(cli_saving *saving, bool succeeded, cadre_error *error) {
    cli_playing *playing = saving->playing;
    succeeded = succeeded && cadre_synctest_finish(&saving->synctest, error);
    if (saving->has_started && !saving->skips_save && !saving->synctest.divergence.found) {
        succeeded = cli_save_at_end(playing->game, cli_text(playing->arguments, "--save"),
                                    saving->first_hash, succeeded, error);
    }
    cadre_error later;
    cli_crash_set_recording(NULL, NULL);
    succeeded &= cadre_recorder_close(saving->recorder, succeeded ? error : &later);
    cadre_synctest_close(&saving->synctest);
    if (!playing->game && playing->game_options.installed_plugins_only) {
        cli_explain_stored_game(&playing->game_options, "before --load", error);
    }
    cli_status status = cli_playing_end(playing, succeeded, error);
    cadre_path_list_free(&saving->found);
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
