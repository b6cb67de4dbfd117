#include "kept_tables.h"

static const cadre_field key_fields[] = {
    {sizeof(cadre_field), CADRE_KIND_ENTITY, "row_owner", offsetof(cadre_row_key, owner),
     .element_size = sizeof(cadre_entity)},
    {sizeof(cadre_field), CADRE_KIND_U64, "row_key", offsetof(cadre_row_key, key),
     .element_size = sizeof(uint64_t)},
};
static const cadre_layout key_layout = CADRE_LAYOUT("cadre.row_key", cadre_row_key, key_fields);

/// A keyed table's first column has its tree's links too, which are left behind.
static const cadre_layout *packed_layout(const cadre_table *source, uint32_t column) {
    bool is_key = source->column_count == CADRE_KEYED_COLUMNS && column == 0;
    return is_key ? &key_layout : source->columns[column].layout;
}

void twin_pack(const cadre_table *source, uint32_t row, void *packed) {
    char *at = packed;
    for (uint32_t i = 0; i < source->column_count; i++) {
        memcpy(at, cadre_cell(source, i, row), packed_layout(source, i)->size);
        at += packed_layout(source, i)->size;
    }
}

void twin_unpack(const void *packed, cadre_table *source, uint32_t row) {
    const char *at = packed;
    for (uint32_t i = 0; i < source->column_count; i++) {
        memcpy(cadre_cell(source, i, row), at, packed_layout(source, i)->size);
        at += packed_layout(source, i)->size;
    }
}

cadre_table *kernel_table(const cadre_world *world, const char *name) {
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_world_table(world, i)); i++) {
        if (table->column_count == 1 && strcmp(table->name, name) == 0) {
            break;
        }
    }
    return (cadre_table *)table;
}

/// No publisher works on an entity that waits, so its shared fields are plain ones here.
static const cadre_layout *unshared(cadre_world *world, const cadre_layout *layout) {
    cadre_layout *copy = cadre_world_allocate(world, sizeof *copy);
    cadre_field *fields = cadre_world_allocate(world, layout->field_count * sizeof *fields);
    if (!copy || !fields) {
        return NULL;
    }
    for (uint32_t i = 0; i < layout->field_count; i++) {
        fields[i] = layout->fields[i];
        fields[i].shared = NULL;
    }
    *copy = (cadre_layout){layout->name, fields, layout->field_count, layout->size};
    return copy;
}

/// The last column is nested as `fields`, so that its names cannot clash with the twin's own.
static bool lay_out(cadre_world *world, const cadre_table *source, cadre_layout *row) {
    uint32_t last = source->column_count - 1;
    uint32_t room = 1;
    for (uint32_t i = 0; i < last; i++) {
        room += packed_layout(source, i)->field_count;
    }
    cadre_field *fields = cadre_world_allocate(world, room * sizeof *fields);
    const cadre_layout *own = unshared(world, source->columns[last].layout);
    if (!fields || !own) {
        return false;
    }
    row->fields = fields;
    for (uint32_t i = 0; i < last; i++) {
        const cadre_layout *column = packed_layout(source, i);
        for (uint32_t k = 0; k < column->field_count; k++) {
            fields[row->field_count] = column->fields[k];
            fields[row->field_count++].offset += row->size;
        }
        row->size += column->size;
    }
    if (own->size) {
        fields[row->field_count++] = (cadre_field){
            sizeof *fields, CADRE_KIND_STRUCT, "fields", row->size, own->size, .layout = own};
    }
    row->size += own->size;
    if (last > 0) {
        row->size = (row->size + 7) / 8 * 8; // The leading columns have 64-bit fields.
    }
    return true;
}

static bool declare_twin(cadre_world *world, twin *made, twin_kind kind, const cadre_table *source,
                         cadre_error *error) {
    size_t length = sizeof "cadre.kept." + strlen(source->name);
    char *name = cadre_world_allocate(world, length);
    *made = (twin){kind, .source = kind == TWIN_OF_KEYED_TABLE ? NULL : source};
    made->desc = (cadre_table_desc){sizeof made->desc, .row.name = name, .persistent = true,
                                    .doc = "What waits in the levels that are kept"};
    if (!name || !lay_out(world, source, &made->desc.row)) {
        return cadre_fail(error, "out of memory");
    }
    snprintf(name, length, "cadre.kept.%s", source->name);
    return keyed_tables_add_own(world, &made->desc, error);
}

bool kept_tables_declare(cadre_world *world, twin **twins, uint32_t *count, cadre_error *error) {
    static const char *const links[] = {"cadre.attachments", "cadre.riders", "cadre.dependants"};
    const keyed_tables *all = keyed_tables_of(world);
    uint32_t keyed_count = all->count;
    uint32_t type_count = 0;
    while (cadre_world_type(world, type_count)) {
        type_count++;
    }
    *count = type_count + keyed_count + CADRE_COUNT(links);
    twin *next = *twins = cadre_world_allocate(world, *count * sizeof *next);
    if (!next) {
        return cadre_fail(error, "out of memory");
    }
    bool sound = true;
    for (uint32_t i = 0; sound && i < type_count; i++) {
        sound = declare_twin(world, next++, TWIN_OF_TYPE, cadre_world_table(world, i), error);
    }
    for (uint32_t i = 0; sound && i < keyed_count; i++) {
        sound = declare_twin(world, next, TWIN_OF_KEYED_TABLE, &all->items[i].table, error);
        next++->keyed = all->items[i].as_declared;
    }
    for (uint32_t i = 0; sound && i < CADRE_COUNT(links); i++) {
        sound = declare_twin(world, next++, TWIN_OF_ATTACHMENTS + i, kernel_table(world, links[i]),
                             error);
    }
    return sound;
}
