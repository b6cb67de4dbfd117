// The work on one group of eight boxes, which is all the arithmetic that the hierarchy does. There
// is a scalar set of these functions and an AVX2 one, and they give the same answers.
#pragma once

#include <cadre/spatial.h>

#define GROUP 8
#define GROUP_BITS 3

/// Bit N of each mask is about box N.
typedef struct group_verdict {
    uint32_t touched;
    uint32_t enclosed; ///< Whatever lies in these boxes is touched too.
} group_verdict;

typedef struct plane_set {
    const cadre_plane *planes;
    uint32_t count;
} plane_set;

/// Box N of the group is `boxes[picks[N]]`.
typedef group_verdict group_test(const void *probe, const cadre_box *boxes, const uint32_t *picks);

typedef struct group_functions {
    cadre_box (*bound)(const cadre_box *boxes, const uint32_t *picks);
    group_test *test_box;    ///< The probe is a cadre_box.
    group_test *test_planes; ///< The probe is a plane_set.
    group_test *test_ray;    ///< The probe is a cadre_slab_ray.
} group_functions;

extern const group_functions scalar_groups;

/// The picks of eight boxes that lie side by side.
extern const uint32_t side_by_side[GROUP];

#ifdef __x86_64__
extern const group_functions avx2_groups;
#endif
