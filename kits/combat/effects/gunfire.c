// Muzzle flashes, tracers, and what bullets and boots kick up.
#include "combat_effects.h"

/// A little over the longest frame, so that every shot is seen.
#define FLASH_TIME 0.07f

/// A bullet arrives at once. Its tracer is slow enough for the eye, and never quicker than this.
#define TRACER_SPEED 170.0f
#define SHORTEST_FLIGHT 0.1f
#define TRACER_LENGTH 7.0f

/// In radians of the view: a far tracer or flash stays wide enough to give its shooter away.
#define NARROWEST_TRACER 0.005f
#define NARROWEST_FLASH 0.02f

#define DUSTY_SPEED 4.5f

static const cadre_vec4 dust = {0.62f, 0.53f, 0.4f, 0.7f};

static bool find_muzzle(const cadre_scene *scene, const shot *one, cadre_vec3 *muzzle) {
    cadre_transform joint;
    if (!cadre_shown(scene, one->weapon, &joint)) {
        return false;
    }
    cadre_shown_joint(scene, one->weapon, one->fired.muzzle_joint, &joint);
    *muzzle = cadre_add(joint.position, cadre_rotate(joint.rotation, one->fired.muzzle_offset));
    return true;
}

static void add_shot(const cadre_scene *scene, const cadre_event *event, combat_shot fired) {
    effects_context *self = scene->self;
    shot *added = RING_NEXT(self->shots, self->shot_count);
    *added = (shot){scene->time, event->source, fired, event->position,
                    cadre_random_between(&self->random, 0.8f, 1.25f)};
    find_muzzle(scene, added, &added->start);
    cadre_vec3 ahead = cadre_normalize(cadre_sub(fired.end, added->start));
    cadre_draw_burst(scene, (cadre_burst){.position = added->start,
                                          .velocity = cadre_scale(ahead, 2),
                                          .spread = 0.3f,
                                          .gravity = -1,
                                          .drag = 4,
                                          .life = 0.45f,
                                          .width = 0.12f,
                                          .end_width = 0.5f,
                                          .colour = {0.7f, 0.7f, 0.68f, 0.22f}});
}

static void spray(const cadre_scene *scene, cadre_vec3 point, cadre_vec3 velocity,
                  cadre_vec4 colour, bool glow) {
    cadre_draw_burst(scene, (cadre_burst){.count = 5,
                                          .position = point,
                                          .velocity = velocity,
                                          .spread = 2.6f,
                                          .gravity = COMBAT_GRAVITY,
                                          .life = glow ? 0.25f : 0.45f,
                                          .width = 0.09f,
                                          .end_width = 0.04f,
                                          .colour = colour,
                                          .end_colour = colour,
                                          .glow = glow});
}

static void puff(const cadre_scene *scene, cadre_vec3 point, cadre_vec3 velocity, float life,
                 cadre_vec4 colour) {
    cadre_draw_burst(scene, (cadre_burst){.count = 2,
                                          .position = point,
                                          .velocity = velocity,
                                          .spread = 0.7f,
                                          .gravity = -0.4f,
                                          .drag = 4,
                                          .life = life,
                                          .width = 0.3f,
                                          .end_width = 0.5f + life / 2,
                                          .colour = colour});
}

static void show_impact(const cadre_scene *scene, cadre_vec3 point, combat_impact impact) {
    cadre_vec3 outside = cadre_add_scaled(point, impact.normal, 0.12f);
    bool on_level = cadre_entity_is_null(impact.struck);
    spray(scene, outside, cadre_scale(impact.normal, 2.5f), (cadre_vec4){1, 0.7f, 0.25f, 1}, true);
    if (on_level) {
        puff(scene, outside, cadre_scale(impact.normal, 2), 0.9f, dust);
        marks_add_hole(scene, point, impact.normal);
    }
}

static void show_hit(const cadre_scene *scene, cadre_vec3 wound, combat_hit hit) {
    const cadre_vec4 red = {0.45f, 0.015f, 0.01f, 0.9f};
    cadre_vec3 back = cadre_normalize(cadre_sub(hit.origin, wound));
    puff(scene, wound, cadre_scale(back, 0.6f), 0.35f, red);
    spray(scene, wound, raised(back, 1), red, false);
}

void gunfire_hear(const cadre_scene *scene, const cadre_event *event) {
    combat_shot fired = {.end = event->position};
    combat_impact impact = {.normal = {0, 1, 0}};
    combat_hit hit = {.origin = event->position};
    combat_step step = {0};
    if (cadre_event_read(scene, event, &combat_shot_event, &fired)) {
        add_shot(scene, event, fired);
    } else if (cadre_event_read(scene, event, &combat_impact_event, &impact)) {
        show_impact(scene, event->position, impact);
    } else if (cadre_event_read(scene, event, &combat_hit_event, &hit)) {
        show_hit(scene, event->position, hit);
    } else if (cadre_event_read(scene, event, &combat_step_event, &step) &&
               step.speed > DUSTY_SPEED) {
        puff(scene, raised(event->position, 0.1f), cadre_vec3_of(0, 0.3f, 0), 0.5f,
             (cadre_vec4){dust.x, dust.y, dust.z, 0.22f});
    }
}

static float at_least(const cadre_scene *scene, cadre_vec3 point, float width, float angle) {
    return cadre_max(width, angle * cadre_distance(point, scene->view->camera.position));
}

/// A tongue of flame along the barrel, and a star that faces the camera, to be seen end on.
static void draw_flash(const cadre_scene *scene, const shot *one) {
    const cadre_vec4 flame = {1, 0.55f, 0.12f, 1}, core = {1, 0.9f, 0.6f, 1};
    cadre_vec3 muzzle = one->start;
    find_muzzle(scene, one, &muzzle);
    cadre_vec3 ahead = cadre_normalize(cadre_sub(one->fired.end, one->start));
    cadre_vec3 centre = cadre_add_scaled(muzzle, ahead, 0.12f);
    cadre_draw_beam(scene, cadre_add_scaled(muzzle, ahead, -0.15f),
                    cadre_add_scaled(muzzle, ahead, 0.8f * one->size), 0.28f, flame);
    float reach = at_least(scene, centre, 0.36f, NARROWEST_FLASH) * one->size;
    for (int ray = 0; ray < 3; ray++) {
        cadre_vec2 turn = cadre_sin_cos(one->size * 40 + (float)ray * CADRE_PI / 3);
        cadre_vec3 arm = cadre_rotate(scene->view->camera.rotation,
                                      cadre_vec3_of(turn.x * reach, turn.y * reach, 0));
        cadre_draw_beam(scene, cadre_sub(centre, arm), cadre_add(centre, arm), reach * 0.45f,
                        ray ? flame : core);
    }
    cadre_draw_light(scene, (cadre_light){cadre_add_scaled(muzzle, ahead, 0.3f), 4.5f,
                                          cadre_vec3_of(1.6f, 0.95f, 0.35f)});
}

static void draw_tracer(const cadre_scene *scene, const shot *one, float age) {
    float distance = cadre_distance(one->start, one->fired.end);
    float travelled = age * cadre_min(TRACER_SPEED, distance / SHORTEST_FLIGHT);
    if (travelled >= distance) {
        return;
    }
    float half = cadre_min(TRACER_LENGTH, distance) / 2;
    cadre_vec3 tail =
        cadre_vec3_lerp(one->start, one->fired.end, cadre_max((travelled - half) / distance, 0));
    cadre_vec3 head =
        cadre_vec3_lerp(one->start, one->fired.end, cadre_min((travelled + half) / distance, 1));
    float width = at_least(scene, cadre_vec3_lerp(tail, head, 0.5f), 0.06f, NARROWEST_TRACER);
    cadre_draw_beam(scene, tail, head, width, (cadre_vec4){1, 0.75f, 0.3f, 1});
}

void gunfire_draw(const cadre_scene *scene) {
    const effects_context *self = scene->self;
    for (uint32_t i = 0; i < RING_USED(self->shots, self->shot_count); i++) {
        float age = age_of(scene, self->shots[i].time);
        if (age < FLASH_TIME) {
            draw_flash(scene, &self->shots[i]);
        }
        draw_tracer(scene, &self->shots[i], age);
    }
}
