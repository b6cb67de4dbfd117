// Lays text out and turns the overlay into quads.
#include "context.h"

#define DEFAULT_LINE_HEIGHT 18.0f
#define REPLACEMENT_CHARACTER 0xfffd

void overlay_image(view_context *view, quad_array *quads, cadre_rectangle area, cadre_vec4 colour,
                   cadre_asset image) {
    cadre_quad quad = {area, {0, 0, 1, 1}, colour, {0}};
    if (image.hash) {
        model_entry *entry = model_at(view, models_find(view, image));
        model_upload(view, entry);
        if (!entry->uploaded || !entry->model->texture_count) {
            return;
        }
        quad.texture = entry->textures[0];
    }
    (void)ARRAY_PUSH(&view->memory, quads, quad);
}

/// Reads one character of UTF-8, and never passes the terminator.
static uint32_t next_code_point(const char **text) {
    uint32_t lead = (uint8_t) * (*text)++;
    if (lead < 0x80) {
        return lead == '\t' ? ' ' : lead;
    }
    int following = lead >= 0xf8 ? 0 : lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : lead >= 0xc0 ? 1 : 0;
    uint32_t code_point = lead & (0x3fu >> following);
    for (int i = 0; i < following; i++) {
        if (((uint8_t) * *text & 0xc0) != 0x80) {
            return REPLACEMENT_CHARACTER;
        }
        code_point = code_point << 6 | ((uint8_t) * (*text)++ & 0x3f);
    }
    return following ? code_point : REPLACEMENT_CHARACTER;
}

/// A size of text.
typedef struct type_size {
    atlas *glyphs;
    float line_height;
    float scale; ///< From the atlas's pixels.
} type_size;

static type_size type_size_for(view_context *view, float height) {
    height = height > 0 ? height : DEFAULT_LINE_HEIGHT;
    atlas *glyphs = font_atlas(view, height);
    if (glyphs && fabsf(height - (float)glyphs->line_height) <= 0.5f) {
        height = (float)glyphs->line_height; // Unscaled text is sharper.
    }
    return (type_size){glyphs, height, glyphs ? height / (float)glyphs->line_height : 0};
}

/// The width of a line, up to a newline or the last character within `limit`; moves `text` there.
static float measure_line(view_context *view, type_size size, const char **text, float limit) {
    float width = 0;
    for (const char *next = *text; *next && *next != '\n'; *text = next) {
        uint32_t code_point = next_code_point(&next);
        const glyph *found = size.glyphs ? font_glyph(view, size.glyphs, code_point) : NULL;
        float wider = width + (found ? found->advance * size.scale : 0);
        if (wider > limit && width > 0) {
            break;
        }
        width = wider;
    }
    return width;
}

static cadre_vec2 measure(view_context *view, type_size size, const char *text, float limit) {
    cadre_vec2 extent = {0, 0};
    while (*text) {
        extent.x = cadre_max(extent.x, measure_line(view, size, &text, limit));
        extent.y += size.line_height;
        text += *text == '\n';
    }
    return extent;
}

cadre_vec2 overlay_measure(view_context *view, const char *text, float height) {
    return measure(view, type_size_for(view, height), text, INFINITY);
}

static void draw_line(view_context *view, quad_array *quads, type_size size, const char *text,
                      const char *end, cadre_vec2 pen, cadre_vec4 colour) {
    float texel = 1 / (float)size.glyphs->side;
    while (text < end) {
        const glyph *found = font_glyph(view, size.glyphs, next_code_point(&text));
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
            font_texture(view, size.glyphs),
        };
        if (width > 0 && quad.texture.id) {
            (void)ARRAY_PUSH(&view->memory, quads, quad);
        }
        pen.x += found->advance * size.scale;
    }
}

static void draw_lines(view_context *view, quad_array *quads, cadre_text_style style,
                       const char *text, float limit) {
    type_size size = type_size_for(view, style.height);
    // Measuring also rasterises every glyph, so that the atlas is uploaded only once.
    float y = style.y - style.align.y * measure(view, size, text, limit).y;
    while (size.glyphs && *text) {
        const char *line = text;
        float x = style.x - style.align.x * measure_line(view, size, &text, limit);
        draw_line(view, quads, size, line, text, (cadre_vec2){x, y}, or_white(style.colour));
        y += size.line_height;
        text += *text == '\n';
    }
}

void overlay_text(view_context *view, quad_array *quads, const cadre_text_style *style,
                  const char *text) {
    if (style->shadow) {
        cadre_text_style shadow = *style;
        float offset = cadre_max(1, roundf(style->height / 24));
        shadow.x += offset;
        shadow.y += offset;
        shadow.colour = (cadre_vec4){0.001f, 0.001f, 0.001f, 0.9f * or_white(style->colour).w};
        draw_lines(view, quads, shadow, text, INFINITY);
    }
    draw_lines(view, quads, *style, text, INFINITY);
}

/// Text on a panel in a corner of the screen, wrapped to fit its width.
static void draw_panel(view_context *view, const cadre_frame_request *request, const char *text,
                       bool at_bottom, cadre_vec4 colour) {
    const float margin = 6;
    if (!text || !*text) {
        return;
    }
    float height = cadre_clamp(roundf((float)request->height / 45), 12, 32);
    float limit = (float)request->width - 4 * margin;
    cadre_vec2 extent = measure(view, type_size_for(view, height), text, limit);
    float lowest = (float)request->height - extent.y - 3 * margin;
    // Games put their score along the top edge, and an online match always has a line here.
    float below_score = cadre_min(roundf((float)request->height / 12), lowest);
    float top = at_bottom ? lowest : cadre_max(below_score, margin);
    if (extent.x > 0) {
        cadre_rectangle panel = {margin, top, ceilf(extent.x) + 2 * margin, extent.y + 2 * margin};
        overlay_image(view, &view->quads, panel, colour, (cadre_asset){0});
        cadre_text_style style = {.x = 2 * margin, .y = top + margin, .height = height};
        draw_lines(view, &view->quads, style, text, limit);
    }
}

void overlay_compose(view_context *view, const cadre_frame_request *request) {
    const cadre_vec4 black = {0, 0, 0, 1};
    view->quads.count = 0;
    for (uint32_t i = 0; i < view->game_view_count; i++) {
        cadre_rectangle area = view->game_views[i].shown.viewport;
        if (area.x > 0) {
            overlay_image(view, &view->quads, (cadre_rectangle){area.x - 1, area.y, 2, area.height},
                          black, (cadre_asset){0});
        }
        if (area.y > 0) {
            overlay_image(view, &view->quads, (cadre_rectangle){area.x, area.y - 1, area.width, 2},
                          black, (cadre_asset){0});
        }
    }
    for (uint32_t i = 0; i < request->quad_count; i++) {
        (void)ARRAY_PUSH(&view->memory, &view->quads, request->quads[i]);
    }
    const cadre_vec4 plain = {0, 0, 0, 0.8f}, red = {0.25f, 0.01f, 0.01f, 0.92f};
    draw_panel(view, request, request->text, false, plain);
    draw_panel(view, request, request->notice, true, request->notice_warns ? red : plain);
}
