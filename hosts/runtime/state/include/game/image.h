// An image: a world's whole state, with the field tables that describe it and the texts of its
// names. It points into no plugin, world or game, so it outlives them all. Saves, keyframes,
// reloading, joining and repairs are all images.
//
//     cadre_image *image = cadre_image_capture(game, &error);
//     ... exchange a plugin, and cadre_game_make_world ...
//     bool carried = cadre_image_restore(image, game, &report, &error);
//
// Within one world a cadre_snapshot is quicker. docs/formats.md describes the bytes.
#pragma once

#include <game/bytes.h>
#include <game/game.h>
#include <game/report.h>
#include <game/world.h>

#define CADRE_MAX_IMAGE_SIZE ((size_t)1 << 31) ///< Before compression.

typedef struct cadre_image cadre_image;

/// Legal between any two steps of the tick. Equal states give equal images. Null on failure.
cadre_image *cadre_image_capture(const cadre_game *game, cadre_error *error);

/// Null is ignored.
void cadre_image_free(cadre_image *image);

/// Replaces the state of the game's world, matching types, fields, enumerators and actions by name,
/// and loads the assets that it names. Whatever is lost on the way goes in the report. A field that
/// has changed beyond conversion, or a missing type, is a failure that names it and leaves the
/// world as it was. While a game is being played, follow it with cadre_play_jump.
bool cadre_image_restore(const cadre_image *image, cadre_game *game, cadre_report *report,
                         cadre_error *error);

/// Whether any of its tables is laid out otherwise in the game, or a keyed table is new or gone, so
/// that their hashes would differ.
bool cadre_image_needs_migration(const cadre_image *image, const cadre_game *game);

/// The hash that an image's state would have had in the build that `older` is from. False if that
/// cannot be told, because a field or a table that it needs is gone, or for lack of memory.
bool cadre_image_hash_as(const cadre_image *image, const cadre_image *older, uint64_t *hash);

/// Turns an input for the image's actions and commands into one for the game's.
bool cadre_image_migrate_input(const cadre_image *image, const cadre_game *game, cadre_input *input,
                               cadre_error *error);

// Compression. With a base the result is a delta: it is small if the two states are alike, and can
// be read only with an image of that same state, which any process may have captured.

/// Appends to `bytes`. `base` may be null.
bool cadre_image_compress(const cadre_image *image, const cadre_image *base, cadre_bytes *bytes,
                          cadre_error *error);

/// The bytes are untrusted, and may expand to at most `limit`. Any that follow the image are
/// ignored. Null on failure.
cadre_image *cadre_image_decompress(cadre_reader bytes, const cadre_image *base, size_t limit,
                                    cadre_error *error);

// What it holds. The pointers are valid as long as the image.

uint64_t cadre_image_tick(const cadre_image *image);

/// In bytes, before compression.
size_t cadre_image_size(const cadre_image *image);

/// What cadre_world_hash gave.
uint64_t cadre_image_hash(const cadre_image *image);

/// Equal in images whose hashes can be compared, since their tables are laid out alike.
uint64_t cadre_image_layout_hash(const cadre_image *image);

/// Null past the end. The rows are read-only, and not aligned.
const cadre_table *cadre_image_table(const cadre_image *image, uint32_t index);

/// The actions as fields, in the order of their slots.
const cadre_layout *cadre_image_actions(const cadre_image *image);

/// For cadre_field_write. It has nothing but `spell`, which knows the image's names.
const cadre_host *cadre_image_host(const cadre_image *image);

/// Of the game that it was captured from; see fingerprint.h.
cadre_reader cadre_image_fingerprint(const cadre_image *image);

/// The parts of that fingerprint, other than the assets, that the image's writer knew of.
uint32_t cadre_image_rule_parts(const cadre_image *image);

static inline bool cadre_table_has_entities(const cadre_table *table) {
    return table->column_count == CADRE_COLUMN_COUNT;
}

static inline bool cadre_table_is_keyed(const cadre_table *table) {
    return table->column_count == CADRE_KEYED_COLUMNS;
}

static inline const uint8_t *cadre_table_cell(const cadre_table *table, uint32_t column,
                                              uint32_t row) {
    return (const uint8_t *)cadre_cell(table, column, row);
}

/// The id in a row of an entity table, or the owner in a row of a keyed one.
cadre_entity cadre_table_id(const cadre_table *table, uint32_t row);

/// What tells a row from the others. In the kernel's own tables the key is the row's number.
typedef struct cadre_row_id {
    cadre_entity entity;
    uint64_t key;
    uint32_t row;
} cadre_row_id;

cadre_row_id cadre_table_row_id(const cadre_table *table, uint32_t row);

/// Orders two cadre_row_ids by entity and then by key, for qsort and bsearch.
int cadre_row_ids_compare(const void *left, const void *right);

/// The ids of all rows, in that order. Free them with `free`. Null if there is no memory.
cadre_row_id *cadre_table_sorted_ids(const cadre_table *table);

/// The name in a row of an entity table; null if it has none, or the host cannot spell it.
const char *cadre_table_entity_name(const cadre_table *table, uint32_t row, const cadre_host *host);

typedef struct cadre_label {
    char text[192];
} cadre_label;

/// A row as messages name it: `soldier "player0" (4:1)`, `bag (4:1, key 7)` or `cadre.free[2]`.
cadre_label cadre_table_label(const cadre_table *table, uint32_t row, const cadre_host *host);
