// Attackers: they find the shortest open road to the castle, and walk it.
#include "towers.h"

#define CHILLED_SPEED 0.5f
#define TURN_SPEED 8.0f
#define STRIDE 1.3f
#define POLYGONS_PER_SEARCH 400

static const cadre_field fields[] = {
    CADRE_FIELD(attacker, shape,
                .initial = "{form: capsule, centre: [0, 0.6, 0], half: [0.3, 0.6, 0.3]}"),
    CADRE_FIELD(attacker, health, .initial = "20", .min = 0, .max = 1e6),
    CADRE_FIELD(attacker, full_health),
    CADRE_FIELD(attacker, speed, .initial = "2", .min = 0, .max = 100, .doc = "Metres a second"),
    CADRE_FIELD(attacker, bounty, .doc = "The gold that its death earns"),
    CADRE_FIELD(attacker, bite, .initial = "1", .doc = "The lives that it takes at the castle"),
    CADRE_FIELD(attacker, chill),
    CADRE_FIELD(attacker, yaw),
    CADRE_FIELD(attacker, stride),
    CADRE_LIST_FIELD(attacker, route),
    CADRE_FIELD(attacker, corner),
    CADRE_FIELD(attacker, roads),
    CADRE_FIELD(attacker, way_left),
};

static const cadre_field wound_fields[] = {CADRE_FIELD(wound, damage), CADRE_FIELD(wound, chill)};
const cadre_layout wound_message = CADRE_LAYOUT("wound", wound, wound_fields);

static void spawn(const cadre_tick *tick, const cadre_batch *batch) {
    (void)tick;
    attacker *attackers = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        attackers[i].full_health = attackers[i].health;
    }
}

float find_route(const cadre_tick *tick, cadre_vec3 from, route *found) {
    const towers_context *context = tick->self;
    cadre_path_request request = {.from = from,
                                  .to = cadre_locate(tick, first_of(tick, "castle")).position};
    cadre_path path =
        cadre_find_path(&context->navigation, tick, request, found->items, MAX_CORNERS);
    found->count = path.status == CADRE_PATH_COMPLETE && !path.truncated ? path.count : 0;
    return found->count ? path.length : 0;
}

/// One that finds no way stands still, and tries again in the next tick.
static void think(const cadre_tick *tick, const cadre_batch *batch) {
    attacker *attackers = batch->states;
    const siege *fight = THE(tick, siege);
    for (uint32_t i = 0; fight && i < batch->count; i++) {
        attacker *self = &attackers[i];
        if (!self->route.count || self->roads != fight->roads) {
            self->way_left = find_route(tick, batch->positions[i], &self->route);
            self->corner = 0;
            self->roads = fight->roads;
        }
    }
}

static void walk(attacker *self, cadre_vec3 *position, float step, float most_turn) {
    cadre_vec3 start = *position;
    self->way_left -= step;
    for (; self->corner < self->route.count; self->corner++) {
        cadre_vec3 corner = self->route.items[self->corner];
        float distance = cadre_distance(*position, corner);
        if (distance > step) {
            *position = cadre_vec3_lerp(*position, corner, step / distance);
            break;
        }
        *position = corner;
        step -= distance;
    }
    cadre_vec3 moved = cadre_sub(*position, start);
    float off = cadre_wrap_angle(cadre_atan2(moved.x, moved.z) - self->yaw);
    self->yaw = cadre_wrap_angle(self->yaw + cadre_clamp(off, -most_turn, most_turn));
}

static void break_in(const cadre_tick *tick, cadre_entity id, attacker *self) {
    siege *fight = THE(tick, siege);
    if (fight && !fight->endless) {
        fight->lives -= self->bite < fight->lives ? self->bite : fight->lives;
        cadre_count(tick, "leaked", 1);
        cadre_emit(tick, id, "breach");
    }
    self->health = 0;
    cadre_destroy(tick, id);
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    attacker *attackers = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        attacker *self = &attackers[i];
        float step = self->speed * (self->chill > 0 ? CHILLED_SPEED : 1) * tick->dt;
        self->chill = cadre_max(self->chill - tick->dt, 0);
        if (!self->route.count) {
            continue;
        }
        walk(self, &batch->positions[i], step, TURN_SPEED * tick->dt);
        self->stride = cadre_wrap_angle(self->stride + step / STRIDE * CADRE_PI);
        batch->rotations[i] = cadre_quat_about(UP, self->yaw);
        if (self->corner >= self->route.count) {
            break_in(tick, batch->ids[i], self);
        }
    }
}

static void suffer(const cadre_tick *tick, const cadre_message *message) {
    attacker *self = message->state;
    const wound *given = message->payload;
    if (self->health <= 0) {
        return;
    }
    self->health = cadre_max(self->health - given->damage, 0);
    self->chill = cadre_max(self->chill, given->chill);
    if (self->health > 0) {
        return;
    }
    siege *fight = THE(tick, siege);
    if (fight && !fight->endless) {
        fight->gold += self->bounty;
        cadre_count(tick, "slain", 1);
    }
    cadre_emit(tick, message->entity, "slain");
    cadre_destroy(tick, message->entity);
}

static void pose(const cadre_tick *tick, const void *state, cadre_pose *result) {
    (void)tick;
    const cadre_vec3 across = {1, 0, 0};
    float swing = 0.7f * cadre_sin(((const attacker *)state)->stride);
    cadre_pose_add_turn(result, cadre_name_of("left_leg"), cadre_quat_about(across, swing));
    cadre_pose_add_turn(result, cadre_name_of("right_leg"), cadre_quat_about(across, -swing));
    cadre_pose_add_turn(result, cadre_name_of("body"), cadre_quat_about(UP, swing / 2));
}

const cadre_entity_vtable attacker_type = {
    CADRE_ENTITY_TYPE(attacker, fields),
    .think_budget = POLYGONS_PER_SEARCH,
    .spawn = spawn,
    .think = think,
    .update = update,
    .handlers = CADRE_HANDLERS({&wound_message, suffer}),
    .pose = pose,
};
