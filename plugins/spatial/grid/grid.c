// spatial_grid: a square grid over the ground, made anew by every refresh that follows a change.
// It gives the answers of spatial_bvh more slowly, and is the model for a provider of your own.
//
// A box is listed in the cell of its lowest corner and reaches no further than the next cell. The
// few that are wider than that share one more list, which every query reads.
#include <cadre/plugin.h>
#include <cadre/spatial.h>

#define BOXES_PER_CELL 8
#define NO_KEY UINT32_MAX

/// The grid is not stretched to reach a box beyond this: it is listed in a cell on the border.
#define HORIZON 1e5f

typedef struct entry {
    cadre_box box; ///< Not valid if the key is absent.
    uint32_t next; ///< In its cell.
} entry;

typedef struct cell {
    cadre_box bounds; ///< Of the boxes that it lists.
    uint32_t first;
} cell;

struct cadre_space {
    const cadre_host *host;
    entry *entries; ///< By key.
    uint32_t entry_count, entry_capacity;
    cell *cells; ///< Row by row.
    uint32_t cell_capacity;
    cell wide;
    uint32_t side; ///< Cells in a row, and rows.
    cadre_vec3 origin;
    float cells_per_metre;
    bool changed;
};

typedef struct context {
    const cadre_host *host;
} context;

// Changes

static cadre_space *create(void *self) {
    const cadre_host *host = ((context *)self)->host;
    cadre_space *space = cadre_allocate(host, 1, sizeof *space);
    if (space) {
        space->host = host;
    }
    return space;
}

static void destroy(cadre_space *space) {
    if (space) {
        cadre_free(space->host, space->entries);
        cadre_free(space->host, space->cells);
        cadre_free(space->host, space);
    }
}

static bool make_room(cadre_space *space, uint32_t key) {
    uint64_t count = (uint64_t)key + 1;
    if (!cadre_reserve(space->host, &space->entries, &space->entry_capacity, count,
                       sizeof(entry)) ||
        !cadre_reserve(space->host, &space->cells, &space->cell_capacity,
                       count / BOXES_PER_CELL + 1, sizeof(cell))) {
        return false;
    }
    while (space->entry_count < count) {
        space->entries[space->entry_count++].box = cadre_box_empty();
    }
    return true;
}

static bool place(cadre_space *space, const uint32_t *keys, const cadre_box *boxes,
                  uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (keys[i] >= space->entry_count && !make_room(space, keys[i])) {
            return false;
        }
        space->entries[keys[i]].box = boxes[i];
        space->changed = true;
    }
    return true;
}

static void remove_keys(cadre_space *space, const uint32_t *keys, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (keys[i] < space->entry_count) {
            space->entries[keys[i]].box = cadre_box_empty();
            space->changed = true;
        }
    }
}

/// Lays the grid over the boxes, with cells no smaller than twice the average box.
static void fit_grid(cadre_space *space) {
    const cadre_box near =
        cadre_box_around(cadre_vec3_of(0, 0, 0), cadre_vec3_of(HORIZON, HORIZON, HORIZON));
    cadre_box range = cadre_box_empty();
    uint32_t count = 0;
    double total_width = 0;
    for (uint32_t key = 0; key < space->entry_count; key++) {
        cadre_box box = space->entries[key].box;
        if (cadre_box_is_valid(box) && cadre_box_overlaps(near, (cadre_box){box.max, box.min})) {
            range = cadre_box_including(range, box.min);
            total_width += (double)cadre_max(box.max.x - box.min.x, box.max.z - box.min.z);
            count++;
        }
    }
    space->side = count < BOXES_PER_CELL ? 1 : (uint32_t)sqrt((double)count / BOXES_PER_CELL);
    space->origin = count ? range.min : cadre_vec3_of(0, 0, 0);
    float span = cadre_max(range.max.x - range.min.x, range.max.z - range.min.z);
    float least_size = cadre_max(count ? (float)(2 * total_width / count) : 0, 0.01f);
    space->cells_per_metre = 1 / cadre_max(span / (float)space->side, least_size);
}

typedef struct square {
    uint32_t column, row;
} square;

/// Never lower for a higher point, however it rounds, which is all that queries rely on.
static square square_of(const cadre_space *space, cadre_vec3 point) {
    cadre_vec3 at = cadre_scale(cadre_sub(point, space->origin), space->cells_per_metre);
    float last = (float)(space->side - 1);
    return (square){(uint32_t)cadre_clamp(at.x, 0, last), (uint32_t)cadre_clamp(at.z, 0, last)};
}

static bool refresh(cadre_space *space) {
    if (!space->changed) {
        return true;
    }
    fit_grid(space);
    space->wide = (cell){cadre_box_empty(), NO_KEY};
    for (uint32_t i = 0; i < space->side * space->side; i++) {
        space->cells[i] = space->wide;
    }
    for (uint32_t key = 0; key < space->entry_count; key++) {
        entry *e = &space->entries[key];
        if (cadre_box_is_valid(e->box)) {
            square low = square_of(space, e->box.min);
            square high = square_of(space, e->box.max);
            bool wide = high.column > low.column + 1 || high.row > low.row + 1;
            cell *home = wide ? &space->wide : &space->cells[low.row * space->side + low.column];
            e->next = home->first;
            *home = (cell){cadre_box_union(home->bounds, e->box), key};
        }
    }
    space->changed = false;
    return true;
}

// Queries

typedef struct search {
    bool (*touches)(const void *probe, cadre_box box);
    const void *probe;
    uint32_t *keys;
    uint32_t capacity;
    uint32_t found;
    bool may_stop; // Once it has found more than `capacity`.
} search;

static void search_cell(const cadre_space *space, const cell *c, search *s) {
    if (c->first == NO_KEY || !s->touches(s->probe, c->bounds)) {
        return;
    }
    for (uint32_t key = c->first; key != NO_KEY; key = space->entries[key].next) {
        if (s->may_stop && s->found > s->capacity) {
            return;
        }
        if (s->touches(s->probe, space->entries[key].box) && s->found++ < s->capacity) {
            s->keys[s->found - 1] = key;
        }
    }
}

/// Whatever the probe touches overlaps `region`.
static uint32_t search_region(const cadre_space *space, cadre_box region, search s) {
    if (!space->side) {
        return 0;
    }
    square low = square_of(space, region.min);
    square high = square_of(space, region.max);
    for (uint32_t row = low.row - (low.row > 0); row <= high.row; row++) {
        for (uint32_t column = low.column - (low.column > 0); column <= high.column; column++) {
            search_cell(space, &space->cells[row * space->side + column], &s);
        }
    }
    search_cell(space, &space->wide, &s);
    return s.found;
}

static bool box_touches(const void *probe, cadre_box box) {
    return cadre_box_overlaps(*(const cadre_box *)probe, box);
}

static uint32_t query_box(const cadre_space *space, const cadre_box *box, uint32_t *keys,
                          uint32_t capacity) {
    return search_region(space, *box, (search){box_touches, box, keys, capacity, 0, true});
}

typedef struct plane_set {
    const cadre_plane *planes;
    uint32_t count;
} plane_set;

static bool planes_admit(const void *probe, cadre_box box) {
    const plane_set *set = probe;
    for (uint32_t i = 0; i < set->count && i < CADRE_MAX_PLANES; i++) {
        if (cadre_plane_reach(set->planes[i], box) < 0) {
            return false;
        }
    }
    return true;
}

static uint32_t query_planes(const cadre_space *space, const cadre_plane *planes,
                             uint32_t plane_count, uint32_t *keys, uint32_t capacity) {
    const cadre_box everywhere = {cadre_box_empty().max, cadre_box_empty().min};
    plane_set set = {planes, plane_count};
    return search_region(space, everywhere, (search){planes_admit, &set, keys, capacity, 0, false});
}

static bool ray_touches(const void *probe, cadre_box box) {
    return cadre_slab_ray_touches(probe, box);
}

static uint32_t query_ray(const cadre_space *space, const cadre_ray *ray, uint32_t *keys,
                          uint32_t capacity) {
    cadre_slab_ray slabs = cadre_slab_ray_of(ray);
    // A little further than the slack in the test.
    cadre_vec3 end = cadre_add_scaled(ray->origin, ray->direction, slabs.length * 1.001f);
    cadre_box region = cadre_box_including((cadre_box){ray->origin, ray->origin}, end);
    return search_region(space, region, (search){ray_touches, &slabs, keys, capacity, 0, false});
}

static bool open_plugin(void *self, const cadre_host *host, cadre_error *error) {
    (void)error;
    ((context *)self)->host = host;
    return true;
}

static const cadre_spatial spatial = {
    .size = sizeof spatial,
    .create = create,
    .destroy = destroy,
    .place = place,
    .remove = remove_keys,
    .refresh = refresh,
    .query_box = query_box,
    .query_planes = query_planes,
    .query_ray = query_ray,
};

CADRE_PLUGIN("spatial_grid", "1.0.0", .context_size = sizeof(context),
             .provides = CADRE_PROVIDES({CADRE_SPATIAL, &spatial}), .open = open_plugin)
