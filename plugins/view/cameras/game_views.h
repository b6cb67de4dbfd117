// Game views: a viewport, a player's active camera, and the shadow camera that goes with it.
#pragma once

#include "cameras/projection.h"

/// Each game view makes two passes over the world, and a set of passes fits in a byte.
#define SIGHT_PASS(game_view) (1u << (game_view))
#define SHADOW_PASS(game_view) (1u << ((game_view) + CADRE_MAX_GAME_VIEWS))
#define PASS_COUNT (2 * CADRE_MAX_GAME_VIEWS)
#define SIGHT_PASSES (SHADOW_PASS(0) - 1)

/// Stands for a game view's index in what is not for just one.
#define ALL_GAME_VIEWS UINT32_MAX

typedef struct game_views {
    uint32_t count;
    cadre_game_view shown[CADRE_MAX_GAME_VIEWS];
    cadre_camera shadow_cameras[CADRE_MAX_GAME_VIEWS];
    /// Pixels that a metre covers at 1 m, or anywhere if the camera is orthographic.
    float focal_lengths[CADRE_MAX_GAME_VIEWS];
    uint32_t passes; ///< Those that this frame makes.
    cadre_plane planes[PASS_COUNT][FRUSTUM_PLANES];
} game_views;

/// What a shadow camera is fitted to.
typedef struct sunlight {
    cadre_vec3 direction; ///< Towards the sun, of length 1.
    cadre_box world;
    float distance;  ///< Metres ahead of the camera that have shadows.
    uint32_t texels; ///< Across the shadow map; 0 for none.
} sunlight;

/// Until the first frame says who plays, presenters sync for the most local players there can be.
void game_views_open(game_views *views);

/// Splits the screen. No pass is made until its game view is aimed.
void game_views_lay_out(game_views *views, const cadre_frame_request *request);

/// Sets a game view's camera, its shadow camera and the planes of both.
void game_views_aim(game_views *views, uint32_t index, cadre_camera camera, sunlight sun);

/// The passes that a sphere reaches into.
uint32_t passes_that_see(const game_views *views, cadre_vec3 centre, float radius);

/// Both passes of one game view, or of ALL_GAME_VIEWS.
static inline uint32_t passes_of(uint32_t index) {
    return index == ALL_GAME_VIEWS ? UINT32_MAX : SIGHT_PASS(index) | SHADOW_PASS(index);
}

/// Pixels to the metre at the near side of a sphere, in the nearest game view that has one of these
/// passes.
float pixels_per_metre(const game_views *views, uint32_t passes, cadre_vec3 centre, float radius);
