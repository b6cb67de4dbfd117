// Works out a game's definitions from its levels, its files and --set, and loads what they name.
#pragma once

#include "assets/levels.h"
#include "name_checks.h"

typedef struct cadre_definition_sources {
    cadre_name_checker *checker;
    const cadre_level_list *levels;
    bool static_level;
    const json_t *sets;
} cadre_definition_sources;

/// The first step, which needs no world. It leaves each level as a static world.
bool cadre_definitions_read_levels(cadre_definitions *definitions,
                                   const cadre_definition_sources *sources, cadre_error *error);

/// The second step, once the definitions have their world and its types. It changes no world.
bool cadre_definitions_complete(cadre_definitions *definitions,
                                const cadre_definition_sources *sources, cadre_error *error);
