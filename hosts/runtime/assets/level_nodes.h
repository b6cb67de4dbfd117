// A level's entities: the nodes whose custom properties have a `type`.
#pragma once

#include "asset_store.h"
#include "definitions/definition_list.h"

/// Adds them to `entities`, unless that is null, and leaves the rest of a loaded level as a static
/// world. The null asset has none.
bool cadre_level_split(cadre_asset_store *store, cadre_asset asset, cadre_definition_list *entities,
                       cadre_error *error);
