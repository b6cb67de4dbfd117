// Tells the player what to press, from his real bindings: a list at the start, and a prompt beside
// whatever he can use.
#include "drawing.h"

#include <ctype.h>

#define ROW_HEIGHT 23.0f

typedef struct caption {
    char text[64];
} caption;

/// Controls whose own names would not do.
static const struct {
    const char *control, *words;
} spellings[] = {
    {"mouse:x", "Mouse"},
    {"mouse:left", "Left click"},
    {"mouse:right", "Right click"},
    {"mouse:middle", "Middle click"},
    {"mouse:back", "Mouse back"},
    {"mouse:forward", "Mouse forward"},
    {"pad:left_x", "Left stick"},
    {"pad:left_y", "Left stick"},
    {"pad:right_x", "Right stick"},
    {"pad:right_y", "Right stick"},
    {"pad:left_stick", "Left stick click"},
    {"pad:right_stick", "Right stick click"},
};

static const struct {
    const char *doing, *action;
} listed[] = {
    {"Look", "look_yaw"}, {"Fire", "fire"},     {"Aim", "aim"},
    {"Run", "run"},       {"Crouch", "crouch"}, {"Grenade", "grenade"},
    {"Reload", "reload"}, {"Use", "use"},       {"Drop", "drop"},
};

/// "key:left_shift" is "Left shift".
static caption spell(const char *control, size_t length) {
    caption spelt;
    snprintf(spelt.text, sizeof spelt.text, "%.*s", (int)length, control);
    for (uint32_t i = 0; i < CADRE_COUNT(spellings); i++) {
        if (strcmp(spelt.text, spellings[i].control) == 0) {
            snprintf(spelt.text, sizeof spelt.text, "%s", spellings[i].words);
            return spelt;
        }
    }
    const char *colon = strchr(spelt.text, ':');
    const char *name = colon ? colon + 1 : spelt.text;
    memmove(spelt.text, name, strlen(name) + 1);
    spelt.text[0] = (char)toupper((unsigned char)spelt.text[0]);
    for (char *gap = spelt.text; (gap = strchr(gap, '_'));) {
        *gap = ' ';
    }
    return spelt;
}

/// The first of an action's controls on this player's device that pushes it the given way.
static caption control_for(const cadre_scene *scene, const char *action, bool reversed) {
    bool on_pad = scene->view->has_pad || scene->view->index > 0;
    const char *next = cadre_live_bindings(scene, action);
    for (; *(next += strspn(next, " ")); next += strcspn(next, " ")) {
        const char *control = next + (*next == '-');
        if ((strncmp(control, "pad:", 4) == 0) == on_pad && (*next == '-') == reversed) {
            return spell(control, strcspn(control, " *"));
        }
    }
    return (caption){""};
}

/// The same either way, as for a look that is reversed.
static caption any_control_for(const cadre_scene *scene, const char *action) {
    caption forwards = control_for(scene, action, false);
    return *forwards.text ? forwards : control_for(scene, action, true);
}

/// Four keys, or one stick.
static caption controls_for_moving(const cadre_scene *scene) {
    caption all = any_control_for(scene, "move_y"), back = control_for(scene, "move_y", true);
    if (strcmp(all.text, back.text) != 0 && *back.text) {
        caption ahead = all, left = control_for(scene, "move_x", true);
        caption right = control_for(scene, "move_x", false);
        snprintf(all.text, sizeof all.text, "%.15s %.15s %.15s %.15s", ahead.text, left.text,
                 back.text, right.text);
    }
    return all;
}

void draw_controls(const hud *self) {
    const canvas *page = &self->canvas;
    const cadre_scene *scene = page->scene;
    float left = self->shared->settings.controls_time - seconds_since(self, self->player->joined);
    float opacity = scene->dt == 0 ? 1 : left;
    if (opacity <= 0) {
        return;
    }
    caption controls[1 + CADRE_COUNT(listed)];
    float width = 0, height = 0;
    for (uint32_t i = 0; i < CADRE_COUNT(controls); i++) {
        controls[i] = i ? any_control_for(scene, listed[i - 1].action) : controls_for_moving(scene);
        width = cadre_max(width, canvas_measure(page, controls[i].text, SMALL_TEXT));
        height += *controls[i].text ? ROW_HEIGHT : 0;
    }
    float y = page->height - MARGIN - 80 - height;
    if (height > 0) {
        canvas_fill(page, (cadre_rectangle){MARGIN, y - 8, width + 108, height + 16},
                    faded(PANEL, opacity));
    }
    for (uint32_t i = 0; i < CADRE_COUNT(controls); i++) {
        if (*controls[i].text) {
            lettering words = {MARGIN + 12, y + ROW_HEIGHT / 2, CADRE_ALIGN_LEFT, SMALL_TEXT,
                               faded(GREY, opacity)};
            canvas_write(page, words, "%s", i ? listed[i - 1].doing : "Move");
            words.x += 84;
            words.colour = faded(WHITE, opacity);
            canvas_write(page, words, "%s", controls[i].text);
            y += ROW_HEIGHT;
        }
    }
    if (scene->view->index > 0 && !scene->view->has_pad && height > 0) {
        canvas_label(page, (cadre_vec2){page->width / 2, page->height - MARGIN - 100},
                     "Connect a gamepad", faded(AMBER, opacity));
    }
}

void draw_use_prompt(const hud *self) {
    const canvas *page = &self->canvas;
    const player_state *player = self->player;
    const char *prompt = player->riding ? "Leave" : player->prompt;
    caption control = any_control_for(page->scene, "use");
    if (!*prompt || !*control.text) {
        return;
    }
    float key_width = cadre_max(canvas_measure(page, control.text, NORMAL_TEXT) + 16, 32);
    float width = key_width + canvas_measure(page, prompt, NORMAL_TEXT) + 24;
    // While he rides it stays up, so it keeps out of his way.
    float y = player->riding ? page->height - MARGIN - 31 : page->height / 2 + 110;
    float left = (page->width - width) / 2;
    canvas_fill(page, (cadre_rectangle){left, y - 17, width, 34}, PANEL);
    canvas_fill(page, (cadre_rectangle){left, y - 17, key_width, 34},
                (cadre_vec4){0.55f, 0.25f, 0, 1});
    canvas_write(page, (lettering){left + key_width / 2, y, CADRE_ALIGN_CENTRE, NORMAL_TEXT, WHITE},
                 "%s", control.text);
    canvas_write(page, (lettering){left + key_width + 12, y, CADRE_ALIGN_LEFT, NORMAL_TEXT, WHITE},
                 "%s", prompt);
}
