// One tick of all agents: each finds its place, those who need routes get them, they avoid each
// other, and they move over the navmesh.
#pragma once

#include "avoidance.h"
#include "planning.h"

#include <cadre/shared.h>

typedef struct walker walker;

/// Where a target is, which is looked up once for a run of agents that share it.
typedef struct quarry {
    cadre_entity entity;
    bool exists;
    cadre_vec3 position;
    float radius; ///< Of its shape; 0 without one.
} quarry;

/// Set the first two. The rest is memory that serves one tick after another.
typedef struct agent_mover {
    const cadre_host *host;
    const cadre_tables *tables;
    CADRE_ARRAY(walker) walkers;
    CADRE_ARRAY(traveller) travellers;
    avoidance crowd;
    quarry quarry;
} agent_mover;

/// `search` is null if there is no navmesh. False if there is no memory.
bool agents_step(agent_mover *all, nav_search *search, const cadre_tick *tick,
                 const cadre_shared_batch *const *batches, uint32_t count);

void agents_free(agent_mover *all);
