// The platform: one window, and the keyboard, mouse and gamepads. It reports what the devices do;
// the host decides what that means. [all on the tick's thread]
#pragma once

#include <cadre/error.h>
#include <cadre/window.h>

#define CADRE_PLATFORM "cadre.platform/1"

/// A key is its USB usage number, which names a place on the keyboard whatever the layout. The
/// keys that are not listed here have their usual numbers too.
typedef enum cadre_control {
    CADRE_KEY_A = 4,  ///< The other letters follow.
    CADRE_KEY_1 = 30, ///< 2 to 9 follow, and then 0.
    CADRE_KEY_ENTER = 40,
    CADRE_KEY_ESCAPE,
    CADRE_KEY_BACKSPACE,
    CADRE_KEY_TAB,
    CADRE_KEY_SPACE,
    CADRE_KEY_MINUS,
    CADRE_KEY_EQUALS,
    CADRE_KEY_LEFT_BRACKET,
    CADRE_KEY_RIGHT_BRACKET,
    CADRE_KEY_BACKSLASH,
    CADRE_KEY_SEMICOLON = 51,
    CADRE_KEY_APOSTROPHE,
    CADRE_KEY_GRAVE,
    CADRE_KEY_COMMA,
    CADRE_KEY_PERIOD,
    CADRE_KEY_SLASH,
    CADRE_KEY_CAPS_LOCK,
    CADRE_KEY_F1, ///< F2 to F12 follow.
    CADRE_KEY_PAUSE = 72,
    CADRE_KEY_INSERT,
    CADRE_KEY_HOME,
    CADRE_KEY_PAGE_UP,
    CADRE_KEY_DELETE,
    CADRE_KEY_END,
    CADRE_KEY_PAGE_DOWN,
    CADRE_KEY_RIGHT,
    CADRE_KEY_LEFT,
    CADRE_KEY_DOWN,
    CADRE_KEY_UP,
    CADRE_KEY_KEYPAD_DIVIDE = 84, ///< Then multiply, minus, plus, enter, 1 to 9, 0 and period.
    CADRE_KEY_LEFT_CTRL = 224,
    CADRE_KEY_LEFT_SHIFT,
    CADRE_KEY_LEFT_ALT,
    CADRE_KEY_RIGHT_CTRL = 228,
    CADRE_KEY_RIGHT_SHIFT,
    CADRE_KEY_RIGHT_ALT,

    CADRE_MOUSE_LEFT = 256,
    CADRE_MOUSE_MIDDLE,
    CADRE_MOUSE_RIGHT,
    CADRE_MOUSE_BACK,
    CADRE_MOUSE_FORWARD,
    CADRE_MOUSE_WHEEL_UP, ///< Goes down and up again for each notch.
    CADRE_MOUSE_WHEEL_DOWN,
    CADRE_MOUSE_X, ///< Its value is a movement, in counts to the right.
    CADRE_MOUSE_Y, ///< Counts upwards.

    CADRE_PAD_A = 272,
    CADRE_PAD_B,
    CADRE_PAD_X,
    CADRE_PAD_Y,
    CADRE_PAD_BACK,
    CADRE_PAD_START,
    CADRE_PAD_LEFT_STICK,
    CADRE_PAD_RIGHT_STICK,
    CADRE_PAD_LEFT_SHOULDER,
    CADRE_PAD_RIGHT_SHOULDER,
    CADRE_PAD_UP,
    CADRE_PAD_DOWN,
    CADRE_PAD_LEFT,
    CADRE_PAD_RIGHT,
    CADRE_PAD_LEFT_X, ///< Sticks go from -1 to 1, rightwards and upwards, with no dead zone.
    CADRE_PAD_LEFT_Y,
    CADRE_PAD_RIGHT_X,
    CADRE_PAD_RIGHT_Y,
    CADRE_PAD_LEFT_TRIGGER, ///< From 0 to 1.
    CADRE_PAD_RIGHT_TRIGGER,

    CADRE_CONTROL_COUNT = 320, ///< With room for more of a pad's.
} cadre_control;

#define CADRE_KEY_LETTER(lower_case) (CADRE_KEY_A + (lower_case) - 'a')
#define CADRE_KEY_F(number) (CADRE_KEY_F1 - 1 + (number))

typedef enum cadre_device_event_kind {
    CADRE_DEVICE_CONTROL = 1, ///< `control` has changed to `value`; 1 and 0 for down and up.
    CADRE_DEVICE_REPEAT,      ///< The key `control` is still down, and repeats as in an editor.
    CADRE_DEVICE_TEXT,
    CADRE_DEVICE_PAD_ADDED,
    CADRE_DEVICE_PAD_REMOVED,
    CADRE_DEVICE_FOCUS_LOST,     ///< Controls that are released from now on may go unreported.
    CADRE_DEVICE_CLOSE,          ///< The user asks to close the window, or its display has gone.
    CADRE_DEVICE_LAYOUT_CHANGED, ///< `name_key` has other answers.
} cadre_device_event_kind;

typedef struct cadre_device_event {
    uint32_t size;    ///< Set by the caller.
    uint32_t kind;    ///< A cadre_device_event_kind.
    uint32_t control; ///< A cadre_control.
    float value;
    uint32_t pad;          ///< Not 0 for a gamepad, and new each time one is plugged in.
    uint64_t pad_identity; ///< The same when it is plugged in again, and perhaps for its twin.
    cadre_vec2 cursor;     ///< Where the cursor was, in pixels from the top left.
    char text[32];         ///< What was typed, in UTF-8.
} cadre_device_event;

typedef struct cadre_window_desc {
    uint32_t size;
    uint32_t kind;          ///< A cadre_window_kind. An OpenGL window has a 4.1 core context.
    uint32_t width, height; ///< In the desktop's units, which a scaled desktop makes more pixels.
    const char *title;
    bool no_vsync; ///< Neither `swap` nor `wait` waits for the display.
} cadre_window_desc;

typedef struct cadre_window_state {
    uint32_t size;          ///< Set by the caller.
    uint32_t width, height; ///< In pixels; 0 while it is minimised.
    float refresh_rate;     ///< Of its display, in Hz; 0 if unknown.
    cadre_vec2 cursor;
} cadre_window_state;

typedef struct cadre_platform {
    uint32_t size;
    void *self;

    /// Replaces any window that is open, and keeps its display, its size and the pads. Null on
    /// failure. The rest of this table is legal only while a window is open.
    const cadre_window *(*open_window)(void *self, const cadre_window_desc *desc,
                                       cadre_error *error);
    void (*close_window)(void *self);

    /// As of the last event that was taken.
    void (*describe_window)(void *self, cadre_window_state *state);

    /// Takes the oldest event without waiting; false if there is none.
    bool (*next_event)(void *self, cadre_device_event *event);

    /// A captured mouse is hidden, and moves without limit.
    void (*capture_mouse)(void *self, bool captured);

    void (*set_fullscreen)(void *self, bool fullscreen);

    /// Turns CADRE_DEVICE_TEXT on or off. It starts off, so that no input method opens in a game.
    void (*accept_text)(void *self, bool accepted);

    // The rest may be null.

    /// What the user's layout prints on a key, in lower-case UTF-8 with no space or asterisk; null
    /// if that is what a US keyboard has there. Valid until the next event is taken.
    const char *(*name_key)(void *self, uint32_t key);

    /// The host calls it just before a renderer draws.
    void (*expect_frame)(void *self);

    /// True once the desktop wants another frame. For a hidden window it seldom does.
    bool (*wait)(void *self, uint64_t timeout_ns);
} cadre_platform;
