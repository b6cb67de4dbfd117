// The rays row: sight lines between people who stand anywhere in hilly country with buildings.
#include "bench.h"

#ifdef HAVE_EMBREE
#include "peers/occluder.h"

#include <game/world.h>

#include <stdlib.h>

#define LINES 50000
#define LONGEST_LINE 100.0f

/// As many as a squad's thinking asks for at once.
#define LINES_PER_CALL 250

#define CELLS 280
#define CELL_SIZE 2.0f
#define BUILDINGS 3600
#define TRIANGLES (2 * CELLS * CELLS + 12 * BUILDINGS)
#define VERTICES ((CELLS + 1) * (CELLS + 1) + 8 * BUILDINGS)

typedef struct country {
    cadre_vec3 vertices[VERTICES];
    uint32_t indices[3 * TRIANGLES];
    uint32_t vertex_count, index_count;
    cadre_random random;
    cadre_sight_line lines[LINES];
    bool ours[LINES], theirs[LINES];

    cadre_collision collision;
    const cadre_tick *tick;
    embree_occluder *embree;
} country;

static cadre_vec3 on_ground(float x, float z, float height) {
    float hills = 4 * cadre_sin(x / 37) * cadre_cos(z / 43) + 0.5f * cadre_sin(x / 7 + z / 5);
    return cadre_vec3_of(x, hills + height, z);
}

static cadre_vec3 anywhere(country *c, float height) {
    float x = cadre_random_between(&c->random, 0, CELLS * CELL_SIZE);
    return on_ground(x, cadre_random_between(&c->random, 0, CELLS * CELL_SIZE), height);
}

static void add_quad(country *c, uint32_t corner, uint32_t one_way, uint32_t other_way) {
    uint32_t opposite = corner + one_way + other_way;
    const uint32_t quad[] = {corner, corner + one_way, opposite,
                             corner, opposite,         corner + other_way};
    memcpy(&c->indices[c->index_count], quad, sizeof quad);
    c->index_count += CADRE_COUNT(quad);
}

static void add_terrain(country *c) {
    for (uint32_t z = 0; z <= CELLS; z++) {
        for (uint32_t x = 0; x <= CELLS; x++) {
            if (x < CELLS && z < CELLS) {
                add_quad(c, c->vertex_count, CELLS + 1, 1);
            }
            c->vertices[c->vertex_count++] =
                on_ground((float)x * CELL_SIZE, (float)z * CELL_SIZE, 0);
        }
    }
}

static void add_building(country *c) {
    cadre_vec3 centre = anywhere(c, 0);
    cadre_quat turn = cadre_quat_yaw_pitch(cadre_random_between(&c->random, 0, CADRE_TAU), 0);
    float width = cadre_random_between(&c->random, 0.2f, 1);
    float length = cadre_random_between(&c->random, 0.5f, 3);
    float height = cadre_random_between(&c->random, 1, 5);
    for (uint32_t axis = 0; axis < 3; axis++) {
        add_quad(c, c->vertex_count, 1 << (axis + 1) % 3, 1 << (axis + 2) % 3);
        add_quad(c, c->vertex_count + (1 << axis), 1 << (axis + 1) % 3, 1 << (axis + 2) % 3);
    }
    for (uint32_t i = 0; i < 8; i++) {
        cadre_vec3 corner = {i & 1 ? width : -width, i & 2 ? height : -1, i & 4 ? length : -length};
        c->vertices[c->vertex_count++] = cadre_add(centre, cadre_rotate(turn, corner));
    }
}

static void lay_out(country *c) {
    add_terrain(c);
    for (uint32_t i = 0; i < BUILDINGS; i++) {
        add_building(c);
    }
    for (uint32_t i = 0; i < LINES; i++) {
        cadre_vec3 eye = anywhere(c, 1.6f);
        cadre_vec2 heading = cadre_sin_cos(cadre_random_between(&c->random, 0, CADRE_TAU));
        float range = cadre_random_between(&c->random, 1, LONGEST_LINE);
        c->lines[i].from = eye;
        c->lines[i].to = on_ground(eye.x + heading.x * range, eye.z + heading.y * range, 1.2f);
    }
}

static void test_ours(void *data) {
    country *c = data;
    for (uint32_t i = 0; i < LINES; i += LINES_PER_CALL) {
        c->collision.test_sight(c->collision.self, c->tick, &(cadre_filter){.level_only = true},
                                &c->lines[i], LINES_PER_CALL, &c->ours[i]);
    }
}

static void test_theirs(void *data) {
    country *c = data;
    embree_test_sight(c->embree, c->lines, LINES, c->theirs);
}

/// Rounding decides the odd line that grazes an edge.
static bool agree(void *data, cadre_error *error) {
    const country *c = data;
    uint32_t differences = 0;
    for (uint32_t i = 0; i < LINES; i++) {
        differences += c->ours[i] != c->theirs[i];
    }
    return differences <= LINES / 10000 ||
           cadre_fail(error, "%u lines differ from Embree's", differences);
}

static bool race_in(country *c, bench_result *result, cadre_error *error) {
    double start = bench_cpu_seconds();
    if (!c->collision.solid_level(c->collision.self, c->tick->level, error)) {
        return false;
    }
    double preparing = bench_cpu_seconds() - start;
    c->embree = embree_create(c->vertices, VERTICES, c->indices, TRIANGLES);
    if (!c->embree) {
        return cadre_fail(error, "Embree did not start");
    }
    bench_race race = {
        .data = c, .ours = test_ours, .peer = test_theirs, .check = agree, .units = LINES};
    bool agreed = bench_run(&race, result, error);
    uint32_t clear = 0;
    for (uint32_t i = 0; i < LINES; i++) {
        clear += c->ours[i];
    }
    snprintf(result->note, sizeof result->note,
             "%u%% are clear; the %u triangles were prepared in %.0f ms", 100 * clear / LINES,
             TRIANGLES, preparing * 1e3);
    embree_destroy(c->embree);
    return agreed;
}

static bool run_rays(bench_result *result, cadre_error *error) {
    country *c = bench_allocate(1, sizeof *c);
    lay_out(c);
    const cadre_mesh_desc mesh = {.size = sizeof mesh,
                                  .vertex_count = VERTICES,
                                  .index_count = 3 * TRIANGLES,
                                  .indices = c->indices,
                                  .positions = c->vertices};
    const cadre_affine identity = cadre_affine_identity();
    const cadre_model model = {.size = sizeof model,
                               .node_count = 1,
                               .part_count = 1,
                               .nodes = &(cadre_node){.name = "", .parent = CADRE_NO_INDEX},
                               .node_order = &(uint32_t){0},
                               .rest_palette = &identity,
                               .parts = &(cadre_part){0},
                               .meshes = CADRE_LIST(&mesh)};
    cadre_registry *registry = bench_open_with_model(
        &model, CADRE_NAMES("spatial_bvh", "shape_search", "collision"), error);
    if (!registry) {
        free(c);
        return false;
    }
    cadre_registry_find(registry, CADRE_COLLISION, &c->collision, sizeof c->collision);
    cadre_world *world =
        cadre_world_open(registry, &(cadre_world_header){.level = BENCH_MODEL}, error);
    c->tick = world ? cadre_world_editor(world) : NULL;
    bool succeeded = world && race_in(c, result, error);
    cadre_world_destroy(world);
    cadre_registry_destroy(registry);
    free(c);
    return succeeded;
}
#else
#define run_rays NULL
#endif

BENCH_FAMILY({"rays", "ns/line", "Embree rtcOccluded1", 0.67, 1.1, run_rays})
