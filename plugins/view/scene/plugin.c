// The view plugin: interpolation, animation LOD, attachments, culling, game views and the overlay.
#include "context.h"

#include <cadre/plugin.h>

static const cadre_field settings_fields[] = {
    CADRE_FIELD(view_settings, to_sun, .initial = "[0.5, 0.75, 0.45]",
                .doc = "The direction of the sun"),
    CADRE_FIELD(view_settings, sun_colour, .initial = "[1, 0.94, 0.82]", .doc = "Linear RGB"),
    CADRE_FIELD(view_settings, zenith, .initial = "[0.16, 0.3, 0.6]", .doc = "The sky overhead"),
    CADRE_FIELD(view_settings, horizon, .initial = "[0.55, 0.64, 0.74]",
                .doc = "The sky at the horizon, and the fog"),
    CADRE_FIELD(view_settings, ground, .initial = "[0.2, 0.19, 0.16]",
                .doc = "The light from below"),
    CADRE_FIELD(view_settings, fog_density, .initial = "0.001", .min = 0, .max = 100,
                .doc = "Per metre"),
    CADRE_FIELD(view_settings, font, .doc = "A TrueType file to use instead of the system's font"),
    CADRE_FIELD(view_settings, shadow_distance, .initial = "70", .min = 0, .max = 100000,
                .doc = "Metres ahead of the camera that have shadows; 0 for none"),
    CADRE_FIELD(view_settings, animation_pixels, .initial = "80", .min = 0, .max = 100000,
                .doc = "A model that spans under 1/N of this many pixels is posed every N ticks"),
    CADRE_FIELD(view_settings, correction_time, .initial = "0.1", .min = 0, .max = 10,
                .doc = "Seconds in which most of a rollback's correction fades"),
    CADRE_FIELD(view_settings, correction_limit, .initial = "5", .min = 0, .max = 100000,
                .doc = "Metres beyond which a correction is shown as a jump"),
    CADRE_FIELD(view_settings, max_particles, .initial = "20000", .min = 0, .max = 1000000,
                .doc = "While this many live, no more are born"),
};
static const cadre_layout settings = CADRE_LAYOUT("view", view_settings, settings_fields);

static bool open_view(void *self, const cadre_host *host, cadre_error *error) {
    view_context *view = self;
    view->host = view->memory.host = host;
    view->slerp = slerp_kernel_for(host->simd);
    view->linear_blend = linear_blend_kernel_for(host->simd);
    view->half_blend = half_blend_kernel_for(host->simd);
    view->hierarchy.space = view->spatial.create(view->spatial.self);
    view->hierarchy.extent = view->hierarchy.spawned = cadre_box_empty();
    reset_environment(view);
    game_views_open(view);
    if (!view->hierarchy.space || !models_define_built_in(view)) {
        view->memory.exhausted = true;
    }
    return had_enough_memory(view, error);
}

/// The stage was cleared when its world closed.
static void close_view(void *self) {
    view_context *view = self;
    view_frame_table.use_renderer(view, NULL);
    if (view->hierarchy.space) {
        view->spatial.destroy(view->hierarchy.space);
    }
    level_free(view);
    models_free(view);
    representations_free(view);
    game_views_free(view);
    visibility_free(view);
    interpolation_free(view);
    batches_free(view);
    effects_free(view);
    font_free(view);
    ARRAY_FREE(&view->memory, &view->attachments.children);
    ARRAY_FREE(&view->memory, &view->attachments.chain);
    ARRAY_FREE(&view->memory, &view->quads);
}

CADRE_PLUGIN("view", "1.0.0", .context_size = sizeof(view_context), .settings = &settings,
             .open = open_view, .close = close_view,
             .needs = CADRE_NEEDS(CADRE_NEED(view_context, spatial, CADRE_SPATIAL),
                                  CADRE_NEED(view_context, animation, CADRE_ANIMATION),
                                  CADRE_NEED(view_context, assets, CADRE_ASSETS)),
             .provides = CADRE_PROVIDES({CADRE_VIEW, &view_frame_table},
                                        {CADRE_STAGE, &view_stage_table}))
