// The only times that state travels: whole to a client that joins or has fallen far behind, and as
// a delta to one whose hash has differed.
#pragma once

#include "recent_states.h"
#include "remote_clients.h"
#include "tick_log.h"

#include <game/server.h>

/// Fails, naming the largest table, if the state is too large to send.
bool check_state_size(const cadre_world *world, cadre_error *error);

/// Sends a state to the client that has waited longest for one, if any needs one. It fails only if
/// the match cannot go on.
bool send_next_state(remote_clients *clients, recent_states *states, const tick_log *log,
                     cadre_server_statistics *statistics, cadre_error *error);
