// A provider of sound, which is given nothing but silence to play.
#include "provider.h"

#include <cadre/audio.h>
#include <cadre/stage.h>

#define INTERFACE CADRE_AUDIO

static cadre_asset asset_named(const fixture *self, const char *name) {
    const cadre_assets *assets = cadre_game_assets(self->game);
    cadre_asset asset;
    cadre_error error;
    conform_require(assets->load(assets->self, name, &asset, &error), &error);
    return asset;
}

static void check_files(const conform_trial *trial) {
    fixture self;
    cadre_audio audio;
    cadre_error error = {""};
    provider_open(&self, trial, INTERFACE, &audio, sizeof audio);
    conform_require(CALL(audio, load, audio.self, asset_named(&self, SAMPLE_SOUND), &error),
                    &error);
    EXPECT(!CALL(audio, load, audio.self, asset_named(&self, SAMPLE_JUNK_SOUND), &error),
           "it accepts a file that is no sound");
    EXPECT(strstr(error.message, SAMPLE_JUNK_SOUND),
           "its message does not name the file: \"%.200s\"", error.message);
}

static void check_extremes(const conform_trial *trial) {
    fixture self;
    cadre_audio audio;
    cadre_error error;
    provider_open(&self, trial, INTERFACE, &audio, sizeof audio);
    const cadre_asset files[] = {
        asset_named(&self, SAMPLE_SOUND), asset_named(&self, SAMPLE_JUNK_SOUND), {0}, {1}};
    const float numbers[] = {0, 1, 1, 1, -1, 1e30f, 1e-30f, INFINITY, NAN};
    cadre_random random = fixture_random(&self, "sounds", 0);
    for (uint32_t i = 0; i < 2000; i++) {
        float drawn[4];
        for (int k = 0; k < 4; k++) {
            drawn[k] = numbers[cadre_random_below(&random, CADRE_COUNT(numbers))];
        }
        cadre_sound sound = {sizeof sound,     files[i % 8 < 4 ? i % 8 : 0],
                             {drawn[0], 0, 0}, .range = drawn[1],
                             .gain = drawn[2], .pitch = drawn[3]};
        conform_doing(
            "it had a sound with an x of %g, a range of %g, a gain of %g and a pitch of %g",
            (double)drawn[0], (double)drawn[1], (double)drawn[2], (double)drawn[3]);
        CALL(audio, play, audio.self, &sound);
        CALL(audio, loop, audio.self, &sound, (cadre_entity){i, 1});
        if (i % 500 == 499) {
            conform_require(fixture_show(&self, CADRE_SYNC_STEP, NULL, &error), &error);
        }
    }
    fixture_close(&self);
}

const conform_check audio_checks[] = {
    {"audio.files", "A sound file loads, and a bad one is refused by its name.",
     "Check the file's header in `load`, and begin the message with the file's path.", ASPECT_AUDIO,
     CADRE_NAMES("plugin.runs"), .run = check_files},
    {"audio.extremes", "Any number of sounds may be asked for, with any file and any numbers.",
     "Ignore a sound whose file is unknown or whose numbers are not finite, and let a voice give "
     "way when there is none left.",
     ASPECT_AUDIO, CADRE_NAMES("plugin.runs"), .provokes = true, .run = check_extremes},
    {0},
};
