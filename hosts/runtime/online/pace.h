// Where a client's clock should be, and how fast it runs to get there. All times are seconds.
//
// A player is just so far ahead of the server that its input for a tick arrives before the server
// runs it. A spectator is just so far behind that each tick has arrived before it is due.
#pragma once

#include <cadre/base.h>

/// Zero knows nothing yet.
typedef struct pace {
    uint32_t trips, offsets, frames; ///< How many have been measured.
    double round_trip;
    double offset; ///< A message sent at local time t arrives at the server's game time t + offset.
    double jitter; ///< The mean deviation of that.
    double frame, frame_jitter; ///< How long an input may wait to be sent, and its mean deviation.
    double allowance; ///< A margin for losses, which grows with each late input and then fades.
} pace;

void pace_measure_trip(pace *self, double seconds);

/// A message that left at a local time reached the server at a game time.
void pace_measure_offset(pace *self, double sent, double arrived);

/// Inputs have left this long after the frame before theirs began.
void pace_measure_frame(pace *self, double seconds);

void pace_note_late(pace *self);

/// The game time to be at, at a local time. It needs a measured offset.
double pace_target(const pace *self, double now, bool playing);

/// How much game time a frame takes that finds the clock this far behind its target.
double pace_step(pace *self, double elapsed, double behind);
