// Stands in for a host's assets, so that a plugin can be tested without a game file.
#include "harness.h"

typedef struct entry {
    cadre_asset asset;
    const cadre_model *model;
    bool from_file;
} entry;

typedef struct test_assets {
    cadre_model_reader reader;
    const cadre_host *host;
    entry entries[256];
    uint32_t count;
} test_assets;

static cadre_asset remember(test_assets *assets, const char *path, const cadre_model *model,
                            bool from_file) {
    ck_assert_uint_lt(assets->count, CADRE_COUNT(assets->entries));
    cadre_asset asset = {assets->host->intern(assets->host, path).hash};
    assets->entries[assets->count++] = (entry){asset, model, from_file};
    return asset;
}

static const cadre_model *find_model(void *self, cadre_asset asset) {
    test_assets *assets = self;
    for (uint32_t i = 0; i < assets->count; i++) {
        if (assets->entries[i].asset.hash == asset.hash) {
            return assets->entries[i].model;
        }
    }
    return NULL;
}

static bool load(void *self, const char *path, cadre_asset *asset, cadre_error *error) {
    test_assets *assets = self;
    *asset = (cadre_asset){assets->host->intern(assets->host, path).hash};
    if (find_model(self, *asset) || !(strstr(path, ".glb") || strstr(path, ".gltf"))) {
        return true;
    }
    if (!assets->reader.read) {
        return cadre_fail(error, "%s: the test loaded no model reader", path);
    }
    const cadre_model *model = assets->reader.read(assets->reader.self, path, error);
    return model && remember(assets, path, model, true).hash;
}

static const char *find_path(void *self, cadre_asset asset) {
    const cadre_host *host = ((test_assets *)self)->host;
    return host->spell(host, (cadre_name){asset.hash});
}

static bool is_loaded(void *self, cadre_asset asset) {
    return find_model(self, asset) != NULL;
}

static cadre_asset loaded_model(void *self, uint32_t index) {
    const test_assets *assets = self;
    return index < assets->count ? assets->entries[index].asset : (cadre_asset){0};
}

static bool open_assets(void *self, const cadre_host *host, cadre_error *error) {
    (void)error;
    ((test_assets *)self)->host = host;
    return true;
}

static void close_assets(void *self) {
    test_assets *assets = self;
    for (uint32_t i = 0; i < assets->count; i++) {
        if (assets->entries[i].from_file) {
            assets->reader.release(assets->reader.self, assets->entries[i].model);
        }
    }
}

cadre_asset add_model(cadre_registry *registry, const char *name, const cadre_model *model) {
    return remember(cadre_registry_named(registry, "test_assets")->context, name, model, false);
}

static const cadre_assets table = {.size = sizeof table,
                                   .model = find_model,
                                   .load = load,
                                   .path = find_path,
                                   .is_loaded = is_loaded,
                                   .loaded_model = loaded_model};

const cadre_plugin test_assets_plugin = {
    CADRE_PLUGIN_HEAD("test_assets", "1.0.0"),
    .context_size = sizeof(test_assets),
    .needs = CADRE_NEEDS(CADRE_WANT(test_assets, reader, CADRE_MODEL_READER)),
    .provides = CADRE_PROVIDES({CADRE_ASSETS, &table}),
    .open = open_assets,
    .close = close_assets,
};
