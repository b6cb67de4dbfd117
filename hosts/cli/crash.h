// Says whose code was running when the program crashed, and lets the recording reach that point.
// The signal then takes its usual course, so core files and debuggers work as ever.
#pragma once

#include <game/recorder.h>

void cli_crash_catch(void);

/// Between these two, a call of `exit` is a crash: it is told like one, and aborts the program.
void cli_crash_forbid_exit(void);
void cli_crash_allow_exit(void);

/// Call it from the registry's `profile`. `game` is null until it is open.
void cli_crash_follow_span(const cadre_game *game, const char *plugin, const char *span,
                           const char *type);

/// Give it null before the recorder is closed.
void cli_crash_set_recording(const cadre_recorder *recorder, const char *path);
