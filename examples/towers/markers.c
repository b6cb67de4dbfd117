// Meshes, a material and icons that are made at run time.
#include "screen.h"

#define SEGMENTS 64
#define MOST_BANDS 2
#define MOST_VERTICES (MOST_BANDS * 2 * SEGMENTS)
#define GLYPH_SIDE 12
#define MAGNIFICATION 4
#define ICON_SIDE (GLYPH_SIDE * MAGNIFICATION)

/// Flat on the ground.
typedef struct decal {
    cadre_mesh_desc mesh;
    cadre_vec3 positions[MOST_VERTICES];
    cadre_vec4 colours[MOST_VERTICES];
    uint32_t indices[3 * MOST_VERTICES];
} decal;

static const cadre_material_desc paint = {.size = sizeof paint,
                                          .alpha_mode = CADRE_ALPHA_BLEND,
                                          .base_colour = {1, 1, 1, 1},
                                          .double_sided = true,
                                          .unlit = true};

// clang-format off
static const char *const glyphs[GLYPH_SIDE][ICON_COUNT] = {
    {"........wwww", "............", ".....cc.....", "....yyyy....", "............"},
    {"..bbbb....ww", "........ggg.", "..c..cc..c..", "..yywwyyyy..", "..rrr..rrr.."},
    {".b....b..b.w", "......ggwggg", ".ccc.cc.ccc.", ".yywyyyyyoo.", ".rwwrrrrrrr."},
    {"..w....bb..w", "....ggwwgggg", "..ccccwccc..", ".ywyyooyyyo.", "rrwrrrrrrrrr"},
    {"...w...bb...", "..ggwwggggg.", "...ccwwcc...", "yywyyoyyyyoo", "rrrrrrrrrrrr"},
    {"....w.b..b..", ".gggggggg...", "ccccwwwwcccc", "yyyyyoyyyyoo", "rrrrrrrrrrrr"},
    {".....b....b.", "ggggbbbg....", "ccccwwwwcccc", "yyyyyoyyyyoo", ".rrrrrrrrrr."},
    {"....b.w...b.", "gggbbybb....", "...ccwwcc...", "yyyyyoyyyyoo", "..rrrrrrrr.."},
    {".rrb...w..b.", ".gbbyyybb...", "..cccwcccc..", ".yyyyooyyoo.", "...rrrrrr..."},
    {"rrbr....w.b.", "..bbbybbb...", ".ccc.cc.ccc.", ".yyyyyyyooo.", "....rrrr...."},
    {".brr.....b..", ".bbbbbbb....", "..c..cc..c..", "..oooooooo..", ".....rr....."},
    {"..r.........", "bb..bbb.....", ".....cc.....", "....oooo....", "............"},
};
// clang-format on

static void paint_icon(uint8_t pixels[ICON_SIDE][ICON_SIDE][4], uint32_t which) {
    static const char inks[] = "wbrgcyo";
    static const uint8_t colours[][4] = {
        {245, 245, 240, 255}, {176, 122, 66, 255}, {226, 58, 52, 255}, {132, 140, 152, 255},
        {110, 200, 250, 255}, {252, 204, 66, 255}, {204, 136, 30, 255}};
    for (int y = 0; y < ICON_SIDE; y++) {
        for (int x = 0; x < ICON_SIDE; x++) {
            const char *ink = strchr(inks, glyphs[y / MAGNIFICATION][which][x / MAGNIFICATION]);
            if (ink) {
                memcpy(pixels[y][x], colours[ink - inks], 4);
            }
        }
    }
}

static void add_vertex(decal *self, float x, float z, float alpha) {
    self->positions[self->mesh.vertex_count] = (cadre_vec3){x, 0, z};
    self->colours[self->mesh.vertex_count++] = (cadre_vec4){1, 1, 1, alpha};
}

/// Joins two pairs of vertices.
static void add_quad(decal *self, uint32_t pair, uint32_t next) {
    const uint32_t corners[] = {pair, pair + 1, next + 1, pair, next + 1, next};
    memcpy(self->indices + self->mesh.index_count, corners, sizeof corners);
    self->mesh.index_count += CADRE_COUNT(corners);
}

/// The space between two regular polygons, each given as a radius and an alpha.
static void add_band(decal *self, uint32_t sides, cadre_vec2 inner, cadre_vec2 outer) {
    uint32_t first = self->mesh.vertex_count;
    for (uint32_t i = 0; i < sides; i++) {
        cadre_vec2 way = cadre_sin_cos(CADRE_TAU * ((float)i + 0.5f) / (float)sides);
        add_vertex(self, way.x * inner.x, way.y * inner.x, inner.y);
        add_vertex(self, way.x * outer.x, way.y * outer.x, outer.y);
        add_quad(self, first + 2 * i, first + 2 * ((i + 1) % sides));
    }
}

static void shape_decals(decal *decals) {
    add_band(&decals[MARKER_RING], SEGMENTS, (cadre_vec2){0.01f, 0}, (cadre_vec2){0.975f, 0.14f});
    add_band(&decals[MARKER_RING], SEGMENTS, (cadre_vec2){0.975f, 0.9f}, (cadre_vec2){1, 0.9f});
    add_band(&decals[MARKER_TILE], 4, (cadre_vec2){0.63f, 0.9f}, (cadre_vec2){0.7f, 0.9f});
    for (int side = -1; side <= 1; side++) {
        float ahead = side ? -0.1f : 0.18f;
        add_vertex(&decals[MARKER_ARROW], 0.3f * (float)side, ahead, 1);
        add_vertex(&decals[MARKER_ARROW], 0.3f * (float)side, ahead - 0.17f, 1);
    }
    add_quad(&decals[MARKER_ARROW], 0, 2);
    add_quad(&decals[MARKER_ARROW], 2, 4);
    for (decal *self = decals; self < decals + MARKER_COUNT; self++) {
        self->mesh.size = sizeof self->mesh;
        self->mesh.positions = self->positions;
        self->mesh.colours = self->colours;
        self->mesh.indices = self->indices;
    }
}

static const char *const marker_names[MARKER_COUNT] = {"towers.ring", "towers.tile",
                                                       "towers.arrow"};
static const char *const icon_names[ICON_COUNT] = {"towers.icon0", "towers.icon1", "towers.icon2",
                                                   "towers.coin", "towers.heart"};

void markers_define(const cadre_scene *scene) {
    decal decals[MARKER_COUNT] = {0};
    shape_decals(decals);
    for (uint32_t i = 0; i < MARKER_COUNT; i++) {
        cadre_define(scene, marker_names[i],
                     (cadre_definition){.mesh = &decals[i].mesh, .material = &paint});
    }
    for (uint32_t i = 0; i < ICON_COUNT; i++) {
        uint8_t pixels[ICON_SIDE][ICON_SIDE][4] = {0};
        paint_icon(pixels, i);
        cadre_texture_desc texture = {.size = sizeof texture,
                                      .width = ICON_SIDE,
                                      .height = ICON_SIDE,
                                      .pixels = (const uint8_t *)pixels};
        cadre_define(scene, icon_names[i], (cadre_definition){.texture = &texture});
    }
}

cadre_asset marker_asset(marker which) {
    return (cadre_asset){cadre_name_of(marker_names[which]).hash};
}

cadre_asset icon_asset(uint32_t which) {
    return (cadre_asset){cadre_name_of(icon_names[which % ICON_COUNT]).hash};
}
