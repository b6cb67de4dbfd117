// Finds the definition that each entry of a game file, and each --set, is about.
#include "mentions.h"

#include "files/asset_names.h"
#include "text/json_text.h"
#include "text/json_values.h"

#include <os/paths.h>

#include <ctype.h>

static bool mention(const cadre_definitions *definitions, cadre_definition_list *list,
                    const char *name, json_t *keys, uint32_t file, const char *place,
                    cadre_error *error) {
    cadre_definition *definition = cadre_definition_list_find(list, name);
    if (!definition) {
        definition = cadre_definition_list_add(definitions->host, list, name);
    }
    return cadre_definition_mention(definition, keys, file, place) ||
           cadre_fail(error, "%s: out of memory", place);
}

// Game files

static bool add_prefabs(cadre_definitions *definitions, uint32_t file, cadre_error *error) {
    const char *path = definitions->files->paths.items[file];
    const char *name;
    json_t *keys;
    json_object_foreach (json_object_get(definitions->files->roots[file], "prefabs"), name, keys) {
        if (!*name) {
            return cadre_fail(error, "%s: prefabs: a prefab needs a name", path);
        }
        cadre_path place = cadre_path_format("%s: prefabs.%s", path, name);
        if (!mention(definitions, &definitions->prefabs, name, keys, file, place.text, error)) {
            return false;
        }
    }
    return true;
}

static bool is_a_levels_own(const cadre_definitions *definitions, const char *name) {
    for (uint32_t i = 0; i < definitions->level_count; i++) {
        const cadre_definition *entity = cadre_definition_list_find(&definitions->levels[i], name);
        if (entity && entity->first->level) {
            return true;
        }
    }
    return false;
}

/// Empty if it has none, and null on failure.
static const char *entity_name(const json_t *keys, const char *place, cadre_error *error) {
    const json_t *given = json_object_get(keys, "name");
    if (given && !json_is_string(given)) {
        cadre_json_refuse(given, "a text in quotes", error);
        cadre_fail(error, "%s.name: %s", place, error->message);
    }
    return given ? json_string_value(given) : "";
}

static bool refuse_repeat(const cadre_definition *entity, const char *place, cadre_error *error) {
    return cadre_fail(error, "%s.name: \"%s\" is already the name of %s", place, entity->name,
                      strrchr(entity->last->place, ' ') + 1);
}

/// A game file's entity is in every level, but its override of a level's own is only in that level.
static bool add_entity(cadre_definitions *definitions, bool static_level, uint32_t file,
                       json_t *keys, const char *place, cadre_error *error) {
    const char *name = entity_name(keys, place, error);
    if (!name) {
        return false;
    }
    bool only_overrides =
        !json_object_get(keys, "type") && (static_level || is_a_levels_own(definitions, name));
    for (uint32_t level = 0; level < definitions->level_count; level++) {
        cadre_definition_list *entities = &definitions->levels[level];
        const cadre_definition *entity = cadre_definition_list_find(entities, name);
        if (entity && !entity->last->level && entity->last->file == file) {
            return refuse_repeat(entity, place, error);
        }
        if (!entity && only_overrides) {
            continue;
        }
        if (!mention(definitions, entities, name, keys, file, place, error)) {
            return false;
        }
    }
    return true;
}

bool cadre_definitions_add_files(cadre_definitions *definitions, bool static_level,
                                 cadre_error *error) {
    const cadre_game_files *files = definitions->files;
    for (uint32_t file = 0; file < files->count; file++) {
        if (!add_prefabs(definitions, file, error)) {
            return false;
        }
        size_t index;
        json_t *keys;
        json_array_foreach (json_object_get(files->roots[file], "entities"), index, keys) {
            cadre_path place =
                cadre_path_format("%s: entities[%zu]", files->paths.items[file], index);
            if (!add_entity(definitions, static_level, file, keys, place.text, error)) {
                return false;
            }
        }
    }
    return true;
}

// JSON levels

bool cadre_definitions_add_level(const cadre_definitions *definitions, cadre_definition_list *list,
                                 const json_t *root, const char *name, const char *path,
                                 cadre_error *error) {
    cadre_level_place level = cadre_level_place_of(&definitions->files->folders, name);
    size_t index;
    json_t *keys;
    json_array_foreach (json_object_get(root, "entities"), index, keys) {
        cadre_path place = cadre_path_format("%s: entities[%zu]", path, index);
        const char *own = entity_name(keys, place.text, error);
        if (!own) {
            return false;
        }
        const cadre_definition *other = cadre_definition_list_find(list, own);
        if (other) {
            return refuse_repeat(other, place.text, error);
        }
        if (!mention(definitions, list, own, keys, level.folder, place.text, error)) {
            return false;
        }
        list->items[list->count - 1]->first->level = level.name;
    }
    return true;
}

// --set

/// A shell takes the quotes off a text, so a bare word or path stands for itself.
static json_t *parse_value(const char *text, const char *place, cadre_error *error) {
    json_t *value = cadre_json_parse(text, place, 0, error);
    bool is_word = isalpha((uint8_t)text[0]) || (uint8_t)text[0] >= 0x80 || text[0] == '_' ||
                   text[strspn(text, ".")] == '/';
    return value || !is_word ? value : cadre_json_text(text);
}

static bool parse_set(const char *text, json_t *sets, cadre_error *error) {
    if (cadre_utf8_end(text)[0] != '\0') {
        return cadre_fail(error, "--set %s: this is not UTF-8 text", text);
    }
    const char *equals = strchrnul(text, '=');
    cadre_path target = cadre_path_format("%.*s", (int)(equals - text), text);
    if (!*equals || !strchr(target.text, '.')) {
        return cadre_fail(error, "--set: expected NAME.FIELD=JSON, not \"%s\"", text);
    }
    json_t *value = parse_value(equals + 1, cadre_path_format("--set %s", target.text).text, error);
    if (!value) {
        return false;
    }
    json_t *set = json_pack("[oo]", cadre_json_text(target.text), value);
    return json_array_append_new(sets, set) == 0 || cadre_fail(error, "out of memory");
}

json_t *cadre_sets_parse(const char *const *sets, cadre_error *error) {
    json_t *parsed = json_array();
    if (!parsed) {
        cadre_fail(error, "out of memory");
        return NULL;
    }
    for (; sets && *sets; sets++) {
        if (!parse_set(*sets, parsed, error)) {
            json_decref(parsed);
            return NULL;
        }
    }
    return parsed;
}

/// Mentions the entity of this name in every level, or else the prefab. An entity type that has no
/// prefab of its own name gets one.
static bool mention_target(cadre_definitions *definitions, const char *name, json_t *keys,
                           bool *found, cadre_error *error) {
    cadre_path place = cadre_path_format("--set %s", name);
    uint32_t file = definitions->files->count - 1;
    for (uint32_t level = 0; level < definitions->level_count; level++) {
        cadre_definition_list *entities = &definitions->levels[level];
        if (cadre_definition_list_find(entities, name)) {
            *found = true;
            if (!mention(definitions, entities, name, keys, file, place.text, error)) {
                return false;
            }
        }
    }
    if (*found || !cadre_definitions_find_prefab(definitions, name)) {
        return true;
    }
    *found = true;
    return mention(definitions, &definitions->prefabs, name, keys, file, place.text, error);
}

static bool refuse_target(const cadre_definitions *definitions, const char *target,
                          cadre_error *error) {
    const char *dot = strrchr(target, '.');
    cadre_path name = cadre_path_format("%.*s", dot ? (int)(dot - target) : PATH_MAX, target);
    cadre_spelling spelling = {.given = name.text};
    cadre_definitions_consider_entities(definitions, &spelling);
    cadre_definitions_consider_prefabs(definitions, &spelling);
    return cadre_fail(error, "--set %s: %s has no entity or prefab named \"%s\"%s", target,
                      cadre_game_files_name(definitions->files), name.text,
                      cadre_spelling_hint(&spelling));
}

/// Both a name and a field may have dots, as in Crate.001.shape.solid. The longest name wins.
static bool add_set(cadre_definitions *definitions, const char *target, json_t *value,
                    cadre_error *error) {
    cadre_path name = cadre_path_format("%s", target);
    json_t *keys = json_incref(value);
    bool found = false;
    bool sound = true;
    for (char *dot; sound && !found && (dot = strrchr(name.text, '.'));) {
        *dot = '\0';
        keys = json_pack("{so}", dot + 1, keys);
        sound = keys ? mention_target(definitions, name.text, keys, &found, error)
                     : cadre_fail(error, "out of memory");
    }
    json_decref(keys);
    if (!sound) {
        return false;
    }
    return found || refuse_target(definitions, target, error);
}

bool cadre_definitions_add_sets(cadre_definitions *definitions, const json_t *sets,
                                cadre_error *error) {
    size_t index;
    json_t *set;
    json_array_foreach (sets, index, set) {
        const char *target = json_string_value(json_array_get(set, 0));
        if (!add_set(definitions, target, json_array_get(set, 1), error)) {
            return false;
        }
    }
    return true;
}
