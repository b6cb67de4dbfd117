// The anatomy of a ragdoll. A limb's origin is its joint, and its Y axis runs along it. A limb's
// "lean" is how far it has turned in the world from the model's rest pose.
#include "corpse.h"

#define BUILT_HEIGHT 1.8f // The sizes below are for a soldier of this height.
#define KNEE_BEND 2.0f
#define BUCKLING 0.7f // Metres a second at which his knees give way.
#define LYING_SPEED 0.3f

typedef struct limb_plan {
    int parent;
    float mass;
    cadre_vec3 half;    ///< A box, or a capsule if it has no depth. A long bone makes it longer.
    cadre_vec3 relaxed; ///< Where it points in the middle of its range.
    float swing, twist; ///< Radians from there. Without a swing it is a knee.
} limb_plan;

static const limb_plan plans[LIMB_COUNT] = {
    [PELVIS] = {PELVIS, 14, {0.17f, 0.1f, 0.11f}, {0, 1, 0}, 0, 0},
    [CHEST] = {PELVIS, 26, {0.19f, 0.1f, 0.15f}, {0, 1, 0.25f}, 0.55f, 0.5f},
    [HEAD] = {CHEST, 5, {0.12f, 0.13f, 0}, {0, 1, 0.3f}, 0.6f, 0.8f},
    [LEFT_ARM] = {CHEST, 4.5f, {0.07f, 0.1f, 0}, {1, -0.6f, 0.5f}, 1.3f, 0.8f},
    [RIGHT_ARM] = {CHEST, 4.5f, {0.07f, 0.1f, 0}, {-1, -0.6f, 0.5f}, 1.3f, 0.8f},
    [LEFT_THIGH] = {PELVIS, 8.5f, {0.09f, 0.1f, 0}, {0.2f, -1, 0.65f}, 0.85f, 0.5f},
    [RIGHT_THIGH] = {PELVIS, 8.5f, {0.09f, 0.1f, 0}, {-0.2f, -1, 0.65f}, 0.85f, 0.5f},
    [LEFT_SHIN] = {LEFT_THIGH, 4.5f, {0.08f, 0.1f, 0}, {0.2f, -1, 0.65f}, 0, 0},
    [RIGHT_SHIN] = {RIGHT_THIGH, 4.5f, {0.08f, 0.1f, 0}, {-0.2f, -1, 0.65f}, 0, 0},
};

static const cadre_vec3 up = {0, 1, 0};

/// The joints at which a limb begins and ends. The pelvis and the head have no end.
typedef struct span {
    cadre_name joint, end;
} span;

static span span_of(const soldier_art *art, int index) {
    const side_joints *left = &art->left;
    const side_joints *right = &art->right;
    const span spans[LIMB_COUNT] = {
        [PELVIS] = {name_or(art->hips, "hips"), {0}},
        [CHEST] = {art->spine, name_or(art->head, "head")},
        [HEAD] = {name_or(art->head, "head"), {0}},
        [LEFT_ARM] = {name_or(left->upper_arm, "upper_arm_l"), name_or(left->hand, "hand_l")},
        [RIGHT_ARM] = {name_or(right->upper_arm, "upper_arm_r"), name_or(right->hand, "hand_r")},
        [LEFT_THIGH] = {name_or(left->thigh, "thigh_l"), name_or(left->shin, "shin_l")},
        [RIGHT_THIGH] = {name_or(right->thigh, "thigh_r"), name_or(right->shin, "shin_r")},
        [LEFT_SHIN] = {name_or(left->shin, "shin_l"), name_or(left->foot, "foot_l")},
        [RIGHT_SHIN] = {name_or(right->shin, "shin_r"), name_or(right->foot, "foot_r")},
    };
    return spans[index];
}

static cadre_quat shortest_turn(cadre_vec3 from, cadre_vec3 to) {
    cadre_vec3 axis = cadre_cross(from, to);
    float w = 1 + cadre_dot(from, to);
    return w < 1e-5f ? (cadre_quat){1, 0, 0, 0}
                     : cadre_quat_normalize((cadre_quat){axis.x, axis.y, axis.z, w});
}

/// In the model's rest pose, at his scale.
static bool find_at_rest(const actor *dead, cadre_name joint, cadre_transform *found) {
    const cadre_animation *animation = &dead->context->animation;
    const cadre_rig *rig = animation->rig(animation->self, dead->model);
    uint32_t node = rig ? animation->find_node(rig, joint) : CADRE_NO_INDEX;
    if (node == CADRE_NO_INDEX) {
        return false;
    }
    cadre_pose rest;
    cadre_pose_clear(&rest);
    cadre_affine matrix = animation->sample_node(rig, &rest, node);
    *found = cadre_transform_of(&matrix);
    found->position = cadre_mul(found->position, dead->scale);
    return true;
}

static void turn_bones(skeleton *self, const cadre_quat *leans) {
    for (int i = CHEST; i < LIMB_COUNT; i++) {
        self->bones[i].turn = cadre_quat_mul(cadre_quat_inverse(leans[plans[i].parent]), leans[i]);
    }
}

static cadre_transform root_under(const skeleton *self, cadre_vec3 hips, cadre_quat lean) {
    return (cadre_transform){
        cadre_sub(hips, cadre_rotate(lean, self->bones[PELVIS].pivot)), lean, {1, 1, 1}};
}

bool ragdoll_fit(const actor *dead, skeleton *made, cadre_transform *root) {
    cadre_quat leans[LIMB_COUNT];
    cadre_transform now[LIMB_COUNT];
    for (int i = 0; i < LIMB_COUNT; i++) {
        span names = span_of(&dead->self->art, i);
        cadre_transform rest;
        cadre_transform end;
        if (!find_at_rest(dead, names.joint, &rest) ||
            (names.end.hash && !find_at_rest(dead, names.end, &end))) {
            return false;
        }
        cadre_vec3 along = names.end.hash ? cadre_sub(end.position, rest.position) : up;
        made->bones[i] = (bone){names.joint, .pivot = rest.position,
                                .length = names.end.hash ? cadre_length(along) : 0,
                                .aim = shortest_turn(up, cadre_normalize(along))};
        cadre_joint(dead->tick, dead->id, names.joint, &now[i]);
        leans[i] = cadre_quat_mul(now[i].rotation, cadre_quat_inverse(rest.rotation));
    }
    turn_bones(made, leans);
    *root = root_under(made, now[PELVIS].position, leans[PELVIS]);
    return true;
}

static void place_limbs(const skeleton *self, cadre_transform root, cadre_transform *places) {
    cadre_quat leans[LIMB_COUNT] = {root.rotation};
    places[PELVIS] = root;
    places[PELVIS].position =
        cadre_add(root.position, cadre_rotate(root.rotation, self->bones[PELVIS].pivot));
    for (int i = CHEST; i < LIMB_COUNT; i++) {
        int parent = plans[i].parent;
        cadre_vec3 reach = cadre_sub(self->bones[i].pivot, self->bones[parent].pivot);
        leans[i] = cadre_quat_mul(leans[parent], self->bones[i].turn);
        places[i].position = cadre_add(places[parent].position, cadre_rotate(leans[parent], reach));
        places[i].rotation = cadre_quat_normalize(cadre_quat_mul(leans[i], self->bones[i].aim));
    }
}

static cadre_shape shape_of(int index, float length, float size) {
    cadre_vec3 half = cadre_scale(plans[index].half, size);
    bool round = half.z == 0;
    // A hand or a foot lies beyond the joint at which its limb ends.
    half.y = cadre_max(half.y, (length + (round ? half.x : 0)) / 2);
    return (cadre_shape){.form = round ? CADRE_FORM_CAPSULE : CADRE_FORM_BOX,
                         .layers = COMBAT_LAYER_CORPSE,
                         .centre = {0, index == PELVIS ? 0 : half.y, 0},
                         .half = {half.x, half.y, round ? half.x : half.z}};
}

static void join(const cadre_tick *tick, const skeleton *self, int index, cadre_transform place) {
    const limb_plan *plan = &plans[index];
    cadre_joint_setup setup = {CADRE_JOINT_BALL,
                               .limited = true,
                               .a = self->bones[index].limb,
                               .b = self->bones[plan->parent].limb,
                               .axis = cadre_rotate(place.rotation, up),
                               .low = -plan->twist,
                               .high = plan->twist,
                               .cone = plan->swing};
    if (plan->swing == 0) {
        cadre_quat lean =
            cadre_quat_mul(place.rotation, cadre_quat_inverse(self->bones[index].aim));
        setup.kind = CADRE_JOINT_HINGE;
        setup.axis = cadre_rotate(lean, cadre_vec3_of(1, 0, 0));
        setup.high = KNEE_BEND;
    }
    cadre_join(tick, place.position, setup);
}

void ragdoll_build(const actor *dead, skeleton *fitted, cadre_transform root) {
    cadre_quat leans[LIMB_COUNT];
    for (int i = 0; i < LIMB_COUNT; i++) {
        leans[i] = shortest_turn(cadre_rotate(fitted->bones[i].aim, up),
                                 cadre_normalize(plans[i].relaxed));
    }
    skeleton relaxed = *fitted;
    turn_bones(&relaxed, leans);
    cadre_transform places[LIMB_COUNT];
    place_limbs(&relaxed, root, places);
    for (int i = 0; i < LIMB_COUNT; i++) {
        bone *each = &fitted->bones[i];
        each->limb = cadre_spawn(dead->tick, (cadre_spawn_desc){.prefab = cadre_name_of(LIMB_TYPE),
                                                                .position = places[i].position,
                                                                .rotation = places[i].rotation});
        limb *made = cadre_state(dead->tick, each->limb, LIMB_TYPE);
        if (!made) {
            return;
        }
        made->shape = shape_of(i, each->length, dead->self->height / BUILT_HEIGHT);
        made->rigid.mass = plans[i].mass;
        if (i != PELVIS) {
            join(dead->tick, fitted, i, places[i]);
        }
    }
}

void ragdoll_launch(const cadre_tick *tick, const skeleton *self, cadre_transform root,
                    cadre_vec3 velocity, cadre_vec3 jolt) {
    cadre_transform places[LIMB_COUNT];
    place_limbs(self, root, places);
    cadre_vec3 buckling = cadre_rotate(root.rotation, cadre_vec3_of(0, 0, BUCKLING));
    for (int i = 0; i < LIMB_COUNT; i++) {
        cadre_batch one;
        if (cadre_look_up(tick, self->bones[i].limb, &one)) {
            cadre_vec3 own = i < LEFT_THIGH ? jolt : buckling;
            *one.positions = places[i].position;
            *one.rotations = places[i].rotation;
            ((limb *)one.states)->rigid.velocity = cadre_add_scaled(velocity, own, i != PELVIS);
        }
    }
}

// A head or an arm would otherwise swing for seconds, and keep all nine bodies awake.
void ragdoll_damp(const cadre_tick *tick, const skeleton *self, bool may_lie) {
    const cadre_rigid *pelvis = cadre_rigid_of(tick, self->bones[PELVIS].limb);
    bool lies = may_lie && pelvis && cadre_length(pelvis->velocity) < LYING_SPEED;
    for (int i = 0; i < LIMB_COUNT; i++) {
        limb *each = cadre_state(tick, self->bones[i].limb, LIMB_TYPE);
        if (each) {
            each->rigid.damping = lies ? 10 : 0.1f;
            each->rigid.spin_damping = lies ? 40 : 4;
        }
    }
}

cadre_transform ragdoll_follow(const cadre_tick *tick, skeleton *self) {
    cadre_quat leans[LIMB_COUNT];
    for (int i = 0; i < LIMB_COUNT; i++) {
        leans[i] = cadre_quat_mul(cadre_locate(tick, self->bones[i].limb).rotation,
                                  cadre_quat_inverse(self->bones[i].aim));
    }
    turn_bones(self, leans);
    return root_under(self, cadre_locate(tick, self->bones[PELVIS].limb).position, leans[PELVIS]);
}
