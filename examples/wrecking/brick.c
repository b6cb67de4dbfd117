// A brick is a cube with a rigid body. It tells the job when it has fallen, and the view when it is
// struck.
#include "wrecking.h"

#include <cadre/scene.h>

#define FALL 1.0f       ///< Metres from its place at which it has fallen.
#define HARD_KNOCK 4.0f ///< Metres a second.

typedef struct brick {
    cadre_shape shape;
    cadre_rigid rigid;
    cadre_vec4 tint;
    cadre_vec3 place;
    bool fallen;
} brick;

static const cadre_field fields[] = {
    CADRE_FIELD(brick, shape, .initial = "{form: box, half: [0.5, 0.5, 0.5], solid: true}"),
    CADRE_RIGID_FIELD(brick, rigid, .initial = "{density: 150, reports: true}"),
    CADRE_FIELD(brick, tint, .initial = "[1, 1, 1, 1]"),
    CADRE_FIELD(brick, place, .doc = "Where it was laid"),
    CADRE_FIELD(brick, fallen),
};

static void tell_job(const cadre_tick *tick, tally news) {
    cadre_entity found;
    if (cadre_search(tick, (cadre_query){.type = cadre_name_of("job")}, &found, 1)) {
        cadre_send(tick, found, &tally_message, &news);
    }
}

static void spawn(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        ((brick *)batch->states)[i].place = batch->positions[i];
    }
    tell_job(tick, (tally){.laid = batch->count});
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        brick *self = (brick *)batch->states + i;
        if (!self->fallen && cadre_distance(batch->positions[i], self->place) > FALL) {
            self->fallen = true;
            tell_job(tick, (tally){.fallen = 1});
        }
    }
}

static void touch(const cadre_tick *tick, const cadre_message *message) {
    const cadre_contact *contact = message->payload;
    if (contact->speed > HARD_KNOCK) {
        cadre_emit(tick, message->entity, "crash");
    }
}

const cadre_entity_vtable brick_type = {
    CADRE_ENTITY_TYPE(brick, fields),
    .doc = "A block that counts once it has left its place; its scale is its size",
    .tags = CADRE_NAMES(CADRE_CUBE),
    .spawn = spawn,
    .update = update,
    .handlers = CADRE_HANDLERS({&cadre_contact_message, touch}),
};

// Its Representation

static void sync(const cadre_scene *scene, cadre_representation *self, const cadre_tick *tick,
                 const cadre_batch *entity) {
    (void)scene, (void)tick;
    self->tint = ((const brick *)entity->states)->tint;
}

static void crash(const cadre_scene *scene, cadre_representation *self, const cadre_event *event) {
    const wrecking_context *context = scene->self;
    cadre_draw_burst(scene, (cadre_burst){.count = 3,
                                          .position = event->position,
                                          .radius = 0.5f,
                                          .spread = 2,
                                          .drag = 1.5f,
                                          .life = 1.5f,
                                          .width = 0.8f,
                                          .end_width = 3,
                                          .colour = {0.75f, 0.65f, 0.55f, 0.2f}});
    cadre_play_sound(&context->audio,
                     (cadre_sound){.file = context->settings.crash,
                                   .position = event->position,
                                   .range = 200,
                                   .gain = 0.5f,
                                   .pitch = 0.7f + (float)(self->entity.index % 7) / 10});
}

const cadre_representation_vtable brick_look = {
    .size = sizeof brick_look, .type = "brick", .sync = sync, .event = crash};
