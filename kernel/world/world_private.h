// A world's insides. The tables are its state; everything else is declared by plugins, derived from
// the tables, or empty between ticks.
#pragma once

#include <kernel/state.h>

#include <cadre/animation.h>
#include <cadre/spatial.h>
#include <cadre/stage.h>

#include <stdatomic.h>

#include "fields/declared.h"
#include "queue.h"
#include "registry/services.h"

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

/// Each of these fails the world when memory runs out.
#define RESERVE(world, array, needed)                                                              \
    ((needed) <= (array).capacity ||                                                               \
     world_reserve(world, &(array).items, &(array).capacity, needed, sizeof *(array).items))
#define APPEND(world, array, ...)                                                                  \
    (RESERVE(world, array, (array).count + 1) && ((array).items[(array).count++] = __VA_ARGS__, 1))

#define ABSENT UINT32_MAX
#define MAX_TYPES 4096

typedef struct entity_type entity_type;

/// What a callback's cadre_tick really is.
typedef struct scope {
    cadre_tick tick;
    cadre_world *world;
    const cadre_module *module; // Null for the host.
    const entity_type *type;    // Null for the host and for view code.
    queue *outbox;              // In a parallel update, where its changes wait.
} scope;

typedef struct handler {
    cadre_name name;
    const cadre_layout *layout;
    const cadre_layout *as_declared; // A sender that uses this very table needs no conversion.
    const void *initial;
    void (*handle)(const cadre_tick *tick, const cadre_message *message);
} handler;

struct entity_type {
    cadre_type_info info;
    cadre_entity_vtable vtable;
    cadre_name name;
    uint32_t index;
    uint32_t controller_offset, shape_offset;
    uint32_t handler_count, tag_count;
    handler *handlers;
    cadre_name *tags;
    const void *initial;
    cadre_table table;
    cadre_table newborn; // Spawned since the last commit, so that no batch moves under its type.
    cadre_stage_type on_stage;
    scope reader; // For the view's calls of `pose`.
};

/// Where the entity with one index is. All zero if there is none.
typedef struct slot {
    uint32_t generation;
    uint32_t row;
    uint32_t body; // Its key in the search index, plus 1.
    uint16_t type;
    bool newborn, doomed;
} slot;

typedef struct rider_link {
    cadre_entity rider, updater;
} rider_link;

/// A rider as the running update found it.
typedef struct planned_rider {
    rider_link link;
    uint32_t type, row;
    uint32_t follows_type; // Its updater's, or ABSENT if that is a rider too.
} planned_rider;

typedef struct player_actions {
    cadre_action_state actions[CADRE_MAX_ACTIONS];
} player_actions;

typedef struct named_entity {
    cadre_name name;
    cadre_entity entity;
} named_entity;

typedef struct named_prefab {
    cadre_name name;
    cadre_prefab prefab;
} named_prefab;

/// What the stage has under one index.
typedef struct shown {
    uint32_t generation, type, spawn_tick;
} shown;

typedef enum own_table {
    TABLE_WORLD,
    TABLE_FREE,        // The ids that spawns will get, the last first.
    TABLE_ATTACHMENTS, // By the child's index.
    TABLE_RIDERS,      // By the rider's index.
    TABLE_COUNTERS,    // By name.
    TABLE_PLAYERS,
    OWN_TABLE_COUNT,
} own_table;

struct cadre_world {
    cadre_registry *registry;
    const cadre_host *host;
    cadre_spatial spatial;
    cadre_animation animation;
    cadre_stage stage;
    cadre_level_loader *level_loader;
    void *level_loader_user;

    // Declared by plugins
    arena memory;
    entity_type *types; // In update order.
    uint32_t type_count;
    bool thinks, has_destroy_hooks;
    uint32_t action_count;
    cadre_action actions[CADRE_MAX_ACTIONS];
    cadre_name action_names[CADRE_MAX_ACTIONS];
    const cadre_layout *controller_layout;
    ARRAY(const cadre_layout *) commands;
    ARRAY(named_prefab) prefabs; // By name.
    uint32_t last_prefab;        // Spawns come in runs.
    void *scratch;               // Holds any one record, and at least SCRATCH_SIZE bytes.
    uint32_t scratch_size;

    // State, with the types' tables
    cadre_table tables[OWN_TABLE_COUNT];
    cadre_world_header *header;

    // Derived from the state
    ARRAY(slot) slots;
    ARRAY(named_entity) named; // By name and index.
    bool names_changed;
    cadre_space *space;
    ARRAY(cadre_body) bodies; // By key.
    ARRAY(uint32_t) free_bodies;

    // Within one tick
    uint64_t making; // The number that callbacks see.
    uint32_t calls;  // Gives each callback of a tick its own random numbers.
    uint32_t newborn_count, message_count;
    queue messages, delivering;
    ARRAY(cadre_entity) doomed;
    uint32_t removed; // How many of the doomed are gone.
    ARRAY(queue) outboxes;
    ARRAY(planned_rider) riders_by_row;
    ARRAY(planned_rider) riders_by_updater;
    ARRAY(uint32_t) worklist;
    ARRAY(bool) visited;
    bool changes_level;
    cadre_asset next_level;
    ARRAY(cadre_entity) kept;
    scope editor;
    bool setting_up;
    atomic_bool failed;
    cadre_error failure;
    cadre_entity culprit;

    // The RepresentationManager
    scope *viewers; // One for each plugin.
    uint32_t viewer_count;
    scope stage_reader;
    ARRAY(shown) shown;
    ARRAY(uint32_t) touched; // Indices spawned or destroyed since the last sync.
    bool all_touched, synced;
    uint64_t shown_level_tick;
    queue events;
};

#define SCRATCH_SIZE 16384

static inline void *rows_of(const cadre_world *world, own_table table) {
    return world->tables[table].columns[0].rows;
}

static inline void *cell(const cadre_table *table, uint32_t column, uint32_t row) {
    return (char *)table->columns[column].rows + (size_t)row * table->columns[column].layout->size;
}

static inline cadre_batch table_batch(const cadre_table *table, uint32_t first, uint32_t count) {
    const cadre_column *columns = table->columns;
    return (cadre_batch){
        .size = sizeof(cadre_batch),
        .count = count,
        .ids = (cadre_entity *)columns[CADRE_COLUMN_ID].rows + first,
        .positions = (cadre_vec3 *)columns[CADRE_COLUMN_POSITION].rows + first,
        .rotations = (cadre_quat *)columns[CADRE_COLUMN_ROTATION].rows + first,
        .scales = (cadre_vec3 *)columns[CADRE_COLUMN_SCALE].rows + first,
        .states = cell(table, CADRE_COLUMN_STATE, first),
        .models = (cadre_asset *)columns[CADRE_COLUMN_MODEL].rows + first,
        .identities = (cadre_identity *)columns[CADRE_COLUMN_IDENTITY].rows + first,
    };
}

/// Null for a stale or null id.
static inline slot *slot_of(const cadre_world *world, cadre_entity entity) {
    slot *found = entity.index < world->slots.count ? &world->slots.items[entity.index] : NULL;
    return found && entity.generation && found->generation == entity.generation ? found : NULL;
}

static inline const cadre_table *table_of(const cadre_world *world, const slot *at) {
    return at->newborn ? &world->types[at->type].newborn : &world->types[at->type].table;
}

/// Where a key is, or belongs, in a sorted array.
static inline uint32_t lower_bound(const void *items, uint32_t count, size_t size, const void *key,
                                   int (*compare)(const void *item, const void *key)) {
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (compare((const char *)items + middle * size, key) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static inline int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

// world.c

/// Records the first failure of a step; returns false. Safe on any thread.
CADRE_PRINTF(2) bool world_fail(cadre_world *world, const char *format, ...);

/// Reports that failure, if there was one, and forgets it.
bool world_succeeded(cadre_world *world, cadre_error *error);
bool world_reserve(cadre_world *world, void *array, uint32_t *capacity, uint64_t needed,
                   uint32_t element_size);
uint32_t world_prefab_place(const cadre_world *world, cadre_name name);
scope world_scope(cadre_world *world, const entity_type *type, cadre_phase phase);

/// Writes `barrel "big" (7:2)`, for messages.
void world_describe(const cadre_world *world, cadre_entity entity, char *text, size_t size);

/// Each call into an entity type lies between these.
void call_begin(const scope *call, const char *span);
void call_end(const scope *call);
void call_check_float_mode(const scope *call);

// types.c
bool types_register(cadre_world *world, cadre_error *error);
bool type_has_tag(const entity_type *type, cadre_name tag);

// tables.c
bool tables_declare(cadre_world *world, cadre_error *error);
bool table_reserve(cadre_world *world, cadre_table *table, uint64_t rows);
void *table_insert(cadre_world *world, own_table table, uint32_t row);
void table_free(cadre_world *world, cadre_table *table);

// entities.c
void entities_admit(cadre_world *world, entity_type *type);
void entities_remove(cadre_world *world, const cadre_entity *doomed, uint32_t count);
cadre_entity entities_spawn(cadre_world *world, const cadre_spawn_desc *desc);
void entities_release_ids(cadre_world *world);
void entities_index_names(cadre_world *world);
cadre_entity entities_find(const cadre_tick *tick, cadre_name name);

// commit.c
void commit_changes(cadre_world *world);
void commit_deliver(cadre_world *world, cadre_entity to, const cadre_layout *layout,
                    const void *payload, cadre_phase phase);

// levels.c
void levels_end_tick(cadre_world *world);

// world_api.c
extern const cadre_world_api world_api;
void request_apply(cadre_world *world, const request *item, const void *payload);
bool world_look_up(const cadre_tick *tick, cadre_entity entity, cadre_batch *one);
bool world_pose(const cadre_tick *tick, cadre_entity entity, cadre_pose *pose);

// controllers.c
bool controllers_declare(cadre_world *world, cadre_error *error);
cadre_controller *controller_of(const cadre_world *world, cadre_entity entity);
const cadre_layout *controllers_command(const cadre_world *world, cadre_name name);
void controllers_fill(cadre_world *world, const cadre_input *inputs);
void controllers_settle(cadre_world *world);

// links.c. A row of either table begins with the follower's id, and then its leader's.
void *link_find(const cadre_world *world, own_table table, cadre_entity follower);
bool link_set(cadre_world *world, own_table table, cadre_entity follower, const void *rest);
void links_drop_dead(cadre_world *world);
bool links_check(cadre_world *world, own_table table);
bool links_carry(const cadre_world *world, cadre_entity carrier, cadre_entity entity);
void links_place(cadre_world *world, cadre_entity child);
void links_place_attached(cadre_world *world);
bool links_joint(const cadre_tick *tick, cadre_entity entity, cadre_name joint,
                 cadre_transform *transform);

// search.c
void search_refresh(cadre_world *world);
void search_forget(cadre_world *world, slot *at);
uint32_t search_entities(const cadre_tick *tick, const cadre_query *query, cadre_entity *found,
                         uint32_t capacity);
uint32_t search_ray(const cadre_tick *tick, const cadre_query *query, const cadre_ray *ray,
                    cadre_hit *hits, uint32_t capacity);

// body_ray.c
bool body_meets_ray(const cadre_body *body, const cadre_ray *ray, cadre_hit *hit);

// representations.c
bool representations_register(cadre_world *world, cadre_error *error);

/// Notes that the entity with this index came or went.
static inline void representations_touch(cadre_world *world, uint32_t index) {
    if (!world->all_touched &&
        (world->touched.count > world->slots.count || !APPEND(world, world->touched, index))) {
        world->all_touched = true;
    }
}
