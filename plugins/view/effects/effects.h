// What plugins draw in the world without an entity: models, beams, lights and lines.
#pragma once

#include "draws/batches.h"

typedef enum effect_kind {
    EFFECT_MODEL,
    EFFECT_BEAM,
    EFFECT_LIGHT,
    EFFECT_LINE
} effect_kind;

typedef struct effect {
    effect_kind kind;
    uint32_t passes; ///< Those that may show it.
    union {
        struct {
            cadre_transform transform;
            cadre_vec4 tint;
            uint32_t index;
            uint32_t first_float;  ///< Of its pose, or CADRE_NO_INDEX.
            uint32_t first_hidden; ///< Of its list of hidden nodes, or CADRE_NO_INDEX.
            cadre_box bounds;      ///< In that pose.
        } model;
        struct {
            cadre_line line;
            float width;
        };
        cadre_light light;
    };
} effect;

/// What one game view gets besides its draws.
typedef struct view_effects {
    CADRE_ARRAY(cadre_line) lines;
    uint32_t light_count;
    cadre_light lights[CADRE_MAX_LIGHTS];
} view_effects;

typedef struct effects {
    const cadre_host *host;
    model_table *models;
    batches *output;
    CADRE_ARRAY(effect) drawn; ///< Those of this tick, and then those of this frame.
    CADRE_ARRAY(float) poses;
    CADRE_ARRAY(uint32_t) hidden;
    uint32_t drawn_in_tick, poses_in_tick, hidden_in_tick;
    view_effects by_view[CADRE_MAX_GAME_VIEWS];
    uint64_t poses_sampled;
} effects;

void effects_begin_tick(effects *self);
void effects_begin_frame(effects *self);
void effects_add(effects *self, effect added);
void effects_add_model(effects *self, uint32_t passes, const cadre_model_draw *draw);

/// Puts everything into the game views' lists, and forgets what was for this frame alone.
void effects_draw(effects *self);

void effects_free(effects *self);
