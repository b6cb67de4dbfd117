// A provider of navigation, on a floor with one wall to walk around.
#include "guarded_memory.h"
#include "provider.h"

#include <cadre/collision.h>
#include <cadre/navigation.h>

#define INTERFACE CADRE_NAVIGATION

/// A navmesh is made of cells, so it may be this far from the floor and from the shortest way.
#define HEIGHT_TOLERANCE 0.3f
#define LENGTH_TOLERANCE 3.0f

static const cadre_path_request around_the_wall = {
    .size = sizeof around_the_wall, .from = {-5, 0, -5}, .to = {5, 0, -5}};

static const cadre_tick *open_level(fixture *self, const conform_trial *trial,
                                    cadre_navigation *table) {
    cadre_error error;
    provider_open(self, trial, INTERFACE, table, sizeof *table);
    const cadre_tick *tick = cadre_world_editor(self->world);
    conform_require(CALL(*table, prepare, table->self, tick->level, &error), &error);
    return tick;
}

static bool crosses_the_wall(cadre_vec3 from, cadre_vec3 to) {
    from.y = to.y = 1;
    return !isinf(provider_ray_to_box(cadre_ray_between(from, to), SAMPLE_WALL));
}

static void check_paths(const conform_trial *trial) {
    fixture self;
    cadre_navigation table;
    const cadre_tick *tick = open_level(&self, trial, &table);
    cadre_path_request request = around_the_wall;
    cadre_vec3 points[64];
    cadre_path path = CALL(table, find_path, table.self, tick, &request, points, 64);
    EXPECT(path.status == CADRE_PATH_COMPLETE && path.count >= 3 && path.count <= 64,
           "a path around a wall has the status %u, and %u points", path.status, path.count);
    for (uint32_t i = 1; i < path.count; i++) {
        EXPECT(!crosses_the_wall(points[i - 1], points[i]), "a path leads through a wall");
    }
    provider_expect_near("the distance of a path's end from its goal",
                         cadre_distance(points[path.count - 1], request.to), 0, HEIGHT_TOLERANCE);
    provider_expect_near("the length of a path around a wall", path.length,
                         2 * sqrtf(4.5f * 4.5f + 9 * 9) + 1, LENGTH_TOLERANCE);
    cadre_entity nobody = {0};
    EXPECT(!CALL(table, walk, table.self, tick, request.from, request.to, nobody, NULL),
           "a straight walk gets through a wall");
    EXPECT(CALL(table, walk, table.self, tick, request.from, cadre_vec3_of(-5, 0, 5), nobody, NULL),
           "a straight walk over open floor does not arrive");
    request.from.x = -100;
    path = CALL(table, find_path, table.self, tick, &request, points, 64);
    EXPECT(path.status == CADRE_PATH_OFF_MESH && !path.count,
           "a path from far off the level is not CADRE_PATH_OFF_MESH");
}

static void check_limits(const conform_trial *trial) {
    fixture self;
    cadre_navigation table;
    cadre_tick *tick = (cadre_tick *)open_level(&self, trial, &table);
    cadre_vec3 points[64] = {0};
    guarded_set_message("it writes past the `capacity` of a path's points");
    for (uint32_t capacity = 0; capacity < 3; capacity++) {
        cadre_vec3 *room = guarded_lend(points, capacity * sizeof *points);
        cadre_path path =
            CALL(table, find_path, table.self, tick, &around_the_wall, room, capacity);
        EXPECT(path.count <= capacity && path.truncated,
               "with room for %u points, a longer path has %u and is %s", capacity, path.count,
               path.truncated ? "`truncated`" : "not `truncated`");
    }
    const uint32_t budgets[] = {0, 1, 100000};
    for (uint32_t i = 0; i < CADRE_COUNT(budgets); i++) {
        uint32_t left = budgets[i];
        tick->budget = &left;
        cadre_path path = CALL(table, find_path, table.self, tick, &around_the_wall, points, 64);
        tick->budget = NULL;
        EXPECT(path.spent <= budgets[i] && left == budgets[i] - path.spent,
               "a search on a budget of %u says that it has spent %u, and leaves %u", budgets[i],
               path.spent, left);
        EXPECT(budgets[i] || path.status == CADRE_PATH_OUT_OF_BUDGET,
               "a search without a budget is not CADRE_PATH_OUT_OF_BUDGET");
    }
}

static void expect_on_the_floor(cadre_vec3 point) {
    EXPECT(fabsf(point.x) <= 10 && fabsf(point.z) <= 10 && fabsf(point.y) <= HEIGHT_TOLERANCE &&
               (fabsf(point.x) >= 0.5f || point.z >= 4),
           "it gives the point [%g, %g, %g], which is not on the open floor", (double)point.x,
           (double)point.y, (double)point.z);
}

static void check_points(const conform_trial *trial) {
    fixture self;
    cadre_navigation table;
    const cadre_tick *tick = open_level(&self, trial, &table);
    cadre_random random = fixture_random(&self, "points", 0);
    for (uint32_t i = 0; i < 100; i++) {
        cadre_floor_point found, again;
        cadre_random copy = random;
        EXPECT(CALL(table, random_point, table.self, tick, CADRE_LARGEST_REGION, &random, &found) &&
                   table.random_point(table.self, tick, CADRE_LARGEST_REGION, &copy, &again),
               "the largest region has no random point");
        expect_on_the_floor(found.position);
        EXPECT(cadre_distance(found.position, again.position) == 0,
               "the same random stream gives two different points");
        cadre_vec3 centre = found.position;
        EXPECT(CALL(table, random_point_near, table.self, tick, centre, 3, &random, &found) &&
                   cadre_distance(found.position, centre) <= 3 + HEIGHT_TOLERANCE,
               "there is no random point within 3 m of a point on the floor");
        expect_on_the_floor(found.position);
        cadre_vec3 above = cadre_add(centre, cadre_vec3_of(0, 0.5f, 0));
        EXPECT(CALL(table, nearest, table.self, tick, above, 2, 0, &found) &&
                   cadre_distance(found.position, centre) <= HEIGHT_TOLERANCE,
               "the floor that is nearest to a point is not the one under it");
    }
}

const conform_check navigation_checks[] = {
    {"navigation.paths", "A path leads around walls to its goal, by nearly the shortest way.",
     "Straighten the corridor of polygons without leaving it, and set the path's status and "
     "length.",
     ASPECT_NAVIGATION, CADRE_NAMES("plugin.runs"), .run = check_paths},
    {"navigation.limits", "A search keeps to its room for points, and to the think budget.",
     "Store a point only below `capacity`, and ask cadre_spend for each polygon that is searched.",
     ASPECT_NAVIGATION, CADRE_NAMES("navigation.paths"), .run = check_limits},
    {"navigation.points",
     "Points that come back are on the floor, and depend on their stream alone.",
     "Take every chance from the cadre_random that is given, and put the point on its polygon.",
     ASPECT_NAVIGATION, CADRE_NAMES("plugin.runs"), .run = check_points},
    {0},
};
