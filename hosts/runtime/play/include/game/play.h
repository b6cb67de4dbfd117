// Playing a game: the frame loop, the local players' input, and the window or the picture.
//
//     cadre_play *play = cadre_play_open(game, &(cadre_play_options){.players = 1}, &error);
//     bool played = play && cadre_play_run(play, &error);
//     cadre_play_close(play);
//
// <game/driver.h> changes how time passes and how ticks are made. All on the game's thread.
#pragma once

#include <cadre/view.h>
#include <game/game.h>
#include <game/profile.h>

#include <jansson.h>
#include <signal.h>

#define CADRE_MAX_FRAME_RATES 64
#define CADRE_MIN_FPS 1e-6
#define CADRE_MAX_FPS 1e6
#define CADRE_MAX_PICTURE_SIDE 16384
#define CADRE_MAX_DEAD_ZONE 0.7f

typedef struct cadre_play cadre_play;

/// What the host draws over the game.
typedef enum cadre_panel {
    CADRE_PANEL_KEYS = 1 << 0,
    CADRE_PANEL_STATISTICS = 1 << 1,
    CADRE_PANEL_GRAPH = 1 << 2,
} cadre_panel;

/// Zero is the default of every member.
typedef struct cadre_play_options {
    bool headless;          ///< No window, and a virtual clock that never waits.
    uint32_t players;       ///< Local ones, up to CADRE_MAX_GAME_VIEWS. 0 gives one watching view.
    uint32_t width, height; ///< 1280 by 720.
    const char *renderer;   ///< "vulkan", "gl", "null", or a plugin's name or path.
    const char *title;

    /// Headless, the frames take these rates in turn, or else 30. In a window they are a cap.
    double frame_rates[CADRE_MAX_FRAME_RATES];
    uint32_t frame_rate_count;

    const uint64_t *ticks;             ///< Ends after this many updates.
    const volatile sig_atomic_t *stop; ///< Ends when a signal handler sets it.

    uint32_t view_options; ///< Of cadre_view_option.
    uint32_t panels;       ///< Of cadre_panel.

    const char *script;     ///< Scripted input, to read.
    const char *trace;      ///< A line for each frame, to write.
    const char *screenshot; ///< The last frame, to write as a PNG, or a JPEG if so named.
    cadre_profile *profile; ///< Gets what each frame took on the GPU.

    bool no_vsync;          ///< Frames wait for no refresh, and only `frame_rates` caps them.
    const char *gpu;        ///< Part of a Vulkan device's name, or its number. Null picks the best.
    const float *dead_zone; ///< Of the sticks; 0.27 if null.
} cadre_play_options;

/// The game must have been opened with its view. It, `stop` and the texts in the options must
/// outlive the result. Null on failure.
cadre_play *cadre_play_open(cadre_game *game, const cadre_play_options *options,
                            cadre_error *error);

/// Leaves the game open. Null is ignored.
void cadre_play_close(cadre_play *play);

/// Plays frames until it is over, and finishes. After any failure but a tick's own, the world is
/// still left at a commit, to be saved.
bool cadre_play_run(cadre_play *play, cadre_error *error);

// The parts of cadre_play_run, for a program with a loop of its own.

bool cadre_play_frame(cadre_play *play, cadre_error *error);
bool cadre_play_is_over(const cadre_play *play);

/// Writes the screenshot, closes the trace, and completes a tick that has begun to think, so that
/// the world is left at a commit. It does each even if another fails.
bool cadre_play_finish(cadre_play *play, cadre_error *error);

/// What `cadre run --json` prints; null if there is no memory. Without a `play`, as on a server, it
/// tells of the game alone.
json_t *cadre_play_summary(const cadre_game *game, const cadre_play *play);
