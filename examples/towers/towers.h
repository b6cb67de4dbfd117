// The simulation of a tower defence: what its files share. The players build on a board of square
// cells, whose turf is at height 0, and the attackers walk the roads that are sunk into it.
#pragma once

#include <cadre/audio.h>
#include <cadre/collision.h>
#include <cadre/navigation.h>
#include <cadre/plugin.h>

#define CELL 2.0f
#define MAX_CELL_X 8
#define MAX_CELL_Z 5
#define MAX_TOWERS ((2 * MAX_CELL_X + 1) * (2 * MAX_CELL_Z + 1))
#define MAX_RANK 3
#define MAX_LAIRS 4
#define MAX_CORNERS 24
#define QUEUE_LENGTH 5
#define EVERY_PLAYER ((1u << CADRE_MAX_PLAYERS) - 1)
#define UP ((cadre_vec3){0, 1, 0})

// Settings

typedef enum design_id {
    ARCHERS,
    CANNON,
    FROST,
    DESIGN_COUNT
} design_id;

/// A kind of tower, at rank 1.
typedef struct design {
    char title[16], blurb[48];
    cadre_asset model;
    cadre_name shot;
    uint32_t cost;
    float build_time, range, reload, damage;
} design;

typedef struct cue {
    cadre_name event;
    cadre_asset file;
    float gain;
} cue;

typedef struct towers_settings {
    design designs[DESIGN_COUNT];
    CADRE_LIST_OF(cue, 16) sounds;
} towers_settings;

typedef struct towers_context {
    towers_settings settings;
    cadre_collision collision;
    cadre_navigation navigation;
    cadre_audio audio;
} towers_context;

// Commands

typedef struct cell {
    int8_t x, z;
} cell;

typedef struct build_order {
    uint8_t design;
    int8_t x, z;
} build_order;

typedef struct travel_order {
    uint8_t stage;
} travel_order;

extern const cadre_layout build_command;
extern const cadre_layout upgrade_command, sell_command; ///< Each takes a cell.
extern const cadre_layout call_wave_command, shut_gate_command;
extern const cadre_layout travel_command;

// campaign.c

typedef struct stage {
    char title[24];
    cadre_asset level;
} stage;

/// Outlasts every level. Stage 0 is the scene behind the start menu.
typedef struct campaign {
    cadre_controller controller;
    CADRE_LIST_OF(stage, 3) stages;
    uint32_t stage, unlocked;
    uint32_t score;
} campaign;

extern const cadre_entity_vtable campaign_type;
extern const cadre_layout victory_message;

/// Nobody can throw away a siege that others are fighting too.
bool may_travel(const cadre_tick *tick);

// siege.c

typedef enum outcome {
    UNDECIDED,
    WON,
    LOST
} outcome;

typedef struct wave {
    cadre_name attacker;
    uint32_t count;
    float wait, interval, toughness;
} wave;

/// The rules of one level. All players share its gold.
typedef struct siege {
    cadre_controller controller;
    CADRE_LIST_OF(wave, 12) waves;
    bool endless;
    uint8_t outcome;
    uint32_t gold, lives;
    uint32_t wave;     ///< How many have begun.
    uint32_t to_spawn; ///< Of the last to begin.
    float countdown;   ///< To the next attacker, or else the next wave.
    uint32_t roads;    ///< Changes when they do, so that attackers look for their way again.
    CADRE_LIST_OF(cadre_entity, QUEUE_LENGTH) queue;
} siege;

extern const cadre_entity_vtable siege_type, lair_type, castle_type;

/// Whether the next wave can be called early.
static inline bool is_lull(const siege *self) {
    return self->outcome == UNDECIDED && !self->to_spawn && self->wave < self->waves.count;
}

// building.c

void building_order(const cadre_tick *tick, const cadre_message *message);
void building_upgrade(const cadre_tick *tick, const cadre_message *message);
void building_sell(const cadre_tick *tick, const cadre_message *message);
void building_work(const cadre_tick *tick, siege *self);

/// Whether a cell is open turf, towers aside.
bool is_turf(const towers_context *context, cadre_asset level, cell place);

static inline cadre_vec3 centre_of(cell place) {
    return (cadre_vec3){(float)place.x * CELL, 0, (float)place.z * CELL};
}

static inline cell cell_at(cadre_vec3 point) {
    return (cell){(int8_t)floorf(cadre_clamp(point.x / CELL, -100, 100) + 0.5f),
                  (int8_t)floorf(cadre_clamp(point.z / CELL, -100, 100) + 0.5f)};
}

static inline bool same_cell(cell a, cell b) {
    return a.x == b.x && a.z == b.z;
}

// tower.c

typedef struct tower {
    uint8_t design;
    uint8_t rank; ///< 0 until it is built.
    bool queued;  ///< For its next rank.
    float work;   ///< On that rank, from 0 to 1.
    float yaw, cooldown;
} tower;

extern const cadre_entity_vtable tower_type, shot_type;
extern const cadre_enumerator design_names[];

static inline const design *design_of(const void *context, uint32_t id) {
    return &((const towers_context *)context)->settings.designs[id % DESIGN_COUNT];
}

static inline float range_at(const design *plan, uint32_t rank) {
    return plan->range + (rank > 1 ? 0.7f * (float)(rank - 1) : 0);
}

/// Of one rank, from the one below.
static inline uint32_t price_of(const design *plan, uint32_t rank) {
    return plan->cost * (rank + 1) / 2;
}

/// Work that is not finished is refunded in full, and the rest in part.
static inline uint32_t refund_for(const design *plan, const tower *self) {
    uint32_t refund = self->queued ? price_of(plan, self->rank + 1u) : 0;
    for (uint32_t rank = 1; rank <= self->rank; rank++) {
        refund += price_of(plan, rank) * 7 / 10;
    }
    return refund;
}

// attacker.c

typedef CADRE_LIST_OF(cadre_vec3, MAX_CORNERS) route;

typedef struct attacker {
    cadre_shape shape;
    float health, full_health, speed;
    uint32_t bounty, bite;
    float chill; ///< Seconds for which it is slowed.
    float yaw, stride;
    route route;
    uint32_t corner; ///< That it is heading for.
    uint32_t roads;  ///< The siege's, when it found its route.
    float way_left;
} attacker;

typedef struct wound {
    float damage, chill;
} wound;

extern const cadre_entity_vtable attacker_type;
extern const cadre_layout wound_message;

/// The way to the castle as the gate now stands. Its length, or 0 if none was found.
float find_route(const cadre_tick *tick, cadre_vec3 from, route *found);

// gate.c

typedef struct gate {
    cadre_shape shape;
    float hold_time, rest_time;
    float hold, rest; ///< Seconds left shut, and then until it can be shut again.
    float swing;      ///< From 0, open, to 1.
} gate;

extern const cadre_entity_vtable gate_type;

void gate_shut(const cadre_tick *tick, const cadre_message *message);

// Finding each other

static inline uint32_t all_of(const cadre_tick *tick, const char *type, cadre_entity *found,
                              uint32_t capacity) {
    return cadre_search(tick, (cadre_query){.type = cadre_name_of(type)}, found, capacity);
}

static inline cadre_entity first_of(const cadre_tick *tick, const char *type) {
    cadre_entity found = {0};
    all_of(tick, type, &found, 1);
    return found;
}

/// The state of a type's one entity, or null.
#define THE(tick, type) ((type *)cadre_state(tick, first_of(tick, #type), #type))
