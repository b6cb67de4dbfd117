// A space of the plugin under test, beside a plain array that should hold the same.
#pragma once

#include "bench.h"

#include <conform/spatial_oracle.h>

enum {
    SPACE_KEYS = 1500
};

typedef struct model_space {
    cadre_spatial spatial;
    cadre_space *space;
    cadre_random random;
    cadre_box boxes[SPACE_KEYS];
    bool present[SPACE_KEYS];
} model_space;

/// Null if the plugin has no memory for it.
model_space *model_space_create(const bench *on, cadre_error *error);

/// Null is ignored.
void model_space_destroy(model_space *self);

/// One round of insertions, moves and removals, and the refresh. With `degenerate`, some boxes are
/// flat, equal, huge, infinite, inside out or not numbers.
bool model_space_shuffle(model_space *self, bool degenerate, cadre_error *error);

space_query model_space_random_query(model_space *self, bool degenerate);

/// The same whatever the order of the answer.
uint64_t model_space_sum_of_keys(const model_space *self, const space_query *query);
