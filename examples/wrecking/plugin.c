// The plugin's descriptor and settings.
#include "wrecking.h"

static const cadre_field fields[] = {
    CADRE_FIELD(wrecking_settings, crash, .doc = "A WAV file, like the others"),
    CADRE_FIELD(wrecking_settings, engine),
    CADRE_FIELD(wrecking_settings, fanfare),
};
static const cadre_layout settings = CADRE_LAYOUT("wrecking", wrecking_settings, fields);

CADRE_PLUGIN("wrecking", "1.0.0", .context_size = sizeof(wrecking_context), .settings = &settings,
             .needs = CADRE_NEEDS(CADRE_WANT(wrecking_context, audio, CADRE_AUDIO)),
             .entity_types = CADRE_LIST(&brick_type, &building_type, &crane_type, &job_type),
             .actions = CADRE_ACTIONS({"drive", CADRE_ACTION_AXIS, "key:w -key:s pad:left_y"},
                                      {"steer", CADRE_ACTION_AXIS, "key:d -key:a pad:left_x"},
                                      {"swing", CADRE_ACTION_AXIS,
                                       "key:right -key:left pad:right_x"},
                                      {"lift", CADRE_ACTION_AXIS, "key:up -key:down pad:right_y"},
                                      {"again", CADRE_ACTION_BUTTON, "key:r pad:y"}),
             .representations = CADRE_LIST(&brick_look, &crane_look),
             .presenters = CADRE_LIST(&hud))
