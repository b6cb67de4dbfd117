// Navmesh files, with their checksums mended. One that is accepted must answer every kind of query.
#include "../../plugins/physics/navigation/navmesh.h"
#include "fuzz.h"

#include <xxhash.h>

static cadre_game *game;
static nav_header baked;

void fuzz_start(void) {
    fuzz_furnish_yard();
    cadre_bytes file = fuzz_read(fuzz_scratch_path("yard.navmesh").text);
    memcpy(&baked, file.data, sizeof baked);
    fuzz_add_seed(cadre_reader_of(&file));
    cadre_bytes_free(&file);
    fuzz_must(game = fuzz_open_game("empty.json", false, &error));
}

/// It must also claim to be of this level and agent, or the plugin would bake another.
static fuzz_path write_mended(cadre_reader input) {
    cadre_bytes file = {0};
    cadre_put(&file, input.data, input.size);
    if (file.size >= sizeof(nav_header)) {
        nav_header *header = (nav_header *)file.data;
        size_t skipped = offsetof(nav_header, version);
        header->agent = baked.agent;
        header->geometry = baked.geometry;
        header->checksum = XXH3_64bits(file.data + skipped, file.size - skipped);
    }
    fuzz_path path = fuzz_write("yard.navmesh", cadre_reader_of(&file));
    cadre_bytes_free(&file);
    return path;
}

static void ask(const cadre_navigation *navigation, const cadre_tick *tick) {
    cadre_vec3 ends[6] = {{-6, 0, -6}, {6, 0, 6}, {0, 2, 4}}, points[16];
    navigation->spread_points(navigation->self, tick, CADRE_LARGEST_REGION, ends + 3, 3);
    cadre_random random = {1};
    for (uint32_t i = 0; i < CADRE_COUNT(ends); i++) {
        cadre_floor_point found = {0};
        navigation->nearest(navigation->self, tick, ends[i], 5, i % 3, &found);
        navigation->random_point_near(navigation->self, tick, ends[i], 4, &random, &found);
        navigation->random_point(navigation->self, tick, 1 + i % 2, &random, &found);
        cadre_path_request request = {.from = ends[i], .to = found.position};
        cadre_path path = cadre_find_path(navigation, tick, request, points, CADRE_COUNT(points));
        fuzz_expect(path.count <= CADRE_COUNT(points) && isfinite(path.length));
        navigation->walk(navigation->self, tick, ends[i], found.position, (cadre_entity){0},
                         points);
    }
}

void fuzz_try(cadre_reader input) {
    fuzz_path path = write_mended(input);
    cadre_registry *registry = cadre_game_registry(game);
    const cadre_host *host = cadre_registry_host(registry);
    navmesh mesh = {0};
    bool absent;
    cadre_error fault = {{0}};
    bool accepted = navmesh_read(host, path.text, &mesh, &absent, &fault);
    navmesh_free(host, &mesh);
    if (!accepted) {
        fuzz_expect(fault.message[0] && !absent);
        return;
    }
    // The plugin keeps a level's navmesh until it closes.
    cadre_registry_close(cadre_registry_named(registry, "navigation"));
    fuzz_must(cadre_registry_open(registry, &error));
    cadre_navigation navigation;
    cadre_registry_find(registry, CADRE_NAVIGATION, &navigation, sizeof navigation);
    ask(&navigation, cadre_world_editor(cadre_game_world(game)));
}
