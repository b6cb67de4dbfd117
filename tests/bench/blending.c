// The view's two blends: world transforms to matrices, and bone matrices.
#include "bench.h"
#include "peers/transform_blender.h"

#include <cadre/random.h>
#include <entities/slerp.h>
#include <poses/linear_blend.h>
#include <stdlib.h>

#define TRANSFORMS 100000
#define TRANSFORMS_AT_ONCE 80
#define CHARACTERS 1000
#define PALETTE_FLOATS ((size_t)67 * 12)
#define ALL_FLOATS (CHARACTERS * PALETTE_FLOATS)

/// The level that a plugin would be given.
static bool find_simd(uint32_t *simd, cadre_error *error) {
    cadre_registry *registry =
        cadre_registry_create(&(cadre_registry_options){.threads = 1}, error);
    if (registry) {
        *simd = cadre_registry_host(registry)->simd;
        cadre_registry_destroy(registry);
    }
    return registry != NULL;
}

static float next_blend(float blend) {
    return fmodf(blend + 0.23f, 1);
}

// Transforms

#ifdef HAVE_CGLM
typedef struct transforms {
    cadre_transform ends[TRANSFORMS][2];
    cadre_affine ours[TRANSFORMS];
    transform_blender *peer;
    slerp_kernel *kernel;
    float blend, worst_degrees;
} transforms;

static cadre_vec3 random_vector(cadre_random *random, float low, float high) {
    cadre_vec3 vector;
    vector.x = cadre_random_between(random, low, high);
    vector.y = cadre_random_between(random, low, high);
    vector.z = cadre_random_between(random, low, high);
    return vector;
}

static void scatter(transforms *self) {
    cadre_random random = {1};
    for (int i = 0; i < TRANSFORMS; i++) {
        cadre_quat rotation = cadre_quat_identity();
        for (int end = 0; end < 2; end++) {
            cadre_vec3 axis = cadre_normalize(random_vector(&random, -1, 1));
            float angle = cadre_random_between(&random, 0, 0.9999f * CADRE_PI);
            rotation =
                cadre_quat_normalize(cadre_quat_mul(cadre_quat_about(axis, angle), rotation));
            self->ends[i][end].rotation = rotation;
            self->ends[i][end].position = random_vector(&random, -100, 100);
            self->ends[i][end].scale = random_vector(&random, 0.5f, 2);
        }
    }
}

static void next_frame(void *data) {
    transforms *self = data;
    self->blend = next_blend(self->blend);
}

/// As in a frame, fitting the curve and gathering the pairs are part of the work.
static void interpolate_ours(void *data) {
    transforms *self = data;
    slerp_curve curve = slerp_curve_at(self->blend);
    for (int first = 0; first < TRANSFORMS; first += TRANSFORMS_AT_ONCE) {
        transform_pair pairs[TRANSFORMS_AT_ONCE];
        for (int i = 0; i < TRANSFORMS_AT_ONCE; i++) {
            pairs[i] = (transform_pair){&self->ends[first + i][0], &self->ends[first + i][1]};
        }
        self->kernel(&curve, pairs, TRANSFORMS_AT_ONCE, &self->ours[first], sizeof *self->ours);
    }
}

static void interpolate_peer(void *data) {
    transforms *self = data;
    transform_blender_run(self->peer, self->blend);
}

static float degrees_between(cadre_quat a, cadre_quat b) {
    cadre_quat turn = cadre_quat_mul(a, cadre_quat_inverse(b));
    return 2 * atan2f(cadre_length(cadre_vec3_of(turn.x, turn.y, turn.z)), fabsf(turn.w)) * 180 /
           CADRE_PI;
}

static bool transforms_agree(void *data, cadre_error *error) {
    transforms *self = data;
    for (uint32_t i = 0; i < TRANSFORMS; i += 7) {
        cadre_affine matrix = transform_blender_matrix(self->peer, i);
        cadre_transform ours = cadre_transform_of(&self->ours[i]),
                        theirs = cadre_transform_of(&matrix);
        cadre_quat exact =
            cadre_quat_slerp(self->ends[i][0].rotation, self->ends[i][1].rotation, self->blend);
        float degrees = degrees_between(ours.rotation, exact);
        self->worst_degrees = cadre_max(degrees, self->worst_degrees);
        // cglm itself is up to a tenth of a degree off where the two rotations nearly coincide.
        if (!(degrees <= 0.05f && degrees_between(ours.rotation, theirs.rotation) <= 0.2f &&
              cadre_distance(ours.position, theirs.position) < 1e-3f &&
              cadre_distance(ours.scale, theirs.scale) < 1e-3f)) {
            return cadre_fail(
                error, "transform %u is %g degrees from SLERP, and %g from the peer's", i,
                (double)degrees, (double)degrees_between(ours.rotation, theirs.rotation));
        }
    }
    return true;
}

static bool run_interpolate(bench_result *result, cadre_error *error) {
    uint32_t simd;
    if (!find_simd(&simd, error)) {
        return false;
    }
    transforms *self = bench_allocate(1, sizeof *self);
    scatter(self);
    self->kernel = slerp_kernel_for(simd);
    self->peer = transform_blender_create(self->ends[0], TRANSFORMS);
    bench_race race = {.data = self,
                       .prepare = next_frame,
                       .ours = interpolate_ours,
                       .peer = interpolate_peer,
                       .check = transforms_agree,
                       .units = TRANSFORMS};
    bool agreed = bench_run(&race, result, error);
    snprintf(result->note, sizeof result->note, "at most %.4f degrees from SLERP",
             (double)self->worst_degrees);
    transform_blender_destroy(self->peer);
    free(self);
    return agreed;
}
#else
#define run_interpolate NULL
#endif

// Bones

/// A blend reads two floats and writes one, so the same traffic is a copy of one and a half.
typedef struct palettes {
    float keys[2][ALL_FLOATS], blended[ALL_FLOATS];
    float source[ALL_FLOATS * 3 / 2], copy[ALL_FLOATS * 3 / 2];
    linear_blend_kernel *kernel;
    float blend;
} palettes;

static void blend_ours(void *data) {
    palettes *self = data;
    self->blend = next_blend(self->blend);
    for (size_t at = 0; at < ALL_FLOATS; at += PALETTE_FLOATS) {
        self->kernel(self->keys[0] + at, self->keys[1] + at, self->blend, self->blended + at,
                     PALETTE_FLOATS);
    }
}

static void copy_plainly(void *data) {
    palettes *self = data;
    memcpy(self->copy, self->source, sizeof self->copy);
}

static bool palettes_are_right(void *data, cadre_error *error) {
    palettes *self = data;
    for (size_t i = 0; i < ALL_FLOATS; i += 1009) {
        float wanted = (1 - self->blend) * self->keys[0][i] + self->blend * self->keys[1][i];
        if (!(fabsf(self->blended[i] - wanted) < 1e-5f) || self->copy[i] != self->source[i]) {
            return cadre_fail(error, "float %zu is %g, not %g", i, (double)self->blended[i],
                              (double)wanted);
        }
    }
    return true;
}

static bool run_bones(bench_result *result, cadre_error *error) {
    uint32_t simd;
    if (!find_simd(&simd, error)) {
        return false;
    }
    palettes *self = bench_allocate(1, sizeof *self);
    cadre_random random = {2};
    for (size_t i = 0; i < CADRE_COUNT(self->source); i++) {
        self->source[i] = self->keys[0][i % ALL_FLOATS] = cadre_random_between(&random, -1, 1);
        self->keys[1][i % ALL_FLOATS] = cadre_random_between(&random, -1, 1);
    }
    self->kernel = linear_blend_kernel_for(simd);
    bench_race race = {.data = self,
                       .ours = blend_ours,
                       .peer = copy_plainly,
                       .check = palettes_are_right,
                       .units = CHARACTERS * 67};
    bool agreed = bench_run(&race, result, error);
    free(self);
    return agreed;
}

BENCH_FAMILY({"interpolate", "ns/transform", "cglm", .floor = 5, .goal = 8, .run = run_interpolate},
             {"bones", "ns/bone", "memcpy", .floor = 0.8, .goal = 1, .run = run_bones})
