// How a renderer treats its target, its handles and the memory that it is shown.
#include "guarded_memory.h"
#include "test_scene.h"

#include <cadre/affine.h>

static const cadre_rectangle left = {16, 16, 32, 32}, right = {80, 48, 32, 32};
static const cadre_material plain_white = {0};

static void expect_a_square(test_scene *self, const char *scene) {
    test_scene_clear(self);
    test_scene_show(self, 0, test_scene_add_mesh(self, test_scene_square()), plain_white, left, 0);
    test_scene_expect_coverage(self, scene, &left, 1);
}

static void check_restarts(const conform_trial *trial) {
    test_scene *self = test_scene_open(trial);
    cadre_error error;
    conform_require(test_scene_set_sample(self, false, &error) && test_scene_draw(self, &error),
                    &error);
    test_scene_stop(self);
    if (!test_scene_start(self, &error)) {
        conform_fail("it does not start a second time: %s", error.message);
    }
    test_scene_clear(self);
    conform_require(test_scene_set_sample(self, true, &error) && test_scene_draw(self, &error),
                    &error);
    test_scene_destroy(self);
}

static void check_zero_size(const conform_trial *trial) {
    static const uint32_t sizes[][2] = {{0, 0}, {120, 0}, {0, 7}, {1, 1}, {3, 2}, {0, 0}};
    test_scene *self = test_scene_open(trial);
    cadre_mesh square = test_scene_add_mesh(self, test_scene_square());
    for (uint32_t i = 0; i < CADRE_COUNT(sizes); i++) {
        cadre_error error;
        test_scene_clear(self);
        self->frame.width = sizes[i][0];
        self->frame.height = sizes[i][1];
        test_scene_split_in_four(self);
        for (uint32_t view = 0; view < self->frame.view_count; view++) {
            test_scene_show(self, view, square, plain_white, (cadre_rectangle){-8, -8, 32, 32}, 0);
        }
        if (!test_scene_draw(self, &error) ||
            (self->renderer.capture && !test_scene_try_to_capture(self, &error))) {
            conform_fail("a frame of %ux%u: %s", sizes[i][0], sizes[i][1], error.message);
        }
    }
    test_scene_clear(self);
    self->frame.view_count = 0;
    test_scene_expect_coverage(self, "a frame with no view", NULL, 0);
    expect_a_square(self, "a square, once the target has a size again");
}

// Stale handles

static void expect_fresh(const char *kind, uint32_t stale, uint32_t fresh) {
    if (stale == fresh) {
        conform_fail("a new %s gets the handle of the one that was just destroyed, %u", kind,
                     stale);
    }
}

static void check_stale_meshes(test_scene *self) {
    cadre_mesh stale = test_scene_add_mesh(self, test_scene_square());
    self->renderer.destroy_mesh(self->renderer.self, stale);
    cadre_mesh fresh = test_scene_add_mesh(self, test_scene_square());
    expect_fresh("mesh", stale.id, fresh.id);
    conform_doing("destroying meshes that do not exist");
    const cadre_mesh gone[] = {stale, {0}, {UINT32_MAX}};
    test_scene_clear(self);
    for (uint32_t i = 0; i < CADRE_COUNT(gone); i++) {
        self->renderer.destroy_mesh(self->renderer.self, gone[i]);
        test_scene_show(self, 0, gone[i], plain_white, left, 0);
    }
    test_scene_show(self, 0, fresh, plain_white, right, 0);
    test_scene_expect_coverage(self, "a destroyed mesh beside a new one", &right, 1);
}

static void check_stale_materials(test_scene *self) {
    static const uint8_t white[] = {255, 255, 255, 255}, black[] = {0, 0, 0, 255};
    const cadre_renderer *renderer = &self->renderer;
    cadre_material_desc paint = test_scene_paint(1, 1, 1);
    cadre_material stale = test_scene_add_material(self, paint);
    renderer->destroy_material(renderer->self, stale);
    cadre_texture texture = test_scene_add_texture(self, 1, 1, white);
    paint.maps[CADRE_MAP_BASE_COLOUR].texture = texture;
    cadre_material fresh = test_scene_add_material(self, paint);
    expect_fresh("material", stale.id, fresh.id);
    renderer->destroy_texture(renderer->self, texture);
    expect_fresh("texture", texture.id, test_scene_add_texture(self, 1, 1, black).id);
    conform_doing("destroying materials and textures that do not exist");
    renderer->destroy_material(renderer->self, stale);
    renderer->destroy_material(renderer->self, (cadre_material){UINT32_MAX});
    renderer->destroy_texture(renderer->self, texture);
    renderer->destroy_texture(renderer->self, (cadre_texture){UINT32_MAX});
    cadre_mesh square = test_scene_add_mesh(self, test_scene_square());
    test_scene_clear(self);
    test_scene_show(self, 0, square, stale, left, 0);
    test_scene_show(self, 0, square, fresh, right, 0);
    test_scene_expect_coverage(self, "a destroyed material beside one whose texture is destroyed",
                               &right, 1);
}

static void check_stale_handles(const conform_trial *trial) {
    test_scene *self = test_scene_open(trial);
    check_stale_meshes(self);
    check_stale_materials(self);
    cadre_error error;
    test_scene_stop(self);
    conform_require(test_scene_start(self, &error), &error);
    test_scene_expect_coverage(self, "meshes from before `stop`", NULL, 0);
}

// Pointers

static void check_pointers(const conform_trial *trial) {
    static const uint8_t white[] = {255, 255, 255, 255};
    static const cadre_influence rigid[] = {
        {.weights = {1}}, {.weights = {1}}, {.weights = {1}}, {.weights = {1}}};
    static const cadre_vec3 no_offsets[4];
    test_scene *self = test_scene_open(trial);
    guarded_set_message(
        "it uses memory after the call that it was given in, or past an array's end");
    self->lends = true;
    cadre_mesh_desc mesh = test_scene_square();
    mesh.influences = rigid;
    mesh.lods = &(cadre_mesh_lod){0, mesh.index_count, 0};
    mesh.morph_positions = no_offsets;
    mesh.lod_count = mesh.morph_count = 1;
    cadre_material_desc paint = test_scene_paint(1, 1, 1);
    cadre_texture texture = test_scene_add_texture(self, 1, 1, white);
    paint.maps[CADRE_MAP_BASE_COLOUR].texture = texture;
    cadre_material material = test_scene_add_material(self, paint);
    cadre_draw *draw = test_scene_show(self, 0, test_scene_add_mesh(self, mesh), material, left, 0);
    draw->flags = CADRE_DRAW_SKINNED;
    cadre_affine bone = cadre_affine_identity();
    cadre_quad quad = {right, {0, 0, 1, 1}, {1, 1, 1, 1}, texture};
    self->frame.bones = &bone;
    self->frame.weights = &(float){1};
    self->frame.quads = self->views[0].quads = &quad;
    self->frame.bone_count = self->frame.weight_count = 1;
    self->frame.quad_count = self->views[0].quad_count = 1;
    cadre_error error;
    for (int frame = 0; frame < 4; frame++) {
        conform_require(test_scene_draw(self, &error), &error);
    }
    if (self->renderer.capture) {
        test_scene_capture(self);
    }
    self->renderer.destroy_material(self->renderer.self, material);
    test_scene_destroy(self);
}

const conform_check renderer_checks[] = {
    {"renderer.restarts", "A renderer says why it cannot start, and starts again after `stop`.",
     "Call cadre_fail before returning false, and leave the context in `stop` as `open` left it.",
     ASPECT_RENDERER, CADRE_NAMES("plugin.runs"), .run = check_restarts},
    {"renderer.zero_size", "A frame or a viewport may be empty, as while a window is minimised.",
     "Draw nothing for it, and return true; do not divide by its size.", ASPECT_RENDERER,
     CADRE_NAMES("renderer.restarts"), .provokes = true, .run = check_zero_size},
    {"renderer.stale_handles", "A destroyed handle is ignored, and never mistaken for another.",
     "Put a generation in each handle, as <cadre/handles.h> does, and skip a draw whose mesh or "
     "material is stale. A material keeps its textures' pictures.",
     ASPECT_RENDERER, CADRE_NAMES("renderer.restarts"), .provokes = true,
     .run = check_stale_handles},
    {"renderer.pointers", "A renderer keeps no pointer that it is given.",
     "Copy vertices, pixels, names and frames before the call returns.", ASPECT_RENDERER,
     CADRE_NAMES("renderer.restarts"), .provokes = true, .run = check_pointers},
    {0},
};
