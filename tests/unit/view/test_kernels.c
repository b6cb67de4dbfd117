// The blending kernels, against arithmetic and against each other.
#include "fixture.h"

#include <entities/slerp.h>
#include <poses/half_blend.h>
#include <poses/linear_blend.h>

static cadre_transform turned(cadre_quat rotation) {
    return (cadre_transform){{0, 0, 0}, rotation, {1, 1, 1}};
}

static cadre_transform blended(cadre_transform from, cadre_transform to, float blend) {
    slerp_curve curve = slerp_curve_at(blend);
    cadre_affine matrix;
    slerp_kernel_for(CADRE_SIMD_SCALAR)(&curve, &(transform_pair){&from, &to}, 1, &matrix,
                                        sizeof matrix);
    cadre_transform result = cadre_transform_of(&matrix);
    cadre_quat rotation = slerp_transform(&curve, (transform_pair){&from, &to}).rotation;
    ck_assert_float_le(degrees_between(result.rotation, rotation), 1e-3f);
    return result;
}

START_TEST(rotation_is_steady_up_to_half_a_turn) {
    cadre_random random = {1};
    float worst = 0;
    for (int degrees = 0; degrees <= 180; degrees += 2) {
        cadre_vec3 axis = cadre_normalize(random_vector(&random, 1));
        cadre_quat from = cadre_quat_about(cadre_normalize(random_vector(&random, 1)), 2);
        float angle = cadre_min((float)degrees, 179.99f) * CADRE_PI / 180;
        cadre_quat to = cadre_quat_mul(cadre_quat_about(axis, angle), from);
        for (int step = 0; step <= 20; step++) {
            float blend = (float)step / 20;
            cadre_quat wanted = cadre_quat_mul(cadre_quat_about(axis, angle * blend), from);
            worst = cadre_max(
                degrees_between(blended(turned(from), turned(to), blend).rotation, wanted), worst);
        }
    }
    ck_assert_float_le(worst, 0.01f);
}

START_TEST(awkward_pairs_blend_the_short_way) {
    cadre_quat q = cadre_quat_about(V(0.6f, 0, 0.8f), 1);
    cadre_quat minus_q = {-q.x, -q.y, -q.z, -q.w};
    ck_assert_float_le(degrees_between(blended(turned(q), turned(q), 0.3f).rotation, q), 1e-4f);
    ck_assert_float_le(degrees_between(blended(turned(q), turned(minus_q), 0.5f).rotation, q),
                       1e-4f);

    float degree = CADRE_PI / 180;
    cadre_transform from = turned(cadre_quat_about(V(0, 1, 0), 179 * degree));
    cadre_transform to = turned(cadre_quat_about(V(0, 1, 0), -179 * degree));
    ck_assert_float_eq_tol(degrees_between(blended(from, to, 0.5f).rotation, from.rotation), 1,
                           0.01f);

    to = from;
    to.scale = V(0, 0, 0);
    assert_near(blended(from, to, 0.5f).scale, V(0.5f, 0.5f, 0.5f), 1e-6f);
}

START_TEST(avx2_slerp_equals_its_scalar_twin) {
    enum {
        COUNT = 1003
    };
    static cadre_transform ends[COUNT][2];
    static transform_pair pairs[COUNT];
    static cadre_instance scalar[COUNT], vector[COUNT];
    cadre_random random = {2};
    for (int i = 0; i < COUNT; i++) {
        for (int end = 0; end < 2; end++) {
            ends[i][end].position = random_vector(&random, 1000);
            ends[i][end].scale = random_vector(&random, 3);
            cadre_vec3 axis = random_vector(&random, 6);
            ends[i][end].rotation =
                i ? cadre_quat_about(cadre_normalize(axis), cadre_length(axis)) : (cadre_quat){0};
        }
        pairs[i] = (transform_pair){&ends[i][0], &ends[i][i % 7 != 1]};
    }
    slerp_curve curve = slerp_curve_at(0.37f);
    slerp_kernel_for(CADRE_SIMD_SCALAR)(&curve, pairs, COUNT, scalar, sizeof *scalar);
    slerp_kernel_for(CADRE_SIMD_AVX2)(&curve, pairs, COUNT, vector, sizeof *vector);
    ck_assert(slerp_kernel_for(CADRE_SIMD_SCALAR) != slerp_kernel_for(CADRE_SIMD_AVX2));
    ck_assert(!memcmp(scalar, vector, sizeof scalar));
    ck_assert(isfinite(cadre_affine_determinant(&vector[0].world)));
}

START_TEST(avx2_linear_blend_equals_its_scalar_twin) {
    enum {
        COUNT = 41
    };
    float from[COUNT], to[COUNT];
    for (int i = 0; i < COUNT; i++) {
        from[i] = (float)i / 3;
        to[i] = from[i] + 4;
    }
    for (size_t count = 0; count < COUNT; count++) {
        float scalar[COUNT] = {0}, vector[COUNT] = {0};
        linear_blend_kernel_for(CADRE_SIMD_SCALAR)(from, to, 0.25f, scalar, count);
        linear_blend_kernel_for(CADRE_SIMD_AVX2)(from, to, 0.25f, vector, count);
        ck_assert(!memcmp(scalar, vector, sizeof scalar));
        for (size_t i = 0; i < COUNT; i++) {
            ck_assert_float_eq_tol(vector[i], i < count ? from[i] + 1 : 0, 1e-5f);
        }
    }
}

START_TEST(halves_keep_eleven_bits_and_stay_finite) {
    const float values[] = {0, 1, -1.0004f, 1.0005f, 3e-5f, -6.2e-5f, 65504, -1e9f, 0.1f};
    const float16 expected[] = {0, 0x3c00, 0xbc00, 0x3c01, 0, 0x8410, 0x7bff, 0xfbff, 0x2e66};
    float16 halves[CADRE_COUNT(values)];
    halves_of(values, halves, CADRE_COUNT(values));
    ck_assert_mem_eq(halves, expected, sizeof halves);
}

START_TEST(avx2_half_blend_equals_its_scalar_twin) {
    enum {
        COUNT = 48
    };
    float values[2 * COUNT];
    for (int i = 0; i < COUNT; i++) {
        values[i] = (float)(i - 9) / 3;
        values[COUNT + i] = values[i] + 4;
    }
    float16 halves[2 * COUNT];
    halves_of(values, halves, CADRE_COUNT(values));
    for (size_t count = 0; count < COUNT; count += 4) {
        _Alignas(16) float scalar[COUNT] = {0}, vector[COUNT] = {0};
        half_blend work = {halves, halves + COUNT, 0.25f, scalar, count, halves, count % 12 == 0};
        half_blend_kernel_for(CADRE_SIMD_SCALAR)(work);
        work.blended = vector;
        half_blend_kernel_for(CADRE_SIMD_AVX2)(work);
        for (size_t i = 0; i < COUNT; i++) {
            ck_assert_float_eq(vector[i], scalar[i]);
            ck_assert_float_eq_tol(vector[i], i < count ? values[i] + 1 : 0, 0.008f);
        }
    }
}

void add_kernel_tests(Suite *suite) {
    bool avx2 = false;
#ifdef __x86_64__
    avx2 = __builtin_cpu_supports("avx2");
#endif
    add_test(suite, rotation_is_steady_up_to_half_a_turn);
    add_test(suite, awkward_pairs_blend_the_short_way);
    add_test_if(suite, avx2_slerp_equals_its_scalar_twin, avx2, "there is no AVX2");
    add_test_if(suite, avx2_linear_blend_equals_its_scalar_twin, avx2, "there is no AVX2");
    add_test(suite, halves_keep_eleven_bits_and_stay_finite);
    add_test_if(suite, avx2_half_blend_equals_its_scalar_twin, avx2, "there is no AVX2");
}
