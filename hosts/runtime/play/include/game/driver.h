// Drivers decide how time passes in the frame loop, and how the local inputs become a tick.
//
// They form a stack with plain play at the bottom. A recorder, say, is a driver whose `update`
// calls the one below and then writes the inputs down; a replay's passes other inputs on.
#pragma once

#include <cadre/platform.h>
#include <game/clock.h>
#include <game/play.h>

/// Every member is optional, and the driver may change any but `below` while it runs.
typedef struct cadre_driver cadre_driver;
struct cadre_driver {
    void *self;
    const char *keys;    ///< Lines for the list of keys, each ending with a newline.
    const char *caption; ///< Lines that are always shown in the top left corner, likewise.

    bool no_early_update; ///< No update may run before its boundary, as online.
    bool no_early_think;  ///< Every think slice is left to `update`.
    bool no_live_input;   ///< The local controls drive nothing, so they turn no camera either.
    bool no_pause;        ///< Time is not this player's to stop, so a menu cannot.

    /// Sees a device's event before the drivers below, the host's keys and the players do. True
    /// keeps it from them. It must not replace or restore the world: leave that to `begin_frame`.
    bool (*hear)(cadre_driver *driver, cadre_play *play, const cadre_device_event *event);

    /// Every driver's is called before each frame's step. The place to load, seek or reload.
    bool (*begin_frame)(cadre_driver *driver, cadre_play *play, cadre_error *error);

    /// Moves the clock, and returns how many updates are due; never more than `most_updates`. Only
    /// the topmost is called. Plain play's is cadre_clock_advance.
    uint32_t (*advance)(cadre_driver *driver, cadre_play *play, uint64_t elapsed_ns,
                        uint64_t most_updates);

    /// Makes the next tick from CADRE_MAX_PLAYERS inputs, of which the local players' are filled
    /// in. Only the topmost is called, and the loop syncs the view at the tick's boundary.
    bool (*update)(cadre_driver *driver, cadre_play *play, const cadre_input *inputs,
                   cadre_error *error);

    /// Every driver's is called by cadre_play_jump, whoever has changed the world.
    void (*jumped)(cadre_driver *driver, cadre_play *play);

    /// Both or neither: the saves and loads of <cadre/session.h>. The topmost that can is asked, in
    /// mid-frame, and does it in `begin_frame`. The slot's name is safe as a file's.
    bool (*can)(const cadre_driver *driver, uint32_t request, const char *slot);
    void (*ask)(cadre_driver *driver, uint32_t request, const char *slot);

    cadre_driver *below; ///< Set by cadre_play_add_driver.
};

/// Puts a driver on top. It must live as long as frames are played.
void cadre_play_add_driver(cadre_play *play, cadre_driver *driver);

/// Calls the nearest `update` under a driver's own.
bool cadre_driver_update_below(const cadre_driver *driver, cadre_play *play,
                               const cadre_input *inputs, cadre_error *error);

/// Ask it for the world each time: a reload replaces that.
cadre_game *cadre_play_game(const cadre_play *play);

/// Pause, single steps and the time scale are its members. After an early update the world is one
/// tick ahead of it.
cadre_clock *cadre_play_clock(cadre_play *play);

/// The size of the picture, in pixels.
cadre_vec2 cadre_play_size(const cadre_play *play);

/// Its window is open unless the game is headless, and then this is null.
const cadre_platform *cadre_play_platform(const cadre_play *play);

/// The name of the plugin that is drawing, or null. The text lasts as long as the game.
const char *cadre_play_renderer(const cadre_play *play);

/// Ends the game after this many more updates, counted from the clock's tick; 0 ends it now.
void cadre_play_end_after(cadre_play *play, uint64_t updates);

/// The world was loaded, sought or edited: sets the clock to its tick, makes the local controls go
/// on from its Controllers, and snaps the view.
bool cadre_play_jump(cadre_play *play, cadre_error *error);

/// Plugins were reopened or the world was replaced: finds the view and the actions again, and then
/// jumps.
bool cadre_play_reconnect(cadre_play *play, cadre_error *error);

/// The world was rolled back and run again to the tick that is shown: the view smooths the
/// difference away, and gets the events that are waiting. Call it from `begin_frame`.
bool cadre_play_correct(cadre_play *play, cadre_error *error);

uint32_t cadre_play_local_players(const cadre_play *play);

/// Makes the local players the game's players `first` and up, as a server assigns them.
void cadre_play_set_first_player(cadre_play *play, uint32_t first);

/// Replaces the first game view's camera by a copy of this one, or with null gives it back.
void cadre_play_set_camera(cadre_play *play, const cadre_camera *camera);

/// Swaps renderers, with a new window if the two need different kinds. After a failure there is
/// none, and no frame may be played until another call succeeds. Null stops the renderer, so that
/// its plugin can be reloaded.
bool cadre_play_use_renderer(cadre_play *play, const char *renderer, cadre_error *error);

/// Shows a message for some seconds of real time, in place of the last; INFINITY keeps it.
CADRE_PRINTF(3) void cadre_play_notify(cadre_play *play, double seconds, const char *format, ...);

/// Marks the notice that was just given as bad news.
void cadre_play_stress_notice(cadre_play *play);

/// Whether an event is this key or button going down.
static inline bool cadre_is_press(const cadre_device_event *event, uint32_t control) {
    return event->kind == CADRE_DEVICE_CONTROL && event->control == control && event->value > 0;
}
