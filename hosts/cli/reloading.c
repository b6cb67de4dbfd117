// From the flags for hot reload and rewind to the drivers that do the work.
#include "reloading.h"

const cli_flag cli_reloading_flags[] = {
    {"--watch", CLI_SWITCH, .help = "reload plugins, models and prefabs when their files change"},
    {"--rewind", CLI_INTEGER, "SECONDS", "how far Backspace goes back in a window (30); 0 for off",
     .max = CADRE_MAX_REWIND_SECONDS},
    {"--rewind-memory", CLI_INTEGER, "MIB", "the most that its history may take (128)", 1, 1 << 20,
     NULL},
    {.name = NULL},
};

bool cli_reloading_prepare(cli_reloading *reloading, cadre_error *error) {
    cli_playing *playing = reloading->playing;
    playing->game_options.registry.private_copies = cli_has(playing->arguments, "--watch");
    return !playing->play_options.headless || !cli_integer(playing->arguments, "--rewind", 0) ||
           cadre_fail(error, "--rewind: it needs a window, for its keys");
}

bool cli_reloading_start(cli_reloading *reloading, cadre_error *error) {
    cli_playing *playing = reloading->playing;
    const cli_arguments *arguments = playing->arguments;
    cadre_rewind_options options = {
        .seconds = (uint32_t)cli_integer(arguments, "--rewind", CADRE_DEFAULT_REWIND_SECONDS),
        .most_bytes = cli_integer(arguments, "--rewind-memory", 0) << 20,
    };
    if (options.seconds > 0 && !playing->play_options.headless) {
        reloading->rewind = cadre_rewind_start(playing->play, options, error);
        if (!reloading->rewind) {
            return false;
        }
    }
    if (!cli_has(arguments, "--watch")) {
        return true;
    }
    reloading->reloader = cadre_reloader_start(playing->play, reloading->rewind, error);
    return reloading->reloader != NULL;
}

bool cli_reloading_run(cli_reloading *reloading, cadre_error *error) {
    cadre_play *play = reloading->playing->play;
    if (!reloading->reloader) {
        return cadre_play_run(play, error);
    }
    while (!cadre_play_is_over(play)) {
        if (!cadre_reloader_play_frame(reloading->reloader, error)) {
            return false;
        }
    }
    return cadre_play_finish(play, error);
}

void cli_reloading_end(cli_reloading *reloading) {
    cadre_reloader_close(reloading->reloader);
    cadre_rewind_close(reloading->rewind);
}
