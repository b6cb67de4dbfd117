// Immediate-mode widgets: call one in each frame that should show it, from a presenter's `draw`.
//
//     cadre_rectangle menu = cadre_ui_centred(cadre_ui_viewport(scene), 200, 100);
//     if (cadre_ui_button(scene, cadre_ui_cut_top(&menu, 40), (cadre_ui){.text = "Quit"})) { ... }
//
// They need no ids and keep no state. A gamepad works them by moving the cursor: its cross hops
// from button to button, and its left stick goes anywhere. The view makes them of <cadre/scene.h>
// alone, so a game with another look writes its own around cadre_widget.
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

/// The view's widgets. A cadre_ui may grow, so its size comes with it.
struct cadre_widget_api {
    uint32_t size;
    void (*panel)(const cadre_scene *, const cadre_rectangle *, const cadre_vec4 *colour);
    void (*modal)(const cadre_scene *, const cadre_vec4 *colour);
    void (*image)(const cadre_scene *, const cadre_rectangle *, cadre_asset,
                  const cadre_vec4 *tint);
    void (*label)(const cadre_scene *, const cadre_rectangle *, const cadre_ui *, uint32_t size);
    bool (*button)(const cadre_scene *, const cadre_rectangle *, const cadre_ui *, uint32_t size);
    bool (*text_field)(const cadre_scene *, const cadre_rectangle *, char *text, uint64_t capacity,
                       const cadre_ui *, uint32_t size);
};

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

/// A backdrop that keeps clicks from whatever lies under it.
static inline void cadre_ui_panel(const cadre_scene *scene, cadre_rectangle area,
                                  cadre_vec4 colour) {
    scene->api->widgets->panel(scene, &area, &colour);
}

/// Veils the game view. Only widgets drawn after it can be used, and the player's devices drive
/// nothing in the game.
static inline void cadre_ui_modal(const cadre_scene *scene, cadre_vec4 colour) {
    scene->api->widgets->modal(scene, &colour);
}

/// The largest square in the middle of the area.
static inline void cadre_ui_image(const cadre_scene *scene, cadre_rectangle area, cadre_asset image,
                                  cadre_vec4 tint) {
    scene->api->widgets->image(scene, &area, image, &tint);
}

static inline void cadre_ui_label(const cadre_scene *scene, cadre_rectangle area, cadre_ui look) {
    scene->api->widgets->label(scene, &area, &look, sizeof look);
}

/// True in the frame in which a click on it ends.
static inline bool cadre_ui_button(const cadre_scene *scene, cadre_rectangle area, cadre_ui look) {
    return scene->api->widgets->button(scene, &area, &look, sizeof look);
}

/// For a text field of your own: types into, or erases from, the end of a UTF-8 text. A character
/// that does not fit is dropped whole. True if the text changed.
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

/// One line of UTF-8 to type in, in `capacity` bytes that include its terminator.
/// `look.text` is a hint, shown while it is empty. True if the text changed.
static inline bool cadre_ui_text_field(const cadre_scene *scene, cadre_rectangle area, char *text,
                                       size_t capacity, cadre_ui look) {
    return scene->api->widgets->text_field(scene, &area, text, capacity, &look, sizeof look);
}
