// Kept levels: leave a level, and later find it as it was. Its entities, with their ids and links,
// and its rows and pieces wait in the state, so they are saved, migrated, rolled back and joined.
//
//     self->levels.travel(tick, floor, floor + 1, tick->level);
//
// A game numbers its levels as it likes. The plugin needs CADRE_KEPT_LEVELS.
#pragma once

#include <cadre/world.h>

#define CADRE_KEPT_LEVELS "cadre.kept_levels/1"

typedef struct cadre_kept_levels {
    uint32_t size;
    void *self;

    /// As cadre_change_level, but what would vanish is kept under the number `from`, in place of
    /// any level that was. If a level is kept under `to`, it returns, without any `spawn`, and is
    /// kept no longer. Otherwise `level` starts afresh.
    /// [not in a parallel update, nor while a level is set up]
    void (*travel)(const cadre_tick *tick, uint64_t from, uint64_t to, cadre_asset level);

    /// [any phase and thread]
    bool (*is_kept)(const cadre_tick *tick, uint64_t number);

    /// Drops a level, without any `destroy`. False if there was none. [as `travel`]
    bool (*forget)(const cadre_tick *tick, uint64_t number);
} cadre_kept_levels;
