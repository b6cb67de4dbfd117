// Hashes a state as an older build would have, by migrating it backwards. A replay can then be
// checked at every tick after fields were added, reordered, widened or renamed.
#include "image_parts.h"
#include "migration.h"

/// `rows` gets the column in its older layout. They are canonical, since the source is.
static bool migrate_back(const cadre_table *table, uint32_t column, const cadre_layout *older,
                         cadre_bytes *rows) {
    migration plan;
    cadre_error ignored;
    size_t size = (size_t)table->count * older->size;
    bool migrated = migration_plan(&plan, table->columns[column].layout, older, &ignored) &&
                    migration_fills_target(&plan) && size <= CADRE_MAX_IMAGE_SIZE &&
                    cadre_bytes_extend(rows, size);
    if (migrated) {
        memset(rows->data, 0, size);
        for (uint32_t row = 0; row < table->count; row++) {
            migration_apply(&plan, (migration_ends){0}, cadre_table_cell(table, column, row),
                            rows->data + (size_t)row * older->size, row);
        }
    }
    migration_free(&plan);
    return migrated;
}

static bool hash_table(const cadre_table *table, cadre_table older, uint64_t *hash) {
    cadre_bytes columns[CADRE_COLUMN_COUNT] = {0};
    bool migrated = true;
    older.count = table->count;
    for (uint32_t k = 0; migrated && k < older.column_count; k++) {
        migrated = migrate_back(table, k, older.columns[k].layout, &columns[k]);
        older.columns[k].rows = columns[k].data;
    }
    if (migrated) {
        *hash = cadre_table_hash(&older, *hash);
    }
    for (uint32_t k = 0; k < CADRE_COLUMN_COUNT; k++) {
        cadre_bytes_free(&columns[k]);
    }
    return migrated;
}

// An entity of a type that is new shows in the count of slots or among the free ids. A keyed
// table that is new is left out, as a new field is.
bool cadre_image_hash_as(const cadre_image *image, const cadre_image *older, uint64_t *hash) {
    *hash = 0;
    for (uint32_t i = 0; i < older->table_count; i++) {
        const cadre_table *table = cadre_image_twin(image, &older->tables[i]);
        if (!table && cadre_table_is_keyed(&older->tables[i])) {
            return false;
        }
        if (table && table->count && !hash_table(table, older->tables[i], hash)) {
            return false;
        }
    }
    return true;
}
