// What the game's files and --set say of each prefab and entity.
#pragma once

#include "definitions.h"

/// Adds the game files' mentions, after those of the levels' nodes. `static_level` says that the
/// nodes were left out, so that an override may find no entity.
bool cadre_definitions_add_files(cadre_definitions *definitions, bool static_level,
                                 cadre_error *error);

/// Parses each "NAME.FIELD=JSON" into [target, value]. The list ends with null, or is null. Returns
/// a new array, or null on failure.
json_t *cadre_sets_parse(const char *const *sets, cadre_error *error);

/// Adds the mentions in such an array, after all the others.
bool cadre_definitions_add_sets(cadre_definitions *definitions, const json_t *sets,
                                cadre_error *error);

/// Adds the entities of a JSON level to its empty list. `name` is the level's, and is kept.
bool cadre_definitions_add_level(const cadre_definitions *definitions, cadre_definition_list *list,
                                 const json_t *root, const char *name, const char *path,
                                 cadre_error *error);
