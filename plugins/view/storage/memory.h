// The view's parts allocate through a host that remembers a failure. A part that gets no memory
// just leaves its work out, and the failure is reported once, at the end of the sync or frame.
// Arrays grow and never shrink, so that a steady frame allocates nothing.
#pragma once

#include <cadre/host.h>

typedef CADRE_ARRAY(uint32_t) index_array;

typedef struct watched_host {
    cadre_host table; ///< What the parts are given.
    const cadre_host *real;
    bool exhausted;
} watched_host;

void watched_host_open(watched_host *self, const cadre_host *real);

/// Remembers that another plugin had no memory. `host` is a watched host's table.
void note_out_of_memory(const cadre_host *host);

/// Reports a failure since the last call.
bool had_enough_memory(watched_host *self, cadre_error *error);
