// The party gives each player a hero, and takes them all from floor to floor. A floor that they
// leave is kept under its depth, with its broken walls and its monsters.
#include "dungeon.h"

static const cadre_field fields[] = {
    CADRE_FIELD(party, depth, .initial = "1", .min = 1, .max = 100),
    CADRE_FIELD(party, climbed),
    CADRE_ARRAY_FIELD(party, heroes),
};

static party *the_party(const cadre_tick *tick) {
    return cadre_state(tick, cadre_find(tick, "party"), "party");
}

static const storey *the_storey(const cadre_tick *tick) {
    return the_party(tick) ? cadre_state(tick, cadre_find(tick, "storey"), "storey") : NULL;
}

uint32_t stairs_near(const cadre_tick *tick, cadre_vec3 position) {
    const storey *here = the_storey(tick);
    if (here && cadre_distance(position, here->way_down) < 2) {
        return the_party(tick)->depth + 1;
    }
    return here && cadre_distance(position, here->way_up) < 2.5f ? the_party(tick)->depth - 1 : 0;
}

cadre_vec3 party_entrance(const cadre_tick *tick) {
    const storey *here = the_storey(tick);
    if (!here) {
        return (cadre_vec3){0};
    }
    return the_party(tick)->climbed ? cadre_add(here->way_down, (cadre_vec3){0, 0, 1.5f})
                                    : cadre_add(here->way_up, (cadre_vec3){1, 0, 1.5f});
}

static void welcome_players(const cadre_tick *tick, party *self) {
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        if (!(tick->players >> player & 1) || cadre_exists(tick, self->heroes[player])) {
            continue;
        }
        self->heroes[player] = spawn_at(tick, cadre_name_of("hero"), party_entrance(tick));
        hero *newcomer = cadre_state(tick, self->heroes[player], "hero");
        if (newcomer) {
            newcomer->controller.players = 1u << player;
        }
    }
}

static void take_stairs(const cadre_tick *tick, party *self) {
    const dungeon *game = tick->self;
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        cadre_entity id = self->heroes[player];
        uint32_t depth = cadre_action_presses(tick, cadre_controller_of(tick, id), "use")
                             ? stairs_near(tick, cadre_locate(tick, id).position)
                             : 0;
        if (depth) {
            game->levels.travel(tick, self->depth, depth, tick->level);
            self->climbed = depth < self->depth;
            self->depth = depth;
            return;
        }
    }
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        welcome_players(tick, (party *)batch->states + i);
        take_stairs(tick, (party *)batch->states + i);
    }
}

const cadre_entity_vtable party_type = {
    CADRE_ENTITY_TYPE(party, fields),
    .doc = "The players' heroes, and how deep they are",
    .tags = CADRE_NAMES(CADRE_PERSISTENT),
    .update = update,
};
