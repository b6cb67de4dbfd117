// The stock widgets. They use <cadre/scene.h> alone, as a game's own would.
#include "ui/widgets.h"

/// Of a widget's height, for text that has no height of its own.
#define TEXT_SHARE 0.55f

#define DISABLED_OPACITY 0.3f

static cadre_ui read_look(const cadre_ui *given, uint32_t size) {
    cadre_ui look = {0};
    memcpy(&look, given, size < sizeof look ? size : sizeof look);
    return look;
}

static cadre_vec4 colour_or(cadre_vec4 given, float red, float green, float blue) {
    return given.w > 0 ? given : (cadre_vec4){red, green, blue, 1};
}

static float text_height(const cadre_ui *look, cadre_rectangle area) {
    return look->height > 0 ? look->height : area.height * TEXT_SHARE;
}

static void panel(const cadre_scene *scene, const cadre_rectangle *area, const cadre_vec4 *colour) {
    cadre_widget(scene, *area, CADRE_WIDGET_COVER);
    cadre_draw_rectangle(scene, *area, colour_or(*colour, 0.012f, 0.016f, 0.024f));
}

static void modal(const cadre_scene *scene, const cadre_vec4 *colour) {
    const cadre_vec4 shade = {0, 0, 0, 0.6f};
    if (scene->view) {
        cadre_widget(scene, cadre_ui_viewport(scene), CADRE_WIDGET_MODAL);
        cadre_draw_rectangle(scene, cadre_ui_viewport(scene), colour->w > 0 ? *colour : shade);
    }
}

static void image(const cadre_scene *scene, const cadre_rectangle *area, cadre_asset picture,
                  const cadre_vec4 *tint) {
    float side = cadre_min(area->width, area->height);
    cadre_draw_image(scene, cadre_ui_centred(*area, side, side), picture, *tint);
}

static void draw_label(const cadre_scene *scene, cadre_rectangle area, const cadre_ui *look) {
    cadre_text_style style = {.y = area.y + area.height / 2,
                              .align = look->left ? CADRE_ALIGN_LEFT : CADRE_ALIGN_CENTRE,
                              .height = text_height(look, area),
                              .colour = colour_or(look->colour, 1, 1, 1)};
    style.x = area.x + area.width * style.align.x;
    style.colour.w *= look->disabled ? DISABLED_OPACITY : 1;
    cadre_draw_text(scene, style, "%s", look->text ? look->text : "");
}

static void label(const cadre_scene *scene, const cadre_rectangle *area, const cadre_ui *given,
                  uint32_t size) {
    cadre_ui look = read_look(given, size);
    draw_label(scene, *area, &look);
}

static float brightness(const cadre_ui *look, uint32_t state) {
    if (look->disabled) {
        return 0.45f;
    }
    if (state & CADRE_WIDGET_HELD) {
        return 0.7f;
    }
    return state & CADRE_WIDGET_HOVERED ? 1.9f : 1;
}

static void draw_face(const cadre_scene *scene, cadre_rectangle area, const cadre_ui *look,
                      uint32_t state) {
    const cadre_vec4 gold = {1, 0.62f, 0.1f, 1};
    cadre_vec4 face = colour_or(look->face, 0.045f, 0.065f, 0.1f);
    float light = brightness(look, state);
    cadre_vec4 lit = {face.x * light, face.y * light, face.z * light, face.w};
    cadre_vec4 rim = {lit.x * 2.5f, lit.y * 2.5f, lit.z * 2.5f, face.w};
    cadre_draw_rectangle(scene, area, look->selected ? gold : rim);
    cadre_draw_rectangle(scene, cadre_ui_inset(area, look->selected ? 2.0f : 1.0f), lit);
}

static bool button(const cadre_scene *scene, const cadre_rectangle *whole, const cadre_ui *given,
                   uint32_t size) {
    cadre_ui look = read_look(given, size);
    cadre_rectangle area = *whole;
    uint32_t state =
        cadre_widget(scene, area, look.disabled ? CADRE_WIDGET_COVER : CADRE_WIDGET_BUTTON);
    draw_face(scene, area, &look, state);
    if (look.image.hash) {
        cadre_rectangle square = cadre_ui_cut_left(&area, cadre_min(area.width, area.height));
        square = cadre_ui_inset(square, square.height / 8);
        cadre_vec4 tint = {1, 1, 1, look.disabled ? DISABLED_OPACITY : 1};
        image(scene, &square, look.image, &tint);
    }
    draw_label(scene, area, &look);
    return state & CADRE_WIDGET_CLICKED;
}

/// The longest end of a UTF-8 text that fits a width.
static const char *end_that_fits(const cadre_scene *scene, const char *text, float height,
                                 float width) {
    while (*text && cadre_measure_text(scene, text, height).x > width) {
        do {
            text++;
        } while ((*text & 0xc0) == 0x80);
    }
    return text;
}

static bool text_field(const cadre_scene *scene, const cadre_rectangle *whole, char *text,
                       uint64_t capacity, const cadre_ui *given, uint32_t size) {
    cadre_ui look = read_look(given, size);
    cadre_rectangle area = *whole;
    uint32_t state =
        cadre_widget(scene, area, look.disabled ? CADRE_WIDGET_COVER : CADRE_WIDGET_TEXT);
    look.selected = state & CADRE_WIDGET_FOCUSED;
    bool changed = look.selected && cadre_ui_edit(cadre_pointer_of(scene), text, capacity);
    look.face = colour_or(look.face, 0.015f, 0.02f, 0.03f);
    draw_face(scene, area, &look, state);

    float margin = area.height / 4;
    cadre_ui_cut_left(&area, margin);
    look.height = text_height(&look, area);
    look.left = true;
    look.disabled |= !*text;
    const char *end = end_that_fits(scene, text, look.height, area.width - margin);
    look.text = *text ? end : look.text;
    draw_label(scene, area, &look);
    if (look.selected) {
        cadre_ui_cut_left(&area, cadre_measure_text(scene, end, look.height).x);
        cadre_rectangle caret = cadre_ui_centred(cadre_ui_cut_left(&area, 3), 2, look.height);
        cadre_draw_rectangle(scene, caret, look.colour);
    }
    return changed;
}

const cadre_widget_api widget_table = {
    .size = sizeof widget_table,
    .panel = panel,
    .modal = modal,
    .image = image,
    .label = label,
    .button = button,
    .text_field = text_field,
};
