// The driver behind --watch: keeps the list of watched files, decides which changes to try
// together, and tells the user how it went.
#include "hot_swap.h"
#include "rewind_reload.h"

#include <game/reload.h>
#include <os/file_watch.h>
#include <os/time.h>

#include <stdlib.h>

#define GOOD_NEWS_SECONDS 2
#define LOSS_SECONDS 10

/// A game with very many files is polled less often.
#define SHORTEST_POLL_NS (CADRE_NS_PER_SECOND / 100)
#define POLL_NS_PER_FILE 100000

/// Reading a large, broken model again and again may take only a small share of the time.
#define SHORTEST_RETRY_NS (CADRE_NS_PER_SECOND / 4)
#define RETRY_PAUSE_OVER_COST 100

/// Stands for the hash of a file that has changed since the game read it.
#define UNKNOWN_CONTENT 1

typedef struct watched_file {
    game_source source;
    char *path;
    cadre_file_watch watch;
    uint64_t content;   ///< A hash of what was last read; 0 if it could not be.
    uint64_t running;   ///< The content that the game has. Any other is waiting to take over.
    bool is_unreadable; ///< It was refused before the game was touched.
    bool is_tried;      ///< In the attempt that is under way.
    char *refusal;      ///< Why it is waiting, as the user was told; or null.
    char *lacked;       ///< An asset that it names and that could not be loaded; or null.
} watched_file;

struct cadre_reloader {
    cadre_driver driver;
    cadre_play *play;
    cadre_game *game;
    cadre_rewind *rewind;
    cadre_reload_counts counts;

    watched_file *files;
    uint32_t count, capacity;
    uint32_t known_plugins, known_assets; ///< How many the game had when the list was made.
    uint64_t listed_at_ns;
    uint64_t next_poll_ns, next_retry_ns;
    char caption[256];
};

static bool is_waiting(const watched_file *file) {
    return file->content != file->running;
}

// The list of files

static uint64_t content_of(const char *path) {
    uint64_t hash;
    bool read = cadre_path_is_file(path) && cadre_hash_file(path, &hash, &(cadre_error){{0}});
    return read ? hash : 0;
}

static bool add_file(cadre_reloader *self, game_source source, const char *path) {
    for (const watched_file *file = self->files; file && file < self->files + self->count; file++) {
        if (file->source.key == source.key && file->source.kind == source.kind &&
            strcmp(file->path, path) == 0) {
            return true;
        }
    }
    char *copy = strdup(path);
    if (!copy || !cadre_reserve(cadre_game_host(self->game), &self->files, &self->capacity,
                                self->count + 1, sizeof *self->files)) {
        free(copy);
        return false;
    }
    uint64_t content = content_of(path);
    cadre_file_watch watch = cadre_file_watch_start(path, self->listed_at_ns);
    content = watch.is_read ? content : UNKNOWN_CONTENT;
    self->files[self->count++] = (watched_file){source, copy, watch, content, .running = content};
    return true;
}

static bool add_asset(cadre_reloader *self, const cadre_stored_asset *entry) {
    game_source source = {SOURCE_ASSET, entry->about.asset.hash};
    const cadre_model_file *files = entry->whole ? entry->whole->files : NULL;
    bool added =
        *cadre_asset_node_suffix(entry->about.name) || add_file(self, source, entry->about.path);
    for (const cadre_model_file *file = files; added && file; file = file->next) {
        added = add_file(self, source, file->path);
    }
    return added;
}

static bool list_files(cadre_reloader *self, cadre_error *error) {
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

static bool list_new_files(cadre_reloader *self, cadre_error *error) {
    bool grown = cadre_registry_module(cadre_game_registry(self->game), self->known_plugins) ||
                 cadre_game_asset_at(self->game, self->known_assets);
    bool listed = !grown || list_files(self, error);
    self->listed_at_ns = cadre_file_clock_ns();
    return listed;
}

// Telling the user

static void refuse(cadre_reloader *self, watched_file *file, const cadre_error *cause) {
    bool names_it = strncmp(cause->message, file->path, strlen(file->path)) == 0;
    cadre_error line;
    cadre_fail(&line, "not reloaded: %s%s%s", names_it ? "" : file->path, names_it ? "" : ": ",
               cause->message);
    const char *missed = cadre_game_asset_store(self->game)->missed.text;
    free(file->lacked);
    file->lacked = *missed ? strdup(missed) : NULL;
    if (!file->refusal || strcmp(file->refusal, line.message) != 0) {
        free(file->refusal);
        file->refusal = strdup(line.message);
        cadre_warn(cadre_game_host(self->game), "%s", line.message);
        self->counts.refusals++;
    }
}

static void forget_refusal(watched_file *file) {
    free(file->refusal);
    free(file->lacked);
    file->refusal = file->lacked = NULL;
    file->is_unreadable = false;
}

static void announce(cadre_reloader *self, const revision *revisions, uint32_t count,
                     const cadre_report *losses, uint64_t began_ns) {
    cadre_error line = {"reloaded"};
    for (uint32_t i = 0; i < count; i++) {
        cadre_fail(&line, "%s%s %s", line.message, i ? "," : "", revisions[i].path);
    }
    cadre_fail(&line, "%s at tick %llu, in %.0f ms", line.message,
               (unsigned long long)cadre_play_clock(self->play)->tick,
               (double)(cadre_time_ns() - began_ns) / 1e6);
    cadre_game_host(self->game)->log(cadre_game_host(self->game), CADRE_LOG_NOTE, line.message);
    cadre_play_notify(self->play, losses->count ? LOSS_SECONDS : GOOD_NEWS_SECONDS, "%s%s%s",
                      line.message, losses->count ? "\n" : "", losses->first.message);
    if (losses->count) {
        cadre_play_stress_notice(self->play);
    }
    self->counts.reloads++;
}

/// A refusal stays on the screen until it is mended.
static void show_refusals(cadre_reloader *self, bool has_other_news) {
    cadre_error notice = {""};
    const char *first = NULL;
    for (const watched_file *file = self->files; file < self->files + self->count; file++) {
        if (file->refusal) {
            cadre_fail(&notice, "%s%s%s", notice.message, first ? "\n" : "", file->refusal);
            first = first ? first : file->path;
        }
    }
    if (first || (self->driver.caption && !has_other_news)) {
        cadre_play_notify(self->play, first ? INFINITY : 0, "%s", notice.message);
        cadre_play_stress_notice(self->play);
    }
    snprintf(self->caption, sizeof self->caption, "still running the old %.200s\n",
             first ? cadre_path_name(first) : "");
    self->driver.caption = first ? self->caption : NULL;
}

// Attempts

/// Reads the files that are to be tried, and leaves out those that are unreadable or no news.
static uint32_t read_revisions(cadre_reloader *self, revision *revisions) {
    uint32_t count = 0;
    for (watched_file *file = self->files; file < self->files + self->count; file++) {
        bool is_read = false; // A model may have several files.
        for (uint32_t i = 0; i < count; i++) {
            is_read |= revisions[i].source.kind == file->source.kind &&
                       revisions[i].source.key == file->source.key;
        }
        cadre_error cause;
        if (!file->is_tried || is_read) {
            continue;
        }
        if (!revision_read(&revisions[count], self->game, file->source, &cause)) {
            refuse(self, file, &cause);
            file->is_unreadable = true;
            file->is_tried = false;
        } else if (revision_is_news(&revisions[count], self->game)) {
            count++;
        } else {
            revision_close(&revisions[count], self->game);
            file->running = file->content;
            file->is_tried = false;
            forget_refusal(file);
        }
    }
    return count;
}

static swap_result carry_game_over(cadre_reloader *self, revision *revisions, uint32_t count,
                                   cadre_report *losses, cadre_error *error) {
    if (self->rewind && !rewind_before_reload(self->rewind, error)) {
        return SWAP_FAILED;
    }
    reload_state state;
    swap_result result = reload_state_take(&state, self->game, error)
                             ? hot_swap(self->play, revisions, count, &state, losses, error)
                             : SWAP_REFUSED;
    if (self->rewind && result != SWAP_FAILED) {
        rewind_after_reload(self->rewind, result == SWAP_DONE ? state.image : NULL);
    }
    reload_state_free(&state);
    return result;
}

/// Tries the files that are marked. `count` becomes the number of revisions that they made.
static swap_result attempt(cadre_reloader *self, uint32_t *count, cadre_error *error) {
    uint64_t began_ns = cadre_time_ns();
    revision *revisions =
        cadre_allocate(cadre_game_host(self->game), self->count, sizeof *revisions);
    if (!revisions) {
        cadre_fail(error, "out of memory");
        return SWAP_FAILED;
    }
    *cadre_game_asset_store(self->game)->missed.text = '\0';
    *count = read_revisions(self, revisions);
    cadre_report losses = {.host = cadre_game_host(self->game)};
    swap_result result =
        *count ? carry_game_over(self, revisions, *count, &losses, error) : SWAP_DONE;
    if (*count && result == SWAP_DONE) {
        announce(self, revisions, *count, &losses, began_ns);
    }
    for (uint32_t i = 0; i < *count; i++) {
        revision_close(&revisions[i], self->game);
    }
    cadre_free(cadre_game_host(self->game), revisions);
    for (watched_file *file = self->files; file < self->files + self->count; file++) {
        if (file->is_tried && result == SWAP_DONE) {
            file->running = file->content;
            forget_refusal(file);
        } else if (file->is_tried && result == SWAP_REFUSED && *count == 1) {
            refuse(self, file, error);
        }
        file->is_tried = false;
    }
    return result;
}

/// A change to another of a model's files may have made it readable.
static bool is_worth_trying(const watched_file *file) {
    return is_waiting(file) && (!file->is_unreadable || file->source.kind == SOURCE_ASSET);
}

/// Changes may need each other, as a new field and the prefab that sets it do, so all are tried
/// together first. Then one that is refused does not hold the others back.
static bool try_waiting_files(cadre_reloader *self, cadre_error *error) {
    for (watched_file *file = self->files; file < self->files + self->count; file++) {
        file->is_tried = is_worth_trying(file);
    }
    uint32_t count = 0;
    swap_result result = attempt(self, &count, error);
    bool one_by_one = result == SWAP_REFUSED && count > 1;
    for (source_kind kind = 0; one_by_one && kind <= SOURCE_GAME_FILE; kind++) {
        for (uint32_t i = 0; i < self->count && result != SWAP_FAILED; i++) {
            if (self->files[i].source.kind == kind && is_worth_trying(&self->files[i])) {
                self->files[i].is_tried = true;
                result = attempt(self, &count, error);
            }
        }
    }
    return result != SWAP_FAILED;
}

// The driver

static bool poll_files(cadre_reloader *self, uint64_t now_ns) {
    bool changed = false;
    for (watched_file *file = self->files; file < self->files + self->count; file++) {
        bool was_read = file->watch.is_read;
        if (!cadre_file_watch_poll(&file->watch, file->path)) {
            continue;
        }
        uint64_t before = file->content;
        file->content = content_of(file->path);
        bool is_saved_again = file->refusal && !was_read;
        if (file->content != before || is_saved_again) {
            forget_refusal(file);
            changed = true;
        }
    }
    uint64_t pause_ns = (uint64_t)self->count * POLL_NS_PER_FILE;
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
static bool poll_lacks(cadre_reloader *self, uint64_t now_ns) {
    if (now_ns < self->next_retry_ns) {
        return false;
    }
    bool supplied = false;
    for (watched_file *file = self->files; file < self->files + self->count; file++) {
        if (has_what_it_lacked(self->game, file)) {
            forget_refusal(file);
            supplied = true;
        }
    }
    uint64_t pause_ns = (cadre_time_ns() - now_ns) * RETRY_PAUSE_OVER_COST;
    self->next_retry_ns = now_ns + SHORTEST_RETRY_NS + pause_ns;
    return supplied;
}

static bool begin_frame(cadre_driver *driver, cadre_play *play, cadre_error *error) {
    (void)play;
    cadre_reloader *self = driver->self;
    uint64_t now_ns = cadre_time_ns();
    if (now_ns < self->next_poll_ns) {
        return true;
    }
    if (!list_new_files(self, error)) {
        return false;
    }
    if (!poll_files(self, now_ns) && !poll_lacks(self, cadre_time_ns())) {
        return true;
    }
    uint64_t reloads = self->counts.reloads;
    if (!try_waiting_files(self, error)) {
        return false;
    }
    show_refusals(self, self->counts.reloads > reloads);
    return list_files(self, error); // A model may have come to refer to other files.
}

cadre_reloader *cadre_reloader_start(cadre_play *play, cadre_rewind *rewind, cadre_error *error) {
    cadre_game *game = cadre_play_game(play);
    cadre_reloader *self = cadre_game_has_private_copies(game) ? malloc(sizeof *self) : NULL;
    if (!self) {
        cadre_fail(error, cadre_game_has_private_copies(game)
                              ? "out of memory"
                              : "only a game that was opened with private_copies can be reloaded");
        return NULL;
    }
    *self = (cadre_reloader){
        .driver = {.self = self, .begin_frame = begin_frame},
        .play = play,
        .game = game,
        .rewind = rewind,
        .listed_at_ns = cadre_game_opened_at_ns(game),
    };
    if (!list_files(self, error)) {
        cadre_reloader_close(self);
        return NULL;
    }
    cadre_play_add_driver(play, &self->driver);
    return self;
}

void cadre_reloader_close(cadre_reloader *reloader) {
    if (!reloader) {
        return;
    }
    for (uint32_t i = 0; i < reloader->count; i++) {
        free(reloader->files[i].path);
        forget_refusal(&reloader->files[i]);
    }
    cadre_free(cadre_game_host(reloader->game), reloader->files);
    free(reloader);
}

cadre_reload_counts cadre_reloader_counts(const cadre_reloader *reloader) {
    return reloader->counts;
}
