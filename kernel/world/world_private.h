// A world's insides. The tables are its state; everything else is declared by plugins, derived from
// the tables, or empty between ticks.
#pragma once

#include "fields/declared.h"
#include "fields/map.h"
#include "queue.h"
#include "registry/services.h"

#include <cadre/animation.h>
#include <cadre/search.h>
#include <cadre/stage.h>
#include <kernel/extension.h>

#include <stdatomic.h>

/// These take a CADRE_ARRAY, and fail the world when memory runs out.
#define RESERVE(world, array, needed)                                                              \
    ((needed) <= (array).capacity || CADRE_RESERVE((world)->host, array, needed) ||                \
     cadre_world_fail(world, "out of memory"))
#define APPEND(world, array, ...)                                                                  \
    (RESERVE(world, array, (array).count + 1) && ((array).items[(array).count++] = __VA_ARGS__, 1))

#define ABSENT UINT32_MAX

/// Tells every extension that listens.
#define NOTIFY(world, hook, ...)                                                                   \
    for (cadre_extension *each = (world)->extensions; each; each = each->next) {                   \
        if (each->vtable->hook) {                                                                  \
            each->vtable->hook(__VA_ARGS__);                                                       \
        }                                                                                          \
    }

typedef struct handler {
    cadre_name name;
    cadre_column record;
    const cadre_layout *as_declared; // A sender that uses this very table needs no conversion.
    void (*handle)(const cadre_tick *tick, const cadre_message *message);
} handler;

/// Whose code the kernel calls: an entity type's, a publisher's, or a plugin's view code.
typedef struct callee {
    const cadre_module *module;
    const char *name;
    handler *handlers; // Ends with a null `handle`.
} callee;

/// What a callback's cadre_tick really is.
typedef struct scope {
    cadre_tick tick;
    cadre_world *world;
    const callee *callee; // Null for the host.
    queue *outbox;        // In a parallel update, where its changes wait.
} scope;

/// The provider of a shared field, or without a field a plugin that has a `step`.
typedef struct publisher {
    callee callee; // Named after its interface.
    cadre_name name;
    cadre_shared_vtable vtable;
    cadre_column field;
    struct publisher *next; // In the order of their steps.
} publisher;

typedef struct shared_field {
    const publisher *publisher;
    uint32_t offset;
} shared_field;

typedef struct entity_type {
    cadre_type_info info;
    callee callee;
    cadre_entity_vtable vtable;
    cadre_name name;
    uint32_t index;
    uint32_t controller_offset, shape_offset;
    cadre_name *tags;     // Ends with the null name.
    shared_field *shared; // Ends with a null publisher.
    cadre_table table;
    cadre_table newborn; // Spawned since the last commit, so that no batch moves under its type.
} entity_type;

/// A shared batch, with the batch that it points to.
typedef struct shared_view {
    cadre_shared_batch batch;
    cadre_batch entities;
} shared_view;

/// Where the entity with one index is. All zero if there is none.
typedef struct slot {
    uint32_t generation;
    uint32_t row;
    uint16_t type;
    bool newborn : 1, doomed : 1;
    bool leads; // It may have followers, so a link from it could close a cycle.
} slot;

/// How every row of the tables of attachments, riders and dependants begins.
typedef struct entity_link {
    cadre_entity follower, leader;
} entity_link;

/// A rider as the running update found it.
typedef struct planned_rider {
    entity_link link;
    uint32_t type, row;
    uint32_t follows_type; // Its updater's, or ABSENT if that is a rider too.
} planned_rider;

typedef struct named_entity {
    cadre_name name;
    cadre_entity entity;
} named_entity;

typedef enum own_table {
    TABLE_WORLD,
    TABLE_FREE,        // The ids that spawns will get, the last first.
    TABLE_ATTACHMENTS, // By the follower's index, as are the next two.
    TABLE_RIDERS,
    TABLE_DEPENDANTS, // Children that are destroyed with their parents.
    TABLE_COUNTERS,   // By name.
    TABLE_PLAYERS,
    OWN_TABLE_COUNT,
} own_table;

struct cadre_world {
    cadre_registry *registry;
    const cadre_host *host;
    cadre_world_api api;
    cadre_searcher searcher;
    cadre_animation animation;
    cadre_extension *extensions;

    // Declared by plugins
    arena memory;
    entity_type *types; // In update order.
    uint32_t type_count;
    publisher *publishers;
    CADRE_ARRAY(callee) refreshers; // In the order in which they opened.
    bool thinks, has_destroy_hooks;
    uint32_t action_count;
    cadre_action actions[CADRE_MAX_GAME_ACTIONS];
    cadre_name action_names[CADRE_MAX_GAME_ACTIONS];
    const cadre_layout *controller_layout, *player_layout;
    CADRE_ARRAY(const cadre_layout *) commands;
    map prefabs;
    void *message; // Holds any one message.
    uint32_t message_size;

    // State, with the types' tables
    cadre_table tables[OWN_TABLE_COUNT];
    cadre_world_header *header;
    CADRE_ARRAY(cadre_table *) added_tables;
    uint64_t reserved_bytes;

    // Derived from the state
    CADRE_ARRAY(slot) slots;
    CADRE_ARRAY(named_entity) named; // By name and index.
    bool names_changed;
    CADRE_ARRAY(entity_link) children; // The attachments, by parent and child.

    // Within one tick. All from here to `messages` is zeroed when a tick is abandoned.
    uint64_t making; // The number that callbacks see.
    uint32_t calls;  // Gives each callback of a tick its own random numbers.
    uint32_t newborn_count, message_count;
    uint32_t removed; // How many of the doomed are gone.
    uint64_t requested_bytes;
    atomic_uint_fast64_t outbox_bytes;
    map added_rows; // See sorted_tables.c.
    uint32_t added_count[OWN_TABLE_COUNT];
    bool links_changed, setting_up, spoiled;
    atomic_bool failed;
    queue messages, delivering;
    CADRE_ARRAY(cadre_entity) doomed;
    CADRE_ARRAY(queue) outboxes;
    CADRE_ARRAY(planned_rider) riders_by_row, riders_by_updater;
    CADRE_ARRAY(uint32_t) worklist;
    CADRE_ARRAY(bool) visited;
    shared_view *views; // Room for one of each type.
    const cadre_shared_batch **batches;
    scope editor;
    cadre_error failure;
    cadre_entity culprit;
};

static inline cadre_world *world_of(const cadre_tick *tick) {
    return ((const scope *)tick)->world;
}

static inline void *rows_of(const cadre_world *world, own_table table) {
    return world->tables[table].columns[0].rows;
}

/// Null for a stale or null id.
static inline slot *slot_of(const cadre_world *world, cadre_entity entity) {
    slot *found = entity.index < world->slots.count ? &world->slots.items[entity.index] : NULL;
    return found && entity.generation && found->generation == entity.generation ? found : NULL;
}

static inline const cadre_table *table_of(const cadre_world *world, const slot *at) {
    return at->newborn ? &world->types[at->type].newborn : &world->types[at->type].table;
}

typedef int comparison(const void *item, const void *key);

/// Where a key is, or belongs, in a sorted array.
static inline uint32_t lower_bound(const void *items, uint32_t count, size_t size, const void *key,
                                   comparison *compare) {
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

// The files follow in their order: each uses only those above it.

// calls.c
/// Writes `barrel "big" (7:2)`, for messages.
void world_describe(const cadre_world *world, cadre_entity entity, char *text, size_t size);
scope world_scope(cadre_world *world, const callee *called, cadre_phase phase);
/// Each call into a plugin's simulation lies between these two.
scope call_begin(cadre_world *world, const callee *called, cadre_phase phase, const char *span);
void call_end(const scope *call);
void call_check_float_mode(const scope *call);
bool call_refuse(const cadre_tick *tick, const char *function);
bool call_refuse_runaway(const cadre_tick *tick);

// columns.c
bool columns_declare(cadre_world *world, cadre_error *error);
void table_free(cadre_world *world, cadre_table *table);

// declarations.c
bool declare_handlers(cadre_world *world, callee *called, const cadre_handler *declared,
                      cadre_error *error);
/// The next open plugin; null after the last.
const cadre_module *next_plugin(const cadre_world *world, uint32_t *index);

// sorted_tables.c. A `key` is the beginning of a row.
void *sorted_find(const cadre_world *world, own_table table, const void *key);
void *sorted_add(cadre_world *world, own_table table, const void *key);
void *link_find(const cadre_world *world, own_table table, cadre_entity follower);
void sorted_settle(cadre_world *world);
bool sorted_check(cadre_world *world, own_table table);
int compare_leaders(const void *left, const void *right);

// shared_fields.c
bool shared_declare(cadre_world *world, entity_type *type, cadre_error *error);
const cadre_shared_batch *shared_show(shared_view *view, const entity_type *type, uint32_t offset,
                                      uint32_t first, uint32_t count);
uint32_t shared_offset(const entity_type *type, cadre_name interface);
void shared_step(cadre_world *world, bool before_updates);
bool plugin_steps_declare(cadre_world *world, cadre_error *error);
void plugins_refresh(cadre_world *world);
void searcher_note_update(cadre_world *world, cadre_name type, bool running);

// types.c
bool types_register(cadre_world *world, cadre_error *error);
bool type_has_tag(const entity_type *type, cadre_name tag);

// entities.c
cadre_entity entities_spawn(const cadre_tick *tick, const cadre_spawn_desc *desc);
void entities_admit(cadre_world *world, entity_type *type);
void entities_doom(cadre_world *world, cadre_entity entity);
void entities_remove(cadre_world *world, const cadre_entity *doomed, uint32_t count);
void entities_release_ids(cadre_world *world);
void entities_index_names(cadre_world *world);
cadre_entity entities_find(const cadre_tick *tick, cadre_name name);

// questions.c
void questions_fill(cadre_world_api *api);

// links.c
bool link_set(cadre_world *world, own_table table, cadre_entity follower, const void *rest);
bool links_check(cadre_world *world, own_table table);
void links_doom_dependants(cadre_world *world);
void links_place(cadre_world *world, cadre_entity child);
void links_place_attached(cadre_world *world);

// commit.c
void commit_changes(cadre_world *world);
void commit_deliver(cadre_world *world, cadre_entity to, const cadre_layout *layout,
                    const void *payload, cadre_phase phase);

// controllers.c
bool controllers_declare(cadre_world *world, cadre_error *error);
void controllers_fill_api(cadre_world_api *api);
void controllers_fill(cadre_world *world, const cadre_input *inputs);
void controllers_settle(cadre_world *world);

// changes.c
void changes_fill(cadre_world_api *api);
void request_apply(const cadre_tick *tick, const request *item, const void *payload);

static inline bool is_changing(const cadre_tick *tick) {
    return tick->phase == CADRE_PHASE_UPDATE || tick->phase == CADRE_PHASE_COMMIT;
}

/// For the changes that cannot wait for the end of a parallel update.
static inline bool may_change_at_once(const cadre_tick *tick, const char *function) {
    return (is_changing(tick) && !((const scope *)tick)->outbox) || call_refuse(tick, function);
}

/// Counts bytes against the tick's limit, so that a runaway is stopped before memory is.
static inline bool may_request(const cadre_tick *tick, uint64_t bytes) {
    return (world_of(tick)->requested_bytes += bytes) <= CADRE_MAX_TICK_BYTES ||
           call_refuse_runaway(tick);
}
