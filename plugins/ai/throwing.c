// Throwing a grenade at an enemy whom bullets cannot reach.
#include "mind.h"

#define LEAST_RANGE 10.0f
#define FRIEND_RADIUS 8.0f // Metres from the target within which a friend forbids it.
#define WIND_UP 0.3f       // Seconds to turn before the press.
#define INTERVAL 8.0f      // Seconds between one fighter's grenades.
#define ARC_SEGMENTS 6
#define MOST_MISS 4.0f   // Metres from the target at which a lob is still worth it.
#define ROLL 3.0f        // Metres that a flat throw bounces on.
#define INACCURACY 0.06f // Radians.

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

static cadre_vec3 position_in_flight(const thought *me, combat_look look, float time) {
    cadre_vec3 direction =
        combat_direction((combat_look){look.yaw, look.pitch + COMBAT_THROW_LOFT});
    cadre_vec3 hand = raised(me->position, me->character->firing_height);
    return raised(cadre_add_scaled(hand, direction, COMBAT_THROW_SPEED * time),
                  -COMBAT_GRAVITY * time * time / 2);
}

static bool is_arc_clear(const thought *me, combat_look look, float flight) {
    for (int i = 0; i < ARC_SEGMENTS; i++) {
        cadre_vec3 from = position_in_flight(me, look, flight * (float)i / ARC_SEGMENTS);
        cadre_vec3 to = position_in_flight(me, look, flight * (float)(i + 1) / ARC_SEGMENTS);
        if (!perception_is_clear(me, from, to, me->target->entity)) {
            return false;
        }
    }
    return true;
}

// High, so that the fuse runs out as it comes down behind his cover.
static bool plan_lob(const thought *me, combat_look *look) {
    float fuse = me->character->fuse_time;
    cadre_vec3 mark = raised(me->target->position, me->character->firing_height);
    cadre_vec3 hand = raised(me->position, me->character->firing_height);
    *look = combat_look_along(cadre_sub(raised(mark, COMBAT_GRAVITY * fuse * fuse / 2), hand));
    look->pitch -= COMBAT_THROW_LOFT;
    return cadre_distance(position_in_flight(me, *look, fuse), mark) < MOST_MISS &&
           is_arc_clear(me, *look, fuse);
}

// Flat and short, to roll up to him: through a door, or past a corner.
static bool plan_roll(const thought *me, combat_look *look) {
    cadre_vec3 feet = raised(me->target->position, 0.3f);
    cadre_vec3 landing = cadre_add_scaled(feet, heading(feet, me->position), ROLL);
    if (!combat_look_to_throw(me->tick, me->mind->body, landing, look)) {
        return false;
    }
    float speed = COMBAT_THROW_SPEED * cadre_cos(look->pitch + COMBAT_THROW_LOFT);
    return is_arc_clear(me, *look,
                        0.95f * cadre_length(level_span(me->position, landing)) / speed) &&
           perception_is_clear(me, landing, feet, me->target->entity);
}

void throwing_consider(thought *me) {
    hands *aim = &me->memory->hands;
    uint8_t behaviour = me->mind->behaviour;
    if (me->arms.grenades == 0 || aim->grenade_in > 0 || is_seated(me) || behaviour == AI_FLEE ||
        behaviour == AI_RETREAT || !by_chance(me, me->character->grenading) ||
        !is_worth_a_grenade(me)) {
        return;
    }
    if (plan_roll(me, &aim->throw_look) || plan_lob(me, &aim->throw_look)) {
        aim->throw_look.yaw += between(me, -INACCURACY, INACCURACY);
        aim->throw_look.pitch += between(me, -INACCURACY, INACCURACY) / 2;
        aim->throw_for = WIND_UP + COMBAT_THROW_DELAY + me->tick->dt;
        aim->grenade_in = INTERVAL;
    }
}
