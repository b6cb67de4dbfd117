// What the server hears from its clients, and the ticks that it tells them.
#pragma once

#include "remote_clients.h"
#include "tick_log.h"

#include <game/server.h>

/// Reads what has arrived. A client that breaks the protocol or stays silent is dismissed.
void server_hear_clients(remote_clients *clients, bool match_is_over,
                         cadre_server_statistics *statistics);

/// Sends each client the ticks that it lacks. `clock_us` and `last_tick` are a ticks_message's.
void server_tell_clients(remote_clients *clients, const tick_log *log, uint64_t clock_us,
                         uint64_t last_tick);
