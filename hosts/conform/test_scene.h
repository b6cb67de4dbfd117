// A test scene: the renderer under test, and a frame to fill in by hand.
//
// The picture is dark and the sun shines from behind the camera, which is orthographic, so a
// square can be put where it will cover exactly the pixels of a given rectangle.
#pragma once

#include "fixture.h"

enum {
    PICTURE_WIDTH = 128,
    PICTURE_HEIGHT = 96,
    PIXELS_PER_METRE = 16,
    MOST_DRAWS = 8,
};

typedef struct picture {
    uint8_t pixels[PICTURE_HEIGHT][PICTURE_WIDTH][4];
} picture;

typedef struct test_scene {
    fixture *fixture;
    cadre_renderer renderer;
    bool started;
    bool lends; ///< Gives the renderer everything in guarded memory, for the one call.
    cadre_frame frame;
    cadre_render_view views[CADRE_MAX_GAME_VIEWS];
    const cadre_render_view *view_list[CADRE_MAX_GAME_VIEWS];
    cadre_draw draws[CADRE_MAX_GAME_VIEWS][MOST_DRAWS]; ///< Each view's opaque ones.
    cadre_instance instances[4 * MOST_DRAWS];
    picture picture; ///< The last that was captured.
} test_scene;

test_scene *test_scene_create(fixture *on);

/// Off screen.
bool test_scene_start(test_scene *self, cadre_error *error);
void test_scene_stop(test_scene *self);

/// Stops it too. Null is ignored.
void test_scene_destroy(test_scene *self);

/// Opens a fixture, and starts a test scene on it; skips the check if this machine has no device
/// for it.
test_scene *test_scene_open(const conform_trial *trial);

// Things to draw

/// From -1 to 1 in x and y, facing +Z, with (0, 0) of a texture at its top left.
cadre_mesh_desc test_scene_square(void);
cadre_material_desc test_scene_paint(float red, float green, float blue);

// Each of these fails the check if the renderer refuses.
cadre_mesh test_scene_add_mesh(test_scene *self, cadre_mesh_desc desc);
cadre_material test_scene_add_material(test_scene *self, cadre_material_desc desc);
cadre_texture test_scene_add_texture(test_scene *self, uint32_t width, uint32_t height,
                                     const uint8_t *pixels);

// The frame

/// Leaves one view of the whole picture, with nothing in it.
void test_scene_clear(test_scene *self);

/// Shares the frame among four copies of the first view, with nothing in them.
void test_scene_split_in_four(test_scene *self);

/// Adds an opaque draw of one instance to a view, such that the square covers `area` of its
/// viewport. A larger `z` is nearer, up to 4.
cadre_draw *test_scene_show(test_scene *self, uint32_t view, cadre_mesh mesh,
                            cadre_material material, cadre_rectangle area, float z);

/// A textured square on one side or the other.
bool test_scene_set_sample(test_scene *self, bool on_the_right, cadre_error *error);

bool test_scene_draw(test_scene *self, cadre_error *error);
bool test_scene_try_to_capture(test_scene *self, cadre_error *error);

/// Fails the check instead.
const picture *test_scene_capture(test_scene *self);

// Judging pictures. None of this minds how a thing is shaded, or an outline of up to 3 pixels.

bool test_scene_is_brighter_on_the_right(const test_scene *self);

/// The share of an area's pixels in which two pictures plainly differ.
float picture_difference(const picture *a, const picture *b, cadre_rectangle area);

/// Draws the frame, and fails the check unless it covers just these areas of the picture that it
/// would be with nothing in it. A renderer that cannot capture has only to draw it.
void test_scene_expect_coverage(test_scene *self, const char *scene, const cadre_rectangle *areas,
                                uint32_t count);
