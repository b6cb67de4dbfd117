// The same entity type in plain C, for a compiler that is neither gcc nor clang.
#include <cadre/plugin.h>

typedef struct {
    float speed;
    uint8_t way;
    CADRE_LIST_OF(uint32_t, 4) turns;
} pendulum;

static const cadre_layout turn_message = {"turn", NULL, 0, 0};

static const cadre_field fields[] = {
    CADRE_FIELD(pendulum, speed, .initial = "15"),
    CADRE_FIELD(pendulum, way, .enumerators = CADRE_ENUM({"out", 0}, {"back", 1})),
    CADRE_LIST_FIELD(pendulum, turns),
};

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    const pendulum *pendulums = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        batch->positions[i].x += (pendulums[i].way ? -1.0f : 1.0f) * pendulums[i].speed * tick->dt;
        if (tick->number % 10 == 0) {
            cadre_send(tick, batch->ids[i], &turn_message, NULL);
        }
    }
}

static void turn(const cadre_tick *tick, const cadre_message *message) {
    pendulum *self = message->state;
    self->way = !self->way;
    if (self->turns.count < 4) {
        self->turns.items[self->turns.count++] = (uint32_t)tick->number;
    }
}

static const cadre_entity_vtable pendulum_type = {
    CADRE_ENTITY_TYPE(pendulum, fields),
    .tags = CADRE_NAMES("cadre.cube"),
    .update = update,
    .handlers = CADRE_HANDLERS({&turn_message, turn}),
};

CADRE_PLUGIN("pendulum", "1.0.0", .entity_types = CADRE_LIST(&pendulum_type))
