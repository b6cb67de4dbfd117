// Serves assets to plugins, on any thread. What a plugin gets depends only on the game's files, and
// not on who asked first, so saves, replays and other machines need no list of what was loaded.
#include "asset_plugin.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct plugin_context {
    cadre_model_reader reader;
    cadre_asset_plugin *plugin;
} plugin_context;

/// A name that is no file's is no failure, since it may be that of a model which is made in code.
static bool add_by_hash(cadre_asset_plugin *self, cadre_asset asset, cadre_error *error) {
    const cadre_host *host = self->store.host;
    const char *name = host->spell(host, (cadre_name){asset.hash});
    if (!name && !cadre_file_index_find(&self->files, asset, &name, error)) {
        return cadre_fail(error, "#%016" PRIx64 ": %s; name the file in a game file", asset.hash,
                          error->message);
    }
    // The hash may have come from a save or a server.
    return !name || cadre_asset_store_add_untrusted(&self->store, name, false, error) ||
           !cadre_asset_is_gltf(name);
}

/// Each asset is looked for once.
static const cadre_stored_asset *find_or_load(cadre_asset_plugin *self, cadre_asset asset) {
    cadre_asset_store *store = &self->store;
    void *entry;
    if (cadre_asset_table_get(&store->table, asset, &entry) || !asset.hash) {
        return entry;
    }
    cadre_lock_take(&self->lock);
    if (!cadre_asset_table_get(&store->table, asset, &entry)) {
        cadre_error error;
        if (!add_by_hash(self, asset, &error)) {
            cadre_warn(store->host, "an asset that a plugin uses is left out: %s", error.message);
        }
        entry = cadre_asset_store_find(store, asset);
        cadre_asset_table_put(&store->table, asset, entry);
    }
    cadre_lock_release(&self->lock);
    return entry;
}

static const cadre_model *get_model(void *self, cadre_asset asset) {
    const cadre_stored_asset *entry = find_or_load(((plugin_context *)self)->plugin, asset);
    if (!entry) {
        return NULL;
    }
    return entry->derived ? &entry->derived->model : entry->whole;
}

static const char *get_path(void *self, cadre_asset asset) {
    const cadre_stored_asset *entry = find_or_load(((plugin_context *)self)->plugin, asset);
    return entry ? entry->about.path : NULL;
}

static bool is_loaded(void *self, cadre_asset asset) {
    return cadre_asset_store_find(&((plugin_context *)self)->plugin->store, asset) != NULL;
}

static cadre_asset loaded_model(void *self, uint32_t index) {
    const cadre_asset_store *store = &((plugin_context *)self)->plugin->store;
    return index < store->expected.count ? store->expected.items[index] : (cadre_asset){0};
}

static bool load(void *self, const char *path, cadre_asset *asset, cadre_error *error) {
    cadre_asset_plugin *plugin = ((plugin_context *)self)->plugin;
    cadre_path name = cadre_asset_name(plugin->store.folders, 0, path);
    cadre_lock_take(&plugin->lock);
    const cadre_stored_asset *entry =
        cadre_asset_store_expect(&plugin->store, name.text, false, error);
    cadre_lock_release(&plugin->lock);
    *asset = entry ? entry->about.asset : (cadre_asset){0};
    return entry != NULL;
}

static bool open_assets(void *self, const cadre_host *host, cadre_error *error) {
    (void)host;
    const plugin_context *context = self;
    if (!context->plugin) {
        return cadre_fail(error, "only cadre_game_make_world can open it again");
    }
    return cadre_asset_store_open(&context->plugin->store, &context->reader, error);
}

static void close_assets(void *self) {
    const plugin_context *context = self;
    if (context->plugin) {
        cadre_asset_store_close(&context->plugin->store);
    }
}

static const cadre_assets assets_table = {.size = sizeof assets_table,
                                          .model = get_model,
                                          .load = load,
                                          .path = get_path,
                                          .is_loaded = is_loaded,
                                          .loaded_model = loaded_model};

static const cadre_plugin descriptor = {
    CADRE_PLUGIN_HEAD("assets", "1.0.0"),
    .context_size = sizeof(plugin_context),
    .needs = CADRE_NEEDS(CADRE_WANT(plugin_context, reader, CADRE_MODEL_READER)),
    .provides = CADRE_PROVIDES({CADRE_ASSETS, &assets_table}),
    .open = open_assets,
    .close = close_assets,
};

cadre_asset_plugin *cadre_asset_plugin_create(cadre_registry *registry,
                                              const cadre_path_list *folders, cadre_error *error) {
    cadre_asset_plugin *plugin = calloc(1, sizeof *plugin);
    if (!plugin) {
        cadre_fail(error, "out of memory");
        return NULL;
    }
    plugin->store.host = cadre_registry_host(registry);
    plugin->store.folders = plugin->files.folders = folders;
    plugin->store.module = cadre_registry_add(registry, &descriptor, error);
    if (!plugin->store.module) {
        free(plugin);
        return NULL;
    }
    return plugin;
}

void cadre_asset_plugin_destroy(cadre_asset_plugin *plugin) {
    if (plugin) {
        cadre_registry_close(plugin->store.module);
        cadre_asset_store_free(&plugin->store);
        cadre_file_index_clear(&plugin->files);
        free(plugin);
    }
}

void cadre_asset_plugin_fill_context(cadre_asset_plugin *plugin) {
    ((plugin_context *)plugin->store.module->context)->plugin = plugin;
}

void cadre_asset_plugin_forget_folders(cadre_asset_plugin *plugin) {
    cadre_file_index_clear(&plugin->files);
    cadre_asset_store_forget_failures(&plugin->store);
}
