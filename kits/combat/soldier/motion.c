// How a soldier is animated. Every gait goes forwards, so his legs turn to where he goes, or play
// in reverse when he backs up, while his spine turns his chest back to where he looks.
#include "soldier.h"

#define TURN_SPEED 10.0f  // Radians a second, of his legs.
#define MOST_TWIST 1.35f  // Radians between his legs and his chest.
#define MOST_PITCH 1.1f   // Radians that his chest tilts.
#define BLEND_SPEED 6.0f  // Of a weight, each second.
#define STILL_SPEED 0.15f // Metres a second, below which he stands.
#define GESTURE_FADE 0.1f // Seconds.
#define BODY_FADE 0.2f

void motion_measure_gaits(const soldier_context *context, soldier_art *art, cadre_asset model) {
    const cadre_model *loaded = context->assets.model(context->assets.self, model);
    const cadre_rig *rig = context->animation.rig(context->animation.self, model);
    gait *gaits[] = {&art->walk, &art->run, &art->crouch_walk};
    for (uint32_t i = 0; i < CADRE_COUNT(gaits); i++) {
        uint32_t clip = rig ? context->animation.find_clip(rig, gaits[i]->clip) : CADRE_NO_INDEX;
        gaits[i]->duration = clip == CADRE_NO_INDEX ? 1 : loaded->clips[clip].duration;
    }
}

void motion_gesture(soldier *self, cadre_name clip, float seconds) {
    self->motion.gesture = clip;
    self->motion.gesture_time = 0;
    self->motion.gesture_left = seconds;
}

static float ground_speed(const soldier *self) {
    cadre_vec3 level = cadre_vec3_of(self->velocity.x, 0, self->velocity.z);
    return self->grounded && !self->riding && is_alive(self) ? cadre_length(level) : 0;
}

static float limit_twist(float angle) {
    return cadre_clamp(cadre_wrap_angle(angle), -MOST_TWIST, MOST_TWIST);
}

static void turn_legs(const actor *me, float look_yaw) {
    soldier *self = me->self;
    float goal = look_yaw;
    if (ground_speed(self) > STILL_SPEED) {
        float heading = cadre_atan2(self->velocity.x, self->velocity.z);
        float aside = cadre_wrap_angle(heading - look_yaw);
        // Two thresholds, so that his legs do not flip to and fro near one.
        bool backwards = !self->sprinting && fabsf(aside) > (self->motion.backwards ? 1.65f : 1.9f);
        self->motion.backwards = backwards;
        goal = self->sprinting ? heading
                               : look_yaw + limit_twist(backwards ? aside + CADRE_PI : aside);
    }
    float turn = cadre_wrap_angle(goal - self->facing);
    float facing = self->facing + cadre_approach(0, turn, TURN_SPEED * me->tick->dt);
    if (self->weapon_up_for > 0) { // The weapon must point at the target in this very tick.
        facing = look_yaw + limit_twist(facing - look_yaw);
    }
    self->facing = cadre_wrap_angle(facing);
    *me->rotation = cadre_quat_yaw_pitch(self->facing, 0);
}

static float stride_of(const gait *steps) {
    return steps->speed * steps->duration;
}

// The phase advances by the ground covered over the length of the blended stride, which is what
// keeps a foot planted at any speed and in any mix of gaits.
static void step_legs(const actor *me) {
    soldier *self = me->self;
    soldier_motion *motion = &self->motion;
    const soldier_art *art = &self->art;
    float speed = ground_speed(self);
    float blend = BLEND_SPEED * me->tick->dt;
    float pace = (speed - art->walk.speed) / cadre_max(art->run.speed - art->walk.speed, 0.1f);
    motion->moving = cadre_approach(motion->moving, speed > STILL_SPEED ? 1 : 0, blend);
    motion->running = cadre_approach(motion->running, cadre_clamp(pace, 0, 1), blend);
    motion->crouching = cadre_approach(motion->crouching, self->crouched ? 1 : 0, blend);

    float upright = cadre_lerp(stride_of(&art->walk), stride_of(&art->run), motion->running);
    float stride = cadre_lerp(upright, stride_of(&art->crouch_walk), motion->crouching);
    float advance = speed * me->tick->dt / cadre_max(stride, 0.1f);
    float phase = motion->phase + (motion->backwards ? -advance : advance);
    if (floorf(phase * 2) != floorf(motion->phase * 2) && speed > STILL_SPEED) {
        cadre_emit_at(me->tick, me->id, *me->position, &combat_step_event, &(combat_step){speed});
    }
    motion->phase = phase - floorf(phase);
}

static void pose_upper_body(const actor *me, const intent *wish) {
    soldier *self = me->self;
    soldier_motion *motion = &self->motion;
    float dt = me->tick->dt;
    motion->gesture_time = motion->gesture_left > 0 ? motion->gesture_time + dt : 0;
    motion->gesture_left = cadre_max(motion->gesture_left - dt, 0);

    bool wants_up = wish->aim || self->weapon_up_for > 0 || self->throw_in > 0;
    float reloading = combat_gun_of(me->tick, self->carried).reloading;
    if (reloading > GESTURE_FADE && motion->gesture_left == 0) {
        motion_gesture(self, self->art.reload, reloading);
    }
    bool up = wants_up && reloading == 0;
    // A shot does not wait for the weapon to come up.
    motion->aiming = up && wish->fire ? 1 : cadre_approach(motion->aiming, up, BLEND_SPEED * dt);

    float twist = self->sprinting ? 0 : limit_twist(wish->look.yaw - self->facing);
    motion->twist = up ? twist : cadre_approach(motion->twist, twist, TURN_SPEED * dt);
    motion->pitch = cadre_clamp(wish->look.pitch, -MOST_PITCH, MOST_PITCH) *
                    cadre_lerp(0.25f, 1, motion->aiming);
}

static void relax_upper_body(soldier_motion *motion, float dt) {
    motion->gesture_left = 0;
    motion->aiming = cadre_approach(motion->aiming, 0, BLEND_SPEED * dt);
    motion->twist = cadre_approach(motion->twist, 0, TURN_SPEED * dt);
    motion->pitch = cadre_approach(motion->pitch, 0, TURN_SPEED * dt);
}

void motion_update(const actor *me, const intent *wish) {
    soldier *self = me->self;
    cadre_name whole_body = {0};
    if (is_alive(self) && !self->riding) {
        turn_legs(me, wish->look.yaw);
        pose_upper_body(me, wish);
    } else {
        cadre_name seated = is_gunner(self) ? self->art.man_gun : self->art.sit;
        whole_body = is_alive(self) ? seated : self->art.fall;
        relax_upper_body(&self->motion, me->tick->dt);
    }
    step_legs(me);
    self->motion.clock += (double)me->tick->dt;
    cadre_track_play(&self->motion.whole_body, whole_body, BODY_FADE, !is_alive(self));
    cadre_track_advance(&self->motion.whole_body, me->tick->dt, 1);
}

// A layer covers those before it, so a clip that is to make up `share` of the whole needs a weight
// of its share of all the shares so far.
static void mix_in(cadre_pose *pose, float *total, cadre_name clip, double time, float share) {
    if (share > 0) {
        *total += share;
        cadre_pose_add_layer(pose,
                             (cadre_layer){.clip = clip, .time = time, .weight = share / *total});
    }
}

static void add_legs(cadre_pose *pose, const soldier_art *art, const soldier_motion *motion) {
    float still = 1 - motion->moving;
    float low = motion->crouching;
    float striding = motion->moving * (1 - low);
    float total = 0;
    mix_in(pose, &total, art->idle, motion->clock, still * (1 - low));
    mix_in(pose, &total, art->crouch, motion->clock, still * low);
    mix_in(pose, &total, art->walk.clip, motion->phase * art->walk.duration,
           striding * (1 - motion->running));
    mix_in(pose, &total, art->run.clip, motion->phase * art->run.duration,
           striding * motion->running);
    mix_in(pose, &total, art->crouch_walk.clip, motion->phase * art->crouch_walk.duration,
           motion->moving * low);
}

static void add_upper_body(cadre_pose *pose, const soldier_art *art, const soldier_motion *motion) {
    cadre_pose_add_layer(pose,
                         (cadre_layer){art->aim, art->spine, motion->clock, motion->aiming, false});
    float fade = cadre_min(motion->gesture_time + GESTURE_FADE / 2, motion->gesture_left);
    cadre_pose_add_layer(pose, (cadre_layer){motion->gesture, art->spine, motion->gesture_time,
                                             cadre_min(fade / GESTURE_FADE, 1), true});
    float twist = motion->twist + art->aim_twist * motion->aiming;
    if (twist != 0 || motion->pitch != 0) {
        cadre_quat whole = cadre_quat_mul(cadre_quat_yaw_pitch(motion->twist, motion->pitch),
                                          cadre_quat_yaw_pitch(twist - motion->twist, 0));
        cadre_quat half = cadre_quat_yaw_pitch(twist / 2, motion->pitch / 2);
        cadre_pose_add_turn(pose, art->spine, half);
        cadre_pose_add_turn(pose, art->chest, cadre_quat_mul(cadre_quat_inverse(half), whole));
    }
}

void motion_pose(const cadre_tick *tick, const void *state, cadre_pose *pose) {
    (void)tick;
    const soldier *self = state;
    const cadre_track *whole_body = &self->motion.whole_body;
    if (!whole_body->clip.hash || whole_body->fade_left > 0) {
        add_legs(pose, &self->art, &self->motion);
        add_upper_body(pose, &self->art, &self->motion);
    }
    cadre_pose_add_track(pose, whole_body, cadre_name_of(NULL));
    for (uint32_t i = 0; i < self->art.hidden.count; i++) {
        cadre_pose_hide(pose, self->art.hidden.items[i]);
    }
}
