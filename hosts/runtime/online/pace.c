// See pace.h.
#include "pace.h"

#include <math.h>

#define SMOOTHING (1.0 / 16)
#define BASIC_MARGIN 0.015
#define SHORTEST_FRAME 0.02
#define LONGEST_FRAME 0.5
#define JITTERS_OF_MARGIN 2.5
#define ALLOWANCE_STEP 0.01
#define LARGEST_ALLOWANCE 0.15
#define ALLOWANCE_FADE 0.002 ///< In a second.

#define CONVERGENCE_TIME 1.0
#define SLOWEST 0.5
#define FASTEST 2.0

/// The first samples count equally, and later ones fade.
static double weigh(uint32_t *samples) {
    *samples += *samples < UINT32_MAX;
    return fmax(1.0 / *samples, SMOOTHING);
}

void pace_measure_trip(pace *self, double seconds) {
    self->round_trip += (seconds - self->round_trip) * weigh(&self->trips);
}

void pace_measure_offset(pace *self, double sent, double arrived) {
    double surprise = arrived - sent - self->offset;
    double weight = weigh(&self->offsets);
    self->offset += surprise * weight;
    if (self->offsets > 1) {
        // One stall at either end says little about the link.
        self->jitter += (fmin(fabs(surprise), LARGEST_ALLOWANCE) - self->jitter) * SMOOTHING;
    }
}

void pace_measure_frame(pace *self, double seconds) {
    // One hitch says little about the next frames, so the mean rises only by steps.
    double believable = fmin(3 * fmax(self->frame, SHORTEST_FRAME), LONGEST_FRAME);
    double surprise = fmin(seconds, believable) - self->frame;
    self->frame += surprise * weigh(&self->frames);
    if (self->frames > 1) {
        self->frame_jitter += (fabs(surprise) - self->frame_jitter) * SMOOTHING;
    }
}

void pace_note_late(pace *self) {
    self->allowance = fmin(self->allowance + ALLOWANCE_STEP, LARGEST_ALLOWANCE);
}

double pace_target(const pace *self, double now, bool playing) {
    double margin = BASIC_MARGIN + JITTERS_OF_MARGIN * self->jitter + self->allowance;
    if (!playing) {
        return now + self->offset - self->round_trip - 2 * (margin + SHORTEST_FRAME);
    }
    // An input waits for the frame that sends it.
    double wait = fmin(self->frame + JITTERS_OF_MARGIN * self->frame_jitter, LONGEST_FRAME);
    return now + self->offset + margin + fmax(wait, SHORTEST_FRAME);
}

double pace_step(pace *self, double elapsed, double behind) {
    self->allowance = fmax(self->allowance - ALLOWANCE_FADE * elapsed, 0);
    double error = behind - elapsed;
    double step = elapsed + error * fmin(elapsed / CONVERGENCE_TIME, 1);
    return fmin(fmax(step, SLOWEST * elapsed), FASTEST * elapsed);
}
