// Turns addresses in a library into a line of its source, by its debug information.
#pragma once

#include "trial.h"

/// Writes "turret.c:12, in aim" for the innermost place that is not in a header of Cadre's or the
/// system's. Without debug information it writes the function alone, or else nothing.
void source_line_of(const char *library, const conform_place *place, cadre_error *line);
