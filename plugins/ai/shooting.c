// The eyes and hands, and the one place where a think ends up in the Controller. The aim is meant
// to be a person's: it turns at a limited speed, starts off the mark and settles, trails a moving
// target, wanders, and is shaken by incoming fire.
#include "mind.h"

#define TURN_EASING 12.0f      // The share of what is left to turn, each second.
#define TRACKING_LAG 0.06f     // Seconds.
#define DRIFT_INTERVAL 0.4f    // Seconds between changes in the aim's wander.
#define ON_TARGET 0.08f        // Radians from where he thinks the target is, within which he fires.
#define FRIEND_CLEARANCE 0.3f  // Metres that a line of fire keeps from a friend.
#define SUPPRESSION_LIMIT 6.0f // Seconds since the target was known to be there.

static void let_aim_wander(thought *me) {
    const character *traits = me->character;
    hands *aim = &me->memory->hands;
    if (every(me, DRIFT_INTERVAL)) {
        float shaken = me->body.since_attacked < 0.5f ? 1.5f : 1;
        float wander = traits->aim_wander * shaken * (1 + 0.4f * cadre_length(me->body.velocity));
        aim->drift.x = between(me, -wander, wander);
        aim->drift.y = between(me, -wander, wander) * 0.6f;
    }
    float share = cadre_min(2 * me->tick->dt / traits->settle_time, 1);
    if (is_noticed(me, me->target) || me->mind->behaviour == AI_SUPPRESS) {
        aim->error.x = cadre_lerp(aim->error.x, aim->drift.x, share);
        aim->error.y = cadre_lerp(aim->error.y, aim->drift.y, share);
    }
}

// Returns the radians that are left to turn.
static float turn_towards(thought *me, combat_look wanted) {
    float yaw = cadre_wrap_angle(wanted.yaw - me->look.yaw);
    float pitch = wanted.pitch - me->look.pitch;
    float angle = sqrtf(yaw * yaw + pitch * pitch);
    float step = cadre_min(angle * cadre_min(TURN_EASING * me->tick->dt, 1),
                           me->character->turn_speed * me->tick->dt);
    float share = angle > 0 ? step / angle : 0;
    me->look.yaw = cadre_wrap_angle(me->look.yaw + yaw * share);
    me->look.pitch += pitch * share;
    combat_drive_look(me->tick, me->mind->body, me->look);
    return angle - step;
}

static cadre_vec3 mark_on(const thought *me, const contact *enemy) {
    if (!enemy->in_sight) {
        return vantage_of(me, enemy);
    }
    // The bullet leaves after this tick's moves.
    float lead = me->tick->dt - TRACKING_LAG;
    cadre_vec3 mark =
        cadre_add_scaled(raised(enemy->position, enemy->height), enemy->velocity, lead);
    return cadre_add_scaled(mark, me->body.velocity, -me->tick->dt);
}

// With nobody to watch he looks where he goes, and at a post he scans the front.
static combat_look idle_look(const thought *me, cadre_vec3 direction) {
    if (me->plan->stage == STAGE_HOLD) {
        float sweep = 0.5f * cadre_sin(0.9f * me->plan->time);
        return (combat_look){
            combat_look_along(level_span(me->position, me->plan->against)).yaw + sweep, 0};
    }
    return cadre_length(direction) > 0 ? combat_look_along(direction) : me->look;
}

static bool is_friend_in_the_way(const thought *me, cadre_vec3 mark) {
    cadre_ray line = cadre_ray_between(me->eye, mark);
    cadre_query query = {.tag = cadre_name_of(COMBAT_TARGET), .ignore = me->mind->body};
    for (int side = -1; side <= 1 && cadre_spend(me->tick, 1); side += 2) {
        cadre_ray edge = line;
        edge.origin = cadre_add_scaled(line.origin, to_the_right(line.direction),
                                       (float)side * FRIEND_CLEARANCE);
        cadre_hit hit;
        if (cadre_search_ray(me->tick, query, edge, &hit, 1) &&
            !cadre_entity_equal(hit.entity, me->mind->target) &&
            !cadre_entity_equal(hit.entity, me->cover.ignore) &&
            combat_are_allies(me->body.team, combat_target_of(me->tick, hit.entity).team)) {
            return true;
        }
    }
    return false;
}

static bool has_line_of_fire(const thought *me, cadre_vec3 mark) {
    cadre_vec3 origin = combat_sight_origin(me->tick, me->mind->body, me->look.yaw);
    cadre_vec3 end = me->target->in_sight ? mark : cadre_vec3_lerp(origin, mark, 0.8f);
    return perception_is_clear(me, origin, end, me->target->entity) &&
           !is_friend_in_the_way(me, mark);
}

static bool wants_to_shoot(const thought *me) {
    const contact *target = me->target;
    if (!target || is_reloading(me) ||
        (me->gun.range > 0 && cadre_distance(me->position, target->position) > me->gun.range)) {
        return false;
    }
    bool suppresses = me->mind->behaviour == AI_SUPPRESS && me->plan->stage == STAGE_HOLD &&
                      age_of(me, target) < SUPPRESSION_LIMIT;
    return is_noticed(me, target) || suppresses;
}

static bool work_trigger(thought *me, bool on_target) {
    const character *traits = me->character;
    hands *aim = &me->memory->hands;
    count_down(me, &aim->trigger_for);
    count_down(me, &aim->rest_for);
    if (on_target && aim->rest_for == 0) {
        aim->trigger_for = traits->burst_time * between(me, 0.6f, 1.4f) * (is_seated(me) ? 2 : 1);
        aim->rest_for = aim->trigger_for + traits->burst_pause * between(me, 0.6f, 1.4f);
    }
    return on_target && aim->trigger_for > 0;
}

static bool aim_and_fire(thought *me) {
    hands *aim = &me->memory->hands;
    cadre_vec3 mark = mark_on(me, me->target);
    combat_look wanted = combat_look_at(me->tick, me->mind->body, mark);
    float off =
        turn_towards(me, (combat_look){wanted.yaw + aim->error.x, wanted.pitch + aim->error.y});
    bool ready = wants_to_shoot(me) && off < ON_TARGET;
    bool clear = ready && has_line_of_fire(me, mark);
    aim->blocked_for = clear ? 0 : aim->blocked_for + (ready ? me->tick->dt : 0);
    return work_trigger(me, clear);
}

static void top_up(const thought *me) {
    bool lull = !me->target || age_of(me, me->target) > 2 || me->memory->legs.ducking;
    bool in_sight = me->target && me->target->in_sight;
    if (lull && !in_sight && !is_reloading(me) && 2 * me->gun.ammunition < me->gun.magazine) {
        combat_drive_tap(me->tick, me->mind->body, "reload");
    }
}

// Whoever runs from a blast does not look back, and a retreat looks back only to return fire.
static bool faces_target(const thought *me) {
    uint8_t behaviour = me->mind->behaviour;
    if (!me->target || me->plan->stage != STAGE_TRAVEL) {
        return me->target != NULL;
    }
    bool expected = behaviour != AI_RETREAT && age_of(me, me->target) < 2;
    return behaviour != AI_FLEE && (me->target->in_sight || expected);
}

// Aiming would slow him, so he fires from the hip.
static bool is_making_for_safety(const thought *me) {
    uint8_t behaviour = me->mind->behaviour;
    return (behaviour == AI_TAKE_COVER || behaviour == AI_RETREAT) && me->plan->stage != STAGE_HOLD;
}

void shooting_update(thought *me, stride wanted) {
    const cadre_tick *tick = me->tick;
    hands *aim = &me->memory->hands;
    count_down(me, &aim->grenade_in);
    let_aim_wander(me);
    bool fire = false;
    bool steady = false;
    if (aim->throw_for > 0) {
        bool turning = aim->throw_for > COMBAT_THROW_DELAY + tick->dt;
        count_down(me, &aim->throw_for);
        turn_towards(me, aim->throw_look);
        if (turning && aim->throw_for <= COMBAT_THROW_DELAY + tick->dt) {
            combat_drive_tap(tick, me->mind->body, "grenade");
        }
        wanted = (stride){0};
    } else if (faces_target(me)) {
        fire = aim_and_fire(me);
        steady = wants_to_shoot(me) && !is_making_for_safety(me);
    } else {
        turn_towards(me, idle_look(me, wanted.direction));
    }
    top_up(me);
    me->memory->idle = fire ? 0 : me->memory->idle;

    cadre_controller *controller = cadre_drive(tick, me->mind->body);
    combat_drive_move(tick, me->mind->body, wanted.direction);
    cadre_action_set(tick, controller, "fire", fire);
    cadre_action_set(tick, controller, "aim", steady);
    cadre_action_set(tick, controller, "run", wanted.hurry);
    cadre_action_set(tick, controller, "crouch", wanted.crouch);
}
