// cadre replay: plays a recording, or checks that it still gives the same ticks.
#include "divergence.h"
#include "output.h"
#include "playing.h"

#include <game/playback.h>
#include <game/save.h>
#include <os/output_file.h>

#include <inttypes.h>

static const cli_flag replay_flags[] = {
    {"--verify", CLI_SWITCH, .help = "check every tick, headless, and name the first that differs"},
    {"--seek", CLI_INTEGER, "TICK", .help = "start from this tick"},
    {"--ticks", CLI_INTEGER, "N", .help = "stop after N updates"},
    {"--game", CLI_TEXT, "GAME", .help = "instead of the shipped one or the current folder's"},
    {"--level", CLI_TEXT, "FILE", .help = "the level, if it is not part of the game"},
    {"--set", CLI_TEXTS, "NAME.FIELD=JSON", .help = "change a prefab, after the recorded changes"},
    {"--players", CLI_INTEGER, "N", "show these players' views (as recorded); 0 only watches",
     .max = CADRE_MAX_GAME_VIEWS},
    {"--save", CLI_TEXT, "FILE", .help = "save at the end"},
    {.name = NULL},
};

typedef struct replaying {
    cli_playing playing;
    cadre_playback playback;
    cadre_path_list game; ///< The one path that the replay leads to.
    cadre_path_list sets;
} replaying;

static void warn_of_ending(const cadre_replay *replay) {
    size_t last = 0;
    while (cadre_replay_step_at(replay, last + 1)) {
        last++;
    }
    cadre_replay_ending ending = cadre_replay_ending_of(replay);
    if (ending != CADRE_REPLAY_FINISHED) {
        cli_report("warning: %s: the recording %s at tick %" PRIu64, cadre_replay_path(replay),
                   ending == CADRE_REPLAY_CRASHED ? "ends with a crash" : "was cut short",
                   cadre_replay_step_at(replay, last)->tick);
    }
}

static void log_warning(const cadre_host *host, uint32_t severity, const char *text) {
    (void)host;
    cli_log(NULL, NULL, severity, text);
}

static bool list_sets(replaying *self, const cli_arguments *arguments, cadre_error *error) {
    const cadre_replay *replay = self->playback.replay;
    cadre_report report = {.host = &(cadre_host){.log = log_warning},
                           .subject = cadre_replay_path(replay)};
    bool listed = cadre_replay_list_sets(replay, &self->sets, &report, error);
    for (const char *const *set = cli_texts(arguments, "--set"); listed && *set; set++) {
        listed = cadre_path_list_add(&self->sets, *set, error);
    }
    return listed;
}

static bool open_game(replaying *self, const cli_arguments *arguments, cadre_error *error) {
    const char *game = cli_text(arguments, "--game");
    if ((!game && !cadre_replay_find_game(self->playback.replay, &self->game, error)) ||
        !list_sets(self, arguments, error)) {
        return false;
    }
    cadre_game_options *options = &self->playing.game_options;
    options->game = game ? game : self->game.items[0];
    options->level = cli_text(arguments, "--level");
    options->sets = (const char *const *)self->sets.items;
    options->empty = true;
    options->sound &= !self->playback.verifies || cli_has(arguments, "--sound");
    bool opened = cli_playing_open_game(&self->playing, error);
    self->playback.game = self->playing.game;
    return opened;
}

static bool play(replaying *self, const cli_arguments *arguments, cadre_error *error) {
    uint32_t viewers = cadre_replay_viewers(self->playback.replay);
    cadre_play_options *options = &self->playing.play_options;
    options->title = cli_operand(arguments, 0);
    options->headless |= self->playback.verifies;
    options->players = (uint32_t)cli_integer(
        arguments, "--players", viewers < CADRE_MAX_GAME_VIEWS ? viewers : CADRE_MAX_GAME_VIEWS);
    self->playback.most_updates = options->ticks;
    uint64_t tick = cli_integer(arguments, "--seek", 0);
    if (!cadre_playback_open(&self->playback, cli_has(arguments, "--seek") ? &tick : NULL, error) ||
        !cli_playing_start(&self->playing, error)) {
        return false;
    }
    cadre_playback_start(&self->playback, self->playing.play);
    const char *save = cli_text(arguments, "--save");
    return cadre_play_run(self->playing.play, error) &&
           cadre_playback_finish(&self->playback, error) &&
           (!save || cadre_save_write(self->playing.game, save, error));
}

static bool open_replay(replaying *self, const cli_arguments *arguments, cadre_error *error) {
    self->playback.replay = cadre_replay_open(cli_operand(arguments, 0), error);
    if (self->playback.replay) {
        warn_of_ending(self->playback.replay);
    }
    return self->playback.replay != NULL;
}

static cli_status replay(const cli_arguments *arguments, cadre_error *error) {
    replaying self = {.playback = {.verifies = cli_has(arguments, "--verify")}};
    bool played = cli_playing_prepare(&self.playing, arguments, error) &&
                  cadre_output_check(cli_text(arguments, "--save"), error) &&
                  open_replay(&self, arguments, error) && open_game(&self, arguments, error) &&
                  play(&self, arguments, error);
    bool differs = self.playback.verifies && self.playback.divergence.found;
    if (played && !differs && self.playback.verifies && *self.playing.play_options.stop) {
        cli_report("warning: %s: interrupted, so any later ticks were not checked",
                   cli_operand(arguments, 0));
    }
    if (differs && !played) {
        cli_report("%s", error->message);
    }
    cli_status status = cli_playing_end(&self.playing, played && !differs, error);
    cadre_playback_close(&self.playback);
    cadre_replay_close(self.playback.replay);
    cadre_path_list_free(&self.game);
    cadre_path_list_free(&self.sets);
    return differs ? cli_print_divergence(&self.playback.divergence, "the recording and this run",
                                          cli_has(arguments, "--json"), error)
                   : status;
}

const cli_command cli_replay_command = {
    .name = "replay",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Plays what `run --record` wrote, or checks that it still comes out the same.",
    .example = "cadre replay match.replay --verify",
    .flags = CLI_FLAG_TABLES(replay_flags, cli_display_flags, cli_report_flags),
    .run = replay,
};
