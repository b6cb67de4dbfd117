// What can be told of any plugin without running it: from its file and its descriptor.
#include "declarations.h"
#include "interfaces.h"
#include "symbols.h"

#include <cadre/spatial.h>
#include <cadre/tables.h>

// Versions

static void check_interface_name(const char *verb, const char *name) {
    const char *slash = strrchr(name, '/');
    if (!slash || slash == name || !slash[1] || slash[1 + strspn(slash + 1, "0123456789")]) {
        conform_fail("it %s \"%s\", which does not end with a major version", verb, name);
    }
}

static void check_versions(const conform_trial *trial) {
    cadre_plugin plugin = conform_load(trial).plugin;
    if (!*plugin.version) {
        conform_fail("its version is empty");
    }
    for (const cadre_offer *offer = plugin.provides; offer && offer->interface; offer++) {
        check_interface_name("provides", offer->interface);
    }
    for (const cadre_need *need = plugin.needs; need && need->interface; need++) {
        check_interface_name("needs", need->interface);
    }
}

// Sizes

/// `ours` is the size in this host's headers, or 0 if they do not have the struct.
static void check_size(const char *what, uint32_t size, size_t least, size_t ours) {
    if (size < least) {
        conform_fail("%s has the size %u, and cannot be below %zu", what, size, least);
    }
    if (size % sizeof(void *)) {
        conform_fail("%s has the size %u, which cuts a member in two", what, size);
    }
    if (ours && size > ours) {
        conform_fail("%s has the size %u, but only %zu bytes in ABI %d.%d", what, size, ours,
                     CADRE_ABI_MAJOR, CADRE_ABI_MINOR);
    }
}

static void check_field_sizes(const cadre_layout *layout) {
    cadre_field field;
    for (uint32_t i = 0; layout && declared_field(layout, i, &field); i++) {
        cadre_error what;
        cadre_fail(&what, "field %u of %s", i, layout->name ? layout->name : "a layout");
        check_size(what.message, field.size, offsetof(cadre_field, enumerators), sizeof field);
    }
}

static void check_sizes(const conform_trial *trial) {
    cadre_plugin plugin = conform_load(trial).plugin;
    cadre_error what;
    check_size("its descriptor", plugin.size, offsetof(cadre_plugin, context_size), sizeof plugin);
    check_field_sizes(plugin.settings);
    cadre_entity_vtable type;
    for (uint32_t i = 0; declared_type(&plugin, i, &type); i++) {
        cadre_fail(&what, "entity_types[%u]", i);
        check_size(what.message, type.size, offsetof(cadre_entity_vtable, doc), sizeof type);
        check_field_sizes(&type.state);
    }
    cadre_representation_vtable shown;
    for (uint32_t i = 0; declared_representation(&plugin, i, &shown); i++) {
        cadre_fail(&what, "representations[%u]", i);
        check_size(what.message, shown.size, offsetof(cadre_representation_vtable, state_size),
                   sizeof shown);
    }
    for (uint32_t i = 0; plugin.tables && plugin.tables[i]; i++) {
        cadre_fail(&what, "tables[%u]", i);
        check_size(what.message, plugin.tables[i]->size, offsetof(cadre_table_desc, doc),
                   sizeof(cadre_table_desc));
        check_field_sizes(&plugin.tables[i]->row);
    }
    for (uint32_t i = 0; plugin.presenters && plugin.presenters[i]; i++) {
        cadre_fail(&what, "presenters[%u]", i);
        check_size(what.message, plugin.presenters[i]->size, offsetof(cadre_presenter_vtable, sync),
                   sizeof(cadre_presenter_vtable));
    }
    for (const cadre_offer *offer = plugin.provides; offer && offer->interface; offer++) {
        cadre_fail(&what, "its table for %s", offer->interface);
        check_size(what.message, offer->table ? *(const uint32_t *)offer->table : 0,
                   offsetof(cadre_spatial, create), interface_named(offer->interface).size);
    }
}

// Slots

static void check_offered_slots(const cadre_offer *offer) {
    const interface_slot *required = interface_named(offer->interface).required;
    for (; required && required->name; required++) {
        if (!interface_function(offer, required)) {
            conform_fail("its table for %s has no `%s`", offer->interface, required->name);
        }
    }
}

static void check_slots(const conform_trial *trial) {
    cadre_plugin plugin = conform_load(trial).plugin;
    for (const cadre_offer *offer = plugin.provides; offer && offer->interface; offer++) {
        check_offered_slots(offer);
    }
    cadre_entity_vtable type;
    for (uint32_t i = 0; declared_type(&plugin, i, &type); i++) {
        if (!type.state.name) {
            conform_fail("entity_types[%u] has no name", i);
        }
        for (uint32_t k = 0; type.handlers && type.handlers[k].message; k++) {
            if (!type.handlers[k].handle) {
                conform_fail("handlers[%u] of %s has no `handle`", k, type.state.name);
            }
        }
    }
    cadre_representation_vtable shown;
    for (uint32_t i = 0; declared_representation(&plugin, i, &shown); i++) {
        if (!shown.type) {
            conform_fail("representations[%u] has no `type`", i);
        }
    }
}

// Exports

/// Names that begin with an underscore are the linker's or the compiler's, except for C++'s.
static bool is_stray_export(const char *name) {
    return strcmp(name, CADRE_PLUGIN_SYMBOL) != 0 && (name[0] != '_' || name[1] == 'Z');
}

static void check_exports(const conform_trial *trial) {
    cadre_error names;
    if (symbols_find(trial, CADRE_SYMBOLS_EXPORTED, is_stray_export, &names)) {
        conform_fail("it also exports %s", names.message);
    }
}

const conform_check descriptor_checks[] = {
    {"plugin.loads",
     "A plugin is a whole shared library that exports a descriptor for the host's ABI or an "
     "earlier one.",
     "Define the descriptor with CADRE_PLUGIN, compile against this host's headers with -shared "
     "-fPIC, and link with every library that the plugin calls.",
     .run = conform_identify},
    {"plugin.versions", "A plugin has a version, and so has each interface that it names.",
     "Give CADRE_PLUGIN a version such as \"1.0.0\", and name interfaces as \"vendor.thing/1\".",
     .run = check_versions},
    {"plugin.sizes", "Every table that can grow begins with its own size.",
     "Set `.size = sizeof table`, or use CADRE_PLUGIN, CADRE_ENTITY_TYPE and CADRE_FIELD.",
     .run = check_sizes},
    {"plugin.slots", "A table fills every slot that its header does not call optional.",
     "Fill the slot, if only with a function that does nothing.",
     .builds_on = CADRE_NAMES("plugin.sizes"), .run = check_slots},
    {"plugin.exports", "A plugin exports its descriptor and nothing else.",
     "Make the others static, or compile with -fvisibility=hidden. An exported name may be bound "
     "to another library's, which changes what the plugin calls.",
     .run = check_exports},
    {0},
};
