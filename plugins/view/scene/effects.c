// Keeps what plugins draw until the frame is put together, and culls it for each game view.
#include "context.h"

void effects_begin_tick(view_context *view) {
    view->effects.drawn.count = view->effects.poses.count = 0;
}

void effects_begin_frame(view_context *view) {
    view->effects.drawn_in_tick = view->effects.drawn.count;
    view->effects.poses_in_tick = view->effects.poses.count;
}

void effects_add(view_context *view, effect added) {
    (void)ARRAY_PUSH(&view->memory, &view->effects.drawn, added);
}

void effects_add_model(view_context *view, uint32_t passes, const cadre_model_draw *draw) {
    uint32_t index = draw->model.hash ? models_find(view, draw->model) : MODEL_CUBE;
    model_entry *entry = model_at(view, index);
    bool scaled = draw->scale.x != 0 || draw->scale.y != 0 || draw->scale.z != 0;
    cadre_transform transform = {draw->position, cadre_quat_normalize(draw->rotation),
                                 scaled ? draw->scale : cadre_vec3_of(1, 1, 1)};
    effect added = {
        EFFECT_MODEL, passes,
        .model = {transform, or_white(draw->tint), index, CADRE_NO_INDEX, entry->bounds}};
    if (draw->pose && model_rig(view, entry)) {
        added.model.first_float = view->effects.poses.count;
        size_t floats = palette_floats(entry) + entry->model->weight_count;
        float *pose = ARRAY_EXTEND(&view->memory, &view->effects.poses, floats);
        if (!pose) {
            return;
        }
        view->animation.sample(entry->rig, draw->pose, (cadre_affine *)pose,
                               pose + palette_floats(entry));
        view->counters.poses_sampled++;
        added.model.bounds = view->animation.bounds(entry->rig, draw->pose);
    }
    effects_add(view, added);
}

static void draw_model(view_context *view, const effect *drawn) {
    const model_entry *entry = model_at(view, drawn->model.index);
    const cadre_model *model = entry->model;
    bool posed = drawn->model.first_float != CADRE_NO_INDEX;
    cadre_affine world = cadre_affine_of(drawn->model.transform);
    cadre_box box = cadre_affine_box(&world, posed ? drawn->model.bounds : entry->bounds);
    uint32_t passes = drawn->passes & passes_that_see(view, cadre_box_centre(box),
                                                      cadre_length(cadre_box_half(box)));
    if (!model || !passes) {
        return;
    }
    placement placed = batches_placement(view, drawn->model.index, passes);
    placed.instance.world = world;
    placed.flags = drawn->model.tint.w < 1 ? CADRE_DRAW_FADED : 0;
    placed.posed = posed;
    instance_tint(&placed.instance, drawn->model.tint);
    if (posed) {
        if (!batches_reserve_poses(view, model, 1, &placed.instance.first_bone,
                                   &placed.instance.first_weight)) {
            return;
        }
        const float *pose = view->effects.poses.items + drawn->model.first_float;
        memcpy(view->batches.bones.items + placed.instance.first_bone, pose,
               palette_floats(entry) * sizeof *pose);
        memcpy(view->batches.weights.items + placed.instance.first_weight,
               pose + palette_floats(entry), model->weight_count * sizeof *pose);
    }
    for (uint32_t part = 0; part < model->part_count; part++) {
        batches_add_part(view, &placed, part);
    }
}

static void draw_beam(view_context *view, uint32_t index, const effect *beam) {
    const cadre_camera *camera = &view->game_views[index].shown.camera;
    cadre_vec3 along = cadre_sub(beam->line.to, beam->line.from);
    cadre_vec3 middle = cadre_add_scaled(beam->line.from, along, 0.5f);
    cadre_vec3 back = camera->fov > 0 ? cadre_sub(camera->position, middle)
                                      : cadre_rotate(camera->rotation, cadre_vec3_of(0, 0, 1));
    cadre_vec3 across = cadre_scale(cadre_normalize(cadre_cross(along, back)), beam->width);
    if (passes_that_see(view, middle, cadre_length(along) / 2 + beam->width) & SIGHT_PASS(index)) {
        particles_draw_dot(view, index, true, middle, across, along, beam->line.colour);
    }
}

static float importance(const cadre_camera *camera, const cadre_light *light) {
    float distance = cadre_distance(light->position, camera->position);
    return (light->colour.x + light->colour.y + light->colour.z) * light->range /
           (1 + distance * distance);
}

static void draw_light(view_context *view, uint32_t index, const cadre_light *light) {
    game_view_state *self = &view->game_views[index];
    if (!(passes_that_see(view, light->position, light->range) & SIGHT_PASS(index))) {
        return;
    }
    if (self->rendered.light_count < CADRE_MAX_LIGHTS) {
        self->lights[self->rendered.light_count++] = *light;
        return;
    }
    const cadre_camera *camera = &self->shown.camera;
    cadre_light *least = self->lights;
    for (cadre_light *kept = self->lights; kept < self->lights + CADRE_MAX_LIGHTS; kept++) {
        least = importance(camera, kept) < importance(camera, least) ? kept : least;
    }
    *least = importance(camera, light) > importance(camera, least) ? *light : *least;
}

static void draw_in_game_view(view_context *view, uint32_t index, const effect *drawn) {
    if (drawn->kind == EFFECT_BEAM) {
        draw_beam(view, index, drawn);
    } else if (drawn->kind == EFFECT_LIGHT) {
        draw_light(view, index, &drawn->light);
    } else {
        (void)ARRAY_PUSH(&view->memory, &view->game_views[index].lines, drawn->line);
    }
}

void effects_draw(view_context *view) {
    effects *self = &view->effects;
    for (uint32_t i = 0; i < self->drawn.count; i++) {
        const effect *drawn = &self->drawn.items[i];
        if (drawn->kind == EFFECT_MODEL) {
            draw_model(view, drawn);
            continue;
        }
        for (uint32_t index = 0; index < view->game_view_count; index++) {
            if (drawn->passes & view->passes & SIGHT_PASS(index)) {
                draw_in_game_view(view, index, drawn);
            }
        }
    }
    particles_draw(view);
    self->drawn.count = self->drawn_in_tick;
    self->poses.count = self->poses_in_tick;
}

void effects_free(view_context *view) {
    ARRAY_FREE(&view->memory, &view->effects.drawn);
    ARRAY_FREE(&view->memory, &view->effects.poses);
    ARRAY_FREE(&view->memory, &view->effects.particles);
}
