// Loads the files that a game names, and serves them to plugins.
#include "asset_store.h"

#include <game/spelling.h>

#include <stdlib.h>

typedef struct assets_context {
    cadre_model_reader reader;
    cadre_asset_store *catalogue;
} assets_context;

/// Where the asset's entry is, or would be.
static uint32_t position_of(const cadre_asset_store *catalogue, cadre_asset asset) {
    uint32_t low = 0;
    for (uint32_t high = catalogue->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (catalogue->entries[middle]->about.asset.hash < asset.hash) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

cadre_stored_asset *cadre_asset_store_find(const cadre_asset_store *catalogue, cadre_asset asset) {
    uint32_t position = position_of(catalogue, asset);
    cadre_stored_asset *entry = position < catalogue->count ? catalogue->entries[position] : NULL;
    return entry && entry->about.asset.hash == asset.hash ? entry : NULL;
}

static bool read_model(cadre_asset_store *catalogue, cadre_stored_asset *entry,
                       cadre_error *error) {
    if (!catalogue->reader.read) {
        return cadre_fail(error, "%s: no plugin reads models; is the plugin gltf installed?",
                          entry->about.path);
    }
    entry->whole = catalogue->reader.read(catalogue->reader.self, entry->about.path, error);
    entry->about.content_hash = entry->whole ? entry->whole->content_hash : 0;
    return entry->whole != NULL;
}

static bool find_node(const cadre_model *model, const char *name, uint32_t *node,
                      cadre_error *error) {
    for (*node = 0; *node < model->node_count; ++*node) {
        if (name[0] == '#' ? *node == strtoul(name + 1, NULL, 10)
                           : strcmp(model->nodes[*node].name, name) == 0) {
            return true;
        }
    }
    cadre_spelling spelling = {.given = name};
    for (uint32_t i = 0; i < model->node_count; i++) {
        cadre_spelling_consider(&spelling, model->nodes[i].name);
    }
    return cadre_fail(error, "it has no node \"%s\"%s", name, cadre_spelling_hint(&spelling));
}

static cadre_stored_asset *add_whole_file(cadre_asset_store *catalogue, const char *name,
                                          cadre_error *error) {
    int length = (int)(cadre_asset_node_suffix(name) - name);
    return cadre_asset_store_add(catalogue, cadre_path_format("%.*s", length, name).text, NULL,
                                 true, error);
}

static bool cut_node(cadre_asset_store *catalogue, cadre_stored_asset *entry, cadre_error *error) {
    const cadre_stored_asset *file = add_whole_file(catalogue, entry->about.name, error);
    uint32_t node;
    if (!file) {
        return false;
    }
    if (!find_node(file->whole, cadre_asset_node_suffix(entry->about.name) + 1, &node, error)) {
        return cadre_fail(error, "%s: %s", entry->about.path, error->message);
    }
    entry->derived = cadre_model_of_node(file->whole, node);
    entry->about.content_hash = file->about.content_hash;
    return entry->derived || cadre_fail(error, "%s: out of memory", entry->about.path);
}

static bool load_entry(cadre_asset_store *catalogue, cadre_stored_asset *entry,
                       cadre_error *error) {
    if (entry->is_loaded || !catalogue->is_open) {
        return true;
    }
    if (*cadre_asset_node_suffix(entry->about.name)) {
        entry->is_loaded = cut_node(catalogue, entry, error);
    } else if (entry->is_model) {
        entry->is_loaded = read_model(catalogue, entry, error);
    } else {
        entry->is_loaded = cadre_hash_file(entry->about.path, &entry->about.content_hash, error);
    }
    return entry->is_loaded;
}

static bool locate(cadre_asset_store *catalogue, const char *name, cadre_path *path,
                   cadre_error *error) {
    if (!*cadre_asset_node_suffix(name)) {
        return cadre_asset_locate(catalogue->folders, name, path, error);
    }
    const cadre_stored_asset *file = add_whole_file(catalogue, name, error);
    *path = cadre_path_format("%s", file ? file->about.path : "");
    return file != NULL;
}

static cadre_stored_asset *create_entry(const cadre_host *host, const char *name,
                                        const char *path) {
    size_t name_size = strlen(name) + 1;
    size_t path_size = strlen(path) + 1;
    cadre_stored_asset *entry = calloc(1, sizeof *entry + name_size + path_size);
    if (entry) {
        entry->about.asset.hash = host->intern(host, name).hash;
        entry->about.name = memcpy(entry->texts, name, name_size);
        entry->about.path = memcpy(entry->texts + name_size, path, path_size);
        entry->is_model = cadre_path_has_extension(name, ".glb") ||
                          cadre_path_has_extension(name, ".gltf") || *cadre_asset_node_suffix(name);
    }
    return entry;
}

static bool make_room(cadre_asset_store *catalogue) {
    if (catalogue->count == catalogue->capacity) {
        uint32_t capacity = 2 * catalogue->capacity + 16;
        cadre_stored_asset **entries = realloc(catalogue->entries, capacity * sizeof *entries);
        if (!entries) {
            return false;
        }
        catalogue->entries = entries;
        catalogue->capacity = capacity;
    }
    return true;
}

/// An entry joins the catalogue only once it has loaded, so a file that is refused leaves no trace.
static cadre_stored_asset *add_new(cadre_asset_store *catalogue, const char *name, const char *path,
                                   bool is_model, cadre_error *error) {
    cadre_path found;
    if (!path && !locate(catalogue, name, &found, error)) {
        return NULL;
    }
    cadre_stored_asset *entry =
        make_room(catalogue) ? create_entry(catalogue->host, name, path ? path : found.text) : NULL;
    if (!entry) {
        cadre_fail(error, "%s: out of memory", name);
        return NULL;
    }
    entry->is_model |= is_model;
    if (!load_entry(catalogue, entry, error)) {
        free(entry);
        return NULL;
    }
    uint32_t position = position_of(catalogue, entry->about.asset);
    memmove(&catalogue->entries[position + 1], &catalogue->entries[position],
            (catalogue->count++ - position) * sizeof *catalogue->entries);
    return catalogue->entries[position] = entry;
}

cadre_stored_asset *cadre_asset_store_add(cadre_asset_store *catalogue, const char *name,
                                          const char *path, bool is_model, cadre_error *error) {
    cadre_stored_asset *entry =
        cadre_asset_store_find(catalogue, (cadre_asset){cadre_name_of(name).hash});
    if (!entry) {
        entry = add_new(catalogue, name, path, is_model, error);
        if (!entry) {
            catalogue->missed = cadre_path_format("%s", name);
        }
        return entry;
    }
    if (is_model && !entry->is_model) {
        cadre_stored_asset as_model = {.about = entry->about, .is_model = true};
        if (!load_entry(catalogue, &as_model, error)) {
            return NULL;
        }
        *entry = as_model;
    }
    return load_entry(catalogue, entry, error) ? entry : NULL;
}

static bool is_cut_from(const cadre_stored_asset *entry, const cadre_stored_asset *file) {
    const char *name = entry->about.name;
    size_t length = (size_t)(cadre_asset_node_suffix(name) - name);
    return name[length] && strncmp(name, file->about.name, length) == 0 &&
           !file->about.name[length];
}

void cadre_asset_store_exchange(cadre_asset_store *catalogue, cadre_stored_asset *file,
                                cadre_asset_content *content) {
    cadre_asset_content old = {file->whole, file->about.content_hash};
    cadre_derived_model_free(file->derived);
    file->derived = NULL;
    file->whole = content->model;
    file->about.content_hash = content->hash;
    *content = old;
    for (uint32_t i = catalogue->count; i-- > 0;) {
        cadre_stored_asset *entry = catalogue->entries[i];
        if (!is_cut_from(entry, file)) {
            continue;
        }
        cadre_derived_model_free(entry->derived);
        entry->derived = NULL;
        if (!cut_node(catalogue, entry, &(cadre_error){{0}})) {
            free(entry);
            memmove(&catalogue->entries[i], &catalogue->entries[i + 1],
                    (--catalogue->count - i) * sizeof *catalogue->entries);
        }
    }
}

void cadre_asset_store_free(cadre_asset_store *catalogue) {
    for (uint32_t i = 0; i < catalogue->count; i++) {
        free(catalogue->entries[i]);
    }
    free(catalogue->entries);
}

// The plugin

static const cadre_model *get_model(void *self, cadre_asset asset) {
    const cadre_stored_asset *entry =
        cadre_asset_store_find(((assets_context *)self)->catalogue, asset);
    return !entry ? NULL : entry->derived ? &entry->derived->model : entry->whole;
}

static bool load(void *self, const char *path, cadre_asset *asset, cadre_error *error) {
    cadre_asset_store *catalogue = ((assets_context *)self)->catalogue;
    cadre_path name = cadre_asset_name(catalogue->folders, 0, path);
    const cadre_stored_asset *entry =
        cadre_asset_store_add(catalogue, name.text, NULL, false, error);
    *asset = entry ? entry->about.asset : (cadre_asset){0};
    return entry != NULL;
}

static const char *get_path(void *self, cadre_asset asset) {
    const cadre_stored_asset *entry =
        cadre_asset_store_find(((assets_context *)self)->catalogue, asset);
    return entry ? entry->about.path : NULL;
}

static bool open_assets(void *self, const cadre_host *host, cadre_error *error) {
    (void)host;
    const assets_context *context = self;
    cadre_asset_store *catalogue = context->catalogue;
    if (!catalogue) {
        return cadre_fail(error, "only cadre_game_make_world can open it again");
    }
    catalogue->reader = context->reader;
    catalogue->is_open = true;
    for (uint32_t i = 0; i < catalogue->count; i++) {
        if (!load_entry(catalogue, catalogue->entries[i], error)) {
            return false;
        }
    }
    return true;
}

static void close_assets(void *self) {
    cadre_asset_store *catalogue = ((assets_context *)self)->catalogue;
    if (!catalogue) {
        return;
    }
    for (uint32_t i = 0; i < catalogue->count; i++) {
        cadre_stored_asset *entry = catalogue->entries[i];
        cadre_derived_model_free(entry->derived);
        if (entry->whole) {
            catalogue->reader.release(catalogue->reader.self, entry->whole);
        }
        entry->derived = NULL;
        entry->whole = NULL;
        entry->is_loaded = false;
    }
    catalogue->is_open = false;
}

static const cadre_assets assets_table = {
    .size = sizeof assets_table, .model = get_model, .load = load, .path = get_path};

static const cadre_plugin assets_plugin = {
    CADRE_PLUGIN_HEAD("assets", "1.0.0"),
    .context_size = sizeof(assets_context),
    .needs = CADRE_NEEDS(CADRE_WANT(assets_context, reader, CADRE_MODEL_READER)),
    .provides = CADRE_PROVIDES({CADRE_ASSETS, &assets_table}),
    .open = open_assets,
    .close = close_assets,
};

bool cadre_asset_store_init(cadre_asset_store *catalogue, cadre_registry *registry,
                            const cadre_path_list *folders, cadre_error *error) {
    *catalogue = (cadre_asset_store){
        .host = cadre_registry_host(registry),
        .folders = folders,
        .module = cadre_registry_add(registry, &assets_plugin, error),
    };
    return catalogue->module != NULL;
}

void cadre_asset_store_fill_context(cadre_asset_store *catalogue) {
    ((assets_context *)catalogue->module->context)->catalogue = catalogue;
}
