// The view's parts. plugin.c hands each the others that it needs; sync.c runs them once per tick,
// and frame.c once per frame. No other file sees them all.
//
// Each folder uses only those before it: storage, models, poses, entities, cameras, draws, effects,
// ui, and scene, which calls the plugins' view code and answers it.
#pragma once

#include "cameras/default_camera.h"
#include "draws/interpolation.h"
#include "scene/custom_representations.h"
#include "scene/presenters.h"

typedef struct view_settings {
    cadre_vec3 to_sun, sun_colour, zenith, horizon, ground;
    float fog_density;
    cadre_asset font;
    float shadow_distance;
    float animation_pixels;
    float correction_time, correction_limit;
    uint32_t max_particles;
} view_settings;

/// The last sync, or the one under way.
typedef struct sync_state {
    uint64_t tick_number;
    bool corrects;   ///< It corrects the tick that is already shown, and is no new step.
    bool remeasures; ///< Every entity gets a new box.
} sync_state;

/// What the renderer is handed.
typedef struct frame_output {
    cadre_frame frame;
    cadre_render_view views[CADRE_MAX_GAME_VIEWS];
    const cadre_render_view *view_list[CADRE_MAX_GAME_VIEWS];
} frame_output;

typedef struct view_parts {
    // From the host
    view_settings settings;
    cadre_spatial spatial;
    cadre_animation animation;
    cadre_assets assets;
    cadre_pieces piece_source; ///< All zero in a game without pieces.
    watched_host host;
    cadre_renderer renderer; ///< All zero without one.
    cadre_renderer_info renderer_info;

    timeline time;
    cadre_view_counters counters; ///< Those that no part keeps itself.

    // What changes once per tick
    sync_state sync;
    model_table models;
    animator_pool animators;
    representation_table entities;
    hierarchy hierarchy;
    attachment_table attachments;
    static_world level;
    piece_table pieces;
    custom_table custom;
    presenter_table presenters;

    // What changes every frame
    framing framing;
    game_views views;
    visibility visibility;
    interpolation interpolation;
    batches batches;
    effects effects;
    particles particles;
    font font;
    overlay overlay;
    live_input inputs[CADRE_MAX_GAME_VIEWS];
    scene_services scene;
    frame_output output;
} view_parts;

extern const cadre_stage view_stage_table;
extern const cadre_view view_frame_table;

static inline cadre_environment environment_of(const view_settings *set) {
    return (cadre_environment){set->to_sun,  set->sun_colour, set->zenith,
                               set->horizon, set->ground,     set->fog_density};
}

static inline void set_blend(view_parts *view, float blend) {
    view->time.curve = slerp_curve_at(blend);
    attachments_forget_places(&view->attachments);
}
