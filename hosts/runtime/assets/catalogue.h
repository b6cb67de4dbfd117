// The asset store under its former names.
#pragma once

#include "asset_store.h"

#define cadre_catalogue_entry cadre_stored_asset
#define cadre_catalogue_add cadre_asset_store_add
#define cadre_catalogue_find cadre_asset_store_find
#define cadre_catalogue_exchange cadre_asset_store_exchange
#define cadre_roster cadre_definition_list
#define cadre_roster_find cadre_definition_list_find
