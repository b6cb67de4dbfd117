// Compares the link entities with what is known of them, so that only a change costs a search.
#include "links.h"

#include <stdlib.h>

/// How far an end may be from the mesh, which keeps away from the edges where links begin.
#define REACH 1.5f

bool links_find(link_set *set, const cadre_host *host, const cadre_tick *tick) {
    cadre_query query = {.type = cadre_name_of(CADRE_LINK_TYPE)};
    cadre_entity first;
    set->entities.count = 0;
    if (!cadre_search(tick, query, &first, 1)) {
        set->links.count = set->ends.count = 0;
        return true;
    }
    do {
        if (!CADRE_RESERVE(host, set->entities, (uint64_t)set->entities.count + 1)) {
            return false;
        }
        set->entities.count =
            cadre_search(tick, query, set->entities.items, set->entities.capacity);
    } while (set->entities.count == set->entities.capacity);
    return true;
}

/// True if its ends may have moved.
static bool renew(nav_link *link, const cadre_tick *tick, cadre_entity entity, const navmesh *mesh,
                  bool is_known) {
    cadre_transform at = cadre_locate(tick, entity);
    link->entity = entity;
    link->settings = (cadre_link){0};
    cadre_read(tick, entity, &cadre_link_layout, &link->settings);
    cadre_vec3 span = cadre_rotate(at.rotation, cadre_mul(link->settings.to, at.scale));
    const cadre_vec3 ends[2] = {at.position, cadre_add(at.position, span)};
    if (is_known && memcmp(ends, link->ends, sizeof ends) == 0) {
        return false;
    }
    memcpy(link->ends, ends, sizeof ends);
    float reach = REACH + 2 * mesh->header->agent.radius;
    link->on_mesh = navmesh_nearest(mesh, ends[0], reach, 0, &link->spots[0]) &&
                    navmesh_nearest(mesh, ends[1], reach, 0, &link->spots[1]);
    return true;
}

static int compare_ends(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

bool links_place(link_set *set, const cadre_host *host, const cadre_tick *tick, const navmesh *mesh,
                 uint64_t mesh_version) {
    uint32_t count = set->entities.count;
    if (!CADRE_RESERVE(host, set->links, count) ||
        !CADRE_RESERVE(host, set->ends, 2 * (uint64_t)count)) {
        set->links.count = set->ends.count = 0;
        return false;
    }
    uint32_t known = set->mesh_version == mesh_version ? set->links.count : 0;
    bool changed = known != count;
    for (uint32_t i = 0; i < count; i++) {
        changed |= renew(&set->links.items[i], tick, set->entities.items[i], mesh, i < known);
    }
    set->links.count = count;
    set->mesh_version = mesh_version;
    if (!changed) {
        return true;
    }
    set->ends.count = 0;
    for (uint32_t end = 0; end < 2 * count; end++) {
        const nav_link *link = &set->links.items[end / 2];
        if (link->on_mesh) {
            set->ends.items[set->ends.count++] = (uint64_t)link->spots[end % 2].polygon << 32 | end;
        }
    }
    qsort(set->ends.items, set->ends.count, sizeof *set->ends.items, compare_ends);
    return true;
}

uint32_t links_first_end(const link_set *set, uint32_t polygon) {
    uint32_t low = 0;
    for (uint32_t high = set->ends.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (set->ends.items[middle] >> 32 < polygon) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void links_free(link_set *set, const cadre_host *host) {
    cadre_free(host, set->entities.items);
    cadre_free(host, set->links.items);
    cadre_free(host, set->ends.items);
}
