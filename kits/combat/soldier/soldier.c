// A soldier's tick, from top to bottom. He reads nothing but his Controller, so he cannot tell a
// player from the AI.
#include "soldier.h"

static bool is_held(const actor *me, const char *action) {
    return cadre_action_value(me->tick, &me->self->controller, action) > 0;
}

static bool was_pressed(const actor *me, const char *action) {
    return cadre_action_presses(me->tick, &me->self->controller, action) > 0;
}

static intent read_controller(const actor *me) {
    const cadre_controller *controller = &me->self->controller;
    float yaw = me->self->look_origin + cadre_action_value(me->tick, controller, "look_yaw");
    combat_look look = {cadre_wrap_angle(yaw),
                        cadre_action_value(me->tick, controller, "look_pitch")};
    if (!is_alive(me->self)) {
        return (intent){.look = look};
    }
    cadre_vec3 stick = cadre_vec3_of(-cadre_action_value(me->tick, controller, "move_x"), 0,
                                     cadre_action_value(me->tick, controller, "move_y"));
    stick = cadre_scale(stick, 1 / cadre_max(cadre_length(stick), 1));
    return (intent){
        .look = look,
        .move = cadre_rotate(cadre_quat_yaw_pitch(look.yaw, 0), stick),
        // A tap between two ticks is up again by now, but it was counted.
        .fire = is_held(me, "fire") || was_pressed(me, "fire"),
        .aim = is_held(me, "aim"),
        .run = is_held(me, "run"),
        .crouch = is_held(me, "crouch"),
        .use = was_pressed(me, "use"),
        .grenade = was_pressed(me, "grenade"),
        .reload = was_pressed(me, "reload"),
        .drop = was_pressed(me, "drop"),
    };
}

static void update_one(const actor *me) {
    soldier *self = me->self;
    intent wish = read_controller(me);
    bool thrown_off = cadre_entity_is_null(cadre_updater_of(me->tick, me->id));
    if (self->riding && (wish.use || thrown_off)) {
        movement_leave_seat(me);
    } else if (wish.use) {
        cadre_send(me->tick, combat_nearest_usable(me->tick, me->id), &combat_use_message,
                   &(combat_use){me->id});
    }

    if (self->riding) {
        movement_ride(me);
    } else {
        movement_walk(me, &wish);
    }
    if (is_alive(self)) {
        movement_place_sight(me, wish.look.yaw);
        arms_handle(me, &wish);
    }
    life_update(me);
    movement_fit_shape(me);
    motion_update(me, &wish);
}

void soldier_update(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        actor me = actor_in(tick, batch, i);
        update_one(&me);
    }
}

void soldier_spawn(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        actor me = actor_in(tick, batch, i);
        soldier *self = me.self;
        if (self->team >= 0 && self->team < COMBAT_TEAMS && self->team_models[self->team].hash) {
            batch->models[i] = self->team_models[self->team];
        }
        if (me.scale.x <= 0 || me.scale.y <= 0) {
            cadre_reject(tick, me.id, "scale", "a soldier's scale must be above 0");
        }
        motion_measure_gaits(me.context, &self->art, batch->models[i]);
        float given_health = self->health;
        life_begin(&me, combat_yaw_of(*me.rotation));
        self->health = given_health > 0 ? given_health : self->health;
    }
}

void soldier_destroy(const cadre_tick *tick, const cadre_batch *batch) {
    const soldier *soldiers = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        cadre_destroy(tick, soldiers[i].carried);
        cadre_destroy(tick, soldiers[i].grenade);
    }
}
