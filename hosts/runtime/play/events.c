#include "events.h"

static bool is_flying(const event_router *router) {
    return router->keys->free_camera.is_flying;
}

static bool players_are_live(const event_router *router) {
    return router->players->live.player_count > 0 && !drivers_limits(router->drivers).no_live_input;
}

// The mouse

static bool mouse_would_look(const event_router *router) {
    if (is_flying(router)) {
        return true;
    }
    return players_are_live(router) && !router->clock->paused &&
           !router->menus->views[0].wishes.cursor &&
           bindings_have_mouse_look(&router->players->live.table);
}

static bool is_motion(const cadre_device_event *event) {
    return event->kind == CADRE_DEVICE_CONTROL && is_mouse_motion(event->control);
}

/// A mouse that would turn a camera if it were captured, and is not.
static bool is_idle_motion(const event_router *router, const cadre_device_event *event) {
    return is_motion(event) && !router->mouse_is_captured &&
           (is_flying(router) || bindings_have_mouse_look(&router->players->live.table));
}

/// True for an event that was about taking or freeing the mouse, and that nobody else should see.
static bool hear_for_capture(event_router *router, const cadre_device_event *event) {
    if (cadre_is_press(event, CADRE_KEY_ESCAPE) || event->kind == CADRE_DEVICE_FOCUS_LOST) {
        router->mouse_was_freed = true;
    }
    if (router->mouse_was_freed && cadre_is_press(event, CADRE_MOUSE_LEFT)) {
        router->mouse_was_freed = false;
        return mouse_would_look(router);
    }
    return is_flying(router) && is_idle_motion(router, event);
}

// One event

/// The free camera borrows the keyboard, and hands back the keys that are down when it lands.
static void hand_over_keyboard(event_router *router) {
    devices *live = &router->players->live;
    if (is_flying(router)) {
        router->mouse_was_freed = false;
        devices_release_keyboard(live);
        return;
    }
    const free_camera *flyer = &router->keys->free_camera;
    for (uint32_t key = 0; key < CADRE_COUNT(flyer->held); key++) {
        if (flyer->held[key]) {
            devices_hear(live, &(cadre_device_event){
                                   .kind = CADRE_DEVICE_CONTROL, .control = key, .value = 1});
        }
    }
}

/// True if a driver, the free camera or one of the host's keys keeps the event.
static bool hear_in_host(event_router *router, const cadre_device_event *event) {
    if (drivers_hear(router->drivers, event) || hear_for_capture(router, event)) {
        return true;
    }
    bool was_flying = is_flying(router);
    bool is_cameras = free_camera_hear(&router->keys->free_camera, event);
    bool is_games = !is_cameras && players_are_live(router) &&
                    bindings_use(&router->players->live.table, event->control);
    bool is_hosts = !is_games && host_keys_hear(router->keys, event);
    if (is_flying(router) != was_flying) {
        hand_over_keyboard(router);
    }
    return is_cameras || is_hosts;
}

static void set_gates(const event_router *router) {
    devices *live = &router->players->live;
    for (uint32_t i = 0; i < live->player_count; i++) {
        devices_set_gate(live, i, menus_gate(router->menus, i));
    }
}

static void route(event_router *router, const cadre_device_event *event) {
    devices *live = &router->players->live;
    free_camera_follow_keys(&router->keys->free_camera, event);
    bool is_typed = menus_is_typing(router->menus, event);
    bool is_taken = !is_typed && hear_in_host(router, event);
    set_gates(router);

    // Whoever takes a release, the control must not stay down for a menu or for the game.
    bool is_control = event->kind == CADRE_DEVICE_CONTROL || event->kind == CADRE_DEVICE_REPEAT;
    bool is_for_all = !is_control || event->value == 0;
    uint32_t player = devices_assign(live, event);
    if (player == CADRE_NO_PLAYER || (is_taken && !is_for_all)) {
        return;
    }
    if (!(router->mouse_is_captured && is_motion(event))) {
        menus_hear(router->menus, player, event);
    }
    if (is_for_all || !(is_typed || is_idle_motion(router, event) ||
                        menus_take_click(router->menus, player, event))) {
        devices_hear(live, event);
    }
    if (event->kind == CADRE_DEVICE_LAYOUT_CHANGED) {
        players_name_keys(router->players, display_platform(router->display));
    }
    router->window_was_closed |= event->kind == CADRE_DEVICE_CLOSE && !is_taken;
}

// The window

static void notice_new_window(event_router *router, const cadre_platform *platform) {
    if (router->windows_seen == router->display->windows_opened) {
        return;
    }
    router->windows_seen = router->display->windows_opened;
    router->mouse_is_captured = router->accepts_text = false;
    // The old window's releases never arrive.
    const cadre_device_event lost = {.kind = CADRE_DEVICE_FOCUS_LOST};
    devices_hear(&router->players->live, &lost);
    free_camera_follow_keys(&router->keys->free_camera, &lost);
    players_name_keys(router->players, platform);
}

static void follow_menus(event_router *router, const cadre_platform *platform) {
    const cadre_view_wishes *wishes = &router->menus->views[0].wishes;
    bool menu_is_open = wishes->cursor || router->menus->holds_pause;
    if (router->menu_is_open && !menu_is_open) {
        router->mouse_was_freed = false; // The Escape that opened or closed the menu had freed it.
    }
    router->menu_is_open = menu_is_open;
    if (wishes->text != router->accepts_text) {
        router->accepts_text = wishes->text;
        platform->accept_text(platform->self, wishes->text);
    }
    set_gates(router);
}

void events_poll(event_router *router) {
    const cadre_platform *platform = display_platform(router->display);
    if (!platform) {
        return;
    }
    notice_new_window(router, platform);
    follow_menus(router, platform);
    cadre_device_event event = {.size = sizeof event};
    while (platform->next_event(platform->self, &event)) {
        route(router, &event);
    }
    bool captures = mouse_would_look(router) && !router->mouse_was_freed;
    if (captures != router->mouse_is_captured) {
        platform->capture_mouse(platform->self, captures);
        router->mouse_is_captured = captures;
    }
    display_measure(router->display);
}
