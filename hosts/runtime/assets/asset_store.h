// Every file that a game has named, and the models read from them. See files/asset_names.h for the
// names. The models are in memory only while the store is open, and the names outlast that.
#pragma once

#include "asset_table.h"
#include "derived_model.h"
#include "files/asset_names.h"
#include "files/file_hash.h"

#include <game/asset.h>
#include <kernel/registry.h>

typedef struct cadre_stored_asset {
    cadre_game_asset about;
    bool is_model;
    bool is_json_level;
    bool is_loaded;
    bool is_expected;
    const cadre_model *whole;     ///< As the reader gave it; null for a node's mesh.
    json_t *document;             ///< Of a JSON level.
    cadre_node_index *nodes;      ///< Of `whole`, once it has been needed.
    cadre_derived_model *derived; ///< If not null, what plugins see instead.
    char texts[];                 ///< What `about` points to.
} cadre_stored_asset;

/// Start from zero, with `host`, `folders` and `draws` set.
typedef struct cadre_asset_store {
    const cadre_host *host;
    const cadre_path_list *folders; ///< The base game's first.
    bool draws;                     ///< If not, models are read without their pixels.
    cadre_module *module;           ///< The plugin that serves it.
    cadre_model_reader reader;      ///< Zero if no plugin provides one.
    bool is_open;
    cadre_asset_table table; ///< A null value stands for an asset that could not be added.
    CADRE_ARRAY(cadre_stored_asset *) entries;
    bool is_sorted;
    CADRE_ARRAY(cadre_asset) expected; ///< The models that are likely to be drawn.
    cadre_path missed;                 ///< The name of the last asset that could not be added.
} cadre_asset_store;

/// Loads all that has been added so far. Close it even after a failure.
bool cadre_asset_store_open(cadre_asset_store *store, const cadre_model_reader *reader,
                            cadre_error *error);
void cadre_asset_store_close(cadre_asset_store *store);

/// It must be closed.
void cadre_asset_store_free(cadre_asset_store *store);

/// Null for an asset that has not been added. [any thread]
cadre_stored_asset *cadre_asset_store_find(const cadre_asset_store *store, cadre_asset asset);

/// In the order of their hashes; null past the end.
cadre_stored_asset *cadre_asset_store_at(cadre_asset_store *store, uint32_t index);

/// Adds the asset with exactly this name, and loads it if the store is open. A glTF file is a
/// model, and any other is one if `is_model`. `path` is its file, or null to look for it.
cadre_stored_asset *cadre_asset_store_add(cadre_asset_store *store, const char *name,
                                          const char *path, bool is_model, cadre_error *error);

/// The same for an asset that entities or plugins use, unlike a level or a file that only has
/// its nodes cut out. A model joins `expected`.
cadre_stored_asset *cadre_asset_store_expect(cadre_asset_store *store, const char *name,
                                             bool is_model, cadre_error *error);

/// Adds a level, which is a model unless it is a JSON file.
cadre_stored_asset *cadre_asset_store_add_level(cadre_asset_store *store, const char *name,
                                                const char *path, cadre_error *error);

/// As cadre_asset_store_add, for a name from a save, a replay or the network. Unless its file has
/// been added already, it must lie within the game's folders.
cadre_stored_asset *cadre_asset_store_add_untrusted(cadre_asset_store *store, const char *name,
                                                    bool is_model, cadre_error *error);

/// Forgets which assets could not be added, while no other thread uses the store.
void cadre_asset_store_forget_failures(cadre_asset_store *store);

/// The index of a whole model's nodes. Null if there is no memory.
const cadre_node_index *cadre_stored_asset_nodes(cadre_stored_asset *file, cadre_error *error);

/// What a whole file holds. Only the hash is known of one that is neither a model nor a JSON level.
typedef struct cadre_asset_content {
    const cadre_model *model;
    json_t *document;
    uint64_t hash;
} cadre_asset_content;

/// Reads a whole file as it is now, without changing the store.
bool cadre_asset_content_read(const cadre_asset_store *store, const cadre_stored_asset *file,
                              cadre_asset_content *content, cadre_error *error);
void cadre_asset_content_free(const cadre_asset_store *store, cadre_asset_content *content);

/// Swaps what a whole file holds, while no open plugin uses the assets. The meshes of its nodes are
/// cut anew, and those whose nodes are gone leave the store.
void cadre_asset_store_exchange(cadre_asset_store *store, cadre_stored_asset *file,
                                cadre_asset_content *content);
