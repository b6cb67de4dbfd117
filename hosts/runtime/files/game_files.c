// Reads a game's file, follows `extends`, and checks the keys at the top of each file.
#include "game_files.h"

#include "asset_names.h"
#include "game_search.h"
#include "text/fields.h"
#include "text/json_text.h"
#include "text_file.h"

#include <kernel/world.h>

static const cadre_field number_fields[] = {
    CADRE_FIELD(cadre_game_numbers, seed, .doc = "Decides every random number; 1 by default"),
    CADRE_FIELD(cadre_game_numbers, max_frame_step, .min = 0.001, .max = 10,
                .doc = "The most seconds of game time that one frame adds; 1/15 by default"),
    CADRE_FIELD(cadre_game_numbers, tick_rate, .min = 1, .max = CADRE_MAX_TICK_RATE,
                .doc = "Updates a second; 15 by default"),
};

const cadre_layout cadre_game_numbers_layout =
    CADRE_LAYOUT("a game", cadre_game_numbers, number_fields);

const cadre_game_key cadre_game_keys[] = {
    {"$schema", JSON_STRING, JSON_NULL, "For editors; the engine ignores it"},
    {"extends", JSON_STRING, JSON_NULL, "A game that this one adds to or overrides"},
    {"plugins", JSON_ARRAY, JSON_STRING, "Plugins to load, by name or path"},
    {"providers", JSON_OBJECT, JSON_STRING, "The plugin that provides each interface"},
    {"settings", JSON_OBJECT, JSON_OBJECT, "Options, by plugin"},
    {"bindings", JSON_OBJECT, JSON_STRING, "The controls of each action"},
    {"level", JSON_STRING, JSON_NULL, "A glTF or JSON file with the static world and its entities"},
    {"levels", JSON_ARRAY, JSON_STRING, "More levels, to which a plugin may change"},
    {"prefabs", JSON_OBJECT, JSON_OBJECT, "Entity types with some of their fields set, by name"},
    {"entities", JSON_ARRAY, JSON_OBJECT, "What exists when the game starts"},
    {.name = NULL},
};

// Checking a file's keys

static bool check_type(const json_t *value, json_type type, cadre_error *error) {
    const char *wanted = type == JSON_STRING  ? "a text in quotes"
                         : type == JSON_ARRAY ? "a list in [ ]"
                                              : "an object in { }";
    return json_typeof(value) == type || cadre_json_refuse(value, wanted, error);
}

bool cadre_game_key_check(const cadre_game_key *key, json_t *value, cadre_error *error) {
    if (!check_type(value, key->type, error)) {
        return cadre_fail(error, "%s: %s", key->name, error->message);
    }
    size_t index;
    const char *name;
    json_t *item;
    json_array_foreach (value, index, item) {
        if (!check_type(item, key->item_type, error)) {
            return cadre_fail(error, "%s[%zu]: %s", key->name, index, error->message);
        }
    }
    json_object_foreach (value, name, item) {
        if (!check_type(item, key->item_type, error)) {
            return cadre_fail(error, "%s.%s: %s", key->name, name, error->message);
        }
    }
    return true;
}

static bool read_key(cadre_game_files *files, const cadre_host *host, const char *name,
                     json_t *value, cadre_error *error) {
    cadre_spelling spelling = {.given = name};
    for (const cadre_game_key *key = cadre_game_keys; key->name; key++) {
        if (strcmp(key->name, name) == 0) {
            return cadre_game_key_check(key, value, error);
        }
        cadre_spelling_consider(&spelling, key->name);
    }
    const cadre_field *field = cadre_layout_field(&cadre_game_numbers_layout, name);
    if (!field) {
        return cadre_layout_refuse_key(&cadre_game_numbers_layout, &spelling, error);
    }
    return cadre_field_read(&(cadre_field_reader){.host = host}, field, value, &files->numbers,
                            error);
}

static bool read_keys(cadre_game_files *files, const cadre_host *host, json_t *root,
                      cadre_error *error) {
    if (!check_type(root, JSON_OBJECT, error)) {
        return false;
    }
    const char *name;
    json_t *value;
    json_object_foreach (root, name, value) {
        if (!read_key(files, host, name, value, error)) {
            return false;
        }
    }
    return true;
}

// Following `extends`

/// The files that are waiting for their base game to be read, innermost first.
typedef struct extension {
    const char *path;
    uint32_t depth;
    const struct extension *outer;
} extension;

static bool add_file(cadre_game_files *files, const cadre_game_location *location,
                     const cadre_host *host, const extension *file, cadre_error *error);

static bool check_chain(const extension *base, cadre_error *error) {
    for (const extension *link = base->outer; link; link = link->outer) {
        if (cadre_path_is_same_file(link->path, base->path)) {
            return cadre_fail(error, "%s would extend itself", link->path);
        }
    }
    return base->depth < CADRE_MAX_GAME_FILES ||
           cadre_fail(error, "more games in a row than the limit of %d", CADRE_MAX_GAME_FILES);
}

static bool add_base(cadre_game_files *files, const cadre_game_location *location,
                     const cadre_host *host, const extension *file, const char *folder,
                     const char *game, cadre_error *error) {
    cadre_path path;
    extension base = {path.text, file->depth + 1, file};
    cadre_path tidy = cadre_path_normalise(game);
    cadre_path shipped;
    if (strcmp(tidy.text, game) != 0 &&
        cadre_find_shipped_game(location->home, tidy.text, &shipped)) {
        tidy = cadre_path_format("./%s", tidy.text); // It was written as a path, and stays one.
    }
    if (!cadre_find_game(host, location->home, folder, tidy.text, &path, error) ||
        !check_chain(&base, error)) {
        return cadre_fail(error, "%s: extends: %s", file->path, error->message);
    }
    return add_file(files, location, host, &base, error);
}

static json_t *parse_file(const char *path, cadre_error *error) {
    if (cadre_asset_is_gltf(path)) {
        cadre_fail(error, "%s: this is a model, not a game; try cadre view, or --level", path);
        return NULL;
    }
    return cadre_json_file_read(path, error);
}

static bool add_file(cadre_game_files *files, const cadre_game_location *location,
                     const cadre_host *host, const extension *file, cadre_error *error) {
    bool in_memory = location->text && file->depth == 0;
    json_t *root = in_memory ? cadre_json_parse(location->text, file->path, 1, error)
                             : parse_file(file->path, error);
    cadre_path folder = in_memory
                            ? cadre_path_format("%s", location->folder ? location->folder : ".")
                            : cadre_path_folder(file->path);
    const char *base = json_string_value(json_object_get(root, "extends"));
    if (!root || (base && !add_base(files, location, host, file, folder.text, base, error))) {
        json_decref(root);
        return false;
    }
    files->roots[files->count++] = root;
    if (!read_keys(files, host, root, error) ||
        !cadre_path_list_add(&files->paths, file->path, error) ||
        !cadre_path_list_add(&files->folders, folder.text, error)) {
        return cadre_fail(error, "%s: %s", file->path, error->message);
    }
    return true;
}

bool cadre_game_files_read(cadre_game_files *files, const cadre_game_location *location,
                           const cadre_host *host, cadre_error *error) {
    *files = (cadre_game_files){.numbers = {.seed = 1,
                                            .max_frame_step = 1.0 / CADRE_DEFAULT_TICK_RATE,
                                            .tick_rate = CADRE_DEFAULT_TICK_RATE}};
    cadre_path path = cadre_path_format("%s", location->game ? location->game : "the game");
    const char *game = location->game ? location->game : CADRE_DEFAULT_GAME;
    if (!location->text && !cadre_find_game(host, location->home, ".", game, &path, error)) {
        return false;
    }
    return add_file(files, location, host, &(extension){.path = path.text}, error);
}

json_t *cadre_game_file_reread(const char *path, const cadre_host *host, cadre_error *error) {
    json_t *root = parse_file(path, error);
    if (root && !read_keys(&(cadre_game_files){0}, host, root, error)) {
        cadre_fail(error, "%s: %s", path, error->message);
        json_decref(root);
        return NULL;
    }
    return root;
}

void cadre_game_files_free(cadre_game_files *files) {
    for (uint32_t i = 0; i < files->count; i++) {
        json_decref(files->roots[i]);
    }
    cadre_path_list_free(&files->paths);
    cadre_path_list_free(&files->folders);
}

const json_t *cadre_game_files_get(const cadre_game_files *files, const char *key,
                                   const char *inner, uint32_t *file) {
    for (uint32_t i = files->count; i-- > 0;) {
        const json_t *value = json_object_get(files->roots[i], key);
        value = inner ? json_object_get(value, inner) : value;
        if (value) {
            if (file) {
                *file = i;
            }
            return value;
        }
    }
    return NULL;
}
