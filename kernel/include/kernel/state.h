// A world's whole state, as tables of described columns: one table for each entity type, a few
// of the kernel's own, named "cadre.*", and those that a host adds. Hashes, snapshots, saves and
// differences need nothing else. Everything here is legal between any two steps of the tick.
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
    const void *initial; ///< One element; null for zeros.
} cadre_column;

/// A field's name is unique across a table's columns.
typedef struct cadre_table {
    const char *name;
    uint32_t count;
    uint32_t capacity;
    uint32_t column_count; ///< CADRE_COLUMN_COUNT for entities, and 1 in the kernel's own.
    cadre_column columns[CADRE_COLUMN_COUNT];
    const cadre_module *module; ///< That declares it; null for the kernel's own.
} cadre_table;

/// Table N is type N's; the kernel's follow, and then the host's. Null past the end.
const cadre_table *cadre_world_table(const cadre_world *world, uint32_t index);

/// The table of cadre_stage_link, by the child's index.
const cadre_table *cadre_world_attachments(const cadre_world *world);

static inline void *cadre_cell(const cadre_table *table, uint32_t column, uint32_t row) {
    return (char *)table->columns[column].rows + (size_t)row * table->columns[column].layout->size;
}

static inline cadre_batch cadre_table_batch(const cadre_table *table, uint32_t first,
                                            uint32_t count) {
    const cadre_column *columns = table->columns;
    return (cadre_batch){
        .size = sizeof(cadre_batch),
        .count = count,
        .ids = (cadre_entity *)columns[CADRE_COLUMN_ID].rows + first,
        .positions = (cadre_vec3 *)columns[CADRE_COLUMN_POSITION].rows + first,
        .rotations = (cadre_quat *)columns[CADRE_COLUMN_ROTATION].rows + first,
        .scales = (cadre_vec3 *)columns[CADRE_COLUMN_SCALE].rows + first,
        .states = cadre_cell(table, CADRE_COLUMN_STATE, first),
        .models = (cadre_asset *)columns[CADRE_COLUMN_MODEL].rows + first,
        .identities = (cadre_identity *)columns[CADRE_COLUMN_IDENTITY].rows + first,
    };
}

static inline uint32_t cadre_table_row_size(const cadre_table *table) {
    uint32_t size = 0;
    for (uint32_t i = 0; i < table->column_count; i++) {
        size += table->columns[i].layout->size;
    }
    return size;
}

/// False if any float in the state is a NaN or infinite; the error names the entity and field.
bool cadre_world_check_finite(const cadre_world *world, cadre_error *error);

// To load state from elsewhere: reset every table, write the rows, and adopt them.

/// Gives a table `count` rows of initial values.
bool cadre_world_reset_table(cadre_world *world, uint32_t index, uint32_t count,
                             cadre_error *error);

/// Checks that the tables agree with each other, since they may come from an untrusted file, and
/// rebuilds all that is derived from them. After a failure, restore a snapshot or destroy the
/// world.
bool cadre_world_adopt(cadre_world *world, cadre_error *error);
