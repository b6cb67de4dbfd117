// Picking a position. Candidates are spread over the floor around a centre that depends on the
// behaviour, drawn up to whatever cover lies just ahead of them, tested with sight lines to the
// known enemies, and scored by the behaviour's weights.
#include "mind.h"

#define GOLDEN_ANGLE 2.39996323f
#define FLOOR_REACH 2.0f
#define COVER_REACH 5.0f // Metres ahead of a candidate in which cover is looked for.
#define COVER_GAP 0.6f   // Metres that a fighter keeps from his cover.
#define HALF_WIDTH 0.3f  // Of a body.
#define SIDESTEP 1.2f    // Metres from a hiding place to the firing position beside it.
#define BOUND 7.0f       // The most metres by which one move closes or opens the range.
#define FLANK_ANGLE 1.3f
#define SHUNNED_RADIUS 2.0f
#define FORBIDDEN 100.0f
#define CANDIDATE_COST (9 + MAX_THREATS) // Operations, at most.

typedef struct survey {
    thought *me;
    const weights *wanted;
    uint32_t region;
    uint32_t threat_count;
    cadre_vec3 vantages[MAX_THREATS]; ///< The target's comes first.
    cadre_entity enemies[MAX_THREATS];
} survey;

void survey_shun(thought *me, cadre_vec3 place) {
    memory *known = me->memory;
    if (known->shunned.count == MAX_SHUNNED) {
        memmove(known->shunned.items, known->shunned.items + 1,
                --known->shunned.count * sizeof place);
    }
    known->shunned.items[known->shunned.count++] = place;
}

static bool find_floor(const survey *around, cadre_vec3 *point) {
    const cadre_navigation *navigation = &around->me->ai->navigation;
    cadre_floor_point floor;
    bool found = navigation->nearest(navigation->self, around->me->tick, *point, FLOOR_REACH,
                                     around->region, &floor);
    *point = found ? floor.position : *point;
    return found;
}

static cadre_vec3 draw_up_to_cover(const survey *around, cadre_vec3 point) {
    const thought *me = around->me;
    const cadre_collision *collision = &me->ai->collision;
    cadre_ray ahead = {raised(point, 0.9f * me->character->hiding_height),
                       heading(point, around->vantages[0]), COVER_REACH};
    cadre_hit cover;
    if (!cadre_spend(me->tick, 1) ||
        !collision->cast_ray(collision->self, me->tick, &me->cover, &ahead, &cover)) {
        return point;
    }
    cadre_vec3 behind = cadre_add_scaled(point, ahead.direction, cover.distance - COVER_GAP);
    return find_floor(around, &behind) ? behind : point;
}

static bool is_seen(const survey *around, uint32_t threat, cadre_vec3 point, float height) {
    return perception_is_clear(around->me, raised(point, height), around->vantages[threat],
                               around->enemies[threat]);
}

// Over the cover if it is low, and otherwise from a step to either side of it.
static void find_line_of_fire(const survey *around, post *candidate, cadre_vec3 side) {
    const thought *me = around->me;
    const cadre_navigation *navigation = &me->ai->navigation;
    float height = me->character->firing_height;
    candidate->can_fire = is_seen(around, 0, candidate->position, height);
    for (int sign = 1; !candidate->can_fire && candidate->covered && sign >= -1; sign -= 2) {
        cadre_vec3 beside = cadre_add_scaled(candidate->position, side, (float)sign * SIDESTEP);
        cadre_vec3 inner = cadre_add_scaled(beside, side, (float)-sign * HALF_WIDTH);
        if (is_seen(around, 0, inner, height) &&
            navigation->walk(navigation->self, me->tick, candidate->position, beside,
                             me->mind->body, NULL)) {
            candidate->firing_position = beside;
            candidate->can_fire = true;
        }
    }
}

// From 0 to 1. The target counts for as much as all the others.
static float measure_cover(const survey *around, const post *candidate) {
    uint32_t others = around->threat_count - 1;
    float hidden = candidate->covered ? (others ? 0.5f : 1) : 0;
    for (uint32_t i = 1; i < around->threat_count; i++) {
        bool seen = is_seen(around, i, candidate->position, around->me->character->hiding_height);
        hidden += seen ? 0 : 0.5f / (float)others;
    }
    return hidden;
}

static float measure_crowding(const thought *me, cadre_vec3 point) {
    float crowding = 0;
    for (uint32_t i = 0; i < me->mate_count; i++) {
        const mind *mate = me->mates[i];
        bool posted = mate->memory.plan.stage >= STAGE_TRAVEL && mate->behaviour != AI_ADVANCE;
        float gap = cadre_distance(point, posted ? mate->memory.plan.post.position : mate->place);
        crowding += gap < me->tactics->spacing ? 1 - gap / me->tactics->spacing : 0;
        crowding += posted && gap < 4 * HALF_WIDTH ? 2 : 0;
    }
    return crowding;
}

static float measure_objections(const thought *me, cadre_vec3 point) {
    const memory *known = me->memory;
    const ai_order *order = &me->mind->order;
    float objections = 0;
    for (uint32_t i = 0; i < known->shunned.count; i++) {
        objections += cadre_distance(point, known->shunned.items[i]) < SHUNNED_RADIUS ? 0.1f : 0;
    }
    if (known->danger_radius > 0) {
        objections += cadre_max(known->danger_radius + 1 - cadre_distance(point, known->danger), 0);
    }
    if (order->task == AI_TASK_DEFEND && me->mind->behaviour != AI_FLEE) {
        objections += cadre_max(cadre_distance(point, order->place) - order->radius, 0);
    }
    return objections;
}

static post assess(const survey *around, cadre_vec3 point) {
    const thought *me = around->me;
    const weights *wanted = around->wanted;
    cadre_vec3 enemy = around->vantages[0];
    cadre_vec3 side = to_the_right(heading(point, enemy));
    float height = me->character->hiding_height;
    post candidate = {.position = point, .firing_position = point};
    candidate.covered = !is_seen(around, 0, cadre_add_scaled(point, side, HALF_WIDTH), height) &&
                        !is_seen(around, 0, cadre_add_scaled(point, side, -HALF_WIDTH), height);
    find_line_of_fire(around, &candidate, side);

    bool steps_out = cadre_distance(point, candidate.firing_position) > 0;
    float fire = candidate.can_fire ? (steps_out ? 0.85f : 1) : 0;
    float off_range = fabsf(cadre_length(level_span(point, enemy)) - wanted->best_range);
    float angle = 1 - cadre_max(cadre_dot(heading(enemy, me->position), heading(enemy, point)), 0);
    candidate.score = wanted->line_of_fire * fire +
                      wanted->cover * measure_cover(around, &candidate) + wanted->angle * angle -
                      wanted->range * off_range / 10 -
                      wanted->spacing * measure_crowding(me, point) -
                      wanted->travel * cadre_distance(me->position, point) / 10 -
                      FORBIDDEN * measure_objections(me, point);
    return candidate;
}

// Candidates alternate between two centres, which differ only for a flank.
static cadre_vec3 centre_of(const survey *around, uint32_t index) {
    const thought *me = around->me;
    cadre_vec3 enemy = me->plan->against;
    cadre_vec3 back = heading(enemy, me->position);
    float too_near = around->wanted->best_range - cadre_length(level_span(enemy, me->position));
    switch (me->mind->behaviour) {
    case AI_DEFEND:
        return me->mind->order.place;
    case AI_FLANK: {
        cadre_quat turn = cadre_quat_yaw_pitch(index % 2 ? FLANK_ANGLE : -FLANK_ANGLE, 0);
        return cadre_add_scaled(enemy, cadre_rotate(turn, back), around->wanted->best_range);
    }
    case AI_FLEE: {
        cadre_vec3 danger =
            cadre_vec3_of(me->memory->danger.x, me->position.y, me->memory->danger.z);
        cadre_vec3 away =
            cadre_normalize(cadre_add_scaled(heading(danger, me->position), back, 0.1f));
        return cadre_add_scaled(danger, away, me->memory->danger_radius + 1);
    }
    case AI_ATTACK:
        return cadre_add_scaled(me->position, back, cadre_clamp(too_near / 2, -BOUND, 0));
    case AI_RETREAT:
        return cadre_add_scaled(me->position, back, cadre_clamp(too_near, 0, BOUND));
    default:
        return me->position;
    }
}

static void list_threats(survey *around) {
    const thought *me = around->me;
    const contact *threats[MAX_THREATS];
    around->threat_count = perception_threats(me, threats);
    for (uint32_t i = 0; i < around->threat_count; i++) {
        around->vantages[i] = vantage_of(me, threats[i]);
        around->enemies[i] = threats[i]->entity;
    }
    if (around->threat_count == 0) {
        around->vantages[around->threat_count++] =
            raised(me->plan->against, me->character->firing_height);
    }
}

bool survey_run(thought *me, const weights *wanted) {
    if (*me->tick->budget < REFLEX_BUDGET + MAX_CANDIDATES * CANDIDATE_COST) {
        return false;
    }
    const cadre_navigation *navigation = &me->ai->navigation;
    cadre_floor_point here = {me->position, 0};
    navigation->nearest(navigation->self, me->tick, me->position, FLOOR_REACH, 0, &here);
    survey around = {.me = me, .wanted = wanted, .region = here.region};
    list_threats(&around);

    plan *now = me->plan;
    float radius =
        me->mind->behaviour == AI_DEFEND ? me->mind->order.radius : wanted->search_radius;
    float first_angle = between(me, 0, CADRE_TAU);
    now->candidates.count = 0;
    now->candidates.items[now->candidates.count++] = assess(&around, here.position);
    for (uint32_t i = 1; i < MAX_CANDIDATES; i++) {
        cadre_vec3 out = combat_direction((combat_look){first_angle + GOLDEN_ANGLE * (float)i, 0});
        float distance = radius * sqrtf(((float)i - 1) / (MAX_CANDIDATES - 2));
        cadre_vec3 point = cadre_add_scaled(centre_of(&around, i), out, distance);
        if (find_floor(&around, &point)) {
            point = me->mind->behaviour == AI_FLEE ? point : draw_up_to_cover(&around, point);
            now->candidates.items[now->candidates.count++] = assess(&around, point);
        }
    }
    return true;
}
