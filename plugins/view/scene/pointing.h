// A game view's pointer, and the widgets under it. The player aims at what the last frame showed,
// so that frame's widgets decide what is hit, and a widget needs no id.
#pragma once

#include "array.h"

#include <cadre/view.h>

typedef struct view_context view_context;

typedef struct widget {
    cadre_rectangle area;
    uint32_t kind; ///< A cadre_widget_kind.
} widget;

typedef ARRAY(widget) widget_array;

typedef struct pointing {
    cadre_pointer pointer;
    cadre_view_wishes wishes;
    widget_array shown, drawing; ///< The last frame's, and this one's.
    uint32_t top;                ///< Which of `shown` is under the cursor, if any.
    cadre_vec2 pressed_at;
    bool pressed_on_world;
    bool clicked;   ///< No widget has taken this frame's click yet.
    bool has_focus; ///< The text widget at `pressed_at` has the keyboard.
    bool placed;    ///< The cursor has been moved at all.
    bool steered;   ///< Last by a pad or the keys, so the system's cursor is not where it is.
} pointing;

/// `input` may be null.
void pointing_begin_frame(pointing *self, cadre_rectangle viewport,
                          const cadre_pointer_input *input);

/// Returns its cadre_widget_state.
uint32_t pointing_add_widget(view_context *view, pointing *self, widget added);

/// Draws the cursor if the system does not.
void pointing_end_frame(view_context *view, uint32_t game_view);

/// Whether the last frame had a widget at this pixel of the overlay.
bool pointing_is_covered(const pointing *self, cadre_vec2 pixel);

void pointing_free(view_context *view, pointing *self);
