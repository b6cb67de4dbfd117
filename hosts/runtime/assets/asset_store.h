// The catalogue: every file that a game has named, and the built-in plugin that provides them as
// CADRE_ASSETS. Models are in memory while that plugin is open; the names outlast it.
//
// An asset's name says nothing of where the game is installed:
//     models/crate.glb    the first game folder, base game first, that has this file
//     @1/models/crate.glb game folder 1, whose file would otherwise be hidden by its base game's
//     @level/yard.glb     a level given from outside the game
//     yard.glb#Crate      the mesh of one node; "##4" is node 4, for one with no name of its own
#pragma once

#include "derived_model.h"
#include "files/file_hash.h"
#include <os/paths.h>

#include <game/game.h>
#include <game/installation.h>

typedef struct cadre_stored_asset {
    cadre_game_asset about;
    bool is_model;
    bool is_loaded;
    const cadre_model *whole;     ///< As the reader gave it; null for a node's mesh.
    cadre_derived_model *derived; ///< If not null, what plugins see instead.
    char texts[];                 ///< What `about` points to.
} cadre_stored_asset;

typedef struct cadre_asset_store {
    const cadre_host *host;
    const cadre_path_list *folders; ///< The base game's first.
    cadre_module *module;
    cadre_model_reader reader; ///< Zero if no plugin provides one.
    bool is_open;
    cadre_stored_asset **entries; ///< In the order of their hashes.
    uint32_t count, capacity;
    cadre_path missed; ///< The name of the last asset that could not be added.
} cadre_asset_store;

/// Adds the built-in plugin to the registry. `folders` is kept.
bool cadre_asset_store_init(cadre_asset_store *catalogue, cadre_registry *registry,
                            const cadre_path_list *folders, cadre_error *error);

/// Call it after the registry is destroyed, which closes the plugin.
void cadre_asset_store_free(cadre_asset_store *catalogue);

/// Call it before cadre_registry_open, since closing a plugin zeroes its context.
void cadre_asset_store_fill_context(cadre_asset_store *catalogue);

/// Null for an asset that has not been added.
cadre_stored_asset *cadre_asset_store_find(const cadre_asset_store *catalogue, cadre_asset asset);

/// Adds the asset with exactly this name, and loads it if the plugin is open. A glTF file is a
/// model, and any other is one if `is_model`. `path` is its file, or null to look for it.
cadre_stored_asset *cadre_asset_store_add(cadre_asset_store *catalogue, const char *name,
                                          const char *path, bool is_model, cadre_error *error);

typedef struct cadre_asset_content {
    const cadre_model *model; ///< From the catalogue's reader; null for any other kind of file.
    uint64_t hash;
} cadre_asset_content;

/// Swaps what a whole file holds, while no open plugin uses the assets. The meshes of its nodes are
/// cut anew, and those whose nodes are gone leave the catalogue.
void cadre_asset_store_exchange(cadre_asset_store *catalogue, cadre_stored_asset *file,
                                cadre_asset_content *content);

// From asset_names.c.

/// The name of a path that the game file in one of the folders has written.
cadre_path cadre_asset_name(const cadre_path_list *folders, uint32_t folder, const char *path);

/// The name of a level whose path is relative to the current folder.
cadre_path cadre_asset_name_of_level(const cadre_path_list *folders, const char *path);

/// The "#" that begins a node's name, or the end of the name.
const char *cadre_asset_node_suffix(const char *name);

/// Finds the file of a name that has no node suffix.
bool cadre_asset_locate(const cadre_path_list *folders, const char *name, cadre_path *path,
                        cadre_error *error);
