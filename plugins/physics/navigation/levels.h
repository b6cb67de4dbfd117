// Each level's own navmesh, which is read from the file beside it or else baked, on first use.
#pragma once

#include "bake/bake.h"
#include "search.h"

#include <cadre/assets.h>

typedef struct known_level {
    nav_level level;
    bool usable;
    cadre_error failure;
    struct known_level *next;
} known_level;

/// Set the first four.
typedef struct level_store {
    const cadre_host *host;
    const cadre_assets *assets;
    const cadre_collision *collision;
    nav_agent agent;
    cadre_lock preparing;
    uint64_t versions;
    _Atomic(known_level *) first; ///< Grows at its head, so any thread can read it without a lock.
} level_store;

/// Null if it has no navmesh, with a warning the first time.
const nav_level *levels_find(level_store *store, cadre_asset asset);

bool levels_prepare(level_store *store, cadre_asset asset, cadre_error *error);
bool levels_bake(const level_store *store, cadre_asset asset, cadre_bake_progress *progress,
                 void *user, cadre_error *error);
bool levels_file_has_other_settings(const level_store *store, cadre_asset asset);
void levels_free(level_store *store);
