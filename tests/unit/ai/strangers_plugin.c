// Types that the AI has never heard of: a robot for it to drive, and a jeep to meet.
#include <cadre/combat_control.h>
#include <cadre/combat_use.h>
#include <cadre/plugin.h>

typedef struct robot {
    cadre_controller controller;
    int32_t team;
    float health, eye_height;
} robot;

static const cadre_field robot_fields[] = {
    CADRE_FIELD(robot, controller),
    CADRE_FIELD(robot, team),
    CADRE_FIELD(robot, health, .initial = "100"),
    CADRE_FIELD(robot, eye_height, .initial = "1.5"),
};

// It glides through anything, and its zap is only counted, if it is aimed at a target.
static void update_robots(const cadre_tick *tick, const cadre_batch *batch) {
    const robot *robots = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        const cadre_controller *controller = &robots[i].controller;
        combat_look look = combat_look_of(tick, batch->ids[i]);
        cadre_vec3 move = cadre_add_scaled(
            cadre_scale(combat_right_of(look.yaw), cadre_action_value(tick, controller, "move_x")),
            combat_direction((combat_look){look.yaw, 0}),
            cadre_action_value(tick, controller, "move_y"));
        batch->positions[i] = cadre_add_scaled(batch->positions[i], move, 4 * tick->dt);
        cadre_ray zap = {combat_sight_origin(tick, batch->ids[i], look.yaw), combat_direction(look),
                         50};
        cadre_hit hit;
        if (cadre_action_value(tick, controller, "fire") > 0) {
            cadre_query query = {.tag = cadre_name_of(COMBAT_TARGET)};
            cadre_count(tick, "zaps", cadre_search_ray(tick, query, zap, &hit, 1));
        }
    }
}

static const cadre_entity_vtable robot_type = {CADRE_ENTITY_TYPE(robot, robot_fields),
                                               .update = update_robots};

typedef struct jeep {
    cadre_shape shape;
    int32_t team;
    float health;
    cadre_vec3 velocity;
    cadre_entity driver;
} jeep;

static const cadre_field jeep_fields[] = {
    CADRE_FIELD(jeep, shape,
                .initial = "{form: box, solid: true, blocks_paths: true, layers: 2, "
                           "centre: [0, 0.6, 0], half: [1, 0.6, 2]}"),
    CADRE_FIELD(jeep, team, .initial = "-1"),
    CADRE_FIELD(jeep, health, .initial = "1000"),
    CADRE_FIELD(jeep, velocity),
    CADRE_FIELD(jeep, driver),
};

// It is on the side of whoever drives it.
static void update_jeeps(const cadre_tick *tick, const cadre_batch *batch) {
    jeep *jeeps = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        jeep *self = &jeeps[i];
        bool driven = combat_rides(tick, self->driver, batch->ids[i]);
        self->team = driven ? combat_target_of(tick, self->driver).team : COMBAT_NO_TEAM;
        batch->positions[i] = cadre_add_scaled(batch->positions[i], self->velocity, tick->dt);
    }
}

static void seat_driver(const cadre_tick *tick, const cadre_message *message) {
    cadre_entity user = ((const combat_use *)message->payload)->user;
    combat_seat seat = {COMBAT_POSTURE_SITTING, {0, 0, -3}};
    if (combat_seat_rider(tick, user, (cadre_attachment){.parent = message->entity}, seat)) {
        ((jeep *)message->state)->driver = user;
    }
}

static void damage_jeep(const cadre_tick *tick, const cadre_message *message) {
    (void)tick;
    ((jeep *)message->state)->health -= ((const combat_damage *)message->payload)->amount;
}

static const cadre_entity_vtable jeep_type = {
    CADRE_ENTITY_TYPE(jeep, jeep_fields), .tags = CADRE_NAMES(COMBAT_TARGET),
    .update = update_jeeps,
    .handlers =
        CADRE_HANDLERS({&combat_damage_message, damage_jeep}, {&combat_use_message, seat_driver})};

CADRE_PLUGIN("strangers", "1.0.0", .entity_types = CADRE_LIST(&robot_type, &jeep_type))
