// Whether entity types stand up to all that a game file, a message or a player may give them.
#include "declarations.h"
#include "random_play.h"

#include "text/fields.h"
#include <cadre/stage.h>
#include <kernel/extension.h>
#include <os/pages.h>

#include <inttypes.h>

enum {
    GROUP_SIZE = 32, ///< Odd entities that live at once.
    GROUP_TICKS = 6,
    MESSAGE_TICKS = 60,
};

/// Looks at the world after each tick; null for a check that asks only for survival.
typedef void inspection(const fixture *self);

static void play(fixture *self, uint32_t ticks, inspection *inspect) {
    while (ticks--) {
        random_play_ticks(self, 1);
        if (inspect) {
            inspect(self);
        }
    }
}

/// Some of a message's numbers, as in "amount = -1000".
static cadre_error describe_payload(const hooked_call *call) {
    cadre_error words = {""};
    cadre_field field;
    for (uint32_t i = 0; declared_field(call->handler->message, i, &field); i++) {
        if (cadre_kind_is_number(field.kind) && !field.capacity) {
            const char *number = (const char *)call->message->payload + field.offset;
            cadre_fail(&words, "%s%s%s = %Lg", words.message, *words.message ? ", " : " with ",
                       field.name, cadre_number_get(field.kind, number));
        }
    }
    return words;
}

/// Makes a call for each entity, so that a crash or a hang can name the value that caused it.
static void name_each_entity(const hooked_call *call) {
    if (!call->function) {
        conform_doing("it had a message%s", describe_payload(call).message);
        hook_pass_on(call, call->batch, NULL);
        return;
    }
    const cadre_host *host = cadre_registry_host(cadre_world_registry(cadre_world_of(call->tick)));
    for (uint32_t i = 0; i < call->batch->count; i++) {
        cadre_batch one = hook_part_of(call, i, 1);
        const char *name = host->spell(host, one.identities->name);
        conform_doing("making tick %" PRIu64 "%s%s", call->tick->number,
                      name ? " for an entity with " : "", name ? name : "");
        hook_pass_on(call, &one, NULL);
    }
}

static void open_settled(fixture *self, const conform_trial *trial, uint32_t copies,
                         inspection *inspect) {
    cadre_error error;
    fixture_open(self, trial, (fixture_options){.hook = name_each_entity});
    self->observer = inspect == random_play_expect_finite ? random_play_suspect_numbers : NULL;
    conform_require(population_fill(self, copies, &error), &error);
}

// Defaults

static bool is_allowed(void *record, const cadre_field *field, size_t offset, cadre_error *error) {
    uint32_t components = cadre_kind_components(field->kind);
    uint32_t numbers = cadre_kind_is_number(field->kind) ? 1 : components;
    for (size_t i = 0; i < numbers; i++) {
        long double value = cadre_number_get(components ? CADRE_KIND_F32 : field->kind,
                                             (const char *)record + offset + i * sizeof(float));
        const cadre_enumerator *named = field->enumerators;
        while (named && named->name && (long double)named->value != value) {
            named++;
        }
        if (named && !named->name) {
            return cadre_fail(error, "it starts as %Lg, which none of its enumerators is", value);
        }
        if (field->min < field->max &&
            ((float)value < (float)field->min || (float)value > (float)field->max)) {
            return cadre_fail(error, "it starts as %Lg, outside its range of %g to %g", value,
                              field->min, field->max);
        }
    }
    return true;
}

static void check_defaults(const conform_trial *trial) {
    fixture self;
    cadre_error error;
    open_settled(&self, trial, 2, random_play_expect_finite);
    for (uint32_t type = 0; population_next_type(&self, &type); type++) {
        const cadre_layout *layout = cadre_world_type(self.world, type)->state;
        void *initial = conform_allocate(1, layout->size);
        if (!cadre_layout_initialise(self.host, layout, initial, &error) ||
            !cadre_record_visit(layout, initial, is_allowed, initial, &error)) {
            conform_fail("%s.%s", layout->name, error.message);
        }
    }
    random_play_expect_finite(&self);
    play(&self, 10 * CADRE_DEFAULT_TICK_RATE, random_play_expect_finite);
}

// Random values

/// Odd entities come in groups, each of which starts from the same world.
typedef struct parade {
    fixture fixture;
    inspection *inspect;
    cadre_snapshot start;
    entity_sample among;
    value_source source;
    uint32_t members;
} parade;

static void end_group(parade *self) {
    cadre_error error;
    play(&self->fixture, GROUP_TICKS, self->inspect);
    conform_require(cadre_world_restore(self->fixture.world, &self->start, &error) &&
                        fixture_show(&self->fixture, CADRE_SYNC_JUMP, NULL, &error),
                    &error);
    self->members = 0;
}

static void count_member(parade *self) {
    if (++self->members == GROUP_SIZE ||
        cadre_world_entity_count(self->fixture.world) > MOST_ENTITIES / 4) {
        end_group(self);
    }
}

/// First each field alone, so that a failure can name the value, and then all of them together.
static void try_values_of(parade *self, uint32_t type) {
    const cadre_layout *layout = cadre_world_type(self->fixture.world, type)->state;
    cadre_error error;
    leaf_field leaf;
    for (uint32_t i = 0; (leaf = leaf_field_at(layout, i)).field; i++) {
        for (value_kind kind = 0; kind < VALUE_KIND_COUNT; kind++) {
            conform_require(
                population_add_odd_one(&self->fixture, type, leaf, kind, &self->source, &error),
                &error);
            count_member(self);
        }
    }
    end_group(self);
    for (uint32_t i = 0; i < GROUP_SIZE; i++) {
        new_entity entity = population_prepare(&self->fixture, type, &self->source.random);
        random_record(&self->source, layout, entity.state);
        entity.prefab.transform.rotation = random_rotation(&self->source.random);
        entity.prefab.transform.scale = random_point(&self->source.random, 0.25f, 4);
        snprintf(entity.name.text, sizeof entity.name.text, "every field random");
        conform_require(population_add(&self->fixture, &entity, &error), &error);
        count_member(self);
    }
    if (self->members) {
        end_group(self);
    }
}

static void try_values(const conform_trial *trial, inspection *inspect) {
    parade self = {.inspect = inspect};
    cadre_error error;
    open_settled(&self.fixture, trial, 1, inspect);
    self.among = population_sample(&self.fixture);
    self.source = population_source(&self.among, fixture_random(&self.fixture, "values", 0));
    conform_require(cadre_world_snapshot(self.fixture.world, &self.start, &error), &error);
    for (uint32_t type = 0; population_next_type(&self.fixture, &type); type++) {
        try_values_of(&self, type);
    }
    cadre_snapshot_free(&self.start);
    fixture_close(&self.fixture);
}

static void check_random_values(const conform_trial *trial) {
    try_values(trial, NULL);
}

// Random messages

/// Messages often kill, so newcomers keep arriving.
static void add_newcomers(fixture *self, const entity_sample *among, uint32_t tick,
                          bool with_references) {
    value_source source = population_source(among, fixture_random(self, "newcomers", tick));
    for (uint32_t type = 0; tick % 5 == 0 && population_next_type(self, &type); type++) {
        new_entity entity = population_prepare(self, type, &source.random);
        cadre_error error;
        if (with_references) {
            random_references(&source, entity.layout, entity.state);
        }
        conform_require(population_add(self, &entity, &error), &error);
    }
}

static void try_messages(const conform_trial *trial, inspection *inspect) {
    fixture self;
    open_settled(&self, trial, 8, inspect);
    for (uint32_t tick = 0; tick < MESSAGE_TICKS; tick++) {
        entity_sample among = population_sample(&self);
        add_newcomers(&self, &among, tick, false);
        random_play_send_messages(&self, &among);
        play(&self, 1, inspect);
    }
    fixture_close(&self);
}

static void check_random_messages(const conform_trial *trial) {
    try_messages(trial, NULL);
}

static void check_finite(const conform_trial *trial) {
    try_values(trial, random_play_expect_finite);
    try_messages(trial, random_play_expect_finite);
}

// Pointers

enum {
    /// A number may look like an address by chance, but not again and again.
    POINTER_SIGHTINGS = 5
};

static bool is_no_pointer(void *record, const cadre_field *field, size_t offset,
                          cadre_error *error) {
    uint64_t value = 0;
    if (field->kind == CADRE_KIND_U64 || field->kind == CADRE_KIND_I64) {
        memcpy(&value, (const char *)record + offset, sizeof value);
    }
    bool is_address = value >> 45 && !(value >> 48) && cadre_pages_exist_at(value);
    return !is_address || cadre_fail(error, "it holds an address");
}

static bool has_no_pointers(const fixture *self, cadre_error *error) {
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_world_table(self->world, i)); i++) {
        uint32_t column = table->column_count - 1;
        bool is_watched = table->module == self->module || dummy_is_carrier(table->name);
        for (uint32_t row = 0; is_watched && row < table->count; row++) {
            void *record = cadre_cell(table, column, row);
            if (!cadre_record_visit(table->columns[column].layout, record, is_no_pointer, record,
                                    error)) {
                return cadre_fail(error, "%s.%s", table->name, error->message);
            }
        }
    }
    return true;
}

static void suspect_pointers(fixture *self, void *user, bool begins) {
    (void)user;
    cadre_error error;
    if (!begins && cadre_world_entity_count(self->world) < 200 && !has_no_pointers(self, &error)) {
        conform_suspect(error.message, NULL);
    }
}

static void check_pointers(const conform_trial *trial) {
    fixture self;
    cadre_error error;
    fixture_open(&self, trial, (fixture_options){.server = true});
    self.observer = suspect_pointers;
    conform_require(population_fill(&self, 3, &error), &error);
    for (uint32_t tick = 0, sightings = 0; tick < 20; tick++) {
        play(&self, 1, NULL);
        if (!has_no_pointers(&self, &error) && ++sightings == POINTER_SIGHTINGS) {
            conform_fail("%s", error.message);
        }
    }
}

// Stale ids

/// The ids are those of the start. More and more of them are dead, or have a new entity in their
/// place, and some never were an entity's.
static void check_stale_ids(const conform_trial *trial) {
    fixture self;
    open_settled(&self, trial, 8, NULL);
    entity_sample known = population_sample(&self);
    const cadre_entity impossible[] = {{UINT32_MAX, 1}, {CADRE_MAX_ENTITIES - 1, 1}, {0, 1u << 31}};
    for (uint32_t i = 0; i < CADRE_COUNT(impossible); i++) {
        known.ids[known.count < CADRE_COUNT(known.ids) ? known.count++ : i] = impossible[i];
    }
    cadre_random random = fixture_random(&self, "stale", 0);
    for (uint32_t tick = 0; tick < MESSAGE_TICKS; tick++) {
        add_newcomers(&self, &known, 5 * tick, true);
        random_play_send_messages(&self, &known);
        population_cull(&self, &random, 10);
        random_play_ticks(&self, 1);
    }
}

const conform_check entity_checks[] = {
    {"entity.defaults",
     "Initial values are within their fields' ranges, and an entity that has no others runs.",
     "Give the field an .initial that works, or refuse the entity in `spawn` with cadre_reject.",
     ASPECT_ENTITIES, CADRE_NAMES("plugin.runs"), .provokes = true, .run = check_defaults},
    {"entity.pointers", "No field holds an address.",
     "An address means nothing in a save or on another machine. Keep the data itself in fields or "
     "a table, or keep an index or a name by which to find it.",
     ASPECT_ENTITIES, CADRE_NAMES("plugin.runs"), .run = check_pointers},
    {"entity.random_values", "A type survives any value that its field table allows.",
     "A game file or a save can set every field. Give the field a .min and .max, .enumerators or "
     ".refers_to, test it where it is used, or refuse the entity with cadre_reject.",
     ASPECT_ENTITIES, CADRE_NAMES("entity.pointers"), .provokes = true, .run = check_random_values},
    {"entity.random_messages",
     "A type survives any message or command that it handles, at any moment.",
     "Any plugin may send it anything, so test a payload's numbers and ids before using them.",
     ASPECT_ENTITIES, CADRE_NAMES("entity.pointers"), .provokes = true,
     .run = check_random_messages},
    {"entity.stale_ids", "Any id in a field or a message may be that of an entity that is gone.",
     "Test what cadre_look_up and cadre_state return, and never use an id's index on its own.",
     ASPECT_ENTITIES, CADRE_NAMES("entity.pointers"), .provokes = true, .run = check_stale_ids},
    {"entity.finite", "No allowed value or message leads to a NaN or an infinity in the state.",
     "Guard the division or the square root, or keep the cause out with a .min and .max.",
     ASPECT_ENTITIES,
     CADRE_NAMES("entity.defaults", "entity.random_values", "entity.random_messages"),
     .run = check_finite},
    {0},
};
