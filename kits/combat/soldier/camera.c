// The soldier's Representation: his team's colour, and his player's camera. The camera sits on his
// line of sight, behind him, so the middle of the screen is exactly where the simulation shoots.
#include "soldier.h"

#include <cadre/scene.h>

#define CAMERA_RADIUS 0.2f // Holds the corners of the near plane.
#define CLOSEST 1.1f       // Metres that it stays behind him, unless a wall leaves less.
#define NEAR_PLANE 0.1f
#define EASING 10.0f // Per second.

/// How the camera frames him.
typedef struct framing {
    float distance, fov;
    float lift; ///< Above his line of sight, where he has nothing to aim.
} framing;

typedef struct sighting {
    combat_look look; ///< As in his Controller.
    float eye_height, shoulder;
} sighting;

typedef struct camera_state {
    bool synced, framed;
    cadre_asset level;
    float look_origin;
    sighting previous, current;
    framing wanted, eased;
    float clear_distance;
} camera_state;

static framing framing_for(const cadre_tick *tick, const soldier *body) {
    if (!is_alive(body)) {
        return (framing){5, 1, -0.3f};
    }
    if (body->riding && !is_gunner(body)) {
        return (framing){6.5f, 1.05f, 1.2f};
    }
    if (cadre_action_value(tick, &body->controller, "aim") > 0) {
        return (framing){2, 0.62f, 0};
    }
    return body->sprinting ? (framing){3.3f, 1.1f, 0} : (framing){3, 1, 0};
}

// Another soldier, just behind him, would fill the screen.
static float room_among_others(const cadre_tick *tick, cadre_entity entity, float distance) {
    const cadre_collision *collision = &((const soldier_context *)tick->self)->collision;
    combat_look look = combat_look_of(tick, entity);
    cadre_vec3 origin = combat_sight_origin(tick, entity, look.yaw);
    cadre_capsule ball = {origin, origin, 2 * CAMERA_RADIUS};
    cadre_filter others = {.layers = COMBAT_LAYER_CHARACTER, .ignore = entity};
    cadre_hit hit;
    bool crowded = collision->sweep(collision->self, tick, &others, &ball,
                                    cadre_scale(combat_direction(look), -distance), &hit) &&
                   !cadre_entity_is_null(hit.entity);
    return crowded ? cadre_max(hit.distance + CAMERA_RADIUS, CLOSEST) : distance;
}

static void sync(const cadre_scene *scene, cadre_representation *self, const cadre_tick *tick,
                 const cadre_batch *entity) {
    (void)scene;
    camera_state *state = self->state;
    const soldier *body = entity->states;
    self->tint = tint_of(body);
    self->hide_model = cadre_exists(tick, body->corpse);
    self->camera_players = body->controller.players;
    if (!self->camera_players) {
        return;
    }
    sighting now = {{cadre_action_value(tick, &body->controller, "look_yaw"),
                     cadre_action_value(tick, &body->controller, "look_pitch")},
                    body->eye_height,
                    body->shoulder};
    state->previous = state->synced ? state->current : now;
    state->current = now;
    state->synced = true;
    state->level = tick->level;
    state->look_origin = body->look_origin;
    state->wanted = framing_for(tick, body);
    if (!body->riding && (tick->players & self->camera_players)) {
        state->wanted.distance = room_among_others(tick, self->entity, state->wanted.distance);
    }
}

// The mouse as it is on this frame, ahead of the simulation; in a replay, the recorded look.
static combat_look look_now(const cadre_scene *scene, const camera_state *state) {
    combat_look from = state->previous.look;
    combat_look to = state->current.look;
    float yaw = from.yaw + cadre_wrap_angle(to.yaw - from.yaw) * scene->blend;
    float pitch = cadre_lerp(from.pitch, to.pitch, scene->blend);
    return (combat_look){state->look_origin + cadre_live_value(scene, "look_yaw", yaw),
                         cadre_live_value(scene, "look_pitch", pitch)};
}

static float room_along(const cadre_scene *scene, cadre_asset level, cadre_vec3 from,
                        cadre_vec3 motion) {
    const cadre_collision *collision = &((const soldier_context *)scene->self)->collision;
    cadre_capsule ball = {from, from, CAMERA_RADIUS};
    cadre_hit wall;
    return collision->sweep_level(collision->self, level, &ball, motion, &wall)
               ? wall.distance
               : cadre_length(motion);
}

static void aim(const cadre_scene *scene, cadre_representation *self, cadre_camera *camera) {
    camera_state *state = self->state;
    bool cut = !state->framed || cadre_snapped(scene, self->entity);
    float ease = cut ? 1 : 1 - 1 / (1 + EASING * scene->dt);
    state->framed = true;
    framing *eased = &state->eased;
    eased->distance = cadre_lerp(eased->distance, state->wanted.distance, ease);
    eased->fov = cadre_lerp(eased->fov, state->wanted.fov, ease);
    eased->lift = cadre_lerp(eased->lift, state->wanted.lift, ease);

    // Up from his chest, out to his shoulder and then back, each as far as the walls allow.
    combat_look look = look_now(scene, state);
    float eye = cadre_lerp(state->previous.eye_height, state->current.eye_height, scene->blend);
    float shoulder = cadre_lerp(state->previous.shoulder, state->current.shoulder, scene->blend);
    cadre_vec3 chest = cadre_add(self->transform.position, cadre_vec3_of(0, eye / 2, 0));
    cadre_vec3 out = cadre_add_scaled(cadre_vec3_of(0, eye / 2 + eased->lift, 0),
                                      combat_right_of(look.yaw), shoulder);
    cadre_vec3 pivot =
        cadre_add_scaled(chest, cadre_normalize(out), room_along(scene, state->level, chest, out));
    cadre_vec3 back = cadre_scale(combat_direction(look), -1);
    float room = room_along(scene, state->level, pivot, cadre_scale(back, eased->distance));
    // It jumps in front of a wall, and glides back out.
    state->clear_distance = cadre_min(cadre_lerp(state->clear_distance, room, ease), room);

    camera->position = cadre_add_scaled(pivot, back, state->clear_distance);
    camera->rotation = combat_camera_rotation(look);
    camera->fov = eased->fov;
    camera->near_plane = NEAR_PLANE;
}

const cadre_representation_vtable soldier_camera = {
    .size = sizeof(cadre_representation_vtable),
    .type = "soldier",
    .state_size = sizeof(camera_state),
    .sync = sync,
    .aim = aim,
};
