// The stack of drivers: which of them are called for what, and in which order.
#pragma once

#include <game/driver.h>

typedef struct driver_stack {
    cadre_play *play; ///< Only passed on to the drivers.
    cadre_driver *top;
} driver_stack;

/// Each is set if any driver has set it.
typedef struct driver_limits {
    bool no_early_update, no_early_think, no_live_input, no_pause;
} driver_limits;

driver_limits drivers_limits(const driver_stack *drivers);

/// True if one of them keeps the event.
bool drivers_hear(const driver_stack *drivers, const cadre_device_event *event);

bool drivers_begin_frame(const driver_stack *drivers, cadre_error *error);
uint32_t drivers_advance(const driver_stack *drivers, uint64_t elapsed_ns, uint64_t most_updates);
bool drivers_update(const driver_stack *drivers, const cadre_input *inputs, cadre_error *error);
void drivers_tell_of_jump(const driver_stack *drivers);

/// The topmost that can do a cadre_session_request, or null.
cadre_driver *drivers_find_able(const driver_stack *drivers, uint32_t request, const char *slot);
