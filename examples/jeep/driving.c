// How a jeep moves. It is one rigid body on four springs. Each wheel is a ray that finds the
// ground, and its tyre pushes along that ground as hard as the load on it allows.
#include "jeep.h"

#define CLEARANCE 0.36f   // Metres under its body, at rest.
#define RAY_START 0.9f    // Metres above the ground, at rest.
#define STEEPEST 0.5f     // The cosine of the steepest ground that carries a wheel.
#define ROLL_CENTRE 0.55f // The height at which tyres push. Lower, it leans more in a bend.
#define TYRE_HOLD 0.7f    // The share of a tyre's sideways slip that one tick takes away.
#define MOST_SWING 0.7f   // Radians of a bounce in one tick. A stiffer spring would shake it.
#define BUMPER_RADIUS 0.92f
#define STEERING_RATE 2.2f // Radians a second.
#define ROLLING_DRAG 2.5f  // Metres a second, lost each second without throttle.
#define REVERSE_SHARE 0.4f // Of the top speed.
#define HARMLESS_SPEED 2.5f
#define BALANCED 0.05f // Metres a second squared that do not wake it.

/// One jeep during one tick. Forces are for each kilogram of it.
typedef struct chassis {
    const cadre_tick *tick;
    cadre_entity id;
    jeep *self;
    cadre_vec3 position;
    cadre_quat rotation;
    cadre_vec3 up, centre;
    float thrust;
    cadre_vec3 force, torque;
} chassis;

/// The acceleration that the driver asks for.
static float work_pedals(const jeep *self, float throttle, bool driven, float dt) {
    float wanted = self->top_speed * throttle * (throttle < 0 ? REVERSE_SHARE : 1);
    float rate = self->acceleration;
    if (!driven || throttle * self->speed < 0) {
        rate = self->braking;
    } else if (fabsf(wanted) < fabsf(self->speed)) {
        rate = ROLLING_DRAG;
    }
    return cadre_clamp((wanted - self->speed) / dt, -rate, rate);
}

// Less lock at speed, so that a key held down is a bend and not a spin.
static void turn_wheel(jeep *self, float to_left, float dt) {
    float lock = self->most_steer / (1 + fabsf(self->speed) / 12);
    self->steer = cadre_approach(self->steer, to_left * lock, STEERING_RATE * dt);
}

static void push_at(chassis *car, cadre_vec3 force, cadre_vec3 point) {
    car->force = cadre_add(car->force, force);
    car->torque = cadre_add(car->torque, cadre_cross(cadre_sub(point, car->centre), force));
}

static cadre_vec3 velocity_at(const cadre_rigid *rigid, cadre_vec3 centre, cadre_vec3 point) {
    return cadre_add(rigid->velocity, cadre_cross(rigid->spin, cadre_sub(point, centre)));
}

/// Of a point of the jeep, over what its wheel stands on.
static cadre_vec3 slip_at(const chassis *car, cadre_vec3 point, const cadre_hit *ground) {
    cadre_vec3 own = velocity_at(&car->self->rigid, car->centre, point);
    const cadre_rigid *under = cadre_rigid_of(car->tick, ground->entity);
    return under ? cadre_sub(own, under->velocity) : own;
}

// A tyre also bears its share of the slope, so a parked jeep does not creep.
static void grip_ground(chassis *car, const cadre_hit *ground, float steer, float load) {
    cadre_quat turned = cadre_quat_mul(car->rotation, cadre_quat_yaw_pitch(steer, 0));
    cadre_vec3 left = cadre_rotate(turned, cadre_vec3_of(1, 0, 0));
    cadre_vec3 ahead = cadre_normalize(cadre_cross(left, ground->normal));
    left = cadre_cross(ground->normal, ahead);
    cadre_vec3 point = cadre_add_scaled(ground->point, car->up, ROLL_CENTRE);
    float skid = cadre_dot(slip_at(car, point, ground), left);
    float along = car->thrust + COMBAT_GRAVITY * ahead.y;
    float across = COMBAT_GRAVITY * left.y - TYRE_HOLD * skid / car->tick->dt;
    cadre_vec3 wanted = cadre_add_scaled(cadre_scale(ahead, along / 4), left, across / 4);
    float most = car->self->grip * load;
    push_at(car, cadre_scale(wanted, most / cadre_max(cadre_length(wanted), most + 1e-6f)), point);
}

/// Returns whether the wheel is on the ground.
static bool carry_wheel(chassis *car, bool front, int side, float *lift) {
    const cadre_collision *collision = &((const jeep_context *)car->tick->self)->collision;
    const jeep *self = car->self;
    float rate = cadre_min(CADRE_TAU * self->spring, MOST_SWING / car->tick->dt);
    float sag = COMBAT_GRAVITY / (rate * rate);
    cadre_vec3 top = hub_of(front, side);
    top.y = RAY_START;
    cadre_ray ray = {cadre_add(car->position, cadre_rotate(car->rotation, top)),
                     cadre_scale(car->up, -1), RAY_START + sag};
    cadre_filter filter = {.layers = COMBAT_LAYER_OBSTACLE, .ignore = car->id};
    cadre_hit ground;
    if (!collision->cast_ray(collision->self, car->tick, &filter, &ray, &ground) ||
        cadre_dot(ground.normal, car->up) < STEEPEST) {
        *lift = -sag;
        return false;
    }
    *lift = cadre_min(RAY_START - ground.distance, CLEARANCE);
    float rising = cadre_dot(slip_at(car, ground.point, &ground), ground.normal);
    float load = (rate * rate * (sag + *lift) - 2 * self->spring_damping * rate * rising) / 4;
    if (load > 0) {
        push_at(car, cadre_scale(ground.normal, load), ground.point);
        grip_ground(car, &ground, front ? self->steer : 0, load);
    }
    return true;
}

static void carry_axle(chassis *car, axle *carried, bool front) {
    bool right = carry_wheel(car, front, 0, &carried->lifts[0]);
    bool left = carry_wheel(car, front, 1, &carried->lifts[1]);
    cadre_vec3 middle = cadre_vec3_of(0, WHEEL_RADIUS, hub_of(front, 0).z);
    middle = cadre_add(car->position, cadre_rotate(car->rotation, middle));
    carried->grounded = right || left;
    carried->climb = velocity_at(&car->self->rigid, car->centre, middle).y;
}

// A save of release 1.0 has a box that reaches the ground, and a speed but no body.
static void fit_springs(jeep *self) {
    float excess = cadre_max(CLEARANCE - (self->shape.centre.y - self->shape.half.y), 0);
    excess = cadre_min(excess, self->shape.half.y);
    self->shape.centre.y += excess / 2;
    self->shape.half.y -= excess / 2;
    self->shape.layers |= COMBAT_LAYER_VEHICLE;
    self->rigid.velocity = self->velocity;
    self->sprung = true;
}

static void run_over(const cadre_tick *tick, cadre_entity id, const jeep *self,
                     cadre_vec3 axle_at) {
    cadre_query bumper = {.layers = COMBAT_LAYER_CHARACTER,
                          .centre = cadre_add(axle_at, cadre_vec3_of(0, BUMPER_RADIUS, 0)),
                          .radius = BUMPER_RADIUS};
    cadre_entity struck[16];
    uint32_t count = cadre_search(tick, bumper, struck, CADRE_COUNT(struck));
    for (uint32_t i = 0; i < count; i++) {
        if (!cadre_entity_equal(combat_root_of(tick, struck[i]), id)) {
            combat_damage damage = {.amount = self->ramming * fabsf(self->speed),
                                    .attacker = self->riders[DRIVER],
                                    .team = self->team,
                                    .origin = bumper.centre,
                                    .point = combat_above(tick, struck[i], BUMPER_RADIUS)};
            cadre_send(tick, struck[i], &combat_damage_message, &damage);
        }
    }
}

void drive(const cadre_tick *tick, const cadre_batch *batch, uint32_t i,
           const cadre_controller *controls) {
    jeep *self = (jeep *)batch->states + i;
    if (!self->sprung) {
        fit_springs(self);
    }
    chassis car = {tick,
                   batch->ids[i],
                   self,
                   batch->positions[i],
                   cadre_quat_normalize(batch->rotations[i]),
                   .force = {0, -COMBAT_GRAVITY, 0}};
    car.up = cadre_rotate(car.rotation, cadre_vec3_of(0, 1, 0));
    car.centre = cadre_add(car.position, cadre_rotate(car.rotation, self->shape.centre));
    cadre_vec3 ahead = cadre_rotate(car.rotation, cadre_vec3_of(0, 0, 1));
    self->velocity = self->rigid.velocity;
    self->speed = cadre_dot(self->velocity, ahead);

    car.thrust =
        work_pedals(self, cadre_action_value(tick, controls, "move_y"), controls != NULL, tick->dt);
    float distance = (self->speed + car.thrust * tick->dt / 2) * tick->dt;
    self->roll = cadre_wrap_angle(self->roll + distance / WHEEL_RADIUS);
    turn_wheel(self, -cadre_action_value(tick, controls, "move_x"), tick->dt);
    carry_axle(&car, &self->front, true);
    carry_axle(&car, &self->rear, false);
    if (!self->rigid.asleep || cadre_length(car.force) + cadre_length(car.torque) > BALANCED) {
        self->rigid.force = cadre_scale(car.force, self->rigid.mass);
        self->rigid.torque = cadre_scale(car.torque, self->rigid.mass);
    }
    if (fabsf(self->speed) > HARMLESS_SPEED) {
        float reach = copysignf(WHEELBASE / 2, self->speed) + distance;
        run_over(tick, car.id, self, cadre_add_scaled(car.position, ahead, reach));
    }
}
