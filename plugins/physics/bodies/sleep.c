#include "sleep.h"

/// A body rests while no point of it is faster than this, and sleeps after so many seconds of rest.
#define REST_SPEED 0.05f
#define REST_TIME 0.5f

typedef struct stamp_row {
    uint64_t stamp;
} stamp_row;

static const cadre_field gap_fields[] = {CADRE_FIELD(cadre_box, min), CADRE_FIELD(cadre_box, max)};
static const cadre_field stamp_fields[] = {CADRE_FIELD(stamp_row, stamp)};

const cadre_table_desc gap_table = {CADRE_TABLE("physics.gaps", cadre_box, gap_fields),
                                    .doc = "Where bodies were destroyed since the last step"};
const cadre_table_desc stamp_table = {CADRE_TABLE("physics.level", stamp_row, stamp_fields),
                                      .doc = "A hash of the static world as the sleepers know it"};

void sleep_note_gap(const cadre_tables *tables, const cadre_tick *tick, cadre_entity gone,
                    cadre_box bounds) {
    *(cadre_box *)tables->put(tick, &gap_table, CADRE_NO_OWNER, gone.index) = bounds;
}

// Waking

static bool is_sleeper(const collider *each) {
    return each->body == NONE && each->motion == CADRE_MOTION_DYNAMIC && rigid_of(each)->asleep;
}

static bool list_islands(sleepers *self) {
    collider_set *colliders = self->awake->colliders;
    uint32_t count = colliders->places.count + 1;
    if (!CADRE_RESERVE(colliders->host, self->islands, count)) {
        return false;
    }
    self->islands.count = count;
    self->islands_listed = true;
    memset(self->islands.items, 0xff, count * sizeof *self->islands.items);
    for (uint32_t i = colliders->rigid_count; i-- > 0;) {
        collider *each = &colliders->all.items[i];
        if (is_sleeper(each)) {
            uint32_t *first = &self->islands.items[rigid_of(each)->memory.island % count];
            each->next_in_island = *first;
            *first = i;
        }
    }
    return true;
}

static bool wake_island(sleepers *self, uint32_t island) {
    if (island && !self->islands_listed && !list_islands(self)) {
        return false;
    }
    const collider *all = self->awake->colliders->all.items;
    for (uint32_t i = island ? self->islands.items[island % self->islands.count] : NONE; i != NONE;
         i = all[i].next_in_island) {
        if (is_sleeper(&all[i]) && rigid_of(&all[i])->memory.island == island &&
            !awake_add(self->awake, i)) {
            return false;
        }
    }
    return true;
}

static bool wake_with_island(sleepers *self, uint32_t index) {
    const collider *all = self->awake->colliders->all.items;
    const collider *root = &all[all[index].root];
    return root->body != NONE ||
           (awake_add(self->awake, index) && wake_island(self, rigid_of(root)->memory.island));
}

bool sleep_wake(sleepers *self, uint32_t index) {
    const collider *all = self->awake->colliders->all.items;
    return !is_sleeper(&all[all[index].root]) || wake_with_island(self, index);
}

/// `by` is what may touch them there, if that is known. A dynamic body also calls up characters.
static bool wake_within(sleepers *self, cadre_box box, const collider *by) {
    const collider_set *colliders = self->awake->colliders;
    bool woken =
        colliders_query(colliders, colliders->resting, box_widened(box, SPECULATION), &self->found);
    for (uint32_t i = 0; woken && i < self->found.count; i++) {
        const collider *each = &colliders->all.items[self->found.items[i]];
        if (by && colliders_ignore(by, each)) {
            continue;
        }
        bool is_called =
            by && by->motion == CADRE_MOTION_DYNAMIC && each->motion == CADRE_MOTION_CHARACTER;
        woken = (is_called ? wake_with_island : sleep_wake)(self, self->found.items[i]);
    }
    return woken;
}

/// Of a body and all its parts, as the state has them.
static cadre_box bounds_in_state(const sleepers *self, const collider *root) {
    const collider *all = self->awake->colliders->all.items;
    collider placed = *root;
    placed.origin = place_of(root->batch->entities->positions[root->row]);
    placed.rotation = cadre_quat_normalize(root->batch->entities->rotations[root->row]);
    cadre_box bounds = collider_bounds(&placed);
    for (uint32_t i = root->next_part; i != NONE; i = all[i].next_part) {
        cadre_attachment link;
        cadre_attachment_of(self->awake->tick, all[i].entity, &link);
        collider part = all[i];
        part.origin = place_add(placed.origin, cadre_rotate(placed.rotation, link.position));
        part.rotation = cadre_quat_mul(placed.rotation, link.rotation);
        bounds = cadre_box_union(bounds, collider_bounds(&part));
    }
    return bounds;
}

static bool check_support(sleepers *self, uint32_t index) {
    const collider *each = &self->awake->colliders->all.items[index];
    uint32_t support = rigid_of(each)->memory.support;
    if (!is_sleeper(each) || !(support & (LEANS_ON_LEVEL | LEANS_ON_SOLID))) {
        return true;
    }
    return surroundings_describe(self->around, self->awake->tick, bounds_in_state(self, each),
                                 &support) &&
           (support == rigid_of(each)->memory.support || sleep_wake(self, index));
}

static bool wake_on_changed_level(sleepers *self) {
    const cadre_tables *tables = self->awake->tables;
    const cadre_tick *tick = self->awake->tick;
    const stamp_row *known = tables->find(tick, &stamp_table, CADRE_NO_OWNER, 0);
    uint64_t stamp;
    bool checked = surroundings_stamp(self->around, tick, &stamp);
    if (!checked || (known && known->stamp == stamp) || !self->awake->colliders->rigid_count) {
        return checked;
    }
    ((stamp_row *)tables->put(tick, &stamp_table, CADRE_NO_OWNER, 0))->stamp = stamp;
    for (uint32_t i = 0; checked && i < self->awake->colliders->rigid_count; i++) {
        checked = check_support(self, i);
    }
    return checked;
}

static bool wake_around_changes(sleepers *self) {
    const collider_set *colliders = self->awake->colliders;
    const cadre_tables *tables = self->awake->tables;
    const cadre_tick *tick = self->awake->tick;
    const cadre_searcher *searcher = self->around->searcher;
    bool woken = true;
    for (uint32_t i = 0; i < colliders->disturbed.count; i++) {
        woken &= wake_within(self, colliders->disturbed.items[i], NULL);
    }
    cadre_cursor at = {0};
    for (const cadre_box *gap; (gap = tables->next(tick, &gap_table, &at));) {
        woken &= wake_within(self, *gap, NULL);
        tables->remove(tick, &gap_table, at.owner, at.key);
    }
    const cadre_body_move *moves;
    uint32_t count = colliders->rigid_count ? searcher->moves(searcher->self, tick, &moves) : 0;
    for (uint32_t i = 0; i < count; i++) {
        woken &=
            cadre_rigid_of(tick, moves[i].now.entity) || wake_within(self, moves[i].bounds, NULL);
    }
    return woken;
}

bool sleep_wake_disturbed(sleepers *self) {
    const collider_set *colliders = self->awake->colliders;
    bool woken = true;
    self->islands_listed = false;
    for (uint32_t i = 0; i < colliders->restless.count; i++) {
        woken &= wake_with_island(self, colliders->restless.items[i]);
    }
    for (uint32_t i = 0; i < colliders->watchful.count; i++) {
        woken &= check_support(self, colliders->watchful.items[i]);
    }
    for (uint32_t i = 0; colliders->sleeper_count && i < colliders->walking.count; i++) {
        const collider *walker = &colliders->all.items[colliders->walking.items[i]];
        woken &= wake_within(self, walker->bounds, walker);
    }
    return woken && wake_around_changes(self) && wake_on_changed_level(self);
}

static bool disturbs(const body *each, const collider *own) {
    if (own->trigger || !own->batch || own->motion == CADRE_MOTION_CHARACTER) {
        return false;
    }
    if (own->motion == CADRE_MOTION_DYNAMIC) {
        return true;
    }
    return cadre_length(each->velocity) + cadre_length(each->spin) > 0;
}

bool sleep_wake_touched(sleepers *self, float seconds) {
    awake_set *awake = self->awake;
    // The list grows while it is walked, so what is woken wakes its own neighbours in turn.
    for (uint32_t i = 0, prepared = 0; i < awake->members.count; i++) {
        for (; prepared < awake->bodies.count; prepared++) {
            body_prepare(&awake->bodies.items[prepared], seconds);
        }
        member_prepare(awake, &awake->members.items[i]);
        const collider *own = &awake->colliders->all.items[awake->members.items[i].collider];
        if (awake->colliders->sleeper_count + awake->colliders->character_count &&
            disturbs(&awake->bodies.items[own->body], own) &&
            !wake_within(self, own->bounds, own)) {
            return false;
        }
    }
    return true;
}

// Falling asleep

static bool may_sleep(const body *each, const collider *root) {
    return each->free && root->motion == CADRE_MOTION_DYNAMIC;
}

/// Returns whether it has rested for long enough.
static bool count_rest(const body *each, const collider *root, float dt) {
    cadre_rigid *rigid = rigid_of(root);
    // A body that is being pushed out of an overlap moves without a velocity.
    float speed =
        cadre_max(cadre_length(each->velocity) + cadre_length(each->spin) * each->outer_radius,
                  cadre_length(each->travel) / dt);
    bool rests = speed < REST_SPEED && !rigid->never_sleeps && !root->trigger && !each->driven;
    rigid->memory.rest_time = rests ? cadre_min(rigid->memory.rest_time + dt, REST_TIME) : 0;
    rigid->asleep = false;
    rigid->memory.island = rigid->memory.support = 0;
    return rigid->memory.rest_time >= REST_TIME;
}

bool sleep_settle(sleepers *self) {
    const awake_set *awake = self->awake;
    const collider *all = awake->colliders->all.items;
    body *bodies = awake->bodies.items;
    for (uint32_t j = 0; j < awake->bodies.count; j++) {
        body *each = &bodies[j];
        if (may_sleep(each, &all[each->collider]) &&
            !count_rest(each, &all[each->collider], awake->tick->dt)) {
            bodies[each->island].stirred = true;
        }
    }
    for (uint32_t i = 0; i < awake->bodies.count; i++) {
        const body *each = &bodies[i];
        const collider *root = &all[each->collider];
        if (!may_sleep(each, root) || bodies[each->island].stirred) {
            continue;
        }
        cadre_rigid *rigid = rigid_of(root);
        rigid->asleep = true;
        rigid->velocity = rigid->spin = cadre_vec3_of(0, 0, 0);
        rigid->memory.island = all[bodies[each->island].collider].entity.index + 1;
        rigid->memory.support = each->leans_on;
        if (!surroundings_describe(self->around, awake->tick, bounds_in_state(self, root),
                                   &rigid->memory.support)) {
            return false;
        }
    }
    return true;
}

void sleep_free(sleepers *self) {
    cadre_free(self->awake->colliders->host, self->islands.items);
    cadre_free(self->awake->colliders->host, self->found.items);
}
