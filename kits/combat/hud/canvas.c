// See canvas.h.
#include "canvas.h"

#include <cadre/math.h>

// Each shape is a distance: how far inside it a point of the square from -1 to 1 is.

static float inside_disc(float x, float y) {
    return 0.92f - hypotf(x, y);
}

static float inside_pointer(float x, float y) {
    return cadre_min(y + 0.6f, 0.55f * (0.75f - y) - 0.83f * fabsf(x));
}

static float inside_cross(float x, float y) {
    float along = (fabsf(x) + fabsf(y)) / 2, across = fabsf(fabsf(x) - fabsf(y)) / 2;
    return 1.4f * cadre_min(0.06f - across, 0.24f - fabsf(along - 0.62f));
}

static float inside_grenade(float x, float y) {
    float body = 0.7f * (1 - hypotf(x / 0.56f, (y - 0.26f) / 0.68f));
    float fuse = cadre_min(0.2f - fabsf(x), 0.2f - fabsf(y + 0.68f));
    float lever = cadre_min(0.07f - fabsf(x - 0.75f * (y + 1.05f)), 0.33f - fabsf(y + 0.52f));
    return cadre_max(body, cadre_max(fuse, lever));
}

static float inside_vignette(float x, float y) {
    float outside = cadre_max(hypotf(x, y) - 0.55f, 0) / 0.8f;
    return (outside * outside - 0.5f) * 2 / IMAGE_SIDE; // The whole image is its soft edge.
}

static const struct {
    const char *name;
    float (*inside)(float x, float y);
} shapes[SHAPE_COUNT] = {
    [SHAPE_DISC] = {"combat_hud.disc", inside_disc},
    [SHAPE_POINTER] = {"combat_hud.pointer", inside_pointer},
    [SHAPE_CROSS] = {"combat_hud.cross", inside_cross},
    [SHAPE_GRENADE] = {"combat_hud.grenade", inside_grenade},
    [SHAPE_VIGNETTE] = {"combat_hud.vignette", inside_vignette},
};

void canvas_define_images(const cadre_scene *scene, canvas_images *images) {
    memset(images->pixels, 255, sizeof images->pixels);
    for (uint32_t shape = 0; shape < SHAPE_COUNT; shape++) {
        for (uint32_t row = 0; row < IMAGE_SIDE; row++) {
            for (uint32_t column = 0; column < IMAGE_SIDE; column++) {
                float inside = shapes[shape].inside((float)(2 * column + 1) / IMAGE_SIDE - 1,
                                                    (float)(2 * row + 1) / IMAGE_SIDE - 1);
                float coverage = cadre_clamp(0.5f + inside * IMAGE_SIDE / 2, 0, 1);
                images->pixels[shape][row * IMAGE_SIDE + column][3] = (uint8_t)(255 * coverage);
            }
        }
        cadre_texture_desc *texture = &images->textures[shape];
        *texture = (cadre_texture_desc){sizeof *texture, IMAGE_SIDE, IMAGE_SIDE,
                                        (const uint8_t *)images->pixels[shape], false};
        images->assets[shape] =
            cadre_define(scene, shapes[shape].name, (cadre_definition){.texture = texture});
    }
}

canvas canvas_for(const cadre_scene *scene, const canvas_images *images) {
    cadre_rectangle viewport = scene->view->viewport;
    // A quarter of the screen is still read from the sofa, so its HUD shrinks less than it does.
    float pixels = viewport.height / 720 * (scene->view->count > 1 ? 1.4f : 1);
    pixels = cadre_max(cadre_min(pixels, viewport.width / 900), 0.01f);
    return (canvas){scene, images, pixels, viewport.width / pixels, viewport.height / pixels};
}

void canvas_fill(const canvas *self, cadre_rectangle area, cadre_vec4 colour) {
    // Whole pixels keep thin lines sharp and equally thick.
    cadre_rectangle snapped = {roundf(area.x * self->pixels), roundf(area.y * self->pixels),
                               cadre_max(roundf(area.width * self->pixels), 1),
                               cadre_max(roundf(area.height * self->pixels), 1)};
    if (area.width > 0 && area.height > 0 && colour.w > 0) {
        cadre_draw_rectangle(self->scene, snapped, colour);
    }
}

void canvas_stretch(const canvas *self, canvas_shape shape, cadre_rectangle area,
                    cadre_vec4 colour) {
    cadre_rectangle scaled = {area.x * self->pixels, area.y * self->pixels,
                              area.width * self->pixels, area.height * self->pixels};
    if (colour.w > 0) {
        cadre_draw_image(self->scene, scaled, self->images->assets[shape], colour);
    }
}

void canvas_stamp(const canvas *self, canvas_shape shape, cadre_vec2 centre, float side,
                  cadre_vec4 colour) {
    canvas_stretch(self, shape,
                   (cadre_rectangle){centre.x - side / 2, centre.y - side / 2, side, side}, colour);
}

float canvas_measure(const canvas *self, const char *text, float height) {
    return cadre_measure_text(self->scene, text, height * self->pixels).x / self->pixels;
}

float canvas_write(const canvas *self, lettering style, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    cadre_text_style scaled = {.x = style.x * self->pixels,
                               .y = style.y * self->pixels,
                               .align = style.align,
                               .height = style.height * self->pixels,
                               .colour = style.colour,
                               .shadow = true};
    if (style.colour.w > 0) {
        cadre_draw_text(self->scene, scaled, "%s", text);
    }
    return canvas_measure(self, text, style.height);
}

void canvas_label(const canvas *self, cadre_vec2 centre, const char *text, cadre_vec4 colour) {
    float width = canvas_measure(self, text, NORMAL_TEXT) + 20;
    canvas_fill(self, (cadre_rectangle){centre.x - width / 2, centre.y - 15, width, 30},
                faded(PANEL, colour.w));
    canvas_write(self, (lettering){centre.x, centre.y, CADRE_ALIGN_CENTRE, NORMAL_TEXT, colour},
                 "%s", text);
}

bool canvas_locate(const canvas *self, cadre_vec3 point, cadre_vec2 *place) {
    cadre_vec2 pixel;
    if (!cadre_to_screen(self->scene, point, &pixel)) {
        return false;
    }
    *place = (cadre_vec2){pixel.x / self->pixels, pixel.y / self->pixels};
    return place->x >= 0 && place->x <= self->width && place->y >= 0 && place->y <= self->height;
}
