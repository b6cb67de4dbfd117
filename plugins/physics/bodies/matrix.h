// 3 x 3 matrices, and positions that stay exact far from the origin.
#pragma once

#include <cadre/affine.h>

typedef struct matrix {
    cadre_vec3 columns[3];
} matrix;

static inline float component(cadre_vec3 v, uint32_t axis) {
    if (axis == 0) {
        return v.x;
    }
    return axis == 1 ? v.y : v.z;
}

static inline cadre_vec3 negated(cadre_vec3 v) {
    return cadre_vec3_of(-v.x, -v.y, -v.z);
}

static inline cadre_vec3 limited(cadre_vec3 v, float most) {
    float length = cadre_length(v);
    return length > most ? cadre_scale(v, most / length) : v;
}

/// Some unit vector at a right angle to a unit vector.
static inline cadre_vec3 perpendicular(cadre_vec3 v) {
    return cadre_normalize(fabsf(v.x) > 0.6f ? cadre_vec3_of(v.y, -v.x, 0)
                                             : cadre_vec3_of(0, v.z, -v.y));
}

static inline matrix matrix_diagonal(cadre_vec3 d) {
    return (matrix){{{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}}};
}

static inline matrix matrix_of(cadre_quat q) {
    return (matrix){{{1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.w * q.z),
                      2 * (q.x * q.z - q.w * q.y)},
                     {2 * (q.x * q.y - q.w * q.z), 1 - 2 * (q.x * q.x + q.z * q.z),
                      2 * (q.y * q.z + q.w * q.x)},
                     {2 * (q.x * q.z + q.w * q.y), 2 * (q.y * q.z - q.w * q.x),
                      1 - 2 * (q.x * q.x + q.y * q.y)}}};
}

static inline cadre_vec3 matrix_apply(const matrix *m, cadre_vec3 v) {
    return cadre_add_scaled(cadre_add_scaled(cadre_scale(m->columns[0], v.x), m->columns[1], v.y),
                            m->columns[2], v.z);
}

static inline cadre_vec3 matrix_apply_transposed(const matrix *m, cadre_vec3 v) {
    return cadre_vec3_of(cadre_dot(m->columns[0], v), cadre_dot(m->columns[1], v),
                         cadre_dot(m->columns[2], v));
}

static inline matrix matrix_add_scaled(matrix a, const matrix *b, float factor) {
    for (int i = 0; i < 3; i++) {
        a.columns[i] = cadre_add_scaled(a.columns[i], b->columns[i], factor);
    }
    return a;
}

static inline matrix matrix_outer(cadre_vec3 v) {
    return (matrix){{cadre_scale(v, v.x), cadre_scale(v, v.y), cadre_scale(v, v.z)}};
}

/// frame * tensor * frame transposed: the tensor as seen from outside the frame.
static inline matrix matrix_leave_frame(const matrix *tensor, const matrix *frame) {
    matrix result;
    for (uint32_t i = 0; i < 3; i++) {
        cadre_vec3 row = {component(frame->columns[0], i), component(frame->columns[1], i),
                          component(frame->columns[2], i)};
        result.columns[i] = matrix_apply(frame, matrix_apply(tensor, row));
    }
    return result;
}

/// Of a symmetric matrix. All zero if it has none.
static inline matrix matrix_inverse(const matrix *m) {
    // Scaled first, since the determinant of a small body's inertia would underflow.
    float size = m->columns[0].x + m->columns[1].y + m->columns[2].z;
    matrix unit = matrix_add_scaled((matrix){0}, m, size > 0 ? 1 / size : 0);
    const cadre_vec3 *c = unit.columns;
    matrix adjugate = {{cadre_cross(c[1], c[2]), cadre_cross(c[2], c[0]), cadre_cross(c[0], c[1])}};
    float factor = 1 / (cadre_dot(c[0], adjugate.columns[0]) * size);
    return matrix_add_scaled((matrix){0}, &adjugate, isfinite(factor) ? factor : 0);
}

/// A rotation after a small further turn, which is an axis times an angle.
static inline cadre_quat turned_by(cadre_quat q, cadre_vec3 turn) {
    // Two terms of the tangent's series keep a fast wheel's angle right.
    cadre_vec3 half = cadre_scale(turn, 0.5f + cadre_dot(turn, turn) / 24);
    return cadre_quat_normalize(cadre_quat_mul((cadre_quat){half.x, half.y, half.z, 1}, q));
}

typedef struct place {
    double x, y, z;
} place;

static inline place place_of(cadre_vec3 v) {
    return (place){(double)v.x, (double)v.y, (double)v.z};
}

static inline place place_add(place p, cadre_vec3 v) {
    return (place){p.x + (double)v.x, p.y + (double)v.y, p.z + (double)v.z};
}

static inline cadre_vec3 place_from(place origin, place p) {
    return cadre_vec3_of((float)(p.x - origin.x), (float)(p.y - origin.y), (float)(p.z - origin.z));
}

static inline cadre_vec3 place_rounded(place p) {
    return cadre_vec3_of((float)p.x, (float)p.y, (float)p.z);
}

/// What place_rounded loses.
static inline cadre_vec3 place_remainder(place p) {
    // Without `volatile`, gcc 12's vectoriser drops the rounding and this is always 0.
    volatile float rounded[] = {(float)p.x, (float)p.y, (float)p.z};
    return place_from(place_of(cadre_vec3_of(rounded[0], rounded[1], rounded[2])), p);
}
