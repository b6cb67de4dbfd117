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

/// Answers depend on the shapes of the last `refresh` alone, and leave out entities that no longer
/// exist. Questions come on any number of threads at once.
typedef struct cadre_searcher {
    uint32_t size;
    void *self;

    /// Shows every type that has a shape, in the same order each time, after each commit and
    /// restore. The arrays stay where they are until the next commit. False if there is no memory.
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

    /// Each type that has a shape, in the order of `refresh`; the null name past the last.
    cadre_name (*shaped_type)(void *self, uint32_t index);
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
