// What view code sees of a game view's player: the controls as they are now, ahead of the next
// tick, and the pointer.
#pragma once

#include "ui/pointer.h"

#include <cadre/world.h>

typedef struct live_input {
    const cadre_input *input;    ///< Only during a frame; or null.
    const char *const *bindings; ///< Valid while `input` is; or null.
    uint32_t command_room;       ///< Likewise.
    bool knows_presses;          ///< A jump, or another player, starts them from other totals.
    uint8_t presses[CADRE_MAX_GAME_ACTIONS]; ///< As of the last frame.
    pointer_state pointer;
} live_input;

void live_input_begin_frame(live_input *self, const cadre_game_view_desc *desc,
                            cadre_rectangle viewport);
void live_input_end_frame(live_input *self);

/// The functions of <cadre/scene.h>. `tick` only looks actions and commands up.
bool live_value(const live_input *self, const cadre_tick *tick, cadre_name action, float *value);
bool live_pressed(const live_input *self, const cadre_tick *tick, cadre_name action);
const char *live_bindings(const live_input *self, const cadre_tick *tick, cadre_name action);
bool live_issue(live_input *self, const cadre_tick *tick, const cadre_layout *command,
                const void *payload);
