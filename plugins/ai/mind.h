// A mind's state, and what the files of this plugin call in each other. One think is
//
//     perceive -> decide -> pick a post -> find a route -> steer, aim and fire
//
// and all that outlives it is in `mind`. mind_fields.c and ai.c say what each member means.
#pragma once

#include <cadre/ai.h>
#include <cadre/collision.h>
#include <cadre/combat_control.h>
#include <cadre/combat_match.h>
#include <cadre/combat_use.h>
#include <cadre/combat_weapon.h>
#include <cadre/navigation.h>
#include <cadre/plugin.h>

#include <string.h>

#define MAX_CONTACTS 8
#define MAX_MATES 7
#define MAX_CANDIDATES 24
#define MAX_WAYPOINTS 16
#define MAX_SHUNNED 4
#define MAX_THREATS 3 ///< The enemies that a position or a route is tested against.

/// Operations for each mind and tick, and those of them that no other mind's planning may take.
#define THINK_BUDGET 2000
#define REFLEX_BUDGET 64

// Settings

/// What one behaviour wants of a position.
typedef struct weights {
    float line_of_fire, cover, range, spacing, travel, angle;
    float best_range, search_radius, caution;
} weights;

typedef struct tactics {
    weights attack, defend, take_cover, flank, suppress, retreat, flee;
    float spacing, engage_range, gun_range, lane_width, memory, patience;
} tactics;

typedef struct ai_context {
    tactics tactics; ///< The settings.
    cadre_collision collision;
    cadre_navigation navigation;
} ai_context;

// State

/// What sets one fighter apart from another.
typedef struct character {
    float sight_range, field_of_view, hearing, reaction_time;
    float turn_speed, aim_error, aim_wander, settle_time, burst_time, burst_pause;
    float firing_height, hiding_height, fuse_time;
    float retreat_health, flanking, suppressing, grenading, gunning;
} character;

/// What is known of one enemy.
typedef struct contact {
    cadre_entity entity;
    cadre_vec3 position, velocity;
    float height;
    uint64_t tick;
    float watched;
    bool in_sight;
} contact;

/// A place to fight from.
typedef struct post {
    cadre_vec3 position, firing_position;
    float score;
    bool covered, can_fire, struck_out;
} post;

typedef enum stage {
    STAGE_DECIDE,
    STAGE_SURVEY,
    STAGE_ROUTE,
    STAGE_TRAVEL,
    STAGE_HOLD,
} stage;

typedef struct plan {
    uint8_t stage;
    float time;
    cadre_vec3 against;
    post post;
    uint8_t failures;
    CADRE_LIST_OF(post, MAX_CANDIDATES) candidates;
    CADRE_LIST_OF(cadre_vec3, MAX_WAYPOINTS) route;
    uint8_t waypoint;
    bool route_ends_short;
} plan;

typedef struct legs {
    cadre_vec3 checkpoint, dodge;
    float check_in, dodge_for;
    uint8_t stalls;
    bool ducking;
    float stance_for;
} legs;

typedef struct hands {
    cadre_vec2 error, drift;
    float trigger_for, rest_for, throw_for, grenade_in, blocked_for;
    combat_look throw_look;
} hands;

/// All that a death or a redeployment wipes out.
typedef struct memory {
    CADRE_LIST_OF(contact, MAX_CONTACTS) contacts;
    CADRE_LIST_OF(cadre_vec3, MAX_SHUNNED) shunned;
    cadre_vec3 danger;
    float danger_radius, danger_for;
    cadre_entity gun;
    float gun_in;
    cadre_vec3 resting_place;
    float idle, cover_in;
    bool retreated;
    plan plan;
    legs legs;
    hands hands;
} memory;

typedef struct mind {
    cadre_entity body;
    character character;
    ai_order order;

    uint8_t behaviour;
    cadre_entity target;
    int32_t team;
    bool alive;
    cadre_vec3 place;
    CADRE_LIST_OF(cadre_entity, MAX_MATES) mates;
    uint32_t new_paths, new_covers;
    memory memory;
} mind;

/// One mind during one think.
typedef struct thought {
    const cadre_tick *tick;
    const ai_context *ai;
    const tactics *tactics;
    mind *mind;
    const character *character;
    memory *memory;
    plan *plan;
    cadre_random random;
    uint64_t beat; ///< The tick's number, offset so that minds take turns at slow work.

    combat_target body;
    cadre_vec3 position, eye;
    combat_look look;
    combat_arms arms;
    combat_gun gun;
    cadre_entity seat;
    cadre_filter cover;           ///< What stops a line of sight.
    const mind *mates[MAX_MATES]; ///< The living ones.
    uint32_t mate_count;
    contact *target; ///< Null if it knows of no enemy.
} thought;

/// What the legs want, which the hands may overrule.
typedef struct stride {
    cadre_vec3 direction;
    bool crouch, hurry;
} stride;

static inline cadre_vec3 raised(cadre_vec3 point, float height) {
    return cadre_vec3_of(point.x, point.y + height, point.z);
}

static inline cadre_vec3 level_span(cadre_vec3 from, cadre_vec3 to) {
    return cadre_vec3_of(to.x - from.x, 0, to.z - from.z);
}

static inline cadre_vec3 heading(cadre_vec3 from, cadre_vec3 to) {
    return cadre_normalize(level_span(from, to));
}

static inline cadre_vec3 to_the_right(cadre_vec3 direction) {
    return cadre_vec3_of(-direction.z, 0, direction.x);
}

static inline float between(thought *me, float low, float high) {
    return cadre_random_between(&me->random, low, high);
}

static inline bool by_chance(thought *me, float probability) {
    return between(me, 0, 1) < probability;
}

/// True in one think of every `seconds`.
static inline bool every(const thought *me, float seconds) {
    return me->beat % (1 + (uint64_t)(seconds * (float)me->tick->rate - 0.5f)) == 0;
}

static inline void count_down(const thought *me, float *seconds) {
    *seconds = cadre_max(*seconds - me->tick->dt, 0);
}

/// Seconds since anybody saw or heard him.
static inline float age_of(const thought *me, const contact *enemy) {
    return (float)(me->tick->number - enemy->tick) * me->tick->dt;
}

/// In sight, and for long enough to react.
static inline bool is_noticed(const thought *me, const contact *enemy) {
    return enemy && enemy->in_sight && enemy->watched >= me->character->reaction_time;
}

/// Where he looks and shoots from when he stands up.
static inline cadre_vec3 vantage_of(const thought *me, const contact *enemy) {
    return raised(enemy->position, cadre_max(enemy->height, me->character->firing_height));
}

/// He has stood about for so long that any move is better than none.
static inline bool has_run_out_of_patience(const thought *me) {
    return me->memory->idle > 1.75f * me->tactics->patience;
}

static inline bool is_reloading(const thought *me) {
    return me->gun.reloading > 0;
}

static inline bool is_seated(const thought *me) {
    return !cadre_entity_is_null(me->seat);
}

/// Null for a behaviour that heads for a place without scoring any.
static inline const weights *behaviour_weights(const thought *me) {
    const tactics *all = me->tactics;
    const weights *const by_behaviour[] = {
        [AI_ATTACK] = &all->attack,     [AI_DEFEND] = &all->defend,
        [AI_FLANK] = &all->flank,       [AI_TAKE_COVER] = &all->take_cover,
        [AI_SUPPRESS] = &all->suppress, [AI_RETREAT] = &all->retreat,
        [AI_FLEE] = &all->flee};
    uint8_t behaviour = me->mind->behaviour;
    return behaviour < CADRE_COUNT(by_behaviour) ? by_behaviour[behaviour] : NULL;
}

extern const cadre_entity_vtable mind_type;
extern const cadre_representation_vtable mind_diagnostics;

// mind_fields.c
const char *mind_behaviour_name(uint8_t behaviour);

// mind.c
void mind_think(const cadre_tick *tick, const cadre_batch *batch);
void mind_update(const cadre_tick *tick, const cadre_batch *batch);
void mind_take_order(const cadre_tick *tick, const cadre_message *message);

// perception.c
void perception_update(thought *me);
/// Whether nothing but `target` lies between two points. Without budget, something does.
bool perception_is_clear(const thought *me, cadre_vec3 from, cadre_vec3 to, cadre_entity target);
/// The target and then the nearest other enemies. Returns how many it wrote.
uint32_t perception_threats(const thought *me, const contact *threats[MAX_THREATS]);

// behaviour.c
void behaviour_update(thought *me);

// objective.c
cadre_vec3 objective_to_advance_to(thought *me);
/// Where the enemy is, or else where he is likely to come from.
cadre_vec3 objective_front(const thought *me);

// gunnery.c
bool gunnery_claim(thought *me);
cadre_vec3 gunnery_approach(const thought *me);
/// Takes the seat, keeps it or leaves it; false once the gun is of no more use.
bool gunnery_tend(thought *me);

// survey.c
/// Fills the plan's candidates; false if the budget cannot pay for that in this tick.
bool survey_run(thought *me, const weights *wanted);
void survey_shun(thought *me, cadre_vec3 place);

// route.c
/// Tries the best candidate that is left, and moves the plan on if that settles anything.
void route_find(thought *me, float caution);

// steering.c
stride steering_update(thought *me);

// shooting.c
void shooting_update(thought *me, stride wanted);

// throwing.c
/// Starts to throw a grenade at the target, if that is wise and possible.
void throwing_consider(thought *me);
