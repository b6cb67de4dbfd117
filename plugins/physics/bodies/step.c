#include "step.h"

#include "touches.h"

enum {
    SUBSTEP_RATE = 240,  // A second, at least.
    COLLISION_RATE = 60, // While anything is fast.
};

void solver_open(solver *self) {
    hull_build_box(&self->colliders.forms.box);
    self->awake.colliders = &self->colliders;
    self->asleep = (sleepers){&self->awake, .around = &self->around};
    self->pairs.awake = self->joints.awake = self->islands.awake = &self->awake;
    self->pairs.around = &self->around;
    self->islands.pairs = &self->pairs;
    self->islands.joints = &self->joints;
}

static uint32_t divided_up(uint32_t amount, uint32_t divisor) {
    return (amount + divisor - 1) / divisor;
}

/// In a second, how many times its own thickness the fastest body moves.
static float greatest_pace(const awake_set *awake) {
    float pace = 0;
    for (uint32_t i = 0; i < awake->bodies.count; i++) {
        const body *each = &awake->bodies.items[i];
        float speed = cadre_length(each->velocity) + cadre_length(each->spin) * each->swing_radius;
        pace = cadre_max(pace, speed / cadre_min(each->inner_radius, 0.5f));
    }
    return pace;
}

// The substep is as long whatever this gives, so the remembered impulses always fit.
static uint32_t count_collision_steps(const awake_set *awake) {
    uint32_t rate = awake->tick->rate;
    uint32_t steps = divided_up(COLLISION_RATE, rate);
    float pace = greatest_pace(awake);
    while (steps % 2 == 0 && steps * rate >= 30 && pace < 0.1f * (float)(steps * rate)) {
        steps /= 2;
    }
    return steps;
}

/// Wakes all that the next seconds may disturb, and finds the solids near what has woken.
static bool gather(solver *self, float seconds, float gone, uint32_t *known) {
    awake_set *awake = &self->awake;
    for (uint32_t count = 0; count != awake->bodies.count;) {
        if (!sleep_wake_touched(&self->asleep, seconds)) {
            return false;
        }
        count = awake->bodies.count;
        if (!joints_wake(&self->joints, &self->asleep) ||
            (*known != awake->bodies.count &&
             !surroundings_add_solids(&self->around, awake, gone))) {
            return false;
        }
        *known = awake->bodies.count;
    }
    return true;
}

static bool finish_moves(solver *self, float seconds) {
    for (uint32_t i = 0; i < self->awake.bodies.count; i++) {
        body *each = &self->awake.bodies.items[i];
        if (!each->free) {
            body_advance(each, cadre_scale(each->velocity, seconds),
                         cadre_scale(each->spin, seconds));
            continue;
        }
        float distance = cadre_length(each->last_move);
        bool struck = distance > each->inner_radius ||
                      cadre_distance(each->last_move, each->motion) > each->inner_radius / 2;
        if (struck && !self->colliders.all.items[each->collider].trigger &&
            !pairs_hold_back(&self->pairs, each, each->last_move)) {
            return false;
        }
    }
    return true;
}

static bool collision_step(solver *self, substeps time) {
    if (!pairs_find(&self->pairs) || !joints_begin_step(&self->joints) ||
        !islands_solve(&self->islands, time) ||
        !finish_moves(self, time.seconds * (float)time.count)) {
        return false;
    }
    joints_end_step(&self->joints);
    touches_note(&self->pairs);
    return awake_remember(&self->awake, self->pairs.contacts.items, self->pairs.contacts.count);
}

static bool move_awake(solver *self) {
    const cadre_tick *tick = self->awake.tick;
    if (!surroundings_add_solids(&self->around, &self->awake, 0)) {
        return false;
    }
    uint32_t steps = count_collision_steps(&self->awake);
    uint32_t most_steps = divided_up(COLLISION_RATE, tick->rate);
    uint32_t total = most_steps * divided_up(SUBSTEP_RATE, most_steps * tick->rate);
    substeps time = {total / steps, tick->dt / (float)total};
    uint32_t known = self->awake.bodies.count;
    for (uint32_t step = 0; step < steps; step++) {
        if (!gather(self, tick->dt / (float)steps, (float)step / (float)steps, &known) ||
            !collision_step(self, time)) {
            return false;
        }
    }
    awake_end(&self->awake);
    return sleep_settle(&self->asleep);
}

void solver_step(solver *self, const cadre_tick *tick, const cadre_shared_batch *const *batches,
                 uint32_t count) {
    if (!colliders_scan(&self->colliders, tick, batches, count)) {
        return;
    }
    awake_begin(&self->awake, tick);
    if (!sleep_wake_disturbed(&self->asleep) || !joints_find(&self->joints, &self->pairs) ||
        !joints_wake(&self->joints, &self->asleep) ||
        (self->awake.bodies.count && !move_awake(self))) {
        cadre_stop(tick, "is out of memory");
        return;
    }
    touches_end(&self->awake);
}

void solver_close(solver *self) {
    islands_free(&self->islands);
    joints_free(&self->joints);
    pairs_free(&self->pairs);
    sleep_free(&self->asleep);
    surroundings_free(&self->around);
    awake_free(&self->awake);
    colliders_free(&self->colliders);
}
