// A space of the plugin under test, beside a plain array that should hold the same.
#pragma once

#include "fixture.h"

#include <conform/spatial_oracle.h>

enum {
    SPACE_KEYS = 1500
};

typedef struct mirrored_space {
    cadre_spatial spatial;
    cadre_space *space;
    cadre_random random;
    cadre_box boxes[SPACE_KEYS];
    bool present[SPACE_KEYS];
} mirrored_space;

/// Null if the plugin has no memory for it.
mirrored_space *mirrored_space_create(const fixture *on, cadre_error *error);

/// Null is ignored.
void mirrored_space_destroy(mirrored_space *self);

/// One round of insertions, moves and removals, and the refresh. With `degenerate`, some boxes are
/// flat, equal, huge, infinite, inside out or not numbers.
bool mirrored_space_shuffle(mirrored_space *self, bool degenerate, cadre_error *error);

space_query mirrored_space_random_query(mirrored_space *self, bool degenerate);

/// The same whatever the order of the answer.
uint64_t mirrored_space_sum_of_keys(const mirrored_space *self, const space_query *query);
