// The names of the controls, and the grammar of bindings.
#include "bindings.h"

#include "text/spelling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/// Controls with consecutive numbers.
static const struct {
    const char *device;
    uint32_t first;
    const char *names;
} runs[] = {
    {"key", CADRE_KEY_A,
     "a b c d e f g h i j k l m n o p q r s t u v w x y z 1 2 3 4 5 6 7 8 9 0 "
     "enter escape backspace tab space minus equals left_bracket right_bracket backslash"},
    {"key", CADRE_KEY_SEMICOLON,
     "semicolon apostrophe grave comma period slash caps_lock "
     "f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12"},
    {"key", CADRE_KEY_PAUSE, "pause insert home page_up delete end page_down right left down up"},
    {"key", CADRE_KEY_KEYPAD_DIVIDE,
     "keypad_divide keypad_multiply keypad_minus keypad_plus keypad_enter keypad_1 keypad_2 "
     "keypad_3 keypad_4 keypad_5 keypad_6 keypad_7 keypad_8 keypad_9 keypad_0 keypad_period"},
    {"key", CADRE_KEY_LEFT_CTRL, "left_ctrl left_shift left_alt"},
    {"key", CADRE_KEY_RIGHT_CTRL, "right_ctrl right_shift right_alt"},
    {"mouse", CADRE_MOUSE_LEFT, "left middle right back forward wheel_up wheel_down x y"},
    {"pad", CADRE_PAD_A,
     "a b x y back start left_stick right_stick left_shoulder right_shoulder up down left right "
     "left_x left_y right_x right_y left_trigger right_trigger"},
};

typedef struct binding_word {
    char text[128];
} binding_word;

/// Returns 0 if there is none.
static uint32_t find_control(const char *wanted, cadre_error *error) {
    cadre_spelling spelling = {.given = wanted};
    for (uint32_t run = 0; run < CADRE_COUNT(runs); run++) {
        uint32_t control = runs[run].first;
        for (const char *next = runs[run].names; *next; control++) {
            size_t length = strcspn(next, " ");
            char name[32];
            snprintf(name, sizeof name, "%s:%.*s", runs[run].device, (int)length, next);
            if (strcmp(name, wanted) == 0) {
                return control;
            }
            cadre_spelling_consider(&spelling, name);
            next += length + (next[length] == ' ');
        }
    }
    const char *hint = cadre_spelling_hint(&spelling);
    cadre_fail(error, "unknown control \"%s\"%s", wanted,
               *hint ? hint : "; controls look like key:space, mouse:left or pad:left_x");
    return 0;
}

static bool parse_binding(binding *parsed, binding_word copy, cadre_error *error) {
    char *word = copy.text;
    bool reversed = word[0] == '-';
    float scale = 1;
    char *star = strchr(word, '*');
    if (star) {
        char *end;
        scale = strtof(star + 1, &end);
        if (end == star + 1 || *end || !(fabsf(scale) <= 1000)) {
            return cadre_fail(error, "\"%s\": expected a scale of at most 1000 after the *", word);
        }
        *star = '\0';
    }
    *parsed = (binding){find_control(word + reversed, error), reversed ? -scale : scale};
    return parsed->control != 0;
}

/// Moves `text` past its next word. False if there is none.
static bool take_word(const char **text, binding_word *word) {
    *text += strspn(*text, " ");
    size_t length = strcspn(*text, " ");
    snprintf(word->text, sizeof word->text, "%.*s",
             (int)(length < sizeof word->text ? length : sizeof word->text), *text);
    *text += length;
    return length > 0;
}

bool bindings_parse(bound_action *action, const char *text, cadre_error *error) {
    action->count = 0;
    for (binding_word word; take_word(&text, &word);) {
        binding parsed = {0};
        if (!parse_binding(&parsed, word, error)) {
            return false;
        }
        if (action->kind == CADRE_ACTION_BUTTON && is_mouse_motion(parsed.control)) {
            return cadre_fail(error, "a button cannot be bound to the mouse's motion");
        }
        if (action->count == MAX_BINDINGS) {
            return cadre_fail(error, "an action takes at most %d bindings", MAX_BINDINGS);
        }
        action->bindings[action->count++] = parsed;
    }
    return true;
}

void bindings_rename_keys(const char *text, const cadre_platform *platform, char *renamed,
                          size_t capacity) {
    *renamed = '\0';
    for (binding_word word; take_word(&text, &word);) {
        binding parsed = {0};
        parse_binding(&parsed, word, &(cadre_error){{0}});
        bool is_key = parsed.control < CADRE_MOUSE_LEFT;
        const char *name = is_key ? platform->name_key(platform->self, parsed.control) : NULL;
        size_t used = strlen(renamed);
        const char *gap = used > 0 ? " " : "";
        if (name) {
            snprintf(renamed + used, capacity - used, "%s%skey:%s%s", gap,
                     *word.text == '-' ? "-" : "", name, word.text + strcspn(word.text, "*"));
        } else {
            snprintf(renamed + used, capacity - used, "%s%s", gap, word.text);
        }
    }
}

static bool action_uses(const bound_action *action, uint32_t control) {
    for (uint32_t i = 0; i < action->count; i++) {
        if (action->bindings[i].control == control) {
            return true;
        }
    }
    return false;
}

bool bindings_use(const action_table *table, uint32_t control) {
    for (uint32_t slot = 0; slot < table->count; slot++) {
        if (action_uses(&table->actions[slot], control)) {
            return true;
        }
    }
    return false;
}

bool bindings_have_button_on(const action_table *table, uint32_t control) {
    for (uint32_t slot = 0; slot < table->count; slot++) {
        const bound_action *action = &table->actions[slot];
        if (action->kind == CADRE_ACTION_BUTTON && action_uses(action, control)) {
            return true;
        }
    }
    return false;
}

bool bindings_have_mouse_look(const action_table *table) {
    for (uint32_t slot = 0; slot < table->count; slot++) {
        const bound_action *action = &table->actions[slot];
        if (is_angle(action->kind) &&
            (action_uses(action, CADRE_MOUSE_X) || action_uses(action, CADRE_MOUSE_Y))) {
            return true;
        }
    }
    return false;
}

uint32_t menu_key_of(uint32_t control) {
    static const struct {
        uint32_t key, controls[3];
    } keys[] = {
        {CADRE_MENU_SELECT, {CADRE_MOUSE_LEFT, CADRE_KEY_ENTER, CADRE_PAD_A}},
        {CADRE_MENU_CANCEL, {CADRE_MOUSE_RIGHT, CADRE_PAD_B}},
        {CADRE_MENU_DRAG, {CADRE_MOUSE_MIDDLE}},
        {CADRE_MENU_ESCAPE, {CADRE_KEY_ESCAPE, CADRE_PAD_START}},
        {CADRE_MENU_ERASE, {CADRE_KEY_BACKSPACE}},
        {CADRE_MENU_UP, {CADRE_KEY_UP, CADRE_PAD_UP}},
        {CADRE_MENU_DOWN, {CADRE_KEY_DOWN, CADRE_PAD_DOWN}},
        {CADRE_MENU_LEFT, {CADRE_KEY_LEFT, CADRE_PAD_LEFT}},
        {CADRE_MENU_RIGHT, {CADRE_KEY_RIGHT, CADRE_PAD_RIGHT}},
    };
    for (uint32_t i = 0; control && i < CADRE_COUNT(keys); i++) {
        for (uint32_t k = 0; k < CADRE_COUNT(keys[i].controls); k++) {
            if (keys[i].controls[k] == control) {
                return keys[i].key;
            }
        }
    }
    return 0;
}
