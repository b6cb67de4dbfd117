// The presenter: copies what the HUD needs from the world, and draws the parts in their order.
#include "screen.h"

static void read_board(screen *self, const cadre_tick *tick) {
    cadre_entity found[MAX_TOWERS];
    self->tower_count = all_of(tick, "tower", found, MAX_TOWERS);
    for (uint32_t i = 0; i < self->tower_count; i++) {
        self->towers[i] = (seen_tower){found[i], cell_at(cadre_locate(tick, found[i]).position),
                                       *(const tower *)cadre_state(tick, found[i], "tower")};
    }
    self->route_count = all_of(tick, "lair", found, MAX_LAIRS);
    for (uint32_t i = 0; i < self->route_count; i++) {
        find_route(tick, cadre_locate(tick, found[i]).position, &self->routes[i]);
    }
}

static void sync(const cadre_scene *scene, void *state, const cadre_tick *tick) {
    screen *self = state;
    if (!self->started) {
        self->started = true;
        markers_define(scene);
        if (!*self->slot) {
            strcpy(self->slot, "towers");
        }
    }
    if (self->level_tick != tick->level_tick) {
        self->tool = TOOL_NONE;
        self->focus = (cadre_vec3){0, 0, 0};
        self->zoom = 0;
    }
    self->level = tick->level;
    self->level_tick = tick->level_tick;
    const campaign *progress = THE(tick, campaign);
    const siege *fight = THE(tick, siege);
    const gate *door = THE(tick, gate);
    self->campaign = progress ? *progress : (campaign){0};
    self->siege = fight ? *fight : (siege){.endless = true};
    self->gate = door ? *door : (gate){0};
    self->gate_id = first_of(tick, "gate");
    self->may_travel = may_travel(tick);
    read_board(self, tick);
}

static void draw(const cadre_scene *scene, void *state) {
    screen *self = state;
    cadre_show_cursor(scene);
    if (!self->siege.endless) {
        board_draw(scene, self);
        hud_draw(scene, self);
    }
    menus_draw(scene, self);
}

static const cadre_field kept_fields[] = {
    CADRE_FIELD(screen, level_tick), CADRE_FIELD(screen, focus),   CADRE_FIELD(screen, zoom),
    CADRE_FIELD(screen, flat),       CADRE_FIELD(screen, in_menu), CADRE_TEXT_FIELD(screen, slot),
};
static const cadre_layout kept = CADRE_LAYOUT("screen", screen, kept_fields);

const cadre_presenter_vtable screen_presenter = {
    .size = sizeof screen_presenter,
    .state_size = sizeof(screen),
    .sync = sync,
    .event = looks_hear,
    .aim = board_aim,
    .draw = draw,
    .kept = &kept,
};
