// <cadre/view.h>: puts one frame together, and answers questions about it.
#include "context.h"

static void begin_frame(view_context *view, const cadre_frame_request *request) {
    view->composing = true;
    view->session = request->session;
    view->frame_number++;
    view->options = request->options;
    view->dt = request->dt > 0 && isfinite(request->dt) ? request->dt : 0;
    view->time += (double)view->dt;
    bool interpolates = !(request->options & CADRE_VIEW_NO_INTERPOLATION);
    show_moment(view, interpolates ? cadre_clamp(request->blend, 0, 1) : 1);
    batches_begin(view);
    effects_begin_frame(view);
    font_begin_frame(view);
}

static void draw_bounds(view_context *view) {
    for (uint32_t index = 0; index < view->game_view_count; index++) {
        const index_array *drawn = &view->game_views[index].drawn;
        scene_call with = scene_call_for(view, NULL, NULL, index);
        for (uint32_t i = 0; i < drawn->count; i++) {
            const representation *self = representation_at(view, drawn->items[i]);
            cadre_box box = is_attached(view, self) ? extras_of(view, self)->link.bounds
                                                    : bounds_of_step(view, self);
            cadre_draw_box(&with.scene, box,
                           (cadre_vec4){1, self->moving ? 0.5f : 1, self->moving ? 0 : 1, 1});
        }
    }
}

static void publish_game_view(view_context *view, game_view_state *self) {
    cadre_render_view *rendered = &self->rendered;
    rendered->lights = self->lights;
    rendered->casters = self->draws[LIST_CASTERS].items;
    rendered->caster_count = self->draws[LIST_CASTERS].count;
    rendered->opaque = self->draws[LIST_OPAQUE].items;
    rendered->opaque_count = self->draws[LIST_OPAQUE].count;
    rendered->blended = self->draws[LIST_BLENDED].items;
    rendered->blended_count = self->draws[LIST_BLENDED].count;
    rendered->lines = self->lines.items;
    rendered->line_count = self->lines.count;
    rendered->quads = self->quads.items;
    rendered->quad_count = self->quads.count;
    self->knows_presses = self->input != NULL;
    if (self->input) {
        memcpy(self->presses, self->input->presses, sizeof self->presses);
    }
    self->input = NULL;
    view->counters.draws +=
        rendered->caster_count + rendered->opaque_count + rendered->blended_count;
}

static void end_frame(view_context *view, const cadre_frame_request *request) {
    const batches *made = &view->batches;
    for (uint32_t i = 0; i < view->game_view_count; i++) {
        pointing_end_frame(view, i);
        publish_game_view(view, &view->game_views[i]);
        view->rendered_views[i] = &view->game_views[i].rendered;
    }
    view->frame = (cadre_frame){
        .size = sizeof view->frame,
        .width = request->width,
        .height = request->height,
        .view_count = view->game_view_count,
        .views = view->rendered_views,
        .instance_count = made->instances.count,
        .instances = made->instances.items,
        .bone_count = made->bones.count,
        .bones = made->bones.items,
        .weight_count = made->weights.count,
        .weights = made->weights.items,
        .quad_count = view->quads.count,
        .quads = view->quads.items,
    };
    view->counters.instances += made->instances.count;
    view->composing = false;
    view->session = NULL;
}

static const cadre_frame *compose(void *self, const cadre_frame_request *given,
                                  cadre_error *error) {
    view_context *view = self;
    cadre_frame_request request;
    cadre_read_sized(&request, sizeof request, given);
    if (request.view_count > CADRE_MAX_GAME_VIEWS) {
        cadre_fail(error, "%u game views were asked for, and the limit is %d", request.view_count,
                   CADRE_MAX_GAME_VIEWS);
        return NULL;
    }
    begin_frame(view, &request);
    game_views_aim(view, &request);
    visibility_cull(view);

    customs_draw(view);
    presenters_draw(view);
    if (request.options & CADRE_VIEW_BOUNDS) {
        draw_bounds(view);
    }

    interpolate_seen(view);
    batches_add_entities(view);
    level_draw(view);
    effects_draw(view);
    batches_finish(view);
    overlay_compose(view, &request);
    end_frame(view, &request);
    if (!had_enough_memory(view, error)) {
        visibility_forget(view);
        return NULL;
    }
    return &view->frame;
}

static void release(void *self) {
    view_context *view = self;
    for (uint32_t i = 0; i < view->models.entries.count; i++) {
        model_unload(view, model_at(view, i));
    }
    font_unload(view);
}

static void use_renderer(void *self, const cadre_renderer *renderer) {
    view_context *view = self;
    cadre_renderer next = {0};
    if (renderer) {
        cadre_read_sized(&next, sizeof next, renderer);
        if (next.draw && next.draw == view->renderer.draw && next.self == view->renderer.self) {
            return;
        }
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

static uint32_t drawn_count(void *self, uint32_t game_view) {
    const view_context *view = self;
    return game_view < view->game_view_count ? view->game_views[game_view].drawn.count : 0;
}

static cadre_entity drawn_entity(void *self, uint32_t game_view, uint32_t position) {
    const view_context *view = self;
    if (position >= drawn_count(self, game_view)) {
        return (cadre_entity){0, 0};
    }
    uint32_t index = view->game_views[game_view].drawn.items[position];
    return (cadre_entity){index, representation_at(view, index)->generation};
}

/// Fills as much of the caller's struct as its `size`, which comes first, has room for.
static void write_sized(void *target, const void *source, uint32_t source_size) {
    uint32_t size;
    memcpy(&size, target, sizeof size);
    memcpy(target, source, size < source_size ? size : source_size);
    memcpy(target, &size, sizeof size);
}

static bool describe_drawn(void *self, cadre_entity entity, cadre_drawn *drawn) {
    view_context *view = self;
    if (!(passes_that_saw(view, entity) & SIGHT_PASSES)) {
        return false;
    }
    const representation *found = representation_at(view, entity.index);
    const model_entry *entry = model_at(view, found->model);
    const extras *extra = extras_of(view, found);
    const animator *poses =
        extra->custom && extra->custom->shown.hide_model ? NULL : extra->animator;
    cadre_drawn known = {.entity = entity,
                         .transform = shown_transform(view, entity.index),
                         .lod = poses ? poses->span : 1};
    if (entry->model && !entry->defined) {
        known.model = entry->asset;
        known.palette =
            poses ? view->batches.bones.items + poses->first_bone : entry->model->rest_palette;
    }
    write_sized(drawn, &known, sizeof known);
    return true;
}

static void count(void *self, cadre_view_counters *counters) {
    write_sized(counters, &((const view_context *)self)->counters, sizeof *counters);
}

static void take_wishes(void *self, uint32_t game_view, cadre_view_wishes *wishes) {
    view_context *view = self;
    cadre_view_wishes none = {0};
    cadre_view_wishes *own =
        game_view < view->game_view_count ? &view->game_views[game_view].pointing.wishes : &none;
    write_sized(wishes, own, sizeof *own);
    own->command_count = 0;
}

static bool has_widget_at(void *self, uint32_t game_view, const cadre_vec2 *pixel) {
    const view_context *view = self;
    if (game_view >= view->game_view_count) {
        return false;
    }
    const game_view_state *owner = &view->game_views[game_view];
    cadre_rectangle viewport = owner->shown.viewport;
    return pointing_is_covered(&owner->pointing,
                               pixel ? (cadre_vec2){pixel->x - viewport.x, pixel->y - viewport.y}
                                     : owner->pointing.pointer.cursor);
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
