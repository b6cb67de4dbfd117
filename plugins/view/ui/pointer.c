// Moves the cursor by mouse, stick or arrows, and turns presses into widgets' states.
#include "ui/pointer.h"

#include <cadre/math.h>

#define NO_WIDGET UINT32_MAX

/// Heights of the viewport that a full stick covers in a second.
#define STICK_SPEED 0.9f

/// A hop would rather go this many pixels farther than one to the side.
#define SIDEWAYS_COST 3

static bool contains(cadre_rectangle area, cadre_vec2 pixel) {
    return pixel.x >= area.x && pixel.x < area.x + area.width && pixel.y >= area.y &&
           pixel.y < area.y + area.height;
}

static cadre_vec2 centre_of(cadre_rectangle area) {
    return (cadre_vec2){area.x + area.width / 2, area.y + area.height / 2};
}

static uint32_t topmost(const pointer_state *self, cadre_vec2 pixel) {
    for (uint32_t i = self->shown.count; i-- > 0;) {
        if (contains(self->shown.items[i].area, pixel)) {
            return i;
        }
    }
    return NO_WIDGET;
}

static bool takes_clicks(uint32_t kind) {
    return kind == CADRE_WIDGET_BUTTON || kind == CADRE_WIDGET_TEXT;
}

bool pointer_is_covered(const pointer_state *self, cadre_vec2 pixel) {
    return topmost(self, pixel) != NO_WIDGET;
}

/// To the nearest uncovered button in a direction. From outside any, every direction will do.
static void hop(pointer_state *self, cadre_vec2 way) {
    cadre_vec2 from = self->pointer.cursor;
    uint32_t start = topmost(self, from);
    bool on_button = start != NO_WIDGET && takes_clicks(self->shown.items[start].kind);
    from = on_button ? centre_of(self->shown.items[start].area) : from;
    float least = INFINITY;
    for (uint32_t i = 0; i < self->shown.count; i++) {
        cadre_rectangle area = self->shown.items[i].area;
        cadre_vec2 to = centre_of(area);
        if (!takes_clicks(self->shown.items[i].kind) || topmost(self, to) != i) {
            continue;
        }
        float ahead = (to.x - from.x) * way.x + (to.y - from.y) * way.y;
        float aside = way.x != 0 ? fabsf(to.y - from.y) - area.height / 2
                                 : fabsf(to.x - from.x) - area.width / 2;
        float cost = fabsf(ahead) + SIDEWAYS_COST * cadre_max(aside, 0);
        const float wrong_way = 1e6f;
        cost += ahead >= 1 ? 0 : on_button ? INFINITY : wrong_way;
        if (cost < least) {
            least = cost;
            self->pointer.cursor = to;
            self->placed = self->steered = true;
        }
    }
}

static float axis_of(uint32_t keys, uint32_t positive, uint32_t negative) {
    return keys & positive ? 1.0f : keys & negative ? -1.0f : 0.0f;
}

static void move_cursor(pointer_state *self, cadre_rectangle viewport,
                        const cadre_pointer_input *input) {
    cadre_vec2 *cursor = &self->pointer.cursor;
    if (input->has_mouse) {
        *cursor = (cadre_vec2){input->mouse.x - viewport.x, input->mouse.y - viewport.y};
        self->placed = true;
        self->steered = false;
    } else if (self->wishes.cursor && (input->stick.x != 0 || input->stick.y != 0)) {
        float reach = STICK_SPEED * viewport.height * input->seconds;
        cursor->x = cadre_clamp(cursor->x + input->stick.x * reach, 0, viewport.width - 1);
        cursor->y = cadre_clamp(cursor->y + input->stick.y * reach, 0, viewport.height - 1);
        self->placed = self->steered = true;
    }
    cadre_vec2 way = {axis_of(input->pressed, CADRE_MENU_RIGHT, CADRE_MENU_LEFT),
                      axis_of(input->pressed, CADRE_MENU_DOWN, CADRE_MENU_UP)};
    if (way.x != 0 || way.y != 0) {
        hop(self, way);
    }
}

static void follow_clicks(pointer_state *self, bool was_held) {
    cadre_pointer *pointer = &self->pointer;
    const widget *top = self->top == NO_WIDGET ? NULL : &self->shown.items[self->top];
    if (pointer->pressed & CADRE_MENU_SELECT) {
        self->pressed_at = pointer->cursor;
        self->pressed_on_world = pointer->on_world;
        self->has_focus = top && top->kind == CADRE_WIDGET_TEXT;
    }
    self->has_focus &= !(pointer->pressed & CADRE_MENU_ESCAPE);
    bool released = was_held && !(pointer->held & CADRE_MENU_SELECT);
    pointer->clicked_world = released && pointer->on_world && self->pressed_on_world;
    self->clicked =
        released && top && !self->pressed_on_world && topmost(self, self->pressed_at) == self->top;
}

void pointer_begin_frame(pointer_state *self, cadre_rectangle viewport,
                         const cadre_pointer_input *given) {
    cadre_pointer_input input = given ? *given : (cadre_pointer_input){0};
    cadre_pointer *pointer = &self->pointer;
    cadre_rectangle whole = {0, 0, viewport.width, viewport.height};
    cadre_pointer before = *pointer;
    bool was_placed = self->placed;
    *pointer = (cadre_pointer){.size = sizeof *pointer,
                               .cursor = was_placed ? before.cursor : centre_of(whole),
                               .wheel = input.wheel,
                               .seconds = input.seconds,
                               .held = input.held,
                               .pressed = input.pressed};
    move_cursor(self, viewport, &input);
    if (was_placed) {
        pointer->motion =
            (cadre_vec2){pointer->cursor.x - before.cursor.x, pointer->cursor.y - before.cursor.y};
    }
    self->top = topmost(self, pointer->cursor);
    pointer->on_world = self->top == NO_WIDGET && contains(whole, pointer->cursor);
    follow_clicks(self, before.held & CADRE_MENU_SELECT);
    if (self->has_focus) {
        memcpy(pointer->text, input.text, sizeof pointer->text - 1);
    }
    self->wishes.cursor = self->wishes.text = self->wishes.modal = false;
}

/// One that moves is known by its size and its place in the order of drawing.
static bool is_top(const pointer_state *self, cadre_rectangle area) {
    if (self->top == NO_WIDGET || !contains(area, self->pointer.cursor)) {
        return false;
    }
    cadre_rectangle top = self->shown.items[self->top].area;
    return top.width == area.width && top.height == area.height &&
           (self->top == self->drawing.count || (top.x == area.x && top.y == area.y));
}

uint32_t pointer_add_widget(const cadre_host *host, pointer_state *self, widget added) {
    uint32_t state = 0;
    if (takes_clicks(added.kind) && is_top(self, added.area) &&
        self->shown.items[self->top].kind == added.kind) {
        bool held =
            self->pointer.held & CADRE_MENU_SELECT && contains(added.area, self->pressed_at);
        state = CADRE_WIDGET_HOVERED | (held ? CADRE_WIDGET_HELD : 0) |
                (self->clicked ? CADRE_WIDGET_CLICKED : 0);
        self->clicked = false;
    }
    if (added.kind == CADRE_WIDGET_TEXT && self->has_focus &&
        contains(added.area, self->pressed_at)) {
        state |= CADRE_WIDGET_FOCUSED;
        self->wishes.text = true;
    }
    self->wishes.cursor |= added.kind != CADRE_WIDGET_COVER;
    self->wishes.modal |= added.kind == CADRE_WIDGET_MODAL;
    (void)CADRE_APPEND(host, self->drawing, added);
    return state;
}

void pointer_end_frame(pointer_state *self) {
    widget_array spare = self->shown;
    self->shown = self->drawing;
    self->drawing = spare;
    self->drawing.count = 0;
    self->has_focus &= self->wishes.text;
    self->clicked = false;
}

bool pointer_needs_drawing(const pointer_state *self, bool has_pad) {
    return self->wishes.cursor && (self->steered || (!self->placed && has_pad));
}

void pointer_free(const cadre_host *host, pointer_state *self) {
    cadre_free(host, self->shown.items);
    cadre_free(host, self->drawing.items);
}
