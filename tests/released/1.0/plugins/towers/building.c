// The build queue. An order is paid for and staked out at once, and the builders take one at a
// time. The HUD greys out what cannot be done, but a command may come from anyone, so all is
// checked here.
#include "towers.h"

#define CELL_FIELDS(type)                                                                          \
    CADRE_FIELD(type, x, .min = -MAX_CELL_X, .max = MAX_CELL_X, .doc = "Cells east"),              \
        CADRE_FIELD(type, z, .min = -MAX_CELL_Z, .max = MAX_CELL_Z, .doc = "Cells south")

static const cadre_field build_fields[] = {
    CADRE_FIELD(build_order, design, .enumerators = design_names),
    CELL_FIELDS(build_order),
};
static const cadre_field cell_fields[] = {CELL_FIELDS(cell)};

const cadre_layout build_command = CADRE_LAYOUT("build", build_order, build_fields);
const cadre_layout upgrade_command = CADRE_LAYOUT("upgrade", cell, cell_fields);
const cadre_layout sell_command = CADRE_LAYOUT("sell", cell, cell_fields);

bool is_turf(const towers_context *context, cadre_asset level, cell place) {
    const float drop = 10;
    cadre_ray down = {cadre_add_scaled(centre_of(place), UP, drop), {0, -1, 0}, 2 * drop};
    cadre_hit ground;
    return context->collision.cast_ray_level(context->collision.self, level, &down, &ground) &&
           fabsf(ground.point.y) < 0.05f;
}

/// The queue is searched too, since a tower that was ordered in this tick is in no search yet.
static cadre_entity tower_at(const cadre_tick *tick, const siege *self, cell place) {
    cadre_entity towers[QUEUE_LENGTH + MAX_TOWERS];
    uint32_t count = self->queue.count;
    memcpy(towers, self->queue.items, count * sizeof *towers);
    count += all_of(tick, "tower", towers + count, MAX_TOWERS);
    for (uint32_t i = 0; i < count; i++) {
        const tower *found = cadre_state(tick, towers[i], "tower");
        if (found && (found->rank || found->queued) &&
            same_cell(cell_at(cadre_locate(tick, towers[i]).position), place)) {
            return towers[i];
        }
    }
    return (cadre_entity){0};
}

static bool pay(siege *self, uint32_t price) {
    bool can =
        self->outcome == UNDECIDED && self->queue.count < QUEUE_LENGTH && self->gold >= price;
    self->gold -= can ? price : 0;
    return can;
}

static void enqueue(const cadre_tick *tick, siege *self, cadre_entity id, tower *site) {
    site->queued = true;
    self->queue.items[self->queue.count++] = id;
    cadre_emit(tick, id, "ordered");
}

static void dequeue(siege *self, cadre_entity id) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->queue.count; i++) {
        if (!cadre_entity_equal(self->queue.items[i], id)) {
            self->queue.items[kept++] = self->queue.items[i];
        }
    }
    self->queue.count = kept;
}

void building_order(const cadre_tick *tick, const cadre_message *message) {
    siege *self = message->state;
    const build_order *order = message->payload;
    cell place = {order->x, order->z};
    if (!is_turf(tick->self, tick->level, place) ||
        !cadre_entity_is_null(tower_at(tick, self, place)) ||
        !pay(self, price_of(design_of(tick->self, order->design), 1))) {
        return;
    }
    cadre_entity id = cadre_spawn(
        tick, (cadre_spawn_desc){.prefab = cadre_name_of("tower"), .position = centre_of(place)});
    tower *site = cadre_state(tick, id, "tower");
    if (site) {
        *site = (tower){.design = order->design};
        enqueue(tick, self, id, site);
    }
}

void building_upgrade(const cadre_tick *tick, const cadre_message *message) {
    siege *self = message->state;
    cadre_entity id = tower_at(tick, self, *(const cell *)message->payload);
    tower *site = cadre_state(tick, id, "tower");
    if (site && !site->queued && site->rank < MAX_RANK &&
        pay(self, price_of(design_of(tick->self, site->design), site->rank + 1u))) {
        enqueue(tick, self, id, site);
    }
}

void building_sell(const cadre_tick *tick, const cadre_message *message) {
    siege *self = message->state;
    cadre_entity id = tower_at(tick, self, *(const cell *)message->payload);
    tower *site = cadre_state(tick, id, "tower");
    if (site && self->outcome == UNDECIDED) {
        self->gold += refund_for(design_of(tick->self, site->design), site);
        // It exists until the commit, and another player must not sell it again before that.
        site->rank = site->queued = 0;
        dequeue(self, id);
        cadre_emit(tick, id, "sold");
        cadre_destroy(tick, id);
    }
}

void building_work(const cadre_tick *tick, siege *self) {
    cadre_entity id = self->queue.count ? self->queue.items[0] : (cadre_entity){0};
    tower *site = cadre_state(tick, id, "tower");
    if (!site) {
        dequeue(self, id);
        return;
    }
    site->work += tick->dt / design_of(tick->self, site->design)->build_time;
    if (site->work >= 1) {
        site->rank++;
        site->queued = false;
        site->work = 0;
        dequeue(self, id);
        cadre_count(tick, "built", 1);
        cadre_emit(tick, id, "built");
    }
}
