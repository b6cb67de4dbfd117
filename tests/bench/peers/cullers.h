// The peers of the culling rows. Keys are indices into the boxes that `create` is given.
#pragma once

#include <cadre/base.h>

#define FRUSTUM_PLANES 6

typedef struct culler {
    /// `count` is a multiple of 8.
    void *(*create)(const cadre_box *boxes, uint32_t count);
    void (*destroy)(void *self);
    void (*move)(void *self, const uint32_t *keys, const cadre_box *boxes, uint32_t count);
    /// `keys` has room for every box.
    uint32_t (*cull)(void *self, const cadre_plane *planes, uint32_t *keys);
    float slack; ///< It may report a box that is this many metres outside.
} culler;

#ifdef __cplusplus
extern "C" {
#endif
extern const culler brute_force_culler;
extern const culler bullet_culler;
#ifdef __cplusplus
}
#endif
