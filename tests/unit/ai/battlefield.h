// Games for the AI's tests: Skirmish's soldiers, on its own levels or on a floor with a few blocks.
// To spare the escapes, all JSON here has ' for its quotes.
#pragma once

#include "blocks.h"
#include "harness.h"

#include <cadre/ai.h>
#include <cadre/collision.h>
#include <cadre/combat_control.h>
#include <cadre/combat_match.h>
#include <cadre/combat_weapon.h>
#include <game/game.h>

#define TICK_RATE 15

/// A soldier of team 0 called "me", who faces +Z, and his mind. He is too tough to die.
#define ME(position, keys, mind_keys)                                                              \
    "{'type': 'trooper', 'name': 'me', 'max_health': 1e5, 'position': " position keys "},"         \
    "{'type': 'mind', 'name': 'mind', 'body': 'me'" mind_keys "},"

/// A soldier of team 1 called "foe", who has no mind and faces -Z. He too is tough.
#define FOE(position)                                                                              \
    "{'type': 'trooper', 'name': 'foe', 'team': 1, 'max_health': 1e5, 'position': " position       \
    ", 'rotation': [0, 1, 0, 0]},"

#define FLOOR                                                                                      \
    { -30, 30, -30, 30, 1 }

extern cadre_game *game;

/// Opens the game that blocks_write_front makes.
void open_front(int sectors, uint64_t seed);

/// Opens a mod of Skirmish with these further keys.
void open_mod(const char *keys, uint64_t seed, const char *level);

/// Opens a level of blocks with these entities and no match.
void open_field(const cuboid *blocks, const char *entities, uint64_t seed);
void close_game(void);

/// The host's way into the world.
const cadre_tick *world(void);
cadre_entity named(const char *name);
cadre_vec3 position_of(const char *name);
combat_target figures_of(const char *name);
int64_t counter(const char *name);
bool is_held(cadre_entity entity, const char *action);

/// Of the mind called "mind".
ai_status status(void);

void run_tick(void);
void run_seconds(float seconds);

/// Runs until that mind takes up a behaviour, and fails if it does not in time.
void await_behaviour(ai_behaviour behaviour, float seconds);

/// Has a soldier without a mind hold his trigger at another, from now on.
void shoot_at(const char *shooter, const char *victim);

/// Whether the level leaves a line open from the foe's eye to a point.
bool foe_sees(cadre_vec3 point);

/// How many seeds a test tries: these, unless CADRE_TEST_SEEDS gives a number.
int seeds_or(int usual);

void add_behaviour_tests(Suite *suite);
void add_diagnostics_tests(Suite *suite);
void add_match_tests(Suite *suite);
void add_sense_tests(Suite *suite);
void add_stranger_tests(Suite *suite);
