// What an image is made of: its bytes, and tables that point into them.
#pragma once

#include "layout_bytes.h"

#include <game/image.h>

/// Every image has the first four, in this order. A later version may put others among them, and
/// may add to the end of any but the fingerprint.
typedef enum section_kind {
    SECTION_TABLES = 1,
    SECTION_ROWS,
    SECTION_NAMES,
    SECTION_FINGERPRINT,
    SECTION_KEYED,     ///< Empty. It makes release 1.0 say that keyed tables need a later version.
    SECTION_GAME = 64, ///< Release 1.0 wrote none.
} section_kind;

typedef struct image_name {
    cadre_name name;
    bool is_asset;
    const char *text;
} image_name;

struct cadre_image {
    cadre_host host; ///< First, so that `spell` finds the image.
    cadre_bytes bytes;
    size_t state_size; ///< Up to the end of the rows. These depend on the state alone.
    cadre_layout_store store;

    uint64_t hash, layout_hash;
    uint64_t tick;
    cadre_asset level;
    cadre_table *tables;
    const char **plugins; ///< Of each table.
    uint32_t table_count;
    const cadre_layout **commands;
    uint32_t command_count;
    const cadre_layout *actions;
    image_name *names; ///< In the order of their hashes.
    uint32_t name_count;
    cadre_reader fingerprint;
    cadre_reader game_reference; ///< Empty if it has none.
};

/// Checks untrusted bytes, and takes them over in any case. Null on failure.
cadre_image *cadre_image_of_bytes(cadre_bytes bytes, cadre_error *error);

/// Each is null if there is none.
const cadre_table *cadre_image_table_named(const cadre_image *image, const char *name);
const cadre_layout *cadre_image_command(const cadre_image *image, cadre_name name);

/// The image's table of the same name and kind as another's; null if it has none.
const cadre_table *cadre_image_twin(const cadre_image *image, const cadre_table *table);
