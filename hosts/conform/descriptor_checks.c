// What can be told of any plugin without running it: from its file and its descriptor.
#include "declarations.h"
#include "symbols.h"

#include <cadre/ai.h>
#include <cadre/animation.h>
#include <cadre/assets.h>
#include <cadre/audio.h>
#include <cadre/collision.h>
#include <cadre/navigation.h>
#include <cadre/platform.h>
#include <cadre/spatial.h>
#include <cadre/stage.h>
#include <cadre/view.h>

typedef struct slot {
    const char *name;
    size_t offset;
} slot;

/// One of the engine's own interfaces, and the slots that its users call without looking.
typedef struct known_interface {
    const char *name;
    size_t size;
    const slot *required;
} known_interface;

// clang-format off
#define SLOT(member) {#member, offsetof(TABLE, member)}
#define SLOTS(...) {__VA_ARGS__, {NULL, 0}}

#define TABLE cadre_spatial
static const slot spatial_slots[] = SLOTS(SLOT(create), SLOT(destroy), SLOT(place), SLOT(remove),
    SLOT(refresh), SLOT(query_box), SLOT(query_planes), SLOT(query_ray));
#undef TABLE
#define TABLE cadre_renderer
static const slot renderer_slots[] = SLOTS(SLOT(start), SLOT(stop), SLOT(describe),
    SLOT(create_mesh), SLOT(create_texture), SLOT(create_material), SLOT(destroy_mesh),
    SLOT(destroy_texture), SLOT(destroy_material), SLOT(draw));
#undef TABLE
#define TABLE cadre_animation
static const slot animation_slots[] = SLOTS(SLOT(rig), SLOT(find_clip), SLOT(find_node),
    SLOT(sample), SLOT(sample_node), SLOT(bounds));
#undef TABLE
#define TABLE cadre_audio
static const slot audio_slots[] = SLOTS(SLOT(load), SLOT(play), SLOT(loop));
#undef TABLE
#define TABLE cadre_collision
static const slot collision_slots[] = SLOTS(SLOT(cast_ray), SLOT(test_sight), SLOT(sweep),
    SLOT(overlap), SLOT(move), SLOT(cast_ray_level), SLOT(sweep_level), SLOT(solid_level));
#undef TABLE
#define TABLE cadre_model_reader
static const slot model_reader_slots[] = SLOTS(SLOT(read), SLOT(release));
#undef TABLE
#define TABLE cadre_navigation
static const slot navigation_slots[] = SLOTS(SLOT(find_path), SLOT(walk), SLOT(nearest),
    SLOT(region), SLOT(random_point), SLOT(random_point_near), SLOT(spread_points), SLOT(polygon),
    SLOT(prepare), SLOT(bake));
#undef TABLE
#define TABLE cadre_platform
static const slot platform_slots[] = SLOTS(SLOT(open_window), SLOT(close_window),
    SLOT(describe_window), SLOT(next_event), SLOT(capture_mouse), SLOT(set_fullscreen));
#undef TABLE
#define TABLE cadre_stage
static const slot stage_slots[] = SLOTS(SLOT(add_presenter), SLOT(begin), SLOT(add), SLOT(snap),
    SLOT(sync), SLOT(event), SLOT(remove), SLOT(end), SLOT(clear));
#undef TABLE
#define TABLE cadre_view
static const slot view_slots[] = SLOTS(SLOT(use_renderer), SLOT(compose), SLOT(drawn_count),
    SLOT(drawn_entity), SLOT(describe_drawn), SLOT(count), SLOT(release));
#undef TABLE
// clang-format on

static const known_interface known_interfaces[] = {
    {CADRE_AI, sizeof(cadre_ai), NULL},
    {CADRE_ANIMATION, sizeof(cadre_animation), animation_slots},
    {CADRE_AUDIO, sizeof(cadre_audio), audio_slots},
    {CADRE_COLLISION, sizeof(cadre_collision), collision_slots},
    {CADRE_MODEL_READER, sizeof(cadre_model_reader), model_reader_slots},
    {CADRE_NAVIGATION, sizeof(cadre_navigation), navigation_slots},
    {CADRE_PLATFORM, sizeof(cadre_platform), platform_slots},
    {CADRE_RENDERER, sizeof(cadre_renderer), renderer_slots},
    {CADRE_SPATIAL, sizeof(cadre_spatial), spatial_slots},
    {CADRE_STAGE, sizeof(cadre_stage), stage_slots},
    {CADRE_VIEW, sizeof(cadre_view), view_slots},
};

/// All zero for a stranger's.
static known_interface interface_named(const char *name) {
    for (uint32_t i = 0; i < CADRE_COUNT(known_interfaces); i++) {
        if (strcmp(known_interfaces[i].name, name) == 0) {
            return known_interfaces[i];
        }
    }
    return (known_interface){0};
}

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
    uint32_t size = offer->table ? *(const uint32_t *)offer->table : 0;
    const slot *required = interface_named(offer->interface).required;
    for (; required && required->name; required++) {
        void (*function)(void) = NULL;
        if (offer->table && required->offset + sizeof function <= size) {
            memcpy(&function, (const char *)offer->table + required->offset, sizeof function);
        }
        if (!function) {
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
