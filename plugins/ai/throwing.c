// Throwing a grenade at an enemy whom bullets cannot reach.
#include "mind.h"

#define LEAST_RANGE 10.0f
#define FRIEND_RADIUS 8.0f // Metres from the target within which a friend forbids it.
#define WIND_UP 0.3f       // Seconds to turn before the press.
#define INTERVAL 8.0f      // Seconds between one fighter's grenades.
#define ARC_SEGMENTS 6

static bool is_worth_a_grenade(const thought *me) {
    const contact *target = me->target;
    if (!target || age_of(me, target) > 4 || cadre_length(target->velocity) > 2 ||
        cadre_distance(me->position, target->position) < LEAST_RANGE) {
        return false;
    }
    for (uint32_t i = 0; i < me->mate_count; i++) {
        if (cadre_distance(me->mates[i]->place, target->position) < FRIEND_RADIUS) {
            return false;
        }
    }
    cadre_vec3 knee = raised(target->position, me->character->hiding_height / 2);
    return !is_noticed(me, target) && !perception_is_clear(me, me->eye, knee, target->entity);
}

static bool is_arc_clear(const thought *me, combat_look look, cadre_vec3 landing) {
    look.pitch += COMBAT_THROW_LOFT;
    cadre_vec3 velocity = cadre_scale(combat_direction(look), COMBAT_THROW_SPEED);
    cadre_vec3 start = raised(me->position, me->character->firing_height);
    float flight = cadre_length(level_span(start, landing)) /
                   cadre_max(cadre_length(level_span(cadre_vec3_of(0, 0, 0), velocity)), 0.1f);
    cadre_vec3 from = start;
    for (int i = 1; i <= ARC_SEGMENTS; i++) {
        float time = 0.95f * flight * (float)i / ARC_SEGMENTS;
        cadre_vec3 to =
            raised(cadre_add_scaled(start, velocity, time), -COMBAT_GRAVITY * time * time / 2);
        if (!perception_is_clear(me, from, to, me->target->entity)) {
            return false;
        }
        from = to;
    }
    return true;
}

void throwing_consider(thought *me) {
    hands *aim = &me->memory->hands;
    uint8_t behaviour = me->mind->behaviour;
    if (me->arms.grenades == 0 || aim->grenade_in > 0 || is_seated(me) || behaviour == AI_FLEE ||
        behaviour == AI_RETREAT || !by_chance(me, me->character->grenading) ||
        !is_worth_a_grenade(me)) {
        return;
    }
    // On his head, or else over his cover to land behind him.
    for (int beyond = 0; beyond <= 2; beyond++) {
        cadre_vec3 landing = cadre_add_scaled(raised(me->target->position, 0.3f),
                                              heading(me->position, me->target->position),
                                              1.2f * (float)beyond - 0.5f);
        combat_look look;
        if (combat_look_to_throw(me->tick, me->mind->body, landing, &look) &&
            is_arc_clear(me, look, landing)) {
            aim->throw_look = (combat_look){look.yaw + aim->drift.x, look.pitch + aim->drift.y};
            aim->throw_for = WIND_UP + COMBAT_THROW_DELAY + me->tick->dt;
            aim->grenade_in = INTERVAL;
            return;
        }
    }
}
