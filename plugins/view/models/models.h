// Every model that the view has met, by asset and by index.
#pragma once

#include "models/upload.h"
#include "storage/key_map.h"

#include <cadre/assets.h>

/// The entries that always exist.
enum {
    MODEL_NOTHING,
    MODEL_CUBE,
    MODEL_SMOKE,
    MODEL_GLOW,
    BUILT_IN_MODELS
};

typedef struct model_table {
    const cadre_host *host;
    const cadre_assets *assets;
    const cadre_animation *animation;
    const cadre_renderer *renderer;
    CADRE_ARRAY(model_entry *) entries;
    key_map by_asset;
    bool resized;          ///< A definition has changed a model's box, so entities need new ones.
    uint32_t next_loaded;  ///< Among the host's models, the first that has no entry yet.
    uint32_t next_upload;  ///< The renderer has the entries before this.
    uint32_t next_checked; ///< Those before this have been reported if they were missing.
} model_table;

static inline model_entry *model_at(const model_table *table, uint32_t index) {
    return table->entries.items[index];
}

/// An asset's entry, which is made on first use. MODEL_NOTHING if there is no memory.
uint32_t models_find(model_table *table, cadre_asset asset);

/// Copies the definition.
bool models_define(model_table *table, cadre_asset asset, const cadre_definition *definition);

/// Null if it cannot be posed.
const cadre_rig *model_rig(model_table *table, model_entry *entry);

/// Makes the next of the entries that always exist.
bool models_add_built_in(model_table *table, const char *name, const cadre_definition *definition);

/// The entry for a piece's geometry, which is copied if its content has changed. It lasts until as
/// many calls have released it. MODEL_NOTHING if there is no memory.
uint32_t models_use_generated(model_table *table, uint64_t key, const cadre_model *geometry,
                              cadre_asset material);
void models_release_generated(model_table *table, uint32_t index);

/// Gives the renderer every model that is known by now, so that none delays the frame that first
/// shows it.
void models_upload_new(model_table *table);

/// Warns once of each model that was asked for and is not there. Call it at the end of a frame,
/// when plugins have had their chance to define it.
void models_report_missing(model_table *table);

void models_unload(model_table *table);
void models_free(model_table *table);
