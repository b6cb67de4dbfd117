// A revision: another version of one of a game's files, read into memory. Swapping it in leaves the
// old version in its place, so swapping again undoes it whatever has become of the file.
#pragma once

#include "wiring/game_parts.h"

/// In the order in which they are tried, when they cannot all take over together.
typedef enum source_kind {
    SOURCE_ASSET,
    SOURCE_PLUGIN,
    SOURCE_GAME_FILE,
} source_kind;

/// What a file is to the game.
typedef struct game_source {
    source_kind kind;
    uint64_t key; ///< The hash of an asset's or a plugin's name, or a game file's index.
} game_source;

typedef struct revision {
    game_source source;
    const char *path;
    cadre_module *module;
    cadre_library library;
    cadre_stored_asset *entry;
    cadre_asset_content content;
    json_t *root;
} revision;

/// Changes nothing in the game. After a success, close it.
bool revision_read(revision *self, cadre_game *game, game_source source, cadre_error *error);
void revision_close(revision *self, cadre_game *game);

/// False if the game has this version already.
bool revision_is_news(const revision *self, const cadre_game *game);

/// Whether a plugin has to start again with it: that plugin itself, not those that need it.
bool revision_concerns(const revision *self, const cadre_game *game, const cadre_module *module);

/// The plugins that it concerns must be closed. After a failure nothing has changed.
bool revision_swap(revision *self, cadre_game *game, cadre_error *error);
