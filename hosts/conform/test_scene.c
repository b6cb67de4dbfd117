// See test_scene.h; picture_comparison.c has the judging of pictures.
#include "test_scene.h"

#include "guarded_memory.h"

#include <cadre/math.h>

#include <stdlib.h>

#define WAIT_NS 100000000u

/// Works on a null array too.
static void *lend(const test_scene *self, const void *items, size_t count, size_t size) {
    return self->lends ? guarded_lend(items, count * size) : (void *)items;
}

#define LEND(self, array, count) ((array) = lend(self, array, count, sizeof *(array)))

static void *lend_sized(const test_scene *self, void *table) {
    return lend(self, table, 1, *(const uint32_t *)table);
}

static void take_back(const test_scene *self) {
    if (self->lends) {
        guarded_take_back();
    }
}

test_scene *test_scene_create(fixture *on) {
    test_scene *self = conform_allocate(1, sizeof *self);
    self->fixture = on;
    cadre_module_find(on->module, CADRE_RENDERER, &self->renderer, sizeof self->renderer);
    test_scene_clear(self);
    return self;
}

bool test_scene_start(test_scene *self, cadre_error *error) {
    cadre_render_target target = {.size = sizeof target};
    cadre_renderer_info info = {.size = sizeof info};
    conform_doing("starting the renderer");
    error->message[0] = '\0';
    self->started = self->renderer.start(self->renderer.self, lend_sized(self, &target), error);
    take_back(self);
    fixture_watch_float_mode(self->fixture, "in `start`");
    if (self->started) {
        conform_doing("asking the renderer to describe itself");
        self->renderer.describe(self->renderer.self, lend_sized(self, &info));
        take_back(self);
    }
    return self->started;
}

void test_scene_stop(test_scene *self) {
    if (self->started) {
        conform_doing("stopping the renderer");
        self->renderer.stop(self->renderer.self);
    }
    self->started = false;
}

void test_scene_destroy(test_scene *self) {
    if (self) {
        test_scene_stop(self);
        free(self);
    }
}

test_scene *test_scene_open(const conform_trial *trial) {
    fixture *on = conform_allocate(1, sizeof *on);
    fixture_open(on, trial, (fixture_options){0});
    test_scene *self = test_scene_create(on);
    cadre_error error;
    if (!test_scene_start(self, &error)) {
        if (!error.message[0]) {
            conform_fail("`start` fails without saying why");
        }
        conform_skip("it does not start off screen here: %s", error.message);
    }
    return self;
}

// Things to draw

cadre_mesh_desc test_scene_square(void) {
    static const cadre_vec3 positions[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
    static const cadre_vec3 normals[] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    static const cadre_vec2 uvs[] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    return (cadre_mesh_desc){.size = sizeof(cadre_mesh_desc),
                             .vertex_count = CADRE_COUNT(positions),
                             .index_count = CADRE_COUNT(indices),
                             .indices = indices,
                             .positions = positions,
                             .normals = normals,
                             .uvs = {uvs}};
}

cadre_material_desc test_scene_paint(float red, float green, float blue) {
    return (cadre_material_desc){.size = sizeof(cadre_material_desc),
                                 .name = "paint",
                                 .base_colour = {red, green, blue, 1},
                                 .roughness = 1,
                                 .normal_scale = 1,
                                 .occlusion_strength = 1,
                                 .alpha_cutoff = 0.5f};
}

static cadre_mesh create_mesh(test_scene *self, cadre_mesh_desc desc, cadre_error *error) {
    conform_doing("creating a mesh");
    LEND(self, desc.indices, desc.index_count);
    LEND(self, desc.positions, desc.vertex_count);
    LEND(self, desc.normals, desc.vertex_count);
    LEND(self, desc.uvs[0], desc.vertex_count);
    LEND(self, desc.influences, desc.vertex_count);
    LEND(self, desc.lods, desc.lod_count);
    LEND(self, desc.morph_positions, (size_t)desc.morph_count * desc.vertex_count);
    cadre_mesh made =
        self->renderer.create_mesh(self->renderer.self, lend_sized(self, &desc), error);
    take_back(self);
    return made;
}

static cadre_texture create_texture(test_scene *self, cadre_texture_desc desc, cadre_error *error) {
    conform_doing("creating a texture");
    LEND(self, desc.pixels, (size_t)4 * desc.width * desc.height);
    cadre_texture made =
        self->renderer.create_texture(self->renderer.self, lend_sized(self, &desc), error);
    take_back(self);
    return made;
}

static cadre_material create_material(test_scene *self, cadre_material_desc desc,
                                      cadre_error *error) {
    conform_doing("creating a material");
    LEND(self, desc.name, strlen(desc.name) + 1);
    cadre_material made =
        self->renderer.create_material(self->renderer.self, lend_sized(self, &desc), error);
    take_back(self);
    return made;
}

cadre_mesh test_scene_add_mesh(test_scene *self, cadre_mesh_desc desc) {
    cadre_error error = {"`create_mesh` fails without saying why"};
    cadre_mesh made = create_mesh(self, desc, &error);
    conform_require(made.id, &error);
    return made;
}

cadre_texture test_scene_add_texture(test_scene *self, uint32_t width, uint32_t height,
                                     const uint8_t *pixels) {
    cadre_error error = {"`create_texture` fails without saying why"};
    cadre_texture_desc desc = {sizeof desc, width, height, pixels, false};
    cadre_texture made = create_texture(self, desc, &error);
    conform_require(made.id, &error);
    return made;
}

cadre_material test_scene_add_material(test_scene *self, cadre_material_desc desc) {
    cadre_error error = {"`create_material` fails without saying why"};
    cadre_material made = create_material(self, desc, &error);
    conform_require(made.id, &error);
    return made;
}

// The frame

void test_scene_clear(test_scene *self) {
    const cadre_vec3 night = {0.004f, 0.004f, 0.008f};
    self->views[0] = (cadre_render_view){
        .size = sizeof self->views[0],
        .viewport = {0, 0, PICTURE_WIDTH, PICTURE_HEIGHT},
        .camera = {{0, 0, 5},
                   cadre_quat_identity(),
                   0,
                   (float)PICTURE_HEIGHT / PIXELS_PER_METRE,
                   0.5f,
                   50},
        .environment = {{0, 0, 1}, {0.7f, 0.7f, 0.7f}, night, night, night, 0},
        .shadow_camera = {{0, 0, 10}, cadre_quat_identity(), .height = 12, .far_plane = 30},
        .opaque = self->draws[0],
    };
    self->frame = (cadre_frame){.size = sizeof self->frame,
                                .width = PICTURE_WIDTH,
                                .height = PICTURE_HEIGHT,
                                .view_count = 1,
                                .views = self->view_list,
                                .instances = self->instances};
    for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
        self->view_list[i] = &self->views[i];
    }
}

void test_scene_split_in_four(test_scene *self) {
    float xs[] = {0, floorf((float)self->frame.width / 2), (float)self->frame.width};
    float ys[] = {0, floorf((float)self->frame.height / 2), (float)self->frame.height};
    cadre_render_view first = self->views[0];
    for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
        uint32_t x = i % 2, y = i / 2;
        cadre_render_view *view = &self->views[i];
        *view = first;
        view->viewport = (cadre_rectangle){xs[x], ys[y], xs[x + 1] - xs[x], ys[y + 1] - ys[y]};
        view->camera.height = first.camera.height / 2;
        view->opaque = self->draws[i];
        view->opaque_count = 0;
    }
    self->frame.view_count = CADRE_MAX_GAME_VIEWS;
}

cadre_draw *test_scene_show(test_scene *self, uint32_t view, cadre_mesh mesh,
                            cadre_material material, cadre_rectangle area, float z) {
    cadre_render_view *in = &self->views[view];
    float x = (area.x + (area.width - in->viewport.width) / 2) / PIXELS_PER_METRE;
    float y = -(area.y + (area.height - in->viewport.height) / 2) / PIXELS_PER_METRE;
    uint32_t instance = self->frame.instance_count++;
    self->instances[instance] = (cadre_instance){
        .world = {{{area.width / 2 / PIXELS_PER_METRE, 0, 0, in->camera.position.x + x},
                   {0, area.height / 2 / PIXELS_PER_METRE, 0, in->camera.position.y + y},
                   {0, 0, 1, z}}},
        .tint = {UINT16_MAX, UINT16_MAX, UINT16_MAX, UINT16_MAX},
        .id = instance + 1,
    };
    cadre_draw *draw = &self->draws[view][in->opaque_count++];
    *draw = (cadre_draw){mesh, material, .first_instance = instance, .instance_count = 1};
    return draw;
}

/// The side is in the mesh and not in the frame, so that one world's mesh in another's would show.
bool test_scene_set_sample(test_scene *self, bool on_the_right, cadre_error *error) {
    static const uint8_t white[] = {255, 255, 255, 255};
    cadre_mesh_desc square = test_scene_square();
    cadre_material_desc paint = test_scene_paint(1, 1, 1);
    cadre_vec3 positions[4];
    for (uint32_t i = 0; i < CADRE_COUNT(positions); i++) {
        positions[i] = cadre_add(square.positions[i], (cadre_vec3){on_the_right ? 2 : -2, 0, 0});
    }
    square.positions = positions;
    cadre_texture_desc pixel = {sizeof pixel, 1, 1, white, false};
    cadre_texture texture = create_texture(self, pixel, error);
    paint.maps[CADRE_MAP_BASE_COLOUR].texture = texture;
    cadre_mesh mesh = texture.id ? create_mesh(self, square, error) : (cadre_mesh){0};
    cadre_material material = mesh.id ? create_material(self, paint, error) : (cadre_material){0};
    test_scene_show(self, 0, mesh, material, (cadre_rectangle){48, 32, 32, 32}, 0);
    return material.id != 0;
}

static const cadre_render_view *lend_view(const test_scene *self, cadre_render_view *view) {
    LEND(self, view->lights, view->light_count);
    LEND(self, view->casters, view->caster_count);
    LEND(self, view->opaque, view->opaque_count);
    LEND(self, view->blended, view->blended_count);
    LEND(self, view->lines, view->line_count);
    LEND(self, view->quads, view->quad_count);
    return lend_sized(self, view);
}

/// With null `pixels` it draws.
static bool submit(test_scene *self, uint8_t *pixels, cadre_error *error) {
    cadre_frame frame = self->frame;
    cadre_render_view views[CADRE_MAX_GAME_VIEWS];
    const cadre_render_view *view_list[CADRE_MAX_GAME_VIEWS];
    for (uint32_t i = 0; i < frame.view_count; i++) {
        views[i] = self->views[i];
        view_list[i] = lend_view(self, &views[i]);
    }
    frame.views = lend(self, view_list, frame.view_count, sizeof *view_list);
    LEND(self, frame.instances, frame.instance_count);
    LEND(self, frame.bones, frame.bone_count);
    LEND(self, frame.weights, frame.weight_count);
    LEND(self, frame.quads, frame.quad_count);
    const cadre_frame *given = lend_sized(self, &frame);
    conform_doing("%s a frame of %ux%u", pixels ? "capturing" : "drawing", frame.width,
                  frame.height);
    cadre_fail(error, "`%s` fails without saying why", pixels ? "capture" : "draw");
    bool done = pixels ? self->renderer.capture(self->renderer.self, given, pixels, error)
                       : self->renderer.draw(self->renderer.self, given, error);
    take_back(self);
    return done;
}

bool test_scene_draw(test_scene *self, cadre_error *error) {
    conform_doing("waiting for the renderer to be ready");
    while (self->renderer.wait && !self->renderer.wait(self->renderer.self, WAIT_NS)) {
    }
    return submit(self, NULL, error);
}

bool test_scene_try_to_capture(test_scene *self, cadre_error *error) {
    return submit(self, (uint8_t *)self->picture.pixels, error);
}

const picture *test_scene_capture(test_scene *self) {
    cadre_error error;
    conform_require(test_scene_try_to_capture(self, &error), &error);
    return &self->picture;
}
