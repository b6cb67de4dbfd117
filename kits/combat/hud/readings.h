// The HUD's copies of what it needs from the world, which it reads once a tick.
#pragma once

#include "canvas.h"

#include <cadre/combat_events.h>
#include <cadre/combat_match.h>
#include <cadre/combat_use.h>
#include <cadre/combat_weapon.h>

#define MAX_FIGHTERS 256
#define MAX_DANGERS 8
#define NAME_SIZE 24

typedef struct team_style {
    char name[NAME_SIZE];
    cadre_vec3 colour;
} team_style;

typedef struct hud_settings {
    team_style teams[COMBAT_TEAMS];
    float controls_time;
} hud_settings;

typedef struct fighter {
    cadre_entity entity;
    uint32_t player; ///< CADRE_NO_PLAYER unless one is present to drive him.
    char name[NAME_SIZE];
    combat_target target;
    combat_record record;
} fighter;

/// A hit or a death.
typedef struct incident {
    double time;
    cadre_entity victim;
    combat_hit hit;
} incident;

/// The newest overwrites the oldest.
typedef struct incidents {
    incident ring[64];
    uint32_t count; ///< Ever added.
} incidents;

typedef struct hud_context {
    hud_settings settings;
    canvas_images images;
    bool has_match;
    combat_match match;
    double round_began;
    fighter fighters[MAX_FIGHTERS]; ///< The best first.
    uint32_t fighter_count;
    incidents hits, deaths;
} hud_context;

/// What one game view knows of its player.
typedef struct player_state {
    bool ready;
    double joined;
    fighter me; ///< His entity is null in a view that only watches.
    combat_arms arms;
    combat_gun gun;
    bool riding;
    char prompt[sizeof((combat_usable){0}).prompt]; ///< Empty with nothing to use.
    cadre_entity dangers[MAX_DANGERS];
    uint32_t danger_count;
    float shown_spread, shown_health; ///< They trail the real ones.
} player_state;

/// The one that is `back` places before the newest; null past the oldest.
static inline const incident *incident_at(const incidents *list, uint32_t back) {
    const uint32_t capacity = CADRE_COUNT(list->ring);
    bool kept = back < list->count && back < capacity;
    return kept ? &list->ring[(list->count - 1 - back) % capacity] : NULL;
}

static inline bool is_team(int32_t team) {
    return team >= 0 && team < COMBAT_TEAMS;
}

void read_match(const cadre_scene *scene, const cadre_tick *tick);
void read_player(const cadre_scene *scene, player_state *player, const cadre_tick *tick);
void read_event(const cadre_scene *scene, const cadre_event *event);
const fighter *fighter_of(const hud_context *shared, cadre_entity entity);
