// The view of the game. Nothing here changes the simulation: it reads it once per tick, and sends
// it commands.
#pragma once

#include "towers.h"

#include <cadre/widgets.h>

#define GOLD ((cadre_vec4){1, 0.68f, 0.14f, 1})
#define RED ((cadre_vec4){1, 0.12f, 0.08f, 1})
#define GREEN ((cadre_vec4){0.25f, 1, 0.2f, 1})
#define GREY ((cadre_vec4){0.5f, 0.55f, 0.62f, 1})
#define PANEL ((cadre_vec4){0.008f, 0.011f, 0.02f, 1})

typedef struct seen_tower {
    cadre_entity id;
    cell place;
    tower state;
} seen_tower;

typedef enum tool {
    TOOL_NONE,
    TOOL_PLACING,  ///< A tower of the `chosen` design.
    TOOL_SELECTED, ///< The tower at `selected`.
} tool;

/// What one game view knows and has chosen.
typedef struct screen {
    // The world at the last tick
    cadre_asset level;
    uint64_t level_tick;
    campaign campaign;
    siege siege;
    gate gate;
    cadre_entity gate_id;
    bool may_travel;
    uint32_t tower_count, route_count;
    seen_tower towers[MAX_TOWERS];
    route routes[MAX_LAIRS];

    // The player's own
    bool started;
    tool tool;
    uint8_t chosen;
    cell selected;
    cadre_vec3 focus;
    float zoom; ///< In notches of the wheel.
    bool flat;  ///< The camera is orthographic.
    bool in_menu;
    char slot[24];
} screen;

/// The HUD is laid out for 1280 by 720, and scaled by this.
static inline float unit_of(const cadre_scene *scene) {
    return cadre_min(scene->view->viewport.width / 1280, scene->view->viewport.height / 720);
}

static inline cadre_vec4 faded(cadre_vec4 colour, float alpha) {
    return (cadre_vec4){colour.x, colour.y, colour.z, alpha};
}

static inline bool is_playing(const screen *self) {
    return !self->siege.endless && self->siege.outcome == UNDECIDED && !self->in_menu;
}

static inline bool can_order(const screen *self, uint32_t price) {
    return self->siege.gold >= price && self->siege.queue.count < QUEUE_LENGTH;
}

static inline const seen_tower *tower_on(const screen *self, cell place) {
    for (uint32_t i = 0; i < self->tower_count; i++) {
        if (same_cell(self->towers[i].place, place)) {
            return &self->towers[i];
        }
    }
    return NULL;
}

static inline const seen_tower *tower_by_id(const screen *self, cadre_entity id) {
    for (uint32_t i = 0; i < self->tower_count; i++) {
        if (cadre_entity_equal(self->towers[i].id, id)) {
            return &self->towers[i];
        }
    }
    return NULL;
}

// screen.c
extern const cadre_presenter_vtable screen_presenter;

// board.c
void board_aim(const cadre_scene *scene, void *state, cadre_camera *camera);
void board_draw(const cadre_scene *scene, screen *self);

// hud.c
void hud_draw(const cadre_scene *scene, screen *self);

/// A bar that is full at 1.
void hud_bar(const cadre_scene *scene, cadre_rectangle area, float share, cadre_vec4 colour);

// menus.c
void menus_draw(const cadre_scene *scene, screen *self);

// looks.c
extern const cadre_representation_vtable attacker_look, tower_look;
void looks_hear(const cadre_scene *scene, const cadre_event *event);

// markers.c: meshes and icons that are made at run time

typedef enum icon {
    ICON_COIN = DESIGN_COUNT, ///< The designs' come first.
    ICON_HEART,
    ICON_COUNT
} icon;

typedef enum marker {
    MARKER_RING, ///< Of radius 1, with a faint disc inside.
    MARKER_TILE,
    MARKER_ARROW,
    MARKER_COUNT
} marker;

void markers_define(const cadre_scene *scene);
cadre_asset marker_asset(marker which);
cadre_asset icon_asset(uint32_t which);
