#include "joint.h"

static const cadre_field fields[] = {
    CADRE_JOINT_SETUP_FIELDS,
    CADRE_FIELD(joint, value, .doc = "Its angle, slide or length after the last step"),
    CADRE_FIELD(joint, force, .doc = "The most that it bore in the last step"),
    CADRE_FIELD(joint, first_value, .doc = "Set at spawn, like the next four"),
    CADRE_FIELD(joint, anchor_a),
    CADRE_FIELD(joint, anchor_b),
    CADRE_FIELD(joint, frame_a),
    CADRE_FIELD(joint, frame_b),
    CADRE_ARRAY_FIELD(joint, impulses, .doc = "With which the solver starts its next step"),
};

static bool is_sound(float amount) {
    return amount >= 0 && amount < 1e30f;
}

fault joint_fault(const joint *self) {
    const cadre_joint_setup *setup = &self->setup;
    const struct {
        const char *field;
        float amount;
    } amounts[] = {{"end", cadre_dot(setup->end, setup->end)},
                   {"low", fabsf(setup->low)},
                   {"high", fabsf(setup->high)},
                   {"cone", setup->cone},
                   {"motor_speed", fabsf(setup->motor_speed)},
                   {"motor_force", setup->motor_force},
                   {"spring", setup->spring * setup->spring * setup->spring},
                   {"spring_damping", setup->spring_damping},
                   {"target", fabsf(setup->target)},
                   {"breaking_force", setup->breaking_force},
                   {"breaking_torque", setup->breaking_torque},
                   {"position", cadre_dot(self->anchor_a, self->anchor_a) +
                                    cadre_dot(self->anchor_b, self->anchor_b)}};
    for (uint32_t i = 0; i < CADRE_COUNT(amounts); i++) {
        if (!is_sound(amounts[i].amount)) {
            return (fault){amounts[i].field, amounts[i].amount < 0
                                                 ? "it must not be negative"
                                                 : "it is not finite, or is far too great"};
        }
    }
    bool turns = setup->kind == CADRE_JOINT_HINGE || setup->kind == CADRE_JOINT_BALL;
    if (setup->limited && setup->low > setup->high) {
        return (fault){"low", "it is above `high`"};
    }
    if (setup->limited && turns && (setup->low < -CADRE_PI || setup->high > CADRE_PI)) {
        return (fault){setup->low < -CADRE_PI ? "low" : "high",
                       "an angle is in radians, from -pi to pi"};
    }
    if (!setup->limited && (setup->low != 0 || setup->high != 0)) {
        return (fault){"limited", "it must be true for `low` and `high` to count"};
    }
    return (fault){"kind", setup->kind > CADRE_JOINT_DISTANCE ? "it is unknown" : NULL};
}

static fault check_ends(const cadre_tick *tick, const cadre_joint_setup *setup) {
    if (!cadre_rigid_of(tick, setup->a)) {
        return (fault){"a", cadre_exists(tick, setup->a) ? "that entity has no rigid body"
                                                         : "a joint needs a body to hold"};
    }
    if (!cadre_entity_is_null(setup->b) && !cadre_rigid_of(tick, setup->b)) {
        return (fault){"b", cadre_exists(tick, setup->b) ? "that entity has no rigid body"
                                                         : "that entity is gone"};
    }
    if (cadre_entity_equal(setup->a, setup->b)) {
        return (fault){"b", "it is the same body as `a`"};
    }
    float length = cadre_length(setup->axis);
    return (fault){"axis", length > 0 && isfinite(length) ? NULL : "it needs a direction"};
}

/// The shortest turn from X to a direction.
static cadre_quat turn_to(cadre_vec3 direction) {
    if (direction.x < -0.9999f) {
        return (cadre_quat){0, 1, 0, 0};
    }
    return cadre_quat_normalize((cadre_quat){0, -direction.z, direction.y, 1 + direction.x});
}

static void fasten(const cadre_tick *tick, joint *self, cadre_vec3 anchor, cadre_quat rotation) {
    cadre_transform a = cadre_locate(tick, self->setup.a);
    cadre_transform b = cadre_locate(tick, self->setup.b);
    cadre_quat into_a = cadre_quat_inverse(cadre_quat_normalize(a.rotation));
    cadre_quat into_b = cadre_quat_inverse(cadre_quat_normalize(b.rotation));
    cadre_quat frame =
        cadre_quat_mul(cadre_quat_normalize(rotation), turn_to(cadre_normalize(self->setup.axis)));
    self->anchor_a = cadre_rotate(into_a, cadre_sub(anchor, a.position));
    self->anchor_b = cadre_rotate(into_b, cadre_sub(anchor, b.position));
    self->frame_a = cadre_quat_mul(into_a, frame);
    self->frame_b = cadre_quat_mul(into_b, frame);
    if (self->setup.kind == CADRE_JOINT_DISTANCE) {
        self->value = self->first_value = cadre_distance(self->anchor_a, self->setup.end);
        self->anchor_a = self->setup.end;
    }
}

// An impulse of nothing wakes a body.
static void wake_ends(const cadre_tick *tick, const joint *self) {
    cadre_send(tick, self->setup.a, &cadre_impulse_message, &(cadre_impulse){0});
    cadre_send(tick, self->setup.b, &cadre_impulse_message, &(cadre_impulse){0});
}

static void spawn(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        joint *self = (joint *)batch->states + i;
        fault found = check_ends(tick, &self->setup);
        if (!found.cause) {
            fasten(tick, self, batch->positions[i], batch->rotations[i]);
            found = joint_fault(self);
        }
        if (found.cause) {
            refuse_entity(tick, batch->ids[i], found);
        }
        wake_ends(tick, self);
    }
}

static void destroy(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        wake_ends(tick, (const joint *)batch->states + i);
    }
}

static void drive(const cadre_tick *tick, const cadre_message *message) {
    cadre_joint_setup *setup = message->state;
    const cadre_joint_drive *wanted = message->payload;
    if (setup->motor_speed != wanted->motor_speed || setup->motor_force != wanted->motor_force ||
        setup->target != wanted->target) {
        wake_ends(tick, message->state);
    }
    setup->motor_speed = wanted->motor_speed;
    setup->motor_force = cadre_max(wanted->motor_force, 0);
    setup->target = wanted->target;
}

#define JOINT_TYPE(name)                                                                           \
    .size = sizeof(cadre_entity_vtable), .state = CADRE_LAYOUT(name, joint, fields),               \
    .doc = "Holds a body to another or to the world, at this entity's position",                   \
    .tags = CADRE_NAMES(JOINT_TAG), .spawn = spawn, .destroy = destroy,                            \
    .handlers = CADRE_HANDLERS({&cadre_joint_drive_message, drive})

const cadre_entity_vtable joint_type = {JOINT_TYPE("joint"), .stock = true};
const cadre_entity_vtable reserved_joint_type = {JOINT_TYPE(JOINT_TAG)};
