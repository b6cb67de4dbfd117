// Links from a follower to its leader: attachments, riders whose update was taken over, and
// children that die with their parents. No table of them ever holds a cycle.
#include "world_private.h"

static bool closes_cycle(const cadre_world *world, own_table table, entity_link link) {
    bool leads = slot_of(world, link.follower)->leads;
    for (const entity_link *above = &link; above; above = link_find(world, table, above->leader)) {
        if (cadre_entity_equal(above->leader, link.follower)) {
            return true;
        }
        if (!leads) {
            break;
        }
    }
    return false;
}

// `rest` is the row from its leader on, or null to break the link.
bool link_set(cadre_world *world, own_table table, cadre_entity follower, const void *rest) {
    entity_link link = {follower, rest ? *(const cadre_entity *)rest : (cadre_entity){0}};
    if (!rest) {
        entity_link *broken = link_find(world, table, follower);
        if (broken) {
            *broken = link;
            world->links_changed = true;
        }
        return true;
    }
    if (!slot_of(world, follower) || !slot_of(world, link.leader) ||
        closes_cycle(world, table, link)) {
        return false;
    }
    entity_link *row = sorted_find(world, table, &follower);
    if (!row && !(row = sorted_add(world, table, &follower))) {
        return false;
    }
    world->links_changed |= !cadre_entity_equal(row->leader, link.leader);
    slot_of(world, link.leader)->leads = true;
    row->follower = follower;
    memcpy(&row->leader, rest, world->tables[table].columns[0].layout->size - sizeof follower);
    return true;
}

typedef void link_visitor(cadre_world *world, const void *row);

// Visits every link after the link of its leader. False if it meets a cycle.
static bool visit_leaders_first(cadre_world *world, own_table table, link_visitor *visit) {
    const cadre_table *links = &world->tables[table];
    if (!links->count || !RESERVE(world, world->visited, links->count) ||
        !RESERVE(world, world->worklist, links->count)) {
        return true;
    }
    bool *visited = memset(world->visited.items, 0, links->count);
    uint32_t *chain = world->worklist.items;
    for (uint32_t start = 0; start < links->count; start++) {
        uint32_t length = 0;
        for (uint32_t row = start; !visited[row];) {
            if (length == links->count) {
                return false;
            }
            chain[length++] = row;
            const char *above =
                link_find(world, table, ((entity_link *)cadre_cell(links, 0, row))->leader);
            if (!above) {
                break;
            }
            row = (uint32_t)((above - (char *)rows_of(world, table)) /
                             links->columns[0].layout->size);
        }
        while (length--) {
            visited[chain[length]] = true;
            visit(world, cadre_cell(links, 0, chain[length]));
        }
    }
    return true;
}

static void note_leader(cadre_world *world, const void *row) {
    const entity_link *link = row;
    if (slot_of(world, link->follower) && slot_of(world, link->leader)) {
        slot_of(world, link->leader)->leads = true;
    } else {
        cadre_world_fail(world, "the link from %u:%u names no entity", link->follower.index,
                         link->follower.generation);
    }
}

bool links_check(cadre_world *world, own_table table) {
    return sorted_check(world, table) &&
           (visit_leaders_first(world, table, note_leader) ||
            cadre_world_fail(world, "%s: the links form a cycle", world->tables[table].name));
}

static void follow_into_death(cadre_world *world, const void *row) {
    const entity_link *link = row;
    const slot *leader = slot_of(world, link->leader);
    if (leader && leader->doomed) {
        entities_doom(world, link->follower);
    }
}

void links_doom_dependants(cadre_world *world) {
    visit_leaders_first(world, TABLE_DEPENDANTS, follow_into_death);
}

static void place_child(cadre_world *world, const void *row) {
    const cadre_stage_link *placed = row;
    const cadre_attachment *attachment = &placed->attachment;
    cadre_transform joint;
    cadre_batch child;
    cadre_joint(&world->editor.tick, attachment->parent, attachment->joint, &joint);
    if (cadre_look_up(&world->editor.tick, placed->child, &child)) {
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

void links_place_attached(cadre_world *world) {
    cadre_world_editor(world);
    visit_leaders_first(world, TABLE_ATTACHMENTS, place_child);
}
