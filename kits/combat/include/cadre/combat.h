// How fighting entities meet: damage, targets and hazards. They know each other by tag, message and
// field name, never by type, so a new type takes part by declaring the fields that it cares to.
//
//     combat_control.h  the actions, and how to look and move with them
//     combat_use.h      things to use, pick up and sit in
//     combat_weapon.h   guns and grenades
//     combat_match.h    scores, rounds and respawning
//     combat_events.h   what the view is told
#pragma once

#include <cadre/world.h>

#define COMBAT_NO_TEAM (-1)

/// Metres per second squared; a little brisker than the Earth's.
#define COMBAT_GRAVITY 12.0f

/// The `gravity_scale` at which a rigid body falls so, as text for a field's `.initial`.
#define COMBAT_GRAVITY_SCALE "1.2232416"

/// For a shape's `layers`. Bullets stop at every solid shape, whatever its layers.
typedef enum combat_layer {
    COMBAT_LAYER_CHARACTER = 1 << 0,
    COMBAT_LAYER_OBSTACLE = 1 << 1, ///< Gives cover: a barrel, a gun's tripod, a vehicle.
    COMBAT_LAYER_ITEM = 1 << 2,     ///< Small, and not solid.
    COMBAT_LAYER_CORPSE = 1 << 3,   ///< A limb of a ragdoll, which is not solid either.
    COMBAT_LAYER_VEHICLE = 1 << 4,  ///< An obstacle too, whose body soldiers neither push nor slow.
} combat_layer;

// Damage

/// A message. The receiver decides what it does; a soldier ignores his team mates'.
typedef struct combat_damage {
    float amount;
    cadre_entity attacker; ///< Who gets the credit; may be null or gone.
    int32_t team;          ///< The attacker's, or COMBAT_NO_TEAM to hurt everybody.
    cadre_vec3 origin;     ///< The muzzle, or the centre of the blast.
    cadre_vec3 point;      ///< Where it struck.
    bool blast;
} combat_damage;

static const cadre_field combat_damage_fields[] = {
    CADRE_FIELD(combat_damage, amount),
    CADRE_FIELD(combat_damage, attacker),
    CADRE_FIELD(combat_damage, team, .initial = "-1"),
    CADRE_FIELD(combat_damage, origin),
    CADRE_FIELD(combat_damage, point),
    CADRE_FIELD(combat_damage, blast),
};
static const cadre_layout combat_damage_message =
    CADRE_LAYOUT("damage", combat_damage, combat_damage_fields);

/// An enemy's bullet passed close to a target, at `point`. The amount is 0.
static const cadre_layout combat_near_miss_message =
    CADRE_LAYOUT("near_miss", combat_damage, combat_damage_fields);

/// Which way a blast throws what lies in the direction `away` from it: outwards, and up.
static inline cadre_vec3 combat_blast_direction(cadre_vec3 away) {
    return cadre_normalize(cadre_vec3_of(away.x, away.y + 0.7f, away.z));
}

// Targets

/// The tag of whatever can be seen, heard and fought. A dead soldier keeps it, but has no shape.
#define COMBAT_TARGET "target"

typedef struct combat_target {
    int32_t team; ///< 0, 1 or COMBAT_NO_TEAM. An empty vehicle has none.
    float health; ///< Alive while above 0.
    float max_health;
    float eye_height; ///< Above its position, in its present stance.
    float aim_height; ///< Where to shoot at it, likewise.
    cadre_vec3 velocity;
    /// How far off it can be heard now, in metres. A shot fades over about a second.
    float noise;
    cadre_entity attacker;    ///< Who last hit it or nearly did.
    cadre_vec3 attack_origin; ///< From where.
    float since_attacked;     ///< Seconds since then, up to COMBAT_LONG_AGO.
    float since_hurt;         ///< The same, counting hits alone.
} combat_target;

#define COMBAT_LONG_AGO 60.0f

static const cadre_field combat_target_fields[] = {
    CADRE_FIELD(combat_target, team),          CADRE_FIELD(combat_target, health),
    CADRE_FIELD(combat_target, max_health),    CADRE_FIELD(combat_target, eye_height),
    CADRE_FIELD(combat_target, aim_height),    CADRE_FIELD(combat_target, velocity),
    CADRE_FIELD(combat_target, noise),         CADRE_FIELD(combat_target, attacker),
    CADRE_FIELD(combat_target, attack_origin), CADRE_FIELD(combat_target, since_attacked),
    CADRE_FIELD(combat_target, since_hurt),
};
static const cadre_layout combat_target_layout =
    CADRE_LAYOUT("target", combat_target, combat_target_fields);

/// An entity that is gone reads as dead, and of no team.
static inline combat_target combat_target_of(const cadre_tick *tick, cadre_entity entity) {
    combat_target target = {.team = COMBAT_NO_TEAM,
                            .max_health = 100,
                            .eye_height = 1,
                            .aim_height = 0.5f,
                            .since_attacked = COMBAT_LONG_AGO,
                            .since_hurt = COMBAT_LONG_AGO};
    cadre_read(tick, entity, &combat_target_layout, &target);
    return target;
}

static inline bool combat_are_allies(int32_t team, int32_t other) {
    return team != COMBAT_NO_TEAM && team == other;
}

static inline bool combat_are_enemies(int32_t team, int32_t other) {
    return team != COMBAT_NO_TEAM && other != COMBAT_NO_TEAM && team != other;
}

/// The point this far above an entity, such as its eye.
static inline cadre_vec3 combat_above(const cadre_tick *tick, cadre_entity entity, float height) {
    return cadre_add(cadre_locate(tick, entity).position, cadre_vec3_of(0, height, 0));
}

// Hazards

/// The tag of whatever can become a place to run from: a grenade, a barrel, a speeding vehicle.
#define COMBAT_HAZARD "hazard"

typedef struct combat_hazard {
    float hazard_radius; ///< Around its position; 0 while it is harmless.
    float hazard_time;   ///< Seconds until it strikes.
    cadre_vec3 velocity;
} combat_hazard;

static const cadre_field combat_hazard_fields[] = {
    CADRE_FIELD(combat_hazard, hazard_radius),
    CADRE_FIELD(combat_hazard, hazard_time),
    CADRE_FIELD(combat_hazard, velocity),
};
static const cadre_layout combat_hazard_layout =
    CADRE_LAYOUT("hazard", combat_hazard, combat_hazard_fields);

static inline combat_hazard combat_hazard_of(const cadre_tick *tick, cadre_entity entity) {
    combat_hazard hazard = {0};
    cadre_read(tick, entity, &combat_hazard_layout, &hazard);
    return hazard;
}
