// A world's whole state, as tables of described columns: one table for each entity type, and a few
// of the kernel's own, named "cadre.*". Hashes, snapshots, saves and differences need nothing else.
// Everything here is legal between any two steps of the tick.
#pragma once

#include <kernel/layout.h>
#include <kernel/world.h>

/// The columns of an entity table.
enum {
    CADRE_COLUMN_ID,
    CADRE_COLUMN_POSITION,
    CADRE_COLUMN_ROTATION,
    CADRE_COLUMN_SCALE,
    CADRE_COLUMN_MODEL,
    CADRE_COLUMN_IDENTITY,
    CADRE_COLUMN_STATE,
    CADRE_COLUMN_COUNT,
};

typedef struct cadre_column {
    const cadre_layout *layout;
    void *rows;
} cadre_column;

/// A field's name is unique across a table's columns.
typedef struct cadre_table {
    const char *name;
    uint32_t count;
    uint32_t capacity;
    uint32_t column_count; ///< CADRE_COLUMN_COUNT, or 1 in the kernel's own tables.
    cadre_column columns[CADRE_COLUMN_COUNT];
} cadre_table;

/// Table N is type N's; the kernel's follow. Null past the end.
const cadre_table *cadre_world_table(const cadre_world *world, uint32_t index);

/// Covers the declared fields of every table that has rows.
uint64_t cadre_world_hash(const cadre_world *world);

/// One table's step in that hash, which starts from 0. Its rows must be canonical.
uint64_t cadre_table_hash(const cadre_table *table, uint64_t hash);

/// False if any float in the state is a NaN or infinite; the error names the entity and field.
bool cadre_world_check_finite(const cadre_world *world, cadre_error *error);

/// A copy of the state in memory, for this world alone. Zero it first; taking it again reuses it.
typedef struct cadre_snapshot {
    uint8_t *bytes;
    uint64_t size;
    uint64_t capacity;
} cadre_snapshot;

bool cadre_world_snapshot(const cadre_world *world, cadre_snapshot *snapshot, cadre_error *error);
bool cadre_world_restore(cadre_world *world, const cadre_snapshot *snapshot, cadre_error *error);
void cadre_snapshot_free(const cadre_world *world, cadre_snapshot *snapshot);

// To load state from elsewhere: reset every table, write the rows, and adopt them.

/// Gives a table `count` rows of initial values.
bool cadre_world_reset_table(cadre_world *world, uint32_t index, uint32_t count,
                             cadre_error *error);

/// Checks that the tables agree with each other, since they may come from an untrusted file, and
/// rebuilds all that is derived from them. After a failure, restore a snapshot or destroy the
/// world.
bool cadre_world_adopt(cadre_world *world, cadre_error *error);
