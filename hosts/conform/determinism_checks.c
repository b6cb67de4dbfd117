// Whether the same seed and input give the same state: in another process, after a load, and
// whatever the bytes that are not state hold. All of them run as a server does.
#include "twins.h"

static void check_uninitialised(const conform_trial *trial) {
    twins_expect_same(trial, &busy_scenario, VARY_STACK | VARY_HEAP);
}

static void check_processes(const conform_trial *trial) {
    twins_expect_same(trial, &busy_scenario, VARY_ADDRESSES);
}

static void check_statics(const conform_trial *trial) {
    twins_expect_same(trial, &busy_scenario, VARY_STATICS);
}

static void check_undeclared(const conform_trial *trial) {
    twins_expect_same(trial, &busy_scenario, VARY_GAPS_WITH_JUNK);
    twins_expect_same(trial, &busy_scenario, VARY_GAPS_WITH_ZEROS);
}

static void check_resume(const conform_trial *trial) {
    twins_expect_same(trial, &busy_scenario, VARY_BY_LOADING);
    twins_expect_same(trial, &busy_scenario, VARY_BY_ROLLING_BACK);
}

const conform_check determinism_checks[] = {
    {"entity.uninitialised", "No memory that was never written reaches the state.",
     "Initialise every local variable, and clear what comes from malloc.", ASPECT_ENTITIES,
     CADRE_NAMES("entity.imports", "entity.instructions", "entity.random_values", "entity.bounds",
                 "table.rows"),
     .run = check_uninitialised},
    {"entity.processes", "The same seed and input give the same state in every process.",
     "Let no address, process id or clock reach the state or decide an order.", ASPECT_ENTITIES,
     CADRE_NAMES("entity.uninitialised"), .run = check_processes},
    {"entity.statics", "No static variable carries anything from one tick to the next.",
     "Move it into an entity's fields, or a table.", ASPECT_ENTITIES,
     CADRE_NAMES("entity.processes"), .run = check_statics},
    {"entity.undeclared", "Only what a field table declares has any effect.",
     "Declare the member that is missing from the table.", ASPECT_ENTITIES,
     CADRE_NAMES("entity.processes"), .run = check_undeclared},
    {"entity.resume", "A world that is saved and loaded, or rolled back, goes on as it would have.",
     "Move what the plugin remembers from its context into an entity's fields, or a table.",
     ASPECT_ENTITIES, CADRE_NAMES("entity.statics", "entity.undeclared"), .run = check_resume},
    {0},
};

// Endurance

enum {
    QUIET_TICKS = 200, ///< After as many with messages.
    TICKS_BETWEEN_NEWCOMERS = 50,
    MOST_LIVING = 48,
    MOST_EVER = 2000,
};

/// Only those that came later, so that the first grow old.
static void cull_newcomers(fixture *self, cadre_random *random, uint32_t odds) {
    const cadre_tick *editor = cadre_world_editor(self->world);
    for (uint32_t type = 0; cadre_world_type(self->world, type); type++) {
        const cadre_table *table = cadre_world_table(self->world, type);
        const cadre_identity *identities = table->columns[CADRE_COLUMN_IDENTITY].rows;
        for (uint32_t row = 0; row < table->count; row++) {
            if (identities[row].spawn_tick && cadre_random_below(random, odds) == 0) {
                cadre_destroy(editor, cadre_table_id(table, row));
            }
        }
    }
}

static void add_newcomers(fixture *self, cadre_random *random) {
    cadre_error error;
    for (uint32_t type = 0; population_next_type(self, &type); type++) {
        new_entity entity = population_prepare(self, type, random);
        conform_require(population_add(self, &entity, &error), &error);
    }
}

/// It begins with a quiet spell, since messages often kill.
static void tick_of_a_long_game(fixture *self) {
    uint64_t tick = cadre_world_header_of(self->world)->tick;
    uint32_t living = cadre_world_entity_count(self->world);
    cadre_random random = fixture_random(self, "endurance", tick);
    if (tick % TICKS_BETWEEN_NEWCOMERS == TICKS_BETWEEN_NEWCOMERS - 1 || living > MOST_EVER) {
        cull_newcomers(self, &random, living > MOST_LIVING ? 2 : 8);
        add_newcomers(self, &random);
    }
    if (tick / QUIET_TICKS % 2) {
        entity_sample among = population_sample(self);
        random_play_send_messages(self, &among);
    }
    random_play_ticks(self, 1);
    // Given so long, an odd value may well grow to infinity, which is the same on every machine.
    cadre_error error;
    if (tick % 16 == 0 && !cadre_world_check_finite(self->world, &error) &&
        strstr(error.message, "NaN")) {
        random_play_expect_finite(self);
    }
}

static void check_endurance(const conform_trial *trial) {
    static const scenario long_game = {fixture_open,    random_play_begin_busy, tick_of_a_long_game,
                                       MOST_TWIN_TICKS, .interruptions = 6,     .seconds = 0.3};
    twins_expect_same(trial, &long_game,
                      VARY_STACK | VARY_HEAP | VARY_ADDRESSES | VARY_STATICS | VARY_GAPS_WITH_JUNK |
                          VARY_BY_LOADING | VARY_BY_ROLLING_BACK);
}

const conform_check endurance_checks[] = {
    {"entity.endurance", "A plugin runs, and repeats itself, for many minutes of play.",
     "Look for what grows or counts without a limit, or happens only late.", ASPECT_ENTITIES,
     CADRE_NAMES("entity.resume", "plugin.two_worlds", "entity.stale_ids", "entity.finite"),
     .run = check_endurance},
    {0},
};
