// Keeps graphics drivers in the process. A driver that is unloaded leaks its global memory, and
// would do so again at every swap of renderers.
#pragma once

#include <stdbool.h>

/// Pins the drivers that are loaded now, so call it while a device or a context is open.
void cadre_keep_drivers_loaded(void);

/// Loads one of the system's libraries for good, by a name such as "libGL.so.1". False if it is not
/// installed.
bool cadre_load_graphics_library(const char *name);
