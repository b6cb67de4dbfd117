// Keeps what plugins draw until the frame is put together, and culls it for each game view.
#include "effects/effects.h"

#include "colour.h"
#include "effects/particles.h"
#include "poses/hidden_nodes.h"

void effects_begin_tick(effects *self) {
    self->drawn.count = self->poses.count = self->hidden.count = 0;
}

void effects_begin_frame(effects *self) {
    self->drawn_in_tick = self->drawn.count;
    self->poses_in_tick = self->poses.count;
    self->hidden_in_tick = self->hidden.count;
    for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
        self->by_view[i].lines.count = self->by_view[i].light_count = 0;
    }
}

void effects_add(effects *self, effect added) {
    (void)CADRE_APPEND(self->host, self->drawn, added);
}

/// Samples a model's pose at once. False if there is no memory.
static bool add_pose(effects *self, const cadre_model_draw *draw, effect *added) {
    const cadre_animation *animation = self->models->animation;
    model_entry *entry = model_at(self->models, added->model.index);
    size_t floats = palette_floats(entry) + entry->model->weight_count;
    bool hides = draw->pose_size >= sizeof(cadre_pose) && draw->pose->hidden_count;
    uint32_t nodes = hides ? entry->model->node_count : 0;
    if (!CADRE_RESERVE(self->host, self->poses, self->poses.count + floats + 1) ||
        !CADRE_RESERVE(self->host, self->hidden, (uint64_t)self->hidden.count + nodes)) {
        return false;
    }
    added->model.first_float = self->poses.count;
    added->model.bounds = animation->bounds(entry->rig, draw->pose);
    float *key = self->poses.items + self->poses.count;
    self->poses.count += (uint32_t)floats;
    animation->sample(entry->rig, draw->pose, (cadre_affine *)key, key + palette_floats(entry));
    self->poses_sampled++;
    if (nodes) {
        added->model.first_hidden = self->hidden.count;
        uint32_t *hidden = self->hidden.items + self->hidden.count;
        self->hidden.count += nodes;
        hidden_nodes_find(self->host, animation, entry, draw->pose, hidden);
        hidden_joints_collapse(entry->model, hidden, (cadre_affine *)key);
    }
    return true;
}

void effects_add_model(effects *self, uint32_t passes, const cadre_model_draw *draw) {
    uint32_t index = draw->model.hash ? models_find(self->models, draw->model) : MODEL_CUBE;
    model_entry *entry = model_at(self->models, index);
    bool scaled = draw->scale.x != 0 || draw->scale.y != 0 || draw->scale.z != 0;
    cadre_transform transform = {draw->position, cadre_quat_normalize(draw->rotation),
                                 scaled ? draw->scale : cadre_vec3_of(1, 1, 1)};
    effect added = {EFFECT_MODEL, passes,
                    .model = {transform, or_white(draw->tint), index, CADRE_NO_INDEX,
                              CADRE_NO_INDEX, entry->bounds}};
    if (draw->pose && model_rig(self->models, entry) && !add_pose(self, draw, &added)) {
        return;
    }
    effects_add(self, added);
}

static void draw_model(effects *self, const effect *drawn) {
    const model_entry *entry = model_at(self->models, drawn->model.index);
    const cadre_model *model = entry->model;
    bool posed = drawn->model.first_float != CADRE_NO_INDEX;
    cadre_affine world = cadre_affine_of(drawn->model.transform);
    cadre_box box = cadre_affine_box(&world, posed ? drawn->model.bounds : entry->bounds);
    uint32_t passes = drawn->passes & passes_that_see(self->output->views, cadre_box_centre(box),
                                                      cadre_length(cadre_box_half(box)));
    if (!model || !passes) {
        return;
    }
    placement placed = batches_placement(self->output, drawn->model.index, passes);
    placed.instance.world = world;
    placed.flags = drawn->model.tint.w < 1 ? CADRE_DRAW_FADED : 0;
    placed.posed = posed;
    instance_tint(&placed.instance, drawn->model.tint);
    if (posed) {
        if (!batches_reserve_poses(self->output, model, 1, &placed.instance.first_bone,
                                   &placed.instance.first_weight)) {
            return;
        }
        const float *pose = self->poses.items + drawn->model.first_float;
        memcpy(self->output->bones.items + placed.instance.first_bone, pose,
               palette_floats(entry) * sizeof *pose);
        memcpy(self->output->weights.items + placed.instance.first_weight,
               pose + palette_floats(entry), model->weight_count * sizeof *pose);
    }
    uint32_t first_hidden = drawn->model.first_hidden;
    const uint32_t *hidden =
        first_hidden == CADRE_NO_INDEX ? NULL : self->hidden.items + first_hidden;
    for (uint32_t part = 0; part < model->part_count; part++) {
        if (!part_is_hidden(&model->parts[part], hidden)) {
            batches_add_part(self->output, &placed, part);
        }
    }
}

static void draw_beam(effects *self, uint32_t index, const effect *beam) {
    const cadre_camera *camera = &self->output->views->shown[index].camera;
    cadre_vec3 along = cadre_sub(beam->line.to, beam->line.from);
    cadre_vec3 middle = cadre_add_scaled(beam->line.from, along, 0.5f);
    cadre_vec3 back = camera->fov > 0 ? cadre_sub(camera->position, middle)
                                      : cadre_rotate(camera->rotation, cadre_vec3_of(0, 0, 1));
    cadre_vec3 across = cadre_scale(cadre_normalize(cadre_cross(along, back)), beam->width);
    if (passes_that_see(self->output->views, middle, cadre_length(along) / 2 + beam->width) &
        SIGHT_PASS(index)) {
        draw_soft_dot(self->output, index, true, middle, across, along, beam->line.colour);
    }
}

static float importance(const cadre_camera *camera, const cadre_light *light) {
    float distance = cadre_distance(light->position, camera->position);
    return (light->colour.x + light->colour.y + light->colour.z) * light->range /
           (1 + distance * distance);
}

static void draw_light(effects *self, uint32_t index, const cadre_light *light) {
    view_effects *own = &self->by_view[index];
    if (!(passes_that_see(self->output->views, light->position, light->range) &
          SIGHT_PASS(index))) {
        return;
    }
    if (own->light_count < CADRE_MAX_LIGHTS) {
        own->lights[own->light_count++] = *light;
        return;
    }
    const cadre_camera *camera = &self->output->views->shown[index].camera;
    cadre_light *least = own->lights;
    for (cadre_light *kept = own->lights; kept < own->lights + CADRE_MAX_LIGHTS; kept++) {
        least = importance(camera, kept) < importance(camera, least) ? kept : least;
    }
    *least = importance(camera, light) > importance(camera, least) ? *light : *least;
}

static void draw_in_game_view(effects *self, uint32_t index, const effect *drawn) {
    if (drawn->kind == EFFECT_BEAM) {
        draw_beam(self, index, drawn);
    } else if (drawn->kind == EFFECT_LIGHT) {
        draw_light(self, index, &drawn->light);
    } else {
        (void)CADRE_APPEND(self->host, self->by_view[index].lines, drawn->line);
    }
}

void effects_draw(effects *self) {
    for (uint32_t i = 0; i < self->drawn.count; i++) {
        const effect *drawn = &self->drawn.items[i];
        if (drawn->kind == EFFECT_MODEL) {
            draw_model(self, drawn);
            continue;
        }
        for (uint32_t index = 0; index < self->output->views->count; index++) {
            if (drawn->passes & self->output->views->passes & SIGHT_PASS(index)) {
                draw_in_game_view(self, index, drawn);
            }
        }
    }
    self->drawn.count = self->drawn_in_tick;
    self->poses.count = self->poses_in_tick;
    self->hidden.count = self->hidden_in_tick;
}

void effects_free(effects *self) {
    cadre_free(self->host, self->drawn.items);
    cadre_free(self->host, self->poses.items);
    cadre_free(self->host, self->hidden.items);
    for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
        cadre_free(self->host, self->by_view[i].lines.items);
    }
}
