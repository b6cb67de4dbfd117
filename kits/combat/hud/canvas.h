// A game view's overlay in units that suit its size, and the shapes that the HUD is made of. A unit
// is a pixel of a 1280 by 720 view.
#pragma once

#include <cadre/scene.h>

#define MARGIN 20.0f

/// Each height of text costs the view a texture, so there are few.
#define SMALL_TEXT 18.0f
#define NORMAL_TEXT 23.0f
#define LARGE_TEXT 36.0f
#define HUGE_TEXT 56.0f

#define WHITE ((cadre_vec4){1, 1, 1, 1})
#define GREY ((cadre_vec4){0.6f, 0.6f, 0.6f, 1})
#define RED ((cadre_vec4){0.95f, 0.04f, 0.02f, 1})
#define AMBER ((cadre_vec4){1, 0.6f, 0.06f, 1})
#define PANEL ((cadre_vec4){0.004f, 0.006f, 0.008f, 0.82f})

#define IMAGE_SIDE 32

typedef enum canvas_shape {
    SHAPE_DISC,
    SHAPE_POINTER, ///< A triangle that points down.
    SHAPE_CROSS,   ///< An X with a hole in the middle.
    SHAPE_GRENADE,
    SHAPE_VIGNETTE,
    SHAPE_COUNT,
} canvas_shape;

typedef struct canvas_images {
    cadre_asset assets[SHAPE_COUNT];
    cadre_texture_desc textures[SHAPE_COUNT];
    uint8_t pixels[SHAPE_COUNT][IMAGE_SIDE * IMAGE_SIDE][4];
} canvas_images;

typedef struct canvas {
    const cadre_scene *scene;
    const canvas_images *images;
    float pixels; ///< To a unit.
    float width, height;
} canvas;

typedef struct lettering {
    float x, y;
    cadre_vec2 align;
    float height;
    cadre_vec4 colour;
} lettering;

void canvas_define_images(const cadre_scene *scene, canvas_images *images);
canvas canvas_for(const cadre_scene *scene, const canvas_images *images);

void canvas_fill(const canvas *self, cadre_rectangle area, cadre_vec4 colour);
void canvas_stretch(const canvas *self, canvas_shape shape, cadre_rectangle area,
                    cadre_vec4 colour);
void canvas_stamp(const canvas *self, canvas_shape shape, cadre_vec2 centre, float side,
                  cadre_vec4 colour);

/// Returns its width.
CADRE_PRINTF(3) float canvas_write(const canvas *self, lettering style, const char *format, ...);
float canvas_measure(const canvas *self, const char *text, float height);

/// Normal text on a panel of its own, which fades with it.
void canvas_label(const canvas *self, cadre_vec2 centre, const char *text, cadre_vec4 colour);

/// False for a point that is behind the camera or outside the view.
bool canvas_locate(const canvas *self, cadre_vec3 point, cadre_vec2 *place);

static inline cadre_vec4 faded(cadre_vec4 colour, float opacity) {
    colour.w *= opacity < 0 ? 0 : opacity > 1 ? 1 : opacity;
    return colour;
}
