// The kernel's sorted tables: links by their follower's index, and counters by name.
//
// Keeping them sorted at every change would make many changes cost their square. So a new row goes
// at the end, where a map finds it, and a broken link stays with a null leader, until they settle.
#include "world_private.h"

#include <stdlib.h>

static int compare_followers(const void *left, const void *right) {
    return compare_numbers(((const entity_link *)left)->follower.index,
                           ((const entity_link *)right)->follower.index);
}

int compare_leaders(const void *left, const void *right) {
    int order = compare_numbers(((const entity_link *)left)->leader.index,
                                ((const entity_link *)right)->leader.index);
    return order ? order : compare_followers(left, right);
}

static int compare_counters(const void *left, const void *right) {
    return strcmp(left, right);
}

static comparison *order_of(own_table table) {
    return table == TABLE_COUNTERS ? compare_counters : compare_followers;
}

static uint64_t map_key(own_table table, const void *key) {
    return table == TABLE_COUNTERS ? cadre_name_of(key).hash + 1
                                   : (uint64_t)table << 32 | ((const cadre_entity *)key)->index;
}

void *sorted_find(const cadre_world *world, own_table table, const void *key) {
    const cadre_table *rows = &world->tables[table];
    uint32_t sorted = rows->count - world->added_count[table];
    uint32_t row = lower_bound(rows_of(world, table), sorted, rows->columns[0].layout->size, key,
                               order_of(table));
    if (row < sorted && order_of(table)(cadre_cell(rows, 0, row), key) == 0) {
        return cadre_cell(rows, 0, row);
    }
    uintptr_t added =
        sorted < rows->count ? map_get(&world->added_rows, map_key(table, key)).number : 0;
    return added ? cadre_cell(rows, 0, (uint32_t)added - 1) : NULL;
}

void *link_find(const cadre_world *world, own_table table, cadre_entity follower) {
    entity_link *link = world->tables[table].count ? sorted_find(world, table, &follower) : NULL;
    bool holds = link && cadre_entity_equal(link->follower, follower) && link->leader.generation;
    return holds ? link : NULL;
}

// The caller writes the key into the row.
void *sorted_add(cadre_world *world, own_table table, const void *key) {
    cadre_table *rows = &world->tables[table];
    if (!cadre_table_reserve(world, rows, rows->count + 1)) {
        return NULL;
    }
    map_entry entry = {map_key(table, key), .number = rows->count + 1};
    if (!map_set(world->host, &world->added_rows, entry)) {
        cadre_world_fail(world, "out of memory");
        return NULL;
    }
    world->added_count[table]++;
    return memset(cadre_cell(rows, 0, rows->count++), 0, rows->columns[0].layout->size);
}

static void drop_broken_links(cadre_world *world, cadre_table *links) {
    uint32_t kept = 0;
    for (uint32_t row = 0; row < links->count; row++) {
        const entity_link *link = cadre_cell(links, 0, row);
        if (slot_of(world, link->follower) && slot_of(world, link->leader)) {
            cadre_table_copy_row(links, kept++, row);
        }
    }
    links->count = kept;
}

static void index_children(cadre_world *world) {
    const cadre_table *links = &world->tables[TABLE_ATTACHMENTS];
    world->children.count = 0;
    for (uint32_t row = 0; row < links->count; row++) {
        (void)APPEND(world, world->children, *(const entity_link *)cadre_cell(links, 0, row));
    }
    if (world->children.count) {
        qsort(world->children.items, world->children.count, sizeof(entity_link), compare_leaders);
    }
}

void sorted_settle(cadre_world *world) {
    for (own_table table = TABLE_ATTACHMENTS; table <= TABLE_COUNTERS; table++) {
        cadre_table *rows = &world->tables[table];
        if (world->added_count[table]) {
            qsort(rows_of(world, table), rows->count, rows->columns[0].layout->size,
                  order_of(table));
            world->added_count[table] = 0;
        }
        if (world->links_changed && table != TABLE_COUNTERS) {
            drop_broken_links(world, rows);
        }
    }
    if (world->added_rows.count) {
        cadre_free(world->host, world->added_rows.entries);
        world->added_rows = (map){0};
    }
    if (world->links_changed) {
        world->links_changed = false;
        index_children(world);
    }
}

bool sorted_check(cadre_world *world, own_table table) {
    const cadre_table *rows = &world->tables[table];
    for (uint32_t row = 1; row < rows->count; row++) {
        if (order_of(table)(cadre_cell(rows, 0, row - 1), cadre_cell(rows, 0, row)) >= 0) {
            return cadre_world_fail(world, "%s[%u]: out of order", rows->name, row);
        }
    }
    return true;
}
