// The arithmetic of sampling, eight nodes at a time. Each kernel has a scalar and an AVX2 form,
// which do the same operations in the same order, and so give the same bits.
#pragma once

#include <cadre/affine.h>
#include <cadre/model.h>

#define LANES 8

/// The local transforms of eight nodes, one component to a row.
typedef struct group {
    _Alignas(32) float position[3][LANES];
    float rotation[4][LANES];
    float scale[3][LANES];
} group;

/// Where eight rotations are heading, and how much of the way each goes.
typedef struct heading {
    _Alignas(32) float rotation[4][LANES];
    float fraction[LANES];
} heading;

/// The keys on either side of eight rotations. A rotation that is not between keys has one twice.
typedef struct key_pairs {
    const float *from[LANES], *to[LANES];
    float fraction[LANES];
} key_pairs;

/// A node's place in the hierarchy. Slots are in depth-first order, so a subtree is a range of
/// them.
typedef struct node_slot {
    uint32_t bone;        ///< The palette entry that holds the node until it is bound.
    uint32_t parent_bone; ///< Or CADRE_NO_INDEX.
    uint32_t parent;      ///< A slot, or CADRE_NO_INDEX.
    uint32_t end;         ///< The first slot that is not a descendant.
    uint32_t node;
} node_slot;

/// palette[bone] = palette[source] * the bone's inverse bind matrix
typedef struct binding {
    uint32_t bone, source;
} binding;

typedef struct kernels {
    /// Sets the rotations, by slerp.
    void (*interpolate)(group *locals, const key_pairs *keys);
    void (*slerp)(group *restrict locals, const heading *restrict to);
    void (*compose)(const group *locals, cadre_affine matrices[LANES]);
    /// Takes `count` local matrices to model space, each into its slot's bone.
    void (*chain)(const node_slot *slots, const cadre_affine *locals, uint32_t count,
                  cadre_affine *palette);
    void (*bind)(const binding *bindings, uint32_t count, const cadre_bone *bones,
                 cadre_affine *palette);
} kernels;

/// The best for a cadre_simd.
const kernels *kernels_for(uint32_t simd);

extern const kernels avx2_kernels;

/// Shortest-path slerp with no trigonometry and no branch, so that each caller's compiler target
/// vectorises it. For quaternions 2h apart and u = 2t - 1 the result lies along
///
///     (b + a) + (b - a) tan(uh) / tan(h)
///
/// h squared comes from the series of acos(1 - gap) squared, and tan(x) / x from its Pade
/// approximant. The rotation is within 1e-5 radians of the true one, even across half a turn.
__attribute__((always_inline)) static inline void slerp_lanes(group *restrict locals,
                                                              const heading *restrict to) {
    for (int i = 0; i < LANES; i++) {
        cadre_quat a = {locals->rotation[0][i], locals->rotation[1][i], locals->rotation[2][i],
                        locals->rotation[3][i]};
        cadre_quat b = {to->rotation[0][i], to->rotation[1][i], to->rotation[2][i],
                        to->rotation[3][i]};
        float cosine = cadre_quat_dot(a, b);
        float gap = fabsf(1 - fabsf(cosine));
        // The last coefficient stands for all that follow it, and makes the sum exact at gap 1.
        float tail = 4.0f / 1575 + gap * (2.0f / 2079 + gap * (8.0f / 21021 + gap * 2.696e-4f));
        float hh =
            gap * (0.5f + gap * (1.0f / 12 + gap * (1.0f / 45 + gap * (1.0f / 140 + gap * tail))));
        float u = 2 * to->fraction[i] - 1;
        float xx = u * u * hh;
        float middle = (105 - 10 * hh) * (105 + xx * (xx - 45));
        float along = u * (105 - 10 * xx) * (105 + hh * (hh - 45));
        float ka = middle - along;
        float kb = (middle + along) * copysignf(1, cosine);
        cadre_quat q = {a.x * ka + b.x * kb, a.y * ka + b.y * kb, a.z * ka + b.z * kb,
                        a.w * ka + b.w * kb};
        float shrink = 1 / sqrtf(cadre_quat_dot(q, q) + FLT_MIN);
        locals->rotation[0][i] = q.x * shrink;
        locals->rotation[1][i] = q.y * shrink;
        locals->rotation[2][i] = q.z * shrink;
        locals->rotation[3][i] = q.w * shrink;
    }
}

static inline cadre_transform group_get(const group *locals, uint32_t i) {
    return (cadre_transform){
        {locals->position[0][i], locals->position[1][i], locals->position[2][i]},
        {locals->rotation[0][i], locals->rotation[1][i], locals->rotation[2][i],
         locals->rotation[3][i]},
        {locals->scale[0][i], locals->scale[1][i], locals->scale[2][i]}};
}
