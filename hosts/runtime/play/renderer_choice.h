// Which renderer draws: the one that is named or else the best that works, the next at each press
// of a key, and whichever still works when one fails.
#pragma once

#include "display.h"
#include "notice.h"

typedef struct renderer_choice {
    play_display *display;
    host_notice *notice;

    bool swap_wanted;      ///< Before the next frame.
    bool has_own_renderer; ///< The one that was named is neither Vulkan nor OpenGL.
    uint32_t failures;     ///< In quick succession.
} renderer_choice;

bool renderer_choose(renderer_choice *choice, cadre_error *error);

/// Moves on to the next that works, which may be the same one again.
bool renderer_swap_if_wanted(renderer_choice *choice, cadre_error *error);

/// Call it when a draw has failed with `error`, as after a driver's reset. False, leaving the error
/// as it is, if nothing can draw any more.
bool renderer_recover(renderer_choice *choice, cadre_error *error);
