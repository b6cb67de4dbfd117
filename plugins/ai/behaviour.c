// What to do. An emergency interrupts anything; otherwise a behaviour runs until its plan is spent
// or overtaken, and the next is chosen from what is known then.
#include "mind.h"

#define UNDER_FIRE 0.4f     // Seconds after a bullet.
#define COVER_INTERVAL 2.0f // The least seconds between two searches for cover.
#define LEAST_PLAN_TIME 1.0f
#define LONGEST_TRAVEL 25.0f // Seconds.
#define RESTING_RADIUS 2.0f
#define SHUFFLE_CREDIT 2.0f // Seconds of idleness that a move of that length makes up for.
#define STALE_CONTACT 5.0f  // Seconds after which an enemy has to be looked for.
#define OVERTAKEN 7.0f      // Metres that an enemy may move before a plan against him is void.
#define SUPPRESS_TIME 3.0f
#define CLOSE_QUARTERS 12.0f // Metres within which there is no time for anything but shooting.

static void begin(thought *me, ai_behaviour behaviour) {
    plan *next = me->plan;
    me->mind->behaviour = (uint8_t)behaviour;
    *next = (plan){.stage = STAGE_SURVEY, .against = objective_front(me)};
    next->post.position = next->post.firing_position = me->position;
    if (behaviour != AI_MAN_GUN) {
        me->memory->gun = (cadre_entity){0, 0};
    }
    if (behaviour != AI_ADVANCE && behaviour != AI_MAN_GUN) {
        me->memory->cover_in = COVER_INTERVAL;
    }
    me->memory->retreated |= behaviour == AI_RETREAT;
    me->memory->hands.blocked_for = 0;
}

static float range_to_target(const thought *me) {
    return me->target ? cadre_distance(me->position, me->target->position) : INFINITY;
}

static bool is_engaged(const thought *me) {
    return me->target && age_of(me, me->target) < STALE_CONTACT &&
           (me->target->in_sight || range_to_target(me) < me->tactics->engage_range);
}

static bool is_overtaken(const thought *me) {
    return me->target && cadre_distance(me->target->position, me->plan->against) > OVERTAKEN;
}

static bool is_charging(const thought *me) {
    return me->mind->order.task == AI_TASK_CHARGE;
}

static bool is_defending(const thought *me) {
    return me->mind->order.task == AI_TASK_DEFEND;
}

// Emergencies

static bool is_in_danger(const thought *me, cadre_vec3 place) {
    return cadre_distance(place, me->memory->danger) < me->memory->danger_radius;
}

static bool must_flee(const thought *me) {
    const plan *now = me->plan;
    bool fleeing = me->mind->behaviour == AI_FLEE &&
                   (now->time < LEAST_PLAN_TIME / 2 || !is_in_danger(me, now->post.position));
    return !fleeing && is_in_danger(me, me->position) &&
           me->memory->danger_for >= me->character->reaction_time / 2;
}

static bool must_retreat(const thought *me) {
    return !me->memory->retreated && is_engaged(me) && range_to_target(me) > CLOSE_QUARTERS &&
           me->body.health < me->character->retreat_health * me->body.max_health;
}

static bool must_take_cover(const thought *me) {
    bool pressed = me->body.since_attacked < UNDER_FIRE || (is_reloading(me) && is_engaged(me));
    bool sheltered =
        me->plan->post.covered && cadre_distance(me->position, me->plan->post.position) <
                                      me->tactics->take_cover.search_radius / 2;
    return pressed && me->target && !sheltered && me->memory->cover_in == 0;
}

static bool react(thought *me) {
    if (must_flee(me)) {
        begin(me, AI_FLEE);
        return true;
    }
    if (is_charging(me) || is_seated(me) || me->mind->behaviour == AI_FLEE) {
        return false;
    }
    if (must_retreat(me)) {
        begin(me, AI_RETREAT);
        return true;
    }
    if (must_take_cover(me) && me->mind->behaviour != AI_RETREAT) {
        begin(me, AI_TAKE_COVER);
        return true;
    }
    return false;
}

// Deliberation

static uint32_t mates_who(const thought *me, ai_behaviour behaviour) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < me->mate_count; i++) {
        count += me->mates[i]->behaviour == behaviour;
    }
    return count;
}

static bool a_mate_holds_the_target(const thought *me) {
    for (uint32_t i = 0; i < me->mate_count; i++) {
        const mind *mate = me->mates[i];
        if (mate->memory.plan.stage == STAGE_HOLD &&
            cadre_entity_equal(mate->target, me->mind->target)) {
            return true;
        }
    }
    return false;
}

// Keeping a head down matters most while a mate goes round it.
static bool takes_chance_to_suppress(thought *me) {
    const contact *target = me->target;
    bool posted = me->plan->stage == STAGE_HOLD && me->plan->post.can_fire && !is_reloading(me) &&
                  me->mind->behaviour != AI_SUPPRESS && me->mind->behaviour != AI_RETREAT &&
                  me->mind->behaviour != AI_FLEE;
    return posted && every(me, 1) && target && !target->in_sight && !is_overtaken(me) &&
           age_of(me, target) < SUPPRESS_TIME && cadre_length(target->velocity) < 2 &&
           by_chance(me, me->character->suppressing * (mates_who(me, AI_FLANK) ? 3 : 1));
}

static ai_behaviour choose_in_a_fight(thought *me) {
    const character *traits = me->character;
    bool dug_in = cadre_length(me->target->velocity) < 1;
    bool may_flank = dug_in && me->mind->behaviour != AI_FLANK && !is_noticed(me, me->target) &&
                     mates_who(me, AI_FLANK) <= me->mate_count / 3;
    if (may_flank && (a_mate_holds_the_target(me) || me->memory->idle > me->tactics->patience) &&
        by_chance(me, traits->flanking)) {
        return AI_FLANK;
    }
    return AI_ATTACK;
}

static ai_behaviour choose(thought *me) {
    ai_order *order = &me->mind->order;
    if (order->task == AI_TASK_ADVANCE &&
        cadre_distance(me->position, order->place) <= cadre_max(order->radius, 1)) {
        order->task = AI_TASK_DEFEND;
    }
    if (is_charging(me)) {
        return AI_ADVANCE;
    }
    if (gunnery_claim(me)) {
        return AI_MAN_GUN;
    }
    if (is_defending(me)) {
        return AI_DEFEND;
    }
    bool restless = me->memory->idle > 1.5f * me->tactics->patience;
    return is_engaged(me) && !restless ? choose_in_a_fight(me) : AI_ADVANCE;
}

static bool is_outflanked(const thought *me) {
    const post *held = &me->plan->post;
    return me->target && held->covered && every(me, 0.5f) &&
           perception_is_clear(me, raised(held->position, me->character->hiding_height),
                               vantage_of(me, me->target), me->target->entity);
}

static bool advance_is_over(thought *me) {
    if (me->plan->stage == STAGE_HOLD) {
        return me->plan->time > 0.3f;
    }
    if (me->plan->time < LEAST_PLAN_TIME && !is_noticed(me, me->target)) {
        return false;
    }
    if (is_charging(me)) {
        return me->plan->time >= LEAST_PLAN_TIME && is_overtaken(me);
    }
    bool restless = me->memory->idle > me->tactics->patience && !is_noticed(me, me->target);
    return (is_engaged(me) && !restless) || (every(me, 1) && gunnery_claim(me));
}

static bool post_is_spent(const thought *me) {
    const plan *now = me->plan;
    if (is_outflanked(me) || me->memory->hands.blocked_for > 1) {
        return true;
    }
    if (now->time < LEAST_PLAN_TIME || is_reloading(me)) {
        return false;
    }
    bool quiet = me->memory->idle > me->tactics->patience;
    switch (me->mind->behaviour) {
    case AI_DEFEND:
        return is_overtaken(me) && !is_noticed(me, me->target);
    case AI_SUPPRESS:
        return now->time > SUPPRESS_TIME;
    case AI_RETREAT:
        return !me->memory->retreated || has_run_out_of_patience(me);
    default:
        if (is_noticed(me, me->target)) {
            return !now->post.covered && now->time > me->tactics->patience;
        }
        return quiet || !is_engaged(me) || !now->post.can_fire || is_overtaken(me);
    }
}

static bool is_over(thought *me) {
    const plan *now = me->plan;
    uint8_t behaviour = me->mind->behaviour;
    if (now->stage == STAGE_DECIDE || (now->stage != STAGE_HOLD && now->time > LONGEST_TRAVEL)) {
        return true;
    }
    if (behaviour == AI_FLEE) {
        return me->memory->danger_radius == 0 || (now->stage == STAGE_HOLD && now->time > 3);
    }
    if (behaviour == AI_MAN_GUN) {
        return !gunnery_tend(me);
    }
    if (behaviour == AI_ADVANCE) {
        return advance_is_over(me);
    }
    if (now->stage == STAGE_HOLD) {
        return post_is_spent(me);
    }
    if (behaviour == AI_DEFEND || behaviour == AI_RETREAT || now->time < LEAST_PLAN_TIME) {
        return false;
    }
    return !me->target ||
           (is_overtaken(me) && (behaviour != AI_FLANK || is_noticed(me, me->target)));
}

// Carrying it out

static void keep_time(const thought *me) {
    memory *known = me->memory;
    float dt = me->tick->dt;
    me->plan->time += dt;
    count_down(me, &known->cover_in);
    known->idle += dt;
    count_down(me, &known->gun_in);
    if (cadre_distance(me->position, known->resting_place) > RESTING_RADIUS) {
        known->resting_place = me->position;
        known->idle = cadre_max(known->idle - SHUFFLE_CREDIT, 0);
    }
    known->retreated &= me->body.health < 2 * me->character->retreat_health * me->body.max_health;
}

static void pursue(thought *me) {
    plan *now = me->plan;
    const weights *wanted = behaviour_weights(me);
    if (now->stage == STAGE_SURVEY && wanted) {
        now->stage = survey_run(me, wanted) ? STAGE_ROUTE : STAGE_SURVEY;
    } else if (now->stage == STAGE_SURVEY) {
        cadre_vec3 goal =
            me->mind->behaviour == AI_MAN_GUN ? gunnery_approach(me) : objective_to_advance_to(me);
        now->candidates.count = 1;
        now->candidates.items[0] = (post){.position = goal, .firing_position = goal};
        now->stage = STAGE_ROUTE;
    }
    if (now->stage == STAGE_ROUTE) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): `tactics` is never null.
        float usual = is_charging(me) ? 0 : me->tactics->attack.caution;
        route_find(me, wanted ? wanted->caution : usual);
    }
}

void behaviour_update(thought *me) {
    keep_time(me);
    if (!react(me) && is_over(me)) {
        if (me->plan->stage == STAGE_HOLD && me->memory->idle > me->tactics->patience &&
            !is_defending(me)) {
            survey_shun(me, me->position);
        }
        begin(me, choose(me));
    } else if (takes_chance_to_suppress(me)) {
        begin(me, AI_SUPPRESS);
    }
    if (is_seated(me) && me->mind->behaviour != AI_MAN_GUN) {
        combat_drive_tap(me->tick, me->mind->body, "use");
        return;
    }
    pursue(me);
    if (!is_charging(me) && every(me, 1)) {
        throwing_consider(me);
    }
}
