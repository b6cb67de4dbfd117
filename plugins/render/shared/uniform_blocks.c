// Fills the shaders' uniform blocks from a view and from a material.
#include <cadre/shading.h>

cadre_vec4 cadre_with_w(cadre_vec3 v, float w) {
    return (cadre_vec4){v.x, v.y, v.z, w};
}

bool cadre_view_has_shadows(const cadre_render_view *view) {
    return view->caster_count && view->shadow_camera.height > 0;
}

/// The shaders work relative to the eye, so both cameras are moved by as much.
static void set_cameras(cadre_view_block *block, const cadre_render_view *view,
                        uint32_t shadow_size) {
    float aspect = view->viewport.width / view->viewport.height;
    cadre_camera camera = view->camera;
    camera.position = cadre_vec3_of(0, 0, 0);
    block->eye = cadre_with_w(view->camera.position, 0);
    block->to_clip = cadre_camera_matrix(&camera, aspect);
    if (cadre_view_has_shadows(view)) {
        cadre_camera sun = view->shadow_camera;
        sun.position = cadre_sub(sun.position, view->camera.position);
        block->to_shadow = cadre_camera_matrix(&sun, 1);
        block->shadow_texel = sun.height / (float)shadow_size;
        block->shadow_texel_uv = 1 / (float)shadow_size;
    }

    cadre_affine pose = cadre_camera_pose(&camera);
    bool orthographic = !(camera.fov > 0);
    float spread = orthographic ? 0 : cadre_camera_half_height(&camera);
    block->right = cadre_with_w(cadre_scale(cadre_affine_column(&pose, 0), spread * aspect), 0);
    block->up = cadre_with_w(cadre_scale(cadre_affine_column(&pose, 1), spread), 0);
    block->forward = cadre_with_w(cadre_scale(cadre_affine_column(&pose, 2), -1), orthographic);
}

static void set_lights(cadre_view_block *block, const cadre_render_view *view) {
    block->to_sun = cadre_with_w(view->environment.to_sun, 0);
    block->sun_colour = cadre_with_w(view->environment.sun_colour, 0);
    block->zenith = cadre_with_w(view->environment.zenith, 0);
    block->horizon = cadre_with_w(view->environment.horizon, 0);
    block->ground = cadre_with_w(view->environment.ground, 0);
    block->fog_density = view->environment.fog_density;
    for (uint32_t i = 0; i < view->light_count; i++) {
        const cadre_light *light = &view->lights[i];
        if (light->range > 0) {
            cadre_vec3 from_eye = cadre_sub(light->position, view->camera.position);
            block->lights[block->light_count].position =
                cadre_with_w(from_eye, 1 / (light->range * light->range));
            block->lights[block->light_count++].colour = cadre_with_w(light->colour, 0);
        }
    }
}

cadre_view_block cadre_view_block_of(const cadre_frame *frame, const cadre_render_view *view,
                                     uint32_t shadow_size) {
    cadre_view_block block = {.weights_start = {frame->bone_count * 12}};
    set_cameras(&block, view, shadow_size);
    set_lights(&block, view);
    return block;
}

cadre_material_block cadre_material_block_of(const cadre_material_desc *material) {
    cadre_material_block block = {
        .base_colour = material->base_colour,
        .emissive = material->emissive,
        .alpha_cutoff = material->alpha_mode == CADRE_ALPHA_MASK ? material->alpha_cutoff : 0.5f,
        .metallic = cadre_clamp(material->metallic, 0, 1),
        .roughness = cadre_clamp(material->roughness, 0, 1),
        .normal_scale = material->normal_scale,
        .occlusion_strength = material->occlusion_strength,
    };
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
