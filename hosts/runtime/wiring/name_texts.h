// Finds the texts of names that were made with cadre_name_of, which only hashes them.
#pragma once

#include <game/game.h>

/// Interns the string literals of each plugin of the simulation. Each is searched only once.
void cadre_learn_plugin_names(const cadre_registry *registry);

/// The same, and the names of the clips and nodes of each model that has clips.
void cadre_learn_names(const cadre_game *game);
