// Drops a capsule onto a triangle, and merges the ranges of height that a column loses.
#include "column.h"

/// The character mover stops a millimetre short of everything.
#define CLEARANCE 0.002

/// Settles which of several triangles with one edge in common describes the contact.
#define PREFERENCE 1e-5

/// An edge that is shorter than this from above is upright, and the other two cover its ends.
#define UPRIGHT 1e-7

nav_capsule capsule_of(const nav_agent *agent, double spacing) {
    double radius = fmax((double)agent->radius, spacing);
    double stretch = fmax(2 * radius / (double)agent->height, 1);
    double gradient = (double)cadre_tan(agent->max_slope) * stretch + 1e-4;
    return (nav_capsule){.stretch = stretch,
                         .radius = radius + CLEARANCE,
                         .height = (double)agent->height * stretch + 2 * CLEARANCE,
                         .step = ((double)agent->step_height + CLEARANCE) * stretch,
                         .gradient = gradient,
                         .face_cosine = 1 / sqrt(1 + gradient * gradient),
                         .edge_cosine = (double)cadre_cos(agent->max_slope)};
}

static void set_normal(blocker *made) {
    const blocker_edge *e = made->edges;
    double x = (e[1].y - e[0].y) * (e[2].z - e[0].z) - (e[1].z - e[0].z) * (e[2].y - e[0].y);
    double y = (e[1].z - e[0].z) * (e[2].x - e[0].x) - (e[1].x - e[0].x) * (e[2].z - e[0].z);
    double z = (e[1].x - e[0].x) * (e[2].y - e[0].y) - (e[1].y - e[0].y) * (e[2].x - e[0].x);
    double length = sqrt(x * x + y * y + z * z);
    made->is_wall = !(fabs(y) > 1e-6 * length);
    made->faces_up = y > 0.02 * length;
    double scale = made->is_wall ? 0 : (y < 0 ? -1 : 1) / length;
    made->normal_x = x * scale;
    made->normal_y = y * scale;
    made->normal_z = z * scale;
    // Anticlockwise from above, so that the inside is on the left of every edge.
    if (y < 0) {
        blocker_edge second = made->edges[1];
        made->edges[1] = made->edges[2];
        made->edges[2] = second;
    }
}

static void measure_edge(const nav_capsule *capsule, blocker *made, int index) {
    blocker_edge *edge = &made->edges[index];
    blocker_edge *next = &made->edges[(index + 1) % 3];
    const blocker_edge *far = &made->edges[(index + 2) % 3];
    double x = next->x - edge->x;
    double y = next->y - edge->y;
    double z = next->z - edge->z;
    edge->length = sqrt(x * x + z * z);
    bool steep = fabs(y) > capsule->gradient * edge->length;
    edge->starts_on_cliff |= steep && y > 0;
    next->starts_on_cliff |= steep && y < 0;
    if (edge->length < UPRIGHT) {
        return;
    }
    edge->along_x = x / edge->length;
    edge->along_z = z / edge->length;
    edge->gradient = y / edge->length;
    double squared = x * x + y * y + z * z;
    edge->sine = y / sqrt(squared);
    edge->lean =
        capsule->radius * (made->normal_z * edge->along_x - made->normal_x * edge->along_z);
    double share =
        ((far->x - edge->x) * x + (far->y - edge->y) * y + (far->z - edge->z) * z) / squared;
    bool face_rises = far->y > edge->y + share * y;
    edge->is_cliff = steep || (face_rises && made->normal_y < capsule->face_cosine);
}

blocker blocker_of(const nav_capsule *capsule, const cadre_triangle *triangle) {
    blocker made = {.box = cadre_box_empty()};
    const cadre_vec3 corners[] = {triangle->a, triangle->b, triangle->c};
    for (int i = 0; i < 3; i++) {
        made.box = cadre_box_including(made.box, corners[i]);
        made.edges[i].x = (double)corners[i].x;
        made.edges[i].y = (double)corners[i].y * capsule->stretch;
        made.edges[i].z = (double)corners[i].z;
    }
    double bottom = (double)made.box.min.y * capsule->stretch;
    made.top = (double)made.box.max.y * capsule->stretch;
    made.lowest = bottom - (capsule->height - capsule->radius) + PREFERENCE / 2;
    made.highest = made.top + capsule->radius + PREFERENCE / 2;
    set_normal(&made);
    for (int i = 0; i < 3; i++) {
        measure_edge(capsule, &made, i);
    }
    return made;
}

static double left_of(const blocker_edge *edge, double x, double z) {
    return (x - edge->x) * edge->along_z - (z - edge->z) * edge->along_x;
}

static double within(double value, double most) {
    return value < 0 ? 0 : value > most ? most : value;
}

/// The ball cuts the upright plane through the edge in a circle, which rests on the edge's line
/// or else on one of its ends.
static void meet_edge(const nav_capsule *capsule, const blocker *thing, int index, double x,
                      double z, span *found) {
    const blocker_edge *edge = &thing->edges[index];
    double aside = left_of(edge, x, z);
    double circle_squared = capsule->radius * capsule->radius - aside * aside;
    if (circle_squared <= 0 || edge->length < UPRIGHT) {
        return;
    }
    double along = (x - edge->x) * edge->along_x + (z - edge->z) * edge->along_z;
    double shift = sqrt(circle_squared) * edge->sine;
    double under = within(along - shift, edge->length);
    double over = within(along + shift, edge->length);
    double depth_squared = circle_squared - (under - along) * (under - along);
    double rise_squared = circle_squared - (over - along) * (over - along);
    if (depth_squared <= 0 || rise_squared <= 0) {
        return;
    }
    double low = edge->y + under * edge->gradient - sqrt(depth_squared);
    found->low = low < found->low ? low : found->low;
    double rise = sqrt(rise_squared);
    double contact = edge->y + over * edge->gradient;
    if (contact + rise <= found->high) {
        return;
    }
    bool on_cliff = edge->is_cliff;
    if (over == 0 || over == edge->length) {
        on_cliff = thing->edges[over == 0 ? index : (index + 1) % 3].starts_on_cliff;
    }
    found->high = contact + rise;
    found->contact_x = edge->x + over * edge->along_x;
    found->contact_y = contact;
    found->contact_z = edge->z + over * edge->along_z;
    found->footing = on_cliff ? FOOTING_CLIFF : FOOTING_LEDGE;
    if (rise >= capsule->edge_cosine * capsule->radius) {
        found->footing = FOOTING_GROUND;
    }
}

/// True if the face decides both ends of the span, so that no edge can.
static bool meet_face(const nav_capsule *capsule, const blocker *thing, double x, double z,
                      span *found) {
    bool centre_over = true;
    bool rests_on = true;
    bool hangs_under = true;
    for (const blocker_edge *edge = thing->edges; edge < thing->edges + 3; edge++) {
        double inside = left_of(edge, x, z);
        centre_over &= inside >= 0;
        rests_on &= inside + edge->lean >= 0;
        hangs_under &= inside - edge->lean >= 0;
    }
    const blocker_edge *corner = thing->edges;
    double secant = 1 / thing->normal_y;
    double plane = corner->y -
                   ((x - corner->x) * thing->normal_x + (z - corner->z) * thing->normal_z) * secant;
    if (centre_over) {
        found->floor = plane;
    }
    if (hangs_under) {
        found->low = plane - capsule->radius * secant;
    }
    if (rests_on) {
        found->high = plane + capsule->radius * secant;
        found->contact_x = x - capsule->radius * thing->normal_x;
        found->contact_y = found->high - capsule->radius * thing->normal_y;
        found->contact_z = z - capsule->radius * thing->normal_z;
        found->footing = thing->normal_y >= capsule->face_cosine ? FOOTING_GROUND : FOOTING_CLIFF;
    }
    return rests_on && hangs_under;
}

/// Takes the place of the spans that it overlaps.
static void insert(span_pool *pool, uint32_t *link, span added) {
    while (*link != NO_SPAN && pool->items[*link].high < added.low) {
        link = &pool->items[*link].above;
    }
    uint32_t place = NO_SPAN;
    uint32_t next = *link;
    while (next != NO_SPAN && pool->items[next].low <= added.high) {
        const span *old = &pool->items[next];
        double low = old->low < added.low ? old->low : added.low;
        double floor = old->floor > added.floor ? old->floor : added.floor;
        if (old->high >= added.high) {
            added = *old;
        }
        added.low = low;
        added.floor = floor;
        place = next;
        next = old->above;
    }
    added.above = next;
    *link = place == NO_SPAN ? pool->count++ : place;
    pool->items[*link] = added;
}

/// Whether the column has already lost all that a blocker could take, as it has where the blocker
/// is the side of a slab whose top and bottom are known.
static bool adds_nothing(const span_pool *pool, uint32_t first, const blocker *thing) {
    while (first != NO_SPAN && pool->items[first].high < thing->highest) {
        first = pool->items[first].above;
    }
    if (first == NO_SPAN) {
        return false;
    }
    const span *old = &pool->items[first];
    return old->low <= thing->lowest && (thing->is_wall || old->floor >= thing->top);
}

void column_add(span_pool *pool, uint32_t *first, const nav_capsule *capsule, const blocker *thing,
                double x, double z) {
    if (adds_nothing(pool, *first, thing)) {
        return;
    }
    const double none = (double)INFINITY;
    span found = {.low = none, .high = -none, .floor = -none, .faces_up = thing->faces_up};
    if (thing->is_wall || !meet_face(capsule, thing, x, z, &found)) {
        for (int i = 0; i < 3; i++) {
            meet_edge(capsule, thing, i, x, z, &found);
        }
    }
    if (found.low < found.high) {
        found.low -= capsule->height - 2 * capsule->radius;
        found.high += PREFERENCE * (found.faces_up + 2 * (found.footing == FOOTING_CLIFF));
        insert(pool, first, found);
    }
}
