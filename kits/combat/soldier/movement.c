// Where a soldier is: on foot or in a seat, standing or crouching, and where he looks from.
#include "soldier.h"

#define TERMINAL_SPEED 50.0f
#define EYE_BELOW_CROWN 0.1f
#define EYE_SPEED 4.0f      // Metres a second, at which the eye and the shoulder settle.
#define WALL_CLEARANCE 0.3f // Between the line of sight and a wall beside it.
#define CORPSE_LEASH 1.5f

static float height_of(const soldier *self) {
    return self->crouched ? self->crouch_height : self->height;
}

// From knee to crown, so that neither a slope nor a kerb counts as being in the way.
static cadre_capsule upper_body(const actor *me, float height) {
    float radius = me->self->radius * 0.8f;
    cadre_vec3 knee = *me->position;
    cadre_vec3 head = *me->position;
    head.y += height - radius;
    knee.y += cadre_min(0.4f + radius, height - radius);
    return (cadre_capsule){knee, head, radius};
}

static bool has_room_to_stand(const actor *me) {
    const cadre_collision *collision = &me->context->collision;
    cadre_capsule body = upper_body(me, me->self->height);
    cadre_hit hit;
    return !collision->overlap(collision->self, me->tick, &(cadre_filter){.level_only = true},
                               &body, &hit);
}

static float top_speed(const soldier *self, const intent *wish) {
    if (self->crouched) {
        return self->crouch_speed;
    }
    if (wish->aim) {
        return self->aim_speed;
    }
    return self->sprinting ? self->run_speed : self->walk_speed;
}

static void accelerate(soldier *self, cadre_vec3 wanted, float dt) {
    cadre_vec3 change = cadre_vec3_of(wanted.x - self->velocity.x, 0, wanted.z - self->velocity.z);
    float most = self->acceleration * dt * (self->grounded ? 1 : 0.2f);
    float share = most / cadre_max(cadre_length(change), most);
    self->velocity = cadre_add_scaled(self->velocity, change, share);
    self->velocity.y = cadre_max(self->velocity.y - COMBAT_GRAVITY * dt, -TERMINAL_SPEED);
}

// Unseen, he keeps near a corpse that is thrown, and so does his camera.
static void trail_corpse(const actor *me) {
    soldier *self = me->self;
    cadre_transform hips;
    if (!cadre_joint(me->tick, self->corpse, name_or(self->art.hips, "hips"), &hips)) {
        return;
    }
    cadre_vec3 gap = cadre_sub(hips.position, *me->position);
    gap.y = 0;
    float speed = cadre_max(cadre_length(gap) - CORPSE_LEASH, 0) / cadre_max(me->tick->dt, 0.2f);
    self->velocity =
        cadre_add_scaled(cadre_vec3_of(0, self->velocity.y, 0), cadre_normalize(gap), speed);
}

void movement_walk(const actor *me, const intent *wish) {
    soldier *self = me->self;
    if (is_alive(self)) {
        self->crouched = wish->crouch || (self->crouched && !has_room_to_stand(me));
    }
    bool busy = wish->aim || wish->fire || self->crouched || self->throw_in > 0;
    self->sprinting = wish->run && !busy && cadre_length(wish->move) > 0.1f;
    // A shove becomes his own momentum, which his legs then have to stop.
    self->velocity = cadre_add_scaled(self->velocity, self->rigid.shove, is_alive(self));
    self->rigid.shove = cadre_vec3_of(0, 0, 0);
    accelerate(self, cadre_scale(wish->move, top_speed(self, wish)), me->tick->dt);
    if (!is_alive(self)) {
        trail_corpse(me);
    }

    // The living walk through the dead, who must not be pushed about in return.
    cadre_mover mover = {.filter = {.ignore = me->id, .level_only = !is_alive(self)},
                         .radius = self->radius,
                         .height = height_of(self),
                         .position = *me->position,
                         .velocity = self->velocity,
                         .grounded = self->grounded,
                         .ride = &self->foothold};
    cadre_move_character(&me->context->collision, me->tick, &mover, &self->rigid);
    *me->position = mover.position;
    self->velocity = mover.velocity;
    self->grounded = mover.grounded;
}

// The kernel places him, since he is attached.
void movement_ride(const actor *me) {
    me->self->facing = combat_yaw_of(*me->rotation);
    me->self->velocity = combat_target_of(me->tick, combat_root_of(me->tick, me->id)).velocity;
}

void movement_take_seat(const cadre_tick *tick, const cadre_message *message) {
    actor me = actor_in(tick, message->batch, 0);
    const combat_seat *seat = message->payload;
    soldier *self = me.self;
    self->riding = true;
    self->posture = seat->posture;
    self->exit = seat->exit;
    self->crouched = !is_gunner(self);
    self->sprinting = false;
    if (!is_alive(self)) { // He was killed in the tick in which he sat down.
        movement_leave_seat(&me);
        return;
    }
    arms_hold(&me);
    cadre_emit(tick, me.id, "mount");
}

void movement_leave_seat(const actor *me) {
    soldier *self = me->self;
    const cadre_collision *collision = &me->context->collision;
    cadre_give_back(me->tick, me->id);
    cadre_detach(me->tick, me->id);
    self->riding = self->grounded = false;
    self->facing = combat_yaw_of(*me->rotation);

    cadre_vec3 step = cadre_rotate(*me->rotation, self->exit);
    cadre_capsule body = upper_body(me, height_of(self));
    cadre_hit wall;
    if (collision->sweep_level(collision->self, me->tick->level, &body, step, &wall)) {
        step = cadre_scale(cadre_normalize(step), wall.distance);
    }
    *me->position = cadre_add(*me->position, step);
    arms_hold(me);
    cadre_emit(me->tick, me->id, "dismount");
}

void movement_place_sight(const actor *me, float yaw) {
    soldier *self = me->self;
    const cadre_collision *collision = &me->context->collision;
    float step = EYE_SPEED * me->tick->dt;
    self->eye_height = cadre_approach(self->eye_height, height_of(self) - EYE_BELOW_CROWN, step);

    float room = self->shoulder_width;
    cadre_vec3 eye = cadre_add(*me->position, cadre_vec3_of(0, self->eye_height, 0));
    cadre_ray beside = {eye, combat_right_of(yaw), room + WALL_CLEARANCE};
    cadre_hit wall;
    if (collision->cast_ray_level(collision->self, me->tick->level, &beside, &wall)) {
        room = cadre_max(wall.distance - WALL_CLEARANCE, 0);
    }
    self->shoulder = cadre_min(self->shoulder + step / 2, room);
}

void movement_fit_shape(const actor *me) {
    soldier *self = me->self;
    float height = height_of(self);
    self->aim_height = height * 0.72f;
    self->eye_height = self->eye_height > 0 ? self->eye_height : height - EYE_BELOW_CROWN;
    // A shape grows with its entity, but his scale is there only to make a model the right size.
    float across = self->radius / cadre_max(cadre_max(me->scale.x, me->scale.z), 1e-6f);
    float up = height / 2 / cadre_max(me->scale.y, 1e-6f);
    self->shape = (cadre_shape){.form = is_alive(self) ? CADRE_FORM_CAPSULE : CADRE_FORM_NONE,
                                .solid = true,
                                .layers = COMBAT_LAYER_CHARACTER,
                                .centre = {0, up, 0},
                                .half = {across, up, across}};
}
