// The dummy: an entity that does nothing, and has what other plugins look for in a fighter.
#include "bench.h"

#include <cadre/combat.h>
#include <cadre/scene.h>

typedef struct dummy {
    cadre_controller controller;
    cadre_shape shape;
    int32_t team;
    float health;
} dummy;

static const cadre_field fields[] = {
    CADRE_FIELD(dummy, controller),
    CADRE_FIELD(dummy, shape,
                .initial = "{form: capsule, solid: true, layers: 1, centre: [0, 0.9, 0], "
                           "half: [0.35, 0.9, 0.35]}"),
    CADRE_FIELD(dummy, team),
    CADRE_FIELD(dummy, health, .initial = "100"),
};

static void take_sides(const cadre_tick *tick, const cadre_batch *batch) {
    (void)tick;
    dummy *dummies = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        dummies[i].team = (int32_t)(batch->ids[i].index % 2);
    }
}

static const cadre_entity_vtable dummy_type = {
    .size = sizeof dummy_type,
    .state = CADRE_LAYOUT(BENCH_DUMMY, dummy, fields),
    .tags = CADRE_NAMES(COMBAT_TARGET, CADRE_CUBE),
    .spawn = take_sides,
};

static const cadre_plugin bystanders = {CADRE_PLUGIN_HEAD("cadre.conform", "1.0.0"),
                                        .entity_types = CADRE_LIST(&dummy_type)};

/// Only an AI gets these, since a game has room for few actions.
static const cadre_plugin fighters = {
    CADRE_PLUGIN_HEAD("cadre.conform", "1.0.0"),
    .entity_types = CADRE_LIST(&dummy_type),
    .actions = CADRE_ACTIONS(
        {"move_x", CADRE_ACTION_AXIS, NULL}, {"move_y", CADRE_ACTION_AXIS, NULL},
        {"look_yaw", CADRE_ACTION_YAW, NULL}, {"look_pitch", CADRE_ACTION_PITCH, NULL},
        {"fire", CADRE_ACTION_BUTTON, NULL}),
};

const cadre_plugin *bench_dummy_plugin(bool with_combat_actions) {
    return with_combat_actions ? &fighters : &bystanders;
}
