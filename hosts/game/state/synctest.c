// Runs each tick twice, and works out why the two runs differ.
//
// The first run has the plugins as the last tick left them, and junk in every byte that is not
// state. The second is as after a load: the plugins are told of a restore, and those bytes are 0.
#include <game/fields.h>
#include <game/synctest.h>

#include <inttypes.h>
#include <time.h>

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

/// Fills padding, unused list items and the ends of texts.
static bool fill_unused(cadre_synctest *self, uint8_t filler, cadre_error *error) {
    for (uint32_t i = 0; cadre_world_type(world_of(self), i); i++) {
        const cadre_table *table = cadre_world_table(world_of(self), i);
        const cadre_column *states = &table->columns[CADRE_COLUMN_STATE];
        size_t size = states->layout->size;
        cadre_bytes_clear(&self->record);
        uint8_t *copy = cadre_bytes_extend(&self->record, size);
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

/// Never 0. It changes from tick to tick, since a forgotten member may matter at only one value.
static uint8_t junk_for(uint64_t tick) {
    return (uint8_t)(255 - tick * 97 % 255);
}

/// A clock that counts whole seconds reads the same in two runs unless a second ends between them.
static void wait_for_the_next_second(void) {
    time_t start = time(NULL);
    while (time(NULL) == start) {
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    }
}

static bool run_again(cadre_synctest *self, uint8_t filler, const cadre_input *inputs,
                      uint64_t *hash, cadre_error *error) {
    bool ran = cadre_world_restore(world_of(self), &self->before, error) &&
               fill_unused(self, filler, error) &&
               cadre_world_update(world_of(self), inputs, error);
    *hash = cadre_world_hash(world_of(self));
    return ran;
}

static bool compare_runs(cadre_synctest *self, cadre_error *error) {
    cadre_image *second = cadre_image_capture(self->game, error);
    bool restored = second && cadre_world_restore(world_of(self), &self->after, error);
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

/// More runs, each with one thing changed, tell the causes apart.
static bool diagnose(cadre_synctest *self, const cadre_input *inputs, const uint64_t hashes[2],
                     cadre_error *error) {
    uint64_t tick = cadre_world_header_of(world_of(self))->tick;
    uint64_t with_junk;
    uint64_t without;
    if (!compare_runs(self, error) ||
        !run_again(self, junk_for(tick - 1), inputs, &with_junk, error) ||
        !run_again(self, 0, inputs, &without, error)) {
        return false;
    }
    const char *cause =
        "a plugin keeps state outside its fields, in a static or in its context, or it reads the "
        "clock or calls rand";
    if (with_junk == hashes[0] && without == hashes[1]) {
        cause = "a plugin reads bytes that are not state: a member that its field table leaves "
                "out, padding, or a list's items past its count";
    }
    return fail_at(self, tick, cause, error);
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

/// An infinity is the same on every processor, but the sign and payload of a NaN are not.
static bool check_for_nans(cadre_synctest *self, cadre_error *error) {
    const cadre_host *host = cadre_registry_host(cadre_game_registry(self->game));
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_world_table(world_of(self), i)); i++) {
        for (uint32_t k = 0; k < table->column_count; k++) {
            for (uint32_t row = 0; row < table->count; row++) {
                void *record = (void *)cadre_table_cell(table, k, row);
                if (cadre_record_visit(table->columns[k].layout, record, is_not_nan, record,
                                       error)) {
                    continue;
                }
                cadre_error cause;
                cadre_fail(&cause, "%s: %s", cadre_table_label(table, row, host).text,
                           error->message);
                return fail_at(self, cadre_world_header_of(world_of(self))->tick, cause.message,
                               error);
            }
        }
    }
    return true;
}

static bool update(cadre_driver *driver, cadre_play *play, const cadre_input *inputs,
                   cadre_error *error) {
    cadre_synctest *self = driver->self;
    cadre_world *world = world_of(self);
    if (!cadre_world_snapshot(world, &self->before, error) ||
        !fill_unused(self, junk_for(cadre_world_header_of(world)->tick), error) ||
        !cadre_world_update(world, inputs, error) ||
        !cadre_world_snapshot(world, &self->after, error)) {
        return false;
    }
    uint64_t hashes[2] = {cadre_world_hash(world)};
    if (!self->has_waited) {
        wait_for_the_next_second();
        self->has_waited = true;
    }
    if (!cadre_world_restore(world, &self->before, error) || !fill_unused(self, 0, error) ||
        !cadre_driver_update_below(driver, play, inputs, error)) {
        return false;
    }
    hashes[1] = cadre_world_hash(world);
    return hashes[0] == hashes[1] ? check_for_nans(self, error)
                                  : diagnose(self, inputs, hashes, error);
}

void cadre_synctest_start(cadre_synctest *test, cadre_play *play) {
    *test = (cadre_synctest){
        .driver = {.self = test, .no_early_think = true, .update = update},
        .game = cadre_play_game(play),
    };
    cadre_play_add_driver(play, &test->driver);
}

void cadre_synctest_close(cadre_synctest *test) {
    if (test->game) {
        // Not cadre_snapshot_free, since a failed reload may have left no world.
        const cadre_host *host = cadre_registry_host(cadre_game_registry(test->game));
        cadre_free(host, test->before.bytes);
        cadre_free(host, test->after.bytes);
        cadre_bytes_free(&test->record);
        test->game = NULL;
    }
}
