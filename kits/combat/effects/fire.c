// Explosions, and whatever burns before it explodes. Large particles are few, since a software
// rasteriser pays for every pixel of each.
#include "combat_effects.h"

#define USUAL_RADIUS 6.0f
#define GLARE_TIME 0.4f

/// Flames and smoke are made once a tick: this many a second, at any tick rate.
#define FLAME_RATE 45.0f
#define SMOKE_RATE 7.0f

/// For an explosion of the usual radius.
static const cadre_burst explosion_bursts[] = {
    // Smoke that rises and lingers
    {.count = 9,
     .radius = 0.7f,
     .velocity = {0, 3, 0},
     .spread = 4,
     .gravity = -1.6f,
     .drag = 2.2f,
     .life = 3,
     .width = 2,
     .end_width = 4.2f,
     .colour = {0.035f, 0.03f, 0.027f, 0.95f},
     .end_colour = {0.25f, 0.24f, 0.23f, 0}},
    // Dust along the ground
    {.count = 7,
     .radius = 0.4f,
     .spread = 14,
     .gravity = 1,
     .drag = 4.5f,
     .life = 1.4f,
     .width = 1.2f,
     .end_width = 3,
     .colour = {0.45f, 0.37f, 0.26f, 0.6f}},
    // The fireball, and its white heart
    {.count = 10,
     .radius = 0.6f,
     .velocity = {0, 5, 0},
     .spread = 11,
     .drag = 6,
     .life = 0.6f,
     .width = 2.2f,
     .end_width = 3.2f,
     .colour = {1, 0.42f, 0.05f, 1},
     .end_colour = {0.5f, 0.03f, 0, 0}},
    {.count = 4,
     .radius = 0.5f,
     .velocity = {0, 4, 0},
     .spread = 6,
     .drag = 6,
     .life = 0.4f,
     .width = 3.6f,
     .end_width = 2,
     .colour = {1, 0.75f, 0.3f, 1},
     .glow = true},
    // Sparks and clods
    {.count = 26,
     .velocity = {0, 6, 0},
     .spread = 14,
     .gravity = COMBAT_GRAVITY,
     .drag = 1,
     .life = 1.1f,
     .width = 0.2f,
     .end_width = 0.07f,
     .colour = {1, 0.7f, 0.25f, 1},
     .end_colour = {1, 0.2f, 0.02f, 0.6f},
     .glow = true},
    {.count = 14,
     .velocity = {0, 7, 0},
     .spread = 7,
     .gravity = COMBAT_GRAVITY,
     .life = 1.5f,
     .width = 0.22f,
     .colour = {0.03f, 0.022f, 0.015f, 1},
     .end_colour = {0.03f, 0.022f, 0.015f, 1}},
};

static const cadre_burst flames = {.radius = 0.22f,
                                   .velocity = {0, 1.5f, 0},
                                   .spread = 0.5f,
                                   .gravity = -2,
                                   .life = 0.55f,
                                   .width = 0.7f,
                                   .end_width = 0.25f,
                                   .colour = {1, 0.55f, 0.08f, 1},
                                   .end_colour = {0.8f, 0.05f, 0, 0.3f}};

static const cadre_burst fumes = {.radius = 0.15f,
                                  .velocity = {0.3f, 1.8f, 0},
                                  .spread = 0.4f,
                                  .life = 1.8f,
                                  .width = 0.6f,
                                  .end_width = 1.9f,
                                  .colour = {0.02f, 0.02f, 0.02f, 0.8f}};

static void explode(const cadre_scene *scene, cadre_vec3 centre, float radius) {
    effects_context *self = scene->self;
    *RING_NEXT(self->explosions, self->explosion_count) = (explosion){scene->time, centre, radius};
    float scale = cadre_clamp(radius / USUAL_RADIUS, 0.1f, 3);
    for (uint32_t i = 0; i < CADRE_COUNT(explosion_bursts); i++) {
        cadre_burst burst = explosion_bursts[i];
        burst.position = raised(centre, 0.5f * scale);
        burst.velocity = cadre_scale(burst.velocity, scale);
        burst.radius *= scale;
        burst.spread *= scale;
        burst.width *= scale;
        burst.end_width *= scale;
        cadre_draw_burst(scene, burst);
    }
    marks_add_scorch(scene, centre, 1.7f * scale);
}

void fire_hear(const cadre_scene *scene, const cadre_event *event) {
    effects_context *self = scene->self;
    combat_explosion blast = {USUAL_RADIUS};
    if (cadre_event_read(scene, event, &combat_explosion_event, &blast)) {
        explode(scene, event->position, blast.radius);
    } else if (cadre_name_is(event->name, "ignite")) {
        *RING_NEXT(self->blazes, self->blaze_count) = (blaze){event->source, event->position};
    }
}

static void feed(const cadre_scene *scene, cadre_burst burst, cadre_vec3 position, float amount) {
    effects_context *self = scene->self;
    burst.count = (uint32_t)(amount + cadre_random_between(&self->random, 0, 1));
    burst.position = position;
    if (burst.count > 0) {
        cadre_draw_burst(scene, burst);
    }
}

static cadre_vec3 top_of(const cadre_tick *tick, cadre_entity entity) {
    cadre_body body;
    cadre_vec3 position = cadre_locate(tick, entity).position;
    if (cadre_body_of(tick, entity, &body)) {
        position.y = cadre_body_bounds(&body).max.y;
    }
    return position;
}

void fire_sync(const cadre_scene *scene, const cadre_tick *tick) {
    effects_context *self = scene->self;
    for (blaze *one = self->blazes; one < self->blazes + CADRE_COUNT(self->blazes); one++) {
        if (combat_hazard_of(tick, one->entity).hazard_radius <= 0) {
            *one = (blaze){0};
            continue;
        }
        one->top = top_of(tick, one->entity);
        feed(scene, flames, one->top, FLAME_RATE * tick->dt);
        feed(scene, fumes, raised(one->top, 0.7f), SMOKE_RATE * tick->dt);
        sounds_loop(self, "burning", one->entity, one->top);
    }
}

static void draw_glow(const cadre_scene *scene, cadre_vec3 centre, float range, float strength) {
    cadre_vec3 colour = cadre_scale(cadre_vec3_of(1, 0.5f, 0.15f), strength);
    cadre_draw_light(scene, (cadre_light){centre, range, colour});
}

void fire_draw(const cadre_scene *scene) {
    const effects_context *self = scene->self;
    for (uint32_t i = 0; i < RING_USED(self->explosions, self->explosion_count); i++) {
        const explosion *one = &self->explosions[i];
        float left = 1 - age_of(scene, one->time) / GLARE_TIME;
        if (left > 0) {
            draw_glow(scene, raised(one->centre, 1.5f), 2.2f * one->radius,
                      one->radius * one->radius * left * left);
        }
    }
    float moment = (float)fmod(scene->time, 100);
    float flicker = 1.6f + 0.3f * cadre_sin(23 * moment) + 0.25f * cadre_sin(37 * moment);
    for (const blaze *one = self->blazes; one < self->blazes + CADRE_COUNT(self->blazes); one++) {
        if (!cadre_entity_is_null(one->entity)) {
            draw_glow(scene, raised(one->top, 0.5f), 5, flicker);
        }
    }
}
