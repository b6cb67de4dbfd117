// Manning a gun: anything that is tagged as both a seat and a weapon.
#include "mind.h"

#define SECOND_THOUGHTS 10.0f // Seconds before a gun that was left or passed over is considered.
#define STANDOFF 0.9f         // Metres from a gun to where its user stands.
#define LEAST_VIEW 12.0f      // Metres that a gun must see when no enemy is known.

static cadre_vec3 place_of(const thought *me, cadre_entity gun) {
    return cadre_locate(me->tick, gun).position;
}

static bool is_free(const thought *me, cadre_entity gun) {
    for (uint32_t i = 0; i < me->mate_count; i++) {
        if (cadre_entity_equal(me->mates[i]->memory.gun, gun)) {
            return false;
        }
    }
    int32_t owner = combat_target_of(me->tick, combat_root_of(me->tick, gun)).team;
    return cadre_has_tag(me->tick, gun, COMBAT_WEAPON) &&
           combat_usable_of(me->tick, gun).available && !combat_are_enemies(me->body.team, owner);
}

static bool is_of_use(const thought *me, cadre_entity gun) {
    const ai_order *order = &me->mind->order;
    cadre_vec3 place = place_of(me, gun);
    cadre_vec3 muzzle = raised(place, me->character->firing_height);
    cadre_vec3 front = objective_front(me);
    if (order->task == AI_TASK_DEFEND && cadre_distance(place, order->place) > order->radius) {
        return false;
    }
    if (me->target && cadre_distance(place, front) < cadre_distance(place, me->position)) {
        return false;
    }
    if (me->target &&
        perception_is_clear(me, muzzle, vantage_of(me, me->target), me->target->entity)) {
        return true;
    }
    cadre_vec3 facing = cadre_rotate(cadre_locate(me->tick, gun).rotation, cadre_vec3_of(0, 0, 1));
    return cadre_dot(facing, heading(me->position, front)) > 0.5f &&
           perception_is_clear(me, muzzle, cadre_add_scaled(muzzle, facing, LEAST_VIEW), gun);
}

bool gunnery_claim(thought *me) {
    memory *known = me->memory;
    if (known->gun_in > 0 || is_noticed(me, me->target) || me->tactics->gun_range == 0) {
        return false;
    }
    if (!cadre_entity_is_null(known->gun)) {
        return true;
    }
    cadre_entity found[8];
    cadre_query query = {.tag = cadre_name_of(COMBAT_SEAT),
                         .centre = me->position,
                         .radius = me->tactics->gun_range};
    uint32_t count = cadre_search(me->tick, query, found, CADRE_COUNT(found));
    for (uint32_t i = 0; i < count; i++) {
        if (is_free(me, found[i]) && is_of_use(me, found[i])) {
            bool keen = by_chance(me, me->character->gunning);
            known->gun = keen ? found[i] : known->gun;
            known->gun_in = keen ? 0 : SECOND_THOUGHTS;
            return keen;
        }
    }
    return false;
}

cadre_vec3 gunnery_approach(const thought *me) {
    cadre_transform gun = cadre_locate(me->tick, me->memory->gun);
    return cadre_add(gun.position, cadre_rotate(gun.rotation, cadre_vec3_of(0, 0, -STANDOFF)));
}

static bool keeps_seat(const thought *me) {
    bool hurt = me->body.health < me->character->retreat_health * me->body.max_health;
    bool bored = has_run_out_of_patience(me) && me->mind->order.task != AI_TASK_DEFEND;
    return cadre_entity_equal(me->seat, me->memory->gun) && !hurt && !bored;
}

static bool gets_to_seat(const thought *me) {
    cadre_entity gun = me->memory->gun;
    if (!cadre_exists(me->tick, gun) || !combat_usable_of(me->tick, gun).available) {
        return false;
    }
    if (cadre_entity_equal(combat_nearest_usable(me->tick, me->mind->body), gun)) {
        combat_drive_tap(me->tick, me->mind->body, "use");
    }
    return me->plan->stage != STAGE_HOLD || me->plan->time < 1;
}

bool gunnery_tend(thought *me) {
    if (is_seated(me) && me->plan->stage != STAGE_HOLD) {
        me->plan->stage = STAGE_HOLD;
        me->plan->time = 0;
        me->plan->route.count = 0;
    }
    bool useful = is_seated(me) ? keeps_seat(me) : gets_to_seat(me);
    me->memory->gun_in = useful ? 0 : SECOND_THOUGHTS;
    return useful;
}
