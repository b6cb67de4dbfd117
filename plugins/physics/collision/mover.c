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

static float headway(const progress *from, const stride *tried, cadre_vec3 motion) {
    return cadre_dot(cadre_sub(tried->end.feet, from->feet), cadre_normalize(motion));
}

/// Up, across and down. Heights are measured between the points of ground, since the round foot
/// hangs lower than an edge that it stands on.
static void try_step(const character *c, const progress *from, cadre_vec3 motion, float lift,
                     stride *best) {
    stride step = {.end = *from};
    cadre_hit ceiling;
    slide_straight(c, &step.end.feet, cadre_vec3_of(0, lift, 0), &ceiling);
    step.walls = slide_across(c, &step.end, motion);
    if (headway(from, &step, motion) <= headway(from, best, motion) + SKIN / 10) {
        return;
    }
    keep_to_ground(c, &step.end, from->ground.point.y, c->step_height + STEP_MARGIN);
    bool low_enough =
        step.end.ground.point.y - from->ground.point.y <= c->step_height + STEP_MARGIN;
    if (step.end.grounded && low_enough &&
        headway(from, &step, motion) > headway(from, best, motion) + SKIN / 10) {
        *best = step;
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
    if (best.end.blocked) {
        float hang = cadre_max(from.ground.point.y - from.feet.y, 0);
        try_step(c, &from, motion, hang + c->step_height + STEP_MARGIN, &best);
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

/// Most characters are near no entity, and one search spares each of their sweeps its own.
static void forget_distant_entities(character *c, cadre_vec3 feet, cadre_vec3 motion) {
    float reach = cadre_length(motion) / c->slope_cosine + 2 * c->radius + c->step_height;
    cadre_vec3 margin = {reach, reach, reach};
    cadre_box box = {cadre_sub(feet, margin), cadre_add(feet, margin)};
    box.max.y += c->height;
    if (!any_solid_entity_in(&c->around, box)) {
        c->around.tick = NULL;
    }
}

void move_character(const surroundings *around, float dt, cadre_mover *mover) {
    character c = character_of(around, mover);
    cadre_vec3 velocity =
        is_within_world(mover->velocity) ? mover->velocity : cadre_vec3_of(0, 0, 0);
    progress now = {.feet = mover->position};
    cadre_vec3 parting = recover(&c, &now.feet);
    cadre_vec3 motion = cadre_add_scaled(parting, velocity, dt);
    forget_distant_entities(&c, now.feet, motion);
    if (mover->grounded && velocity.y <= 0) {
        keep_to_ground(&c, &now, now.feet.y, c.step_height + STEP_MARGIN);
    }

    // Half a radius at a time meets the edges of a staircase one by one.
    float length = cadre_length(now.grounded ? flattened(motion) : motion);
    int strides = (int)cadre_min(ceilf(length / (c.radius / 2)), MAX_STRIDES);
    fences walls = {0};
    for (int i = 0; i < strides; i++) {
        cadre_vec3 across = cadre_scale(flattened(motion), 1 / (float)strides);
        stride next = now.grounded ? walk(&c, &now, across)
                                   : fly(&c, &now, across, dt / (float)strides, &velocity.y);
        now = next.end;
        walls = next.walls;
        velocity.y = now.grounded ? 0 : velocity.y;
    }

    mover->position = now.feet;
    mover->velocity = fences_allow(&walls, flattened(velocity));
    mover->velocity.y = now.grounded ? 0 : velocity.y;
    mover->grounded = now.grounded;
    mover->ground = now.grounded ? now.ground : (cadre_hit){0};
    mover->blocked = now.blocked;
    mover->obstacle = now.blocked ? now.obstacle : (cadre_hit){0};
}
