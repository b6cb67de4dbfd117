// Decides which library a plugin's name stands for, and loads it.
//
// Merely opening a library runs its code, so nothing is opened in the folder of a game or a mod
// that lists no plugin of its own.
// A name that a game file gives is looked for in that file's folder, then in those of the games
// that it extends, and then among the installed plugins.
#pragma once

#include "files/game_files.h"

#include <kernel/registry.h>
#include <os/paths.h>

typedef struct cadre_plugin_loader {
    cadre_registry *registry;
    const cadre_game_files *files;
    bool private_copies;
    bool installed_only;
    /// Each game file's folder and its build/, the last file's first, and then the installed ones.
    cadre_path_list folders;
} cadre_plugin_loader;

/// Lists the folders, once the other members are set. Free the list even after a failure.
bool cadre_plugin_loader_start(cadre_plugin_loader *loader, const char *home, cadre_error *error);

/// A plugin as a game file gives it: a name stays a name, and a path becomes relative to the
/// current folder.
bool cadre_plugin_in_file(const cadre_plugin_loader *loader, uint32_t file, const char *written,
                          cadre_path *plugin, cadre_error *error);

/// Loads a plugin by name or path, or returns the one that is loaded. With `yields`, a loaded
/// plugin that calls itself the same stands in for it, as a mod's does for its base game's.
cadre_module *cadre_plugin_load(const cadre_plugin_loader *loader, const char *plugin, bool yields,
                                cadre_error *error);

/// The first loaded plugin that offers an interface, or null.
const cadre_module *cadre_plugin_loaded_provider(const cadre_plugin_loader *loader,
                                                 const char *interface);

/// Loads a provider of an interface if none is loaded. It is no failure if there is none to load.
bool cadre_plugin_load_provider(const cadre_plugin_loader *loader, const char *interface,
                                cadre_error *error);
