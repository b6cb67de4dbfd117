// Builds the hierarchy from the top down, cutting where the surface area heuristic says.
#include "hierarchy.h"

#define BINS 32

/// Below this depth ranges are simply halved, so that even MAX_TRIANGLES fit in MAX_DEPTH.
#define CAREFUL_DEPTH 16

typedef struct item {
    cadre_box box;
    uint32_t triangle;
} item;

typedef struct range {
    item *items;
    uint32_t count;
    cadre_box box;
} range;

typedef struct builder {
    hierarchy *tree;
    const cadre_host *host;
    const cadre_triangle *triangles;
} builder;

/// Items whose centres fall in bins below `bin` go to one side.
typedef struct cut {
    uint32_t axis, bin;
    float start, bins_per_metre;
    float cost;
} cut;

static range range_of(item *items, uint32_t count) {
    range r = {items, count, cadre_box_empty()};
    for (uint32_t i = 0; i < count; i++) {
        r.box = cadre_box_union(r.box, items[i].box);
    }
    return r;
}

static float half_area(cadre_box box) {
    cadre_vec3 sides = cadre_sub(box.max, box.min);
    return sides.x * sides.y + sides.y * sides.z + sides.z * sides.x;
}

/// A leaf costs the same however many of its lanes are used.
static float cost_of(range r) {
    uint32_t leaves = (r.count + LANES - 1) / LANES;
    return r.count ? half_area(r.box) * (float)leaves : INFINITY;
}

static range joined(range a, range b) {
    return (range){NULL, a.count + b.count, cadre_box_union(a.box, b.box)};
}

static uint32_t bin_of(const cut *c, const item *it) {
    float offset = component(cadre_box_centre(it->box), c->axis) - c->start;
    return (uint32_t)cadre_min(offset * c->bins_per_metre, BINS - 1);
}

static void choose_bin(cut *c, range whole) {
    const range none = {.box = cadre_box_empty()};
    range bins[BINS];
    for (uint32_t bin = 0; bin < BINS; bin++) {
        bins[bin] = none;
    }
    for (uint32_t i = 0; i < whole.count; i++) {
        range *bin = &bins[bin_of(c, &whole.items[i])];
        *bin = joined(*bin, (range){NULL, 1, whole.items[i].box});
    }
    float cost_above[BINS];
    range side = none;
    for (uint32_t bin = BINS - 1; bin > 0; bin--) {
        side = joined(side, bins[bin]);
        cost_above[bin] = cost_of(side);
    }
    side = none;
    for (uint32_t bin = 1; bin < BINS; bin++) {
        side = joined(side, bins[bin - 1]);
        float cost = cost_of(side) + cost_above[bin];
        if (cost < c->cost) {
            c->cost = cost;
            c->bin = bin;
        }
    }
}

/// Its cost is infinite if the centres are all in one place.
static cut best_cut(range whole) {
    cadre_box centres = cadre_box_empty();
    for (uint32_t i = 0; i < whole.count; i++) {
        centres = cadre_box_including(centres, cadre_box_centre(whole.items[i].box));
    }
    cut best = {.cost = INFINITY};
    for (uint32_t axis = 0; axis < 3; axis++) {
        float width = component(cadre_sub(centres.max, centres.min), axis);
        if (width > 1e-9f) {
            cut c = {axis, 0, component(centres.min, axis), BINS / width, INFINITY};
            choose_bin(&c, whole);
            best = c.cost < best.cost ? c : best;
        }
    }
    return best;
}

/// Reorders the items, and returns how many belong to the first side.
static uint32_t partition(range whole, uint32_t depth) {
    cut c = depth < CAREFUL_DEPTH ? best_cut(whole) : (cut){.cost = INFINITY};
    if (c.cost == INFINITY) {
        return whole.count / 2;
    }
    uint32_t below = 0;
    for (uint32_t i = 0; i < whole.count; i++) {
        if (bin_of(&c, &whole.items[i]) < c.bin) {
            item moved = whole.items[i];
            whole.items[i] = whole.items[below];
            whole.items[below++] = moved;
        }
    }
    return below;
}

/// Cuts the biggest part until there is one for each lane, and returns how many there are.
static uint32_t divide(range whole, uint32_t depth, range parts[LANES]) {
    parts[0] = whole;
    for (uint32_t count = 1; count < LANES; count++) {
        range *biggest = NULL;
        float most = -1;
        for (uint32_t i = 0; i < count; i++) {
            float size = depth < CAREFUL_DEPTH ? half_area(parts[i].box) : (float)parts[i].count;
            if (parts[i].count > LANES && size > most) {
                biggest = &parts[i];
                most = size;
            }
        }
        if (!biggest) {
            return count;
        }
        uint32_t below = partition(*biggest, depth);
        parts[count] = range_of(biggest->items + below, biggest->count - below);
        *biggest = range_of(biggest->items, below);
    }
    return LANES;
}

static bool add_leaf(const builder *b, range r, uint32_t *child) {
    hierarchy *tree = b->tree;
    if (!cadre_reserve(b->host, &tree->leaves, &tree->leaf_capacity, tree->leaf_count + 1,
                       sizeof *tree->leaves)) {
        return false;
    }
    *child = tree->leaf_count | LEAF_BIT;
    hierarchy_leaf *leaf = &tree->leaves[tree->leaf_count++];
    for (uint32_t lane = 0; lane < LANES; lane++) {
        leaf->triangles[lane] = r.items[lane < r.count ? lane : 0].triangle;
        const cadre_triangle *t = &b->triangles[leaf->triangles[lane]];
        for (uint32_t axis = 0; axis < 3; axis++) {
            leaf->corners[0][axis][lane] = component(t->a, axis);
            leaf->corners[1][axis][lane] = component(t->b, axis);
            leaf->corners[2][axis][lane] = component(t->c, axis);
        }
    }
    return true;
}

/// Pads the box, so that rounding cannot make a ray miss it and yet hit a triangle inside.
static void set_lane(hierarchy_node *node, uint32_t lane, cadre_box box) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        float low = component(box.min, axis);
        float high = component(box.max, axis);
        float padding = low <= high ? 1e-4f + 1e-6f * cadre_max(fabsf(low), fabsf(high)) : 0;
        node->sides[axis][lane] = low - padding;
        node->sides[3 + axis][lane] = high + padding;
    }
}

static bool add_node(const builder *b, range whole, uint32_t depth, uint32_t *child) {
    hierarchy *tree = b->tree;
    if (!cadre_reserve(b->host, &tree->nodes, &tree->node_capacity, tree->node_count + 1,
                       sizeof *tree->nodes)) {
        return false;
    }
    *child = tree->node_count++;
    range parts[LANES];
    uint32_t count = divide(whole, depth, parts);
    hierarchy_node node = {0};
    for (uint32_t lane = 0; lane < LANES; lane++) {
        set_lane(&node, lane, lane < count ? parts[lane].box : cadre_box_empty());
    }
    for (uint32_t lane = 0; lane < count; lane++) {
        bool added = parts[lane].count <= LANES
                         ? add_leaf(b, parts[lane], &node.children[lane])
                         : add_node(b, parts[lane], depth + 1, &node.children[lane]);
        if (!added) {
            return false;
        }
    }
    tree->nodes[*child] = node;
    return true;
}

bool hierarchy_build(hierarchy *tree, const cadre_host *host, const cadre_triangle *triangles,
                     uint32_t count) {
    for (uint32_t mask = 0; mask < 1 << LANES; mask++) {
        for (uint32_t left = mask, n = 0; left; left &= left - 1) {
            tree->set_lanes[mask][n++] = (uint8_t)__builtin_ctz(left);
        }
    }
    item *items = cadre_allocate(host, count, sizeof *items);
    if (!items) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        items[i] = (item){triangle_bounds(&triangles[i]), i};
    }
    uint32_t root;
    bool built =
        !count || add_node(&(builder){tree, host, triangles}, range_of(items, count), 0, &root);
    cadre_free(host, items);
    return built;
}

void hierarchy_free(hierarchy *tree, const cadre_host *host) {
    cadre_free(host, tree->nodes);
    cadre_free(host, tree->leaves);
}
