// Opens a navmesh's image: checks it, measures its polygons, and finds its regions.
#include "navmesh.h"

#include <stdlib.h>

_Static_assert(sizeof(nav_header) == 80 && sizeof(nav_polygon) == 92 && sizeof(nav_join) == 32,
               "these structs are a file format");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "navmesh files are little-endian");

uint64_t navmesh_image_size(const nav_header *header) {
    return sizeof *header + ((uint64_t)tile_count(header) + 1) * sizeof(uint32_t) +
           (uint64_t)header->polygon_count * sizeof(nav_polygon) +
           (uint64_t)header->join_count * sizeof(nav_join) +
           (uint64_t)header->triangle_count * sizeof(cadre_triangle);
}

void navmesh_adopt(navmesh *mesh, nav_header *image) {
    mesh->header = image;
    mesh->tile_starts = (uint32_t *)(image + 1);
    mesh->polygons = (nav_polygon *)(mesh->tile_starts + tile_count(image) + 1);
    mesh->joins = (nav_join *)(mesh->polygons + image->polygon_count);
    mesh->triangles = (cadre_triangle *)(mesh->joins + image->join_count);
}

static bool is_sane(cadre_vec3 point) {
    const float limit = 2 * NAVMESH_MAX_COORDINATE;
    return fabsf(point.x) <= limit && fabsf(point.y) <= limit && fabsf(point.z) <= limit;
}

static const char *fault_in_joins(const navmesh *mesh, const nav_polygon *polygon) {
    for (uint32_t i = 0; i < polygon->join_count; i++) {
        const nav_join *join = &mesh->joins[polygon->first_join + i];
        if (join->polygon >= mesh->header->polygon_count || join->edge >= polygon->corner_count ||
            join->far_edge >= mesh->polygons[join->polygon].corner_count) {
            return "a join leads nowhere";
        }
        if (!is_sane(join->portal.right) || !is_sane(join->portal.left)) {
            return "a join's position is out of range";
        }
    }
    return NULL;
}

/// Each polygon's joins and triangles must follow those of the one before.
static const char *fault_in_polygon(const navmesh *mesh, uint32_t index) {
    const nav_polygon *polygon = &mesh->polygons[index];
    const nav_polygon *before = index ? polygon - 1 : &(nav_polygon){0};
    if (polygon->corner_count < 3 || polygon->corner_count > CADRE_MAX_POLYGON_CORNERS) {
        return "it must have 3 to 6 corners";
    }
    if (polygon->first_join != before->first_join + before->join_count ||
        polygon->join_count > mesh->header->join_count - polygon->first_join ||
        polygon->first_triangle != before->first_triangle + before->triangle_count ||
        polygon->triangle_count > mesh->header->triangle_count - polygon->first_triangle) {
        return "its joins or triangles are out of place";
    }
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        if (!is_sane(polygon->corners[i])) {
            return "a corner is out of range";
        }
    }
    for (uint32_t i = 0; i < polygon->triangle_count; i++) {
        const cadre_triangle *triangle = &mesh->triangles[polygon->first_triangle + i];
        if (!is_sane(triangle->a) || !is_sane(triangle->b) || !is_sane(triangle->c)) {
            return "a triangle is out of range";
        }
    }
    return fault_in_joins(mesh, polygon);
}

static bool check(const navmesh *mesh, cadre_error *error) {
    const nav_header *header = mesh->header;
    if (!is_sane((cadre_vec3){header->x, 0, header->z})) {
        return cadre_fail(error, "the grid's corner is out of range");
    }
    uint32_t tiles = tile_count(header);
    for (uint32_t i = 0; i < tiles; i++) {
        if (mesh->tile_starts[i] > mesh->tile_starts[i + 1]) {
            return cadre_fail(error, "tile %u ends before it starts", i);
        }
    }
    if (mesh->tile_starts[0] != 0 || mesh->tile_starts[tiles] != header->polygon_count) {
        return cadre_fail(error, "the tiles do not hold all %u polygons", header->polygon_count);
    }
    for (uint32_t i = 0; i < header->polygon_count; i++) {
        const char *fault = fault_in_polygon(mesh, i);
        if (fault) {
            return cadre_fail(error, "polygon %u: %s", i, fault);
        }
    }
    return true;
}

static nav_facts measure(const navmesh *mesh, const nav_polygon *polygon, uint32_t tile) {
    nav_facts facts = {.box = cadre_box_empty(), .tile = tile};
    const cadre_vec3 *corners = polygon->corners;
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        facts.box = cadre_box_including(facts.box, corners[i]);
        facts.area += i < 2 ? 0 : fabsf(side_of(corners[0], corners[i - 1], corners[i])) / 2;
    }
    for (uint32_t i = 0; i < polygon->triangle_count; i++) {
        const cadre_triangle *t = &mesh->triangles[polygon->first_triangle + i];
        facts.box.min.y = cadre_min(facts.box.min.y, cadre_min(t->a.y, cadre_min(t->b.y, t->c.y)));
        facts.box.max.y = cadre_max(facts.box.max.y, cadre_max(t->a.y, cadre_max(t->b.y, t->c.y)));
    }
    return facts;
}

typedef struct flooded {
    cadre_region region;
    uint32_t number; ///< In the order of finding.
} flooded;

static flooded flood(navmesh *mesh, uint32_t seed, uint32_t number, uint32_t *queue) {
    flooded found = {{0, cadre_box_empty()}, number};
    uint32_t count = 0;
    queue[count++] = seed;
    mesh->facts[seed].region = number;
    for (uint32_t i = 0; i < count; i++) {
        const nav_polygon *polygon = &mesh->polygons[queue[i]];
        found.region.area += mesh->facts[queue[i]].area;
        found.region.bounds = cadre_box_union(found.region.bounds, mesh->facts[queue[i]].box);
        for (uint32_t j = 0; j < polygon->join_count; j++) {
            uint32_t next = mesh->joins[polygon->first_join + j].polygon;
            if (!mesh->facts[next].region) {
                mesh->facts[next].region = number;
                queue[count++] = next;
            }
        }
    }
    return found;
}

static int largest_first(const void *left, const void *right) {
    const flooded *a = left;
    const flooded *b = right;
    int areas = (a->region.area < b->region.area) - (a->region.area > b->region.area);
    return areas ? areas : (a->number > b->number) - (a->number < b->number);
}

static bool find_regions(const cadre_host *host, navmesh *mesh) {
    uint32_t polygons = mesh->header->polygon_count;
    uint32_t *scratch = cadre_allocate(host, polygons, sizeof *scratch);
    flooded *found = cadre_allocate(host, polygons, sizeof *found);
    if (scratch && found) {
        for (uint32_t i = 0; i < polygons; i++) {
            if (!mesh->facts[i].region) {
                found[mesh->region_count] = flood(mesh, i, mesh->region_count + 1, scratch);
                mesh->region_count++;
            }
        }
        qsort(found, mesh->region_count, sizeof *found, largest_first);
        mesh->regions = cadre_allocate(host, mesh->region_count, sizeof *mesh->regions);
    }
    if (scratch && found && mesh->regions) {
        for (uint32_t i = 0; i < mesh->region_count; i++) {
            mesh->regions[i] = found[i].region;
            scratch[found[i].number - 1] = i + 1;
        }
        for (uint32_t i = 0; i < polygons; i++) {
            mesh->facts[i].region = scratch[mesh->facts[i].region - 1];
        }
    }
    cadre_free(host, scratch);
    cadre_free(host, found);
    return mesh->regions != NULL;
}

bool navmesh_open(const cadre_host *host, navmesh *mesh, cadre_error *error) {
    if (!check(mesh, error)) {
        return false;
    }
    mesh->facts = cadre_allocate(host, mesh->header->polygon_count, sizeof *mesh->facts);
    mesh->tile_boxes = cadre_allocate(host, tile_count(mesh->header), sizeof *mesh->tile_boxes);
    if (!mesh->facts || !mesh->tile_boxes) {
        return cadre_fail(error, "out of memory");
    }
    for (uint32_t tile = 0; tile < tile_count(mesh->header); tile++) {
        mesh->tile_boxes[tile] = cadre_box_empty();
        for (uint32_t i = mesh->tile_starts[tile]; i < mesh->tile_starts[tile + 1]; i++) {
            mesh->facts[i] = measure(mesh, &mesh->polygons[i], tile);
            mesh->tile_boxes[tile] = cadre_box_union(mesh->tile_boxes[tile], mesh->facts[i].box);
        }
    }
    return find_regions(host, mesh) || cadre_fail(error, "out of memory");
}

void navmesh_free(const cadre_host *host, navmesh *mesh) {
    cadre_free(host, mesh->header);
    cadre_free(host, mesh->facts);
    cadre_free(host, mesh->tile_boxes);
    cadre_free(host, mesh->regions);
    *mesh = (navmesh){0};
}
