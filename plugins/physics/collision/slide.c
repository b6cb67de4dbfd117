// The ways in which a character slides: freely, across and down.
#include "character.h"

#define MAX_SLIDES 6

/// The sphere that feels for the top of a ledge, and how far above the contact it starts.
#define FEELER_RADIUS 0.02f
#define FEELER_HEIGHT 0.15f

/// Those that it has since moved away from no longer hold it.
static void fences_add(fences *f, cadre_vec3 normal, float distance_since_last) {
    if (distance_since_last > 10 * SKIN || f->count == MAX_FENCES) {
        f->count = 0;
    }
    f->normals[f->count++] = normal;
}

static void keep_if_better(const fences *f, cadre_vec3 candidate, cadre_vec3 *best) {
    float length = cadre_length(candidate);
    for (uint32_t i = 0; i < f->count; i++) {
        if (cadre_dot(candidate, f->normals[i]) < -1e-5f * length) {
            return;
        }
    }
    *best = length > cadre_length(*best) ? candidate : *best;
}

cadre_vec3 fences_allow(const fences *f, cadre_vec3 wish) {
    cadre_vec3 best = {0, 0, 0};
    keep_if_better(f, wish, &best);
    for (uint32_t i = 0; i < f->count; i++) {
        cadre_vec3 normal = f->normals[i];
        // Twice, since a small remainder of a large wish is mostly rounding.
        cadre_vec3 along = cadre_add_scaled(wish, normal, -cadre_dot(wish, normal));
        keep_if_better(f, cadre_add_scaled(along, normal, -cadre_dot(along, normal)), &best);
        for (uint32_t j = 0; j < i; j++) {
            cadre_vec3 crease = cadre_normalize(cadre_cross(normal, f->normals[j]));
            keep_if_better(f, cadre_scale(crease, cadre_dot(wish, crease)), &best);
        }
    }
    return best;
}

float slide_straight(const character *c, cadre_vec3 *feet, cadre_vec3 motion, cadre_hit *hit) {
    float length = cadre_length(motion);
    if (length < 1e-6f) {
        return 0;
    }
    bool stopped = query_sweep(&c->around, capsule_at(c, *feet), motion, hit);
    float done = stopped ? hit->distance / length : 1;
    *feet = cadre_add_scaled(*feet, motion, done);
    return stopped ? cadre_max(1 - done, 1e-6f) : 0;
}

fences slide_freely(const character *c, cadre_vec3 *feet, cadre_vec3 motion) {
    fences met = {0};
    for (int i = 0; i < MAX_SLIDES; i++) {
        cadre_hit hit = {0};
        float left = slide_straight(c, feet, fences_allow(&met, motion), &hit);
        if (left == 0) {
            break;
        }
        motion = cadre_scale(motion, left);
        fences_add(&met, hit.normal, hit.distance);
    }
    return met;
}

fences slide_across(const character *c, progress *p, cadre_vec3 motion) {
    fences walls = {0};
    cadre_vec3 gradient = {0, 0, 0}; // The rise of the ground that it has met, per metre.
    for (int i = 0; i < MAX_SLIDES; i++) {
        cadre_vec3 step = fences_allow(&walls, motion);
        step.y = cadre_max(cadre_dot(step, gradient), 0);
        cadre_hit hit = {0};
        float left = slide_straight(c, &p->feet, step, &hit);
        if (left == 0) {
            break;
        }
        motion = cadre_scale(motion, left);
        cadre_vec3 wall = flattened(hit.normal);
        if (hit.normal.y >= c->slope_cosine) {
            gradient = cadre_scale(wall, -1 / hit.normal.y);
            continue;
        }
        if (hit.normal.y < 0 && step.y > 0) {
            // Under a ceiling, the wall is where the ground has risen too near to it.
            wall = cadre_add_scaled(wall, gradient, hit.normal.y);
        }
        fences_add(&walls, cadre_normalize(wall), hit.distance);
        p->obstacle = p->blocked ? p->obstacle : hit;
        p->blocked = true;
    }
    return walls;
}

/// A round foot meets the edge of a step at a steep angle, just as it meets a cliff. What tells
/// them apart is ground just beyond: on the edge itself, or behind a bevel.
static bool find_ledge(const character *c, const cadre_hit *contact, cadre_hit *top) {
    const float insets[] = {FEELER_RADIUS / 4, 3 * FEELER_RADIUS};
    cadre_vec3 outwards = cadre_normalize(flattened(contact->normal));
    for (uint32_t i = 0; i < CADRE_COUNT(insets) && contact->normal.y > 0.02f; i++) {
        cadre_vec3 start = cadre_add_scaled(contact->point, outwards, -insets[i]);
        start.y += FEELER_HEIGHT;
        cadre_capsule feeler = {start, start, FEELER_RADIUS};
        if (query_sweep(&c->around, feeler, cadre_vec3_of(0, -FEELER_HEIGHT, 0), top) &&
            top->normal.y >= c->slope_cosine) {
            return true;
        }
    }
    return false;
}

void slide_down(const character *c, progress *p, float distance) {
    fences slopes = {0};
    cadre_vec3 way = {0, -1, 0};
    p->grounded = false;
    for (int i = 0; i < MAX_SLIDES && !p->grounded; i++) {
        cadre_hit hit = {0};
        float left = slide_straight(c, &p->feet, cadre_scale(way, distance), &hit);
        if (left == 0) {
            return;
        }
        distance *= left;
        p->ground = hit;
        if (hit.normal.y >= c->slope_cosine || find_ledge(c, &hit, &p->ground)) {
            p->grounded = true;
            return;
        }
        fences_add(&slopes, hit.normal, hit.distance);
        way = fences_allow(&slopes, cadre_vec3_of(0, -1, 0));
        // Between steep slopes it stands wherever their crease is no steeper than ground may be.
        p->grounded = slopes.count > 1 && cadre_length(way) < c->slope_sine;
        p->ground = (cadre_hit){hit.entity, 0, p->feet, {0, 1, 0}};
    }
}
