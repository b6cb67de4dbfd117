// A shipped game's folder has its name. Any other's adds a hash of where the game is, since two
// games may well have one name, and holds a note of that place.
#include "save_slots.h"
#include "state/game_reference.h"

#include <os/file_stamp.h>
#include <os/folders.h>
#include <os/input_file.h>
#include <os/output_file.h>

#include <inttypes.h>
#include <stdlib.h>

#define NOTE_OF_PLACE "game.txt"
#define HASH_DIGITS 8

typedef struct slot_folder {
    cadre_path parent, path;
    cadre_path game; ///< Its file's absolute path; empty for a shipped game.
} slot_folder;

/// A game.json is known by its folder, and any other file by its name without the extension.
static cadre_path short_name(const char *file) {
    const char *name = cadre_path_name(file);
    if (strcmp(name, "game.json") == 0) {
        cadre_path folder = cadre_path_folder(file);
        name = cadre_path_name(folder.text);
        return cadre_path_format("%.64s", name + strspn(name, "."));
    }
    name += strspn(name, ".");
    size_t length = strcspn(name, ".");
    return cadre_path_format("%.*s", (int)(length < 64 ? length : 64), name);
}

static void find_folder(const cadre_game *game, slot_folder *folder) {
    cadre_path data;
    bool has_home = cadre_user_folder(CADRE_USER_DATA, &data);
    folder->parent = cadre_path_join(has_home ? data.text : ".", "saves");
    const char *file = cadre_game_file(game);
    cadre_path name = cadre_shipped_name(file);
    folder->game = (cadre_path){""};
    if (!*name.text) {
        if (!cadre_path_resolve(file, &folder->game)) {
            folder->game = cadre_path_format("%s", file); // The host gave the game as a text.
        }
        uint64_t hash = cadre_name_of(folder->game.text).hash;
        name = cadre_path_format("%s-%0*" PRIx32, short_name(folder->game.text).text, HASH_DIGITS,
                                 (uint32_t)(hash ^ hash >> 32));
    }
    folder->path = cadre_path_join(folder->parent.text, name.text);
}

static cadre_path slot_in(const char *folder, const char *slot) {
    return cadre_path_join(folder, cadre_path_format("%s.save", slot).text);
}

bool cadre_slot_prepare(const cadre_game *game, const char *slot, cadre_path *path,
                        cadre_error *error) {
    slot_folder folder;
    find_folder(game, &folder);
    *path = slot_in(folder.path.text, slot);
    if (!cadre_folder_make(folder.path.text, true, error)) {
        return false;
    }
    cadre_path note = cadre_path_join(folder.path.text, NOTE_OF_PLACE);
    if (*folder.game.text != '/' || cadre_path_exists(note.text)) {
        return true;
    }
    return cadre_output_replace(note.text, folder.game.text, strlen(folder.game.text), error);
}

static bool has_lost_its_game(const char *folder) {
    cadre_input_content place;
    if (!cadre_input_read(cadre_path_join(folder, NOTE_OF_PLACE).text, 1, &place,
                          &(cadre_error){{0}})) {
        return false;
    }
    bool is_gone = !cadre_path_exists(place.data);
    free(place.data);
    return is_gone;
}

/// Looks in the folders of games that had the same name and are no longer where they were.
static bool find_from_before_move(const slot_folder *folder, const char *slot, cadre_path *path) {
    const char *own = cadre_path_name(folder->path.text);
    cadre_folder_listing others;
    if (!*folder->game.text || !cadre_folder_list(folder->parent.text, &others)) {
        return false;
    }
    uint64_t newest_ns = 0;
    for (uint32_t i = 0; i < others.count; i++) {
        const char *name = others.names[i];
        if (strlen(name) != strlen(own) || strncmp(name, own, strlen(own) - HASH_DIGITS) != 0) {
            continue;
        }
        cadre_path other = cadre_path_join(folder->parent.text, name);
        uint64_t saved_ns = cadre_file_stamp_of(slot_in(other.text, slot).text).modified_ns;
        if (saved_ns > newest_ns && has_lost_its_game(other.text)) {
            newest_ns = saved_ns;
            *path = slot_in(other.text, slot);
        }
    }
    cadre_folder_listing_free(&others);
    return newest_ns > 0;
}

cadre_path cadre_slot_find(const cadre_game *game, const char *slot) {
    slot_folder folder;
    find_folder(game, &folder);
    cadre_path own = slot_in(folder.path.text, slot);
    if (cadre_path_exists(own.text)) {
        return own;
    }
    cadre_path older;
    if (find_from_before_move(&folder, slot, &older)) {
        return older;
    }
    older = slot_in(".", slot);
    return cadre_path_is_file(older.text) ? older : own;
}
