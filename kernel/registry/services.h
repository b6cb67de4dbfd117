// The registry's insides, and the services that it lends to plugins as a cadre_host.
#pragma once

#include <kernel/registry.h>
#include <os/job_pool.h>
#include <os/lock.h>

#include "fields/arena.h"
#include "fields/map.h"

#define MAX_PLUGINS 256
#define MAX_CHOICES 64

typedef struct choice {
    const char *interface;
    const char *plugin;
} choice;

struct cadre_registry {
    cadre_module kernel; // Its `host` serves the kernel and the host.
    cadre_registry_options options;
    cadre_lock names_lock; // Guards the next two.
    map names;
    arena name_texts;
    cadre_job_pool *jobs;
    arena memory;
    cadre_module *modules[MAX_PLUGINS];
    choice choices[MAX_CHOICES];
    uint32_t module_count, choice_count, open_count;
};

/// Fills in `registry->kernel` from the options.
void services_init(cadre_registry *registry);

/// Opens a span on the profile for a call into a plugin, or with a null `span` closes it.
static inline void profile_span(const cadre_module *module, const char *span, const char *type) {
    const cadre_registry_options *options = &module->registry->options;
    if (options->profile) {
        options->profile(options->user, module->library.plugin.name, span, type);
    }
}
