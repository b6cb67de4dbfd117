// An AI in a fight: the game that the user names, or else Skirmish, or else among dummies.
#include "call_hook.h"
#include "declarations.h"
#include "twins.h"

#include "text/fields.h"

#include <inttypes.h>

#define MIND "mind"

enum {
    DUMMY_FIGHTERS = 8,
    /// Long enough for Skirmish's teams to meet.
    FIGHT_TICKS = 20 * CADRE_DEFAULT_TICK_RATE,
};

static void check_contract(const conform_trial *trial) {
    cadre_plugin plugin = conform_load(trial).plugin;
    cadre_entity_vtable mind;
    cadre_field field;
    if (!declared_type_named(&plugin, MIND, &mind)) {
        conform_fail("it has no entity type \"" MIND "\"");
    }
    for (uint32_t i = 0; declared_field(&mind.state, i, &field); i++) {
        if (strcmp(field.name, "body") == 0 && field.kind == CADRE_KIND_ENTITY && !field.capacity) {
            return;
        }
    }
    conform_fail("its " MIND " has no cadre_entity field `body`");
}

static void open_arena(fixture *self, const conform_trial *trial, fixture_options options) {
    cadre_error error;
    options.server = true;
    if (!trial->options->game) {
        options.game = "skirmish";
        if (fixture_try_to_open(self, trial, options, &error)) {
            return;
        }
        conform_note("it fought among dummies, since Skirmish does not open: %s", error.message);
        fixture_close(self);
        options.game = NULL;
    }
    fixture_open(self, trial, options);
}

static const cadre_table *minds_of(const fixture *self) {
    return cadre_world_table(self->world, population_type_named(self, MIND));
}

static void add_fighters(fixture *self) {
    cadre_error error;
    conform_require(population_fill(self, 0, &error), &error);
    if (!minds_of(self)->count) {
        conform_require(
            population_add_crowd(self, population_type_named(self, MIND), DUMMY_FIGHTERS, &error),
            &error);
    }
}

static void begin_fight(fixture *self, const conform_trial *trial, fixture_options options) {
    open_arena(self, trial, options);
    add_fighters(self);
}

// The same decisions

static void tick_plainly(fixture *self) {
    random_play_ticks(self, 1);
}

/// After a load the twin knows no past but the state, and it does its thinking on other frames.
static void check_repeatable(const conform_trial *trial) {
    static const scenario fight = {open_arena, add_fighters, tick_plainly, FIGHT_TICKS,
                                   .interruptions = 4};
    twins_expect_same(trial, &fight, VARY_BY_LOADING | VARY_HEAP);
}

// The budget

static struct {
    cadre_world_api kernels, counting;
    uint64_t rays;
} meter;

static uint32_t count_ray(const cadre_tick *tick, const cadre_query *query, const cadre_ray *ray,
                          cadre_hit *hits, uint32_t capacity) {
    meter.rays++;
    return meter.kernels.search_ray(tick, query, ray, hits, capacity);
}

/// A ray through the collision interface is seen too, since that searches for entities along it.
static void meter_call(const hooked_call *call) {
    const uint32_t *budget = call->tick->budget;
    if (!budget) {
        hook_pass_on(call, call->batch, NULL);
        return;
    }
    uint32_t granted = *budget;
    meter.rays = 0;
    hook_pass_on(call, call->batch, &meter.counting);
    if (*budget > granted) {
        conform_fail("the think of %s is given a budget of %u and leaves it at %u, so it has spent "
                     "what it did not have",
                     call->type->state.name, granted, *budget);
    }
    if (meter.rays > granted) {
        conform_fail("the think of %s casts %" PRIu64 " rays on a budget of %u",
                     call->type->state.name, meter.rays, granted);
    }
}

static void check_budget(const conform_trial *trial) {
    fixture self;
    begin_fight(&self, trial, (fixture_options){.hook = meter_call});
    meter.kernels = meter.counting = *cadre_world_editor(self.world)->api;
    meter.counting.search_ray = count_ray;
    random_play_ticks(&self, FIGHT_TICKS);
}

// Vanishing targets

typedef struct hunt {
    const cadre_tick *editor;
    const uint8_t *mind;
    cadre_name mind_type;
    bool found;
} hunt;

/// Ends the visit with the first that it destroys.
static bool destroy_target(void *user, const cadre_field *field, size_t offset,
                           cadre_error *error) {
    hunt *self = user;
    if (field->kind != CADRE_KIND_ENTITY || strcmp(field->name, "body") == 0) {
        return true;
    }
    cadre_entity target = *(const cadre_entity *)(self->mind + offset);
    cadre_name type = self->editor->api->type_of(self->editor, target);
    self->found = type.hash && type.hash != self->mind_type.hash;
    if (self->found) {
        cadre_destroy(self->editor, target);
    }
    return !self->found || cadre_fail(error, "found");
}

/// Returns whether any mind had one.
static bool destroy_a_target(fixture *self, cadre_random *random) {
    const cadre_table *minds = minds_of(self);
    hunt search = {cadre_world_editor(self->world), .mind_type = cadre_name_of(MIND)};
    uint32_t first = cadre_random_below(random, minds->count);
    for (uint32_t i = 0; i < minds->count && !search.found; i++) {
        cadre_error unused;
        search.mind = cadre_table_cell(minds, CADRE_COLUMN_STATE, (first + i) % minds->count);
        cadre_record_visit(minds->columns[CADRE_COLUMN_STATE].layout, search.mind, destroy_target,
                           &search, &unused);
    }
    return search.found;
}

/// Whatever a mind has in its fields may go, and in the end so does all else, bodies included.
static void check_vanishing(const conform_trial *trial) {
    fixture self;
    begin_fight(&self, trial, (fixture_options){0});
    cadre_random random = fixture_random(&self, "targets", 0);
    uint32_t destroyed = 0;
    for (uint32_t tick = 0; tick < FIGHT_TICKS && destroyed < DUMMY_FIGHTERS; tick++) {
        destroyed += tick % 5 == 4 && destroy_a_target(&self, &random);
        random_play_ticks(&self, 1);
        random_play_expect_finite(&self);
    }
    if (!destroyed) {
        conform_note("no mind had a target in its fields, so entities vanished at random");
    }
    for (uint32_t odds = 12; odds > 0; odds--) {
        population_cull(&self, &random, odds);
        random_play_ticks(&self, 2);
        random_play_expect_finite(&self);
    }
}

const conform_check ai_checks[] = {
    {"ai.contract", "An AI has an entity type \"mind\" with an entity field `body`.",
     "Declare them, as <cadre/ai.h> says: a game spawns a mind for each body that it should drive.",
     ASPECT_AI, CADRE_NAMES("entity.fields"), .run = check_contract},
    {"ai.repeatable", "From the same state an AI makes the same decisions, on whichever frames.",
     "Keep all that a mind remembers in its fields, take chances from cadre_random_for, and make a "
     "cache hit cost the same budget as a miss.",
     ASPECT_AI, CADRE_NAMES("ai.contract", "plugin.runs"), .run = check_repeatable},
    {"ai.budget", "`think` does no more than its budget of operations allows.",
     "Set the type's .think_budget, ask cadre_spend before each ray or search, and leave the rest "
     "to a later tick once it refuses.",
     ASPECT_AI, CADRE_NAMES("ai.contract", "plugin.runs"), .provokes = true, .run = check_budget},
    {"ai.vanishing", "A mind survives its target, or anything else that it knows of, vanishing.",
     "Test cadre_exists, or what cadre_look_up returns, each time that it uses a remembered id.",
     ASPECT_AI, CADRE_NAMES("ai.contract", "plugin.runs"), .provokes = true,
     .run = check_vanishing},
    {0},
};
