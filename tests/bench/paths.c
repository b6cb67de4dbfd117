// The path row: 1,000 straightened paths between random points of a town, from finding their ends
// to their last corner. Ours also looks for obstacles on the way, and sets each corner on the
// floor.
#include "bench.h"

#ifdef HAVE_DETOUR
#include <box_level.h>
#include <detour_paths.h>

#include <cadre/collision.h>
#include <cadre/navigation.h>
#include <game/world.h>

#include <stdlib.h>

#define PATHS 1000
#define TOWN_SIDE 149
#define BUILDINGS 540

typedef struct scene {
    box_level level;
    cadre_navigation navigation;
    const cadre_tick *tick;
    detour_paths *detour;
    cadre_vec3 ends[PATHS][2];
    float ours[PATHS], theirs[PATHS];
    double our_metres, their_metres;
    uint64_t searched;
} scene;

static void find_ours(void *data) {
    scene *s = data;
    s->searched = 0;
    for (uint32_t i = 0; i < PATHS; i++) {
        cadre_vec3 points[256];
        cadre_path_request request = {.from = s->ends[i][0], .to = s->ends[i][1]};
        cadre_path path =
            cadre_find_path(&s->navigation, s->tick, request, points, CADRE_COUNT(points));
        s->ours[i] = path.status == CADRE_PATH_COMPLETE ? path.length : -1;
        s->searched += path.spent;
    }
}

static void find_detours(void *data) {
    scene *s = data;
    for (uint32_t i = 0; i < PATHS; i++) {
        s->theirs[i] = detour_path_length(s->detour, s->ends[i][0], s->ends[i][1]);
    }
}

/// Neither search is exact, so they may pass a hut on different sides.
static bool agree(void *data, cadre_error *error) {
    scene *s = data;
    s->our_metres = s->their_metres = 0;
    for (uint32_t i = 0; i < PATHS; i++) {
        if (s->ours[i] < 0 || s->theirs[i] < 0 || s->ours[i] > 1.2f * s->theirs[i] + 1) {
            return cadre_fail(error, "path %u is %g m, and Detour's is %g m", i, s->ours[i],
                              s->theirs[i]);
        }
        s->our_metres += s->ours[i];
        s->their_metres += s->theirs[i];
    }
    return fabs(s->our_metres / s->their_metres - 0.98) < 0.03 ||
           cadre_fail(error, "%g m in all, against Detour's %g m", s->our_metres, s->their_metres);
}

static bool race_in(scene *s, cadre_registry *registry, bench_result *result, cadre_error *error) {
    cadre_collision collision;
    cadre_registry_find(registry, CADRE_COLLISION, &collision, sizeof collision);
    cadre_registry_find(registry, CADRE_NAVIGATION, &s->navigation, sizeof s->navigation);
    if (!s->navigation.prepare(s->navigation.self, s->tick->level, error)) {
        return false;
    }
    cadre_random random = {1};
    for (uint32_t i = 0; i < 2 * PATHS; i++) {
        cadre_floor_point point;
        s->navigation.random_point(s->navigation.self, s->tick, CADRE_LARGEST_REGION, &random,
                                   &point);
        s->ends[i / 2][i % 2] = point.position;
    }
    cadre_vec3 origin = collision.solid_level(collision.self, s->tick->level, error)->bounds.min;
    s->detour = detour_create(&s->navigation, s->tick->level, origin);
    bench_race race = {
        .data = s, .ours = find_ours, .peer = find_detours, .check = agree, .units = PATHS};
    bool ran = bench_run(&race, result, error);
    snprintf(result->note, sizeof result->note,
             "%u polygons, %.0f searched a path; paths of %.1f m, against Detour's %.1f m",
             detour_polygon_count(s->detour), (double)s->searched / PATHS, s->our_metres / PATHS,
             s->their_metres / PATHS);
    detour_destroy(s->detour);
    return ran;
}

static bool run_paths(bench_result *result, cadre_error *error) {
    scene *s = bench_allocate(1, sizeof *s);
    make_town(&s->level, TOWN_SIDE, BUILDINGS);
    cadre_registry *registry = bench_open_with_model(
        &s->level.model, CADRE_NAMES("spatial_bvh", "shape_search", "collision", "navigation"),
        error);
    cadre_world_header start = {.level = BENCH_MODEL};
    cadre_world *world = registry ? cadre_world_open(registry, &start, error) : NULL;
    bool ran = false;
    if (world) {
        s->tick = cadre_world_editor(world);
        ran = race_in(s, registry, result, error);
        cadre_world_destroy(world);
    }
    if (registry) {
        cadre_registry_destroy(registry);
    }
    free(s);
    return ran;
}
#define RUN_PATHS run_paths
#else
#define RUN_PATHS NULL
#endif

BENCH_FAMILY({"paths", "us/path", "Detour", .floor = 1.8, .goal = 3, .run = RUN_PATHS})
