// Finds a plugin's library on disk. It opens none.
#pragma once

#include <game/installation.h>
#include <os/paths.h>

/// Whether a plugin is given by its path instead of its name.
bool cadre_plugin_is_path(const char *plugin);

/// Looks for NAME.so and libNAME.so. A folder and its build/, if that comes next, count as one
/// place, where the newest library wins. `older` is then one that lost, or else empty.
bool cadre_plugin_find(const cadre_path_list *folders, const char *name, cadre_path *path,
                       cadre_path *older);

/// The same with a message, for a name or for a path relative to the current folder.
bool cadre_plugin_locate(const cadre_path_list *folders, const char *plugin, cadre_path *path,
                         cadre_path *older, cadre_error *error);
