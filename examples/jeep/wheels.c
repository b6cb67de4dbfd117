// The jeep's Representation: its wheels and its engine's sound.
#include "jeep.h"

#include <cadre/scene.h>

#define ENGINE_RANGE 70.0f // Metres.

typedef struct wheel_places {
    float steer, roll;
    axle axles[2]; ///< The rear, and the front.
} wheel_places;

typedef struct wheels {
    wheel_places previous, current;
    bool hidden;
} wheels;

static void sync(const cadre_scene *scene, cadre_representation *self, const cadre_tick *tick,
                 const cadre_batch *entity) {
    const jeep_context *context = scene->self;
    const jeep *car = entity->states;
    wheels *state = self->state;
    // The roll wraps, and may be more than half a turn in a tick: the speed tells how far it went.
    float expected = car->speed * tick->dt / WHEEL_RADIUS;
    float rolled = expected + cadre_wrap_angle(car->roll - state->current.roll - expected);
    state->previous = state->current;
    state->previous.roll = car->roll - rolled;
    state->current = (wheel_places){car->steer, car->roll, {car->rear, car->front}};
    state->hidden = is_wrecked(car) || !context->settings.wheel.hash;
    self->reach = WHEELBASE;

    if (!cadre_entity_is_null(car->riders[DRIVER]) && context->settings.engine.hash) {
        cadre_sound engine = {.file = context->settings.engine,
                              .position = self->transform.position,
                              .range = ENGINE_RANGE,
                              .pitch = 1 + fabsf(car->speed) / 9};
        cadre_loop_sound(&context->audio, engine, self->entity);
    }
}

static void draw(const cadre_scene *scene, cadre_representation *self) {
    const wheels *state = self->state;
    float steer = cadre_lerp(state->previous.steer, state->current.steer, scene->blend);
    float roll = cadre_lerp(state->previous.roll, state->current.roll, scene->blend);
    for (int corner = 0; corner < 4 && !state->hidden; corner++) {
        bool front = corner & 2;
        int side = corner & 1;
        cadre_vec3 hub = hub_of(front, side);
        hub.y += cadre_lerp(state->previous.axles[front].lifts[side],
                            state->current.axles[front].lifts[side], scene->blend);
        cadre_quat turn = cadre_quat_yaw_pitch(front ? steer : 0, -roll);
        cadre_model_draw wheel = {
            .model = ((const jeep_context *)scene->self)->settings.wheel,
            .position =
                cadre_add(self->transform.position, cadre_rotate(self->transform.rotation, hub)),
            .rotation = cadre_quat_mul(self->transform.rotation, turn)};
        cadre_draw_model(scene, wheel);
    }
}

const cadre_representation_vtable jeep_wheels = {
    .size = sizeof(cadre_representation_vtable),
    .type = "jeep",
    .state_size = sizeof(wheels),
    .sync = sync,
    .draw = draw,
};
