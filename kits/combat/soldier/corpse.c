// The life of a corpse. It is drawn instead of its soldier while he is dead, lies a little longer,
// and sinks out of sight. If he gets none, he plays his `fall` clip.
#include "corpse.h"

#define FALLING_TIME 1.0f
#define SINKING_TIME 1.0f
#define SINKING_SPEED 0.5f
#define BULLET_JOLT 2.0f  // Metres a second.
#define BLAST_THROW 0.05f // Metres a second, for each point of damage.
#define MOST_THROW 8.0f
#define SLACKENING 4.0f // Of the weight with which his elbows keep their bend, each second,
#define LEAST_BEND 0.3f // down to this.

typedef struct corpse {
    skeleton skeleton;
    cadre_entity owner;
    cadre_vec3 velocity, jolt;
    float age, time_left;
    cadre_vec4 tint;
    cadre_name bent_arms, forearms[2];
    CADRE_LIST_OF(cadre_name, MOST_HIDDEN) hidden;
} corpse;

static const cadre_field bone_fields[] = {
    CADRE_FIELD(bone, joint),
    CADRE_FIELD(bone, limb, .doc = "The body that it follows"),
    CADRE_FIELD(bone, pivot, .doc = "Where the joint is in the rest pose"),
    CADRE_FIELD(bone, length),
    CADRE_FIELD(bone, aim, .doc = "From Y to where it points in the rest pose"),
    CADRE_FIELD(bone, turn, .doc = "From the rest pose, within the bone that it hangs from"),
};
static const cadre_layout bone_layout = CADRE_LAYOUT("bone", bone, bone_fields);

static const cadre_field skeleton_fields[] = {
    CADRE_ARRAY_FIELD(skeleton, bones, .layout = &bone_layout),
    CADRE_FIELD(skeleton, sunk, .doc = "Metres that it is drawn below its limbs"),
};
static const cadre_layout skeleton_layout = CADRE_LAYOUT("skeleton", skeleton, skeleton_fields);

static const cadre_field fields[] = {
    CADRE_FIELD(corpse, skeleton, .layout = &skeleton_layout, .shared = SKELETON_FIELD),
    CADRE_FIELD(corpse, owner, .doc = "The soldier who died"),
    CADRE_FIELD(corpse, velocity, .doc = "With which it starts"),
    CADRE_FIELD(corpse, jolt, .doc = "What its upper body starts with besides"),
    CADRE_FIELD(corpse, age),
    CADRE_FIELD(corpse, time_left),
    CADRE_FIELD(corpse, tint),
    CADRE_FIELD(corpse, bent_arms, .doc = "The clip that bends its elbows"),
    CADRE_ARRAY_FIELD(corpse, forearms),
    CADRE_LIST_FIELD(corpse, hidden),
};

static void throw_back(corpse *self, cadre_vec3 chest, const combat_hit *cause) {
    cadre_vec3 away = cadre_normalize(cadre_sub(chest, cause->origin));
    self->jolt = cadre_scale(away, cause->amount > 0 ? BULLET_JOLT : 0);
    if (cause->blast) {
        self->velocity = cadre_add_scaled(self->velocity, combat_blast_direction(away),
                                          cadre_min(BLAST_THROW * cause->amount, MOST_THROW));
    }
}

cadre_entity corpse_leave(const actor *me, const combat_hit *cause) {
    const soldier *dead = me->self;
    corpse left = {.owner = me->id,
                   .velocity = dead->velocity,
                   .time_left = dead->corpse_time,
                   .tint = tint_of(dead),
                   .bent_arms = dead->art.aim,
                   .forearms = {name_or(dead->art.left.forearm, "forearm_l"),
                                name_or(dead->art.right.forearm, "forearm_r")}};
    memcpy(&left.hidden, &dead->art.hidden, sizeof left.hidden);
    throw_back(&left, combat_above(me->tick, me->id, dead->aim_height), cause);
    return cadre_spawn(me->tick, (cadre_spawn_desc){.prefab = cadre_name_of(CORPSE_TYPE),
                                                    .position = *me->position,
                                                    .layout = &corpse_type.state,
                                                    .values = &left});
}

static uint32_t count_ragdolls(const cadre_tick *tick) {
    cadre_entity found[4 * MOST_RAGDOLLS];
    uint32_t count = cadre_search(tick, (cadre_query){.type = cadre_name_of(CORPSE_TYPE)}, found,
                                  CADRE_COUNT(found));
    uint32_t built = 0;
    for (uint32_t i = 0; i < count; i++) {
        const corpse *other = cadre_state(tick, found[i], CORPSE_TYPE);
        built += !cadre_entity_is_null(other->skeleton.bones[PELVIS].limb);
    }
    return count == CADRE_COUNT(found) ? MOST_RAGDOLLS : built;
}

static bool build(const cadre_tick *tick, const cadre_batch *batch, uint32_t i) {
    corpse *self = (corpse *)batch->states + i;
    cadre_batch owner;
    if (!cadre_state(tick, self->owner, "soldier") || !cadre_look_up(tick, self->owner, &owner)) {
        return false;
    }
    actor dead = actor_in(tick, &owner, 0);
    cadre_transform root;
    if (count_ragdolls(tick) >= dead.self->most_ragdolls ||
        !ragdoll_fit(&dead, &self->skeleton, &root)) {
        return false;
    }
    batch->positions[i] = root.position;
    batch->rotations[i] = root.rotation;
    batch->scales[i] = dead.scale;
    batch->models[i] = dead.model;
    ragdoll_build(&dead, &self->skeleton, root);
    return true;
}

// The limit is applied here, where all who die in one tick can be counted.
static void spawn(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        if (!build(tick, batch, i)) {
            cadre_destroy(tick, batch->ids[i]);
        }
    }
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        corpse *self = (corpse *)batch->states + i;
        // By now the joints have measured their ranges, so the limbs may take his last pose.
        if (self->age == 0) {
            cadre_transform root = {batch->positions[i], batch->rotations[i], {1, 1, 1}};
            ragdoll_launch(tick, &self->skeleton, root, self->velocity, self->jolt);
        }
        ragdoll_damp(tick, &self->skeleton, self->age > FALLING_TIME);
        const soldier *owner = cadre_state(tick, self->owner, "soldier");
        bool stands_in = owner && cadre_entity_equal(owner->corpse, batch->ids[i]);
        self->age += tick->dt;
        self->time_left = cadre_max(self->time_left - tick->dt, stands_in ? SINKING_TIME : 0);
        self->skeleton.sunk = cadre_max(SINKING_TIME - self->time_left, 0) * SINKING_SPEED;
        if (self->time_left == 0) {
            cadre_destroy(tick, batch->ids[i]);
        }
    }
}

static void destroy(const cadre_tick *tick, const cadre_batch *batch) {
    const corpse *corpses = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        for (int k = 0; k < LIMB_COUNT; k++) {
            cadre_destroy(tick, corpses[i].skeleton.bones[k].limb);
        }
    }
}

// A pose has too few turns for the elbows to be joints, so a clip bends them.
static void pose(const cadre_tick *tick, const void *state, cadre_pose *made) {
    (void)tick;
    const corpse *self = state;
    float bend = cadre_max(1 - SLACKENING * self->age, LEAST_BEND);
    for (uint32_t i = 0; i < CADRE_COUNT(self->forearms); i++) {
        cadre_pose_add_layer(made,
                             (cadre_layer){self->bent_arms, self->forearms[i], 0, bend, true});
    }
    for (int i = CHEST; i < LIMB_COUNT; i++) {
        cadre_pose_add_turn(made, self->skeleton.bones[i].joint, self->skeleton.bones[i].turn);
    }
    for (uint32_t i = 0; i < self->hidden.count; i++) {
        cadre_pose_hide(made, self->hidden.items[i]);
    }
}

const cadre_entity_vtable corpse_type = {
    .size = sizeof corpse_type,
    .state = CADRE_LAYOUT(CORPSE_TYPE, corpse, fields),
    .doc = "What a soldier leaves when he dies: his model, on a ragdoll",
    .spawn = spawn,
    .update = update,
    .destroy = destroy,
    .pose = pose,
};

static const cadre_field limb_fields[] = {
    CADRE_FIELD(limb, shape),
    CADRE_RIGID_FIELD(limb, rigid,
                      .initial = "{friction: 1, ignores: 4, "
                                 "gravity_scale: " COMBAT_GRAVITY_SCALE "}"),
};

const cadre_entity_vtable limb_type = {
    .size = sizeof limb_type,
    .state = CADRE_LAYOUT(LIMB_TYPE, limb, limb_fields),
    .doc = "One body of a ragdoll; soldiers, items and bullets pass through it",
};

static void follow_limbs(const cadre_tick *tick, const cadre_shared_batch *const *batches,
                         uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const cadre_batch *corpses = batches[i]->entities;
        for (uint32_t row = 0; row < corpses->count; row++) {
            skeleton *each = cadre_shared_at(batches[i], row);
            cadre_transform root = ragdoll_follow(tick, each);
            corpses->positions[row] = cadre_sub(root.position, cadre_vec3_of(0, each->sunk, 0));
            corpses->rotations[row] = root.rotation;
        }
    }
}

const cadre_shared_vtable skeleton_field = {
    .size = sizeof skeleton_field,
    .field = &skeleton_layout,
    .place = CADRE_PHYSICS_PLACE + 1,
    .step = follow_limbs,
};

static void take_tint(const cadre_scene *scene, cadre_representation *self, const cadre_tick *tick,
                      const cadre_batch *entity) {
    (void)scene, (void)tick;
    self->tint = ((const corpse *)entity->states)->tint;
}

const cadre_representation_vtable corpse_colours = {
    .size = sizeof corpse_colours,
    .type = CORPSE_TYPE,
    .sync = take_tint,
};
