// The HUD: the purse and the waves at the top, and the shop, the queue and the orders below.
#include "screen.h"

typedef struct line {
    char text[96];
} line;

CADRE_PRINTF(1) static line format(const char *pattern, ...) {
    line result;
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(result.text, sizeof result.text, pattern, arguments);
    va_end(arguments);
    return result;
}

void hud_bar(const cadre_scene *scene, cadre_rectangle area, float share, cadre_vec4 colour) {
    cadre_draw_rectangle(scene, area, (cadre_vec4){0, 0, 0, 0.85f});
    area = cadre_ui_inset(area, 1);
    area.width *= cadre_clamp(share, 0, 1);
    cadre_draw_rectangle(scene, area, colour);
}

static void show_amount(const cadre_scene *scene, cadre_rectangle area, icon picture,
                        uint32_t amount, cadre_vec4 colour) {
    cadre_rectangle square = cadre_ui_cut_left(&area, area.height);
    cadre_ui_image(scene, cadre_ui_inset(square, square.height / 5), icon_asset(picture),
                   (cadre_vec4){1, 1, 1, 1});
    cadre_ui_label(scene, area,
                   (cadre_ui){.text = format("%u", amount).text, .colour = colour, .left = true});
}

static void draw_status(const cadre_scene *scene, screen *self, cadre_rectangle bar) {
    float u = unit_of(scene);
    const siege *fight = &self->siege;
    const campaign *progress = &self->campaign;
    cadre_ui_panel(scene, bar, PANEL);
    const char *title = progress->stage < progress->stages.count
                            ? progress->stages.items[progress->stage].title
                            : "";
    line heading = format("%s   ·   wave %u of %u", title, fight->wave, fight->waves.count);
    cadre_ui_label(scene, bar, (cadre_ui){.text = heading.text});
    cadre_ui_cut_left(&bar, 8 * u);
    show_amount(scene, cadre_ui_cut_left(&bar, 120 * u), ICON_COIN, fight->gold, GOLD);
    show_amount(scene, cadre_ui_cut_left(&bar, 120 * u), ICON_HEART, fight->lives,
                fight->lives <= 5 ? RED : (cadre_vec4){1, 1, 1, 1});
    self->in_menu |=
        cadre_ui_button(scene, cadre_ui_inset(cadre_ui_cut_right(&bar, 110 * u), 5 * u),
                        (cadre_ui){.text = "Menu", .height = 20 * u});
}

static void offer(const cadre_scene *scene, screen *self, cadre_rectangle area, uint8_t id) {
    float u = unit_of(scene);
    const design *plan = design_of(scene->self, id);
    bool chosen = self->tool == TOOL_PLACING && self->chosen == id;
    line text = format("%s\n%u gold", plan->title, price_of(plan, 1));
    cadre_ui look = {.text = text.text,
                     .height = 20 * u,
                     .colour = self->siege.gold < price_of(plan, 1) ? GREY : (cadre_vec4){0},
                     .image = icon_asset(id),
                     .selected = chosen};
    if (cadre_ui_button(scene, area, look) || cadre_live_pressed(scene, design_names[id].name)) {
        self->tool = chosen ? TOOL_NONE : TOOL_PLACING;
        self->chosen = id;
    }
}

/// A click on an order selects its tower.
static void draw_queue(const cadre_scene *scene, screen *self, cadre_rectangle area) {
    float u = unit_of(scene);
    cadre_ui_label(
        scene, cadre_ui_cut_top(&area, 18 * u),
        (cadre_ui){.text = "Build queue", .height = 16 * u, .colour = GREY, .left = true});
    for (uint32_t i = 0; i < QUEUE_LENGTH; i++) {
        cadre_rectangle square = cadre_ui_inset(cadre_ui_cut_left(&area, area.height), 2 * u);
        const seen_tower *seen =
            i < self->siege.queue.count ? tower_by_id(self, self->siege.queue.items[i]) : NULL;
        cadre_ui look = {.image = seen ? icon_asset(seen->state.design) : (cadre_asset){0},
                         .disabled = !seen};
        if (cadre_ui_button(scene, square, look) && seen) {
            self->tool = TOOL_SELECTED;
            self->selected = seen->place;
        }
        if (seen && i == 0) {
            hud_bar(scene, cadre_ui_cut_bottom(&square, 7 * u), seen->state.work, GREEN);
        }
    }
}

static void draw_gate(const cadre_scene *scene, const screen *self, cadre_rectangle area) {
    const gate *door = &self->gate;
    bool busy = door->hold > 0 || door->rest > 0;
    cadre_ui look = {.text = door->hold > 0 ? "Gate is shut"
                             : busy         ? "Winding up"
                                            : "Shut the gate",
                     .height = 20 * unit_of(scene),
                     .disabled = busy || cadre_entity_is_null(self->gate_id)};
    if (cadre_ui_button(scene, area, look) || cadre_live_pressed(scene, "gate")) {
        cadre_issue(scene, &shut_gate_command, NULL);
    }
    if (busy) {
        hud_bar(scene, cadre_ui_cut_bottom(&area, 8 * unit_of(scene)),
                door->hold > 0 ? door->hold / door->hold_time : 1 - door->rest / door->rest_time,
                door->hold > 0 ? GOLD : GREY);
    }
}

static void draw_call(const cadre_scene *scene, const screen *self, cadre_rectangle area) {
    const siege *fight = &self->siege;
    line text = is_lull(fight) ? format("Wave %u in %.0f s\nCall it: +%u gold", fight->wave + 1,
                                        ceil((double)fight->countdown), (uint32_t)fight->countdown)
                : fight->wave < fight->waves.count ? format("Here they come")
                                                   : format("The last wave");
    cadre_ui look = {.text = text.text,
                     .height = 20 * unit_of(scene),
                     .face = {0.22f, 0.035f, 0.02f, 1},
                     .disabled = !is_lull(fight)};
    if (cadre_ui_button(scene, area, look) || cadre_live_pressed(scene, "call")) {
        cadre_issue(scene, &call_wave_command, NULL);
    }
}

static void draw_selection(const cadre_scene *scene, const seen_tower *seen, const screen *self,
                           cadre_rectangle area) {
    float u = unit_of(scene);
    const tower *state = &seen->state;
    const design *plan = design_of(scene->self, state->design);
    cadre_ui_panel(scene, area, PANEL);
    area = cadre_ui_inset(area, 4 * u);
    line sell = format("Sell: +%u", refund_for(plan, state));
    if (cadre_ui_button(scene, cadre_ui_inset(cadre_ui_cut_right(&area, 140 * u), 2 * u),
                        (cadre_ui){.text = sell.text})) {
        cadre_issue(scene, &sell_command, &seen->place);
    }
    uint32_t price = price_of(plan, state->rank + 1u);
    line upgrade = state->rank < MAX_RANK ? format("Upgrade: %u", price) : format("Top rank");
    bool able = state->rank < MAX_RANK && !state->queued && can_order(self, price);
    if (cadre_ui_button(scene, cadre_ui_inset(cadre_ui_cut_right(&area, 160 * u), 2 * u),
                        (cadre_ui){.text = upgrade.text, .disabled = !able})) {
        cadre_issue(scene, &upgrade_command, &seen->place);
    }
    line name = state->rank ? format("%s, rank %u", plan->title, state->rank)
                            : format("%s, ordered", plan->title);
    cadre_ui_label(scene, area, (cadre_ui){.text = name.text, .height = 20 * u, .colour = GOLD});
}

/// Above the lower bar: what can be done with the selected tower, or else a hint.
static void draw_advice(const cadre_scene *scene, const screen *self, cadre_rectangle area) {
    float u = unit_of(scene);
    const seen_tower *seen = self->tool == TOOL_SELECTED ? tower_on(self, self->selected) : NULL;
    cadre_text_style style = {.x = area.x + area.width / 2,
                              .y = area.y + area.height / 2,
                              .align = CADRE_ALIGN_CENTRE,
                              .height = 22 * u,
                              .shadow = true};
    if (seen) {
        draw_selection(scene, seen, self, cadre_ui_centred(area, 500 * u, area.height));
    } else if (self->tool == TOOL_PLACING) {
        cadre_draw_text(scene, style, "%s  %s to stop building.",
                        design_of(scene->self, self->chosen)->blurb,
                        scene->view->has_pad ? "B" : "Right-click");
    } else if (self->tower_count == 0) {
        cadre_draw_text(scene, style, "Choose a tower below, and place it beside the road.");
    }
}

void hud_draw(const cadre_scene *scene, screen *self) {
    float u = unit_of(scene);
    cadre_rectangle rest = cadre_ui_viewport(scene);
    draw_status(scene, self, cadre_ui_cut_top(&rest, 44 * u));

    cadre_rectangle bar = cadre_ui_cut_bottom(&rest, 80 * u);
    cadre_ui_panel(scene, bar, PANEL);
    bar = cadre_ui_centred(bar, 1270 * u, 72 * u);
    for (uint32_t id = 0; id < DESIGN_COUNT; id++) {
        offer(scene, self, cadre_ui_inset(cadre_ui_cut_left(&bar, 180 * u), 4 * u), (uint8_t)id);
    }
    draw_call(scene, self, cadre_ui_inset(cadre_ui_cut_right(&bar, 220 * u), 4 * u));
    draw_gate(scene, self, cadre_ui_inset(cadre_ui_cut_right(&bar, 180 * u), 4 * u));
    draw_queue(scene, self, cadre_ui_centred(bar, 250 * u, 68 * u));
    if (is_playing(self)) {
        draw_advice(scene, self, cadre_ui_cut_bottom(&rest, 48 * u));
    }
}
