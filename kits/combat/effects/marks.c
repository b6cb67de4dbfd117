// What a fight leaves on the level for a while: bullet holes and scorched ground. Each is a flat,
// ragged blot that lies just off its surface.
#include "combat_effects.h"

#define LIFE 25.0f
#define FADING 3.0f
#define CLEARANCE 0.015f
#define HOLE_RADIUS 0.06f

/// Beyond this many of its radii a mark is a pixel or two, and not worth drawing.
#define VISIBLE_RADII 500

/// The highest above the ground that an explosion scorches it.
#define SCORCH_REACH 1.5f

void marks_define(const cadre_scene *scene) {
    effects_context *self = scene->self;
    self->blot_colours[0] = (cadre_vec4){1, 1, 1, 1};
    for (uint32_t side = 0; side < MARK_SIDES; side++) {
        cadre_vec2 out = cadre_sin_cos(CADRE_TAU * (float)side / MARK_SIDES);
        cadre_vec3 spoke = cadre_scale(cadre_vec3_of(out.y, out.x, 0), side % 2 ? 0.75f : 1);
        uint32_t inner = 1 + 2 * side, next = 1 + 2 * ((side + 1) % MARK_SIDES);
        self->blot_corners[inner] = cadre_scale(spoke, 0.5f);
        self->blot_corners[inner + 1] = spoke;
        self->blot_colours[inner] = (cadre_vec4){1, 1, 1, 0.85f};
        self->blot_colours[inner + 1] = (cadre_vec4){1, 1, 1, 0};
        const uint32_t wedge[] = {0,        inner, next,     inner, inner + 1,
                                  next + 1, inner, next + 1, next};
        memcpy(&self->blot_indices[(size_t)side * CADRE_COUNT(wedge)], wedge, sizeof wedge);
    }
    self->blot_mesh = (cadre_mesh_desc){.size = sizeof self->blot_mesh,
                                        .vertex_count = CADRE_COUNT(self->blot_corners),
                                        .index_count = CADRE_COUNT(self->blot_indices),
                                        .indices = self->blot_indices,
                                        .positions = self->blot_corners,
                                        .colours = self->blot_colours};
    static const cadre_material_desc soot = {.size = sizeof soot,
                                             .alpha_mode = CADRE_ALPHA_BLEND,
                                             .name = "soot",
                                             .base_colour = {0.015f, 0.012f, 0.01f, 1},
                                             .unlit = true};
    self->blot = cadre_define(scene, "combat_effects.blot",
                              (cadre_definition){.mesh = &self->blot_mesh, .material = &soot});
}

static mark mark_on(const cadre_scene *scene, cadre_vec3 point, cadre_vec3 normal, float radius) {
    effects_context *self = scene->self;
    float spin = cadre_random_between(&self->random, 0, CADRE_TAU);
    cadre_quat rotation =
        cadre_quat_mul(cadre_quat_facing(normal), cadre_quat_about(cadre_vec3_of(0, 0, 1), spin));
    return (mark){scene->time, cadre_add_scaled(point, normal, CLEARANCE + radius / 60), rotation,
                  radius};
}

void marks_add_hole(const cadre_scene *scene, cadre_vec3 point, cadre_vec3 normal) {
    effects_context *self = scene->self;
    *RING_NEXT(self->holes, self->hole_count) = mark_on(scene, point, normal, HOLE_RADIUS);
}

void marks_add_scorch(const cadre_scene *scene, cadre_vec3 centre, float radius) {
    effects_context *self = scene->self;
    cadre_ray down = {raised(centre, 0.1f), {0, -1, 0}, SCORCH_REACH};
    cadre_hit ground;
    if (self->collision.cast_ray_level(self->collision.self, self->level, &down, &ground)) {
        *RING_NEXT(self->scorches, self->scorch_count) =
            mark_on(scene, ground.point, ground.normal, radius);
    }
}

static void draw_marks(const cadre_scene *scene, const mark *marks, uint32_t count) {
    const effects_context *self = scene->self;
    for (uint32_t i = 0; i < count; i++) {
        const mark *one = &marks[i];
        float left = LIFE - age_of(scene, one->time);
        float distance = cadre_distance(one->position, scene->view->camera.position);
        if (left > 0 && distance < VISIBLE_RADII * one->radius && self->blot.hash) {
            cadre_draw_model(scene, (cadre_model_draw){
                                        .model = self->blot,
                                        .position = one->position,
                                        .rotation = one->rotation,
                                        .scale = {one->radius, one->radius, one->radius},
                                        .tint = {1, 1, 1, 0.9f * cadre_min(left / FADING, 1)},
                                    });
        }
    }
}

void marks_draw(const cadre_scene *scene) {
    const effects_context *self = scene->self;
    draw_marks(scene, self->holes, RING_USED(self->holes, self->hole_count));
    draw_marks(scene, self->scorches, RING_USED(self->scorches, self->scorch_count));
}
