// Which controls drive each action.
#pragma once

#include <cadre/input.h>
#include <cadre/platform.h>
#include <cadre/pointer.h>

#define MAX_BINDINGS 16

typedef struct binding {
    uint32_t control; ///< A cadre_control.
    float scale;
} binding;

typedef struct bound_action {
    cadre_name name;
    uint32_t kind; ///< A cadre_action_kind.
    uint32_t count;
    binding bindings[MAX_BINDINGS];
} bound_action;

/// In the order of a Controller's slots.
typedef struct action_table {
    float dead_zone; ///< Of the sticks.
    uint32_t count;
    bound_action actions[CADRE_MAX_GAME_ACTIONS];
} action_table;

/// Reads a text such as "key:d -key:a pad:left_x*0.5" into an action whose kind is set.
bool bindings_parse(bound_action *action, const char *text, cadre_error *error);

/// Copies a text that bindings_parse has accepted, with its keys named as the platform names them.
void bindings_rename_keys(const char *text, const cadre_platform *platform, char *renamed,
                          size_t capacity);

/// Whether any action is bound to a control.
bool bindings_use(const action_table *table, uint32_t control);

/// The same, among the buttons.
bool bindings_have_button_on(const action_table *table, uint32_t control);

/// Whether the mouse turns a look angle.
bool bindings_have_mouse_look(const action_table *table);

/// The cadre_menu_key that a control is, or 0.
uint32_t menu_key_of(uint32_t control);

static inline bool is_mouse_motion(uint32_t control) {
    return control == CADRE_MOUSE_X || control == CADRE_MOUSE_Y;
}

static inline bool is_key_or_button(uint32_t control) {
    return control < CADRE_PAD_LEFT_X && !is_mouse_motion(control);
}

static inline bool is_angle(uint32_t kind) {
    return kind == CADRE_ACTION_YAW || kind == CADRE_ACTION_PITCH;
}
