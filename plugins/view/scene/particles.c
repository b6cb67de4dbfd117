// Particles move by a formula of their age, so they look the same at every frame rate.
#include "context.h"

static cadre_vec3 in_unit_ball(cadre_random *random) {
    cadre_vec3 point;
    do {
        point.x = cadre_random_between(random, -1, 1);
        point.y = cadre_random_between(random, -1, 1);
        point.z = cadre_random_between(random, -1, 1);
    } while (cadre_dot(point, point) > 1);
    return point;
}

void particles_add(view_context *view, const cadre_burst *burst) {
    effects *self = &view->effects;
    cadre_vec4 colour = or_white(burst->colour), end = burst->end_colour;
    bool fades = end.x == 0 && end.y == 0 && end.z == 0 && end.w == 0;
    particle born = {
        .birth = view->time,
        .gravity = burst->gravity,
        .drag = cadre_max(burst->drag, 0),
        .width = burst->width > 0 ? burst->width : 0.1f,
        .colour = colour,
        .end_colour = fades ? (cadre_vec4){colour.x, colour.y, colour.z, 0} : end,
        .glow = burst->glow,
    };
    born.end_width = burst->end_width > 0 ? burst->end_width : born.width;
    uint32_t count = burst->count ? burst->count : 1;
    for (uint32_t i = 0; i < count && self->particles.count < view->settings.max_particles; i++) {
        born.position =
            cadre_add_scaled(burst->position, in_unit_ball(&self->random), burst->radius);
        born.velocity =
            cadre_add_scaled(burst->velocity, in_unit_ball(&self->random), burst->spread);
        born.life = (burst->life > 0 ? burst->life : 1) *
                    (i ? cadre_random_between(&self->random, 0.5f, 1) : 1);
        if (!ARRAY_PUSH(&view->memory, &self->particles, born)) {
            return;
        }
    }
}

static cadre_vec3 position_at(const particle *self, float age) {
    // How far a speed of 1 carries it against drag, and how far an acceleration of 1 does.
    double drag = self->drag;
    bool slows = drag * age > 1e-4;
    double carried = slows ? -expm1(-drag * age) / drag : age;
    double fallen = slows ? (age - carried) / drag : 0.5 * age * age;
    cadre_vec3 position = cadre_add_scaled(self->position, self->velocity, (float)carried);
    position.y -= self->gravity * (float)fallen;
    return position;
}

void particles_draw_dot(view_context *view, uint32_t game_view, bool glow, cadre_vec3 centre,
                        cadre_vec3 across, cadre_vec3 up, cadre_vec4 colour) {
    placement placed =
        batches_placement(view, glow ? MODEL_GLOW : MODEL_SMOKE, SIGHT_PASS(game_view));
    cadre_vec3 out = cadre_normalize(cadre_cross(across, up));
    placed.instance.world = (cadre_affine){{{across.x, up.x, out.x, centre.x},
                                            {across.y, up.y, out.y, centre.y},
                                            {across.z, up.z, out.z, centre.z}}};
    instance_tint(&placed.instance, colour);
    batches_add_part(view, &placed, 0);
}

static void draw(view_context *view, const particle *self, float age) {
    float spent = age / self->life;
    float width = cadre_lerp(self->width, self->end_width, spent);
    cadre_vec4 from = self->colour, to = self->end_colour;
    cadre_vec4 colour = {cadre_lerp(from.x, to.x, spent), cadre_lerp(from.y, to.y, spent),
                         cadre_lerp(from.z, to.z, spent), cadre_lerp(from.w, to.w, spent)};
    cadre_vec3 centre = position_at(self, age);
    uint32_t passes = passes_that_see(view, centre, width / 2);
    for (uint32_t i = 0; i < view->game_view_count; i++) {
        if (passes & SIGHT_PASS(i)) {
            cadre_quat facing = view->game_views[i].shown.camera.rotation;
            particles_draw_dot(view, i, self->glow, centre,
                               cadre_rotate(facing, cadre_vec3_of(width, 0, 0)),
                               cadre_rotate(facing, cadre_vec3_of(0, width, 0)), colour);
        }
    }
}

void particles_draw(view_context *view) {
    effects *self = &view->effects;
    for (uint32_t i = self->particles.count; i-- > 0;) {
        particle *one = &self->particles.items[i];
        float age = (float)(view->time - one->birth);
        if (age < one->life) {
            draw(view, one, age);
        } else {
            *one = self->particles.items[--self->particles.count];
        }
    }
}
