// A monster only chooses whom to chase. Its `agent` field has the navigation plugin find the way,
// walk it there, and keep it clear of the others.
#include "dungeon.h"

#define HEARING 19.0f
#define BITE_TIME 1.2f

typedef struct monster {
    cadre_agent agent;
    cadre_shape shape;
    int32_t health, bite;
    cadre_name drops;
    float rest; // Seconds until it bites again.
    float stride;
} monster;

static const cadre_field fields[] = {
    CADRE_FIELD(monster, agent, .layout = &cadre_agent_layout, .shared = CADRE_AGENT,
                .initial = "{speed: 3.2, stop_distance: 0.9}"),
    CADRE_FIELD(monster, shape,
                .initial = "{form: capsule, centre: [0, 0.7, 0], half: [0.35, 0.7, 0.35]}"),
    CADRE_FIELD(monster, health, .initial = "2", .min = 1, .max = 1000,
                .doc = "Blows that it takes"),
    CADRE_FIELD(monster, bite, .initial = "3", .min = 0, .max = 1000),
    CADRE_FIELD(monster, drops, .initial = "treasure", .refers_to = CADRE_REFERS_TO_PREFAB),
    CADRE_FIELD(monster, rest),
    CADRE_FIELD(monster, stride),
};

static cadre_entity nearest_hero(const cadre_tick *tick, cadre_vec3 position, float *distance) {
    cadre_entity heroes[CADRE_MAX_PLAYERS];
    cadre_query all = {.type = cadre_name_of("hero")};
    uint32_t count = cadre_search(tick, all, heroes, CADRE_COUNT(heroes));
    cadre_entity nearest = {0};
    *distance = HEARING;
    for (uint32_t i = 0; i < count; i++) {
        float away = cadre_distance(position, cadre_locate(tick, heroes[i]).position);
        if (away < *distance) {
            *distance = away;
            nearest = heroes[i];
        }
    }
    return nearest;
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        monster *self = (monster *)batch->states + i;
        float distance;
        self->agent.target = nearest_hero(tick, batch->positions[i], &distance);
        self->rest = cadre_max(self->rest - tick->dt, 0);
        if (distance < 1.25f && self->rest == 0) {
            self->rest = BITE_TIME;
            cadre_send(tick, self->agent.target, &blow_message, &(blow){self->bite});
        }
        float speed = cadre_length(self->agent.velocity);
        self->stride = speed > 0.3f ? cadre_wrap_angle(self->stride + 3.5f * speed * tick->dt) : 0;
    }
}

static void suffer(const cadre_tick *tick, const cadre_message *message) {
    monster *self = message->state;
    cadre_emit(tick, message->entity, "struck");
    if (self->health > 0 && --self->health == 0) {
        spawn_at(tick, self->drops, *message->batch->positions);
        cadre_count(tick, "slain", 1);
        cadre_destroy(tick, message->entity);
    }
}

static void pose(const cadre_tick *tick, const void *state, cadre_pose *result) {
    (void)tick;
    const monster *self = state;
    pose_walker(result, self->stride, self->rest - BITE_TIME + SWING_TIME);
}

const cadre_entity_vtable monster_type = {
    CADRE_ENTITY_TYPE(monster, fields),
    .doc = "Chases the nearest hero that it hears, and bites",
    .tags = CADRE_NAMES("foe"),
    .update = update,
    .handlers = CADRE_HANDLERS({&blow_message, suffer}),
    .pose = pose,
};
