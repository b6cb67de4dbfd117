// A real world on a level, with the navigation plugin, and entities that are nothing but a shape or
// an agent.
#pragma once

#include <harness.h>

#include <cadre/agents.h>
#include <cadre/collision.h>
#include <cadre/pieces.h>
#include <game/world.h>

typedef struct monster {
    cadre_agent agent;
    cadre_shape shape;
} monster;

/// The plugin's settings.
typedef struct walker_size {
    float radius, height, step_height, max_slope;
} walker_size;

typedef struct walkers_world {
    walker_size size; ///< Zero for the defaults. Set it before `open_world`.
    uint32_t rate;    ///< Likewise.
    cadre_registry *registry;
    cadre_world *world;
    cadre_navigation navigation;
    cadre_collision collision;
    cadre_pieces pieces;
    const cadre_tick *tick;
    cadre_vec3 points[256]; ///< Of the last path.
} walkers_world;

/// With a null `model` the level is read from `path`. Null `options` mean one thread.
void open_world(walkers_world *scene, const cadre_registry_options *options, const char *path,
                const cadre_model *model);
void close_world(walkers_world *scene);

cadre_entity add_obstacle(walkers_world *scene, cadre_shape shape, cadre_vec3 position,
                          cadre_quat rotation);

void run_ticks(walkers_world *scene, uint32_t count);

cadre_path find(walkers_world *scene, cadre_path_request request);

/// Heads straight for one corner of the last path after another; false if it does not get there.
bool follow(const walkers_world *scene, cadre_path path, cadre_mover *mover);

/// Anywhere in a region.
cadre_vec3 any_point(const walkers_world *scene, uint32_t region, cadre_random *random);
