// Health bars, building sites, sparks and sounds.
#include "screen.h"

#define COIN_SECONDS 0.9f

static cadre_rectangle bar_above(const cadre_scene *scene, cadre_vec2 pixel, float width) {
    float u = unit_of(scene);
    return cadre_ui_centred((cadre_rectangle){pixel.x, pixel.y, 0, 0}, width * u,
                            cadre_max(7 * u, 4));
}

// Attackers

typedef struct attacker_seen {
    float health;
    uint32_t bounty;
} attacker_seen;

static void sync_attacker(const cadre_scene *scene, cadre_representation *self,
                          const cadre_tick *tick, const cadre_batch *entity) {
    (void)scene, (void)tick;
    attacker_seen *seen = self->state;
    const attacker *foe = entity->states;
    float health = foe->health / cadre_max(foe->full_health, 1e-3f);
    self->tint = health < seen->health ? (cadre_vec4){1, 0.3f, 0.25f, 1}
                 : foe->chill > 0      ? (cadre_vec4){0.35f, 0.65f, 1, 1}
                                       : (cadre_vec4){1, 1, 1, 1};
    self->reach = 3;
    seen->health = health;
    seen->bounty = foe->bounty;
}

static void hear_attacker(const cadre_scene *scene, cadre_representation *self,
                          const cadre_event *event) {
    (void)scene;
    self->linger = cadre_name_is(event->name, "slain") ? COIN_SECONDS : 0;
}

static void label_attacker(const cadre_scene *scene, cadre_representation *self) {
    const attacker_seen *seen = self->state;
    float risen = self->gone ? 2 * (COIN_SECONDS - self->linger) : 0;
    cadre_vec2 pixel;
    if (!cadre_to_screen(
            scene,
            cadre_add_scaled(self->transform.position, UP, 1.9f * self->transform.scale.y + risen),
            &pixel)) {
        return;
    }
    if (self->gone) {
        cadre_text_style style = {.x = pixel.x,
                                  .y = pixel.y,
                                  .align = CADRE_ALIGN_CENTRE,
                                  .height = 22 * unit_of(scene),
                                  .colour = faded(GOLD, cadre_min(3 * self->linger, 1)),
                                  .shadow = true};
        cadre_draw_text(scene, style, "+%u", seen->bounty);
    } else if (seen->health < 1) {
        hud_bar(scene, bar_above(scene, pixel, 30 * self->transform.scale.y), seen->health,
                seen->health > 0.4f ? GREEN : RED);
    }
}

const cadre_representation_vtable attacker_look = {
    .size = sizeof attacker_look,
    .type = "attacker",
    .state_size = sizeof(attacker_seen),
    .sync = sync_attacker,
    .event = hear_attacker,
    .overlay = label_attacker,
};

// Towers

static void sync_tower(const cadre_scene *scene, cadre_representation *self, const cadre_tick *tick,
                       const cadre_batch *entity) {
    (void)scene, (void)tick;
    tower *seen = self->state;
    *seen = *(const tower *)entity->states;
    self->hide_model = seen->rank == 0;
    self->reach = 4;
}

/// A site is a ghost, inside which the tower grows.
static void draw_tower(const cadre_scene *scene, cadre_representation *self) {
    const tower *seen = self->state;
    if (seen->rank > 0) {
        return;
    }
    cadre_model_draw site = {.model = design_of(scene->self, seen->design)->model,
                             .position = self->transform.position,
                             .tint = {0.5f, 0.75f, 1, 0.4f}};
    cadre_draw_model(scene, site);
    if (seen->work > 0) {
        site.scale = (cadre_vec3){0.95f, seen->work, 0.95f};
        site.tint = (cadre_vec4){1, 1, 1, 1};
        cadre_draw_model(scene, site);
    }
}

static void label_tower(const cadre_scene *scene, cadre_representation *self) {
    const tower *seen = self->state;
    cadre_vec2 pixel;
    if (!cadre_to_screen(scene, cadre_add(self->transform.position, (cadre_vec3){0, 0, 1}),
                         &pixel)) {
        return;
    }
    if (seen->queued) {
        hud_bar(scene, bar_above(scene, pixel, 40), seen->work, GREEN);
        return;
    }
    float pitch = 11 * unit_of(scene);
    for (uint32_t i = 0; seen->rank > 1 && i < seen->rank; i++) {
        cadre_vec2 pip = {pixel.x + pitch * ((float)i - (float)(seen->rank - 1) / 2), pixel.y};
        hud_bar(scene, bar_above(scene, pip, 9), 1, GOLD);
    }
}

const cadre_representation_vtable tower_look = {
    .size = sizeof tower_look,
    .type = "tower",
    .state_size = sizeof(tower),
    .sync = sync_tower,
    .draw = draw_tower,
    .overlay = label_tower,
};

// Events

static const struct {
    const char *event;
    cadre_burst burst; ///< Its position is measured from the event's.
} effects[] = {
    {"boom",
     {.count = 6,
      .position = {0, 2.1f, 0},
      .spread = 1,
      .gravity = -1,
      .life = 0.7f,
      .width = 0.5f,
      .end_width = 1.2f,
      .colour = {0.7f, 0.7f, 0.7f, 0.6f}}},
    {"blast",
     {.count = 26,
      .spread = 7,
      .drag = 5,
      .life = 0.45f,
      .width = 0.9f,
      .end_width = 0.4f,
      .colour = {1, 0.35f, 0.05f, 1},
      .glow = true}},
    {"blast",
     {.count = 12,
      .radius = 0.7f,
      .spread = 1.5f,
      .gravity = -1.5f,
      .life = 0.9f,
      .width = 0.7f,
      .end_width = 1.5f,
      .colour = {0.06f, 0.05f, 0.05f, 0.5f}}},
    {"shatter",
     {.count = 22,
      .spread = 4,
      .drag = 3,
      .life = 0.6f,
      .width = 0.3f,
      .colour = {0.3f, 0.7f, 1, 1},
      .glow = true}},
    {"slain",
     {.count = 14,
      .position = {0, 0.6f, 0},
      .velocity = {0, 2.5f, 0},
      .spread = 2.5f,
      .gravity = 9,
      .life = 0.7f,
      .width = 0.3f,
      .colour = {0.12f, 0.3f, 0.04f, 1}}},
    {"breach",
     {.count = 40,
      .position = {0, 1, 0},
      .spread = 6,
      .drag = 2,
      .life = 0.8f,
      .width = 0.7f,
      .colour = {1, 0.06f, 0.03f, 1},
      .glow = true}},
    {"built",
     {.count = 24,
      .position = {0, 1, 0},
      .radius = 1,
      .velocity = {0, 3, 0},
      .spread = 1,
      .life = 0.8f,
      .width = 0.25f,
      .colour = {1, 0.7f, 0.2f, 1},
      .glow = true}},
    {"sold",
     {.count = 20,
      .position = {0, 0.8f, 0},
      .radius = 0.8f,
      .spread = 2,
      .drag = 2,
      .width = 0.8f,
      .colour = {0.5f, 0.42f, 0.3f, 0.7f}}},
};

void looks_hear(const cadre_scene *scene, const cadre_event *event) {
    const towers_context *context = scene->self;
    for (uint32_t i = 0; i < CADRE_COUNT(effects); i++) {
        if (cadre_name_is(event->name, effects[i].event)) {
            cadre_burst burst = effects[i].burst;
            burst.position = cadre_add(burst.position, event->position);
            cadre_draw_burst(scene, burst);
        }
    }
    for (uint32_t i = 0; i < context->settings.sounds.count; i++) {
        const cue *listed = &context->settings.sounds.items[i];
        if (listed->event.hash == event->name.hash) {
            cadre_play_sound(&context->audio,
                             (cadre_sound){.file = listed->file, .gain = listed->gain});
        }
    }
}
