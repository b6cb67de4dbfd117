// What in a clip cannot be followed by blending samples that lie far apart.
#pragma once

#include <cadre/model.h>

typedef struct clip_motion {
    bool steps;       ///< Something jumps in the course of the clip.
    bool ends_differ; ///< Something jumps when it loops.
    float spin;    ///< Radians a second, of the fastest node that goes round instead of to and fro.
    bool measured; ///< The next is known, since something has played the clip.
    float error;   ///< The most that blending over one tick strays from it, in the model's units.
} clip_motion;

/// Looks once at every key.
clip_motion clip_motion_of(const cadre_model *model, const cadre_clip *clip);
