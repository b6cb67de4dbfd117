// Runs each tick three times, and works out why the runs differ.
//
// The first run has the plugins as the last tick left them, and junk in every byte that is not
// state. The second is as after a load: the plugins are told of a restore, and those bytes are 0.
// The third comes after a stretch of later ticks, as in a rollback. It finds what the second
// cannot: a static that only some ticks write, and a clock that counts whole seconds.
#include "text/fields.h"
#include "wiring/game_parts.h"
#include <game/synctest.h>
#include <os/library_memory.h>
#include <os/time.h>

#include <inttypes.h>
#include <time.h>
#include <xxhash.h>

#define LONGEST_STRETCH 250
#define FEWEST_RACING 2048
#define MOST_STRETCH_BYTES ((uint64_t)256 << 20)

typedef struct past_tick {
    cadre_snapshot before;
    cadre_input inputs[CADRE_MAX_PLAYERS];
    uint64_t hash; ///< After it.
    time_t second; ///< In which its second run ended.
} past_tick;

static past_tick *past_ticks(const cadre_synctest *self) {
    return (past_tick *)self->stretch.data;
}

static cadre_world *world_of(const cadre_synctest *self) {
    return cadre_game_world(self->game);
}

static void copy_declared(const cadre_layout *layout, const uint8_t *source, uint8_t *target) {
    for (uint32_t f = 0; f < layout->field_count; f++) {
        const cadre_field *field = &layout->fields[f];
        uint32_t length = cadre_field_length(field, source);
        cadre_field_set_length(field, target, length);
        for (uint32_t i = 0; i < length; i++) {
            size_t at = cadre_field_offset(field, i);
            size_t size = field->element_size;
            if (field->kind == CADRE_KIND_TEXT) {
                size = strnlen((const char *)source + at, size - 1) + 1;
            }
            if (field->layout) {
                copy_declared(field->layout, source + at, target + at);
            } else {
                memcpy(target + at, source + at, size);
            }
        }
    }
}

bool cadre_fill_unused(cadre_world *world, uint8_t filler, cadre_bytes *record,
                       cadre_error *error) {
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_world_table(world, i)); i++) {
        if (!table->module) {
            continue;
        }
        const cadre_column *states = &table->columns[table->column_count - 1];
        size_t size = states->layout->size;
        cadre_bytes_clear(record);
        uint8_t *copy = cadre_bytes_extend(record, size);
        if (!copy) {
            return cadre_fail(error, "out of memory");
        }
        for (uint32_t row = 0; size && row < table->count; row++) {
            uint8_t *state = (uint8_t *)states->rows + row * size;
            memcpy(copy, state, size);
            memset(state, filler, size);
            copy_declared(states->layout, copy, state);
        }
    }
    return true;
}

static bool fill_unused(cadre_synctest *self, uint8_t filler, cadre_error *error) {
    return cadre_fill_unused(world_of(self), filler, &self->record, error);
}

/// Never 0. It changes from tick to tick, since a forgotten member may matter at only one value.
static uint8_t junk_for(uint64_t tick) {
    return (uint8_t)(255 - tick * 97 % 255);
}

static bool run_again(cadre_synctest *self, const past_tick *tick, uint8_t filler, uint64_t *hash,
                      cadre_error *error) {
    bool ran = cadre_world_restore(world_of(self), &tick->before, error) &&
               fill_unused(self, filler, error) &&
               cadre_world_update(world_of(self), tick->inputs, error);
    *hash = cadre_world_hash(world_of(self));
    return ran;
}

/// A restore skips the pages that the kernel has seen no write to, unless their table is empty.
static bool restore_every_page(cadre_world *world, const cadre_snapshot *snapshot,
                               cadre_error *error) {
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_world_table(world, i)); i++) {
        if (cadre_table_is_keyed(table) && !cadre_world_reset_table(world, i, 0, error)) {
            return false;
        }
    }
    return cadre_world_restore(world, snapshot, error);
}

/// Compares the world with how an earlier run of the same tick left it.
static bool compare_runs(cadre_synctest *self, const cadre_snapshot *earlier, cadre_error *error) {
    cadre_image *second = cadre_image_capture(self->game, error);
    bool restored = second && restore_every_page(world_of(self), earlier, error);
    cadre_image *first = restored ? cadre_image_capture(self->game, error) : NULL;
    bool compared = first && cadre_image_compare(first, second, CADRE_COMPARE_ALL_FIELDS,
                                                 &self->divergence.comparison, error);
    cadre_image_free(first);
    cadre_image_free(second);
    return compared;
}

static bool fail_at(cadre_synctest *self, uint64_t tick, const char *cause, cadre_error *error) {
    cadre_divergence *divergence = &self->divergence;
    divergence->found = true;
    divergence->earliest_tick = divergence->tick = divergence->compared_tick = tick;
    cadre_fail(&divergence->cause, "%s", cause);
    return cadre_fail(error, "tick %" PRIu64 " fails the sync test: %s", tick, cause);
}

/// The table of the first difference; null if that is in one of the kernel's own.
static const cadre_table *differing_table(const cadre_synctest *self) {
    const cadre_comparison *comparison = &self->divergence.comparison;
    const char *owner = comparison->count ? comparison->items[0].owner.text : "";
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_world_table(world_of(self), i)); i++) {
        size_t length = strlen(table->name);
        if (table->module && strncmp(owner, table->name, length) == 0 && owner[length] == ' ') {
            return table;
        }
    }
    return NULL;
}

/// A message may have carried the difference from another plugin, so `cadre conform` is the judge.
static bool blame(cadre_synctest *self, uint64_t tick, const cadre_module *module,
                  const char *fault, cadre_error *error) {
    const cadre_table *table = differing_table(self);
    module = module ? module : table ? table->module : NULL;
    cadre_error cause;
    if (module && module->path) {
        cadre_fail(&cause, "the plugin %s %s; `cadre conform %s` looks for the line",
                   module->library.plugin.name, fault, module->library.plugin.name);
    } else {
        cadre_fail(&cause, "a plugin %s", fault);
    }
    return fail_at(self, tick, cause.message, error);
}

static uint64_t hash_statics(cadre_synctest *self, const cadre_module *module) {
    if (!module->path) {
        return 0;
    }
    cadre_library_memory memory = cadre_library_memory_of(&module->library.object);
    cadre_bytes_clear(&self->record);
    uint8_t *copy = cadre_bytes_extend(&self->record, memory.statics_size);
    if (!copy) {
        return 0;
    }
    cadre_library_copy(copy, memory.statics, memory.statics_size);
    return XXH3_64bits(copy, memory.statics_size);
}

static bool changes_statics(cadre_synctest *self, const past_tick *tick,
                            const cadre_module *module) {
    cadre_error ignored;
    uint64_t before = hash_statics(self, module), hash;
    return run_again(self, tick, 0, &hash, &ignored) && hash_statics(self, module) != before;
}

/// Runs the tick once more for each plugin, to find one whose static variables change in it.
static const cadre_module *find_changing_statics(cadre_synctest *self, const past_tick *tick) {
    const cadre_module *module;
    for (uint32_t i = 0; (module = cadre_registry_module(cadre_game_registry(self->game), i));
         i++) {
        if (changes_statics(self, tick, module)) {
            return module;
        }
    }
    return NULL;
}

/// Only a type with more entities than one thread takes at a time can race with itself.
static bool may_race(const cadre_synctest *self, const cadre_table *table) {
    const cadre_type_info *type;
    for (uint32_t i = 0; (type = cadre_world_type(world_of(self), i)); i++) {
        if (cadre_world_table(world_of(self), i) == table) {
            return type->vtable->parallel && table->count > FEWEST_RACING &&
                   cadre_game_host(self->game)->thread_count > 1;
        }
    }
    return false;
}

static bool blame_hidden_state(cadre_synctest *self, const past_tick *tick, uint64_t number,
                               cadre_error *error) {
    const cadre_table *table = differing_table(self);
    const cadre_module *with_statics = table && changes_statics(self, tick, table->module)
                                           ? table->module
                                           : find_changing_statics(self, tick);
    if (with_statics && (!table || with_statics == table->module)) {
        return blame(self, number, with_statics, "keeps state in a static variable", error);
    }
    if (may_race(self, table)) {
        return blame(self, number, NULL,
                     "has a parallel update whose threads race: it reads other entities of its "
                     "type, or writes to its context",
                     error);
    }
    // Another plugin's statics may have carried the difference, or be a profiler's counters.
    cadre_error fault;
    cadre_fail(&fault,
               "keeps state outside its fields, in its context or a static, or it reads the "
               "clock, rand or a variable that was never set%s%s",
               with_statics ? ", or it depends on the changing statics of the plugin " : "",
               with_statics ? with_statics->library.plugin.name : "");
    return blame(self, number, NULL, fault.message, error);
}

/// More runs, each with one thing changed, tell the causes apart.
static bool diagnose(cadre_synctest *self, const past_tick *tick, uint64_t first_hash,
                     cadre_error *error) {
    uint64_t number = cadre_world_header_of(world_of(self))->tick;
    uint64_t with_junk;
    uint64_t without;
    uint64_t still_without;
    if (!compare_runs(self, &self->after, error) ||
        !run_again(self, tick, junk_for(number - 1), &with_junk, error) ||
        !run_again(self, tick, 0, &without, error) ||
        !run_again(self, tick, 0, &still_without, error)) {
        return false;
    }
    if (with_junk == first_hash && without == tick->hash && still_without == tick->hash) {
        return blame(self, number, NULL,
                     "reads bytes that are not state: a member that its field table leaves out, "
                     "padding, or a list's items past its count",
                     error);
    }
    return blame_hidden_state(self, tick, number, error);
}

static bool has_keyed_rows(const cadre_world *world) {
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_world_table(world, i)); i++) {
        if (cadre_table_is_keyed(table) && table->count > 0) {
            return true;
        }
    }
    return false;
}

/// The world's hash and its snapshots miss such a write, so the rows are hashed afresh.
static bool check_for_unseen_writes(cadre_synctest *self, cadre_error *error) {
    if (!has_keyed_rows(world_of(self))) {
        return true;
    }
    cadre_image *image = cadre_image_capture(self->game, error);
    if (!image) {
        return false;
    }
    uint64_t hash = 0;
    for (uint32_t i = 0; cadre_image_table(image, i); i++) {
        hash = cadre_table_hash(cadre_image_table(image, i), hash);
    }
    bool all_were_seen = hash == cadre_image_hash(image);
    uint64_t tick = cadre_image_tick(image);
    cadre_image_free(image);
    if (all_were_seen) {
        return true;
    }
    return compare_runs(self, &self->after, error) &&
           blame(self, tick, NULL, "writes to a row that it did not get from put", error);
}

static bool is_not_nan(void *record, const cadre_field *field, size_t offset, cadre_error *error) {
    uint32_t components = cadre_kind_components(field->kind);
    for (size_t i = 0; i == 0 || i < components; i++) {
        const uint8_t *number = (const uint8_t *)record + offset + i * sizeof(float);
        if (isnan(cadre_number_get(components ? CADRE_KIND_F32 : field->kind, number))) {
            return cadre_fail(error, "not a number (NaN)");
        }
    }
    return true;
}

/// Filling the unused bytes would hide this, by cutting the count back.
static bool has_sound_lists(const cadre_layout *layout, const uint8_t *record, cadre_error *error) {
    for (uint32_t j = 0; j < layout->field_count; j++) {
        const cadre_field *field = &layout->fields[j];
        uint32_t length = cadre_field_length(field, record), count = length;
        if (field->items_offset) {
            memcpy(&count, record + field->offset, sizeof count);
        }
        if (count != length) {
            return cadre_fail(error, "%s: the list has a count of %u, and room for %u", field->name,
                              count, field->capacity);
        }
        for (uint32_t i = 0; field->layout && i < length; i++) {
            if (!has_sound_lists(field->layout, record + cadre_field_offset(field, i), error)) {
                return cadre_fail(error, "%s.%s", field->name, error->message);
            }
        }
    }
    return true;
}

static bool fail_for_row(cadre_synctest *self, const cadre_table *table, uint32_t row,
                         cadre_error *error) {
    cadre_error cause;
    cadre_fail(&cause, "%s: %s", cadre_table_label(table, row, cadre_game_host(self->game)).text,
               error->message);
    if (table->module) {
        cadre_fail(&cause, "%s, in the plugin %s", cause.message,
                   table->module->library.plugin.name);
    }
    return fail_at(self, cadre_world_header_of(world_of(self))->tick, cause.message, error);
}

/// An infinity is the same on every processor, but the sign and payload of a NaN are not.
static bool check_values(cadre_synctest *self, cadre_error *error) {
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_world_table(world_of(self), i)); i++) {
        for (uint32_t k = 0; k < table->column_count; k++) {
            const cadre_layout *layout = table->columns[k].layout;
            for (uint32_t row = 0; row < table->count; row++) {
                void *record = (void *)cadre_table_cell(table, k, row);
                if (!has_sound_lists(layout, record, error) ||
                    !cadre_record_visit(layout, record, is_not_nan, record, error)) {
                    return fail_for_row(self, table, row, error);
                }
            }
        }
    }
    return true;
}

// The stretch

static void forget_stretch(cadre_synctest *self) {
    self->stretch_length = 0;
    self->stretch_bytes = 0;
}

/// A driver above may have rolled the world back, or edited it.
static void check_continuity(cadre_synctest *self) {
    uint32_t length = self->stretch_length;
    if (length > 0 && past_ticks(self)[length - 1].hash != cadre_world_hash(world_of(self))) {
        forget_stretch(self);
    }
}

/// The first is one tick long, so that a plugin that always reads the clock is found at once.
static bool stretch_is_full(const cadre_synctest *self) {
    return self->stretch_length >= (self->has_revisited ? LONGEST_STRETCH : 1) ||
           self->stretch_bytes >= MOST_STRETCH_BYTES;
}

/// `earlier` is how its first runs left the world.
static bool revisit(cadre_synctest *self, const past_tick *tick, const cadre_snapshot *earlier,
                    cadre_error *error) {
    while (time(NULL) == tick->second) {
        cadre_sleep_until(cadre_time_ns() + CADRE_NS_PER_SECOND / 200);
    }
    uint64_t hash;
    if (!run_again(self, tick, 0, &hash, error)) {
        return false;
    }
    uint64_t number = cadre_world_header_of(world_of(self))->tick;
    return hash == tick->hash ||
           (compare_runs(self, earlier, error) && blame_hidden_state(self, tick, number, error));
}

/// Even a failure leaves the world as it was, which is where a recorder takes it to be.
static bool revisit_stretch(cadre_synctest *self, cadre_error *error) {
    const past_tick *ticks = past_ticks(self);
    uint32_t length = self->stretch_length;
    forget_stretch(self);
    self->has_revisited = true;
    if (!cadre_world_snapshot(world_of(self), &self->after, error)) {
        return false;
    }
    bool same = true;
    for (uint32_t i = 0; same && i < length; i++) {
        same =
            revisit(self, &ticks[i], i + 1 < length ? &ticks[i + 1].before : &self->after, error);
    }
    cadre_error later;
    return cadre_world_restore(world_of(self), &self->after, same ? error : &later) && same;
}

/// Its place in the stretch keeps its snapshot's memory for the next. Null on failure.
static past_tick *remember(cadre_synctest *self, const cadre_input *inputs, cadre_error *error) {
    if (self->stretch_length == self->stretch.size / sizeof(past_tick)) {
        cadre_put(&self->stretch, &(past_tick){0}, sizeof(past_tick));
    }
    if (!cadre_bytes_are_sound(&self->stretch, error)) {
        return NULL;
    }
    past_tick *tick = &past_ticks(self)[self->stretch_length];
    memcpy(tick->inputs, inputs, sizeof tick->inputs);
    if (!cadre_world_snapshot(world_of(self), &tick->before, error)) {
        return NULL;
    }
    const cadre_snapshot *previous = self->stretch_length++ > 0 ? &tick[-1].before : NULL;
    self->stretch_bytes += cadre_snapshot_bytes(&tick->before, previous);
    return tick;
}

// The driver

static bool run_twice(cadre_synctest *self, cadre_play *play, past_tick *tick, cadre_error *error) {
    cadre_world *world = world_of(self);
    if (!fill_unused(self, junk_for(cadre_world_header_of(world)->tick), error) ||
        !cadre_world_update(world, tick->inputs, error) ||
        !cadre_world_snapshot(world, &self->after, error) ||
        !check_for_unseen_writes(self, error)) {
        return false;
    }
    uint64_t first_hash = cadre_world_hash(world);
    if (!cadre_world_restore(world, &tick->before, error) || !fill_unused(self, 0, error) ||
        !cadre_driver_update_below(&self->driver, play, tick->inputs, error)) {
        return false;
    }
    tick->hash = cadre_world_hash(world);
    tick->second = time(NULL);
    return first_hash == tick->hash ? check_values(self, error)
                                    : diagnose(self, tick, first_hash, error);
}

static bool update(cadre_driver *driver, cadre_play *play, const cadre_input *inputs,
                   cadre_error *error) {
    cadre_synctest *self = driver->self;
    check_continuity(self);
    if (stretch_is_full(self) && !revisit_stretch(self, error)) {
        return false;
    }
    past_tick *tick = remember(self, inputs, error);
    return tick && run_twice(self, play, tick, error);
}

/// The snapshots may be of a world that is gone.
static void hear_jump(cadre_driver *driver, cadre_play *play) {
    (void)play;
    forget_stretch(driver->self);
}

void cadre_synctest_start(cadre_synctest *test, cadre_play *play) {
    *test = (cadre_synctest){
        .driver = {.self = test, .no_early_think = true, .update = update, .jumped = hear_jump},
        .game = cadre_play_game(play),
    };
    cadre_play_add_driver(play, &test->driver);
}

bool cadre_synctest_finish(cadre_synctest *test, cadre_error *error) {
    check_continuity(test);
    return test->stretch_length == 0 || revisit_stretch(test, error);
}

void cadre_synctest_close(cadre_synctest *test) {
    if (test->game) {
        for (size_t i = 0; i < test->stretch.size / sizeof(past_tick); i++) {
            cadre_snapshot_free(&past_ticks(test)[i].before);
        }
        cadre_snapshot_free(&test->after);
        cadre_bytes_free(&test->stretch);
        cadre_bytes_free(&test->record);
        test->game = NULL;
    }
}
