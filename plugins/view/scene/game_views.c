// Lays the game views out on the screen and finds each its camera.
#include "context.h"
#include "lens.h"

#include <cadre/camera.h>

/// Seconds in which the default camera covers most of the way to a world that has grown.
#define FRAMING_TIME 0.3f

void game_views_open(view_context *view) {
    view->game_view_count = CADRE_MAX_GAME_VIEWS;
    for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
        view->game_views[i].shown = (cadre_game_view){.size = sizeof(cadre_game_view),
                                                      .index = i,
                                                      .count = CADRE_MAX_GAME_VIEWS,
                                                      .player = i,
                                                      .camera = lens_default()};
    }
}

/// Two are stacked unless the screen is very wide; of three, the first has the upper half.
static cadre_rectangle viewport_of(uint32_t index, uint32_t count, uint32_t width,
                                   uint32_t height) {
    bool abreast = count == 2 && width >= 2 * (uint64_t)height;
    uint32_t rows = count > 1 && !abreast ? 2 : 1;
    uint32_t columns = abreast || count == 4 || (count == 3 && index > 0) ? 2 : 1;
    uint32_t cell = count == 3 && index > 0 ? index + 1 : index;
    uint32_t row = cell / columns, column = cell % columns;
    uint32_t left = column * (width / 2), top = row * (height / 2);
    uint32_t right = column + 1 < columns ? width / 2 : width;
    uint32_t bottom = row + 1 < rows ? height / 2 : height;
    return (cadre_rectangle){(float)left, (float)top, (float)(right - left), (float)(bottom - top)};
}

static void update_framing(view_context *view) {
    cadre_box world = view->hierarchy.spawned;
    float eased = 1 - expf(-view->dt / FRAMING_TIME);
    if (view->framing_is_set) {
        world.min = cadre_vec3_lerp(view->framing.min, world.min, eased);
        world.max = cadre_vec3_lerp(view->framing.max, world.max, eased);
    }
    view->framing = world;
    view->framing_is_set = world.min.x <= world.max.x;
}

static cadre_camera active_camera(view_context *view, uint32_t index) {
    cadre_camera camera = lens_default();
    if (!customs_aim(view, index, &camera)) {
        camera = lens_framing(view->framing, lens_aspect(&view->game_views[index].shown));
    }
    presenters_aim(view, index, &camera);
    return camera;
}

static void open_passes(view_context *view, uint32_t index) {
    game_view_state *self = &view->game_views[index];
    const cadre_game_view *shown = &self->shown;
    cadre_render_view *rendered = &self->rendered;
    *rendered = (cadre_render_view){.size = sizeof *rendered,
                                    .viewport = shown->viewport,
                                    .camera = shown->camera,
                                    .environment = view->environment};
    cadre_vec3 *to_sun = &rendered->environment.to_sun;
    *to_sun = cadre_length(*to_sun) > 1e-6f ? cadre_normalize(*to_sun) : cadre_vec3_of(0, 1, 0);
    uint32_t texels = view->renderer_info.shadow_size;
    float distance = view->settings.shadow_distance;
    rendered->shadow_camera = lens_shadow(shown, *to_sun, view->hierarchy.extent,
                                          cadre_max(distance, 0.01f), texels ? texels : 1);

    self->focal_length = shown->viewport.height / 2 / cadre_camera_half_height(&shown->camera);
    lens_planes(&shown->camera, lens_aspect(shown), view->planes[index]);
    lens_planes(&rendered->shadow_camera, 1, view->planes[index + CADRE_MAX_GAME_VIEWS]);
    if (shown->viewport.width > 0 && shown->viewport.height > 0) {
        view->passes |= texels && distance > 0 ? passes_of(index) : SIGHT_PASS(index);
    }
}

void game_views_aim(view_context *view, const cadre_frame_request *request) {
    update_framing(view);
    view->game_view_count = request->view_count;
    view->passes = 0;
    for (uint32_t i = 0; i < request->view_count; i++) {
        game_view_state *self = &view->game_views[i];
        cadre_game_view_desc desc;
        cadre_read_sized(&desc, sizeof desc, request->views[i]);
        if (self->shown.player != desc.player) {
            presenters_reset(view, i);
            self->knows_presses = false;
        }
        self->shown.count = request->view_count;
        self->shown.player = desc.player;
        self->shown.viewport = viewport_of(i, request->view_count, request->width, request->height);
        self->shown.has_pad = desc.has_pad;
        self->input = desc.input;
        self->bindings = desc.bindings;
        self->command_room = desc.command_room;
        self->quads.count = self->lines.count = 0;
        pointing_begin_frame(&self->pointing, self->shown.viewport, desc.pointer);
        self->shown.camera = lens_repaired(desc.camera ? *desc.camera : active_camera(view, i));
        open_passes(view, i);
    }
}

uint32_t passes_that_see(const view_context *view, cadre_vec3 centre, float radius) {
    uint32_t passes = view->passes;
    for (uint32_t pass = 0; pass < PASS_COUNT; pass++) {
        for (uint32_t i = 0; i < FRUSTUM_PLANES && passes >> pass & 1; i++) {
            const cadre_plane *plane = &view->planes[pass][i];
            if (!(cadre_dot(plane->normal, centre) + plane->offset >= -radius)) {
                passes &= ~(1u << pass);
            }
        }
    }
    return passes;
}

float pixels_per_metre(const view_context *view, uint32_t passes, cadre_vec3 centre, float radius) {
    float most = 0;
    for (uint32_t i = 0; i < view->game_view_count; i++) {
        const game_view_state *self = &view->game_views[i];
        const cadre_camera *camera = &self->shown.camera;
        if (passes & passes_of(i)) {
            float distance =
                cadre_max(cadre_distance(centre, camera->position) - radius, camera->near_plane);
            most = cadre_max(self->focal_length / (camera->fov > 0 ? distance : 1), most);
        }
    }
    return most;
}

void game_views_free(view_context *view) {
    for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
        game_view_state *self = &view->game_views[i];
        pointing_free(view, &self->pointing);
        ARRAY_FREE(&view->memory, &self->drawn);
        ARRAY_FREE(&view->memory, &self->lines);
        ARRAY_FREE(&view->memory, &self->quads);
        for (uint32_t list = 0; list < LIST_COUNT; list++) {
            ARRAY_FREE(&view->memory, &self->draws[list]);
        }
    }
}
