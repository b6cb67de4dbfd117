// What a game view's devices have done to its pointer, kept until frames take it.
#pragma once

#include <cadre/platform.h>
#include <cadre/pointer.h>

#define POINTER_STEPS 64

/// A step ends with a change of one key, and a frame takes one step. All zero is an idle pointer.
typedef struct pointer_queue {
    cadre_pointer_input steps[POINTER_STEPS];
    uint32_t count;
    bool last_has_ended;
    uint32_t held;    ///< After the last step.
    cadre_vec2 stick; ///< As the pad reports it.
} pointer_queue;

void pointer_hear(pointer_queue *queue, const cadre_device_event *event);
cadre_pointer_input pointer_take(pointer_queue *queue, float dead_zone, float seconds);
