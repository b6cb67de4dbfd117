// The Entity vtable: the model of the article. The kernel owns the memory, in one dense column per
// property, and hands a type its entities in batches to change in place.
//
//     think slices -> controllers -> update -> shared fields -> commit -> attachments
//
// Types run in the order of `after` and then of their names, and entities in storage order.
#pragma once

#include <cadre/field.h>
#include <cadre/random.h>

typedef enum cadre_phase {
    CADRE_PHASE_THINK = 1, ///< May write its own batch and Controllers, and nothing else.
    CADRE_PHASE_UPDATE,
    CADRE_PHASE_COMMIT, ///< `spawn`, message handlers and `destroy`.
    CADRE_PHASE_READ,   ///< `pose`, and the view's sync. May write nothing.
} cadre_phase;

/// The think phase of every tick is cut into this many slices.
#define CADRE_THINK_SLICES 4

typedef struct cadre_world_api cadre_world_api;

/// A callback's way into the world; see <cadre/world.h>. Valid for that call alone.
typedef struct cadre_tick {
    uint32_t size;
    uint32_t phase;  ///< A cadre_phase.
    uint64_t number; ///< The tick being made: 1 in the first update, and 0 while a game is set up.
    float dt;        ///< Seconds per tick.
    uint32_t rate;   ///< Ticks per second.
    void *self;      ///< The context of the plugin being called.
    const cadre_world_api *api;
    cadre_random entropy; ///< See cadre_random_for.
    uint32_t *budget;     ///< In `think`, the operations left to this batch; otherwise null.
    cadre_asset level;
    uint32_t players;    ///< Bit N is set while player N is present.
    uint64_t level_tick; ///< The tick that set this level up: 0 until cadre_change_level.
    uint64_t seed;       ///< The game's. See cadre_random_of.
} cadre_tick;

/// What is settled when an entity is spawned.
typedef struct cadre_identity {
    cadre_name name;
    uint64_t spawn_tick;
    cadre_name spawned_as; ///< Its prefab or type, whose edits it follows in a reload.
} cadre_identity;

/// `count` entities of one type, which may be none. Transforms are in world space.
typedef struct cadre_batch {
    uint32_t size;
    uint32_t count;
    const cadre_entity *ids;
    cadre_vec3 *positions;
    cadre_quat *rotations;
    cadre_vec3 *scales;
    void *states; ///< An array of the type's own struct.
    cadre_asset *models;
    const cadre_identity *identities;
} cadre_batch;

typedef struct cadre_message {
    uint32_t size;
    cadre_entity entity; ///< The receiver.
    void *state;         ///< The receiver's struct.
    /// Laid out as the handler's layout says, whatever the sender's was.
    const void *payload;
    const cadre_batch *batch; ///< The receiver, as a batch of one.
} cadre_message;

/// Matched to a message by the layout's name, and then field by field. A field that the sender
/// lacks has its initial value. A message with no handler is ignored.
typedef struct cadre_handler {
    const cadre_layout *message;
    /// [commit phase, or update phase for a command; the tick's thread]
    void (*handle)(const cadre_tick *tick, const cadre_message *message);
} cadre_handler;

/// Every function is optional.
typedef struct cadre_entity_vtable {
    uint32_t size;
    cadre_layout state; ///< Its name is the type's name.
    const char *doc;
    const char *const *tags;  ///< What other plugins search for, instead of the type's name.
    const char *const *after; ///< Types whose update comes first, if they are loaded.

    /// Promises that `update` writes only its batch and reads only that and other types, so that
    /// batches may run at once on the job pool. cadre_spawn then returns no id.
    bool parallel;

    /// The operations (rays, path nodes) that one entity adds to its batch's budget in `think`.
    uint32_t think_budget;

    /// Sees new entities once their fields are set, before their first update.
    /// [commit phase; the tick's thread]
    void (*spawn)(const cadre_tick *tick, const cadre_batch *batch);

    /// Does slow planning, on the frames between updates. Each entity is in one slice per tick.
    /// [think phase; the tick's thread]
    void (*think)(const cadre_tick *tick, const cadre_batch *batch);

    /// Advances a batch by one tick.
    /// [update phase; any worker if the type is parallel, else the tick's thread]
    void (*update)(const cadre_tick *tick, const cadre_batch *batch);

    const cadre_handler *handlers; ///< Ends with a null message.

    /// Sees entities for the last time. Not called when a world closes or is restored.
    /// [commit phase; the tick's thread]
    void (*destroy)(const cadre_tick *tick, const cadre_batch *batch);

    /// Adds one entity's layers and turns to an empty pose. It depends on `state` and the tick's
    /// rate alone: how often it is called varies with the cameras.
    /// [read phase; any thread]
    void (*pose)(const cadre_tick *tick, const void *state, cadre_pose *pose);

    bool stock; ///< Another plugin's type of the same name replaces it.
} cadre_entity_vtable;

/// Begins a vtable for a type that is named after its struct.
#define CADRE_ENTITY_TYPE(type, fields)                                                            \
    .size = sizeof(cadre_entity_vtable), .state = CADRE_LAYOUT(#type, type, fields)

/// Begins a vtable for a type with nothing but a transform, such as a spawn point.
#define CADRE_STATELESS_TYPE(name) .size = sizeof(cadre_entity_vtable), .state = {name, NULL, 0, 0}

#define CADRE_HANDLERS(...) ((const cadre_handler[]){__VA_ARGS__, {NULL, NULL}})
