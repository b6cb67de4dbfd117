// The index of shapes behind cadre_search, cadre_search_ray and cadre_body_of. The kernel feeds it
// and passes those questions on; gameplay calls them in <cadre/world.h> instead.
#pragma once

#include <cadre/shared.h>

#define CADRE_SEARCHER "cadre.searcher/1"

/// A solid that has moved since the last commit.
typedef struct cadre_body_move {
    cadre_body before, now;
    cadre_box bounds; ///< Of all that lies between.
} cadre_body_move;

typedef struct cadre_hull_face {
    cadre_vec3 normal; ///< Outwards, and of length 1.
    uint32_t corner_count;
    const cadre_vec3 *corners; ///< Anticlockwise from outside.
} cadre_hull_face;

typedef struct cadre_hull {
    uint32_t face_count;
    const cadre_hull_face *faces;
} cadre_hull;

/// The convex hulls of a model, in that model's space.
typedef struct cadre_hull_set {
    uint32_t count;
    const cadre_hull *hulls;
    cadre_box bounds;
} cadre_hull_set;

/// What an entity is made of in place of its shape. Its cadre_body is then the box around the set,
/// so the centres of the two are one point.
typedef struct cadre_true_form {
    const cadre_hull_set *set; ///< Null if it is just its shape.
    cadre_vec3 scale;          ///< The entity's, which is not 0 along any axis.
    bool solid;                ///< For a type that has no shape to say so.
} cadre_true_form;

/// Fills in a zeroed form for an entity that has a model and the searcher's `field`. The set must
/// not change until the world closes. False if there is no memory. [in `refresh`]
typedef bool cadre_form_lender(void *user, const cadre_shared_batch *batch, uint32_t row,
                               cadre_true_form *form);

/// Answers depend on the shapes of the last `refresh` alone, and leave out entities that no longer
/// exist. Questions come on any number of threads at once.
typedef struct cadre_searcher {
    uint32_t size;
    void *self;

    /// Shows every type that has a shape or `field`, in the same order each time, after each commit
    /// and restore. The arrays stay where they are until the next commit. False if there is no
    /// memory.
    bool (*refresh)(void *self, const cadre_shared_batch *const *batches, uint32_t count);

    /// The world is closing: forget every shape.
    void (*clear)(void *self);

    /// The query has a radius or a box.
    uint32_t (*in_range)(void *self, const cadre_tick *tick, const cadre_query *query,
                         cadre_entity *found, uint32_t capacity);

    uint32_t (*on_ray)(void *self, const cadre_tick *tick, const cadre_query *query,
                       const cadre_ray *ray, cadre_hit *hits, uint32_t capacity);

    /// Null if it has no shape. Valid until the next `refresh`.
    const cadre_body *(*body)(void *self, cadre_entity entity);

    /// Told when a type's parallel update begins, and when any update or step that may have moved
    /// its entities has ended. False if there is no memory.
    bool (*note_update)(void *self, cadre_name type, bool running);

    // For the character mover. Outside the update phase they know only the last commit.

    /// A shape where it is now, unless its type is being updated in parallel; false if it has none.
    bool (*body_now)(void *self, const cadre_tick *tick, cadre_entity entity, cadre_body *body);

    /// The solids of the types that have been updated in this tick, as far as they have moved, in
    /// an order that depends on the state alone. Valid until the caller's callback returns.
    uint32_t (*moves)(void *self, const cadre_tick *tick, const cadre_body_move **moves);

    /// Each type that `refresh` shows, in that order; the null name past the last.
    cadre_name (*shaped_type)(void *self, uint32_t index);

    // For the hulls of rigid bodies

    /// A shared field. It is the `fields` of the batches, which are null for a type without it.
    const char *field;

    /// The publisher of that field calls this when it opens, and with null when it closes.
    void (*borrow_forms)(void *self, cadre_form_lender *lender, void *user);

    /// Null if the entity is just its shape. Valid until the next `refresh`.
    const cadre_true_form *(*true_form)(void *self, cadre_entity entity);
} cadre_searcher;

/// `tags` ends with the null name.
static inline bool cadre_query_admits_type(const cadre_query *query, cadre_name type,
                                           const cadre_name *tags) {
    while (query->tag.hash && tags->hash && tags->hash != query->tag.hash) {
        tags++;
    }
    return (!query->type.hash || query->type.hash == type.hash) && (!query->tag.hash || tags->hash);
}

static inline bool cadre_query_admits_shape(const cadre_query *query, const cadre_shape *shape) {
    return (!query->layers || query->layers & shape->layers) && (!query->solid || shape->solid);
}
