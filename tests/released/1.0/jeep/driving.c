// How a jeep moves. Each axle is one of the engine's character movers: the front one goes where the
// wheels point, and the rear one trails it, which is all that there is to a car at these speeds.
#include "jeep.h"

#define AXLE_RADIUS 0.92f
#define KERB 0.3f          // The tallest ledge that it climbs, in metres.
#define STEERING_RATE 2.2f // Radians a second.
#define ROLLING_DRAG 2.5f  // Metres a second, lost each second without throttle.
#define REVERSE_SHARE 0.4f // Of the top speed.
#define TERMINAL_SPEED 50.0f
#define HARMLESS_SPEED 2.5f

static void work_pedals(jeep *self, float throttle, bool driven, float dt) {
    float wanted = self->top_speed * throttle * (throttle < 0 ? REVERSE_SHARE : 1);
    float rate = self->acceleration;
    if (!driven || throttle * self->speed < 0) {
        rate = self->braking;
    } else if (fabsf(wanted) < fabsf(self->speed)) {
        rate = ROLLING_DRAG;
    }
    if (self->front.grounded || self->rear.grounded) {
        self->speed = cadre_approach(self->speed, wanted, rate * dt);
    }
}

// Less lock at speed, so that a key held down is a bend and not a spin.
static void turn_wheel(jeep *self, float to_left, float dt) {
    float lock = self->most_steer / (1 + fabsf(self->speed) / 12);
    self->steer = cadre_approach(self->steer, to_left * lock, STEERING_RATE * dt);
}

// Soldiers are no obstacle: they step aside, or are run over.
static cadre_vec3 move_axle(const cadre_tick *tick, cadre_entity id, axle *moved, cadre_vec3 from,
                            cadre_vec3 step) {
    const jeep_context *context = tick->self;
    float climb = cadre_max(moved->climb - COMBAT_GRAVITY * tick->dt, -TERMINAL_SPEED);
    cadre_mover mover = {.filter = {.layers = COMBAT_LAYER_OBSTACLE, .ignore = id},
                         .radius = AXLE_RADIUS,
                         .height = 2 * AXLE_RADIUS,
                         .step_height = KERB,
                         .position = from,
                         .velocity = {step.x / tick->dt, climb, step.z / tick->dt},
                         .grounded = moved->grounded};
    cadre_move(&context->collision, tick, &mover);
    *moved = (axle){cadre_min(mover.velocity.y, 0), mover.grounded};
    return mover.position;
}

// The step that leaves an axle a wheelbase from the other.
static cadre_vec3 step_behind(cadre_vec3 trailing, cadre_vec3 leading) {
    cadre_vec3 span = cadre_sub(leading, trailing);
    return cadre_scale(cadre_normalize(span), cadre_length(span) - WHEELBASE);
}

static void run_over(const cadre_tick *tick, cadre_entity id, const jeep *self,
                     cadre_vec3 axle_at) {
    cadre_query bumper = {.layers = COMBAT_LAYER_CHARACTER,
                          .centre = cadre_add(axle_at, cadre_vec3_of(0, AXLE_RADIUS, 0)),
                          .radius = AXLE_RADIUS};
    cadre_entity struck[16];
    uint32_t count = cadre_search(tick, bumper, struck, CADRE_COUNT(struck));
    for (uint32_t i = 0; i < count; i++) {
        if (!cadre_entity_equal(combat_root_of(tick, struck[i]), id)) {
            combat_damage damage = {.amount = self->ramming * fabsf(self->speed),
                                    .attacker = self->riders[DRIVER],
                                    .team = self->team,
                                    .origin = bumper.centre,
                                    .point = combat_above(tick, struck[i], AXLE_RADIUS)};
            cadre_send(tick, struck[i], &combat_damage_message, &damage);
        }
    }
}

void drive(const cadre_tick *tick, const cadre_batch *batch, uint32_t i,
           const cadre_controller *controls) {
    jeep *self = (jeep *)batch->states + i;
    cadre_entity id = batch->ids[i];
    work_pedals(self, cadre_action_value(tick, controls, "move_y"), controls != NULL, tick->dt);
    turn_wheel(self, -cadre_action_value(tick, controls, "move_x"), tick->dt);
    self->velocity = cadre_vec3_of(0, 0, 0);
    if (self->speed == 0 && self->front.grounded && self->rear.grounded) {
        return;
    }

    cadre_vec3 start = batch->positions[i];
    cadre_vec3 ahead = cadre_rotate(batch->rotations[i], cadre_vec3_of(0, 0, 1));
    cadre_vec3 front = cadre_add_scaled(start, ahead, WHEELBASE / 2);
    cadre_vec3 rear = cadre_add_scaled(start, ahead, -WHEELBASE / 2);
    cadre_vec3 pointing = cadre_rotate(cadre_quat_yaw_pitch(self->steer, 0), ahead);
    front = move_axle(tick, id, &self->front, front, cadre_scale(pointing, self->speed * tick->dt));
    rear = move_axle(tick, id, &self->rear, rear, step_behind(rear, front));
    // In reverse it is the rear that meets a wall, and holds the front back.
    front = cadre_add(front, step_behind(front, rear));

    batch->positions[i] = cadre_vec3_lerp(front, rear, 0.5f);
    batch->rotations[i] = cadre_quat_facing(cadre_sub(front, rear));
    self->velocity = cadre_scale(cadre_sub(batch->positions[i], start), 1 / tick->dt);
    if (fabsf(self->speed) > HARMLESS_SPEED) {
        run_over(tick, id, self, self->speed > 0 ? front : rear);
    }
    // What it ran into took the speed that it could not use.
    float achieved = cadre_dot(self->velocity, ahead);
    if (fabsf(achieved) < 0.7f * fabsf(self->speed)) {
        self->speed = achieved * self->speed > 0 ? achieved : 0;
    }
    self->roll = cadre_wrap_angle(self->roll + achieved * tick->dt / WHEEL_RADIUS);
}
