// A player for any game, which knows only its declared actions and commands: it holds each control
// for a random while, looks about, and now and then gives a command with random fields.
#pragma once

#include <cadre/random.h>
#include <game/world.h>

/// Seed `random`, and zero the rest.
typedef struct bot {
    cadre_random random;
    int16_t values[CADRE_MAX_GAME_ACTIONS];
    int16_t turns[CADRE_MAX_GAME_ACTIONS]; ///< Added to an angle in each tick.
} bot;

/// What it does in the next tick. Its `presses` are the new ones.
cadre_input bot_intend(bot *self, const cadre_host *host, const cadre_world *world);
