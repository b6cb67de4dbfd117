// The driver behind --watch: decides which changes to try together, goes back when new code fails,
// and tells the user how it went.
#include "fallback.h"
#include "hot_swap.h"
#include "rewind_reload.h"
#include "watched_files.h"

#include <game/reload.h>
#include <os/fault_guard.h>
#include <os/time.h>

#include <stdlib.h>

#define GOOD_NEWS_SECONDS 2
#define LOSS_SECONDS 10

/// New code that keeps a processor busy for this long in one tick is taken to hang.
#define LONGEST_TICK_SECONDS 10

struct cadre_reloader {
    cadre_driver driver;
    cadre_play *play;
    cadre_game *game;
    cadre_rewind *rewind;
    cadre_reload_counts counts;
    watched_files watched;
    fallback fallback;
    bool plays_frames; ///< So that it can recover from what it abandons.
    bool has_crashed;  ///< In this frame.
    char caption[256];
};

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
    for (uint32_t index = 0; index < self->watched.list.count; index++) {
        const watched_file *file = &self->watched.list.items[index];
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
    for (uint32_t index = 0; index < self->watched.list.count; index++) {
        watched_file *file = &self->watched.list.items[index];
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
            watched_file_forget_refusal(file);
        }
    }
    return count;
}

/// `state` becomes the game's present one. If the revisions cannot take that, they get `otherwise`,
/// unless it is null.
static swap_result carry_game_over(cadre_reloader *self, const earlier_version *version,
                                   reload_state *state, const reload_state *otherwise,
                                   cadre_report *losses, cadre_error *error) {
    if (self->rewind && !rewind_before_reload(self->rewind, error)) {
        return SWAP_FAILED;
    }
    swap_result result = SWAP_REFUSED;
    if (reload_state_take(state, self->game, error)) {
        swap_request request = {version->revisions, version->count, state, otherwise};
        result = hot_swap(self->play, request, losses, error);
    }
    const cadre_image *before = result == SWAP_DONE ? state->image : NULL;
    if (result == SWAP_FAILED ||
        (self->rewind && !rewind_after_reload(self->rewind, before, error))) {
        return SWAP_FAILED;
    }
    return result;
}

/// Tries the files that are marked. `count` becomes the number of revisions that they made.
static swap_result attempt(cadre_reloader *self, uint32_t *count, cadre_error *error) {
    uint64_t began_ns = cadre_time_ns();
    const cadre_host *host = cadre_game_host(self->game);
    earlier_version version = {
        .revisions = cadre_allocate(host, self->watched.list.count, sizeof(revision))};
    if (!version.revisions) {
        cadre_fail(error, "out of memory");
        return SWAP_FAILED;
    }
    *cadre_game_asset_store(self->game)->missed.text = '\0';
    *count = version.count = read_revisions(self, version.revisions);
    cadre_report losses = {.host = host};
    swap_result result =
        *count ? carry_game_over(self, &version, &version.state, NULL, &losses, error) : SWAP_DONE;
    if (*count && result == SWAP_DONE) {
        announce(self, version.revisions, *count, &losses, began_ns);
        fallback_push(&self->fallback, version);
    } else {
        earlier_version_free(&version, self->game);
    }
    for (uint32_t index = 0; index < self->watched.list.count; index++) {
        watched_file *file = &self->watched.list.items[index];
        if (file->is_tried && result == SWAP_DONE) {
            file->running = file->content;
            watched_file_forget_refusal(file);
        } else if (file->is_tried && result == SWAP_REFUSED && *count == 1) {
            refuse(self, file, error);
        }
        file->is_tried = false;
    }
    return result;
}

/// A change to another of a model's files may have made it readable.
static bool is_worth_trying(const watched_file *file) {
    return file->content != file->running &&
           (!file->is_unreadable || file->source.kind == SOURCE_ASSET);
}

/// Changes may need each other, as a new field and the prefab that sets it do, so all are tried
/// together first. Then one that is refused does not hold the others back.
static bool try_waiting_files(cadre_reloader *self, cadre_error *error) {
    for (uint32_t index = 0; index < self->watched.list.count; index++) {
        watched_file *file = &self->watched.list.items[index];
        file->is_tried = is_worth_trying(file);
    }
    uint32_t count = 0;
    swap_result result = attempt(self, &count, error);
    bool one_by_one = result == SWAP_REFUSED && count > 1;
    for (source_kind kind = 0; one_by_one && kind <= SOURCE_GAME_FILE; kind++) {
        for (uint32_t i = 0; i < self->watched.list.count && result != SWAP_FAILED; i++) {
            if (self->watched.list.items[i].source.kind == kind &&
                is_worth_trying(&self->watched.list.items[i])) {
                self->watched.list.items[i].is_tried = true;
                result = attempt(self, &count, error);
            }
        }
    }
    return result != SWAP_FAILED;
}

// Going back

static void refuse_version(cadre_reloader *self, const earlier_version *version,
                           const cadre_error *failure) {
    cadre_error cause;
    cadre_fail(&cause, "the game has gone back to the version before, since this one failed: %s",
               failure->message);
    *cadre_game_asset_store(self->game)->missed.text = '\0';
    for (uint32_t index = 0; index < self->watched.list.count; index++) {
        watched_file *file = &self->watched.list.items[index];
        for (uint32_t i = 0; i < version->count; i++) {
            game_source source = version->revisions[i].source;
            if (source.kind == file->source.kind && source.key == file->source.key) {
                file->running = UNKNOWN_CONTENT;
                file->is_unreadable = true;
                refuse(self, file, &cause);
            }
        }
    }
    show_refusals(self, false);
}

/// Undoes the last reload, and goes on from the last good tick. `error` says what has failed.
static bool go_back(cadre_reloader *self, cadre_error *error) {
    earlier_version version = fallback_pop(&self->fallback);
    cadre_report losses = {.host = cadre_game_host(self->game)};
    reload_state state = {0};
    cadre_error cause;
    bool gone_back =
        cadre_world_restore(cadre_game_world(self->game), &self->fallback.last_good, &cause) &&
        carry_game_over(self, &version, &state, &version.state, &losses, &cause) == SWAP_DONE;
    if (gone_back) {
        refuse_version(self, &version, error);
    }
    reload_state_free(&state);
    earlier_version_free(&version, self->game);
    return gone_back || cadre_fail(error, "%s; nor could the old version go on: %s", error->message,
                                   cause.message);
}

typedef struct guarded_call {
    cadre_reloader *self;
    const cadre_input *inputs;
    cadre_error *error;
    bool succeeded;
} guarded_call;

static bool call_guarded(void (*function)(void *call), guarded_call call, cadre_guard_limit limit) {
    uint64_t tick = cadre_world_header_of(cadre_game_world(call.self->game))->tick;
    const char *fault = cadre_guard_call(function, &call, limit);
    if (!fault) {
        return call.succeeded;
    }
    call.self->has_crashed = true;
    return cadre_fail(call.error, "%s, after tick %llu", fault, (unsigned long long)tick);
}

static void run_update(void *data) {
    guarded_call *call = data;
    call->succeeded =
        cadre_driver_update_below(&call->self->driver, call->self->play, call->inputs, call->error);
}

static void run_frame(void *data) {
    guarded_call *call = data;
    call->succeeded = cadre_play_frame(call->self->play, call->error);
}

static bool is_asked_to_stop(void *data) {
    return cadre_play_is_over(((const guarded_call *)data)->self->play);
}

static bool can_go_back(void *data) {
    const fallback *earlier = &((const guarded_call *)data)->self->fallback;
    return earlier->count > 0 && earlier->last_good.bytes;
}

bool cadre_reloader_play_frame(cadre_reloader *reloader, cadre_error *error) {
    reloader->has_crashed = false;
    reloader->plays_frames = true;
    // The frame in which the first reload lands runs new code too.
    cadre_guard_limit limit = {.may_abandon = can_go_back};
    if (call_guarded(run_frame, (guarded_call){.self = reloader, .error = error}, limit)) {
        return true;
    }
    const cadre_world *world = cadre_game_world(reloader->game);
    bool is_of_the_code = world && (reloader->has_crashed || cadre_world_tick_failed(world));
    return is_of_the_code && can_go_back(&(guarded_call){.self = reloader}) &&
           go_back(reloader, error);
}

// The driver

static bool begin_frame(cadre_driver *driver, cadre_play *play, cadre_error *error) {
    (void)play;
    cadre_reloader *self = driver->self;
    bool changed;
    if (!watched_files_poll(&self->watched, &changed, error)) {
        return false;
    }
    if (!changed) {
        return true;
    }
    uint64_t reloads = self->counts.reloads;
    if (!try_waiting_files(self, error)) {
        return false;
    }
    show_refusals(self, self->counts.reloads > reloads);
    // A model may have come to refer to other files.
    return watched_files_list(&self->watched, error);
}

/// A job that crashes lets its tick go on, so the tick has a guard of its own to say if it is good.
static bool update(cadre_driver *driver, cadre_play *play, const cadre_input *inputs,
                   cadre_error *error) {
    cadre_reloader *self = driver->self;
    if (!self->plays_frames || self->fallback.count == 0) {
        return cadre_driver_update_below(driver, play, inputs, error);
    }
    cadre_guard_limit limit = {can_go_back, LONGEST_TICK_SECONDS, is_asked_to_stop};
    if (!call_guarded(run_update, (guarded_call){self, inputs, .error = error}, limit)) {
        return false;
    }
    fallback_note_good_state(&self->fallback);
    return true;
}

static void jumped(cadre_driver *driver, cadre_play *play) {
    (void)play;
    fallback_note_good_state(&((cadre_reloader *)driver->self)->fallback);
}

cadre_reloader *cadre_reloader_start(cadre_play *play, cadre_rewind *rewind, cadre_error *error) {
    cadre_game *game = cadre_play_game(play);
    if (!cadre_game_has_private_copies(game)) {
        cadre_fail(error, "only a game that was opened with private_copies can be reloaded");
        return NULL;
    }
    cadre_reloader *self = malloc(sizeof *self);
    if (!self) {
        cadre_fail(error, "out of memory");
        return NULL;
    }
    *self = (cadre_reloader){
        .driver = {.self = self, .begin_frame = begin_frame, .update = update, .jumped = jumped},
        .play = play,
        .game = game,
        .rewind = rewind,
        .watched = {.game = game, .listed_at_ns = cadre_game_opened_at_ns(game)},
        .fallback = {.game = game},
    };
    cadre_guard_arm();
    if (!watched_files_list(&self->watched, error)) {
        cadre_reloader_close(self);
        return NULL;
    }
    cadre_play_add_driver(play, &self->driver);
    return self;
}

void cadre_reloader_close(cadre_reloader *reloader) {
    if (reloader) {
        cadre_guard_disarm();
        fallback_close(&reloader->fallback);
        watched_files_free(&reloader->watched);
        free(reloader);
    }
}

cadre_reload_counts cadre_reloader_counts(const cadre_reloader *reloader) {
    return reloader->counts;
}
