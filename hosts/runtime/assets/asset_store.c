// Loads the files that a game names, and keeps them by their names' hashes.
#include "asset_store.h"

#include "files/level_file.h"
#include "text/spelling.h"

#include <stdlib.h>

cadre_stored_asset *cadre_asset_store_find(const cadre_asset_store *store, cadre_asset asset) {
    void *entry;
    cadre_asset_table_get(&store->table, asset, &entry);
    return entry;
}

static cadre_asset asset_named(const char *name) {
    return (cadre_asset){cadre_name_of(name).hash};
}

static int compare_entries(const void *left, const void *right) {
    uint64_t a = (*(cadre_stored_asset *const *)left)->about.asset.hash;
    uint64_t b = (*(cadre_stored_asset *const *)right)->about.asset.hash;
    return (a > b) - (a < b);
}

cadre_stored_asset *cadre_asset_store_at(cadre_asset_store *store, uint32_t index) {
    if (index >= store->entries.count) {
        return NULL;
    }
    if (!store->is_sorted) {
        qsort(store->entries.items, store->entries.count, sizeof *store->entries.items,
              compare_entries);
        store->is_sorted = true;
    }
    return store->entries.items[index];
}

// Loading

bool cadre_asset_content_read(const cadre_asset_store *store, const cadre_stored_asset *file,
                              cadre_asset_content *content, cadre_error *error) {
    const char *path = file->about.path;
    *content = (cadre_asset_content){0};
    if (file->is_json_level) {
        content->document = cadre_level_file_read(path, &content->hash, error);
        return content->document != NULL;
    }
    if (!file->is_model) {
        return cadre_hash_file(path, &content->hash, error);
    }
    if (!store->reader.read) {
        return cadre_fail(error, "%s: no plugin reads models; is the plugin gltf installed?", path);
    }
    content->model = store->reader.read(store->reader.self, path, error);
    content->hash = content->model ? content->model->content_hash : 0;
    return content->model != NULL;
}

void cadre_asset_content_free(const cadre_asset_store *store, cadre_asset_content *content) {
    if (content->model) {
        store->reader.release(store->reader.self, content->model);
    }
    json_decref(content->document);
    *content = (cadre_asset_content){0};
}

static void swap_content(cadre_stored_asset *file, cadre_asset_content *content) {
    cadre_asset_content old = {file->whole, file->document, file->about.content_hash};
    file->whole = content->model;
    file->document = content->document;
    file->about.content_hash = content->hash;
    *content = old;
}

const cadre_node_index *cadre_stored_asset_nodes(cadre_stored_asset *file, cadre_error *error) {
    if (!file->nodes) {
        file->nodes = cadre_node_index_create(file->whole);
    }
    if (!file->nodes) {
        cadre_fail(error, "%s: out of memory", file->about.path);
    }
    return file->nodes;
}

/// The name is a node's own, or "#" and its number. Beyond the last node if there is none.
static uint64_t find_node(const cadre_node_index *nodes, const char *name) {
    return name[0] == '#' ? strtoul(name + 1, NULL, 10) : cadre_node_index_find(nodes, name);
}

static bool refuse_node(const cadre_stored_asset *file, const char *name, cadre_error *error) {
    cadre_spelling spelling = {.given = name};
    for (uint32_t i = 0; i < file->whole->node_count; i++) {
        cadre_spelling_consider(&spelling, file->whole->nodes[i].name);
    }
    return cadre_fail(error, "%s: it has no node \"%s\"%s", file->about.path, name,
                      cadre_spelling_hint(&spelling));
}

static cadre_stored_asset *add_whole_file(cadre_asset_store *store, const char *name,
                                          cadre_error *error) {
    return cadre_asset_store_add(store, cadre_asset_file_name(name).text, NULL, true, error);
}

static bool cut_node(cadre_stored_asset *file, cadre_stored_asset *entry, cadre_error *error) {
    const cadre_node_index *nodes = cadre_stored_asset_nodes(file, error);
    if (!nodes || !file->whole) {
        return false;
    }
    const char *name = cadre_asset_node_suffix(entry->about.name) + 1;
    uint64_t node = find_node(nodes, name);
    if (node >= file->whole->node_count) {
        return refuse_node(file, name, error);
    }
    entry->derived = cadre_model_of_node(nodes, (uint32_t)node);
    entry->about.content_hash = file->about.content_hash;
    return entry->derived || cadre_fail(error, "%s: out of memory", entry->about.path);
}

static bool load_entry(cadre_asset_store *store, cadre_stored_asset *entry, cadre_error *error) {
    if (entry->is_loaded || !store->is_open) {
        return true;
    }
    if (*cadre_asset_node_suffix(entry->about.name)) {
        cadre_stored_asset *file = add_whole_file(store, entry->about.name, error);
        entry->is_loaded = file && cut_node(file, entry, error);
        return entry->is_loaded;
    }
    cadre_asset_content content;
    entry->is_loaded = cadre_asset_content_read(store, entry, &content, error);
    swap_content(entry, &content);
    return entry->is_loaded;
}

static void drop_derived(cadre_stored_asset *entry) {
    cadre_derived_model_free(entry->derived);
    cadre_node_index_free(entry->nodes);
    entry->derived = NULL;
    entry->nodes = NULL;
}

static void unload_entry(const cadre_asset_store *store, cadre_stored_asset *entry) {
    drop_derived(entry);
    cadre_asset_content content = {.hash = entry->about.content_hash};
    swap_content(entry, &content);
    cadre_asset_content_free(store, &content);
    entry->is_loaded = false;
}

bool cadre_asset_store_open(cadre_asset_store *store, const cadre_model_reader *reader,
                            cadre_error *error) {
    store->reader = *reader;
    if (!store->draws && reader->read_undrawn) {
        store->reader.read = reader->read_undrawn;
    }
    store->is_open = true;
    for (uint32_t i = 0; i < store->entries.count; i++) {
        if (!load_entry(store, store->entries.items[i], error)) {
            return false;
        }
    }
    return true;
}

void cadre_asset_store_close(cadre_asset_store *store) {
    for (uint32_t i = 0; i < store->entries.count; i++) {
        unload_entry(store, store->entries.items[i]);
    }
    store->is_open = false;
}

void cadre_asset_store_free(cadre_asset_store *store) {
    for (uint32_t i = 0; i < store->entries.count; i++) {
        free(store->entries.items[i]);
    }
    cadre_free(store->host, store->entries.items);
    cadre_free(store->host, store->expected.items);
    cadre_asset_table_free(&store->table);
}

// Adding

static bool locate(cadre_asset_store *store, const char *name, cadre_path *path,
                   cadre_error *error) {
    if (!*cadre_asset_node_suffix(name)) {
        return cadre_asset_locate(store->folders, name, path, error);
    }
    const cadre_stored_asset *file = add_whole_file(store, name, error);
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
        entry->is_model = cadre_asset_is_gltf(name);
    }
    return entry;
}

static bool insert(cadre_asset_store *store, cadre_stored_asset *entry, cadre_error *error) {
    if (!CADRE_RESERVE(store->host, store->entries, store->entries.count + 1) ||
        !cadre_asset_table_put(&store->table, entry->about.asset, entry)) {
        return cadre_fail(error, "%s: out of memory", entry->about.name);
    }
    store->entries.items[store->entries.count++] = entry;
    store->is_sorted = false;
    return true;
}

/// An entry joins the store only once it has loaded, so no thread sees it half made.
static cadre_stored_asset *add_new(cadre_asset_store *store, const char *name, const char *path,
                                   bool is_model, cadre_error *error) {
    cadre_path found;
    if (!path && !locate(store, name, &found, error)) {
        return NULL;
    }
    cadre_stored_asset *entry = create_entry(store->host, name, path ? path : found.text);
    if (!entry) {
        cadre_fail(error, "%s: out of memory", name);
        return NULL;
    }
    entry->is_model |= is_model;
    if (!load_entry(store, entry, error) || !insert(store, entry, error)) {
        unload_entry(store, entry);
        free(entry);
        return NULL;
    }
    return entry;
}

cadre_stored_asset *cadre_asset_store_add(cadre_asset_store *store, const char *name,
                                          const char *path, bool is_model, cadre_error *error) {
    cadre_stored_asset *entry = cadre_asset_store_find(store, asset_named(name));
    if (!entry) {
        entry = add_new(store, name, path, is_model, error);
        if (!entry && *name) {
            store->missed = cadre_path_format("%s", name);
            cadre_asset_table_put(&store->table, asset_named(name), NULL);
        }
        return entry;
    }
    if (is_model && entry->is_json_level) {
        cadre_fail(error, "%s: this is a level, not a model", entry->about.path);
        return NULL;
    }
    if (is_model && !entry->is_model) {
        cadre_stored_asset as_model = {.about = entry->about, .is_model = true};
        if (!load_entry(store, &as_model, error)) {
            return NULL;
        }
        *entry = as_model;
    }
    return load_entry(store, entry, error) ? entry : NULL;
}

cadre_stored_asset *cadre_asset_store_expect(cadre_asset_store *store, const char *name,
                                             bool is_model, cadre_error *error) {
    cadre_stored_asset *entry = cadre_asset_store_add(store, name, NULL, is_model, error);
    if (!entry || !entry->is_model || entry->is_expected) {
        return entry;
    }
    if (!CADRE_APPEND(store->host, store->expected, entry->about.asset)) {
        cadre_fail(error, "%s: out of memory", name);
        return NULL;
    }
    entry->is_expected = true;
    return entry;
}

cadre_stored_asset *cadre_asset_store_add_level(cadre_asset_store *store, const char *name,
                                                const char *path, cadre_error *error) {
    bool is_json = cadre_level_is_json(name);
    cadre_stored_asset *entry = cadre_asset_store_add(store, name, path, !is_json, error);
    if (!entry || !is_json || entry->is_json_level) {
        return entry;
    }
    unload_entry(store, entry);
    entry->is_json_level = true;
    return load_entry(store, entry, error) ? entry : NULL;
}

cadre_stored_asset *cadre_asset_store_add_untrusted(cadre_asset_store *store, const char *name,
                                                    bool is_model, cadre_error *error) {
    cadre_path file = cadre_asset_file_name(name);
    if (!cadre_asset_store_find(store, asset_named(file.text)) && cadre_path_may_leave(file.text)) {
        cadre_fail(error, "%s: it lies outside the game, whose own files do not name it", name);
        return NULL;
    }
    return cadre_asset_store_add(store, name, NULL, is_model, error);
}

// Reloading

void cadre_asset_store_forget_failures(cadre_asset_store *store) {
    if (store->table.count == store->entries.count) {
        return;
    }
    cadre_asset_table loaded = {.count = 0};
    for (uint32_t i = 0; i < store->entries.count; i++) {
        cadre_stored_asset *entry = store->entries.items[i];
        if (!cadre_asset_table_put(&loaded, entry->about.asset, entry)) {
            cadre_asset_table_free(&loaded);
            return;
        }
    }
    cadre_asset_table_free(&store->table);
    store->table = loaded;
}

static bool is_cut_from(const cadre_stored_asset *entry, const cadre_stored_asset *file) {
    return entry != file &&
           strcmp(cadre_asset_file_name(entry->about.name).text, file->about.name) == 0;
}

static bool cut_again(cadre_stored_asset *file, cadre_stored_asset *entry) {
    cadre_error ignored;
    drop_derived(entry);
    const cadre_node_index *nodes = cadre_stored_asset_nodes(file, &ignored);
    // This looks first, since a refusal would compare the name with every node's.
    const char *name = cadre_asset_node_suffix(entry->about.name) + 1;
    return nodes && find_node(nodes, name) < file->whole->node_count &&
           cut_node(file, entry, &ignored);
}

void cadre_asset_store_exchange(cadre_asset_store *store, cadre_stored_asset *file,
                                cadre_asset_content *content) {
    drop_derived(file);
    swap_content(file, content);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < store->entries.count; i++) {
        cadre_stored_asset *entry = store->entries.items[i];
        if (is_cut_from(entry, file) && !cut_again(file, entry)) {
            cadre_asset_table_put(&store->table, entry->about.asset, NULL);
            free(entry);
        } else {
            store->entries.items[kept++] = entry;
        }
    }
    store->entries.count = kept;
}
