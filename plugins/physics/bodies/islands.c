#include "islands.h"

enum {
    /// Bodies and constraints. Fewer would leave lanes empty, and more would not stay in the cache.
    GROUP_WEIGHT = 512
};

static uint32_t leader_of(body *bodies, uint32_t index) {
    while (bodies[index].island != index) {
        index = bodies[index].island = bodies[bodies[index].island].island;
    }
    return index;
}

static bool is_free(const body *bodies, uint32_t index) {
    return index != NONE && bodies[index].free;
}

// The first body of an island leads it, whatever the order of the joining.
static void join(body *bodies, uint32_t a, uint32_t b) {
    if (is_free(bodies, a) && is_free(bodies, b)) {
        a = leader_of(bodies, a);
        b = leader_of(bodies, b);
        bodies[a > b ? a : b].island = a > b ? b : a;
    }
}

static void note_support(const island_solver *self, const contact *each) {
    body *bodies = self->awake->bodies.items;
    if (each->b == NONE) {
        bodies[each->body_a].leans_on |= LEANS_ON_LEVEL;
    } else if (!self->awake->colliders->all.items[each->b].batch) {
        bodies[each->body_a].leans_on |= LEANS_ON_SOLID;
    }
}

static void find_islands(const island_solver *self) {
    body *bodies = self->awake->bodies.items;
    for (uint32_t i = 0; i < self->awake->bodies.count; i++) {
        bodies[i].island = i;
    }
    for (uint32_t i = 0; i < self->pairs->contacts.count; i++) {
        const contact *each = self->pairs->contacts.items[i];
        if (!each->sensed) {
            join(bodies, each->body_a, each->body_b);
            note_support(self, each);
        }
    }
    for (uint32_t i = 0; i < self->joints->working.count; i++) {
        join(bodies, self->joints->working.items[i].a.body, self->joints->working.items[i].b.body);
    }
    for (uint32_t i = 0; i < self->awake->bodies.count; i++) {
        bodies[i].island = bodies[bodies[i].island].island;
    }
}

static uint32_t free_end_of(const body *bodies, const working_joint *each) {
    return is_free(bodies, each->a.body) ? each->a.body : each->b.body;
}

/// `group_of` first holds each island's weight.
static bool make_groups(island_solver *self) {
    const body *bodies = self->awake->bodies.items;
    uint32_t *group_of =
        memset(self->group_of.items, 0, self->awake->bodies.count * sizeof *group_of);
    for (uint32_t i = 0; i < self->awake->bodies.count; i++) {
        group_of[bodies[i].island] += bodies[i].free;
    }
    for (uint32_t i = 0; i < self->pairs->contacts.count; i++) {
        const contact *each = self->pairs->contacts.items[i];
        group_of[bodies[each->body_a].island] += !each->sensed;
    }
    self->groups.count = 0;
    for (uint32_t i = 0, weight = GROUP_WEIGHT; i < self->awake->bodies.count; i++) {
        if (!group_of[i]) {
            continue;
        }
        if (weight >= GROUP_WEIGHT &&
            !CADRE_APPEND(self->awake->colliders->host, self->groups, (group){0})) {
            return false;
        }
        weight = group_of[i] + (weight >= GROUP_WEIGHT ? 0 : weight);
        group_of[i] = self->groups.count - 1;
    }
    return true;
}

static group *group_with(const island_solver *self, uint32_t index) {
    return &self->groups.items[self->group_of.items[self->awake->bodies.items[index].island]];
}

/// Counts what each group has and, once they have room, also lists it.
static void deal_out(const island_solver *self) {
    const body *bodies = self->awake->bodies.items;
    for (uint32_t i = 0; i < self->awake->bodies.count; i++) {
        group *into = bodies[i].free ? group_with(self, i) : NULL;
        if (into && into->bodies) {
            into->bodies[into->body_count] = i;
        }
        if (into) {
            into->body_count++;
        }
    }
    for (uint32_t i = 0; i < self->pairs->contacts.count; i++) {
        contact *each = self->pairs->contacts.items[i];
        group *into = each->sensed ? NULL : group_with(self, each->body_a);
        if (into && into->bodies) {
            into->contacts[into->contact_count] = each;
        }
        if (into) {
            into->contact_count++;
        }
    }
    for (uint32_t i = 0; i < self->joints->working.count; i++) {
        working_joint *each = &self->joints->working.items[i];
        group *into = group_with(self, free_end_of(bodies, each));
        if (into->bodies) {
            into->joints[into->joint_count] = each;
        }
        into->joint_count++;
    }
}

static void make_room(const island_solver *self) {
    group next = {self->bodies.items, self->contacts.items, .joints = self->working.items};
    for (uint32_t i = 0; i < self->groups.count; i++) {
        group *each = &self->groups.items[i];
        group counted = *each;
        *each = next;
        next.bodies += counted.body_count;
        next.contacts += counted.contact_count;
        next.joints += counted.joint_count;
    }
}

static void solve_group(void *data, uint32_t index, uint32_t worker) {
    island_solver *self = data;
    self->workers[worker].host = self->awake->colliders->host;
    if (!group_solve(&self->workers[worker], self->awake->bodies.items, &self->groups.items[index],
                     self->time)) {
        self->out_of_memory = true;
    }
}

bool islands_solve(island_solver *self, substeps time) {
    const cadre_host *host = self->awake->colliders->host;
    if (!self->workers) {
        self->workers = cadre_allocate(host, host->thread_count, sizeof *self->workers);
    }
    if (!self->workers || !CADRE_RESERVE(host, self->group_of, self->awake->bodies.count) ||
        !CADRE_RESERVE(host, self->bodies, self->awake->bodies.count) ||
        !CADRE_RESERVE(host, self->contacts, self->pairs->contacts.count + 1) ||
        !CADRE_RESERVE(host, self->working, self->joints->working.count + 1)) {
        return false;
    }
    find_islands(self);
    if (!make_groups(self)) {
        return false;
    }
    deal_out(self);
    make_room(self);
    deal_out(self);
    self->time = time;
    self->out_of_memory = false;
    host->run_jobs(host, solve_group, self, self->groups.count);
    return !self->out_of_memory;
}

void islands_free(island_solver *self) {
    const cadre_host *host = self->awake->colliders->host;
    for (uint32_t i = 0; self->workers && i < host->thread_count; i++) {
        group_solver_free(&self->workers[i]);
    }
    const void *blocks[] = {self->group_of.items, self->groups.items,  self->bodies.items,
                            self->contacts.items, self->working.items, self->workers};
    for (uint32_t i = 0; i < CADRE_COUNT(blocks); i++) {
        cadre_free(host, blocks[i]);
    }
}
