#include "joints.h"

static bool list_entities(joint_set *self) {
    const cadre_host *host = self->awake->colliders->host;
    cadre_query query = {.tag = cadre_name_of(JOINT_TAG)};
    for (uint64_t room = 16; CADRE_RESERVE(host, self->entities, room);
         room = 4 * (uint64_t)self->entities.capacity) {
        self->entities.count =
            cadre_search(self->awake->tick, query, self->entities.items, self->entities.capacity);
        if (self->entities.count < self->entities.capacity) {
            return true;
        }
    }
    return false;
}

bool joints_find(joint_set *self, pair_finder *pairs) {
    const cadre_tick *tick = self->awake->tick;
    const collider_set *colliders = self->awake->colliders;
    bool stored = list_entities(self);
    self->found.count = pairs->joined.count = 0;
    for (uint32_t i = 0; stored && i < self->entities.count; i++) {
        cadre_batch one;
        if (!cadre_look_up(tick, self->entities.items[i], &one) || !one.states) {
            continue;
        }
        const cadre_joint_setup *setup = one.states;
        found_joint added = {*one.ids, one.states, colliders_find(colliders, setup->a),
                             .b = colliders_find(colliders, setup->b)};
        if (added.a == NONE || (added.b == NONE && !cadre_entity_is_null(setup->b))) {
            cadre_destroy(tick, added.entity);
            continue;
        }
        stored = CADRE_APPEND(colliders->host, self->found, added);
        if (stored && added.b != NONE && !setup->collide) {
            const collider *all = colliders->all.items;
            stored = CADRE_APPEND(colliders->host, pairs->joined,
                                  pair_key(all[added.a].root, all[added.b].root));
        }
    }
    pairs_sort_joined(pairs);
    return stored;
}

static body *body_of(const joint_set *self, uint32_t index) {
    uint32_t awake = index == NONE ? NONE : self->awake->colliders->all.items[index].body;
    return awake == NONE ? NULL : &self->awake->bodies.items[awake];
}

/// A character that walks is still at rest for the solver, but it pulls on its joints.
static bool is_moving(const joint_set *self, uint32_t index) {
    const collider *own = index == NONE ? NULL : &self->awake->colliders->all.items[index];
    if (!own || own->body != NONE) {
        return own != NULL;
    }
    cadre_vec3 velocity = rigid_of(own)->velocity;
    return own->motion == CADRE_MOTION_CHARACTER && cadre_dot(velocity, velocity) > 0;
}

bool joints_wake(const joint_set *self, sleepers *asleep) {
    bool woken = true;
    for (uint32_t i = 0; i < self->found.count; i++) {
        const found_joint *each = &self->found.items[i];
        const cadre_joint_setup *setup = &each->state->setup;
        bool runs = setup->motor_force > 0 && setup->motor_speed != 0;
        if (runs || is_moving(self, each->a) || is_moving(self, each->b)) {
            woken &=
                sleep_wake(asleep, each->a) && (each->b == NONE || sleep_wake(asleep, each->b));
        }
    }
    return woken;
}

static joint_end end_of(const joint_set *self, uint32_t index, cadre_vec3 anchor,
                        cadre_quat frame) {
    const collider *own = index == NONE ? NULL : &self->awake->colliders->all.items[index];
    joint_end end = {NONE, .frame = cadre_quat_normalize(frame), .centre = place_of(anchor)};
    if (own) {
        end.frame = cadre_quat_mul(own->rotation, end.frame);
        end.centre = place_add(own->origin, cadre_rotate(own->rotation, anchor));
    }
    body *holder = body_of(self, index);
    if (holder) {
        cadre_quat into_body = cadre_quat_inverse(holder->rotation);
        holder->jointed = true;
        end.body = own->body;
        end.arm = cadre_rotate(into_body, place_from(holder->centre, end.centre));
        end.frame = cadre_quat_mul(into_body, end.frame);
        end.centre = holder->centre;
    }
    return end;
}

bool joints_begin_step(joint_set *self) {
    const cadre_host *host = self->awake->colliders->host;
    self->working.count = 0;
    for (uint32_t i = 0; i < self->found.count; i++) {
        const found_joint *each = &self->found.items[i];
        joint *state = each->state;
        body *a = body_of(self, each->a);
        body *b = body_of(self, each->b);
        body *moved = a && a->free ? a : b;
        if (each->broken || a == b || !moved || !moved->free) {
            continue;
        }
        fault found = joint_fault(state);
        if (found.cause) {
            stop_for_fault(self->awake->tick, host, each->entity, found);
            continue;
        }
        moved->driven |= state->setup.motor_force > 0 && state->setup.motor_speed != 0;
        working_joint added = {each->entity, state,
                               end_of(self, each->a, state->anchor_a, state->frame_a),
                               .b = end_of(self, each->b, state->anchor_b, state->frame_b)};
        state->force = 0;
        if (!CADRE_APPEND(host, self->working, added)) {
            return false;
        }
    }
    return true;
}

void joints_end_step(joint_set *self) {
    const cadre_tick *tick = self->awake->tick;
    found_joint *found = self->found.items;
    for (uint32_t i = 0; i < self->working.count; i++) {
        const working_joint *each = &self->working.items[i];
        while (found->state != each->state) {
            found++;
        }
        found->broken = each->broken;
        if (each->broken) {
            cadre_breakage breakage = {each->entity, each->state->force};
            cadre_send(tick, each->state->setup.a, &cadre_breakage_message, &breakage);
            cadre_send(tick, each->state->setup.b, &cadre_breakage_message, &breakage);
            cadre_destroy(tick, each->entity);
        }
    }
}

void joints_free(joint_set *self) {
    const cadre_host *host = self->awake->colliders->host;
    cadre_free(host, self->entities.items);
    cadre_free(host, self->found.items);
    cadre_free(host, self->working.items);
}
