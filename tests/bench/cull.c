// The culling rows: 100,000 boxes on a 2 km square, ticking at 15 Hz under a camera that walks and
// turns at 240 frames a second, and sees a twentieth of them.
#include "bench.h"
#include "peers/cullers.h"

#include <cadre/spatial.h>

#include <stdlib.h>

#define BOXES 100000
#define HALF_SIDE 1000.0f
#define TICK_RATE 15
#define FRAMES_PER_TICK 16

/// Long enough to hold the sorting that the hierarchy does now and then.
#define SECONDS_PER_ROUND 6

/// With a right angle across, a frustum this deep covers 5% of the square.
#define FAR_PLANE 447.0f

typedef struct sighting {
    uint32_t count;
    uint32_t keys[BOXES];
} sighting;

typedef struct scene {
    cadre_box boxes[BOXES];
    uint32_t mover_count;
    uint32_t mover_keys[BOXES];
    cadre_box mover_boxes[BOXES];
    cadre_vec3 steps[BOXES];
    uint32_t frame;
    cadre_plane frusta[FRAMES_PER_TICK][FRUSTUM_PLANES];

    cadre_spatial spatial;
    cadre_space *space;
    bool out_of_memory;
    const culler *peer;
    void *peer_self;
    sighting ours[FRAMES_PER_TICK], theirs[FRAMES_PER_TICK];
    uint8_t seen_by[BOXES];
    uint64_t total_seen;
} scene;

/// Keys say nothing about places. Movers go at up to 7 m/s.
static void scatter(scene *s, uint32_t one_mover_in) {
    cadre_random random = {1};
    for (uint32_t key = 0; key < BOXES; key++) {
        float x = cadre_random_between(&random, -HALF_SIDE, HALF_SIDE);
        float z = cadre_random_between(&random, -HALF_SIDE, HALF_SIDE);
        float y = cadre_random_between(&random, 0, 10);
        float half = cadre_random_between(&random, 0.3f, 2);
        s->boxes[key] = cadre_box_around(cadre_vec3_of(x, y, z), cadre_vec3_of(half, half, half));
        cadre_vec2 heading = cadre_sin_cos(cadre_random_between(&random, 0, CADRE_TAU));
        float step = cadre_random_between(&random, 1, 7) / TICK_RATE;
        if (cadre_random_below(&random, one_mover_in) == 0) {
            s->steps[s->mover_count] = cadre_vec3_of(heading.x * step, 0, heading.y * step);
            s->mover_keys[s->mover_count++] = key;
        }
    }
}

static void aim_camera(uint32_t frame, cadre_plane *planes) {
    float seconds = (float)frame / (TICK_RATE * FRAMES_PER_TICK);
    cadre_vec2 around = cadre_sin_cos(seconds / 20);
    cadre_vec3 eye = {300 * around.x, 5, 300 * around.y};
    cadre_quat turn = cadre_quat_yaw_pitch(seconds, 0);
    const cadre_plane local[FRUSTUM_PLANES] = {
        {{1, 0, 1}, 0},   {{-1, 0, 1}, 0},    {{0, 16, 9}, 0},
        {{0, -16, 9}, 0}, {{0, 0, 1}, -0.1f}, {{0, 0, -1}, FAR_PLANE},
    };
    for (int p = 0; p < FRUSTUM_PLANES; p++) {
        cadre_vec3 normal = cadre_rotate(turn, cadre_normalize(local[p].normal));
        planes[p] = (cadre_plane){normal, local[p].offset - cadre_dot(normal, eye)};
    }
}

static void advance(void *data) {
    scene *s = data;
    for (uint32_t i = 0; i < s->mover_count; i++) {
        cadre_box *box = &s->boxes[s->mover_keys[i]];
        *box = (cadre_box){cadre_add(box->min, s->steps[i]), cadre_add(box->max, s->steps[i])};
        s->mover_boxes[i] = *box;
    }
    for (int frame = 0; frame < FRAMES_PER_TICK; frame++) {
        aim_camera(s->frame++, s->frusta[frame]);
    }
}

static void tick_ours(void *data) {
    scene *s = data;
    s->out_of_memory |= !s->spatial.place(s->space, s->mover_keys, s->mover_boxes, s->mover_count);
    s->out_of_memory |= !s->spatial.refresh(s->space);
    for (int frame = 0; frame < FRAMES_PER_TICK; frame++) {
        s->ours[frame].count = s->spatial.query_planes(s->space, s->frusta[frame], FRUSTUM_PLANES,
                                                       s->ours[frame].keys, BOXES);
    }
}

static void tick_peer(void *data) {
    scene *s = data;
    s->peer->move(s->peer_self, s->mover_keys, s->mover_boxes, s->mover_count);
    for (int frame = 0; frame < FRAMES_PER_TICK; frame++) {
        s->theirs[frame].count =
            s->peer->cull(s->peer_self, s->frusta[frame], s->theirs[frame].keys);
    }
}

/// Whether all that only one side saw lies within `slack` metres of the frustum's surface.
static bool only_borderline(const scene *s, const sighting *side, int frame, float slack) {
    for (uint32_t i = 0; i < side->count; i++) {
        float reach = FLT_MAX;
        for (int p = 0; p < FRUSTUM_PLANES && s->seen_by[side->keys[i]] != 2; p++) {
            reach =
                cadre_min(reach, cadre_plane_reach(s->frusta[frame][p], s->boxes[side->keys[i]]));
        }
        if (reach != FLT_MAX && (reach > 0.01f || reach < -0.01f - slack)) {
            return false;
        }
    }
    return true;
}

static bool agree(void *data, cadre_error *error) {
    scene *s = data;
    for (int frame = 0; frame < FRAMES_PER_TICK; frame++) {
        const sighting *sides[] = {&s->ours[frame], &s->theirs[frame]};
        memset(s->seen_by, 0, sizeof s->seen_by);
        for (int side = 0; side < 2; side++) {
            for (uint32_t i = 0; i < sides[side]->count; i++) {
                s->seen_by[sides[side]->keys[i]]++;
            }
        }
        if (!only_borderline(s, sides[0], frame, 0) ||
            !only_borderline(s, sides[1], frame, s->peer->slack)) {
            return cadre_fail(error, "we and the peer see different boxes: %u and %u",
                              sides[0]->count, sides[1]->count);
        }
        s->total_seen += sides[0]->count;
    }
    return !s->out_of_memory || cadre_fail(error, "the hierarchy ran out of memory");
}

static bool race_in(scene *s, bench_result *result, cadre_error *error) {
    for (uint32_t key = 0; key < BOXES; key++) {
        s->out_of_memory |= !s->spatial.place(s->space, &key, &s->boxes[key], 1);
    }
    s->out_of_memory |= !s->spatial.refresh(s->space);
    s->peer_self = s->peer->create(s->boxes, BOXES);
    bench_race race = {.data = s,
                       .prepare = advance,
                       .ours = tick_ours,
                       .peer = tick_peer,
                       .check = agree,
                       .units = SECONDS_PER_ROUND,
                       .steps = SECONDS_PER_ROUND * TICK_RATE,
                       .rounds = 3};
    bool agreed = bench_run(&race, result, error);
    snprintf(result->note, sizeof result->note, "%u boxes move, and a query sees %.1f%%",
             s->mover_count, 100.0 * (double)s->total_seen / s->frame / BOXES);
    s->peer->destroy(s->peer_self);
    return agreed;
}

__attribute__((unused)) static bool race_against(const culler *peer, uint32_t one_mover_in,
                                                 bench_result *result, cadre_error *error) {
    cadre_registry *registry = bench_open_plugins(NULL, NULL, CADRE_NAMES("spatial_bvh"), error);
    if (!registry) {
        return false;
    }
    scene *s = bench_allocate(1, sizeof *s);
    scatter(s, one_mover_in);
    s->peer = peer;
    cadre_registry_find(registry, CADRE_SPATIAL, &s->spatial, sizeof s->spatial);
    s->space = s->spatial.create(s->spatial.self);
    bool succeeded = s->space ? race_in(s, result, error) : cadre_fail(error, "out of memory");
    s->spatial.destroy(s->space);
    cadre_registry_destroy(registry);
    free(s);
    return succeeded;
}

#ifdef HAVE_AVX2
static bool run_cull(bench_result *result, cadre_error *error) {
    return race_against(&brute_force_culler, 10, result, error);
}

static bool run_cull_all_moving(bench_result *result, cadre_error *error) {
    return race_against(&brute_force_culler, 1, result, error);
}
#else
#define run_cull NULL
#define run_cull_all_moving NULL
#endif

#ifdef HAVE_BULLET
static bool run_cull_bullet(bench_result *result, cadre_error *error) {
    return race_against(&bullet_culler, 10, result, error);
}
#else
#define run_cull_bullet NULL
#endif

BENCH_FAMILY({"cull", "ms/second", "brute force in AVX2", 2, 4, run_cull},
             {"cull_all_moving", "ms/second", "brute force in AVX2", 1.3, 2, run_cull_all_moving},
             {"cull_bullet", "ms/second", "Bullet btDbvt", 12, 25, run_cull_bullet})
