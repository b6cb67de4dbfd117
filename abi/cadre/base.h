// The plain values that every other header uses.
//
// Rules for the whole ABI:
// - A struct that starts with `size` can grow, at its end only. Whoever fills one sets `size` to
//   its sizeof; a reader treats a missing tail as zero. Any other struct never changes.
// - A new member begins past the old sizeof, since an older plugin's padding may hold anything.
// - Zero is the default of every member and the null value of every id.
// - A pointer is borrowed for the call unless its comment says otherwise.
// - Units are metres, seconds and radians; +Y is up; models face +Z and cameras look along -Z.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A fused multiply-add rounds once where other machines round twice, so none may be made.
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__) && defined(__FP_FAST_FMAF)
#pragma GCC optimize("fp-contract=off")
#endif

/// A host runs plugins of its own major version, up to its own minor version.
#define CADRE_ABI_MAJOR 1
#define CADRE_ABI_MINOR 1

#define CADRE_COUNT(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

/// Whether a struct that starts with `size` was filled by someone who knew of a member.
#define CADRE_HAS(table, member) ((table)->size > offsetof(__typeof__(*(table)), member))

#define CADRE_FIRST_(first, ...) first

#ifdef __cplusplus
#define CADRE_VALUE(type) type
// clang-format off
#define CADRE_ZERO {}
#else
#define CADRE_VALUE(type) (type)
#define CADRE_ZERO {0}
// clang-format on
#endif

/// A null-terminated list of pointers to one kind of table.
#define CADRE_LIST(...) ((__typeof__(CADRE_FIRST_(__VA_ARGS__, 0)) const[]){__VA_ARGS__, NULL})

/// A null-terminated list of strings.
#define CADRE_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct cadre_vec2 {
    float x, y;
} cadre_vec2;

typedef struct cadre_vec3 {
    float x, y, z;
} cadre_vec3;

typedef struct cadre_vec4 {
    float x, y, z, w;
} cadre_vec4;

typedef struct cadre_quat {
    float x, y, z, w;
} cadre_quat;

/// Scales, then rotates, then moves.
typedef struct cadre_transform {
    cadre_vec3 position;
    cadre_quat rotation;
    cadre_vec3 scale;
} cadre_transform;

/// The top three rows of a 4x4 matrix that multiplies column vectors; column 3 is the translation.
typedef struct cadre_affine {
    float m[3][4];
} cadre_affine;

typedef struct cadre_box {
    cadre_vec3 min, max;
} cadre_box;

/// A point p is inside where dot(normal, p) + offset >= 0.
typedef struct cadre_plane {
    cadre_vec3 normal;
    float offset;
} cadre_plane;

/// Looks along its -Z axis, with +Y up.
typedef struct cadre_camera {
    cadre_vec3 position;
    cadre_quat rotation;
    float fov;    ///< Vertical. 0 makes it orthographic.
    float height; ///< Metres from the bottom of an orthographic view to its top.
    float near_plane, far_plane;
} cadre_camera;

/// An id stays invalid for good once its entity is destroyed. Generation 0 is no entity.
typedef struct cadre_entity {
    uint32_t index;
    uint32_t generation;
} cadre_entity;

/// The 64-bit FNV-1a hash of a text; 0 for the empty text.
typedef struct cadre_name {
    uint64_t hash;
} cadre_name;

/// The name of a file's path within its game, with forward slashes.
typedef struct cadre_asset {
    uint64_t hash;
} cadre_asset;

static inline cadre_name cadre_name_of(const char *text) {
    cadre_name name = {0};
    if (text && *text) {
        name.hash = 0xcbf29ce484222325u;
        for (const char *letter = text; *letter; letter++) {
            name.hash = (name.hash ^ (uint8_t)*letter) * 0x100000001b3u;
        }
    }
#ifdef __GNUC__
    // The host spells a name by finding its text in the library, so the compiler must keep that.
    if (__builtin_constant_p(name.hash)) {
        __asm__("" : : "r"(text));
    }
#endif
    return name;
}

static inline bool cadre_name_is(cadre_name name, const char *text) {
    return name.hash == cadre_name_of(text).hash;
}

static inline bool cadre_entity_equal(cadre_entity a, cadre_entity b) {
    return a.index == b.index && a.generation == b.generation;
}

static inline bool cadre_entity_is_null(cadre_entity entity) {
    return entity.generation == 0;
}
