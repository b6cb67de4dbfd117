// Puts an image into a world whose plugins may have changed since it was captured.
#include "image_parts.h"
#include "migration.h"
#include "wiring/game_parts.h"

#include <stdlib.h>

/// How one of the world's tables is filled.
typedef struct table_plan {
    const cadre_table *source; ///< Null if it stays empty.
    migration columns[CADRE_COLUMN_COUNT];
} table_plan;

typedef struct restoration {
    const cadre_image *image;
    cadre_game *game;
    cadre_world *world;
    cadre_report *report;
    table_plan *plans; ///< For each of the world's tables.
    uint32_t plan_count;
} restoration;

/// The world's table of the same name and kind; null if it has none.
static const cadre_table *find_twin(const cadre_world *world, const cadre_table *source,
                                    uint32_t *index) {
    const cadre_table *table;
    for (*index = 0; (table = cadre_world_table(world, *index)); ++*index) {
        if (table->column_count == source->column_count && strcmp(table->name, source->name) == 0) {
            break;
        }
    }
    return table;
}

/// A plugin may give up a table, as it may a field. It may not give up a type.
static bool may_be_dropped(const restoration *self, uint32_t index, cadre_error *error) {
    const cadre_table *table = &self->image->tables[index];
    const char *plugin = self->image->plugins[index];
    bool loaded = cadre_registry_named(cadre_game_registry(self->game), plugin);
    if (cadre_table_is_keyed(table) && strncmp(table->name, "cadre.kept.", 11) == 0 &&
        cadre_layout_field(table->columns[1].layout, "spawned_as")) {
        return cadre_fail(error, "its kept levels have %u %s of the type %s, which this game lacks",
                          table->count, table->count == 1 ? "entity" : "entities",
                          table->name + 11);
    }
    if (cadre_table_is_keyed(table)) {
        return loaded ||
               cadre_fail(error,
                          "it has %u %s of the table %s, but this game lacks the plugin %s that "
                          "declares it",
                          table->count, table->count == 1 ? "row" : "rows", table->name, plugin);
    }
    if (!cadre_table_has_entities(table)) {
        return cadre_fail(error, "this version of the engine has no table %s", table->name);
    }
    return cadre_fail(error, "it has %u %s of the type %s, but %s %s %s", table->count,
                      table->count == 1 ? "entity" : "entities", table->name,
                      loaded ? "the plugin" : "this game lacks the plugin", plugin,
                      loaded ? "no longer declares it" : "that declares it");
}

static bool plan_tables(restoration *self, cadre_error *error) {
    for (uint32_t i = 0; i < self->image->table_count; i++) {
        const cadre_table *source = &self->image->tables[i];
        if (source->count == 0) {
            continue;
        }
        uint32_t index;
        const cadre_table *target = find_twin(self->world, source, &index);
        if (!target) {
            if (!may_be_dropped(self, i, error)) {
                return false;
            }
            continue;
        }
        self->plans[index].source = source;
        for (uint32_t k = 0; k < target->column_count; k++) {
            if (!migration_plan(&self->plans[index].columns[k], source->columns[k].layout,
                                target->columns[k].layout, error)) {
                return cadre_fail(error, "%s.%s", source->name, error->message);
            }
        }
    }
    return true;
}

static bool load_names(const restoration *self, cadre_error *error) {
    const cadre_image *image = self->image;
    const cadre_host *host = cadre_game_host(self->game);
    for (uint32_t i = 0; i < image->name_count; i++) {
        const image_name *name = &image->names[i];
        host->intern(host, name->text);
        cadre_error cause;
        if (name->name.hash == image->level.hash) {
            if (!cadre_game_load_named_level(self->game, name->text, error)) {
                return cadre_fail(error, "its level cannot be loaded: %s", error->message);
            }
        } else if (name->is_asset && !cadre_game_load_named_asset(self->game, name->text, &cause)) {
            cadre_report_add(self->report, "an asset is left out: %s", cause.message);
        }
    }
    return true;
}

static void fill_column(const restoration *self, migration *plan, const cadre_table *source,
                        uint32_t column, uint8_t *rows) {
    if (plan->verbatim) {
        memcpy(rows, source->columns[column].rows, (size_t)source->count * plan->to->size);
        return;
    }
    for (uint32_t row = 0; row < source->count; row++) {
        migration_apply(plan, (migration_ends){self->image, self->game},
                        cadre_table_cell(source, column, row), rows + (size_t)row * plan->to->size,
                        row);
    }
}

static bool fill_tables(const restoration *self, cadre_error *error) {
    for (uint32_t i = 0; i < self->plan_count; i++) {
        table_plan *plan = &self->plans[i];
        if (!cadre_world_reset_table(self->world, i, plan->source ? plan->source->count : 0,
                                     error)) {
            return false;
        }
        const cadre_table *target = cadre_world_table(self->world, i);
        for (uint32_t k = 0; plan->source && k < target->column_count; k++) {
            fill_column(self, &plan->columns[k], plan->source, k, target->columns[k].rows);
        }
    }
    return cadre_world_adopt(self->world, error);
}

static bool replace_state(const restoration *self, cadre_error *error) {
    cadre_snapshot before = {0};
    if (!cadre_world_snapshot(self->world, &before, error)) {
        return false;
    }
    bool replaced = fill_tables(self, error);
    if (!replaced) {
        cadre_error ignored; // The tables have held these rows, so they have room for them.
        cadre_world_restore(self->world, &before, &ignored);
    }
    cadre_snapshot_free(&before);
    return replaced;
}

static void report_losses(const restoration *self) {
    for (uint32_t j = 0; j < self->plan_count; j++) {
        const table_plan *plan = &self->plans[j];
        for (uint32_t k = 0; plan->source && k < plan->source->column_count; k++) {
            migration_report(&plan->columns[k], plan->source, self->image, self->report);
        }
    }
    for (uint32_t i = 0; i < self->image->table_count; i++) {
        const cadre_table *table = &self->image->tables[i];
        if (table->count > 0 && !find_twin(self->world, table, &(uint32_t){0})) {
            cadre_report_add(self->report, "the table %s is gone, and its %u %s dropped",
                             table->name, table->count,
                             table->count == 1 ? "row was" : "rows were");
        }
    }
    uint32_t rate = cadre_world_header_of(self->world)->rate;
    if (rate != cadre_game_tick_rate(self->game)) {
        cadre_report_add(self->report, "it keeps its tick rate of %u, though the game's is now %u",
                         rate, cadre_game_tick_rate(self->game));
    }
}

bool cadre_image_restore(const cadre_image *image, cadre_game *game, cadre_report *report,
                         cadre_error *error) {
    restoration self = {image, game, cadre_game_world(game), .report = report};
    while (cadre_world_table(self.world, self.plan_count)) {
        self.plan_count++;
    }
    self.plans = calloc(self.plan_count + 1, sizeof *self.plans);
    if (!self.plans) {
        return cadre_fail(error, "out of memory");
    }
    // A missing level is named first, since it may be why a plugin is missing.
    bool restored =
        load_names(&self, error) && plan_tables(&self, error) && replace_state(&self, error);
    if (restored) {
        report_losses(&self);
    }
    for (uint32_t i = 0; i < self.plan_count; i++) {
        for (uint32_t k = 0; k < CADRE_COLUMN_COUNT; k++) {
            migration_free(&self.plans[i].columns[k]);
        }
    }
    free(self.plans);
    return restored;
}

static bool has_new_keyed_table(const cadre_world *world, const cadre_image *image) {
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_world_table(world, i)); i++) {
        if (cadre_table_is_keyed(table) && !cadre_image_twin(image, table)) {
            return true;
        }
    }
    return false;
}

bool cadre_image_needs_migration(const cadre_image *image, const cadre_game *game) {
    uint32_t earliest = 0; // The order of the tables is part of the hash too.
    for (uint32_t i = 0; i < image->table_count; i++) {
        const cadre_table *source = &image->tables[i];
        uint32_t index;
        const cadre_table *target = find_twin(cadre_game_world(game), source, &index);
        if (!target && !cadre_table_is_keyed(source)) {
            continue;
        }
        bool alike = target && index >= earliest;
        for (uint32_t k = 0; alike && k < source->column_count; k++) {
            alike = cadre_layouts_match(source->columns[k].layout, target->columns[k].layout);
        }
        if (!alike) {
            return true;
        }
        earliest = index;
    }
    return has_new_keyed_table(cadre_game_world(game), image);
}

bool cadre_image_migrate_input(const cadre_image *image, const cadre_game *game, cadre_input *input,
                               cadre_error *error) {
    if (!input->present) {
        return true;
    }
    const cadre_input old = *input;
    for (uint32_t slot = 0; slot < CADRE_MAX_GAME_ACTIONS; slot++) {
        const cadre_action *action = cadre_world_action(cadre_game_world(game), slot);
        const cadre_field *was = action ? cadre_layout_field(image->actions, action->name) : NULL;
        input->values[slot] = (int16_t)(was ? old.values[was - image->actions->fields] : 0);
        input->presses[slot] = was ? old.presses[was - image->actions->fields] : 0;
    }
    uint32_t count =
        old.command_count < CADRE_MAX_INPUT_COMMANDS ? old.command_count : CADRE_MAX_INPUT_COMMANDS;
    input->command_count = 0;
    for (uint32_t i = 0; i < count;) {
        cadre_whole_command whole;
        i += cadre_command_join(old.commands + i, count - i, &whole);
        uint32_t pieces = migration_convert_command(
            (migration_ends){image, game}, &whole, input->commands + input->command_count,
            CADRE_MAX_INPUT_COMMANDS - input->command_count, error);
        if (pieces == 0) {
            return false;
        }
        input->command_count += (uint8_t)pieces;
    }
    return true;
}
