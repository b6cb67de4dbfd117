// Sound through OpenAL Soft. The plugin is a presenter too: that is how it learns where the game
// views' cameras are, and whether time passes.
#include "audio_openal.h"

#include <cadre/plugin.h>

static const cadre_field settings_fields[] = {
    CADRE_FIELD(audio_settings, volume, .initial = "1", .min = 0, .max = 1,
                .doc = "Multiplies every sound's gain"),
    CADRE_FIELD(audio_settings, voices, .initial = "32", .min = 1, .max = MAX_VOICES,
                .doc = "How many sounds can play at once"),
    CADRE_FIELD(audio_settings, loopback,
                .doc = "Plays into memory, for the interface's mix, instead of on a sound card"),
};
static const cadre_layout settings = CADRE_LAYOUT("audio_openal", audio_settings, settings_fields);

static bool open_audio(void *self, const cadre_host *host, cadre_error *error) {
    (void)error;
    ((audio_context *)self)->host = host;
    return true;
}

static void close_audio(void *self) {
    audio_context *audio = self;
    device_close(audio);
    recordings_close(audio);
}

static bool load(void *self, cadre_asset file, cadre_error *error) {
    return recording_load(self, file, error) != NULL;
}

static bool mix(void *self, float *samples, uint32_t frames) {
    audio_context *audio = self;
    if (!audio->settings.loopback || frames > INT32_MAX || !device_select(audio)) {
        return false;
    }
    alcRenderSamplesSOFT(audio->device, samples, (ALCsizei)frames);
    return true;
}

static void hear_tick(const cadre_scene *scene, void *state, const cadre_tick *tick) {
    (void)state, (void)tick;
    if (scene->view->index == 0) {
        voices_count_tick(scene->self);
    }
}

static void hear_frame(const cadre_scene *scene, void *state) {
    (void)state;
    audio_context *audio = scene->self;
    audio->listeners[scene->view->index] = scene->view->camera;
    if (scene->view->index + 1 == scene->view->count) {
        audio->listener_count = scene->view->count;
        device_watch(audio, scene->dt);
        voices_advance(audio, scene->dt);
    }
}

static const cadre_presenter_vtable listener = {
    .size = sizeof listener, .sync = hear_tick, .draw = hear_frame};

static const cadre_audio table = {
    .size = sizeof table, .load = load, .play = voices_play, .loop = voices_loop, .mix = mix};

CADRE_PLUGIN("audio_openal", "1.0.0", .context_size = sizeof(audio_context), .settings = &settings,
             .open = open_audio, .close = close_audio,
             .needs = CADRE_NEEDS(CADRE_NEED(audio_context, assets, CADRE_ASSETS)),
             .provides = CADRE_PROVIDES({CADRE_AUDIO, &table}), .presenters = CADRE_LIST(&listener))
