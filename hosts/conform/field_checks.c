// What can be told of state without running anything: from its field tables.
#include "callbacks.h"
#include "declarations.h"

#include <game/world.h>

static void check_enumerators(const cadre_layout *layout, const cadre_field *field) {
    for (const cadre_enumerator *named = field->enumerators; named && named->name; named++) {
        for (const cadre_enumerator *earlier = field->enumerators; earlier < named; earlier++) {
            if (strcmp(earlier->name, named->name) == 0) {
                conform_fail("%s.%s has the enumerator %s twice", layout->name, field->name,
                             named->name);
            }
        }
    }
}

/// Finds what the kernel accepts, but would go wrong in a game file or a save.
static void check_meanings(const cadre_layout *layout) {
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const cadre_field *field = &layout->fields[i];
        if (!(field->min <= field->max)) {
            conform_fail("%s.%s can hold nothing: its min is %g and its max %g", layout->name,
                         field->name, field->min, field->max);
        }
        if (field->refers_to && field->kind != CADRE_KIND_NAME) {
            conform_fail("%s.%s has a refers_to, but is no cadre_name", layout->name, field->name);
        }
        if (field->renamed_from && cadre_layout_field(layout, field->renamed_from)) {
            conform_fail("%s.%s is renamed from %s, which is still a field", layout->name,
                         field->name, field->renamed_from);
        }
        check_enumerators(layout, field);
        if (field->layout) {
            check_meanings(field->layout);
        }
    }
}

/// Stands in for the publisher of each shared field that a type has, and adds a type for each
/// struct that the plugin publishes.
typedef struct stand_ins {
    const cadre_entity_vtable **types;
    cadre_entity_vtable published[MOST_OFFERS];
    char published_names[MOST_OFFERS][128];
    cadre_shared_vtable publishers[MOST_OFFERS];
    cadre_offer offers[MOST_OFFERS + 1];
    uint32_t offer_count;
} stand_ins;

static void add_publishers(stand_ins *self, const cadre_layout *state) {
    cadre_field field;
    for (uint32_t i = 0; declared_field(state, i, &field); i++) {
        const cadre_offer *offer = self->offers;
        while (field.shared && offer->interface && strcmp(offer->interface, field.shared) != 0) {
            offer++;
        }
        if (field.shared && !offer->interface && self->offer_count < MOST_OFFERS) {
            cadre_shared_vtable *table = &self->publishers[self->offer_count];
            *table = (cadre_shared_vtable){sizeof *table, .field = field.layout};
            self->offers[self->offer_count++] = (cadre_offer){field.shared, table};
        }
    }
}

static void make_stand_ins(stand_ins *self, const cadre_library *library) {
    const cadre_plugin *plugin = &library->plugin;
    uint32_t count = 0;
    for (cadre_entity_vtable type; declared_type(plugin, count, &type); count++) {
        add_publishers(self, &type.state);
    }
    self->types = conform_allocate(count + MOST_OFFERS + 1, sizeof *self->types);
    for (uint32_t i = 0; i < count; i++) {
        self->types[i] = plugin->entity_types[i];
    }
    for (uint32_t i = 0; i < MOST_OFFERS && plugin->provides && plugin->provides[i].interface;
         i++) {
        const cadre_shared_vtable *table = callbacks_publisher(library, &plugin->provides[i]);
        if (table) {
            self->published[i] =
                (cadre_entity_vtable){sizeof **self->types, .state = *table->field};
            snprintf(self->published_names[i], sizeof *self->published_names, "shared field %s",
                     plugin->provides[i].interface);
            self->published[i].state.name = self->published_names[i];
            self->types[count++] = &self->published[i];
        }
    }
}

/// The kernel judges the tables, in a world where nothing of the plugin's is ever called.
static void check_fields(const conform_trial *trial) {
    cadre_library library = conform_load(trial);
    const cadre_plugin *plugin = &library.plugin;
    stand_ins *made = conform_allocate(1, sizeof *made);
    make_stand_ins(made, &library);
    cadre_plugin tables = {CADRE_PLUGIN_HEAD(plugin->name, plugin->version),
                           .provides = made->offers,
                           .entity_types = made->types,
                           .actions = plugin->actions,
                           .commands = plugin->commands,
                           .tables = plugin->tables};
    cadre_error error;
    cadre_registry *registry =
        cadre_registry_create(&(cadre_registry_options){.threads = 1}, &error);
    conform_require(registry && cadre_registry_add(registry, &tables, &error) &&
                        cadre_registry_open(registry, &error),
                    &error);
    cadre_world *world = cadre_world_open(registry, &(cadre_world_header){0}, &error);
    conform_require(world, &error);
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_world_table(world, i)); i++) {
        check_meanings(table->columns[table->column_count - 1].layout);
    }
    for (uint32_t i = 0; cadre_world_command(world, i); i++) {
        check_meanings(cadre_world_command(world, i));
    }
}

const conform_check field_checks[] = {
    {"entity.fields", "A field table describes the whole of its struct, and makes sense.",
     "Declare every member once, with the macro for its shape; docs/plugins.md lists them.",
     ASPECT_ENTITIES, CADRE_NAMES("plugin.slots"), .run = check_fields},
    {0},
};
