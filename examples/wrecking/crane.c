// The crane's tracks. The cab, the boom and the ball are plain bodies that hang from them by
// joints, and the player's controls go to those joints' motors.
#include "wrecking.h"

#include <cadre/camera.h>
#include <cadre/scene.h>

#define TOP_SPEED 7.0f
#define ACCELERATION 9.0f
#define TURN_SPEED 0.8f

typedef struct crane {
    cadre_controller controller;
    cadre_shape shape;
    cadre_rigid rigid;
    cadre_entity turntable, elbow, pulley, ball;
} crane;

static const cadre_field fields[] = {
    CADRE_FIELD(crane, controller, .initial = "{players: 1}"),
    CADRE_FIELD(crane, shape, .initial = "{form: box, half: [2, 0.6, 2.8], solid: true}"),
    CADRE_RIGID_FIELD(crane, rigid, .initial = "{mass: 30000, friction: 0, upright: true}"),
    CADRE_FIELD(crane, turntable, .doc = "The hinge on which the cab swings"),
    CADRE_FIELD(crane, elbow, .doc = "The hinge on which the boom lifts"),
    CADRE_FIELD(crane, pulley, .doc = "The cable is drawn from here to the ball"),
    CADRE_FIELD(crane, ball),
};

// The tracks have no friction of their own, so this is their grip as well as their engine.
static void drive(const cadre_tick *tick, crane *self, cadre_quat rotation) {
    float throttle = cadre_action_value(tick, &self->controller, "drive");
    cadre_vec3 wanted = cadre_rotate(rotation, cadre_vec3_of(0, 0, throttle * TOP_SPEED));
    cadre_vec3 *velocity = &self->rigid.velocity;
    velocity->x = cadre_approach(velocity->x, wanted.x, ACCELERATION * tick->dt);
    velocity->z = cadre_approach(velocity->z, wanted.z, ACCELERATION * tick->dt);
    self->rigid.spin.y = -TURN_SPEED * cadre_action_value(tick, &self->controller, "steer");
}

static void work_boom(const cadre_tick *tick, const crane *self) {
    float swing = cadre_action_value(tick, &self->controller, "swing");
    float lift = cadre_action_value(tick, &self->controller, "lift");
    cadre_send(tick, self->turntable, &cadre_joint_drive_message,
               &(cadre_joint_drive){.motor_speed = -0.55f * swing, .motor_force = 5e5f});
    cadre_send(tick, self->elbow, &cadre_joint_drive_message,
               &(cadre_joint_drive){.motor_speed = -0.3f * lift, .motor_force = 3e6f});
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        crane *self = (crane *)batch->states + i;
        drive(tick, self, batch->rotations[i]);
        work_boom(tick, self);
    }
}

const cadre_entity_vtable crane_type = {
    CADRE_ENTITY_TYPE(crane, fields),
    .doc = "The tracks of the crane, and its controls",
    .update = update,
};

// Its Representation, which is also the camera

typedef struct crane_copy {
    cadre_entity pulley, ball;
    cadre_vec3 half;
} crane_copy;

static void sync(const cadre_scene *scene, cadre_representation *self, const cadre_tick *tick,
                 const cadre_batch *entity) {
    (void)tick;
    const wrecking_context *context = scene->self;
    const crane *state = entity->states;
    *(crane_copy *)self->state = (crane_copy){state->pulley, state->ball, state->shape.half};
    self->camera_players = UINT32_MAX;
    self->reach = 25;
    float effort = cadre_length(state->rigid.velocity) / TOP_SPEED;
    cadre_loop_sound(
        &context->audio,
        (cadre_sound){.file = context->settings.engine, .gain = 0.25f, .pitch = 0.6f + effort / 2},
        self->entity);
}

static void draw_cable(const cadre_scene *scene, const crane_copy *copy) {
    cadre_transform top, bottom;
    if (cadre_shown(scene, copy->pulley, &top) && cadre_shown(scene, copy->ball, &bottom)) {
        cadre_vec3 span = cadre_sub(bottom.position, top.position);
        cadre_draw_model(scene,
                         (cadre_model_draw){.position = cadre_add_scaled(top.position, span, 0.5f),
                                            .rotation = cadre_quat_facing(span),
                                            .scale = {0.1f, 0.1f, cadre_length(span)},
                                            .tint = {0.03f, 0.03f, 0.03f, 1}});
    }
}

static void draw(const cadre_scene *scene, cadre_representation *self) {
    const crane_copy *copy = self->state;
    cadre_transform at = self->transform;
    for (int side = -1; side <= 1; side += 2) {
        cadre_vec3 out = cadre_rotate(at.rotation, cadre_vec3_of((float)side, 0, 0));
        cadre_draw_model(
            scene,
            (cadre_model_draw){.position = cadre_add_scaled(at.position, out, copy->half.x - 0.6f),
                               .rotation = at.rotation,
                               .scale = {1.2f, 2 * copy->half.y, 2 * copy->half.z},
                               .tint = {0.05f, 0.05f, 0.06f, 1}});
    }
    draw_cable(scene, copy);
}

// From over the driver's shoulder, so that the boom does not hide the ball.
static void aim(const cadre_scene *scene, cadre_representation *self, cadre_camera *camera) {
    (void)scene;
    cadre_transform at = self->transform;
    camera->position =
        cadre_add(at.position, cadre_rotate(at.rotation, cadre_vec3_of(-7, 11, -15)));
    cadre_camera_look_at(camera,
                         cadre_add(at.position, cadre_rotate(at.rotation, cadre_vec3_of(0, 4, 9))));
}

const cadre_representation_vtable crane_look = {.size = sizeof crane_look,
                                                .type = "crane",
                                                .state_size = sizeof(crane_copy),
                                                .sync = sync,
                                                .draw = draw,
                                                .aim = aim};
