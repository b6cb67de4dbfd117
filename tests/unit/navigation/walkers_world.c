// Opens the plugins and the world that the navigation tests share.
#include "walkers_world.h"

#define SPEED 4.0f
#define GRAVITY 20.0f

typedef struct obstacle {
    cadre_shape shape;
} obstacle;

static const cadre_field fields[] = {CADRE_FIELD(obstacle, shape)};
static const cadre_entity_vtable obstacle_type = {CADRE_ENTITY_TYPE(obstacle, fields)};
static const cadre_field monster_fields[] = {
    CADRE_FIELD(monster, agent, .layout = &cadre_agent_layout, .shared = CADRE_AGENT),
    CADRE_FIELD(monster, shape)};
static const cadre_entity_vtable monster_type = {CADRE_ENTITY_TYPE(monster, monster_fields)};
static const cadre_plugin obstacles = {CADRE_PLUGIN_HEAD("obstacles", "1.0.0"),
                                       .entity_types = CADRE_LIST(&obstacle_type, &monster_type)};

void open_world(walkers_world *scene, const cadre_registry_options *options, const char *path,
                const cadre_model *model) {
    cadre_registry *registry =
        load_plugins(options ? options : &(cadre_registry_options){.threads = 1},
                     CADRE_NAMES("gltf", "spatial_bvh", "pieces", "collision", "navigation",
                                 "navigation_links"));
    if (scene->size.radius > 0) {
        memcpy(cadre_registry_named(registry, "navigation")->context, &scene->size,
               sizeof scene->size);
    }
    assert_ok(cadre_registry_add(registry, &obstacles, &error) &&
              cadre_registry_open(registry, &error));
    cadre_world_header start = {.rate = scene->rate};
    cadre_assets assets;
    cadre_registry_find(registry, CADRE_ASSETS, &assets, sizeof assets);
    if (model) {
        start.level = add_model(registry, path, model);
    } else if (path) {
        assert_ok(assets.load(assets.self, path, &start.level, &error));
    }
    *scene = (walkers_world){.size = scene->size, .rate = scene->rate, .registry = registry};
    assert_ok((scene->world = cadre_world_open(registry, &start, &error)) != NULL);
    scene->tick = cadre_world_editor(scene->world);
    cadre_registry_find(registry, CADRE_NAVIGATION, &scene->navigation, sizeof scene->navigation);
    cadre_registry_find(registry, CADRE_PIECES, &scene->pieces, sizeof scene->pieces);
    cadre_registry_find(registry, CADRE_COLLISION, &scene->collision, sizeof scene->collision);
}

void close_world(walkers_world *scene) {
    cadre_world_destroy(scene->world);
    cadre_registry_destroy(scene->registry);
    scene->rate = 0;
}

cadre_entity add_obstacle(walkers_world *scene, cadre_shape shape, cadre_vec3 position,
                          cadre_quat rotation) {
    cadre_prefab prefab = *cadre_world_prefab(scene->world, cadre_name_of("obstacle"));
    prefab.transform = (cadre_transform){position, rotation, {1, 1, 1}};
    prefab.state = &shape;
    cadre_entity entity = cadre_world_spawn(scene->world, &prefab, (cadre_name){0});
    assert_ok(cadre_world_commit(scene->world, NULL, &error));
    scene->tick = cadre_world_editor(scene->world);
    return entity;
}

void run_ticks(walkers_world *scene, uint32_t count) {
    static const cadre_input nobody[CADRE_MAX_PLAYERS];
    while (count--) {
        assert_ok(cadre_world_update(scene->world, nobody, &error));
    }
    scene->tick = cadre_world_editor(scene->world);
}

cadre_path find(walkers_world *scene, cadre_path_request request) {
    return cadre_find_path(&scene->navigation, scene->tick, request, scene->points,
                           CADRE_COUNT(scene->points));
}

cadre_vec3 any_point(const walkers_world *scene, uint32_t region, cadre_random *random) {
    cadre_floor_point found;
    ck_assert(scene->navigation.random_point(scene->navigation.self, scene->tick, region, random,
                                             &found));
    return found.position;
}

bool follow(const walkers_world *scene, cadre_path path, cadre_mover *mover) {
    float near = scene->size.radius > 0 ? 0.25f * scene->size.radius : 0.25f;
    float dt = scene->tick->dt;
    for (uint32_t i = 1; i < path.count; i++) {
        float seconds_left = 2 + 2 * cadre_distance(mover->position, scene->points[i]) / SPEED;
        for (cadre_vec3 ahead = {1, 0, 0}; cadre_length(ahead) > near;) {
            ahead = cadre_sub(scene->points[i], mover->position);
            ahead.y = 0;
            float falling = mover->velocity.y - GRAVITY * dt;
            mover->velocity =
                cadre_scale(cadre_normalize(ahead), cadre_min(SPEED, cadre_length(ahead) / dt));
            mover->velocity.y = falling;
            cadre_move(&scene->collision, scene->tick, mover);
            seconds_left -= dt;
            if (seconds_left < 0) {
                return false;
            }
        }
    }
    return cadre_distance(mover->position, path.end) < 0.7f;
}
