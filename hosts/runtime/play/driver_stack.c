#include "driver_stack.h"

driver_limits drivers_limits(const driver_stack *drivers) {
    driver_limits limits = {0};
    for (const cadre_driver *driver = drivers->top; driver; driver = driver->below) {
        limits.no_early_update |= driver->no_early_update;
        limits.no_early_think |= driver->no_early_think;
        limits.no_live_input |= driver->no_live_input;
        limits.no_pause |= driver->no_pause;
    }
    return limits;
}

bool drivers_hear(const driver_stack *drivers, const cadre_device_event *event) {
    for (cadre_driver *driver = drivers->top; driver; driver = driver->below) {
        if (driver->hear && driver->hear(driver, drivers->play, event)) {
            return true;
        }
    }
    return false;
}

bool drivers_begin_frame(const driver_stack *drivers, cadre_error *error) {
    for (cadre_driver *driver = drivers->top; driver; driver = driver->below) {
        if (driver->begin_frame && !driver->begin_frame(driver, drivers->play, error)) {
            return false;
        }
    }
    return true;
}

uint32_t drivers_advance(const driver_stack *drivers, uint64_t elapsed_ns, uint64_t most_updates) {
    cadre_driver *driver = drivers->top;
    while (!driver->advance) {
        driver = driver->below;
    }
    return driver->advance(driver, drivers->play, elapsed_ns, most_updates);
}

static bool update_from(cadre_driver *driver, cadre_play *play, const cadre_input *inputs,
                        cadre_error *error) {
    while (!driver->update) {
        driver = driver->below;
    }
    return driver->update(driver, play, inputs, error);
}

bool drivers_update(const driver_stack *drivers, const cadre_input *inputs, cadre_error *error) {
    return update_from(drivers->top, drivers->play, inputs, error);
}

bool cadre_driver_update_below(const cadre_driver *driver, cadre_play *play,
                               const cadre_input *inputs, cadre_error *error) {
    return update_from(driver->below, play, inputs, error);
}

void drivers_tell_of_jump(const driver_stack *drivers) {
    for (cadre_driver *driver = drivers->top; driver; driver = driver->below) {
        if (driver->jumped) {
            driver->jumped(driver, drivers->play);
        }
    }
}

cadre_driver *drivers_find_able(const driver_stack *drivers, uint32_t request, const char *slot) {
    for (cadre_driver *driver = drivers->top; driver; driver = driver->below) {
        if (driver->can && driver->can(driver, request, slot)) {
            return driver;
        }
    }
    return NULL;
}
