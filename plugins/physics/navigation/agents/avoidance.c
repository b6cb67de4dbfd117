// Finds the pairs of discs that are near each other in a hashed grid, and works through them in an
// order that depends on the discs alone.
#include "avoidance.h"

#include <cadre/math.h>

/// The gap within which two discs notice each other, in metres, unless they are fast.
#define NOTICE 1.2f

/// A collision that is further off than this many seconds is not avoided yet.
#define HORIZON 1.0f
#define SHORTEST_DODGE 0.2f

/// The share of their two radii by which one who presses may overlap another.
#define SQUEEZE 0.15f

/// The seconds in which a disc closes the gap to the one ahead.
#define CLOSING_TIME 0.1f

#define TOUCHING 0.05f
#define SEPARATIONS 4

/// How many times its own speed a disc may be pushed at.
#define MOST_SHOVE 2

/// A disc is paired with no more of those before it, so a heap costs no more than a crowd.
#define MOST_NEIGHBOURS 48

#define NO_DISC UINT32_MAX

static cadre_vec2 minus(cadre_vec2 a, cadre_vec2 b) {
    return (cadre_vec2){a.x - b.x, a.y - b.y};
}

static cadre_vec2 plus_times(cadre_vec2 a, cadre_vec2 b, float factor) {
    return (cadre_vec2){a.x + b.x * factor, a.y + b.y * factor};
}

static float dot(cadre_vec2 a, cadre_vec2 b) {
    return a.x * b.x + a.y * b.y;
}

static cadre_vec2 no_longer_than(cadre_vec2 v, float most) {
    float squared = dot(v, v);
    return squared > most * most ? plus_times((cadre_vec2){0, 0}, v, most / sqrtf(squared)) : v;
}

// Pairs

static uint32_t *bucket_of(avoidance *crowd, int32_t x, int32_t z) {
    return &crowd->buckets.items[((uint32_t)x + (uint32_t)z * 40503u) & (crowd->buckets.count - 1)];
}

static disc_pair pair_of(uint32_t a, uint32_t b, cadre_vec2 apart) {
    float distance = sqrtf(dot(apart, apart));
    if (distance < 1e-4f) {
        // The golden angle spreads those who start on one spot evenly round it.
        return (disc_pair){a, b, cadre_sin_cos((float)((a + b) % 4096) * 2.39996f), 0};
    }
    return (disc_pair){a, b, {apart.x / distance, apart.y / distance}, distance};
}

/// Pairs a disc with those that are already in one cell of the grid, up to `limit` pairs in all.
static void pair_with_cell(avoidance *crowd, uint32_t index, disc_cell cell, float notice,
                           float storey, uint32_t limit) {
    const disc *own = &crowd->discs.items[index];
    const disc_cell *cells = crowd->cells.items;
    for (uint32_t i = *bucket_of(crowd, cell.x, cell.z); i != NO_DISC && crowd->pairs.count < limit;
         i = cells[i].next) {
        const disc *other = &crowd->discs.items[i];
        cadre_vec2 apart = minus(other->position, own->position);
        float reach = own->radius + other->radius + notice;
        if (dot(apart, apart) < reach * reach && cells[i].x == cell.x && cells[i].z == cell.z &&
            fabsf(own->height - other->height) < storey) {
            crowd->pairs.items[crowd->pairs.count++] = pair_of(index, i, apart);
        }
    }
}

static bool find_pairs(avoidance *crowd, const cadre_host *host, float dt, float storey) {
    float notice = NOTICE;
    float widest = 0;
    for (uint32_t j = 0; j < crowd->discs.count; j++) {
        const disc *each = &crowd->discs.items[j];
        notice = cadre_max(notice, 2 * each->speed * dt);
        widest = cadre_max(widest, each->radius);
    }
    float cells_per_metre = 1 / (2 * widest + notice);
    crowd->pairs.count = 0;
    for (uint32_t i = 0; i < crowd->discs.count; i++) {
        if (!CADRE_RESERVE(host, crowd->pairs, (uint64_t)crowd->pairs.count + MOST_NEIGHBOURS)) {
            return false;
        }
        uint32_t limit = crowd->pairs.count + MOST_NEIGHBOURS;
        cadre_vec2 position = crowd->discs.items[i].position;
        int32_t x = (int32_t)floorf(position.x * cells_per_metre);
        int32_t z = (int32_t)floorf(position.y * cells_per_metre);
        // Its own cell comes first.
        for (int32_t near = 4; near < 13; near++) {
            disc_cell cell = {x + near % 3 - 1, z + near % 9 / 3 - 1, NO_DISC};
            pair_with_cell(crowd, i, cell, notice, storey, limit);
        }
        uint32_t *bucket = bucket_of(crowd, x, z);
        crowd->cells.items[i] = (disc_cell){x, z, *bucket};
        *bucket = i;
    }
    return true;
}

// Steering

/// Adds the sideways velocity with which a disc would just miss another that is ahead of it.
static void dodge(const disc *own, const disc *other, cadre_vec2 direction, float distance,
                  cadre_vec2 *shift) {
    cadre_vec2 closing = minus(own->velocity, other->last_velocity);
    float approach = dot(closing, direction);
    float clearance = 1.1f * (own->radius + other->radius);
    if (approach * HORIZON <= cadre_max(distance - clearance, 0) ||
        dot(own->velocity, direction) <= 0) {
        return;
    }
    float speed = sqrtf(dot(closing, closing));
    cadre_vec2 side = {closing.y / speed, -closing.x / speed};
    float miss = dot(side, direction) * distance;
    if (fabsf(miss) < clearance) {
        // Two who meet exactly head on both keep to the same hand.
        float needed = miss > 0.01f ? miss - clearance : miss + clearance;
        float time = cadre_max((distance - clearance) / approach, SHORTEST_DODGE);
        *shift = plus_times(*shift, side, needed / time);
    }
}

static void dodge_all(avoidance *crowd) {
    disc *discs = crowd->discs.items;
    cadre_vec2 *shifts = crowd->shifts.items;
    memset(shifts, 0, crowd->discs.count * sizeof *shifts);
    for (uint32_t i = 0; i < crowd->pairs.count; i++) {
        disc_pair pair = crowd->pairs.items[i];
        cadre_vec2 back = {-pair.direction.x, -pair.direction.y};
        dodge(&discs[pair.a], &discs[pair.b], pair.direction, pair.distance, &shifts[pair.a]);
        dodge(&discs[pair.b], &discs[pair.a], back, pair.distance, &shifts[pair.b]);
    }
    for (uint32_t i = 0; i < crowd->discs.count; i++) {
        float wished = sqrtf(dot(discs[i].velocity, discs[i].velocity));
        cadre_vec2 aside = no_longer_than(shifts[i], wished);
        discs[i].velocity = no_longer_than(plus_times(discs[i].velocity, aside, 1), wished);
    }
}

static void slow_behind(disc *own, const disc *other, cadre_vec2 direction, float distance,
                        float dt) {
    float gap = distance - (own->radius + other->radius) * (own->presses ? 1 - SQUEEZE : 1);
    // Two who come at each other share the gap.
    float receding = dot(other->last_velocity, direction);
    float allowed = cadre_max(receding, 0) +
                    cadre_max(gap, 0) / cadre_max(CLOSING_TIME, dt) * (receding < 0 ? 0.5f : 1);
    float excess = dot(own->velocity, direction) - allowed;
    if (excess > 0) {
        own->velocity = plus_times(own->velocity, direction, -excess);
    }
    // One who has reached the crowd at its goal would otherwise circle it for ever.
    if (excess > 0 && !own->presses && gap < TOUCHING) {
        own->velocity = no_longer_than(own->velocity, cadre_max(receding, 0));
    }
}

/// Also drops the pairs that cannot touch in this tick.
static void slow_all(avoidance *crowd, float dt) {
    disc *discs = crowd->discs.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < crowd->pairs.count; i++) {
        disc_pair pair = crowd->pairs.items[i];
        disc *a = &discs[pair.a];
        disc *b = &discs[pair.b];
        if (pair.distance - a->radius - b->radius >
            (a->speed + b->speed) * cadre_max(CLOSING_TIME / 2, dt)) {
            continue;
        }
        slow_behind(a, b, pair.direction, pair.distance, dt);
        slow_behind(b, a, (cadre_vec2){-pair.direction.x, -pair.direction.y}, pair.distance, dt);
        crowd->pairs.items[kept++] = pair;
    }
    crowd->pairs.count = kept;
}

// Separation

static void separate(const disc *discs, disc_pair pair, cadre_vec2 *next) {
    const disc *a = &discs[pair.a];
    const disc *b = &discs[pair.b];
    // Along the line that they began on, so that neither can be pushed through the other.
    float overlap = a->radius + b->radius - dot(minus(next[pair.b], next[pair.a]), pair.direction);
    if (overlap <= 0 || (a->fixed && b->fixed)) {
        return;
    }
    float share = a->fixed ? 0 : b->fixed ? 1 : 0.5f;
    next[pair.a] = plus_times(next[pair.a], pair.direction, -overlap * share);
    next[pair.b] = plus_times(next[pair.b], pair.direction, overlap * (1 - share));
}

static void leave_target(const disc *own, cadre_vec2 *next) {
    cadre_vec2 away = minus(*next, own->target);
    float squared = dot(away, away);
    if (squared < own->target_radius * own->target_radius && squared > 0) {
        *next = plus_times(own->target, away, own->target_radius / sqrtf(squared));
    }
}

static void separate_all(avoidance *crowd, float dt) {
    disc *discs = crowd->discs.items;
    cadre_vec2 *next = crowd->shifts.items;
    for (uint32_t i = 0; i < crowd->discs.count; i++) {
        next[i] = plus_times(discs[i].position, discs[i].velocity, dt);
    }
    for (int round = 0; round < SEPARATIONS; round++) {
        for (uint32_t i = 0; i < crowd->pairs.count; i++) {
            separate(discs, crowd->pairs.items[i], next);
        }
        for (uint32_t i = 0; i < crowd->discs.count; i++) {
            leave_target(&discs[i], &next[i]);
        }
    }
    for (uint32_t i = 0; i < crowd->discs.count; i++) {
        cadre_vec2 moved = minus(next[i], discs[i].position);
        discs[i].velocity =
            no_longer_than((cadre_vec2){moved.x / dt, moved.y / dt}, MOST_SHOVE * discs[i].speed);
    }
}

bool avoid(avoidance *crowd, const cadre_host *host, float dt, float storey) {
    uint32_t count = crowd->discs.count;
    if (!count) {
        return true;
    }
    uint32_t buckets = 64;
    while (buckets < count) {
        buckets *= 2;
    }
    if (!CADRE_RESERVE(host, crowd->cells, count) || !CADRE_RESERVE(host, crowd->shifts, count) ||
        !CADRE_RESERVE(host, crowd->buckets, 2 * buckets)) {
        return false;
    }
    crowd->buckets.count = 2 * buckets;
    memset(crowd->buckets.items, 0xff, crowd->buckets.count * sizeof *crowd->buckets.items);
    if (!find_pairs(crowd, host, dt, storey)) {
        return false;
    }
    dodge_all(crowd);
    slow_all(crowd, dt);
    separate_all(crowd, dt);
    return true;
}

void avoidance_free(avoidance *crowd, const cadre_host *host) {
    cadre_free(host, crowd->discs.items);
    cadre_free(host, crowd->cells.items);
    cadre_free(host, crowd->buckets.items);
    cadre_free(host, crowd->pairs.items);
    cadre_free(host, crowd->shifts.items);
}
