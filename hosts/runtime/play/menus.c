// The host's side of a game's menus: the game views' pointers, which events their widgets keep from
// the game, the commands that they issue, and <cadre/session.h>.
#include "session.h"

#define LONGEST_POINTER_STEP 0.25

static uint32_t view_count(const cadre_play *play) {
    return play->options.players ? play->options.players : 1;
}

static view_menus *owner_of(cadre_play *play, const cadre_device_event *event) {
    bool is_firsts = !event->pad || !play->options.players;
    for (uint32_t i = 0; i < view_count(play); i++) {
        if (is_firsts || play->live.players[i].pad == event->pad) {
            return &play->menus.views[i];
        }
    }
    return NULL;
}

// Events

bool menus_is_typing(const cadre_play *play, const cadre_device_event *event) {
    bool is_key = (event->kind == CADRE_DEVICE_CONTROL || event->kind == CADRE_DEVICE_REPEAT) &&
                  event->control < CADRE_MOUSE_LEFT &&
                  (event->control < CADRE_KEY_F(1) || event->control > CADRE_KEY_F(12));
    return is_key && play->menus.views[0].wishes.text;
}

void menus_hear(cadre_play *play, const cadre_device_event *event) {
    view_menus *owner = owner_of(play, event);
    bool looks = play->mouse_captured && is_mouse_motion(event->control);
    if (event->kind == CADRE_DEVICE_FOCUS_LOST) {
        for (uint32_t i = 0; i < view_count(play); i++) {
            pointer_hear(&play->menus.views[i].queue, event);
        }
    } else if (owner && !looks) {
        pointer_hear(&owner->queue, event);
    }
}

bool menus_keep_from_game(cadre_play *play, const cadre_device_event *event) {
    const view_menus *owner = owner_of(play, event);
    const cadre_view *view = &play->display.view;
    if (!owner || !owner->wishes.cursor) {
        return false;
    }
    bool is_mouse = event->control >= CADRE_MOUSE_LEFT && event->control < CADRE_MOUSE_X;
    return owner->wishes.modal ||
           ((is_mouse || pointer_key_of(event->control) == CADRE_MENU_SELECT) &&
            view->has_widget_at(view->self, (uint32_t)(owner - play->menus.views),
                                is_mouse ? &event->cursor : NULL));
}

// The session

static bool is_slot(const char *slot) {
    size_t length = slot ? strlen(slot) : 0;
    for (size_t i = 0; i < length; i++) {
        if ((uint8_t)slot[i] < ' ' || strchr("./\\\x7f", slot[i])) {
            return false;
        }
    }
    return length > 0 && length < CADRE_MAX_SLOT;
}

static cadre_driver *keeper_of(cadre_play *play, uint32_t request, const char *slot) {
    bool keeps = (request == CADRE_SESSION_SAVE || request == CADRE_SESSION_LOAD) && is_slot(slot);
    cadre_driver *driver = keeps ? play->drivers : NULL;
    while (driver && !(driver->can && driver->can(driver, request, slot))) {
        driver = driver->below;
    }
    return driver;
}

static bool can(void *self, uint32_t request, const char *slot) {
    cadre_play *play = self;
    return request == CADRE_SESSION_PAUSE
               ? !ANY_DRIVER(play, no_pause)
               : request == CADRE_SESSION_QUIT || keeper_of(play, request, slot);
}

static void ask(void *self, uint32_t request, const char *slot) {
    cadre_play *play = self;
    play->menus.wants_pause |= request == CADRE_SESSION_PAUSE && can(play, request, slot);
    play->ended |= request == CADRE_SESSION_QUIT;
    cadre_driver *keeper = keeper_of(play, request, slot);
    if (keeper) {
        keeper->ask(keeper, request, slot);
    }
}

// The frame

void menus_begin_frame(cadre_play *play) {
    play_menus *menus = &play->menus;
    double seconds = (double)play->work.elapsed_ns / CADRE_NS_PER_SECOND;
    menus->session = (cadre_session){sizeof menus->session, play, can, ask};
    menus->wants_pause = false;
    for (uint32_t i = 0; i < view_count(play); i++) {
        menus->views[i].pointer =
            pointer_take(&menus->views[i].queue, (float)fmin(seconds, LONGEST_POINTER_STEP));
    }
}

static void take_wishes(cadre_play *play, uint32_t index) {
    view_menus *self = &play->menus.views[index];
    cadre_view_wishes before = self->wishes;
    self->wishes.size = sizeof self->wishes;
    play->display.view.take_wishes(play->display.view.self, index, &self->wishes);
    if (self->wishes.modal && !before.modal) {
        devices_release_player(&play->live, index);
    }
    if (index == 0 && before.cursor && !self->wishes.cursor) {
        play->mouse_freed = false; // The Escape that opened the menu had freed it.
    }
    for (uint32_t i = 0; i < self->wishes.command_count && i < CADRE_MAX_COMMANDS; i++) {
        if (self->command_count < WAITING_COMMANDS) {
            self->commands[self->command_count++] = self->wishes.commands[i];
        }
    }
}

void menus_end_frame(cadre_play *play) {
    play_menus *menus = &play->menus;
    for (uint32_t i = 0; play->display.view.take_wishes && i < view_count(play); i++) {
        take_wishes(play, i);
    }
    const cadre_platform *platform = cadre_play_platform(play);
    if (platform && menus->views[0].wishes.text != menus->accepts_text) {
        menus->accepts_text = !menus->accepts_text;
        platform->accept_text(platform->self, menus->accepts_text);
    }
    // A pause that the player had made before the menu opened outlasts it.
    if (menus->wants_pause != menus->holds_pause) {
        menus->holds_pause = menus->wants_pause;
        menus->was_paused = menus->holds_pause ? play->clock.paused : menus->was_paused;
        play->clock.paused = menus->holds_pause || menus->was_paused;
    }
}

// Commands

uint32_t menus_command_room(const cadre_play *play, uint32_t local_player) {
    return WAITING_COMMANDS - play->menus.views[local_player].command_count;
}

void menus_give_commands(cadre_play *play, uint32_t local_player, cadre_input *input) {
    view_menus *self = &play->menus.views[local_player];
    uint32_t given = 0;
    while (given < self->command_count && input->command_count < CADRE_MAX_COMMANDS) {
        input->commands[input->command_count++] = self->commands[given++];
    }
    self->command_count -= given;
    memmove(self->commands, self->commands + given, self->command_count * sizeof(cadre_command));
}
