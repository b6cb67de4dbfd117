// Every model that the view has met, by asset and by index.
#pragma once

#include "models/upload.h"
#include "storage/key_map.h"

#include <cadre/assets.h>

#define SOFT_DOT_SIDE 32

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
    bool resized; ///< A definition has changed a model's box, so entities need new ones.
    uint8_t soft_dot[SOFT_DOT_SIDE * SOFT_DOT_SIDE * 4];
} model_table;

static inline model_entry *model_at(const model_table *table, uint32_t index) {
    return table->entries.items[index];
}

/// An asset's entry, which is made on first use. MODEL_NOTHING if there is no memory.
uint32_t models_find(model_table *table, cadre_asset asset);

bool models_define(model_table *table, cadre_asset asset, const cadre_definition *definition);

/// Null if it cannot be posed.
const cadre_rig *model_rig(model_table *table, model_entry *entry);

/// Drops what plugins have defined, whose memory is theirs.
void models_undefine(model_table *table);

void models_unload(model_table *table);
void models_free(model_table *table);
