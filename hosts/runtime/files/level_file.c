// Reads a JSON level as far as can be done without plugins and models.
#include "level_file.h"

#include "text/json_text.h"
#include "text/spelling.h"
#include "text_file.h"

#include <os/paths.h>

#include <stdlib.h>
#include <xxhash.h>

const cadre_game_key cadre_level_keys[] = {
    {"$schema", JSON_STRING, JSON_NULL, "For editors; the engine ignores it"},
    {"pieces", JSON_ARRAY, JSON_OBJECT, "The static world: models, each at a place"},
    {"entities", JSON_ARRAY, JSON_OBJECT, "What exists when the level is entered"},
    {.name = NULL},
};

bool cadre_level_is_json(const char *level) {
    return level && cadre_path_has_extension(level, ".json");
}

static bool check_key(const char *name, json_t *value, cadre_error *error) {
    cadre_spelling spelling = {.given = name};
    for (const cadre_game_key *key = cadre_level_keys; key->name; key++) {
        if (strcmp(key->name, name) == 0) {
            return cadre_game_key_check(key, value, error);
        }
        cadre_spelling_consider(&spelling, key->name);
    }
    return cadre_fail(error, "%s: a level has only \"pieces\" and \"entities\"%s", name,
                      cadre_spelling_hint(&spelling));
}

static bool check_and_hash(json_t *root, uint64_t *hash, cadre_error *error) {
    if (!json_is_object(root)) {
        return cadre_json_refuse(root, "an object in { } with \"pieces\" and \"entities\"", error);
    }
    const char *name;
    json_t *value;
    json_object_foreach (root, name, value) {
        if (!check_key(name, value, error)) {
            return false;
        }
    }
    char *text = json_dumps(root, JSON_COMPACT | JSON_SORT_KEYS);
    if (!text) {
        return cadre_fail(error, "out of memory");
    }
    *hash = XXH3_64bits(text, strlen(text));
    free(text);
    return true;
}

json_t *cadre_level_file_read(const char *path, uint64_t *hash, cadre_error *error) {
    json_t *root = cadre_json_file_read(path, error);
    if (root && !check_and_hash(root, hash, error)) {
        cadre_fail(error, "%s: %s", path, error->message);
        json_decref(root);
        return NULL;
    }
    return root;
}

bool cadre_game_has_json_level(const cadre_game_files *files, const char *override) {
    const char *own = json_string_value(cadre_game_files_get(files, "level", NULL, NULL));
    bool found = cadre_level_is_json(override) || cadre_level_is_json(own);
    for (uint32_t file = 0; file < files->count; file++) {
        size_t index;
        json_t *path;
        json_array_foreach (json_object_get(files->roots[file], "levels"), index, path) {
            found |= cadre_level_is_json(json_string_value(path));
        }
    }
    return found;
}
