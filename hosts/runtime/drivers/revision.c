// Reads another version of a plugin, an asset or a game file, and swaps it with the running one.
#include "revision.h"

/// They decided what was loaded, or have become part of the state.
static const char *const keys_of_the_start[] = {"extends", "providers", "level",         "levels",
                                                "seed",    "tick_rate", "max_frame_step"};

static bool are_equal(const json_t *a, const json_t *b) {
    return a == b || json_equal(a, b);
}

static bool read_game_file(revision *self, cadre_game *game, cadre_error *error) {
    self->path = cadre_game_files_of(game)->paths.items[self->source.key];
    self->root = cadre_game_file_reread(self->path, cadre_game_host(game), error);
    for (uint32_t i = 0; self->root && i < CADRE_COUNT(keys_of_the_start); i++) {
        const char *key = keys_of_the_start[i];
        json_t *running = json_object_get(cadre_game_files_of(game)->roots[self->source.key], key);
        if (!are_equal(running, json_object_get(self->root, key))) {
            cadre_warn(cadre_game_host(game),
                       "%s: %s: this takes effect when the game is started again", self->path, key);
            (void)(running ? json_object_set(self->root, key, running)
                           : json_object_del(self->root, key));
        }
    }
    return self->root != NULL;
}

static bool is_running_its_file(const cadre_module *module) {
    uint64_t running, on_disk;
    cadre_error ignored;
    cadre_path copy = cadre_path_format("/proc/self/fd/%d", module->library.object.copy);
    return cadre_path_is_file(module->path) && cadre_hash_file(module->path, &on_disk, &ignored) &&
           cadre_hash_file(copy.text, &running, &ignored) && running == on_disk;
}

static bool read_plugin(revision *self, cadre_game *game, cadre_error *error) {
    const char *name =
        cadre_game_host(game)->spell(cadre_game_host(game), (cadre_name){self->source.key});
    cadre_module *module = name ? cadre_registry_named(cadre_game_registry(game), name) : NULL;
    if (!module || is_running_its_file(module)) {
        return true;
    }
    self->module = module;
    self->path = self->module->path;
    return cadre_library_open(&self->library, self->path, true, error);
}

static bool read_asset(revision *self, cadre_game *game, cadre_error *error) {
    self->entry =
        cadre_asset_store_find(cadre_game_asset_store(game), (cadre_asset){self->source.key});
    if (!self->entry) {
        return true;
    }
    self->path = self->entry->about.path;
    return cadre_asset_content_read(cadre_game_asset_store(game), self->entry, &self->content,
                                    error);
}

bool revision_read(revision *self, cadre_game *game, game_source source, cadre_error *error) {
    *self = (revision){.source = source, .library.object.copy = -1};
    return source.kind == SOURCE_ASSET    ? read_asset(self, game, error)
           : source.kind == SOURCE_PLUGIN ? read_plugin(self, game, error)
                                          : read_game_file(self, game, error);
}

void revision_close(revision *self, cadre_game *game) {
    cadre_library_close(&self->library);
    json_decref(self->root);
    cadre_asset_content_free(cadre_game_asset_store(game), &self->content);
}

bool revision_is_news(const revision *self, const cadre_game *game) {
    return self->module || (self->entry && self->content.hash != self->entry->about.content_hash) ||
           (self->root &&
            !json_equal(self->root, cadre_game_files_of(game)->roots[self->source.key]));
}

static const json_t *settings_in(const json_t *root, const cadre_plugin *plugin) {
    return json_object_get(json_object_get(root, "settings"), plugin->name);
}

bool revision_concerns(const revision *self, const cadre_game *game, const cadre_module *module) {
    const cadre_plugin *plugin = &module->library.plugin;
    if (self->root) {
        return !are_equal(settings_in(self->root, plugin),
                          settings_in(cadre_game_files_of(game)->roots[self->source.key], plugin));
    }
    for (const cadre_need *need = plugin->needs; self->entry && need && need->interface; need++) {
        if (strcmp(need->interface, CADRE_ASSETS) == 0) {
            return true;
        }
    }
    return module == self->module;
}

bool revision_swap(revision *self, cadre_game *game, cadre_error *error) {
    if (self->module) {
        return cadre_registry_exchange(self->module, &self->library, error);
    }
    if (self->entry) {
        cadre_asset_store_exchange(cadre_game_asset_store(game), self->entry, &self->content);
    } else {
        cadre_game_exchange_file(game, (uint32_t)self->source.key, &self->root);
    }
    return true;
}
