// Writes which game is being played, and finds it again from that untrusted note.
#include "game_reference.h"

#include "wiring/game_parts.h"

#include <stdlib.h>

enum {
    MAX_SETS = 4096
};

static bool find_shipped(const char *name, cadre_path *file) {
    cadre_path_list folders = {0};
    cadre_error ignored;
    bool found = false;
    bool listed =
        *name && !strpbrk(name, "/.") && cadre_list_game_folders(NULL, &folders, &ignored);
    for (uint32_t i = 0; listed && !found && i < folders.count; i++) {
        *file = cadre_path_format("%s/%s/game.json", folders.items[i], name);
        found = cadre_path_is_file(file->text);
    }
    cadre_path_list_free(&folders);
    return found;
}

void cadre_put_game_reference(cadre_bytes *bytes, const cadre_game *game) {
    const char *file = cadre_game_file(game);
    cadre_path folder = cadre_path_folder(file);
    cadre_path shipped;
    bool is_shipped = find_shipped(cadre_path_name(folder.text), &shipped) &&
                      cadre_path_is_same_file(shipped.text, file);
    cadre_put_number(bytes, is_shipped);
    cadre_put_text(bytes, cadre_path_name(is_shipped ? folder.text : file));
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
}

bool cadre_reference_find_game(cadre_reader reference, cadre_path_list *found, cadre_error *error) {
    bool is_shipped = cadre_take_number(&reference, 1);
    const char *name = cadre_take_text(&reference);
    cadre_path file = cadre_path_format("%s", name);
    bool exists =
        is_shipped ? find_shipped(name, &file) : !strchr(name, '/') && cadre_path_is_file(name);
    if (!exists) {
        return cadre_fail(error, "its game, %s, is not %s; say where it is with --game", name,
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

static bool add_set(const char *target, const char *value, cadre_path_list *sets,
                    cadre_report *report, cadre_error *error) {
    json_t *parsed = strchr(target, '=') ? NULL : json_loads(value, JSON_DECODE_ANY, NULL);
    bool safe = parsed && stays_in_the_game(parsed);
    json_decref(parsed);
    if (!safe) {
        cadre_report_add(report,
                         "--set %s=%s is left out, since it could name a file outside the game; "
                         "give it yourself if you trust it",
                         target, value);
        return true;
    }
    char *set;
    if (asprintf(&set, "%s=%s", target, value) < 0) {
        return cadre_fail(error, "out of memory");
    }
    bool added = cadre_path_list_add(sets, set, error);
    free(set);
    return added;
}

bool cadre_reference_list_sets(cadre_reader reference, cadre_path_list *sets, cadre_report *report,
                               cadre_error *error) {
    cadre_take_number(&reference, 1);
    cadre_take_text(&reference);
    for (uint64_t left = cadre_take_number(&reference, MAX_SETS); left > 0; left--) {
        const char *target = cadre_take_text(&reference);
        const char *value = cadre_take_text(&reference);
        if (!reference.failed && !add_set(target, value, sets, report, error)) {
            return false;
        }
    }
    return !reference.failed || cadre_fail(error, "its note of the game is damaged");
}
