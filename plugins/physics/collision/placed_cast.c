// Walks each piece's hierarchy in the piece's own space, but hands its triangles over in the
// world's. So a piece is met exactly as the same triangles would be in a level.
#include "placed.h"

/// Past this many candidates it is simpler, and hardly slower, to try every piece.
#define MOST_CANDIDATES 1024

typedef struct local_cast {
    box_cast cast; ///< First, so that a leaf's visitor finds the rest.
    box_cast *outer;
    const placed_mesh *placed;
    placed_visitor *visit;
} local_cast;

static void visit_in_world(box_cast *cast, const hierarchy_leaf *leaf) {
    const local_cast *local = (local_cast *)cast;
    const placed_mesh *placed = local->placed;
    hierarchy_leaf moved;
    memcpy(moved.triangles, leaf->triangles, sizeof moved.triangles);
    for (uint32_t corner = 0; corner < 3; corner++) {
        const float(*from)[LANES] = leaf->corners[placed->mirrored ? (3 - corner) % 3 : corner];
        for (uint32_t axis = 0; axis < 3; axis++) {
            const float *m = placed->to_world.m[axis];
            for (uint32_t lane = 0; lane < LANES; lane++) {
                moved.corners[corner][axis][lane] =
                    m[0] * from[0][lane] + m[1] * from[1][lane] + m[2] * from[2][lane] + m[3];
            }
        }
    }
    local->visit(local->outer, placed, &moved);
    cast->ray.length = local->outer->ray.length;
}

static void cast_into(const placed_mesh *placed, const hierarchy_walker *walker, box_cast *cast,
                      placed_visitor *visit) {
    if (!placed->mesh || !cadre_box_is_valid(placed->bounds)) {
        return;
    }
    cadre_box box = placed->bounds;
    float rounding = 1e-4f + 4e-6f * (cadre_length(cast->ray.origin) + cadre_length(box.min) +
                                      cadre_length(box.max));
    cadre_vec3 half = cadre_add(cast->half, cadre_vec3_of(rounding, rounding, rounding));
    cadre_slab_ray slabs = cadre_slab_ray_of(&cast->ray);
    if (!cadre_slab_ray_touches(&slabs,
                                (cadre_box){cadre_sub(box.min, half), cadre_add(box.max, half)})) {
        return;
    }
    // The direction is not normalised, so that distances are the same in both spaces.
    cadre_box start = cadre_affine_box(&placed->to_local, cadre_box_around(cast->ray.origin, half));
    cadre_ray ray = {cadre_box_centre(start),
                     cadre_affine_vector(&placed->to_local, cast->ray.direction), cast->ray.length};
    local_cast local = {{ray, cadre_box_half(start), visit_in_world}, cast, placed, visit};
    walker->cast_box(&placed->mesh->prepared->tree, &local.cast);
}

void placed_cast(const placed_pieces *world, const hierarchy_walker *walker, box_cast *cast,
                 placed_visitor *visit) {
    uint32_t keys[MOST_CANDIDATES];
    uint32_t count;
    if (cadre_dot(cast->half, cast->half) == 0) {
        count = world->spatial->query_ray(world->space, &cast->ray, keys, MOST_CANDIDATES);
    } else {
        cadre_box box = swept_bounds(cast);
        count = world->spatial->query_box(world->space, &box, keys, MOST_CANDIDATES);
    }
    bool all = count > MOST_CANDIDATES;
    for (uint32_t i = 0; i < (all ? world->placed.count : count); i++) {
        cast_into(&world->placed.items[all ? i : keys[i]], walker, cast, visit);
    }
}
