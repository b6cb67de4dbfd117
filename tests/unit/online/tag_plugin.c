// Runners move along x as they are steered, shoot when `fire` is pressed, and while `spray` is held
// put out their last spark and light a new one. A hoarder fills a table with noise.
#include "tag.h"

#include <cadre/scene.h>

#define SPEED 6

typedef struct {
    cadre_controller controller;
    uint32_t score;
    cadre_entity spark;
    uint32_t fired;
    uint32_t rocket; ///< A tag_rocket.
} runner;

static const cadre_field runner_fields[] = {
    CADRE_FIELD(runner, controller), CADRE_FIELD(runner, score, .initial = "8"),
    CADRE_FIELD(runner, spark),      CADRE_FIELD(runner, fired),
    CADRE_FIELD(runner, rocket),
};

static const cadre_field shot_fields[] = {CADRE_FIELD(tag_shot, tick)};
static const cadre_table_desc shots = {CADRE_TABLE("shots", tag_shot, shot_fields)};
static const cadre_layout launch_event = CADRE_LAYOUT("launch", tag_shot, shot_fields);

static const cadre_field call_fields[] = {CADRE_FIELD(tag_call, amount, .min = 1, .max = 9)};
static const cadre_layout call_command = CADRE_LAYOUT("call", tag_call, call_fields);

static void hear_call(const cadre_tick *tick, const cadre_message *message) {
    const tag_call *call = message->payload;
    cadre_count(tick, "called", call->amount);
    if (call->amount == 9) {
        cadre_change_level(tick, tick->level);
    }
}

static void glitch(const cadre_tick *tick, cadre_entity id, runner *self) {
    const tag_context *context = tick->self;
    if (context->glitch == TAG_FLIPPED_BIT) {
        self->score ^= 1;
    } else if (context->glitch == TAG_MISSING_ROW) {
        context->tables.remove(tick, &shots, id, self->fired);
    } else {
        uint64_t key = context->glitch == TAG_EXTRA_ROW ? 1000 : self->fired;
        ((tag_shot *)context->tables.put(tick, &shots, id, key))->tick++;
    }
}

static void launch(const cadre_tick *tick, const runner *self, cadre_vec3 position) {
    if (self->rocket == TAG_UNSEEN_ROCKET) {
        cadre_emit_at(tick, (cadre_entity){0}, position, &launch_event, &(tag_shot){0});
    } else if (self->rocket != TAG_NO_ROCKET) {
        const char *type = self->rocket == TAG_LASTING_ROCKET ? "rocket" : "bomb";
        cadre_spawn(tick, (cadre_spawn_desc){.prefab = cadre_name_of(type), .position = position});
    }
}

static void shoot(const cadre_tick *tick, cadre_entity id, runner *self) {
    const cadre_tables *tables = &((const tag_context *)tick->self)->tables;
    cadre_emit(tick, id, "shot");
    cadre_count(tick, "shots", 1);
    ((tag_shot *)tables->put(tick, &shots, id, ++self->fired))->tick = tick->number;
    tables->remove(tick, &shots, id, self->fired - TAG_KEPT_SHOTS);
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    const tag_context *context = tick->self;
    runner *runners = batch->states;
    if (batch->count > 0 && tick->number == context->glitch_tick) {
        glitch(tick, batch->ids[0], runners);
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        const cadre_controller *controller = &runners[i].controller;
        batch->positions[i].x += SPEED * tick->dt * cadre_action_value(tick, controller, "steer");
        for (uint32_t k = cadre_action_presses(tick, controller, "fire"); k > 0; k--) {
            shoot(tick, batch->ids[i], &runners[i]);
            launch(tick, &runners[i], batch->positions[i]);
        }
        if (cadre_action_value(tick, controller, "spray") > 0) {
            launch(tick, &runners[i], batch->positions[i]);
            cadre_destroy(tick, runners[i].spark);
            runners[i].spark =
                cadre_spawn(tick, (cadre_spawn_desc){.prefab = cadre_name_of("spark")});
        }
    }
}

static const cadre_entity_vtable runner_type = {
    CADRE_ENTITY_TYPE(runner, runner_fields),
    .tags = CADRE_NAMES(CADRE_CUBE),
    .update = update,
    .handlers = CADRE_HANDLERS({&call_command, hear_call}),
};

static const cadre_entity_vtable spark_type = {CADRE_STATELESS_TYPE("spark")};

static void fly(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        if (batch->identities[i].spawn_tick + 1 == tick->number) {
            cadre_emit(tick, batch->ids[i], "launch");
        }
    }
}

static void burst(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        cadre_emit(tick, batch->ids[i], "launch");
        cadre_destroy(tick, batch->ids[i]);
    }
}

static const cadre_entity_vtable rocket_type = {CADRE_STATELESS_TYPE("rocket"), .update = fly};
static const cadre_entity_vtable bomb_type = {CADRE_STATELESS_TYPE("bomb"), .update = burst};

typedef struct {
    uint64_t words[512];
} noise;

static const cadre_field noise_fields[] = {CADRE_ARRAY_FIELD(noise, words)};
static const cadre_table_desc hoard = {CADRE_TABLE("hoard", noise, noise_fields)};

typedef struct {
    uint32_t rows;
    bool restless; ///< It changes every row in every tick.
} hoarder;

static const cadre_field hoarder_fields[] = {CADRE_FIELD(hoarder, rows),
                                             CADRE_FIELD(hoarder, restless)};

static void fill_hoard(const cadre_tick *tick, const cadre_batch *batch) {
    const cadre_tables *tables = &((const tag_context *)tick->self)->tables;
    const hoarder *self = batch->states;
    if (batch->count == 0 || (tick->number > 1 && !self->restless)) {
        return;
    }
    uint64_t word = tick->number;
    for (uint32_t key = 0; key < self->rows; key++) {
        noise *row = tables->put(tick, &hoard, CADRE_NO_OWNER, key);
        for (size_t i = 0; i < (self->restless ? 1 : CADRE_COUNT(row->words)); i++) {
            word = word * 6364136223846793005u + 1;
            row->words[i] = word ^ word >> 32;
        }
    }
}

static const cadre_entity_vtable hoarder_type = {CADRE_ENTITY_TYPE(hoarder, hoarder_fields),
                                                 .update = fill_hoard};

static bool open_tag(void *self, const cadre_host *host, cadre_error *error) {
    (void)host, (void)error;
    ((tag_context *)self)->shots = &shots;
    return true;
}

static void hear_shot(const cadre_scene *scene, const cadre_event *event) {
    tag_context *context = scene->self;
    context->shots_heard += cadre_name_is(event->name, "shot");
    if (cadre_name_is(event->name, "launch") &&
        context->launch_count++ < CADRE_COUNT(context->launch_x)) {
        context->launch_x[context->launch_count - 1] = event->position.x;
    }
}

static void draw_runner(const cadre_scene *scene, cadre_representation *self) {
    tag_context *context = scene->self;
    context->drawn_x[self->entity.index % CADRE_MAX_PLAYERS] = self->transform.position.x;
    context->frames_shown++;
    context->pauses_offered += cadre_session_can(scene, CADRE_SESSION_PAUSE, NULL);
}

static void create_spark(const cadre_scene *scene, cadre_representation *self) {
    (void)self;
    ((tag_context *)scene->self)->sparks_made++;
    ((tag_context *)scene->self)->sparks_shown++;
}

static void destroy_spark(const cadre_scene *scene, cadre_representation *self) {
    (void)self;
    ((tag_context *)scene->self)->sparks_shown--;
}

static const cadre_representation_vtable runner_look = {sizeof runner_look, "runner",
                                                        .draw = draw_runner};
static const cadre_representation_vtable spark_look = {
    sizeof spark_look, "spark", .create = create_spark, .destroy = destroy_spark};
static const cadre_presenter_vtable listener = {sizeof listener, .event = hear_shot};

CADRE_PLUGIN(
    "tag", "1.0.0", .context_size = sizeof(tag_context),
    .entity_types = CADRE_LIST(&runner_type, &spark_type, &rocket_type, &bomb_type, &hoarder_type),
    .open = open_tag, .tables = CADRE_LIST(&shots, &hoard),
    .needs = CADRE_NEEDS(CADRE_NEED(tag_context, tables, CADRE_TABLES)),
    .actions = CADRE_ACTIONS({"fire", CADRE_ACTION_BUTTON, NULL}, {"look", CADRE_ACTION_YAW, NULL},
                             {"spray", CADRE_ACTION_BUTTON, NULL},
                             {"steer", CADRE_ACTION_AXIS, NULL}),
    .commands = CADRE_LIST(&call_command), .representations = CADRE_LIST(&runner_look, &spark_look),
    .presenters = CADRE_LIST(&listener))
