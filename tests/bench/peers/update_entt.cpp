// EnTT with an owning group, its fastest way to iterate two components.
#include "../movers.h"

#include <entt/entity/registry.hpp>

namespace {
struct position {
    float xyz[3];
};
struct velocity {
    float xyz[3];
};
} // namespace

struct entt_world {
    entt::registry registry;
    std::vector<entt::entity> entities;
};

entt_world *entt_open(const float *positions, const float *velocities, uint32_t count) {
    auto *world = new entt_world;
    if (count) {
        world->registry.group<position, velocity>();
    }
    for (const float *p = positions, *v = velocities; count--; p += 3, v += 3) {
        entt::entity entity = world->entities.emplace_back(world->registry.create());
        world->registry.emplace<position>(entity, position{{p[0], p[1], p[2]}});
        world->registry.emplace<velocity>(entity, velocity{{v[0], v[1], v[2]}});
    }
    return world;
}

void entt_close(entt_world *world) {
    delete world;
}

void entt_update(entt_world *world, float dt) {
    world->registry.group<position, velocity>().each([dt](position &p, velocity &v) {
        for (int axis = 0; axis < 3; axis++) {
            move_and_bounce(&p.xyz[axis], &v.xyz[axis], dt);
        }
    });
}

const float *entt_position(entt_world *world, uint32_t entity) {
    return world->registry.get<position>(world->entities[entity]).xyz;
}

uint32_t entt_create_and_destroy(entt_world *world, uint32_t count) {
    world->entities.resize(count);
    for (entt::entity &entity : world->entities) {
        entity = world->registry.create();
        world->registry.emplace<position>(entity, position{{1, 2, 3}});
        world->registry.emplace<velocity>(entity);
    }
    auto alive = static_cast<uint32_t>(world->registry.view<position>().size());
    for (entt::entity entity : world->entities) {
        world->registry.destroy(entity);
    }
    return alive;
}
