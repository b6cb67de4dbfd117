#include "menus.h"

// Events

bool menus_is_typing(const play_menus *menus, const cadre_device_event *event) {
    bool is_key = (event->kind == CADRE_DEVICE_CONTROL || event->kind == CADRE_DEVICE_REPEAT) &&
                  event->control < CADRE_MOUSE_LEFT;
    bool is_function_key = event->control >= CADRE_KEY_F(1) && event->control <= CADRE_KEY_F(12);
    return is_key && !is_function_key && menus->views[0].wishes.text;
}

void menus_hear(play_menus *menus, uint32_t view, const cadre_device_event *event) {
    for (uint32_t i = 0; i < players_view_count(menus->players); i++) {
        if (i == view || event->kind == CADRE_DEVICE_FOCUS_LOST) {
            pointer_hear(&menus->views[i].queue, event);
        }
    }
}

bool menus_take_click(const play_menus *menus, uint32_t view, const cadre_device_event *event) {
    if (!menus->views[view].wishes.cursor) {
        return false;
    }
    bool is_mouse = event->control >= CADRE_MOUSE_LEFT && event->control < CADRE_MOUSE_X;
    if (!is_mouse && menu_key_of(event->control) != CADRE_MENU_SELECT) {
        return false;
    }
    return menus->view->has_widget_at(menus->view->self, view, is_mouse ? &event->cursor : NULL);
}

input_gate menus_gate(const play_menus *menus, uint32_t view) {
    if (menus->views[view].wishes.modal) {
        return GATE_MODAL;
    }
    if (!menus->clock->paused) {
        return GATE_OPEN;
    }
    return menus->holds_pause ? GATE_MENU_PAUSE : GATE_PAUSE;
}

// Requests

static bool is_slot(const char *slot) {
    size_t length = slot ? strlen(slot) : 0;
    for (size_t i = 0; i < length; i++) {
        if ((uint8_t)slot[i] < ' ' || strchr("./\\\x7f", slot[i])) {
            return false;
        }
    }
    return length > 0 && length < CADRE_MAX_SLOT;
}

static bool can(void *self, uint32_t request, const char *slot) {
    const play_menus *menus = self;
    switch (request) {
    case CADRE_SESSION_PAUSE:
        return !drivers_limits(menus->drivers).no_pause;
    case CADRE_SESSION_SAVE:
    case CADRE_SESSION_LOAD:
        return is_slot(slot) && drivers_find_able(menus->drivers, request, slot);
    default:
        return request == CADRE_SESSION_QUIT;
    }
}

static void ask(void *self, uint32_t request, const char *slot) {
    play_menus *menus = self;
    if (!can(menus, request, slot)) {
        return;
    }
    if (request == CADRE_SESSION_PAUSE) {
        menus->wants_pause = true;
    } else if (request == CADRE_SESSION_QUIT) {
        menus->wants_quit = true;
    } else {
        cadre_driver *driver = drivers_find_able(menus->drivers, request, slot);
        if (driver) {
            driver->ask(driver, request, slot);
        }
    }
}

// The frame

void menus_begin_frame(play_menus *menus, float seconds) {
    menus->session = (cadre_session){sizeof menus->session, menus, can, ask};
    menus->wants_pause = false;
    float dead_zone = menus->players->live.table.dead_zone;
    for (uint32_t i = 0; i < players_view_count(menus->players); i++) {
        menus->views[i].pointer = pointer_take(&menus->views[i].queue, dead_zone, seconds);
    }
}

static void take_wishes(play_menus *menus, uint32_t view) {
    cadre_view_wishes *wishes = &menus->views[view].wishes;
    wishes->size = sizeof *wishes;
    menus->view->take_wishes(menus->view->self, view, wishes);
    for (uint32_t i = 0; i < wishes->command_count && i < CADRE_MAX_INPUT_COMMANDS; i++) {
        players_add_command(menus->players, view, &wishes->commands[i]);
    }
}

/// A pause that the player had made before the menu opened outlasts it.
static void apply_pause(play_menus *menus) {
    if (menus->wants_pause && !menus->holds_pause) {
        menus->was_paused = menus->clock->paused;
        menus->clock->paused = true;
    } else if (!menus->wants_pause && menus->holds_pause) {
        menus->clock->paused = menus->was_paused;
    }
    menus->holds_pause = menus->wants_pause;
}

void menus_end_frame(play_menus *menus) {
    for (uint32_t i = 0; menus->view->take_wishes && i < players_view_count(menus->players); i++) {
        take_wishes(menus, i);
    }
    apply_pause(menus);
}
