// Immediate-mode widgets: call one in each frame that should show it, from a presenter's `draw`.
//
//     cadre_rectangle menu = cadre_ui_centred(cadre_ui_viewport(scene), 200, 100);
//     if (cadre_ui_button(scene, cadre_ui_cut_top(&menu, 40), (cadre_ui){.text = "Quit"})) { ... }
//
// They need no ids and keep no state. A gamepad works them by moving the cursor: its cross hops
// from button to button, and its left stick goes anywhere. All are made of <cadre/scene.h> alone,
// so a game with another look writes its own around cadre_widget.
#pragma once

#include <cadre/scene.h>

/// How a widget looks. Zero is the default of every member.
typedef struct cadre_ui {
    const char *text;
    float height;      ///< Of the text; 0 fits the widget.
    cadre_vec4 colour; ///< Of the text.
    cadre_vec4 face;
    cadre_asset image; ///< On a button, a square at its left.
    bool left;         ///< Puts a label's text at its left, instead of in the middle.
    bool selected, disabled;
} cadre_ui;

// Layout: each cut takes a strip off a rectangle, and returns the strip.

static inline cadre_rectangle cadre_ui_viewport(const cadre_scene *scene) {
    cadre_rectangle whole = {0, 0, scene->view->viewport.width, scene->view->viewport.height};
    return whole;
}

static inline cadre_rectangle cadre_ui_centred(cadre_rectangle area, float width, float height) {
    return CADRE_VALUE(cadre_rectangle){area.x + (area.width - width) / 2,
                                        area.y + (area.height - height) / 2, width, height};
}

static inline cadre_rectangle cadre_ui_inset(cadre_rectangle area, float margin) {
    return cadre_ui_centred(area, cadre_max(area.width - 2 * margin, 0),
                            cadre_max(area.height - 2 * margin, 0));
}

static inline cadre_rectangle cadre_ui_cut_top(cadre_rectangle *area, float height) {
    area->y += height;
    area->height -= height;
    return CADRE_VALUE(cadre_rectangle){area->x, area->y - height, area->width, height};
}

static inline cadre_rectangle cadre_ui_cut_bottom(cadre_rectangle *area, float height) {
    area->height -= height;
    return CADRE_VALUE(cadre_rectangle){area->x, area->y + area->height, area->width, height};
}

static inline cadre_rectangle cadre_ui_cut_left(cadre_rectangle *area, float width) {
    area->x += width;
    area->width -= width;
    return CADRE_VALUE(cadre_rectangle){area->x - width, area->y, width, area->height};
}

static inline cadre_rectangle cadre_ui_cut_right(cadre_rectangle *area, float width) {
    area->width -= width;
    return CADRE_VALUE(cadre_rectangle){area->x + area->width, area->y, width, area->height};
}

// Widgets

static inline cadre_vec4 cadre_ui_or_(cadre_vec4 given, float red, float green, float blue) {
    return given.w > 0 ? given : CADRE_VALUE(cadre_vec4){red, green, blue, 1};
}

/// A backdrop that keeps clicks from whatever lies under it.
static inline void cadre_ui_panel(const cadre_scene *scene, cadre_rectangle area,
                                  cadre_vec4 colour) {
    cadre_widget(scene, area, CADRE_WIDGET_COVER);
    cadre_draw_rectangle(scene, area, cadre_ui_or_(colour, 0.012f, 0.016f, 0.024f));
}

/// Veils the game view. Only widgets drawn after it can be used, and the player's devices drive
/// nothing in the game.
static inline void cadre_ui_modal(const cadre_scene *scene, cadre_vec4 colour) {
    cadre_vec4 shade = {0, 0, 0, 0.6f};
    cadre_widget(scene, cadre_ui_viewport(scene), CADRE_WIDGET_MODAL);
    cadre_draw_rectangle(scene, cadre_ui_viewport(scene), colour.w > 0 ? colour : shade);
}

/// The largest square in the middle of the area.
static inline void cadre_ui_image(const cadre_scene *scene, cadre_rectangle area, cadre_asset image,
                                  cadre_vec4 tint) {
    float side = cadre_min(area.width, area.height);
    cadre_draw_image(scene, cadre_ui_centred(area, side, side), image, tint);
}

static inline void cadre_ui_label(const cadre_scene *scene, cadre_rectangle area, cadre_ui look) {
    cadre_vec2 align = {look.left ? 0 : 0.5f, 0.5f};
    cadre_vec4 colour = cadre_ui_or_(look.colour, 1, 1, 1);
    colour.w *= look.disabled ? 0.3f : 1;
    cadre_text_style style = {0,
                              area.x + area.width * align.x,
                              area.y + area.height / 2,
                              align,
                              look.height > 0 ? look.height : area.height * 0.55f,
                              colour,
                              false};
    cadre_draw_text(scene, style, "%s", look.text ? look.text : "");
}

static inline void cadre_ui_face_(const cadre_scene *scene, cadre_rectangle area, cadre_ui look,
                                  uint32_t state) {
    cadre_vec4 face = cadre_ui_or_(look.face, 0.045f, 0.065f, 0.1f);
    float light = state & CADRE_WIDGET_HELD ? 0.7f : state & CADRE_WIDGET_HOVERED ? 1.9f : 1;
    light = look.disabled ? 0.45f : light;
    cadre_vec4 lit = {face.x * light, face.y * light, face.z * light, face.w};
    cadre_vec4 rim = {lit.x * 2.5f, lit.y * 2.5f, lit.z * 2.5f, face.w};
    cadre_vec4 gold = {1, 0.62f, 0.1f, 1};
    cadre_draw_rectangle(scene, area, look.selected ? gold : rim);
    cadre_draw_rectangle(scene, cadre_ui_inset(area, look.selected ? 2.0f : 1.0f), lit);
}

/// True in the frame in which a click on it ends.
static inline bool cadre_ui_button(const cadre_scene *scene, cadre_rectangle area, cadre_ui look) {
    uint32_t state =
        cadre_widget(scene, area, look.disabled ? CADRE_WIDGET_COVER : CADRE_WIDGET_BUTTON);
    cadre_ui_face_(scene, area, look, state);
    if (look.image.hash) {
        cadre_rectangle square = cadre_ui_cut_left(&area, cadre_min(area.width, area.height));
        cadre_vec4 tint = {1, 1, 1, look.disabled ? 0.3f : 1};
        cadre_ui_image(scene, cadre_ui_inset(square, square.height / 8), look.image, tint);
    }
    cadre_ui_label(scene, area, look);
    return !look.disabled && state & CADRE_WIDGET_CLICKED;
}

/// Types into, or erases from, the end of a UTF-8 text that has room for `capacity` bytes with its
/// terminator. A character that does not fit is dropped whole. True if the text changed.
static inline bool cadre_ui_edit(const cadre_pointer *pointer, char *text, size_t capacity) {
    size_t length = strlen(text);
    if (pointer->pressed & CADRE_MENU_ERASE && length > 0) {
        while (--length > 0 && (text[length] & 0xc0) == 0x80) {
        }
        text[length] = '\0';
        return true;
    }
    size_t typed = strlen(pointer->text);
    while (typed > 0 && (length + typed >= capacity || (pointer->text[typed] & 0xc0) == 0x80)) {
        typed--;
    }
    memcpy(text + length, pointer->text, typed);
    text[length + typed] = '\0';
    return typed > 0;
}

/// One line to type in. `look.text` is a hint, shown while it is empty. True if the text changed.
static inline bool cadre_ui_text_field(const cadre_scene *scene, cadre_rectangle area, char *text,
                                       size_t capacity, cadre_ui look) {
    uint32_t state =
        cadre_widget(scene, area, look.disabled ? CADRE_WIDGET_COVER : CADRE_WIDGET_TEXT);
    look.selected = state & CADRE_WIDGET_FOCUSED;
    bool changed = look.selected && cadre_ui_edit(cadre_pointer_of(scene), text, capacity);
    look.face = cadre_ui_or_(look.face, 0.015f, 0.02f, 0.03f);
    cadre_ui_face_(scene, area, look, state);

    cadre_ui_cut_left(&area, area.height / 4);
    look.height = look.height > 0 ? look.height : area.height * 0.55f;
    look.left = true;
    look.disabled |= !*text;
    const char *end = text;
    while (*end && cadre_measure_text(scene, end, look.height).x > area.width - area.height / 4) {
        while ((*++end & 0xc0) == 0x80) {
        }
    }
    look.text = *text ? end : look.text;
    cadre_ui_label(scene, area, look);
    if (look.selected) {
        cadre_ui_cut_left(&area, cadre_measure_text(scene, end, look.height).x);
        cadre_draw_rectangle(scene, cadre_ui_centred(cadre_ui_cut_left(&area, 3), 2, look.height),
                             look.colour);
    }
    return changed;
}
