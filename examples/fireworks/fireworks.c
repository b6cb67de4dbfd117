// A rocket with its own Representation. The entity is three numbers that change 15 times a second;
// the trail, the sparks, the flash and the label exist only in the view. From this folder:
//
//     cc -shared -fPIC -I ../../abi fireworks.c -o fireworks.so
//     ../../build/cadre run .
#include <cadre/plugin.h>
#include <cadre/scene.h>

#define GRAVITY 9.8f

// The entity

typedef struct {
    cadre_vec3 velocity;
} rocket;

static const cadre_field fields[] = {CADRE_FIELD(rocket, velocity, .doc = "Set at launch")};

static void launch(const cadre_tick *tick, const cadre_batch *batch) {
    rocket *rockets = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        cadre_random random = cadre_random_for(tick, batch->ids[i]);
        rockets[i].velocity.x = cadre_random_between(&random, -6, 6);
        rockets[i].velocity.y = cadre_random_between(&random, 9, 18);
    }
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    rocket *rockets = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        rockets[i].velocity.y -= GRAVITY * tick->dt;
        batch->positions[i] = cadre_add_scaled(batch->positions[i], rockets[i].velocity, tick->dt);
        if (rockets[i].velocity.y < 0) {
            cadre_emit(tick, batch->ids[i], "burst");
            cadre_destroy(tick, batch->ids[i]);
            cadre_spawn(tick, (cadre_spawn_desc){.prefab = cadre_name_of("rocket")});
        }
    }
}

static const cadre_entity_vtable rocket_type = {
    CADRE_ENTITY_TYPE(rocket, fields),
    .spawn = launch,
    .update = update,
};

// Its Representation

typedef struct {
    float speed;
    float smoke_due; ///< Puffs that the frames so far have earned.
} rocket_look;

static void create(const cadre_scene *scene, cadre_representation *self) {
    (void)scene;
    static const cadre_vec4 colours[] = {
        {1, 0.15f, 0.1f, 1}, {0.2f, 1, 0.3f, 1}, {0.25f, 0.4f, 1, 1}};
    self->tint = colours[self->entity.index % CADRE_COUNT(colours)];
    self->reach = 25;
    self->linger = 0.8f;
}

static void sync(const cadre_scene *scene, cadre_representation *self, const cadre_tick *tick,
                 const cadre_batch *entity) {
    (void)scene, (void)tick;
    rocket_look *look = self->state;
    look->speed = cadre_length(((const rocket *)entity->states)->velocity);
}

static void hear(const cadre_scene *scene, cadre_representation *self, const cadre_event *event) {
    if (cadre_name_is(event->name, "burst")) {
        cadre_draw_burst(scene, (cadre_burst){.count = 300,
                                              .position = self->transform.position,
                                              .spread = 12,
                                              .drag = 2,
                                              .gravity = 3,
                                              .life = 2,
                                              .width = 0.35f,
                                              .colour = self->tint,
                                              .glow = true});
    }
}

static void draw(const cadre_scene *scene, cadre_representation *self) {
    rocket_look *look = self->state;
    cadre_vec3 here = self->transform.position;
    if (self->gone) {
        cadre_vec3 colour = {self->tint.x, self->tint.y, self->tint.z};
        cadre_draw_light(scene,
                         (cadre_light){here, self->reach, cadre_scale(colour, 100 * self->linger)});
        return;
    }
    cadre_draw_model(
        scene,
        (cadre_model_draw){.position = here, .scale = {0.15f, 0.6f, 0.15f}, .tint = self->tint});
    look->smoke_due += 60 * scene->dt;
    uint32_t puffs = (uint32_t)look->smoke_due;
    look->smoke_due -= (float)puffs;
    if (puffs) {
        cadre_draw_burst(scene, (cadre_burst){.count = puffs,
                                              .position = here,
                                              .spread = 0.5f,
                                              .width = 0.3f,
                                              .end_width = 0.9f,
                                              .colour = {1, 0.7f, 0.4f, 0.4f}});
    }
}

static void label(const cadre_scene *scene, cadre_representation *self) {
    const rocket_look *look = self->state;
    cadre_vec2 pixel;
    if (!self->gone && cadre_to_screen(scene, self->transform.position, &pixel)) {
        cadre_text_style style = {
            .x = pixel.x + 12, .y = pixel.y, .align = CADRE_ALIGN_LEFT, .shadow = true};
        cadre_draw_text(scene, style, "%.0f m/s", (double)look->speed);
    }
}

static const cadre_representation_vtable rocket_representation = {
    .size = sizeof rocket_representation,
    .type = "rocket",
    .state_size = sizeof(rocket_look),
    .create = create,
    .sync = sync,
    .event = hear,
    .draw = draw,
    .overlay = label,
};

CADRE_PLUGIN("fireworks", "1.0.0", .entity_types = CADRE_LIST(&rocket_type),
             .representations = CADRE_LIST(&rocket_representation))
