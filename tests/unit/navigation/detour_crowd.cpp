// Asks for each agent's path once, and then moves the end of its corridor with the target. That is
// far cheaper than asking again.
#include "detour_crowd.h"

#include <detour_paths.h>
#include <recastnavigation/DetourCrowd.h>

#include <cstdlib>
#include <cstring>

struct detour_crowd {
    detour_paths *paths;
    dtCrowd crowd;
    int count;
};

detour_crowd *detour_crowd_create(const cadre_navigation *navigation, const cadre_vec3 *starts,
                                  uint32_t count) {
    auto *made = new detour_crowd;
    made->paths = detour_create(navigation, cadre_asset{0}, cadre_vec3{0, 0, 0});
    made->count = (int)count;
    if (!made->crowd.init(made->count, 0.35f, detour_mesh(made->paths))) {
        abort();
    }
    // The cheapest of the four qualities of avoidance in Recast's demo.
    dtObstacleAvoidanceParams low = *made->crowd.getObstacleAvoidanceParams(0);
    low.velBias = 0.5f;
    low.adaptiveDivs = 5;
    low.adaptiveRings = 2;
    low.adaptiveDepth = 1;
    made->crowd.setObstacleAvoidanceParams(0, &low);
    dtCrowdAgentParams agent = {};
    agent.radius = 0.35f;
    agent.height = 1.8f;
    agent.maxAcceleration = 20;
    agent.maxSpeed = 3.5f;
    agent.collisionQueryRange = 12 * agent.radius;
    agent.pathOptimizationRange = 30 * agent.radius;
    agent.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE |
                        DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO;
    for (uint32_t i = 0; i < count; i++) {
        made->crowd.addAgent(&starts[i].x, &agent);
    }
    return made;
}

void detour_crowd_destroy(detour_crowd *crowd) {
    detour_paths *paths = crowd->paths;
    delete crowd;
    detour_destroy(paths);
}

void detour_crowd_chase(detour_crowd *crowd, cadre_vec3 target, float dt) {
    dtCrowd &all = crowd->crowd;
    detour_paths *paths = crowd->paths;
    dtNavMeshQuery *query = detour_query(paths);
    dtPolyRef polygon = 0;
    query->findNearestPoly(&target.x, all.getQueryHalfExtents(), all.getFilter(0), &polygon,
                           nullptr);
    for (int i = 0; i < crowd->count; i++) {
        dtCrowdAgent *agent = all.getEditableAgent(i);
        if (agent->targetState == DT_CROWDAGENT_TARGET_VALID) {
            agent->corridor.moveTargetPosition(&target.x, query, all.getFilter(0));
        } else {
            // The crowd's own queue would keep most of them standing for many seconds.
            dtPolyRef corridor[255];
            int length = 0;
            query->findPath(agent->corridor.getFirstPoly(), polygon, agent->npos, &target.x,
                            all.getFilter(0), corridor, &length, 255);
            agent->corridor.setCorridor(&target.x, corridor, length);
            agent->targetState = DT_CROWDAGENT_TARGET_VALID;
        }
        agent->targetRef = agent->corridor.getLastPoly();
        memcpy(agent->targetPos, &target, sizeof target);
    }
    all.update(dt, nullptr);
}

cadre_vec3 detour_crowd_position(detour_crowd *crowd, uint32_t agent) {
    const float *position = crowd->crowd.getAgent((int)agent)->npos;
    return {position[0], position[1], position[2]};
}
