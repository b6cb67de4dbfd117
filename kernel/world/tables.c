// Tables of columns, and the field tables of the state that the kernel keeps for itself. Declaring
// that state like any other is what lets one routine hash, save and compare all of it.
#include "world_private.h"

// clang-format off
#define COLUMN(column_name, type, column_kind) \
    {column_name, &(const cadre_field){.size = sizeof(cadre_field), .kind = (column_kind), \
     .name = (column_name), .element_size = sizeof(type)}, 1, sizeof(type)}
// clang-format on

static const cadre_field identity_fields[] = {
    CADRE_FIELD(cadre_identity, name),
    CADRE_FIELD(cadre_identity, spawn_tick),
    CADRE_FIELD(cadre_identity, spawned_as),
};

static const cadre_layout entity_columns[CADRE_COLUMN_STATE] = {
    COLUMN("id", cadre_entity, CADRE_KIND_ENTITY),
    COLUMN("position", cadre_vec3, CADRE_KIND_VEC3),
    COLUMN("rotation", cadre_quat, CADRE_KIND_QUAT),
    COLUMN("scale", cadre_vec3, CADRE_KIND_VEC3),
    COLUMN("model", cadre_asset, CADRE_KIND_ASSET),
    CADRE_LAYOUT("identity", cadre_identity, identity_fields),
};

static const cadre_field header_fields[] = {
    CADRE_FIELD(cadre_world_header, tick),  CADRE_FIELD(cadre_world_header, seed),
    CADRE_FIELD(cadre_world_header, level), CADRE_FIELD(cadre_world_header, rate),
    CADRE_FIELD(cadre_world_header, slice), CADRE_FIELD(cadre_world_header, players),
    CADRE_FIELD(cadre_world_header, slots), CADRE_FIELD(cadre_world_header, level_tick),
};

static const cadre_field attachment_fields[] = {
    CADRE_FIELD(cadre_attachment, parent),
    CADRE_FIELD(cadre_attachment, joint),
    CADRE_FIELD(cadre_attachment, position),
    CADRE_FIELD(cadre_attachment, rotation),
};
static const cadre_layout attachment_layout =
    CADRE_LAYOUT("cadre.attachment", cadre_attachment, attachment_fields);

static const cadre_field link_fields[] = {
    CADRE_FIELD(cadre_stage_link, child),
    CADRE_FIELD(cadre_stage_link, attachment, .layout = &attachment_layout),
};

static const cadre_field rider_fields[] = {
    CADRE_FIELD(rider_link, rider),
    CADRE_FIELD(rider_link, updater),
};

static const cadre_field counter_fields[] = {
    CADRE_TEXT_FIELD(cadre_counter, name),
    CADRE_FIELD(cadre_counter, value),
};

// The players' table has the layout of a Controller's actions, which depends on the plugins.
static const cadre_layout own_layouts[TABLE_PLAYERS] = {
    CADRE_LAYOUT("cadre.world", cadre_world_header, header_fields),
    COLUMN("cadre.free", cadre_entity, CADRE_KIND_ENTITY),
    CADRE_LAYOUT("cadre.attachments", cadre_stage_link, link_fields),
    CADRE_LAYOUT("cadre.riders", rider_link, rider_fields),
    CADRE_LAYOUT("cadre.counters", cadre_counter, counter_fields),
};

bool tables_declare(cadre_world *world, cadre_error *error) {
    cadre_table table = {.column_count = CADRE_COLUMN_COUNT};
    for (uint32_t i = 0; i < CADRE_COLUMN_STATE; i++) {
        table.columns[i].layout = layout_declare(&world->memory, &entity_columns[i], NULL, error);
    }
    for (entity_type *type = world->types; type < world->types + world->type_count; type++) {
        table.name = type->info.state->name;
        table.columns[CADRE_COLUMN_STATE].layout = type->info.state;
        type->table = type->newborn = table;
    }
    for (uint32_t i = 0; i < TABLE_PLAYERS; i++) {
        const cadre_layout *layout = layout_declare(&world->memory, &own_layouts[i], NULL, error);
        world->tables[i] = (cadre_table){own_layouts[i].name, 0, 0, 1, {{layout, NULL}}};
    }
    const cadre_layout *actions = cadre_layout_field(world->controller_layout, "actions")->layout;
    world->tables[TABLE_PLAYERS] = (cadre_table){"cadre.players", 0, 0, 1, {{actions, NULL}}};
    return !world->memory.exhausted &&
           cadre_world_reset_table(world, world->type_count + TABLE_WORLD, 1, error) &&
           cadre_world_reset_table(world, world->type_count + TABLE_PLAYERS, CADRE_MAX_PLAYERS,
                                   error);
}

const cadre_table *cadre_world_table(const cadre_world *world, uint32_t index) {
    if (index < world->type_count) {
        return &world->types[index].table;
    }
    index -= world->type_count;
    return index < OWN_TABLE_COUNT ? &world->tables[index] : NULL;
}

bool table_reserve(cadre_world *world, cadre_table *table, uint64_t rows) {
    uint32_t capacity = table->capacity;
    for (uint32_t i = 0; rows > table->capacity && i < table->column_count; i++) {
        cadre_column *column = &table->columns[i];
        capacity = table->capacity;
        if (!world_reserve(world, &column->rows, &capacity, rows, column->layout->size)) {
            return false;
        }
    }
    table->capacity = capacity;
    return true;
}

bool cadre_world_reset_table(cadre_world *world, uint32_t index, uint32_t count,
                             cadre_error *error) {
    cadre_table *table = (cadre_table *)cadre_world_table(world, index);
    uint32_t own = index - world->type_count;
    if (count > CADRE_MAX_ENTITIES || (own == TABLE_WORLD && count != 1) ||
        (own == TABLE_PLAYERS && count != CADRE_MAX_PLAYERS)) {
        return cadre_fail(error, "%s cannot have %u rows", table->name, count);
    }
    if (!table_reserve(world, table, count)) {
        return world_succeeded(world, error);
    }
    table->count = count;
    world->header = rows_of(world, TABLE_WORLD);
    for (uint32_t i = 0; count && i < table->column_count; i++) {
        memset(table->columns[i].rows, 0, (size_t)count * table->columns[i].layout->size);
    }
    for (uint32_t row = 0; index < world->type_count && row < count; row++) {
        *(cadre_quat *)cell(table, CADRE_COLUMN_ROTATION, row) = cadre_quat_identity();
        *(cadre_vec3 *)cell(table, CADRE_COLUMN_SCALE, row) = cadre_vec3_of(1, 1, 1);
        memcpy(cell(table, CADRE_COLUMN_STATE, row), world->types[index].initial,
               world->types[index].info.state->size);
    }
    return true;
}

void *table_insert(cadre_world *world, own_table table, uint32_t row) {
    cadre_table *into = &world->tables[table];
    if (!table_reserve(world, into, into->count + 1)) {
        return NULL;
    }
    size_t size = into->columns[0].layout->size;
    memmove(cell(into, 0, row + 1), cell(into, 0, row), (into->count++ - row) * size);
    return memset(cell(into, 0, row), 0, size);
}

void table_free(cadre_world *world, cadre_table *table) {
    for (uint32_t i = 0; i < table->column_count; i++) {
        cadre_free(world->host, table->columns[i].rows);
        table->columns[i].rows = NULL;
    }
    table->count = table->capacity = 0;
}
