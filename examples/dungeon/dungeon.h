// A dungeon that is made while the game runs. docs/worlds.md explains how.
#pragma once

#include <cadre/agents.h>
#include <cadre/audio.h>
#include <cadre/collision.h>
#include <cadre/kept_levels.h>
#include <cadre/pieces.h>
#include <cadre/plugin.h>
#include <cadre/scene.h>

#define UP ((cadre_vec3){0, 1, 0})
#define SWING_TIME 0.4f
#define FULL_HEALTH 100

typedef struct dungeon_sounds {
    cadre_asset knock, crash, chink;
} dungeon_sounds;

typedef struct dungeon {
    dungeon_sounds sounds;
    cadre_tables tables;
    cadre_pieces pieces;
    cadre_collision collision;
    cadre_kept_levels levels;
    cadre_audio audio;
} dungeon;

// party.c: the heroes go from floor to floor together.

typedef struct party {
    uint32_t depth;
    bool climbed; // It came to this floor from below.
    cadre_entity heroes[CADRE_MAX_PLAYERS];
} party;

extern const cadre_entity_vtable party_type;

/// The depth that the stairs near a place lead to; 0 if there are none.
uint32_t stairs_near(const cadre_tick *tick, cadre_vec3 position);
cadre_vec3 party_entrance(const cadre_tick *tick);

// floor.c: the plan of a floor, and who lives there.

typedef struct storey {
    cadre_entity party;
    uint32_t monsters;
    cadre_name minion, brute, prize, supply; // Prefabs.
    cadre_vec3 way_up, way_down;
} storey;

extern const cadre_entity_vtable storey_type, wall_type, brazier_type;

// masonry.c: the pieces that a floor is built of.

#define TILE 2.0f

typedef struct mason {
    const cadre_tick *tick;
    cadre_random random;
    cadre_entity owner; // Of the pieces that it lays.
    uint64_t next_key;
    cadre_vec3 stone; // Their colour.
} mason;

void lay_tile(mason *work, cadre_vec3 middle);
void lay_stairwell(mason *work, cadre_vec3 middle);
void lay_wall(mason *work, cadre_vec3 from, cadre_vec3 to);
void lay_pillar(mason *work, cadre_vec3 foot, float height);
void lay_stairs(mason *work, cadre_vec3 from, cadre_vec3 to);
void lay_bridge(mason *work, cadre_vec3 from, cadre_vec3 to);
void lay_chasm(mason *work);

// hero.c

typedef struct hero {
    cadre_controller controller;
    cadre_shape shape;
    cadre_vec3 velocity;
    bool grounded;
    int32_t health;
    float swing; // Seconds left of the hammer's.
    float stride;
} hero;

typedef struct blow {
    int32_t damage;
} blow;

extern const cadre_entity_vtable hero_type;
extern const cadre_layout blow_message;
void pose_walker(cadre_pose *pose, float stride, float swing);

// monster.c

extern const cadre_entity_vtable monster_type;

// treasure.c: what lies about, and what the heroes carry.

/// The keys of a hero's rows. Each kind of relic has its own, from RELIC up.
enum {
    COINS,
    POTION,
    RELIC
};

typedef struct stack {
    uint32_t count;
} stack;

extern const cadre_entity_vtable treasure_type;
extern const cadre_table_desc bag_table;
void name_thing(uint64_t kind, char *text, size_t size);

/// Takes one out of a hero's bag; false if there is none.
bool use_thing(const cadre_tick *tick, cadre_entity owner, uint64_t kind);

// screen.c

extern const cadre_presenter_vtable screen_presenter;
extern const cadre_representation_vtable brazier_look, hero_look;

static inline cadre_entity spawn_at(const cadre_tick *tick, cadre_name prefab, cadre_vec3 place) {
    return cadre_spawn(tick, (cadre_spawn_desc){.prefab = prefab, .position = place});
}
