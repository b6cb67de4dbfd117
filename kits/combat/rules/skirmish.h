// What the files of Skirmish's rules share.
#pragma once

#include <cadre/collision.h>
#include <cadre/combat_control.h>
#include <cadre/combat_events.h>
#include <cadre/combat_match.h>
#include <cadre/navigation.h>
#include <cadre/plugin.h>

#define MAX_TEAM_SIZE 512

typedef struct skirmish_context {
    const cadre_host *host;
    cadre_collision collision;
    cadre_navigation navigation;
    cadre_name player_names[CADRE_MAX_PLAYERS];
} skirmish_context;

/// match.c says what each member means.
typedef struct match {
    uint32_t team_size, score_limit;
    float round_time, break_time;
    cadre_name soldier_prefab, mind_prefab;

    uint32_t scores[COMBAT_TEAMS], wins[COMBAT_TEAMS];
    uint32_t round;
    bool over;
    float clock;
    int32_t winner;
    cadre_vec3 bases[COMBAT_TEAMS];
    float base_yaws[COMBAT_TEAMS];
    uint32_t deployed[COMBAT_TEAMS];
    CADRE_LIST_OF(cadre_entity, COMBAT_TEAMS *MAX_TEAM_SIZE) roster;
} match;

extern const cadre_entity_vtable match_type, spawn_point_type;
extern const cadre_representation_vtable watching_camera;

/// Settles where each team spawns. Returns null, or else why the level will not do.
const char *spawning_find_bases(const cadre_tick *tick, match *self);

/// Where a team's next soldier starts.
combat_deploy spawning_next_place(const cadre_tick *tick, match *self, int32_t team,
                                  cadre_random *random);
