// What every host builds on the kernel's world: keyed tables, hashes and snapshots of the state,
// and the RepresentationManager. Everything here is legal between any two steps of the tick.
#pragma once

#include <kernel/state.h>

#define CADRE_MAX_TABLES 1024
#define CADRE_MAX_ROWS CADRE_MAX_ENTITIES ///< In one table.

/// The columns of a keyed table: each row's `owner` and `key`, and then its own fields.
#define CADRE_KEYED_COLUMNS 2

/// Provides CADRE_TABLES and CADRE_KEPT_LEVELS. A host adds it to its registry.
extern const cadre_plugin cadre_tables_plugin;

/// cadre_world_create, and then the plugins' tables and Representations.
cadre_world *cadre_world_open(cadre_registry *registry, const cadre_world_header *start,
                              cadre_error *error);

/// Spawns and commits the entities of the header's level, among those that stayed from the last.
typedef bool cadre_level_loader(void *user, cadre_error *error);

/// It is called at the end of an update that starts a level afresh. Without one, levels are empty.
void cadre_world_set_level_loader(cadre_world *world, cadre_level_loader *loader, void *user);

/// A player's input to the last update, without its commands. After a load, go on from it: press
/// counters and look angles are absolute. All zero for a player who was absent.
void cadre_world_last_input(const cadre_world *world, uint32_t player, cadre_input *input);

// Hashes and snapshots

/// Covers the declared fields of every table that has rows.
uint64_t cadre_world_hash(const cadre_world *world);

/// One table's step in that hash, which starts from 0. Its rows must be canonical.
uint64_t cadre_table_hash(const cadre_table *table, uint64_t hash);

typedef struct cadre_page_copy cadre_page_copy;

/// A copy of the state in memory, for this world alone. Zero it first; taking it again reuses it.
typedef struct cadre_snapshot {
    uint8_t *bytes;
    uint64_t size;
    uint64_t capacity;
    CADRE_ARRAY(cadre_page_copy *) pages; ///< Of the keyed tables, shared with other snapshots.
    const cadre_host *host;
} cadre_snapshot;

bool cadre_world_snapshot(const cadre_world *world, cadre_snapshot *snapshot, cadre_error *error);
bool cadre_world_restore(cadre_world *world, const cadre_snapshot *snapshot, cadre_error *error);

/// Makes `copy`, which is zeroed or was a snapshot, equal to another. They share their pages.
bool cadre_snapshot_copy(cadre_snapshot *copy, const cadre_snapshot *snapshot, cadre_error *error);

/// Its memory, less the pages that `other` holds too. `other` may be null.
uint64_t cadre_snapshot_bytes(const cadre_snapshot *snapshot, const cadre_snapshot *other);

/// It may outlast its world, but not the registry.
void cadre_snapshot_free(cadre_snapshot *snapshot);

// The view

/// Brings the stage, if there is one, up to date, and gives it the events since the last sync.
/// `kind` is a cadre_sync_kind; a world's first sync is always a jump.
bool cadre_world_sync(cadre_world *world, uint32_t kind, cadre_error *error);

/// Has the next sync make every Representation anew, for a state that is another world's.
void cadre_world_renew_representations(cadre_world *world);

/// Forgets the events and snaps since the last sync, for ticks that are run again or skipped over.
void cadre_world_drop_events(cadre_world *world);

/// Whether the stage is to get an event. A snap is an event without a name.
typedef bool cadre_event_sieve(void *user, const cadre_event *event);

/// Asks once about each event that waits for the next sync, so that a rollback need repeat none.
void cadre_world_sift_events(cadre_world *world, cadre_event_sieve *keep, void *user);

typedef void cadre_event_visitor(void *user, const cadre_event *event);

/// Shows each event that cadre_world_sift_events would ask about, in the same order.
void cadre_world_peek_events(const cadre_world *world, cadre_event_visitor *visit, void *user);
