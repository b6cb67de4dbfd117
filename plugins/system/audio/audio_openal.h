// What the files of the OpenAL plugin share.
#pragma once

#include <cadre/assets.h>
#include <cadre/audio.h>
#include <cadre/scene.h>

#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alext.h>

#define MAX_VOICES 128

typedef struct audio_settings {
    float volume;
    uint32_t voices;
    bool loopback;
} audio_settings;

/// A file that has been read.
typedef struct recording {
    cadre_asset file;
    ALuint buffer; ///< 0 without a device, and for a bad file.
    float seconds; ///< 0 for a bad file.
} recording;

typedef enum voice_state {
    VOICE_FREE,
    VOICE_WAITING, ///< To start, or to go on after a pause.
    VOICE_PLAYING,
} voice_state;

typedef struct voice {
    ALuint source;
    voice_state state;
    cadre_sound sound;
    float seconds, age;
    bool loops;
    cadre_entity owner;
    uint32_t idle_frames, idle_ticks; ///< Since a loop was last asked for.
} voice;

typedef struct audio_context {
    audio_settings settings;
    cadre_assets assets;
    const cadre_host *host;

    bool device_sought;
    bool was_unplugged;
    float silent_seconds; ///< Since it was unplugged, or last sought.
    ALCdevice *device;
    ALCcontext *mixer; ///< Null while there is nothing to play on.

    recording *recordings;
    uint32_t recording_count, recording_capacity;

    voice voices[MAX_VOICES];
    uint32_t voice_count;
    cadre_camera listeners[CADRE_MAX_GAME_VIEWS];
    uint32_t listener_count;
} audio_context;

// device.c

/// Directs this thread's OpenAL calls to our device, which the first call opens. False if there is
/// none.
bool device_select(audio_context *audio);
void device_close(audio_context *audio);

/// Call it every frame. It moves to the default device when ours has been unplugged.
void device_watch(audio_context *audio, float dt);

// recordings.c

/// Reads the file unless that has been done. Null on failure.
const recording *recording_load(audio_context *audio, cadre_asset file, cadre_error *error);

/// The same, but a failure is a warning, once for each file.
const recording *recording_for(audio_context *audio, cadre_asset file);

void recordings_close(audio_context *audio);

// voices.c

void voices_play(void *self, const cadre_sound *given);
void voices_loop(void *self, const cadre_sound *given, cadre_entity owner);
void voices_count_tick(audio_context *audio);

/// Starts, moves and ends the voices. A `dt` of 0 pauses them.
void voices_advance(audio_context *audio, float dt);
