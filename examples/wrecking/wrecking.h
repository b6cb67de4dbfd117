// Wrecking: drive a crane, and knock a building site flat before the time is up.
//
// The physics plugin does nearly all of it. The crane is put together from bodies and joints in
// game.json, and the code here only works its motors, stacks the bricks and keeps the score.
#pragma once

#include <cadre/audio.h>
#include <cadre/physics.h>
#include <cadre/plugin.h>

typedef struct wrecking_settings {
    cadre_asset crash, engine, fanfare;
} wrecking_settings;

typedef struct wrecking_context {
    wrecking_settings settings;
    cadre_audio audio;
} wrecking_context;

typedef enum job_stage {
    JOB_WAITING, ///< The clock starts when the first brick falls.
    JOB_RUNNING,
    JOB_DONE,
    JOB_FAILED,
} job_stage;

typedef struct job {
    cadre_controller controller;
    uint8_t stage; ///< A job_stage.
    uint32_t bricks, fallen;
    float goal, seconds_left;
} job;

/// Tells the job of a brick that has been laid, or has fallen.
typedef struct tally {
    uint32_t laid, fallen;
} tally;

extern const cadre_layout tally_message;

extern const cadre_entity_vtable brick_type, building_type, crane_type, job_type;
extern const cadre_representation_vtable brick_look, crane_look;
extern const cadre_presenter_vtable hud;
