// The kernel's checked copy of a field table, with what it needs to hash records quickly.
#pragma once

#include <kernel/layout.h>

#include "arena.h"

typedef struct declared_layout {
    cadre_layout layout; // First: every layout that the kernel hands out is one of these.
    uint32_t alignment;
    bool verbatim;  // Its bytes are canonical as they are.
    bool irregular; // Has lists, texts or doubles, which masks cannot make canonical.
    // Masks for `tile_size` bytes, a whole number of records and of words.
    uint32_t tile_size;
    uint32_t *declared_bits;
    uint32_t *float_magnitudes;
} declared_layout;

/// Checks and copies a table. `controller` describes a cadre_controller; null forbids one.
const cadre_layout *layout_declare(arena *memory, const cadre_layout *layout,
                                   const cadre_layout *controller, cadre_error *error);

/// The same for the kernel's own tables, which may leave bytes unused.
const cadre_layout *layout_declare_sparse(arena *memory, const cadre_layout *layout,
                                          cadre_error *error);

/// Fills in the masks of a layout whose fields are complete.
bool layout_build_masks(arena *memory, declared_layout *declared);

typedef enum record_check {
    CHECK_SAFE = 1,     // Counts within capacity, texts terminated, bools 0 or 1.
    CHECK_FINITE = 2,   // No NaN or infinity.
    CHECK_DECLARED = 4, // Within `min` and `max`, and among the enumerators.
} record_check;

/// False if a record fails one of the chosen checks; the message is "field: cause".
bool layout_check(const cadre_layout *layout, const void *record, uint32_t checks,
                  cadre_error *error);
