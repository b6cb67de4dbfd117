// Plays the sound that the game file gives to each event.
#include "combat_effects.h"

/// Metres a second at which footsteps are at their loudest.
#define RUNNING_SPEED 5.5f

static const cadre_field cue_fields[] = {
    CADRE_FIELD(cue, name, .doc = "Of any event, or a gun's report, or \"burning\""),
    CADRE_FIELD(cue, file, .doc = "A WAV file; null for silence"),
    CADRE_FIELD(cue, range, .min = 0, .max = 100000,
                .doc = "Metres at which it has faded to nothing; 0 is heard everywhere"),
    CADRE_FIELD(cue, gain, .initial = "1", .min = 0.001, .max = 1),
    CADRE_FIELD(cue, variation, .initial = "0.06", .min = 0, .max = 0.5,
                .doc = "The share by which its pitch strays, so that no two are alike"),
};
static const cadre_layout cue_layout = CADRE_LAYOUT("cue", cue, cue_fields);

static const cadre_field settings_fields[] = {
    CADRE_LIST_FIELD(effects_settings, sounds, .layout = &cue_layout),
    CADRE_LIST_FIELD(effects_settings, more_sounds, .layout = &cue_layout,
                     .doc = "For a mod to add or replace a few, and keep the rest"),
};
const cadre_layout effects_settings_layout =
    CADRE_LAYOUT("combat_effects", effects_settings, settings_fields);

/// A mod's come first; null past the end.
static const cue *cue_at(const effects_settings *settings, uint32_t index) {
    if (index < settings->more_sounds.count) {
        return &settings->more_sounds.items[index];
    }
    index -= settings->more_sounds.count;
    return index < settings->sounds.count ? &settings->sounds.items[index] : NULL;
}

static const cue *cue_named(const effects_settings *settings, cadre_name name) {
    const cue *found = cue_at(settings, 0);
    for (uint32_t i = 1; found && found->name.hash != name.hash; i++) {
        found = cue_at(settings, i);
    }
    return found;
}

static cadre_sound sound_of(const cue *chosen, cadre_vec3 position) {
    return (cadre_sound){
        .file = chosen->file, .position = position, .range = chosen->range, .gain = chosen->gain};
}

bool sounds_load(const effects_context *self, cadre_error *error) {
    const cue *listed;
    for (uint32_t i = 0; (listed = cue_at(&self->settings, i)); i++) {
        if (listed->file.hash && !cadre_load_sound(&self->audio, listed->file, error)) {
            return false;
        }
    }
    return true;
}

void sounds_hear(const cadre_scene *scene, const cadre_event *event) {
    effects_context *self = scene->self;
    combat_shot fired = {0};
    combat_step step = {RUNNING_SPEED};
    cadre_event_read(scene, event, &combat_shot_event, &fired);
    cadre_event_read(scene, event, &combat_step_event, &step);
    const cue *chosen = fired.report.hash ? cue_named(&self->settings, fired.report) : NULL;
    chosen = chosen ? chosen : cue_named(&self->settings, event->name);
    if (chosen) {
        cadre_sound sound = sound_of(chosen, event->position);
        sound.gain *= cadre_clamp(step.speed / RUNNING_SPEED, 0.2f, 1);
        sound.pitch = 1 + chosen->variation * cadre_random_between(&self->random, -1, 1);
        cadre_play_sound(&self->audio, sound);
    }
}

void sounds_loop(const effects_context *self, const char *name, cadre_entity owner,
                 cadre_vec3 position) {
    const cue *chosen = cue_named(&self->settings, cadre_name_of(name));
    if (chosen) {
        cadre_loop_sound(&self->audio, sound_of(chosen, position), owner);
    }
}
