// A studio: the renderer under test, and a frame to fill in by hand.
//
// The picture is dark and the sun shines from behind the camera, which is orthographic, so a
// square can be put where it will cover exactly the pixels of a given rectangle.
#pragma once

#include "bench.h"

enum {
    STUDIO_WIDTH = 128,
    STUDIO_HEIGHT = 96,
    PIXELS_PER_METRE = 16,
    STUDIO_DRAWS = 8,
};

typedef struct picture {
    uint8_t pixels[STUDIO_HEIGHT][STUDIO_WIDTH][4];
} picture;

typedef struct studio {
    bench *bench;
    cadre_renderer renderer;
    bool started;
    bool lends; ///< Gives the renderer everything in fenced memory, for the one call.
    cadre_frame frame;
    cadre_render_view views[CADRE_MAX_GAME_VIEWS];
    const cadre_render_view *view_list[CADRE_MAX_GAME_VIEWS];
    cadre_draw draws[CADRE_MAX_GAME_VIEWS][STUDIO_DRAWS]; ///< Each view's opaque ones.
    cadre_instance instances[4 * STUDIO_DRAWS];
    picture picture; ///< The last that was shot.
} studio;

studio *studio_create(bench *on);

/// Off screen.
bool studio_start(studio *self, cadre_error *error);
void studio_stop(studio *self);

/// Stops it too. Null is ignored.
void studio_destroy(studio *self);

/// Opens a bench, and starts a studio on it; skips the check if this machine has no device for it.
studio *studio_open(const conform_trial *trial);

// Things to draw

/// From -1 to 1 in x and y, facing +Z, with (0, 0) of a texture at its top left.
cadre_mesh_desc studio_square(void);
cadre_material_desc studio_paint(float red, float green, float blue);

// Each of these fails the check if the renderer refuses.
cadre_mesh studio_add_mesh(studio *self, cadre_mesh_desc desc);
cadre_material studio_add_material(studio *self, cadre_material_desc desc);
cadre_texture studio_add_texture(studio *self, uint32_t width, uint32_t height,
                                 const uint8_t *pixels);

// The frame

/// Leaves one view of the whole picture, with nothing in it.
void studio_clear(studio *self);

/// Shares the frame among four copies of the first view, with nothing in them.
void studio_split_in_four(studio *self);

/// Adds an opaque draw of one instance to a view, such that the square covers `area` of its
/// viewport. A larger `z` is nearer, up to 4.
cadre_draw *studio_show(studio *self, uint32_t view, cadre_mesh mesh, cadre_material material,
                        cadre_rectangle area, float z);

/// A textured square on one side or the other.
bool studio_set_sample_scene(studio *self, bool on_the_right, cadre_error *error);

bool studio_draw(studio *self, cadre_error *error);
bool studio_try_to_shoot(studio *self, cadre_error *error);

/// Fails the check instead.
const picture *studio_shoot(studio *self);

// Judging pictures. None of this minds how a thing is shaded, or an outline of up to 3 pixels.

bool studio_is_brighter_on_the_right(const studio *self);

/// The share of an area's pixels in which two pictures plainly differ.
float picture_difference(const picture *a, const picture *b, cadre_rectangle area);

/// Draws the frame, and fails the check unless it covers just these areas of the picture that it
/// would be with nothing in it. A renderer that cannot capture has only to draw it.
void studio_expect_coverage(studio *self, const char *scene, const cadre_rectangle *areas,
                            uint32_t count);
