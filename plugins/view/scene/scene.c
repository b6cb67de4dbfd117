// The table behind <cadre/scene.h>: it checks what plugins pass, and hands it to the right module.
#include "context.h"
#include "lens.h"

static view_context *view_of(const cadre_scene *scene) {
    return ((const scene_call *)scene)->view;
}

static uint32_t passes_for(const cadre_scene *scene) {
    return passes_of(((const scene_call *)scene)->game_view);
}

/// Null, with one warning, in a callback that has no overlay.
static quad_array *quads_for(const cadre_scene *scene) {
    view_context *view = view_of(scene);
    if (scene->view && view->composing) {
        return &view->game_views[scene->view->index].quads;
    }
    if (!view->warned_of_overlay) {
        view->warned_of_overlay = true;
        cadre_warn(
            view->host,
            "the overlay can be drawn only in a presenter's draw or a Representation's overlay");
    }
    return NULL;
}

static bool locate(const cadre_scene *scene, cadre_entity entity, cadre_name joint,
                   cadre_transform *transform) {
    view_context *view = view_of(scene);
    if (view->sync.running || !representation_find(view, entity)) {
        return false;
    }
    return shown_joint(view, entity.index, joint, transform) || !joint.hash;
}

static bool snapped(const cadre_scene *scene, cadre_entity entity) {
    const representation *self = representation_find(view_of(scene), entity);
    return self && (self->snapped || self->must_snap);
}

static const game_view_state *game_view_of(const cadre_scene *scene) {
    return &view_of(scene)->game_views[scene->view->index];
}

/// An action's place in the game view's input; -1 if there is no such action or no input.
static int32_t live_slot(const cadre_scene *scene, cadre_name name, uint32_t *kind) {
    const cadre_tick *tick = ((const scene_call *)scene)->tick;
    bool live = scene->view && game_view_of(scene)->input && tick;
    return live ? tick->api->action(tick, name, kind) : -1;
}

static const char *bindings(const cadre_scene *scene, cadre_name name) {
    uint32_t kind = 0;
    int32_t slot = live_slot(scene, name, &kind);
    return slot >= 0 && game_view_of(scene)->bindings ? game_view_of(scene)->bindings[slot] : "";
}

static bool action(const cadre_scene *scene, cadre_name name, float *value) {
    uint32_t kind = 0;
    int32_t slot = live_slot(scene, name, &kind);
    if (slot < 0) {
        return false;
    }
    const cadre_input *input = game_view_of(scene)->input;
    float stored = input->values[slot];
    *value = kind >= CADRE_ACTION_YAW ? stored * (CADRE_PI / 32768) : stored / CADRE_ACTION_FULL;
    return true;
}

static bool pressed(const cadre_scene *scene, cadre_name name) {
    uint32_t kind = 0;
    int32_t slot = live_slot(scene, name, &kind);
    const game_view_state *owner = slot < 0 ? NULL : game_view_of(scene);
    return owner && owner->knows_presses && owner->input->presses[slot] != owner->presses[slot];
}

static uint32_t read_event(const cadre_scene *scene, const cadre_event *event,
                           const cadre_layout *layout, void *values) {
    return event->layout
               ? view_of(scene)->host->convert(event->layout, event->payload, layout, values)
               : 0;
}

static bool to_screen(const cadre_scene *scene, const cadre_vec3 *point, cadre_vec2 *pixel) {
    return scene->view && lens_to_screen(scene->view, *point, pixel);
}

static void to_ray(const cadre_scene *scene, const cadre_vec2 *pixel, cadre_ray *ray) {
    *ray = scene->view ? lens_to_ray(scene->view, *pixel) : (cadre_ray){.direction = {0, 0, -1}};
}

static void measure(const cadre_scene *scene, const char *text, float height, cadre_vec2 *extent) {
    *extent = overlay_measure(view_of(scene), text ? text : "", height);
}

static cadre_environment *environment(const cadre_scene *scene) {
    return &view_of(scene)->environment;
}

static bool define(const cadre_scene *scene, cadre_asset asset, const cadre_definition *given) {
    cadre_definition definition;
    cadre_read_sized(&definition, sizeof definition, given);
    return models_define(view_of(scene), asset, &definition);
}

static void model(const cadre_scene *scene, const cadre_model_draw *given) {
    cadre_model_draw draw;
    cadre_read_sized(&draw, sizeof draw, given);
    effects_add_model(view_of(scene), passes_for(scene), &draw);
}

static void burst(const cadre_scene *scene, const cadre_burst *given) {
    cadre_burst particles;
    cadre_read_sized(&particles, sizeof particles, given);
    particles_add(view_of(scene), &particles);
}

static void add_line(const cadre_scene *scene, effect_kind kind, cadre_line drawn, float width) {
    drawn.colour = or_white(drawn.colour);
    effects_add(view_of(scene), (effect){kind, passes_for(scene), .line = drawn, .width = width});
}

static void beam(const cadre_scene *scene, const cadre_line *given, float width) {
    add_line(scene, EFFECT_BEAM, *given, width);
}

static void line(const cadre_scene *scene, const cadre_line *given) {
    add_line(scene, EFFECT_LINE, *given, 0);
}

static void light(const cadre_scene *scene, const cadre_light *given) {
    if (given->range > 0) {
        effects_add(view_of(scene), (effect){EFFECT_LIGHT, passes_for(scene), .light = *given});
    }
}

static void image(const cadre_scene *scene, const cadre_rectangle *area, const cadre_vec4 *colour,
                  cadre_asset asset) {
    quad_array *quads = quads_for(scene);
    if (quads) {
        overlay_image(view_of(scene), quads, *area, or_white(*colour), asset);
    }
}

static void text(const cadre_scene *scene, const cadre_text_style *given, const char *characters) {
    cadre_text_style style;
    cadre_read_sized(&style, sizeof style, given);
    quad_array *quads = quads_for(scene);
    if (quads && characters) {
        overlay_text(view_of(scene), quads, &style, characters);
    }
}

/// Null in a callback that is not for one game view's frame.
static pointing *pointing_of(const cadre_scene *scene) {
    view_context *view = view_of(scene);
    return scene->view && view->composing ? &view->game_views[scene->view->index].pointing : NULL;
}

static const cadre_pointer *pointer(const cadre_scene *scene) {
    static const cadre_pointer idle = {.size = sizeof idle};
    const pointing *self = pointing_of(scene);
    return self ? &self->pointer : &idle;
}

static void show_cursor(const cadre_scene *scene) {
    pointing *self = pointing_of(scene);
    if (self) {
        self->wishes.cursor = true;
    }
}

static uint32_t add_widget(const cadre_scene *scene, const cadre_rectangle *area, uint32_t kind) {
    pointing *self = pointing_of(scene);
    return self ? pointing_add_widget(view_of(scene), self, (widget){*area, kind}) : 0;
}

static bool pick(const cadre_scene *scene, const cadre_ray *ray, uint32_t targets, cadre_hit *hit) {
    return pointing_of(scene) &&
           picking_cast(view_of(scene), scene->view->index, *ray, targets, hit);
}

static bool issue(const cadre_scene *scene, const cadre_layout *command, const void *payload) {
    pointing *self = pointing_of(scene);
    const cadre_tick *tick = ((const scene_call *)scene)->tick;
    cadre_controller encoded = {0};
    if (!self || !tick || !game_view_of(scene)->input ||
        self->wishes.command_count >= CADRE_MAX_COMMANDS ||
        self->wishes.command_count >= game_view_of(scene)->command_room ||
        !cadre_command_add(tick, &encoded, command, payload)) {
        return false;
    }
    self->wishes.commands[self->wishes.command_count++] = encoded.commands.items[0];
    return true;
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
};

scene_call scene_call_for(view_context *view, void *plugin, const cadre_tick *tick,
                          uint32_t game_view) {
    cadre_scene scene = {
        .size = sizeof scene,
        .options = view->options,
        .self = plugin,
        .api = &table,
        .view = game_view == ALL_GAME_VIEWS ? NULL : &view->game_views[game_view].shown,
        .time = view->time,
        .dt = view->dt,
        .blend = view->curve.blend,
        .session = view->session,
    };
    return (scene_call){scene, view, tick, game_view};
}
