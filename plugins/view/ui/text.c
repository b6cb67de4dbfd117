// Lays lines of text out, glyph by glyph.
#include "ui/text.h"

#include "colour.h"

#include <cadre/utf8.h>

#define DEFAULT_LINE_HEIGHT 18.0f
#define REPLACEMENT_CHARACTER 0xfffd

/// A byte that is not UTF-8 is shown as a replacement character, and a tab as a space.
static uint32_t next_code_point(const char **text) {
    uint32_t code_point = REPLACEMENT_CHARACTER;
    uint32_t length = cadre_utf8_read(*text, &code_point);
    *text += length ? length : 1;
    return code_point == '\t' ? ' ' : code_point;
}

/// A size of text.
typedef struct type_size {
    atlas *glyphs;
    float line_height;
    float scale; ///< From the atlas's pixels.
} type_size;

static type_size type_size_for(font *face, float height) {
    height = height > 0 ? height : DEFAULT_LINE_HEIGHT;
    atlas *glyphs = font_atlas(face, height);
    if (glyphs && fabsf(height - (float)glyphs->line_height) <= 0.5f) {
        height = (float)glyphs->line_height; // Unscaled text is sharper.
    }
    return (type_size){glyphs, height, glyphs ? height / (float)glyphs->line_height : 0};
}

/// The width of a line, up to a newline or the last character within `limit`; moves `text` there.
static float measure_line(font *face, type_size size, const char **text, float limit) {
    float width = 0;
    for (const char *next = *text; *next && *next != '\n'; *text = next) {
        uint32_t code_point = next_code_point(&next);
        const glyph *found = size.glyphs ? font_glyph(face, size.glyphs, code_point) : NULL;
        float wider = width + (found ? found->advance * size.scale : 0);
        if (wider > limit && width > 0) {
            break;
        }
        width = wider;
    }
    return width;
}

static cadre_vec2 measure(font *face, type_size size, const char *text, float limit) {
    cadre_vec2 extent = {0, 0};
    while (*text) {
        extent.x = cadre_max(extent.x, measure_line(face, size, &text, limit));
        extent.y += size.line_height;
        text += *text == '\n';
    }
    return extent;
}

cadre_vec2 text_measure(font *face, const char *text, float height, float limit) {
    return measure(face, type_size_for(face, height), text, limit);
}

static void draw_line(font *face, quad_array *quads, type_size size, const char *text,
                      const char *end, cadre_vec2 pen, cadre_vec4 colour) {
    float texel = 1 / (float)size.glyphs->side;
    while (text < end) {
        const glyph *found = font_glyph(face, size.glyphs, next_code_point(&text));
        if (!found) {
            continue;
        }
        float width = found->width, height = found->height;
        cadre_quad quad = {
            {roundf(pen.x) + (float)found->left * size.scale,
             roundf(pen.y) + (size.glyphs->ascent + (float)found->top) * size.scale,
             width * size.scale, height * size.scale},
            {(float)found->atlas_x * texel, (float)found->atlas_y * texel, width * texel,
             height * texel},
            colour,
            font_texture(face, size.glyphs),
        };
        if (width > 0 && quad.texture.id) {
            (void)CADRE_APPEND(face->host, *quads, quad);
        }
        pen.x += found->advance * size.scale;
    }
}

static void draw_lines(font *face, quad_array *quads, cadre_text_style style, const char *text,
                       float limit) {
    type_size size = type_size_for(face, style.height);
    // Measuring also rasterises every glyph, so that the atlas is uploaded only once.
    float y = style.y - style.align.y * measure(face, size, text, limit).y;
    while (size.glyphs && *text) {
        const char *line = text;
        float x = style.x - style.align.x * measure_line(face, size, &text, limit);
        draw_line(face, quads, size, line, text, (cadre_vec2){x, y}, or_white(style.colour));
        y += size.line_height;
        text += *text == '\n';
    }
}

void text_draw(font *face, quad_array *quads, const cadre_text_style *style, const char *text,
               float limit) {
    if (style->shadow) {
        cadre_text_style shadow = *style;
        float offset = cadre_max(1, roundf(style->height / 24));
        shadow.x += offset;
        shadow.y += offset;
        shadow.colour = (cadre_vec4){0.001f, 0.001f, 0.001f, 0.9f * or_white(style->colour).w};
        draw_lines(face, quads, shadow, text, limit);
    }
    draw_lines(face, quads, *style, text, limit);
}
