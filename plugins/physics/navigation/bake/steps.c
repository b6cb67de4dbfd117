// Decides where the agent can walk on a lattice, and between its columns.
#include "steps.h"

/// In nodes: 64 square cells, which by default is the top of a large table.
#define SMALLEST_ISLAND 100

#define LONGEST_RISER 12

static bool have_room_between(const lattice *grid, const span *a, const span *b) {
    return a->high < span_ceiling(&grid->spans, b) && b->high < span_ceiling(&grid->spans, a);
}

/// Steps are measured between contacts, since the round foot hangs lower than an edge.
static bool can_step(const lattice *grid, const span *a, const span *b) {
    bool is_slope = a->footing == FOOTING_GROUND && b->footing == FOOTING_GROUND &&
                    fabs(a->high - b->high) <= grid->capsule.gradient * grid->spacing + 1e-4;
    return (is_slope || fabs(a->contact_y - b->contact_y) <= grid->capsule.step) &&
           have_room_between(grid, a, b);
}

/// The highest span that can be stepped to in the column that is this far off; NO_SPAN for none.
static uint32_t span_beside(const lattice *grid, uint32_t from, int32_t x, int32_t z) {
    const node *at = &grid->nodes.items[from];
    uint32_t found = NO_SPAN;
    if (lattice_has(grid, at->x + x, at->z + z)) {
        for (uint32_t i = *lattice_column(grid, at->x + x, at->z + z); i != NO_SPAN;
             i = span_above(grid, i)) {
            found = can_step(grid, &grid->spans.items[from], &grid->spans.items[i]) ? i : found;
        }
    }
    return found;
}

static uint32_t span_towards(const lattice *grid, uint32_t from, uint32_t direction) {
    return span_beside(grid, from, direction_x[direction], direction_z[direction]);
}

/// A cliff that leads up to ground within a step, such as a bevelled kerb, is only that step's
/// riser.
static void climb_riser(lattice *grid, uint32_t foot, uint32_t direction) {
    const span *spans = grid->spans.items;
    node *nodes = grid->nodes.items;
    uint32_t riser[LONGEST_RISER];
    uint32_t count = 0;
    double highest = spans[foot].contact_y;
    uint32_t next = span_towards(grid, foot, direction);
    for (; next != NO_SPAN && !nodes[next].stands; next = span_towards(grid, next, direction)) {
        if (count == LONGEST_RISER || spans[next].contact_y < spans[foot].contact_y) {
            return;
        }
        highest = fmax(highest, spans[next].contact_y);
        riser[count++] = next;
    }
    if (next != NO_SPAN && spans[next].contact_y >= highest &&
        spans[next].contact_y - spans[foot].contact_y <= grid->capsule.step) {
        while (count) {
            nodes[riser[--count]].stands = true;
        }
    }
}

/// The second pass fills the corners between risers that the first has found.
static void climb_risers(lattice *grid) {
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < grid->nodes.count; i++) {
            const node *cliff = &grid->nodes.items[i];
            for (uint32_t direction = 0; direction < 4 && !cliff->stands; direction++) {
                uint32_t foot = span_towards(grid, i, direction);
                if (foot != NO_SPAN && grid->nodes.items[foot].stands) {
                    climb_riser(grid, foot, turned(direction, 2));
                }
            }
        }
    }
}

static void link_nodes(lattice *grid) {
    node *nodes = grid->nodes.items;
    for (uint32_t i = 0; i < grid->nodes.count; i++) {
        for (uint32_t direction = 0; direction < 2 && nodes[i].stands; direction++) {
            uint32_t next = span_towards(grid, i, direction);
            if (next != NO_SPAN && nodes[next].stands &&
                nodes[next].steps[direction + 2] == NO_SPAN) {
                nodes[i].steps[direction] = next;
                nodes[next].steps[direction + 2] = i;
            }
        }
    }
}

static void remove_node(lattice *grid, uint32_t index) {
    node *gone = &grid->nodes.items[index];
    gone->stands = false;
    for (uint32_t direction = 0; direction < 4; direction++) {
        if (gone->steps[direction] != NO_SPAN) {
            grid->nodes.items[gone->steps[direction]].steps[turned(direction, 2)] = NO_SPAN;
            gone->steps[direction] = NO_SPAN;
        }
    }
}

// Drops

/// Over a gap that is wider than the agent's radius. A narrower one is only a crack in the floor.
static bool hangs_over_gap(const nav_capsule *capsule, const span *on, double x, double z) {
    double aside_squared =
        (on->contact_x - x) * (on->contact_x - x) + (on->contact_z - z) * (on->contact_z - z);
    return on->floor < on->high - 2 * capsule->radius - capsule->step &&
           4 * aside_squared > capsule->radius * capsule->radius;
}

/// Whether the capsule would fall or slide, rather than be stopped, on moving to that column.
static bool falls_into(const lattice *grid, const span *from, int32_t x, int32_t z) {
    bool falls = true;
    for (uint32_t i = *lattice_column(grid, x, z); i != NO_SPAN; i = span_above(grid, i)) {
        const span *there = &grid->spans.items[i];
        if (there->low < from->high) {
            falls = there->high < from->high && there->contact_y < from->contact_y;
        }
    }
    return falls;
}

static bool is_on_brink(const lattice *grid, uint32_t index) {
    const node *at = &grid->nodes.items[index];
    const span *on = &grid->spans.items[index];
    for (uint32_t direction = 0; direction < 4; direction++) {
        int32_t x = at->x + direction_x[direction];
        int32_t z = at->z + direction_z[direction];
        if (at->steps[direction] == NO_SPAN && lattice_has(grid, x, z) &&
            falls_into(grid, on, x, z)) {
            return true;
        }
    }
    return hangs_over_gap(&grid->capsule, on, lattice_x(grid, at->x), lattice_z(grid, at->z));
}

static bool is_near_brink(const nav_capsule *capsule, const brink *edge, const span *on, double x,
                          double z) {
    return fabs(on->contact_y - edge->y) < capsule->height / 2 &&
           (x - edge->x) * (x - edge->x) + (z - edge->z) * (z - edge->z) <
               capsule->radius * capsule->radius;
}

static void clear_brink(lattice *grid, const brink *edge) {
    int32_t reach = (int32_t)(grid->capsule.radius / grid->spacing) + 1;
    int32_t column = (int32_t)floor((edge->x - lattice_x(grid, 0)) / grid->spacing);
    int32_t row = (int32_t)floor((edge->z - lattice_z(grid, 0)) / grid->spacing);
    for (int32_t z = row - reach + 1; z <= row + reach; z++) {
        for (int32_t x = column - reach + 1; x <= column + reach; x++) {
            if (!lattice_has(grid, x, z)) {
                continue;
            }
            for (uint32_t i = *lattice_column(grid, x, z); i != NO_SPAN; i = span_above(grid, i)) {
                if (grid->nodes.items[i].stands &&
                    is_near_brink(&grid->capsule, edge, &grid->spans.items[i], lattice_x(grid, x),
                                  lattice_z(grid, z))) {
                    remove_node(grid, i);
                }
            }
        }
    }
}

static bool keep_from_drops(lattice *grid) {
    for (uint32_t i = 0; i < grid->nodes.count; i++) {
        const span *on = &grid->spans.items[i];
        if (grid->nodes.items[i].stands && is_on_brink(grid, i) &&
            !CADRE_APPEND(grid->host, grid->brinks,
                          (brink){on->contact_x, on->contact_y, on->contact_z})) {
            return false;
        }
    }
    for (uint32_t i = 0; i < grid->brinks.count; i++) {
        clear_brink(grid, &grid->brinks.items[i]);
    }
    return true;
}

// Between columns

/// Lists what can matter within a square of a node.
static void gather_near(lattice *grid, uint32_t index) {
    const nav_capsule *capsule = &grid->capsule;
    const node *at = &grid->nodes.items[index];
    double x = lattice_x(grid, at->x);
    double z = lattice_z(grid, at->z);
    double reach = capsule->radius + 1.1 * grid->spacing;
    double rise = (capsule->height + capsule->step + reach * capsule->gradient) / capsule->stretch;
    cadre_box box = cadre_box_around(
        cadre_vec3_of((float)x, lattice_feet(grid, &grid->spans.items[index]), (float)z),
        cadre_vec3_of((float)reach, (float)rise, (float)reach));
    grid->near_blockers.count = grid->near_brinks.count = 0;
    for (uint32_t i = 0; i < grid->blockers.count; i++) {
        if (cadre_box_overlaps(box, grid->blockers.items[i].box)) {
            grid->near_blockers.items[grid->near_blockers.count++] = i;
        }
    }
    for (uint32_t i = 0; i < grid->brinks.count; i++) {
        if (fabs(grid->brinks.items[i].x - x) < reach &&
            fabs(grid->brinks.items[i].z - z) < reach) {
            grid->near_brinks.items[grid->near_brinks.count++] = i;
        }
    }
}

/// Whether the agent can stand this many squares from a node, after gather_near.
static bool stands_beside(lattice *grid, uint32_t from, double squares_x, double squares_z,
                          float *feet) {
    double x = lattice_x(grid, grid->nodes.items[from].x + squares_x);
    double z = lattice_z(grid, grid->nodes.items[from].z + squares_z);
    uint32_t first = NO_SPAN;
    for (uint32_t i = 0; i < grid->near_blockers.count; i++) {
        column_add(&grid->spans, &first, &grid->capsule,
                   &grid->blockers.items[grid->near_blockers.items[i]], x, z);
    }
    // The column is only borrowed from the pool's spare room.
    grid->spans.count = grid->nodes.count;
    const span *spans = grid->spans.items;
    while (first != NO_SPAN && !can_step(grid, &spans[from], &spans[first])) {
        first = spans[first].above;
    }
    if (first == NO_SPAN || spans[first].footing == FOOTING_CLIFF) {
        return false;
    }
    for (uint32_t i = 0; i < grid->near_brinks.count; i++) {
        const brink *edge = &grid->brinks.items[grid->near_brinks.items[i]];
        if (is_near_brink(&grid->capsule, edge, &spans[first], x, z)) {
            return false;
        }
    }
    *feet = lattice_feet(grid, &spans[first]);
    return true;
}

step_end steps_end(lattice *grid, uint32_t from, uint32_t direction) {
    gather_near(grid, from);
    step_end end = {0, lattice_feet(grid, &grid->spans.items[from])};
    for (int32_t stride = SQUARE_UNITS / 2; stride > 0; stride /= 2) {
        double squares = (double)(end.units + stride) / SQUARE_UNITS;
        if (stands_beside(grid, from, squares * direction_x[direction],
                          squares * direction_z[direction], &end.feet)) {
            end.units += stride;
        }
    }
    end.units = end.units ? end.units : 1;
    return end;
}

static bool is_alone_in_square(const node *at, uint32_t corner) {
    return at->stands && at->steps[corner] == NO_SPAN && at->steps[turned(corner, 1)] == NO_SPAN &&
           at->diagonals[corner] == NO_SPAN;
}

/// A narrow way that runs at an angle may hold only nodes that touch at their corners.
static void link_diagonals(lattice *grid) {
    node *nodes = grid->nodes.items;
    for (uint32_t i = 0; i < grid->nodes.count; i++) {
        for (uint32_t corner = 0; corner < 2; corner++) {
            if (!is_alone_in_square(&nodes[i], corner) || !is_in_tile(&nodes[i])) {
                continue;
            }
            int32_t z = corner == 0 ? 1 : -1;
            uint32_t far = span_beside(grid, i, 1, z);
            if (far == NO_SPAN || !is_alone_in_square(&nodes[far], corner + 2)) {
                continue;
            }
            gather_near(grid, i);
            float feet;
            if (stands_beside(grid, i, 0.5, 0.5 * z, &feet)) {
                nodes[i].diagonals[corner] = far;
                nodes[far].diagonals[corner + 2] = i;
            }
        }
    }
}

/// Three steps round a square must be closed by a fourth, or no outline could be drawn there.
static void remove_spirals(lattice *grid) {
    const node *nodes = grid->nodes.items;
    for (uint32_t i = 0; i < grid->nodes.count; i++) {
        for (uint32_t corner = 0; corner < 4; corner++) {
            uint32_t at = i;
            for (uint32_t turn = 0; turn < 3 && at != NO_SPAN; turn++) {
                at = nodes[at].steps[turned(corner, turn)];
            }
            if (at != NO_SPAN && nodes[at].steps[turned(corner, 3)] != i) {
                remove_node(grid, i);
            }
        }
    }
}

// Islands

/// Queues the nodes of the tile that are linked to one.
static void flood(lattice *grid, uint32_t seed) {
    node *nodes = grid->nodes.items;
    uint32_t *queue = grid->queue.items;
    uint32_t count = 0;
    queue[count++] = seed;
    nodes[seed].flooded = true;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t way = 0; way < 8; way++) {
            uint32_t next =
                way < 4 ? nodes[queue[i]].steps[way] : nodes[queue[i]].diagonals[way - 4];
            if (next != NO_SPAN && !nodes[next].flooded && is_in_tile(&nodes[next])) {
                nodes[next].flooded = true;
                queue[count++] = next;
            }
        }
    }
    grid->queue.count = count;
}

/// No step passes through a surface, so one node tells whether the whole flood is inside a solid.
static bool flood_is_floor(lattice *grid, const triangle_list *list) {
    const span *spans = grid->spans.items;
    bool faces_up = false;
    bool may_go_on = false;
    uint32_t lowest = grid->queue.items[0];
    for (uint32_t i = 0; i < grid->queue.count; i++) {
        uint32_t index = grid->queue.items[i];
        const node *at = &grid->nodes.items[index];
        faces_up |= spans[index].faces_up;
        may_go_on |= at->x % TILE_SQUARES == 0 || at->z % TILE_SQUARES == 0;
        lowest = spans[index].high < spans[lowest].high ? index : lowest;
    }
    if (!faces_up || (!may_go_on && grid->queue.count < SMALLEST_ISLAND)) {
        return false;
    }
    cadre_vec3 ball = {(float)lattice_x(grid, grid->nodes.items[lowest].x),
                       (float)(spans[lowest].high / grid->capsule.stretch),
                       (float)lattice_z(grid, grid->nodes.items[lowest].z)};
    return !is_inside_solid(list, ball, &grid->crossings);
}

static void remove_false_floors(lattice *grid, const triangle_list *list) {
    for (uint32_t i = 0; i < grid->nodes.count; i++) {
        const node *seed = &grid->nodes.items[i];
        if (!seed->stands || seed->flooded || !is_in_tile(seed)) {
            continue;
        }
        flood(grid, i);
        if (!flood_is_floor(grid, list)) {
            for (uint32_t j = 0; j < grid->queue.count; j++) {
                remove_node(grid, grid->queue.items[j]);
            }
        }
    }
}

bool steps_find(lattice *grid, const triangle_list *list) {
    climb_risers(grid);
    link_nodes(grid);
    const cadre_host *host = grid->host;
    uint32_t blockers = grid->blockers.count;
    if (!keep_from_drops(grid) || !CADRE_RESERVE(host, grid->near_blockers, blockers) ||
        !CADRE_RESERVE(host, grid->near_brinks, grid->brinks.count) ||
        !CADRE_RESERVE(host, grid->spans, (uint64_t)grid->spans.count + blockers) ||
        !CADRE_RESERVE(host, grid->queue, grid->nodes.count) ||
        !CADRE_RESERVE(host, grid->crossings, list->count)) {
        return false;
    }
    remove_spirals(grid);
    link_diagonals(grid);
    remove_false_floors(grid, list);
    return true;
}
