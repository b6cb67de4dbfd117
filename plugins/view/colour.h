// The rule of <cadre/scene.h> for a colour that is left out.
#pragma once

#include <cadre/base.h>

static inline bool is_unset(cadre_vec4 colour) {
    return colour.x == 0 && colour.y == 0 && colour.z == 0 && colour.w == 0;
}

static inline cadre_vec4 or_white(cadre_vec4 colour) {
    return is_unset(colour) ? (cadre_vec4){1, 1, 1, 1} : colour;
}
