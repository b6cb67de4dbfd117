// EnTT with an owning group, its fastest way to iterate two components.
#include "../movers.h"

#include <entt/entity/registry.hpp>

#include <sys/mman.h>

namespace {
// The engine's allocator asks for huge pages, so EnTT gets them too. Nothing is given back.
void *take_from_huge_pages(size_t size) {
    constexpr size_t capacity = size_t{1} << 30;
    static size_t used = 0;
    static char *const region = [] {
        void *pages = mmap(nullptr, capacity, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        madvise(pages, capacity, MADV_HUGEPAGE);
        return static_cast<char *>(pages);
    }();
    size_t first = used;
    used += (size + 63) / 64 * 64;
    if (region == MAP_FAILED || used > capacity) {
        throw std::bad_alloc();
    }
    return region + first;
}

template <class T> struct huge_allocator {
    using value_type = T;
    huge_allocator() = default;
    template <class Other> huge_allocator(const huge_allocator<Other> &) {
    }
    T *allocate(size_t count) {
        return static_cast<T *>(take_from_huge_pages(count * sizeof(T)));
    }
    void deallocate(T *, size_t) {
    }
    bool operator==(const huge_allocator &) const {
        return true;
    }
    bool operator!=(const huge_allocator &) const {
        return false;
    }
};

struct position {
    float xyz[3];
};
struct velocity {
    float xyz[3];
};
} // namespace

struct entt_world {
    entt::basic_registry<entt::entity, huge_allocator<entt::entity>> registry;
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
