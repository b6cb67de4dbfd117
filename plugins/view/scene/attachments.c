// Follows attachments from parents to children, whatever their depth and spawn order.
#include "context.h"

typedef void chain_step(view_context *view, uint32_t child, const representation *parent);

/// Calls `step` for an entity and for those above it that have not had it at this moment, parents
/// first. It is a loop, since a chain may be longer than a stack is deep.
static void walk_down_to(view_context *view, uint32_t index, chain_step *step) {
    index_array *chain = &view->attachments.chain;
    chain->count = 0;
    for (;;) {
        extras *extra = extras_of(view, representation_at(view, index));
        if (!representation_find(view, extra->link.parent) || extra->moment == view->moment) {
            break;
        }
        extra->moment = view->moment;
        chain->items[chain->count++] = index;
        index = extra->link.parent.index;
    }
    while (chain->count) {
        uint32_t child = chain->items[--chain->count];
        cadre_entity parent = extras_of(view, representation_at(view, child))->link.parent;
        step(view, child, representation_at(view, parent.index));
    }
}

static uint32_t find_node(view_context *view, const representation *self, cadre_name joint) {
    const cadre_rig *rig = joint.hash ? model_rig(view, model_at(view, self->model)) : NULL;
    return rig ? view->animation.find_node(rig, joint) : CADRE_NO_INDEX;
}

static uint32_t node_of_link(view_context *view, attachment_link *link,
                             const representation *parent) {
    if (link->node_model != parent->model) {
        link->node = find_node(view, parent, link->joint);
        link->node_model = parent->model;
    }
    return link->node;
}

// Every frame

/// For one that follows nothing, or whose chain has been walked.
static cadre_transform known_transform(const view_context *view, const representation *self) {
    const extras *extra = extras_of(view, self);
    return self->extras && extra->moment == view->moment
               ? extra->shown
               : slerp_transform(&view->curve, step_of(view, self));
}

static cadre_transform known_node(view_context *view, const representation *self, uint32_t node) {
    cadre_transform own = known_transform(view, self);
    if (node == CADRE_NO_INDEX) {
        return own;
    }
    cadre_affine world = cadre_affine_of(own);
    cadre_affine local =
        animator_node(view, model_at(view, self->model), extras_of(view, self)->animator, node);
    cadre_affine joint = cadre_affine_mul(&world, &local);
    return cadre_transform_of(&joint);
}

static void follow(view_context *view, uint32_t child, const representation *parent) {
    const representation *self = representation_at(view, child);
    extras *extra = extras_of(view, self);
    attachment_link *link = &extra->link;
    transform_pair step = step_of(view, self);
    cadre_transform joint = known_node(view, parent, node_of_link(view, link, parent));
    cadre_transform offset =
        slerp_transform(&view->curve, (transform_pair){&link->previous_offset, &link->offset});
    cadre_transform held = {
        cadre_add(joint.position, cadre_rotate(joint.rotation, offset.position)),
        cadre_quat_normalize(cadre_quat_mul(joint.rotation, offset.rotation)), step.to->scale};
    extra->shown =
        link->joining ? slerp_transform(&view->curve, (transform_pair){step.from, &held}) : held;
    extra->shown.scale = cadre_vec3_lerp(step.from->scale, step.to->scale, view->curve.blend);
}

cadre_transform shown_transform(view_context *view, uint32_t index) {
    walk_down_to(view, index, follow);
    return known_transform(view, representation_at(view, index));
}

bool shown_joint(view_context *view, uint32_t index, cadre_name joint, cadre_transform *transform) {
    const representation *self = representation_at(view, index);
    uint32_t node = find_node(view, self, joint);
    walk_down_to(view, index, follow);
    *transform = known_node(view, self, node);
    return node != CADRE_NO_INDEX;
}

// Once per tick

static const cadre_attachment *link_in_sync(const view_context *view, cadre_entity child) {
    const cadre_stage_link *links = view->sync.links;
    uint32_t low = 0, high = view->sync.link_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (links[middle].child.index < child.index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    bool found = low < view->sync.link_count && cadre_entity_equal(links[low].child, child);
    return found ? &links[low].attachment : NULL;
}

/// The child, if it no longer hangs on the same joint.
static representation *let_go(const view_context *view, cadre_entity child) {
    representation *self = representation_find(view, child);
    const cadre_attachment *now = link_in_sync(view, child);
    const attachment_link *was = self ? &extras_of(view, self)->link : NULL;
    bool same = was && now && cadre_entity_equal(now->parent, was->parent) &&
                now->joint.hash == was->joint.hash;
    return same ? NULL : self;
}

void attachments_release(view_context *view) {
    attachment_table *table = &view->attachments;
    // All are located before any link is cut, since one may hang on another.
    for (uint32_t i = 0; view->sync.kind != CADRE_SYNC_JUMP && i < table->children.count; i++) {
        representation *self = let_go(view, table->children.items[i]);
        if (self) {
            self->buffers[self->current] = shown_transform(view, table->children.items[i].index);
        }
    }
    for (uint32_t i = 0; i < table->children.count; i++) {
        representation *self = let_go(view, table->children.items[i]);
        if (self) {
            extras_of(view, self)->link = (attachment_link){0};
            self->moving = true; // So that the sync gives it a box of its own.
        }
    }
    table->children.count = 0;
}

static void link_child(view_context *view, cadre_entity child, const cadre_attachment *attachment) {
    attachment_table *table = &view->attachments;
    representation *self = representation_find(view, child);
    extras *extra = self && attachment ? representation_extend(view, self) : NULL;
    if (!extra) {
        return;
    }
    attachment_link *link = &extra->link;
    if (!ARRAY_RESERVE(&view->memory, &table->chain, table->children.count + 1) ||
        !ARRAY_PUSH(&view->memory, &table->children, child)) {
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

void attachments_link_all(view_context *view) {
    for (uint32_t i = 0; i < view->sync.link_count; i++) {
        link_child(view, view->sync.links[i].child, &view->sync.links[i].attachment);
    }
}

void attachments_link_added(view_context *view, cadre_entity entity) {
    link_child(view, entity, link_in_sync(view, entity));
}

static void settle(view_context *view, uint32_t child, const representation *parent) {
    representation *self = representation_at(view, child);
    attachment_link *link = &extras_of(view, self)->link;
    if (parent->snapped) {
        representation_snap(view, self);
    }
    node_of_link(view, link, parent);
    cadre_box before = link->bounds;
    bounds_of_attachment(view, self, parent);
    if (self->snapped || memcmp(&before, &link->bounds, sizeof before) != 0) {
        hierarchy_place(view, child, link->bounds);
    }
}

void attachments_settle(view_context *view) {
    view->moment++;
    for (uint32_t i = 0; i < view->attachments.children.count; i++) {
        cadre_entity child = view->attachments.children.items[i];
        if (representation_find(view, child)) {
            walk_down_to(view, child.index, settle);
        }
    }
    view->moment++;
}
