// Works out what each prefab and entity is: its type's values, then those of each mention in turn.
#pragma once

#include "definitions.h"

/// The keys that every prefab and entity has, and those that only an entity has.
extern const cadre_layout cadre_placement_layout;
extern const cadre_layout cadre_copies_layout;

/// Sees a definition with its final values, after any prefab that it is based on. A failure's
/// message is "field: cause".
typedef bool cadre_definition_visitor(void *user, const cadre_definition *definition,
                                      cadre_error *error);

bool cadre_definitions_resolve(cadre_definitions *definitions, cadre_definition_visitor *resolved,
                               void *user, cadre_error *error);
