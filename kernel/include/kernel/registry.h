// The registry: a set of plugins, opened in the order of their needs, and the interfaces between
// them. It serves one world at a time, and outlives it, so a window survives a reload.
#pragma once

#include <kernel/library.h>

typedef struct cadre_registry cadre_registry;

/// Every member is optional.
typedef struct cadre_registry_options {
    uint32_t threads; ///< 0 for one per processor.
    bool scalar;
    bool private_copies; ///< See cadre_library_open.
    void *user;
    /// `plugin` is null for the kernel itself, in all three. May be called on any thread.
    void (*log)(void *user, const char *plugin, uint32_t severity, const char *text);
    void *(*reallocate)(void *user, const char *plugin, void *block, uint64_t size);
    /// Opens a span, or with a null `span` closes the last one. The kernel opens one around each
    /// call of an entity type: `span` is then "think", "update" and so on, and `type` is not null.
    void (*profile)(void *user, const char *plugin, const char *span, const char *type);
    bool (*progress)(void *user, const char *work, float done); ///< See cadre_host.
} cadre_registry_options;

/// A plugin in a registry. Hosts read it, and write only to the settings in `context`.
typedef struct cadre_module {
    cadre_host host; ///< First, so that a host function finds its caller.
    cadre_registry *registry;
    cadre_library library;
    const char *path;             ///< Null for one that the host built in.
    const cadre_layout *settings; ///< The kernel's checked copy, or null.
    void *context;
    bool open;
    uint32_t open_number; ///< Greater than those of the plugins that it needs.
} cadre_module;

cadre_registry *cadre_registry_create(const cadre_registry_options *options, cadre_error *error);

/// Closes the plugins in reverse order and unloads them. Destroy its world first.
void cadre_registry_destroy(cadre_registry *registry);

/// The allocator, names and job pool, for the host's own use.
const cadre_host *cadre_registry_host(const cadre_registry *registry);

/// Loads a library without opening it. On failure nothing is registered.
cadre_module *cadre_registry_load(cadre_registry *registry, const char *path, cadre_error *error);

/// Adds a plugin that is part of the host, which fills in its context before it is opened.
cadre_module *cadre_registry_add(cadre_registry *registry, const cadre_plugin *plugin,
                                 cadre_error *error);

/// In the order of loading; null past the end.
cadre_module *cadre_registry_module(const cadre_registry *registry, uint32_t index);
cadre_module *cadre_registry_named(const cadre_registry *registry, const char *plugin);

/// Whether it offers an interface, named with or without its "/major".
bool cadre_plugin_offers(const cadre_plugin *plugin, const char *interface);

/// Settles which plugin provides an interface, named with or without its "/major". Without a choice
/// two providers are an error.
bool cadre_registry_choose(cadre_registry *registry, const char *interface, const char *plugin,
                           cadre_error *error);

/// Opens every plugin that is not open, each after those that it needs.
bool cadre_registry_open(cadre_registry *registry, cadre_error *error);

/// Closes a plugin, after all that need it. cadre_registry_open opens them again, with their
/// settings kept. There must be no world, unless it uses none of them.
void cadre_registry_close(cadre_module *module);

/// Closes a plugin in the same way, and removes it.
void cadre_registry_unload(cadre_module *module);

/// Closes a plugin in the same way, and exchanges its library for another build of it, carrying
/// its settings over by name. `library` then holds the old one: close it, or exchange it back.
bool cadre_registry_exchange(cadre_module *module, cadre_library *library, cadre_error *error);

/// Copies an interface from its open provider into `table`, and returns the provider; or zeroes the
/// table and returns null.
cadre_module *cadre_registry_find(const cadre_registry *registry, const char *interface,
                                  void *table, uint32_t size);

/// The same, from one plugin.
bool cadre_module_find(const cadre_module *module, const char *interface, void *table,
                       uint32_t size);
