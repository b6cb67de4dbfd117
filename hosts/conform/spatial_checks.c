// A spatial plugin against brute force.
#include "guarded_memory.h"
#include "mirrored_space.h"

enum {
    ROUNDS = 20,
    QUERIES_IN_A_ROUND = 18,
};

static const char *const query_names[] = {"query_box", "query_planes", "query_ray"};

typedef void query_judge(const mirrored_space *self, const space_query *query);

_Noreturn static void fail_for_key(const mirrored_space *self, const space_query *query,
                                   const char *offence, uint32_t key) {
    if (key >= SPACE_KEYS || !self->present[key]) {
        conform_fail("`%s` %s key %u, which is not in the space", query_names[query->kind], offence,
                     key);
    }
    cadre_box box = self->boxes[key];
    conform_fail("`%s` %s key %u, whose box is from [%g, %g, %g] to [%g, %g, %g]",
                 query_names[query->kind], offence, key, (double)box.min.x, (double)box.min.y,
                 (double)box.min.z, (double)box.max.x, (double)box.max.y, (double)box.max.z);
}

static oracle_answer answer_for(const mirrored_space *self, const space_query *query,
                                uint32_t key) {
    return key < SPACE_KEYS && self->present[key] ? oracle_finds(query, self->boxes[key])
                                                  : ORACLE_NO;
}

/// Marks them in `found`.
static void expect_rightly_found(const mirrored_space *self, const space_query *query,
                                 const uint32_t *keys, uint32_t count, bool found[SPACE_KEYS]) {
    for (uint32_t i = 0; i < count; i++) {
        if (answer_for(self, query, keys[i]) == ORACLE_NO) {
            fail_for_key(self, query, "wrongly finds", keys[i]);
        }
        if (found[keys[i]]) {
            fail_for_key(self, query, "repeats", keys[i]);
        }
        found[keys[i]] = true;
    }
}

static void judge_answer(const mirrored_space *self, const space_query *query) {
    uint32_t keys[2 * SPACE_KEYS];
    bool found[SPACE_KEYS] = {0};
    uint32_t count = space_query_run(&self->spatial, self->space, query, keys, CADRE_COUNT(keys));
    expect_rightly_found(self, query, keys, count < CADRE_COUNT(keys) ? count : CADRE_COUNT(keys),
                         found);
    for (uint32_t key = 0; key < SPACE_KEYS; key++) {
        if (!found[key] && answer_for(self, query, key) == ORACLE_YES) {
            fail_for_key(self, query, "misses", key);
        }
    }
}

static void judge_short_answers(const mirrored_space *self, const space_query *query) {
    uint32_t keys[SPACE_KEYS] = {0};
    uint32_t total = space_query_run(&self->spatial, self->space, query, keys, SPACE_KEYS);
    const uint32_t capacities[] = {0, 1, 3, total / 2, total - 1, total};
    for (uint32_t i = 0; i < CADRE_COUNT(capacities); i++) {
        uint32_t capacity = capacities[i] < SPACE_KEYS ? capacities[i] : 0;
        bool found[SPACE_KEYS] = {0};
        memset(keys, 0xff, sizeof keys);
        uint32_t *room = guarded_lend(keys, capacity * sizeof *keys);
        uint32_t count = space_query_run(&self->spatial, self->space, query, room, capacity);
        bool stopped_early = query->kind == QUERY_BOX && count > capacity && count < total;
        if (count != total && !stopped_early) {
            conform_fail("`%s` finds %u keys, but returns %u when it has room for %u",
                         query_names[query->kind], total, count, capacity);
        }
        expect_rightly_found(self, query, room, count < capacity ? count : capacity, found);
    }
    guarded_take_back();
}

static void judge_queries(mirrored_space *space, bool degenerate, query_judge *judge) {
    for (uint32_t i = 0; i < QUERIES_IN_A_ROUND; i++) {
        space_query query = mirrored_space_random_query(space, degenerate);
        judge(space, &query);
    }
}

/// With the processor's SIMD and without.
static void judge_rounds(const conform_trial *trial, uint32_t rounds, bool degenerate,
                         query_judge *judge) {
    for (uint32_t scalar = 0; scalar < 2; scalar++) {
        fixture self;
        cadre_error error;
        fixture_open(&self, trial, (fixture_options){.scalar = scalar, .variant = scalar});
        mirrored_space *space = mirrored_space_create(&self, &error);
        conform_require(space, &error);
        if (degenerate && space->spatial.refresh(space->space)) {
            judge_queries(space, true, judge);
        }
        for (uint32_t round = 0; round < rounds; round++) {
            conform_require(mirrored_space_shuffle(space, degenerate, &error), &error);
            judge_queries(space, degenerate, judge);
        }
        mirrored_space_destroy(space);
        fixture_close(&self);
    }
}

static void check_queries(const conform_trial *trial) {
    judge_rounds(trial, ROUNDS, false, judge_answer);
}

static void check_degenerate_boxes(const conform_trial *trial) {
    judge_rounds(trial, ROUNDS, true, judge_answer);
}

static void check_short_buffers(const conform_trial *trial) {
    guarded_set_message("a query writes past the `capacity` of its keys");
    judge_rounds(trial, ROUNDS / 4, false, judge_short_answers);
}

const conform_check spatial_checks[] = {
    {"spatial.queries",
     "After any insertions, moves and removals, a query finds what brute force finds, once each.",
     "Test candidates with the functions at the end of <cadre/spatial.h>, and bring the bounds of "
     "every node up to date in `refresh`.",
     ASPECT_SPATIAL, CADRE_NAMES("plugin.runs"), .run = check_queries},
    {"spatial.degenerate",
     "That holds for an empty space, and for boxes that are points, equal, huge or infinite. An "
     "invalid box is never found.",
     "Set aside what fails cadre_box_is_valid, clamp before turning a coordinate into an integer, "
     "and split equal boxes by their number.",
     ASPECT_SPATIAL, CADRE_NAMES("spatial.queries"), .provokes = true,
     .run = check_degenerate_boxes},
    {"spatial.short_buffers",
     "A query writes at most `capacity` keys, and returns how many it found all the same.",
     "Count every key, and store one only while the count is below `capacity`.", ASPECT_SPATIAL,
     CADRE_NAMES("spatial.queries"), .run = check_short_buffers},
    {0},
};
