// A game view's pointer, and the widgets under it. The player aims at what the last frame showed,
// so that frame's widgets decide what is hit, and a widget needs no id.
#pragma once

#include <cadre/host.h>
#include <cadre/view.h>

typedef struct widget {
    cadre_rectangle area;
    uint32_t kind; ///< A cadre_widget_kind.
} widget;

typedef CADRE_ARRAY(widget) widget_array;

typedef struct pointer_state {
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
} pointer_state;

/// `input` may be null.
void pointer_begin_frame(pointer_state *self, cadre_rectangle viewport,
                         const cadre_pointer_input *input);

/// Returns its cadre_widget_state.
uint32_t pointer_add_widget(const cadre_host *host, pointer_state *self, widget added);

void pointer_end_frame(pointer_state *self);

/// Whether a cursor is wanted, and the system's is not where it is.
bool pointer_needs_drawing(const pointer_state *self, bool has_pad);

/// Whether the last frame had a widget at this pixel of the overlay.
bool pointer_is_covered(const pointer_state *self, cadre_vec2 pixel);

void pointer_free(const cadre_host *host, pointer_state *self);
