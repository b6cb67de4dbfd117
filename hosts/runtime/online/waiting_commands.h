// An intent must fit in one datagram, so the commands that it has no room for wait for later ticks.
#pragma once

#include <cadre/host.h>
#include <cadre/input.h>

/// Zero it first, and free `pieces.items`.
typedef struct waiting_commands {
    CADRE_ARRAY(cadre_command) pieces;
} waiting_commands;

/// Leaves the intent with the oldest commands that fit. False if there is no memory.
bool waiting_commands_fit(waiting_commands *waiting, const cadre_host *host, cadre_input *intent);
