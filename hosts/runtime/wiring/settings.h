// What game files say to plugins: `settings`, and the `bindings` of their actions.
#pragma once

#include "name_checks.h"
#include "plugin_loader.h"

/// Writes the game files' settings into a plugin that is not open, and loads the files they name.
bool cadre_settings_apply(cadre_name_checker *checker, cadre_module *module, cadre_error *error);

/// Checks that `settings` and `bindings` name plugins, prefabs and actions that exist.
bool cadre_settings_check(cadre_name_checker *checker, const cadre_plugin_loader *loader,
                          const cadre_definitions *definitions, cadre_error *error);

/// As cadre_game_binding.
const char *cadre_settings_binding(const cadre_game_files *files, const cadre_world *world,
                                   const char *action);
