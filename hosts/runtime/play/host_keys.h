// The host's own keys, and what they switch. None is a letter or a digit, since games use those.
#pragma once

#include "free_camera.h"
#include "renderer_choice.h"

#include <game/clock.h>

typedef struct host_keys {
    cadre_clock *clock;
    play_display *display;
    renderer_choice *renderers;
    host_notice *notice;

    uint32_t panels;       ///< Of cadre_panel.
    uint32_t view_options; ///< Of cadre_view_option.
    free_camera free_camera;
} host_keys;

/// True if the event was a press of one of them.
bool host_keys_hear(host_keys *keys, const cadre_device_event *event);

/// Appends a line for each.
void host_keys_list(const host_keys *keys, char *text, size_t capacity);
