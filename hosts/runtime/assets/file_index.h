// The files in a game's folders, by the hashes of their names. A plugin may make an asset from a
// path with cadre_name_of, and then the hash is all that the host is given.
#pragma once

#include "asset_table.h"

#include <game/installation.h>

/// So that a game file in a vast folder, such as a home, costs a moment and no more.
#define CADRE_MAX_INDEXED_FILES 200000

/// Start from zero, with `folders` set.
typedef struct cadre_file_index {
    const cadre_path_list *folders;
    cadre_path_list names; ///< Of files and folders, relative to a game folder, the shallow first.
    cadre_asset_table table;
    uint32_t next; ///< Among the names, the next to look into.
    bool is_started;
} cadre_file_index;

/// Reads no more folders than it must, and none twice. `name` becomes null if no file has this
/// hash. It fails if it had to give up the search.
bool cadre_file_index_find(cadre_file_index *index, cadre_asset asset, const char **name,
                           cadre_error *error);

/// Forgets what it has read.
void cadre_file_index_clear(cadre_file_index *index);
