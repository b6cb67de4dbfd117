// A renderer that describes its frame in a line whenever that changes. With SKIN it is instead a
// Representation that shows a unit as that many cubes.
#include <cadre/plugin.h>
#include <cadre/scene.h>

#ifdef SKIN

typedef struct look {
    uint32_t earlier_builds[SKIN]; // So that each build's struct has another size.
    uint32_t cubes;
} look;

static void create(const cadre_scene *scene, cadre_representation *self) {
    ((look *)self->state)->cubes = SKIN;
    self->reach = 1;
}

static void draw(const cadre_scene *scene, cadre_representation *self) {
    for (uint32_t i = 0; i < ((look *)self->state)->cubes; i++) {
        cadre_draw_model(scene, (cadre_model_draw){.position = self->transform.position});
    }
}

static const cadre_representation_vtable skin = {sizeof skin, "unit", sizeof(look),
                                                 .create = create, .draw = draw};

CADRE_PLUGIN("skin", "1.0.0", .representations = CADRE_LIST(&skin))

#else

typedef struct spy {
    const cadre_host *host;
    float heights[256]; ///< Of each mesh.
    uint32_t made, held;
    cadre_error said;
} spy;

static bool open_spy(void *self, const cadre_host *host, cadre_error *error) {
    ((spy *)self)->host = host;
    return true;
}

static bool start(void *self, const cadre_render_target *target, cadre_error *error) {
    return true;
}

static cadre_mesh create_mesh(void *self, const cadre_mesh_desc *mesh, cadre_error *error) {
    spy *own = self;
    float *height = &own->heights[++own->made];
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        *height = cadre_max(*height, mesh->positions[i].y);
    }
    own->held++;
    return (cadre_mesh){own->made};
}

static void destroy_mesh(void *self, cadre_mesh mesh) {
    ((spy *)self)->held--;
}

static cadre_texture create_texture(void *self, const cadre_texture_desc *d, cadre_error *error) {
    return (cadre_texture){1};
}

static cadre_material create_material(void *self, const cadre_material_desc *d, cadre_error *e) {
    return (cadre_material){1};
}

static void stop(void *self) {
}
static void describe(void *self, cadre_renderer_info *info) {
}
static void destroy_texture(void *self, cadre_texture texture) {
}
static void destroy_material(void *self, cadre_material material) {
}

static bool draw(void *self, const cadre_frame *frame, cadre_error *error) {
    spy *own = self;
    const cadre_render_view *view = frame->views[0];
    cadre_error line = {"sees"};
    for (uint32_t j = 0; j < view->opaque_count; j++) {
        const cadre_draw *at = &view->opaque[j];
        cadre_fail(&line, "%s %u of height %g,", line.message, at->instance_count,
                   own->heights[at->mesh.id]);
    }
    // The host's caption has a panel at the top, and its notice one at the bottom.
    bool panels[2] = {false, false};
    for (uint32_t i = 0; i < frame->quad_count; i++) {
        const cadre_quad *quad = &frame->quads[i];
        panels[quad->area.y > frame->height / 2] |= quad->area.width > 100;
    }
    cadre_fail(&line, "%s %s caption, %s notice; holds %u meshes", line.message,
               panels[0] ? "a" : "no", panels[1] ? "a" : "no", own->held);
    if (strcmp(line.message, own->said.message) != 0) {
        cadre_warn(own->host, "%s", line.message);
        own->said = line;
    }
    return true;
}

static const cadre_renderer table = {
    .size = sizeof table,
    .start = start,
    .stop = stop,
    .describe = describe,
    .create_mesh = create_mesh,
    .create_texture = create_texture,
    .create_material = create_material,
    .destroy_mesh = destroy_mesh,
    .destroy_texture = destroy_texture,
    .destroy_material = destroy_material,
    .draw = draw,
};

CADRE_PLUGIN("spy", "1.0.0", .context_size = sizeof(spy), .open = open_spy,
             .provides = CADRE_PROVIDES({CADRE_RENDERER, &table}))

#endif
