// Gives a world what the rosters define: first its prefabs, and then its entities.
#include "open_game.h"

#include <stdlib.h>

static const cadre_layout *layout_of(const cadre_game *game, const cadre_definition *definition) {
    return cadre_world_type(game->world, definition->prefab.type)->state;
}

static uint32_t spawned_copies(const cadre_definition *definition) {
    return definition->has_stayed ? 0 : definition->copies.count;
}

/// Turns the placeholders in a definition's state into ids, in a copy of that state.
typedef struct linker {
    const cadre_game *game;
    const cadre_entity *ids; ///< Of all that were spawned; null to write null ids.
    const uint8_t *source;
    uint8_t *target;
    bool found_any;
} linker;

static bool find_entity(const linker *self, const char *name, cadre_entity *entity,
                        cadre_error *error) {
    const cadre_definition_list *entities = self->game->entities;
    const cadre_definition *definition = cadre_definition_list_find(entities, name);
    if (definition && spawned_copies(definition)) {
        *entity = self->ids[definition->first_copy];
        return true;
    }
    *entity = cadre_find(cadre_world_editor(self->game->world), name);
    if (!cadre_entity_is_null(*entity)) {
        return true;
    }
    cadre_spelling spelling = {.given = name};
    for (uint32_t i = 0; i < entities->count; i++) {
        const cadre_definition *other = entities->items[i];
        cadre_spelling_consider(&spelling, spawned_copies(other) ? other->name : NULL);
    }
    return cadre_fail(error, "no entity is named \"%s\"%s", name, cadre_spelling_hint(&spelling));
}

static bool link_element(void *user, const cadre_field *field, size_t offset, cadre_error *error) {
    linker *self = user;
    cadre_entity placeholder = {0};
    cadre_entity entity = {0};
    if (field->kind == CADRE_KIND_ENTITY) {
        memcpy(&placeholder, self->source + offset, sizeof placeholder);
    }
    if (cadre_entity_is_null(placeholder)) {
        return true;
    }
    const json_t *name = json_array_get(self->game->references, placeholder.index);
    if (self->ids && !find_entity(self, json_string_value(name), &entity, error)) {
        return false;
    }
    memcpy(self->target + offset, &entity, sizeof entity);
    self->found_any = true;
    return true;
}

// Prefabs

/// Plugins spawn it long after the start, when a name may mean nothing, so its entity fields are
/// null.
static bool register_prefab(cadre_game *game, const cadre_definition *definition,
                            cadre_error *error) {
    const cadre_layout *layout = layout_of(game, definition);
    cadre_prefab prefab = definition->prefab;
    linker self = {.game = game, .source = prefab.state, .target = malloc(layout->size + 1)};
    if (!self.target) {
        return cadre_fail(error, "out of memory");
    }
    prefab.state = memcpy(self.target, self.source, layout->size);
    cadre_name name = game->host->intern(game->host, definition->name);
    bool added = cadre_record_visit(layout, self.source, link_element, &self, error) &&
                 cadre_world_add_prefab(game->world, name, &prefab, error);
    free(self.target);
    return added;
}

static bool check_referents(cadre_game *game, const cadre_definition *definition,
                            cadre_referents referents, cadre_error *error) {
    referents.initial = game->initial_states[definition->prefab.type];
    return cadre_game_check_referents(game, layout_of(game, definition), definition->prefab.state,
                                      referents, error) ||
           cadre_definition_blame(definition, error);
}

bool cadre_game_register_prefabs(cadre_game *game, cadre_error *error) {
    for (uint32_t i = 0; i < game->prefabs.count; i++) {
        const cadre_definition *definition = game->prefabs.items[i];
        if (!check_referents(game, definition, (cadre_referents){.model = definition->prefab.model},
                             error)) {
            return false;
        }
        if (!register_prefab(game, definition, error)) {
            return cadre_fail(error, "%s: %s", definition->first->place, error->message);
        }
    }
    return true;
}

// Entities

/// A game file's persistent entities belong to the whole game, and are spawned only at its start.
static bool has_stayed(cadre_game *game, const cadre_definition *definition) {
    const cadre_tick *editor = cadre_world_editor(game->world);
    bool persists = false;
    const char *const *tag = cadre_world_type(game->world, definition->prefab.type)->vtable->tags;
    for (; tag && *tag; tag++) {
        persists |= strcmp(*tag, CADRE_PERSISTENT) == 0;
    }
    return editor->level_tick > 0 && ((persists && !definition->first->level) ||
                                      !cadre_entity_is_null(cadre_find(editor, definition->name)));
}

static bool count_entities(cadre_game *game, uint32_t *total, cadre_error *error) {
    *total = 0;
    for (uint32_t i = 0; i < game->entities->count; i++) {
        cadre_definition *definition = game->entities->items[i];
        definition->first_copy = *total;
        definition->has_stayed = has_stayed(game, definition);
        *total += spawned_copies(definition);
        if (*total > CADRE_MAX_ENTITIES) {
            cadre_fail(error, "count: more entities in all than the limit of %u",
                       CADRE_MAX_ENTITIES);
            return cadre_definition_blame(definition, error);
        }
    }
    return true;
}

static bool spawn_copies(cadre_game *game, const cadre_definition *definition, cadre_random random,
                         cadre_entity *ids) {
    cadre_name name =
        definition->name[0] ? game->host->intern(game->host, definition->name) : (cadre_name){0};
    cadre_prefab prefab = definition->prefab;
    cadre_vec3 half = cadre_scale(definition->copies.scatter, 0.5f);
    bool scattered = half.x > 0 || half.y > 0 || half.z > 0;
    for (uint32_t i = 0; i < spawned_copies(definition); i++) {
        if (scattered) {
            cadre_vec3 offset;
            offset.x = cadre_random_between(&random, -half.x, half.x);
            offset.y = cadre_random_between(&random, -half.y, half.y);
            offset.z = cadre_random_between(&random, -half.z, half.z);
            prefab.transform.position = cadre_add(definition->prefab.transform.position, offset);
        }
        ids[i] = cadre_world_spawn(game->world, &prefab, name);
        if (cadre_entity_is_null(ids[i])) {
            return false;
        }
    }
    return true;
}

static bool link_copies(cadre_game *game, const cadre_definition *definition,
                        const cadre_entity *ids, cadre_error *error) {
    const cadre_tick *editor = cadre_world_editor(game->world);
    linker self = {game, ids, definition->prefab.state, .found_any = false};
    for (uint32_t i = 0; i < spawned_copies(definition) && (i == 0 || self.found_any); i++) {
        cadre_batch one;
        if (!cadre_look_up(editor, ids[definition->first_copy + i], &one)) {
            continue;
        }
        self.target = one.states;
        if (!cadre_record_visit(layout_of(game, definition), self.source, link_element, &self,
                                error)) {
            return cadre_definition_blame(definition, error);
        }
    }
    return true;
}

static bool commit(cadre_game *game, const cadre_entity *ids, cadre_error *error) {
    cadre_entity culprit = {0};
    if (cadre_world_commit(game->world, &culprit, error)) {
        return true;
    }
    for (uint32_t i = 0; i < game->entities->count && !cadre_entity_is_null(culprit); i++) {
        const cadre_definition *definition = game->entities->items[i];
        for (uint32_t copy = 0; copy < spawned_copies(definition); copy++) {
            if (cadre_entity_equal(ids[definition->first_copy + copy], culprit)) {
                return cadre_definition_blame(definition, error);
            }
        }
    }
    return cadre_fail(error, "%s: %s", cadre_game_file(game), error->message);
}

static cadre_asset model_of(const cadre_tick *editor, cadre_entity entity) {
    cadre_batch one;
    return cadre_look_up(editor, entity, &one) ? *one.models : (cadre_asset){0};
}

/// A type's `spawn` may use the prefabs that it names, so they cannot wait for check_spawned.
static bool check_prefab_names(cadre_game *game, cadre_error *error) {
    for (uint32_t i = 0; i < game->entities->count; i++) {
        const cadre_definition *definition = game->entities->items[i];
        if (spawned_copies(definition) &&
            !check_referents(game, definition, (cadre_referents){0}, error)) {
            return false;
        }
    }
    return true;
}

/// This waits for the commit, since a type's `spawn` may choose a model or a parent.
static bool check_spawned(cadre_game *game, const cadre_definition *definition, cadre_entity entity,
                          cadre_error *error) {
    const cadre_tick *editor = cadre_world_editor(game->world);
    if (!cadre_exists(editor, entity)) {
        return true;
    }
    cadre_attachment attachment = {0};
    cadre_referents referents = {.is_entity = true, .model = model_of(editor, entity)};
    referents.has_parent = cadre_attachment_of(editor, entity, &attachment);
    referents.parent_model = model_of(editor, attachment.parent);
    return check_referents(game, definition, referents, error);
}

static bool spawn_all(cadre_game *game, cadre_entity *ids, cadre_error *error) {
    const cadre_definition_list *entities = game->entities;
    uint64_t worlds_seed = cadre_world_header_of(game->world)->seed;
    cadre_random seed =
        cadre_random_branch((cadre_random){worlds_seed}, cadre_name_of("scatter").hash);
    for (uint32_t i = 0; i < entities->count; i++) {
        const cadre_definition *definition = entities->items[i];
        if (!spawn_copies(game, definition, cadre_random_branch(seed, i),
                          ids + definition->first_copy)) {
            cadre_world_commit(game->world, NULL, error);
            return cadre_fail(error, "%s: %s", definition->first->place, error->message);
        }
    }
    for (uint32_t i = 0; i < entities->count; i++) {
        if (!link_copies(game, entities->items[i], ids, error)) {
            return false;
        }
    }
    if (!commit(game, ids, error)) {
        return false;
    }
    for (uint32_t i = 0; i < entities->count; i++) {
        const cadre_definition *definition = entities->items[i];
        if (spawned_copies(definition) &&
            !check_spawned(game, definition, ids[definition->first_copy], error)) {
            return false;
        }
    }
    return true;
}

/// The level's entities come first.
static void hint_at_custom_properties(const cadre_game *game) {
    const char *level = game->assets.path(game->assets.self, game->start.level);
    if (level && (game->entities->count == 0 || !game->entities->items[0]->first->level)) {
        cadre_warn(
            game->host,
            "%s: this level has no entities; if it should, give its objects the custom "
            "property \"type\", and tick Include > Custom Properties in Blender's glTF export",
            level);
    }
}

static bool populate(cadre_game *game, cadre_error *error) {
    uint32_t total;
    if (!count_entities(game, &total, error) || !check_prefab_names(game, error)) {
        return false;
    }
    cadre_entity *ids = calloc(total + 1, sizeof *ids);
    if (!ids) {
        return cadre_fail(error, "%s: out of memory for %u entities", cadre_game_file(game), total);
    }
    bool spawned = spawn_all(game, ids, error);
    free(ids);
    return spawned;
}

bool cadre_game_populate(cadre_game *game, cadre_error *error) {
    game->entities = &game->levels[0].entities;
    hint_at_custom_properties(game);
    return populate(game, error);
}

bool cadre_game_enter_level(void *user, cadre_error *error) {
    cadre_game *game = user;
    cadre_asset asset = cadre_world_header_of(game->world)->level;
    for (uint32_t i = 0; i < game->level_count; i++) {
        if (game->levels[i].asset.hash == asset.hash) {
            game->entities = &game->levels[i].entities;
            return populate(game, error);
        }
    }
    const char *name = game->host->spell(game->host, (cadre_name){asset.hash});
    return cadre_fail(error, "%s: levels: a plugin changes to %s, which is not listed",
                      cadre_game_file(game), name ? name : "a level");
}
