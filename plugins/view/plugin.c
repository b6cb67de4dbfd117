// The view plugin: interpolation, animation LOD, attachments, culling, game views and the overlay.
#include "models/built_in_models.h"
#include "parts.h"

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

static void connect_tick_parts(view_parts *view, const cadre_host *host) {
    view->models = (model_table){.host = host,
                                 .assets = &view->assets,
                                 .animation = &view->animation,
                                 .renderer = &view->renderer};
    view->animators = (animator_pool){.host = host,
                                      .animation = &view->animation,
                                      .time = &view->time,
                                      .linear_blend = linear_blend_kernel_for(host->simd),
                                      .half_blend = half_blend_kernel_for(host->simd),
                                      .full_rate_pixels = view->settings.animation_pixels};
    view->entities = (representation_table){
        .host = host, .time = &view->time, .models = &view->models, .animators = &view->animators};
    view->hierarchy = (hierarchy){.spatial = &view->spatial,
                                  .entities = &view->entities,
                                  .extent = cadre_box_empty(),
                                  .spawned = cadre_box_empty()};
    view->attachments = (attachment_table){.entities = &view->entities, .tree = &view->hierarchy};
    view->level = (static_world){.host = host, .spatial = &view->spatial};
    view->pieces = (piece_table){.host = host,
                                 .spatial = &view->spatial,
                                 .source = &view->piece_source,
                                 .models = &view->models};
    view->custom = (custom_table){.entities = &view->entities, .services = &view->scene};
    view->presenters = (presenter_table){.services = &view->scene, .kept = {.host = host}};
}

static void connect_frame_parts(view_parts *view, const cadre_host *host) {
    view->visibility = (visibility){.tree = &view->hierarchy, .views = &view->views};
    view->batches = (batches){.host = host,
                              .time = &view->time,
                              .models = &view->models,
                              .views = &view->views,
                              .renderer_info = &view->renderer_info};
    view->interpolation = (interpolation){.host = host,
                                          .time = &view->time,
                                          .entities = &view->entities,
                                          .attachments = &view->attachments,
                                          .sight = &view->visibility,
                                          .output = &view->batches,
                                          .slerp = slerp_kernel_for(host->simd)};
    view->effects = (effects){.host = host, .models = &view->models, .output = &view->batches};
    view->particles =
        (particles){.host = host, .time = &view->time, .limit = view->settings.max_particles};
    view->font = (font){.host = host,
                        .assets = &view->assets,
                        .renderer = &view->renderer,
                        .chosen = &view->settings.font};
    view->overlay = (overlay){.host = host, .models = &view->models, .face = &view->font};
    view->scene = (scene_services){.host = host,
                                   .time = &view->time,
                                   .models = &view->models,
                                   .attachments = &view->attachments,
                                   .views = &view->views,
                                   .sight = &view->visibility,
                                   .level = &view->level,
                                   .pieces = &view->pieces,
                                   .effects = &view->effects,
                                   .particles = &view->particles,
                                   .overlay = &view->overlay,
                                   .inputs = view->inputs,
                                   .environment = environment_of(&view->settings)};
}

static bool open_view(void *self, const cadre_host *real_host, cadre_error *error) {
    view_parts *view = self;
    watched_host_open(&view->host, real_host);
    const cadre_host *host = &view->host.table;
    connect_tick_parts(view, host);
    connect_frame_parts(view, host);
    game_views_open(&view->views);
    view->hierarchy.space = view->spatial.create(view->spatial.self);
    if (!view->hierarchy.space || !models_define_built_in(&view->models)) {
        note_out_of_memory(host);
    }
    return had_enough_memory(&view->host, error);
}

/// The kernel has cleared the stage already, when the world closed.
static void close_view(void *self) {
    view_parts *view = self;
    const cadre_host *host = &view->host.table;
    view_frame_table.use_renderer(view, NULL);
    for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
        pointer_free(host, &view->inputs[i].pointer);
    }
    kept_fields_free(&view->presenters.kept);
    overlay_free(&view->overlay);
    font_free(&view->font);
    cadre_free(host, view->particles.living.items);
    effects_free(&view->effects);
    batches_free(&view->batches);
    interpolation_free(&view->interpolation);
    visibility_free(&view->visibility);
    level_free(&view->level);
    attachments_free(&view->attachments);
    if (view->hierarchy.space) {
        view->spatial.destroy(view->hierarchy.space);
    }
    representations_free(&view->entities);
    animator_pool_free(&view->animators);
    models_free(&view->models);
}

CADRE_PLUGIN("view", "1.0.0", .context_size = sizeof(view_parts), .settings = &settings,
             .open = open_view, .close = close_view,
             .needs = CADRE_NEEDS(CADRE_NEED(view_parts, spatial, CADRE_SPATIAL),
                                  CADRE_NEED(view_parts, animation, CADRE_ANIMATION),
                                  CADRE_NEED(view_parts, assets, CADRE_ASSETS),
                                  CADRE_WANT(view_parts, piece_source, CADRE_PIECES)),
             .provides = CADRE_PROVIDES({CADRE_VIEW, &view_frame_table},
                                        {CADRE_STAGE, &view_stage_table}))
