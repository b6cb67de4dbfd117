// Which plugins there are, who provides what, and the order in which they open and close.
#include "fields/declared.h"
#include "services.h"

#include <stdlib.h>

// The plugins that are waiting for their needs to open, innermost first.
typedef struct waiting {
    const cadre_module *module;
    const struct waiting *outer;
} waiting;

static const char *name_of(const cadre_module *module) {
    return module->library.plugin.name;
}

cadre_registry *cadre_registry_create(const cadre_registry_options *options, cadre_error *error) {
    cadre_registry *registry = calloc(1, sizeof *registry);
    if (!registry) {
        cadre_fail(error, "out of memory");
        return NULL;
    }
    registry->options = options ? *options : (cadre_registry_options){0};
    services_init(registry);
    registry->memory.host = registry->name_texts.host = &registry->kernel.host;
    registry->jobs = cadre_job_pool_start(registry->kernel.host.thread_count, error);
    if (!registry->jobs) {
        cadre_registry_destroy(registry);
        return NULL;
    }
    return registry;
}

void cadre_registry_destroy(cadre_registry *registry) {
    if (!registry) {
        return;
    }
    while (registry->module_count) {
        cadre_registry_unload(registry->modules[registry->module_count - 1]);
    }
    cadre_job_pool_stop(registry->jobs);
    cadre_free(&registry->kernel.host, registry->names.entries);
    arena_free(&registry->name_texts);
    arena_free(&registry->memory);
    free(registry);
}

const cadre_host *cadre_registry_host(const cadre_registry *registry) {
    return &registry->kernel.host;
}

cadre_module *cadre_registry_module(const cadre_registry *registry, uint32_t index) {
    return index < registry->module_count ? registry->modules[index] : NULL;
}

cadre_module *cadre_registry_named(const cadre_registry *registry, const char *plugin) {
    for (uint32_t i = 0; i < registry->module_count; i++) {
        if (strcmp(name_of(registry->modules[i]), plugin) == 0) {
            return registry->modules[i];
        }
    }
    return NULL;
}

// Interfaces

static bool names_interface(const char *name, const char *interface) {
    size_t length = strlen(name);
    return strncmp(name, interface, length) == 0 &&
           (!interface[length] || interface[length] == '/');
}

static const cadre_offer *offer_of(const cadre_plugin *plugin, const char *interface) {
    for (const cadre_offer *offer = plugin->provides; offer && offer->interface; offer++) {
        if (names_interface(interface, offer->interface)) {
            return offer;
        }
    }
    return NULL;
}

bool cadre_plugin_offers(const cadre_plugin *plugin, const char *interface) {
    return offer_of(plugin, interface) != NULL;
}

bool cadre_registry_choose(cadre_registry *registry, const char *interface, const char *plugin,
                           cadre_error *error) {
    uint32_t index = 0;
    while (index < registry->choice_count &&
           strcmp(registry->choices[index].interface, interface) != 0) {
        index++;
    }
    const cadre_host *host = &registry->kernel.host;
    choice made = {host->spell(host, host->intern(host, interface)),
                   host->spell(host, host->intern(host, plugin))};
    if (!made.interface || !made.plugin) {
        return cadre_fail(error, "out of memory");
    }
    if (index == MAX_CHOICES) {
        return cadre_fail(error, "cannot choose \"%s\" for \"%s\": the limit is %d choices", plugin,
                          interface, MAX_CHOICES);
    }
    registry->choices[index] = made;
    registry->choice_count += index == registry->choice_count;
    return true;
}

// Sets the provider, which may be null; false if the matter is in doubt.
static bool find_provider(const cadre_registry *registry, const char *interface,
                          cadre_module **provider, cadre_error *error) {
    *provider = NULL;
    for (uint32_t i = registry->choice_count; i-- > 0;) {
        const choice *made = &registry->choices[i];
        if (names_interface(made->interface, interface)) {
            cadre_module *chosen = cadre_registry_named(registry, made->plugin);
            *provider = chosen && offer_of(&chosen->library.plugin, interface) ? chosen : NULL;
            return *provider ||
                   cadre_fail(error, "plugin %s was chosen for %s, but %s", made->plugin, interface,
                              chosen ? "lacks it" : "is not loaded");
        }
    }
    for (uint32_t i = 0; i < registry->module_count; i++) {
        cadre_module *module = registry->modules[i];
        if (offer_of(&module->library.plugin, interface)) {
            if (*provider) {
                return cadre_fail(error, "plugins %s and %s both provide %s: choose one",
                                  name_of(*provider), name_of(module), interface);
            }
            *provider = module;
        }
    }
    return true;
}

typedef struct interface_head {
    uint32_t size;
    void *self;
} interface_head;

bool cadre_module_find(const cadre_module *module, const char *interface, void *table,
                       uint32_t size) {
    const cadre_offer *offer =
        module && module->open ? offer_of(&module->library.plugin, interface) : NULL;
    memset(table, 0, size);
    if (offer) {
        interface_head head;
        memcpy(&head, offer->table, sizeof head);
        cadre_read_sized(table, size, offer->table);
        head = (interface_head){head.size < size ? head.size : size, module->context};
        memcpy(table, &head, sizeof head);
    }
    return offer != NULL;
}

cadre_module *cadre_registry_find(const cadre_registry *registry, const char *interface,
                                  void *table, uint32_t size) {
    cadre_module *provider;
    cadre_error ignored;
    provider = find_provider(registry, interface, &provider, &ignored) ? provider : NULL;
    return cadre_module_find(provider, interface, table, size) ? provider : NULL;
}

// Loading

static bool check_descriptor(const cadre_plugin *plugin, cadre_error *error) {
    uint32_t settings_size = plugin->settings ? plugin->settings->size : 0;
    if (settings_size > plugin->context_size) {
        return cadre_fail(error, "its settings do not fit in its context_size");
    }
    for (const cadre_need *need = plugin->needs; need && need->interface; need++) {
        if (need->size < sizeof(interface_head) || need->offset < settings_size ||
            (uint64_t)need->offset + need->size > plugin->context_size) {
            return cadre_fail(error,
                              "the table for %s is not within its context_size, after its "
                              "settings",
                              need->interface);
        }
    }
    for (const cadre_offer *offer = plugin->provides; offer && offer->interface; offer++) {
        const interface_head *head = offer->table;
        if (!head || head->size < sizeof *head) {
            return cadre_fail(error, "its table for %s does not set its size", offer->interface);
        }
    }
    return true;
}

// Gives a module the context and settings that its library asks for.
static bool prepare(cadre_module *module, cadre_error *error) {
    const cadre_plugin *plugin = &module->library.plugin;
    cadre_registry *registry = module->registry;
    module->context = NULL;
    module->settings = NULL;
    if (!check_descriptor(plugin, error)) {
        return false;
    }
    if (plugin->settings) {
        module->settings = layout_declare(&registry->memory, plugin->settings, NULL, error);
        if (!module->settings) {
            return cadre_fail(error, "settings: %s", error->message);
        }
    }
    module->context = cadre_allocate(&registry->kernel.host, 1, plugin->context_size);
    if (!module->context) {
        return cadre_fail(error, "out of memory");
    }
    return !module->settings ||
           cadre_layout_initialise(&module->host, module->settings, module->context, error);
}

static cadre_module *add(cadre_registry *registry, const cadre_library *library, const char *path,
                         cadre_error *error) {
    const cadre_host *host = &registry->kernel.host;
    const cadre_module *twin = cadre_registry_named(registry, library->plugin.name);
    cadre_module added = {*host, registry, *library,
                          .path = arena_copy_text(&registry->memory, path)};
    cadre_module *module = NULL;
    if (twin) {
        cadre_fail(error, "a plugin named %s is already loaded, from %s", name_of(twin),
                   twin->path ? twin->path : "the host");
    } else if (registry->module_count == MAX_PLUGINS) {
        cadre_fail(error, "more plugins than the limit of %d", MAX_PLUGINS);
    } else if (prepare(&added, error)) {
        module = path && !added.path ? NULL : cadre_allocate(host, 1, sizeof *module);
        if (!module) {
            cadre_fail(error, "out of memory");
        }
    }
    if (!module) {
        cadre_free(host, added.context);
        cadre_fail(error, "%s: %s", path ? path : library->plugin.name, error->message);
        return NULL;
    }
    *module = added;
    return registry->modules[registry->module_count++] = module;
}

cadre_module *cadre_registry_add(cadre_registry *registry, const cadre_plugin *plugin,
                                 cadre_error *error) {
    return add(registry, &(cadre_library){.plugin = *plugin, .object.copy = -1}, NULL, error);
}

cadre_module *cadre_registry_load(cadre_registry *registry, const char *path, cadre_error *error) {
    cadre_library library;
    if (!cadre_library_open(&library, path, registry->options.private_copies, error)) {
        return NULL;
    }
    cadre_module *module = add(registry, &library, path, error);
    if (!module) {
        cadre_library_close(&library);
    }
    return module;
}

void cadre_registry_unload(cadre_module *module) {
    cadre_registry *registry = module->registry;
    cadre_registry_close(module);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < registry->module_count; i++) {
        if (registry->modules[i] != module) {
            registry->modules[kept++] = registry->modules[i];
        }
    }
    registry->module_count = kept;
    cadre_library_close(&module->library);
    cadre_free(&registry->kernel.host, module->context);
    cadre_free(&registry->kernel.host, module);
}

bool cadre_registry_exchange(cadre_module *module, cadre_library *library, cadre_error *error) {
    const cadre_host *host = &module->registry->kernel.host;
    if (strcmp(library->plugin.name, name_of(module)) != 0) {
        return cadre_fail(error, "the plugin was named %s, and is now named %s", name_of(module),
                          library->plugin.name);
    }
    cadre_module next = {*host, module->registry, *library, .path = module->path};
    if (!prepare(&next, error)) {
        cadre_free(host, next.context);
        return false;
    }
    cadre_registry_close(module);
    if (module->settings && next.settings) {
        cadre_layout_convert(module->settings, module->context, next.settings, next.context);
    }
    cadre_free(host, module->context);
    *library = module->library;
    *module = next;
    return true;
}

// Opening and closing

static void call_close(cadre_module *module) {
    const cadre_plugin *plugin = &module->library.plugin;
    if (plugin->close) {
        plugin->close(module->context);
    }
    uint32_t kept = module->settings ? module->settings->size : 0;
    memset((char *)module->context + kept, 0, plugin->context_size - kept);
    module->open = false;
}

static bool holds_interface_of(const cadre_module *user, const cadre_module *provider) {
    for (const cadre_need *need = user->library.plugin.needs; need && need->interface; need++) {
        const interface_head *head = (const void *)((const char *)user->context + need->offset);
        if (head->self == provider->context) {
            return true;
        }
    }
    return false;
}

void cadre_registry_close(cadre_module *module) {
    if (!module->open) {
        return;
    }
    for (uint32_t i = module->registry->module_count; i-- > 0;) {
        cadre_module *user = module->registry->modules[i];
        if (user->open && holds_interface_of(user, module)) {
            cadre_registry_close(user);
        }
    }
    call_close(module);
}

static bool refuse_cycle(const cadre_module *module, const waiting *chain, cadre_error *error) {
    const waiting *link = chain;
    while (link && link->module != module) {
        link = link->outer;
    }
    if (!link) {
        return true;
    }
    cadre_fail(error, "%s", name_of(module));
    for (; chain != link->outer; chain = chain->outer) {
        cadre_fail(error, "%s needs %s", name_of(chain->module), error->message);
    }
    return cadre_fail(error, "plugins need each other in a circle: %s", error->message);
}

static bool check_need(const cadre_module *module, const cadre_need *need,
                       const cadre_module *provider, cadre_error *error) {
    if (provider) {
        // Our headers call every slot of our own interfaces without a test.
        const interface_head *head = offer_of(&provider->library.plugin, need->interface)->table;
        return head->size >= need->size || strncmp(need->interface, "cadre.", 6) != 0 ||
               cadre_fail(error,
                          "plugin %s needs %s as of ABI 1.%d, but plugin %s provides it as of 1.%d",
                          name_of(module), need->interface, module->library.plugin.abi_minor,
                          name_of(provider), provider->library.plugin.abi_minor);
    }
    char unversioned[256];
    snprintf(unversioned, sizeof unversioned, "%.*s", (int)strcspn(need->interface, "/"),
             need->interface);
    for (uint32_t i = 0; !need->optional && i < module->registry->module_count; i++) {
        const cadre_module *other = module->registry->modules[i];
        const cadre_offer *offer = offer_of(&other->library.plugin, unversioned);
        if (offer) {
            return cadre_fail(error, "plugin %s needs %s, but plugin %s provides %s",
                              name_of(module), need->interface, name_of(other), offer->interface);
        }
    }
    return need->optional ||
           cadre_fail(error, "plugin %s needs %s, which no loaded plugin provides", name_of(module),
                      need->interface);
}

static bool open_module(cadre_module *module, const waiting *outer, cadre_error *error) {
    if (module->open || !refuse_cycle(module, outer, error)) {
        return module->open;
    }
    const cadre_plugin *plugin = &module->library.plugin;
    for (const cadre_need *need = plugin->needs; need && need->interface; need++) {
        cadre_module *provider;
        if (!find_provider(module->registry, need->interface, &provider, error)) {
            return false;
        }
        if (!check_need(module, need, provider, error)) {
            return false;
        }
        if (provider && !open_module(provider, &(waiting){module, outer}, error)) {
            return false;
        }
        void *table = (char *)module->context + need->offset;
        cadre_module_find(provider, need->interface, table, need->size);
    }
    cadre_error reason = {"it gave no reason"};
    module->open = !plugin->open || plugin->open(module->context, &module->host, &reason);
    module->open_number = ++module->registry->open_count;
    if (!module->open) {
        call_close(module);
        cadre_fail(error, "plugin %s: %.*s", plugin->name, (int)sizeof reason, reason.message);
    }
    return module->open;
}

bool cadre_registry_open(cadre_registry *registry, cadre_error *error) {
    for (uint32_t i = 0; i < registry->module_count; i++) {
        cadre_module *module = registry->modules[i];
        const cadre_offer *offer = module->library.plugin.provides;
        for (cadre_module *provider; offer && offer->interface; offer++) {
            if (!find_provider(registry, offer->interface, &provider, error)) {
                return false;
            }
        }
        if (!open_module(module, NULL, error)) {
            return false;
        }
    }
    return true;
}
