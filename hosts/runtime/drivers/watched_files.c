// Lists the game's files, and polls them without taking much of the frame's time.
#include "watched_files.h"

#include <game/clock.h>
#include <os/time.h>

#include <stdlib.h>

/// A game with very many files is polled less often.
#define SHORTEST_POLL_NS (CADRE_NS_PER_SECOND / 100)
#define POLL_NS_PER_FILE 100000

/// Reading a large, broken model again and again may take only a small share of the time.
#define SHORTEST_RETRY_NS (CADRE_NS_PER_SECOND / 4)
#define RETRY_PAUSE_OVER_COST 100

// Listing

static uint64_t content_of(const char *path) {
    uint64_t hash;
    bool read = cadre_path_is_file(path) && cadre_hash_file(path, &hash, &(cadre_error){{0}});
    return read ? hash : 0;
}

static bool add_file(watched_files *self, game_source source, const char *path) {
    for (uint32_t i = 0; i < self->list.count; i++) {
        const watched_file *file = &self->list.items[i];
        if (file->source.key == source.key && file->source.kind == source.kind &&
            strcmp(file->path, path) == 0) {
            return true;
        }
    }
    char *copy = strdup(path);
    if (!copy || !CADRE_RESERVE(cadre_game_host(self->game), self->list, self->list.count + 1)) {
        free(copy);
        return false;
    }
    uint64_t content = content_of(path);
    cadre_file_watch watch = cadre_file_watch_start(path, self->listed_at_ns);
    content = watch.is_read ? content : UNKNOWN_CONTENT;
    self->list.items[self->list.count++] =
        (watched_file){source, copy, watch, content, .running = content};
    return true;
}

static bool add_asset(watched_files *self, const cadre_stored_asset *entry) {
    game_source source = {SOURCE_ASSET, entry->about.asset.hash};
    const cadre_model_file *files = entry->whole ? entry->whole->files : NULL;
    bool added =
        *cadre_asset_node_suffix(entry->about.name) || add_file(self, source, entry->about.path);
    for (const cadre_model_file *file = files; added && file; file = file->next) {
        added = add_file(self, source, file->path);
    }
    return added;
}

bool watched_files_list(watched_files *self, cadre_error *error) {
    cadre_game *game = self->game;
    bool added = true;
    for (uint32_t i = 0; i < cadre_game_files_of(game)->count; i++) {
        added &= add_file(self, (game_source){SOURCE_GAME_FILE, i},
                          cadre_game_files_of(game)->paths.items[i]);
    }
    const cadre_module *module;
    for (self->known_plugins = 0;
         (module = cadre_registry_module(cadre_game_registry(game), self->known_plugins));
         self->known_plugins++) {
        cadre_name name =
            cadre_game_host(game)->intern(cadre_game_host(game), module->library.plugin.name);
        added &=
            !module->path || add_file(self, (game_source){SOURCE_PLUGIN, name.hash}, module->path);
    }
    const cadre_game_asset *asset;
    for (self->known_assets = 0; (asset = cadre_game_asset_at(game, self->known_assets));
         self->known_assets++) {
        added &=
            add_asset(self, cadre_asset_store_find(cadre_game_asset_store(game), asset->asset));
    }
    return added || cadre_fail(error, "out of memory");
}

static bool list_new_files(watched_files *self, cadre_error *error) {
    bool grown = cadre_registry_module(cadre_game_registry(self->game), self->known_plugins) ||
                 cadre_game_asset_at(self->game, self->known_assets);
    bool listed = !grown || watched_files_list(self, error);
    self->listed_at_ns = cadre_file_clock_ns();
    return listed;
}

// Polling

void watched_file_forget_refusal(watched_file *file) {
    free(file->refusal);
    free(file->lacked);
    file->refusal = file->lacked = NULL;
    file->is_unreadable = false;
}

static bool poll_files(watched_files *self, uint64_t now_ns) {
    bool changed = false;
    for (uint32_t i = 0; i < self->list.count; i++) {
        watched_file *file = &self->list.items[i];
        bool was_read = file->watch.is_read;
        if (!cadre_file_watch_poll(&file->watch, file->path)) {
            continue;
        }
        uint64_t before = file->content;
        file->content = content_of(file->path);
        bool is_saved_again = file->refusal && !was_read;
        if (file->content != before || is_saved_again) {
            watched_file_forget_refusal(file);
            changed = true;
        }
    }
    uint64_t pause_ns = (uint64_t)self->list.count * POLL_NS_PER_FILE;
    self->next_poll_ns = now_ns + (pause_ns > SHORTEST_POLL_NS ? pause_ns : SHORTEST_POLL_NS);
    return changed;
}

static bool has_what_it_lacked(cadre_game *game, const watched_file *file) {
    cadre_error ignored;
    if (file->lacked) {
        return cadre_asset_store_add(cadre_game_asset_store(game), file->lacked, NULL, false,
                                     &ignored) != NULL;
    }
    revision again;
    if (file->is_unreadable && file->source.kind == SOURCE_ASSET &&
        revision_read(&again, game, file->source, &ignored)) {
        revision_close(&again, game);
        return true;
    }
    return false;
}

/// A file may be refused for want of another, which is not watched since the game never had it.
static bool poll_lacks(watched_files *self, uint64_t now_ns) {
    if (now_ns < self->next_retry_ns) {
        return false;
    }
    bool supplied = false;
    for (uint32_t i = 0; i < self->list.count; i++) {
        watched_file *file = &self->list.items[i];
        if (has_what_it_lacked(self->game, file)) {
            watched_file_forget_refusal(file);
            supplied = true;
        }
    }
    uint64_t pause_ns = (cadre_time_ns() - now_ns) * RETRY_PAUSE_OVER_COST;
    self->next_retry_ns = now_ns + SHORTEST_RETRY_NS + pause_ns;
    return supplied;
}

bool watched_files_poll(watched_files *self, bool *changed, cadre_error *error) {
    *changed = false;
    uint64_t now_ns = cadre_time_ns();
    if (now_ns < self->next_poll_ns) {
        return true;
    }
    if (!list_new_files(self, error)) {
        return false;
    }
    *changed = poll_files(self, now_ns) || poll_lacks(self, cadre_time_ns());
    return true;
}

void watched_files_free(watched_files *self) {
    for (uint32_t i = 0; i < self->list.count; i++) {
        free(self->list.items[i].path);
        watched_file_forget_refusal(&self->list.items[i]);
    }
    cadre_free(cadre_game_host(self->game), self->list.items);
}
