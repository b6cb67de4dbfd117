// Notes what the definitions were, and later applies their edits to the living entities.
#include "definition_edits.h"
#include "entity_edits.h"

#include "image_parts.h"
#include "wiring/game_parts.h"

#include <stdlib.h>

/// A prefab or a named entity, as it was. The state is laid out as the image's table says.
typedef struct past_definition {
    bool is_entity;
    const char *name, *type;
    cadre_transform transform;
    cadre_asset model;
    const uint8_t *state, *initial;
} past_definition;

// Taking

static void put_definition(cadre_bytes *bytes, const cadre_game *game, bool is_entity,
                           const char *name, const cadre_prefab *prefab) {
    const cadre_layout *layout = cadre_world_type(cadre_game_world(game), prefab->type)->state;
    cadre_put_number(bytes, is_entity);
    cadre_put_text(bytes, name);
    cadre_put_text(bytes, layout->name);
    cadre_put(bytes, &prefab->transform, sizeof prefab->transform);
    cadre_put_u64(bytes, prefab->model.hash);
    cadre_put_number(bytes, layout->size);
    cadre_put(bytes, prefab->state, layout->size);
    cadre_put(bytes, cadre_game_initial_state(game, prefab->type), layout->size);
}

static past_definition take_definition(cadre_reader *reader) {
    past_definition past = {.is_entity = cadre_take_number(reader, 1)};
    past.name = cadre_take_text(reader);
    past.type = cadre_take_text(reader);
    memcpy(&past.transform, cadre_take(reader, sizeof past.transform), sizeof past.transform);
    past.model.hash = cadre_take_u64(reader);
    uint64_t size = cadre_take_number(reader, UINT32_MAX);
    past.state = cadre_take(reader, size);
    past.initial = cadre_take(reader, size);
    return past;
}

static void put_list(cadre_bytes *bytes, const cadre_game *game,
                     const cadre_definition_list *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        const cadre_definition *definition = list->items[i];
        if (cadre_definition_list_find(list, definition->name) == definition) {
            put_definition(bytes, game, list != cadre_game_prefabs(game), definition->name,
                           &definition->prefab);
        }
    }
}

bool past_definitions_take(past_definitions *past, const cadre_game *game, cadre_error *error) {
    *past = (past_definitions){.entities = entity_edits_take_census(game),
                               .pieces = json_incref(cadre_game_level_pieces(game))};
    const cadre_type_info *type;
    for (uint32_t i = 0; (type = cadre_world_type(cadre_game_world(game), i)); i++) {
        const char *name = type->state->name;
        if (!cadre_definition_list_find(cadre_game_prefabs(game), name)) {
            put_definition(&past->values, game, false, name,
                           cadre_world_prefab(cadre_game_world(game), cadre_name_of(name)));
        }
    }
    put_list(&past->values, game, cadre_game_prefabs(game));
    put_list(&past->values, game, cadre_game_entities(game));
    past->values.failed |= !past->entities;
    return cadre_bytes_are_sound(&past->values, error);
}

void past_definitions_free(past_definitions *past) {
    cadre_bytes_free(&past->values);
    json_decref(past->entities);
    json_decref(past->pieces);
    *past = (past_definitions){0};
}

// Following edits

/// One definition's change. The records are canonical, and laid out as the type is now.
typedef struct edit {
    const cadre_game *game;
    const past_definition *past;
    const cadre_table *table;
    uint8_t *was, *was_initial, *is, *is_initial;
    uint8_t *scratch;
    bool changed_any;
} edit;

/// An entity that has a definition of its own follows that, which includes its prefab's values.
static bool is_follower(const edit *self, cadre_name name, const cadre_identity *identity) {
    if (self->past->is_entity) {
        return identity->name.hash == name.hash;
    }
    if (identity->spawned_as.hash != name.hash) {
        return false;
    }
    const char *own =
        cadre_game_host(self->game)->spell(cadre_game_host(self->game), identity->name);
    return !own || !cadre_definition_list_find(cadre_game_entities(self->game), own);
}

static void follow(edit *self, uint32_t column, size_t offset, size_t size, const void *was,
                   const void *is) {
    if (memcmp(was, is, size) == 0) {
        return;
    }
    const cadre_identity *identities = self->table->columns[CADRE_COLUMN_IDENTITY].rows;
    cadre_name name = cadre_name_of(self->past->name);
    for (uint32_t row = 0; row < self->table->count; row++) {
        if (!is_follower(self, name, &identities[row])) {
            continue;
        }
        uint8_t *cell = (uint8_t *)cadre_table_cell(self->table, column, row);
        cadre_layout_canonicalise(self->table->columns[column].layout, cell, self->scratch, 1);
        if (memcmp(self->scratch + offset, was, size) == 0) {
            memcpy(cell + offset, is, size);
            self->changed_any = true;
        }
    }
}

bool cadre_field_holds_entities(const cadre_field *field) {
    bool holds = field->kind == CADRE_KIND_ENTITY;
    for (uint32_t i = 0; field->layout && i < field->layout->field_count; i++) {
        holds |= cadre_field_holds_entities(&field->layout->fields[i]);
    }
    return holds;
}

static void follow_fields(edit *self, const cadre_layout *layout, size_t start) {
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const cadre_field *field = &layout->fields[i];
        size_t at = start + field->offset;
        size_t size = start + cadre_field_offset(field, field->capacity ? field->capacity : 1) - at;
        // A plugin's new initial value is for the entities that are still to come.
        bool is_left_to_plugin = memcmp(self->was + at, self->was_initial + at, size) == 0 &&
                                 memcmp(self->is + at, self->is_initial + at, size) == 0;
        if (field->layout && !field->capacity) {
            follow_fields(self, field->layout, at);
        } else if (!is_left_to_plugin && !cadre_field_holds_entities(field)) {
            follow(self, CADRE_COLUMN_STATE, at, size, self->was + at, self->is + at);
        }
    }
}

static void follow_placement(edit *self, const cadre_prefab *now) {
    const cadre_transform *was = &self->past->transform;
    const cadre_transform *is = &now->transform;
    follow(self, CADRE_COLUMN_POSITION, 0, sizeof is->position, &was->position, &is->position);
    follow(self, CADRE_COLUMN_ROTATION, 0, sizeof is->rotation, &was->rotation, &is->rotation);
    follow(self, CADRE_COLUMN_SCALE, 0, sizeof is->scale, &was->scale, &is->scale);
    follow(self, CADRE_COLUMN_MODEL, 0, sizeof now->model, &self->past->model, &now->model);
}

/// Null if it is gone, or has another type.
static const cadre_prefab *successor(const cadre_game *game, const past_definition *past) {
    const cadre_definition *entity =
        cadre_definition_list_find(cadre_game_entities(game), past->name);
    const cadre_prefab *now =
        !past->is_entity ? cadre_world_prefab(cadre_game_world(game), cadre_name_of(past->name))
        : entity         ? &entity->prefab
                         : NULL;
    return now && strcmp(cadre_world_table(cadre_game_world(game), now->type)->name, past->type) ==
                       0
               ? now
               : NULL;
}

static bool follow_definition(const cadre_game *game, const cadre_image *image,
                              const past_definition *past, bool *changed_any, cadre_error *error) {
    const cadre_prefab *now = successor(game, past);
    if (!now) {
        return true;
    }
    const cadre_table *table = cadre_world_table(cadre_game_world(game), now->type);
    const cadre_layout *layout = table->columns[CADRE_COLUMN_STATE].layout;
    const cadre_table *old_table = image ? cadre_image_table_named(image, past->type) : table;
    const cadre_layout *old_layout = old_table->columns[CADRE_COLUMN_STATE].layout;
    size_t size = layout->size + sizeof(cadre_transform); // Room for a cell of any column.
    uint8_t *records = malloc(5 * size);
    if (!records) {
        return cadre_fail(error, "out of memory");
    }
    edit self = {game,
                 past,
                 table,
                 records,
                 records + size,
                 records + 2 * size,
                 records + 3 * size,
                 .scratch = records + 4 * size};
    const void *initial = cadre_game_initial_state(game, now->type);
    cadre_layout_canonicalise(layout, now->state, self.is, 1);
    cadre_layout_canonicalise(layout, initial, self.is_initial, 1);
    for (int i = 0; i < 2; i++) {
        memcpy(self.scratch, initial, layout->size);
        cadre_layout_convert(old_layout, i ? past->initial : past->state, layout, self.scratch);
        cadre_layout_canonicalise(layout, self.scratch, i ? self.was_initial : self.was, 1);
    }
    follow_placement(&self, now);
    follow_fields(&self, layout, 0);
    *changed_any |= self.changed_any;
    free(records);
    return true;
}

bool past_definitions_apply_edits(const past_definitions *past, const cadre_image *image,
                                  cadre_game *game, cadre_report *report, cadre_error *error) {
    bool changed_any = false;
    for (cadre_reader reader = cadre_reader_of(&past->values); reader.size > 0;) {
        past_definition definition = take_definition(&reader);
        if (!follow_definition(game, image, &definition, &changed_any, error)) {
            return false;
        }
    }
    if (changed_any && !cadre_world_adopt(cadre_game_world(game), error)) {
        return false;
    }
    json_t *pieces = cadre_game_level_pieces(game);
    if (pieces != past->pieces && !json_equal(pieces, past->pieces) &&
        !cadre_game_place_pieces(game, error)) {
        return false;
    }
    return entity_edits_apply(past->entities, game, report, error);
}
