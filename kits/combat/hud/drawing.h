// The pieces of the HUD, which draw the readings on a game view's canvas.
#pragma once

#include "readings.h"

/// One game view's HUD in one frame.
typedef struct hud {
    canvas canvas;
    const hud_context *shared;
    player_state *player;
} hud;

static inline float seconds_since(const hud *self, double time) {
    return (float)(self->canvas.scene->time - time);
}

static inline bool is_me(const hud *self, cadre_entity entity) {
    return !cadre_entity_is_null(entity) && cadre_entity_equal(entity, self->player->me.entity);
}

static inline cadre_vec4 team_colour(const hud *self, int32_t team) {
    cadre_vec3 colour =
        is_team(team) ? self->shared->settings.teams[team].colour : cadre_vec3_of(1, 1, 1);
    return (cadre_vec4){colour.x, colour.y, colour.z, 1};
}

// sights.c
void draw_crosshair(const hud *self);
void draw_damage(const hud *self);
void draw_markers(const hud *self);

// status.c
void draw_health(const hud *self);
void draw_arms(const hud *self);
void draw_death_notice(const hud *self);

// scores.c
void draw_score(const hud *self);
void draw_kill_feed(const hud *self);
void draw_round_notices(const hud *self);
void draw_watchers_board(const hud *self);

// controls.c
void draw_controls(const hud *self);
void draw_use_prompt(const hud *self);
