#include "bundle.h"

/// Slower bodies do not bounce, or they would never come to rest.
#define LEAST_BOUNCE_SPEED 0.5f

#define HARD_SPEED 2.0f

static const body at_rest;

typedef struct packing {
    bundle *into;
    uint32_t lane;
    const body *a, *b;
} packing;

typedef struct row {
    cadre_vec3 arm_a, arm_b, turn_a, turn_b;
} row;

static inline void put(lanes3 *target, uint32_t lane, cadre_vec3 v) {
    target->x.at[lane] = v.x;
    target->y.at[lane] = v.y;
    target->z.at[lane] = v.z;
}

static inline row put_row(const packing *self, bundle_row *target, const contact_point *at,
                          cadre_vec3 direction) {
    row made = {.arm_a = cadre_cross(at->from_a, direction),
                .arm_b = cadre_cross(at->from_b, direction)};
    made.turn_a = matrix_apply(&self->a->inverse_inertia, made.arm_a);
    made.turn_b = matrix_apply(&self->b->inverse_inertia, made.arm_b);
    put(&target->arm_a, self->lane, made.arm_a);
    put(&target->arm_b, self->lane, made.arm_b);
    put(&target->turn_a, self->lane, made.turn_a);
    put(&target->turn_b, self->lane, made.turn_b);
    return made;
}

static inline float coupling(const row *first, const row *second) {
    return cadre_dot(first->arm_a, second->turn_a) + cadre_dot(first->arm_b, second->turn_b);
}

/// Points that are still well apart bear nothing, so they do not count.
static contact_point middle_of(const contact *packed) {
    float least = INFINITY;
    for (uint32_t i = 0; i < packed->count; i++) {
        least = cadre_min(least, packed->points[i].separation);
    }
    contact_point middle = {0};
    float total = 0;
    for (const contact_point *at = packed->points; at < packed->points + packed->count; at++) {
        float weight =
            cadre_clamp(2 - (at->separation - cadre_max(least, 0)) * (2 / SPECULATION), 0, 1);
        middle.from_a = cadre_add_scaled(middle.from_a, at->from_a, weight);
        middle.from_b = cadre_add_scaled(middle.from_b, at->from_b, weight);
        total += weight;
    }
    return (contact_point){cadre_scale(middle.from_a, 1 / total),
                           cadre_scale(middle.from_b, 1 / total), least};
}

static void pack_friction(const packing *self, const contact *packed, const contact_point *middle) {
    bundle *into = self->into;
    uint32_t lane = self->lane;
    cadre_vec3 first = perpendicular(packed->normal);
    const cadre_vec3 tangents[] = {first, cadre_cross(packed->normal, first)};
    row rows[2];
    for (uint32_t i = 0; i < 2; i++) {
        put(&into->tangents[i], lane, tangents[i]);
        rows[i] = put_row(self, &into->slides[i], middle, tangents[i]);
        into->slide_impulses[i].at[lane] = cadre_dot(packed->warm.friction, tangents[i]);
    }
    float linear = self->a->inverse_mass + self->b->inverse_mass;
    float uu = linear + coupling(&rows[0], &rows[0]);
    float uv = coupling(&rows[0], &rows[1]);
    float vv = linear + coupling(&rows[1], &rows[1]);
    float factor = uu * vv > uv * uv ? 1 / (uu * vv - uv * uv) : 0;
    into->slide_mass[0].at[lane] = vv * factor;
    into->slide_mass[1].at[lane] = -uv * factor;
    into->slide_mass[2].at[lane] = uu * factor;
    cadre_vec3 twist_a = matrix_apply(&self->a->inverse_inertia, packed->normal);
    cadre_vec3 twist_b = matrix_apply(&self->b->inverse_inertia, packed->normal);
    float yield = cadre_dot(cadre_add(twist_a, twist_b), packed->normal);
    put(&into->twist_a, lane, twist_a);
    put(&into->twist_b, lane, twist_b);
    into->twist_mass.at[lane] = yield > 0 ? 1 / yield : 0;
    into->twist_impulse.at[lane] = packed->warm.twist;
}

static void pack_point(const packing *self, contact *packed, uint32_t index,
                       const contact_point *middle) {
    const body *a = self->a;
    const body *b = self->b;
    const contact_point *at = &packed->points[index];
    bundle_point *into = &self->into->points[index];
    row made = put_row(self, &into->row, at, packed->normal);
    into->mass.at[self->lane] = 1 / (a->inverse_mass + b->inverse_mass + coupling(&made, &made));
    into->separation.at[self->lane] = at->separation;
    into->impulse.at[self->lane] = packed->warm.impulses[index];
    into->lever.at[self->lane] = cadre_distance(at->from_a, middle->from_a);
    float closing = cadre_dot(cadre_sub(a->velocity, b->velocity), packed->normal) +
                    cadre_dot(a->spin, made.arm_a) - cadre_dot(b->spin, made.arm_b);
    packed->speed = cadre_max(packed->speed, closing);
    if (packed->restitution > 0 && closing > LEAST_BOUNCE_SPEED) {
        // It gains speed while it closes the gap.
        float pull = cadre_dot(cadre_sub(a->acceleration, b->acceleration), packed->normal);
        float square = closing * closing + 2 * pull * cadre_max(at->separation, 0);
        into->rebound.at[self->lane] = packed->restitution * sqrtf(cadre_max(square, 0));
        self->into->bounces = true;
    }
}

void bundle_pack(bundle *self, uint32_t lane, contact *packed, const body *a, const body *b) {
    packing into = {self, lane, a, b ? b : &at_rest};
    contact_point middle = middle_of(packed);
    self->contacts[lane] = packed;
    self->point_count = packed->count > self->point_count ? packed->count : self->point_count;
    self->inverse_mass_a.at[lane] = into.a->inverse_mass;
    self->inverse_mass_b.at[lane] = into.b->inverse_mass;
    self->friction.at[lane] = packed->friction;
    put(&self->normal, lane, packed->normal);
    pack_friction(&into, packed, &middle);
    for (uint32_t i = 0; i < packed->count; i++) {
        pack_point(&into, packed, i, &middle);
    }
    self->struck |= packed->count > 1 && packed->speed > HARD_SPEED;
    packed->pressed = middle.separation < SPECULATION / 4;
}

void bundle_unpack(const bundle *self) {
    for (uint32_t lane = 0; lane < LANES && self->contacts[lane]; lane++) {
        contact *solved = self->contacts[lane];
        solved->warm.friction = cadre_vec3_of(0, 0, 0);
        for (uint32_t i = 0; i < 2; i++) {
            const lanes3 *along = &self->tangents[i];
            cadre_vec3 tangent = {along->x.at[lane], along->y.at[lane], along->z.at[lane]};
            solved->warm.friction =
                cadre_add_scaled(solved->warm.friction, tangent, self->slide_impulses[i].at[lane]);
        }
        solved->warm.twist = self->twist_impulse.at[lane];
        for (uint32_t i = 0; i < solved->count; i++) {
            solved->warm.impulses[i] = self->points[i].impulse.at[lane];
            solved->pressed |= self->points[i].peak.at[lane] > 0;
        }
    }
}
