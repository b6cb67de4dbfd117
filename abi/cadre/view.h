// What a host asks of the view: one frame of plain data for the renderer, at any moment between the
// last two syncs. The same plugin provides <cadre/stage.h>. [all on the tick's thread]
#pragma once

#include <cadre/input.h>
#include <cadre/pointer.h>
#include <cadre/renderer.h>
#include <cadre/session.h>

#define CADRE_VIEW "cadre.view/2"
#define CADRE_MAX_GAME_VIEWS 4

/// The player of a game view that only watches.
#define CADRE_NO_PLAYER UINT32_MAX

typedef enum cadre_view_option {
    CADRE_VIEW_NO_INTERPOLATION = 1 << 0, ///< Show each tick as it is.
    CADRE_VIEW_NO_ANIMATION_LOD = 1 << 1, ///< N is always 1.
    CADRE_VIEW_LOD_COLOURS = 1 << 2,
    CADRE_VIEW_BOUNDS = 1 << 3,
    CADRE_VIEW_DIAGNOSTICS = 1 << 4, ///< Asks plugins to draw theirs, such as the AI's.
} cadre_view_option;

typedef struct cadre_game_view_desc {
    uint32_t size;
    uint32_t player;
    const cadre_camera *camera; ///< Replaces the player's active camera; usually null.
    const cadre_input *input;   ///< The player's controls as they are now, for mouse look; or null.
    const char *const *bindings; ///< With `input`, those of each of its actions; or null.
    bool has_pad;
    const cadre_pointer_input *pointer; ///< Or null.
    uint32_t command_room;              ///< With `input`, how many more pieces the host can take.
} cadre_game_view_desc;

/// What a game view's widgets and view code want of the host.
typedef struct cadre_view_wishes {
    uint32_t size;
    bool cursor; ///< The mouse must be free to point.
    bool text;   ///< The keyboard types, and does nothing else.
    bool modal;  ///< The player's devices must not reach their Controller.
    uint32_t command_count;
    cadre_command commands[CADRE_MAX_INPUT_COMMANDS]; ///< For the player's next input.
} cadre_view_wishes;

typedef struct cadre_frame_request {
    uint32_t size;
    uint32_t width, height;
    uint32_t options; ///< Of cadre_view_option.
    float blend;      ///< From 0 at the sync before last to 1 at the last.
    float dt;         ///< Game time since the last frame; 0 while paused.
    uint32_t view_count;
    const cadre_game_view_desc *const *views;
    const char *text;   ///< Lines for the top left corner, such as statistics; or null.
    const char *notice; ///< Lines that the player must see, such as a failed reload; or null.
    bool notice_warns;
    uint32_t quad_count; ///< The host's own overlay, such as a graph.
    const cadre_quad *quads;
    const cadre_session *session; ///< Or null.
} cadre_frame_request;

/// Totals since the plugin opened.
typedef struct cadre_view_counters {
    uint32_t size;
    uint64_t synced;         ///< Entities compared.
    uint64_t unchanged;      ///< Those for which the comparison was all.
    uint64_t bounds_updates; ///< Boxes given to the spatial hierarchy.
    uint64_t drawn;          ///< Entities drawn, once for each game view that saw them.
    uint64_t interpolated;   ///< World transforms blended.
    uint64_t poses_sampled;
    uint64_t bones_blended;
    uint64_t instances, draws, triangles;
} cadre_view_counters;

/// An entity as the last frame handed it to the renderer.
typedef struct cadre_drawn {
    uint32_t size;
    cadre_entity entity;
    cadre_transform transform;
    cadre_asset model;
    uint32_t lod;                ///< N: its pose is sampled every N ticks.
    const cadre_affine *palette; ///< Of its model, or null. Valid until the next frame or sync.
} cadre_drawn;

typedef struct cadre_view {
    uint32_t size;
    void *self;

    /// Copies the table of a started renderer, or with null forgets the last one. The view uploads
    /// what it needs again, which is how renderers are swapped. Naming the one that it has already
    /// changes nothing, so pass null between a renderer's `stop` and its next `start`.
    void (*use_renderer)(void *self, const cadre_renderer *renderer);

    /// Culls, interpolates and sorts. The frame is valid until the next call or sync; null on
    /// failure.
    const cadre_frame *(*compose)(void *self, const cadre_frame_request *request,
                                  cadre_error *error);

    /// How many entities a game view drew in the last frame. Those that only cast a shadow into it
    /// do not count.
    uint32_t (*drawn_count)(void *self, uint32_t view);
    cadre_entity (*drawn_entity)(void *self, uint32_t view, uint32_t index);
    bool (*describe_drawn)(void *self, cadre_entity entity, cadre_drawn *drawn);

    void (*count)(void *self, cadre_view_counters *counters);

    /// Destroys what it has uploaded. Call it before closing the view if its renderer runs on.
    void (*release)(void *self);

    /// As of the last frame. Each command is handed over once.
    void (*take_wishes)(void *self, uint32_t view, cadre_view_wishes *wishes);

    /// Whether the last frame had a widget at a pixel of the screen, or with null under the cursor.
    bool (*has_widget_at)(void *self, uint32_t view, const cadre_vec2 *pixel);
} cadre_view;
