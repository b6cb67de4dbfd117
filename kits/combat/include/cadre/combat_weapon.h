// Guns and grenades: what their holders tell them, what anybody may read of them, and the interface
// with which any type shoots or explodes.
#pragma once

#include <cadre/combat.h>

/// Tags.
#define COMBAT_WEAPON "weapon"   ///< Has a combat_gun called `gun`, and handles trigger and reload.
#define COMBAT_GRENADE "grenade" ///< Handles throw.

/// The part of a weapon's state that shoots. Declare it with
/// CADRE_FIELD(type, gun, .layout = &combat_gun_layout).
typedef struct combat_gun {
    float damage, range, interval, spread, bloom_per_shot, reload_time, loudness;
    uint32_t magazine;
    cadre_name report;
    cadre_name muzzle_joint;
    cadre_vec3 muzzle_offset;

    uint32_t ammunition;
    float reloading, cooldown, bloom;
} combat_gun;

static const cadre_field combat_gun_fields[] = {
    CADRE_FIELD(combat_gun, damage, .initial = "20", .doc = "Of one bullet"),
    CADRE_FIELD(combat_gun, range, .initial = "90", .doc = "Metres", .min = 1, .max = 2000),
    CADRE_FIELD(combat_gun, interval, .initial = "0.133", .doc = "Seconds between shots",
                .min = 0.01, .max = 60),
    CADRE_FIELD(combat_gun, spread, .initial = "0.008",
                .doc = "Radians that a steady shooter's bullet may stray"),
    CADRE_FIELD(combat_gun, bloom_per_shot, .initial = "0.006",
                .doc = "Spread that a shot adds for a moment"),
    CADRE_FIELD(combat_gun, reload_time, .initial = "1.6", .doc = "Seconds"),
    CADRE_FIELD(combat_gun, loudness, .initial = "45", .doc = "Metres at which a shot is heard"),
    CADRE_FIELD(combat_gun, magazine, .initial = "30",
                .doc = "Rounds between reloads; magazines never run out", .min = 1, .max = 100000),
    CADRE_FIELD(combat_gun, report, .initial = "rifle", .doc = "What a shot sounds like"),
    CADRE_FIELD(combat_gun, muzzle_joint, .initial = "muzzle", .refers_to = CADRE_REFERS_TO_JOINT,
                .doc = "The node that bullets leave; empty for the model's origin"),
    CADRE_FIELD(combat_gun, muzzle_offset, .doc = "Metres from that node"),
    CADRE_FIELD(combat_gun, ammunition, .doc = "Rounds left in the magazine"),
    CADRE_FIELD(combat_gun, reloading, .doc = "Seconds until it is full; 0 unless reloading"),
    CADRE_FIELD(combat_gun, cooldown, .doc = "Seconds until it can fire"),
    CADRE_FIELD(combat_gun, bloom, .doc = "Spread that recent shots have added"),
};
static const cadre_layout combat_gun_layout = CADRE_LAYOUT("gun", combat_gun, combat_gun_fields);

/// All zero for what is no weapon.
static inline combat_gun combat_gun_of(const cadre_tick *tick, cadre_entity weapon) {
    typedef struct {
        combat_gun gun;
    } armed;
    static const cadre_field fields[] = {CADRE_FIELD(armed, gun, .layout = &combat_gun_layout)};
    static const cadre_layout layout = CADRE_LAYOUT("armed", armed, fields);
    armed values = {0};
    cadre_read(tick, weapon, &layout, &values);
    return values.gun;
}

/// What a fighter has to fight with.
typedef struct combat_arms {
    cadre_entity weapon; ///< What `fire` fires now: the one in his hand, or the gun that he mans.
    uint32_t grenades;
    float unsteadiness; ///< Multiplies the spread: 1 when he stands still and aims.
} combat_arms;

static const cadre_field combat_arms_fields[] = {
    CADRE_FIELD(combat_arms, weapon),
    CADRE_FIELD(combat_arms, grenades),
    CADRE_FIELD(combat_arms, unsteadiness),
};
static const cadre_layout combat_arms_layout =
    CADRE_LAYOUT("arms", combat_arms, combat_arms_fields);

static inline combat_arms combat_arms_of(const cadre_tick *tick, cadre_entity entity) {
    combat_arms arms = {.unsteadiness = 1};
    cadre_read(tick, entity, &combat_arms_layout, &arms);
    return arms;
}

/// Radians that the next bullet may stray from the crosshair.
static inline float combat_spread(const combat_gun *gun, float unsteadiness) {
    return gun->spread * unsteadiness + gun->bloom;
}

// Messages

/// To a weapon: `trigger` in every tick in which its holder wants to fire, and `reload`.
typedef struct combat_handling {
    cadre_entity holder;
} combat_handling;

static const cadre_field combat_handling_fields[] = {CADRE_FIELD(combat_handling, holder)};
static const cadre_layout combat_trigger_message =
    CADRE_LAYOUT("trigger", combat_handling, combat_handling_fields);
static const cadre_layout combat_reload_message =
    CADRE_LAYOUT("reload", combat_handling, combat_handling_fields);

/// To the holder, when his weapon has fired.
typedef struct combat_recoil {
    float loudness;
} combat_recoil;

static const cadre_field combat_recoil_fields[] = {CADRE_FIELD(combat_recoil, loudness)};
static const cadre_layout combat_recoil_message =
    CADRE_LAYOUT("recoil", combat_recoil, combat_recoil_fields);

/// To a grenade: lights its fuse and lets it fly.
typedef struct combat_throw {
    cadre_entity thrower;
    cadre_vec3 velocity;
} combat_throw;

static const cadre_field combat_throw_fields[] = {
    CADRE_FIELD(combat_throw, thrower),
    CADRE_FIELD(combat_throw, velocity),
};
static const cadre_layout combat_throw_message =
    CADRE_LAYOUT("throw", combat_throw, combat_throw_fields);

// The interface, which the `weapons` plugin provides

#define COMBAT_BALLISTICS "combat.ballistics/1"

typedef struct combat_blast {
    cadre_entity source; ///< What explodes. It is neither hurt nor cover.
    cadre_entity attacker;
    int32_t team; ///< As in combat_damage.
    cadre_vec3 centre;
    float radius;
    float damage; ///< At the centre, falling evenly to nothing at the radius.
} combat_blast;

/// [all in the update or commit phase, and not in a parallel update]
typedef struct combat_ballistics {
    uint32_t size;
    void *self;

    /// Advances a gun's cooling and reloading by a tick. Call it from the weapon's update.
    void (*tend)(void *self, const cadre_tick *tick, cadre_entity weapon, combat_gun *gun);

    /// Starts to reload, unless it is full or has started.
    void (*reload)(void *self, const cadre_tick *tick, cadre_entity weapon, combat_gun *gun);

    /// Fires, if it is ready, from its muzzle at what is under the holder's crosshair. Bullets pass
    /// through his team mates and through all that he is attached to.
    void (*fire)(void *self, const cadre_tick *tick, cadre_entity weapon, combat_gun *gun,
                 cadre_entity holder);

    /// Damages every shape in the radius, less as less of it is in sight of the centre.
    void (*explode)(void *self, const cadre_tick *tick, const combat_blast *blast);
} combat_ballistics;
