#include "pointers.h"

#include "bindings.h"
#include "dead_zone.h"

#include <string.h>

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
        if (control == CADRE_MOUSE_WHEEL_UP) {
            step->wheel += event->value;
        } else if (control == CADRE_MOUSE_WHEEL_DOWN) {
            step->wheel -= event->value;
        }
    }
    queue->stick.x = control == CADRE_PAD_LEFT_X ? event->value : queue->stick.x;
    queue->stick.y = control == CADRE_PAD_LEFT_Y ? -event->value : queue->stick.y;
    uint32_t key = menu_key_of(control);
    if (key && event->value > 0) {
        change_keys(queue, queue->held | key, key);
    } else if (key & queue->held) {
        change_keys(queue, queue->held & ~key, 0);
    }
}

void pointer_hear(pointer_queue *queue, const cadre_device_event *event) {
    uint32_t repeating = menu_key_of(event->control) & ~(CADRE_MENU_SELECT | CADRE_MENU_ESCAPE);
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

cadre_pointer_input pointer_take(pointer_queue *queue, float dead_zone, float seconds) {
    cadre_pointer_input step = queue->count ? queue->steps[0] : *open_step(queue);
    memmove(queue->steps, queue->steps + 1, --queue->count * sizeof step);
    // Squaring the tilt makes fine movement easy.
    cadre_vec2 stick = stick_past_dead_zone(queue->stick, dead_zone);
    float tilt = hypotf(stick.x, stick.y);
    step.size = sizeof step;
    step.stick = (cadre_vec2){stick.x * tilt, stick.y * tilt};
    step.seconds = seconds;
    return step;
}
