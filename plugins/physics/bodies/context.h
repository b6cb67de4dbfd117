// The plugin's context, for the callbacks that are outside the step.
#pragma once

#include "lent_hulls.h"
#include "overlay.h"
#include "step.h"

typedef struct physics_settings {
    cadre_vec3 gravity;
    float level_friction;
} physics_settings;

typedef struct physics {
    physics_settings settings;
    cadre_tables tables;
    cadre_assets assets;
    cadre_spatial spatial;
    cadre_searcher searcher;
    cadre_collision collision;
    cadre_pieces pieces;
    solver solver;
    bool has_stepped; ///< Since the last restore, so the solver's contacts are this world's.
    hull_lender lender;
    overlay_marks marks;
} physics;
