// What the names in a record refer to: files, clips, joints and prefabs.
#pragma once

#include "assets/asset_store.h"
#include "definitions/definitions.h"

#include <cadre/assets.h>

typedef struct cadre_name_checker {
    const cadre_game_files *files;
    cadre_asset_store *store;
    const cadre_assets *assets;
    json_t *warnings; ///< The keys are those already given.
    json_t *settled;  ///< The keys stand for checks that need not be made again in this world.
} cadre_name_checker;

/// Loads the assets that a record names. Unless they are `required`, a missing one gets a warning.
bool cadre_load_record_assets(cadre_name_checker *checker, const cadre_layout *layout,
                              const void *record, bool required, cadre_error *error);

/// What a record's names may refer to.
typedef struct cadre_name_scope {
    const cadre_definitions *definitions;
    const void *initial; ///< Its plugin's own values, for which a warning is enough; or null.
    bool is_entity;      ///< So that without a model it has no clips or joints, and never will.
    cadre_asset model;
    bool has_parent;
    cadre_asset parent_model;
} cadre_name_scope;

/// Checks the fields that have a `refers_to`.
bool cadre_check_record_names(cadre_name_checker *checker, const cadre_layout *layout,
                              const void *record, cadre_name_scope scope, cadre_error *error);

/// The same for a definition, whose place begins the message. It fills in `initial`.
bool cadre_check_definition_names(cadre_name_checker *checker, const cadre_definition *definition,
                                  cadre_name_scope scope, cadre_error *error);
