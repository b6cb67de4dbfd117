// Checks meshes, textures, materials and frames against the limits of the ABI.
#include <cadre/render_checks.h>

bool cadre_check_mesh(const cadre_mesh_desc *mesh, cadre_error *error) {
    if (mesh->topology > CADRE_POINTS) {
        return cadre_fail(error, "a mesh has the unknown topology %u", mesh->topology);
    }
    if (!mesh->vertex_count || !mesh->positions || !mesh->index_count || !mesh->indices) {
        return cadre_fail(error, "a mesh needs positions and indices");
    }
    if (mesh->lod_count && !mesh->lods) {
        return cadre_fail(error, "a mesh counts %u levels of detail but has none", mesh->lod_count);
    }
    if ((uint64_t)mesh->morph_count * mesh->vertex_count > UINT32_MAX / 2) {
        return cadre_fail(error, "a mesh of %u vertices has too many morph targets: %u",
                          mesh->vertex_count, mesh->morph_count);
    }
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        if (mesh->indices[i] >= mesh->vertex_count) {
            return cadre_fail(error, "a mesh of %u vertices uses vertex %u", mesh->vertex_count,
                              mesh->indices[i]);
        }
    }
    for (uint32_t i = 0; i < mesh->lod_count; i++) {
        if ((uint64_t)mesh->lods[i].first_index + mesh->lods[i].index_count > mesh->index_count) {
            return cadre_fail(error, "a mesh's level of detail %u runs past its %u indices", i,
                              mesh->index_count);
        }
    }
    return true;
}

bool cadre_check_texture(const cadre_texture_desc *texture, cadre_error *error) {
    if (!texture->width || !texture->height || !texture->pixels) {
        return cadre_fail(error, "a texture has no pixels");
    }
    return true;
}

bool cadre_check_material(const cadre_material_desc *material, cadre_error *error) {
    const char *name = material->name ? material->name : "";
    if (material->alpha_mode > CADRE_ALPHA_ADD) {
        return cadre_fail(error, "material \"%s\" has the unknown alpha mode %u", name,
                          material->alpha_mode);
    }
    for (int slot = 0; slot < CADRE_MAP_COUNT; slot++) {
        const cadre_map *map = &material->maps[slot];
        if (map->uv_set > 1 || map->wrap_u > CADRE_WRAP_MIRROR || map->wrap_v > CADRE_WRAP_MIRROR) {
            return cadre_fail(error, "material \"%s\" has a map with an unknown UV set or wrap",
                              name);
        }
    }
    return true;
}

static bool check_draws(const cadre_frame *frame, const cadre_draw *draws, uint32_t count,
                        cadre_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        if ((uint64_t)draws[i].first_instance + draws[i].instance_count > frame->instance_count) {
            return cadre_fail(error, "a draw of %u instances from %u runs past the frame's %u",
                              draws[i].instance_count, draws[i].first_instance,
                              frame->instance_count);
        }
    }
    return true;
}

bool cadre_check_frame(const cadre_frame *frame, cadre_error *error) {
    for (uint32_t i = 0; i < frame->view_count; i++) {
        const cadre_render_view *view = frame->views[i];
        if (view->light_count > CADRE_MAX_LIGHTS) {
            return cadre_fail(error, "a view has %u lights, and the limit is %d", view->light_count,
                              CADRE_MAX_LIGHTS);
        }
        if (!check_draws(frame, view->casters, view->caster_count, error) ||
            !check_draws(frame, view->opaque, view->opaque_count, error) ||
            !check_draws(frame, view->blended, view->blended_count, error)) {
            return false;
        }
    }
    return true;
}
