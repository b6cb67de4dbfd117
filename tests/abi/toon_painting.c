// Faults of a renderer in what it paints; see toon.h.
#include "toon.h"

#include <cadre/projection.h>

typedef struct {
    const toon *toon;
    const cadre_frame *frame;
    uint8_t (*pixels)[4];
    float *depths;
    cadre_rectangle viewport, scissor;
} canvas;

static bool is_inside(cadre_rectangle area, cadre_vec2 point) {
    return point.x >= area.x && point.x < area.x + area.width && point.y >= area.y &&
           point.y < area.y + area.height;
}

static cadre_vec2 centre_of(const canvas *on, uint32_t pixel) {
    uint32_t row = pixel / on->frame->width;
    return (cadre_vec2){(float)(pixel % on->frame->width) + 0.5f, (float)row + 0.5f};
}

static uint8_t band_of(float channel) {
    return (uint8_t)(85 * ceilf(3 * cadre_clamp(channel, 0, 1)));
}

static void ink(const canvas *on, uint32_t pixel, cadre_vec4 colour) {
    const uint8_t banded[] = {band_of(colour.x), band_of(colour.y), band_of(colour.z), 255};
    memcpy(on->pixels[pixel], banded, sizeof banded);
}

// Meshes

static cadre_vec3 deform(const canvas *on, const toon_mesh *mesh, const toon_corner *corner,
                         const cadre_draw *draw, const cadre_instance *instance) {
    float weight = mesh->morphs ? on->frame->weights[instance->first_weight] : 0;
    cadre_vec3 point =
        cadre_add_scaled(corner->position, corner->morph, has_fault("no_morphs") ? 0 : weight);
    if (!(draw->flags & CADRE_DRAW_SKINNED)) {
        return point;
    }
    const cadre_affine *bones =
        on->frame->bones + (has_fault("bones_from_zero") ? 0 : instance->first_bone);
    cadre_vec3 skinned = {0, 0, 0};
    for (int i = 0; i < 4; i++) {
        cadre_vec3 moved = cadre_affine_point(&bones[corner->influence.joints[i]], point);
        skinned = cadre_add_scaled(skinned, moved, corner->influence.weights[i]);
    }
    return skinned;
}

/// Pixels, and a depth that is negative behind the camera.
static cadre_vec3 project(const canvas *on, const cadre_matrix *camera, cadre_vec3 point) {
    cadre_vec4 clip = cadre_matrix_point(camera, point);
    float up = has_fault("upside_down") ? -clip.y : clip.y;
    return (cadre_vec3){on->viewport.x + (1 + clip.x / clip.w) * on->viewport.width / 2,
                        on->viewport.y + (1 - up / clip.w) * on->viewport.height / 2,
                        clip.w > 0 ? clip.z / clip.w : -1};
}

/// Twice the area of a triangle, which is positive if it is anticlockwise on the screen.
static float area_of(cadre_vec3 a, cadre_vec3 b, cadre_vec2 c) {
    return (b.y - a.y) * (c.x - a.x) - (b.x - a.x) * (c.y - a.y);
}

static void paint_triangle(const canvas *on, const cadre_vec3 at[3], const cadre_draw *draw,
                           const cadre_material_desc *material) {
    float area = area_of(at[0], at[1], (cadre_vec2){at[2].x, at[2].y});
    bool faces_us = (area > 0) != (bool)(draw->flags & CADRE_DRAW_MIRRORED);
    if (!faces_us && !material->double_sided && !has_fault("no_culling")) {
        return;
    }
    bool tests_depth = !has_fault("no_depth_test");
    for (uint32_t pixel = 0; pixel < on->frame->width * on->frame->height; pixel++) {
        cadre_vec2 centre = centre_of(on, pixel);
        float a = area_of(at[1], at[2], centre) / area;
        float b = area_of(at[2], at[0], centre) / area;
        float c = area_of(at[0], at[1], centre) / area;
        float depth = a * at[0].z + b * at[1].z + c * at[2].z;
        if (a >= 0 && b >= 0 && c >= 0 && is_inside(on->scissor, centre) &&
            depth > (tests_depth ? on->depths[pixel] : 0)) {
            on->depths[pixel] = depth;
            ink(on, pixel, material->base_colour);
        }
    }
}

static void paint_draw(const canvas *on, const cadre_matrix *camera, const cadre_draw *draw) {
    static const cadre_material_desc white = {.base_colour = {1, 1, 1, 1}};
    const toon_mesh *mesh = cadre_handles_find(&on->toon->meshes, draw->mesh.id);
    const cadre_material_desc *material =
        draw->material.id ? cadre_handles_find(&on->toon->materials, draw->material.id) : &white;
    if (!mesh || !material || (has_fault("keeps_positions") && isnan(mesh->kept->x))) {
        return;
    }
    cadre_mesh_lod lod = mesh->lods[draw->lod && !has_fault("no_lods")];
    uint32_t first = has_fault("instances_from_zero") ? 0 : draw->first_instance;
    for (uint32_t i = 0; i < draw->instance_count; i++) {
        const cadre_instance *instance = &on->frame->instances[first + i];
        cadre_vec3 at[3];
        for (uint32_t k = 0; k < lod.index_count; k++) {
            cadre_vec3 point =
                deform(on, mesh, &mesh->corners[lod.first_index + k], draw, instance);
            at[k % 3] = project(on, camera, cadre_affine_point(&instance->world, point));
            if (k % 3 == 2) {
                paint_triangle(on, at, draw, material);
            }
        }
    }
}

// The overlay

static float alpha_at(const toon_texture *texture, const cadre_quad *quad, cadre_vec2 point) {
    if (!texture) {
        return quad->colour.w;
    }
    float u = quad->uv.x + quad->uv.width * (point.x - quad->area.x) / quad->area.width;
    float v = quad->uv.y + quad->uv.height * (point.y - quad->area.y) / quad->area.height;
    uint32_t x = (uint32_t)(u * (float)texture->width) % texture->width;
    uint32_t y = (uint32_t)(v * (float)texture->height) % texture->height;
    return quad->colour.w * (float)texture->pixels[y * texture->width + x][3] / 255;
}

static void paint_quads(const canvas *on, const cadre_quad *quads, uint32_t count) {
    float least_alpha = has_fault("no_alpha") ? 0 : 0.5f;
    for (uint32_t i = 0; i < count; i++) {
        const toon_texture *texture = cadre_handles_find(&on->toon->textures, quads[i].texture.id);
        for (uint32_t pixel = 0; pixel < on->frame->width * on->frame->height; pixel++) {
            cadre_vec2 centre = centre_of(on, pixel);
            cadre_vec2 local = {centre.x - on->viewport.x, centre.y - on->viewport.y};
            if (is_inside(on->scissor, centre) && is_inside(quads[i].area, local) &&
                alpha_at(texture, &quads[i], local) >= least_alpha) {
                ink(on, pixel, quads[i].colour);
            }
        }
    }
}

static void paint_view(canvas on, const cadre_render_view *view) {
    on.viewport = view->viewport;
    on.scissor = has_fault("no_scissor") ? on.scissor : view->viewport;
    cadre_matrix camera =
        cadre_camera_matrix(&view->camera, on.viewport.width / on.viewport.height);
    for (uint32_t i = 0; i < view->opaque_count; i++) {
        paint_draw(&on, &camera, &view->opaque[i]);
    }
    for (uint32_t i = 0; i < view->blended_count; i++) {
        paint_draw(&on, &camera, &view->blended[i]);
    }
    paint_quads(&on, view->quads, view->quad_count);
}

void toon_paint(const toon *self, const cadre_frame *frame, uint8_t *pixels, float *depths) {
    cadre_rectangle whole = {0, 0, (float)frame->width, (float)frame->height};
    canvas on = {self, frame, (uint8_t(*)[4])pixels, depths, whole, whole};
    for (uint32_t pixel = 0; pixel < frame->width * frame->height; pixel++) {
        ink(&on, pixel, (cadre_vec4){0, 0, 0.3f, 1});
    }
    for (uint32_t i = 0; i < frame->view_count; i++) {
        paint_view(on, frame->views[i]);
    }
    paint_quads(&on, frame->quads, frame->quad_count);
}
