// Keeps graphics drivers in the process. A driver that is unloaded leaks its global memory, and
// would do so again at every swap of renderers.
#pragma once

/// Pins the drivers that are loaded now, so call it while a device or a context is open.
void cadre_keep_drivers_loaded(void);
