// Extensions: what a host builds on a world, such as keyed tables or its Representations. They hear
// of what happens to it, and may keep tables of their own in its state.
#pragma once

#include <kernel/state.h>

typedef struct cadre_extension cadre_extension;

/// All are optional. [the tick's thread]
typedef struct cadre_extension_vtable {
    void (*admitted)(cadre_extension *, uint32_t type, const cadre_entity *ids, uint32_t count);
    void (*removed)(cadre_extension *, const cadre_entity *ids, uint32_t count);
    void (*event)(cadre_extension *, const cadre_event *); ///< A snap is one without a name.
    void (*controller_filled)(cadre_extension *, cadre_entity, const cadre_controller *);
    void (*presses_handled)(cadre_extension *);
    void (*tick_ended)(cadre_extension *, bool failed); ///< The last step of an update.
    uint32_t (*held_ids)(cadre_extension *);            ///< How many it has removed and not freed.
    void (*table_reset)(cadre_extension *, cadre_table *);
    void (*jumped)(cadre_extension *, bool untrusted); ///< The state was restored or adopted.
    void (*close)(cadre_extension *);
} cadre_extension_vtable;

/// The first member of an extension's own struct.
struct cadre_extension {
    const cadre_extension_vtable *vtable;
    cadre_world *world;
    cadre_extension *next;
};

/// Makes a zeroed extension of `size` bytes, which lasts as long as the world. Null without memory.
void *cadre_world_extend(cadre_world *world, const cadre_extension_vtable *vtable, size_t size);
void *cadre_world_extension(const cadre_world *world, const cadre_extension_vtable *vtable);

/// Zeroed memory that lasts as long as the world; null if there is none.
void *cadre_world_allocate(cadre_world *world, size_t size);
cadre_registry *cadre_world_registry(const cadre_world *world);
cadre_world *cadre_world_of(const cadre_tick *tick);

/// Each records the first failure of a step, and returns false. The second names the plugin and the
/// type that were called. [any thread]
CADRE_PRINTF(2) bool cadre_world_fail(cadre_world *world, const char *format, ...);
CADRE_PRINTF(2) bool cadre_tick_fail(const cadre_tick *tick, const char *format, ...);

/// Reports that failure, if there was one, and forgets it.
bool cadre_world_succeeded(cadre_world *world, cadre_error *error);

/// Fails the tick unless its callback may write state at once, and add as many bytes to it.
bool cadre_tick_may_write(const cadre_tick *tick, const char *function, uint32_t bytes);

/// Fails the tick unless its callback is part of an update, and may change the world at once.
bool cadre_tick_may_leave_level(const cadre_tick *tick, const char *function);

/// Writes how cadre_tick_fail would begin, for a failure that comes to light later.
void cadre_tick_describe(const cadre_tick *tick, char *text, size_t size);

/// Takes entities out between two commits, without their `destroy`. If their ids are `held`, the
/// caller later puts them back in their types' tables, or the ids in the table of free ones.
void cadre_world_remove(cadre_world *world, const cadre_entity *ids, uint32_t count, bool held);

/// A tick with which a plugin's view code may read the world; a null `module` is the host's.
cadre_tick *cadre_world_add_reader(cadre_world *world, const cadre_module *module,
                                   const char *name);
void cadre_reader_refresh(cadre_tick *reader);

/// Checks a field table, and gives a column its copy and its initial values. A `sparse` one may
/// leave bytes undeclared.
bool cadre_column_declare(cadre_world *world, cadre_column *column, const cadre_layout *layout,
                          bool sparse, cadre_error *error);

/// The world lists the table as state from now on, and frees its rows.
bool cadre_world_add_table(cadre_world *world, cadre_table *table);
bool cadre_table_reserve(cadre_world *world, cadre_table *table, uint64_t rows);
void cadre_table_copy_row(cadre_table *table, uint32_t to, uint32_t from);

/// The host fills in `command`, `encode_command`, `extra_action`, `change_level` and `keep`.
cadre_world_api *cadre_world_api_of(cadre_world *world);

// For whoever stores the actions that a Controller has no room for.
cadre_entity cadre_controller_owner(const cadre_world *world, const cadre_controller *controller);
void cadre_action_fill(const cadre_world *, uint32_t players, uint32_t slot, cadre_action_state *);

/// To put back rows that this very world had: abandon the tick, write them, and resume.
void cadre_world_abandon_tick(cadre_world *world);
bool cadre_world_resume(cadre_world *world, cadre_error *error);
