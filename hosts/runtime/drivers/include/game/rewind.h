// Rewind: a driver that remembers the last seconds of local play. Backspace scrubs back through
// them, and Enter or a reload plays them again with the inputs that they had.
#pragma once

#include <game/driver.h>

#define CADRE_DEFAULT_REWIND_SECONDS 30
#define CADRE_MAX_REWIND_SECONDS 3600
#define CADRE_DEFAULT_REWIND_BYTES (UINT64_C(128) << 20)

typedef struct cadre_rewind cadre_rewind;

/// Zero is the default of each.
typedef struct cadre_rewind_options {
    uint32_t seconds;
    uint64_t most_bytes; ///< A large world is remembered for fewer seconds.
} cadre_rewind_options;

/// Adds the driver, which belongs above a recorder's. Null on failure.
cadre_rewind *cadre_rewind_start(cadre_play *play, cadre_rewind_options options,
                                 cadre_error *error);

/// Call it after the last frame, and before the game is closed. Null is ignored.
void cadre_rewind_close(cadre_rewind *rewind);

/// For a program that has no keyboard to give it, or controls of its own.
cadre_driver *cadre_rewind_driver(cadre_rewind *rewind);

/// The ticks that it can reach, and the memory that they take.
typedef struct cadre_rewind_reach {
    uint64_t oldest_tick, newest_tick;
    uint64_t bytes;
} cadre_rewind_reach;

cadre_rewind_reach cadre_rewind_reach_of(const cadre_rewind *rewind);
