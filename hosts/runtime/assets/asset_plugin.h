// The built-in plugin that provides an asset store as CADRE_ASSETS. The store is open while the
// plugin is. An asset that no game file names is found and loaded when a plugin first asks for it.
#pragma once

#include "asset_store.h"
#include "file_index.h"

#include <cadre/assets.h>
#include <os/lock.h>

typedef struct cadre_asset_plugin {
    cadre_asset_store store;
    cadre_file_index files;
    cadre_lock lock; ///< Held while a plugin's call adds to either.
} cadre_asset_plugin;

/// Adds it to the registry. `folders` is kept. Null on failure.
cadre_asset_plugin *cadre_asset_plugin_create(cadre_registry *registry,
                                              const cadre_path_list *folders, cadre_error *error);

/// Closes it first, with the plugins that need it, so the registry must still exist. Null is
/// ignored.
void cadre_asset_plugin_destroy(cadre_asset_plugin *plugin);

/// Call it before cadre_registry_open, since closing a plugin zeroes its context.
void cadre_asset_plugin_fill_context(cadre_asset_plugin *plugin);

/// Has the folders read again for the next unknown asset, since files may have come.
void cadre_asset_plugin_forget_folders(cadre_asset_plugin *plugin);
