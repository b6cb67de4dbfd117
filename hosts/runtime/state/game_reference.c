// Writes which game is being played, and finds it again from that untrusted note.
#include "game_reference.h"

#include "files/game_search.h"
#include "text/json_values.h"
#include "wiring/game_parts.h"

#include <stdlib.h>

enum {
    MAX_SETS = 4096
};

cadre_path cadre_shipped_name(const char *file) {
    cadre_path folder = cadre_path_folder(file);
    const char *name = cadre_path_name(folder.text);
    cadre_path shipped;
    bool is_shipped = cadre_find_shipped_game(NULL, name, &shipped) &&
                      cadre_path_is_same_file(shipped.text, file);
    return cadre_path_format("%s", is_shipped ? name : "");
}

/// What a file is called wherever it is installed. Most mods are a game.json, so their folders tell
/// them apart.
static cadre_path name_of_file(const cadre_game *game, uint32_t index) {
    const char *file = cadre_game_file_at(game, index);
    cadre_path shipped = cadre_shipped_name(file);
    if (*shipped.text) {
        return shipped;
    }
    cadre_path folder;
    if (index > 0 && strcmp(cadre_path_name(file), "game.json") == 0 &&
        cadre_path_resolve(cadre_path_folder(file).text, &folder)) {
        return cadre_path_format("%s/game.json", cadre_path_name(folder.text));
    }
    return cadre_path_format("%s", cadre_path_name(file));
}

void cadre_put_game_reference(cadre_bytes *bytes, const cadre_game *game) {
    const char *file = cadre_game_file(game);
    cadre_path shipped = cadre_shipped_name(file);
    cadre_put_number(bytes, *shipped.text != '\0');
    cadre_put_text(bytes, *shipped.text ? shipped.text : cadre_path_name(file));
    cadre_put_number(bytes, json_array_size(cadre_game_sets(game)));
    size_t index;
    const json_t *set;
    json_array_foreach (cadre_game_sets(game), index, set) {
        char *value = json_dumps(json_array_get(set, 1), JSON_COMPACT | JSON_ENCODE_ANY);
        cadre_put_text(bytes, json_string_value(json_array_get(set, 0)));
        cadre_put_text(bytes, value);
        bytes->failed |= !value;
        free(value);
    }
    uint32_t files = cadre_game_files_of(game)->count;
    cadre_put_number(bytes, files);
    for (uint32_t i = 0; i < files; i++) {
        cadre_put_text(bytes, name_of_file(game, i).text);
    }
}

bool cadre_reference_find_game(cadre_reader reference, cadre_path_list *found, cadre_error *error) {
    bool is_shipped = cadre_take_number(&reference, 1);
    const char *name = cadre_take_text(&reference);
    cadre_path file = cadre_path_format("%s", name);
    bool exists = is_shipped ? cadre_find_shipped_game(NULL, name, &file)
                             : !strchr(name, '/') && cadre_path_is_file(name);
    if (!exists) {
        return cadre_fail(error, "its game, %s, is not %s", name,
                          is_shipped ? "installed" : "in the current folder");
    }
    return cadre_path_list_add(found, file.text, error);
}

/// Any text in the value may turn out to be a path.
static bool stays_in_the_game(json_t *value) {
    bool stays = !json_is_string(value) || !cadre_path_may_leave(json_string_value(value));
    size_t index;
    const char *key;
    json_t *item;
    json_array_foreach (value, index, item) {
        stays &= stays_in_the_game(item);
    }
    json_object_foreach (value, key, item) {
        stays &= stays_in_the_game(item);
    }
    return stays;
}

static bool is_listed(const json_t *sets, const json_t *wanted) {
    size_t index;
    const json_t *set;
    json_array_foreach (sets, index, set) {
        if (json_equal(set, wanted)) {
            return true;
        }
    }
    return false;
}

/// Moves on to the list of sets, and returns their number.
static uint64_t skip_to_sets(cadre_reader *reference) {
    cadre_take_number(reference, 1);
    cadre_take_text(reference);
    return cadre_take_number(reference, MAX_SETS);
}

json_t *cadre_reference_read_sets(cadre_reader reference, const json_t *trusted,
                                  cadre_report *report, cadre_error *error) {
    json_t *sets = json_array();
    for (uint64_t left = skip_to_sets(&reference); sets && !reference.failed && left > 0; left--) {
        const char *target = cadre_take_text(&reference);
        const char *text = cadre_take_text(&reference);
        json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
        json_t *set = strchr(target, '=') ? NULL : json_pack("[sO]", target, value);
        if (set && (stays_in_the_game(value) || is_listed(trusted, set))) {
            sets = cadre_json_append(sets, json_incref(set));
        } else if (!reference.failed) {
            cadre_report_add(report,
                             "--set %s=%s is left out, since it could name a file outside the "
                             "game; give it yourself if you trust it",
                             target, text);
        }
        json_decref(set);
        json_decref(value);
    }
    if (!sets || reference.failed) {
        cadre_fail(error, sets ? "its note of the game is damaged" : "out of memory");
        json_decref(sets);
        return NULL;
    }
    return sets;
}

void cadre_reference_check_files(cadre_reader reference, const cadre_game *game,
                                 cadre_report *report) {
    for (uint64_t left = 2 * skip_to_sets(&reference); left > 0; left--) {
        cadre_take_text(&reference);
    }
    uint32_t count = cadre_game_files_of(game)->count;
    bool is_shared[CADRE_MAX_GAME_FILES] = {0};
    uint64_t theirs = cadre_take_number(&reference, CADRE_MAX_GAME_FILES);
    for (uint64_t i = 0; i < theirs; i++) {
        const char *name = cadre_take_text(&reference);
        uint32_t own = 0;
        while (own < count && (is_shared[own] || strcmp(name_of_file(game, own).text, name) != 0)) {
            own++;
        }
        if (own < count) {
            is_shared[own] = true;
        } else if (!reference.failed) {
            cadre_report_add(report, "it needs the %s %s, and goes on by other rules without it",
                             i == 0 ? "game" : "mod", name);
        }
    }
    for (uint32_t own = 1; theirs > 0 && own < count; own++) {
        if (!is_shared[own]) {
            cadre_report_add(report, "it was made without the mod %s, whose rules now apply",
                             name_of_file(game, own).text);
        }
    }
}
