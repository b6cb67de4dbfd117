// All that the view keeps for one world. sync.c is what happens once per tick and frame.c what
// happens every frame; the other files are their steps.
#pragma once

#include "animator.h"
#include "attachments.h"
#include "batches.h"
#include "bounds.h"
#include "corrections.h"
#include "customs.h"
#include "effects.h"
#include "font.h"
#include "interpolation.h"
#include "level.h"
#include "linear_blend.h"
#include "overlay.h"
#include "picking.h"
#include "presenters.h"
#include "scene.h"
#include "visibility.h"

#include <cadre/assets.h>
#include <cadre/render_checks.h>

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
    uint32_t kind; ///< A cadre_sync_kind.
    uint64_t tick_number;
    float dt;
    bool restates;   ///< It corrects the tick that is already shown, and is no new step.
    bool remeasures; ///< Every entity gets a new box.
    bool running;    ///< Some entities are synced, and others not yet.
    const cadre_stage_link *links;
    uint32_t link_count;
} sync_state;

struct view_context {
    view_settings settings;
    cadre_spatial spatial;
    cadre_animation animation;
    cadre_assets assets;
    const cadre_host *host;
    memory_source memory;
    slerp_kernel *slerp;
    linear_blend_kernel *linear_blend;
    half_blend_kernel *half_blend;
    cadre_renderer renderer; ///< All zero without one.
    cadre_renderer_info renderer_info;
    cadre_view_counters counters;
    bool warned_of_overlay;

    // What changes once per tick
    uint64_t step; ///< Counts syncs, so nothing depends on how old the world is.
    sync_state sync;
    bool bounds_are_stale;
    model_table models;
    representation_table representations;
    attachment_table attachments;
    custom_table customs;
    presenter_array presenters;
    hierarchy hierarchy;
    static_world level;

    // What changes every frame
    uint64_t frame_number;
    uint64_t moment;   ///< Changes with the curve, and so dates what was worked out from it.
    slerp_curve curve; ///< Holds the blend factor.
    double time;
    float dt;
    uint32_t options;
    bool composing;
    const cadre_session *session; ///< Only while composing; or null.
    cadre_environment environment;
    cadre_box framing; ///< What the default camera looks at.
    bool framing_is_set;
    uint32_t game_view_count;
    game_view_state game_views[CADRE_MAX_GAME_VIEWS];
    uint32_t passes; ///< Those that this frame makes.
    cadre_plane planes[PASS_COUNT][FRUSTUM_PLANES];
    visibility visibility;
    interpolation interpolation;
    batches batches;
    effects effects;
    font font;
    quad_array quads;
    const cadre_render_view *rendered_views[CADRE_MAX_GAME_VIEWS];
    cadre_frame frame;
};

extern const cadre_stage view_stage_table;
extern const cadre_view view_frame_table;

static inline model_entry *model_at(const view_context *view, uint32_t index) {
    return view->models.entries.items[index];
}

static inline representation *representation_at(const view_context *view, uint32_t index) {
    return &view->representations.pages.items[index / PAGE_ENTITIES][index % PAGE_ENTITIES];
}

/// All zero, and not to be written, for one that has none.
static inline extras *extras_of(const view_context *view, const representation *self) {
    return &view->representations.extras.items[self->extras];
}

static inline bool is_attached(const view_context *view, const representation *self) {
    return self->extras && !cadre_entity_is_null(extras_of(view, self)->link.parent);
}

/// Its previous and current transforms. One that this tick destroyed has not been synced, and
/// stands where its last step ended.
static inline transform_pair step_of(const view_context *view, const representation *self) {
    bool moves = self->moving && self->moved_step == (uint8_t)view->step;
    return (transform_pair){&self->buffers[self->current ^ moves], &self->buffers[self->current]};
}

static inline void show_moment(view_context *view, float blend) {
    view->curve = slerp_curve_at(blend);
    view->moment++;
}

static inline void reset_environment(view_context *view) {
    const view_settings *set = &view->settings;
    view->environment = (cadre_environment){set->to_sun,  set->sun_colour, set->zenith,
                                            set->horizon, set->ground,     set->fog_density};
}

/// Reports a failure since the last call.
static inline bool had_enough_memory(view_context *view, cadre_error *error) {
    bool exhausted = view->memory.exhausted;
    view->memory.exhausted = false;
    return !exhausted || cadre_fail(error, "the view is out of memory");
}
