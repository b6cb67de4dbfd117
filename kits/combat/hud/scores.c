// How the match is going: the score and clock, who has killed whom, and the scoreboard.
#include "drawing.h"

#define FEED_TIME 5.0f
#define FEED_LINES 5
#define ROUND_NOTICE_TIME 3.0f
#define HURRY 30.0f ///< Seconds left at which the clock turns amber.

#define ROW_HEIGHT 21.0f
#define COLUMN_WIDTH 220.0f
#define MOST_ROWS 10

static void draw_team_score(const hud *self, int32_t team, float left, float width) {
    const canvas *page = &self->canvas;
    const combat_match *match = &self->shared->match;
    cadre_vec4 colour = team_colour(self, team);
    float share = (float)match->scores[team] / cadre_max((float)match->score_limit, 1);
    float filled = width * cadre_min(share, 1);
    canvas_fill(page, (cadre_rectangle){left, 12, width, 46}, PANEL);
    canvas_fill(page, (cadre_rectangle){left, 53, width, 5}, faded(colour, 0.22f));
    canvas_fill(page, (cadre_rectangle){team ? left + width - filled : left, 53, filled, 5},
                colour);
    canvas_write(page, (lettering){left + width / 2, 33, CADRE_ALIGN_CENTRE, LARGE_TEXT, colour},
                 "%u", match->scores[team]);
    for (uint32_t win = 0; win < match->wins[team] && win < 7; win++) {
        float inset = 6 + 12 * (float)win;
        cadre_vec2 place = {team ? left + inset : left + width - inset, 67};
        canvas_stamp(page, SHAPE_DISC, place, 10, colour);
    }
}

void draw_score(const hud *self) {
    const canvas *page = &self->canvas;
    const combat_match *match = &self->shared->match;
    const float middle = page->width / 2, half = 48, side = 86;
    draw_team_score(self, 0, middle - half - 2 - side, side);
    draw_team_score(self, 1, middle + half + 2, side);
    canvas_fill(page, (cadre_rectangle){middle - half, 12, 2 * half, 46}, PANEL);
    uint32_t seconds = match->over ? 0 : (uint32_t)ceilf(cadre_clamp(match->clock, 0, 1e6f));
    canvas_write(page,
                 (lettering){middle, 26, CADRE_ALIGN_CENTRE, NORMAL_TEXT,
                             (float)seconds < HURRY ? AMBER : WHITE},
                 "%u:%02u", seconds / 60, seconds % 60);
    canvas_write(page, (lettering){middle, 47, CADRE_ALIGN_CENTRE, SMALL_TEXT, GREY}, "Round %u",
                 match->round);
}

static void draw_kill(const hud *self, const incident *death, float top, float opacity) {
    const canvas *page = &self->canvas;
    const fighter *victim = fighter_of(self->shared, death->victim);
    const fighter *killer = fighter_of(self->shared, death->hit.attacker);
    const char *victim_name = victim ? victim->name : "Somebody";
    const char *killer_name = killer && killer != victim ? killer->name : "";
    const char *deed = !*killer_name ? " died" : death->hit.blast ? " blew up " : " shot ";
    float width = canvas_measure(page, victim_name, SMALL_TEXT) +
                  canvas_measure(page, killer_name, SMALL_TEXT) +
                  canvas_measure(page, deed, SMALL_TEXT);
    cadre_rectangle panel = {page->width - MARGIN - width - 16, top, width + 16, 24};
    canvas_fill(page, panel, faded(PANEL, opacity));
    if (is_me(self, death->victim) || is_me(self, death->hit.attacker)) {
        canvas_fill(page, (cadre_rectangle){panel.x - 4, top, 4, 24}, faded(AMBER, opacity));
    }
    const struct {
        const char *text;
        cadre_vec4 colour;
    } words[] = {
        {*killer_name ? killer_name : victim_name,
         team_colour(self, *killer_name ? killer->target.team : death->hit.team)},
        {deed, WHITE},
        {*killer_name ? victim_name : "", team_colour(self, death->hit.team)},
    };
    lettering pen = {panel.x + 8, top + 12, CADRE_ALIGN_LEFT, SMALL_TEXT, WHITE};
    for (uint32_t i = 0; i < CADRE_COUNT(words); i++) {
        pen.colour = faded(words[i].colour, opacity);
        pen.x += canvas_write(page, pen, "%s", words[i].text);
    }
}

void draw_kill_feed(const hud *self) {
    const incident *death;
    for (uint32_t i = 0; i < FEED_LINES && (death = incident_at(&self->shared->deaths, i)); i++) {
        float left = FEED_TIME - seconds_since(self, death->time);
        if (left > 0) {
            draw_kill(self, death, 12 + 27 * (float)i, 2 * left);
        }
    }
}

static uint32_t rows_for(const hud *self, int32_t team) {
    uint32_t members = 0;
    for (uint32_t i = 0; i < self->shared->fighter_count; i++) {
        members += self->shared->fighters[i].target.team == team;
    }
    return members < MOST_ROWS ? members : MOST_ROWS;
}

static void draw_row(const canvas *page, cadre_vec2 corner, cadre_vec4 colour, const char *name,
                     const char *kills, const char *deaths) {
    lettering words = {corner.x + 10, corner.y + ROW_HEIGHT / 2, CADRE_ALIGN_LEFT, SMALL_TEXT,
                       colour};
    canvas_write(page, words, "%s", name);
    words.align = CADRE_ALIGN_RIGHT;
    words.x = corner.x + COLUMN_WIDTH - 76;
    canvas_write(page, words, "%s", kills);
    words.x = corner.x + COLUMN_WIDTH - 10;
    canvas_write(page, words, "%s", deaths);
}

/// A team's best fighters. Returns its height.
static float draw_team_board(const hud *self, int32_t team, cadre_vec2 corner) {
    const canvas *page = &self->canvas;
    uint32_t rows = rows_for(self, team);
    float height = (float)(rows + 1) * ROW_HEIGHT + 14;
    canvas_fill(page, (cadre_rectangle){corner.x, corner.y, COLUMN_WIDTH, height}, PANEL);
    canvas_fill(page, (cadre_rectangle){corner.x, corner.y, COLUMN_WIDTH, 3},
                team_colour(self, team));
    corner.y += 8;
    draw_row(page, corner, team_colour(self, team), self->shared->settings.teams[team].name,
             "Kills", "Deaths");
    for (const fighter *one = self->shared->fighters; rows > 0; one++) {
        if (one->target.team == team) {
            char kills[16], deaths[16];
            snprintf(kills, sizeof kills, "%u", one->record.kills);
            snprintf(deaths, sizeof deaths, "%u", one->record.deaths);
            cadre_vec4 colour = is_me(self, one->entity) ? AMBER : WHITE;
            corner.y += ROW_HEIGHT;
            draw_row(page, corner, faded(colour, one->target.health > 0 ? 1 : 0.4f), one->name,
                     kills, deaths);
            rows--;
        }
    }
    return height;
}

void draw_watchers_board(const hud *self) {
    cadre_vec2 corner = {MARGIN, 12};
    for (int32_t team = 0; team < COMBAT_TEAMS && !self->shared->match.over; team++) {
        corner.y += rows_for(self, team) ? draw_team_board(self, team, corner) + 8 : 0;
    }
}

static void draw_round_end(const hud *self) {
    const canvas *page = &self->canvas;
    const combat_match *match = &self->shared->match;
    int32_t mine = self->player->me.target.team;
    float middle = page->width / 2, top = cadre_max(page->height / 2 - 190, 80);
    canvas_fill(page, (cadre_rectangle){0, top, page->width, 100}, PANEL);
    lettering title = {middle, top + 36, CADRE_ALIGN_CENTRE, HUGE_TEXT,
                       team_colour(self, match->winner)};
    if (!is_team(match->winner)) {
        canvas_write(page, title, "A draw");
    } else if (is_team(mine)) {
        canvas_write(page, title, "%s", mine == match->winner ? "Victory" : "Defeat");
    } else {
        canvas_write(page, title, "%s wins", self->shared->settings.teams[match->winner].name);
    }
    canvas_write(page, (lettering){middle, top + 80, CADRE_ALIGN_CENTRE, NORMAL_TEXT, WHITE},
                 "Round %u begins in %.0f", match->round + 1, (double)ceilf(match->clock));
    draw_team_board(self, 0, (cadre_vec2){middle - COLUMN_WIDTH - 5, top + 110});
    draw_team_board(self, 1, (cadre_vec2){middle + 5, top + 110});
}

void draw_round_notices(const hud *self) {
    const canvas *page = &self->canvas;
    const combat_match *match = &self->shared->match;
    float left = ROUND_NOTICE_TIME - seconds_since(self, self->shared->round_began);
    if (match->over) {
        draw_round_end(self);
    } else if (left > 0) {
        canvas_write(page,
                     (lettering){page->width / 2, 104, CADRE_ALIGN_CENTRE, LARGE_TEXT,
                                 faded(WHITE, 2 * left)},
                     "First to %u kills", match->score_limit);
    }
}
