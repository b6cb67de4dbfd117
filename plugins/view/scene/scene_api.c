// The table behind <cadre/scene.h>: it checks what plugins pass, and hands it to the right module.
#include "scene/scene_api.h"

#include "colour.h"
#include "scene/picking.h"
#include "ui/widgets.h"

static scene_services *services_of(const cadre_scene *scene) {
    return ((const scene_call *)scene)->services;
}

static const cadre_tick *tick_of(const cadre_scene *scene) {
    return ((const scene_call *)scene)->tick;
}

static uint32_t passes_for(const cadre_scene *scene) {
    return passes_of(((const scene_call *)scene)->game_view);
}

/// Null in a callback that is not for one game view's frame.
static live_input *input_of(const cadre_scene *scene) {
    scene_services *services = services_of(scene);
    return scene->view && services->composing ? &services->inputs[scene->view->index] : NULL;
}

/// False, with one warning, in a callback that has no overlay.
static bool has_overlay(const cadre_scene *scene) {
    scene_services *services = services_of(scene);
    if (scene->view && services->composing) {
        return true;
    }
    if (!services->warned_of_overlay) {
        services->warned_of_overlay = true;
        cadre_warn(
            services->host,
            "the overlay can be drawn only in a presenter's draw or a Representation's overlay");
    }
    return false;
}

// Questions

static bool locate(const cadre_scene *scene, cadre_entity entity, cadre_name joint,
                   cadre_transform *transform) {
    attachment_table *attachments = services_of(scene)->attachments;
    if (services_of(scene)->time->syncing || !representation_find(attachments->entities, entity)) {
        return false;
    }
    return shown_joint(attachments, entity.index, joint, transform) || !joint.hash;
}

static bool snapped(const cadre_scene *scene, cadre_entity entity) {
    const representation *self =
        representation_find(services_of(scene)->attachments->entities, entity);
    return self && (self->snapped || self->must_snap);
}

static bool action(const cadre_scene *scene, cadre_name name, float *value) {
    const live_input *input = input_of(scene);
    return input && live_value(input, tick_of(scene), name, value);
}

static bool pressed(const cadre_scene *scene, cadre_name name) {
    const live_input *input = input_of(scene);
    return input && live_pressed(input, tick_of(scene), name);
}

static const char *bindings(const cadre_scene *scene, cadre_name name) {
    const live_input *input = input_of(scene);
    return input ? live_bindings(input, tick_of(scene), name) : "";
}

static uint32_t read_event(const cadre_scene *scene, const cadre_event *event,
                           const cadre_layout *layout, void *values) {
    return event->layout
               ? services_of(scene)->host->convert(event->layout, event->payload, layout, values)
               : 0;
}

static bool to_screen(const cadre_scene *scene, const cadre_vec3 *point, cadre_vec2 *pixel) {
    return scene->view && project_to_pixel(scene->view, *point, pixel);
}

static void to_ray(const cadre_scene *scene, const cadre_vec2 *pixel, cadre_ray *ray) {
    *ray =
        scene->view ? ray_through_pixel(scene->view, *pixel) : (cadre_ray){.direction = {0, 0, -1}};
}

static void measure(const cadre_scene *scene, const char *text, float height, cadre_vec2 *extent) {
    *extent = text_measure(services_of(scene)->overlay->face, text ? text : "", height, INFINITY);
}

// The world

static cadre_environment *environment(const cadre_scene *scene) {
    return &services_of(scene)->environment;
}

static bool define(const cadre_scene *scene, cadre_asset asset, const cadre_definition *given) {
    return models_define(services_of(scene)->models, asset, given);
}

/// The caller may have been built when the struct was shorter.
static void model(const cadre_scene *scene, const cadre_model_draw *given) {
    cadre_model_draw draw;
    cadre_read_sized(&draw, sizeof draw, given);
    effects_add_model(services_of(scene)->effects, passes_for(scene), &draw);
}

static void burst(const cadre_scene *scene, const cadre_burst *given) {
    particles_add(services_of(scene)->particles, given);
}

static void add_line(const cadre_scene *scene, effect_kind kind, cadre_line drawn, float width) {
    drawn.colour = or_white(drawn.colour);
    effects_add(services_of(scene)->effects,
                (effect){kind, passes_for(scene), .line = drawn, .width = width});
}

static void beam(const cadre_scene *scene, const cadre_line *given, float width) {
    add_line(scene, EFFECT_BEAM, *given, width);
}

static void line(const cadre_scene *scene, const cadre_line *given) {
    add_line(scene, EFFECT_LINE, *given, 0);
}

static void box(const cadre_scene *scene, const cadre_box *given, const cadre_vec4 *colour) {
    cadre_vec3 low = given->min, high = given->max;
    for (int edge = 0; edge < 4; edge++) {
        cadre_vec3 a = edge & 1 ? high : low;
        cadre_vec3 b = edge & 2 ? high : low;
        cadre_draw_line(scene, cadre_vec3_of(low.x, a.y, b.z), cadre_vec3_of(high.x, a.y, b.z),
                        *colour);
        cadre_draw_line(scene, cadre_vec3_of(a.x, low.y, b.z), cadre_vec3_of(a.x, high.y, b.z),
                        *colour);
        cadre_draw_line(scene, cadre_vec3_of(a.x, b.y, low.z), cadre_vec3_of(a.x, b.y, high.z),
                        *colour);
    }
}

static void light(const cadre_scene *scene, const cadre_light *given) {
    if (given->range > 0) {
        effects_add(services_of(scene)->effects,
                    (effect){EFFECT_LIGHT, passes_for(scene), .light = *given});
    }
}

// The overlay

static void image(const cadre_scene *scene, const cadre_rectangle *area, const cadre_vec4 *colour,
                  cadre_asset asset) {
    if (has_overlay(scene)) {
        overlay_image(services_of(scene)->overlay, scene->view->index, *area, or_white(*colour),
                      asset);
    }
}

static void text(const cadre_scene *scene, const cadre_text_style *style, const char *characters) {
    if (has_overlay(scene) && characters) {
        overlay *over = services_of(scene)->overlay;
        text_draw(over->face, &over->by_view[scene->view->index], style, characters, INFINITY);
    }
}

// The pointer

static const cadre_pointer *pointer(const cadre_scene *scene) {
    static const cadre_pointer idle = {.size = sizeof idle};
    const live_input *input = input_of(scene);
    return input ? &input->pointer.pointer : &idle;
}

static void show_cursor(const cadre_scene *scene) {
    live_input *input = input_of(scene);
    if (input) {
        input->pointer.wishes.cursor = true;
    }
}

static uint32_t add_widget(const cadre_scene *scene, const cadre_rectangle *area, uint32_t kind) {
    live_input *input = input_of(scene);
    if (!input) {
        return 0;
    }
    return pointer_add_widget(services_of(scene)->host, &input->pointer, (widget){*area, kind});
}

static bool pick(const cadre_scene *scene, const cadre_ray *given, uint32_t targets,
                 cadre_hit *hit) {
    const scene_services *services = services_of(scene);
    if (!input_of(scene)) {
        return false;
    }
    cadre_ray ray = *given;
    bool met = false;
    if (targets & CADRE_PICK_ENTITIES) {
        const index_array *drawn = &services->sight->found[scene->view->index];
        met |= pick_entities(services->attachments, drawn, &ray, hit);
    }
    if (targets & CADRE_PICK_LEVEL && services->level->entry) {
        met |= pick_level(services->level->entry->model, &ray, hit);
    }
    if (targets & CADRE_PICK_LEVEL) {
        met |= pick_pieces(services->pieces, &ray, hit);
    }
    return met;
}

static bool issue(const cadre_scene *scene, const cadre_layout *command, const void *payload) {
    live_input *input = input_of(scene);
    return input && live_issue(input, tick_of(scene), command, payload);
}

static const cadre_scene_api table = {
    .size = sizeof table,
    .locate = locate,
    .snapped = snapped,
    .action = action,
    .read_event = read_event,
    .to_screen = to_screen,
    .to_ray = to_ray,
    .measure = measure,
    .environment = environment,
    .define = define,
    .model = model,
    .burst = burst,
    .beam = beam,
    .light = light,
    .line = line,
    .image = image,
    .text = text,
    .bindings = bindings,
    .pointer = pointer,
    .show_cursor = show_cursor,
    .widget = add_widget,
    .pick = pick,
    .issue = issue,
    .pressed = pressed,
    .box = box,
    .widgets = &widget_table,
};

scene_call scene_call_for(scene_services *services, void *plugin, const cadre_tick *tick,
                          uint32_t game_view) {
    cadre_scene scene = {
        .size = sizeof scene,
        .options = services->time->options,
        .self = plugin,
        .api = &table,
        .view = game_view == ALL_GAME_VIEWS ? NULL : &services->views->shown[game_view],
        .time = services->time->time,
        .dt = services->time->dt,
        .blend = services->time->curve.blend,
        .session = services->session,
    };
    return (scene_call){scene, services, tick, game_view};
}
