#include "providers.h"

#include "text/spelling.h"

#define DEFAULT_PLATFORM "platform_sdl"

static void explain_missing(const cadre_plugin *plugin, const char *name, const char *interface,
                            cadre_error *error) {
    size_t up_to_version = strcspn(interface, "/") + 1;
    for (const cadre_offer *offer = plugin->provides; offer && offer->interface; offer++) {
        if (strncmp(offer->interface, interface, up_to_version) == 0) {
            cadre_fail(error, "%s provides %s, but this host needs %s", name, offer->interface,
                       interface);
            return;
        }
    }
    cadre_fail(error, "%s does not provide %s", name, interface);
}

static const cadre_module *load(cadre_game *game, const char *name, const char *interface,
                                void *table, uint32_t size, cadre_error *error) {
    const cadre_module *module = cadre_game_load_plugin(game, name, error);
    if (module && !cadre_module_find(module, interface, table, size)) {
        explain_missing(&module->library.plugin, name, interface, error);
        return NULL;
    }
    return module;
}

const cadre_module *provider_load_platform(cadre_game *game, cadre_platform *platform,
                                           cadre_error *error) {
    const char *chosen = cadre_game_provider(game, CADRE_PLATFORM);
    return load(game, chosen ? chosen : DEFAULT_PLATFORM, CADRE_PLATFORM, platform,
                sizeof *platform, error);
}

const cadre_module *provider_load_renderer(cadre_game *game, const char *name,
                                           cadre_renderer *renderer, cadre_error *error) {
    cadre_spelling spelling = {.given = name};
    for (const char *const *ours = CADRE_NAMES("vulkan", "gl", "null"); *ours; ours++) {
        if (strcmp(name, *ours) == 0) {
            char plugin[32];
            snprintf(plugin, sizeof plugin, RENDERER_PREFIX "%s", name);
            return load(game, plugin, CADRE_RENDERER, renderer, sizeof *renderer, error);
        }
        cadre_spelling_consider(&spelling, *ours);
    }
    const cadre_module *module =
        load(game, name, CADRE_RENDERER, renderer, sizeof *renderer, error);
    if (!module && *cadre_spelling_hint(&spelling)) {
        cadre_fail(error, "unknown renderer \"%s\"%s", name, cadre_spelling_hint(&spelling));
    }
    return module;
}

bool provider_probe_renderer(cadre_game *game, const char *name, cadre_renderer_info *info,
                             cadre_error *error) {
    cadre_renderer renderer;
    cadre_render_target off_screen = {.size = sizeof off_screen};
    if (!provider_load_renderer(game, name, &renderer, error) ||
        !renderer.start(renderer.self, &off_screen, error)) {
        return false;
    }
    *info = (cadre_renderer_info){.size = sizeof *info};
    renderer.describe(renderer.self, info);
    renderer.stop(renderer.self);
    return true;
}
