// The C side of the shaders in <cadre/shaders/>: their uniform blocks, their vertex data and which
// variant a draw needs. It names no graphics API, so that two renderers draw the same picture.
#pragma once

#include <cadre/camera.h>
#include <cadre/shaders/features.h>

#include <string.h>

#define CADRE_SHADE_MAP(slot) (CADRE_SHADE_BASE_COLOUR_MAP << (slot))
#define CADRE_SHADE_JOINTS                                                                         \
    (CADRE_SHADE_SKINNED | CADRE_SHADE_SECOND_JOINT | CADRE_SHADE_FOUR_JOINTS)
#define CADRE_SHADE_UVS (CADRE_SHADE_UV_0 | CADRE_SHADE_UV_1)

/// What a renderer trades for speed.
typedef struct cadre_quality {
    uint32_t samples;
    uint32_t shadow_size;
    float anisotropy;
    float lod_error;
    bool frugal; ///< One mipmap level and shadow tap; rough surfaces are matte, and lit per vertex.
    bool software;
} cadre_quality;

static inline cadre_quality cadre_quality_for(bool software, bool best_quality) {
    if (software && !best_quality) {
        return CADRE_VALUE(cadre_quality){1, 1024, 1, 4, true, true};
    }
    // Even at its best, software is spared the two settings that cost it most.
    return CADRE_VALUE(cadre_quality){
        4, software ? 2048u : 4096u, software ? 1.0f : 8.0f, 1, false, software};
}

/// The block `View` of scene.glsl.
typedef struct cadre_view_block {
    cadre_matrix to_clip, to_shadow;
    cadre_vec4 eye, forward, right, up;
    cadre_vec4 to_sun, sun_colour, zenith, horizon, ground;
    float fog_density, shadow_texel, shadow_texel_uv;
    uint32_t light_count;
    uint32_t weights_start[4];
    struct {
        cadre_vec4 position, colour;
    } lights[CADRE_MAX_LIGHTS];
} cadre_view_block;

/// The block `Draw` of scene.glsl.
typedef struct cadre_draw_block {
    cadre_vec2 overlay_size;
    uint32_t morph_count, vertex_count;
} cadre_draw_block;

/// The block `Material` of material.glsl.
typedef struct cadre_material_block {
    cadre_vec4 base_colour;
    cadre_vec3 emissive;
    float alpha_cutoff, metallic, roughness, normal_scale, occlusion_strength;
    float map_rows[CADRE_MAP_COUNT][2][4];
} cadre_material_block;

static inline cadre_vec4 cadre_with_w(cadre_vec3 v, float w) {
    return CADRE_VALUE(cadre_vec4){v.x, v.y, v.z, w};
}

static inline bool cadre_view_has_shadows(const cadre_render_view *view) {
    return view->caster_count && view->shadow_camera.height > 0;
}

static inline cadre_view_block
cadre_view_block_of(const cadre_frame *frame, const cadre_render_view *view, uint32_t shadow_size) {
    cadre_view_block block;
    memset(&block, 0, sizeof block);
    float aspect = view->viewport.width / view->viewport.height;
    cadre_vec3 eye = view->camera.position;
    cadre_camera camera = view->camera;
    camera.position = cadre_vec3_of(0, 0, 0);
    block.to_clip = cadre_camera_matrix(&camera, aspect);
    if (cadre_view_has_shadows(view)) {
        cadre_camera sun = view->shadow_camera;
        sun.position = cadre_sub(sun.position, eye);
        block.to_shadow = cadre_camera_matrix(&sun, 1);
        block.shadow_texel = sun.height / (float)shadow_size;
        block.shadow_texel_uv = 1 / (float)shadow_size;
    }

    cadre_affine pose = cadre_camera_pose(&camera);
    float spread = camera.fov > 0 ? cadre_camera_half_height(&camera) : 0;
    block.eye = cadre_with_w(eye, 0);
    block.right = cadre_with_w(cadre_scale(cadre_affine_column(&pose, 0), spread * aspect), 0);
    block.up = cadre_with_w(cadre_scale(cadre_affine_column(&pose, 1), spread), 0);
    block.forward =
        cadre_with_w(cadre_scale(cadre_affine_column(&pose, 2), -1), camera.fov > 0 ? 0.0f : 1.0f);

    block.to_sun = cadre_with_w(view->environment.to_sun, 0);
    block.sun_colour = cadre_with_w(view->environment.sun_colour, 0);
    block.zenith = cadre_with_w(view->environment.zenith, 0);
    block.horizon = cadre_with_w(view->environment.horizon, 0);
    block.ground = cadre_with_w(view->environment.ground, 0);
    block.fog_density = view->environment.fog_density;
    block.weights_start[0] = frame->bone_count * 12;
    for (uint32_t i = 0; i < view->light_count; i++) {
        const cadre_light *light = &view->lights[i];
        if (light->range > 0) {
            block.lights[block.light_count].position =
                cadre_with_w(cadre_sub(light->position, eye), 1 / (light->range * light->range));
            block.lights[block.light_count++].colour = cadre_with_w(light->colour, 0);
        }
    }
    return block;
}

static inline cadre_material_block cadre_material_block_of(const cadre_material_desc *material) {
    cadre_material_block block = {material->base_colour,
                                  material->emissive,
                                  material->alpha_mode == CADRE_ALPHA_MASK ? material->alpha_cutoff
                                                                           : 0.5f,
                                  cadre_clamp(material->metallic, 0, 1),
                                  cadre_clamp(material->roughness, 0, 1),
                                  material->normal_scale,
                                  material->occlusion_strength,
                                  {{{0}}}};
    for (int slot = 0; slot < CADRE_MAP_COUNT; slot++) {
        const cadre_map *map = &material->maps[slot];
        bool given = false;
        for (int i = 0; i < 6; i++) {
            block.map_rows[slot][i / 3][i % 3] = map->transform[i / 3][i % 3];
            given = given || map->transform[i / 3][i % 3] != 0;
        }
        if (!given) {
            block.map_rows[slot][0][0] = block.map_rows[slot][1][1] = 1;
        }
        block.map_rows[slot][0][3] = map->uv_set;
    }
    return block;
}

/// As mesh_vertex.glsl wants them: the heaviest first.
static inline cadre_influence cadre_influence_sorted(cadre_influence influence) {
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

static inline uint32_t cadre_mesh_features(const cadre_mesh_desc *mesh) {
    uint32_t features =
        (mesh->normals ? CADRE_SHADE_NORMALS : 0) |
        (mesh->normals && mesh->tangents ? CADRE_SHADE_TANGENTS : 0) |
        (mesh->uvs[0] ? CADRE_SHADE_UV_0 : 0) | (mesh->uvs[1] ? CADRE_SHADE_UV_1 : 0) |
        (mesh->colours ? CADRE_SHADE_COLOURS : 0) | (mesh->morph_count ? CADRE_SHADE_MORPHED : 0) |
        (mesh->topology == CADRE_POINTS ? CADRE_SHADE_POINTS : 0);
    if (mesh->topology != CADRE_TRIANGLES && !mesh->normals) {
        features |= CADRE_SHADE_UNLIT;
    }
    for (uint32_t i = 0; mesh->influences && i < mesh->vertex_count; i++) {
        cadre_influence sorted = cadre_influence_sorted(mesh->influences[i]);
        features |= CADRE_SHADE_SKINNED | (sorted.weights[1] > 0 ? CADRE_SHADE_SECOND_JOINT : 0) |
                    (sorted.weights[2] > 0 ? CADRE_SHADE_FOUR_JOINTS : 0);
    }
    return features;
}

/// Its UV bits are the sets that it reads. Zero the handle of any stale texture first.
static inline uint32_t cadre_material_features(const cadre_material_desc *material,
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

static inline uint32_t cadre_view_features(const cadre_render_view *view,
                                           const cadre_quality *quality) {
    // A real device skips an empty loop for nothing, and is spared a new variant at the first
    // light.
    uint32_t features = view->light_count || !quality->frugal ? CADRE_SHADE_POINT_LIGHTS : 0;
    if (cadre_view_has_shadows(view)) {
        features |= CADRE_SHADE_SHADOWS | (quality->frugal ? 0 : CADRE_SHADE_SOFT_SHADOWS);
    }
    return features;
}

/// Joins the features of a draw's parts, without those that would make no difference.
static inline uint32_t cadre_draw_features(const cadre_draw *draw, uint32_t mesh, uint32_t material,
                                           uint32_t view) {
    uint32_t features = ((mesh | material | view) & ~CADRE_SHADE_UVS) |
                        (mesh & material & CADRE_SHADE_UVS) |
                        (draw->flags & CADRE_DRAW_FADED ? CADRE_SHADE_FADED : 0);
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

/// Those of a draw's features that shape its shadow. What is blended casts one where it is mostly
/// opaque, as if it were masked.
static inline uint32_t cadre_caster_features(uint32_t features) {
    uint32_t shape = features & (CADRE_SHADE_JOINTS | CADRE_SHADE_MORPHED | CADRE_SHADE_POINTS);
    if (!(features & (CADRE_SHADE_MASK | CADRE_SHADE_BLEND))) {
        return shape;
    }
    return shape | CADRE_SHADE_MASK |
           (features & (CADRE_SHADE_UVS | CADRE_SHADE_COLOURS | CADRE_SHADE_BASE_COLOUR_MAP));
}
