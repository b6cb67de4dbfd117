// Where to go while there is nobody to fight.
#include "mind.h"

#define MIDFIELD 0.5f // Of the way from a team's base to its enemy's.
#define FAR_SIDE 0.8f
#define SEARCH_RADIUS 40.0f

static bool read_bases(const thought *me, cadre_vec3 *home, cadre_vec3 *away) {
    combat_match match;
    int32_t team = me->body.team;
    if (team < 0 || team >= COMBAT_TEAMS || !combat_match_read(me->tick, &match)) {
        return false;
    }
    *home = match.bases[team];
    *away = match.bases[1 - team];
    return cadre_length(level_span(*home, *away)) > 1;
}

cadre_vec3 objective_front(const thought *me) {
    cadre_vec3 home;
    cadre_vec3 away;
    if (me->target) {
        return me->target->position;
    }
    cadre_vec3 forward = read_bases(me, &home, &away)
                             ? heading(home, away)
                             : combat_direction((combat_look){me->look.yaw, 0});
    return cadre_add_scaled(me->position, forward, me->tactics->defend.best_range);
}

static cadre_vec3 somewhere_near(thought *me, cadre_vec3 centre, float radius) {
    const cadre_navigation *navigation = &me->ai->navigation;
    cadre_floor_point found = {centre, 0};
    navigation->random_point_near(navigation->self, me->tick, centre, radius, &me->random, &found);
    return found.position;
}

// Each fighter crosses the field in a lane of his own, so a wide front stays wide. A level's ways
// may wind, so some make for the enemy's base itself, and those who got there search around it.
static cadre_vec3 across_the_field(thought *me, cadre_vec3 home, cadre_vec3 away) {
    cadre_vec3 field = cadre_sub(away, home);
    cadre_vec3 side = to_the_right(heading(home, away));
    float progress = cadre_dot(cadre_sub(me->position, home), field) / cadre_dot(field, field);
    bool in_line = fabsf(cadre_dot(cadre_sub(me->position, home), side)) < SEARCH_RADIUS;
    bool direct = me->mind->order.task == AI_TASK_CHARGE;
    if (progress > FAR_SIDE - 0.1f) {
        return somewhere_near(me, me->position, SEARCH_RADIUS);
    }
    if (in_line && (direct || by_chance(me, 0.25f))) {
        return away;
    }
    float next = progress < MIDFIELD - 0.15f ? MIDFIELD : FAR_SIDE;
    float width = direct ? 0 : me->tactics->lane_width;
    cadre_vec3 ahead = cadre_add_scaled(me->position, field, next - progress);
    return cadre_add_scaled(ahead, side, between(me, -width, width));
}

static cadre_vec3 next_goal(thought *me) {
    cadre_vec3 home;
    cadre_vec3 away;
    if (me->mind->order.task == AI_TASK_ADVANCE) {
        return me->mind->order.place;
    }
    if (me->target) {
        return me->target->position;
    }
    return read_bases(me, &home, &away) ? across_the_field(me, home, away)
                                        : somewhere_near(me, me->position, SEARCH_RADIUS);
}

// If he could get no nearer to a goal from here, he goes elsewhere before he tries it again.
cadre_vec3 objective_to_advance_to(thought *me) {
    memory *known = me->memory;
    cadre_vec3 goal = next_goal(me);
    bool failed = known->shunned.count > 0 &&
                  cadre_distance(goal, known->shunned.items[known->shunned.count - 1]) < 1;
    known->shunned.count -= failed;
    return failed || has_run_out_of_patience(me)
               ? somewhere_near(me, me->position, SEARCH_RADIUS / 2)
               : goal;
}
