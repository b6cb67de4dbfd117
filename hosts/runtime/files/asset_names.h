// The names of assets, which say nothing of where the game is installed:
//
//     models/crate.glb    the first game folder, base game first, that has this file
//     @1/models/crate.glb game folder 1, whose file would otherwise be hidden by its base game's
//     @level/yard.glb     a level given from outside the game
//     yard.glb#Crate      the mesh of one node; "##4" is node 4, for one with no name of its own
//
// `folders` are those of the game's files, the base game's first.
#pragma once

#include <game/installation.h>
#include <os/paths.h>

/// The name of a path that the game file in one of the folders has written.
cadre_path cadre_asset_name(const cadre_path_list *folders, uint32_t folder, const char *path);

/// The name of a level whose path is relative to the current folder.
cadre_path cadre_asset_name_of_level(const cadre_path_list *folders, const char *path);

/// The "#" that begins a node's name, or the end of the name.
const char *cadre_asset_node_suffix(const char *name);

/// Whether it is the name of a glTF file, or of a node in one.
bool cadre_asset_is_gltf(const char *name);

/// The name without its node suffix.
cadre_path cadre_asset_file_name(const char *name);

/// Where the paths in a level start from.
typedef struct cadre_level_place {
    uint32_t folder;
    const char *name; ///< The level's path within that folder. It points into the level's name.
} cadre_level_place;

/// A level from outside the game counts as lying in the game's own folder.
cadre_level_place cadre_level_place_of(const cadre_path_list *folders, const char *level);

/// The name of a file whose path is written in a level.
cadre_path cadre_asset_name_in_level(const cadre_path_list *folders, cadre_level_place level,
                                     const char *path);

/// Finds the file of a name that has no node suffix.
bool cadre_asset_locate(const cadre_path_list *folders, const char *name, cadre_path *path,
                        cadre_error *error);
