// The values of presenters' fields while a reload replaces their code. Each is kept under a hash
// of its path, so nothing here points into a plugin.
#pragma once

#include "storage/key_map.h"

typedef struct kept_fields {
    const cadre_host *host;
    key_map by_path; ///< Where each value starts in `bytes`.
    CADRE_ARRAY(char) bytes;
} kept_fields;

/// `owner` tells apart the states that have one layout.
void kept_fields_take(kept_fields *kept, uint64_t owner, const cadre_layout *layout, void *state);

/// Writes the fields that were kept with the same name, kind and size, and leaves the others alone.
void kept_fields_restore(kept_fields *kept, uint64_t owner, const cadre_layout *layout,
                         void *state);

/// Leaves it empty.
void kept_fields_free(kept_fields *kept);
