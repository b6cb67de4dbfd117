// A mind's think from start to end, and the little that has to wait for its update.
#include "mind.h"

#define TELEPORT_SPEED 60.0f // Metres a second. A body that outruns this has been redeployed.
#define MEETINGS 2           // Minds that each one looks at in a tick, to find its nearest mates.

static mind *mind_of(const cadre_tick *tick, cadre_entity entity) {
    return cadre_state(tick, entity, "mind");
}

static void release_controls(const cadre_tick *tick, cadre_entity body) {
    static const char *const held[] = {"move_x", "move_y", "fire", "aim", "run", "crouch"};
    cadre_controller *controller = cadre_drive(tick, body);
    for (uint32_t i = 0; i < CADRE_COUNT(held); i++) {
        cadre_action_set(tick, controller, held[i], 0);
    }
}

static void forget_everything(mind *self) {
    self->memory = (memory){0};
    self->behaviour = AI_ADVANCE;
    self->target = (cadre_entity){0, 0};
}

// False if the body is dead or gone.
static bool wake(thought *me) {
    const cadre_tick *tick = me->tick;
    mind *self = me->mind;
    me->body = combat_target_of(tick, self->body);
    me->position = cadre_locate(tick, self->body).position;
    bool alive = me->body.health > 0;
    if (alive != self->alive ||
        cadre_distance(me->position, self->place) > TELEPORT_SPEED * tick->dt) {
        forget_everything(self);
        release_controls(tick, self->body);
    }
    self->alive = alive;
    self->team = me->body.team;
    self->place = me->position;
    if (!alive) {
        return false;
    }
    me->eye = raised(me->position, me->body.eye_height);
    me->look = combat_look_of(tick, self->body);
    me->arms = combat_arms_of(tick, self->body);
    me->gun = combat_gun_of(tick, me->arms.weapon);
    me->seat = cadre_updater_of(tick, self->body);
    me->cover =
        (cadre_filter){.layers = COMBAT_LAYER_OBSTACLE, .ignore = combat_root_of(tick, self->body)};
    for (uint32_t i = 0; i < self->mates.count; i++) {
        const mind *mate = mind_of(tick, self->mates.items[i]);
        if (mate && mate->alive && combat_are_allies(self->team, mate->team)) {
            me->mates[me->mate_count++] = mate;
        }
    }
    return true;
}

static void think(const cadre_tick *tick, cadre_entity id, mind *self) {
    const ai_context *ai = tick->self;
    thought me = {.tick = tick,
                  .ai = ai,
                  .tactics = &ai->tactics,
                  .mind = self,
                  .character = &self->character,
                  .memory = &self->memory,
                  .plan = &self->memory.plan,
                  .random = cadre_random_for(tick, id)};
    me.beat = tick->number + cadre_random_branch((cadre_random){0}, id.index).state % 1024;
    if (!wake(&me)) {
        return;
    }
    perception_update(&me);
    if (!cadre_drive(tick, self->body)) {
        // A player drives, but what he sees is still passed on to his mates.
        self->memory.plan.stage = STAGE_DECIDE;
        self->memory.gun = (cadre_entity){0, 0};
        self->behaviour = AI_ADVANCE;
        return;
    }
    behaviour_update(&me);
    shooting_update(&me, steering_update(&me));
}

// The batch shares one budget, so a long search borrows from minds that have no need of theirs.
// Each is left enough for its reflexes, and a different one goes first in every tick.
void mind_think(const cadre_tick *tick, const cadre_batch *batch) {
    mind *minds = batch->states;
    for (uint32_t turn = 0; turn < batch->count; turn++) {
        uint32_t i = (uint32_t)((tick->number + turn) % batch->count);
        uint32_t reserved = (batch->count - 1 - turn) * REFLEX_BUDGET;
        *tick->budget -= reserved;
        think(tick, batch->ids[i], &minds[i]);
        *tick->budget += reserved;
    }
}

// Keeps an ally as a mate if there is room, or if he is nearer than the one whose turn it is.
static void meet(const cadre_tick *tick, mind *self, cadre_entity id, const mind *other,
                 uint32_t slot) {
    if (other == self || !combat_are_allies(self->team, other->team)) {
        return;
    }
    for (uint32_t i = 0; i < self->mates.count; i++) {
        if (cadre_entity_equal(self->mates.items[i], id)) {
            return;
        }
    }
    if (self->mates.count < MAX_MATES) {
        self->mates.items[self->mates.count++] = id;
        return;
    }
    const mind *rival = mind_of(tick, self->mates.items[slot]);
    if (!rival || !combat_are_allies(self->team, rival->team) ||
        cadre_distance(self->place, other->place) < cadre_distance(self->place, rival->place)) {
        self->mates.items[slot] = id;
    }
}

void mind_update(const cadre_tick *tick, const cadre_batch *batch) {
    mind *minds = batch->states;
    int64_t paths = 0;
    int64_t covers = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        mind *self = &minds[i];
        paths += self->new_paths;
        covers += self->new_covers;
        self->new_paths = self->new_covers = 0;
        batch->positions[i] = self->place;
        if (!cadre_entity_is_null(self->body) && !cadre_exists(tick, self->body)) {
            cadre_destroy(tick, batch->ids[i]);
        }
        for (uint64_t k = tick->number * MEETINGS; k < (tick->number + 1) * MEETINGS; k++) {
            uint32_t other = (uint32_t)((i + k) % batch->count);
            meet(tick, self, batch->ids[other], &minds[other], tick->number % MAX_MATES);
        }
    }
    cadre_count(tick, "paths", paths);
    cadre_count(tick, "cover_taken", covers);
}

void mind_take_order(const cadre_tick *tick, const cadre_message *message) {
    (void)tick;
    mind *self = message->state;
    self->order = *(const ai_order *)message->payload;
    self->memory.plan.stage = STAGE_DECIDE;
}
