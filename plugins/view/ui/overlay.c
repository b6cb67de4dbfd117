// Draws the overlay's rectangles and images, the cursor, and the host's panels of text.
#include "ui/overlay.h"

static const cadre_vec4 black = {0, 0, 0, 1}, white = {1, 1, 1, 1};

void overlay_begin_frame(overlay *self) {
    self->screen.count = 0;
    for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
        self->by_view[i].count = 0;
    }
}

static void fill(const overlay *self, quad_array *quads, cadre_rectangle area, cadre_vec4 colour) {
    (void)CADRE_APPEND(self->host, *quads, (cadre_quad){area, {0, 0, 1, 1}, colour, {0}});
}

void overlay_image(overlay *self, uint32_t game_view, cadre_rectangle area, cadre_vec4 colour,
                   cadre_asset image) {
    if (!image.hash) {
        fill(self, &self->by_view[game_view], area, colour);
        return;
    }
    model_entry *entry = model_at(self->models, models_find(self->models, image));
    model_upload(self->host, self->models->renderer, entry);
    if (entry->uploaded && entry->model->texture_count) {
        cadre_quad quad = {area, {0, 0, 1, 1}, colour, entry->textures[0]};
        (void)CADRE_APPEND(self->host, self->by_view[game_view], quad);
    }
}

/// A white arrowhead with a black edge, a row of pixels at a time.
void overlay_cursor(overlay *self, const cadre_game_view *game_view, cadre_vec2 tip) {
    quad_array *quads = &self->by_view[game_view->index];
    int height = (int)cadre_clamp(game_view->viewport.height / 30, 12, 48);
    for (int row = 0; row < height; row++) {
        bool widens = row * 4 < height * 3;
        int width = widens ? row + 1 : (height - row) * 3;
        cadre_rectangle edge = {floorf(tip.x), floorf(tip.y) + (float)row, (float)width, 1};
        cadre_rectangle inside = {edge.x + 1, edge.y, edge.width - (widens ? 2.0f : 4.0f), 1};
        fill(self, quads, edge, black);
        if (inside.width > 0) {
            fill(self, quads, inside, white);
        }
    }
}

/// Text on a panel in a corner of the screen, wrapped to fit its width.
static void draw_panel(overlay *self, const cadre_frame_request *request, const char *text,
                       bool at_bottom, cadre_vec4 colour) {
    const float margin = 6;
    if (!text || !*text) {
        return;
    }
    float height = cadre_clamp(roundf((float)request->height / 45), 12, 32);
    float limit = (float)request->width - 4 * margin;
    cadre_vec2 extent = text_measure(self->face, text, height, limit);
    float lowest = (float)request->height - extent.y - 3 * margin;
    // Games put their score along the top edge, and an online match always has a line here.
    float below_score = cadre_min(roundf((float)request->height / 12), lowest);
    float top = at_bottom ? lowest : cadre_max(below_score, margin);
    if (extent.x > 0) {
        cadre_rectangle panel = {margin, top, ceilf(extent.x) + 2 * margin, extent.y + 2 * margin};
        fill(self, &self->screen, panel, colour);
        cadre_text_style style = {.x = 2 * margin, .y = top + margin, .height = height};
        text_draw(self->face, &self->screen, &style, text, limit);
    }
}

void overlay_cover_screen(overlay *self, const game_views *views,
                          const cadre_frame_request *request) {
    for (uint32_t i = 0; i < views->count; i++) {
        cadre_rectangle area = views->shown[i].viewport;
        if (area.x > 0) {
            fill(self, &self->screen, (cadre_rectangle){area.x - 1, area.y, 2, area.height}, black);
        }
        if (area.y > 0) {
            fill(self, &self->screen, (cadre_rectangle){area.x, area.y - 1, area.width, 2}, black);
        }
    }
    for (uint32_t i = 0; i < request->quad_count; i++) {
        (void)CADRE_APPEND(self->host, self->screen, request->quads[i]);
    }
    const cadre_vec4 plain = {0, 0, 0, 0.8f}, red = {0.25f, 0.01f, 0.01f, 0.92f};
    draw_panel(self, request, request->text, false, plain);
    draw_panel(self, request, request->notice, true, request->notice_warns ? red : plain);
}

void overlay_free(overlay *self) {
    cadre_free(self->host, self->screen.items);
    for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
        cadre_free(self->host, self->by_view[i].items);
    }
}
