// Finding the way to the best candidate that has one, around the known lines of fire. One search
// runs in a tick; a candidate that it cannot reach is struck out, and the next is tried after it.
#include "mind.h"

#define LEAST_BUDGET 400 // Operations without which a search waits for a later tick.
#define MOST_POLYGONS 2500
#define MOST_FAILURES 5
#define NEAR_ENOUGH 0.7f // Metres from a post.
#define CELL 2.0f        // Metres of floor that one test of exposure stands for.
#define CELLS 64         // Along each side of the table, which wraps.

typedef enum exposure {
    UNTESTED,
    HIDDEN,
    EXPOSED,
} exposure;

typedef struct lines_of_fire {
    const thought *me;
    float caution;
    uint32_t threat_count;
    const contact *threats[MAX_THREATS];
    uint32_t rays_left;
    uint8_t cells[CELLS][CELLS]; ///< Each an exposure.
} lines_of_fire;

static exposure test_exposure(lines_of_fire *fire, cadre_vec3 point) {
    const thought *me = fire->me;
    const cadre_collision *collision = &me->ai->collision;
    cadre_sight_line lines[MAX_THREATS];
    bool clear[MAX_THREATS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < fire->threat_count; i++) {
        if (cadre_distance(point, fire->threats[i]->position) < me->character->sight_range) {
            lines[count++] = (cadre_sight_line){.from = raised(point, me->character->firing_height),
                                                .to = vantage_of(me, fire->threats[i])};
        }
    }
    if (count == 0 || fire->rays_left < count || !cadre_spend(me->tick, count)) {
        return count ? EXPOSED : HIDDEN;
    }
    fire->rays_left -= count;
    cadre_filter filter = {.level_only = true};
    return collision->test_sight(collision->self, me->tick, &filter, lines, count, clear) ? EXPOSED
                                                                                          : HIDDEN;
}

static uint32_t cell_of(float coordinate) {
    return (uint32_t)(int32_t)floorf(coordinate / CELL) % CELLS;
}

static float cost_of_leg(void *user, const cadre_tick *tick, cadre_vec3 from, cadre_vec3 to) {
    (void)tick;
    lines_of_fire *fire = user;
    float length = cadre_distance(from, to);
    uint32_t samples = 1 + (uint32_t)(length / CELL);
    uint32_t exposed = 0;
    for (uint32_t i = 0; i < samples; i++) {
        cadre_vec3 point = cadre_vec3_lerp(from, to, ((float)i + 0.5f) / (float)samples);
        uint8_t *cell = &fire->cells[cell_of(point.x)][cell_of(point.z)];
        *cell = *cell == UNTESTED ? (uint8_t)test_exposure(fire, point) : *cell;
        exposed += *cell == EXPOSED;
    }
    return fire->caution * length * (float)exposed / (float)samples;
}

// The reflexes that follow in this think keep their share of the budget.
static cadre_path search(const thought *me, cadre_vec3 goal, float caution) {
    uint32_t operations = *me->tick->budget - REFLEX_BUDGET;
    lines_of_fire fire = {.me = me, .caution = caution};
    fire.threat_count = caution > 0 ? perception_threats(me, fire.threats) : 0;
    fire.rays_left = fire.threat_count ? operations / 3 * 2 : 0;
    operations -= fire.rays_left;
    cadre_path_request request = {.from = me->position,
                                  .to = goal,
                                  .max_polygons =
                                      operations < MOST_POLYGONS ? operations : MOST_POLYGONS,
                                  .ignore = me->mind->body,
                                  .cost = fire.threat_count ? cost_of_leg : NULL,
                                  .user = &fire};
    me->mind->new_paths++;
    return cadre_find_path(&me->ai->navigation, me->tick, request, me->plan->route.items,
                           MAX_WAYPOINTS);
}

static post *best_candidate(plan *now) {
    post *best = NULL;
    for (post *next = now->candidates.items; next < now->candidates.items + now->candidates.count;
         next++) {
        best = !next->struck_out && (!best || next->score > best->score) ? next : best;
    }
    return best;
}

static void set_out(const thought *me, const post *goal, uint32_t waypoints) {
    plan *now = me->plan;
    now->post = *goal;
    now->route.count = waypoints;
    now->waypoint = 0;
    now->stage = STAGE_TRAVEL;
}

// A place that is merely headed for is as good as its neighbour, but a post is not. Nor is one that
// lies just behind a wall which takes a long walk to get round.
static bool serves(const thought *me, const cadre_path *path, const post *goal) {
    if (!behaviour_weights(me) || path->status == CADRE_PATH_OUT_OF_BUDGET) {
        return path->count > 1;
    }
    float longest = 2 * cadre_distance(me->position, goal->position) + 6;
    bool any_length = me->mind->behaviour == AI_FLANK || me->mind->behaviour == AI_DEFEND;
    return path->count > 0 && cadre_distance(path->end, goal->position) < NEAR_ENOUGH &&
           (any_length || path->length < longest);
}

void route_find(thought *me, float caution) {
    plan *now = me->plan;
    post *goal = now->failures < MOST_FAILURES ? best_candidate(now) : NULL;
    if (!goal) {
        set_out(me, &(post){.position = me->position, .firing_position = me->position}, 0);
        return;
    }
    if (cadre_distance(me->position, goal->position) < NEAR_ENOUGH) {
        now->route.items[0] = goal->position;
        now->route_ends_short = false;
        set_out(me, goal, 1);
        return;
    }
    if (*me->tick->budget < LEAST_BUDGET) {
        return;
    }
    cadre_path path = search(me, goal->position, caution);
    if (serves(me, &path, goal)) {
        now->route_ends_short = path.truncated || path.status == CADRE_PATH_OUT_OF_BUDGET;
        set_out(me, goal, path.count);
        return;
    }
    now->failures++;
    now->route.count = 0;
    survey_shun(me, goal->position);
    cadre_vec3 failed = goal->position;
    for (post *other = now->candidates.items; other < now->candidates.items + now->candidates.count;
         other++) {
        other->struck_out |= cadre_distance(other->position, failed) < 2;
    }
}
