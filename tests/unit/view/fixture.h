// A real world with the real view, puppets to move in it, and a renderer that only keeps count.
#pragma once

#include <cadre/camera.h>
#include <cadre/projection.h>
#include <cadre/scene.h>
#include <cadre/stage.h>
#include <game/world.h>
#include <harness.h>

#define TICK (1.0f / 15)
#define WIDTH 1280
#define HEIGHT 720

/// The arm is a bar along +X with a joint "hand" at its end. Its clip "turn" swings it once about
/// +Z in ARM_PERIOD, and takes its one morph weight from 0 to 1 and back.
#define ARM_LENGTH 2.0f
#define ARM_PERIOD 4.0f

/// The piston is an arm whose clip draws its hand in from PISTON_LENGTH to 0 instead.
#define PISTON_LENGTH 20.0f

/// The street is a row of unit cubes, one for each part, this far apart along +X.
#define STREET_PARTS 50
#define STREET_SPACING 10.0f

/// The toy is a unit cube. In one second its clip "spin" turns it once about +Z, "belt" slides it
/// 1 m along +X, and "hop" steps there halfway. "x", "y" and "z" hold it 1 m along an axis.
/// The nodes of every model are named "n0", "n1" and so on.

/// The errors of the rock's coarser two levels of detail.
#define ROCK_ERROR_1 0.01f
#define ROCK_ERROR_2 0.1f

typedef struct puppet {
    cadre_vec3 velocity, spin;
    float clip_speed; ///< Plays "turn" unless it is 0.
    float clip_time;
} puppet;

typedef struct fixture_options {
    const cadre_plugin *plugin; ///< The test's own view code.
    uint32_t shadow_size;
    uint32_t threads;
    bool scalar;
    uint64_t tick;
    const char *level;
} fixture_options;

typedef struct fixture {
    cadre_registry *registry;
    cadre_world *world;
    cadre_view view;
    cadre_renderer renderer;
    void *plugin; ///< The context of the test's own.

    /// A test changes these as it likes. Each camera starts at (0, 0, 20), facing the origin.
    cadre_frame_request request;
    cadre_game_view_desc views[CADRE_MAX_GAME_VIEWS];
    cadre_camera cameras[CADRE_MAX_GAME_VIEWS];
    const cadre_game_view_desc *view_list[CADRE_MAX_GAME_VIEWS];

    const cadre_frame *frame;
    double shown_ticks; ///< The last frame's time.
    uint32_t shadow_size;
    uint32_t meshes, materials, textures, destroyed; ///< What the renderer was asked for.
    uint32_t prepared_skins;
    uint8_t last_red; ///< Of the first pixel of the newest texture.
    uint32_t warnings;
    char warning[1024];
    int64_t allocations, bytes, allocations_until_failure; ///< The view's; -1 never fails.
} fixture;

fixture *fixture_open(fixture_options options);
void fixture_close(fixture *self);

/// Shows the first frame, which uploads every model, and starts the renderer's counts again.
void skip_uploads(fixture *self);

/// The host's way into the world, for cadre_attach, cadre_snap and the like.
const cadre_tick *editor(fixture *self);

/// `model` is "arm", "piston", "street", "rock", "pane", "toy", or null for a cube.
cadre_entity add_puppet(fixture *self, const char *model, cadre_vec3 position, puppet motion);
cadre_entity add_camera(fixture *self, uint32_t player, cadre_vec3 position, cadre_entity follow);
cadre_batch edit(fixture *self, cadre_entity entity);

/// Commits the editor's changes, and syncs without an update.
void start(fixture *self);
void tick(fixture *self);
const cadre_frame *show(fixture *self, float blend);

/// Asserts that the last frame drew it.
cadre_drawn drawn(fixture *self, cadre_entity entity);
bool is_drawn_in(fixture *self, uint32_t game_view, cadre_entity entity);

/// What the renderer got for it in the first game view.
const cadre_instance *instance_of(fixture *self, cadre_entity entity);

/// The arm's hand in the world, from the instance and bones that the renderer got.
cadre_affine hand_of(fixture *self, cadre_entity arm);

cadre_view_counters counters(fixture *self);
cadre_camera camera_at(cadre_vec3 position);
cadre_asset asset_named(const char *name);
cadre_vec3 random_vector(cadre_random *random, float limit);
float degrees_between(cadre_quat a, cadre_quat b);

#define V(x, y, z) cadre_vec3_of(x, y, z)
#define assert_near(a, b, tolerance) ck_assert_float_le(cadre_distance(a, b), tolerance)

/// In models.c. They last as long as the test.
void add_models(cadre_registry *registry);
cadre_vec3 arm_corner(uint32_t index);

void add_attachment_tests(Suite *suite);
void add_clip_tests(Suite *suite);
void add_game_view_tests(Suite *suite);
void add_interpolation_tests(Suite *suite);
void add_kernel_tests(Suite *suite);
void add_piece_tests(Suite *suite);
void add_pointer_tests(Suite *suite);
void add_pose_tests(Suite *suite);
void add_reload_tests(Suite *suite);
void add_rendering_tests(Suite *suite);
void add_scene_tests(Suite *suite);
void add_text_tests(Suite *suite);
