// Follows attachments from parents to children, whatever their depth and spawn order.
#include "entities/attachments.h"

#include "entities/bounds.h"

typedef void chain_step(attachment_table *table, uint32_t child, const representation *parent);

/// Calls `step` for an entity and for those above it that have not had it in this visit, parents
/// first. It is a loop, since a chain may be longer than a stack is deep.
static void walk_down_to(attachment_table *table, uint32_t index, chain_step *step) {
    index_array *chain = &table->chain;
    chain->count = 0;
    for (;;) {
        extras *extra = extras_of(table->entities, representation_at(table->entities, index));
        if (!representation_find(table->entities, extra->link.parent) ||
            extra->visit == table->visit) {
            break;
        }
        extra->visit = table->visit;
        chain->items[chain->count++] = index;
        index = extra->link.parent.index;
    }
    while (chain->count) {
        uint32_t child = chain->items[--chain->count];
        cadre_entity parent =
            extras_of(table->entities, representation_at(table->entities, child))->link.parent;
        step(table, child, representation_at(table->entities, parent.index));
    }
}

static uint32_t find_node(const representation_table *entities, const representation *self,
                          cadre_name joint) {
    const cadre_rig *rig =
        joint.hash ? model_rig(entities->models, model_of(entities, self)) : NULL;
    return rig ? entities->models->animation->find_node(rig, joint) : CADRE_NO_INDEX;
}

static uint32_t node_of_link(attachment_table *table, attachment_link *link,
                             const representation *parent) {
    if (link->node_model != parent->model) {
        link->node = find_node(table->entities, parent, link->joint);
        link->node_model = parent->model;
    }
    return link->node;
}

// Every frame

/// For one that follows nothing, or whose chain has been walked.
static cadre_transform known_transform(const attachment_table *table, const representation *self) {
    const extras *extra = extras_of(table->entities, self);
    return self->extras && extra->visit == table->visit
               ? extra->shown
               : slerp_transform(&table->entities->time->curve, step_of(table->entities, self));
}

static cadre_affine node_at_rest(const cadre_model *model, uint32_t node) {
    return cadre_affine_mul(&model->rest_palette[model->nodes[node].bone],
                            &model->nodes[node].from_bone);
}

static cadre_transform known_node(attachment_table *table, const representation *self,
                                  uint32_t node) {
    cadre_transform own = known_transform(table, self);
    if (node == CADRE_NO_INDEX) {
        return own;
    }
    cadre_affine world = cadre_affine_of(own);
    animator *poses = extras_of(table->entities, self)->animator;
    cadre_affine local = poses ? animator_node(table->entities->animators, poses, node)
                               : node_at_rest(model_of(table->entities, self)->model, node);
    cadre_affine joint = cadre_affine_mul(&world, &local);
    return cadre_transform_of(&joint);
}

static void follow(attachment_table *table, uint32_t child, const representation *parent) {
    const representation *self = representation_at(table->entities, child);
    extras *extra = extras_of(table->entities, self);
    attachment_link *link = &extra->link;
    transform_pair step = step_of(table->entities, self);
    cadre_transform joint = known_node(table, parent, node_of_link(table, link, parent));
    cadre_transform offset = slerp_transform(
        &table->entities->time->curve, (transform_pair){&link->previous_offset, &link->offset});
    cadre_transform held = {
        cadre_add(joint.position, cadre_rotate(joint.rotation, offset.position)),
        cadre_quat_normalize(cadre_quat_mul(joint.rotation, offset.rotation)), step.to->scale};
    extra->shown = link->joining ? slerp_transform(&table->entities->time->curve,
                                                   (transform_pair){step.from, &held})
                                 : held;
    extra->shown.scale =
        cadre_vec3_lerp(step.from->scale, step.to->scale, table->entities->time->curve.blend);
}

cadre_transform shown_transform(attachment_table *table, uint32_t index) {
    walk_down_to(table, index, follow);
    return known_transform(table, representation_at(table->entities, index));
}

bool shown_joint(attachment_table *table, uint32_t index, cadre_name joint,
                 cadre_transform *transform) {
    const representation *self = representation_at(table->entities, index);
    uint32_t node = find_node(table->entities, self, joint);
    walk_down_to(table, index, follow);
    *transform = known_node(table, self, node);
    return node != CADRE_NO_INDEX;
}

// Once per tick

static const cadre_attachment *link_in_sync(const attachment_table *table, cadre_entity child) {
    const cadre_stage_link *links = table->links;
    uint32_t low = 0, high = table->link_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (links[middle].child.index < child.index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    bool found = low < table->link_count && cadre_entity_equal(links[low].child, child);
    return found ? &links[low].attachment : NULL;
}

/// The child, if it no longer hangs on the same joint.
static representation *let_go(const attachment_table *table, cadre_entity child) {
    representation *self = representation_find(table->entities, child);
    const cadre_attachment *now = link_in_sync(table, child);
    const attachment_link *was = self ? &extras_of(table->entities, self)->link : NULL;
    bool same = was && now && cadre_entity_equal(now->parent, was->parent) &&
                now->joint.hash == was->joint.hash;
    return same ? NULL : self;
}

void attachments_release(attachment_table *table) {
    // All are located before any link is cut, since one may hang on another.
    for (uint32_t i = 0; !table->entities->time->jumped && i < table->children.count; i++) {
        representation *self = let_go(table, table->children.items[i]);
        if (self) {
            self->buffers[self->current] = shown_transform(table, table->children.items[i].index);
        }
    }
    for (uint32_t i = 0; i < table->children.count; i++) {
        representation *self = let_go(table, table->children.items[i]);
        if (self) {
            extras_of(table->entities, self)->link = (attachment_link){0};
            self->moving = true; // So that the sync gives it a box of its own.
        }
    }
    table->children.count = 0;
}

static void link_child(attachment_table *table, cadre_entity child,
                       const cadre_attachment *attachment) {
    representation *self = representation_find(table->entities, child);
    extras *extra = self && attachment ? representation_extend(table->entities, self) : NULL;
    if (!extra) {
        return;
    }
    attachment_link *link = &extra->link;
    if (!CADRE_RESERVE(table->entities->host, table->chain, table->children.count + 1) ||
        !CADRE_APPEND(table->entities->host, table->children, child)) {
        *link = (attachment_link){0};
        return;
    }
    cadre_transform offset = {
        attachment->position, cadre_quat_normalize(attachment->rotation), {1, 1, 1}};
    if (cadre_entity_is_null(link->parent)) {
        *link = (attachment_link){.parent = attachment->parent,
                                  .joint = attachment->joint,
                                  .node = CADRE_NO_INDEX,
                                  .offset = offset,
                                  .joining = true,
                                  .bounds = cadre_box_empty()};
        extra->correction.active = false;
    } else {
        link->joining = false;
    }
    link->previous_offset = link->offset;
    link->offset = offset;
}

void attachments_link_all(attachment_table *table) {
    for (uint32_t i = 0; i < table->link_count; i++) {
        link_child(table, table->links[i].child, &table->links[i].attachment);
    }
}

void attachments_link_added(attachment_table *table, cadre_entity entity) {
    link_child(table, entity, link_in_sync(table, entity));
}

static void settle(attachment_table *table, uint32_t child, const representation *parent) {
    representation *self = representation_at(table->entities, child);
    attachment_link *link = &extras_of(table->entities, self)->link;
    if (parent->snapped) {
        representation_snap(table->entities, self);
    }
    node_of_link(table, link, parent);
    cadre_box before = link->bounds;
    bounds_of_attachment(table->entities, self, parent);
    if (self->snapped || memcmp(&before, &link->bounds, sizeof before) != 0) {
        hierarchy_place(table->tree, child, link->bounds);
    }
}

void attachments_settle(attachment_table *table) {
    attachments_forget_places(table);
    for (uint32_t i = 0; i < table->children.count; i++) {
        cadre_entity child = table->children.items[i];
        if (representation_find(table->entities, child)) {
            walk_down_to(table, child.index, settle);
        }
    }
    attachments_forget_places(table);
}

void attachments_free(attachment_table *table) {
    cadre_free(table->entities->host, table->children.items);
    cadre_free(table->entities->host, table->chain.items);
}
