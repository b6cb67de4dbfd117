// Shared fields: one plugin publishes a struct, and works on it in every type that declares it.
//
// The publisher provides an interface of any name, whose table is a cadre_shared_vtable, and gives
// its users a header with the struct and its layout. A type then needs one line:
//
//     CADRE_FIELD(crate, fire, .layout = &burning_layout, .shared = "acme.burning/1"),
//
// A game that loads a type with such a field loads the publisher too. The struct never changes
// within a major version; a publisher that needs more for each entity keeps it in a table.
#pragma once

#include <cadre/world.h>

/// Some entities of one type that has the field.
typedef struct cadre_shared_batch {
    uint32_t size;
    uint32_t stride;             ///< Bytes from one entity's field, or shape, to the next one's.
    const cadre_batch *entities; ///< Without `states`, which are their own plugin's.
    void *fields;                ///< See cadre_shared_at.
    const cadre_shape *shapes;   ///< See cadre_shared_shape_at. Null if the type has no shape.
    cadre_name type;
    const cadre_name *tags; ///< Ends with the null name. Valid until the world closes.
} cadre_shared_batch;

/// Two places for `step`. Steps run in the order of their places, and then of their names.
#define CADRE_BEFORE_UPDATES (-100) ///< Any negative place is after the Controllers are filled.
#define CADRE_AFTER_UPDATES 0       ///< Any other is before the commit.

/// Its functions may write the shared fields and the entities' transforms and shapes. Each is
/// optional.
typedef struct cadre_shared_vtable {
    uint32_t size;
    void *self;
    const cadre_layout *field; ///< A type that was built with another struct is refused.
    int32_t place;

    /// Sees new entities after their own type's `spawn`. [commit phase; the tick's thread]
    void (*spawn)(const cadre_tick *tick, const cadre_shared_batch *batch);

    /// Gets every type that has the field, in update order, with all of its entities or none.
    /// [update phase; the tick's thread]
    void (*step)(const cadre_tick *tick, const cadre_shared_batch *const *batches, uint32_t count);

    /// Hear messages to any entity that has the field, after its own type's handler. The message's
    /// `state` is the field.
    const cadre_handler *handlers;

    /// Sees entities after their own type's `destroy`. [commit phase; the tick's thread]
    void (*destroy)(const cadre_tick *tick, const cadre_shared_batch *batch);
} cadre_shared_vtable;

static inline void *cadre_shared_at(const cadre_shared_batch *batch, uint32_t index) {
    return (char *)batch->fields + (size_t)index * batch->stride;
}

static inline const cadre_shape *cadre_shared_shape_at(const cadre_shared_batch *batch,
                                                       uint32_t index) {
    return (const cadre_shape *)((const char *)batch->shapes + (size_t)index * batch->stride);
}

/// Any entity's shared field, for as long as cadre_look_up's batch would last; null if it has none.
/// Only the publisher and the entity's own plugin may write to it.
static inline void *cadre_shared_field(const cadre_tick *tick, cadre_entity entity,
                                       const char *interface) {
    return tick->api->shared(tick, entity, cadre_name_of(interface));
}
