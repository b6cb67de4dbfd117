// All that a game defines: its prefabs, and the entities of each of its levels.
#pragma once

#include "definition_list.h"
#include "files/game_files.h"
#include "text/spelling.h"

typedef struct cadre_definitions {
    const cadre_host *host;
    const cadre_game_files *files;
    const cadre_world *world;
    const cadre_definition_list *types; ///< From cadre_define_types.
    cadre_definition_list prefabs;
    cadre_definition_list *levels; ///< For each level, its own entities and then the game files'.
    uint32_t level_count;
} cadre_definitions;

/// Lists a new world's entity types with their initial values, in the world's order. They are
/// copied because a prefab may take a type's name, and so its place in the world.
bool cadre_define_types(const cadre_host *host, const cadre_world *world,
                        cadre_definition_list *types, cadre_error *error);

/// Makes the levels' empty lists, once the other members are set.
bool cadre_definitions_start(cadre_definitions *definitions, uint32_t level_count,
                             cadre_error *error);
void cadre_definitions_free(cadre_definitions *definitions);

/// The field table of a definition that has been resolved.
const cadre_layout *cadre_definitions_layout(const cadre_definitions *definitions,
                                             const cadre_definition *definition);

/// The prefab of this name, or else the type; null if there is neither.
cadre_definition *cadre_definitions_find_prefab(const cadre_definitions *definitions,
                                                const char *name);

/// Offers the name of every prefab and entity type.
void cadre_definitions_consider_prefabs(const cadre_definitions *definitions,
                                        cadre_spelling *spelling);

/// Offers the name of every entity in every level.
void cadre_definitions_consider_entities(const cadre_definitions *definitions,
                                         cadre_spelling *spelling);
