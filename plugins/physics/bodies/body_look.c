// Every body is made of three shared models, so any number of them take a few draws.
#include "body_look.h"

#include "rigid_field.h"

#include <cadre/scene.h>

#define BALL "physics.ball"
#define TUBE "physics.tube"

// The round models

enum {
    SECTORS = 32,
    RINGS = 16,
    LEVELS = 3, ///< Of detail. Each leaves out every other line of the one before.
};

/// A surface around the Y axis, from -1 to 1 along each axis.
typedef struct lathe {
    cadre_vec3 positions[(RINGS + 1) * SECTORS], normals[(RINGS + 1) * SECTORS];
    cadre_vec4 colours[(RINGS + 1) * SECTORS];
    uint32_t indices[8 * RINGS * SECTORS];
    uint32_t vertex_count, index_count;
    cadre_mesh_lod lods[LEVELS];
} lathe;

// Two darker quarters show how it rolls.
static void add_ring(lathe *made, float radius, float height, float normal_height) {
    for (uint32_t i = 0; i < SECTORS; i++, made->vertex_count++) {
        cadre_vec2 out = cadre_sin_cos(CADRE_TAU * (float)i / SECTORS);
        float shade = i / (SECTORS / 4) % 2 ? 0.5f : 0.7f;
        made->positions[made->vertex_count] = (cadre_vec3){out.x * radius, height, out.y * radius};
        made->normals[made->vertex_count] =
            (cadre_vec3){out.x * radius, normal_height, out.y * radius};
        made->colours[made->vertex_count] = (cadre_vec4){shade, shade, shade, 1};
    }
}

static void add_level(lathe *made, uint32_t level) {
    uint32_t rings = made->vertex_count / SECTORS - 1;
    uint32_t step = 1u << level;
    uint32_t down = step < rings ? step : rings;
    uint32_t first = made->index_count;
    for (uint32_t ring = 0; ring < rings; ring += down) {
        for (uint32_t i = 0; i < SECTORS; i += step) {
            uint32_t left = ring * SECTORS + i;
            uint32_t right = ring * SECTORS + (i + step) % SECTORS;
            uint32_t below = down * SECTORS;
            uint32_t quad[] = {left, left + below, right + below, left, right + below, right};
            memcpy(made->indices + made->index_count, quad, sizeof quad);
            made->index_count += CADRE_COUNT(quad);
        }
    }
    float error = level ? 1 - cadre_cos(CADRE_TAU * (float)step / SECTORS) : 0;
    made->lods[level] = (cadre_mesh_lod){first, made->index_count - first, error};
}

static void define_lathe(const cadre_scene *scene, const char *name, lathe *made) {
    for (uint32_t level = 0; level < LEVELS; level++) {
        add_level(made, level);
    }
    cadre_mesh_desc mesh = {.size = sizeof mesh,
                            .vertex_count = made->vertex_count,
                            .index_count = made->index_count,
                            .indices = made->indices,
                            .positions = made->positions,
                            .normals = made->normals,
                            .colours = made->colours,
                            .lod_count = LEVELS,
                            .lods = made->lods};
    cadre_define(scene, name, (cadre_definition){.mesh = &mesh});
}

// Of a frame's callbacks, `aim` comes first.
static void define_models(const cadre_scene *scene, void *state, cadre_camera *camera) {
    (void)camera;
    bool *defined = state;
    if (*defined) {
        return;
    }
    *defined = true;
    lathe made = {0};
    for (uint32_t ring = 0; ring <= RINGS; ring++) {
        cadre_vec2 around = cadre_sin_cos(CADRE_PI * (float)ring / RINGS);
        add_ring(&made, around.x, around.y, around.y);
    }
    define_lathe(scene, BALL, &made);
    made.vertex_count = made.index_count = 0;
    add_ring(&made, 1, 1, 0);
    add_ring(&made, 1, -1, 0);
    define_lathe(scene, TUBE, &made);
}

const cadre_presenter_vtable round_models = {
    .size = sizeof round_models, .state_size = sizeof(bool), .aim = define_models};

// The Representation

/// A compound has one colour, and what never moves is grey.
static cadre_vec4 colour_of(const cadre_tick *tick, cadre_entity entity, const stock_body *state) {
    static const cadre_vec4 palette[] = {{0.95f, 0.30f, 0.16f, 1}, {1.00f, 0.62f, 0.16f, 1},
                                         {0.98f, 0.85f, 0.45f, 1}, {0.38f, 0.68f, 0.28f, 1},
                                         {0.10f, 0.58f, 0.56f, 1}, {0.20f, 0.42f, 0.85f, 1},
                                         {0.62f, 0.36f, 0.72f, 1}};
    const cadre_rigid *whole = cadre_rigid_of(tick, state->rigid.part_of);
    if ((whole ? whole : &state->rigid)->motion == CADRE_MOTION_STATIC) {
        return (cadre_vec4){0.42f, 0.44f, 0.46f, 1};
    }
    return palette[(whole ? state->rigid.part_of : entity).index % CADRE_COUNT(palette)];
}

static void sync(const cadre_scene *scene, cadre_representation *self, const cadre_tick *tick,
                 const cadre_batch *entity) {
    (void)scene;
    const stock_body *state = entity->states;
    cadre_shape *shape = self->state;
    bool tinted = state->tint.x + state->tint.y + state->tint.z + state->tint.w > 0;
    if (entity->models->hash || state->rigid.trigger) {
        shape->form = CADRE_FORM_NONE;
        self->tint = tinted ? state->tint : (cadre_vec4){1, 1, 1, 1};
        self->reach = 0;
        return;
    }
    *shape = state->shape;
    self->tint = tinted ? state->tint : colour_of(tick, self->entity, state);
    cadre_vec3 scale = cadre_vec3_abs(*entity->scales);
    cadre_vec3 half = cadre_mul(shape->half, scale);
    float extent = shape->form == CADRE_FORM_CAPSULE
                       ? cadre_max(half.y, shape->half.x * cadre_max(scale.x, scale.z))
                       : cadre_length(half);
    self->reach = cadre_length(cadre_mul(shape->centre, scale)) + extent;
}

static void draw_capsule(const cadre_scene *scene, cadre_model_draw part, float radius,
                         float half_height) {
    float half_axis = half_height - radius;
    if (half_axis > 0) {
        part.model.hash = cadre_name_of(TUBE).hash;
        part.scale = cadre_vec3_of(radius, half_axis, radius);
        cadre_draw_model(scene, part);
    }
    part.model.hash = cadre_name_of(BALL).hash;
    part.scale = cadre_vec3_of(radius, radius, radius);
    if (half_axis > 0) {
        cadre_vec3 up = cadre_rotate(part.rotation, cadre_vec3_of(0, half_axis, 0));
        cadre_model_draw top = part;
        top.position = cadre_add(part.position, up);
        part.position = cadre_sub(part.position, up);
        cadre_draw_model(scene, top);
    }
    cadre_draw_model(scene, part);
}

static void draw(const cadre_scene *scene, cadre_representation *self) {
    const cadre_shape *shape = self->state;
    cadre_transform at = self->transform;
    cadre_vec3 scale = cadre_vec3_abs(at.scale);
    cadre_model_draw part = {
        .position =
            cadre_add(at.position, cadre_rotate(at.rotation, cadre_mul(shape->centre, at.scale))),
        .rotation = at.rotation,
        .scale = cadre_scale(cadre_mul(shape->half, scale), 2),
        .tint = self->tint};
    if (shape->form == CADRE_FORM_BOX) {
        cadre_draw_model(scene, part);
    } else if (shape->form == CADRE_FORM_CAPSULE) {
        draw_capsule(scene, part, shape->half.x * cadre_max(scale.x, scale.z),
                     shape->half.y * scale.y);
    }
}

const cadre_representation_vtable body_look = {.size = sizeof body_look,
                                               .type = "body",
                                               .state_size = sizeof(cadre_shape),
                                               .sync = sync,
                                               .draw = draw};
