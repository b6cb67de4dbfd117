// All that the HUD learns from the world, and from its events.
#include "readings.h"

static const char *const call_signs[] = {
    "Alder", "Birch", "Cedar", "Dane", "Ember", "Flint", "Gale", "Hawk",  "Ives",
    "Jet",   "Knox",  "Lark",  "Moss", "Nash",  "Oakes", "Pike", "Quill", "Reed",
    "Slate", "Thorn", "Usher", "Vale", "Wren",  "Yates", "Zane"};

/// `number` is his place among the fighters in the order of their ids, which lasts.
static void give_name(fighter *self, uint32_t number) {
    const char *sign = call_signs[number % CADRE_COUNT(call_signs)];
    uint32_t namesakes = number / CADRE_COUNT(call_signs);
    if (self->player != CADRE_NO_PLAYER) {
        snprintf(self->name, sizeof self->name, "Player %u", self->player + 1);
    } else if (namesakes > 0) {
        snprintf(self->name, sizeof self->name, "%s %u", sign, namesakes + 1);
    } else {
        snprintf(self->name, sizeof self->name, "%s", sign);
    }
}

static uint32_t player_of(const cadre_tick *tick, cadre_entity entity) {
    const cadre_controller *controller = cadre_controller_of(tick, entity);
    uint32_t present = controller ? controller->players & tick->players : 0;
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        if (present >> player & 1) {
            return player;
        }
    }
    return CADRE_NO_PLAYER;
}

/// False for a target that keeps no record, such as a vehicle.
static bool read_fighter(const cadre_tick *tick, cadre_entity entity, fighter *self) {
    *self = (fighter){entity, player_of(tick, entity), .target = combat_target_of(tick, entity)};
    return cadre_read(tick, entity, &combat_record_layout, &self->record) > 0;
}

static bool ranks_above(const fighter *self, const fighter *other) {
    if (self->record.kills != other->record.kills) {
        return self->record.kills > other->record.kills;
    }
    return self->record.deaths != other->record.deaths ? self->record.deaths < other->record.deaths
                                                       : self->entity.index < other->entity.index;
}

static void read_fighters(hud_context *shared, const cadre_tick *tick) {
    cadre_entity found[MAX_FIGHTERS];
    cadre_query targets = {.tag = cadre_name_of(COMBAT_TARGET)};
    uint32_t count = cadre_search(tick, targets, found, MAX_FIGHTERS);
    fighter *fighters = shared->fighters;
    shared->fighter_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        fighter next;
        if (read_fighter(tick, found[i], &next)) {
            uint32_t place = shared->fighter_count++;
            for (; place > 0 && ranks_above(&next, &fighters[place - 1]); place--) {
                fighters[place] = fighters[place - 1];
            }
            fighters[place] = next;
        }
    }
    for (uint32_t i = 0; i < shared->fighter_count; i++) {
        uint32_t number = 0;
        for (uint32_t other = 0; other < shared->fighter_count; other++) {
            number += fighters[other].entity.index < fighters[i].entity.index;
        }
        give_name(&fighters[i], number);
    }
}

const fighter *fighter_of(const hud_context *shared, cadre_entity entity) {
    for (uint32_t i = 0; i < shared->fighter_count; i++) {
        if (cadre_entity_equal(shared->fighters[i].entity, entity)) {
            return &shared->fighters[i];
        }
    }
    return NULL;
}

void read_match(const cadre_scene *scene, const cadre_tick *tick) {
    hud_context *shared = scene->self;
    uint32_t round = shared->match.round;
    shared->has_match = combat_match_read(tick, &shared->match);
    shared->round_began = shared->match.round == round ? shared->round_began : scene->time;
    read_fighters(shared, tick);
}

static void read_dangers(player_state *player, const cadre_tick *tick) {
    cadre_entity found[MAX_FIGHTERS];
    cadre_query hazards = {.tag = cadre_name_of(COMBAT_HAZARD)};
    uint32_t count = cadre_search(tick, hazards, found, CADRE_COUNT(found));
    cadre_vec3 here = cadre_locate(tick, player->me.entity).position;
    cadre_entity carrier = combat_root_of(tick, player->me.entity);
    for (uint32_t i = 0; i < count && player->danger_count < MAX_DANGERS; i++) {
        float distance = cadre_distance(cadre_locate(tick, found[i]).position, here);
        if (distance < combat_hazard_of(tick, found[i]).hazard_radius &&
            !cadre_entity_equal(combat_root_of(tick, found[i]), carrier)) {
            player->dangers[player->danger_count++] = found[i];
        }
    }
}

static void read_prompt(player_state *player, const cadre_tick *tick) {
    player->riding = !cadre_entity_is_null(cadre_updater_of(tick, player->me.entity));
    cadre_entity usable = combat_nearest_usable(tick, player->me.entity);
    if (!player->riding && !cadre_entity_is_null(usable)) {
        combat_usable offer = combat_usable_of(tick, usable);
        memcpy(player->prompt, offer.prompt, sizeof player->prompt);
    }
}

void read_player(const cadre_scene *scene, player_state *player, const cadre_tick *tick) {
    player->joined = player->ready ? player->joined : scene->time;
    player->ready = true;
    player->prompt[0] = '\0';
    player->danger_count = 0;
    cadre_entity entity = combat_fighter_of(tick, scene->view->player);
    read_fighter(tick, entity, &player->me);
    if (player->me.target.health > 0) {
        player->arms = combat_arms_of(tick, entity);
        player->gun = combat_gun_of(tick, player->arms.weapon);
        read_prompt(player, tick);
        read_dangers(player, tick);
    }
}

void read_event(const cadre_scene *scene, const cadre_event *event) {
    hud_context *shared = scene->self;
    combat_hit hit = {.team = COMBAT_NO_TEAM, .origin = event->position};
    incidents *list = cadre_event_read(scene, event, &combat_hit_event, &hit)     ? &shared->hits
                      : cadre_event_read(scene, event, &combat_death_event, &hit) ? &shared->deaths
                                                                                  : NULL;
    if (list) {
        list->ring[list->count++ % CADRE_COUNT(list->ring)] =
            (incident){scene->time, event->source, hit};
    }
}
