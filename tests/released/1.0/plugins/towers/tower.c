// Towers, and the shots that they fire at whoever is nearest to the castle.
#include "towers.h"

#define MOST_IN_RANGE 64
#define TURN_SPEED 9.0f
#define MUZZLE_HEIGHT 2.1f
#define DAMAGE_PER_RANK 1.1f

static uint32_t attackers_near(const cadre_tick *tick, cadre_vec3 centre, float radius,
                               cadre_entity *found) {
    cadre_query query = {.type = cadre_name_of("attacker"), .centre = centre, .radius = radius};
    return cadre_search(tick, query, found, MOST_IN_RANGE);
}

// Shots. They home, so a tower never misses what still lives.

typedef struct shot {
    float speed, arc, splash, chill;
    cadre_name launch, impact;
    float damage, progress;
    cadre_entity target;
    cadre_vec3 from, to;
} shot;

static const cadre_field shot_fields[] = {
    CADRE_FIELD(shot, speed, .initial = "12", .min = 0.1, .max = 1000),
    CADRE_FIELD(shot, arc, .doc = "Metres that it rises above a straight line"),
    CADRE_FIELD(shot, splash, .max = 100, .doc = "Metres around its target that it also hits"),
    CADRE_FIELD(shot, chill, .max = 100, .doc = "Seconds for which it slows what it hits"),
    CADRE_FIELD(shot, launch, .doc = "The event when it is fired"),
    CADRE_FIELD(shot, impact, .doc = "The event when it lands"),
    CADRE_FIELD(shot, damage),
    CADRE_FIELD(shot, progress),
    CADRE_FIELD(shot, target),
    CADRE_FIELD(shot, from),
    CADRE_FIELD(shot, to),
};

static void land(const cadre_tick *tick, cadre_entity id, const shot *self) {
    cadre_entity struck[MOST_IN_RANGE] = {self->target};
    uint32_t count = self->splash > 0 ? attackers_near(tick, self->to, self->splash, struck) : 1;
    for (uint32_t i = 0; i < count; i++) {
        cadre_send(tick, struck[i], &wound_message, &(wound){self->damage, self->chill});
    }
    cadre_emit_named(tick, id, self->impact);
    cadre_destroy(tick, id);
}

static void fly(const cadre_tick *tick, const cadre_batch *batch) {
    shot *shots = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        shot *self = &shots[i];
        if (self->progress == 1) {
            land(tick, batch->ids[i], self);
            continue;
        }
        if (cadre_exists(tick, self->target)) {
            self->to = cadre_add_scaled(cadre_locate(tick, self->target).position, UP, 0.6f);
        }
        float way = cadre_max(cadre_distance(self->from, self->to), 0.1f);
        float t = self->progress = cadre_min(self->progress + self->speed * tick->dt / way, 1);
        cadre_vec3 next = cadre_vec3_lerp(self->from, self->to, t);
        next.y += 4 * self->arc * t * (1 - t);
        batch->rotations[i] = cadre_quat_facing(cadre_sub(next, batch->positions[i]));
        batch->positions[i] = next;
    }
}

const cadre_entity_vtable shot_type = {
    CADRE_ENTITY_TYPE(shot, shot_fields),
    .after = CADRE_NAMES("attacker"),
    .update = fly,
};

// Towers

const cadre_enumerator design_names[] = {
    {"archers", ARCHERS}, {"cannon", CANNON}, {"frost", FROST}, {NULL, 0}};

static const cadre_field fields[] = {
    CADRE_FIELD(tower, design, .enumerators = design_names),
    CADRE_FIELD(tower, rank, .initial = "1", .max = MAX_RANK),
    CADRE_FIELD(tower, queued),
    CADRE_FIELD(tower, work),
    CADRE_FIELD(tower, yaw),
    CADRE_FIELD(tower, cooldown),
};

static void spawn(const cadre_tick *tick, const cadre_batch *batch) {
    const tower *towers = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        batch->models[i] = design_of(tick->self, towers[i].design)->model;
    }
}

static cadre_entity choose_target(const cadre_tick *tick, cadre_vec3 centre, float range) {
    cadre_entity near[MOST_IN_RANGE];
    cadre_entity chosen = {0};
    float least = INFINITY;
    for (uint32_t i = attackers_near(tick, centre, range, near); i-- > 0;) {
        const attacker *foe = cadre_state(tick, near[i], "attacker");
        if (foe->route.count && foe->way_left < least) {
            least = foe->way_left;
            chosen = near[i];
        }
    }
    return chosen;
}

static void fire(const cadre_tick *tick, cadre_entity id, tower *self, cadre_entity target) {
    const design *plan = design_of(tick->self, self->design);
    cadre_transform place = cadre_locate(tick, id);
    cadre_vec3 muzzle = cadre_add_scaled(place.position, UP, MUZZLE_HEIGHT * place.scale.y);
    cadre_vec3 aim = cadre_locate(tick, target).position;
    cadre_spawn_desc desc = {.prefab = plan->shot,
                             .position = muzzle,
                             .rotation = cadre_quat_facing(cadre_sub(aim, muzzle))};
    shot *fired = cadre_state(tick, cadre_spawn(tick, desc), "shot");
    if (fired) {
        fired->damage = plan->damage * (1 + DAMAGE_PER_RANK * (float)(self->rank - 1));
        fired->target = target;
        fired->from = muzzle;
        fired->to = aim;
        cadre_emit_named(tick, id, fired->launch);
    }
    self->cooldown = plan->reload;
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    tower *towers = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        tower *self = &towers[i];
        if (self->rank == 0) {
            continue;
        }
        batch->scales[i].y = 1 + 0.15f * (float)(self->rank - 1);
        self->cooldown = cadre_max(self->cooldown - tick->dt, 0);
        float range = range_at(design_of(tick->self, self->design), self->rank);
        cadre_entity target = choose_target(tick, batch->positions[i], range);
        if (cadre_entity_is_null(target)) {
            continue;
        }
        cadre_vec3 way = cadre_sub(cadre_locate(tick, target).position, batch->positions[i]);
        float off = cadre_wrap_angle(cadre_atan2(way.x, way.z) - self->yaw);
        float most = TURN_SPEED * tick->dt;
        self->yaw = cadre_wrap_angle(self->yaw + cadre_clamp(off, -most, most));
        if (self->cooldown == 0 && fabsf(off) <= most) {
            fire(tick, batch->ids[i], self, target);
        }
    }
}

static void pose(const cadre_tick *tick, const void *state, cadre_pose *result) {
    (void)tick;
    const tower *self = state;
    cadre_pose_add_turn(result, cadre_name_of("turret"), cadre_quat_about(UP, self->yaw));
}

const cadre_entity_vtable tower_type = {
    CADRE_ENTITY_TYPE(tower, fields),
    .after = CADRE_NAMES("attacker", "siege"),
    .spawn = spawn,
    .update = update,
    .pose = pose,
};
