// The mounted gun. It takes over its rider's update, so that he moves only once it has turned.
// Attach it to anything, such as a vehicle, and it works there too.
#include <cadre/combat_control.h>
#include <cadre/combat_use.h>
#include <cadre/combat_weapon.h>
#include <cadre/plugin.h>

typedef struct context {
    combat_ballistics ballistics;
} context;

typedef struct mounted_gun {
    combat_gun gun;
    cadre_name yaw_joint, pitch_joint, seat_joint;
    cadre_vec3 exit;
    float most_pitch;
    char prompt[32];
    cadre_shape shape;
    bool available;
    cadre_entity rider;
    float yaw, pitch;
} mounted_gun;

static const cadre_field fields[] = {
    CADRE_FIELD(mounted_gun, gun, .layout = &combat_gun_layout,
                .initial = "{damage: 30, range: 120, interval: 0.09, spread: 0.012, "
                           "bloom_per_shot: 0.003, magazine: 80, reload_time: 3, loudness: 70, "
                           "report: machine_gun}"),
    CADRE_FIELD(mounted_gun, yaw_joint, .initial = "yaw", .refers_to = CADRE_REFERS_TO_JOINT),
    CADRE_FIELD(mounted_gun, pitch_joint, .initial = "pitch", .refers_to = CADRE_REFERS_TO_JOINT),
    CADRE_FIELD(mounted_gun, seat_joint, .initial = "seat", .refers_to = CADRE_REFERS_TO_JOINT,
                .doc = "Where the gunner's feet go"),
    CADRE_FIELD(mounted_gun, exit, .doc = "Where he steps to when he leaves, in his own axes"),
    CADRE_FIELD(mounted_gun, most_pitch, .initial = "0.4", .doc = "Radians that the barrel tilts"),
    CADRE_TEXT_FIELD(mounted_gun, prompt, .initial = "Man the gun"),
    CADRE_FIELD(mounted_gun, shape,
                .initial = "{form: capsule, solid: true, blocks_paths: true, layers: 2, "
                           "centre: [0, 0.6, 0], half: [0.25, 0.6, 0.25]}"),
    CADRE_FIELD(mounted_gun, available, .initial = "true"),
    CADRE_FIELD(mounted_gun, rider),
    CADRE_FIELD(mounted_gun, yaw, .doc = "From the way that its base faces"),
    CADRE_FIELD(mounted_gun, pitch),
};

static const combat_ballistics *ballistics_of(const cadre_tick *tick) {
    return &((const context *)tick->self)->ballistics;
}

static void spawn(const cadre_tick *tick, const cadre_batch *batch) {
    (void)tick;
    mounted_gun *guns = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        guns[i].gun.ammunition = guns[i].gun.magazine;
    }
}

static void follow_look(const cadre_tick *tick, mounted_gun *self, cadre_quat base) {
    cadre_vec3 direction = combat_direction(combat_look_of(tick, self->rider));
    combat_look local = combat_look_along(cadre_rotate(cadre_quat_inverse(base), direction));
    self->yaw = local.yaw;
    self->pitch = cadre_clamp(local.pitch, -self->most_pitch, self->most_pitch);
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    const combat_ballistics *ballistics = ballistics_of(tick);
    mounted_gun *guns = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        mounted_gun *self = &guns[i];
        self->available = !combat_rides(tick, self->rider, batch->ids[i]);
        if (self->available) {
            self->rider = (cadre_entity){0, 0};
        } else {
            follow_look(tick, self, batch->rotations[i]);
        }
        ballistics->tend(ballistics->self, tick, batch->ids[i], &self->gun);
    }
}

static void seat_user(const cadre_tick *tick, const cadre_message *message) {
    mounted_gun *self = message->state;
    cadre_entity user = ((const combat_use *)message->payload)->user;
    cadre_attachment place = {.parent = message->entity, .joint = self->seat_joint};
    if (!combat_rides(tick, self->rider, message->entity) &&
        combat_seat_rider(tick, user, place, (combat_seat){COMBAT_POSTURE_GUNNER, self->exit})) {
        self->rider = user;
        self->available = false;
        follow_look(tick, self, *message->batch->rotations);
        cadre_count(tick, "mounts", 1);
    }
}

static void pull_trigger(const cadre_tick *tick, const cadre_message *message) {
    const combat_ballistics *ballistics = ballistics_of(tick);
    mounted_gun *self = message->state;
    const combat_handling *handling = message->payload;
    ballistics->fire(ballistics->self, tick, message->entity, &self->gun, handling->holder);
}

static void reload(const cadre_tick *tick, const cadre_message *message) {
    const combat_ballistics *ballistics = ballistics_of(tick);
    mounted_gun *self = message->state;
    ballistics->reload(ballistics->self, tick, message->entity, &self->gun);
}

static void pose(const cadre_tick *tick, const void *state, cadre_pose *pose) {
    (void)tick;
    const mounted_gun *self = state;
    cadre_pose_add_turn(pose, self->yaw_joint, cadre_quat_yaw_pitch(self->yaw, 0));
    cadre_pose_add_turn(pose, self->pitch_joint, cadre_quat_yaw_pitch(0, self->pitch));
}

static const cadre_entity_vtable mounted_gun_type = {
    CADRE_ENTITY_TYPE(mounted_gun, fields),
    .doc = "A heavy gun with a place for one gunner",
    .tags = CADRE_NAMES(COMBAT_USABLE, COMBAT_SEAT, COMBAT_WEAPON),
    .spawn = spawn,
    .update = update,
    .pose = pose,
    .handlers =
        CADRE_HANDLERS({&combat_use_message, seat_user}, {&combat_trigger_message, pull_trigger},
                       {&combat_reload_message, reload}),
};

CADRE_PLUGIN("mounted_gun", "1.0.0", .context_size = sizeof(context),
             .needs = CADRE_NEEDS(CADRE_NEED(context, ballistics, COMBAT_BALLISTICS)),
             .entity_types = CADRE_LIST(&mounted_gun_type))
