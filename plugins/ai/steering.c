// The legs: following a route, getting past others, and ducking and popping up at a post.
#include "mind.h"

#define WAYPOINT_RADIUS 0.35f
#define POST_RADIUS 0.15f
#define BRAKING_DISTANCE 0.8f
#define ELBOW_ROOM 1.6f   // Metres ahead at which another character is steered round.
#define SWERVE_TIME 0.25f // A runner drifts on for about this long after he stops veering.
#define CHECK_INTERVAL 0.8f
#define LEAST_PROGRESS 0.35f // Metres in that time.
#define MOST_STALLS 3
#define DODGE_TIME 0.5f
#define LOOKAHEAD 6.0f // Metres of the route that are watched for what has moved onto it.

static cadre_vec3 approach(const thought *me, cadre_vec3 point) {
    cadre_vec3 span = level_span(me->position, point);
    float distance = cadre_length(span);
    return cadre_scale(span,
                       distance < POST_RADIUS ? 0 : 1 / cadre_max(distance, BRAKING_DISTANCE));
}

static bool can_walk(const thought *me, cadre_vec3 direction, float metres) {
    const cadre_navigation *navigation = &me->ai->navigation;
    return navigation->walk(navigation->self, me->tick, me->position,
                            cadre_add_scaled(me->position, direction, metres), me->mind->body,
                            NULL);
}

// He heads straight for the next corner afterwards, so that way needs floor too.
static bool can_veer(const thought *me, cadre_vec3 direction, cadre_vec3 corner) {
    const cadre_navigation *navigation = &me->ai->navigation;
    cadre_entity body = me->mind->body;
    float metres = BRAKING_DISTANCE + SWERVE_TIME * cadre_length(me->body.velocity);
    cadre_vec3 aside = cadre_add_scaled(me->position, direction, metres);
    if (!navigation->walk(navigation->self, me->tick, me->position, aside, body, &aside)) {
        return false;
    }
    cadre_vec3 stop;
    navigation->walk(navigation->self, me->tick, aside, corner, body, &stop);
    return cadre_length(level_span(stop, corner)) < WAYPOINT_RADIUS;
}

// Each passes on the side that he is already on, if there is floor for that.
static cadre_vec3 avoid_others(const thought *me, cadre_vec3 corner) {
    cadre_vec3 direction = heading(me->position, corner);
    cadre_entity other;
    cadre_query query = {.layers = COMBAT_LAYER_CHARACTER,
                         .ignore = me->mind->body,
                         .centre = cadre_add_scaled(me->eye, direction, ELBOW_ROOM / 2),
                         .radius = ELBOW_ROOM / 3};
    query.centre.y = me->position.y + me->character->hiding_height / 2;
    if (!cadre_search(me->tick, query, &other, 1)) {
        return direction;
    }
    cadre_vec3 right = to_the_right(direction);
    float offset =
        cadre_dot(level_span(me->position, cadre_locate(me->tick, other).position), right);
    cadre_vec3 veered =
        cadre_normalize(cadre_add_scaled(direction, right, offset > 0.05f ? -1 : 1));
    if (can_veer(me, veered, corner)) {
        return veered;
    }
    // He will slide round the other, so he stops if that would carry him off the floor.
    return can_walk(me, me->body.velocity, SWERVE_TIME) ? direction : cadre_vec3_of(0, 0, 0);
}

// Any way that has floor; or, off the navmesh, the way back to it.
static void start_dodge(thought *me) {
    const cadre_navigation *navigation = &me->ai->navigation;
    legs *feet = &me->memory->legs;
    feet->dodge_for = DODGE_TIME;
    for (int attempt = 0; attempt < 6; attempt++) {
        feet->dodge = combat_direction((combat_look){between(me, 0, CADRE_TAU), 0});
        if (can_walk(me, feet->dodge, 1.8f - 0.2f * (float)attempt)) {
            return;
        }
    }
    cadre_floor_point floor;
    if (navigation->nearest(navigation->self, me->tick, me->position, 20, 0, &floor) &&
        cadre_length(level_span(me->position, floor.position)) > WAYPOINT_RADIUS) {
        feet->dodge = heading(me->position, floor.position);
    }
}

static void check_progress(thought *me) {
    legs *feet = &me->memory->legs;
    count_down(me, &feet->check_in);
    if (feet->check_in > 0) {
        return;
    }
    bool stalled = cadre_distance(me->position, feet->checkpoint) < LEAST_PROGRESS;
    feet->stalls = stalled ? feet->stalls + 1 : 0;
    feet->checkpoint = me->position;
    feet->check_in = CHECK_INTERVAL;
    if (stalled) {
        start_dodge(me);
        me->plan->failures++;
    }
    if (stalled && (feet->stalls >= MOST_STALLS || me->plan->failures >= MOST_STALLS)) {
        survey_shun(me, me->plan->post.position);
        me->plan->stage = STAGE_DECIDE;
    }
}

static void arrive(thought *me) {
    plan *now = me->plan;
    if (now->route_ends_short) {
        now->stage = STAGE_ROUTE;
        return;
    }
    if (now->route.count == 0 && me->memory->idle > me->tactics->patience &&
        me->mind->behaviour == AI_ADVANCE) {
        start_dodge(me);
    }
    if (now->route.count > 0 && !behaviour_weights(me)) {
        now->post.position = now->post.firing_position = now->route.items[now->route.count - 1];
    }
    me->mind->new_covers += now->post.covered && now->route.count > 1;
    now->stage = STAGE_HOLD;
    now->time = 0;
    me->memory->legs.ducking = false;
    me->memory->legs.stance_for = 0;
}

// A route keeps clear of whatever blocks paths, so anything of the kind has come since.
static bool is_way_cut(const thought *me, cadre_vec3 next) {
    float height = me->character->hiding_height / 2;
    cadre_ray way = cadre_ray_between(raised(me->position, height), raised(next, height));
    way.length = cadre_min(way.length, LOOKAHEAD);
    cadre_query query = {.layers = COMBAT_LAYER_OBSTACLE, .ignore = me->mind->body};
    cadre_hit hit;
    cadre_body body;
    return cadre_spend(me->tick, 1) && cadre_search_ray(me->tick, query, way, &hit, 1) &&
           cadre_body_of(me->tick, hit.entity, &body) && body.shape.blocks_paths;
}

static stride travel(thought *me) {
    plan *now = me->plan;
    float reach =
        cadre_max(WAYPOINT_RADIUS, 0.75f * cadre_length(me->body.velocity) * me->tick->dt);
    while (now->waypoint < now->route.count &&
           cadre_length(level_span(me->position, now->route.items[now->waypoint])) < reach) {
        now->waypoint++;
    }
    if (now->waypoint >= now->route.count) {
        arrive(me);
        return (stride){0};
    }
    check_progress(me);
    cadre_vec3 next = now->route.items[now->waypoint];
    if (now->stage == STAGE_TRAVEL && every(me, 0.4f) && is_way_cut(me, next)) {
        now->stage = STAGE_ROUTE;
    }
    float distance = cadre_length(level_span(me->position, next));
    return (stride){.direction =
                        distance > 1 ? avoid_others(me, next) : heading(me->position, next),
                    .hurry = distance > 1 || now->waypoint + 1u < now->route.count};
}

// He stays up while he has somebody to shoot at, and otherwise bobs up now and then to look.
static void choose_stance(thought *me) {
    legs *feet = &me->memory->legs;
    count_down(me, &feet->stance_for);
    bool hiding =
        is_reloading(me) || (me->mind->behaviour == AI_RETREAT && !is_noticed(me, me->target));
    bool flinches =
        me->body.since_hurt < me->tick->dt / 2 && me->body.health < 0.5f * me->body.max_health;
    bool busy = (me->target && me->target->in_sight) || me->mind->behaviour == AI_SUPPRESS ||
                me->memory->hands.throw_for > 0;
    if (hiding || flinches || (!feet->ducking && feet->stance_for == 0 && !busy)) {
        feet->ducking = true;
        feet->stance_for = hiding ? 0 : between(me, 0.5f, 1.1f);
    } else if (feet->ducking && feet->stance_for == 0) {
        feet->ducking = false;
        feet->stance_for = between(me, 1.8f, 3.0f);
    }
}

static stride hold(thought *me) {
    const post *held = &me->plan->post;
    if (!held->covered) { // In the open he kneels, to be a smaller and a steadier mark.
        bool kneels = me->target && me->mind->behaviour != AI_ADVANCE &&
                      perception_is_clear(
                          me, raised(me->position, 0.9f * me->character->hiding_height),
                          raised(me->target->position, me->target->height), me->target->entity);
        return (stride){.direction = approach(me, held->position), .crouch = kneels};
    }
    choose_stance(me);
    bool ducking = me->memory->legs.ducking;
    cadre_vec3 direction = approach(me, ducking ? held->position : held->firing_position);
    return (stride){.direction = direction, .crouch = ducking && cadre_length(direction) < 0.7f};
}

stride steering_update(thought *me) {
    legs *feet = &me->memory->legs;
    plan *now = me->plan;
    if (now->stage != STAGE_TRAVEL) {
        feet->checkpoint = me->position;
        feet->check_in = CHECK_INTERVAL;
    }
    if (is_seated(me)) {
        return (stride){0};
    }
    if (feet->dodge_for > 0) {
        count_down(me, &feet->dodge_for);
        now->stage = feet->dodge_for == 0 && now->stage == STAGE_TRAVEL ? STAGE_ROUTE : now->stage;
        return (stride){.direction = feet->dodge};
    }
    // Nobody walks into a blast that he can wait out.
    stride wanted = now->stage == STAGE_TRAVEL ? travel(me)
                    : now->stage == STAGE_HOLD ? hold(me)
                                               : (stride){0};
    const memory *known = me->memory;
    float gap = cadre_distance(cadre_add(me->position, wanted.direction), known->danger);
    if (me->mind->behaviour != AI_FLEE && gap < known->danger_radius &&
        gap < cadre_distance(me->position, known->danger)) {
        wanted.direction = cadre_vec3_of(0, 0, 0);
    }
    return wanted;
}
