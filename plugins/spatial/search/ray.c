// All of it happens in the shape's own frame.
#include "ray.h"

static float component(cadre_vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static bool enter_box(cadre_vec3 half, const cadre_ray *ray, cadre_hit *hit) {
    float leave = ray->length;
    for (int axis = 0; axis < 3; axis++) {
        float origin = component(ray->origin, axis);
        float direction = component(ray->direction, axis);
        float side = direction > 0 ? -1.0f : 1.0f;
        float face = side * component(half, axis);
        if (direction == 0) {
            leave = fabsf(origin) > face ? -1 : leave;
            continue;
        }
        float enter = (face - origin) / direction;
        leave = cadre_min(leave, (-face - origin) / direction);
        if (enter > hit->distance) {
            hit->distance = enter;
            hit->normal =
                cadre_vec3_of(axis == 0 ? side : 0, axis == 1 ? side : 0, axis == 2 ? side : 0);
        }
    }
    return hit->distance <= leave;
}

// When a point that moves from `origin` comes within `radius` of zero; negative if it never does.
static float enter_round(cadre_vec3 origin, cadre_vec3 direction, float radius) {
    float speed_squared = cadre_dot(direction, direction);
    if (speed_squared == 0) {
        return -1;
    }
    // Measuring from the closest approach keeps a thin shape exact from far away.
    float closest = -cadre_dot(origin, direction) / speed_squared;
    cadre_vec3 miss = cadre_add_scaled(origin, direction, closest);
    float depth_squared = radius * radius - cadre_dot(miss, miss);
    return depth_squared < 0 ? -1 : closest - sqrtf(depth_squared / speed_squared);
}

static bool enter_capsule(float half_axis, float radius, const cadre_ray *ray, cadre_hit *hit) {
    cadre_vec3 from = ray->origin;
    cadre_vec3 along = ray->direction;
    float nearest =
        enter_round(cadre_vec3_of(from.x, 0, from.z), cadre_vec3_of(along.x, 0, along.z), radius);
    if (nearest < 0 || fabsf(from.y + along.y * nearest) > half_axis) {
        nearest = INFINITY;
    }
    for (int end = -1; end <= 1; end += 2) {
        cadre_vec3 centre = cadre_vec3_of(0, (float)end * half_axis, 0);
        float distance = enter_round(cadre_sub(from, centre), along, radius);
        nearest = distance >= 0 ? cadre_min(nearest, distance) : nearest;
    }
    if (!(nearest <= ray->length) || isinf(nearest)) {
        return false;
    }
    cadre_vec3 outward = cadre_add_scaled(from, along, nearest);
    outward.y -= cadre_clamp(outward.y, -half_axis, half_axis);
    hit->distance = nearest;
    hit->normal = cadre_normalize(outward);
    return true;
}

bool body_meets_ray(const cadre_body *body, const cadre_ray *ray, cadre_hit *hit) {
    cadre_quat to_local = cadre_quat_inverse(body->rotation);
    cadre_ray local = {cadre_rotate(to_local, cadre_sub(ray->origin, body->shape.centre)),
                       cadre_rotate(to_local, ray->direction), ray->length};
    float radius;
    cadre_vec3 core = cadre_shape_core(&body->shape, &radius);
    *hit = (cadre_hit){body->entity, .normal = cadre_scale(local.direction, -1)};
    bool meets = cadre_body_distance(body, ray->origin) == 0 ||
                 (body->shape.form == CADRE_FORM_BOX ? enter_box(core, &local, hit)
                                                     : enter_capsule(core.y, radius, &local, hit));
    hit->point = cadre_add_scaled(ray->origin, ray->direction, hit->distance);
    hit->normal = cadre_rotate(body->rotation, hit->normal);
    return meets;
}

/// Lowers the hit's distance if the ray enters sooner. The direction may have any length.
static bool enter_hull(const cadre_hull *hull, cadre_vec3 origin, cadre_vec3 direction,
                       cadre_hit *hit) {
    float enter = 0;
    float leave = hit->distance;
    cadre_vec3 normal = {0};
    for (const cadre_hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        float height = cadre_dot(face->normal, cadre_sub(origin, face->corners[0]));
        float closing = -cadre_dot(face->normal, direction);
        if (closing < 0) {
            leave = cadre_min(leave, height / closing);
        } else if (height > enter * closing) {
            if (closing == 0) {
                return false;
            }
            enter = height / closing;
            normal = face->normal;
        }
    }
    if (enter > leave) {
        return false;
    }
    hit->distance = enter;
    hit->normal = normal;
    return true;
}

// The ray is squeezed into the model's space, where its distances still hold.
bool hulls_meet_ray(const cadre_body *body, const cadre_true_form *form, const cadre_ray *ray,
                    cadre_hit *hit) {
    if (!form) {
        return true;
    }
    cadre_quat to_local = cadre_quat_inverse(body->rotation);
    cadre_vec3 squeeze = {1 / form->scale.x, 1 / form->scale.y, 1 / form->scale.z};
    cadre_vec3 from_centre = cadre_rotate(to_local, cadre_sub(ray->origin, body->shape.centre));
    cadre_vec3 origin =
        cadre_add(cadre_box_centre(form->set->bounds), cadre_mul(from_centre, squeeze));
    cadre_vec3 direction = cadre_mul(cadre_rotate(to_local, ray->direction), squeeze);
    bool meets = false;
    hit->distance = ray->length;
    for (uint32_t i = 0; i < form->set->count; i++) {
        meets |= enter_hull(&form->set->hulls[i], origin, direction, hit);
    }
    hit->point = cadre_add_scaled(ray->origin, ray->direction, hit->distance);
    hit->normal = hit->distance > 0 ? cadre_rotate(body->rotation,
                                                   cadre_normalize(cadre_mul(hit->normal, squeeze)))
                                    : cadre_scale(ray->direction, -1);
    return meets;
}
