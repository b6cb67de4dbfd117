// The actions of a fighter, and how anybody who fills its Controller looks and moves with them.
//
//     move_x, move_y        to the right of the look and along it; together at most 1 long
//     look_yaw, look_pitch  absolute angles; the yaw counts from the entity's `look_origin`
//     fire                  a press is one shot, and holding it keeps firing
//     aim                   held: slower and steadier
//     run                   held: faster, unless aiming, firing or crouching
//     crouch                held
//     use                   a press uses the nearest usable thing, or leaves a seat
//     grenade               a press throws one, along the look COMBAT_THROW_DELAY later
//     reload, drop          a press each; an empty weapon reloads by itself
#pragma once

#include <cadre/combat.h>

/// A grenade leaves the hand at this speed, this far above the look, this long after the press.
#define COMBAT_THROW_SPEED 17.0f
#define COMBAT_THROW_LOFT 0.25f
#define COMBAT_THROW_DELAY 0.4f

/// The fields that relate an entity's look actions to the world. One without them looks from its
/// position, with a yaw that counts from +Z.
typedef struct combat_sight {
    /// The world's yaw where look_yaw is 0. Nothing can turn a player's mouse, so to face him the
    /// right way after a respawn, the entity changes this.
    float look_origin;
    float eye_height;
    /// The line of sight, on which the camera and the crosshair lie, starts this far to the right
    /// of the eye. Shots go from the muzzle to whatever that line meets.
    float shoulder;
} combat_sight;

static const cadre_field combat_sight_fields[] = {
    CADRE_FIELD(combat_sight, look_origin),
    CADRE_FIELD(combat_sight, eye_height),
    CADRE_FIELD(combat_sight, shoulder),
};
static const cadre_layout combat_sight_layout =
    CADRE_LAYOUT("sight", combat_sight, combat_sight_fields);

static inline combat_sight combat_sight_of(const cadre_tick *tick, cadre_entity entity) {
    combat_sight sight = {0};
    cadre_read(tick, entity, &combat_sight_layout, &sight);
    return sight;
}

/// In the world: a yaw of 0 is +Z and a quarter turn is +X, and a positive pitch is up.
typedef struct combat_look {
    float yaw, pitch;
} combat_look;

static inline cadre_vec3 combat_direction(combat_look look) {
    cadre_vec2 yaw = cadre_sin_cos(look.yaw);
    cadre_vec2 pitch = cadre_sin_cos(look.pitch);
    return cadre_vec3_of(yaw.x * pitch.y, pitch.x, yaw.y * pitch.y);
}

static inline combat_look combat_look_along(cadre_vec3 direction) {
    float level = sqrtf(direction.x * direction.x + direction.z * direction.z);
    return (combat_look){cadre_atan2(direction.x, direction.z), cadre_atan2(direction.y, level)};
}

/// The yaw of the way that a model faces.
static inline float combat_yaw_of(cadre_quat rotation) {
    cadre_vec3 ahead = cadre_rotate(rotation, cadre_vec3_of(0, 0, 1));
    return cadre_atan2(ahead.x, ahead.z);
}

/// A camera looks along its -Z, so it turns the other way.
static inline cadre_quat combat_camera_rotation(combat_look look) {
    return cadre_quat_yaw_pitch(look.yaw + CADRE_PI, -look.pitch);
}

static inline cadre_vec3 combat_right_of(float yaw) {
    cadre_vec2 turn = cadre_sin_cos(yaw);
    return cadre_vec3_of(-turn.y, 0, turn.x);
}

/// Where an entity's Controller has it look now.
static inline combat_look combat_look_of(const cadre_tick *tick, cadre_entity entity) {
    const cadre_controller *controller = cadre_controller_of(tick, entity);
    float yaw = cadre_action_value(tick, controller, "look_yaw");
    return (combat_look){cadre_wrap_angle(combat_sight_of(tick, entity).look_origin + yaw),
                         cadre_action_value(tick, controller, "look_pitch")};
}

/// Where its line of sight starts when it looks along `yaw`. Test a line of fire from here.
static inline cadre_vec3 combat_sight_origin(const cadre_tick *tick, cadre_entity entity,
                                             float yaw) {
    combat_sight sight = combat_sight_of(tick, entity);
    return cadre_add_scaled(combat_above(tick, entity, sight.eye_height), combat_right_of(yaw),
                            sight.shoulder);
}

/// The look that puts its crosshair on a point.
static inline combat_look combat_look_at(const cadre_tick *tick, cadre_entity entity,
                                         cadre_vec3 point) {
    combat_sight sight = combat_sight_of(tick, entity);
    cadre_vec3 span = cadre_sub(point, combat_above(tick, entity, sight.eye_height));
    float squared = span.x * span.x + span.z * span.z - sight.shoulder * sight.shoulder;
    float ahead = sqrtf(cadre_max(squared, 0.01f));
    return (combat_look){
        cadre_wrap_angle(cadre_atan2(span.x, span.z) + cadre_atan2(sight.shoulder, ahead)),
        cadre_atan2(span.y, ahead)};
}

/// The look with which its grenade first lands on a point, by the flatter of the two arcs; it then
/// bounces on by a few metres. False, with the longest throw, if the point is out of range.
static inline bool combat_look_to_throw(const cadre_tick *tick, cadre_entity entity,
                                        cadre_vec3 point, combat_look *look) {
    cadre_vec3 eye = combat_above(tick, entity, combat_sight_of(tick, entity).eye_height);
    cadre_vec3 span = cadre_sub(point, eye);
    float squared = span.x * span.x + span.z * span.z;
    float reach = COMBAT_THROW_SPEED * COMBAT_THROW_SPEED / COMBAT_GRAVITY;
    float slack = reach * reach - squared - 2 * span.y * reach;
    float angle = slack < 0 ? CADRE_PI / 4 : cadre_atan2(reach - sqrtf(slack), sqrtf(squared));
    *look = (combat_look){cadre_atan2(span.x, span.z), angle - COMBAT_THROW_LOFT};
    return slack >= 0;
}

// For the AI. Each does nothing while a player drives the entity.

static inline void combat_drive_look(const cadre_tick *tick, cadre_entity entity,
                                     combat_look look) {
    cadre_controller *controller = cadre_drive(tick, entity);
    float origin = combat_sight_of(tick, entity).look_origin;
    cadre_action_set(tick, controller, "look_yaw", look.yaw - origin);
    cadre_action_set(tick, controller, "look_pitch", look.pitch);
}

/// Moves along a level direction in the world, whose length up to 1 is the share of full speed.
/// Set the look first.
static inline void combat_drive_move(const cadre_tick *tick, cadre_entity entity,
                                     cadre_vec3 direction) {
    cadre_controller *controller = cadre_drive(tick, entity);
    cadre_vec3 right = combat_right_of(combat_look_of(tick, entity).yaw);
    cadre_vec3 ahead = cadre_vec3_of(right.z, 0, -right.x);
    cadre_action_set(tick, controller, "move_x", cadre_dot(direction, right));
    cadre_action_set(tick, controller, "move_y", cadre_dot(direction, ahead));
}

/// One press of a button, which is then up again.
static inline void combat_drive_tap(const cadre_tick *tick, cadre_entity entity,
                                    const char *action) {
    cadre_controller *controller = cadre_drive(tick, entity);
    cadre_action_set(tick, controller, action, 0);
    cadre_action_set(tick, controller, action, 1);
    cadre_action_set(tick, controller, action, 0);
}
