// Hot reload: a driver that watches a game's plugins, assets and game files, and lets each new
// version take over with the world intact. One that cannot is refused with a warning and a notice
// on the screen, and the old version goes on. docs/reloading.md has the rules.
#pragma once

#include <game/rewind.h>

typedef struct cadre_reloader cadre_reloader;

/// Adds the driver. The game must have been opened with `private_copies`. `rewind` is the play's,
/// or null if it has none. Until it is closed, it handles the signals of a crash, and passes on
/// those that it cannot recover from. Null on failure.
cadre_reloader *cadre_reloader_start(cadre_play *play, cadre_rewind *rewind, cadre_error *error);

/// Use it in place of cadre_play_frame, and the game survives new code that fails, crashes or
/// hangs: the last reload is undone, and play goes on from the last good tick.
bool cadre_reloader_play_frame(cadre_reloader *reloader, cadre_error *error);

/// Call it after the last frame. Null is ignored.
void cadre_reloader_close(cadre_reloader *reloader);

/// How often something has taken over, and how often something was refused.
typedef struct cadre_reload_counts {
    uint64_t reloads, refusals;
} cadre_reload_counts;

cadre_reload_counts cadre_reloader_counts(const cadre_reloader *reloader);
