// Faults of a spatial plugin, in one that tests every box.
#include "fault.h"

#include <cadre/spatial.h>

typedef struct {
    const cadre_host *host;
} context;

struct cadre_space {
    const cadre_host *host;
    cadre_box *boxes; ///< By key; an absent key's is invalid.
    uint32_t count, capacity;
};

static cadre_space *create(void *self) {
    const cadre_host *host = ((context *)self)->host;
    cadre_space *space = cadre_allocate(host, 1, sizeof *space);
    if (space) {
        space->host = host;
    }
    return space;
}

static void destroy(cadre_space *space) {
    cadre_free(space->host, space->boxes);
    cadre_free(space->host, space);
}

static bool place(cadre_space *space, const uint32_t *keys, const cadre_box *boxes,
                  uint32_t count) {
    bool ignores_moves = has_fault("ignores_moves");
    for (uint32_t i = 0; i < count; i++) {
        if (!cadre_reserve(space->host, &space->boxes, &space->capacity, keys[i] + 1ull,
                           sizeof *boxes)) {
            return false;
        }
        while (space->count <= keys[i]) {
            space->boxes[space->count++] = cadre_box_empty();
        }
        if (!ignores_moves || !cadre_box_is_valid(space->boxes[keys[i]])) {
            space->boxes[keys[i]] = boxes[i];
        }
    }
    return true;
}

static void remove_keys(cadre_space *space, const uint32_t *keys, uint32_t count) {
    for (uint32_t i = has_fault("forgets_a_removal"); i < count; i++) {
        if (keys[i] < space->count) {
            space->boxes[keys[i]] = cadre_box_empty();
        }
    }
}

static bool refresh(cadre_space *space) {
    (void)space;
    return true;
}

typedef struct {
    const cadre_box *box;
    const cadre_slab_ray *ray;
    const cadre_plane *planes;
    uint32_t plane_count;
} question;

static bool matches(question asked, cadre_box box) {
    for (uint32_t i = 0; i < asked.plane_count && i < CADRE_MAX_PLANES; i++) {
        if (cadre_plane_reach(asked.planes[i], box) < 0) {
            return false;
        }
    }
    return (!asked.box || cadre_box_overlaps(box, *asked.box)) &&
           (!asked.ray || cadre_slab_ray_touches(asked.ray, box));
}

static uint32_t answer(const cadre_space *space, question asked, uint32_t *keys,
                       uint32_t capacity) {
    bool drops_points = has_fault("drops_points");
    uint32_t room = capacity + has_fault("overfills");
    uint32_t found = 0;
    for (uint32_t key = 0; key < space->count; key++) {
        cadre_box box = space->boxes[key];
        if (cadre_box_is_valid(box) && !(drops_points && box.min.x == box.max.x) &&
            matches(asked, box) && found++ < room) {
            keys[found - 1] = key;
        }
    }
    return has_fault("stops_counting") && found > capacity ? capacity : found;
}

static uint32_t query_box(const cadre_space *space, const cadre_box *box, uint32_t *keys,
                          uint32_t capacity) {
    return answer(space, (question){.box = box}, keys, capacity);
}

static uint32_t query_planes(const cadre_space *space, const cadre_plane *planes,
                             uint32_t plane_count, uint32_t *keys, uint32_t capacity) {
    return answer(space, (question){.planes = planes, .plane_count = plane_count}, keys, capacity);
}

static uint32_t query_ray(const cadre_space *space, const cadre_ray *ray, uint32_t *keys,
                          uint32_t capacity) {
    cadre_slab_ray prepared = cadre_slab_ray_of(ray);
    return answer(space, (question){.ray = &prepared}, keys, capacity);
}

static bool open_plugin(void *self, const cadre_host *host, cadre_error *error) {
    (void)error;
    ((context *)self)->host = host;
    return true;
}

static cadre_spatial table = {
    .size = sizeof table,
    .create = create,
    .destroy = destroy,
    .place = place,
    .remove = remove_keys,
    .refresh = refresh,
    .query_box = query_box,
    .query_planes = query_planes,
    .query_ray = query_ray,
};

CADRE_PLUGIN("spatial", "1.0.0", .context_size = sizeof(context), .open = open_plugin,
             .provides = CADRE_PROVIDES({CADRE_SPATIAL, &table}))

WHEN_LOADED spoil_table(void) {
    if (has_fault("no_refresh")) {
        table.refresh = NULL;
    }
}
