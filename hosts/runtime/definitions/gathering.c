// Fills the rosters from the game's files and from --set.
#include "wiring/open_game.h"

#include <game/json_text.h>
#include <game/json_values.h>

#include <ctype.h>

static bool gather_prefabs(cadre_game *game, uint32_t file, cadre_error *error) {
    const char *path = game->files.paths.items[file];
    const char *name;
    json_t *keys;
    json_object_foreach (json_object_get(game->files.roots[file], "prefabs"), name, keys) {
        if (!*name) {
            return cadre_fail(error, "%s: prefabs: a prefab needs a name", path);
        }
        cadre_definition *prefab = cadre_definition_list_find(&game->prefabs, name);
        cadre_path place = cadre_path_format("%s: prefabs.%s", path, name);
        if (!cadre_definition_mention(prefab ? prefab
                                             : cadre_definition_list_add(&game->prefabs, name),
                                      keys, file, place.text)) {
            return cadre_fail(error, "%s: out of memory", path);
        }
    }
    return true;
}

static bool is_in_a_level(const cadre_game *game, const char *name) {
    bool found = false;
    for (uint32_t i = 0; i < game->level_count; i++) {
        const cadre_definition *entity =
            cadre_definition_list_find(&game->levels[i].entities, name);
        found |= entity && entity->first->level;
    }
    return found;
}

static bool gather_entity(cadre_game *game, uint32_t file, json_t *keys, const char *place,
                          cadre_error *error) {
    const json_t *given = json_object_get(keys, "name");
    const char *name = given ? json_string_value(given) : "";
    if (!name) {
        cadre_json_refuse(given, "a text in quotes", error);
        return cadre_fail(error, "%s.name: %s", place, error->message);
    }
    cadre_definition *entity = cadre_definition_list_find(game->entities, name);
    if (entity && !entity->last->level && entity->last->file == file) {
        return cadre_fail(error, "%s.name: \"%s\" is already the name of %s", place, name,
                          strrchr(entity->last->place, ' ') + 1);
    }
    if (!entity && !json_object_get(keys, "type") &&
        (game->static_level || is_in_a_level(game, name))) {
        return true; // It overrides an entity of another level, or one that was left out.
    }
    entity = entity ? entity : cadre_definition_list_add(game->entities, name);
    return cadre_definition_mention(entity, keys, file, place) ||
           cadre_fail(error, "%s: out of memory", place);
}

static bool gather_entities(cadre_game *game, uint32_t file, cadre_error *error) {
    size_t index;
    json_t *keys;
    json_array_foreach (json_object_get(game->files.roots[file], "entities"), index, keys) {
        cadre_path place =
            cadre_path_format("%s: entities[%zu]", game->files.paths.items[file], index);
        for (uint32_t level = 0; level < game->level_count; level++) {
            game->entities = &game->levels[level].entities;
            if (!gather_entity(game, file, keys, place.text, error)) {
                return false;
            }
        }
    }
    return true;
}

// --set

/// A shell takes the quotes off a text, so a bare word or path stands for itself.
static json_t *parse_set_value(const char *text, const char *place, cadre_error *error) {
    json_t *value = cadre_json_parse(text, place, 0, error);
    bool is_word = isalpha((uint8_t)text[0]) || (uint8_t)text[0] >= 0x80 || text[0] == '_' ||
                   text[strspn(text, ".")] == '/';
    return value || !is_word ? value : cadre_json_text(text);
}

bool cadre_game_parse_sets(cadre_game *game, const char *const *sets, cadre_error *error) {
    game->sets = json_array();
    for (; sets && *sets; sets++) {
        const char *equals = strchrnul(*sets, '=');
        cadre_path target = cadre_path_format("%.*s", (int)(equals - *sets), *sets);
        if (!*equals || !strchr(target.text, '.')) {
            return cadre_fail(error, "--set: expected NAME.FIELD=JSON, not \"%s\"", *sets);
        }
        json_t *value =
            parse_set_value(equals + 1, cadre_path_format("--set %s", target.text).text, error);
        if (!value) {
            return false;
        }
        json_t *set = json_pack("[oo]", cadre_json_text(target.text), value);
        if (json_array_append_new(game->sets, set) != 0) {
            return cadre_fail(error, "out of memory");
        }
    }
    return true;
}

/// Mentions the entity of this name in every level, or else the prefab; an entity type that has no
/// prefab of its own name gets one. False if there is no memory.
static bool mention_target(cadre_game *game, const char *name, json_t *keys, bool *found) {
    cadre_path place = cadre_path_format("--set %s", name);
    uint32_t file = game->files.count - 1;
    for (uint32_t level = 0; level < game->level_count; level++) {
        cadre_definition *entity = cadre_definition_list_find(&game->levels[level].entities, name);
        *found |= entity != NULL;
        if (entity && !cadre_definition_mention(entity, keys, file, place.text)) {
            return false;
        }
    }
    cadre_definition *prefab = cadre_definition_list_find(&game->prefabs, name);
    if (*found || !(prefab || cadre_world_prefab(game->world, cadre_name_of(name)))) {
        return true;
    }
    *found = true;
    return cadre_definition_mention(
        prefab ? prefab : cadre_definition_list_add(&game->prefabs, name), keys, file, place.text);
}

static bool refuse_target(const cadre_game *game, const char *target, cadre_error *error) {
    cadre_path name = cadre_path_format("%.*s", (int)(strrchr(target, '.') - target), target);
    cadre_spelling spelling = {.given = name.text};
    for (uint32_t level = 0; level < game->level_count; level++) {
        const cadre_definition_list *entities = &game->levels[level].entities;
        for (uint32_t i = 0; i < entities->count; i++) {
            cadre_spelling_consider(&spelling, entities->items[i]->name);
        }
    }
    cadre_game_consider_prefabs(game, &spelling);
    return cadre_fail(error, "--set %s: %s has no entity or prefab named \"%s\"%s", target,
                      cadre_game_file(game), name.text, cadre_spelling_hint(&spelling));
}

/// Both a name and a field may have dots, as in Crate.001.shape.solid; the longest name wins.
static bool gather_set(cadre_game *game, const char *target, json_t *value, cadre_error *error) {
    cadre_path name = cadre_path_format("%s", target);
    json_t *keys = json_incref(value);
    bool found = false;
    bool gathered = true;
    for (char *dot; gathered && !found && (dot = strrchr(name.text, '.'));) {
        *dot = '\0';
        keys = json_pack("{so}", dot + 1, keys);
        gathered = keys && mention_target(game, name.text, keys, &found);
    }
    json_decref(keys);
    if (!gathered) {
        return cadre_fail(error, "out of memory");
    }
    return found || refuse_target(game, target, error);
}

bool cadre_game_gather(cadre_game *game, cadre_error *error) {
    for (uint32_t file = 0; file < game->files.count; file++) {
        if (!gather_prefabs(game, file, error) || !gather_entities(game, file, error)) {
            return false;
        }
    }
    size_t index;
    json_t *set;
    json_array_foreach (game->sets, index, set) {
        const char *target = json_string_value(json_array_get(set, 0));
        if (!gather_set(game, target, json_array_get(set, 1), error)) {
            return false;
        }
    }
    return true;
}
