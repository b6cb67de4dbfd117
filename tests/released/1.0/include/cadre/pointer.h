// The pointer: a game view's cursor, wheel, menu keys and typed text. It is local, and changes at
// frame rate. The simulation never sees it, but only the commands that view code issues.
#pragma once

#include <cadre/base.h>

#define CADRE_MAX_TYPED 32

typedef enum cadre_menu_key {
    CADRE_MENU_SELECT = 1 << 0, ///< The left button, Enter, or a pad's A.
    CADRE_MENU_CANCEL = 1 << 1, ///< The right button, or a pad's B.
    CADRE_MENU_DRAG = 1 << 2,   ///< The middle button.
    CADRE_MENU_ESCAPE = 1 << 3, ///< Escape, or a pad's Start.
    CADRE_MENU_ERASE = 1 << 4,  ///< Backspace.
    /// The arrow keys and a pad's cross, which move the cursor from widget to widget.
    CADRE_MENU_UP = 1 << 5,
    CADRE_MENU_DOWN = 1 << 6,
    CADRE_MENU_LEFT = 1 << 7,
    CADRE_MENU_RIGHT = 1 << 8,
} cadre_menu_key;

/// As view code sees it in one frame. At most one key changes in a frame: the host keeps the rest
/// for the next, so however slow the frames are, every click is seen, and where it was made.
typedef struct cadre_pointer {
    uint32_t size;
    cadre_vec2 cursor;      ///< In the overlay's pixels.
    cadre_vec2 motion;      ///< Since the last frame.
    float wheel;            ///< Notches upwards.
    float seconds;          ///< Of real time since the last frame, which passes while paused too.
    uint32_t held, pressed; ///< Of cadre_menu_key. A key that repeats is pressed again.
    bool on_world;          ///< The cursor is in the viewport, and over no widget.
    bool clicked_world;     ///< CADRE_MENU_SELECT has come up there, and had gone down there.
    char text[CADRE_MAX_TYPED]; ///< UTF-8. Empty unless a text widget has the focus.
} cadre_pointer;

/// What the host has heard from one game view's devices.
typedef struct cadre_pointer_input {
    uint32_t size;
    bool has_mouse;   ///< The mouse was used, and so takes the cursor back from a pad or the keys.
    cadre_vec2 mouse; ///< Pixels from the top left of the screen.
    cadre_vec2 stick; ///< Pushes the cursor: -1 to 1, rightwards and downwards.
    float wheel;
    float seconds;
    uint32_t held, pressed;
    char text[CADRE_MAX_TYPED];
} cadre_pointer_input;

/// What a rectangle of the overlay is to the pointer. Each hides those drawn before it.
typedef enum cadre_widget_kind {
    CADRE_WIDGET_COVER,  ///< It only keeps clicks from the world.
    CADRE_WIDGET_BUTTON, ///< The arrows stop on it too.
    CADRE_WIDGET_TEXT,   ///< A button that takes the keyboard, from a click on it to one elsewhere.
    CADRE_WIDGET_MODAL,  ///< A cover that also keeps the player's devices from their Controller.
} cadre_widget_kind;

typedef enum cadre_widget_state {
    CADRE_WIDGET_HOVERED = 1 << 0,
    CADRE_WIDGET_HELD = 1 << 1,
    CADRE_WIDGET_CLICKED = 1 << 2,
    CADRE_WIDGET_FOCUSED = 1 << 3,
} cadre_widget_state;
