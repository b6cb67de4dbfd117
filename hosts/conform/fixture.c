// Opens the plugin under test in a game, with every watch in place.
#include "fixture.h"

#include "api_watch.h"
#include "malloc_watch.h"

#include <cadre/stage.h>
#include <game/image.h>
#include <os/float_mode.h>

#include <inttypes.h>

static void *reallocate(void *user, const char *plugin, void *block, uint64_t size) {
    return checked_allocator_reallocate(&((fixture *)user)->allocator, plugin, block, size);
}

static void log_line(void *user, const char *plugin, uint32_t severity, const char *text) {
    (void)user, (void)severity;
    fprintf(stderr, "%s%s%s\n", plugin ? plugin : "", plugin ? ": " : "", text);
}

static void begin_call(fixture *self, const char *plugin, const char *slot, const char *type) {
    bool is_subjects = plugin && strcmp(plugin, self->trial->subject->name) == 0;
    self->span_depth = 1;
    conform_calling(slot, type);
    conform_set_calling_subject(is_subjects);
    if (self->observer) {
        self->observer(self, self->observer_user, true);
    }
    if (is_subjects) {
        hook_spoil_stack();
    }
}

static void end_call(fixture *self) {
    if (self->world) {
        api_watch_note_failure(self->world, NULL);
    }
    if (self->observer) {
        self->observer(self, self->observer_user, false);
    }
    conform_calling(NULL, NULL);
    conform_set_calling_subject(false);
}

static void follow_span(void *user, const char *plugin, const char *span, const char *type) {
    fixture *self = user;
    if (type) {
        begin_call(self, plugin, span, type);
    } else if (span && self->span_depth) {
        self->span_depth++;
    } else if (self->span_depth && --self->span_depth == 0) {
        end_call(self);
    }
}

static void run_jobs_backwards(const cadre_host *host, cadre_job *job, void *data, uint32_t count) {
    (void)host;
    while (count--) {
        job(data, count, 0);
    }
}

static void watch_module(fixture *self) {
    conform_follow(&self->module->library);
    malloc_watch_install(&self->module->library.object, self->allocator.junk);
    hook_install(self->module, self->options.hook, self->options.stack_junk);
    if (self->options.reverses_jobs) {
        self->module->host.run_jobs = run_jobs_backwards;
    }
    if (self->options.alter) {
        self->options.alter(self->module);
    }
}

static bool prepare_plugins(void *user, cadre_registry *registry, cadre_error *error) {
    fixture *self = user;
    const conform_subject *subject = self->trial->subject;
    fixture_watch_float_mode(self, "when it is loaded");
    self->module = cadre_registry_named(registry, subject->name);
    if (!self->module) {
        return cadre_fail(error, "its name is not the same each time that it is loaded");
    }
    watch_module(self);
    conform_doing("opening the plugin");
    bool needs_actions = subject->aspects & ASPECT_AI && !self->has_game;
    const cadre_plugin *dummies = dummy_plugin(subject, &self->module->library, needs_actions);
    return cadre_registry_add(registry, dummies, error) != NULL;
}

static void watch_opened_plugins(void *user) {
    fixture_watch_float_mode(user, "in `open`");
}

/// The null renderer draws nothing, but refuses a frame that makes no sense.
static bool start_view(fixture *self, cadre_error *error) {
    const cadre_module *module = cadre_game_load_plugin(self->game, "render_null", error);
    cadre_renderer renderer;
    if (!module || !cadre_module_find(module, CADRE_RENDERER, &renderer, sizeof renderer) ||
        !renderer.start(renderer.self, &(cadre_render_target){.size = sizeof(cadre_render_target)},
                        error)) {
        return false;
    }
    self->renderer = renderer;
    cadre_registry_find(cadre_game_registry(self->game), CADRE_VIEW, &self->view,
                        sizeof self->view);
    self->view.use_renderer(self->view.self, &self->renderer);
    return true;
}

static cadre_game *open_game(fixture *self, const char *game, bool view, cadre_error *error) {
    const conform_subject *subject = self->trial->subject;
    const char *plugins[MOST_COMPANIONS + 2] = {subject->path};
    for (uint32_t i = 0; !game && i < subject->companion_count; i++) {
        plugins[i + 1] = subject->companions[i];
    }
    // It is the provider of all that it offers, whichever the game or the host would pick.
    char choices[MOST_OFFERS][sizeof *subject->offers + PATH_MAX];
    const char *providers[MOST_OFFERS + 1] = {NULL};
    for (uint32_t i = 0; i < subject->offer_count; i++) {
        snprintf(choices[i], sizeof *choices, "%s=%s", subject->offers[i], subject->path);
        providers[i] = choices[i];
    }
    cadre_game_options options = {
        .game = game ? game : subject->path,
        .text = game ? NULL : "{\"plugins\": []}",
        .folder = game ? NULL : subject->folder,
        .seed = &self->seed,
        .plugins = plugins,
        .providers = providers,
        .view = view,
        .empty = true,
        .registry = {.threads = self->options.threads ? self->options.threads : 1,
                     .scalar = self->options.scalar,
                     .user = self,
                     .log = log_line,
                     .reallocate = reallocate,
                     .profile = follow_span},
        .before_opening = prepare_plugins,
        .after_opening = watch_opened_plugins,
    };
    conform_doing("loading the plugin and those that it needs");
    return cadre_game_open(&options, error);
}

bool fixture_try_to_open(fixture *self, const conform_trial *trial, fixture_options options,
                         cadre_error *error) {
    const char *game = options.game ? options.game : trial->options->game;
    uint32_t aspects = trial->subject->aspects;
    bool view = aspects & ASPECT_VIEW || (aspects & ASPECT_VIEW_CODE && !options.server);
    *self = (fixture){
        .trial = trial,
        .options = options,
        .seed = trial->options->seed + options.variant,
        .has_game = game != NULL,
        .allocator = {.plugin = trial->subject->name,
                      .junk = options.junk ? options.junk : 0xa5,
                      .refused = options.refused},
    };
    self->game = open_game(self, game, view, error);
    if (!self->game) {
        return false;
    }
    self->world = cadre_game_world(self->game);
    api_watch_install(self->world, trial->subject);
    self->host = cadre_registry_host(cadre_game_registry(self->game));
    // Loading the null renderer would make it the provider in place of the one under test.
    return !view || aspects & ASPECT_RENDERER || start_view(self, error);
}

void fixture_open(fixture *self, const conform_trial *trial, fixture_options options) {
    cadre_error error;
    conform_require(fixture_try_to_open(self, trial, options, &error), &error);
}

void fixture_close(fixture *self) {
    conform_doing("closing the plugin");
    if (self->renderer.stop) {
        self->view.use_renderer(self->view.self, NULL);
        self->renderer.stop(self->renderer.self);
    }
    self->world = NULL;
    cadre_game_close(self->game);
    self->game = NULL;
    fixture_watch_float_mode(self, "in `close`");
}

void fixture_watch_float_mode(fixture *self, const char *when) {
    if (float_mode_reset() && !self->float_mode_changed) {
        self->float_mode_changed = when;
    }
}

cadre_random fixture_random(const fixture *self, const char *purpose, uint64_t key) {
    cadre_random stream =
        cadre_random_branch((cadre_random){self->seed}, cadre_name_of(purpose).hash);
    return cadre_random_branch(stream, key);
}

/// One game view looks down on everything, and the others are two players' and a watcher's.
static bool compose(fixture *self, const cadre_input *inputs, float blend, cadre_error *error) {
    const cadre_world_header *header = cadre_world_header_of(self->world);
    cadre_camera above = {{0, 150, 0},
                          cadre_quat_about((cadre_vec3){1, 0, 0}, -CADRE_PI / 2),
                          1.5f,
                          .near_plane = 0.1f,
                          .far_plane = 1000};
    const uint32_t size = sizeof(cadre_game_view_desc);
    const cadre_game_view_desc *const views[] = {
        &(cadre_game_view_desc){size, 0, .camera = &above},
        &(cadre_game_view_desc){size, 0, .input = inputs},
        &(cadre_game_view_desc){size, 1, .input = inputs ? inputs + 1 : NULL, .has_pad = true},
        &(cadre_game_view_desc){size, .player = CADRE_NO_PLAYER},
    };
    cadre_frame_request request = {
        .size = sizeof request,
        .width = 640,
        .height = 360,
        .options = header->tick / 4 % 2 ? CADRE_VIEW_DIAGNOSTICS : 0,
        .blend = blend,
        .dt = 1.0f / (float)header->rate,
        .view_count = CADRE_COUNT(views),
        .views = views,
    };
    const cadre_frame *frame = self->view.compose(self->view.self, &request, error);
    fixture_watch_float_mode(self, "in drawing a frame");
    return frame && self->renderer.draw(self->renderer.self, frame, error);
}

bool fixture_show(fixture *self, uint32_t kind, const cadre_input *inputs, cadre_error *error) {
    if (!self->view.compose) {
        return true;
    }
    uint64_t tick = cadre_world_header_of(self->world)->tick;
    conform_doing("syncing the view with tick %" PRIu64, tick);
    bool synced = cadre_world_sync(self->world, kind, error);
    fixture_watch_float_mode(self, "in the view's sync");
    conform_doing("drawing tick %" PRIu64, tick);
    return synced && compose(self, inputs, (float)(tick % 3) / 2, error);
}

cadre_bytes fixture_save(const fixture *self) {
    cadre_error error;
    cadre_bytes save = {0};
    conform_doing("saving the world");
    cadre_image *image = cadre_image_capture(self->game, &error);
    conform_require(image && cadre_image_compress(image, NULL, &save, &error), &error);
    cadre_image_free(image);
    return save;
}

void fixture_load(fixture *self, cadre_bytes *save) {
    cadre_error error;
    conform_doing("loading the world");
    cadre_image *image =
        cadre_image_decompress(cadre_reader_of(save), NULL, CADRE_MAX_IMAGE_SIZE, &error);
    conform_require(image && cadre_image_restore(image, self->game, NULL, &error) &&
                        fixture_show(self, CADRE_SYNC_JUMP, NULL, &error),
                    &error);
    cadre_image_free(image);
    cadre_bytes_free(save);
}
