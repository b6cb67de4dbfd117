// A real world on a level, with the navigation plugin, and entities that are nothing but a shape.
#pragma once

#include <harness.h>

#include <cadre/collision.h>
#include <cadre/navigation.h>
#include <game/world.h>

typedef struct walkers_world {
    cadre_registry *registry;
    cadre_world *world;
    cadre_navigation navigation;
    cadre_collision collision;
    const cadre_tick *tick;
    cadre_vec3 points[256]; ///< Of the last path.
} walkers_world;

/// With a null `model` the level is read from `path`. Null `options` mean one thread.
void open_world(walkers_world *scene, const cadre_registry_options *options, const char *path,
                const cadre_model *model);
void close_world(walkers_world *scene);

cadre_entity add_obstacle(walkers_world *scene, cadre_shape shape, cadre_vec3 position,
                          cadre_quat rotation);

cadre_path find(walkers_world *scene, cadre_path_request request);

/// Anywhere in a region.
cadre_vec3 any_point(const walkers_world *scene, uint32_t region, cadre_random *random);
