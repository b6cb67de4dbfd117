// Game views: a viewport, a player's active camera, the shadow camera that goes with it, and the
// lists that the renderer gets for them.
#pragma once

#include "array.h"
#include "pointing.h"

#include <cadre/scene.h>

#define FRUSTUM_PLANES 6

/// Each game view makes two passes over the world, and a set of passes fits in a byte.
#define SIGHT_PASS(game_view) (1u << (game_view))
#define SHADOW_PASS(game_view) (1u << ((game_view) + CADRE_MAX_GAME_VIEWS))
#define PASS_COUNT (2 * CADRE_MAX_GAME_VIEWS)
#define SIGHT_PASSES (SHADOW_PASS(0) - 1)

/// Stands for a game view's index in what is not for just one.
#define ALL_GAME_VIEWS UINT32_MAX

typedef struct view_context view_context;

typedef enum draw_list {
    LIST_CASTERS,
    LIST_OPAQUE,
    LIST_BLENDED,
    LIST_COUNT
} draw_list;

typedef ARRAY(cadre_draw) draw_array;
typedef ARRAY(cadre_quad) quad_array;

typedef struct game_view_state {
    cadre_game_view shown;
    const cadre_input *input;    ///< Only during a frame; or null.
    const char *const *bindings; ///< Valid while `input` is; or null.
    uint32_t command_room;       ///< Likewise.
    bool knows_presses;          ///< A jump, or another player, starts them from other totals.
    uint8_t presses[CADRE_MAX_ACTIONS]; ///< As of the last frame.
    pointing pointing;
    float focal_length; ///< Pixels that a metre covers at 1 m, or anywhere if orthographic.
    index_array drawn;
    draw_array draws[LIST_COUNT];
    ARRAY(cadre_line) lines;
    quad_array quads;
    cadre_light lights[CADRE_MAX_LIGHTS];
    cadre_render_view rendered;
} game_view_state;

/// Until the first frame says who plays, presenters sync for the most local players there can be.
void game_views_open(view_context *view);

/// Splits the screen, aims the cameras and sets the planes of every pass.
void game_views_aim(view_context *view, const cadre_frame_request *request);

/// The passes that a sphere reaches into.
uint32_t passes_that_see(const view_context *view, cadre_vec3 centre, float radius);

/// Both passes of one game view, or of ALL_GAME_VIEWS.
static inline uint32_t passes_of(uint32_t index) {
    return index == ALL_GAME_VIEWS ? UINT32_MAX : SIGHT_PASS(index) | SHADOW_PASS(index);
}

/// Pixels to the metre at the near side of a sphere, in the nearest game view that has one of these
/// passes.
float pixels_per_metre(const view_context *view, uint32_t passes, cadre_vec3 centre, float radius);

void game_views_free(view_context *view);
