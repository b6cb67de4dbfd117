#include "group_solver.h"

/// As shares of the rate of substeps. With stiffer contacts a pyramid shivers, and with softer ones
/// a tower of twenty boxes buckles.
#define CONTACT_STIFFNESS 0.21f
#define JOINT_STIFFNESS 0.25f
#define CONTACT_DAMPING 10.0f
#define JOINT_DAMPING 2.0f

enum {
    COLOURS = 64,
    /// Contacts of one colour are sorted by their points, so that a bundle of spheres has only one.
    BINS = 4 * COLOURS,
    LONE_BIN = BINS, // For a body with more contacts than there are colours.
};

// Slots. The first stands still, the group's bodies follow, and then a slot for each use of a body
// that moves but is not free.

static uint32_t add_slot(group_solver *self, const body *source) {
    self->slots.items[self->slots.count] = (solver_body){source->velocity, .spin = source->spin};
    return self->slots.count++;
}

static uint32_t slot_of(group_solver *self, const body *bodies, uint32_t index) {
    if (index == NONE) {
        return 0;
    }
    return bodies[index].free ? bodies[index].slot : add_slot(self, &bodies[index]);
}

static void load_bodies(group_solver *self, body *bodies, const group *solved, float substep) {
    self->slots.count = 0;
    add_slot(self, &(body){0});
    for (uint32_t i = 0; i < solved->body_count; i++) {
        body *each = &bodies[solved->bodies[i]];
        cadre_vec3 faster = cadre_scale(each->acceleration, substep);
        cadre_vec3 spun = cadre_scale(matrix_apply(&each->inverse_inertia, each->torque), substep);
        float keep = 1 / (1 + each->damping * substep);
        float keep_spin = 1 / (1 + each->spin_damping * substep);
        each->slot = add_slot(self, each);
        self->drives.items[i] = (body_drive){{faster.x, faster.y, faster.z, spun.x, spun.y, spun.z},
                                             {keep, keep, keep, keep_spin, keep_spin, keep_spin}};
    }
}

static void load_joint_end(group_solver *self, const body *bodies, joint_end *end) {
    end->slot = slot_of(self, bodies, end->body);
    if (end->body != NONE && bodies[end->body].free) {
        end->of = &bodies[end->body];
        return;
    }
    body *copy = &self->unmoved.items[self->unmoved.count++];
    *copy = end->body == NONE ? (body){.rotation = cadre_quat_identity()} : bodies[end->body];
    end->of = copy;
}

// Bundles

static uint32_t choose_bin(group_solver *self, const body *bodies, const contact *each) {
    uint64_t *a = &self->colours_taken.items[bodies[each->body_a].slot];
    uint64_t unused = 0;
    uint64_t *b = each->body_b != NONE && bodies[each->body_b].free
                      ? &self->colours_taken.items[bodies[each->body_b].slot]
                      : &unused;
    if ((*a | *b) == UINT64_MAX) {
        return LONE_BIN;
    }
    uint32_t colour = (uint32_t)__builtin_ctzll(~(*a | *b));
    *a |= UINT64_C(1) << colour;
    *b |= UINT64_C(1) << colour;
    return 4 * colour + 4 - each->count;
}

/// Sets each bin's first lane, counted through all bundles, and returns how many bundles there are.
static uint32_t sort_into_bins(group_solver *self, const body *bodies, const group *solved,
                               uint32_t *firsts) {
    memset(self->colours_taken.items, 0, (solved->body_count + 1) * sizeof(uint64_t));
    for (uint32_t i = 0; i < solved->contact_count; i++) {
        self->bins.items[i] = (uint16_t)choose_bin(self, bodies, solved->contacts[i]);
        firsts[self->bins.items[i]]++;
    }
    uint32_t lane = 0;
    for (uint32_t bin = 0; bin <= LONE_BIN; bin++) {
        uint32_t count = firsts[bin];
        firsts[bin] = lane = bin % 4 ? lane : (lane + LANES - 1) / LANES * LANES;
        lane += bin == LONE_BIN ? count * LANES : count;
    }
    return lane / LANES;
}

static bool load_contacts(group_solver *self, const body *bodies, const group *solved) {
    uint32_t firsts[BINS + 1] = {0};
    uint32_t count = sort_into_bins(self, bodies, solved, firsts);
    if (!CADRE_RESERVE(self->host, self->bundles, count + 1)) {
        return false;
    }
    self->bundles.count = count;
    memset(self->bundles.items, 0, count * sizeof(bundle));
    for (uint32_t i = 0; i < solved->contact_count; i++) {
        contact *each = solved->contacts[i];
        uint32_t *next = &firsts[self->bins.items[i]];
        bundle *into = &self->bundles.items[*next / LANES];
        uint32_t lane = *next % LANES;
        *next += self->bins.items[i] == LONE_BIN ? LANES : 1;
        into->a[lane] = bodies[each->body_a].slot;
        into->b[lane] = slot_of(self, bodies, each->body_b);
        bundle_pack(into, lane, each, &bodies[each->body_a],
                    each->body_b == NONE ? NULL : &bodies[each->body_b]);
    }
    return true;
}

// Substeps

static void accelerate(const group_solver *self, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        float *restrict velocities = (float *)&self->slots.items[i + 1];
        const body_drive *restrict drive = &self->drives.items[i];
        for (uint32_t k = 0; k < 8; k++) {
            velocities[k] = (velocities[k] + drive->gain[k]) * drive->keep[k];
        }
    }
}

static void move(const group_solver *self, float substep) {
    for (uint32_t i = 1; i < self->slots.count; i++) {
        float *values = (float *)&self->slots.items[i];
        for (uint32_t k = 0; k < 8; k++) {
            values[8 + k] += values[k] * substep;
        }
    }
}

// A joint needs its bodies' true rotations in every substep. A contact makes do with the sum of
// turns.
static void turn_jointed(const group_solver *self, body *bodies, const group *solved,
                         float substep) {
    for (uint32_t i = 0; solved->joint_count && i < solved->body_count; i++) {
        body *each = &bodies[solved->bodies[i]];
        if (each->jointed) {
            each->rotation =
                turned_by(each->rotation, cadre_scale(self->slots.items[i + 1].spin, substep));
        }
    }
    for (uint32_t j = 0; j < self->unmoved.count; j++) {
        body *each = &self->unmoved.items[j];
        each->rotation = turned_by(each->rotation, cadre_scale(each->spin, substep));
    }
}

static void solve_joints(const group_solver *self, const group *solved, softness soft,
                         float substep) {
    for (uint32_t i = 0; i < solved->joint_count; i++) {
        if (solved->joints[i]->broken) {
            continue;
        }
        if (soft.rate == 0) {
            joint_prepare(solved->joints[i], self->slots.items);
        }
        joint_solve(solved->joints[i], self->slots.items, soft, substep);
    }
}

static const bundle_solver *best_solver(const cadre_host *host) {
#ifdef __x86_64__
    if (host->simd == CADRE_SIMD_AVX2) {
        return &bundle_solver_avx2;
    }
#endif
    (void)host;
    return &bundle_solver_scalar;
}

static void run_substeps(group_solver *self, body *bodies, const group *solved, substeps time) {
    const bundle_solver *contacts = best_solver(self->host);
    bundle_pass pass = {
        self->bundles.items, self->bundles.count, self->slots.items, time.seconds,
        softness_of(CONTACT_STIFFNESS / time.seconds, CONTACT_DAMPING, time.seconds)};
    softness of_joints = softness_of(JOINT_STIFFNESS / time.seconds, JOINT_DAMPING, time.seconds);
    for (uint32_t step = 0; step < time.count; step++) {
        accelerate(self, solved->body_count);
        for (uint32_t i = 0; i < solved->joint_count; i++) {
            if (!solved->joints[i]->broken) {
                joint_start_warm(solved->joints[i], self->slots.items);
            }
        }
        contacts->start_warm(&pass);
        solve_joints(self, solved, of_joints, time.seconds);
        contacts->push_apart(&pass);
        move(self, time.seconds);
        turn_jointed(self, bodies, solved, time.seconds);
        solve_joints(self, solved, RIGID_SOFTNESS, time.seconds);
        contacts->relax(&pass);
    }
    contacts->bounce(&pass);
}

// Unequal masses

static float mass_ratio(const body *bodies, uint32_t a, uint32_t b) {
    if (a == NONE || b == NONE || !bodies[a].free || !bodies[b].free) {
        return 1;
    }
    return cadre_max(bodies[a].inverse_mass, bodies[b].inverse_mass) /
           cadre_min(bodies[a].inverse_mass, bodies[b].inverse_mass);
}

// A light body gives under a heavy one by their ratio, times the square of the substep.
static uint32_t refinement_of(const body *bodies, const group *solved) {
    float ratio = 1;
    for (uint32_t i = 0; i < solved->contact_count; i++) {
        ratio = cadre_max(
            ratio, mass_ratio(bodies, solved->contacts[i]->body_a, solved->contacts[i]->body_b));
    }
    for (uint32_t i = 0; i < solved->joint_count; i++) {
        ratio = cadre_max(ratio,
                          mass_ratio(bodies, solved->joints[i]->a.body, solved->joints[i]->b.body));
    }
    if (ratio < 25) {
        return 1;
    }
    return ratio < 150 ? 2 : 4;
}

/// What is remembered is always the impulse of a whole substep.
static void scale_impulses(const group *solved, float factor) {
    for (uint32_t i = 0; factor != 1 && i < solved->contact_count; i++) {
        warm_start *warm = &solved->contacts[i]->warm;
        for (uint32_t k = 0; k < CADRE_COUNT(warm->impulses); k++) {
            warm->impulses[k] *= factor;
        }
        warm->friction = cadre_scale(warm->friction, factor);
        warm->twist *= factor;
    }
    for (uint32_t i = 0; i < solved->joint_count * ROW_COUNT; i++) {
        solved->joints[i / ROW_COUNT]->state->impulses[i % ROW_COUNT] *= factor;
    }
}

// Results

void body_advance(body *self, cadre_vec3 moved, cadre_vec3 turned) {
    float angle = cadre_length(turned);
    self->centre = place_add(self->centre, moved);
    self->travel = cadre_add(self->travel, moved);
    self->last_move = moved;
    if (angle > 0) {
        cadre_quat turn = cadre_quat_about(cadre_scale(turned, 1 / angle), angle);
        self->rotation = cadre_quat_normalize(cadre_quat_mul(turn, self->rotation));
    }
}

// What a turning body keeps is its angular momentum, so one that is not round wobbles. Its energy
// is kept too, since at this long a step it would otherwise grow.
static void precess(body *self, cadre_quat before) {
    cadre_vec3 own = cadre_rotate(cadre_quat_inverse(before), self->spin);
    cadre_vec3 momentum = matrix_apply(&self->own_inertia, own);
    float energy = cadre_dot(own, momentum);
    if (energy <= 0 || self->jointed) {
        return;
    }
    matrix inverse = matrix_inverse(&self->own_inertia);
    momentum = cadre_rotate(cadre_quat_mul(cadre_quat_inverse(self->rotation), before), momentum);
    own = matrix_apply(&inverse, momentum);
    float next_energy = cadre_dot(own, momentum);
    if (next_energy > 0) {
        self->spin = cadre_scale(cadre_rotate(self->rotation, own), sqrtf(energy / next_energy));
    }
}

static void store_bodies(const group_solver *self, body *bodies, const group *solved) {
    for (uint32_t i = 0; i < solved->body_count; i++) {
        body *each = &bodies[solved->bodies[i]];
        const solver_body *slot = &self->slots.items[i + 1];
        cadre_quat before = each->rotation;
        each->velocity = limited(slot->velocity, CADRE_MAX_BODY_SPEED);
        each->spin = limited(slot->spin, CADRE_MAX_BODY_SPIN);
        body_advance(each, slot->moved, each->jointed ? cadre_vec3_of(0, 0, 0) : slot->turned);
        precess(each, before);
    }
}

bool group_solve(group_solver *self, body *bodies, const group *solved, substeps time) {
    const cadre_host *host = self->host;
    uint64_t most_slots =
        1 + (uint64_t)solved->body_count + solved->contact_count + solved->joint_count;
    if (!CADRE_RESERVE(host, self->slots, most_slots) ||
        !CADRE_RESERVE(host, self->drives, solved->body_count) ||
        !CADRE_RESERVE(host, self->unmoved, solved->joint_count + 1) ||
        !CADRE_RESERVE(host, self->colours_taken, solved->body_count + 1) ||
        !CADRE_RESERVE(host, self->bins, solved->contact_count)) {
        return false;
    }
    uint32_t refinement = refinement_of(bodies, solved);
    time = (substeps){time.count * refinement, time.seconds / (float)refinement};
    scale_impulses(solved, 1 / (float)refinement);
    load_bodies(self, bodies, solved, time.seconds);
    if (!load_contacts(self, bodies, solved)) {
        return false;
    }
    self->unmoved.count = 0;
    for (uint32_t i = 0; i < solved->joint_count; i++) {
        load_joint_end(self, bodies, &solved->joints[i]->a);
        load_joint_end(self, bodies, &solved->joints[i]->b);
        joint_prepare(solved->joints[i], self->slots.items);
    }
    run_substeps(self, bodies, solved, time);
    for (uint32_t i = 0; i < self->bundles.count; i++) {
        bundle_unpack(&self->bundles.items[i]);
    }
    scale_impulses(solved, (float)refinement);
    store_bodies(self, bodies, solved);
    return true;
}

void group_solver_free(group_solver *self) {
    const void *blocks[] = {self->slots.items,         self->drives.items, self->unmoved.items,
                            self->colours_taken.items, self->bins.items,   self->bundles.items};
    for (uint32_t i = 0; i < CADRE_COUNT(blocks); i++) {
        cadre_free(self->host, blocks[i]);
    }
}
