#include "awake.h"

/// A solid that its type moves faster than this has jumped, and pushes nothing on its way.
#define JUMP_SPEED 100.0f

/// A density gives a mass within these, so that a float holds its inertia at any size.
#define LEAST_MASS 1e-9f
#define MOST_MASS 1e15f

void awake_begin(awake_set *self, const cadre_tick *tick) {
    self->tick = tick;
    self->bodies.count = self->members.count = self->warm.count = self->stored.count = 0;
}

// Waking

static bool load_contacts(awake_set *self, member *added) {
    const cadre_host *host = self->colliders->host;
    cadre_cursor at = {.owner = self->colliders->all.items[added->collider].entity};
    added->first_warm = self->warm.count;
    added->first_stored = self->stored.count;
    for (const warm_start *row; (row = self->tables->next(self->tick, &contact_table, &at));) {
        if (!CADRE_APPEND(host, self->warm, (keyed_warm_start){at.key, *row}) ||
            !CADRE_APPEND(host, self->stored, at.key)) {
            return false;
        }
        added->stored_count = ++added->warm_count;
    }
    return true;
}

/// Their offsets are from the entity's origin until the body has been weighed.
static bool add_members(awake_set *self, uint32_t root) {
    collider *all = self->colliders->all.items;
    for (uint32_t index = root; index != NONE; index = all[index].next_part) {
        cadre_attachment link = {.rotation = cadre_quat_identity()};
        if (index != root) {
            cadre_attachment_of(self->tick, all[index].entity, &link);
        }
        member added = {index, link.position, .turn = link.rotation};
        all[index].inputs = 0;
        all[index].body = self->bodies.count;
        if ((all[index].batch && !load_contacts(self, &added)) ||
            !CADRE_APPEND(self->colliders->host, self->members, added)) {
            return false;
        }
    }
    return true;
}

// The sums are about the root's own middle. About a distant origin, as a mesh in a level may have,
// rounding would leave nothing of the inertia.
static void weigh(const awake_set *self, body *added, uint32_t first_member) {
    matrix unturned = matrix_of(cadre_quat_identity());
    const form *root = &self->colliders->all.items[added->collider].form;
    cadre_vec3 middle = form_convex(root, 0, cadre_vec3_of(0, 0, 0), &unturned).centre;
    moments sum = {0};
    for (uint32_t i = first_member; i < self->members.count; i++) {
        const member *each = &self->members.items[i];
        const collider *own = &self->colliders->all.items[each->collider];
        const cadre_rigid *rigid = rigid_of(own);
        matrix axes = matrix_of(each->turn);
        moments part = form_moments(&own->form, cadre_sub(each->offset, middle), &axes);
        float density = rigid->density > 0 ? rigid->density : rigid->mass / part.amount;
        density = cadre_clamp(density, LEAST_MASS / part.amount, MOST_MASS / part.amount);
        density = own->trigger && i > first_member ? 0 : density;
        sum.amount += part.amount * density;
        sum.first = cadre_add_scaled(sum.first, part.first, density);
        sum.second = matrix_add_scaled(sum.second, &part.second, density);
    }
    added->inverse_mass = 1 / sum.amount;
    cadre_vec3 centre = cadre_scale(sum.first, added->inverse_mass);
    added->own_centre = cadre_add(middle, centre);
    matrix shift = matrix_outer(centre);
    matrix spread = matrix_add_scaled(sum.second, &shift, -sum.amount);
    float trace = spread.columns[0].x + spread.columns[1].y + spread.columns[2].z;
    added->own_inertia =
        matrix_add_scaled(matrix_diagonal(cadre_vec3_of(trace, trace, trace)), &spread, -1);
}

static void measure(awake_set *self, body *added, uint32_t first_member) {
    added->inner_radius = INFINITY;
    for (uint32_t i = first_member; i < self->members.count; i++) {
        member *each = &self->members.items[i];
        const form *own = &self->colliders->all.items[each->collider].form;
        each->offset = cadre_sub(each->offset, added->own_centre);
        matrix axes = matrix_of(each->turn);
        for (uint32_t k = 0; k < own->count; k++) {
            convex part = form_convex(own, k, each->offset, &axes);
            float swing =
                cadre_length(part.centre) +
                cadre_length(part.hull ? cadre_mul(part.hull->reach, part.scale) : part.scale);
            added->swing_radius = cadre_max(added->swing_radius, swing);
            added->outer_radius = cadre_max(added->outer_radius, swing + part.radius);
        }
        added->inner_radius = cadre_min(added->inner_radius, own->inner_radius);
    }
    const collider *root = &self->colliders->all.items[added->collider];
    added->rotation = root->rotation;
    added->centre = place_add(root->origin, cadre_rotate(root->rotation, added->own_centre));
}

/// Starts it where it was, at the velocity that takes it to where it is by the end of the tick.
static void steer(body *added, cadre_vec3 position, cadre_quat rotation, float dt, float gone) {
    cadre_vec3 path = place_from(place_of(position), added->centre);
    cadre_quat turn = cadre_quat_mul(added->rotation, cadre_quat_inverse(rotation));
    cadre_vec3 axis = cadre_scale(cadre_vec3_of(turn.x, turn.y, turn.z), turn.w < 0 ? -1 : 1);
    if (!(cadre_length(path) <= JUMP_SPEED * dt)) {
        return;
    }
    float angle = 2 * cadre_atan2(cadre_length(axis), fabsf(turn.w));
    added->velocity = cadre_scale(path, 1 / dt);
    added->spin = cadre_scale(cadre_normalize(axis), angle / dt);
    added->centre = place_add(added->centre, cadre_scale(path, gone - 1));
    added->rotation = gone > 0 ? cadre_quat_slerp(rotation, added->rotation, gone) : rotation;
}

static void set_free(const awake_set *self, body *added, const cadre_rigid *rigid) {
    if (rigid->upright || rigid->motion == CADRE_MOTION_CHARACTER) {
        added->own_inertia = (matrix){0};
    }
    body_prepare(added, 0);
    added->velocity =
        limited(cadre_add_scaled(rigid->velocity, rigid->impulse, added->inverse_mass),
                CADRE_MAX_BODY_SPEED);
    added->spin = limited(
        cadre_add(rigid->spin, matrix_apply(&added->inverse_inertia, rigid->angular_impulse)),
        CADRE_MAX_BODY_SPIN);
    added->acceleration = cadre_add_scaled(cadre_scale(self->gravity, rigid->gravity_scale),
                                           rigid->force, added->inverse_mass);
    added->acceleration = limited(added->acceleration, CADRE_MAX_BODY_SPEED * 100);
    added->torque = rigid->torque;
    added->damping = rigid->damping;
    added->spin_damping = rigid->spin_damping;
}

bool awake_add(awake_set *self, uint32_t index) {
    uint32_t first_member = self->members.count;
    body added = {.collider = self->colliders->all.items[index].root};
    collider *root = &self->colliders->all.items[added.collider];
    const cadre_rigid *rigid = rigid_of(root);
    if (!add_members(self, added.collider)) {
        return false;
    }
    root->carrier = carrier_of(self->tick, root->entity);
    added.free = cadre_entity_is_null(root->carrier) &&
                 (root->motion == CADRE_MOTION_DYNAMIC || root->motion == CADRE_MOTION_CHARACTER);
    if (added.free) {
        weigh(self, &added, first_member);
    }
    measure(self, &added, first_member);
    if (added.free) {
        set_free(self, &added, rigid);
    } else if (root->motion <= CADRE_MOTION_KINEMATIC && collider_was_moved(root)) {
        steer(&added, rigid->memory.position, cadre_quat_normalize(rigid->memory.rotation),
              self->tick->dt, 0);
    } else if (root->motion == CADRE_MOTION_KINEMATIC) {
        added.velocity = limited(rigid->velocity, CADRE_MAX_BODY_SPEED);
        added.spin = limited(rigid->spin, CADRE_MAX_BODY_SPIN);
    }
    return CADRE_APPEND(self->colliders->host, self->bodies, added);
}

bool awake_add_solid(awake_set *self, const cadre_body *before, const cadre_body *now, float gone,
                     float friction) {
    uint32_t first_member = self->members.count;
    collider *solid = colliders_add_solid(self->colliders, self->tick, now);
    if (!solid || !add_members(self, solid->root)) {
        return false;
    }
    body added = {.collider = solid->root};
    solid->friction = friction;
    measure(self, &added, first_member);
    steer(&added, before->shape.centre, cadre_quat_normalize(before->rotation), self->tick->dt,
          gone);
    return CADRE_APPEND(self->colliders->host, self->bodies, added);
}

// A collision step

void body_prepare(body *self, float seconds) {
    matrix axes = matrix_of(self->rotation);
    matrix inverse = matrix_inverse(&self->own_inertia);
    self->inverse_inertia = matrix_leave_frame(&inverse, &axes);
    self->motion =
        cadre_scale(cadre_add_scaled(self->velocity, self->acceleration, seconds / 2), seconds);
    self->swing = cadre_min(cadre_length(self->spin) * seconds, 1) * self->swing_radius;
}

void member_prepare(awake_set *self, member *each) {
    collider *own = &self->colliders->all.items[each->collider];
    const body *owner = &self->bodies.items[own->body];
    own->origin = place_add(owner->centre, cadre_rotate(owner->rotation, each->offset));
    own->rotation = cadre_quat_mul(owner->rotation, each->turn);
    each->axes = matrix_of(own->rotation);
    cadre_box now = box_moved(form_bounds(&own->form, &each->axes), place_rounded(own->origin));
    own->bounds = box_widened(cadre_box_union(now, box_moved(now, owner->motion)),
                              SPECULATION + owner->swing);
}

bool awake_remember(awake_set *self, contact *const *contacts, uint32_t count) {
    warm_start_list next = self->spare_warm;
    if (!CADRE_RESERVE(self->colliders->host, next, count)) {
        return false;
    }
    next.count = 0;
    uint32_t at = 0;
    for (uint32_t i = 0; i < self->members.count; i++) {
        member *each = &self->members.items[i];
        each->first_warm = next.count;
        for (; at < count && contacts[at]->a == each->collider; at++) {
            const warm_start *warm = &contacts[at]->warm;
            if (warm->impulses[0] + warm->impulses[1] + warm->impulses[2] + warm->impulses[3] > 0) {
                next.items[next.count++] = (keyed_warm_start){contacts[at]->key, *warm};
            }
        }
        each->warm_count = next.count - each->first_warm;
    }
    self->spare_warm = self->warm;
    self->warm = next;
    return true;
}

// The end of the tick

static void store_contacts(const awake_set *self, const member *each, cadre_entity owner) {
    for (uint32_t i = 0; i < each->stored_count; i++) {
        uint64_t key = self->stored.items[each->first_stored + i];
        uint32_t k = 0;
        while (k < each->warm_count && self->warm.items[each->first_warm + k].key != key) {
            k++;
        }
        if (k == each->warm_count) {
            self->tables->remove(self->tick, &contact_table, owner, key);
        }
    }
    for (uint32_t i = 0; i < each->warm_count; i++) {
        const keyed_warm_start *kept = &self->warm.items[each->first_warm + i];
        *(warm_start *)self->tables->put(self->tick, &contact_table, owner, kept->key) = kept->warm;
    }
}

/// Only what a body adds beyond stopping the character counts, so a wall gives no shove.
static cadre_vec3 shove_of(cadre_vec3 wished, cadre_vec3 reached) {
    cadre_vec3 change = {reached.x - wished.x, 0, reached.z - wished.z};
    cadre_vec3 direction = cadre_normalize(change);
    float speed = cadre_min(cadre_dot(reached, direction), cadre_length(change));
    return speed > 0.05f ? cadre_scale(direction, speed) : cadre_vec3_of(0, 0, 0);
}

static void store_body(const body *each, const collider *root) {
    cadre_rigid *rigid = rigid_of(root);
    cadre_vec3 *position = &root->batch->entities->positions[root->row];
    cadre_quat *rotation = &root->batch->entities->rotations[root->row];
    bool drifts = root->motion == CADRE_MOTION_KINEMATIC && !collider_was_moved(root) &&
                  cadre_entity_is_null(root->carrier);
    rigid->memory.remainder = cadre_vec3_of(0, 0, 0);
    if (root->motion == CADRE_MOTION_CHARACTER) {
        rigid->shove = shove_of(rigid->velocity, each->velocity);
    } else if (each->free || drifts) {
        place origin =
            place_add(each->centre, negated(cadre_rotate(each->rotation, each->own_centre)));
        *position = place_rounded(origin);
        *rotation = each->rotation;
        rigid->memory.remainder = place_remainder(origin);
        rigid->velocity = each->velocity;
        rigid->spin = each->spin;
    }
    rigid->memory.centre = each->own_centre;
    rigid->memory.position = *position;
    rigid->memory.rotation = *rotation;
    rigid->force = rigid->torque = rigid->impulse = rigid->angular_impulse = cadre_vec3_of(0, 0, 0);
}

void awake_end(awake_set *self) {
    collider *all = self->colliders->all.items;
    for (uint32_t j = 0; j < self->bodies.count; j++) {
        const body *each = &self->bodies.items[j];
        if (all[each->collider].batch) {
            store_body(each, &all[each->collider]);
        }
    }
    for (uint32_t i = 0; i < self->members.count; i++) {
        const member *each = &self->members.items[i];
        store_contacts(self, each, all[each->collider].entity);
    }
}

void awake_free(awake_set *self) {
    const void *blocks[] = {self->bodies.items, self->members.items, self->warm.items,
                            self->spare_warm.items, self->stored.items};
    for (uint32_t i = 0; i < CADRE_COUNT(blocks); i++) {
        cadre_free(self->colliders->host, blocks[i]);
    }
}
