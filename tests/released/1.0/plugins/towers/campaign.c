// The campaign: the one entity that stays when the level changes, and the one that changes it.
#include "towers.h"

#define POINTS_PER_LIFE 100

static const cadre_field stage_fields[] = {
    CADRE_TEXT_FIELD(stage, title),
    CADRE_FIELD(stage, level, .doc = "The game's level, or one of its levels"),
};
static const cadre_layout stage_layout = CADRE_LAYOUT("stage", stage, stage_fields);

static const cadre_field fields[] = {
    CADRE_FIELD(campaign, controller),
    CADRE_LIST_FIELD(campaign, stages, .layout = &stage_layout),
    CADRE_FIELD(campaign, stage, .doc = "The one being played"),
    CADRE_FIELD(campaign, unlocked, .initial = "1", .doc = "The last stage that may be chosen"),
    CADRE_FIELD(campaign, score),
};

static const cadre_field travel_fields[] = {
    CADRE_FIELD(travel_order, stage, .max = 2, .doc = "0 is the start menu")};
const cadre_layout travel_command = CADRE_LAYOUT("travel", travel_order, travel_fields);

const cadre_layout victory_message = {.name = "victory"};

static void spawn(const cadre_tick *tick, const cadre_batch *batch) {
    campaign *campaigns = batch->states;
    for (campaign *self = campaigns; self < campaigns + batch->count; self++) {
        self->controller.players = EVERY_PLAYER;
        for (uint32_t i = 0; i < self->stages.count; i++) {
            self->stage = self->stages.items[i].level.hash == tick->level.hash ? i : self->stage;
        }
        self->unlocked = self->stage > self->unlocked ? self->stage : self->unlocked;
    }
    for (const char *const *counter = CADRE_NAMES("built", "slain", "leaked", "wins", "defeats");
         *counter; counter++) {
        cadre_count(tick, *counter, 0);
    }
}

bool may_travel(const cadre_tick *tick) {
    const siege *fight = THE(tick, siege);
    bool alone = !(tick->players & (tick->players - 1));
    return alone || !fight || fight->endless || fight->outcome != UNDECIDED;
}

static void travel(const cadre_tick *tick, const cadre_message *message) {
    campaign *self = message->state;
    uint32_t to = ((const travel_order *)message->payload)->stage;
    bool exists = to < self->stages.count && self->stages.items[to].level.hash;
    if (exists && to <= self->unlocked && may_travel(tick)) {
        self->score = self->stage == 0 ? 0 : self->score;
        self->stage = to;
        cadre_change_level(tick, self->stages.items[to].level);
    }
}

static void celebrate(const cadre_tick *tick, const cadre_message *message) {
    campaign *self = message->state;
    const siege *fight = THE(tick, siege);
    self->score += fight ? fight->lives * POINTS_PER_LIFE + fight->gold : 0;
    self->unlocked += self->unlocked == self->stage;
}

const cadre_entity_vtable campaign_type = {
    CADRE_ENTITY_TYPE(campaign, fields),
    .doc = "The players' progress through the levels",
    .tags = CADRE_NAMES(CADRE_PERSISTENT),
    .spawn = spawn,
    .handlers = CADRE_HANDLERS({&travel_command, travel}, {&victory_message, celebrate}),
};
