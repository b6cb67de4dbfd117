// Finds the texts of names that were made with cadre_name_of, in plugins and in models.
#include "name_texts.h"

#include <os/library_memory.h>

#include <inttypes.h>
#include <stdlib.h>

#define LONGEST_NAME 64

/// The table of names itself remembers what has been searched.
static bool is_first_search(const cadre_host *host, uint64_t source) {
    char mark[48];
    snprintf(mark, sizeof mark, "cadre.searched %" PRIx64, source);
    if (host->spell(host, cadre_name_of(mark))) {
        return false;
    }
    host->intern(host, mark);
    return true;
}

/// A linker keeps "run" as the end of "rerun", so each ending of a string counts too.
static void intern_strings(const cadre_host *host, const char *bytes, size_t size) {
    for (size_t end = 0; end < size; end++) {
        for (size_t length = 1; !bytes[end] && length <= end && length <= LONGEST_NAME; length++) {
            if ((uint8_t)bytes[end - length] < ' ') {
                break;
            }
            host->intern(host, bytes + end - length);
        }
    }
}

static void learn_from_library(const cadre_host *host, const cadre_module *module) {
    cadre_library_memory memory = cadre_library_memory_of(&module->library.object);
    if (!is_first_search(host, (uint64_t)module->open_number << 48 ^ memory.base)) {
        return;
    }
    char *copy = malloc(memory.constants_size);
    if (copy) {
        cadre_library_copy(copy, memory.constants, memory.constants_size);
        intern_strings(host, copy, memory.constants_size);
    }
    free(copy);
}

void cadre_learn_plugin_names(const cadre_registry *registry) {
    const cadre_module *module;
    for (uint32_t i = 0; (module = cadre_registry_module(registry, i)); i++) {
        const cadre_plugin *plugin = &module->library.plugin;
        if (module->path && (plugin->entity_types || plugin->tables || plugin->step)) {
            learn_from_library(cadre_registry_host(registry), module);
        }
    }
}

static void learn_from_model(const cadre_host *host, const cadre_model *model) {
    if (!model || !model->clip_count || !is_first_search(host, model->content_hash)) {
        return;
    }
    for (uint32_t i = 0; i < model->clip_count; i++) {
        host->intern(host, model->clips[i].name);
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        host->intern(host, model->nodes[i].name);
    }
}

void cadre_learn_names(const cadre_game *game) {
    const cadre_registry *registry = cadre_game_registry(game);
    const cadre_assets *assets = cadre_game_assets(game);
    cadre_learn_plugin_names(registry);
    const cadre_game_asset *asset;
    for (uint32_t i = 0; (asset = cadre_game_asset_at(game, i)); i++) {
        learn_from_model(cadre_registry_host(registry), assets->model(assets->self, asset->asset));
    }
}
