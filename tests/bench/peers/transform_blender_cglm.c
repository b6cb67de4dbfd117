// See transform_blender.h.
#include "transform_blender.h"

#include "../bench.h"

#include <cglm/cglm.h>
#include <stdlib.h>

typedef struct {
    versor rotation;
    vec3 position, scale;
} placement;

struct transform_blender {
    uint32_t count;
    placement *ends;
    mat4 *matrices;
};

transform_blender *transform_blender_create(const cadre_transform *ends, uint32_t count) {
    transform_blender *self = bench_allocate(1, sizeof *self);
    *self = (transform_blender){count, bench_allocate(count, 2 * sizeof(placement)),
                                bench_allocate(count, sizeof(mat4))};
    for (uint32_t i = 0; i < 2 * count; i++) {
        memcpy(self->ends[i].rotation, &ends[i].rotation, sizeof(versor));
        memcpy(self->ends[i].position, &ends[i].position, sizeof(vec3));
        memcpy(self->ends[i].scale, &ends[i].scale, sizeof(vec3));
    }
    return self;
}

void transform_blender_run(transform_blender *self, float blend) {
    for (size_t i = 0; i < self->count; i++) {
        placement *from = &self->ends[2 * i], *to = from + 1, now;
        glm_quat_slerp(from->rotation, to->rotation, blend, now.rotation);
        glm_vec3_lerp(from->scale, to->scale, blend, now.scale);
        glm_quat_mat4(now.rotation, self->matrices[i]);
        glm_scale(self->matrices[i], now.scale);
        glm_vec3_lerp(from->position, to->position, blend, self->matrices[i][3]);
    }
}

cadre_affine transform_blender_matrix(const transform_blender *self, uint32_t index) {
    cadre_affine matrix;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            matrix.m[row][column] = self->matrices[index][column][row];
        }
    }
    return matrix;
}

void transform_blender_destroy(transform_blender *self) {
    free(self->ends);
    free(self->matrices);
    free(self);
}
