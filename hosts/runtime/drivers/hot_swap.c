// The world is destroyed, the plugins that are concerned are closed, the versions are swapped, and
// all is made again from the state. To undo that is to do it a second time.
#include "hot_swap.h"

#include <os/fault_guard.h>

typedef struct swapper {
    cadre_play *play;
    cadre_game *game;
    revision *revisions;
    uint32_t count;
    const reload_state *state, *otherwise;

    uint32_t plugin_count; ///< Before any that the revisions bring in.
    bool *concerned;       ///< For each of those plugins.
    const char *renderer;  ///< Null unless it has to start again.
    uint32_t swapped;      ///< How many of the revisions are in.
} swapper;

static const cadre_module *provider_of(const cadre_game *game, const char *interface) {
    struct {
        uint32_t size;
        void *self;
    } head;
    return cadre_registry_find(cadre_game_registry(game), interface, &head, sizeof head);
}

/// A plugin closes with any that it needs. Open ones cannot need each other in a circle.
static bool will_close(const swapper *self, const cadre_module *module) {
    bool closes = false;
    for (uint32_t i = 0; module && i < self->plugin_count; i++) {
        closes |= self->concerned[i] &&
                  cadre_registry_module(cadre_game_registry(self->game), i) == module;
    }
    const cadre_need *need = module ? module->library.plugin.needs : NULL;
    for (; !closes && need && need->interface; need++) {
        closes = will_close(self, provider_of(self->game, need->interface));
    }
    return closes;
}

/// Models go with their reader, so there is no way back unless their files still hold them.
static bool models_can_be_read_again(cadre_game *game, cadre_error *error) {
    const cadre_game_asset *asset;
    for (uint32_t i = 0; (asset = cadre_game_asset_at(game, i)); i++) {
        revision again;
        if (*cadre_asset_node_suffix(asset->name)) {
            continue;
        }
        if (!revision_read(&again, game, (game_source){SOURCE_ASSET, asset->asset.hash}, error)) {
            return false;
        }
        bool differs = revision_is_news(&again, game);
        revision_close(&again, game);
        if (differs) {
            return cadre_fail(error, "the reader of models waits until %s has been reloaded",
                              asset->path);
        }
    }
    return true;
}

static bool plan(swapper *self, cadre_error *error) {
    cadre_game *game = self->game;
    while (cadre_registry_module(cadre_game_registry(game), self->plugin_count)) {
        self->plugin_count++;
    }
    self->concerned = cadre_allocate(cadre_game_host(game), self->plugin_count, sizeof(bool));
    if (!self->concerned) {
        return cadre_fail(error, "out of memory");
    }
    for (uint32_t i = 0; i < self->plugin_count; i++) {
        for (uint32_t k = 0; k < self->count; k++) {
            self->concerned[i] |= revision_concerns(
                &self->revisions[k], game, cadre_registry_module(cadre_game_registry(game), i));
        }
    }
    const char *renderer = cadre_play_renderer(self->play);
    if (renderer && will_close(self, cadre_registry_named(cadre_game_registry(game), renderer))) {
        self->renderer = renderer;
    }
    if (cadre_play_platform(self->play) && will_close(self, provider_of(game, CADRE_PLATFORM))) {
        return cadre_fail(error, "the plugin that holds the window changes only at the next start");
    }
    return !will_close(self, cadre_game_asset_store(game)->module) ||
           models_can_be_read_again(game, error);
}

static void stop(const swapper *self) {
    cadre_view view;
    cadre_module *viewer =
        cadre_registry_find(cadre_game_registry(self->game), CADRE_VIEW, &view, sizeof view);
    if (self->renderer) {
        cadre_play_use_renderer(self->play, NULL, &(cadre_error){{0}});
    } else if (viewer && will_close(self, viewer)) {
        view.release(view.self);
    }
    cadre_game_drop_world(self->game);
    cadre_game_unload_plugins(self->game, self->plugin_count);
    for (uint32_t i = 0; i < self->plugin_count; i++) {
        if (self->concerned[i]) {
            cadre_registry_close(cadre_registry_module(cadre_game_registry(self->game), i));
        }
    }
}

static bool reset_settings(const swapper *self, cadre_error *error) {
    for (uint32_t i = 0; i < self->plugin_count; i++) {
        cadre_module *module = cadre_registry_module(cadre_game_registry(self->game), i);
        if (self->concerned[i] &&
            !((!module->settings ||
               cadre_layout_initialise(&module->host, module->settings, module->context, error)) &&
              cadre_game_apply_settings(self->game, module, error))) {
            return false;
        }
    }
    return true;
}

static bool restore(const swapper *self, cadre_report *report, cadre_error *error) {
    if (reload_state_restore(self->state, self->game, report, error)) {
        return true;
    }
    if (!self->otherwise) {
        return false;
    }
    cadre_report_add(report, "the game goes on from tick %llu, since %s",
                     (unsigned long long)cadre_image_tick(self->otherwise->image), error->message);
    return reload_state_restore(self->otherwise, self->game, report, error);
}

static bool start(const swapper *self, cadre_report *report, cadre_error *error) {
    return reset_settings(self, error) && cadre_game_make_world(self->game, error) &&
           restore(self, report, error) && cadre_play_reconnect(self->play, error) &&
           (!self->renderer || cadre_play_use_renderer(self->play, self->renderer, error));
}

typedef struct first_start {
    const swapper *self;
    cadre_report *report;
    cadre_error *error;
    bool succeeded;
} first_start;

static void run_first_start(void *data) {
    first_start *call = data;
    call->succeeded = start(call->self, call->report, call->error);
}

static bool go_forward(swapper *self, cadre_report *report, cadre_error *error) {
    stop(self);
    for (; self->swapped < self->count; self->swapped++) {
        if (!revision_swap(&self->revisions[self->swapped], self->game, error)) {
            return false;
        }
    }
    if (!cadre_game_load_new_plugins(self->game, self->plugin_count, error)) {
        return false;
    }
    first_start call = {self, report, .error = error};
    const char *fault = cadre_guard_call(run_first_start, &call, (cadre_guard_limit){0});
    return fault ? cadre_fail(error, "%s, as it started", fault) : call.succeeded;
}

static bool go_back(swapper *self, cadre_error *error) {
    stop(self);
    while (self->swapped > 0) {
        if (!revision_swap(&self->revisions[--self->swapped], self->game, error)) {
            return false;
        }
    }
    return start(self, NULL, error);
}

swap_result hot_swap(cadre_play *play, swap_request request, cadre_report *report,
                     cadre_error *error) {
    swapper self = {play,          cadre_play_game(play), request.revisions,
                    request.count, request.state,         .otherwise = request.otherwise};
    const cadre_clock before = *cadre_play_clock(play);
    swap_result result = SWAP_REFUSED;
    cadre_error again;
    if (plan(&self, error)) {
        if (go_forward(&self, report, error)) {
            result = SWAP_DONE;
        } else if (!go_back(&self, &again)) {
            result = SWAP_FAILED;
            cadre_game_drop_world(self.game); // It may be empty, and must not replace a save.
            cadre_fail(error, "%s; nor could the old version go on: %s", error->message,
                       again.message);
        }
    }
    if (cadre_play_clock(play)->tick == before.tick) {
        cadre_play_clock(play)->phase = before.phase; // The next tick comes when it would have.
    }
    cadre_free(cadre_game_host(self.game), self.concerned);
    return result;
}
