// The scalar twins of groups_avx2.c.
#include "groups.h"

const uint32_t side_by_side[GROUP] = {0, 1, 2, 3, 4, 5, 6, 7};

static cadre_box bound(const cadre_box *boxes, const uint32_t *picks) {
    cadre_box all = boxes[picks[0]];
    for (uint32_t i = 1; i < GROUP; i++) {
        all = cadre_box_union(all, boxes[picks[i]]);
    }
    return all;
}

static void stretch(cadre_box *bounds, const uint32_t *picks, const cadre_box *boxes,
                    uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        bounds[picks[i]] = cadre_box_union(bounds[picks[i]], boxes[i]);
    }
}

/// Asked about this, a test looks at the box's worst corner where it would look at its best.
static cadre_box inside_out(cadre_box box) {
    return (cadre_box){box.max, box.min};
}

static group_verdict test_box(const void *probe, uint32_t planes, const cadre_box *boxes,
                              const uint32_t *picks) {
    (void)planes;
    const cadre_box *region = probe;
    group_verdict verdict = {0};
    for (uint32_t i = 0; i < GROUP; i++) {
        cadre_box box = boxes[picks[i]];
        verdict.touched |= (uint32_t)cadre_box_overlaps(box, *region) << i;
        verdict.enclosed |= (uint32_t)cadre_box_overlaps(inside_out(box), *region) << i;
    }
    return verdict;
}

static group_verdict test_planes(const void *probe, uint32_t planes, const cadre_box *boxes,
                                 const uint32_t *picks) {
    group_verdict verdict = {0xff, 0xff, 0};
    for (; planes; planes &= planes - 1) {
        int p = __builtin_ctz(planes);
        cadre_plane plane = ((const cadre_plane *)probe)[p];
        uint32_t outside = 0;
        uint32_t inside = 0;
        for (uint32_t i = 0; i < GROUP; i++) {
            outside |= (uint32_t)(cadre_plane_reach(plane, boxes[picks[i]]) < 0) << i;
            inside |= (uint32_t)(cadre_plane_reach(plane, inside_out(boxes[picks[i]])) >= 0) << i;
        }
        group_verdict_add_plane(&verdict, p, outside, inside);
    }
    return verdict;
}

static group_verdict test_ray(const void *probe, uint32_t planes, const cadre_box *boxes,
                              const uint32_t *picks) {
    (void)planes;
    group_verdict verdict = {0};
    for (uint32_t i = 0; i < GROUP; i++) {
        verdict.touched |= (uint32_t)cadre_slab_ray_touches(probe, boxes[picks[i]]) << i;
    }
    return verdict;
}

const group_functions scalar_groups = {bound, stretch, test_box, test_planes, test_ray};
