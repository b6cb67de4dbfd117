// <cadre/view.h>: puts one frame together, and answers questions about it.
#include "entities/bounds.h"
#include "parts.h"

static void begin_frame(view_parts *view, const cadre_frame_request *request) {
    view->scene.composing = true;
    view->scene.session = request->session;
    view->time.frame++;
    view->time.options = request->options;
    view->time.dt = request->dt > 0 && isfinite(request->dt) ? request->dt : 0;
    view->time.time += (double)view->time.dt;
    bool interpolates = !(request->options & CADRE_VIEW_NO_INTERPOLATION);
    set_blend(view, interpolates ? cadre_clamp(request->blend, 0, 1) : 1);
    models_upload_new(&view->models);
    batches_begin(&view->batches);
    effects_begin_frame(&view->effects);
    font_begin_frame(&view->font);
    overlay_begin_frame(&view->overlay);
}

static void seat_players(view_parts *view, const cadre_frame_request *request) {
    for (uint32_t i = 0; i < request->view_count; i++) {
        if (view->views.shown[i].player != request->views[i]->player) {
            presenters_reset(&view->presenters, i);
            view->inputs[i].knows_presses = false;
        }
    }
    game_views_lay_out(&view->views, request);
    for (uint32_t i = 0; i < request->view_count; i++) {
        live_input_begin_frame(&view->inputs[i], request->views[i], view->views.shown[i].viewport);
    }
}

static cadre_camera active_camera(view_parts *view, uint32_t index) {
    cadre_camera camera = camera_default();
    if (!custom_table_aim(&view->custom, index, &camera)) {
        camera = framing_camera(&view->framing, aspect_of(&view->views.shown[index]));
    }
    presenters_aim(&view->presenters, index, &camera);
    return camera;
}

/// Each game view keeps the light that it was aimed in, so that its sun and its shadows agree.
static void aim_cameras(view_parts *view, const cadre_frame_request *request) {
    framing_follow(&view->framing, view->hierarchy.spawned, view->time.dt);
    for (uint32_t i = 0; i < request->view_count; i++) {
        const cadre_camera *given = request->views[i]->camera;
        cadre_camera camera = given ? *given : active_camera(view, i);
        cadre_environment light = view->scene.environment;
        bool has_sun = cadre_length(light.to_sun) > 1e-6f;
        light.to_sun = has_sun ? cadre_normalize(light.to_sun) : cadre_vec3_of(0, 1, 0);
        view->output.views[i].environment = light;
        sunlight sun = {light.to_sun, view->hierarchy.extent, view->settings.shadow_distance,
                        view->renderer_info.shadow_size};
        game_views_aim(&view->views, i, camera, sun);
    }
}

static void draw_bounds(view_parts *view) {
    const representation_table *entities = &view->entities;
    for (uint32_t index = 0; index < view->views.count; index++) {
        const index_array *drawn = &view->visibility.found[index];
        scene_call with = scene_call_for(&view->scene, NULL, NULL, index);
        for (uint32_t i = 0; i < drawn->count; i++) {
            const representation *self = representation_at(entities, drawn->items[i]);
            cadre_box box = is_attached(entities, self) ? extras_of(entities, self)->link.bounds
                                                        : bounds_of_step(entities, self);
            const cadre_vec4 orange = {1, 0.5f, 0, 1}, white = {1, 1, 1, 1};
            cadre_draw_box(&with.scene, box, self->moving ? orange : white);
        }
    }
}

static void end_input(view_parts *view) {
    for (uint32_t i = 0; i < view->views.count; i++) {
        const pointer_state *pointer = &view->inputs[i].pointer;
        live_input_end_frame(&view->inputs[i]);
        if (pointer_needs_drawing(pointer, view->views.shown[i].has_pad)) {
            overlay_cursor(&view->overlay, &view->views.shown[i], pointer->pointer.cursor);
        }
    }
}

static void publish_game_view(view_parts *view, uint32_t index) {
    const draw_array *draws = view->batches.draws[index];
    const view_effects *extra = &view->effects.by_view[index];
    cadre_render_view *rendered = &view->output.views[index];
    *rendered = (cadre_render_view){
        .size = sizeof *rendered,
        .viewport = view->views.shown[index].viewport,
        .camera = view->views.shown[index].camera,
        .environment = rendered->environment,
        .shadow_camera = view->views.shadow_cameras[index],
        .lights = extra->lights,
        .light_count = extra->light_count,
        .casters = draws[LIST_CASTERS].items,
        .caster_count = draws[LIST_CASTERS].count,
        .opaque = draws[LIST_OPAQUE].items,
        .opaque_count = draws[LIST_OPAQUE].count,
        .blended = draws[LIST_BLENDED].items,
        .blended_count = draws[LIST_BLENDED].count,
        .lines = extra->lines.items,
        .line_count = extra->lines.count,
        .quads = view->overlay.by_view[index].items,
        .quad_count = view->overlay.by_view[index].count,
    };
    view->output.view_list[index] = rendered;
    view->counters.draws +=
        rendered->caster_count + rendered->opaque_count + rendered->blended_count;
}

static void end_frame(view_parts *view, const cadre_frame_request *request) {
    const batches *made = &view->batches;
    for (uint32_t i = 0; i < view->views.count; i++) {
        publish_game_view(view, i);
    }
    view->output.frame = (cadre_frame){
        .size = sizeof view->output.frame,
        .width = request->width,
        .height = request->height,
        .view_count = view->views.count,
        .views = view->output.view_list,
        .instance_count = made->instances.count,
        .instances = made->instances.items,
        .bone_count = made->bones.count,
        .bones = made->bones.items,
        .weight_count = made->weights.count,
        .weights = made->weights.items,
        .quad_count = view->overlay.screen.count,
        .quads = view->overlay.screen.items,
    };
    view->counters.instances += made->instances.count;
    view->scene.composing = false;
    view->scene.session = NULL;
}

static const cadre_frame *compose(void *self, const cadre_frame_request *request,
                                  cadre_error *error) {
    view_parts *view = self;
    if (request->view_count > CADRE_MAX_GAME_VIEWS) {
        cadre_fail(error, "%u game views were asked for, and the limit is %d", request->view_count,
                   CADRE_MAX_GAME_VIEWS);
        return NULL;
    }
    begin_frame(view, request);
    seat_players(view, request);
    aim_cameras(view, request);
    visibility_cull(&view->visibility);

    custom_table_draw(&view->custom);
    presenters_draw(&view->presenters);
    if (request->options & CADRE_VIEW_BOUNDS) {
        draw_bounds(view);
    }
    end_input(view);

    interpolate_seen(&view->interpolation);
    level_draw(&view->level, &view->visibility, &view->batches);
    pieces_draw(&view->pieces, &view->visibility, &view->batches);
    effects_draw(&view->effects);
    particles_draw(&view->particles, &view->batches);
    batches_finish(&view->batches);
    overlay_cover_screen(&view->overlay, &view->views, request);
    end_frame(view, request);
    models_report_missing(&view->models);
    if (!had_enough_memory(&view->host, error)) {
        visibility_forget(&view->visibility);
        return NULL;
    }
    return &view->output.frame;
}

// The renderer

static void release(void *self) {
    view_parts *view = self;
    models_unload(&view->models);
    font_unload(&view->font);
}

static void use_renderer(void *self, const cadre_renderer *renderer) {
    view_parts *view = self;
    cadre_renderer next = renderer ? *renderer : (cadre_renderer){0};
    if (next.draw && next.draw == view->renderer.draw && next.self == view->renderer.self) {
        return;
    }
    // The old one may have stopped already, so its handles are only forgotten.
    view->renderer = (cadre_renderer){0};
    view->renderer_info = (cadre_renderer_info){.size = sizeof view->renderer_info};
    release(view);
    view->renderer = next;
    if (view->renderer.describe) {
        view->renderer.describe(view->renderer.self, &view->renderer_info);
    }
}

// Questions about the last frame

static uint32_t drawn_count(void *self, uint32_t game_view) {
    const view_parts *view = self;
    return game_view < view->views.count ? view->visibility.found[game_view].count : 0;
}

static cadre_entity drawn_entity(void *self, uint32_t game_view, uint32_t position) {
    const view_parts *view = self;
    if (position >= drawn_count(self, game_view)) {
        return (cadre_entity){0, 0};
    }
    uint32_t index = view->visibility.found[game_view].items[position];
    return (cadre_entity){index, representation_at(&view->entities, index)->generation};
}

static bool describe_drawn(void *self, cadre_entity entity, cadre_drawn *drawn) {
    view_parts *view = self;
    if (!(passes_that_saw(&view->visibility, entity) & SIGHT_PASSES)) {
        return false;
    }
    const representation *found = representation_at(&view->entities, entity.index);
    const model_entry *entry = model_of(&view->entities, found);
    const extras *extra = extras_of(&view->entities, found);
    const animator *poses = hides_model(extra) ? NULL : extra->animator;
    *drawn = (cadre_drawn){.size = sizeof *drawn,
                           .entity = entity,
                           .transform = shown_transform(&view->attachments, entity.index),
                           .lod = poses ? poses->span : 1};
    if (entry->model && !entry->defined) {
        drawn->model = entry->asset;
        drawn->palette =
            poses ? view->batches.bones.items + poses->first_bone : entry->model->rest_palette;
    }
    return true;
}

static void count(void *self, cadre_view_counters *counters) {
    const view_parts *view = self;
    *counters = view->counters;
    counters->size = sizeof *counters;
    counters->bounds_updates = view->hierarchy.boxes_placed;
    counters->drawn = view->visibility.entities_drawn;
    counters->interpolated = view->interpolation.transforms_blended;
    counters->poses_sampled = view->animators.poses_sampled + view->effects.poses_sampled;
    counters->bones_blended = view->interpolation.bones_blended;
    counters->triangles = view->batches.triangles;
}

static void take_wishes(void *self, uint32_t game_view, cadre_view_wishes *wishes) {
    view_parts *view = self;
    *wishes = (cadre_view_wishes){0};
    if (game_view < view->views.count) {
        *wishes = view->inputs[game_view].pointer.wishes;
        view->inputs[game_view].pointer.wishes.command_count = 0;
    }
    wishes->size = sizeof *wishes;
}

static bool has_widget_at(void *self, uint32_t game_view, const cadre_vec2 *pixel) {
    const view_parts *view = self;
    if (game_view >= view->views.count) {
        return false;
    }
    const pointer_state *pointer = &view->inputs[game_view].pointer;
    if (!pixel) {
        return pointer_is_covered(pointer, pointer->pointer.cursor);
    }
    cadre_rectangle viewport = view->views.shown[game_view].viewport;
    return pointer_is_covered(pointer, (cadre_vec2){pixel->x - viewport.x, pixel->y - viewport.y});
}

const cadre_view view_frame_table = {
    .size = sizeof view_frame_table,
    .use_renderer = use_renderer,
    .compose = compose,
    .drawn_count = drawn_count,
    .drawn_entity = drawn_entity,
    .describe_drawn = describe_drawn,
    .count = count,
    .release = release,
    .take_wishes = take_wishes,
    .has_widget_at = has_widget_at,
};
