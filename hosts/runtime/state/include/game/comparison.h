// How two states differ, by entity and field. Entities are matched by id, a keyed table's rows by
// owner and key, and all else by name.
#pragma once

#include <game/image.h>

#define CADRE_MAX_DIFFERENCES 8

typedef struct cadre_difference {
    cadre_entity entity;   ///< Or a keyed row's owner. Null in the kernel's own tables.
    cadre_label owner;     ///< `soldier "player0" (4:1)`
    cadre_label field;     ///< `path[2].radius`; empty if it is about the whole entity.
    cadre_label values[2]; ///< Each as JSON, or "absent" and the like.
} cadre_difference;

/// The first differences, with the types in update order.
typedef struct cadre_comparison {
    uint32_t count;
    bool more; ///< There are others too.
    cadre_difference items[CADRE_MAX_DIFFERENCES];
} cadre_comparison;

typedef enum cadre_comparing {
    CADRE_COMPARE_ALL_FIELDS,
    CADRE_COMPARE_SHARED_FIELDS, ///< Passes over a field or keyed table of one side alone.
} cadre_comparing;

/// Fails only for lack of memory.
bool cadre_image_compare(const cadre_image *a, const cadre_image *b, cadre_comparing which,
                         cadre_comparison *comparison, cadre_error *error);

typedef struct cadre_difference_line {
    char text[4 * sizeof(cadre_label) + 16];
} cadre_difference_line;

/// `soldier "player0" (4:1): health: 80 against 75`
cadre_difference_line cadre_difference_describe(const cadre_difference *difference);

/// Where two runs part.
typedef struct cadre_divergence {
    bool found;
    /// They first differ at one of these ticks. The two are equal if every tick could be compared.
    uint64_t earliest_tick, tick;
    uint64_t compared_tick; ///< Of the states in `comparison`, unless that is empty.
    cadre_comparison comparison;
    cadre_error cause; ///< What else is known, or "".
} cadre_divergence;
