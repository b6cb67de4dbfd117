// A plugin: a shared library that exports one descriptor. This is the only header that a plugin of
// entity types needs.
//
// Whatever a plugin keeps between calls lives in its context, never in a static: a process may hold
// many worlds. The kernel allocates the context and fills in the interfaces that it needs:
//
//     typedef struct { cadre_collision collision; } context;
//     CADRE_PLUGIN("rifle", "1.0.0", .context_size = sizeof(context),
//                  .needs = CADRE_NEEDS(CADRE_NEED(context, collision, CADRE_COLLISION)))
//
// An interface is a table named "vendor.thing/major" that begins with `uint32_t size; void *self;`.
// Each user gets its own copy, in which `self` is the provider's context and any slot that the
// provider is too old to have is null. Of a "cadre." interface, such a provider is refused.
#pragma once

#include <cadre/host.h>
#include <cadre/representation.h>
#include <cadre/world.h>

typedef struct cadre_offer {
    const char *interface;
    const void *table;
} cadre_offer;

typedef struct cadre_need {
    const char *interface;
    uint32_t offset; ///< Of the table in the context.
    uint32_t size;
    bool optional; ///< If nothing provides it, the table stays zero.
} cadre_need;

/// Lists end with a null entry, and everything after `version` is optional.
typedef struct cadre_plugin {
    uint16_t abi_major, abi_minor;
    uint32_t size;
    const char *name;
    const char *version;

    uint32_t context_size;
    const cadre_need *needs; ///< Their providers open before this plugin and close after it.
    const cadre_offer *provides;

    /// Options that a game file may set. Their struct is the first member of the context.
    const cadre_layout *settings;

    /// Gets the context zeroed but for settings and needs. If it fails, `close` is still called.
    /// [the tick's thread]
    bool (*open)(void *self, const cadre_host *host, cadre_error *error);

    /// [the tick's thread]
    void (*close)(void *self);

    /// The world has jumped to another state: drop whatever was derived from the old one.
    /// [the tick's thread]
    void (*restored)(void *self);

    const cadre_entity_vtable *const *entity_types;
    const cadre_action *actions;
    const cadre_layout *const *commands;
    const cadre_representation_vtable *const *representations;
    const cadre_presenter_vtable *const *presenters;
    const struct cadre_table_desc *const *tables; ///< See <cadre/tables.h>.

    /// Work that belongs to no entity, at a `place` in the tick: see <cadre/shared.h>.
    /// [update phase; the tick's thread]
    void (*step)(const cadre_tick *tick);
    int32_t place;

    /// Brings what is derived from the state up to date, after each commit, restore and load. The
    /// plugins that it needs have done so already. False if there is no memory for that.
    /// [read phase; the tick's thread]
    bool (*refresh)(const cadre_tick *tick);
} cadre_plugin;

#define CADRE_PLUGIN_SYMBOL "cadre_plugin_entry"

#ifdef __cplusplus
#define CADRE_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define CADRE_EXPORT __attribute__((visibility("default")))
#endif

// clang-format off
#define CADRE_PLUGIN_HEAD(plugin_name, plugin_version) \
    .abi_major = CADRE_ABI_MAJOR, .abi_minor = CADRE_ABI_MINOR, .size = sizeof(cadre_plugin), \
    .name = (plugin_name), .version = (plugin_version)

/// Takes the name, the version, and then any of cadre_plugin's other members.
#define CADRE_PLUGIN(plugin_name, ...) \
    CADRE_EXPORT const cadre_plugin cadre_plugin_entry = { \
        .abi_major = CADRE_ABI_MAJOR, .abi_minor = CADRE_ABI_MINOR, .size = sizeof(cadre_plugin), \
        .name = (plugin_name), .version = __VA_ARGS__};

#define CADRE_PROVIDES(...) ((const cadre_offer[]){__VA_ARGS__, {NULL, NULL}})
#define CADRE_NEEDS(...) ((const cadre_need[]){__VA_ARGS__, {NULL, 0, 0, false}})
#define CADRE_NEED(context, member, interface) \
    {interface, offsetof(context, member), sizeof(CADRE_MEMBER_(context, member)), false}
#define CADRE_WANT(context, member, interface) \
    {interface, offsetof(context, member), sizeof(CADRE_MEMBER_(context, member)), true}
// clang-format on
