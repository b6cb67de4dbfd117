// What a fight tells the view. Hear these in a presenter, and read them with cadre_event_read: the
// soldier and the match already have Representations, which are the cameras.
//
// Events without a payload, at their source's position:
//
//     reload       a weapon starts to reload         pickup    a soldier has taken an item
//     throw        a soldier lets a grenade go       bounce    a loose item strikes something
//     mount        a soldier takes a seat            dismount  he leaves it
//     respawn      a soldier starts afresh           ignite    a barrel starts to burn
//     round_start  from the match
//
// A barrel burns, and a grenade is live, while its combat_hazard has a radius.
#pragma once

#include <cadre/combat.h>

/// From the weapon, at the muzzle. The drawn weapon is up to a tick behind that, so start a flash
/// or a tracer at cadre_shown_joint(source, muzzle_joint), moved by `muzzle_offset` in its axes.
typedef struct combat_shot {
    cadre_entity shooter;
    int32_t team;
    cadre_vec3 end;
    cadre_name report; ///< "rifle" or "machine_gun", or a mod's own.
    cadre_name muzzle_joint;
    cadre_vec3 muzzle_offset;
} combat_shot;

static const cadre_field combat_shot_fields[] = {
    CADRE_FIELD(combat_shot, shooter),      CADRE_FIELD(combat_shot, team),
    CADRE_FIELD(combat_shot, end),          CADRE_FIELD(combat_shot, report),
    CADRE_FIELD(combat_shot, muzzle_joint), CADRE_FIELD(combat_shot, muzzle_offset),
};
static const cadre_layout combat_shot_event = CADRE_LAYOUT("shot", combat_shot, combat_shot_fields);

/// From the weapon, where a bullet strikes anything but a character.
typedef struct combat_impact {
    cadre_vec3 normal;
    cadre_entity struck; ///< Null for the level.
} combat_impact;

static const cadre_field combat_impact_fields[] = {
    CADRE_FIELD(combat_impact, normal),
    CADRE_FIELD(combat_impact, struck),
};
static const cadre_layout combat_impact_event =
    CADRE_LAYOUT("impact", combat_impact, combat_impact_fields);

/// From whoever was hurt, at the wound: `hit` always, and `death` as well if it was his last.
typedef struct combat_hit {
    cadre_entity attacker; ///< May be null, or the victim himself.
    int32_t team;          ///< The victim's.
    float amount;
    cadre_vec3 origin; ///< Where it came from.
    bool blast, fatal;
} combat_hit;

static const cadre_field combat_hit_fields[] = {
    CADRE_FIELD(combat_hit, attacker), CADRE_FIELD(combat_hit, team),
    CADRE_FIELD(combat_hit, amount),   CADRE_FIELD(combat_hit, origin),
    CADRE_FIELD(combat_hit, blast),    CADRE_FIELD(combat_hit, fatal),
};
static const cadre_layout combat_hit_event = CADRE_LAYOUT("hit", combat_hit, combat_hit_fields);
static const cadre_layout combat_death_event = CADRE_LAYOUT("death", combat_hit, combat_hit_fields);

/// At the centre. A simple type may emit it with no payload.
typedef struct combat_explosion {
    float radius;
} combat_explosion;

static const cadre_field combat_explosion_fields[] = {CADRE_FIELD(combat_explosion, radius)};
static const cadre_layout combat_explosion_event =
    CADRE_LAYOUT("explosion", combat_explosion, combat_explosion_fields);

/// From a soldier, whenever a foot lands.
typedef struct combat_step {
    float speed; ///< Over the ground: about 1.5 crouching, and 5.5 running.
} combat_step;

static const cadre_field combat_step_fields[] = {CADRE_FIELD(combat_step, speed)};
static const cadre_layout combat_step_event = CADRE_LAYOUT("step", combat_step, combat_step_fields);

/// From the match.
typedef struct combat_round_end {
    int32_t winner; ///< COMBAT_NO_TEAM for a draw.
} combat_round_end;

static const cadre_field combat_round_end_fields[] = {CADRE_FIELD(combat_round_end, winner)};
static const cadre_layout combat_round_end_event =
    CADRE_LAYOUT("round_end", combat_round_end, combat_round_end_fields);
