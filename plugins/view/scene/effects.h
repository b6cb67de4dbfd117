// What plugins draw in the world without an entity: models, beams, lights, lines and particles.
#pragma once

#include "array.h"

#include <cadre/scene.h>

typedef struct view_context view_context;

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
            uint32_t first_float; ///< Of its pose, or CADRE_NO_INDEX.
            cadre_box bounds;     ///< In that pose.
        } model;
        struct {
            cadre_line line;
            float width;
        };
        cadre_light light;
    };
} effect;

/// Its state at birth, from which every later one is worked out.
typedef struct particle {
    double birth;
    cadre_vec3 position, velocity;
    float gravity, drag, life;
    float width, end_width;
    cadre_vec4 colour, end_colour;
    bool glow;
} particle;

typedef struct effects {
    ARRAY(effect) drawn; ///< Those of this tick, and then those of this frame.
    ARRAY(float) poses;
    uint32_t drawn_in_tick, poses_in_tick;
    ARRAY(particle) particles;
    cadre_random random;
} effects;

/// All zero is opaque white.
static inline cadre_vec4 or_white(cadre_vec4 colour) {
    bool unset = colour.x == 0 && colour.y == 0 && colour.z == 0 && colour.w == 0;
    return unset ? (cadre_vec4){1, 1, 1, 1} : colour;
}

void effects_begin_tick(view_context *view);
void effects_begin_frame(view_context *view);
void effects_add(view_context *view, effect added);
void effects_add_model(view_context *view, uint32_t passes, const cadre_model_draw *draw);

/// Puts everything into the game views' lists, and forgets what was for this frame alone.
void effects_draw(view_context *view);

void effects_free(view_context *view);

void particles_add(view_context *view, const cadre_burst *burst);
void particles_draw(view_context *view);

/// A soft dot in one game view, with two edges of these lengths and directions.
void particles_draw_dot(view_context *view, uint32_t game_view, bool glow, cadre_vec3 centre,
                        cadre_vec3 across, cadre_vec3 up, cadre_vec4 colour);
