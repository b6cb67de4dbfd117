// The board as a player handles it: the camera, what the cursor points at, and the ghost, rings and
// arrows that are drawn on the ground with no entity behind them.
#include "screen.h"

#include <cadre/camera.h>

#define FOV 0.6f
#define ELEVATION 0.95f
#define WHOLE_HEIGHT 27.0f ///< Metres that a view must span to show all of the board.
#define WHOLE_WIDTH 42.0f
#define HUD_SHIFT 1.4f ///< Metres by which the board makes way for the lower bar.
#define ZOOM_PER_NOTCH 0.2f
#define MOST_NOTCHES 10
#define ARROW_SPACING 1.6f

static void steer(const cadre_scene *scene, screen *self, float height) {
    const cadre_pointer *pointer = cadre_pointer_of(scene);
    float notches = pointer->wheel + cadre_live_value(scene, "zoom", 0) * 8 * pointer->seconds;
    self->zoom = cadre_clamp(self->zoom + notches, 0, MOST_NOTCHES);
    self->focus.x += cadre_live_value(scene, "pan_x", 0) * height * pointer->seconds;
    self->focus.z -= cadre_live_value(scene, "pan_y", 0) * height * pointer->seconds;
    if (pointer->held & CADRE_MENU_DRAG) {
        float metres_per_pixel = height / cadre_max(scene->view->viewport.height, 1);
        self->focus.x -= pointer->motion.x * metres_per_pixel;
        self->focus.z -= pointer->motion.y * metres_per_pixel / cadre_sin(ELEVATION);
    }
    self->focus.x = cadre_clamp(self->focus.x, -MAX_CELL_X * CELL, MAX_CELL_X * CELL);
    self->focus.z = cadre_clamp(self->focus.z, -MAX_CELL_Z * CELL, MAX_CELL_Z * CELL);
}

/// With either lens, the picture spans `height` metres at the focus.
static void orbit(cadre_camera *camera, cadre_vec3 focus, float yaw, float elevation,
                  float height) {
    cadre_vec3 back = cadre_rotate(cadre_quat_yaw_pitch(yaw, elevation), (cadre_vec3){0, 0, 1});
    camera->position = cadre_add_scaled(focus, back, height / 2 / cadre_tan(FOV / 2));
    cadre_camera_look_at(camera, focus);
    camera->fov = FOV;
    camera->height = height;
}

void board_aim(const cadre_scene *scene, void *state, cadre_camera *camera) {
    screen *self = state;
    if (self->siege.endless) {
        float yaw = 0.3f * cadre_sin((float)(scene->time / 8)) - 0.25f;
        orbit(camera, (cadre_vec3){-3, 0, 0}, yaw, 0.62f, 21);
        return;
    }
    cadre_rectangle viewport = scene->view->viewport;
    float whole =
        cadre_max(WHOLE_HEIGHT, WHOLE_WIDTH * viewport.height / cadre_max(viewport.width, 1));
    if (!self->in_menu) {
        steer(scene, self, whole / (1 + ZOOM_PER_NOTCH * self->zoom));
    }
    cadre_vec3 focus = {self->focus.x, 0, self->focus.z + HUD_SHIFT};
    orbit(camera, focus, 0, ELEVATION, whole / (1 + ZOOM_PER_NOTCH * self->zoom));
    camera->fov = self->flat ? 0 : FOV;
}

static void mark(const cadre_scene *scene, marker which, cadre_vec3 at, float size,
                 cadre_vec4 colour) {
    cadre_draw_model(scene, (cadre_model_draw){.model = marker_asset(which),
                                               .position = {at.x, at.y + 0.04f, at.z},
                                               .scale = {size, 1, size},
                                               .tint = colour});
}

/// Arrows creep along the way that attackers would take now.
static void draw_route(const cadre_scene *scene, const route *way) {
    float along = (float)fmod(scene->time, ARROW_SPACING);
    for (uint32_t i = 1; i < way->count; i++) {
        cadre_ray leg = cadre_ray_between(way->items[i - 1], way->items[i]);
        while (along < leg.length) {
            cadre_vec3 at = cadre_add_scaled(leg.origin, leg.direction, along);
            cadre_draw_model(scene, (cadre_model_draw){.model = marker_asset(MARKER_ARROW),
                                                       .position = cadre_add_scaled(at, UP, 0.05f),
                                                       .rotation = cadre_quat_facing(leg.direction),
                                                       .tint = {1, 0.85f, 0.6f, 0.4f}});
            along += ARROW_SPACING;
        }
        along -= leg.length;
    }
}

static void draw_range(const cadre_scene *scene, const seen_tower *seen, cadre_vec4 colour) {
    const design *plan = design_of(scene->self, seen->state.design);
    mark(scene, MARKER_RING, centre_of(seen->place), range_at(plan, seen->state.rank), colour);
    mark(scene, MARKER_TILE, centre_of(seen->place), CELL, colour);
}

static void place_tower(const cadre_scene *scene, screen *self, cell place) {
    const design *plan = design_of(scene->self, self->chosen);
    bool fits = is_turf(scene->self, self->level, place) && !tower_on(self, place) &&
                can_order(self, price_of(plan, 1));
    cadre_vec4 colour = fits ? GREEN : RED;
    mark(scene, MARKER_RING, centre_of(place), range_at(plan, 1), colour);
    mark(scene, MARKER_TILE, centre_of(place), CELL, colour);
    cadre_draw_model(scene, (cadre_model_draw){.model = plan->model,
                                               .position = centre_of(place),
                                               .tint = faded(colour, 0.7f)});
    if (fits && cadre_pointer_of(scene)->clicked_world) {
        cadre_issue(scene, &build_command, &(build_order){self->chosen, place.x, place.z});
    }
}

static void inspect(const cadre_scene *scene, screen *self, const cadre_hit *hit) {
    const seen_tower *seen = tower_by_id(self, hit->entity);
    seen = seen ? seen : tower_on(self, cell_at(hit->point));
    bool on_gate =
        !cadre_entity_is_null(hit->entity) && cadre_entity_equal(hit->entity, self->gate_id);
    cadre_transform door;
    if (on_gate && cadre_shown(scene, hit->entity, &door)) {
        mark(scene, MARKER_RING, (cadre_vec3){door.position.x, 0, door.position.z}, CELL, GOLD);
    } else if (seen) {
        draw_range(scene, seen, (cadre_vec4){1, 1, 1, 0.6f});
    }
    if (!cadre_pointer_of(scene)->clicked_world) {
        return;
    }
    if (on_gate) {
        cadre_issue(scene, &shut_gate_command, NULL);
    } else {
        self->tool = seen ? TOOL_SELECTED : TOOL_NONE;
        self->selected = seen ? seen->place : self->selected;
    }
}

void board_draw(const cadre_scene *scene, screen *self) {
    for (uint32_t i = 0; i < self->route_count; i++) {
        draw_route(scene, &self->routes[i]);
    }
    const cadre_pointer *pointer = cadre_pointer_of(scene);
    const seen_tower *selected = tower_on(self, self->selected);
    if (pointer->pressed & CADRE_MENU_CANCEL || (self->tool == TOOL_SELECTED && !selected)) {
        self->tool = TOOL_NONE;
    }
    if (self->tool == TOOL_SELECTED) {
        draw_range(scene, selected, GOLD);
    }
    bool placing = self->tool == TOOL_PLACING;
    cadre_hit hit;
    if (!is_playing(self) || !pointer->on_world ||
        !cadre_pick(scene, cadre_screen_ray(scene, pointer->cursor),
                    CADRE_PICK_LEVEL | (placing ? 0 : CADRE_PICK_ENTITIES), &hit)) {
        return;
    }
    if (placing) {
        place_tower(scene, self, cell_at(hit.point));
    } else {
        inspect(scene, self, &hit);
    }
}
