// Links from a follower to its leader: attachments, and riders whose update was taken over. Both
// tables are sorted by the follower's index, and neither ever holds a cycle or a dead entity.
#include "world_private.h"

typedef struct link {
    cadre_entity follower, leader;
} link;

static int compare_links(const void *item, const void *entity) {
    return compare_numbers(((const link *)item)->follower.index,
                           ((const cadre_entity *)entity)->index);
}

static uint32_t place_of(const cadre_table *links, cadre_entity follower) {
    return lower_bound(links->columns[0].rows, links->count, links->columns[0].layout->size,
                       &follower, compare_links);
}

// The follower's row, or ABSENT.
static uint32_t row_of(const cadre_table *links, cadre_entity follower) {
    uint32_t row = place_of(links, follower);
    bool found =
        row < links->count && cadre_entity_equal(((link *)cell(links, 0, row))->follower, follower);
    return found ? row : ABSENT;
}

void *link_find(const cadre_world *world, own_table table, cadre_entity follower) {
    uint32_t row = row_of(&world->tables[table], follower);
    return row == ABSENT ? NULL : cell(&world->tables[table], 0, row);
}

bool link_set(cadre_world *world, own_table table, cadre_entity follower, const void *rest) {
    cadre_table *links = &world->tables[table];
    size_t size = links->columns[0].layout->size;
    uint32_t row = row_of(links, follower);
    if (!rest) {
        if (row != ABSENT) {
            memmove(cell(links, 0, row), cell(links, 0, row + 1), (--links->count - row) * size);
        }
        return true;
    }
    const cadre_entity *leader = rest;
    if (!slot_of(world, follower) || !slot_of(world, *leader)) {
        return false;
    }
    for (const link *above; leader; leader = above ? &above->leader : NULL) {
        if (cadre_entity_equal(*leader, follower)) {
            return false;
        }
        above = link_find(world, table, *leader);
    }
    link *set =
        row == ABSENT ? table_insert(world, table, place_of(links, follower)) : cell(links, 0, row);
    if (set) {
        set->follower = follower;
        memcpy((char *)set + sizeof follower, rest, size - sizeof follower);
    }
    return set != NULL;
}

void links_drop_dead(cadre_world *world) {
    for (own_table table = TABLE_ATTACHMENTS; table <= TABLE_RIDERS; table++) {
        cadre_table *links = &world->tables[table];
        uint32_t kept = 0;
        for (uint32_t row = 0; row < links->count; row++) {
            const link *tested = cell(links, 0, row);
            if (slot_of(world, tested->follower) && slot_of(world, tested->leader)) {
                memmove(cell(links, 0, kept++), tested, links->columns[0].layout->size);
            }
        }
        links->count = kept;
    }
}

typedef void link_visitor(cadre_world *world, const void *row);

// Visits every link after the link of its leader. False if it meets a cycle.
static bool visit_leaders_first(cadre_world *world, const cadre_table *links, link_visitor *visit) {
    if (!links->count || !RESERVE(world, world->visited, links->count) ||
        !RESERVE(world, world->worklist, links->count)) {
        return true;
    }
    bool *visited = memset(world->visited.items, 0, links->count);
    uint32_t *chain = world->worklist.items;
    for (uint32_t start = 0; start < links->count; start++) {
        uint32_t length = 0;
        for (uint32_t row = start; row != ABSENT && !visited[row];
             row = row_of(links, ((link *)cell(links, 0, row))->leader)) {
            if (length == links->count) {
                return false;
            }
            chain[length++] = row;
        }
        while (length--) {
            visited[chain[length]] = true;
            if (visit) {
                visit(world, cell(links, 0, chain[length]));
            }
        }
    }
    return true;
}

bool links_check(cadre_world *world, own_table table) {
    const cadre_table *links = &world->tables[table];
    for (uint32_t row = 0; row < links->count; row++) {
        const link *tested = cell(links, 0, row);
        if (!slot_of(world, tested->follower) || !slot_of(world, tested->leader) ||
            (row && compare_links(cell(links, 0, row - 1), &tested->follower) >= 0)) {
            return world_fail(world, "%s[%u]: out of order, or names no entity", links->name, row);
        }
    }
    return visit_leaders_first(world, links, NULL) ||
           world_fail(world, "%s: the links form a cycle", links->name);
}

bool links_joint(const cadre_tick *tick, cadre_entity entity, cadre_name joint,
                 cadre_transform *transform) {
    const cadre_animation *animation = &((const scope *)tick)->world->animation;
    cadre_batch one = {.size = sizeof one};
    if (!world_look_up(tick, entity, &one)) {
        *transform = cadre_transform_identity();
        return false;
    }
    *transform = (cadre_transform){*one.positions, *one.rotations, *one.scales};
    const cadre_rig *rig =
        joint.hash && animation->rig ? animation->rig(animation->self, *one.models) : NULL;
    uint32_t node = rig ? animation->find_node(rig, joint) : CADRE_NO_INDEX;
    if (node == CADRE_NO_INDEX) {
        return false;
    }
    cadre_pose pose;
    world_pose(tick, entity, &pose);
    cadre_affine in_model = animation->sample_node(rig, &pose, node);
    cadre_affine of_entity = cadre_affine_of(*transform);
    cadre_affine in_world = cadre_affine_mul(&of_entity, &in_model);
    *transform = cadre_transform_of(&in_world);
    return true;
}

static void place_child(cadre_world *world, const void *row) {
    const cadre_stage_link *placed = row;
    const cadre_attachment *attachment = &placed->attachment;
    cadre_transform joint;
    cadre_batch child = {.size = sizeof child};
    links_joint(&world->editor.tick, attachment->parent, attachment->joint, &joint);
    if (world_look_up(&world->editor.tick, placed->child, &child)) {
        *child.positions =
            cadre_add(joint.position, cadre_rotate(joint.rotation, attachment->position));
        *child.rotations = cadre_quat_mul(joint.rotation, attachment->rotation);
    }
}

void links_place(cadre_world *world, cadre_entity child) {
    const void *row = link_find(world, TABLE_ATTACHMENTS, child);
    if (row) {
        cadre_world_editor(world);
        place_child(world, row);
    }
}

bool links_carry(const cadre_world *world, cadre_entity carrier, cadre_entity entity) {
    const link *above = link_find(world, TABLE_ATTACHMENTS, entity);
    while (above && !cadre_entity_equal(above->leader, carrier)) {
        above = link_find(world, TABLE_ATTACHMENTS, above->leader);
    }
    return above != NULL;
}

void links_place_attached(cadre_world *world) {
    cadre_world_editor(world);
    visit_leaders_first(world, &world->tables[TABLE_ATTACHMENTS], place_child);
}
