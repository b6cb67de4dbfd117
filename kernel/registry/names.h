// The texts behind names, so that a hash in the state can be spelled again. Safe on any thread.
#pragma once

#include "fields/arena.h"

#include <os/lock.h>

typedef struct spelling {
    uint64_t hash;
    const char *text;
} spelling;

typedef struct name_table {
    cadre_lock lock;
    arena texts;
    spelling *entries; // Open addressing, at most half full.
    uint32_t count, capacity;
} name_table;

void names_init(name_table *names, const cadre_host *host);
void names_free(name_table *names);

/// Without memory the name is still right, and only its spelling is forgotten.
cadre_name names_intern(name_table *names, const char *text);
const char *names_spell(name_table *names, cadre_name name);
