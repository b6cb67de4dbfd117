// Writes a world as an image: its field tables, its rows, and the texts of the names in them.
#include "game_reference.h"
#include "image_parts.h"
#include "wiring/game_parts.h"
#include "wiring/name_texts.h"

#include "fingerprint.h"

#include <stdlib.h>

enum {
    RECENT_NAMES = 256
};

/// The names in the rows, with few repeats: most rows have the same ones as their neighbours.
typedef struct name_census {
    const cadre_host *host;
    const cadre_game *unsearched; ///< Null once it has been searched for the texts of names.
    cadre_bytes found;            ///< Of image_name.
    image_name recent[RECENT_NAMES];
} name_census;

static void count_name(name_census *census, const uint8_t *element, bool is_asset) {
    image_name name = {.is_asset = is_asset};
    memcpy(&name.name, element, sizeof name.name);
    image_name *recent = &census->recent[name.name.hash % RECENT_NAMES];
    if (!name.name.hash || (recent->name.hash == name.name.hash && recent->is_asset >= is_asset)) {
        return;
    }
    name.text = census->host->spell(census->host, name.name);
    if (!name.text && census->unsearched) {
        cadre_learn_names(census->unsearched);
        census->unsearched = NULL;
        name.text = census->host->spell(census->host, name.name);
    }
    *recent = name;
    if (name.text) {
        cadre_put(&census->found, &name, sizeof name);
    }
}

/// The rows are canonical, so the unused items of a list are null names.
static void count_names(name_census *census, const cadre_layout *layout, const uint8_t *rows,
                        size_t stride, uint32_t count) {
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const cadre_field *field = &layout->fields[i];
        bool names = field->kind == CADRE_KIND_NAME || field->kind == CADRE_KIND_ASSET;
        for (uint32_t k = 0; (names || field->layout) && (k == 0 || k < field->capacity); k++) {
            const uint8_t *first = rows + cadre_field_offset(field, k);
            if (field->layout) {
                count_names(census, field->layout, first, stride, count);
            }
            for (uint32_t row = 0; names && row < count; row++) {
                count_name(census, first + row * stride, field->kind == CADRE_KIND_ASSET);
            }
        }
    }
}

/// By hash, and an asset before the same text as a plain name.
static int compare_names(const void *left, const void *right) {
    const image_name *a = left;
    const image_name *b = right;
    int order = (a->name.hash > b->name.hash) - (a->name.hash < b->name.hash);
    return order ? order : b->is_asset - a->is_asset;
}

static void put_names(cadre_bytes *bytes, name_census *census) {
    image_name *names = (image_name *)census->found.data;
    size_t found = census->found.size / sizeof *names;
    if (found > 1) {
        qsort(names, found, sizeof *names, compare_names);
    }
    size_t count = 0;
    for (size_t i = 0; i < found; i++) {
        if (count == 0 || names[i].name.hash != names[count - 1].name.hash) {
            names[count++] = names[i];
        }
    }
    cadre_put_number(bytes, count);
    for (size_t i = 0; i < count; i++) {
        cadre_put_number(bytes, names[i].is_asset);
        cadre_put_text(bytes, names[i].text);
    }
    bytes->failed |= census->found.failed;
}

static void put_field_tables(cadre_bytes *bytes, const cadre_world *world) {
    uint32_t tables = 0;
    while (cadre_world_table(world, tables)) {
        tables++;
    }
    cadre_put_number(bytes, tables);
    for (uint32_t i = 0; i < tables; i++) {
        const cadre_table *table = cadre_world_table(world, i);
        cadre_put_text(bytes, table->name);
        cadre_put_text(bytes, table->module ? table->module->library.plugin.name : NULL);
        cadre_put_number(bytes, table->column_count);
        for (uint32_t k = 0; k < table->column_count; k++) {
            cadre_put_layout(bytes, table->columns[k].layout);
        }
    }
    uint32_t commands = 0;
    while (cadre_world_command(world, commands)) {
        commands++;
    }
    cadre_put_number(bytes, commands);
    for (uint32_t i = 0; i < commands; i++) {
        cadre_put_layout(bytes, cadre_world_command(world, i));
    }
}

/// In pieces that are still in the cache when their names are counted.
static void put_column(cadre_bytes *bytes, const cadre_table *table, uint32_t column,
                       name_census *census) {
    const uint32_t piece = 256;
    const cadre_layout *layout = table->columns[column].layout;
    uint8_t *rows = cadre_bytes_extend(bytes, (size_t)table->count * layout->size);
    for (uint32_t first = 0; rows && layout->size && first < table->count; first += piece) {
        uint32_t count = table->count - first < piece ? table->count - first : piece;
        uint8_t *target = rows + (size_t)first * layout->size;
        cadre_layout_canonicalise(layout, cadre_table_cell(table, column, first), target, count);
        count_names(census, layout, target, layout->size, count);
    }
}

static void put_rows(cadre_bytes *bytes, const cadre_world *world, name_census *census) {
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_world_table(world, i)); i++) {
        cadre_put_number(bytes, table->count);
        for (uint32_t k = 0; k < table->column_count; k++) {
            put_column(bytes, table, k, census);
        }
    }
    cadre_put_u64(bytes, cadre_world_hash(world));
}

/// Leaves room for its size, and returns where its content starts.
static size_t begin_section(cadre_bytes *bytes, section_kind kind) {
    cadre_put_number(bytes, kind);
    cadre_put_u64(bytes, 0);
    return bytes->size;
}

static void end_section(cadre_bytes *bytes, size_t start) {
    uint64_t size = bytes->size - start;
    if (!bytes->failed) {
        memcpy(bytes->data + start - sizeof size, &size, sizeof size);
    }
}

/// They come last.
static bool has_keyed_tables(const cadre_world *world) {
    uint32_t last = 0;
    while (cadre_world_table(world, last + 1)) {
        last++;
    }
    return cadre_table_is_keyed(cadre_world_table(world, last));
}

static bool put_image(cadre_bytes *bytes, const cadre_game *game, cadre_error *error) {
    const cadre_world *world = cadre_game_world(game);
    name_census census = {.host = cadre_game_host(game), .unsearched = game};
    size_t start = begin_section(bytes, SECTION_TABLES);
    put_field_tables(bytes, world);
    end_section(bytes, start);

    start = begin_section(bytes, SECTION_ROWS);
    put_rows(bytes, world, &census);
    end_section(bytes, start);

    start = begin_section(bytes, SECTION_NAMES);
    put_names(bytes, &census);
    end_section(bytes, start);
    cadre_bytes_free(&census.found);

    start = begin_section(bytes, SECTION_FINGERPRINT);
    bool written = cadre_fingerprint_write(game, bytes, error);
    end_section(bytes, start);

    if (has_keyed_tables(world)) {
        begin_section(bytes, SECTION_KEYED);
    }

    start = begin_section(bytes, SECTION_GAME);
    cadre_put_game_reference(bytes, game);
    end_section(bytes, start);
    return written && (bytes->size <= CADRE_MAX_IMAGE_SIZE ||
                       cadre_fail(error, "the state is larger than the limit of %zu MiB",
                                  CADRE_MAX_IMAGE_SIZE >> 20));
}

cadre_image *cadre_image_capture(const cadre_game *game, cadre_error *error) {
    cadre_bytes bytes = {0};
    if (!put_image(&bytes, game, error)) {
        cadre_bytes_free(&bytes);
        return NULL;
    }
    return cadre_image_of_bytes(bytes, error);
}
