// The life of a session of play, and what a driver may ask of it.
#include "session.h"

#include <cadre/stage.h>
#include <os/output_file.h>

#define DEFAULT_WIDTH 1280
#define DEFAULT_HEIGHT 720

static uint32_t advance_plainly(cadre_driver *driver, cadre_play *play, uint64_t elapsed_ns,
                                uint64_t most_updates) {
    (void)driver;
    return cadre_clock_advance(&play->clock, elapsed_ns, most_updates);
}

static bool update_plainly(cadre_driver *driver, cadre_play *play, const cadre_input *inputs,
                           cadre_error *error) {
    (void)driver;
    return cadre_world_update(play_world(play), inputs, error);
}

static bool check_options(const cadre_play_options *options, cadre_error *error) {
    if (options->players > CADRE_MAX_GAME_VIEWS) {
        return cadre_fail(error, "at most %d players can share a screen", CADRE_MAX_GAME_VIEWS);
    }
    if (options->width > CADRE_MAX_PICTURE_SIDE || options->height > CADRE_MAX_PICTURE_SIDE) {
        return cadre_fail(error, "a picture can be at most %d pixels each way",
                          CADRE_MAX_PICTURE_SIDE);
    }
    if (options->frame_rate_count > CADRE_MAX_FRAME_RATES) {
        return cadre_fail(error, "at most %d frame rates can take turns", CADRE_MAX_FRAME_RATES);
    }
    for (uint32_t i = 0; i < options->frame_rate_count; i++) {
        if (!(options->frame_rates[i] >= CADRE_MIN_FPS &&
              options->frame_rates[i] <= CADRE_MAX_FPS)) {
            return cadre_fail(error, "a frame rate must be from %g to %g, not %g", CADRE_MIN_FPS,
                              CADRE_MAX_FPS, options->frame_rates[i]);
        }
    }
    return cadre_output_check(options->screenshot, error) &&
           cadre_output_check(options->trace, error);
}

static bool start(cadre_play *play, cadre_error *error) {
    play->clock = cadre_clock_start(cadre_game_tick_rate(play->game), 0,
                                    cadre_game_max_frame_step_ns(play->game));
    if (!players_bind(play, error) || !display_open(play, error) || !cadre_play_jump(play, error)) {
        return false;
    }
    if (play->options.trace) {
        play->trace.file = cadre_output_open(play->options.trace, error);
    }
    if (!play->options.headless) {
        cadre_play_notify(play, 4, "F1 lists the keys");
    }
    return !play->options.trace || play->trace.file;
}

cadre_play *cadre_play_open(cadre_game *game, const cadre_play_options *options,
                            cadre_error *error) {
    if (!check_options(options, error)) {
        return NULL;
    }
    const cadre_host *host = cadre_registry_host(cadre_game_registry(game));
    cadre_play *play = cadre_allocate(host, 1, sizeof *play);
    if (!play) {
        cadre_fail(error, "out of memory");
        return NULL;
    }
    play->game = game;
    play->host = host;
    play->options = *options;
    play->plain = (cadre_driver){.advance = advance_plainly, .update = update_plainly};
    play->drivers = &play->plain;
    play->updates_left = options->ticks ? *options->ticks : UINT64_MAX;
    play->live.player_count = options->players;
    play->display.width = options->width ? options->width : DEFAULT_WIDTH;
    play->display.height = options->height ? options->height : DEFAULT_HEIGHT;
    if (!start(play, error)) {
        cadre_play_close(play);
        return NULL;
    }
    return play;
}

void cadre_play_close(cadre_play *play) {
    if (!play) {
        return;
    }
    if (play->trace.file) {
        fclose(play->trace.file);
    }
    display_close(play);
    script_free(&play->script, play->game);
    cadre_free(play->host, play->trace.names);
    cadre_free(play->host, play);
}

void cadre_play_add_driver(cadre_play *play, cadre_driver *driver) {
    driver->below = play->drivers;
    play->drivers = driver;
}

bool cadre_driver_update_below(const cadre_driver *driver, cadre_play *play,
                               const cadre_input *inputs, cadre_error *error) {
    cadre_driver *below = driver->below;
    while (!below->update) {
        below = below->below;
    }
    return below->update(below, play, inputs, error);
}

cadre_game *cadre_play_game(const cadre_play *play) {
    return play->game;
}

cadre_clock *cadre_play_clock(cadre_play *play) {
    return &play->clock;
}

cadre_vec2 cadre_play_size(const cadre_play *play) {
    return (cadre_vec2){(float)play->display.width, (float)play->display.height};
}

const cadre_platform *cadre_play_platform(const cadre_play *play) {
    return play->display.window ? &play->display.platform : NULL;
}

const char *cadre_play_renderer(const cadre_play *play) {
    return play->display.renderer.stop ? play->display.renderer_plugin : NULL;
}

void cadre_play_end_after(cadre_play *play, uint64_t updates) {
    play->updates_left = updates;
    play->ended = updates == 0;
}

bool cadre_play_jump(cadre_play *play, cadre_error *error) {
    const cadre_world_header *header = cadre_world_header_of(play_world(play));
    play->clock.tick = header->tick;
    play->clock.rate = header->rate;
    play->clock.phase = 0;
    play->updates_left -= play->ahead && play->updates_left > 0; // It has run, and stays run.
    play->ahead = false;
    players_continue_from_world(play);
    for (cadre_driver *driver = play->drivers; driver; driver = driver->below) {
        if (driver->jumped) {
            driver->jumped(driver, play);
        }
    }
    play->sync_kind = CADRE_SYNC_JUMP;
    return loop_sync(play, error);
}

bool cadre_play_reconnect(cadre_play *play, cadre_error *error) {
    return display_find_view(play, error) && players_bind(play, error) &&
           cadre_play_jump(play, error);
}

bool cadre_play_correct(cadre_play *play, cadre_error *error) {
    play->sync_kind = CADRE_SYNC_CORRECTION;
    return loop_sync(play, error);
}

uint32_t cadre_play_local_players(const cadre_play *play) {
    return play->options.players;
}

void cadre_play_set_first_player(cadre_play *play, uint32_t first) {
    uint32_t last_possible = CADRE_MAX_PLAYERS - play->options.players;
    play->first_player = first < last_possible ? first : last_possible;
    players_continue_from_world(play);
}

void cadre_play_set_camera(cadre_play *play, const cadre_camera *camera) {
    play->has_camera = camera != NULL;
    play->camera = camera ? *camera : (cadre_camera){0};
}

void cadre_play_notify(cadre_play *play, double seconds, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(play->overlay.notice, sizeof play->overlay.notice, format, arguments);
    va_end(arguments);
    play->overlay.notice_seconds = seconds;
    play->overlay.notice_warns = false;
}

void cadre_play_stress_notice(cadre_play *play) {
    play->overlay.notice_warns = true;
}
