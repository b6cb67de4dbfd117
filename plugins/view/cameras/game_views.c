// Lays the game views out on the screen, and works out what each of their passes covers.
#include "cameras/game_views.h"

#include "cameras/default_camera.h"
#include "cameras/shadow_camera.h"

void game_views_open(game_views *views) {
    views->count = CADRE_MAX_GAME_VIEWS;
    for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
        views->shown[i] = (cadre_game_view){.size = sizeof(cadre_game_view),
                                            .index = i,
                                            .count = CADRE_MAX_GAME_VIEWS,
                                            .player = i,
                                            .camera = camera_default()};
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

void game_views_lay_out(game_views *views, const cadre_frame_request *request) {
    views->count = request->view_count;
    views->passes = 0;
    for (uint32_t i = 0; i < views->count; i++) {
        cadre_game_view *shown = &views->shown[i];
        shown->count = views->count;
        shown->player = request->views[i]->player;
        shown->viewport = viewport_of(i, views->count, request->width, request->height);
        shown->has_pad = request->views[i]->has_pad;
    }
}

void game_views_aim(game_views *views, uint32_t index, cadre_camera camera, sunlight sun) {
    cadre_game_view *shown = &views->shown[index];
    shown->camera = camera_repaired(camera);
    views->shadow_cameras[index] =
        shadow_camera_for(shown, sun.direction, sun.world, cadre_max(sun.distance, 0.01f),
                          sun.texels ? sun.texels : 1);
    views->focal_lengths[index] =
        shown->viewport.height / 2 / cadre_camera_half_height(&shown->camera);
    frustum_of(&shown->camera, aspect_of(shown), views->planes[index]);
    caster_frustum_of(&views->shadow_cameras[index], views->planes[index + CADRE_MAX_GAME_VIEWS]);
    if (shown->viewport.width > 0 && shown->viewport.height > 0) {
        views->passes |= sun.texels && sun.distance > 0 ? passes_of(index) : SIGHT_PASS(index);
    }
}

uint32_t passes_that_see(const game_views *views, cadre_vec3 centre, float radius) {
    uint32_t passes = views->passes;
    for (uint32_t pass = 0; pass < PASS_COUNT; pass++) {
        for (uint32_t i = 0; i < FRUSTUM_PLANES && passes >> pass & 1; i++) {
            const cadre_plane *plane = &views->planes[pass][i];
            if (!(cadre_dot(plane->normal, centre) + plane->offset >= -radius)) {
                passes &= ~(1u << pass);
            }
        }
    }
    return passes;
}

float pixels_per_metre(const game_views *views, uint32_t passes, cadre_vec3 centre, float radius) {
    float most = 0;
    for (uint32_t i = 0; i < views->count; i++) {
        const cadre_camera *camera = &views->shown[i].camera;
        if (passes & passes_of(i)) {
            float distance =
                cadre_max(cadre_distance(centre, camera->position) - radius, camera->near_plane);
            most = cadre_max(views->focal_lengths[i] / (camera->fov > 0 ? distance : 1), most);
        }
    }
    return most;
}
