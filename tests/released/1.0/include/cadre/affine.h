// Matrices, transforms and boxes, as repeatable as the rest of <cadre/math.h>.
#pragma once

#include <cadre/math.h>

#include <float.h>

static inline cadre_transform cadre_transform_identity(void) {
    return CADRE_VALUE(cadre_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
}

static inline cadre_affine cadre_affine_identity(void) {
    return CADRE_VALUE(cadre_affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

static inline cadre_affine cadre_affine_of(cadre_transform transform) {
    cadre_vec3 p = transform.position;
    cadre_quat q = transform.rotation;
    cadre_vec3 s = transform.scale;
    float xx = 2 * q.x * q.x, yy = 2 * q.y * q.y, zz = 2 * q.z * q.z;
    float xy = 2 * q.x * q.y, xz = 2 * q.x * q.z, yz = 2 * q.y * q.z;
    float wx = 2 * q.w * q.x, wy = 2 * q.w * q.y, wz = 2 * q.w * q.z;
    return CADRE_VALUE(cadre_affine){
        {{(1 - yy - zz) * s.x, (xy - wz) * s.y, (xz + wy) * s.z, p.x},
         {(xy + wz) * s.x, (1 - xx - zz) * s.y, (yz - wx) * s.z, p.y},
         {(xz - wy) * s.x, (yz + wx) * s.y, (1 - xx - yy) * s.z, p.z}}};
}

/// Columns 0 to 2 are the images of the axes, and column 3 that of the origin.
static inline cadre_vec3 cadre_affine_column(const cadre_affine *a, int column) {
    return cadre_vec3_of(a->m[0][column], a->m[1][column], a->m[2][column]);
}

/// Applies b, then a.
static inline cadre_affine cadre_affine_mul(const cadre_affine *a, const cadre_affine *b) {
    cadre_affine product;
    for (int row = 0; row < 3; row++) {
        const float *r = a->m[row];
        for (int column = 0; column < 4; column++) {
            product.m[row][column] = r[0] * b->m[0][column] + r[1] * b->m[1][column] +
                                     r[2] * b->m[2][column] + (column == 3 ? r[3] : 0);
        }
    }
    return product;
}

static inline cadre_vec3 cadre_affine_vector(const cadre_affine *a, cadre_vec3 v) {
    return cadre_vec3_of(a->m[0][0] * v.x + a->m[0][1] * v.y + a->m[0][2] * v.z,
                         a->m[1][0] * v.x + a->m[1][1] * v.y + a->m[1][2] * v.z,
                         a->m[2][0] * v.x + a->m[2][1] * v.y + a->m[2][2] * v.z);
}

static inline cadre_vec3 cadre_affine_point(const cadre_affine *a, cadre_vec3 point) {
    return cadre_add(cadre_affine_vector(a, point), cadre_affine_column(a, 3));
}

/// Negative for a matrix that mirrors.
static inline float cadre_affine_determinant(const cadre_affine *a) {
    return cadre_dot(cadre_affine_column(a, 0),
                     cadre_cross(cadre_affine_column(a, 1), cadre_affine_column(a, 2)));
}

/// False for a matrix that flattens space.
static inline bool cadre_affine_invert(const cadre_affine *a, cadre_affine *inverse) {
    float determinant = cadre_affine_determinant(a);
    if (!(fabsf(determinant) >= FLT_MIN)) {
        return false;
    }
    cadre_affine result;
    for (int row = 0; row < 3; row++) {
        cadre_vec3 normal = cadre_cross(cadre_affine_column(a, (row + 1) % 3),
                                        cadre_affine_column(a, (row + 2) % 3));
        normal = cadre_scale(normal, 1 / determinant);
        result.m[row][0] = normal.x;
        result.m[row][1] = normal.y;
        result.m[row][2] = normal.z;
        result.m[row][3] = -cadre_dot(normal, cadre_affine_column(a, 3));
    }
    *inverse = result;
    return true;
}

/// Replaces the zero vectors among three axes, so that they make a right-handed set.
static inline void cadre_complete_axes_(cadre_vec3 axes[3]) {
    for (int i = 0; i < 3; i++) {
        cadre_vec3 kept = axes[i], *next = &axes[(i + 1) % 3], *last = &axes[(i + 2) % 3];
        if (cadre_dot(kept, kept) > 0 && cadre_dot(*next, *next) == 0) {
            cadre_vec3 other =
                fabsf(kept.x) < 0.6f ? cadre_vec3_of(1, 0, 0) : cadre_vec3_of(0, 1, 0);
            *next = cadre_normalize(cadre_cross(cadre_dot(*last, *last) > 0 ? *last : other, kept));
            *last = cadre_cross(kept, *next);
        }
    }
}

/// Splits a matrix, dropping any shear. A mirror becomes a negative x scale.
static inline cadre_transform cadre_transform_of(const cadre_affine *a) {
    cadre_vec3 x = cadre_affine_column(a, 0);
    cadre_vec3 y = cadre_affine_column(a, 1);
    cadre_vec3 z = cadre_affine_column(a, 2);
    float mirror = cadre_affine_determinant(a) < 0 ? -1.0f : 1.0f;
    cadre_vec3 scale = cadre_vec3_of(mirror * cadre_length(x), cadre_length(y), cadre_length(z));
    cadre_vec3 axes[3] = {cadre_scale(cadre_normalize(x), mirror), cadre_normalize(y),
                          cadre_normalize(z)};
    cadre_complete_axes_(axes);
    x = axes[0];
    y = axes[1];
    z = axes[2];
    // Each formula is the quaternion times one of its components; the largest is the most exact.
    cadre_quat q = {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z};
    if (q.w <= 1) {
        if (x.x >= y.y && x.x >= z.z) {
            q = CADRE_VALUE(cadre_quat){1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y};
        } else if (y.y >= z.z) {
            q = CADRE_VALUE(cadre_quat){x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z};
        } else {
            q = CADRE_VALUE(cadre_quat){z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x};
        }
    }
    return CADRE_VALUE(cadre_transform){cadre_affine_column(a, 3), cadre_quat_normalize(q), scale};
}

/// Contains nothing, and is the identity of cadre_box_union.
static inline cadre_box cadre_box_empty(void) {
    return CADRE_VALUE(cadre_box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
}

static inline cadre_box cadre_box_around(cadre_vec3 centre, cadre_vec3 half) {
    return CADRE_VALUE(cadre_box){cadre_sub(centre, half), cadre_add(centre, half)};
}

static inline cadre_box cadre_box_union(cadre_box a, cadre_box b) {
    return CADRE_VALUE(cadre_box){cadre_vec3_min(a.min, b.min), cadre_vec3_max(a.max, b.max)};
}

static inline cadre_box cadre_box_including(cadre_box box, cadre_vec3 point) {
    return cadre_box_union(box, CADRE_VALUE(cadre_box){point, point});
}

static inline cadre_vec3 cadre_box_centre(cadre_box box) {
    return cadre_scale(cadre_add(box.min, box.max), 0.5f);
}

static inline cadre_vec3 cadre_box_half(cadre_box box) {
    return cadre_scale(cadre_sub(box.max, box.min), 0.5f);
}

/// Boxes that touch overlap.
static inline bool cadre_box_overlaps(cadre_box a, cadre_box b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

/// The smallest box around a transformed box, which must not be empty.
static inline cadre_box cadre_affine_box(const cadre_affine *a, cadre_box box) {
    cadre_vec3 half = cadre_box_half(box);
    cadre_vec3 reach = cadre_scale(cadre_vec3_abs(cadre_affine_column(a, 0)), half.x);
    reach = cadre_add_scaled(reach, cadre_vec3_abs(cadre_affine_column(a, 1)), half.y);
    reach = cadre_add_scaled(reach, cadre_vec3_abs(cadre_affine_column(a, 2)), half.z);
    return cadre_box_around(cadre_affine_point(a, cadre_box_centre(box)), reach);
}
