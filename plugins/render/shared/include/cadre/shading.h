// The C side of the shaders in <cadre/shaders/>: their uniform blocks, their vertex data and which
// variant a draw needs. It names no graphics API, so that two renderers draw the same picture.
#pragma once

#include <cadre/projection.h>
#include <cadre/renderer.h>
#include <cadre/shaders/features.h>

#ifdef __cplusplus
extern "C" {
#endif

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
    /// Reads one mipmap and one shadow tap, and lights rough surfaces per vertex as matte ones.
    bool frugal;
    bool software;
} cadre_quality;

cadre_quality cadre_quality_for(bool software, bool best_quality);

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

cadre_vec4 cadre_with_w(cadre_vec3 v, float w);

bool cadre_view_has_shadows(const cadre_render_view *view);

cadre_view_block cadre_view_block_of(const cadre_frame *frame, const cadre_render_view *view,
                                     uint32_t shadow_size);

cadre_material_block cadre_material_block_of(const cadre_material_desc *material);

/// As mesh_vertex.glsl wants them: the heaviest first.
cadre_influence cadre_influence_sorted(cadre_influence influence);

uint32_t cadre_mesh_features(const cadre_mesh_desc *mesh);

/// Its UV bits are the sets that it reads. Zero the handle of any stale texture first.
uint32_t cadre_material_features(const cadre_material_desc *material, const cadre_quality *quality);

uint32_t cadre_view_features(const cadre_render_view *view, const cadre_quality *quality);

/// Joins the features of a draw's parts, without those that would make no difference.
uint32_t cadre_draw_features(const cadre_draw *draw, uint32_t mesh, uint32_t material,
                             uint32_t view);

/// Those of a draw's features that shape its shadow. What is blended casts one where it is mostly
/// opaque, as if it were masked.
uint32_t cadre_caster_features(uint32_t features);

#ifdef __cplusplus
}
#endif
