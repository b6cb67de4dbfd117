// The work on one group of eight boxes, which is all the arithmetic that the hierarchy does. There
// is a scalar set of these functions and an AVX2 one, and they give the same answers.
#pragma once

#include <cadre/spatial.h>

#define GROUP 8
#define GROUP_BITS 3

/// Bit N of the first two masks is about box N.
typedef struct group_verdict {
    uint8_t touched;
    uint8_t enclosed; ///< Whatever lies in these boxes is touched too.
    uint8_t planes;   ///< Bit N is clear if plane N has nothing more to say within these boxes.
} group_verdict;

/// Takes in which boxes lie wholly outside a plane, and which wholly inside it.
static inline void group_verdict_add_plane(group_verdict *verdict, int plane, uint32_t outside,
                                           uint32_t inside) {
    verdict->touched &= ~outside;
    verdict->enclosed &= inside;
    verdict->planes |= (uint32_t)((outside | inside) != 0xff) << plane;
}

/// Box N of the group is `boxes[picks[N]]`. Only the planes whose bits are set are tested.
typedef group_verdict group_test(const void *probe, uint32_t planes, const cadre_box *boxes,
                                 const uint32_t *picks);

typedef struct group_functions {
    cadre_box (*bound)(const cadre_box *boxes, const uint32_t *picks);
    /// Makes `bounds[picks[N]]` include `boxes[N]`.
    void (*stretch)(cadre_box *bounds, const uint32_t *picks, const cadre_box *boxes,
                    uint32_t count);
    group_test *test_box;    ///< The probe is a cadre_box.
    group_test *test_planes; ///< The probe is an array of cadre_plane.
    group_test *test_ray;    ///< The probe is a cadre_slab_ray.
} group_functions;

extern const group_functions scalar_groups;

/// The picks of eight boxes that lie side by side.
extern const uint32_t side_by_side[GROUP];

#ifdef __x86_64__
extern const group_functions avx2_groups;
#endif
