// The pieces of a level that is a JSON file.
#pragma once

#include "asset_store.h"

#include <cadre/field.h>
#include <cadre/pieces.h>

/// A piece as a level writes it.
extern const cadre_layout cadre_level_piece_layout;

/// Whether this is the name of the cube, which is a model that has no file.
bool cadre_asset_is_built_in(const char *name);

typedef void cadre_piece_visitor(void *user, uint32_t index, const cadre_piece *piece);

/// Checks each piece, loads its model, and shows it to `visit`, unless that is null.
bool cadre_piece_list_read(cadre_asset_store *store, const cadre_stored_asset *level,
                           cadre_piece_visitor *visit, void *user, cadre_error *error);
