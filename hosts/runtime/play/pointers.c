// See pointers.h.
#include "pointers.h"

#include "devices.h"

#include <string.h>

uint32_t pointer_key_of(uint32_t control) {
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

/// The step that is still gathering. When the queue is full the last goes on gathering.
static cadre_pointer_input *open_step(pointer_queue *queue) {
    if ((queue->count == 0 || queue->last_has_ended) && queue->count < POINTER_STEPS) {
        queue->steps[queue->count++] = (cadre_pointer_input){.held = queue->held};
        queue->last_has_ended = false;
    }
    return &queue->steps[queue->count - 1];
}

static void change_keys(pointer_queue *queue, uint32_t held, uint32_t pressed) {
    cadre_pointer_input *step = open_step(queue);
    step->held = queue->held = held;
    step->pressed |= pressed;
    queue->last_has_ended = true;
}

/// Text has steps to itself, so that it keeps its order with Backspace and with a change of focus.
static void type(pointer_queue *queue, const char *text) {
    cadre_pointer_input *step = queue->count ? &queue->steps[queue->count - 1] : NULL;
    if (!step || !*step->text || strlen(step->text) + strlen(text) >= sizeof step->text) {
        step = open_step(queue);
    }
    size_t used = strlen(step->text);
    if (used + strlen(text) < sizeof step->text) {
        memcpy(step->text + used, text, strlen(text) + 1);
    }
    queue->last_has_ended = true;
}

static void hear_control(pointer_queue *queue, const cadre_device_event *event) {
    uint32_t control = event->control;
    if (control >= CADRE_MOUSE_LEFT && control <= CADRE_MOUSE_Y) {
        cadre_pointer_input *step = open_step(queue);
        step->has_mouse = true;
        step->mouse = event->cursor;
        step->wheel += control == CADRE_MOUSE_WHEEL_UP     ? event->value
                       : control == CADRE_MOUSE_WHEEL_DOWN ? -event->value
                                                           : 0;
    }
    queue->stick.x = control == CADRE_PAD_LEFT_X ? event->value : queue->stick.x;
    queue->stick.y = control == CADRE_PAD_LEFT_Y ? -event->value : queue->stick.y;
    uint32_t key = pointer_key_of(control);
    if (key && event->value > 0) {
        change_keys(queue, queue->held | key, key);
    } else if (key & queue->held) {
        change_keys(queue, queue->held & ~key, 0);
    }
}

void pointer_hear(pointer_queue *queue, const cadre_device_event *event) {
    uint32_t repeating = pointer_key_of(event->control) & ~(CADRE_MENU_SELECT | CADRE_MENU_ESCAPE);
    if (event->kind == CADRE_DEVICE_CONTROL && isfinite(event->value)) {
        hear_control(queue, event);
    } else if (event->kind == CADRE_DEVICE_REPEAT && repeating && queue->count == 0) {
        // Only into an empty queue, or slow frames would go on repeating after the key is up.
        change_keys(queue, queue->held, repeating);
    } else if (event->kind == CADRE_DEVICE_TEXT) {
        type(queue, event->text);
    } else if (event->kind == CADRE_DEVICE_FOCUS_LOST || event->kind == CADRE_DEVICE_PAD_REMOVED) {
        queue->stick = (cadre_vec2){0, 0};
        change_keys(queue, 0, 0);
    }
}

cadre_pointer_input pointer_take(pointer_queue *queue, float seconds) {
    cadre_pointer_input step = queue->count ? queue->steps[0] : *open_step(queue);
    memmove(queue->steps, queue->steps + 1, --queue->count * sizeof step);
    // Squaring the tilt makes fine movement easy.
    float tilt = hypotf(queue->stick.x, queue->stick.y);
    float push = past_dead_zone(tilt, STICK_DEAD_ZONE);
    push = push > 0 ? push * push / tilt : 0;
    step.size = sizeof step;
    step.stick = (cadre_vec2){queue->stick.x * push, queue->stick.y * push};
    step.seconds = seconds;
    return step;
}
