// Reads an image from its bytes, checking every length, and answers questions about it.
#include "fingerprint.h"
#include "image_parts.h"
#include "records.h"

#include <kernel/layout.h>

#include <stdlib.h>
#include <xxhash.h>

enum {
    MAX_TABLES = CADRE_MAX_TYPES + CADRE_MAX_TABLES + 64, ///< With room for the kernel's own.
};

static int compare_names(const void *name, const void *item) {
    uint64_t a = ((const cadre_name *)name)->hash;
    uint64_t b = ((const image_name *)item)->name.hash;
    return (a > b) - (a < b);
}

static const char *spell(const cadre_host *host, cadre_name name) {
    const cadre_image *image = (const cadre_image *)host;
    const image_name *found =
        bsearch(&name, image->names, image->name_count, sizeof *found, compare_names);
    return found ? found->text : NULL;
}

static bool has_field(const cadre_column *column, const char *name, cadre_kind kind,
                      size_t offset) {
    const cadre_field *field = cadre_layout_field(column->layout, name);
    return field && field->kind == kind && !field->capacity && field->offset == offset;
}

static bool has_usable_columns(const cadre_table *table) {
    if (cadre_table_is_keyed(table)) {
        return has_field(&table->columns[0], "owner", CADRE_KIND_ENTITY, 0) &&
               has_field(&table->columns[0], "key", CADRE_KIND_U64, sizeof(cadre_entity));
    }
    if (!cadre_table_has_entities(table)) {
        return table->column_count && table->column_count <= CADRE_KEYED_COLUMNS &&
               table->columns[0].layout->size > 0;
    }
    return has_field(&table->columns[CADRE_COLUMN_ID], "id", CADRE_KIND_ENTITY, 0) &&
           has_field(&table->columns[CADRE_COLUMN_IDENTITY], "name", CADRE_KIND_NAME, 0);
}

static void take_tables(cadre_image *image, cadre_reader *reader) {
    uint32_t count = (uint32_t)cadre_take_number(reader, MAX_TABLES);
    image->tables = cadre_layout_store_allocate(&image->store, count, sizeof(cadre_table), reader);
    image->plugins = cadre_layout_store_allocate(&image->store, count, sizeof(char *), reader);
    while (!reader->failed && image->table_count < count) {
        cadre_table table = {.name = cadre_take_text(reader)};
        image->plugins[image->table_count] = cadre_take_text(reader);
        table.column_count = (uint32_t)cadre_take_number(reader, CADRE_COLUMN_COUNT);
        for (uint32_t k = 0; k < table.column_count; k++) {
            table.columns[k].layout = cadre_take_layout(reader, &image->store);
        }
        reader->failed = reader->failed || !has_usable_columns(&table) ||
                         cadre_image_table_named(image, table.name);
        image->tables[image->table_count++] = table;
    }
}

static void take_commands(cadre_image *image, cadre_reader *reader) {
    uint32_t count = (uint32_t)cadre_take_number(reader, CADRE_MAX_COMMAND_TYPES);
    image->commands = cadre_layout_store_allocate(&image->store, count, sizeof(void *), reader);
    while (!reader->failed && image->command_count < count) {
        const cadre_layout *layout = cadre_take_layout(reader, &image->store);
        reader->failed = !layout || layout->size > CADRE_MAX_WHOLE_COMMAND_SIZE;
        image->commands[image->command_count++] = layout;
    }
}

static void take_rows(cadre_image *image, cadre_reader *reader) {
    for (uint32_t i = 0; i < image->table_count; i++) {
        cadre_table *table = &image->tables[i];
        table->count = table->capacity = (uint32_t)cadre_take_number(reader, CADRE_MAX_ENTITIES);
        for (uint32_t k = 0; k < table->column_count; k++) {
            uint64_t size = (uint64_t)table->count * table->columns[k].layout->size;
            table->columns[k].rows = (void *)cadre_take(reader, size);
        }
    }
}

static void take_names(cadre_image *image, cadre_reader *reader) {
    uint32_t count = (uint32_t)cadre_take_number(reader, reader->size / 3);
    image->names = calloc(count + 1, sizeof *image->names);
    reader->failed |= !image->names;
    for (uint64_t last = 0; image->names && !reader->failed && image->name_count < count;) {
        image_name *name = &image->names[image->name_count++];
        name->is_asset = cadre_take_number(reader, 1);
        name->text = cadre_take_text(reader);
        name->name = cadre_name_of(name->text);
        reader->failed |= name->name.hash <= last;
        last = name->name.hash;
    }
}

static bool read_header_field(const cadre_table *world, const char *name, cadre_kind kind,
                              uint64_t *value) {
    const cadre_field *field = cadre_layout_field(world->columns[0].layout, name);
    bool sound = field && field->kind == kind && !field->capacity;
    if (sound) {
        memcpy(value, cadre_table_cell(world, 0, 0) + field->offset, sizeof *value);
    }
    return sound;
}

static bool find_own_tables(cadre_image *image) {
    const cadre_table *world = cadre_image_table_named(image, "cadre.world");
    const cadre_table *players = cadre_image_table_named(image, "cadre.players");
    image->actions = players ? players->columns[0].layout : NULL;
    return image->actions && image->actions->field_count <= CADRE_MAX_GAME_ACTIONS && world &&
           world->count == 1 && read_header_field(world, "tick", CADRE_KIND_U64, &image->tick) &&
           read_header_field(world, "level", CADRE_KIND_ASSET, &image->level.hash);
}

static bool refuse(const char *part, cadre_error *error) {
    return cadre_fail(error, "its %s are damaged, or past a limit or the memory", part);
}

/// `sections` has a place for each kind that every image has.
static bool split(cadre_image *image, cadre_reader *sections, cadre_error *error) {
    cadre_reader reader = cadre_reader_of(&image->bytes);
    uint32_t expected = SECTION_TABLES;
    while (reader.size > 0) {
        uint32_t kind = (uint32_t)cadre_take_number(&reader, UINT32_MAX);
        cadre_reader content = cadre_take_part(&reader, cadre_take_u64(&reader));
        if (reader.failed || (kind <= SECTION_FINGERPRINT && kind != expected)) {
            return refuse("sections", error);
        }
        if (kind <= SECTION_FINGERPRINT) {
            sections[expected++] = content;
        } else if (kind == SECTION_GAME) {
            image->game_reference = content;
        } else if (kind != SECTION_KEYED && !may_skip_kind(kind, error)) {
            return false;
        }
    }
    return expected > SECTION_FINGERPRINT || refuse("sections", error);
}

static bool parse(cadre_image *image, cadre_error *error) {
    cadre_reader sections[SECTION_FINGERPRINT + 1] = {0};
    if (!split(image, sections, error)) {
        return false;
    }
    cadre_reader *tables = &sections[SECTION_TABLES];
    image->layout_hash = XXH3_64bits(tables->data, tables->size);
    take_tables(image, tables);
    take_commands(image, tables);
    if (tables->failed) {
        return refuse("field tables", error);
    }
    cadre_reader *rows = &sections[SECTION_ROWS];
    image->state_size = (size_t)(rows->data - image->bytes.data) + rows->size;
    take_rows(image, rows);
    image->hash = cadre_take_u64(rows);
    if (rows->failed || !find_own_tables(image)) {
        return refuse("rows", error);
    }
    take_names(image, &sections[SECTION_NAMES]);
    image->fingerprint = sections[SECTION_FINGERPRINT];
    return !sections[SECTION_NAMES].failed || refuse("names", error);
}

cadre_image *cadre_image_of_bytes(cadre_bytes bytes, cadre_error *error) {
    cadre_image *image = bytes.failed ? NULL : calloc(1, sizeof *image);
    if (!image) {
        cadre_bytes_free(&bytes);
        cadre_fail(error, "out of memory");
        return NULL;
    }
    image->host = (cadre_host){.size = sizeof(cadre_host), .spell = spell};
    image->bytes = bytes;
    if (!parse(image, error)) {
        cadre_image_free(image);
        return NULL;
    }
    return image;
}

void cadre_image_free(cadre_image *image) {
    if (image) {
        cadre_bytes_free(&image->bytes);
        cadre_layout_store_free(&image->store);
        free(image->names);
        free(image);
    }
}

uint64_t cadre_image_tick(const cadre_image *image) {
    return image->tick;
}

size_t cadre_image_size(const cadre_image *image) {
    return image->bytes.size;
}

uint64_t cadre_image_hash(const cadre_image *image) {
    return image->hash;
}

uint64_t cadre_image_layout_hash(const cadre_image *image) {
    return image->layout_hash;
}

const cadre_table *cadre_image_table(const cadre_image *image, uint32_t index) {
    return index < image->table_count ? &image->tables[index] : NULL;
}

const cadre_table *cadre_image_table_named(const cadre_image *image, const char *name) {
    for (uint32_t i = 0; i < image->table_count; i++) {
        if (strcmp(image->tables[i].name, name) == 0) {
            return &image->tables[i];
        }
    }
    return NULL;
}

const cadre_table *cadre_image_twin(const cadre_image *image, const cadre_table *table) {
    const cadre_table *twin = cadre_image_table_named(image, table->name);
    return twin && twin->column_count == table->column_count ? twin : NULL;
}

const cadre_layout *cadre_image_command(const cadre_image *image, cadre_name name) {
    for (uint32_t i = 0; i < image->command_count; i++) {
        if (cadre_name_is(name, image->commands[i]->name)) {
            return image->commands[i];
        }
    }
    return NULL;
}

const cadre_layout *cadre_image_actions(const cadre_image *image) {
    return image->actions;
}

const cadre_host *cadre_image_host(const cadre_image *image) {
    return &image->host;
}

cadre_reader cadre_image_fingerprint(const cadre_image *image) {
    return image->fingerprint;
}

uint32_t cadre_image_rule_parts(const cadre_image *image) {
    uint32_t parts = CADRE_FINGERPRINT_GAME | CADRE_FINGERPRINT_PLUGINS;
    return image->game_reference.size > 0 ? parts | CADRE_FINGERPRINT_TABLES : parts;
}
