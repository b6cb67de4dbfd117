// Arithmetic for simulation code, which gives the same bits on every compiler and processor.
//
// It uses only the operations that IEEE 754 defines exactly: + - * /, sqrt, floor, fmod and
// scaling by two. The C library's trigonometry and powers differ between machines, so a simulation
// calls these functions instead.
#pragma once

#include <cadre/base.h>

#include <math.h>

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) ||     \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "fast-math makes a simulation differ between builds: remove -ffast-math, -Ofast or the like"
#endif

#define CADRE_PI 3.14159265358979323846f
#define CADRE_TAU 6.28318530717958647692f

static inline float cadre_min(float a, float b) {
    return a < b ? a : b;
}

static inline float cadre_max(float a, float b) {
    return a > b ? a : b;
}

static inline float cadre_clamp(float value, float low, float high) {
    return cadre_min(cadre_max(value, low), high);
}

static inline float cadre_lerp(float from, float to, float t) {
    return from + (to - from) * t;
}

/// Moves a value towards a goal by at most `step`.
static inline float cadre_approach(float value, float goal, float step) {
    return cadre_clamp(goal, value - step, value + step);
}

/// The sine and cosine, as x and y. Within 1e-7 of the true values for angles up to 1e6.
static inline cadre_vec2 cadre_sin_cos(float angle) {
    const double half_pi = 1.57079632679489661923;
    double wrapped = fabsf(angle) < 1e6f ? (double)angle : fmod((double)angle, 4 * half_pi);
    if (wrapped != wrapped) {
        return CADRE_VALUE(cadre_vec2){NAN, NAN};
    }
    int32_t quarters = (int32_t)(wrapped * (1 / half_pi) + (wrapped < 0 ? -0.5 : 0.5));
    double x = wrapped - quarters * half_pi;
    double s = x * x;
    double odd = -1.0 / 6 + s * (1.0 / 120 + s * (-1.0 / 5040 + s * (1.0 / 362880)));
    double even = 1.0 / 24 + s * (-1.0 / 720 + s * (1.0 / 40320 + s * (-1.0 / 3628800)));
    float sine = (float)(x + x * s * odd);
    float cosine = (float)(1 + s * (-0.5 + s * even));
    switch ((uint32_t)quarters & 3u) {
    case 0:
        return CADRE_VALUE(cadre_vec2){sine, cosine};
    case 1:
        return CADRE_VALUE(cadre_vec2){cosine, -sine};
    case 2:
        return CADRE_VALUE(cadre_vec2){-sine, -cosine};
    default:
        return CADRE_VALUE(cadre_vec2){-cosine, sine};
    }
}

static inline float cadre_sin(float angle) {
    return cadre_sin_cos(angle).x;
}

static inline float cadre_cos(float angle) {
    return cadre_sin_cos(angle).y;
}

/// Within 2e-7 of the true value, in proportion to it, for angles up to 100.
static inline float cadre_tan(float angle) {
    cadre_vec2 both = cadre_sin_cos(angle);
    return both.x / both.y;
}

/// e to a power, as a double for cadre_exp and cadre_pow to round.
static inline double cadre_exp_(double power) {
    if (!(fabs(power) < 200)) {
        return power < 0 ? 0 : power * (double)INFINITY;
    }
    double doublings = floor(power * 1.4426950408889634 + 0.5);
    double rest = power - doublings * 0.6931471805599453;
    double series = 1;
    for (int term = 11; term >= 1; term--) {
        series = 1 + series * rest / term;
    }
    return ldexp(series, (int)doublings);
}

/// The natural logarithm, in the same way.
static inline double cadre_log_(double value) {
    if (!(value > 0) || isinf(value)) {
        return value == 0 ? -(double)INFINITY : value > 0 ? value : (double)NAN;
    }
    int doublings;
    double fraction = frexp(value, &doublings);
    if (fraction < 0.7071) {
        fraction *= 2;
        doublings--;
    }
    double t = (fraction - 1) / (fraction + 1);
    double series = 0;
    for (int power = 15; power >= 1; power -= 2) {
        series = 1.0 / power + t * t * series;
    }
    return 2 * t * series + doublings * 0.6931471805599453;
}

/// Within 1e-7 of the true value, in proportion to it, as are cadre_log and cadre_pow.
static inline float cadre_exp(float power) {
    return (float)cadre_exp_((double)power);
}

/// The natural logarithm.
static inline float cadre_log(float value) {
    return (float)cadre_log_((double)value);
}

/// A negative base needs a whole power, and otherwise gives NaN.
static inline float cadre_pow(float base, float power) {
    if (power == 0 || base == 1) {
        return 1;
    }
    if (base < 0 && power != floorf(power)) {
        return NAN;
    }
    float magnitude = (float)cadre_exp_((double)power * cadre_log_(fabs((double)base)));
    return base < 0 && fmodf(power, 2) != 0 ? -magnitude : magnitude;
}

/// The angle of (x, y) from +x, in [-pi, pi]; 0 at the origin. Within 2e-7.
static inline float cadre_atan2(float y, float x) {
    const double pi = 3.14159265358979323846;
    double across = fabs((double)x);
    double up = fabs((double)y);
    if (across == 0 && up == 0) {
        return 0;
    }
    double ratio = up > across ? across / up : up / across;
    // The series converges quickly only near 0, so larger ratios are measured from 45 degrees.
    bool shifted = ratio > 0.41421356;
    double t = shifted ? (ratio - 1) / (ratio + 1) : ratio;
    double series = 0;
    for (int power = 19; power >= 1; power -= 2) {
        series = 1.0 / power - t * t * series;
    }
    double angle = t * series + (shifted ? pi / 4 : 0);
    angle = up > across ? pi / 2 - angle : angle;
    angle = x < 0 ? pi - angle : angle;
    return (float)(y < 0 ? -angle : angle);
}

/// The argument is clamped to [-1, 1]. Within 3e-7.
static inline float cadre_asin(float sine) {
    double s = (double)cadre_clamp(sine, -1, 1);
    return cadre_atan2((float)s, (float)sqrt(1 - s * s));
}

/// The argument is clamped to [-1, 1]. Within 3e-7.
static inline float cadre_acos(float cosine) {
    double c = (double)cadre_clamp(cosine, -1, 1);
    return cadre_atan2((float)sqrt(1 - c * c), (float)c);
}

/// The same direction, in [-pi, pi]. Within 2e-7 for angles up to 1e6.
static inline float cadre_wrap_angle(float angle) {
    const double pi = 3.14159265358979323846;
    if (fabsf(angle) <= CADRE_PI) {
        return angle;
    }
    double wrapped = fmod((double)angle, 2 * pi);
    return (float)(wrapped > pi ? wrapped - 2 * pi : wrapped < -pi ? wrapped + 2 * pi : wrapped);
}

// Vectors

static inline cadre_vec3 cadre_vec3_of(float x, float y, float z) {
    return CADRE_VALUE(cadre_vec3){x, y, z};
}

static inline cadre_vec3 cadre_add(cadre_vec3 a, cadre_vec3 b) {
    return cadre_vec3_of(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline cadre_vec3 cadre_sub(cadre_vec3 a, cadre_vec3 b) {
    return cadre_vec3_of(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline cadre_vec3 cadre_mul(cadre_vec3 a, cadre_vec3 b) {
    return cadre_vec3_of(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline cadre_vec3 cadre_scale(cadre_vec3 v, float factor) {
    return cadre_vec3_of(v.x * factor, v.y * factor, v.z * factor);
}

/// a + b * factor
static inline cadre_vec3 cadre_add_scaled(cadre_vec3 a, cadre_vec3 b, float factor) {
    return cadre_add(a, cadre_scale(b, factor));
}

static inline float cadre_dot(cadre_vec3 a, cadre_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline cadre_vec3 cadre_cross(cadre_vec3 a, cadre_vec3 b) {
    return cadre_vec3_of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float cadre_length(cadre_vec3 v) {
    return sqrtf(cadre_dot(v, v));
}

static inline float cadre_distance(cadre_vec3 a, cadre_vec3 b) {
    return cadre_length(cadre_sub(a, b));
}

/// The zero vector stays zero.
static inline cadre_vec3 cadre_normalize(cadre_vec3 v) {
    float length = cadre_length(v);
    return cadre_scale(v, length > 0 ? 1 / length : 0);
}

static inline cadre_vec3 cadre_vec3_lerp(cadre_vec3 from, cadre_vec3 to, float t) {
    return cadre_add_scaled(from, cadre_sub(to, from), t);
}

static inline cadre_vec3 cadre_vec3_min(cadre_vec3 a, cadre_vec3 b) {
    return cadre_vec3_of(cadre_min(a.x, b.x), cadre_min(a.y, b.y), cadre_min(a.z, b.z));
}

static inline cadre_vec3 cadre_vec3_max(cadre_vec3 a, cadre_vec3 b) {
    return cadre_vec3_of(cadre_max(a.x, b.x), cadre_max(a.y, b.y), cadre_max(a.z, b.z));
}

static inline cadre_vec3 cadre_vec3_abs(cadre_vec3 v) {
    return cadre_vec3_of(fabsf(v.x), fabsf(v.y), fabsf(v.z));
}

// Rotations

static inline cadre_quat cadre_quat_identity(void) {
    return CADRE_VALUE(cadre_quat){0, 0, 0, 1};
}

static inline float cadre_quat_dot(cadre_quat a, cadre_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

/// The zero quaternion becomes the identity.
static inline cadre_quat cadre_quat_normalize(cadre_quat q) {
    float length = sqrtf(cadre_quat_dot(q, q));
    if (length == 0) {
        return cadre_quat_identity();
    }
    float k = 1 / length;
    return CADRE_VALUE(cadre_quat){q.x * k, q.y * k, q.z * k, q.w * k};
}

static inline cadre_quat cadre_quat_inverse(cadre_quat q) {
    return CADRE_VALUE(cadre_quat){-q.x, -q.y, -q.z, q.w};
}

/// Rotates by b, then by a.
static inline cadre_quat cadre_quat_mul(cadre_quat a, cadre_quat b) {
    return CADRE_VALUE(cadre_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                                   a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                                   a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                                   a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

/// The axis has length 1.
static inline cadre_quat cadre_quat_about(cadre_vec3 axis, float angle) {
    cadre_vec2 half = cadre_sin_cos(angle / 2);
    return CADRE_VALUE(cadre_quat){axis.x * half.x, axis.y * half.x, axis.z * half.x, half.y};
}

/// Turns +Z up by `pitch`, and then about +Y by `yaw`.
static inline cadre_quat cadre_quat_yaw_pitch(float yaw, float pitch) {
    return cadre_quat_mul(cadre_quat_about(cadre_vec3_of(0, 1, 0), yaw),
                          cadre_quat_about(cadre_vec3_of(-1, 0, 0), pitch));
}

/// Turns +Z to point along `direction`, without roll.
static inline cadre_quat cadre_quat_facing(cadre_vec3 direction) {
    float level = sqrtf(direction.x * direction.x + direction.z * direction.z);
    return cadre_quat_yaw_pitch(cadre_atan2(direction.x, direction.z),
                                cadre_atan2(direction.y, level));
}

static inline cadre_vec3 cadre_rotate(cadre_quat q, cadre_vec3 v) {
    cadre_vec3 axis = cadre_vec3_of(q.x, q.y, q.z);
    cadre_vec3 twice = cadre_scale(cadre_cross(axis, v), 2);
    return cadre_add(cadre_add_scaled(v, twice, q.w), cadre_cross(axis, twice));
}

/// Turns at a steady rate, the short way round. Within 2e-6 radians.
static inline cadre_quat cadre_quat_slerp(cadre_quat from, cadre_quat to, float t) {
    float cosine = cadre_quat_dot(from, to);
    float a = 1 - t;
    float b = t;
    if (fabsf(cosine) < 0.9995f) {
        float angle = cadre_acos(fabsf(cosine));
        a = cadre_sin(a * angle);
        b = cadre_sin(b * angle);
    }
    b = cosine < 0 ? -b : b;
    return cadre_quat_normalize(
        CADRE_VALUE(cadre_quat){from.x * a + to.x * b, from.y * a + to.y * b, from.z * a + to.z * b,
                                from.w * a + to.w * b});
}
