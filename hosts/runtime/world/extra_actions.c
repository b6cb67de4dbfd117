#include "extra_actions.h"

#include "keyed_tables.h"

static const cadre_field fields[] = {
    CADRE_FIELD(cadre_action_state, value),
    CADRE_FIELD(cadre_action_state, presses),
    CADRE_FIELD(cadre_action_state, handled),
};
static const cadre_table_desc table = {
    CADRE_TABLE("cadre.extra_actions", cadre_action_state, fields),
    .doc = "The owner has the Controller, and the key is the hash of the action's name"};

typedef struct extra_actions {
    cadre_extension extension;
    cadre_tables tables;
    uint32_t count; ///< Of all the game's actions.
    uint64_t keys[CADRE_MAX_GAME_ACTIONS];
    cadre_action_state spare; ///< Takes the writes to a Controller that is in no entity.
} extra_actions;

static void fill(cadre_extension *extension, cadre_entity owner,
                 const cadre_controller *controller) {
    const extra_actions *self = (extra_actions *)extension;
    const cadre_tick *editor = cadre_world_editor(extension->world);
    for (uint32_t slot = CADRE_MAX_ACTIONS; slot < self->count; slot++) {
        const cadre_action_state *found =
            self->tables.find(editor, &table, owner, self->keys[slot]);
        const cadre_action_state before = found ? *found : (cadre_action_state){0};
        cadre_action_state now = before;
        cadre_action_fill(extension->world, controller->players, slot, &now);
        if (now.value != before.value || now.presses != before.presses) {
            *(cadre_action_state *)self->tables.put(editor, &table, owner, self->keys[slot]) = now;
        }
    }
}

static void mark_presses_handled(cadre_extension *extension) {
    const extra_actions *self = (extra_actions *)extension;
    const cadre_tick *editor = cadre_world_editor(extension->world);
    const cadre_action_state *found;
    for (cadre_cursor at = {0}; (found = self->tables.next_of_any(editor, &table, &at));) {
        if (found->handled != found->presses) {
            cadre_action_state *state = self->tables.put(editor, &table, at.owner, at.key);
            state->handled = state->presses;
        }
    }
}

static const cadre_extension_vtable vtable = {.controller_filled = fill,
                                              .presses_handled = mark_presses_handled};

static cadre_action_state *find_state(const cadre_tick *tick, const cadre_controller *controller,
                                      uint32_t slot, bool writes) {
    extra_actions *self = cadre_world_extension(cadre_world_of(tick), &vtable);
    cadre_entity owner = cadre_controller_owner(cadre_world_of(tick), controller);
    if (cadre_entity_is_null(owner) || slot >= self->count) {
        cadre_tick_fail(tick,
                        "used a copy of a Controller, which has only the game's first %d actions",
                        CADRE_MAX_ACTIONS);
        return writes ? &self->spare : NULL;
    }
    if (writes) {
        return self->tables.put(tick, &table, owner, self->keys[slot]);
    }
    return (cadre_action_state *)self->tables.find(tick, &table, owner, self->keys[slot]);
}

bool extra_actions_add(cadre_world *world, cadre_error *error) {
    if (!cadre_world_action(world, CADRE_MAX_ACTIONS)) {
        return true;
    }
    extra_actions *self = cadre_world_extend(world, &vtable, sizeof *self);
    if (!self) {
        return cadre_fail(error, "out of memory");
    }
    cadre_registry_find(cadre_world_registry(world), CADRE_TABLES, &self->tables,
                        sizeof self->tables);
    for (const cadre_action *action; (action = cadre_world_action(world, self->count));) {
        self->keys[self->count++] = cadre_name_of(action->name).hash;
    }
    cadre_world_api_of(world)->extra_action = find_state;
    return keyed_tables_add_own(world, &table, error);
}
