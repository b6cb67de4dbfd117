// The machine's own time, for pacing, timeouts and profiles. No simulation ever sees it.
#pragma once

#include <stdint.h>

/// Nanoseconds on a steady clock, which does not move when someone sets the date.
uint64_t cadre_time_ns(void);

/// Takes a time on that clock. A signal ends the sleep early.
void cadre_sleep_until(uint64_t ns);
