// Simplifies a surface. A vertex is removed, and the hole filled afresh, wherever the outline and
// the heights stay near the truth. Then rounded corners are squared, and thin triangles flipped.
#include "surface.h"

#define MAX_RING 32

/// In units: how far the outline may stray into a wall's margin, and away from it.
#define MOST_GAINED 2
#define MOST_LOST SQUARE_UNITS

/// No change squeezes a way to less than this many units.
#define NARROWEST 3

/// The vertices around one, anticlockwise. On the outline they run from the next to the one before.
typedef struct vertex_ring {
    uint32_t count;
    bool open;
    uint32_t vertices[MAX_RING];
    uint32_t beyond[MAX_RING];    ///< The twin of the edge from each to the next.
    uint32_t triangles[MAX_RING]; ///< The first edge of each.
    uint8_t ears[MAX_RING][3];    ///< The new triangles, as places in the ring.
} vertex_ring;

typedef struct simplifier {
    surface *floor;
    const lattice *grid;
    surface_vertex *vertices;
    uint32_t sweep;
    int32_t tolerance; ///< Of the outline, in units.
} simplifier;

/// False if there are too many.
static bool gather_ring(const simplifier *s, uint32_t centre, vertex_ring *ring) {
    const surface_edge *edges = s->floor->edges.items;
    uint32_t first = s->vertices[centre].edge;
    ring->open = s->vertices[centre].traced_next != NO_VERTEX;
    while (ring->open && edges[first].twin != NO_EDGE) {
        first = edge_after(edges[first].twin);
    }
    ring->count = 0;
    for (uint32_t edge = first; ring->count + 2 <= MAX_RING;) {
        ring->vertices[ring->count] = edges[edge_after(edge)].from;
        ring->beyond[ring->count] = edges[edge_after(edge)].twin;
        ring->triangles[ring->count++] = edge - edge % 3;
        uint32_t next = edges[edge_before(edge)].twin;
        if (next == NO_EDGE) {
            ring->vertices[ring->count] = edges[edge_before(edge)].from;
            ring->beyond[ring->count++] = NO_EDGE;
        }
        if (next == NO_EDGE || next == first) {
            return true;
        }
        edge = next;
    }
    return false;
}

static surface_point ring_point(const simplifier *s, const vertex_ring *ring, uint32_t place) {
    return s->vertices[ring->vertices[place]].at;
}

static bool is_left_by(surface_point a, surface_point b, surface_point c, int32_t units) {
    int64_t turn = turn_of(a, b, c);
    return turn > 0 && turn * turn >= (int64_t)units * units * units_squared(a, b);
}

// Heights

static float height_in_plane(const surface_vertex *const corners[3], surface_point at) {
    surface_point a = corners[0]->at;
    surface_point b = corners[1]->at;
    surface_point c = corners[2]->at;
    return corners[0]->y + ((corners[1]->y - corners[0]->y) * (float)turn_of(c, a, at) +
                            (corners[2]->y - corners[0]->y) * (float)turn_of(a, b, at)) /
                               (float)turn_of(a, b, c);
}

/// A floor that is half the agent's height away is another storey.
static bool misses_floor(const lattice *grid, int32_t x, int32_t z, float y) {
    float height = (float)(grid->capsule.height / grid->capsule.stretch);
    for (uint32_t i = *lattice_column(grid, x, z); i != NO_SPAN; i = span_above(grid, i)) {
        float error = fabsf(lattice_feet(grid, &grid->spans.items[i]) - y);
        if (grid->nodes.items[i].stands && error < height / 2) {
            return error > height / 8;
        }
    }
    return false;
}

static bool follows_floor(const simplifier *s, uint32_t a, uint32_t b, uint32_t c) {
    const surface_vertex *const corners[] = {&s->vertices[a], &s->vertices[b], &s->vertices[c]};
    surface_point low = {TILE_UNITS, TILE_UNITS};
    surface_point high = {0, 0};
    for (int i = 0; i < 3; i++) {
        surface_point at = corners[i]->at;
        low = (surface_point){at.x < low.x ? at.x : low.x, at.z < low.z ? at.z : low.z};
        high = (surface_point){at.x > high.x ? at.x : high.x, at.z > high.z ? at.z : high.z};
    }
    // Every other column is enough, since the round foot smooths the floor over several.
    for (int32_t z = low.z / SQUARE_UNITS / 2 * 2; z <= high.z / SQUARE_UNITS; z += 2) {
        for (int32_t x = low.x / SQUARE_UNITS / 2 * 2; x <= high.x / SQUARE_UNITS; x += 2) {
            surface_point at = {x * SQUARE_UNITS, z * SQUARE_UNITS};
            bool inside = turn_of(corners[0]->at, corners[1]->at, at) >= 0 &&
                          turn_of(corners[1]->at, corners[2]->at, at) >= 0 &&
                          turn_of(corners[2]->at, corners[0]->at, at) >= 0;
            if (inside && misses_floor(s->grid, x, z, height_in_plane(corners, at))) {
                return false;
            }
        }
    }
    return true;
}

/// Most rings lie in one plane, and then no new triangle needs to be measured.
static bool ears_follow_floor(const simplifier *s, uint32_t centre, const vertex_ring *ring) {
    const uint32_t *vertices = ring->vertices;
    const surface_vertex *const plane[] = {&s->vertices[centre], &s->vertices[vertices[0]],
                                           &s->vertices[vertices[1]]};
    bool flat = true;
    for (uint32_t i = 2; i < ring->count && flat; i++) {
        const surface_vertex *other = &s->vertices[vertices[i]];
        flat = fabsf(height_in_plane(plane, other->at) - other->y) < 1e-3f;
    }
    for (uint32_t i = 0; i + 2 < ring->count && !flat; i++) {
        const uint8_t *ear = ring->ears[i];
        if (!follows_floor(s, vertices[ear[0]], vertices[ear[1]], vertices[ear[2]])) {
            return false;
        }
    }
    return true;
}

// Removing a vertex

static bool is_ear(const surface_point *points, uint32_t count, uint32_t a, uint32_t b,
                   uint32_t c) {
    for (uint32_t i = 0; i < count; i++) {
        if (i != a && i != b && i != c && turn_of(points[c], points[a], points[i]) >= 0 &&
            turn_of(points[a], points[b], points[i]) >= 0 &&
            turn_of(points[b], points[c], points[i]) >= 0) {
            return false;
        }
    }
    return true;
}

/// Cuts the ring into triangles, by the shortest diagonal first.
static bool choose_ears(const simplifier *s, vertex_ring *ring) {
    surface_point points[MAX_RING];
    uint8_t next[MAX_RING] = {0};
    for (uint32_t i = 0; i < ring->count; i++) {
        points[i] = ring_point(s, ring, i);
        next[i] = (uint8_t)(i + 1 < ring->count ? i + 1 : 0);
    }
    uint8_t a = 0;
    for (uint32_t left = ring->count; left > 2; left--) {
        uint8_t *ear = ring->ears[ring->count - left];
        int32_t shortest = INT32_MAX;
        for (uint32_t i = 0; i < left; i++, a = next[a]) {
            uint8_t b = next[a];
            uint8_t c = next[b];
            int32_t length = units_squared(points[a], points[c]);
            if (length < shortest && turn_of(points[a], points[b], points[c]) > 0 &&
                is_ear(points, ring->count, a, b, c)) {
                shortest = length;
                memcpy(ear, (uint8_t[]){a, b, c}, 3);
            }
        }
        if (shortest == INT32_MAX) {
            return false;
        }
        a = ear[0];
        next[a] = ear[2];
    }
    return true;
}

static void set_triangle(surface *floor, uint32_t first, const uint32_t vertices[3],
                         const uint32_t twins[3]) {
    for (uint32_t i = 0; i < 3; i++) {
        floor->edges.items[first + i].from = vertices[i];
        floor->vertices.items[vertices[i]].edge = first + i;
        pair_edges(floor, first + i, twins[i]);
    }
}

static void fill_ring(const simplifier *s, uint32_t centre, vertex_ring *ring) {
    surface *floor = s->floor;
    const uint32_t *vertices = ring->vertices;
    for (uint32_t i = 0; i < ring->count - ring->open; i++) {
        for (uint32_t j = 0; j < 3; j++) {
            floor->edges.items[ring->triangles[i] + j] = (surface_edge){NO_VERTEX, NO_EDGE};
        }
    }
    for (uint32_t i = 0; i + 2 < ring->count; i++) {
        const uint8_t *ear = ring->ears[i];
        uint32_t closing = i + 3 == ring->count ? ring->beyond[ear[2]] : NO_EDGE;
        set_triangle(floor, ring->triangles[i],
                     (uint32_t[]){vertices[ear[0]], vertices[ear[1]], vertices[ear[2]]},
                     (uint32_t[]){ring->beyond[ear[0]], ring->beyond[ear[1]], closing});
        ring->beyond[ear[0]] = ring->triangles[i] + 2;
    }
    if (ring->count == 2) {
        pair_edges(floor, ring->beyond[0], NO_EDGE);
        s->vertices[vertices[0]].edge = edge_after(ring->beyond[0]);
        s->vertices[vertices[1]].edge = ring->beyond[0];
    }
    s->vertices[centre].edge = NO_EDGE;
    for (uint32_t i = 0; i < ring->count; i++) {
        s->vertices[vertices[i]].changed_in = s->sweep;
    }
}

static uint32_t next_on_outline(const simplifier *s, uint32_t vertex) {
    do {
        vertex = s->vertices[vertex].traced_next;
    } while (s->vertices[vertex].edge == NO_EDGE);
    return vertex;
}

/// Whether the outline keeps its shape and its place on the tile's border without this vertex.
static bool outline_can_spare(const simplifier *s, uint32_t centre, const vertex_ring *ring) {
    surface_point at = s->vertices[centre].at;
    surface_point from = ring_point(s, ring, ring->count - 1);
    surface_point to = ring_point(s, ring, 0);
    if ((borders_at(at) & ~(borders_at(from) & borders_at(to))) ||
        next_on_outline(s, ring->vertices[0]) == ring->vertices[ring->count - 1]) {
        return false;
    }
    for (uint32_t i = 1; i + 1 < ring->count && turn_of(from, at, to) > 0; i++) {
        if (!is_left_by(from, to, ring_point(s, ring, i), NARROWEST)) {
            return false;
        }
    }
    return true;
}

static bool stays_near_outline(const simplifier *s, uint32_t first, uint32_t last) {
    surface_point from = s->vertices[first].at;
    surface_point to = s->vertices[last].at;
    int32_t gained = s->tolerance < MOST_GAINED ? s->tolerance : MOST_GAINED;
    int32_t length_squared = units_squared(from, to);
    for (uint32_t i = s->vertices[first].traced_next; i != last; i = s->vertices[i].traced_next) {
        surface_point traced = s->vertices[i].traced;
        int32_t to_first = units_squared(traced, from);
        int32_t to_last = units_squared(traced, to);
        int32_t nearer = to_first < to_last ? to_first : to_last;
        bool past_an_end = to_first + to_last - 2 * nearer > length_squared;
        if (is_left_by(from, to, traced, gained) || is_left_by(to, from, traced, s->tolerance) ||
            (past_an_end && nearer > s->tolerance * s->tolerance)) {
            return false;
        }
    }
    return true;
}

static bool try_removing(const simplifier *s, uint32_t centre, bool measure_outline) {
    vertex_ring ring;
    if (!gather_ring(s, centre, &ring) || ring.count < 2 ||
        (ring.open && !outline_can_spare(s, centre, &ring))) {
        return false;
    }
    if (ring.open && measure_outline &&
        !stays_near_outline(s, ring.vertices[ring.count - 1], ring.vertices[0])) {
        return false;
    }
    if (!choose_ears(s, &ring) || !ears_follow_floor(s, centre, &ring)) {
        return false;
    }
    fill_ring(s, centre, &ring);
    return true;
}

/// A sweep spares the neighbours of what it removes, so rings stay small. After the first, it tries
/// only those that the sweep before has changed.
static void remove_vertices(simplifier *s) {
    uint32_t *left = s->floor->scratch.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->floor->vertices.count; i++) {
        if (s->vertices[i].edge != NO_EDGE) {
            s->vertices[i].changed_in = s->sweep;
            left[count++] = i;
        }
    }
    for (uint32_t before = UINT32_MAX; count < before;) {
        before = count;
        count = 0;
        s->sweep++;
        for (uint32_t i = 0; i < before; i++) {
            bool due = s->vertices[left[i]].changed_in == s->sweep - 1;
            if (!due || !try_removing(s, left[i], true)) {
                left[count++] = left[i];
            }
        }
    }
}

// Squaring corners

/// False if that would squeeze or turn over a triangle, or leave the floor.
static bool try_moving(const simplifier *s, uint32_t centre, const vertex_ring *ring,
                       surface_point to) {
    surface_point from = s->vertices[centre].at;
    s->vertices[centre].at = to;
    for (uint32_t i = 0; i + 1 < ring->count; i++) {
        if (!is_left_by(ring_point(s, ring, i), ring_point(s, ring, i + 1), to, NARROWEST) ||
            !follows_floor(s, centre, ring->vertices[i], ring->vertices[i + 1])) {
            s->vertices[centre].at = from;
            return false;
        }
    }
    return true;
}

static bool is_near_outline(const simplifier *s, uint32_t first, uint32_t last, surface_point at) {
    // A square corner stands out from a round one by 0.41 of the radius.
    double most = 0.5 * s->grid->capsule.radius / s->grid->spacing * SQUARE_UNITS;
    for (uint32_t i = first; i != last; i = s->vertices[i].traced_next) {
        if (units_squared(s->vertices[i].traced, at) <= most * most) {
            return true;
        }
    }
    return false;
}

/// The outline goes round a wall's corner in an arc. Two of its vertices become one where the edges
/// on either side of them meet, which only gives up floor.
static bool try_squaring(const simplifier *s, uint32_t first) {
    vertex_ring ring;
    if (!gather_ring(s, first, &ring)) {
        return false;
    }
    uint32_t second = ring.vertices[0];
    uint32_t last = next_on_outline(s, second);
    surface_point before = ring_point(s, &ring, ring.count - 1);
    surface_point a = s->vertices[first].at;
    surface_point b = s->vertices[second].at;
    surface_point after = s->vertices[last].at;
    int32_t closing = turn_of(b, after, a) - turn_of(b, after, before);
    if (borders_at(a) || borders_at(b) || turn_of(before, a, b) >= 0 || turn_of(a, b, after) >= 0 ||
        closing <= 0) {
        return false;
    }
    double share = -turn_of(b, after, a) / (double)closing;
    double x = floor(a.x + (a.x - before.x) * share + 0.5);
    double z = floor(a.z + (a.z - before.z) * share + 0.5);
    if (!(x > 0 && z > 0 && x < TILE_UNITS && z < TILE_UNITS)) {
        return false;
    }
    surface_point corner = {(int32_t)x, (int32_t)z};
    if (!is_near_outline(s, ring.vertices[ring.count - 1], last, corner) ||
        !try_moving(s, first, &ring, corner)) {
        return false;
    }
    if (try_removing(s, second, false)) {
        return true;
    }
    s->vertices[first].at = a;
    return false;
}

static void square_corners(const simplifier *s) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < s->floor->vertices.count; i++) {
            if (s->vertices[i].edge != NO_EDGE && s->vertices[i].traced_next != NO_VERTEX) {
                changed |= try_squaring(s, i);
            }
        }
    }
}

// Flipping edges

static bool is_in_circle(surface_point a, surface_point b, surface_point c, surface_point point) {
    return (int64_t)units_squared(a, point) * turn_of(b, c, point) +
               (int64_t)units_squared(b, point) * turn_of(c, a, point) +
               (int64_t)units_squared(c, point) * turn_of(a, b, point) >
           0;
}

/// Towards the Delaunay triangulation, so it comes to an end.
static bool try_flipping(const simplifier *s, uint32_t edge) {
    const surface_edge *edges = s->floor->edges.items;
    uint32_t twin = edges[edge].twin;
    surface_edge bc = edges[edge_after(edge)];
    surface_edge ca = edges[edge_before(edge)];
    surface_edge ad = edges[edge_after(twin)];
    surface_edge db = edges[edge_before(twin)];
    const surface_vertex *v = s->vertices;
    if (!is_in_circle(v[ad.from].at, v[bc.from].at, v[ca.from].at, v[db.from].at) ||
        !follows_floor(s, ca.from, ad.from, db.from) ||
        !follows_floor(s, db.from, bc.from, ca.from)) {
        return false;
    }
    uint32_t first = edge - edge % 3;
    set_triangle(s->floor, first, (uint32_t[]){ca.from, ad.from, db.from},
                 (uint32_t[]){ca.twin, ad.twin, NO_EDGE});
    set_triangle(s->floor, twin - twin % 3, (uint32_t[]){db.from, bc.from, ca.from},
                 (uint32_t[]){db.twin, bc.twin, first + 2});
    return true;
}

static void flip_edges(const simplifier *s) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t edge = 0; edge < s->floor->edges.count; edge++) {
            uint32_t twin = s->floor->edges.items[edge].twin;
            changed |= twin != NO_EDGE && edge < twin && try_flipping(s, edge);
        }
    }
}

void surface_simplify(surface *floor, const lattice *grid) {
    simplifier s = {.floor = floor, .grid = grid, .vertices = floor->vertices.items};
    // The smallest errors go first, so that true corners are the last to be left.
    for (s.tolerance = 2; s.tolerance <= MOST_LOST; s.tolerance *= 2) {
        remove_vertices(&s);
    }
    flip_edges(&s);
    square_corners(&s);
    flip_edges(&s);
}
