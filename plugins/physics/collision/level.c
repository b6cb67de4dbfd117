// Gathers the solid triangles of a model at rest, in world space.
#include "level.h"

#include <ctype.h>
#include <errno.h>
#include <jansson.h>

static bool spells_solid_in_any_case(const char *key) {
    const char *wanted = "solid";
    while (*wanted && tolower((unsigned char)*key) == *wanted) {
        key++;
        wanted++;
    }
    return !*wanted && !*key;
}

/// False if there was no memory to read the properties.
static bool read_solid(const cadre_host *host, const cadre_node *node, bool *solid) {
    *solid = true;
    if (!node->properties) {
        return true;
    }
    errno = 0;
    json_t *object = json_loads(node->properties, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, NULL);
    bool read = errno != ENOMEM;
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        // Blender writes a boolean as an integer.
        if (strcmp(key, "solid") == 0 && (json_is_boolean(value) || json_is_number(value))) {
            *solid = json_is_true(value) || json_number_value(value) != 0;
        } else if (spells_solid_in_any_case(key)) {
            cadre_warn(host, "%s.%s: ignored: write \"solid\" in lower case, and make it a boolean",
                       node->name, key);
        }
    }
    json_decref(object);
    return read;
}

static bool mark_solid_nodes(const cadre_host *host, const cadre_model *model, bool *solid) {
    for (uint32_t i = 0; i < model->node_count; i++) {
        uint32_t index = model->node_order[i];
        const cadre_node *node = &model->nodes[index];
        bool may_be_solid = node->parent == CADRE_NO_INDEX || solid[node->parent];
        if (may_be_solid && !read_solid(host, node, &solid[index])) {
            return false;
        }
    }
    return true;
}

/// The indices of a part's full mesh; none unless it is solid and made of triangles.
static cadre_mesh_lod solid_indices(const cadre_model *model, const cadre_part *part,
                                    const bool *solid) {
    const cadre_mesh_desc *mesh = model->meshes[part->mesh];
    if (!solid[part->node] || mesh->topology != CADRE_TRIANGLES) {
        return (cadre_mesh_lod){0};
    }
    uint32_t all = mesh->indices ? mesh->index_count : mesh->vertex_count;
    return mesh->lod_count ? mesh->lods[0] : (cadre_mesh_lod){.index_count = all};
}

static cadre_vec3 corner_at(const cadre_model *model, const cadre_part *part, uint32_t index) {
    const cadre_mesh_desc *mesh = model->meshes[part->mesh];
    const cadre_affine *bones = &model->rest_palette[part->first_bone];
    const cadre_node *node = &model->nodes[part->node];
    uint32_t vertex = mesh->indices ? mesh->indices[index] : index;
    cadre_vec3 position = mesh->positions[vertex];
    for (uint32_t i = 0; mesh->morph_positions && i < mesh->morph_count && i < node->weight_count;
         i++) {
        cadre_vec3 offset = mesh->morph_positions[(size_t)i * mesh->vertex_count + vertex];
        position = cadre_add_scaled(position, offset, model->rest_weights[node->first_weight + i]);
    }
    if (!part->joint_count || !mesh->influences) {
        return cadre_affine_point(bones, position);
    }
    const cadre_influence *influence = &mesh->influences[vertex];
    cadre_vec3 blend = {0, 0, 0};
    for (int i = 0; i < 4; i++) {
        cadre_vec3 moved = cadre_affine_point(&bones[influence->joints[i]], position);
        blend = cadre_add_scaled(blend, moved, influence->weights[i]);
    }
    return blend;
}

static bool is_sound(const cadre_triangle *t) {
    cadre_vec3 normal = cadre_cross(cadre_sub(t->b, t->a), cadre_sub(t->c, t->a));
    return is_within_world(t->a) && is_within_world(t->b) && is_within_world(t->c) &&
           cadre_dot(normal, normal) > 1e-24f;
}

static bool gather_triangles(const cadre_host *host, const cadre_model *model, const bool *solid,
                             cadre_solid_level *level, cadre_error *error) {
    uint64_t most = 0;
    for (uint32_t p = 0; p < model->part_count; p++) {
        most += solid_indices(model, &model->parts[p], solid).index_count / 3;
    }
    if (most > MAX_TRIANGLES) {
        return cadre_fail(error, "more solid triangles than the limit of %u", MAX_TRIANGLES);
    }
    cadre_triangle *triangles = cadre_allocate(host, most, sizeof *triangles);
    if (!triangles) {
        return false;
    }
    uint32_t count = 0;
    cadre_box bounds = cadre_box_empty();
    for (uint32_t p = 0; p < model->part_count; p++) {
        const cadre_part *part = &model->parts[p];
        cadre_mesh_lod indices = solid_indices(model, part, solid);
        bool mirrored = cadre_affine_determinant(&model->rest_palette[part->first_bone]) < 0;
        for (uint32_t n = 0; n < indices.index_count / 3; n++) {
            uint32_t i = indices.first_index + 3 * n;
            cadre_triangle t = {corner_at(model, part, i), corner_at(model, part, i + 1 + mirrored),
                                corner_at(model, part, i + 2 - mirrored)};
            if (is_sound(&t)) {
                triangles[count++] = t;
                bounds = cadre_box_union(bounds, triangle_bounds(&t));
            }
        }
    }
    *level = (cadre_solid_level){sizeof *level, count, triangles,
                                 count ? bounds : (cadre_box){{0, 0, 0}, {0, 0, 0}}};
    return true;
}

prepared_level *level_prepare(const cadre_host *host, const cadre_model *model,
                              cadre_error *error) {
    cadre_fail(error, "there is not enough memory to make it solid");
    prepared_level *level = cadre_allocate(host, 1, sizeof *level);
    bool *solid = cadre_allocate(host, model->node_count, sizeof *solid);
    bool prepared =
        level && solid && mark_solid_nodes(host, model, solid) &&
        gather_triangles(host, model, solid, &level->solid, error) &&
        hierarchy_build(&level->tree, host, level->solid.triangles, level->solid.triangle_count);
    cadre_free(host, solid);
    if (!prepared) {
        level_free(host, level);
        return NULL;
    }
    return level;
}

prepared_level *level_adopt(const cadre_host *host, const cadre_triangle *triangles,
                            uint32_t count) {
    prepared_level *level = cadre_allocate(host, 1, sizeof *level);
    if (!level) {
        cadre_free(host, triangles);
        return NULL;
    }
    level->solid = (cadre_solid_level){sizeof level->solid, count, triangles, cadre_box_empty()};
    for (uint32_t i = 0; i < count; i++) {
        level->solid.bounds = cadre_box_union(level->solid.bounds, triangle_bounds(&triangles[i]));
    }
    if (!hierarchy_build(&level->tree, host, triangles, count)) {
        level_free(host, level);
        return NULL;
    }
    return level;
}

void level_free(const cadre_host *host, prepared_level *level) {
    if (level) {
        hierarchy_free(&level->tree, host);
        cadre_free(host, level->solid.triangles);
        cadre_free(host, level->closed_above);
        cadre_free(host, level);
    }
}
