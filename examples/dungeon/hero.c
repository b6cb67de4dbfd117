// A hero walks, swings a hammer and drinks potions. One who dies wakes where the party came in.
#include "dungeon.h"

#define SPEED 5.5f
#define GRAVITY 20.0f

static const cadre_field blow_fields[] = {CADRE_FIELD(blow, damage, .min = 0, .max = 1000)};
const cadre_layout blow_message = CADRE_LAYOUT("blow", blow, blow_fields);

static const cadre_field fields[] = {
    CADRE_FIELD(hero, controller),
    CADRE_FIELD(hero, shape,
                .initial = "{form: capsule, centre: [0, 0.9, 0], half: [0.35, 0.9, 0.35]}"),
    CADRE_FIELD(hero, velocity),
    CADRE_FIELD(hero, grounded),
    CADRE_FIELD(hero, health, .initial = "100", .min = 1, .max = FULL_HEALTH),
    CADRE_FIELD(hero, swing),
    CADRE_FIELD(hero, stride),
};

static void walk(const cadre_tick *tick, hero *self, cadre_vec3 *position, cadre_quat *rotation) {
    cadre_vec3 stick = {cadre_action_value(tick, &self->controller, "move_x"), 0,
                        -cadre_action_value(tick, &self->controller, "move_y")};
    float push = cadre_length(stick);
    cadre_mover mover = {.position = *position, .grounded = self->grounded};
    mover.velocity = cadre_scale(stick, SPEED / cadre_max(push, 1));
    mover.velocity.y = self->velocity.y - GRAVITY * tick->dt;
    cadre_move(&((const dungeon *)tick->self)->collision, tick, &mover);
    *position = mover.position;
    self->velocity = mover.velocity;
    self->grounded = mover.grounded;
    self->stride = push > 0 ? cadre_wrap_angle(self->stride + 13 * tick->dt) : 0;
    if (push > 0) {
        *rotation = cadre_quat_slerp(*rotation, cadre_quat_facing(stick), 0.7f);
    }
}

static void strike(const cadre_tick *tick, cadre_vec3 position, cadre_quat rotation) {
    cadre_vec3 head = cadre_add(position, cadre_rotate(rotation, (cadre_vec3){0, 0.7f, 0.8f}));
    cadre_query near = {.tag = cadre_name_of("foe"), .centre = head, .radius = 1.1f};
    cadre_entity foes[16];
    uint32_t count = cadre_search(tick, near, foes, CADRE_COUNT(foes));
    for (uint32_t i = 0; i < count; i++) {
        cadre_send(tick, foes[i], &blow_message, &(blow){1});
    }
}

static void wake_at_entrance(const cadre_tick *tick, cadre_entity id, hero *self,
                             cadre_vec3 *position) {
    *position = party_entrance(tick);
    self->velocity = (cadre_vec3){0};
    cadre_snap(tick, id);
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        hero *self = (hero *)batch->states + i;
        const cadre_controller *input = &self->controller;
        walk(tick, self, &batch->positions[i], &batch->rotations[i]);
        self->swing = cadre_max(self->swing - tick->dt, 0);
        if (self->swing == 0 && (cadre_action_value(tick, input, "strike") > 0 ||
                                 cadre_action_presses(tick, input, "strike"))) {
            self->swing = SWING_TIME;
            strike(tick, batch->positions[i], batch->rotations[i]);
        }
        if (cadre_action_presses(tick, input, "drink") && self->health < FULL_HEALTH &&
            use_thing(tick, batch->ids[i], POTION)) {
            self->health = FULL_HEALTH;
        }
        if (self->health <= 0 || batch->positions[i].y < -8) {
            self->health = FULL_HEALTH;
            ((const dungeon *)tick->self)->tables.remove(tick, &bag_table, batch->ids[i], COINS);
            cadre_count(tick, "deaths", 1);
            wake_at_entrance(tick, batch->ids[i], self, &batch->positions[i]);
        }
    }
}

static void suffer(const cadre_tick *tick, const cadre_message *message) {
    hero *self = message->state;
    int32_t damage = ((const blow *)message->payload)->damage;
    self->health = self->health > damage ? self->health - damage : 0;
    cadre_emit(tick, message->entity, "bitten");
}

static void arrive(const cadre_tick *tick, const cadre_message *message) {
    wake_at_entrance(tick, message->entity, message->state, message->batch->positions);
}

void pose_walker(cadre_pose *pose, float stride, float swing) {
    const cadre_vec3 across = {1, 0, 0};
    float step = 0.7f * cadre_sin(stride);
    float twist = swing > 0 ? 1.3f * cadre_sin(CADRE_TAU * (swing / SWING_TIME - 0.6f)) : step / 3;
    cadre_pose_add_turn(pose, cadre_name_of("left_leg"), cadre_quat_about(across, step));
    cadre_pose_add_turn(pose, cadre_name_of("right_leg"), cadre_quat_about(across, -step));
    cadre_pose_add_turn(pose, cadre_name_of("body"), cadre_quat_about(UP, twist));
}

static void pose(const cadre_tick *tick, const void *state, cadre_pose *result) {
    (void)tick;
    pose_walker(result, ((const hero *)state)->stride, ((const hero *)state)->swing);
}

const cadre_entity_vtable hero_type = {
    CADRE_ENTITY_TYPE(hero, fields),
    .doc = "A player's knight",
    .tags = CADRE_NAMES(CADRE_PERSISTENT),
    .update = update,
    .handlers = CADRE_HANDLERS({&blow_message, suffer}, {&cadre_level_entered, arrive}),
    .pose = pose,
};
