// One tick of a character: it recovers from overlaps, and then moves in short strides, each of
// which walks or flies.
#include "character.h"

#define DEFAULT_RADIUS 0.35f
#define DEFAULT_HEIGHT 1.8f
#define DEFAULT_STEP_HEIGHT 0.4f
#define DEFAULT_MAX_SLOPE 0.87f

/// A faster character takes longer strides, which follow the ground less well but are as solid.
#define MAX_STRIDES 32

/// Allows for the skin, and for a step that is exactly as tall as the limit.
#define STEP_MARGIN (4 * SKIN)

#define TOEHOLD (3 * SKIN)

/// A walk that has been tried, and the walls that it ends against.
typedef struct stride {
    progress end;
    fences walls;
} stride;

static float given_or(float value, float fallback) {
    return value > 0 && value <= WORLD_LIMIT ? value : fallback;
}

static character character_of(const surroundings *around, const cadre_mover *mover) {
    cadre_vec2 slope =
        cadre_sin_cos(cadre_min(given_or(mover->max_slope, DEFAULT_MAX_SLOPE), 1.5f));
    float height = given_or(mover->height, DEFAULT_HEIGHT);
    return (character){.around = *around,
                       .radius = cadre_min(given_or(mover->radius, DEFAULT_RADIUS), height / 2),
                       .height = height,
                       .step_height = given_or(mover->step_height, DEFAULT_STEP_HEIGHT),
                       .slope_sine = slope.x,
                       .slope_cosine = slope.y};
}

/// Follows the ground down if there is any within `depth` of the last; otherwise it is in the air.
static void keep_to_ground(const character *c, progress *p, float last_ground, float depth) {
    progress lower = *p;
    slide_down(c, &lower, cadre_max(p->feet.y - last_ground, 0) + depth);
    p->grounded = false;
    if (lower.grounded && lower.ground.point.y >= last_ground - depth) {
        *p = lower;
    }
}

/// Whether a step wins back a fair share of what the walk has lost. It is a share, since a slow or
/// glancing walk at a high tick rate loses very little in each tick.
static bool gains_on(const progress *from, cadre_vec3 motion, const stride *step,
                     const stride *best) {
    cadre_vec3 lost = flattened(cadre_sub(cadre_add(from->feet, motion), best->end.feet));
    cadre_vec3 gained = flattened(cadre_sub(step->end.feet, best->end.feet));
    float least = cadre_min(SKIN / 10, cadre_length(lost) / 4);
    return cadre_dot(gained, cadre_normalize(lost)) > least;
}

/// Up, across and down. Heights are measured between the points of ground, since the round foot
/// hangs lower than an edge that it stands on. True if it failed only for landing too high.
static bool try_step(const character *c, const progress *from, cadre_vec3 motion, float lift,
                     stride *best) {
    stride step = {.end = *from};
    cadre_hit ceiling;
    slide_straight(c, &step.end.feet, cadre_vec3_of(0, lift, 0), &ceiling);
    step.walls = slide_across(c, &step.end, motion);
    if (!gains_on(from, motion, &step, best)) {
        return false;
    }
    keep_to_ground(c, &step.end, from->ground.point.y, c->step_height + STEP_MARGIN);
    bool low_enough =
        step.end.ground.point.y - from->ground.point.y <= c->step_height + STEP_MARGIN;
    if (step.end.grounded && low_enough && gains_on(from, motion, &step, best)) {
        *best = step;
    }
    return step.end.grounded && !low_enough;
}

/// As high as a step may go, with the round foot's hang below its ground.
static float full_lift(const character *c, const progress *from) {
    return cadre_max(from->ground.point.y - from->feet.y, 0) + c->step_height + STEP_MARGIN;
}

static void step_onwards(const character *c, cadre_vec3 motion, stride *best) {
    progress from = best->end;
    if (from.grounded) {
        try_step(c, &from, motion, full_lift(c, &from), best);
    }
}

/// After a step that landed too high. The walk may have ended in a corner that has one low side, or
/// the ground may only rise behind an edge that is low enough.
static void try_lesser_steps(const character *c, cadre_vec3 goal, stride *best) {
    fences walls = best->walls;
    for (uint32_t i = 0; walls.count > 1 && i < walls.count; i++) {
        fences one = {{walls.normals[i]}, 1};
        step_onwards(c, fences_allow(&one, flattened(cadre_sub(goal, best->end.feet))), best);
    }
    cadre_vec3 rest = flattened(cadre_sub(goal, best->end.feet));
    if (cadre_length(rest) > TOEHOLD) {
        step_onwards(c, cadre_scale(cadre_normalize(rest), TOEHOLD), best);
    }
}

static stride walk(const character *c, const progress *start, cadre_vec3 motion) {
    progress from = *start;
    from.blocked = false;
    stride best = {.end = from};
    best.walls = slide_across(c, &best.end, motion);
    float downhill = cadre_length(motion) * c->slope_sine / c->slope_cosine;
    keep_to_ground(c, &best.end, from.ground.point.y,
                   cadre_max(c->step_height, downhill) + STEP_MARGIN);
    if (best.end.blocked && best.end.obstacle.normal.y > 0.02f) {
        // No higher than the edge that it met, so that it also fits under a low lintel.
        float lift = best.end.obstacle.point.y - from.feet.y + STEP_MARGIN;
        try_step(c, &from, motion, cadre_clamp(lift, 0, c->step_height), &best);
    }
    if (best.end.blocked && try_step(c, &from, motion, full_lift(c, &from), &best)) {
        try_lesser_steps(c, cadre_add(from.feet, motion), &best);
    }
    if (start->blocked) {
        best.end.blocked = true;
        best.end.obstacle = start->obstacle;
    }
    return best;
}

/// Across and then up or down, so that pressing against a cliff does not climb it.
static stride fly(const character *c, const progress *start, cadre_vec3 motion, float seconds,
                  float *climb_rate) {
    stride flight = {.end = *start};
    flight.walls = slide_across(c, &flight.end, motion);
    cadre_vec3 rise = {0, *climb_rate * seconds, 0};
    if (rise.y > 0) {
        fences ceilings = slide_freely(c, &flight.end.feet, rise);
        *climb_rate = fences_allow(&ceilings, cadre_vec3_of(0, *climb_rate, 0)).y;
    } else {
        slide_down(c, &flight.end, -rise.y);
    }
    return flight;
}

/// All that a character can touch in a motion.
static cadre_box reach_of(const character *c, cadre_vec3 feet, cadre_vec3 motion) {
    float reach = cadre_length(motion) / c->slope_cosine + 2 * c->radius + c->step_height;
    return widened((cadre_box){feet, {feet.x, feet.y + c->height, feet.z}}, reach);
}

/// What is left of a wish, once a push has taken the character some of the same way.
static cadre_vec3 beyond_push(cadre_vec3 wish, cadre_vec3 push) {
    cadre_vec3 way = cadre_normalize(push);
    return cadre_add_scaled(wish, way, -cadre_clamp(cadre_dot(wish, way), 0, cadre_length(push)));
}

/// How the solids that move have changed a tick, before the character's own motion.
typedef struct conveyance {
    cadre_vec3 ride, push;
    float turn;
} conveyance;

static conveyance convey(const character *c, const cadre_mover *mover, cadre_vec3 *feet) {
    conveyance by = {0};
    cadre_entity ridden = {0};
    if (mover->grounded && CADRE_HAS(mover, ride) && mover->ride) {
        by.turn = ride_foothold(c, mover->ride, feet);
        by.ride = cadre_sub(*feet, mover->position);
        ridden = cadre_length(by.ride) > 0 ? mover->ride->entity : ridden;
    }
    cadre_vec3 before = *feet;
    yield_to_moved_solids(c, mover->position, mover->grounded, ridden, feet);
    by.push = cadre_sub(*feet, before);
    return by;
}

static void report_ride(const surroundings *around, const conveyance *by, float dt,
                        cadre_mover *mover) {
    mover->turn = by->turn;
    mover->ground_velocity = cadre_scale(by->ride, 1 / dt);
    if (!mover->grounded) {
        mover->velocity.y += mover->ground_velocity.y;
    }
    cadre_body ground;
    *mover->ride = (cadre_foothold){.rotation = cadre_quat_identity()};
    if (mover->grounded && body_now(around, mover->ground.entity, &ground)) {
        *mover->ride = (cadre_foothold){ground.entity, ground.shape.centre, ground.rotation};
    }
}

/// Walks or flies by `motion`, and returns the walls that it ends against.
static fences travel(const character *c, progress *now, cadre_vec3 motion, float dt,
                     float *climb_rate) {
    // Half a radius at a time meets the edges of a staircase one by one.
    float length = cadre_length(now->grounded ? flattened(motion) : motion);
    int strides = (int)cadre_min(ceilf(length / (c->radius / 2)), MAX_STRIDES);
    fences walls = {0};
    for (int i = 0; i < strides; i++) {
        cadre_vec3 across = cadre_scale(flattened(motion), 1 / (float)strides);
        stride next = now->grounded ? walk(c, now, across)
                                    : fly(c, now, across, dt / (float)strides, climb_rate);
        *now = next.end;
        walls = next.walls;
        *climb_rate = now->grounded ? 0 : *climb_rate;
    }
    return walls;
}

/// Most characters are near no entity, and one search spares each of their sweeps its own.
static void look_for_entities(character *c, cadre_vec3 feet, cadre_vec3 motion) {
    float length = cadre_length(flattened(motion));
    c->around.slack = length > c->radius ? length : 0;
    if (!any_solid_entity_in(&c->around, widened(reach_of(c, feet, motion), c->around.slack))) {
        c->around.tick = NULL;
    }
}

void move_character(const surroundings *around, float dt, cadre_mover *mover) {
    character c = character_of(around, mover);
    cadre_vec3 velocity =
        is_within_world(mover->velocity) ? mover->velocity : cadre_vec3_of(0, 0, 0);
    progress now = {.feet = mover->position};
    moved_solids moved;
    c.around.moved = &moved;
    find_moved_solids(around, reach_of(&c, now.feet, cadre_scale(velocity, dt)), &moved);
    conveyance by = convey(&c, mover, &now.feet);
    if (cadre_distance(now.feet, mover->position) > 0) {
        find_moved_solids(around, reach_of(&c, now.feet, cadre_scale(velocity, dt)), &moved);
    }

    // A lift that rises as fast as the character does is still under its feet.
    float lift_rate = cadre_max(by.push.y, 0) / dt;
    bool held_up = (mover->grounded || lift_rate > 0) &&
                   velocity.y <= (lift_rate > 0 ? lift_rate + SKIN / dt : 0);
    cadre_vec3 own = beyond_push(flattened(velocity), cadre_scale(flattened(by.push), 1 / dt));
    own.y = velocity.y - lift_rate;
    cadre_vec3 motion = cadre_add_scaled(recover(&c, &now.feet), own, dt);
    look_for_entities(&c, now.feet, motion);
    if (held_up) {
        keep_to_ground(&c, &now, now.feet.y, c.step_height + STEP_MARGIN);
    }
    fences walls = travel(&c, &now, motion, dt, &own.y);

    mover->position = now.feet;
    mover->velocity = fences_allow(&walls, flattened(velocity));
    mover->velocity.y = now.grounded ? 0 : own.y + lift_rate;
    mover->grounded = now.grounded;
    mover->ground = now.grounded ? now.ground : (cadre_hit){0};
    mover->blocked = now.blocked;
    mover->obstacle = now.blocked ? now.obstacle : (cadre_hit){0};
    if (CADRE_HAS(mover, ride) && mover->ride) {
        report_ride(around, &by, dt, mover);
    }
}
