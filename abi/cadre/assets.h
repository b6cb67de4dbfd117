// The files of the running game. The host provides this. It loads the files that fields, prefabs
// and levels name at the start, and any other within the game's folders when it is first asked for.
#pragma once

#include <cadre/model.h>

#include <string.h>

#define CADRE_ASSETS "cadre.assets/1"

/// What it returns stays valid until the plugin closes: when a file is edited, the plugins that
/// need this interface are opened again.
typedef struct cadre_assets {
    uint32_t size;
    void *self;

    /// Null for the null asset or one that is not a model. For a level it is the static world:
    /// the nodes that became entities have no parts in it. [any thread]
    const cadre_model *(*model)(void *self, cadre_asset asset);

    /// Names a file by its path within the game, and loads it if it is a model. Calling this in
    /// `open` spares a pause at the first use. [the tick's thread]
    bool (*load)(void *self, const char *path, cadre_asset *asset, cadre_error *error);

    /// Where an asset's file is on this machine, or null. [any thread]
    const char *(*path)(void *self, cadre_asset asset);

    /// Unlike the others, this looks for no file. The answer depends on what has been asked for so
    /// far, so the simulation must not use it. [any thread]
    bool (*is_loaded)(void *self, cadre_asset asset);

    /// The models that fields, prefabs and calls to `load` have named so far, oldest first, so
    /// that a view can upload them before they are seen. Levels are left out. The null asset comes
    /// past the last. [the tick's thread]
    cadre_asset (*loaded_model)(void *self, uint32_t index);
} cadre_assets;

/// Where a level's navmesh is kept; false if that does not fit.
static inline bool cadre_navmesh_path(const char *level, char *path, uint32_t size) {
    const char *dot = strrchr(level, '.');
    size_t stem = dot && !strchr(dot, '/') ? (size_t)(dot - level) : strlen(level);
    return (uint32_t)snprintf(path, size, "%.*s.navmesh", (int)stem, level) < size;
}
