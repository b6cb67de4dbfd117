#include "form.h"

enum {
    MOST_HULLS = 256
};

/// Below a millimetre, the solver's tolerances are greater than the body.
#define LEAST_HALF 0.0005f

static bool is_sound_size(cadre_vec3 half) {
    return half.x >= LEAST_HALF && half.y >= LEAST_HALF && half.z >= LEAST_HALF &&
           half.x + half.y + half.z < 1e6f;
}

static bool is_sound_scale(cadre_vec3 scale) {
    return scale.x * scale.y * scale.z != 0 && isfinite(cadre_dot(scale, scale));
}

fault form_of_shape(const form_library *library, const cadre_shape *shape, cadre_vec3 scale,
                    form *made) {
    if (!is_sound_scale(scale)) {
        return (fault){"scale", "it is 0 along some axis, or is not finite"};
    }
    if (!isfinite(cadre_dot(shape->centre, shape->centre))) {
        return (fault){"shape.centre", "it is not finite"};
    }
    cadre_vec3 size = cadre_vec3_abs(scale);
    cadre_vec3 half = cadre_mul(shape->half, size);
    *made = (form){CONVEX_BOX,    1,
                   &library->box, cadre_mul(shape->centre, scale),
                   half,          .inner_radius = cadre_min(half.x, cadre_min(half.y, half.z))};
    if (shape->form == CADRE_FORM_CAPSULE) {
        half.x = half.z = shape->half.x * cadre_max(size.x, size.z);
        *made =
            (form){CONVEX_ROUND, 1,     NULL, made->centre, {0, cadre_max(half.y - half.x, 0), 0},
                   half.x,       half.x};
    } else if (shape->form != CADRE_FORM_BOX) {
        return (fault){"shape.form", "a body needs a box or a capsule, or `rigid.hull`"};
    }
    return (fault){"shape.half", is_sound_size(half)
                                     ? NULL
                                     : "a body's size must be from a millimetre to 1,000 km"};
}

static void outline_part(outline *around, const cadre_model *model, const cadre_part *part) {
    const cadre_mesh_desc *mesh = model->meshes[part->mesh];
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const cadre_influence *joints =
            part->joint_count && mesh->influences ? &mesh->influences[i] : NULL;
        cadre_vec3 point = {0};
        for (uint32_t k = 0; k < (joints ? 4 : 1); k++) {
            const cadre_affine *bone =
                &model->rest_palette[part->first_bone + (joints ? joints->joints[k] : 0)];
            point = cadre_add_scaled(point, cadre_affine_point(bone, mesh->positions[i]),
                                     joints ? joints->weights[k] : 1);
        }
        outline_add(around, point);
    }
}

// A part that is flat, such as a label, adds nothing to a body.
static void build_hulls(model_hulls *made, const cadre_model *model) {
    outline around = {0};
    for (uint32_t i = 0; i < model->part_count; i++) {
        outline_part(&around, model, &model->parts[i]);
        if (made->source == CADRE_HULL_PARTS || i + 1 == model->part_count) {
            made->count += hull_build(&made->hulls[made->count], &around);
            around = (outline){0};
        }
    }
}

static fault find_hulls(form_library *library, cadre_asset asset, uint32_t source,
                        model_hulls *found) {
    for (uint32_t i = 0; i < library->models.count; i++) {
        *found = library->models.items[i];
        if (found->model.hash == asset.hash && found->source == source) {
            return (fault){0};
        }
    }
    const cadre_model *model = library->assets->model(library->assets->self, asset);
    if (!model) {
        return (fault){"model", "a body needs a shape, or a model to take its hull from"};
    }
    uint32_t most = source == CADRE_HULL_PARTS ? model->part_count : 1;
    if (most > MOST_HULLS) {
        return (fault){"rigid.hull", "its model is past the limit of 256 parts"};
    }
    *found =
        (model_hulls){asset, source, .hulls = cadre_allocate(library->host, most, sizeof(hull))};
    if (found->hulls) {
        build_hulls(found, model);
    }
    if (!found->hulls || !CADRE_APPEND(library->host, library->models, *found)) {
        cadre_free(library->host, found->hulls);
        return (fault){"rigid.hull", "out of memory"};
    }
    return (fault){0};
}

fault form_of_model(form_library *library, cadre_asset model, uint32_t source, cadre_vec3 scale,
                    form *made) {
    model_hulls found;
    fault missing = find_hulls(library, model, source, &found);
    if (missing.cause) {
        return missing;
    }
    if (!found.count) {
        return (fault){"rigid.hull", "its model is flat or empty, so its hull has no volume"};
    }
    cadre_vec3 size = cadre_vec3_abs(scale);
    if (!is_sound_scale(scale) || !is_sound_size(cadre_mul(found.hulls->reach, size))) {
        return (fault){"scale", "a body's size must be from a millimetre to 1,000 km"};
    }
    *made = (form){CONVEX_HULL, found.count, found.hulls, .scale = scale, .inner_radius = INFINITY};
    for (uint32_t i = 0; i < found.count; i++) {
        made->inner_radius = cadre_min(made->inner_radius, found.hulls[i].inner_radius);
    }
    made->inner_radius *= cadre_min(size.x, cadre_min(size.y, size.z));
    return (fault){0};
}

void form_library_free(form_library *self) {
    for (uint32_t i = 0; i < self->models.count; i++) {
        cadre_free(self->host, self->models.items[i].hulls);
    }
    cadre_free(self->host, self->models.items);
}

cadre_box form_bounds(const form *self, const matrix *axes) {
    cadre_box bounds = cadre_box_empty();
    for (uint32_t i = 0; i < self->count; i++) {
        convex each = form_convex(self, i, cadre_vec3_of(0, 0, 0), axes);
        bounds = cadre_box_union(bounds, cadre_box_around(each.centre, convex_reach(&each)));
    }
    return bounds;
}

/// A cylinder and the two halves of a sphere.
static float capsule_spread(float radius, float half, matrix *spread) {
    float square = radius * radius;
    float cylinder = CADRE_TAU * square * half;
    float sphere = 4 * CADRE_PI / 3 * square * radius;
    float volume = cylinder + sphere;
    float across = (cylinder * square / 4 + sphere * square / 5) / volume;
    float along =
        (cylinder * half * half / 3 + sphere * (square / 5 + half * half + 0.75f * half * radius)) /
        volume;
    *spread = matrix_diagonal(cadre_vec3_of(across, along, across));
    return volume;
}

moments form_moments(const form *self, cadre_vec3 position, const matrix *axes) {
    moments sum = {.amount = 1e-20f}; // So that what is out of play still has a centre.
    for (uint32_t i = 0; i < self->count; i++) {
        convex each = form_convex(self, i, position, axes);
        matrix spread;
        float volume;
        if (each.hull) {
            matrix stretch = matrix_diagonal(each.scale);
            spread = matrix_leave_frame(&each.hull->spread, &stretch);
            volume = each.hull->volume * fabsf(each.scale.x * each.scale.y * each.scale.z);
        } else {
            volume = capsule_spread(each.radius, each.scale.y, &spread);
        }
        matrix shift = matrix_outer(each.centre);
        spread = matrix_add_scaled(matrix_leave_frame(&spread, axes), &shift, 1);
        sum.amount += volume;
        sum.first = cadre_add_scaled(sum.first, each.centre, volume);
        sum.second = matrix_add_scaled(sum.second, &spread, volume);
    }
    return sum;
}
