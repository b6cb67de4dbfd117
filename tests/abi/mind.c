// Faults of an AI. A mind picks some fighter, and fires while nothing is in the way.
#include "fault.h"

#include <cadre/ai.h>
#include <cadre/combat.h>

typedef struct {
    uint32_t thoughts;
} context;

typedef struct {
    cadre_entity body, target;
} mind;

static cadre_field fields[] = {CADRE_FIELD(mind, body), CADRE_FIELD(mind, target)};

static cadre_entity pick_target(const cadre_tick *tick, cadre_entity id, const mind *self) {
    cadre_entity found[16] = {{0}};
    cadre_query fighters = {.tag = cadre_name_of(COMBAT_TARGET), .ignore = self->body};
    uint32_t count = cadre_search(tick, fighters, found, CADRE_COUNT(found));
    cadre_random random = cadre_random_for(tick, id);
    uint32_t choice = has_fault("remembers_in_context") ? ((context *)tick->self)->thoughts++
                                                        : cadre_random_below(&random, 1000);
    return found[count ? choice % count : 0];
}

static bool sees_target(const cadre_tick *tick, const mind *self) {
    cadre_batch target = {0};
    if (cadre_entity_is_null(self->target) ||
        (!cadre_look_up(tick, self->target, &target) && !has_fault("trusts_target"))) {
        return false;
    }
    cadre_ray down = {cadre_add(*target.positions, (cadre_vec3){0, 9, 0}), {0, -1, 0}, 9};
    uint32_t hits = 0;
    for (int i = 0; i < 4 && (cadre_spend(tick, 1) || has_fault("ignores_budget")); i++) {
        cadre_hit hit;
        hits += cadre_search_ray(tick, (cadre_query){0}, down, &hit, 1);
    }
    if (has_fault("overdraws")) {
        *tick->budget -= 4;
    }
    return hits > 0;
}

static void think(const cadre_tick *tick, const cadre_batch *batch) {
    mind *minds = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        mind *self = &minds[i];
        cadre_action_set(tick, cadre_drive(tick, self->body), "fire", sees_target(tick, self));
        self->target = pick_target(tick, batch->ids[i], self);
    }
}

static const cadre_entity_vtable type = {
    CADRE_ENTITY_TYPE(mind, fields),
    .think_budget = 2,
    .think = think,
};

static const cadre_ai table = {sizeof table, NULL};

CADRE_PLUGIN("mind", "1.0.0", .context_size = sizeof(context), .entity_types = CADRE_LIST(&type),
             .provides = CADRE_PROVIDES({CADRE_AI, &table}))

WHEN_LOADED spoil_fields(void) {
    if (has_fault("no_body")) {
        fields[0].name = "puppet";
    }
}
