// The questions of <cadre/world.h>. They change nothing, so any thread may ask them.
#include "world_private.h"

static bool look_up(const cadre_tick *tick, cadre_entity entity, cadre_batch *one) {
    const scope *call = (const scope *)tick;
    const slot *at = slot_of(call->world, entity);
    if (at) {
        *one = cadre_table_batch(table_of(call->world, at), at->row, 1);
        if (call->callee && call->callee->module != call->world->types[at->type].info.module) {
            one->states = NULL;
        }
    }
    return at != NULL;
}

// A caller's batch would be too short if this one grew.
_Static_assert(sizeof(cadre_batch) == offsetof(cadre_batch, identities) + sizeof(void *), "1.0's");

static cadre_name type_of(const cadre_tick *tick, cadre_entity entity) {
    const slot *at = slot_of(world_of(tick), entity);
    return at ? world_of(tick)->types[at->type].name : (cadre_name){0};
}

static bool has_tag(const cadre_tick *tick, cadre_entity entity, cadre_name tag) {
    const slot *at = slot_of(world_of(tick), entity);
    return at && type_has_tag(&world_of(tick)->types[at->type], tag);
}

static uint32_t read_fields(const cadre_tick *tick, cadre_entity entity, const cadre_layout *layout,
                            void *values) {
    const slot *at = slot_of(world_of(tick), entity);
    if (!at) {
        return 0;
    }
    const cadre_table *table = table_of(world_of(tick), at);
    return cadre_layout_convert(table->columns[CADRE_COLUMN_STATE].layout,
                                cadre_cell(table, CADRE_COLUMN_STATE, at->row), layout, values);
}

static void *shared(const cadre_tick *tick, cadre_entity entity, cadre_name interface) {
    const cadre_world *world = world_of(tick);
    const slot *at = slot_of(world, entity);
    uint32_t offset = at ? shared_offset(&world->types[at->type], interface) : ABSENT;
    return offset == ABSENT
               ? NULL
               : (char *)cadre_cell(table_of(world, at), CADRE_COLUMN_STATE, at->row) + offset;
}

static const cadre_body *body_of(const cadre_world *world, cadre_entity entity) {
    const cadre_searcher *searcher = &world->searcher;
    return searcher->body && slot_of(world, entity) ? searcher->body(searcher->self, entity) : NULL;
}

static bool body(const cadre_tick *tick, cadre_entity entity, cadre_body *copy) {
    const cadre_body *found = body_of(world_of(tick), entity);
    if (found) {
        *copy = *found;
    }
    return found != NULL;
}

static bool passes(const cadre_world *world, cadre_entity entity, const cadre_query *query) {
    if (query->layers || query->solid) {
        const cadre_body *found = body_of(world, entity);
        if (!found || !cadre_query_admits_shape(query, &found->shape)) {
            return false;
        }
    }
    return !cadre_entity_equal(entity, query->ignore);
}

static bool can_search(const cadre_tick *tick) {
    return world_of(tick)->searcher.refresh ||
           cadre_tick_fail(tick, "searched by place, but no plugin provides " CADRE_SEARCHER);
}

static uint32_t search(const cadre_tick *tick, const cadre_query *given, cadre_entity *found,
                       uint32_t capacity) {
    const cadre_world *world = world_of(tick);
    cadre_query query;
    cadre_read_sized(&query, sizeof query, given);
    if (query.radius != 0 || query.box) {
        const cadre_searcher *searcher = &world->searcher;
        return can_search(tick) ? searcher->in_range(searcher->self, tick, &query, found, capacity)
                                : 0;
    }
    uint32_t count = 0;
    for (const entity_type *type = world->types; type < world->types + world->type_count; type++) {
        const cadre_entity *ids = type->table.columns[CADRE_COLUMN_ID].rows;
        uint32_t rows =
            cadre_query_admits_type(&query, type->name, type->tags) ? type->table.count : 0;
        for (uint32_t row = 0; row < rows && count < capacity; row++) {
            if (passes(world, ids[row], &query)) {
                found[count++] = ids[row];
            }
        }
    }
    return count;
}

static uint32_t search_ray(const cadre_tick *tick, const cadre_query *given, const cadre_ray *ray,
                           cadre_hit *hits, uint32_t capacity) {
    const cadre_searcher *searcher = &world_of(tick)->searcher;
    cadre_query query;
    cadre_read_sized(&query, sizeof query, given);
    return can_search(tick) ? searcher->on_ray(searcher->self, tick, &query, ray, hits, capacity)
                            : 0;
}

static bool pose_of(const cadre_tick *tick, cadre_entity entity, cadre_pose *pose) {
    cadre_world *world = world_of(tick);
    const slot *at = slot_of(world, entity);
    const entity_type *type = at ? &world->types[at->type] : NULL;
    cadre_pose_clear(pose);
    if (type && type->vtable.pose) {
        scope call = world_scope(world, &type->callee, CADRE_PHASE_READ);
        type->vtable.pose(&call.tick, cadre_cell(table_of(world, at), CADRE_COLUMN_STATE, at->row),
                          pose);
    }
    return type && type->vtable.pose;
}

// The rest is the view's alone, and a caller that was built for ABI 1.0 has no room for it.
static bool layers_and_turns_of(const cadre_tick *tick, cadre_entity entity, cadre_pose *pose) {
    cadre_pose whole;
    bool posed = pose_of(tick, entity, &whole);
    memcpy(pose, &whole, offsetof(cadre_pose, hidden_count));
    return posed;
}

static bool joint_of(const cadre_tick *tick, cadre_entity entity, cadre_name joint,
                     cadre_transform *transform) {
    const cadre_animation *animation = &world_of(tick)->animation;
    cadre_batch one = {.size = sizeof one};
    if (!look_up(tick, entity, &one)) {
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
    pose_of(tick, entity, &pose);
    cadre_affine in_model = animation->sample_node(rig, &pose, node);
    cadre_affine of_entity = cadre_affine_of(*transform);
    cadre_affine in_world = cadre_affine_mul(&of_entity, &in_model);
    *transform = cadre_transform_of(&in_world);
    return true;
}

static bool attachment_of(const cadre_tick *tick, cadre_entity child,
                          cadre_attachment *attachment) {
    const cadre_stage_link *found = link_find(world_of(tick), TABLE_ATTACHMENTS, child);
    *attachment = found ? found->attachment : (cadre_attachment){0};
    return found != NULL;
}

static cadre_entity updater_of(const cadre_tick *tick, cadre_entity rider) {
    const entity_link *found = link_find(world_of(tick), TABLE_RIDERS, rider);
    return found ? found->leader : (cadre_entity){0};
}

static uint32_t children(const cadre_tick *tick, cadre_entity parent, cadre_entity *found,
                         uint32_t capacity) {
    const cadre_world *world = world_of(tick);
    const entity_link *links = world->children.items;
    uint32_t at = lower_bound(links, world->children.count, sizeof *links,
                              &(entity_link){.leader = parent}, compare_leaders);
    uint32_t count = 0;
    for (; count < capacity && at < world->children.count &&
           cadre_entity_equal(links[at].leader, parent);
         at++) {
        const entity_link *now = link_find(world, TABLE_ATTACHMENTS, links[at].follower);
        if (now && cadre_entity_equal(now->leader, parent)) {
            found[count++] = now->follower;
        }
    }
    return count;
}

void questions_fill(cadre_world_api *api) {
    *api = (cadre_world_api){sizeof *api,
                             look_up,
                             type_of,
                             has_tag,
                             read_fields,
                             entities_find,
                             search,
                             search_ray,
                             body,
                             layers_and_turns_of,
                             joint_of,
                             attachment_of,
                             updater_of,
                             .children = children,
                             .shared = shared};
}
