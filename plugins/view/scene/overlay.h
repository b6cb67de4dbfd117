// The 2D overlay: rectangles, images and text, as quads.
#pragma once

#include "game_views.h"

/// The null asset draws a plain rectangle.
void overlay_image(view_context *view, quad_array *quads, cadre_rectangle area, cadre_vec4 colour,
                   cadre_asset image);

cadre_vec2 overlay_measure(view_context *view, const char *text, float height);
void overlay_text(view_context *view, quad_array *quads, const cadre_text_style *style,
                  const char *text);

/// What lies over all game views: the lines between them, and the host's quads and texts.
void overlay_compose(view_context *view, const cadre_frame_request *request);
