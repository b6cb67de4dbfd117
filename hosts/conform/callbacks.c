// Lists the functions that a plugin hands to the host.
#include "callbacks.h"

#include "declarations.h"
#include "interfaces.h"

#include <cadre/physics.h>
#include <os/library_memory.h>

typedef struct lister {
    conform_subject *subject;
    cadre_library_memory memory;
} lister;

static void add(const lister *self, conform_role role, const char *slot, const char *owner,
                uintptr_t address) {
    conform_subject *subject = self->subject;
    if (address < self->memory.code || address >= self->memory.code_end ||
        subject->callback_count == MOST_CALLBACKS) {
        return;
    }
    conform_callback *added = &subject->callbacks[subject->callback_count++];
    *added = (conform_callback){.role = role, .address = address - self->memory.base};
    snprintf(added->name, sizeof added->name, "the %s of %s", slot, owner ? owner : "?");
}

// NOLINTBEGIN(bugprone-macro-parentheses): a string literal is joined to the next without them.
#define ADD(role, prefix, table, slot, owner)                                                      \
    add(self, role, prefix #slot, owner, (uintptr_t)(table).slot)
// NOLINTEND(bugprone-macro-parentheses)

static void add_handlers(const lister *self, const cadre_handler *handlers, const char *owner) {
    for (; handlers && handlers->message; handlers++) {
        add(self, ROLE_SIMULATION, handler_slot(handlers).text, owner, (uintptr_t)handlers->handle);
    }
}

static void add_type(const lister *self, cadre_entity_vtable type) {
    ADD(ROLE_SIMULATION, "", type, spawn, type.state.name);
    ADD(ROLE_SIMULATION, "", type, think, type.state.name);
    ADD(ROLE_SIMULATION, "", type, update, type.state.name);
    ADD(ROLE_SIMULATION, "", type, destroy, type.state.name);
    ADD(ROLE_SIMULATION, "", type, pose, type.state.name);
    add_handlers(self, type.handlers, type.state.name);
}

static void add_publisher(const lister *self, const cadre_shared_vtable *table, const char *name) {
    ADD(ROLE_SIMULATION, "", *table, spawn, name);
    ADD(ROLE_SIMULATION, "", *table, step, name);
    ADD(ROLE_SIMULATION, "", *table, destroy, name);
    add_handlers(self, table->handlers, name);
}

static void add_interface(const lister *self, const cadre_offer *offer) {
    known_interface known = interface_named(offer->interface);
    conform_role role = known.is_simulation ? ROLE_SIMULATION : ROLE_OTHER;
    for (const interface_slot *slot = known.required; slot && slot->name; slot++) {
        add(self, role, slot->name, offer->interface, interface_function(offer, slot));
    }
}

const cadre_shared_vtable *callbacks_publisher(const cadre_library *library,
                                               const cadre_offer *offer) {
    const cadre_shared_vtable *table = offer->table;
    if (!table || table->size != sizeof *table || interface_named(offer->interface).name) {
        return NULL;
    }
    if (strcmp(offer->interface, CADRE_RIGID) == 0) {
        return table->field ? table : NULL;
    }
    // Where any other interface has its first function, this one points to a layout.
    cadre_library_memory memory = cadre_library_memory_of(&library->object);
    uintptr_t field = (uintptr_t)table->field;
    if (field < memory.code_end || field + sizeof(cadre_layout) > memory.end) {
        return NULL;
    }
    uintptr_t fields = (uintptr_t)table->field->fields;
    bool has_fields = fields >= memory.code_end && fields + sizeof(cadre_field) <= memory.end &&
                      table->field->fields->size == sizeof(cadre_field);
    return has_fields ? table : NULL;
}

void callbacks_list(const cadre_library *library, conform_subject *subject) {
    const lister *self = &(lister){subject, cadre_library_memory_of(&library->object)};
    const cadre_plugin *plugin = &library->plugin;
    ADD(ROLE_OTHER, "", *plugin, open, plugin->name);
    ADD(ROLE_OTHER, "", *plugin, close, plugin->name);
    ADD(ROLE_SIMULATION, "", *plugin, step, plugin->name);
    ADD(ROLE_SIMULATION, "", *plugin, refresh, plugin->name);
    cadre_entity_vtable type;
    for (uint32_t i = 0; declared_type(plugin, i, &type); i++) {
        add_type(self, type);
    }
    cadre_representation_vtable shown;
    for (uint32_t i = 0; declared_representation(plugin, i, &shown); i++) {
        ADD(ROLE_OTHER, "Representation's ", shown, sync, shown.type);
        ADD(ROLE_OTHER, "Representation's ", shown, draw, shown.type);
    }
    for (const cadre_offer *offer = plugin->provides; offer && offer->interface; offer++) {
        const cadre_shared_vtable *publisher = callbacks_publisher(library, offer);
        if (publisher) {
            add_publisher(self, publisher, offer->interface);
        } else {
            add_interface(self, offer);
        }
    }
}
