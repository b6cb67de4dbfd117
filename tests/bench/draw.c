// The draw row: what the game's thread spends on handing 10,000 instances of 20 meshes to Vulkan.
// The peer is the same renderer with a draw call for each instance, sorted by mesh as ours are.
#include "bench.h"

#include <cadre/renderer.h>

#include <stdlib.h>

enum {
    COLUMNS = 100,
    INSTANCES = COLUMNS * COLUMNS,
    MESHES = 20,
    CELL = 4, ///< Pixels across each instance's place in the picture.
    SIDE = COLUMNS * CELL,
};

/// Each has a device of its own, so that neither pays for recycling the other's commands.
typedef struct contestant {
    cadre_registry *registry;
    cadre_renderer renderer;
    cadre_draw draws[INSTANCES];
    cadre_render_view view;
    const cadre_render_view *views[1];
    cadre_frame frame;
    cadre_error failure;
    uint8_t pixels[SIDE][SIDE][4];
} contestant;

typedef struct scene {
    cadre_instance instances[INSTANCES];
    contestant ours, peer;
} scene;

static void submit(contestant *c) {
    c->renderer.draw(c->renderer.self, &c->frame, &c->failure);
}

static void submit_ours(void *data) {
    submit(&((scene *)data)->ours);
}

static void submit_peers(void *data) {
    submit(&((scene *)data)->peer);
}

/// It also leaves the device idle for the next round.
static bool capture(contestant *c, cadre_error *error) {
    *error = c->failure;
    return !error->message[0] &&
           c->renderer.capture(c->renderer.self, &c->frame, &c->pixels[0][0][0], error);
}

static bool is_red(uint32_t instance) {
    return instance % 3 == 0;
}

static bool agree(void *data, cadre_error *error) {
    scene *s = data;
    if (!capture(&s->ours, error) || !capture(&s->peer, error)) {
        return false;
    }
    for (uint32_t i = 0; i < INSTANCES; i++) {
        const uint8_t *seen =
            s->ours.pixels[i / COLUMNS * CELL + CELL / 2][i % COLUMNS * CELL + CELL / 2];
        if (seen[0] != 255 || seen[1] != (is_red(i) ? 0 : 255)) {
            return cadre_fail(error, "instance %u is not in the picture", i);
        }
    }
    return !memcmp(s->ours.pixels, s->peer.pixels, sizeof s->ours.pixels) ||
           cadre_fail(error, "the two pictures differ");
}

static cadre_mesh create_polygon(const cadre_renderer *r, uint32_t corners, cadre_error *error) {
    cadre_vec3 positions[MESHES + 3];
    uint32_t indices[MESHES + 3][3];
    for (uint32_t i = 0; i < corners; i++) {
        float angle = CADRE_TAU * (float)i / (float)corners;
        positions[i] = cadre_vec3_of(cosf(angle) / 2, sinf(angle) / 2, 0);
        memcpy(indices[i], (uint32_t[]){0, i + 1, i + 2}, sizeof indices[i]);
    }
    cadre_mesh_desc desc = {sizeof desc,       CADRE_TRIANGLES, corners,
                            3 * (corners - 2), indices[0],      .positions = positions};
    return r->create_mesh(r->self, &desc, error);
}

static bool enter(contestant *c, const scene *s, uint32_t per_draw, cadre_error *error) {
    cadre_renderer *r = &c->renderer;
    cadre_render_target off_screen = {.size = sizeof off_screen};
    cadre_material_desc white = {.size = sizeof white, .base_colour = {1, 1, 1, 1}, .unlit = true};
    c->registry = bench_open_plugins(NULL, NULL, CADRE_NAMES("render_vulkan"), error);
    if (!c->registry || !cadre_registry_find(c->registry, CADRE_RENDERER, r, sizeof *r) ||
        !r->start(r->self, &off_screen, error)) {
        return false;
    }
    cadre_draw next = {.material = r->create_material(r->self, &white, error),
                       .instance_count = per_draw};
    for (; next.first_instance < INSTANCES; next.first_instance += per_draw) {
        if (next.first_instance % (INSTANCES / MESHES) == 0) {
            next.mesh = create_polygon(r, 4 + next.first_instance / (INSTANCES / MESHES), error);
        }
        if (!next.mesh.id || !next.material.id) {
            return false;
        }
        c->draws[next.first_instance / per_draw] = next;
    }
    c->view = (cadre_render_view){
        .size = sizeof c->view,
        .viewport = {0, 0, SIDE, SIDE},
        .camera = {{COLUMNS / 2.0f, -COLUMNS / 2.0f, 1}, {0, 0, 0, 1}, 0, COLUMNS, 0.1f, 2},
        .opaque = c->draws,
        .opaque_count = INSTANCES / per_draw};
    c->views[0] = &c->view;
    c->frame = (cadre_frame){sizeof c->frame,          SIDE, SIDE, 1, INSTANCES, .views = c->views,
                             .instances = s->instances};
    return true;
}

/// Anew for each frame, as the view writes them just before it draws.
static void place_instances(void *data) {
    scene *s = data;
    for (uint32_t i = 0; i < INSTANCES; i++) {
        uint32_t column = i % COLUMNS, row = i / COLUMNS;
        s->instances[i] = (cadre_instance){
            .world = {{{1, 0, 0, (float)column + 0.5f}, {0, 1, 0, -(float)row - 0.5f}, {0, 0, 1}}},
            .tint = {UINT16_MAX, is_red(i) ? 0 : UINT16_MAX, 0, UINT16_MAX}};
    }
}

static bool run_draw(bench_result *result, cadre_error *error) {
    scene *s = bench_allocate(1, sizeof *s);
    bench_race race = {.data = s,
                       .prepare = place_instances,
                       .ours = submit_ours,
                       .peer = submit_peers,
                       .check = agree,
                       .rounds = 20,
                       .own_thread = true};
    bool ran = enter(&s->ours, s, INSTANCES / MESHES, error) && enter(&s->peer, s, 1, error) &&
               bench_run(&race, result, error);
    if (ran) {
        cadre_renderer_info info = {.size = sizeof info};
        s->ours.renderer.describe(s->ours.renderer.self, &info);
        snprintf(result->note, sizeof result->note, "on %.100s", info.device);
    }
    for (contestant *c = &s->ours; c; c = c == &s->ours ? &s->peer : NULL) {
        if (c->registry) {
            cadre_registry_destroy(c->registry);
        }
    }
    free(s);
    return ran;
}

BENCH_FAMILY({"draw", "us/frame", "one draw call each", .floor = 3, .goal = 10, .run = run_draw})
