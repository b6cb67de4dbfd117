// Reads what a plugin declares, whatever version of the headers it was built with.
#pragma once

#include <cadre/plugin.h>

// Each copies one entry of a list, and returns false past the end. Ask for them in order.

static inline bool declared_type(const cadre_plugin *plugin, uint32_t index,
                                 cadre_entity_vtable *type) {
    bool exists = plugin->entity_types && plugin->entity_types[index];
    if (exists) {
        cadre_read_sized(type, sizeof *type, plugin->entity_types[index]);
    }
    return exists;
}

static inline bool declared_representation(const cadre_plugin *plugin, uint32_t index,
                                           cadre_representation_vtable *representation) {
    bool exists = plugin->representations && plugin->representations[index];
    if (exists) {
        cadre_read_sized(representation, sizeof *representation, plugin->representations[index]);
    }
    return exists;
}

static inline bool declared_field(const cadre_layout *layout, uint32_t index, cadre_field *field) {
    bool exists = layout->fields && index < layout->field_count;
    if (exists) {
        const char *table = (const char *)layout->fields;
        cadre_read_sized(field, sizeof *field, table + (size_t)index * layout->fields->size);
    }
    return exists;
}

typedef struct slot_name {
    char text[96];
} slot_name;

/// What messages call a handler: "handler for combat.damage".
static inline slot_name handler_slot(const cadre_handler *handler) {
    slot_name name;
    snprintf(name.text, sizeof name.text, "handler for %s",
             handler->message->name ? handler->message->name : "?");
    return name;
}

/// Finds one of a plugin's types by its name.
static inline bool declared_type_named(const cadre_plugin *plugin, const char *name,
                                       cadre_entity_vtable *type) {
    for (uint32_t i = 0; declared_type(plugin, i, type); i++) {
        if (type->state.name && strcmp(type->state.name, name) == 0) {
            return true;
        }
    }
    return false;
}
