// cadre replay: plays a recording, or checks that it still gives the same ticks.
#include "divergence.h"
#include "output.h"
#include "saving.h"

#include <game/playback.h>
#include <os/output_file.h>

#include <inttypes.h>

static const cli_flag replay_flags[] = {
    {"--verify", CLI_SWITCH, .help = "check every tick, headless, and name the first that differs"},
    {"--seek", CLI_INTEGER, "TICK", .help = "start from this tick"},
    {"--ticks", CLI_INTEGER, "N", .help = "stop after N updates"},
    {"--game", CLI_TEXT, "GAME", .help = "instead of the shipped one or the current folder's"},
    {"--level", CLI_TEXT, "FILE", .help = "the level, if it is not part of the game"},
    {"--set", CLI_TEXTS, "NAME.FIELD=JSON",
     .help = "change a prefab or entity, after the recorded changes"},
    {"--players", CLI_INTEGER, "N", "show these players' views (as recorded); 0 only watches",
     .max = CADRE_MAX_GAME_VIEWS},
    {"--save", CLI_TEXT, "FILE", .help = "save at the end"},
    {.name = NULL},
};

typedef struct replaying {
    cli_playing playing;
    cadre_playback playback;
    cadre_path_list game; ///< The one path that the replay leads to.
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

static bool open_game(replaying *self, const cli_arguments *arguments, cadre_error *error) {
    cadre_game_options *options = &self->playing.game_options;
    options->game = cli_text(arguments, "--game");
    if (!options->game) {
        if (!cadre_replay_find_game(self->playback.replay, &self->game, error)) {
            return cadre_fail(error, "%s; say where it is with --game", error->message);
        }
        cli_choose_stored_game(options, self->game.items[0]);
    }
    options->level = cli_text(arguments, "--level");
    options->sets = cli_texts(arguments, "--set");
    options->empty = true;
    options->sound &= !self->playback.verifies || cli_has(arguments, "--sound");
    bool opened = cli_playing_open_game(&self->playing, error);
    self->playback.game = self->playing.game;
    if (!self->playing.game && options->installed_plugins_only) {
        cli_explain_stored_game(options, "with --game", error);
    }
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
    uint64_t first_hash = cadre_world_hash(cadre_game_world(self->playing.game));
    bool played =
        cadre_play_run(self->playing.play, error) && cadre_playback_finish(&self->playback, error);
    return cli_save_at_end(self->playing.game, cli_text(arguments, "--save"), first_hash, played,
                           error);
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
    bool agrees = played && !differs && self.playback.verifies;
    bool was_stopped = agrees && *self.playing.play_options.stop;
    if (was_stopped) {
        cli_report("warning: %s: interrupted, so any later ticks were not checked",
                   cli_operand(arguments, 0));
    }
    if (differs && !played) {
        cli_report("%s", error->message);
    }
    cli_status status = cli_playing_end(&self.playing, played && !differs, error);
    if (agrees && !was_stopped && status == CLI_DONE && !cli_has(arguments, "--json")) {
        cli_print("verified: each tick that was played came out as it was recorded");
    }
    cadre_playback_close(&self.playback);
    cadre_replay_close(self.playback.replay);
    cadre_path_list_free(&self.game);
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
