// Tables of columns, and the field tables of the state that the kernel keeps for itself. Declaring
// that state like any other is what lets one routine hash, save and compare all of it.
#include "world_private.h"

// clang-format off
#define COLUMN(column_name, type, column_kind) \
    {column_name, &(const cadre_field){.size = sizeof(cadre_field), .kind = (column_kind), \
     .name = (column_name), .element_size = sizeof(type)}, 1, sizeof(type)}
#define LINK_END(end_name, member) {sizeof(cadre_field), CADRE_KIND_ENTITY, end_name, \
    offsetof(entity_link, member), .element_size = sizeof(cadre_entity)}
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

static const cadre_field rider_fields[] = {LINK_END("rider", follower),
                                           LINK_END("updater", leader)};

static const cadre_field dependant_fields[] = {LINK_END("child", follower),
                                               LINK_END("parent", leader)};

static const cadre_field counter_fields[] = {
    CADRE_TEXT_FIELD(cadre_counter, name),
    CADRE_FIELD(cadre_counter, value),
};

// The players' table has a field for each action, so its layout depends on the plugins.
static const cadre_layout own_layouts[TABLE_PLAYERS] = {
    CADRE_LAYOUT("cadre.world", cadre_world_header, header_fields),
    COLUMN("cadre.free", cadre_entity, CADRE_KIND_ENTITY),
    CADRE_LAYOUT("cadre.attachments", cadre_stage_link, link_fields),
    CADRE_LAYOUT("cadre.riders", entity_link, rider_fields),
    CADRE_LAYOUT("cadre.dependants", entity_link, dependant_fields),
    CADRE_LAYOUT("cadre.counters", cadre_counter, counter_fields),
};

bool columns_declare(cadre_world *world, cadre_error *error) {
    cadre_table table = {.column_count = CADRE_COLUMN_COUNT};
    for (uint32_t i = 0; i < CADRE_COLUMN_STATE; i++) {
        table.columns[i].layout = layout_declare(&world->memory, &entity_columns[i], NULL, error);
    }
    static const cadre_transform identity = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    table.columns[CADRE_COLUMN_ROTATION].initial = &identity.rotation;
    table.columns[CADRE_COLUMN_SCALE].initial = &identity.scale;
    for (entity_type *type = world->types; type < world->types + world->type_count; type++) {
        table.name = type->info.state->name;
        table.columns[CADRE_COLUMN_STATE] = type->table.columns[CADRE_COLUMN_STATE];
        table.module = type->info.module;
        type->table = type->newborn = table;
    }
    for (uint32_t i = 0; i < TABLE_PLAYERS; i++) {
        const cadre_layout *layout = layout_declare(&world->memory, &own_layouts[i], NULL, error);
        world->tables[i] =
            (cadre_table){own_layouts[i].name, 0, 0, 1, .columns = {{.layout = layout}}};
    }
    world->tables[TABLE_PLAYERS] =
        (cadre_table){"cadre.players", 0, 0, 1, .columns = {{.layout = world->player_layout}}};
    return !world->memory.exhausted;
}

bool cadre_table_reserve(cadre_world *world, cadre_table *table, uint64_t rows) {
    if (rows <= table->capacity) {
        return true;
    }
    if (world->reserved_bytes + (rows - table->capacity) * cadre_table_row_size(table) >
        CADRE_MAX_STATE_BYTES) {
        return cadre_world_fail(world, "%s would take the state past its limit of %d GiB",
                                table->name, (int)(CADRE_MAX_STATE_BYTES >> 30));
    }
    uint32_t capacity = 0;
    for (cadre_column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        capacity = table->capacity;
        if (!cadre_reserve(world->host, &column->rows, &capacity, rows, column->layout->size)) {
            return cadre_world_fail(world, "out of memory");
        }
    }
    world->reserved_bytes += (uint64_t)(capacity - table->capacity) * cadre_table_row_size(table);
    table->capacity = capacity;
    return true;
}

void cadre_table_copy_row(cadre_table *table, uint32_t to, uint32_t from) {
    for (uint32_t i = 0; to != from && i < table->column_count; i++) {
        memcpy(cadre_cell(table, i, to), cadre_cell(table, i, from),
               table->columns[i].layout->size);
    }
}

void table_free(cadre_world *world, cadre_table *table) {
    world->reserved_bytes -=
        table->capacity ? (uint64_t)table->capacity * cadre_table_row_size(table) : 0;
    for (uint32_t i = 0; i < table->column_count; i++) {
        cadre_free(world->host, table->columns[i].rows);
        table->columns[i].rows = NULL;
    }
    table->count = table->capacity = 0;
}
