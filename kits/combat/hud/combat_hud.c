// The HUD of a fight, for each game view. It knows the game only through <cadre/combat.h> and its
// companions, so it serves any type that declares their fields.
#include "drawing.h"

#include <cadre/plugin.h>

static const cadre_field team_fields[] = {
    CADRE_TEXT_FIELD(team_style, name, .initial = "Team"),
    CADRE_FIELD(team_style, colour, .initial = "[1, 1, 1]", .doc = "Linear RGB"),
};
static const cadre_layout team_layout = CADRE_LAYOUT("team_style", team_style, team_fields);

static const cadre_field settings_fields[] = {
    CADRE_ARRAY_FIELD(hud_settings, teams, .layout = &team_layout),
    CADRE_FIELD(hud_settings, controls_time, .initial = "15", .min = 0, .max = 1e9,
                .doc =
                    "Seconds for which a new player is shown the controls; a pause shows them too"),
};
static const cadre_layout settings = CADRE_LAYOUT("combat_hud", hud_settings, settings_fields);

static void sync(const cadre_scene *scene, void *state, const cadre_tick *tick) {
    hud_context *shared = scene->self;
    player_state *player = state;
    if (scene->view->index == 0) {
        read_match(scene, tick);
        if (!player->ready) {
            canvas_define_images(scene, &shared->images);
        }
    }
    read_player(scene, player, tick);
}

static void draw(const cadre_scene *scene, void *state) {
    const hud_context *shared = scene->self;
    const hud self = {canvas_for(scene, &shared->images), shared, state};
    const fighter *me = &self.player->me;
    bool over = shared->match.over;
    draw_markers(&self);
    if (cadre_entity_is_null(me->entity)) {
        draw_watchers_board(&self);
    } else if (me->target.health > 0) {
        draw_damage(&self);
        draw_health(&self);
        draw_arms(&self);
        if (!over) {
            draw_crosshair(&self);
            draw_use_prompt(&self);
            draw_controls(&self);
        }
    } else if (!over) {
        draw_death_notice(&self);
    }
    draw_kill_feed(&self);
    if (shared->has_match) {
        draw_score(&self);
        draw_round_notices(&self);
    }
}

static const cadre_presenter_vtable presenter = {
    .size = sizeof presenter,
    .state_size = sizeof(player_state),
    .sync = sync,
    .event = read_event,
    .draw = draw,
};

CADRE_PLUGIN("combat_hud", "1.0.0", .context_size = sizeof(hud_context), .settings = &settings,
             .presenters = CADRE_LIST(&presenter))
