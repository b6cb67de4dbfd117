// The tables in which kept levels wait. Each table that a level has rows in gets a keyed twin,
// whose rows hold all of its columns side by side. So saves, migration and rollback need no code
// for them.
#pragma once

#include "keyed_tables.h"

typedef enum twin_kind {
    TWIN_OF_TYPE,
    TWIN_OF_KEYED_TABLE,
    TWIN_OF_ATTACHMENTS,
    TWIN_OF_RIDERS,
    TWIN_OF_DEPENDANTS,
} twin_kind;

/// A row begins with an entity: itself, its owner, or the follower in a link.
typedef struct twin {
    twin_kind kind;
    cadre_table_desc desc;
    const cadre_table *source;     // Null for a keyed table, which may yet move.
    const cadre_table_desc *keyed; // That table's description.
} twin;

/// Declares the twins of all the tables that a world has so far. They last as long as the world.
bool kept_tables_declare(cadre_world *world, twin **twins, uint32_t *count, cadre_error *error);

/// Copies a row into a twin's row, and back.
void twin_pack(const cadre_table *source, uint32_t row, void *packed);
void twin_unpack(const void *packed, cadre_table *source, uint32_t row);

/// The table of the kernel's with this name.
cadre_table *kernel_table(const cadre_world *world, const char *name);
