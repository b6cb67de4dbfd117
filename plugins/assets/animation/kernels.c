// The scalar kernels, and the choice between them and their AVX2 twins.
#include "kernels.h"

#include <cadre/host.h>

static void slerp(group *restrict locals, const heading *restrict to) {
    slerp_lanes(locals, to);
}

static void interpolate(group *locals, const key_pairs *keys) {
    heading to;
    for (int i = 0; i < LANES; i++) {
        for (int c = 0; c < 4; c++) {
            locals->rotation[c][i] = keys->from[i][c];
            to.rotation[c][i] = keys->to[i][c];
        }
        to.fraction[i] = keys->fraction[i];
    }
    slerp(locals, &to);
}

static void compose(const group *locals, cadre_affine matrices[LANES]) {
    for (uint32_t i = 0; i < LANES; i++) {
        matrices[i] = cadre_affine_of(group_get(locals, i));
    }
}

static void chain(const node_slot *slots, const cadre_affine *locals, uint32_t count,
                  cadre_affine *palette) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t parent = slots[i].parent_bone;
        palette[slots[i].bone] =
            parent == CADRE_NO_INDEX ? locals[i] : cadre_affine_mul(&palette[parent], &locals[i]);
    }
}

static void bind(const binding *bindings, uint32_t count, const cadre_bone *bones,
                 cadre_affine *palette) {
    for (uint32_t i = 0; i < count; i++) {
        binding next = bindings[i];
        palette[next.bone] =
            cadre_affine_mul(&palette[next.source], &bones[next.bone].inverse_bind);
    }
}

static const kernels scalar_kernels = {interpolate, slerp, compose, chain, bind};

const kernels *kernels_for(uint32_t simd) {
#ifdef __x86_64__
    if (simd >= CADRE_SIMD_AVX2) {
        return &avx2_kernels;
    }
#endif
    (void)simd;
    return &scalar_kernels;
}
