// Opening and closing a cadre_play, and what a driver may ask of it.
#include "parts.h"

#include "dead_zone.h"
#include "screenshot.h"

#include <cadre/stage.h>
#include <os/output_file.h>

#define DEFAULT_WIDTH 1280
#define DEFAULT_HEIGHT 720

static uint32_t advance_plainly(cadre_driver *driver, cadre_play *play, uint64_t elapsed_ns,
                                uint64_t most_updates) {
    (void)driver;
    return cadre_clock_advance(&play->ticker.clock, elapsed_ns, most_updates);
}

static bool update_plainly(cadre_driver *driver, cadre_play *play, const cadre_input *inputs,
                           cadre_error *error) {
    (void)driver;
    return cadre_world_update(cadre_game_world(play->game), inputs, error);
}

static bool check_frame_rates(const cadre_play_options *options, cadre_error *error) {
    if (options->frame_rate_count > CADRE_MAX_FRAME_RATES) {
        return cadre_fail(error, "at most %d frame rates can take turns", CADRE_MAX_FRAME_RATES);
    }
    // A window must go on answering its desktop.
    double least = options->headless ? CADRE_MIN_FPS : 1;
    for (uint32_t i = 0; i < options->frame_rate_count; i++) {
        if (!(options->frame_rates[i] >= least && options->frame_rates[i] <= CADRE_MAX_FPS)) {
            return cadre_fail(error, "a frame rate%s must be from %g to %g, not %g",
                              options->headless ? "" : " in a window", least, CADRE_MAX_FPS,
                              options->frame_rates[i]);
        }
    }
    return true;
}

static bool check_options(const cadre_play_options *options, cadre_error *error) {
    if (options->players > CADRE_MAX_GAME_VIEWS) {
        return cadre_fail(error, "at most %d players can share a screen", CADRE_MAX_GAME_VIEWS);
    }
    if (options->width > CADRE_MAX_PICTURE_SIDE || options->height > CADRE_MAX_PICTURE_SIDE) {
        return cadre_fail(error, "a picture can be at most %d pixels each way",
                          CADRE_MAX_PICTURE_SIDE);
    }
    const float *dead_zone = options->dead_zone;
    if (dead_zone && !(*dead_zone >= 0 && *dead_zone <= CADRE_MAX_DEAD_ZONE)) {
        return cadre_fail(error, "a dead zone must be from 0 to %g, not %g",
                          (double)CADRE_MAX_DEAD_ZONE, (double)*dead_zone);
    }
    return check_frame_rates(options, error) && screenshot_check(options->screenshot, error) &&
           cadre_output_check(options->trace, error);
}

static void connect_time(cadre_play *play) {
    const cadre_play_options *options = &play->options;
    play->plain_driver = (cadre_driver){.advance = advance_plainly, .update = update_plainly};
    play->drivers = (driver_stack){.play = play, .top = &play->plain_driver};
    play->pacing.options = options;
    play->ticker = (game_ticker){
        .game = play->game,
        .drivers = &play->drivers,
        .players = &play->players,
        .clock = cadre_clock_start(cadre_game_tick_rate(play->game), 0,
                                   cadre_game_max_frame_step_ns(play->game)),
        .updates_left = options->ticks ? *options->ticks : UINT64_MAX,
    };
}

static void connect_input(cadre_play *play) {
    const cadre_play_options *options = &play->options;
    play->players.game = play->game;
    play->players.script_path = options->script;
    play->players.live.player_count = options->players;
    play->players.live.table.dead_zone = options->dead_zone ? *options->dead_zone : STICK_DEAD_ZONE;
    play->menus.drivers = &play->drivers;
    play->menus.players = &play->players;
    play->menus.view = &play->display.view;
    play->menus.clock = &play->ticker.clock;
    play->keys = (host_keys){
        .clock = &play->ticker.clock,
        .display = &play->display,
        .renderers = &play->renderers,
        .notice = &play->notice,
        .panels = options->panels,
        .view_options = options->view_options,
    };
    play->router = (event_router){
        .display = &play->display,
        .clock = &play->ticker.clock,
        .drivers = &play->drivers,
        .keys = &play->keys,
        .menus = &play->menus,
        .players = &play->players,
    };
}

static void connect_output(cadre_play *play) {
    const cadre_play_options *options = &play->options;
    play->display = (play_display){
        .game = play->game,
        .options = options,
        .width = options->width ? options->width : DEFAULT_WIDTH,
        .height = options->height ? options->height : DEFAULT_HEIGHT,
    };
    play->renderers = (renderer_choice){.display = &play->display, .notice = &play->notice};
    play->overlay = (host_overlay){
        .drivers = &play->drivers,
        .clock = &play->ticker.clock,
        .keys = &play->keys,
        .menus = &play->menus,
        .players = &play->players,
        .statistics = &play->statistics,
        .notice = &play->notice,
    };
    play->trace = (frame_trace){
        .game = play->game, .path = options->trace, .is_followed = !options->headless};
}

static bool start(cadre_play *play, cadre_error *error) {
    if (!players_bind(&play->players, error) || !display_find_view(&play->display, error) ||
        !renderer_choose(&play->renderers, error) || !cadre_play_jump(play, error)) {
        return false;
    }
    script_warn_if_over(&play->players.script, play->game);
    if (!play->options.headless) {
        cadre_play_notify(play, 4, "F1 lists the keys");
    }
    return trace_open(&play->trace, error);
}

static const cadre_host *host_of(const cadre_game *game) {
    return cadre_registry_host(cadre_game_registry(game));
}

cadre_play *cadre_play_open(cadre_game *game, const cadre_play_options *options,
                            cadre_error *error) {
    if (!check_options(options, error)) {
        return NULL;
    }
    cadre_play *play = cadre_allocate(host_of(game), 1, sizeof *play);
    if (!play) {
        cadre_fail(error, "out of memory");
        return NULL;
    }
    play->game = game;
    play->options = *options;
    connect_time(play);
    connect_input(play);
    connect_output(play);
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
    trace_close(&play->trace, &(cadre_error){{0}});
    display_close(&play->display);
    script_free(&play->players.script, play->game);
    cadre_free(host_of(play->game), play);
}

void cadre_play_add_driver(cadre_play *play, cadre_driver *driver) {
    driver->below = play->drivers.top;
    play->drivers.top = driver;
}

cadre_game *cadre_play_game(const cadre_play *play) {
    return play->game;
}

cadre_clock *cadre_play_clock(cadre_play *play) {
    return &play->ticker.clock;
}

cadre_vec2 cadre_play_size(const cadre_play *play) {
    return (cadre_vec2){(float)play->display.width, (float)play->display.height};
}

const cadre_platform *cadre_play_platform(const cadre_play *play) {
    return display_platform(&play->display);
}

const char *cadre_play_renderer(const cadre_play *play) {
    return play->display.renderer.stop ? play->display.renderer_plugin : NULL;
}

bool cadre_play_use_renderer(cadre_play *play, const char *renderer, cadre_error *error) {
    return display_use_renderer(&play->display, renderer, error);
}

void cadre_play_end_after(cadre_play *play, uint64_t updates) {
    play->ticker.updates_left = updates;
    play->has_ended = updates == 0;
}

bool cadre_play_jump(cadre_play *play, cadre_error *error) {
    play->display.frame = NULL;
    ticker_follow_world(&play->ticker);
    if (!players_follow_world(&play->players, error)) {
        return false;
    }
    drivers_tell_of_jump(&play->drivers);
    return ticker_sync(&play->ticker, CADRE_SYNC_JUMP, error);
}

bool cadre_play_reconnect(cadre_play *play, cadre_error *error) {
    if (!display_find_view(&play->display, error) || !players_bind(&play->players, error)) {
        return false;
    }
    players_name_keys(&play->players, display_platform(&play->display));
    return cadre_play_jump(play, error);
}

bool cadre_play_correct(cadre_play *play, cadre_error *error) {
    play->display.frame = NULL;
    return ticker_sync(&play->ticker, CADRE_SYNC_CORRECTION, error);
}

uint32_t cadre_play_local_players(const cadre_play *play) {
    return play->options.players;
}

void cadre_play_set_first_player(cadre_play *play, uint32_t first) {
    players_set_first(&play->players, first);
}

void cadre_play_set_camera(cadre_play *play, const cadre_camera *camera) {
    play->has_camera = camera != NULL;
    play->camera = camera ? *camera : (cadre_camera){0};
}

void cadre_play_notify(cadre_play *play, double seconds, const char *format, ...) {
    char text[sizeof play->notice.text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    notice_show(&play->notice, seconds, "%s", text);
}

void cadre_play_stress_notice(cadre_play *play) {
    play->notice.warns = true;
}
