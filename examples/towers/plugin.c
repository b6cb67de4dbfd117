// The plugin's descriptor and settings.
#include "screen.h"

static const cadre_field design_fields[] = {
    CADRE_TEXT_FIELD(design, title),
    CADRE_TEXT_FIELD(design, blurb),
    CADRE_FIELD(design, model, .doc = "Its node \"turret\" turns to the target"),
    CADRE_FIELD(design, shot, .initial = "shot", .refers_to = CADRE_REFERS_TO_PREFAB),
    CADRE_FIELD(design, cost, .max = 1e6),
    CADRE_FIELD(design, build_time, .initial = "2", .min = 0.01, .max = 3600, .doc = "Seconds"),
    CADRE_FIELD(design, range, .initial = "5", .min = 0.1, .max = 100, .doc = "Metres"),
    CADRE_FIELD(design, reload, .initial = "1", .max = 3600, .doc = "Seconds"),
    CADRE_FIELD(design, damage, .max = 1e6),
};
static const cadre_layout design_layout = CADRE_LAYOUT("design", design, design_fields);

static const cadre_field cue_fields[] = {
    CADRE_FIELD(cue, event),
    CADRE_FIELD(cue, file, .doc = "A WAV file"),
    CADRE_FIELD(cue, gain, .initial = "1", .min = 0.001, .max = 1),
};
static const cadre_layout cue_layout = CADRE_LAYOUT("cue", cue, cue_fields);

static const cadre_field settings_fields[] = {
    CADRE_ARRAY_FIELD(towers_settings, designs, .layout = &design_layout,
                      .doc = "The archers, the cannon and the frost tower"),
    CADRE_LIST_FIELD(towers_settings, sounds, .layout = &cue_layout),
};
static const cadre_layout settings = CADRE_LAYOUT("towers", towers_settings, settings_fields);

// Only the view reads the actions. Declaring them lets a player bind other controls.
CADRE_PLUGIN("towers", "1.0.0", .context_size = sizeof(towers_context), .settings = &settings,
             .needs = CADRE_NEEDS(CADRE_NEED(towers_context, collision, CADRE_COLLISION),
                                  CADRE_NEED(towers_context, navigation, CADRE_NAVIGATION),
                                  CADRE_WANT(towers_context, audio, CADRE_AUDIO)),
             .entity_types = CADRE_LIST(&attacker_type, &campaign_type, &castle_type, &gate_type,
                                        &lair_type, &shot_type, &siege_type, &tower_type),
             .commands = CADRE_LIST(&build_command, &upgrade_command, &sell_command,
                                    &call_wave_command, &shut_gate_command, &travel_command),
             .actions = CADRE_ACTIONS(
                 {"pan_x", CADRE_ACTION_AXIS, "key:d -key:a pad:right_x"},
                 {"pan_y", CADRE_ACTION_AXIS, "key:w -key:s pad:right_y"},
                 {"zoom", CADRE_ACTION_AXIS, "key:e -key:q pad:right_trigger -pad:left_trigger"},
                 {"archers", CADRE_ACTION_BUTTON, "key:1 pad:x"},
                 {"cannon", CADRE_ACTION_BUTTON, "key:2 pad:y"},
                 {"frost", CADRE_ACTION_BUTTON, "key:3 pad:right_stick"},
                 {"gate", CADRE_ACTION_BUTTON, "key:g pad:left_shoulder"},
                 {"call", CADRE_ACTION_BUTTON, "key:space pad:right_shoulder"}),
             .representations = CADRE_LIST(&attacker_look, &tower_look),
             .presenters = CADRE_LIST(&screen_presenter))
