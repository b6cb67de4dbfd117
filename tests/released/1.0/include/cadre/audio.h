// Sound, for Representations and presenters. Ask for it with CADRE_WANT: a server, a headless run
// and a build without sound leave the table zero, and the functions in the second half then do
// nothing. Each game view's camera listens, and a sound is heard by the nearest one. Sounds stand
// still while the game is paused. [all on the tick's thread]
#pragma once

#include <cadre/error.h>

#define CADRE_AUDIO "cadre.audio/1"

/// Frames a second that `mix` makes.
#define CADRE_AUDIO_MIX_RATE 48000

/// A sound is at its full gain within this share of its range.
#define CADRE_AUDIO_NEAR (1.0f / 16)

typedef struct cadre_sound {
    uint32_t size;    ///< cadre_play_sound and cadre_loop_sound set it.
    cadre_asset file; ///< A WAV file. Only a mono one has a direction.
    cadre_vec3 position;
    /// Metres at which it has faded to nothing. With 0 it has no position, as music has none.
    float range;
    float gain;  ///< 0 is 1.
    float pitch; ///< Multiplies its speed; 0 is 1.
} cadre_sound;

typedef struct cadre_audio {
    uint32_t size;
    void *self;

    /// Reads a file now, to refuse a bad one early. A sound that was not loaded is read when it is
    /// first played, and a bad file is then one warning.
    bool (*load)(void *self, cadre_asset file, cadre_error *error);

    /// Plays once, from this frame on. When voices run out, the quietest sound gives way.
    void (*play)(void *self, const cadre_sound *sound);

    /// Repeats for as long as it is asked for in every tick or in every frame. A call with the same
    /// file and owner moves and changes the sound that is playing.
    void (*loop)(void *self, const cadre_sound *sound, cadre_entity owner);

    /// Takes the next frames, each a left and a right sample, from a provider that is set to play
    /// into memory; false if it is not.
    bool (*mix)(void *self, float *samples, uint32_t frames);
} cadre_audio;

static inline bool cadre_load_sound(const cadre_audio *audio, cadre_asset file,
                                    cadre_error *error) {
    return !audio->load || audio->load(audio->self, file, error);
}

static inline void cadre_play_sound(const cadre_audio *audio, cadre_sound sound) {
    sound.size = sizeof sound;
    if (audio->play) {
        audio->play(audio->self, &sound);
    }
}

static inline void cadre_loop_sound(const cadre_audio *audio, cadre_sound sound,
                                    cadre_entity owner) {
    sound.size = sizeof sound;
    if (audio->loop) {
        audio->loop(audio->self, &sound, owner);
    }
}
