// A world: the EntityManager and its tick. All on one thread.
#pragma once

#include <cadre/input.h>
#include <kernel/registry.h>

#define CADRE_MAX_ENTITIES (1u << 24)
#define CADRE_MAX_TYPES 4096
#define CADRE_MAX_STATE_BYTES (UINT64_C(8) << 30)
#define CADRE_MAX_MESSAGES (1u << 22) ///< In one tick.
/// Of the spawns, messages, events and rows that plugins add in one tick.
#define CADRE_MAX_TICK_BYTES (512 << 20)
#define CADRE_MAX_COMMIT_ROUNDS 64
#define CADRE_MAX_TICK_RATE 240
#define CADRE_DEFAULT_TICK_RATE 15

typedef struct cadre_world cadre_world;

/// The one row of the table "cadre.world".
typedef struct cadre_world_header {
    uint64_t tick; ///< Updates run so far.
    uint64_t seed;
    cadre_asset level;
    uint32_t rate;       ///< 0, in cadre_world_create, is the default.
    uint32_t slice;      ///< Think slices already run for the next tick.
    uint32_t players;    ///< Bit N is set while player N is present.
    uint32_t slots;      ///< Entity indices in use or free.
    uint64_t level_tick; ///< The tick that set the level up.
} cadre_world_header;

/// Registers the entity types, actions and commands of the registry's open plugins. It uses the
/// searcher and animation interfaces if they are provided. Most hosts call cadre_world_open.
cadre_world *cadre_world_create(cadre_registry *registry, const cadre_world_header *start,
                                cadre_error *error);
void cadre_world_destroy(cadre_world *world);

const cadre_world_header *cadre_world_header_of(const cadre_world *world);

// What the plugins declared. Each returns null past the end.

typedef struct cadre_type_info {
    const cadre_layout *state;
    const cadre_entity_vtable *vtable;
    const cadre_module *module;
} cadre_type_info;

/// In update order.
const cadre_type_info *cadre_world_type(const cadre_world *world, uint32_t index);

/// In the order of a Controller's slots, with the default bindings of the first to declare any.
const cadre_action *cadre_world_action(const cadre_world *world, uint32_t slot);
const cadre_layout *cadre_world_command(const cadre_world *world, uint32_t index);
const cadre_layout *cadre_world_command_named(const cadre_world *world, cadre_name name);

// Setting a game up

/// All that an entity starts from.
typedef struct cadre_prefab {
    uint32_t type; ///< Its index.
    cadre_transform transform;
    cadre_asset model;
    const void *state;
    cadre_name name; ///< Its entities' `spawned_as`. Set by cadre_world_add_prefab.
    /// Optional. Fills in the references to named entities, in the state of one that a plugin
    /// spawns.
    void (*link)(const struct cadre_prefab *prefab, const cadre_tick *tick, void *state);
    void *user;
} cadre_prefab;

/// Every type is also a prefab, with its initial values.
const cadre_prefab *cadre_world_prefab(const cadre_world *world, cadre_name name);

/// Copies a prefab, replacing any of that name.
bool cadre_world_add_prefab(cadre_world *world, cadre_name name, const cadre_prefab *prefab,
                            cadre_error *error);

/// The host's own way into <cadre/world.h> between ticks. It sees every type's state, may write to
/// any, and may make any change; changes take effect at the next commit.
const cadre_tick *cadre_world_editor(cadre_world *world);

/// As cadre_spawn, from a prefab that need not be registered. The null id means that it failed,
/// and the next commit says why.
cadre_entity cadre_world_spawn(cadre_world *world, const cadre_prefab *prefab, cadre_name name);

/// Commits what the host has changed, and places attached entities. Here a cadre_reject is a
/// failure, whose message is "field: cause" and whose entity is written to `culprit`, unless null.
bool cadre_world_commit(cadre_world *world, cadre_entity *culprit, cadre_error *error);

// The tick. After a failure the state is sound, but is no longer what a healthy run would have.

/// True from such a failure until the state is restored or adopted.
bool cadre_world_tick_failed(const cadre_world *world);

/// How many of the next tick's think slices have not run; always 0 if no type thinks.
uint32_t cadre_world_slices_left(const cadre_world *world);

/// Runs one of them.
bool cadre_world_think(cadre_world *world, cadre_error *error);

/// Runs the slices that are left, fills the Controllers, updates and commits. `inputs` has
/// CADRE_MAX_PLAYERS elements, or is null if nobody plays. They are untrusted.
bool cadre_world_update(cadre_world *world, const cadre_input *inputs, cadre_error *error);

// Summaries

typedef struct cadre_counter {
    char name[32];
    int64_t value;
} cadre_counter;

/// By name; null past the end.
const cadre_counter *cadre_world_counter(const cadre_world *world, uint32_t index);
uint32_t cadre_world_entity_count(const cadre_world *world);
