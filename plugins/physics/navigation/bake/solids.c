// Counts the surfaces of solids that lie above a point.
#include "solids.h"

static double twice_area(cadre_vec3 a, cadre_vec3 b, double x, double z) {
    return ((double)a.z - z) * ((double)b.x - x) - ((double)a.x - x) * ((double)b.z - z);
}

/// False if the vertical line misses the triangle.
static bool cross(const cadre_triangle *t, double x, double z, solid_crossing *crossing) {
    double a = twice_area(t->b, t->c, x, z);
    double b = twice_area(t->c, t->a, x, z);
    double c = twice_area(t->a, t->b, x, z);
    if (!(a * b > 0 && a * c > 0)) {
        return false;
    }
    double height = ((double)t->a.y * a + (double)t->b.y * b + (double)t->c.y * c) / (a + b + c);
    // A sheet with a face on each side is entered before it is left.
    *crossing = a > 0 ? (solid_crossing){height + 0.01, 1} : (solid_crossing){height, -1};
    return true;
}

// Going up from inside, there comes a height at which more solids have been left than entered.
bool is_inside_solid(const triangle_list *list, cadre_vec3 point, solid_crossings *scratch) {
    // No float lies on this line, so it meets no edge that was drawn on a grid.
    double x = (double)point.x + 1.2345678901e-4;
    double z = (double)point.z + 0.7654321098e-4;
    solid_crossing *crossings = scratch->items;
    uint32_t count = 0;
    for (uint32_t k = 0; k < list->count; k++) {
        const cadre_static_triangle *t = &list->items[k];
        if (t->closed_above <= point.y && cross(&t->corners, x, z, &crossings[count]) &&
            crossings[count].height > (double)point.y) {
            count++;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        int exits = 0;
        for (uint32_t j = 0; j < count; j++) {
            exits += crossings[j].height <= crossings[i].height ? crossings[j].exits : 0;
        }
        if (exits > 0) {
            return true;
        }
    }
    return false;
}
