// Says whose code was running when the program crashed, and lets the recording reach that point.
#pragma once

#include <game/recorder.h>

/// Call it before plugins are loaded, and again after. A call of `exit` counts as a crash.
void cli_crash_catch(void);

/// Call it from the registry's `profile`. `game` is null until it is open.
void cli_crash_follow_span(const cadre_game *game, const char *plugin, const char *span,
                           const char *type);

/// Give it null before the recorder is closed.
void cli_crash_set_recording(const cadre_recorder *recorder, const char *path);

/// Says what was running when the user would wait no longer. [a signal handler]
void cli_crash_tell_of_forced_stop(void);
