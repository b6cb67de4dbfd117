// cadre run: plays a game, in a window or headless.
#include "reloading.h"
#include "saving.h"

#include <cadre/spatial.h>
#include <os/paths.h>

static const cli_flag run_flags[] = {
    {"--ticks", CLI_INTEGER, "N", .help = "stop after N updates"},
    {"--players", CLI_INTEGER, "N", "local players, in split screen (1); 0 only watches",
     .max = CADRE_MAX_GAME_VIEWS},
    {"--input", CLI_TEXT, "FILE", .help = "scripted input, as JSON Lines"},
    {"--seed", CLI_INTEGER, "N", .help = "instead of the game's"},
    {"--level", CLI_TEXT, "FILE", .help = "instead of the game's"},
    {"--set", CLI_TEXTS, "NAME.FIELD=JSON", .help = "change a field of a named entity or prefab"},
    {"--spatial", CLI_TEXT, "bvh|grid|PATH", .help = "the plugin for the spatial hierarchy"},
    {.name = NULL},
};

static bool open_game(cli_playing *playing, const cli_arguments *arguments, cadre_error *error) {
    const char *spatial = cli_text(arguments, "--spatial");
    cadre_path provider;
    if (spatial) {
        bool ours = strcmp(spatial, "bvh") == 0 || strcmp(spatial, "grid") == 0;
        provider = cadre_path_format(CADRE_SPATIAL "=%s%s", ours ? "spatial_" : "", spatial);
    }
    const char *providers[] = {spatial ? provider.text : NULL, NULL};
    uint64_t seed = cli_integer(arguments, "--seed", 0);

    cadre_game_options *options = &playing->game_options;
    playing->play_options.title = options->game;
    options->seed = cli_has(arguments, "--seed") ? &seed : NULL;
    options->level = cli_text(arguments, "--level");
    options->sets = cli_texts(arguments, "--set");
    options->providers = providers;
    options->players = (1u << playing->play_options.players) - 1;
    bool opened = cli_playing_open_game(playing, error);
    options->seed = NULL;
    options->providers = NULL;
    return opened;
}

static cli_status run(const cli_arguments *arguments, cadre_error *error) {
    cli_playing playing;
    cli_saving saving = {.playing = &playing};
    cli_reloading reloading = {.playing = &playing};
    bool prepared = cli_playing_prepare(&playing, arguments, error) &&
                    cli_saving_prepare(&saving, error) && cli_reloading_prepare(&reloading, error);
    playing.play_options.players = (uint32_t)cli_integer(arguments, "--players", 1);
    playing.play_options.script = cli_text(arguments, "--input");
    bool played = prepared && open_game(&playing, arguments, error) &&
                  cli_saving_load(&saving, error) && cli_playing_start(&playing, error) &&
                  cli_saving_start(&saving, error) && cli_reloading_start(&reloading, error) &&
                  cli_reloading_run(&reloading, error);
    cli_reloading_end(&reloading);
    return cli_saving_end(&saving, played, error);
}

const cli_command cli_run_command = {
    .name = "run",
    .operands = "[GAME]",
    .max_operands = 1,
    .summary = "Plays a game: a JSON file, a folder with a game.json, or a shipped game's name.",
    .example = "cadre run crowd --headless --ticks 150 --screenshot crowd.png",
    .flags = CLI_FLAG_TABLES(run_flags, cli_reloading_flags, cli_saving_flags, cli_display_flags,
                             cli_report_flags),
    .run = run,
};
