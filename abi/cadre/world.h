// What an entity may ask of its world. Call the functions in the second half; the table behind them
// is the binary contract.
//
// Questions are legal in every phase and on any worker. Changes are legal in the update and commit
// phases; one made in another phase is refused, and stops the game with an error that names it.
#pragma once

#include <cadre/entity.h>
#include <cadre/error.h>

typedef struct cadre_spawn_desc {
    uint32_t size;     ///< cadre_spawn sets it.
    cadre_name prefab; ///< A prefab or a type.
    cadre_name name;
    cadre_vec3 position;
    cadre_quat rotation; ///< All zero keeps the prefab's.
    const cadre_layout
        *layout; ///< With `values`, sets the fields, `scale` or `model` that it names.
    const void *values;
} cadre_spawn_desc;

/// Makes an entity follow another, or one of its joints. It keeps its own scale.
typedef struct cadre_attachment {
    cadre_entity parent;
    cadre_name joint;    ///< Null, or unknown to the parent's model, for the parent itself.
    cadre_vec3 position; ///< Metres from the joint, along its axes.
    cadre_quat rotation; ///< All zero is the identity.
} cadre_attachment;

/// Finds the entities that pass every test that is set. With a radius, box or ray it finds only
/// those with a shape, where they were at the last commit.
typedef struct cadre_query {
    uint32_t size; ///< cadre_search and cadre_search_ray set it.
    uint32_t layers;
    cadre_name type;
    cadre_name tag;
    cadre_entity ignore;
    cadre_vec3 centre;
    float radius;
    const cadre_box *box; ///< Tested against the shapes' bounds.
    bool solid;           ///< Only solid shapes, and none that is attached to `ignore`.
} cadre_query;

/// The entities of a type with this tag stay through every change of level.
#define CADRE_PERSISTENT "cadre.persistent"

/// Reaches each entity that stayed, once the new level's have been committed.
typedef struct cadre_level_entry {
    cadre_asset previous;
} cadre_level_entry;

// Spelled out, since C++17 has no designated initialisers.
static const cadre_field cadre_level_entry_fields[] = {
    {sizeof(cadre_field), CADRE_KIND_ASSET, "previous", offsetof(cadre_level_entry, previous),
     sizeof(cadre_asset), 0, 0, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL, 0}};
static const cadre_layout cadre_level_entered =
    CADRE_LAYOUT("cadre.level_entered", cadre_level_entry, cadre_level_entry_fields);

struct cadre_world_api {
    uint32_t size;
    // Questions
    bool (*look_up)(const cadre_tick *, cadre_entity, cadre_batch *one);
    cadre_name (*type_of)(const cadre_tick *, cadre_entity);
    bool (*has_tag)(const cadre_tick *, cadre_entity, cadre_name tag);
    uint32_t (*read)(const cadre_tick *, cadre_entity, const cadre_layout *, void *values);
    cadre_entity (*find)(const cadre_tick *, cadre_name name);
    uint32_t (*search)(const cadre_tick *, const cadre_query *, cadre_entity *, uint32_t capacity);
    uint32_t (*search_ray)(const cadre_tick *, const cadre_query *, const cadre_ray *, cadre_hit *,
                           uint32_t capacity);
    bool (*body)(const cadre_tick *, cadre_entity, cadre_body *);
    bool (*pose)(const cadre_tick *, cadre_entity, cadre_pose *);
    bool (*joint)(const cadre_tick *, cadre_entity, cadre_name joint, cadre_transform *);
    bool (*attachment)(const cadre_tick *, cadre_entity child, cadre_attachment *);
    cadre_entity (*updater)(const cadre_tick *, cadre_entity);
    const cadre_controller *(*controller)(const cadre_tick *, cadre_entity);
    int32_t (*action)(const cadre_tick *, cadre_name action, uint32_t *kind);
    // Changes
    cadre_controller *(*drive)(const cadre_tick *, cadre_entity);
    bool (*command)(const cadre_tick *, cadre_controller *, const cadre_layout *, const void *);
    cadre_entity (*spawn)(const cadre_tick *, const cadre_spawn_desc *);
    void (*destroy)(const cadre_tick *, cadre_entity);
    void (*send)(const cadre_tick *, cadre_entity to, const cadre_layout *, const void *payload);
    void (*emit)(const cadre_tick *, cadre_entity source, cadre_name, const cadre_vec3 *position,
                 const cadre_layout *, const void *payload);
    void (*snap)(const cadre_tick *, cadre_entity);
    void (*count)(const cadre_tick *, const char *counter, int64_t amount);
    bool (*attach)(const cadre_tick *, cadre_entity child, const cadre_attachment *);
    bool (*take_over)(const cadre_tick *, cadre_entity updater, cadre_entity rider);
    void (*reject)(const cadre_tick *, cadre_entity, const char *field, const char *cause);
    void (*change_level)(const cadre_tick *, cadre_asset level);
    void (*keep)(const cadre_tick *, cadre_entity);
    bool (*destroy_with_parent)(const cadre_tick *, cadre_entity child);
    // More questions
    uint32_t (*children)(const cadre_tick *, cadre_entity, cadre_entity *, uint32_t capacity);
    void *(*shared)(const cadre_tick *, cadre_entity, cadre_name interface);
    void (*stop)(const cadre_tick *, const char *cause);
    /// For a slot from CADRE_MAX_ACTIONS up. Unless it is to be written, null stands for zeros.
    cadre_action_state *(*extra_action)(const cadre_tick *, const cadre_controller *, uint32_t slot,
                                        bool writes);
    /// Returns how many pieces of <cadre/input.h> it wrote; 0 if it is undeclared or lacks room.
    uint32_t (*encode_command)(const cadre_tick *, const cadre_layout *, const void *payload,
                               cadre_command *pieces, uint32_t room);
};

// Questions

/// Shows an entity as a batch of one, until the callback returns; false if it is gone. `states` is
/// null for another plugin's type. Write only to your plugin's entities and to ones that you have
/// spawned in this callback, and in `think` or a parallel update to none. The next cadre_spawn may
/// move an entity that is not yet committed.
static inline bool cadre_look_up(const cadre_tick *tick, cadre_entity entity, cadre_batch *one) {
    one->size = sizeof *one;
    return tick->api->look_up(tick, entity, one);
}

/// True from cadre_spawn until the commit that destroys it.
static inline bool cadre_exists(const cadre_tick *tick, cadre_entity entity) {
    return tick->api->type_of(tick, entity).hash != 0;
}

/// The struct of an entity of one of your own types; null if it is gone or of another type.
static inline void *cadre_state(const cadre_tick *tick, cadre_entity entity, const char *type) {
    cadre_batch one;
    bool matches = cadre_name_is(tick->api->type_of(tick, entity), type);
    return matches && cadre_look_up(tick, entity, &one) ? one.states : NULL;
}

/// As it is now, so already moved if its type has been updated. The identity if it is gone.
static inline cadre_transform cadre_locate(const cadre_tick *tick, cadre_entity entity) {
    cadre_batch one;
    if (!cadre_look_up(tick, entity, &one)) {
        return cadre_transform_identity();
    }
    return CADRE_VALUE(cadre_transform){*one.positions, *one.rotations, *one.scales};
}

static inline bool cadre_has_tag(const cadre_tick *tick, cadre_entity entity, const char *tag) {
    return tick->api->has_tag(tick, entity, cadre_name_of(tag));
}

/// Copies any entity's fields into the members of `values` with the same names, converting numbers,
/// and leaves the other members alone. Returns how many it found.
static inline uint32_t cadre_read(const cadre_tick *tick, cadre_entity entity,
                                  const cadre_layout *layout, void *values) {
    return tick->api->read(tick, entity, layout, values);
}

/// The entity with this name as of the last commit; the lowest id if several share it.
static inline cadre_entity cadre_find(const cadre_tick *tick, const char *name) {
    return tick->api->find(tick, cadre_name_of(name));
}

/// Writes the first `capacity` matches and returns how many it wrote. They are in id order with a
/// radius or box, and otherwise in update order.
static inline uint32_t cadre_search(const cadre_tick *tick, cadre_query query, cadre_entity *found,
                                    uint32_t capacity) {
    query.size = sizeof query;
    return tick->api->search(tick, &query, found, capacity);
}

/// The nearest `capacity` shapes on a ray, nearest first. One around the origin is at distance 0.
static inline uint32_t cadre_search_ray(const cadre_tick *tick, cadre_query query, cadre_ray ray,
                                        cadre_hit *hits, uint32_t capacity) {
    query.size = sizeof query;
    return tick->api->search_ray(tick, &query, &ray, hits, capacity);
}

/// An entity's shape where searches see it; false if it has none.
static inline bool cadre_body_of(const cadre_tick *tick, cadre_entity entity, cadre_body *body) {
    return tick->api->body(tick, entity, body);
}

/// Samples a joint in world space from the entity's pose, whatever the cameras see. Without that
/// joint it gives the entity's own transform and returns false.
static inline bool cadre_joint(const cadre_tick *tick, cadre_entity entity, cadre_name joint,
                               cadre_transform *transform) {
    return tick->api->joint(tick, entity, joint, transform);
}

/// False if it follows nothing.
static inline bool cadre_attachment_of(const cadre_tick *tick, cadre_entity child,
                                       cadre_attachment *attachment) {
    return tick->api->attachment(tick, child, attachment);
}

/// Writes the first `capacity` entities that have been attached to this one since the last commit
/// or longer, in id order, and returns how many it wrote.
static inline uint32_t cadre_children(const cadre_tick *tick, cadre_entity parent,
                                      cadre_entity *found, uint32_t capacity) {
    return tick->api->children(tick, parent, found, capacity);
}

/// The entity that has taken over this one's update, or null.
static inline cadre_entity cadre_updater_of(const cadre_tick *tick, cadre_entity rider) {
    return tick->api->updater(tick, rider);
}

/// A stream that depends on the seed, the tick, the callback and the entity. Get it once per call.
static inline cadre_random cadre_random_for(const cadre_tick *tick, cadre_entity entity) {
    return cadre_random_branch(tick->entropy, (uint64_t)entity.generation << 32 | entity.index);
}

/// A stream that depends on the game's seed and your key alone, so it is the same in every tick:
/// for the rooms of a floor, or the loot in a chest.
static inline cadre_random cadre_random_of(const cadre_tick *tick, uint64_t key) {
    return cadre_random_branch(CADRE_VALUE(cadre_random){~tick->seed}, key);
}

/// Takes operations from the think budget; false, taking none, if too few are left.
static inline bool cadre_spend(const cadre_tick *tick, uint32_t operations) {
    if (tick->budget && *tick->budget < operations) {
        return false;
    }
    if (tick->budget) {
        *tick->budget -= operations;
    }
    return true;
}

// Controllers. A null controller or an undeclared action reads as 0 and ignores writes.

/// Any entity's Controller, such as a vehicle's driver's; null if it has none.
static inline const cadre_controller *cadre_controller_of(const cadre_tick *tick,
                                                          cadre_entity entity) {
    return tick->api->controller(tick, entity);
}

/// Null if there is none yet. Only a Controller that is in its entity has the actions past the
/// game's first CADRE_MAX_ACTIONS; a copy does not.
static inline const cadre_action_state *cadre_action_state_of(const cadre_tick *tick,
                                                              const cadre_controller *controller,
                                                              const char *action, uint32_t *kind) {
    int32_t slot = controller ? tick->api->action(tick, cadre_name_of(action), kind) : -1;
    if (slot >= CADRE_MAX_ACTIONS) {
        return tick->api->extra_action(tick, controller, (uint32_t)slot, false);
    }
    return slot < 0 ? NULL : &controller->actions[slot];
}

/// An axis from -1 to 1, an angle in radians, or 1 for a button that is held.
static inline float cadre_action_value(const cadre_tick *tick, const cadre_controller *controller,
                                       const char *action) {
    uint32_t kind = 0;
    const cadre_action_state *state = cadre_action_state_of(tick, controller, action, &kind);
    float value = state ? (float)state->value : 0;
    return kind >= CADRE_ACTION_YAW ? value * (CADRE_PI / 32768) : value / CADRE_ACTION_FULL;
}

/// How often a button went down since the last tick, even if it is up again.
static inline uint32_t cadre_action_presses(const cadre_tick *tick,
                                            const cadre_controller *controller,
                                            const char *action) {
    uint32_t kind = 0;
    const cadre_action_state *state = cadre_action_state_of(tick, controller, action, &kind);
    return state ? (uint8_t)(state->presses - state->handled) : 0;
}

/// What a Controller stores for a value in cadre_action_value's units.
static inline int16_t cadre_action_quantise(uint32_t kind, float value) {
    if (!isfinite(value) || kind == CADRE_ACTION_BUTTON) {
        return (int16_t)(value >= 0.5f ? CADRE_ACTION_FULL : 0);
    }
    if (kind == CADRE_ACTION_AXIS) {
        return (int16_t)floorf(cadre_clamp(value, -1, 1) * CADRE_ACTION_FULL + 0.5f);
    }
    float angle = kind == CADRE_ACTION_PITCH ? cadre_clamp(value, -CADRE_PI / 2, CADRE_PI / 2)
                                             : fmodf(value, CADRE_TAU);
    return (int16_t)(uint16_t)(int32_t)floorf(angle * (32768 / CADRE_PI) + 0.5f);
}

/// An entity's Controller for the AI to fill; null while a player drives it.
/// [think phase, or update and commit phases of a type that is not parallel]
static inline cadre_controller *cadre_drive(const cadre_tick *tick, cadre_entity entity) {
    return tick->api->drive(tick, entity);
}

/// The value stays until it is set again. A button that goes down counts a press.
static inline void cadre_action_set(const cadre_tick *tick, cadre_controller *controller,
                                    const char *action, float value) {
    uint32_t kind = 0;
    int32_t slot = controller ? tick->api->action(tick, cadre_name_of(action), &kind) : -1;
    if (slot >= 0) {
        cadre_action_state *state =
            slot < CADRE_MAX_ACTIONS
                ? &controller->actions[slot]
                : tick->api->extra_action(tick, controller, (uint32_t)slot, true);
        int16_t stored = cadre_action_quantise(kind, value);
        if (kind == CADRE_ACTION_BUTTON && stored && !state->value) {
            state->presses++;
        }
        state->value = stored;
    }
}

/// Queues a command; false if the list is full or no plugin declares that command. It is also false
/// for one of more than CADRE_MAX_COMMAND_SIZE bytes: cadre_send reaches the same handler.
static inline bool cadre_command_add(const cadre_tick *tick, cadre_controller *controller,
                                     const cadre_layout *command, const void *payload) {
    return controller && tick->api->command(tick, controller, command, payload);
}

// Changes

/// The id is valid at once; the entity joins searches and batches at the commit.
static inline cadre_entity cadre_spawn(const cadre_tick *tick, cadre_spawn_desc desc) {
    desc.size = sizeof desc;
    return tick->api->spawn(tick, &desc);
}

/// Takes effect at the commit. A stale id is ignored, here and everywhere.
static inline void cadre_destroy(const cadre_tick *tick, cadre_entity entity) {
    tick->api->destroy(tick, entity);
}

/// Copies a message, which is delivered at the commit. The layout is kept, so it must be static.
static inline void cadre_send(const cadre_tick *tick, cadre_entity to, const cadre_layout *message,
                              const void *payload) {
    tick->api->send(tick, to, message, payload);
}

/// Tells the view of a one-shot effect where its source is. The simulation never hears of it.
static inline void cadre_emit(const cadre_tick *tick, cadre_entity source, const char *event) {
    tick->api->emit(tick, source, cadre_name_of(event), NULL, NULL, NULL);
}

/// The same for an event whose name is in a field. The null name emits nothing.
static inline void cadre_emit_named(const cadre_tick *tick, cadre_entity source, cadre_name event) {
    if (event.hash) {
        tick->api->emit(tick, source, event, NULL, NULL, NULL);
    }
}

/// The same, at a position and with a payload. The event is named after the layout.
static inline void cadre_emit_at(const cadre_tick *tick, cadre_entity source, cadre_vec3 position,
                                 const cadre_layout *event, const void *payload) {
    tick->api->emit(tick, source, cadre_name_of(event->name), &position, event, payload);
}

/// Shows this tick's move as a jump, for the entity and all that is attached to it.
static inline void cadre_snap(const cadre_tick *tick, cadre_entity entity) {
    tick->api->snap(tick, entity);
}

/// Adds to one of the game's counters, which are state. Adding 0 makes it appear in summaries.
static inline void cadre_count(const cadre_tick *tick, const char *counter, int64_t amount) {
    tick->api->count(tick, counter, amount);
}

/// From now on the child is placed after every update, until it is detached or either is destroyed.
/// False for a cycle or a missing entity. [not in a parallel update]
static inline bool cadre_attach(const cadre_tick *tick, cadre_entity child,
                                cadre_attachment attachment) {
    return tick->api->attach(tick, child, &attachment);
}

/// The child stays where it is. [not in a parallel update]
static inline void cadre_detach(const cadre_tick *tick, cadre_entity child) {
    tick->api->attach(tick, child, NULL);
}

/// Has an attached child destroyed in the same commit as its present parent, unless it leaves that
/// parent first. False if it is attached to nothing. [not in a parallel update]
static inline bool cadre_destroy_with_parent(const cadre_tick *tick, cadre_entity child) {
    return tick->api->destroy_with_parent(tick, child);
}

/// From the next tick the rider is updated right after its updater, instead of with its own type,
/// until it is given back or either is destroyed. If it is attached too, it is placed first. False
/// for a cycle or a missing entity.
/// [not in a parallel update]
static inline bool cadre_take_over(const cadre_tick *tick, cadre_entity updater,
                                   cadre_entity rider) {
    return !cadre_entity_is_null(updater) && tick->api->take_over(tick, updater, rider);
}

/// [not in a parallel update]
static inline void cadre_give_back(const cadre_tick *tick, cadre_entity rider) {
    tick->api->take_over(tick, CADRE_VALUE(cadre_entity){0, 0}, rider);
}

/// Once this tick is committed, starts afresh on the game's `level` or one of its `levels`, perhaps
/// the present one. The counters stay, as do entities that are CADRE_PERSISTENT or kept, with all
/// that is attached to them. The rest vanish without their `destroy`. The last call wins.
/// [not in a parallel update, nor while a level is set up]
static inline void cadre_change_level(const cadre_tick *tick, cadre_asset level) {
    tick->api->change_level(tick, level);
}

/// Marks one entity to stay if the level changes at the end of this tick. [as cadre_change_level]
static inline void cadre_keep(const cadre_tick *tick, cadre_entity entity) {
    tick->api->keep(tick, entity);
}

/// Says that a field's value makes no sense. While a game is set up this is an error in its file,
/// and later a warning. [not in a parallel update]
static inline void cadre_reject(const cadre_tick *tick, cadre_entity entity, const char *field,
                                const char *cause) {
    tick->api->reject(tick, entity, field, cause);
}

/// Stops the game, once this step ends, with an error that names the plugin and type whose callback
/// has this tick. The cause goes on from there: "placed a piece without a model". [any phase]
CADRE_PRINTF(2) static inline void cadre_stop(const cadre_tick *tick, const char *format, ...) {
    cadre_error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    tick->api->stop(tick, cause.message);
}
