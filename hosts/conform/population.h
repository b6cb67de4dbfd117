// Puts entities on a fixture, and takes them off it.
#pragma once

#include "fixture.h"
#include "random_values.h"

#include <game/image.h>

/// Nothing more is spawned in a world that has this many.
#define MOST_ENTITIES 20000

/// Moves `type` on to the next that the plugin under test supplies or shows; false if none is left.
///
///     for (uint32_t type = 0; population_next_type(fixture, &type); type++)
bool population_next_type(const fixture *self, uint32_t *type);

/// UINT32_MAX if there is no such type.
uint32_t population_type_named(const fixture *self, const char *name);

/// An entity that is yet to be spawned, and may be changed until then.
typedef struct new_entity {
    cadre_prefab prefab;
    const cadre_layout *layout;
    void *state;
    cadre_label name; ///< Says what is odd about it, for any message that names it.
} new_entity;

/// Starts from the game's prefab of the type's name, or else the initial values, in a random place.
new_entity population_prepare(const fixture *self, uint32_t type, cadre_random *random);

/// Spawns it at the next commit, and frees it.
cadre_entity population_spawn(fixture *self, new_entity *entity);

/// An entity that its type rejects is destroyed, and is no failure; `rejection` then says why, and
/// is otherwise empty.
bool population_commit(fixture *self, cadre_error *rejection, cadre_error *error);

/// Spawns one, and commits.
bool population_add(fixture *self, new_entity *entity, cadre_error *error);

/// The game's entities, some dummies, and `copies` of each type under test as they are by default.
/// The first two with a Controller are the players', and an AI's minds get bodies.
bool population_fill(fixture *self, uint32_t copies, cadre_error *error);

/// Adds this many more, all in one commit; or fewer, if each brings many others along.
bool population_add_crowd(fixture *self, uint32_t type, uint32_t count, cadre_error *error);

/// Adds one with `kind` of value in one field, named after that.
bool population_add_odd_one(fixture *self, uint32_t type, leaf_field leaf, value_kind kind,
                            value_source *source, cadre_error *error);

/// Some of the living entities, of every type.
typedef struct entity_sample {
    uint32_t count;
    cadre_entity ids[256];
} entity_sample;

entity_sample population_sample(const fixture *self);

static inline value_source population_source(const entity_sample *among, cadre_random random) {
    return (value_source){random, among->ids, among->count};
}

/// Destroys about one in `odds` at the next commit.
void population_cull(fixture *self, cadre_random *random, uint32_t odds);
