// Works out which features of the shaders a draw needs, at a level of quality.
#include <cadre/shading.h>

cadre_quality cadre_quality_for(bool software, bool best_quality) {
    cadre_quality quality = {
        .samples = 4, .shadow_size = 4096, .anisotropy = 8, .lod_error = 1, .software = software};
    if (!software) {
        return quality;
    }
    // Even at its best, software is spared the two settings that cost it most.
    quality.shadow_size = 2048;
    quality.anisotropy = 1;
    if (!best_quality) {
        quality.samples = 1;
        quality.shadow_size = 1024;
        quality.lod_error = 4;
        quality.frugal = true;
    }
    return quality;
}

cadre_influence cadre_influence_sorted(cadre_influence influence) {
    for (int i = 1; i < 4; i++) {
        for (int j = i; j > 0 && influence.weights[j] > influence.weights[j - 1]; j--) {
            cadre_influence before = influence;
            influence.joints[j] = before.joints[j - 1];
            influence.weights[j] = before.weights[j - 1];
            influence.joints[j - 1] = before.joints[j];
            influence.weights[j - 1] = before.weights[j];
        }
    }
    return influence;
}

uint32_t cadre_mesh_features(const cadre_mesh_desc *mesh) {
    uint32_t features =
        (mesh->normals ? CADRE_SHADE_NORMALS : 0) |
        (mesh->normals && mesh->tangents ? CADRE_SHADE_TANGENTS : 0) |
        (mesh->uvs[0] ? CADRE_SHADE_UV_0 : 0) | (mesh->uvs[1] ? CADRE_SHADE_UV_1 : 0) |
        (mesh->colours ? CADRE_SHADE_COLOURS : 0) | (mesh->morph_count ? CADRE_SHADE_MORPHED : 0) |
        (mesh->topology == CADRE_POINTS ? CADRE_SHADE_POINTS : 0);
    if (mesh->topology != CADRE_TRIANGLES) {
        features |= CADRE_SHADE_NO_FACES;
    }
    for (uint32_t i = 0; mesh->influences && i < mesh->vertex_count; i++) {
        cadre_influence sorted = cadre_influence_sorted(mesh->influences[i]);
        features |= CADRE_SHADE_SKINNED | (sorted.weights[1] > 0 ? CADRE_SHADE_SECOND_JOINT : 0) |
                    (sorted.weights[2] > 0 ? CADRE_SHADE_FOUR_JOINTS : 0);
    }
    return features;
}

uint32_t cadre_material_features(const cadre_material_desc *material,
                                 const cadre_quality *quality) {
    const uint32_t modes[] = {0, CADRE_SHADE_MASK, CADRE_SHADE_BLEND, CADRE_SHADE_ADD};
    uint32_t features = modes[material->alpha_mode] | (material->unlit ? CADRE_SHADE_UNLIT : 0) |
                        (material->double_sided ? CADRE_SHADE_DOUBLE_SIDED : 0);
    for (int slot = 0; slot < CADRE_MAP_COUNT; slot++) {
        if (material->maps[slot].texture.id) {
            features |= CADRE_SHADE_MAP(slot) | CADRE_SHADE_UV_0 << material->maps[slot].uv_set;
        }
    }
    if (quality->frugal && material->metallic <= 0 && material->roughness >= 0.5f &&
        !(features & CADRE_SHADE_METALLIC_ROUGHNESS_MAP)) {
        features |= CADRE_SHADE_MATTE;
    }
    return features;
}

uint32_t cadre_view_features(const cadre_render_view *view, const cadre_quality *quality) {
    // An empty loop costs a graphics card nothing, so the first light needs no new variant there.
    uint32_t features = view->light_count || !quality->frugal ? CADRE_SHADE_POINT_LIGHTS : 0;
    if (quality->samples > 1) {
        features |= CADRE_SHADE_MULTISAMPLED;
    }
    if (cadre_view_has_shadows(view)) {
        features |= CADRE_SHADE_SHADOWS | (quality->frugal ? 0 : CADRE_SHADE_SOFT_SHADOWS);
    }
    return features;
}

/// Lines and points have no face to take a normal or a tangent from. These are glTF's rules.
static uint32_t features_without_faces(uint32_t features) {
    if (!(features & CADRE_SHADE_TANGENTS)) {
        features &= ~CADRE_SHADE_NORMAL_MAP;
    }
    if (!(features & (CADRE_SHADE_NORMALS | CADRE_SHADE_UNLIT))) {
        features |= CADRE_SHADE_UNLIT | CADRE_SHADE_GLOWING;
    }
    return features;
}

uint32_t cadre_draw_features(const cadre_draw *draw, uint32_t mesh, uint32_t material,
                             uint32_t view) {
    uint32_t features = ((mesh | material | view) & ~CADRE_SHADE_UVS) |
                        (mesh & material & CADRE_SHADE_UVS) |
                        (draw->flags & CADRE_DRAW_FADED ? CADRE_SHADE_FADED : 0);
    if (features & CADRE_SHADE_NO_FACES) {
        features = features_without_faces(features);
    }
    if (!(draw->flags & CADRE_DRAW_SKINNED)) {
        features &= ~CADRE_SHADE_JOINTS;
    }
    if (!(features & CADRE_SHADE_NORMAL_MAP)) {
        features &= ~CADRE_SHADE_TANGENTS;
    }
    if (features & CADRE_SHADE_UNLIT) {
        features &= ~(CADRE_SHADE_NORMALS | CADRE_SHADE_TANGENTS | CADRE_SHADE_MATTE |
                      CADRE_SHADE_SHADOWS | CADRE_SHADE_SOFT_SHADOWS | CADRE_SHADE_POINT_LIGHTS);
    }
    uint32_t smooth_matte = CADRE_SHADE_MATTE | CADRE_SHADE_NORMALS;
    uint32_t turned_per_pixel = CADRE_SHADE_NORMAL_MAP | CADRE_SHADE_DOUBLE_SIDED;
    if ((features & (smooth_matte | turned_per_pixel)) == smooth_matte) {
        features |= CADRE_SHADE_VERTEX_LIT;
    }
    return features;
}

uint32_t cadre_caster_features(uint32_t features) {
    uint32_t shape = features & (CADRE_SHADE_JOINTS | CADRE_SHADE_MORPHED | CADRE_SHADE_POINTS);
    if (!(features & (CADRE_SHADE_MASK | CADRE_SHADE_BLEND))) {
        return shape;
    }
    return shape | CADRE_SHADE_MASK |
           (features & (CADRE_SHADE_UVS | CADRE_SHADE_COLOURS | CADRE_SHADE_BASE_COLOUR_MAP));
}
