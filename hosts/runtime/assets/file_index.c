// Walks all of a game's folders at once, breadth first and in the order of their names, so that
// every machine with the same files gives the same answers.
#include "file_index.h"

#include <os/folders.h>

#include <errno.h>

static bool add_name(cadre_file_index *index, const char *name, cadre_error *error) {
    cadre_asset asset = {cadre_name_of(name).hash};
    void *known;
    if (cadre_asset_table_get(&index->table, asset, &known)) {
        return true;
    }
    if (!cadre_path_list_add(&index->names, name, error)) {
        return false;
    }
    return cadre_asset_table_put(&index->table, asset,
                                 index->names.items[index->names.count - 1]) ||
           cadre_fail(error, "out of memory");
}

/// A file has nothing in it, nor has a folder that may not be read.
static bool look_into(cadre_file_index *index, const char *relative, cadre_error *error) {
    bool sound = true;
    for (uint32_t i = 0; sound && i < index->folders->count; i++) {
        cadre_folder_listing listing;
        cadre_path folder = cadre_path_join(index->folders->items[i], relative);
        if (!cadre_folder_list(folder.text, &listing) && errno == ENOMEM) {
            return cadre_fail(error, "out of memory");
        }
        for (uint32_t k = 0; sound && k < listing.count; k++) {
            sound = add_name(index, cadre_path_join(relative, listing.names[k]).text, error);
        }
        cadre_folder_listing_free(&listing);
    }
    return sound;
}

bool cadre_file_index_find(cadre_file_index *index, cadre_asset asset, const char **name,
                           cadre_error *error) {
    if (!index->is_started && !look_into(index, ".", error)) {
        return false;
    }
    index->is_started = true;
    void *found;
    while (!cadre_asset_table_get(&index->table, asset, &found) &&
           index->next < index->names.count) {
        if (index->names.count > CADRE_MAX_INDEXED_FILES) {
            return cadre_fail(error, "the game's folders have more files than the limit of %d",
                              CADRE_MAX_INDEXED_FILES);
        }
        if (!look_into(index, index->names.items[index->next], error)) {
            return false;
        }
        index->next++;
    }
    *name = found;
    return true;
}

void cadre_file_index_clear(cadre_file_index *index) {
    cadre_path_list_free(&index->names);
    cadre_asset_table_free(&index->table);
    index->next = 0;
    index->is_started = false;
}
