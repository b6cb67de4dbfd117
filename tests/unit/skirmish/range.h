// A firing range: Skirmish's plugins and models in a real game, with no AI. The level is a floor 80
// m square at y = 0, and:
//
//     a wall   x  10 to 20,   z 5 to 5.2, 3 m high
//     a roof   x -20 to -16,  z 3 to 7,   1.3 m up
//     sandbags x -12 to -8,   z 1 to 1.4, 1.45 m high
//
// To spare the escapes, all JSON here has ' for its quotes.
#pragma once

#include "harness.h"

#include <cadre/combat_control.h>
#include <cadre/combat_events.h>
#include <cadre/combat_match.h>
#include <cadre/combat_use.h>
#include <cadre/combat_weapon.h>
#include <game/game.h>

#define TICK_RATE 15

/// Player 0's soldier, "me", and the start of an enemy and of a team mate. Each lacks its last
/// brace.
#define ME "{'type': 'trooper', 'name': 'me', 'controller': {'players': 1}"
#define FOE "{'type': 'trooper', 'name': 'foe', 'team': 1"
#define MATE "{'type': 'trooper', 'name': 'mate'"

extern cadre_game *game;
extern cadre_input inputs[CADRE_MAX_PLAYERS];

/// The prefab `trooper` has a rifle that never strays; `recruit` has the real one. Player 0 is
/// present. Null on failure.
cadre_game *try_range(const char *entities, cadre_error *error);
void open_range(const char *entities);
void close_range(void);

/// The host's way into the world.
const cadre_tick *world(void);
cadre_entity named(const char *name);
cadre_entity first_tagged(const char *tag);
uint32_t count_tagged(const char *tag);
cadre_vec3 position_of(cadre_entity entity);
float health_of(const char *name);
int64_t counter(const char *name);

/// Player 0's controls, and then the ticks that act on them.
void hold(const char *action, float value);
void tap(const char *action);
void look_at(cadre_vec3 point);
void run_ticks(int ticks);

/// Delivers damage from nobody's team, at once.
void hurt(cadre_entity victim, float amount, cadre_entity attacker);

/// Each of these is heard through the view, as a presenter would hear it.
typedef struct heard_events {
    uint32_t shots, impacts, hits, deaths, explosions, steps, bounces, round_ends;
    cadre_vec3 muzzle, shot_end, explosion;
} heard_events;
extern heard_events heard;

/// Composes a frame at the last tick, with the controls as they are now, and returns its camera.
cadre_camera camera_of(uint32_t player);

#define assert_near(point, at_x, at_y, at_z, tolerance)                                            \
    do {                                                                                           \
        cadre_vec3 actual = (point);                                                               \
        ck_assert_msg(cadre_distance(actual, cadre_vec3_of(at_x, at_y, at_z)) <= (tolerance),      \
                      "%s is (%g, %g, %g)", #point, (double)actual.x, (double)actual.y,            \
                      (double)actual.z);                                                           \
    } while (0)

void add_body_tests(Suite *suite);
void add_camera_tests(Suite *suite);
void add_match_tests(Suite *suite);
void add_seat_tests(Suite *suite);
void add_soldier_tests(Suite *suite);
void add_weapon_tests(Suite *suite);
