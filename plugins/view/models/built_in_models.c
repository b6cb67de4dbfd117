// The unit cube, and the soft dot that particles and beams are made of.
#include "models/built_in_models.h"

#define SOFT_DOT_SIDE 32

static const cadre_vec3 cube_corners[] = {
    {-0.5f, -0.5f, -0.5f}, {0.5f, -0.5f, -0.5f}, {-0.5f, 0.5f, -0.5f}, {0.5f, 0.5f, -0.5f},
    {-0.5f, -0.5f, 0.5f},  {0.5f, -0.5f, 0.5f},  {-0.5f, 0.5f, 0.5f},  {0.5f, 0.5f, 0.5f},
};
static const uint32_t cube_indices[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                        2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
static const cadre_mesh_desc cube = {
    .size = sizeof cube,
    .vertex_count = CADRE_COUNT(cube_corners),
    .index_count = CADRE_COUNT(cube_indices),
    .indices = cube_indices,
    .positions = cube_corners,
};
static const cadre_material_desc grey = {
    .size = sizeof grey, .name = "cube", .base_colour = {0.7f, 0.7f, 0.7f, 1}, .roughness = 0.8f};

static const cadre_mesh_desc square = {
    .size = sizeof square,
    .vertex_count = 4,
    .index_count = 6,
    .indices = (const uint32_t[]){0, 1, 3, 0, 3, 2},
    .positions =
        (const cadre_vec3[]){
            {-0.5f, -0.5f, 0}, {0.5f, -0.5f, 0}, {-0.5f, 0.5f, 0}, {0.5f, 0.5f, 0}},
    .uvs = {(const cadre_vec2[]){{0, 1}, {1, 1}, {0, 0}, {1, 0}}},
};

static void paint_soft_dot(uint8_t *pixels, uint32_t side) {
    memset(pixels, 255, (size_t)side * side * 4);
    for (uint32_t row = 0; row < side; row++) {
        for (uint32_t column = 0; column < side; column++) {
            float x = 2 * (float)column / (float)(side - 1) - 1;
            float y = 2 * (float)row / (float)(side - 1) - 1;
            float inside = cadre_max(1 - x * x - y * y, 0);
            pixels[(row * side + column) * 4 + 3] = (uint8_t)(255 * inside * inside);
        }
    }
}

static bool define_dot(model_table *table, const char *name, uint32_t alpha_mode) {
    uint8_t pixels[SOFT_DOT_SIDE * SOFT_DOT_SIDE * 4];
    paint_soft_dot(pixels, SOFT_DOT_SIDE);
    cadre_texture_desc texture = {
        .size = sizeof texture, .width = SOFT_DOT_SIDE, .height = SOFT_DOT_SIDE, .pixels = pixels};
    cadre_material_desc material = {
        .size = sizeof material,
        .alpha_mode = alpha_mode,
        .name = name,
        .base_colour = {1, 1, 1, 1},
        .double_sided = true,
        .unlit = true,
        .maps[CADRE_MAP_BASE_COLOUR] = {{1},
                                        .wrap_u = CADRE_WRAP_CLAMP,
                                        .wrap_v = CADRE_WRAP_CLAMP},
    };
    cadre_definition dot = {sizeof dot, &square, &material, &texture};
    return models_add_built_in(table, name, &dot);
}

bool models_define_built_in(model_table *table) {
    cadre_definition unit_cube = {sizeof unit_cube, &cube, &grey, NULL};
    models_find(table, (cadre_asset){0});
    return table->entries.count == MODEL_CUBE &&
           models_add_built_in(table, CADRE_CUBE, &unit_cube) &&
           define_dot(table, "cadre.smoke", CADRE_ALPHA_BLEND) &&
           define_dot(table, "cadre.glow", CADRE_ALPHA_ADD);
}
