// A rover that drives in circles until its player steers it.
//
// Run the game with --watch, edit this file and compile: the rover goes on with the new code, even
// if you add, remove or reorder its fields. Saves, replays and online play need nothing more.
#include <cadre/plugin.h>
#include <cadre/scene.h>

// The entity: all of its state, and what happens to that 15 times a second.

typedef struct {
    cadre_controller controller;
    float speed;
    float turn_rate;
    float heading;
} rover;

static const cadre_field rover_fields[] = {
    CADRE_FIELD(rover, controller),
    CADRE_FIELD(rover, speed, .initial = "3", .doc = "Metres a second"),
    CADRE_FIELD(rover, turn_rate, .initial = "0.8", .doc = "Radians a second, when left alone"),
    CADRE_FIELD(rover, heading, .doc = "Radians from +Z"),
};

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    rover *rovers = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        rover *self = &rovers[i];
        float steering = cadre_action_value(tick, &self->controller, "steer");
        self->heading =
            cadre_wrap_angle(self->heading + (self->turn_rate - 3 * steering) * tick->dt);
        batch->rotations[i] = cadre_quat_yaw_pitch(self->heading, 0);
        cadre_vec3 ahead = cadre_rotate(batch->rotations[i], (cadre_vec3){0, 0, 1});
        batch->positions[i] = cadre_add_scaled(batch->positions[i], ahead, self->speed * tick->dt);
        if (cadre_action_presses(tick, &self->controller, "honk")) {
            cadre_emit(tick, batch->ids[i], "honk");
            cadre_count(tick, "honks", 1);
        }
    }
}

static const cadre_entity_vtable rover_type = {
    CADRE_ENTITY_TYPE(rover, rover_fields),
    .tags = CADRE_NAMES(CADRE_CUBE), // Until the game file gives it a "model".
    .update = update,
};

// Its Representation: how it looks. It is optional, and cannot change the game.

static void create(const cadre_scene *scene, cadre_representation *self) {
    (void)scene;
    self->tint = self->entity.index % 2 ? (cadre_vec4){0.1f, 0.3f, 0.9f, 1}
                                        : (cadre_vec4){0.9f, 0.3f, 0.05f, 1};
}

static void hear(const cadre_scene *scene, cadre_representation *self, const cadre_event *event) {
    if (cadre_name_is(event->name, "honk")) {
        cadre_draw_burst(scene, (cadre_burst){.count = 60,
                                              .position = event->position,
                                              .spread = 5,
                                              .width = 0.3f,
                                              .colour = self->tint,
                                              .glow = true});
    }
}

static const cadre_representation_vtable rover_representation = {
    .size = sizeof rover_representation,
    .type = "rover",
    .create = create,
    .event = hear,
};

CADRE_PLUGIN("my_plugin", "0.1.0", .entity_types = CADRE_LIST(&rover_type),
             .representations = CADRE_LIST(&rover_representation),
             .actions = CADRE_ACTIONS({"steer", CADRE_ACTION_AXIS, "key:d -key:a pad:left_x"},
                                      {"honk", CADRE_ACTION_BUTTON, "key:space pad:a"}))
