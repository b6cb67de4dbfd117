// The start menu, the pause menu, and the menu at the end of a siege.
#include "screen.h"

#define WIDTH 380
#define ROW 56
#define HEADING 96

/// A column of rows on a panel.
typedef struct menu {
    const cadre_scene *scene;
    cadre_rectangle rest;
} menu;

static menu open_menu(const cadre_scene *scene, cadre_rectangle within, uint32_t rows,
                      const char *title, const char *subtitle) {
    float u = unit_of(scene);
    cadre_rectangle area =
        cadre_ui_centred(within, WIDTH * u, (float)(HEADING + ROW * rows + 40) * u);
    cadre_ui_panel(scene, cadre_ui_inset(area, -2 * u), faded(GOLD, 0.5f));
    cadre_ui_panel(scene, area, PANEL);
    menu self = {scene, cadre_ui_inset(area, 20 * u)};
    cadre_rectangle heading = cadre_ui_cut_top(&self.rest, HEADING * u);
    cadre_ui_label(scene, cadre_ui_cut_top(&heading, 58 * u),
                   (cadre_ui){.text = title, .height = 54 * u, .colour = GOLD});
    cadre_ui_label(scene, heading, (cadre_ui){.text = subtitle, .height = 20 * u, .colour = GREY});
    return self;
}

static cadre_rectangle next_row(menu *self) {
    float u = unit_of(self->scene);
    return cadre_ui_inset(cadre_ui_cut_top(&self->rest, ROW * u), 5 * u);
}

static bool choice(menu *self, const char *text, bool enabled) {
    return cadre_ui_button(self->scene, next_row(self),
                           (cadre_ui){.text = text, .disabled = !enabled});
}

static bool travel(menu *self, const screen *state, const char *text, uint32_t to) {
    bool open = state->may_travel && to <= state->campaign.unlocked;
    return choice(self, text, open) &&
           cadre_issue(self->scene, &travel_command, &(travel_order){(uint8_t)to});
}

static bool ask_host(menu *self, const char *text, uint32_t request, const char *slot) {
    bool asked = choice(self, text, cadre_session_can(self->scene, request, slot));
    if (asked) {
        cadre_session_ask(self->scene, request, slot);
    }
    return asked;
}

static void name_slot(menu *self, screen *state) {
    cadre_rectangle row = next_row(self);
    cadre_ui_label(
        self->scene, cadre_ui_cut_left(&row, row.width / 3),
        (cadre_ui){.text = "Saved as", .height = row.height * 0.45f, .colour = GREY, .left = true});
    cadre_ui_text_field(self->scene, row, state->slot, sizeof state->slot,
                        (cadre_ui){.text = "a name"});
}

static void start_menu(const cadre_scene *scene, screen *self) {
    const campaign *progress = &self->campaign;
    cadre_rectangle whole = cadre_ui_viewport(scene);
    menu list = open_menu(scene, cadre_ui_cut_left(&whole, (WIDTH + 100) * unit_of(scene)),
                          progress->stages.count + 2, "TOWERS", "Keep the goblins from the castle");
    for (uint32_t i = 1; i < progress->stages.count; i++) {
        travel(&list, self, progress->stages.items[i].title, i);
    }
    name_slot(&list, self);
    ask_host(&list, "Load", CADRE_SESSION_LOAD, self->slot);
    ask_host(&list, "Quit", CADRE_SESSION_QUIT, NULL);
}

static void pause_menu(const cadre_scene *scene, screen *self) {
    bool pauses = cadre_session_can(scene, CADRE_SESSION_PAUSE, NULL);
    cadre_session_ask(scene, CADRE_SESSION_PAUSE, NULL);
    cadre_ui_modal(scene, (cadre_vec4){0, 0, 0, 0.7f});
    menu list = open_menu(scene, cadre_ui_viewport(scene), 8, pauses ? "Paused" : "Menu",
                          pauses ? "The goblins will wait" : "The siege goes on");
    bool done = choice(&list, "Resume", true);
    name_slot(&list, self);
    ask_host(&list, "Save", CADRE_SESSION_SAVE, self->slot);
    done |= ask_host(&list, "Load", CADRE_SESSION_LOAD, self->slot);
    self->flat ^= choice(&list, self->flat ? "View: orthographic" : "View: perspective", true);
    done |= travel(&list, self, "Restart the level", self->campaign.stage);
    done |= travel(&list, self, "Start menu", 0);
    ask_host(&list, "Quit", CADRE_SESSION_QUIT, NULL);
    self->in_menu = !done;
}

static void end_menu(const cadre_scene *scene, const screen *self) {
    const campaign *progress = &self->campaign;
    bool won = self->siege.outcome == WON;
    bool more = won && progress->stage + 1 < progress->stages.count;
    char verdict[64];
    snprintf(verdict, sizeof verdict, "%s. Score: %u",
             more  ? "The castle stands"
             : won ? "The realm is safe"
                   : "The castle fell",
             progress->score);
    cadre_ui_modal(scene, (cadre_vec4){0, 0, 0, 0.5f});
    menu list = open_menu(scene, cadre_ui_viewport(scene), 2, won ? "Victory" : "Defeat", verdict);
    travel(&list, self,
           more  ? "Next level"
           : won ? "Play it again"
                 : "Try again",
           progress->stage + more);
    travel(&list, self, "Start menu", 0);
}

void menus_draw(const cadre_scene *scene, screen *self) {
    bool fighting = !self->siege.endless && self->siege.outcome == UNDECIDED;
    bool toggles = cadre_pointer_of(scene)->pressed & CADRE_MENU_ESCAPE;
    self->in_menu = fighting && self->in_menu != toggles;
    if (self->siege.endless) {
        start_menu(scene, self);
    } else if (!fighting) {
        end_menu(scene, self);
    } else if (self->in_menu) {
        pause_menu(scene, self);
    }
}
