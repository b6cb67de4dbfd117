// spatial_bvh: the default spatial hierarchy. tree.h says how it works.
#include "tree.h"

#include <cadre/plugin.h>

typedef struct context {
    const cadre_host *host;
} context;

static cadre_space *create(void *self) {
    const cadre_host *host = ((context *)self)->host;
    cadre_space *space = cadre_allocate(host, 1, sizeof *space);
    if (space) {
        space->host = host;
        space->groups = &scalar_groups;
#ifdef __x86_64__
        if (host->simd >= CADRE_SIMD_AVX2) {
            space->groups = &avx2_groups;
        }
#endif
    }
    return space;
}

static bool open_plugin(void *self, const cadre_host *host, cadre_error *error) {
    (void)error;
    ((context *)self)->host = host;
    return true;
}

static const cadre_spatial spatial = {
    .size = sizeof spatial,
    .create = create,
    .destroy = tree_destroy,
    .place = tree_place,
    .remove = tree_remove,
    .refresh = tree_refresh,
    .query_box = tree_query_box,
    .query_planes = tree_query_planes,
    .query_ray = tree_query_ray,
};

CADRE_PLUGIN("spatial_bvh", "1.0.0", .context_size = sizeof(context),
             .provides = CADRE_PROVIDES({CADRE_SPATIAL, &spatial}), .open = open_plugin)
