// The chase row: 500 agents chase one moving target through a maze of 63 by 63 tiles, and avoid
// each other. Ours is whole ticks of a real world. The other rows are of levels made of pieces: the
// time from breaking a wall to a path through it, and the time to make a level ready.
#include "bench.h"

#include <box_level.h>
#include <detour_crowd.h>

#include <cadre/agents.h>
#include <cadre/collision.h>
#include <cadre/pieces.h>
#include <cadre/plugin.h>
#include <game/world.h>

#include <stdlib.h>

#define AGENTS 500
#define RATE 15
#define SECONDS 40
#define TILE 2.0f
#define CUBE 1

typedef struct chaser {
    cadre_agent agent;
} chaser;

static const cadre_field chaser_fields[] = {
    CADRE_FIELD(chaser, agent, .layout = &cadre_agent_layout, .shared = CADRE_AGENT)};
static const cadre_entity_vtable chaser_type = {CADRE_ENTITY_TYPE(chaser, chaser_fields)};
static const cadre_entity_vtable hero_type = {CADRE_STATELESS_TYPE("hero")};

static const cadre_model *no_model(void *self, cadre_asset asset) {
    (void)self, (void)asset;
    return NULL;
}

static const char *no_path(void *self, cadre_asset asset) {
    (void)self, (void)asset;
    return NULL;
}

static const cadre_assets no_assets = {
    .size = sizeof no_assets, .model = no_model, .path = no_path};
static const cadre_plugin game = {CADRE_PLUGIN_HEAD("maze", "1.0.0"),
                                  .provides = CADRE_PROVIDES({CADRE_ASSETS, &no_assets}),
                                  .entity_types = CADRE_LIST(&chaser_type, &hero_type)};

typedef struct maze {
    uint32_t side;
    bool *open; ///< Row after row.
    cadre_random random;
    cadre_registry *registry;
    cadre_world *world;
    cadre_navigation navigation;
    cadre_pieces pieces;
    bool failed;
    cadre_error error;

    cadre_entity hero, chasers[AGENTS];
    cadre_vec3 starts[AGENTS];
    cadre_vec3 trail[SECONDS * RATE]; ///< The hero's.
    uint32_t our_ticks, their_ticks, broken;
    detour_crowd *crowd;
    float our_metres, their_metres;
} maze;

static cadre_vec3 centre_of(const maze *m, uint32_t tile) {
    uint32_t row = tile / m->side;
    return cadre_vec3_of(TILE * (float)(tile % m->side), 0, TILE * (float)row);
}

/// Each room opens to the west or the north, and one in eight to both, which makes loops.
static void dig(maze *m) {
    for (uint32_t z = 1; z < m->side; z += 2) {
        for (uint32_t x = 1; x < m->side; x += 2) {
            uint32_t way = cadre_random_below(&m->random, 8);
            m->open[z * m->side + x] = true;
            m->open[z * m->side + x - 1] = x > 1 && (z == 1 || way < 4);
            m->open[(z - 1) * m->side + x] = z > 1 && (x == 1 || way >= 3);
        }
    }
}

static void place_tile(maze *m, uint32_t tile) {
    float top = m->open[tile] ? 0 : 3;
    cadre_piece piece = {.mesh = CUBE,
                         .position = cadre_add(centre_of(m, tile), cadre_vec3_of(0, top, 0)),
                         .scale = {TILE, top + 1, TILE}};
    cadre_place_piece(&m->pieces, cadre_world_editor(m->world), CADRE_NO_OWNER, tile, piece);
}

static void run_tick(maze *m) {
    static const cadre_input nobody[CADRE_MAX_PLAYERS];
    m->failed = m->failed || !cadre_world_update(m->world, nobody, &m->error);
}

static void set_cube(const maze *m) {
    box_level *cube = bench_allocate(1, sizeof *cube);
    start_level(cube, 1);
    uint32_t indices[36];
    for (uint32_t i = 0; i < 36; i++) {
        indices[i] = i;
    }
    cadre_set_mesh(&m->pieces, cadre_world_editor(m->world), CUBE,
                   (cadre_piece_mesh){.vertex_count = 36,
                                      .index_count = 36,
                                      .positions = cube->positions,
                                      .indices = indices});
    free(cube);
}

static maze *open_maze(uint32_t side) {
    maze *m = bench_allocate(1, sizeof *m);
    m->side = side;
    m->open = bench_allocate((size_t)side * side, sizeof *m->open);
    dig(m);
    m->registry = bench_open_plugins(
        NULL, &game,
        CADRE_NAMES("spatial_bvh", "shape_search", "pieces", "collision", "navigation"), &m->error);
    m->world = m->registry
                   ? cadre_world_open(m->registry, &(cadre_world_header){.rate = RATE}, &m->error)
                   : NULL;
    m->failed = !m->world;
    if (m->failed) {
        return m;
    }
    cadre_registry_find(m->registry, CADRE_NAVIGATION, &m->navigation, sizeof m->navigation);
    cadre_registry_find(m->registry, CADRE_PIECES, &m->pieces, sizeof m->pieces);
    set_cube(m);
    for (uint32_t tile = 0; tile < side * side; tile++) {
        place_tile(m, tile);
    }
    run_tick(m);
    run_tick(m);
    return m;
}

static bool close_maze(maze *m, bool ran, cadre_error *error) {
    bool succeeded = m->failed ? cadre_fail(error, "%s", m->error.message) : ran;
    cadre_world_destroy(m->world);
    if (m->registry) {
        cadre_registry_destroy(m->registry);
    }
    free(m->open);
    free(m);
    return succeeded;
}

static uint32_t any_room(maze *m) {
    uint32_t x = 1 + 2 * cadre_random_below(&m->random, m->side / 2);
    return (1 + 2 * cadre_random_below(&m->random, m->side / 2)) * m->side + x;
}

static cadre_path path_between(maze *m, cadre_vec3 from, cadre_vec3 to) {
    return cadre_find_path(&m->navigation, cadre_world_editor(m->world),
                           (cadre_path_request){.from = from, .to = to}, NULL, 0);
}

#ifdef HAVE_DETOUR

/// The hero wanders from tile to tile at 2 m a second, and turns back only at a dead end.
static void lay_trail(maze *m) {
    const uint32_t steps[] = {1, m->side, UINT32_MAX, 0 - m->side};
    uint32_t tile = (m->side / 2 | 1) * (m->side + 1);
    uint32_t last = tile;
    for (uint32_t second = 0; second < SECONDS; second++) {
        uint32_t next = last;
        for (uint32_t i = 0, first = cadre_random_below(&m->random, 4); i < 4; i++) {
            uint32_t beside = tile + steps[(first + i) % 4];
            next = m->open[beside] && beside != last ? beside : next;
        }
        for (uint32_t i = 0; i < RATE; i++) {
            m->trail[second * RATE + i] =
                cadre_vec3_lerp(centre_of(m, tile), centre_of(m, next), (float)i / RATE);
        }
        last = tile;
        tile = next;
    }
}

static void add_chasers(maze *m) {
    const cadre_tick *tick = cadre_world_editor(m->world);
    m->hero = cadre_spawn(
        tick, (cadre_spawn_desc){.prefab = cadre_name_of("hero"), .position = m->trail[0]});
    for (uint32_t i = 0; i < AGENTS; i++) {
        m->starts[i] = centre_of(m, any_room(m));
        m->starts[i].x += cadre_random_between(&m->random, -0.5f, 0.5f);
        m->starts[i].z += cadre_random_between(&m->random, -0.5f, 0.5f);
        m->chasers[i] = cadre_spawn(
            tick, (cadre_spawn_desc){.prefab = cadre_name_of("chaser"), .position = m->starts[i]});
        cadre_batch one;
        cadre_look_up(tick, m->chasers[i], &one);
        ((chaser *)one.states)->agent.target = m->hero;
    }
    run_tick(m);
}

static void chase_ours(void *data) {
    maze *m = data;
    for (uint32_t i = 0; i < RATE; i++) {
        cadre_batch hero;
        cadre_look_up(cadre_world_editor(m->world), m->hero, &hero);
        *hero.positions = m->trail[m->our_ticks++];
        run_tick(m);
    }
}

static void chase_theirs(void *data) {
    maze *m = data;
    for (uint32_t i = 0; i < RATE; i++) {
        detour_crowd_chase(m->crowd, m->trail[m->their_ticks++], 1.0f / RATE);
    }
}

/// At the end both crowds must have come most of the way, by the length of the paths that are left.
static bool both_close_in(void *data, cadre_error *error) {
    maze *m = data;
    if (m->our_ticks < SECONDS * RATE) {
        return true;
    }
    cadre_vec3 hero = m->trail[SECONDS * RATE - 1];
    float at_first = 0;
    for (uint32_t i = 0; i < AGENTS; i++) {
        cadre_vec3 ours = cadre_locate(cadre_world_editor(m->world), m->chasers[i]).position;
        at_first += path_between(m, m->starts[i], hero).length / AGENTS;
        m->our_metres += path_between(m, ours, hero).length / AGENTS;
        m->their_metres +=
            path_between(m, detour_crowd_position(m->crowd, i), hero).length / AGENTS;
    }
    return (m->our_metres < 1.1f * m->their_metres && m->their_metres < 0.8f * at_first) ||
           cadre_fail(error, "of %g m, ours have %g m left and DetourCrowd's %g m", at_first,
                      m->our_metres, m->their_metres);
}

static bool run_chase(bench_result *result, cadre_error *error) {
    maze *m = open_maze(63);
    if (m->failed) {
        return close_maze(m, false, error);
    }
    lay_trail(m);
    add_chasers(m);
    m->crowd = detour_crowd_create(&m->navigation, m->starts, AGENTS);
    bench_race race = {.data = m,
                       .ours = chase_ours,
                       .peer = chase_theirs,
                       .check = both_close_in,
                       .units = SECONDS,
                       .steps = SECONDS,
                       .rounds = 1};
    bool ran = bench_run(&race, result, error);
    snprintf(result->note, sizeof result->note,
             "after %d s ours are %.0f m from the target, and DetourCrowd's %.0f m", SECONDS,
             m->our_metres, m->their_metres);
    detour_crowd_destroy(m->crowd);
    return close_maze(m, ran, error);
}
#define RUN_CHASE run_chase
#else
#define RUN_CHASE NULL
#endif

/// Breaks the next wall that has a room on each side, and finds the path through it.
static void break_wall(void *data) {
    maze *m = data;
    do {
        m->broken = any_room(m) + 1;
    } while (m->open[m->broken] || !m->open[m->broken + 1]);
    m->open[m->broken] = true;
    place_tile(m, m->broken);
    run_tick(m);
    m->our_metres =
        path_between(m, centre_of(m, m->broken - 1), centre_of(m, m->broken + 1)).length;
}

static bool goes_straight_through(void *data, cadre_error *error) {
    const maze *m = data;
    return fabsf(m->our_metres - 2 * TILE) < 0.01f ||
           cadre_fail(error, "the path is %g m", m->our_metres);
}

static bool time_broken_wall(uint32_t side, bench_result *result, cadre_error *error) {
    double start = bench_cpu_seconds();
    maze *m = open_maze(side);
    double seconds = bench_cpu_seconds() - start;
    bench_race race = {.data = m,
                       .ours = break_wall,
                       .check = goes_straight_through,
                       .units = 20,
                       .steps = 20,
                       .rounds = 2};
    bool ran = !m->failed && bench_run(&race, result, error);
    snprintf(result->note, sizeof result->note, "%u pieces, which took %.1f s to make ready",
             side * side, seconds);
    return close_maze(m, ran, error);
}

static bool run_broken_wall(bench_result *result, cadre_error *error) {
    return time_broken_wall(101, result, error);
}

static bool run_broken_wall_large(bench_result *result, cadre_error *error) {
    return time_broken_wall(317, result, error);
}

BENCH_FAMILY({"chase", "ms/second", "DetourCrowd", .floor = 1.5, .goal = 5, .run = RUN_CHASE},
             {"broken_wall", "ms", NULL, .run = run_broken_wall},
             {"broken_wall_large", "ms", NULL, .run = run_broken_wall_large})
