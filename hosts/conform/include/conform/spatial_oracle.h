// What a spatial query should find, by brute force in double precision.
#pragma once

#include <cadre/spatial.h>

typedef enum query_kind {
    QUERY_BOX,
    QUERY_PLANES,
    QUERY_RAY,
    QUERY_KIND_COUNT,
} query_kind;

typedef struct space_query {
    query_kind kind;
    cadre_box box;
    cadre_plane planes[CADRE_MAX_PLANES];
    uint32_t plane_count;
    cadre_ray ray;
} space_query;

typedef enum oracle_answer {
    ORACLE_NO,
    ORACLE_YES,
    ORACLE_EITHER, ///< It is within rounding.
} oracle_answer;

static inline double oracle_axis(cadre_vec3 v, int index) {
    return (double)(index == 0 ? v.x : index == 1 ? v.y : v.z);
}

static inline oracle_answer oracle_within_planes(cadre_box box, const cadre_plane *planes,
                                                 uint32_t count) {
    oracle_answer result = ORACLE_YES;
    for (uint32_t p = 0; p < count; p++) {
        double reach = (double)planes[p].offset;
        double scale = fabs(reach);
        for (int i = 0; i < 3; i++) {
            double n = oracle_axis(planes[p].normal, i);
            double term = n == 0 ? 0 : n * oracle_axis(n < 0 ? box.min : box.max, i);
            reach += term;
            scale += fabs(term);
        }
        if (reach < -1e-6 * scale) {
            return ORACLE_NO;
        }
        result = reach >= 1e-6 * scale && scale < 1e38 ? result : ORACLE_EITHER;
    }
    return result;
}

static inline oracle_answer oracle_on_ray(cadre_box box, cadre_ray ray) {
    double enters = 0;
    double leaves = (double)ray.length;
    for (int i = 0; i < 3; i++) {
        double low = oracle_axis(box.min, i) - oracle_axis(ray.origin, i);
        double high = oracle_axis(box.max, i) - oracle_axis(ray.origin, i);
        double d = oracle_axis(ray.direction, i);
        if (d == 0 && (low > 0 || high < 0)) {
            return ORACLE_NO;
        }
        if (d != 0) {
            enters = fmax(enters, fmin(low / d, high / d));
            leaves = fmin(leaves, fmax(low / d, high / d));
        }
    }
    if (enters > leaves * 1.00001) {
        return ORACLE_NO;
    }
    return enters <= leaves && enters < 1e38 ? ORACLE_YES : ORACLE_EITHER;
}

static inline oracle_answer oracle_finds(const space_query *query, cadre_box box) {
    if (!cadre_box_is_valid(box)) {
        return ORACLE_NO;
    }
    if (query->kind == QUERY_BOX) {
        return cadre_box_overlaps(box, query->box) ? ORACLE_YES : ORACLE_NO;
    }
    return query->kind == QUERY_RAY ? oracle_on_ray(box, query->ray)
                                    : oracle_within_planes(box, query->planes, query->plane_count);
}

/// Puts the same question to a provider.
static inline uint32_t space_query_run(const cadre_spatial *spatial, const cadre_space *space,
                                       const space_query *query, uint32_t *keys,
                                       uint32_t capacity) {
    if (query->kind == QUERY_BOX) {
        return spatial->query_box(space, &query->box, keys, capacity);
    }
    return query->kind == QUERY_RAY
               ? spatial->query_ray(space, &query->ray, keys, capacity)
               : spatial->query_planes(space, query->planes, query->plane_count, keys, capacity);
}
