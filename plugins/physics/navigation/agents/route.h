// An agent's route: the next few corners of its way. It is state, in a table, and is planned again
// a few times a second.
#pragma once

#include <cadre/agents.h>
#include <cadre/tables.h>

#define ROUTE_CORNERS 6

typedef enum route_end {
    ROUTE_GOES_ON, ///< There is more, which will be planned when it is needed.
    ROUTE_AT_GOAL,
    ROUTE_AT_LINK,
    ROUTE_NOWHERE, ///< There was no way at all.
} route_end;

typedef struct route {
    // What it was planned for.
    cadre_entity target;
    cadre_vec3 goal;
    uint32_t links;

    cadre_vec3 from; ///< The corner before the first. On a link, where that was entered.
    CADRE_LIST_OF(cadre_vec3, ROUTE_CORNERS) corners;
    uint8_t end;      ///< A route_end.
    bool falls_short; ///< It leads only as near to the goal as can be.
    uint8_t link_kind;
    cadre_entity link;
    cadre_vec3 landing;
    float crowd_radius; ///< Around the goal, with room for all who share it.
    cadre_vec2 stride;  ///< The velocity that it has accelerated to, before it avoids anyone.
} route;

extern const cadre_table_desc routes_table;

/// Drops the corners that are behind a walker.
void route_advance(route *way, cadre_vec3 position);

/// Where a walker is once it has done this share of its link.
cadre_vec3 route_on_link(const route *way, float share);

/// The seconds that its link takes at a walking speed of 1.
float route_link_time(const route *way);
