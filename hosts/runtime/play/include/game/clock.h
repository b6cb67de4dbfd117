// The fixed clock: turns the nanoseconds that frames take into updates and a blend factor.
//
// Game time is a tick's number and the billionths of a tick since its boundary. A nanosecond is a
// whole number of those at every rate, so no period is ever rounded and nothing drifts.
#pragma once

#include <cadre/base.h>

#define CADRE_NS_PER_SECOND UINT64_C(1000000000)
#define CADRE_CLOCK_TICK UINT64_C(1000000000) ///< One tick, in the units of `phase`.

/// Plain data: a host sets `tick` after a load, and the last four members whenever it likes.
typedef struct cadre_clock {
    uint64_t tick;      ///< Boundaries crossed so far.
    uint64_t phase;     ///< Always below CADRE_CLOCK_TICK.
    uint64_t last_step; ///< How far the last frame moved it, in the units of `phase`.
    uint32_t rate;
    uint64_t max_frame_step_ns; ///< The most game time that one frame may take.
    double scale;               ///< Game seconds per real second.
    bool paused;
    uint32_t single_steps; ///< While paused, this many frames each move by one whole tick.
} cadre_clock;

cadre_clock cadre_clock_start(uint32_t rate, uint64_t tick, uint64_t max_frame_step_ns);

/// Moves by one frame and returns how many updates are due, at most `most_updates`. Time that does
/// not fit is dropped, never repaid: a slow machine slows the game.
uint32_t cadre_clock_advance(cadre_clock *clock, uint64_t elapsed_ns, uint64_t most_updates);

/// How far the picture is from the tick before last to the last, from 0 to 1.
float cadre_clock_blend(const cadre_clock *clock);

/// Game time, rounded up so that it is never before its tick's boundary.
uint64_t cadre_clock_ns(const cadre_clock *clock);

/// How many more frames like the last are sure to come before the one with the next update.
uint64_t cadre_clock_frames_to_spare(const cadre_clock *clock);

/// The length of a frame at `fps` on a virtual clock. `remainder`, zero at first, carries what is
/// lost in rounding to the next frame, so 30 fps is exactly two frames to a tick of 15 Hz.
uint64_t cadre_virtual_frame_ns(double fps, double *remainder);
