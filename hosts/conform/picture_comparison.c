// Judges pictures by which pixels a scene covers, and never by how it is shaded; see test_scene.h.
#include "test_scene.h"

#include <stdlib.h>

enum {
    MARGIN = 3,            ///< Pixels on either side of an edge that are not judged.
    PLAIN_DIFFERENCE = 24, ///< In some channel, out of 255.
    MOST_STRAY_PIXELS = 24,
};

/// Of an area, since hatching may leave gaps.
#define LEAST_COVERED 0.9f

static bool differs(const picture *a, const picture *b, int x, int y) {
    for (int channel = 0; channel < 3; channel++) {
        if (abs(a->pixels[y][x][channel] - b->pixels[y][x][channel]) >= PLAIN_DIFFERENCE) {
            return true;
        }
    }
    return false;
}

static bool is_within(cadre_rectangle area, float margin, int x, int y) {
    float across = (float)x + 0.5f - area.x;
    float down = (float)y + 0.5f - area.y;
    return across > -margin && across < area.width + margin && down > -margin &&
           down < area.height + margin;
}

bool test_scene_is_brighter_on_the_right(const test_scene *self) {
    int64_t balance = 0;
    for (int y = 0; y < PICTURE_HEIGHT; y++) {
        for (int x = 0; x < PICTURE_WIDTH; x++) {
            balance += self->picture.pixels[y][x][1] * (x < PICTURE_WIDTH / 2 ? -1 : 1);
        }
    }
    return balance > 0;
}

float picture_difference(const picture *a, const picture *b, cadre_rectangle area) {
    uint32_t judged = 0, different = 0;
    for (int y = 0; y < PICTURE_HEIGHT; y++) {
        for (int x = 0; x < PICTURE_WIDTH; x++) {
            if (is_within(area, -MARGIN, x, y)) {
                judged++;
                different += differs(a, b, x, y);
            }
        }
    }
    return judged ? (float)different / (float)judged : 0;
}

static picture shoot_backdrop(test_scene *self) {
    cadre_render_view views[CADRE_MAX_GAME_VIEWS];
    cadre_frame frame = self->frame;
    memcpy(views, self->views, sizeof views);
    for (cadre_render_view *view = self->views; view < self->views + frame.view_count; view++) {
        view->caster_count = view->opaque_count = view->blended_count = 0;
        view->line_count = view->quad_count = 0;
    }
    self->frame.quad_count = 0;
    test_scene_capture(self);
    memcpy(self->views, views, sizeof views);
    self->frame = frame;
    return self->picture;
}

static void expect_no_strays(const picture *backdrop, const picture *shot, const char *scene,
                             const cadre_rectangle *areas, uint32_t count) {
    uint32_t strays = 0;
    int first_x = 0, first_y = 0;
    for (int y = 0; y < PICTURE_HEIGHT; y++) {
        for (int x = 0; x < PICTURE_WIDTH; x++) {
            bool expected = false;
            for (uint32_t i = 0; i < count; i++) {
                expected |= is_within(areas[i], MARGIN, x, y);
            }
            if (!expected && differs(backdrop, shot, x, y) && strays++ == 0) {
                first_x = x, first_y = y;
            }
        }
    }
    if (strays > MOST_STRAY_PIXELS) {
        conform_fail("%s: %u pixels are covered that should not be, from (%d, %d) on", scene,
                     strays, first_x, first_y);
    }
}

void test_scene_expect_coverage(test_scene *self, const char *scene, const cadre_rectangle *areas,
                                uint32_t count) {
    cadre_error error;
    if (!test_scene_draw(self, &error)) {
        conform_fail("%s: %s", scene, error.message);
    }
    if (!self->renderer.capture) {
        return;
    }
    picture backdrop = shoot_backdrop(self);
    const picture *shot = test_scene_capture(self);
    for (uint32_t i = 0; i < count; i++) {
        const cadre_rectangle *area = &areas[i];
        float covered = picture_difference(&backdrop, shot, *area);
        if (covered < LEAST_COVERED) {
            conform_fail(
                "%s: it covers %.0f%% of the %.0fx%.0f pixels at (%.0f, %.0f) from the top "
                "left, and should cover all",
                scene, 100 * (double)covered, (double)area->width, (double)area->height,
                (double)area->x, (double)area->y);
        }
    }
    expect_no_strays(&backdrop, shot, scene, areas, count);
}
