// Particles move by a formula of their age, so they look the same at every frame rate.
#include "effects/particles.h"

#include "colour.h"

static cadre_vec3 in_unit_ball(cadre_random *random) {
    cadre_vec3 point;
    do {
        point.x = cadre_random_between(random, -1, 1);
        point.y = cadre_random_between(random, -1, 1);
        point.z = cadre_random_between(random, -1, 1);
    } while (cadre_dot(point, point) > 1);
    return point;
}

void particles_add(particles *self, const cadre_burst *burst) {
    cadre_vec4 colour = or_white(burst->colour), end = burst->end_colour;
    particle born = {
        .birth = self->time->time,
        .gravity = burst->gravity,
        .drag = cadre_max(burst->drag, 0),
        .width = burst->width > 0 ? burst->width : 0.1f,
        .colour = colour,
        .end_colour = is_unset(end) ? (cadre_vec4){colour.x, colour.y, colour.z, 0} : end,
        .glow = burst->glow,
    };
    born.end_width = burst->end_width > 0 ? burst->end_width : born.width;
    uint32_t count = burst->count ? burst->count : 1;
    for (uint32_t i = 0; i < count && self->living.count < self->limit; i++) {
        born.position =
            cadre_add_scaled(burst->position, in_unit_ball(&self->random), burst->radius);
        born.velocity =
            cadre_add_scaled(burst->velocity, in_unit_ball(&self->random), burst->spread);
        born.life = (burst->life > 0 ? burst->life : 1) *
                    (i ? cadre_random_between(&self->random, 0.5f, 1) : 1);
        if (!CADRE_APPEND(self->host, self->living, born)) {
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

void draw_soft_dot(batches *output, uint32_t game_view, bool glow, cadre_vec3 centre,
                   cadre_vec3 across, cadre_vec3 up, cadre_vec4 colour) {
    placement placed =
        batches_placement(output, glow ? MODEL_GLOW : MODEL_SMOKE, SIGHT_PASS(game_view));
    cadre_vec3 out = cadre_normalize(cadre_cross(across, up));
    placed.instance.world = (cadre_affine){{{across.x, up.x, out.x, centre.x},
                                            {across.y, up.y, out.y, centre.y},
                                            {across.z, up.z, out.z, centre.z}}};
    instance_tint(&placed.instance, colour);
    batches_add_part(output, &placed, 0);
}

static void draw(batches *output, const particle *self, float age) {
    float spent = age / self->life;
    float width = cadre_lerp(self->width, self->end_width, spent);
    cadre_vec4 from = self->colour, to = self->end_colour;
    cadre_vec4 colour = {cadre_lerp(from.x, to.x, spent), cadre_lerp(from.y, to.y, spent),
                         cadre_lerp(from.z, to.z, spent), cadre_lerp(from.w, to.w, spent)};
    cadre_vec3 centre = position_at(self, age);
    uint32_t passes = passes_that_see(output->views, centre, width / 2);
    for (uint32_t i = 0; i < output->views->count; i++) {
        if (passes & SIGHT_PASS(i)) {
            cadre_quat facing = output->views->shown[i].camera.rotation;
            draw_soft_dot(output, i, self->glow, centre,
                          cadre_rotate(facing, cadre_vec3_of(width, 0, 0)),
                          cadre_rotate(facing, cadre_vec3_of(0, width, 0)), colour);
        }
    }
}

void particles_draw(particles *self, batches *output) {
    for (uint32_t i = self->living.count; i-- > 0;) {
        particle *one = &self->living.items[i];
        float age = (float)(self->time->time - one->birth);
        if (age < one->life) {
            draw(output, one, age);
        } else {
            *one = self->living.items[--self->living.count];
        }
    }
}
