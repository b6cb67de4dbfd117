// Holds <cadre/math.h> and <cadre/affine.h> to their stated accuracy, against the C library's
// doubles.
#include <harness.h>

#include <cadre/affine.h>

#define ROUNDS 200000

static cadre_random numbers;

static float between(float low, float high) {
    return cadre_random_between(&numbers, low, high);
}

/// Of either sign, and evenly spread over the powers of ten.
static float of_any_size(float smallest_power, float largest_power) {
    float size = powf(10, between(smallest_power, largest_power));
    return between(-1, 1) < 0 ? -size : size;
}

static cadre_vec3 any_vector(float low, float high) {
    return (cadre_vec3){between(low, high), between(low, high), between(low, high)};
}

static cadre_quat any_rotation(void) {
    return cadre_quat_about(cadre_normalize(any_vector(-1, 1)), between(-CADRE_TAU, CADRE_TAU));
}

static cadre_transform any_transform(void) {
    return (cadre_transform){any_vector(-5, 5), any_rotation(), any_vector(0.5f, 2)};
}

/// Unlike fmax, it does not hide a NaN.
static void note(double *worst, double error) {
    *worst = isnan(error) ? INFINITY : fmax(*worst, fabs(error));
}

START_TEST(sine_and_cosine_are_within_1e_7) {
    double worst = 0;
    double worst_tangent = 0;
    for (int i = 0; i < ROUNDS; i++) {
        float angle = i % 2 ? between(-7, 7) : of_any_size(-10, 6);
        note(&worst, cadre_sin(angle) - sin((double)angle));
        note(&worst, cadre_cos(angle) - cos((double)angle));
        angle = between(-100, 100);
        note(&worst_tangent, cadre_tan(angle) / tan((double)angle) - 1);
    }
    ck_assert_double_le(worst, 1e-7);
    ck_assert_double_le(worst_tangent, 2e-7);
    ck_assert(isnan(cadre_sin(INFINITY)) && isnan(cadre_cos(NAN)));
    ck_assert_float_le(fabsf(cadre_sin(FLT_MAX)), 1);
}

START_TEST(the_arctangent_is_within_2e_7) {
    double worst = 0;
    for (int i = 0; i < ROUNDS; i++) {
        float y = i % 2 ? between(-1, 1) : of_any_size(-38, 38);
        float x = i % 2 ? between(-1, 1) : of_any_size(-38, 38);
        note(&worst, cadre_atan2(y, x) - atan2((double)y, (double)x));
    }
    ck_assert_double_le(worst, 2e-7);
    ck_assert_float_eq(cadre_atan2(0, 0), 0);
    ck_assert_float_eq(cadre_atan2(0, -1), CADRE_PI);
    ck_assert_float_eq(cadre_atan2(-INFINITY, 1), -CADRE_PI / 2);
}

START_TEST(arcsine_and_arccosine_are_within_3e_7) {
    double worst = 0;
    for (int i = 0; i < ROUNDS; i++) {
        float nearly_one = of_any_size(-8, 0);
        float value = i % 2 ? between(-1, 1) : copysignf(1, nearly_one) - nearly_one;
        note(&worst, cadre_asin(value) - asin((double)value));
        note(&worst, cadre_acos(value) - acos((double)value));
    }
    ck_assert_double_le(worst, 3e-7);
    ck_assert_float_eq(cadre_acos(1.5f), 0);
    ck_assert_float_eq(cadre_asin(-1.5f), -CADRE_PI / 2);
}

START_TEST(a_wrapped_angle_is_in_range_and_points_the_same_way) {
    double worst = 0;
    double largest = 0;
    for (int i = 0; i < ROUNDS; i++) {
        float angle = i % 2 ? CADRE_PI * (float)(i - 100000) : of_any_size(-3, 6);
        note(&worst, remainder((double)cadre_wrap_angle(angle) - angle, 2 * M_PI));
        note(&largest, cadre_wrap_angle(angle));
        note(&largest, cadre_wrap_angle(of_any_size(6, 38)));
    }
    ck_assert_double_le(worst, 2e-7);
    ck_assert_double_le(largest, CADRE_PI);
    ck_assert_float_eq(cadre_wrap_angle(1e-20f), 1e-20f);
}

START_TEST(a_rotation_follows_rodrigues_formula) {
    double worst = 0;
    for (int i = 0; i < 10000; i++) {
        cadre_vec3 axis = cadre_normalize(any_vector(-1, 1));
        cadre_vec3 v = any_vector(-1, 1);
        double angle = between(-7, 7);
        cadre_vec3 wanted =
            cadre_add_scaled(cadre_scale(v, cos(angle)), cadre_cross(axis, v), sin(angle));
        wanted = cadre_add_scaled(wanted, axis, cadre_dot(axis, v) * (1 - cos(angle)));
        cadre_quat q = cadre_quat_about(axis, (float)angle);
        cadre_quat first = any_rotation();
        cadre_vec3 before = cadre_rotate(cadre_quat_inverse(first), v);
        note(&worst, cadre_distance(cadre_rotate(q, v), wanted));
        note(&worst, cadre_distance(cadre_rotate(cadre_quat_mul(q, first), before), wanted));
        cadre_quat facing = cadre_quat_facing(v);
        note(&worst,
             cadre_distance(cadre_rotate(facing, (cadre_vec3){0, 0, 1}), cadre_normalize(v)));
        note(&worst, cadre_rotate(facing, (cadre_vec3){1, 0, 0}).y);
    }
    ck_assert_double_le(worst, 5e-6);
}

START_TEST(slerp_turns_steadily_the_short_way) {
    double worst = 0;
    for (int i = 0; i < 50000; i++) {
        cadre_quat from = any_rotation();
        cadre_vec3 axis = cadre_normalize(any_vector(-1, 1));
        float angle = i % 2 ? between(-3.14f, 3.14f) : of_any_size(-7, 0);
        float t = between(0, 1);
        // A further whole turn negates the quaternion.
        cadre_quat to =
            cadre_quat_mul(cadre_quat_about(axis, angle + (i % 3 ? 0 : CADRE_TAU)), from);
        cadre_quat wanted = cadre_quat_mul(cadre_quat_about(axis, angle * t), from);
        cadre_quat gap = cadre_quat_mul(cadre_quat_slerp(from, to, t), cadre_quat_inverse(wanted));
        note(&worst, 2 * cadre_length((cadre_vec3){gap.x, gap.y, gap.z}));
    }
    ck_assert_double_le(worst, 2e-6);
}

START_TEST(matrices_compose_invert_and_split) {
    double worst = 0;
    for (int i = 0; i < 10000; i++) {
        cadre_transform transform = any_transform();
        transform.scale.y *= i % 2 ? -1 : 1;
        cadre_affine a = cadre_affine_of(transform);
        cadre_affine b = cadre_affine_of(any_transform());
        cadre_affine both = cadre_affine_mul(&b, &a);
        cadre_affine again = cadre_affine_of(cadre_transform_of(&a));
        cadre_affine inverse;
        ck_assert(cadre_affine_invert(&a, &inverse));
        cadre_vec3 point = any_vector(-1, 1);
        cadre_vec3 moved =
            cadre_add(cadre_rotate(transform.rotation, cadre_mul(point, transform.scale)),
                      transform.position);
        note(&worst, cadre_distance(cadre_affine_point(&a, point), moved));
        note(&worst, cadre_distance(cadre_affine_point(&again, point), moved));
        note(&worst, cadre_distance(cadre_affine_point(&inverse, moved), point));
        note(&worst,
             cadre_distance(cadre_affine_point(&both, point), cadre_affine_point(&b, moved)));
        note(&worst, cadre_affine_determinant(&a) -
                         transform.scale.x * transform.scale.y * transform.scale.z);
    }
    ck_assert_double_le(worst, 2e-5);
}

START_TEST(a_flat_matrix_has_no_inverse_but_still_splits) {
    for (int flattened = 1; flattened < 8; flattened++) {
        cadre_transform transform = any_transform();
        transform.scale = cadre_mul(
            transform.scale, (cadre_vec3){!(flattened & 1), !(flattened & 2), !(flattened & 4)});
        cadre_affine flat = cadre_affine_of(transform);
        cadre_affine again = cadre_affine_of(cadre_transform_of(&flat));
        for (int column = 0; column < 4; column++) {
            ck_assert_float_lt(cadre_distance(cadre_affine_column(&flat, column),
                                              cadre_affine_column(&again, column)),
                               1e-5f);
        }
        ck_assert(!cadre_affine_invert(&flat, &again));
    }
}

START_TEST(a_moved_box_is_the_box_of_its_moved_corners) {
    for (int i = 0; i < 1000; i++) {
        cadre_affine a = cadre_affine_of(any_transform());
        cadre_box box = {any_vector(-2, 0), any_vector(0, 2)};
        cadre_box wanted = cadre_box_empty();
        for (int corner = 0; corner < 8; corner++) {
            cadre_vec3 point = {corner & 1 ? box.max.x : box.min.x,
                                corner & 2 ? box.max.y : box.min.y,
                                corner & 4 ? box.max.z : box.min.z};
            wanted = cadre_box_including(wanted, cadre_affine_point(&a, point));
        }
        box = cadre_affine_box(&a, box);
        ck_assert_float_lt(
            cadre_distance(box.min, wanted.min) + cadre_distance(box.max, wanted.max), 1e-5f);
    }
}

START_TEST(powers_and_logarithms_are_within_1e_7) {
    double worst = 0;
    for (int i = 1; i < 20000; i++) {
        float base = (float)i * 0.013f;
        float power = (float)(i % 211 - 105) * 0.1f;
        worst = fmax(worst, fabs(cadre_pow(base, power) / pow((double)base, (double)power) - 1));
        worst = fmax(worst, fabs(cadre_exp(power * 8) / exp((double)(power * 8)) - 1));
        worst = fmax(worst, fabs(cadre_log(base) / log((double)base) - 1));
    }
    ck_assert_double_lt(worst, 1e-7);
    ck_assert(cadre_pow(-2, 3) == -8 && cadre_pow(0, 2) == 0 && cadre_pow(0, 0) == 1);
    ck_assert(isnan(cadre_pow(-2, 0.5f)) && isinf(cadre_exp(100)) && cadre_exp(-200) == 0);
}

void add_tests(Suite *suite) {
    add_test(suite, powers_and_logarithms_are_within_1e_7);
    add_test(suite, sine_and_cosine_are_within_1e_7);
    add_test(suite, the_arctangent_is_within_2e_7);
    add_test(suite, arcsine_and_arccosine_are_within_3e_7);
    add_test(suite, a_wrapped_angle_is_in_range_and_points_the_same_way);
    add_test(suite, a_rotation_follows_rodrigues_formula);
    add_test(suite, slerp_turns_steadily_the_short_way);
    add_test(suite, matrices_compose_invert_and_split);
    add_test(suite, a_flat_matrix_has_no_inverse_but_still_splits);
    add_test(suite, a_moved_box_is_the_box_of_its_moved_corners);
}
