// A started renderer and a frame to fill in by hand. Vulkan runs under its validation layers, and
// OpenGL with its debug output on.
//
// At first the picture is 64 x 64 and black, with no light. One orthographic camera at z = 5 looks
// down -Z, and sees x and y from -1 to 1.
#pragma once

#include <cadre/projection.h>
#include <cadre/renderer.h>
#include <harness.h>

enum {
    FIXTURE_VIEWS = 4,
    FIXTURE_DRAWS = 16,
    FIXTURE_INSTANCES = 64,
    FIXTURE_PIXELS = 800 * 600
};

typedef struct fixture {
    cadre_registry *registry;
    cadre_renderer renderer;
    cadre_render_target target; ///< For the next start.
    cadre_frame frame;
    cadre_render_view views[FIXTURE_VIEWS];
    const cadre_render_view *view_list[FIXTURE_VIEWS];
    cadre_draw casters[FIXTURE_DRAWS], opaque[FIXTURE_DRAWS], blended[FIXTURE_DRAWS];
    cadre_instance instances[FIXTURE_INSTANCES];
    uint64_t allocations; ///< That the plugin has asked for.
    uint64_t failing;     ///< The one of them that fails, counting from 1.
    bool debugging;       ///< OpenGL has said that its debug output is on.
    char warning[256];    ///< The plugin's first.
    uint8_t pixels[FIXTURE_PIXELS * 4];
} fixture;

/// Loads the plugin without starting it.
fixture *load_fixture(const char *plugin);
void start_fixture(fixture *s, const cadre_window *window, bool best_quality);

/// With `target` as it stands.
bool try_to_start(fixture *s, cadre_error *error);

cadre_renderer_info describe(const fixture *s);

/// The plugin that a suite is about. The build defines it.
extern const char tested_renderer[];

/// That one, off screen.
fixture *open_fixture(bool best_quality);

/// Asserts that the validation layers and the debug output have said nothing.
void close_fixture(fixture *s);

/// Sets the size of the frame and of the first viewport.
void resize(fixture *s, uint32_t width, uint32_t height);

/// Shares the frame among four copies of the first view.
void split_in_four(fixture *s);

/// From -1 to 1 in x and y, facing +Z, with (0, 0) of the texture at its top left.
cadre_mesh_desc square(void);

/// White, rough and not metal.
cadre_material_desc matte(void);
cadre_material_desc unlit(float red, float green, float blue);

cadre_mesh add_mesh(fixture *s, cadre_mesh_desc desc);
cadre_material add_material(fixture *s, cadre_material_desc desc);
cadre_texture add_texture(fixture *s, uint32_t width, uint32_t height, const uint8_t *pixels,
                          bool linear);

/// Scaled and then moved.
cadre_affine at(float x, float y, float z, float scale);

/// Adds an instance, and a draw of it to the first view's opaque or blended list.
cadre_draw *show(fixture *s, cadre_mesh mesh, cadre_material material, cadre_affine world);
cadre_draw *show_blended(fixture *s, cadre_mesh mesh, cadre_material material, cadre_affine world);

/// Removes the first view's draws, and all the instances.
void clear(fixture *s);

/// Shows a square that casts a shadow, and tells the renderer to prepare for it.
void prepare_a_square(fixture *s);

/// Draws that square under a line and a quad: solid and faded, with and without shadows.
void draw_the_square_every_way(fixture *s);

/// Captures the frame. With CADRE_TEST_PICTURES set to a folder, it is also saved there.
void shoot(fixture *s);

/// Draws the frame without capturing it.
void draw(fixture *s);

/// In place of all else, with a new mesh and material.
void show_green_square(fixture *s);
void assert_draws_green(fixture *s);

const uint8_t *pixel(const fixture *s, int x, int y);

/// The pixel in which the first view shows a point.
const uint8_t *pixel_at(const fixture *s, float x, float y, float z);

int srgb_of(float linear);

/// Whether an sRGB pixel shows a linear colour, within rounding.
bool shows(const uint8_t *seen, float red, float green, float blue);

#define assert_colour(seen, red, green, blue)                                                      \
    do {                                                                                           \
        const uint8_t *got = (seen);                                                               \
        ck_assert_msg(shows(got, red, green, blue), "%s is %d %d %d %d, not %d %d %d 255", #seen,  \
                      got[0], got[1], got[2], got[3], srgb_of(red), srgb_of(green),                \
                      srgb_of(blue));                                                              \
    } while (0)

#define assert_grey(seen, grey) assert_colour(seen, grey, grey, grey)

/// All of those below, which any renderer that draws must pass.
void add_drawing_tests(Suite *suite);

void add_geometry_tests(Suite *suite);
void add_material_tests(Suite *suite);
void add_light_tests(Suite *suite);
void add_view_tests(Suite *suite);
void add_handle_tests(Suite *suite);
void add_lifetime_tests(Suite *suite);
