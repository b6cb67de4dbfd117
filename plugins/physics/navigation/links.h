// The links for jumps and ladders, as of the last commit, with both ends found on the navmesh.
#pragma once

#include "navmesh.h"

#include <cadre/agents.h>

typedef struct nav_link {
    cadre_entity entity;
    cadre_link settings;
    cadre_vec3 ends[2]; ///< Where the entity puts them.
    nav_spot spots[2];
    bool on_mesh;
} nav_link;

/// An *end* is twice a link's index, and 1 more for its far end.
typedef struct link_set {
    uint64_t mesh_version;
    CADRE_ARRAY(cadre_entity) entities;
    CADRE_ARRAY(nav_link) links;
    CADRE_ARRAY(uint64_t) ends; ///< Each under its polygon, in order.
} link_set;

/// Lists the world's links. False if there is no memory.
bool links_find(link_set *set, const cadre_host *host, const cadre_tick *tick);

/// Finds the ends of those that have changed. False if there is no memory.
bool links_place(link_set *set, const cadre_host *host, const cadre_tick *tick, const navmesh *mesh,
                 uint64_t mesh_version);

/// The place in `ends` of the first that is on this polygon or a later one.
uint32_t links_first_end(const link_set *set, uint32_t polygon);

void links_free(link_set *set, const cadre_host *host);
