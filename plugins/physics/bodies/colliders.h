// Every entity that has a body, in the order of the state, and after them the other solids that
// matter in this tick. What is at rest stays in a space from tick to tick, and costs one hash.
#pragma once

#include "form.h"

#include <cadre/spatial.h>

#define NONE UINT32_MAX

typedef CADRE_ARRAY(uint32_t) index_list;

typedef struct collider {
    uint64_t inputs; ///< The hash of all that it was read from, while it is at rest; or 0.
    const cadre_shared_batch *batch; ///< Null for a solid that has no body.
    uint32_t row;
    cadre_entity entity;
    uint32_t root, next_part; ///< The root of a compound leads to its parts.
    uint32_t body;            ///< Or NONE while it is at rest.
    uint32_t next_in_island;
    uint8_t motion; ///< A cadre_motion.
    bool trigger, reports;
    uint32_t layers, ignores;
    float friction, restitution;
    cadre_entity carrier; ///< What it is attached to, in the end.
    form form;
    place origin;
    cadre_quat rotation;
    cadre_box bounds;
} collider;

typedef struct collider_set {
    const cadre_host *host;
    const cadre_spatial *spatial;
    form_library forms;
    CADRE_ARRAY(collider) all;
    uint32_t rigid_count; ///< Those that have a body come first.
    uint32_t sleeper_count, character_count;
    index_list places;    ///< By an entity's index: its collider, if that is still its own.
    cadre_space *resting; ///< It may also hold what has woken in this tick.
    index_list restless;  ///< Those that this tick must move or test.
    index_list parts;
    index_list walking;               ///< The characters that have a velocity.
    index_list watchful;              ///< Sleepers that lean on a solid without a body.
    CADRE_ARRAY(cadre_box) disturbed; ///< Where something has come or gone.
} collider_set;

/// Bits of cadre_rigid_memory.support, below its hash.
enum {
    LEANS_ON_LEVEL = 1,
    LEANS_ON_SOLID = 2,
};

/// Reads an entity, checking every field.
fault collider_read(form_library *forms, const cadre_shared_batch *batch, uint32_t row,
                    collider *made);

/// Brings the set up to date for a step. False if that stopped the game.
bool colliders_scan(collider_set *self, const cadre_tick *tick,
                    const cadre_shared_batch *const *batches, uint32_t count);

/// Adds a solid that has no body, where `solid` is. Null if there is no memory.
collider *colliders_add_solid(collider_set *self, const cadre_tick *tick, const cadre_body *solid);

/// NONE if it has none.
uint32_t colliders_find(const collider_set *self, cadre_entity entity);

/// Lists the keys of a space that overlap a box, in their order. False if there is no memory.
bool colliders_query(const collider_set *self, const cadre_space *space, cadre_box box,
                     index_list *found);

void colliders_free(collider_set *self);

/// The top of the chain of attachments that an entity hangs from; null if there is none.
cadre_entity carrier_of(const cadre_tick *tick, cadre_entity entity);

/// Stops the game, naming the entity and the field.
void stop_for_fault(const cadre_tick *tick, const cadre_host *host, cadre_entity entity,
                    fault found);

static inline bool colliders_ignore(const collider *a, const collider *b) {
    return a->ignores & b->layers || b->ignores & a->layers;
}

static inline cadre_rigid *rigid_of(const collider *self) {
    return cadre_shared_at(self->batch, self->row);
}

/// Whether its type, or a tool, has moved it since the solver last did.
static inline bool collider_was_moved(const collider *self) {
    const cadre_rigid_memory *memory = &rigid_of(self)->memory;
    cadre_vec3 position = self->batch->entities->positions[self->row];
    cadre_quat rotation = self->batch->entities->rotations[self->row];
    return position.x != memory->position.x || position.y != memory->position.y ||
           position.z != memory->position.z || rotation.x != memory->rotation.x ||
           rotation.y != memory->rotation.y || rotation.z != memory->rotation.z ||
           rotation.w != memory->rotation.w;
}

static inline cadre_box box_moved(cadre_box box, cadre_vec3 offset) {
    return (cadre_box){cadre_add(box.min, offset), cadre_add(box.max, offset)};
}

static inline cadre_box box_widened(cadre_box box, float margin) {
    cadre_vec3 rim = {margin, margin, margin};
    return (cadre_box){cadre_sub(box.min, rim), cadre_add(box.max, rim)};
}

static inline cadre_box collider_bounds(const collider *self) {
    matrix axes = matrix_of(self->rotation);
    return box_moved(form_bounds(&self->form, &axes), place_rounded(self->origin));
}
