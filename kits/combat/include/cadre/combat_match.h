// The match, as a HUD and the AI read it, and the messages between its rules and its fighters.
#pragma once

#include <cadre/combat.h>

#include <stdio.h>

/// Tags.
#define COMBAT_MATCH "match"
#define COMBAT_SPAWN_POINT "spawn_point" ///< With a field `team`.

#define COMBAT_TEAMS 2

typedef struct combat_match {
    uint32_t scores[COMBAT_TEAMS]; ///< In this round: the other team's deaths.
    uint32_t wins[COMBAT_TEAMS];   ///< Rounds won.
    uint32_t score_limit;
    uint32_t round; ///< From 1.
    bool over;      ///< Between rounds.
    float clock;    ///< Seconds left of the round, or of the break after it.
    int32_t winner; ///< Of the round that is over; COMBAT_NO_TEAM for a draw, and during play.
    cadre_vec3 bases[COMBAT_TEAMS]; ///< On the ground where each team spawns.
} combat_match;

static const cadre_field combat_match_fields[] = {
    CADRE_ARRAY_FIELD(combat_match, scores), CADRE_ARRAY_FIELD(combat_match, wins),
    CADRE_FIELD(combat_match, score_limit),  CADRE_FIELD(combat_match, round),
    CADRE_FIELD(combat_match, over),         CADRE_FIELD(combat_match, clock),
    CADRE_FIELD(combat_match, winner),       CADRE_ARRAY_FIELD(combat_match, bases),
};
static const cadre_layout combat_match_layout =
    CADRE_LAYOUT("match", combat_match, combat_match_fields);

/// Null if the game has none.
static inline cadre_entity combat_match_entity(const cadre_tick *tick) {
    cadre_entity found = {0, 0};
    cadre_search(tick, (cadre_query){.tag = cadre_name_of(COMBAT_MATCH)}, &found, 1);
    return found;
}

/// False if the game has none.
static inline bool combat_match_read(const cadre_tick *tick, combat_match *match) {
    *match = (combat_match){.winner = COMBAT_NO_TEAM};
    return cadre_read(tick, combat_match_entity(tick), &combat_match_layout, match) > 0;
}

/// A fighter's own figures.
typedef struct combat_record {
    uint32_t kills, deaths;
    float respawn_in; ///< Seconds, while he is dead.
    float shielded;   ///< Seconds for which nothing hurts him, after a respawn.
} combat_record;

static const cadre_field combat_record_fields[] = {
    CADRE_FIELD(combat_record, kills),
    CADRE_FIELD(combat_record, deaths),
    CADRE_FIELD(combat_record, respawn_in),
    CADRE_FIELD(combat_record, shielded),
};
static const cadre_layout combat_record_layout =
    CADRE_LAYOUT("record", combat_record, combat_record_fields);

static inline combat_record combat_record_of(const cadre_tick *tick, cadre_entity entity) {
    combat_record record = {0};
    cadre_read(tick, entity, &combat_record_layout, &record);
    return record;
}

/// The name of the fighter that a player drives: "player0" to "player15".
typedef struct combat_player_name {
    char text[sizeof "player4294967295"];
} combat_player_name;

static inline combat_player_name combat_name_player(uint32_t player) {
    combat_player_name name;
    snprintf(name.text, sizeof name.text, "player%u", (unsigned)player);
    return name;
}

/// That fighter, alive or dead; null if there is none.
static inline cadre_entity combat_fighter_of(const cadre_tick *tick, uint32_t player) {
    combat_player_name name = combat_name_player(player);
    return cadre_find(tick, name.text);
}

// Messages

/// `casualty` goes to the match and to the killer when a fighter dies, and `ready` to the match
/// when he has been dead for long enough.
typedef struct combat_casualty {
    cadre_entity victim, killer;
    int32_t team; ///< The victim's.
} combat_casualty;

static const cadre_field combat_casualty_fields[] = {
    CADRE_FIELD(combat_casualty, victim),
    CADRE_FIELD(combat_casualty, killer),
    CADRE_FIELD(combat_casualty, team),
};
static const cadre_layout combat_casualty_message =
    CADRE_LAYOUT("casualty", combat_casualty, combat_casualty_fields);
static const cadre_layout combat_ready_message =
    CADRE_LAYOUT("ready", combat_casualty, combat_casualty_fields);

/// To a fighter, alive or dead: start afresh here.
typedef struct combat_deploy {
    cadre_vec3 place;
    float yaw;
} combat_deploy;

static const cadre_field combat_deploy_fields[] = {
    CADRE_FIELD(combat_deploy, place),
    CADRE_FIELD(combat_deploy, yaw),
};
static const cadre_layout combat_deploy_message =
    CADRE_LAYOUT("deploy", combat_deploy, combat_deploy_fields);
