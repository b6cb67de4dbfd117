// See mirrored_space.h.
#include "mirrored_space.h"

#include "random_values.h"

#include <stdlib.h>

#define HALF_WIDTH 100.0f

mirrored_space *mirrored_space_create(const fixture *on, cadre_error *error) {
    mirrored_space *self = conform_allocate(1, sizeof *self);
    cadre_module_find(on->module, CADRE_SPATIAL, &self->spatial, sizeof self->spatial);
    self->random = fixture_random(on, "space", 0);
    conform_doing("creating a space");
    self->space = self->spatial.create(self->spatial.self);
    if (!self->space) {
        free(self);
        cadre_fail(error, "`create` returns no space");
        return NULL;
    }
    return self;
}

void mirrored_space_destroy(mirrored_space *self) {
    if (self) {
        conform_doing("destroying a space");
        self->spatial.destroy(self->space);
        free(self);
    }
}

static uint32_t below(mirrored_space *self, uint32_t bound) {
    return cadre_random_below(&self->random, bound);
}

static cadre_box plain_box(mirrored_space *self, float most_half) {
    cadre_vec3 centre = random_point(&self->random, -HALF_WIDTH, HALF_WIDTH);
    return cadre_box_around(centre, random_point(&self->random, most_half / 100, most_half));
}

static cadre_box degenerate_box(mirrored_space *self) {
    static const float extremes[] = {0,       -0.0f,    1e-40f,   1e9f,      -1e9f,
                                     FLT_MAX, -FLT_MAX, INFINITY, -INFINITY, NAN};
    if (below(self, 3) == 0) {
        return (cadre_box){{1, 2, 3}, {1, 2, 3}};
    }
    cadre_box box = plain_box(self, below(self, 2) ? 0 : 3 * HALF_WIDTH);
    float sides[6];
    memcpy(sides, &box, sizeof box);
    for (uint32_t changes = below(self, 4); changes > 0; changes--) {
        uint32_t side = below(self, CADRE_COUNT(sides));
        sides[side] = extremes[below(self, CADRE_COUNT(extremes))];
    }
    memcpy(&box, sides, sizeof box);
    return box;
}

/// Most that are there already move a little, as in a game.
static cadre_box next_box(mirrored_space *self, uint32_t key, bool degenerate) {
    if (degenerate && below(self, 2)) {
        return degenerate_box(self);
    }
    if (self->present[key] && below(self, 4) && !degenerate) {
        cadre_vec3 step = random_point(&self->random, -2, 2);
        return (cadre_box){cadre_add(self->boxes[key].min, step),
                           cadre_add(self->boxes[key].max, step)};
    }
    return plain_box(self, below(self, 20) ? 5 : HALF_WIDTH / 2);
}

/// Distinct keys: none, a few, or nearly all.
static uint32_t pick_keys(mirrored_space *self, uint32_t keys[SPACE_KEYS]) {
    static const uint32_t percentages[] = {0, 1, 10, 30, 30, 100};
    uint32_t percentage = percentages[below(self, CADRE_COUNT(percentages))];
    uint32_t count = 0;
    for (uint32_t key = 0; key < SPACE_KEYS; key++) {
        if (below(self, 100) < percentage) {
            uint32_t place = below(self, count + 1);
            keys[count] = key;
            keys[count++] = keys[place];
            keys[place] = key;
        }
    }
    return count;
}

static bool place_some(mirrored_space *self, bool degenerate, cadre_error *error) {
    uint32_t keys[SPACE_KEYS];
    cadre_box boxes[SPACE_KEYS];
    uint32_t count = pick_keys(self, keys);
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = self->boxes[keys[i]] = next_box(self, keys[i], degenerate);
        self->present[keys[i]] = true;
    }
    conform_doing("placing %u boxes", count);
    return self->spatial.place(self->space, keys, boxes, count) ||
           cadre_fail(error, "`place` fails for %u boxes", count);
}

static void remove_some(mirrored_space *self) {
    uint32_t keys[SPACE_KEYS + 1];
    uint32_t count = pick_keys(self, keys);
    for (uint32_t i = 0; i < count; i++) {
        self->present[keys[i]] = false;
    }
    keys[count++] = 100 * SPACE_KEYS;
    conform_doing("removing %u keys, some of them absent", count);
    self->spatial.remove(self->space, keys, count);
}

bool mirrored_space_shuffle(mirrored_space *self, bool degenerate, cadre_error *error) {
    if (!place_some(self, degenerate, error)) {
        return false;
    }
    remove_some(self);
    if (!place_some(self, degenerate, error)) {
        return false;
    }
    conform_doing("refreshing a space");
    return self->spatial.refresh(self->space) || cadre_fail(error, "`refresh` fails");
}

static cadre_vec3 random_direction(mirrored_space *self, bool degenerate) {
    static const cadre_vec3 straight[] = {{1, 0, 0}, {-0.0f, -1, 0}, {0, 0, -1}, {0.6f, 0, 0.8f}};
    if (below(self, degenerate ? 2 : 8) == 0) {
        return straight[below(self, CADRE_COUNT(straight))];
    }
    return cadre_rotate(random_rotation(&self->random), straight[0]);
}

space_query mirrored_space_random_query(mirrored_space *self, bool degenerate) {
    space_query query = {.kind = below(self, QUERY_KIND_COUNT)};
    do {
        query.box = degenerate && below(self, 2) ? degenerate_box(self) : plain_box(self, 40);
    } while (!cadre_box_is_valid(query.box));
    query.plane_count = degenerate ? below(self, CADRE_MAX_PLANES + 1) : 4 + below(self, 3);
    for (uint32_t i = 0; i < query.plane_count; i++) {
        query.planes[i].normal = random_direction(self, degenerate);
        query.planes[i].offset = cadre_random_between(&self->random, -20, HALF_WIDTH);
    }
    query.ray.origin = random_point(&self->random, -HALF_WIDTH, HALF_WIDTH);
    query.ray.direction = random_direction(self, degenerate);
    query.ray.length = cadre_random_between(&self->random, 0, 3 * HALF_WIDTH);
    if (degenerate && below(self, 2)) {
        query.ray.length = below(self, 2) ? 0 : INFINITY;
    }
    conform_doing("querying a space");
    return query;
}

uint64_t mirrored_space_sum_of_keys(const mirrored_space *self, const space_query *query) {
    uint32_t keys[SPACE_KEYS];
    uint32_t count = space_query_run(&self->spatial, self->space, query, keys, SPACE_KEYS);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count && i < SPACE_KEYS; i++) {
        sum += cadre_random_next(&(cadre_random){keys[i]});
    }
    return sum;
}
