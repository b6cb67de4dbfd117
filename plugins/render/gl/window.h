// Shows the finished picture in the window.
#pragma once

#include "programs.h"
#include "targets.h"

/// The picture must be bound for reading.
bool show_picture(const cadre_window *window, program_table *programs,
                  const picture_target *picture, cadre_error *error);
