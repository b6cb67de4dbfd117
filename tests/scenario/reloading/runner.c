// The bug of the tests of rewind: a runner who goes over the edge, until the MENDED build, whose
// struct and actions are not the same, stops him there.
#include <cadre/plugin.h>
#include <cadre/scene.h>

#define EDGE 0.5f

typedef struct runner {
#ifdef MENDED
    uint32_t stops;
#endif
    cadre_controller controller;
    uint32_t steps;
} runner;

static const cadre_field fields[] = {
#ifdef MENDED
    CADRE_FIELD(runner, stops),
#endif
    CADRE_FIELD(runner, controller),
    CADRE_FIELD(runner, steps),
};

static void spawn(const cadre_tick *tick, const cadre_batch *batch) {
    ((runner *)batch->states)->controller.players = 1;
    cadre_count(tick, "falls", 0);
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    runner *self = batch->states;
    cadre_vec3 *position = batch->positions;
    float speed = cadre_action_value(tick, &self->controller, "run");
    self->steps += speed > 0;
    position->x += speed * tick->dt;
#ifdef MENDED
    self->stops += position->x > EDGE;
    position->x = cadre_min(position->x, EDGE);
#endif
    if (position->x > EDGE && position->y == 0) {
        position->y = -1;
        cadre_count(tick, "falls", 1);
    }
}

static const cadre_entity_vtable runner_type = {
    CADRE_ENTITY_TYPE(runner, fields),
    .tags = CADRE_NAMES(CADRE_CUBE),
    .spawn = spawn,
    .update = update,
};

#ifdef DUSTY
static void settle(const cadre_tick *tick, const cadre_batch *batch) {
    cadre_destroy(tick, batch->ids[0]);
}

static const cadre_entity_vtable dust_type = {CADRE_STATELESS_TYPE("dust"), .update = settle};
#define TYPES &runner_type, &dust_type
#else
#define TYPES &runner_type
#endif

#ifdef MENDED
#define ACTIONS                                                                                    \
    {"brake", CADRE_ACTION_BUTTON, "key:b"}, {                                                     \
        "run", CADRE_ACTION_AXIS, "key:d"                                                          \
    }
#else
#define ACTIONS                                                                                    \
    { "run", CADRE_ACTION_AXIS, "key:d" }
#endif

#ifndef SIGNATURE
#define SIGNATURE "runner"
#endif

CADRE_PLUGIN(SIGNATURE, "1.0.0", .entity_types = CADRE_LIST(TYPES),
             .actions = CADRE_ACTIONS(ACTIONS))
