// The plugins that any game on this machine can load by name.
#pragma once

#include <cadre/plugin.h>

/// The descriptor is borrowed for the call.
typedef bool cli_plugin_visitor(void *user, const char *path, const cadre_plugin *plugin,
                                cadre_error *error);

/// Visits them in the order of the search, leaving out any that an earlier one of its name hides.
/// A library that cannot be loaded gets a warning.
bool cli_visit_installed_plugins(cli_plugin_visitor *visitor, void *user, cadre_error *error);
