// Plans routes. Agents with one destination share one search, which spreads backwards from there
// until it has reached them all.
#pragma once

#include "queries.h"
#include "route.h"

/// An agent that needs a route.
typedef struct traveller {
    route *way; ///< With what it is to be planned for.
    nav_spot spot;
    uint32_t order; ///< Among all agents.
    float radius;
    bool planned;
    nav_place place; ///< On the ground of the search that is under way.
} traveller;

/// Reorders the travellers.
void plan_routes(nav_search *search, const cadre_tick *tick, traveller *travellers, uint32_t count);
