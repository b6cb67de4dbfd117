// Reference scenes, whose coverage is known from how they are built. Only the last check asks for
// any colour, so a renderer in another style passes the rest.
#include "test_scene.h"

#include <cadre/affine.h>

#include <stdlib.h>

static const cadre_rectangle left = {16, 8, 32, 40}, right = {72, 56, 40, 32};
static const cadre_material plain_white = {0};

static test_scene *open_with_camera(const conform_trial *trial) {
    test_scene *self = test_scene_open(trial);
    if (!self->renderer.capture) {
        conform_skip("it has no `capture`, so its pictures cannot be seen");
    }
    return self;
}

// Coverage

static void expect_instances(test_scene *self, cadre_mesh square) {
    static const cadre_rectangle areas[] = {
        {4, 60, 24, 24}, {36, 8, 24, 24}, {68, 36, 24, 24}, {100, 64, 24, 24}};
    test_scene_clear(self);
    for (uint32_t i = 0; i < CADRE_COUNT(areas); i++) {
        test_scene_show(self, 0, square, plain_white, areas[i], 0);
    }
    self->draws[0][0].first_instance = 1;
    self->draws[0][0].instance_count = 3;
    self->views[0].opaque_count = 1;
    test_scene_expect_coverage(self, "one draw of the last three of four instances", areas + 1, 3);
}

/// With a right angle of view, 5 m away a metre is a tenth of the picture's height.
static void expect_perspective(test_scene *self, cadre_mesh square) {
    const float metre = PICTURE_HEIGHT / 10.0f;
    cadre_quat turn = cadre_quat_about((cadre_vec3){0, 1, 0}, CADRE_PI / 2);
    test_scene_clear(self);
    test_scene_show(self, 0, square, plain_white, left, 0);
    self->instances[0].world = cadre_affine_of((cadre_transform){{0, 1, -2}, turn, {2, 2, 2}});
    self->views[0].camera = (cadre_camera){{5, 0, 0}, turn, CADRE_PI / 2, 0, 0.5f, 50};
    self->views[0].environment.to_sun = (cadre_vec3){1, 0, 0};
    cadre_rectangle area = {PICTURE_WIDTH / 2.0f, PICTURE_HEIGHT / 2.0f - 3 * metre, 4 * metre,
                            4 * metre};
    test_scene_expect_coverage(self, "a square in perspective, from a camera that is turned", &area,
                               1);
    self->instances[0].world.m[0][3] = 10;
    test_scene_expect_coverage(self, "a square behind the camera", NULL, 0);
}

static void mirror(test_scene *self, const cadre_draw *draw) {
    self->instances[draw->first_instance].world.m[0][0] *= -1;
}

static void expect_sides(test_scene *self, cadre_mesh square) {
    cadre_material_desc both_sides = test_scene_paint(1, 1, 1);
    both_sides.double_sided = both_sides.unlit = true;
    test_scene_clear(self);
    mirror(self, test_scene_show(self, 0, square, plain_white, left, 0));
    mirror(self,
           test_scene_show(self, 0, square, test_scene_add_material(self, both_sides), right, 0));
    test_scene_expect_coverage(self, "two squares from behind, of which one is double-sided",
                               &right, 1);
    self->draws[0][0].flags = CADRE_DRAW_MIRRORED;
    self->views[0].opaque_count = 1;
    test_scene_expect_coverage(self, "a mirrored square, with CADRE_DRAW_MIRRORED", &left, 1);
}

static void expect_blended(test_scene *self, cadre_mesh square) {
    cadre_material_desc glass = test_scene_paint(1, 1, 1);
    glass.alpha_mode = CADRE_ALPHA_BLEND;
    glass.base_colour.w = 0.95f;
    test_scene_clear(self);
    cadre_render_view *view = &self->views[0];
    view->blended =
        test_scene_show(self, 0, square, test_scene_add_material(self, glass), right, 0);
    view->blended_count = 1;
    view->opaque_count = 0;
    test_scene_expect_coverage(self, "a blended square", &right, 1);
}

static void check_coverage(const conform_trial *trial) {
    test_scene *self = open_with_camera(trial);
    cadre_mesh square = test_scene_add_mesh(self, test_scene_square());
    test_scene_show(self, 0, square, plain_white, left, 0);
    test_scene_expect_coverage(self, "a square at the top left", &left, 1);
    expect_instances(self, square);
    expect_perspective(self, square);
    expect_sides(self, square);
    expect_blended(self, square);
}

// Depth

static void check_depth(const conform_trial *trial) {
    test_scene *self = open_with_camera(trial);
    cadre_mesh square = test_scene_add_mesh(self, test_scene_square());
    cadre_material dark = test_scene_add_material(self, test_scene_paint(0.2f, 0, 0));
    test_scene_show(self, 0, square, plain_white, left, 1);
    picture alone = *test_scene_capture(self);
    for (int far_first = 0; far_first < 2; far_first++) {
        test_scene_clear(self);
        for (int i = 0; i < 2; i++) {
            bool is_far = i != far_first;
            test_scene_show(self, 0, square, is_far ? dark : plain_white, left, is_far ? -1 : 1);
        }
        if (picture_difference(&alone, test_scene_capture(self), left) > 0.1f) {
            conform_fail("a square that is drawn %s a nearer one shows through it",
                         far_first ? "before" : "after");
        }
    }
}

// Deformation

/// Each scene moves a square that would cover `home` by its own width and a half.
static void check_deformation(const conform_trial *trial) {
    static const cadre_rectangle home = {8, 32, 24, 24}, moved = {44, 32, 24, 24};
    static const cadre_vec3 offsets[] = {{6, 0, 0}, {6, 0, 0}, {6, 0, 0}, {6, 0, 0}};
    const cadre_influence shared = {{1, 0}, {0.5f, 0.5f}};
    const cadre_influence influences[] = {shared, shared, shared, shared};
    test_scene *self = open_with_camera(trial);

    cadre_mesh_desc skinned = test_scene_square();
    cadre_affine bones[] = {cadre_affine_identity(), cadre_affine_identity(),
                            cadre_affine_identity()};
    bones[2].m[0][3] = offsets[0].x;
    skinned.influences = influences;
    test_scene_show(self, 0, test_scene_add_mesh(self, skinned), plain_white, home, 0)->flags =
        CADRE_DRAW_SKINNED;
    self->instances[0].first_bone = 1;
    self->frame.bones = bones;
    self->frame.bone_count = CADRE_COUNT(bones);
    test_scene_expect_coverage(self, "a square between two bones, of which one has moved", &moved,
                               1);

    cadre_mesh_desc morphed = test_scene_square();
    const float weights[] = {0, 0.5f};
    morphed.morph_positions = offsets;
    morphed.morph_count = 1;
    test_scene_clear(self);
    test_scene_show(self, 0, test_scene_add_mesh(self, morphed), plain_white, home, 0);
    self->instances[0].first_weight = 1;
    self->frame.weights = weights;
    self->frame.weight_count = CADRE_COUNT(weights);
    test_scene_expect_coverage(self, "a square halfway to its morph target", &moved, 1);

    static const cadre_vec3 corners[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0},
                                         {2, -1, 0},  {4, -1, 0}, {4, 1, 0}, {2, 1, 0}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};
    static const cadre_mesh_lod levels[] = {{0, 6, 0}, {6, 6, 3}};
    cadre_mesh_desc levelled = {sizeof levelled,      CADRE_TRIANGLES, CADRE_COUNT(corners),
                                CADRE_COUNT(indices), indices,         corners,
                                .lod_count = 2,       .lods = levels};
    test_scene_clear(self);
    test_scene_show(self, 0, test_scene_add_mesh(self, levelled), plain_white, home, 0)->lod = 1;
    test_scene_expect_coverage(self, "the second level of detail of a mesh with no normals", &moved,
                               1);
}

// Views

/// Every view draws all four squares, and its camera stands before one. The first overhangs its
/// viewport.
static void check_views(const conform_trial *trial) {
    static const cadre_rectangle within[] = {
        {40, 24, 48, 48}, {32, 4, 24, 20}, {4, 24, 28, 20}, {36, 20, 24, 24}};
    static const cadre_rectangle seen[] = {
        {40, 24, 24, 24}, {96, 4, 24, 20}, {4, 72, 28, 20}, {100, 68, 24, 24}};
    test_scene *self = open_with_camera(trial);
    cadre_mesh square = test_scene_add_mesh(self, test_scene_square());
    test_scene_split_in_four(self);
    for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
        self->views[i].camera.position.x = 20 * (float)i;
        test_scene_show(self, i, square, plain_white, within[i], 0);
        self->draws[i][0].first_instance = 0;
        self->draws[i][0].instance_count = CADRE_MAX_GAME_VIEWS;
    }
    test_scene_expect_coverage(self, "four views", seen, CADRE_COUNT(seen));
    self->views[3].opaque_count = 0;
    test_scene_expect_coverage(self, "four views, of which the last draws nothing", seen, 3);
}

// The overlay

static void check_overlay(const conform_trial *trial) {
    static const uint8_t top_half[] = {255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255,
                                       255, 255, 255, 255, 255, 255, 255, 255, 0,   255, 255,
                                       255, 0,   255, 255, 255, 0,   255, 255, 255, 0};
    const cadre_vec4 white = {1, 1, 1, 1};
    test_scene *self = open_with_camera(trial);
    cadre_texture texture = test_scene_add_texture(self, 1, 8, top_half);
    cadre_quad hud = {{24, 8, 100, 20}, .colour = white};
    cadre_quad over[] = {{{4, 4, 24, 40}, {0, 0, 1, 1}, white, texture},
                         {{100, 64, 20, 20}, .colour = {1, 1, 1, 0}}};
    test_scene_split_in_four(self);
    self->views[2].quads = &hud;
    self->views[2].quad_count = 1;
    test_scene_expect_coverage(self, "a quad that overhangs the third of four views",
                               &(cadre_rectangle){24, 56, 40, 20}, 1);
    test_scene_clear(self);
    self->frame.quads = over;
    self->frame.quad_count = CADRE_COUNT(over);
    test_scene_expect_coverage(self, "a quad whose texture's lower half is clear, and a clear quad",
                               &(cadre_rectangle){4, 4, 24, 20}, 1);
    test_scene_clear(self);
    test_scene_show(self, 0, test_scene_add_mesh(self, test_scene_square()), plain_white, left, 4);
    picture uncovered = *test_scene_capture(self);
    self->views[0].quads = &(cadre_quad){left, .colour = {0, 0, 0, 1}};
    self->views[0].quad_count = 1;
    if (picture_difference(&uncovered, test_scene_capture(self), left) < 0.9f) {
        conform_fail("a black quad does not hide the white square that is in its view");
    }
}

// Our look

static int srgb_of(float linear) {
    float encoded =
        linear < 0.0031308f ? 12.92f * linear : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
    return (int)lroundf(255 * encoded);
}

/// A rough surface's reflection takes a few hundredths of its light.
static void expect_colour(test_scene *self, const char *scene, cadre_rectangle area,
                          cadre_vec3 linear) {
    const int wanted[] = {srgb_of(linear.x), srgb_of(linear.y), srgb_of(linear.z)};
    const uint8_t *seen =
        test_scene_capture(self)
            ->pixels[(int)(area.y + area.height / 2)][(int)(area.x + area.width / 2)];
    for (int channel = 0; channel < 3; channel++) {
        if (abs(seen[channel] - wanted[channel]) > 6) {
            conform_fail("%s is %d %d %d in sRGB, and should be %d %d %d", scene, seen[0], seen[1],
                         seen[2], wanted[0], wanted[1], wanted[2]);
        }
    }
}

static void check_look(const conform_trial *trial) {
    static const uint8_t orange[] = {255, 188, 0, 255};
    test_scene *self = open_with_camera(trial);
    cadre_mesh square = test_scene_add_mesh(self, test_scene_square());
    cadre_render_view *view = &self->views[0];
    cadre_material_desc flat = test_scene_paint(0.5f, 0.5f, 1);
    flat.unlit = true;
    flat.maps[CADRE_MAP_BASE_COLOUR].texture = test_scene_add_texture(self, 1, 1, orange);
    test_scene_show(self, 0, square, test_scene_add_material(self, flat), left, 0);
    expect_colour(self, "an unlit, textured square", left, (cadre_vec3){0.5f, 0.25f, 0});

    cadre_draw *matte = test_scene_show(self, 0, square, plain_white, right, 0);
    view->environment.sun_colour = (cadre_vec3){0.6f, 0.4f, 0.2f};
    expect_colour(self, "a white square that faces the sun", right, view->environment.sun_colour);
    view->environment.to_sun = (cadre_vec3){0.866f, 0, 0.5f};
    expect_colour(self, "a white square at 60 degrees to the sun", right,
                  cadre_scale(view->environment.sun_colour, 0.5f));

    view->environment.to_sun = (cadre_vec3){0, 0, 1};
    view->casters = test_scene_show(self, 0, matte->mesh, plain_white, right, 2);
    view->caster_count = 1;
    view->opaque_count--;
    expect_colour(self, "a white square in shadow", right, view->environment.horizon);

    view->quads = &(cadre_quad){left, .colour = {0, 0, 1, 0.5f}};
    view->quad_count = 1;
    expect_colour(self, "a blue quad of half alpha over the textured square", left,
                  (cadre_vec3){0.25f, 0.125f, 0.5f});
}

const conform_check picture_checks[] = {
    {"renderer.coverage", "Each instance covers the pixels that its matrix and the camera give it.",
     "Take the matrices from <cadre/camera.h>, write the top row first, draw `instance_count` "
     "instances from `first_instance`, and cull back faces as the material and the flags say.",
     ASPECT_RENDERER, CADRE_NAMES("renderer.restarts"), .run = check_coverage},
    {"renderer.depth", "The nearest opaque surface is seen, whatever the order of the draws.",
     "Test and write depth. With <cadre/camera.h> a greater depth is nearer, so clear it to 0.",
     ASPECT_RENDERER, CADRE_NAMES("renderer.coverage"), .run = check_depth},
    {"renderer.deformation", "A mesh follows its bones, its morph weights and its level of detail.",
     "Count bones from the instance's `first_bone` and weights from its `first_weight`, apply both "
     "before `world`, and draw the indices of lods[draw.lod].",
     ASPECT_RENDERER, CADRE_NAMES("renderer.coverage"), .run = check_deformation},
    {"renderer.views", "Each view shows its own draws through its own camera, within its viewport.",
     "Set the viewport and the scissor for every view, counting from the top left.",
     ASPECT_RENDERER, CADRE_NAMES("renderer.coverage"), .run = check_views},
    {"renderer.overlay", "Quads are drawn over the scene, with their textures and their alpha.",
     "Place a view's quads from its viewport's corner and clip them to it. Draw them after its "
     "meshes and the frame's last of all, without a depth test.",
     ASPECT_RENDERER, CADRE_NAMES("renderer.coverage"), .run = check_overlay},
    {"renderer.look", "Colours, sunlight, shadows and blending are as in Cadre's own renderers.",
     "Light and blend in linear colours and encode them as sRGB, as <cadre/shaders/> does. A "
     "renderer with a style of its own need not pass.",
     ASPECT_RENDERER, CADRE_NAMES("renderer.coverage"), .optional = true, .run = check_look},
    {0},
};
