// Each shape where the last commit left it. Every type has a space of its own, so that a search for
// one type or tag never pays for the others.
#pragma once

#include <cadre/host.h>
#include <cadre/search.h>
#include <cadre/spatial.h>

enum {
    /// A type with more shapes than this is kept in id order too, in runs of RUN_LENGTH.
    MANY_SHAPES = 256,
    RUN_LENGTH = 64,
};

typedef struct shapes_of_type {
    cadre_name type;
    const cadre_name *tags;
    cadre_space *space;                 ///< Its keys are rows.
    CADRE_ARRAY(cadre_body) bodies;     ///< By row. All zero for an entity without a shape.
    CADRE_ARRAY(cadre_box) boxes;       ///< By row.
    CADRE_ARRAY(cadre_true_form) forms; ///< By row. Empty for a type without rigid bodies.
    CADRE_ARRAY(uint32_t) by_id;        ///< Rows.
    CADRE_ARRAY(cadre_box) runs;        ///< Around each run of `by_id`.
    bool reordered, moved;              ///< In the refresh that is under way.
    cadre_shared_batch live;            ///< The world's own arrays, with `entities` below.
    cadre_batch entities;
    bool busy; ///< In a parallel update.
} shapes_of_type;

/// Where an entity's body was last put. It may be another's by now.
typedef struct shape_place {
    uint32_t type, row;
} shape_place;

typedef struct shape_index {
    cadre_spatial spatial;
    const cadre_host *host;
    CADRE_ARRAY(shapes_of_type) types;
    CADRE_ARRAY(shape_place) places; ///< By the entity's index.
    CADRE_ARRAY(cadre_body_move) moves;
    cadre_form_lender *lender;
    void *lender_context;
} shape_index;

bool index_refresh(void *self, const cadre_shared_batch *const *batches, uint32_t count);
void index_clear(void *self);

/// From the world's own arrays. All zero if it has no shape, or one that is nowhere.
void index_make_body(const shapes_of_type *type, uint32_t row, cadre_body *body);

const cadre_body *index_body(void *self, cadre_entity entity);
const cadre_true_form *index_true_form(void *self, cadre_entity entity);

/// Null if that row is just its shape.
static inline const cadre_true_form *form_in_row(const shapes_of_type *type, uint32_t row) {
    return row < type->forms.count && type->forms.items[row].set ? &type->forms.items[row] : NULL;
}
