// An entity's box is the sum of two: where its origin goes, and where the model goes around that.
#include "entities/bounds.h"

static inline cadre_box padded(cadre_box box, float distance) {
    cadre_vec3 pad = {distance, distance, distance};
    return (cadre_box){cadre_sub(box.min, pad), cadre_add(box.max, pad)};
}

static inline cadre_box sum(cadre_box a, cadre_box b) {
    return (cadre_box){cadre_add(a.min, b.min), cadre_add(a.max, b.max)};
}

static inline cadre_box between(cadre_vec3 a, cadre_vec3 b) {
    return (cadre_box){cadre_vec3_min(a, b), cadre_vec3_max(a, b)};
}

static inline float farthest(cadre_box box) {
    return cadre_length(cadre_vec3_max(cadre_vec3_abs(box.min), cadre_vec3_abs(box.max)));
}

static inline cadre_box scaled(cadre_box box, transform_pair step) {
    cadre_vec3 from = step.from->scale, to = step.to->scale;
    return cadre_box_union(between(cadre_mul(box.min, from), cadre_mul(box.max, from)),
                           between(cadre_mul(box.min, to), cadre_mul(box.max, to)));
}

static inline cadre_box rotated(cadre_box box, cadre_quat rotation) {
    cadre_affine matrix = cadre_affine_of((cadre_transform){{0, 0, 0}, rotation, {1, 1, 1}});
    return cadre_affine_box(&matrix, box);
}

/// How far a point 1 m from the axis moves between two rotations.
static float swing_between(transform_pair step) {
    cadre_quat turn = cadre_quat_mul(step.to->rotation, cadre_quat_inverse(step.from->rotation));
    return 2 * cadre_length(cadre_vec3_of(turn.x, turn.y, turn.z));
}

/// The model in every pose and scale of this step, before it is rotated.
static inline cadre_box model_bounds(const representation_table *table,
                                     const representation *self) {
    const animator *poses = extras_of(table, self)->animator;
    cadre_box box =
        poses ? animator_bounds(table->animators, poses) : model_of(table, self)->bounds;
    return scaled(box, step_of(table, self));
}

static inline cadre_box with_reach(const representation_table *table, const representation *self,
                                   cadre_box box) {
    const custom_representation *own = extras_of(table, self)->custom;
    return own ? cadre_box_union(box, padded((cadre_box){{0, 0, 0}, {0, 0, 0}}, own->shown.reach))
               : box;
}

cadre_box bounds_of_step(const representation_table *table, const representation *self) {
    transform_pair step = step_of(table, self);
    cadre_box model = model_bounds(table, self);
    cadre_box around = rotated(model, step.to->rotation);
    if (memcmp(&step.from->rotation, &step.to->rotation, sizeof(cadre_quat)) != 0) {
        // A turning point bulges out of the line between its ends by the height of its arc.
        float bulge = 1 - fabsf(cadre_quat_dot(step.from->rotation, step.to->rotation));
        around = cadre_box_union(around, rotated(model, step.from->rotation));
        around = padded(around, farthest(model) * fabsf(bulge));
    }
    return sum(between(step.from->position, step.to->position), with_reach(table, self, around));
}

/// Holds a box under every rotation that is within `swing` of the given one.
static cadre_box swung(cadre_box box, cadre_quat rotation, float swing) {
    float radius = farthest(box);
    cadre_box near = padded(rotated(box, rotation), radius * swing);
    cadre_vec3 limit = {radius, radius, radius};
    return (cadre_box){cadre_vec3_max(near.min, cadre_scale(limit, -1)),
                       cadre_vec3_min(near.max, limit)};
}

/// How far from its parent's origin a child on a joint can be drawn. The simulation has placed it
/// by the last two poses; a longer span may still be showing older ones.
static float joint_reach(const representation_table *table, const representation *child,
                         const representation *parent) {
    const attachment_link *link = &extras_of(table, child)->link;
    transform_pair own = step_of(table, child), carrier = step_of(table, parent);
    float offset = farthest(between(link->previous_offset.position, link->offset.position));
    float joint = offset + cadre_max(cadre_distance(own.from->position, carrier.from->position),
                                     cadre_distance(own.to->position, carrier.to->position));
    const animator *poses = extras_of(table, parent)->animator;
    if (poses) {
        cadre_box keys = animator_node_bounds(table->animators, poses, link->node);
        joint = keys.min.x > keys.max.x ? joint : cadre_max(joint, farthest(scaled(keys, carrier)));
    }
    return joint + offset;
}

void bounds_of_attachment(const representation_table *table, const representation *child,
                          const representation *parent) {
    const float any_way = 2;
    attachment_link *link = &extras_of(table, child)->link;
    const attachment_link *above = &extras_of(table, parent)->link;
    transform_pair carrier = step_of(table, parent);
    bool free = cadre_entity_is_null(above->parent);
    cadre_box origins =
        free ? between(carrier.from->position, carrier.to->position) : above->origins;
    cadre_quat rotation = free ? carrier.to->rotation : above->rotation;
    float swing = free ? swing_between(carrier) : above->swing;

    link->rotation = cadre_quat_mul(rotation, link->offset.rotation);
    if (link->node == CADRE_NO_INDEX) {
        cadre_box offsets = between(link->previous_offset.position, link->offset.position);
        link->origins = sum(origins, swung(offsets, rotation, swing));
        swing += swing_between((transform_pair){&link->previous_offset, &link->offset});
        link->swing = cadre_min(swing, any_way);
    } else {
        link->origins = padded(origins, joint_reach(table, child, parent));
        link->swing = any_way;
    }
    if (link->joining) {
        link->origins = cadre_box_including(link->origins, step_of(table, child).from->position);
        link->swing = any_way;
    }
    cadre_box around = swung(model_bounds(table, child), link->rotation, link->swing);
    link->bounds = sum(link->origins, with_reach(table, child, around));
}
