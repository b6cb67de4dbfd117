// Tells the rows of a table apart, and names them.
#include <game/image.h>

#include <inttypes.h>
#include <stdlib.h>

cadre_entity cadre_table_id(const cadre_table *table, uint32_t row) {
    cadre_entity id;
    memcpy(&id, cadre_table_cell(table, CADRE_COLUMN_ID, row), sizeof id);
    return id;
}

cadre_row_id cadre_table_row_id(const cadre_table *table, uint32_t row) {
    if (table->column_count == 1) {
        return (cadre_row_id){.key = row, .row = row};
    }
    cadre_row_id key = {cadre_table_id(table, row), .row = row};
    if (cadre_table_is_keyed(table)) {
        memcpy(&key.key, cadre_table_cell(table, 0, row) + sizeof key.entity, sizeof key.key);
    }
    return key;
}

int cadre_row_ids_compare(const void *left, const void *right) {
    const cadre_row_id *a = left;
    const cadre_row_id *b = right;
    if (a->entity.index != b->entity.index) {
        return a->entity.index < b->entity.index ? -1 : 1;
    }
    if (a->entity.generation != b->entity.generation) {
        return a->entity.generation < b->entity.generation ? -1 : 1;
    }
    return (a->key > b->key) - (a->key < b->key);
}

cadre_row_id *cadre_table_sorted_ids(const cadre_table *table) {
    cadre_row_id *ids = calloc(table->count + 1, sizeof *ids);
    if (!ids) {
        return NULL;
    }
    for (uint32_t row = 0; row < table->count; row++) {
        ids[row] = cadre_table_row_id(table, row);
    }
    qsort(ids, table->count, sizeof *ids, cadre_row_ids_compare);
    return ids;
}

const char *cadre_table_entity_name(const cadre_table *table, uint32_t row,
                                    const cadre_host *host) {
    cadre_name name;
    memcpy(&name, cadre_table_cell(table, CADRE_COLUMN_IDENTITY, row), sizeof name);
    return name.hash ? host->spell(host, name) : NULL;
}

cadre_label cadre_table_label(const cadre_table *table, uint32_t row, const cadre_host *host) {
    cadre_label label;
    cadre_row_id key = cadre_table_row_id(table, row);
    cadre_entity id = key.entity;
    if (cadre_table_has_entities(table)) {
        const char *name = cadre_table_entity_name(table, row, host);
        snprintf(label.text, sizeof label.text, "%.64s%s%.96s%s (%u:%u)", table->name,
                 name ? " \"" : "", name ? name : "", name ? "\"" : "", id.index, id.generation);
    } else if (!cadre_entity_is_null(id)) {
        snprintf(label.text, sizeof label.text, "%.64s (%u:%u, key %" PRIu64 ")", table->name,
                 id.index, id.generation, key.key);
    } else if (cadre_table_is_keyed(table)) {
        snprintf(label.text, sizeof label.text, "%.64s (key %" PRIu64 ")", table->name, key.key);
    } else if (strcmp(table->name, "cadre.world") == 0) {
        snprintf(label.text, sizeof label.text, "%s", table->name);
    } else {
        snprintf(label.text, sizeof label.text, "%s[%u]", table->name, row);
    }
    return label;
}
