// A game that is played without a window, on the null renderer and one thread.
#pragma once

#include "bench.h"

#include <game/play.h>

typedef struct played_game {
    cadre_game *game;
    cadre_play *play;
    uint32_t fps;
    bool failed;
    cadre_error error;
} played_game;

/// `text` is a game file, whose paths start from this folder. Close it even after a failure.
bool played_open(played_game *self, const char *text, uint32_t fps, uint32_t view_options,
                 cadre_error *error);
void played_close(played_game *self);

/// A failure is kept, and reported by played_soundly.
void played_frames(played_game *self, uint32_t count);
bool played_soundly(const played_game *games, uint32_t count, cadre_error *error);

uint32_t played_drawn_count(const played_game *self);
cadre_view_counters played_counters(const played_game *self);
