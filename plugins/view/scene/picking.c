// The ray is taken into each model's space and not normalised there, so that
// distances along it stay in the world's metres.
#include "scene/picking.h"

#include "poses/hidden_nodes.h"

static bool localise(const cadre_affine *world, cadre_ray ray, cadre_ray *local) {
    cadre_affine inverse;
    if (!cadre_affine_invert(world, &inverse)) {
        return false;
    }
    *local = (cadre_ray){cadre_affine_point(&inverse, ray.origin),
                         cadre_affine_vector(&inverse, ray.direction), ray.length};
    return true;
}

/// Where it enters, which is 0 from inside, and the axis of that face.
static bool meets_box(cadre_ray ray, cadre_box box, float *enter, int *face) {
    float origin[] = {ray.origin.x, ray.origin.y, ray.origin.z};
    float along[] = {ray.direction.x, ray.direction.y, ray.direction.z};
    float low[] = {box.min.x, box.min.y, box.min.z};
    float high[] = {box.max.x, box.max.y, box.max.z};
    float leave = ray.length;
    *enter = 0;
    *face = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (along[axis] == 0) {
            leave = origin[axis] < low[axis] || origin[axis] > high[axis] ? -1 : leave;
            continue;
        }
        float to_low = (low[axis] - origin[axis]) / along[axis];
        float to_high = (high[axis] - origin[axis]) / along[axis];
        if (cadre_min(to_low, to_high) > *enter) {
            *enter = cadre_min(to_low, to_high);
            *face = axis;
        }
        leave = cadre_min(leave, cadre_max(to_low, to_high));
    }
    return *enter <= leave;
}

/// Möller and Trumbore's test, from either side. The slack keeps a ray from slipping through an
/// edge.
static bool meets_triangle(cadre_ray ray, cadre_vec3 corner, cadre_vec3 first, cadre_vec3 second,
                           float *distance) {
    const float slack = 1e-5f;
    cadre_vec3 across = cadre_cross(ray.direction, second);
    float determinant = cadre_dot(first, across);
    if (determinant == 0) {
        return false;
    }
    cadre_vec3 offset = cadre_sub(ray.origin, corner);
    cadre_vec3 normal = cadre_cross(offset, first);
    float u = cadre_dot(offset, across) / determinant;
    float v = cadre_dot(ray.direction, normal) / determinant;
    *distance = cadre_dot(second, normal) / determinant;
    return u >= -slack && v >= -slack && u + v <= 1 + slack && *distance >= 0 &&
           *distance <= ray.length;
}

/// Shortens the ray to a surface that two vectors of the world span.
static void record(cadre_ray *ray, float distance, cadre_vec3 first, cadre_vec3 second,
                   cadre_entity entity, cadre_hit *hit) {
    cadre_vec3 normal = cadre_normalize(cadre_cross(first, second));
    ray->length = distance;
    *hit = (cadre_hit){entity, distance, cadre_add_scaled(ray->origin, ray->direction, distance),
                       cadre_scale(normal, cadre_dot(normal, ray->direction) > 0 ? -1.0f : 1.0f)};
}

static cadre_vec3 corner_of(const cadre_mesh_desc *mesh, uint32_t index) {
    return mesh->positions[mesh->indices ? mesh->indices[index] : index];
}

static bool pick_part(const cadre_model *model, const cadre_part *part, const cadre_affine *place,
                      cadre_ray *ray, cadre_hit *hit) {
    const cadre_mesh_desc *mesh = model->meshes[part->mesh];
    cadre_affine world = cadre_affine_mul(place, &model->rest_palette[part->first_bone]);
    cadre_ray local;
    float distance;
    int face;
    if (mesh->topology != CADRE_TRIANGLES ||
        !meets_box(*ray, cadre_affine_box(place, part->bounds), &distance, &face) ||
        !localise(&world, *ray, &local)) {
        return false;
    }
    cadre_mesh_lod whole = {0, mesh->indices ? mesh->index_count : mesh->vertex_count, 0};
    whole = mesh->lod_count ? mesh->lods[0] : whole;
    bool met = false;
    for (uint32_t i = whole.first_index; i + 3 <= whole.first_index + whole.index_count; i += 3) {
        cadre_vec3 corner = corner_of(mesh, i);
        cadre_vec3 first = cadre_sub(corner_of(mesh, i + 1), corner);
        cadre_vec3 second = cadre_sub(corner_of(mesh, i + 2), corner);
        if (meets_triangle(local, corner, first, second, &distance)) {
            record(ray, distance, cadre_affine_vector(&world, first),
                   cadre_affine_vector(&world, second), (cadre_entity){0}, hit);
            local.length = distance;
            met = true;
        }
    }
    return met;
}

/// The search of one entity's boxes.
typedef struct entity_pick {
    cadre_entity entity;
    cadre_ray ray;
    cadre_hit hit;
    bool met;
    bool around_eye; ///< Such an entity, which may be the player's own, is not in the way.
} entity_pick;

/// The box is in a space that `world` places.
static void pick_box(entity_pick *pick, const cadre_affine *world, cadre_box box) {
    cadre_ray local;
    float distance;
    int face;
    if (!cadre_box_is_valid(box) || !localise(world, pick->ray, &local) ||
        !meets_box(local, box, &distance, &face)) {
        return;
    }
    pick->met = true;
    pick->around_eye |= distance == 0;
    record(&pick->ray, distance, cadre_affine_column(world, (face + 1) % 3),
           cadre_affine_column(world, (face + 2) % 3), pick->entity, &pick->hit);
}

/// A bone's box holds its vertices in every mesh, so it is cut down to those of one part.
static cadre_box share_of_bone(const cadre_model *model, const cadre_part *part, uint32_t bone) {
    cadre_box box = model->bones[bone].bounds;
    cadre_affine from_rest;
    if (!cadre_affine_invert(&model->rest_palette[bone], &from_rest)) {
        return box;
    }
    cadre_box own = cadre_affine_box(&from_rest, part->bounds);
    return (cadre_box){cadre_vec3_max(box.min, own.min), cadre_vec3_min(box.max, own.max)};
}

/// In model space, around what is shown of a skinned part.
static cadre_box skin_box(const cadre_model *model, const cadre_part *part,
                          const cadre_affine *palette, const uint32_t *hidden) {
    cadre_box box = cadre_box_empty();
    for (uint32_t bone = part->first_bone; bone < part->first_bone + part->joint_count; bone++) {
        if (hidden && hidden[model->bones[bone].node] != CADRE_NO_INDEX) {
            continue;
        }
        cadre_box own = hidden ? share_of_bone(model, part, bone) : model->bones[bone].bounds;
        if (cadre_box_is_valid(own)) {
            box = cadre_box_union(box, cadre_affine_box(&palette[bone], own));
        }
    }
    return box;
}

static void pick_posed(entity_pick *pick, const cadre_affine *world, animator_pool *pool,
                       animator *poses) {
    entity_pick roughly = *pick;
    pick_box(&roughly, world, animator_bounds(pool, poses));
    if (!roughly.met) {
        return;
    }
    const cadre_model *model = poses->entry->model;
    const cadre_affine *palette = animator_palette(pool, poses);
    const uint32_t *hidden = animator_hidden(poses);
    for (uint32_t i = 0; i < model->part_count; i++) {
        const cadre_part *part = &model->parts[i];
        if (part_is_hidden(part, hidden)) {
            continue;
        }
        if (part->joint_count) {
            pick_box(pick, world, skin_box(model, part, palette, hidden));
        } else {
            cadre_affine placed = cadre_affine_mul(world, &palette[part->first_bone]);
            pick_box(pick, &placed, model->bones[part->first_bone].bounds);
        }
    }
}

static bool pick_entity(attachment_table *attachments, uint32_t index, cadre_ray *ray,
                        cadre_hit *hit) {
    const representation *self = representation_at(attachments->entities, index);
    const model_entry *entry = model_of(attachments->entities, self);
    const extras *extra = extras_of(attachments->entities, self);
    if (!entry->model || hides_model(extra)) {
        return false;
    }
    cadre_affine world = cadre_affine_of(shown_transform(attachments, index));
    entity_pick pick = {.entity = {index, self->generation}, .ray = *ray};
    if (extra->animator) {
        pick_posed(&pick, &world, attachments->entities->animators, extra->animator);
    } else {
        pick_box(&pick, &world, entry->bounds);
    }
    if (!pick.met || pick.around_eye) {
        return false;
    }
    *ray = pick.ray;
    *hit = pick.hit;
    return true;
}

bool pick_entities(attachment_table *attachments, const index_array *drawn, cadre_ray *ray,
                   cadre_hit *hit) {
    bool met = false;
    for (uint32_t i = 0; i < drawn->count; i++) {
        met |= pick_entity(attachments, drawn->items[i], ray, hit);
    }
    return met;
}

static bool pick_triangles(const cadre_model *model, const cadre_affine *place, cadre_ray *ray,
                           cadre_hit *hit) {
    bool met = false;
    for (uint32_t i = 0; model && i < model->part_count; i++) {
        met |= pick_part(model, &model->parts[i], place, ray, hit);
    }
    return met;
}

bool pick_level(const cadre_model *level, cadre_ray *ray, cadre_hit *hit) {
    cadre_affine origin = cadre_affine_identity();
    return pick_triangles(level, &origin, ray, hit);
}

bool pick_pieces(piece_table *pieces, cadre_ray *ray, cadre_hit *hit) {
    bool met = false;
    pieces_along(pieces, ray);
    for (uint32_t i = 0; i < pieces->found.count; i++) {
        const shown_piece *piece = &pieces->slots.items[pieces->found.items[i]];
        met |=
            pick_triangles(model_at(pieces->models, piece->model)->model, &piece->world, ray, hit);
    }
    return met;
}
