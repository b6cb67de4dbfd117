// From a command's flags to a running game, and from its end to the summary.
#include "playing.h"

#include "crash.h"
#include "output.h"
#include "overwrites.h"
#include "play/screenshot.h"

#include "text/json_values.h"
#include <game/world.h>
#include <os/output_file.h>
#include <os/terminal.h>

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

/// Until a tick has been played, a stop loses nothing, so it need not wait for a long load or bake.
#define SECONDS_TO_STOP_LOADING 2

#define SHOWN_NAMES "keys", "statistics", "graph", "lod", "bounds", "diagnostics", "ticks"

const cli_flag cli_display_flags[] = {
    {"--headless", CLI_SWITCH, .help = "no window, and a virtual clock that never waits"},
    {"--fps", CLI_TEXT, "F[,F...]",
     .help = "the virtual clock's frame rates, in turn (30); in a window, a cap"},
    {"--renderer", CLI_TEXT, "vulkan|gl|null|PATH", .help = "the plugin that draws"},
    {"--gpu", CLI_TEXT, "NAME|NUMBER", .help = "the Vulkan device, by part of its name (the best)"},
    {"--vsync", CLI_TEXT, "on|off", "whether frames wait for the display (on)",
     .choices = CADRE_NAMES("on", "off")},
    {"--dead-zone", CLI_TEXT, "TILT", .help = "how far a stick moves before it counts (0.27)"},
    {"--sound", CLI_TEXT, "on|off", "whether to play it (on in a window, off when headless)",
     .choices = CADRE_NAMES("on", "off")},
    {"--threads", CLI_INTEGER, "N", "for parallel work (one for each processor)", 1, 64, NULL},
    {"--simd", CLI_TEXT, "scalar|auto", "whether to use vector instructions (auto)",
     .choices = CADRE_NAMES("scalar", "auto")},
    {"--size", CLI_TEXT, "WxH", .help = "of the picture, in pixels (1280x720)"},
    {"--screenshot", CLI_TEXT, "FILE", .help = "write the last frame, as a .png or a .jpg"},
    {"--show", CLI_TEXTS, "WHAT",
     "start with keys, statistics, graph, lod, bounds or diagnostics on; ticks: no interpolation",
     .choices = CADRE_NAMES(SHOWN_NAMES)},
    {.name = NULL},
};

const cli_flag cli_report_flags[] = {
    {"--trace", CLI_TEXT, "FILE", .help = "write a line of JSON for each frame"},
    {"--profile", CLI_TEXT, "FILE", .help = "write a timeline that Perfetto opens"},
    {"--json", CLI_SWITCH, .help = "print the summary as JSON"},
    {.name = NULL},
};

static bool read_frame_rates(const char *text, cadre_play_options *options, cadre_error *error) {
    for (const char *next = text; next;) {
        char *end;
        double fps = strtod(next, &end);
        if (!(fps >= CADRE_MIN_FPS && fps <= CADRE_MAX_FPS) || (*end && *end != ',')) {
            return cadre_fail(error, "--fps: expected rates such as 60 or 30,59.94, not \"%s\"",
                              text);
        }
        if (options->frame_rate_count == CADRE_MAX_FRAME_RATES) {
            return cadre_fail(error, "--fps: at most %d rates", CADRE_MAX_FRAME_RATES);
        }
        options->frame_rates[options->frame_rate_count++] = fps;
        next = *end ? end + 1 : NULL;
    }
    return true;
}

static uint32_t read_side(const char *text, char ending, const char **rest) {
    char *end;
    unsigned long side = strtoul(text, &end, 10);
    *rest = end + 1;
    bool sound = isdigit((unsigned char)*text) && *end == ending && side <= CADRE_MAX_PICTURE_SIDE;
    return sound ? (uint32_t)side : 0;
}

static bool read_size(const char *text, cadre_play_options *options, cadre_error *error) {
    if (!text) {
        return true;
    }
    const char *rest;
    options->width = read_side(text, 'x', &rest);
    options->height = options->width ? read_side(rest, '\0', &rest) : 0;
    return options->height ||
           cadre_fail(error,
                      "--size: expected a size such as 1280x720, at most %d each way, not \"%s\"",
                      CADRE_MAX_PICTURE_SIDE, text);
}

static bool read_dead_zone(const char *text, cli_playing *playing, cadre_error *error) {
    if (!text) {
        return true;
    }
    char *end;
    float tilt = strtof(text, &end);
    if (end == text || *end || !(tilt >= 0 && tilt <= CADRE_MAX_DEAD_ZONE)) {
        return cadre_fail(error, "--dead-zone: expected a tilt from 0 to %g, not \"%s\"",
                          (double)CADRE_MAX_DEAD_ZONE, text);
    }
    playing->dead_zone = tilt;
    playing->play_options.dead_zone = &playing->dead_zone;
    return true;
}

static void read_shown(const char *const *given, cadre_play_options *options) {
    static const char *const names[] = {SHOWN_NAMES};
    static const struct {
        uint32_t panel, view_option;
    } meanings[CADRE_COUNT(names)] = {
        {CADRE_PANEL_KEYS, 0},
        {CADRE_PANEL_STATISTICS, 0},
        {CADRE_PANEL_GRAPH, 0},
        {0, CADRE_VIEW_LOD_COLOURS},
        {0, CADRE_VIEW_BOUNDS},
        {0, CADRE_VIEW_DIAGNOSTICS},
        {0, CADRE_VIEW_NO_INTERPOLATION},
    };
    for (; *given; given++) {
        for (uint32_t i = 0; i < CADRE_COUNT(names); i++) {
            if (strcmp(*given, names[i]) == 0) {
                options->panels |= meanings[i].panel;
                options->view_options |= meanings[i].view_option;
            }
        }
    }
}

bool cli_playing_prepare(cli_playing *playing, const cli_arguments *arguments, cadre_error *error) {
    cadre_ignore_pipe_signal();
    cadre_limit_time_to_stop(SECONDS_TO_STOP_LOADING);
    const char *simd = cli_text(arguments, "--simd");
    const char *sound = cli_text(arguments, "--sound");
    const char *vsync = cli_text(arguments, "--vsync");
    *playing = (cli_playing){.arguments = arguments, .ticks = cli_integer(arguments, "--ticks", 0)};
    playing->game_options = (cadre_game_options){
        .view = true,
        .sound = sound ? strcmp(sound, "on") == 0 : !cli_has(arguments, "--headless"),
        .registry = {.threads = (uint32_t)cli_integer(arguments, "--threads", 0),
                     .scalar = simd && strcmp(simd, "scalar") == 0,
                     .log = cli_log},
    };
    cadre_play_options *options = &playing->play_options;
    *options = (cadre_play_options){
        .headless = cli_has(arguments, "--headless"),
        .renderer = cli_text(arguments, "--renderer"),
        .ticks = cli_has(arguments, "--ticks") ? &playing->ticks : NULL,
        .stop = cli_catch_signals(),
        .trace = cli_text(arguments, "--trace"),
        .screenshot = cli_text(arguments, "--screenshot"),
        .no_vsync = vsync && strcmp(vsync, "off") == 0,
        .gpu = cli_text(arguments, "--gpu"),
    };
    read_shown(cli_texts(arguments, "--show"), options);
    return read_frame_rates(cli_text(arguments, "--fps"), options, error) &&
           read_size(cli_text(arguments, "--size"), options, error) &&
           read_dead_zone(cli_text(arguments, "--dead-zone"), playing, error) &&
           screenshot_check(options->screenshot, error) &&
           cadre_output_check(options->trace, error) &&
           cadre_output_check(cli_text(arguments, "--profile"), error);
}

static void notice_first_update(cli_playing *playing) {
    const cadre_world *world = playing->game ? cadre_game_world(playing->game) : NULL;
    if (!world || playing->has_played) {
        return;
    }
    uint64_t tick = cadre_world_header_of(world)->tick;
    if (tick == playing->last_tick + 1) {
        playing->has_played = true;
        cadre_limit_time_to_stop(0);
    }
    playing->last_tick = tick;
}

static void record_span(void *user, const char *plugin, const char *span, const char *type) {
    cli_playing *playing = user;
    cli_crash_follow_span(playing->game, plugin, span, type);
    notice_first_update(playing);
    if (playing->profile) {
        cadre_profile_span(playing->profile, plugin, span, type);
    }
}

bool cli_playing_open_game(cli_playing *playing, cadre_error *error) {
    const char *profile = cli_text(playing->arguments, "--profile");
    playing->game_options.registry.user = playing;
    playing->game_options.registry.profile = record_span;
    playing->game = cadre_game_open(&playing->game_options, error);
    cli_crash_catch();
    if (!playing->game || !cli_check_overwrites(playing->arguments, playing->game, error)) {
        return false;
    }
    playing->profile = profile ? cadre_profile_open(profile, error) : NULL;
    playing->play_options.profile = playing->profile;
    return !profile || playing->profile;
}

static bool show_progress(cadre_driver *driver, cadre_play *play, cadre_error *error) {
    (void)error;
    cli_playing *playing = driver->self;
    uint64_t tick = cadre_play_clock(play)->tick;
    char work[32];
    snprintf(work, sizeof work, "tick %" PRIu64, tick);
    float played = (float)tick - (float)playing->first_tick;
    cli_progress(NULL, work, playing->ticks ? played / (float)playing->ticks : -1);
    return true;
}

bool cli_playing_start(cli_playing *playing, cadre_error *error) {
    playing->play = cadre_play_open(playing->game, &playing->play_options, error);
    if (!playing->play) {
        return false;
    }
    cli_crash_catch();
    if (playing->play_options.headless && cadre_stderr_is_terminal()) {
        playing->first_tick = cadre_play_clock(playing->play)->tick;
        playing->progress = (cadre_driver){.self = playing, .begin_frame = show_progress};
        cadre_play_add_driver(playing->play, &playing->progress);
    }
    return true;
}

void cli_playing_add_figure(cli_playing *playing, const char *name, uint64_t figure) {
    json_t *figures = playing->figures ? playing->figures : json_object();
    playing->figures = cadre_json_set(figures, name, json_integer((json_int_t)figure));
}

static json_int_t number_in(const json_t *summary, const char *key) {
    return json_integer_value(json_object_get(summary, key));
}

static void print_summary(json_t *summary) {
    cli_print("%lld ticks, %lld frames, %lld entities, hash %s", number_in(summary, "ticks"),
              number_in(summary, "frames"), number_in(summary, "entities"),
              json_string_value(json_object_get(summary, "hash")));
    const char *name;
    json_t *count;
    json_object_foreach (json_object_get(summary, "counters"), name, count) {
        cli_print("  %-16s %lld", name, json_integer_value(count));
    }
}

cli_status cli_playing_end(cli_playing *playing, bool succeeded, cadre_error *error) {
    cadre_error flaw;
    if (succeeded && !cadre_world_check_finite(cadre_game_world(playing->game), &flaw)) {
        cli_log(NULL, NULL, CADRE_LOG_WARNING, flaw.message);
    }
    json_t *summary = succeeded ? cadre_play_summary(playing->game, playing->play) : NULL;
    if (summary && playing->figures) {
        json_object_update(summary, playing->figures);
    }
    json_decref(playing->figures);
    cadre_play_close(playing->play);
    cadre_game *game = playing->game;
    playing->game = NULL; // A plugin may open a span as it closes.
    cadre_game_close(game);
    cadre_error later;
    if (!cadre_profile_close(playing->profile, succeeded ? error : &later) || !succeeded) {
        json_decref(summary);
        return CLI_REFUSED;
    }
    if (!summary || cli_has(playing->arguments, "--json")) {
        return cli_print_json(summary, error);
    }
    if (!playing->quiet) {
        print_summary(summary);
    }
    json_decref(summary);
    return CLI_DONE;
}
