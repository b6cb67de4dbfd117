// The soldier's state, and what the files of this plugin call in each other.
#pragma once

#include <cadre/animation.h>
#include <cadre/assets.h>
#include <cadre/collision.h>
#include <cadre/combat_control.h>
#include <cadre/combat_events.h>
#include <cadre/combat_match.h>
#include <cadre/combat_use.h>
#include <cadre/combat_weapon.h>
#include <cadre/physics.h>
#include <cadre/plugin.h>

#define MOST_HIDDEN 6
#define MOST_RAGDOLLS 64

typedef struct soldier_context {
    cadre_collision collision;
    cadre_animation animation;
    cadre_assets assets;
} soldier_context;

/// A looping clip in which he covers ground.
typedef struct gait {
    cadre_name clip;
    float speed;
    float duration;
} gait;

/// Where an item rides on him.
typedef struct grip {
    cadre_name joint;
    cadre_vec3 position;
    cadre_quat rotation;
} grip;

/// The joints that a ragdoll moves on one side of him.
typedef struct side_joints {
    cadre_name upper_arm, forearm, hand, thigh, shin, foot;
} side_joints;

/// All that depends on his model, so that a game file can change the model.
typedef struct soldier_art {
    cadre_name idle, crouch, aim, fire, reload, throw_grenade, fall, sit, man_gun;
    gait walk, run, crouch_walk;
    cadre_name spine, chest, hips, head;
    side_joints left, right;
    float aim_twist;
    grip hand, off_hand, back;
    CADRE_LIST_OF(cadre_name, MOST_HIDDEN) hidden;
} soldier_art;

/// The numbers that his pose is made from. A weight runs from 0 to 1.
typedef struct soldier_motion {
    double clock;
    float phase;
    bool backwards;
    float moving, running, crouching, aiming;
    float twist, pitch;
    cadre_name gesture;
    float gesture_time, gesture_left;
    cadre_track whole_body;
} soldier_motion;

/// soldier_fields.c says what each member means.
typedef struct soldier {
    int32_t team;
    float max_health, healing, healing_delay, respawn_delay, shield_time;
    float walk_speed, run_speed, aim_speed, crouch_speed, acceleration;
    float radius, height, crouch_height, shoulder_width;
    cadre_name weapon_prefab, grenade_prefab;
    uint32_t grenades_issued, most_ragdolls;
    float corpse_time;
    cadre_asset team_models[COMBAT_TEAMS];
    cadre_vec4 team_tints[COMBAT_TEAMS];
    soldier_art art;

    cadre_controller controller;
    cadre_shape shape;
    cadre_rigid rigid;
    cadre_foothold foothold;
    cadre_vec3 velocity;
    bool grounded, crouched, sprinting;
    float facing, look_origin, eye_height, aim_height, shoulder;
    bool riding;
    uint8_t posture;
    cadre_vec3 exit;

    float health, respawn_in, shielded;
    cadre_entity corpse;
    uint32_t kills, deaths;
    float noise;
    cadre_entity attacker;
    cadre_vec3 attack_origin;
    float since_attacked, since_hurt;

    cadre_entity weapon, carried, grenade;
    uint32_t grenades;
    float unsteadiness, throw_in, weapon_up_for;
    soldier_motion motion;
} soldier;

/// One soldier during one callback.
typedef struct actor {
    const cadre_tick *tick;
    const soldier_context *context;
    cadre_entity id;
    soldier *self;
    cadre_vec3 *position;
    cadre_quat *rotation;
    cadre_vec3 scale;
    cadre_asset model;
} actor;

/// What his Controller asks of him in this tick.
typedef struct intent {
    combat_look look;
    cadre_vec3 move; ///< In the world; at most 1 long.
    bool fire, aim, run, crouch, use, grenade, reload, drop;
} intent;

static inline actor actor_in(const cadre_tick *tick, const cadre_batch *batch, uint32_t i) {
    soldier *soldiers = batch->states;
    return (actor){tick,
                   tick->self,
                   batch->ids[i],
                   &soldiers[i],
                   &batch->positions[i],
                   &batch->rotations[i],
                   batch->scales[i],
                   batch->models[i]};
}

static inline bool is_alive(const soldier *self) {
    return self->health > 0;
}

static inline bool is_gunner(const soldier *self) {
    return self->riding && self->posture == COMBAT_POSTURE_GUNNER;
}

static inline cadre_vec4 tint_of(const soldier *self) {
    bool tinted =
        self->team >= 0 && self->team < COMBAT_TEAMS && self->team_tints[self->team].w > 0;
    return tinted ? self->team_tints[self->team] : (cadre_vec4){1, 1, 1, 1};
}

static inline cadre_name name_or(cadre_name given, const char *usual) {
    return given.hash ? given : cadre_name_of(usual);
}

extern const cadre_entity_vtable soldier_type;
extern const cadre_representation_vtable soldier_camera;

// soldier.c
void soldier_spawn(const cadre_tick *tick, const cadre_batch *batch);
void soldier_update(const cadre_tick *tick, const cadre_batch *batch);
void soldier_destroy(const cadre_tick *tick, const cadre_batch *batch);

// movement.c
void movement_walk(const actor *me, const intent *wish);
void movement_ride(const actor *me);
void movement_leave_seat(const actor *me);
void movement_place_sight(const actor *me, float yaw);
void movement_fit_shape(const actor *me);
void movement_take_seat(const cadre_tick *tick, const cadre_message *message);

// arms.c
void arms_issue(const actor *me);
void arms_handle(const actor *me, const intent *wish);
void arms_hold(const actor *me);
void arms_let_go(const actor *me);
void arms_take_item(const cadre_tick *tick, const cadre_message *message);
void arms_feel_recoil(const cadre_tick *tick, const cadre_message *message);

// life.c
void life_begin(const actor *me, float yaw);
void life_update(const actor *me);
void life_die(const actor *me, combat_hit cause);
void life_take_damage(const cadre_tick *tick, const cadre_message *message);
void life_notice_fire(const cadre_tick *tick, const cadre_message *message);
void life_count_kill(const cadre_tick *tick, const cadre_message *message);
void life_deploy(const cadre_tick *tick, const cadre_message *message);

// corpse.c
cadre_entity corpse_leave(const actor *me, const combat_hit *cause);

// motion.c
void motion_measure_gaits(const soldier_context *context, soldier_art *art, cadre_asset model);
void motion_update(const actor *me, const intent *wish);
void motion_gesture(soldier *self, cadre_name clip, float seconds);
void motion_pose(const cadre_tick *tick, const void *state, cadre_pose *pose);
