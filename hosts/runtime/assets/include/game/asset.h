// What a host sees of a game's assets.
#pragma once

#include <cadre/model.h>

/// A file that the game has loaded, or the mesh of one of its nodes.
typedef struct cadre_game_asset {
    cadre_asset asset;
    const char *name; ///< The same wherever the game is installed.
    const char *path;
    uint64_t content_hash;
} cadre_game_asset;

/// Finds a clip by its name, or else by its index in decimal. The message begins "no clip".
bool cadre_model_find_clip(const cadre_model *model, const char *clip, uint32_t *index,
                           cadre_error *error);
