// The parts of an open game, for the layers that save it, compare it and reload it.
#pragma once

#include "assets/asset_store.h"
#include "definitions/definition_list.h"
#include "files/game_files.h"

#include <game/game.h>

const cadre_host *cadre_game_host(const cadre_game *game);
const cadre_game_files *cadre_game_files_of(const cadre_game *game);

/// What --set changes, in order. Each is [target, value].
const json_t *cadre_game_sets(const cadre_game *game);

/// The list that the game was opened with, whatever has replaced it since.
const json_t *cadre_game_given_sets(const cadre_game *game);

/// Replaces what --set changes, and works the prefabs and entities' definitions out again. It keeps
/// a reference, and touches no entity. A list that is refused changes nothing.
bool cadre_game_use_sets(cadre_game *game, json_t *sets, cadre_error *error);

cadre_asset_store *cadre_game_asset_store(cadre_game *game);

// These three last as long as the world, or until cadre_game_use_sets.

/// The state that a type's own field table gives it.
const void *cadre_game_initial_state(const cadre_game *game, uint32_t type);

const cadre_definition_list *cadre_game_prefabs(const cadre_game *game);

/// Those of the level that the world is on. The list is empty if the game does not name that level.
const cadre_definition_list *cadre_game_entities(const cadre_game *game);

/// That level's list of pieces, as it is written; null if it has none. The reference is borrowed.
json_t *cadre_game_level_pieces(const cadre_game *game);

/// Places and commits those pieces, in place of any that came from the level's file before.
bool cadre_game_place_pieces(cadre_game *game, cadre_error *error);

// Reloading

/// Whether the plugins were loaded from private copies, so that their files may change.
bool cadre_game_has_private_copies(const cadre_game *game);

/// When it began to read its files, by cadre_file_clock_ns.
uint64_t cadre_game_opened_at_ns(const cadre_game *game);

/// Destroys the world, if there is one, so that plugins can be closed.
void cadre_game_drop_world(cadre_game *game);

/// Spawns, links and commits the last `copies[i]` copies of each of cadre_game_entities, in a world
/// that is running. None may be more than its definition's count. After a failure, drop the world.
bool cadre_game_spawn_entities(cadre_game *game, const uint32_t *copies, cadre_error *error);

/// Swaps the parsed content of one of the game's files with `root`, while there is no world.
void cadre_game_exchange_file(cadre_game *game, uint32_t file, json_t **root);

/// Loads the plugins that the game's files have come to list, and whatever any plugin has come to
/// need. `first` is the number of plugins before the call.
bool cadre_game_load_new_plugins(cadre_game *game, uint32_t first, cadre_error *error);

/// Unloads the plugin at this index, and all later ones.
void cadre_game_unload_plugins(cadre_game *game, uint32_t first);

/// Writes the game files' settings into a plugin that is not open.
bool cadre_game_apply_settings(cadre_game *game, cadre_module *module, cadre_error *error);
