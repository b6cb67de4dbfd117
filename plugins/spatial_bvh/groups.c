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

/// Asked about this, a test looks at the box's worst corner where it would look at its best.
static cadre_box inside_out(cadre_box box) {
    return (cadre_box){box.max, box.min};
}

static group_verdict test_box(const void *probe, const cadre_box *boxes, const uint32_t *picks) {
    const cadre_box *region = probe;
    group_verdict verdict = {0};
    for (uint32_t i = 0; i < GROUP; i++) {
        cadre_box box = boxes[picks[i]];
        verdict.touched |= (uint32_t)cadre_box_overlaps(box, *region) << i;
        verdict.enclosed |= (uint32_t)cadre_box_overlaps(inside_out(box), *region) << i;
    }
    return verdict;
}

static group_verdict test_planes(const void *probe, const cadre_box *boxes, const uint32_t *picks) {
    const plane_set *set = probe;
    group_verdict verdict = {0};
    for (uint32_t i = 0; i < GROUP; i++) {
        cadre_box box = boxes[picks[i]];
        bool touched = true;
        bool enclosed = true;
        for (uint32_t p = 0; p < set->count && touched; p++) {
            touched = !(cadre_plane_reach(set->planes[p], box) < 0);
            enclosed = enclosed && cadre_plane_reach(set->planes[p], inside_out(box)) >= 0;
        }
        verdict.touched |= (uint32_t)touched << i;
        verdict.enclosed |= (uint32_t)enclosed << i;
    }
    return verdict;
}

static group_verdict test_ray(const void *probe, const cadre_box *boxes, const uint32_t *picks) {
    group_verdict verdict = {0};
    for (uint32_t i = 0; i < GROUP; i++) {
        verdict.touched |= (uint32_t)cadre_slab_ray_touches(probe, boxes[picks[i]]) << i;
    }
    return verdict;
}

const group_functions scalar_groups = {bound, test_box, test_planes, test_ray};
