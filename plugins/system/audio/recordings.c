// Reads WAV files, with SDL's decoder, into OpenAL's buffers.
#include "audio_openal.h"

#include <SDL.h>

#define LARGEST_FILE (128 << 20)
#define LOWEST_RATE 1000
#define HIGHEST_RATE 384000

typedef struct decoded {
    SDL_AudioSpec format;
    Uint8 *bytes;
    Uint32 size;
} decoded;

static bool decode(const char *path, decoded *wave, cadre_error *error) {
    SDL_RWops *stream = SDL_RWFromFile(path, "rb");
    if (!stream) {
        return cadre_fail(error, "%s", SDL_GetError());
    }
    if (SDL_RWsize(stream) > LARGEST_FILE) {
        SDL_RWclose(stream);
        return cadre_fail(error, "a sound can be at most %d MiB", LARGEST_FILE >> 20);
    }
    SDL_SetHint(SDL_HINT_WAVE_TRUNCATION, "strict");
    return SDL_LoadWAV_RW(stream, SDL_TRUE, &wave->format, &wave->bytes, &wave->size) ||
           cadre_fail(error, "cannot be read as a WAV file: %s", SDL_GetError());
}

static bool check(const decoded *wave, cadre_error *error) {
    if (wave->format.channels > 2) {
        return cadre_fail(error, "it has %d channels, and a sound must be mono or stereo",
                          wave->format.channels);
    }
    if (wave->format.freq < LOWEST_RATE || wave->format.freq > HIGHEST_RATE) {
        return cadre_fail(error, "its rate of %d Hz is not from %d to %d", wave->format.freq,
                          LOWEST_RATE, HIGHEST_RATE);
    }
    return wave->size > 0 || cadre_fail(error, "it holds no samples");
}

static bool fill_buffer(ALuint *buffer, const SDL_AudioSpec *format, const SDL_AudioCVT *samples) {
    alGetError();
    alGenBuffers(1, buffer);
    alBufferData(*buffer, format->channels == 2 ? AL_FORMAT_STEREO16 : AL_FORMAT_MONO16,
                 samples->buf, samples->len_cvt, format->freq);
    if (alGetError() != AL_NO_ERROR) {
        alDeleteBuffers(1, buffer);
        *buffer = 0;
    }
    return *buffer != 0;
}

/// Every format becomes 16 bits, which also keeps a float file's NaNs out of the mix.
static bool upload(audio_context *audio, const decoded *wave, recording *made, cadre_error *error) {
    const SDL_AudioSpec *format = &wave->format;
    SDL_AudioCVT samples;
    if (SDL_BuildAudioCVT(&samples, format->format, format->channels, format->freq, AUDIO_S16SYS,
                          format->channels, format->freq) < 0) {
        return cadre_fail(error, "%s", SDL_GetError());
    }
    samples.len = (int)wave->size;
    samples.buf = cadre_allocate(audio->host, wave->size, (uint64_t)samples.len_mult);
    if (!samples.buf) {
        return cadre_fail(error, "out of memory");
    }
    memcpy(samples.buf, wave->bytes, wave->size);
    bool uploaded = SDL_ConvertAudio(&samples) == 0 &&
                    (!device_select(audio) || fill_buffer(&made->buffer, format, &samples));
    cadre_free(audio->host, samples.buf);
    if (!uploaded) {
        return cadre_fail(error, "out of memory");
    }
    made->seconds = (float)samples.len_cvt / (float)(2 * format->channels * format->freq);
    return true;
}

static recording *find(const audio_context *audio, cadre_asset file) {
    for (uint32_t i = 0; i < audio->recording_count; i++) {
        if (audio->recordings[i].file.hash == file.hash) {
            return &audio->recordings[i];
        }
    }
    return NULL;
}

static recording *add(audio_context *audio, cadre_asset file) {
    if (!cadre_reserve(audio->host, &audio->recordings, &audio->recording_capacity,
                       audio->recording_count + 1, sizeof(recording))) {
        return NULL;
    }
    recording *added = &audio->recordings[audio->recording_count++];
    *added = (recording){.file = file};
    return added;
}

const recording *recording_load(audio_context *audio, cadre_asset file, cadre_error *error) {
    recording *found = find(audio, file);
    if (found && found->seconds > 0) {
        return found;
    }
    found = found ? found : add(audio, file);
    const char *path = audio->assets.path(audio->assets.self, file);
    if (!path || !found) {
        cadre_fail(error, "%s", found ? "a sound is not one of the game's files" : "out of memory");
        return NULL;
    }
    decoded wave = {0};
    bool loaded =
        decode(path, &wave, error) && check(&wave, error) && upload(audio, &wave, found, error);
    SDL_FreeWAV(wave.bytes);
    if (!loaded) {
        cadre_fail(error, "%s: %s", path, error->message);
    }
    return loaded ? found : NULL;
}

const recording *recording_for(audio_context *audio, cadre_asset file) {
    const recording *found = find(audio, file);
    cadre_error error;
    if (!found && file.hash && !(found = recording_load(audio, file, &error))) {
        cadre_warn(audio->host, "%s", error.message);
    }
    return found && found->seconds > 0 ? found : NULL;
}

void recordings_close(audio_context *audio) {
    cadre_free(audio->host, audio->recordings);
    // Only this frees the decoder's hint. If SDL was started, whoever started it does so.
    if (!SDL_WasInit(0)) {
        SDL_Quit();
    }
}
