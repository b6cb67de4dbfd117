// Turns UTF-8 text into quads. A line ends at a newline, or before it grows past `limit` pixels.
#pragma once

#include "ui/font.h"

#include <cadre/scene.h>

typedef CADRE_ARRAY(cadre_quad) quad_array;

cadre_vec2 text_measure(font *face, const char *text, float height, float limit);
void text_draw(font *face, quad_array *quads, const cadre_text_style *style, const char *text,
               float limit);
