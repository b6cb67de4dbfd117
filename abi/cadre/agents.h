// Agents: entities that the navigation plugin walks to a goal, or after a target, around each other
// and over jumps and ladders. All who chase one target share one search. A type needs one field:
//
//     CADRE_FIELD(monster, agent, .layout = &cadre_agent_layout, .shared = CADRE_AGENT),
//
// and its update sets `agent.target`. Agents move after every update, before the commit.
#pragma once

#include <cadre/navigation.h>
#include <cadre/world.h>

#define CADRE_AGENT "cadre.agent/1"

typedef enum cadre_agent_status {
    CADRE_AGENT_IDLE, ///< It has neither a target nor a goal.
    CADRE_AGENT_WALKING,
    CADRE_AGENT_CROSSING, ///< It is on a link, and finishes that whatever it is told.
    CADRE_AGENT_ARRIVED,
    CADRE_AGENT_NO_WAY,   ///< It goes as near as it can, and keeps looking.
    CADRE_AGENT_OFF_MESH, ///< There is no floor within 2 m, so it stays where it is.
} cadre_agent_status;

typedef struct cadre_agent {
    // In
    cadre_entity target; ///< While it exists, it is chased instead of the goal.
    cadre_vec3 goal;
    bool has_goal;
    /// The plugin leaves the entity where it is, except on a link: give `velocity` to your own
    /// character mover. Without a target or goal, others walk round it and never push it.
    bool steers_only;
    float speed, acceleration;
    float turn_speed; ///< Radians a second at which it faces its way. With 0 it is never turned.
    float radius;     ///< For avoiding others. Walls are kept at the navigation settings' radius.
    float stop_distance; ///< From the goal or the target's origin. It stops sooner at a shape.
    uint32_t links;      ///< The cadre_link_kind bits that it can use.

    // Out
    uint8_t status; ///< A cadre_agent_status.
    cadre_vec3 velocity;
    cadre_entity link; ///< While it is crossing.
    float crossed;     ///< How much of that link is behind it, from 0 to 1.
} cadre_agent;

/// The type whose entities are links: ways from their position to another place on the floor. A
/// game that has any lists "navigation_links" among its plugins.
#define CADRE_LINK_TYPE "navigation_link"

/// A link's fields. Paths see them, and its transform, as they were at the last commit.
typedef struct cadre_link {
    cadre_vec3 to; ///< The far end, in the entity's own space.
    uint8_t kind;  ///< A cadre_link_kind; 0 closes the link.
    bool one_way;
    float cost; ///< Metres of detour that a path takes to avoid it, beyond its length.
} cadre_link;

// The rest needs designated initialisers, which C++17 lacks.
#if !defined(__cplusplus) || __cplusplus >= 202002L

static const cadre_enumerator cadre_agent_statuses[] = {{"idle", CADRE_AGENT_IDLE},
                                                        {"walking", CADRE_AGENT_WALKING},
                                                        {"crossing", CADRE_AGENT_CROSSING},
                                                        {"arrived", CADRE_AGENT_ARRIVED},
                                                        {"no_way", CADRE_AGENT_NO_WAY},
                                                        {"off_mesh", CADRE_AGENT_OFF_MESH},
                                                        {NULL, 0}};

static const cadre_field cadre_agent_fields[] = {
    CADRE_FIELD(cadre_agent, target),
    CADRE_FIELD(cadre_agent, goal),
    CADRE_FIELD(cadre_agent, has_goal),
    CADRE_FIELD(cadre_agent, steers_only),
    CADRE_FIELD(cadre_agent, speed, .initial = "3.5", .min = 0, .max = 100),
    CADRE_FIELD(cadre_agent, acceleration, .initial = "20", .min = 0.01, .max = 1e6),
    CADRE_FIELD(cadre_agent, turn_speed, .initial = "10", .min = 0, .max = 1e6),
    CADRE_FIELD(cadre_agent, radius, .initial = "0.35", .min = 0, .max = 20),
    CADRE_FIELD(cadre_agent, stop_distance, .min = 0, .max = 1e6),
    CADRE_FIELD(cadre_agent, links, .initial = "7"),
    CADRE_FIELD(cadre_agent, status, .enumerators = cadre_agent_statuses),
    CADRE_FIELD(cadre_agent, velocity),
    CADRE_FIELD(cadre_agent, link),
    CADRE_FIELD(cadre_agent, crossed),
};
static const cadre_layout cadre_agent_layout =
    CADRE_LAYOUT("cadre_agent", cadre_agent, cadre_agent_fields);

static const cadre_enumerator cadre_link_kinds[] = {{"closed", 0},
                                                    {"jump", CADRE_LINK_JUMP},
                                                    {"ladder", CADRE_LINK_LADDER},
                                                    {"other", CADRE_LINK_OTHER},
                                                    {NULL, 0}};

static const cadre_field cadre_link_fields[] = {
    CADRE_FIELD(cadre_link, to, .doc = "The far end, in the link's own space"),
    CADRE_FIELD(cadre_link, kind, .enumerators = cadre_link_kinds, .initial = "jump"),
    CADRE_FIELD(cadre_link, one_way),
    CADRE_FIELD(cadre_link, cost, .doc = "Metres of detour that a path takes to avoid it", .min = 0,
                .max = 1e6),
};
static const cadre_layout cadre_link_layout =
    CADRE_LAYOUT(CADRE_LINK_TYPE, cadre_link, cadre_link_fields);

/// Adds a link between two places in the world. Destroy the entity to take it away.
static inline cadre_entity cadre_spawn_link(const cadre_tick *tick, cadre_vec3 from, cadre_vec3 to,
                                            cadre_link link) {
    link.to = cadre_sub(to, from);
    return cadre_spawn(tick, CADRE_VALUE(cadre_spawn_desc){.prefab = cadre_name_of(CADRE_LINK_TYPE),
                                                           .position = from,
                                                           .layout = &cadre_link_layout,
                                                           .values = &link});
}

#endif
