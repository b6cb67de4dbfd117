// The prop: a thing that drifts, spins, plays a clip or rides on another.
#include "basics.h"

#include <cadre/scene.h>

typedef struct prop {
    cadre_vec3 velocity;
    cadre_vec3 spin;
    float restart_after;
    float lifetime;
    uint32_t age;
    cadre_vec3 start_position;
    cadre_quat start_rotation;
    cadre_name clip;
    cadre_entity attach_to;
    cadre_name attach_joint;
} prop;

static const cadre_field fields[] = {
    CADRE_FIELD(prop, velocity, .doc = "Metres a second"),
    CADRE_FIELD(prop, spin, .doc = "An axis in world space, times radians a second"),
    CADRE_FIELD(prop, restart_after, .max = 1e9,
                .doc = "Seconds after which it snaps back to where it began; 0 for never"),
    CADRE_FIELD(prop, lifetime, .max = 1e9, .doc = "Seconds until it is destroyed; 0 for never"),
    CADRE_FIELD(prop, age, .doc = "Ticks that it has lived, which is how far its clip has played"),
    CADRE_FIELD(prop, start_position, .doc = "Set at spawn"),
    CADRE_FIELD(prop, start_rotation, .doc = "Set at spawn"),
    CADRE_FIELD(prop, clip, .refers_to = CADRE_REFERS_TO_CLIP, .doc = "A name or index; it loops"),
    CADRE_FIELD(prop, attach_to,
                .doc = "The entity that it follows; position and rotation are then its offset"),
    CADRE_FIELD(prop, attach_joint, .refers_to = CADRE_REFERS_TO_PARENT_JOINT,
                .doc = "The joint of that entity that it follows"),
};

static void spawn(const cadre_tick *tick, const cadre_batch *batch) {
    prop *props = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        prop *self = &props[i];
        self->start_position = batch->positions[i];
        self->start_rotation = batch->rotations[i];
        cadre_attachment attachment = {self->attach_to, self->attach_joint, batch->positions[i],
                                       batch->rotations[i]};
        if (cadre_entity_is_null(self->attach_to)) {
            if (self->attach_joint.hash) {
                cadre_reject(tick, batch->ids[i], "attach_joint", "it needs an attach_to");
            }
        } else if (!cadre_attach(tick, batch->ids[i], attachment)) {
            cadre_reject(tick, batch->ids[i], "attach_to",
                         cadre_exists(tick, self->attach_to)
                             ? "it would follow itself, directly or through others"
                             : "that entity is gone");
        }
    }
}

// The nearest whole number of ticks, and at least one.
static uint64_t ticks_in(const cadre_tick *tick, float seconds) {
    return (uint64_t)cadre_clamp(seconds * (float)tick->rate + 0.5f, 1, 1e12f);
}

static cadre_quat spun(cadre_quat rotation, cadre_vec3 spin, float dt) {
    cadre_quat turn = cadre_quat_about(cadre_normalize(spin), cadre_length(spin) * dt);
    return cadre_quat_normalize(cadre_quat_mul(turn, rotation));
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    prop *props = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        prop *self = &props[i];
        self->age++;
        batch->positions[i] = cadre_add_scaled(batch->positions[i], self->velocity, tick->dt);
        if (cadre_dot(self->spin, self->spin) > 0) {
            batch->rotations[i] = spun(batch->rotations[i], self->spin, tick->dt);
        }
        if (self->restart_after > 0 && self->age % ticks_in(tick, self->restart_after) == 0) {
            batch->positions[i] = self->start_position;
            batch->rotations[i] = self->start_rotation;
            cadre_snap(tick, batch->ids[i]);
        }
        if (self->lifetime > 0 && self->age >= ticks_in(tick, self->lifetime)) {
            cadre_destroy(tick, batch->ids[i]);
        }
    }
}

static void pose(const cadre_tick *tick, const void *state, cadre_pose *layers) {
    const prop *self = state;
    cadre_pose_add_layer(
        layers,
        (cadre_layer){.clip = self->clip, .time = (double)self->age / tick->rate, .weight = 1});
}

const cadre_entity_vtable prop_type = {
    CADRE_ENTITY_TYPE(prop, fields),
    .doc = "A thing that drifts, spins, plays a clip or rides on another; a cube without a model",
    .tags = CADRE_NAMES(CADRE_CUBE),
    .parallel = true,
    .spawn = spawn,
    .update = update,
    .pose = pose,
};
