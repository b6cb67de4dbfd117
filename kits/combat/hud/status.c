// How the player is doing: health at the bottom left, arms at the bottom right, or his death.
#include "drawing.h"

#define PANEL_WIDTH 250.0f
#define PANEL_HEIGHT 62.0f
#define PADDING 12.0f

/// The share of his health, or of a magazine, at which it turns red.
#define LOW 0.3f

/// Larger magazines are shown as a bar, and more grenades as a number.
#define MOST_ROUNDS_DRAWN 40
#define MOST_GRENADES_DRAWN 3

static cadre_rectangle part_of(cadre_rectangle bar, float share) {
    bar.width *= cadre_clamp(share, 0, 1);
    return bar;
}

/// Draws a panel in a bottom corner, and returns the groove for its bar.
static cadre_rectangle draw_panel(const canvas *page, float left) {
    float top = page->height - MARGIN - PANEL_HEIGHT;
    canvas_fill(page, (cadre_rectangle){left, top, PANEL_WIDTH, PANEL_HEIGHT}, PANEL);
    return (cadre_rectangle){left + PADDING, top + PANEL_HEIGHT - 19, PANEL_WIDTH - 2 * PADDING, 9};
}

void draw_health(const hud *self) {
    const canvas *page = &self->canvas;
    player_state *player = self->player;
    const fighter *me = &player->me;
    float share = me->target.health / cadre_max(me->target.max_health, me->target.health);
    player->shown_health = cadre_max(player->shown_health - 0.5f * page->scene->dt, share);
    cadre_vec4 colour = me->record.shielded > 0 ? (cadre_vec4){0.2f, 0.75f, 1, 1}
                        : share < LOW           ? RED
                                                : (cadre_vec4){0.2f, 0.8f, 0.15f, 1};
    cadre_rectangle bar = draw_panel(page, MARGIN);
    canvas_fill(page, bar, faded(WHITE, 0.06f));
    canvas_fill(page, part_of(bar, player->shown_health), WHITE);
    canvas_fill(page, part_of(bar, share), colour);
    float line = bar.y - 21;
    canvas_fill(page, (cadre_rectangle){bar.x, line - 3, 18, 6}, colour);
    canvas_fill(page, (cadre_rectangle){bar.x + 6, line - 9, 6, 18}, colour);
    canvas_write(page, (lettering){bar.x + 26, line, CADRE_ALIGN_LEFT, LARGE_TEXT, WHITE}, "%.0f",
                 (double)ceilf(me->target.health));
    canvas_write(page,
                 (lettering){bar.x + bar.width, line, CADRE_ALIGN_RIGHT, SMALL_TEXT,
                             team_colour(self, me->target.team)},
                 "Player %u", page->scene->view->player + 1);
}

static void draw_magazine(const canvas *page, cadre_rectangle bar, const combat_gun *gun,
                          cadre_vec4 colour) {
    float share = (float)gun->ammunition / (float)gun->magazine;
    if (gun->reloading > 0) {
        share = 1 - gun->reloading / cadre_max(gun->reload_time, gun->reloading);
    }
    if (gun->magazine > MOST_ROUNDS_DRAWN) {
        canvas_fill(page, bar, faded(WHITE, 0.06f));
        canvas_fill(page, part_of(bar, share), colour);
        return;
    }
    float pitch = bar.width / (float)gun->magazine;
    for (uint32_t i = 0; i < gun->magazine; i++) {
        bool loaded = (float)i + 0.5f < share * (float)gun->magazine;
        canvas_fill(page,
                    (cadre_rectangle){bar.x + (float)i * pitch, bar.y, pitch * 0.6f, bar.height},
                    loaded ? colour : faded(WHITE, 0.06f));
    }
}

static void draw_grenades(const canvas *page, cadre_vec2 place, uint32_t count) {
    for (uint32_t i = 0; i < (count > MOST_GRENADES_DRAWN ? 1 : count); i++) {
        canvas_stamp(page, SHAPE_GRENADE, place, 24, WHITE);
        place.x += 21;
    }
    if (count > MOST_GRENADES_DRAWN) {
        canvas_write(page, (lettering){place.x - 8, place.y, CADRE_ALIGN_LEFT, NORMAL_TEXT, WHITE},
                     "%u", count);
    }
}

void draw_arms(const hud *self) {
    const canvas *page = &self->canvas;
    const combat_gun *gun = &self->player->gun;
    cadre_rectangle bar = draw_panel(page, page->width - MARGIN - PANEL_WIDTH);
    lettering words = {bar.x + bar.width, bar.y - 21, CADRE_ALIGN_RIGHT, NORMAL_TEXT, GREY};
    draw_grenades(page, (cadre_vec2){bar.x + 8, words.y}, self->player->arms.grenades);
    if (gun->magazine == 0) {
        canvas_write(page, words, "No weapon");
    } else if (gun->reloading > 0) {
        words.colour = AMBER;
        canvas_write(page, words, "Reloading");
        draw_magazine(page, bar, gun, AMBER);
    } else {
        words.x -= canvas_write(page, words, " / %u", gun->magazine);
        words.height = LARGE_TEXT;
        words.colour = (float)gun->ammunition < LOW * (float)gun->magazine ? RED : WHITE;
        canvas_write(page, words, "%u", gun->ammunition);
        draw_magazine(page, bar, gun, words.colour);
    }
}

static const fighter *find_killer(const hud *self) {
    const incident *one;
    for (uint32_t i = 0; (one = incident_at(&self->shared->deaths, i)); i++) {
        if (is_me(self, one->victim)) {
            return is_me(self, one->hit.attacker) ? NULL
                                                  : fighter_of(self->shared, one->hit.attacker);
        }
    }
    return NULL;
}

void draw_death_notice(const hud *self) {
    const canvas *page = &self->canvas;
    const fighter *killer = find_killer(self);
    float top = page->height * 0.72f - 20;
    canvas_stretch(page, SHAPE_VIGNETTE, (cadre_rectangle){0, 0, page->width, page->height},
                   (cadre_vec4){0.12f, 0, 0, 1});
    canvas_fill(page, (cadre_rectangle){0, top, page->width, 90}, PANEL);
    lettering words = {page->width / 2, top + 30, CADRE_ALIGN_CENTRE, LARGE_TEXT, WHITE};
    canvas_write(page, words, "%s%s", killer ? "Killed by " : "You died",
                 killer ? killer->name : "");
    words = (lettering){words.x, top + 67, CADRE_ALIGN_CENTRE, NORMAL_TEXT, AMBER};
    float wait = self->player->me.record.respawn_in;
    if (wait > 0 && self->shared->has_match) {
        canvas_write(page, words, "Back in the fight in %.0f", (double)ceilf(wait));
    }
}
