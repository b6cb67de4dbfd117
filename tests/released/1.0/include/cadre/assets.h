// The files of the running game. The host provides this, and has loaded every model that a field,
// prefab or level names before any entity that uses it is seen.
#pragma once

#include <cadre/model.h>

#include <string.h>

#define CADRE_ASSETS "cadre.assets/1"

/// What it returns stays valid until the plugin closes: when a file is edited, the plugins that
/// need this interface are opened again.
typedef struct cadre_assets {
    uint32_t size;
    void *self;

    /// Null for the null asset or one that is not a loaded model. For a level it is the static
    /// world: the nodes that became entities have no parts in it. [any thread]
    const cadre_model *(*model)(void *self, cadre_asset asset);

    /// Names a file by its path within the game, and loads it if it is a model. [the tick's thread]
    bool (*load)(void *self, const char *path, cadre_asset *asset, cadre_error *error);

    /// Where an asset's file is on this machine, or null. [any thread]
    const char *(*path)(void *self, cadre_asset asset);
} cadre_assets;

/// Where a level's navmesh is kept; false if that does not fit.
static inline bool cadre_navmesh_path(const char *level, char *path, uint32_t size) {
    const char *dot = strrchr(level, '.');
    size_t stem = dot && !strchr(dot, '/') ? (size_t)(dot - level) : strlen(level);
    return (uint32_t)snprintf(path, size, "%.*s.navmesh", (int)stem, level) < size;
}
