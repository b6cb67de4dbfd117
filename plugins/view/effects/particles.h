// Soft, round particles that face the camera.
#pragma once

#include "draws/batches.h"

/// Its state at birth, from which every later one is worked out.
typedef struct particle {
    double birth;
    cadre_vec3 position, velocity;
    float gravity, drag, life;
    float width, end_width;
    cadre_vec4 colour, end_colour;
    bool glow;
} particle;

typedef struct particles {
    const cadre_host *host;
    const timeline *time;
    uint32_t limit;
    CADRE_ARRAY(particle) living;
    cadre_random random;
} particles;

void particles_add(particles *self, const cadre_burst *burst);

/// Draws those that still live, and forgets the rest.
void particles_draw(particles *self, batches *output);

/// A soft dot in one game view, with two edges of these lengths and directions.
void draw_soft_dot(batches *output, uint32_t game_view, bool glow, cadre_vec3 centre,
                   cadre_vec3 across, cadre_vec3 up, cadre_vec4 colour);
