// Faults of a Representation. A lamp draws its pole, which lingers when the lamp is gone.
#include "fault.h"

#include <cadre/scene.h>

typedef struct {
    uint32_t frames;
} context;

typedef struct {
    uint32_t age;
} lamp;

typedef struct {
    const lamp *entity;
    uint32_t age;
} shown_lamp;

static const cadre_field fields[] = {CADRE_FIELD(lamp, age)};

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    lamp *lamps = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        lamps[i].age += has_fault("reads_view") ? ((context *)tick->self)->frames : 1;
    }
}

static const cadre_entity_vtable type = {CADRE_ENTITY_TYPE(lamp, fields), .update = update};

static void create(const cadre_scene *scene, cadre_representation *self) {
    (void)scene;
    self->reach = has_fault("short_reach") ? 1 : 5;
    self->linger = 0.5f;
}

static void sync_lamp(const cadre_scene *scene, cadre_representation *self, const cadre_tick *tick,
                      const cadre_batch *entity) {
    (void)scene, (void)tick;
    lamp *state = entity->states;
    *(shown_lamp *)self->state = (shown_lamp){state, state->age};
    if (has_fault("writes_entity")) {
        state->age++;
    }
}

static void draw(const cadre_scene *scene, cadre_representation *self) {
    const shown_lamp *shown = self->state;
    uint32_t age = has_fault("keeps_entity") ? shown->entity->age : shown->age;
    cadre_transform place = self->transform;
    if (has_fault("expects_life") && !cadre_shown(scene, self->entity, &place)) {
        abort();
    }
    cadre_line pole = {place.position,
                       cadre_add(place.position, (cadre_vec3){0, 4, 0}),
                       {1, 1, (float)(age % 2), 1}};
    scene->api->line(scene, &pole);
    ((context *)scene->self)->frames++;
}

static const cadre_representation_vtable representation = {
    .size = sizeof representation,
    .type = "lamp",
    .state_size = sizeof(shown_lamp),
    .create = create,
    .sync = sync_lamp,
    .draw = draw,
};

CADRE_PLUGIN("representations", "1.0.0", .context_size = sizeof(context),
             .entity_types = CADRE_LIST(&type), .representations = CADRE_LIST(&representation))
