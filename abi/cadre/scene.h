// What Representations and presenters may ask and draw. Call the functions in the second half; the
// table behind them is the binary contract. [all on the tick's thread]
//
// What `draw` draws lasts for that frame, and what `create`, `sync` or `event` draws lasts until
// the next tick. It appears in the callback's game view if it has one, and otherwise in them all.
// Colours are linear RGBA, and all zero is opaque white.
#pragma once

#include <cadre/error.h>
#include <cadre/host.h>
#include <cadre/representation.h>
#include <cadre/view.h>

/// An entity with this tag and no model is drawn as a unit cube. It is also that model's name.
#define CADRE_CUBE "cadre.cube"

typedef struct cadre_game_view {
    uint32_t size;
    uint32_t index, count;    ///< Among the game views on the screen.
    uint32_t player;          ///< Or CADRE_NO_PLAYER.
    cadre_rectangle viewport; ///< The overlay's pixels count from its top left corner.
    cadre_camera camera;      ///< In `sync` and `aim`, that of the last frame.
    bool has_pad;             ///< Its player has a gamepad.
} cadre_game_view;

typedef struct cadre_scene_api cadre_scene_api;
typedef struct cadre_widget_api cadre_widget_api; ///< See <cadre/widgets.h>.

/// Valid for one callback.
struct cadre_scene {
    uint32_t size;
    uint32_t options; ///< Of cadre_view_option.
    void *self;       ///< The context of the plugin being called.
    const cadre_scene_api *api;
    const cadre_game_view *view;  ///< Null unless the callback is for one game view.
    double time;                  ///< Game time that frames have shown, in seconds from any start.
    float dt;                     ///< Since the last frame; 0 while paused.
    float blend;                  ///< From 0 at the sync before last to 1 at the last.
    const cadre_session *session; ///< Null outside a frame, or if the host lends none.
};

typedef enum cadre_pick_target {
    CADRE_PICK_ENTITIES = 1 << 0, ///< Those that the game view draws, by boxes as they are posed.
    CADRE_PICK_LEVEL = 1 << 1,    ///< Its triangles and those of pieces, solid or not.
} cadre_pick_target;

/// A model that is no entity.
typedef struct cadre_model_draw {
    uint32_t size;     ///< cadre_draw_model sets it.
    cadre_asset model; ///< Null for a unit cube.
    cadre_vec3 position;
    cadre_quat rotation;    ///< All zero is the identity.
    cadre_vec3 scale;       ///< All zero is 1.
    cadre_vec4 tint;        ///< An alpha below 1 makes a ghost, which casts no shadow.
    const cadre_pose *pose; ///< Sampled at once; null for the rest pose.
    uint32_t pose_size;     ///< cadre_draw_model sets it.
} cadre_model_draw;

/// Soft, round particles that face the camera, move by themselves and fade away.
typedef struct cadre_burst {
    uint32_t size;  ///< cadre_draw_burst sets it.
    uint32_t count; ///< 0 is 1.
    cadre_vec3 position;
    float radius; ///< They start anywhere within this of `position`.
    cadre_vec3 velocity;
    float spread;  ///< Each gets up to this much more speed, in any direction.
    float gravity; ///< Downward acceleration; negative for smoke.
    float drag;    ///< How fast they lose speed, per second.
    float life;    ///< Seconds; 0 is 1. In a burst of several, some last only half as long.
    float width, end_width;        ///< Metres. 0 is 0.1, and an `end_width` of 0 is `width`.
    cadre_vec4 colour, end_colour; ///< An `end_colour` of all zero is `colour` with no alpha.
    bool glow;                     ///< Adds light instead of covering what is behind.
} cadre_burst;

/// A model or an image that a plugin makes at run time. The view copies it, and keeps it until the
/// name is defined again or the view is reopened. That also zeroes the presenters' state, so
/// remember there whether it has been made.
typedef struct cadre_definition {
    uint32_t size;                       ///< cadre_define sets it.
    const cadre_mesh_desc *mesh;         ///< Rigid. Null for an image.
    const cadre_material_desc *material; ///< Null is white. Its maps call `texture` number 1.
    const cadre_texture_desc *texture;
} cadre_definition;

/// Which point of a text lies at its position.
#define CADRE_ALIGN_TOP_LEFT (CADRE_VALUE(cadre_vec2){0, 0})
#define CADRE_ALIGN_TOP (CADRE_VALUE(cadre_vec2){0.5f, 0})
#define CADRE_ALIGN_TOP_RIGHT (CADRE_VALUE(cadre_vec2){1, 0})
#define CADRE_ALIGN_LEFT (CADRE_VALUE(cadre_vec2){0, 0.5f})
#define CADRE_ALIGN_CENTRE (CADRE_VALUE(cadre_vec2){0.5f, 0.5f})
#define CADRE_ALIGN_RIGHT (CADRE_VALUE(cadre_vec2){1, 0.5f})
#define CADRE_ALIGN_BOTTOM_LEFT (CADRE_VALUE(cadre_vec2){0, 1})
#define CADRE_ALIGN_BOTTOM (CADRE_VALUE(cadre_vec2){0.5f, 1})
#define CADRE_ALIGN_BOTTOM_RIGHT (CADRE_VALUE(cadre_vec2){1, 1})

typedef struct cadre_text_style {
    uint32_t size; ///< cadre_draw_text sets it.
    float x, y;
    cadre_vec2 align; ///< A CADRE_ALIGN, or any fractions of the text's width and height.
    float height;     ///< Pixels to a line; 0 is 18.
    cadre_vec4 colour;
    bool shadow; ///< Keeps it legible on any background.
} cadre_text_style;

struct cadre_scene_api {
    uint32_t size;
    // Questions
    bool (*locate)(const cadre_scene *, cadre_entity, cadre_name joint, cadre_transform *);
    bool (*snapped)(const cadre_scene *, cadre_entity);
    bool (*action)(const cadre_scene *, cadre_name action, float *value);
    bool (*pressed)(const cadre_scene *, cadre_name action);
    const char *(*bindings)(const cadre_scene *, cadre_name action);
    uint32_t (*read_event)(const cadre_scene *, const cadre_event *, const cadre_layout *, void *);
    bool (*to_screen)(const cadre_scene *, const cadre_vec3 *point, cadre_vec2 *pixel);
    void (*to_ray)(const cadre_scene *, const cadre_vec2 *pixel, cadre_ray *);
    void (*measure)(const cadre_scene *, const char *text, float height, cadre_vec2 *extent);
    // The world
    cadre_environment *(*environment)(const cadre_scene *);
    bool (*define)(const cadre_scene *, cadre_asset, const cadre_definition *);
    void (*model)(const cadre_scene *, const cadre_model_draw *);
    void (*burst)(const cadre_scene *, const cadre_burst *);
    void (*beam)(const cadre_scene *, const cadre_line *, float width);
    void (*light)(const cadre_scene *, const cadre_light *);
    void (*line)(const cadre_scene *, const cadre_line *);
    // The overlay
    void (*image)(const cadre_scene *, const cadre_rectangle *, const cadre_vec4 *, cadre_asset);
    void (*text)(const cadre_scene *, const cadre_text_style *, const char *text);
    // The pointer
    const cadre_pointer *(*pointer)(const cadre_scene *);
    void (*show_cursor)(const cadre_scene *);
    uint32_t (*widget)(const cadre_scene *, const cadre_rectangle *, uint32_t kind);
    bool (*pick)(const cadre_scene *, const cadre_ray *, uint32_t targets, cadre_hit *);
    bool (*issue)(const cadre_scene *, const cadre_layout *command, const void *payload);
    // Shapes and widgets that are made of the above
    void (*box)(const cadre_scene *, const cadre_box *, const cadre_vec4 *colour);
    const cadre_widget_api *widgets;
};

// Questions

/// Where any entity is on this frame, seen or not; false, writing nothing, if it is gone.
/// [not in a Representation's `create` or `sync`]
static inline bool cadre_shown(const cadre_scene *scene, cadre_entity entity,
                               cadre_transform *transform) {
    return scene->api->locate(scene, entity, cadre_name_of(NULL), transform);
}

/// The same for one of its joints, in world space. Without that joint it gives the entity's own
/// transform and returns false.
static inline bool cadre_shown_joint(const cadre_scene *scene, cadre_entity entity,
                                     cadre_name joint, cadre_transform *transform) {
    return scene->api->locate(scene, entity, joint, transform);
}

/// Whether an entity jumped in the last tick, so that whatever trails behind it should jump too.
static inline bool cadre_snapped(const cadre_scene *scene, cadre_entity entity) {
    return scene->api->snapped(scene, entity);
}

/// The control of this game view's player as it is now, ahead of the next tick, in
/// cadre_action_value's units. `otherwise` if nobody plays it here, as in a replay. Under a modal
/// widget only buttons are live.
static inline float cadre_live_value(const cadre_scene *scene, const char *action,
                                     float otherwise) {
    scene->api->action(scene, cadre_name_of(action), &otherwise);
    return otherwise;
}

/// Whether a button has gone down since the last frame, as a menu's hot key does. It works in a
/// pause and under a modal widget too.
static inline bool cadre_live_pressed(const cadre_scene *scene, const char *action) {
    return scene->api->pressed(scene, cadre_name_of(action));
}

/// The controls of one of this game view's player's actions, as a game file writes them:
/// "key:e pad:a". Empty if it has none, or if nobody plays it here. [in `draw` and `overlay`]
static inline const char *cadre_live_bindings(const cadre_scene *scene, const char *action) {
    return scene->api->bindings(scene, cadre_name_of(action));
}

/// True if the event is named after the layout. The fields that its payload shares with the layout
/// are then copied to `values`, and the other members are left alone.
static inline bool cadre_event_read(const cadre_scene *scene, const cadre_event *event,
                                    const cadre_layout *layout, void *values) {
    bool matches = cadre_name_is(event->name, layout->name);
    if (matches) {
        scene->api->read_event(scene, event, layout, values);
    }
    return matches;
}

/// The pixel of this game view that shows a point, perhaps outside the viewport. False for a point
/// behind the camera.
static inline bool cadre_to_screen(const cadre_scene *scene, cadre_vec3 point, cadre_vec2 *pixel) {
    return scene->api->to_screen(scene, &point, pixel);
}

/// What a pixel of this game view looks along.
static inline cadre_ray cadre_screen_ray(const cadre_scene *scene, cadre_vec2 pixel) {
    cadre_ray ray;
    scene->api->to_ray(scene, &pixel, &ray);
    return ray;
}

/// The width and height of a text, in pixels.
static inline cadre_vec2 cadre_measure_text(const cadre_scene *scene, const char *text,
                                            float height) {
    cadre_vec2 extent;
    scene->api->measure(scene, text, height, &extent);
    return extent;
}

// The pointer, and what a click may lead to. [a presenter's `aim` or `draw`, or a Representation's
// `aim` or `overlay`]

/// Never null. Anywhere else it is a pointer that does nothing.
static inline const cadre_pointer *cadre_pointer_of(const cadre_scene *scene) {
    return scene->api->pointer(scene);
}

/// For this frame, frees the mouse and lets a pad's left stick move the cursor, as any button does.
static inline void cadre_show_cursor(const cadre_scene *scene) {
    scene->api->show_cursor(scene);
}

/// Makes a rectangle a cadre_widget_kind for this frame, and returns its cadre_widget_state. It
/// draws nothing: <cadre/widgets.h> has widgets that do.
static inline uint32_t cadre_widget(const cadre_scene *scene, cadre_rectangle area, uint32_t kind) {
    return scene->api->widget(scene, &area, kind);
}

/// The nearest of some cadre_pick_target on a ray such as cadre_screen_ray's, as this frame shows
/// it; false, writing nothing, if there is none. [not in `aim`]
static inline bool cadre_pick(const cadre_scene *scene, cadre_ray ray, uint32_t targets,
                              cadre_hit *hit) {
    return scene->api->pick(scene, &ray, targets, hit);
}

/// Gives a command as this game view's player, in the next tick that has room for it. It is view
/// code's only way into the simulation. False if no plugin declares the command, if too many are
/// waiting, or if nobody plays here, as in a replay.
static inline bool cadre_issue(const cadre_scene *scene, const cadre_layout *command,
                               const void *payload) {
    return scene->api->issue(scene, command, payload);
}

/// Whether the host would try a cadre_session_request. `slot` names a save, or else is null.
static inline bool cadre_session_can(const cadre_scene *scene, uint32_t request, const char *slot) {
    return scene->session && scene->session->can(scene->session->self, request, slot);
}

/// Asks the host to pause, save, load or quit.
static inline void cadre_session_ask(const cadre_scene *scene, uint32_t request, const char *slot) {
    if (scene->session) {
        scene->session->ask(scene->session->self, request, slot);
    }
}

// The world

/// The sun, sky and fog of all game views, to read or change. They start as the view's settings.
static inline cadre_environment *cadre_scene_environment(const cadre_scene *scene) {
    return scene->api->environment(scene);
}

/// Makes a name stand for a model or an image, and returns it; the null asset on failure.
static inline cadre_asset cadre_define(const cadre_scene *scene, const char *name,
                                       cadre_definition definition) {
    cadre_asset asset = {cadre_name_of(name).hash};
    definition.size = sizeof definition;
    asset.hash = scene->api->define(scene, asset, &definition) ? asset.hash : 0;
    return asset;
}

static inline void cadre_draw_model(const cadre_scene *scene, cadre_model_draw draw) {
    draw.size = sizeof draw;
    draw.pose_size = sizeof *draw.pose;
    scene->api->model(scene, &draw);
}

/// The particles live on by themselves, in every game view.
static inline void cadre_draw_burst(const cadre_scene *scene, cadre_burst burst) {
    burst.size = sizeof burst;
    scene->api->burst(scene, &burst);
}

/// A glowing streak, such as a tracer, `width` metres across.
static inline void cadre_draw_beam(const cadre_scene *scene, cadre_vec3 from, cadre_vec3 to,
                                   float width, cadre_vec4 colour) {
    cadre_line line = {from, to, colour};
    scene->api->beam(scene, &line, width);
}

/// Each game view keeps the CADRE_MAX_LIGHTS that matter most to it.
static inline void cadre_draw_light(const cadre_scene *scene, cadre_light light) {
    scene->api->light(scene, &light);
}

static inline void cadre_draw_line(const cadre_scene *scene, cadre_vec3 from, cadre_vec3 to,
                                   cadre_vec4 colour) {
    cadre_line line = {from, to, colour};
    scene->api->line(scene, &line);
}

/// The twelve edges of a box.
static inline void cadre_draw_box(const cadre_scene *scene, cadre_box box, cadre_vec4 colour) {
    scene->api->box(scene, &box, &colour);
}

// The overlay, in the order of drawing. [a presenter's `draw`, or a Representation's `overlay`]

static inline void cadre_draw_rectangle(const cadre_scene *scene, cadre_rectangle area,
                                        cadre_vec4 colour) {
    scene->api->image(scene, &area, &colour, CADRE_VALUE(cadre_asset){0});
}

/// `image` comes from cadre_define, or is a model, whose first texture it shows.
static inline void cadre_draw_image(const cadre_scene *scene, cadre_rectangle area,
                                    cadre_asset image, cadre_vec4 colour) {
    scene->api->image(scene, &area, &colour, image);
}

/// Formats UTF-8 text as printf does, up to 1023 bytes. It may have several lines.
CADRE_PRINTF(3)
static inline void cadre_draw_text(const cadre_scene *scene, cadre_text_style style,
                                   const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    style.size = sizeof style;
    scene->api->text(scene, &style, text);
}
