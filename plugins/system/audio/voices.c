// Gives each sound a voice, and places the voices around their nearest listeners.
#include "audio_openal.h"

#include <cadre/math.h>

#define LOWEST_PITCH (1.0f / 16)
#define HIGHEST_PITCH 16.0f

/// A loop ends when this many frames, and as many ticks, have begun without a call for it.
#define LOOP_PATIENCE 2

/// Where a sound is in the space of the camera that is nearest to it.
static cadre_vec3 heard_from(const audio_context *audio, const cadre_sound *sound) {
    if (sound->range <= 0 || audio->listener_count == 0) {
        return cadre_vec3_of(0, 0, 0);
    }
    const cadre_camera *nearest = audio->listeners;
    for (const cadre_camera *other = nearest; other < audio->listeners + audio->listener_count;
         other++) {
        if (cadre_distance(other->position, sound->position) <
            cadre_distance(nearest->position, sound->position)) {
            nearest = other;
        }
    }
    return cadre_rotate(cadre_quat_inverse(nearest->rotation),
                        cadre_sub(sound->position, nearest->position));
}

/// The inverse of the distance, lowered so that it reaches 0 at the range.
static float gain_at(const cadre_sound *sound, cadre_vec3 offset) {
    if (sound->range <= 0) {
        return sound->gain;
    }
    float share = cadre_max(cadre_length(offset) / sound->range, CADRE_AUDIO_NEAR);
    return share < 1 ? sound->gain * (1 / share - 1) / (1 / CADRE_AUDIO_NEAR - 1) : 0;
}

/// What it would be a pity to lose: a one-shot counts for less as it dies away.
static float worth_of(const audio_context *audio, const voice *self) {
    if (self->state == VOICE_FREE) {
        return -1;
    }
    float left = self->loops ? 1 : cadre_max(1 - self->age * self->sound.pitch / self->seconds, 0);
    return left * gain_at(&self->sound, heard_from(audio, &self->sound));
}

/// Fills in the defaults. False for a sound with numbers that OpenAL must not get.
static bool read_sound(const cadre_sound *given, cadre_sound *sound) {
    *sound = *given;
    bool finite =
        isfinite(cadre_length(sound->position) + sound->range + sound->gain + sound->pitch);
    sound->gain = sound->gain == 0 ? 1 : cadre_clamp(sound->gain, 0, 1);
    sound->pitch = sound->pitch == 0 ? 1 : cadre_clamp(sound->pitch, LOWEST_PITCH, HIGHEST_PITCH);
    return finite;
}

static void release(voice *self) {
    alSourceRewind(self->source);
    self->state = VOICE_FREE;
}

/// Null if it cannot be heard, or if every voice has something louder to play.
static voice *begin(audio_context *audio, const cadre_sound *sound, bool loops) {
    const recording *recorded = recording_for(audio, sound->file);
    if (!recorded || !device_select(audio)) {
        return NULL;
    }
    voice *chosen = NULL;
    float least = gain_at(sound, heard_from(audio, sound));
    for (uint32_t i = 0; i < audio->voice_count && least > 0; i++) {
        float worth = worth_of(audio, &audio->voices[i]);
        if (worth < least) {
            least = worth;
            chosen = &audio->voices[i];
        }
    }
    if (chosen) {
        release(chosen);
        *chosen = (voice){chosen->source, VOICE_WAITING, *sound, recorded->seconds, .loops = loops};
        alSourcei(chosen->source, AL_BUFFER, (ALint)recorded->buffer);
        alSourcei(chosen->source, AL_LOOPING, loops);
    }
    return chosen;
}

void voices_play(void *self, const cadre_sound *given) {
    cadre_sound sound;
    if (read_sound(given, &sound)) {
        begin(self, &sound, false);
    }
}

static voice *find_loop(audio_context *audio, cadre_asset file, cadre_entity owner) {
    for (voice *one = audio->voices; one < audio->voices + audio->voice_count; one++) {
        if (one->state != VOICE_FREE && one->loops && one->sound.file.hash == file.hash &&
            cadre_entity_equal(one->owner, owner)) {
            return one;
        }
    }
    return NULL;
}

void voices_loop(void *self, const cadre_sound *given, cadre_entity owner) {
    cadre_sound sound;
    if (!read_sound(given, &sound)) {
        return;
    }
    voice *looping = find_loop(self, sound.file, owner);
    looping = looping ? looping : begin(self, &sound, true);
    if (looping) {
        looping->sound = sound;
        looping->owner = owner;
        looping->idle_frames = looping->idle_ticks = 0;
    }
}

void voices_count_tick(audio_context *audio) {
    for (uint32_t i = 0; i < audio->voice_count; i++) {
        audio->voices[i].idle_ticks++;
    }
}

static bool is_over(const voice *self) {
    if (self->loops) {
        return self->idle_frames >= LOOP_PATIENCE && self->idle_ticks >= LOOP_PATIENCE;
    }
    ALint state = AL_STOPPED;
    alGetSourcei(self->source, AL_SOURCE_STATE, &state);
    return state == AL_STOPPED;
}

static void advance(const audio_context *audio, voice *self, float dt) {
    cadre_vec3 offset = heard_from(audio, &self->sound);
    cadre_vec3 direction = cadre_normalize(offset);
    alSource3f(self->source, AL_POSITION, direction.x, direction.y, direction.z);
    alSourcef(self->source, AL_GAIN, gain_at(&self->sound, offset));
    alSourcef(self->source, AL_PITCH, self->sound.pitch);
    voice_state wanted = dt > 0 ? VOICE_PLAYING : VOICE_WAITING;
    if (self->state != wanted) {
        (wanted == VOICE_PLAYING ? alSourcePlay : alSourcePause)(self->source);
    }
    self->state = wanted;
    self->age += dt;
}

void voices_advance(audio_context *audio, float dt) {
    if (!audio->mixer || !device_select(audio)) {
        return;
    }
    for (voice *one = audio->voices; one < audio->voices + audio->voice_count; one++) {
        if (one->state == VOICE_FREE) {
            continue;
        }
        one->idle_frames++;
        if (is_over(one)) {
            release(one);
        } else {
            advance(audio, one, dt);
        }
    }
}
