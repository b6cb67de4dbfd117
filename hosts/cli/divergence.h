// How diff, replay --verify and --synctest print what they have found.
#pragma once

#include "command.h"

#include <game/comparison.h>

/// `sides` names the two runs, as in "a.replay and b.replay". Returns the command's exit status.
cli_status cli_print_divergence(const cadre_divergence *divergence, const char *sides, bool as_json,
                                cadre_error *error);
