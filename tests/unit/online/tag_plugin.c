// Runners move along x as they are steered, shoot when `fire` is pressed, and while `spray` is held
// put out their last spark and light a new one.
#include "tag.h"

#include <cadre/scene.h>

#define SPEED 6

typedef struct {
    cadre_controller controller;
    uint32_t score;
    cadre_entity spark;
} runner;

static const cadre_field runner_fields[] = {
    CADRE_FIELD(runner, controller),
    CADRE_FIELD(runner, score, .initial = "8"),
    CADRE_FIELD(runner, spark),
};

static const cadre_field call_fields[] = {CADRE_FIELD(tag_call, amount, .min = 1, .max = 9)};
static const cadre_layout call_command = CADRE_LAYOUT("call", tag_call, call_fields);

static void hear_call(const cadre_tick *tick, const cadre_message *message) {
    const tag_call *call = message->payload;
    cadre_count(tick, "called", call->amount);
    if (call->amount == 9) {
        cadre_change_level(tick, tick->level);
    }
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    const tag_context *context = tick->self;
    runner *runners = batch->states;
    runners[0].score ^= tick->number == context->glitch_tick;
    for (uint32_t i = 0; i < batch->count; i++) {
        const cadre_controller *controller = &runners[i].controller;
        batch->positions[i].x += SPEED * tick->dt * cadre_action_value(tick, controller, "steer");
        for (uint32_t k = cadre_action_presses(tick, controller, "fire"); k > 0; k--) {
            cadre_emit(tick, batch->ids[i], "shot");
            cadre_count(tick, "shots", 1);
        }
        if (cadre_action_value(tick, controller, "spray") > 0) {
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

static void hear_shot(const cadre_scene *scene, const cadre_event *event) {
    ((tag_context *)scene->self)->shots_heard += cadre_name_is(event->name, "shot");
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

CADRE_PLUGIN("tag", "1.0.0", .context_size = sizeof(tag_context),
             .entity_types = CADRE_LIST(&runner_type, &spark_type),
             .actions = CADRE_ACTIONS({"fire", CADRE_ACTION_BUTTON, NULL},
                                      {"look", CADRE_ACTION_YAW, NULL},
                                      {"spray", CADRE_ACTION_BUTTON, NULL},
                                      {"steer", CADRE_ACTION_AXIS, NULL}),
             .commands = CADRE_LIST(&call_command),
             .representations = CADRE_LIST(&runner_look, &spark_look),
             .presenters = CADRE_LIST(&listener))
