#include "host_keys.h"

#include <game/driver.h>

#include <math.h>

#define SLOWEST (1.0 / 64)
#define FASTEST 8.0

typedef struct host_key host_key;
struct host_key {
    uint32_t control;
    const char *label; ///< Null for a second key that does the same.
    const char *help;
    void (*press)(host_keys *keys, const host_key *key);
    uint32_t flag;
    bool repeats;
};

static const char *name_of(const host_keys *keys, uint32_t control, const char *in_us_layout) {
    const cadre_platform *platform = display_platform(keys->display);
    if (!platform || !platform->name_key) {
        return in_us_layout;
    }
    const char *name = platform->name_key(platform->self, control);
    return name ? name : in_us_layout;
}

static void toggle_panel(host_keys *keys, const host_key *key) {
    keys->panels ^= key->flag;
}

static void toggle_view_option(host_keys *keys, const host_key *key) {
    keys->view_options ^= key->flag;
    bool set = keys->view_options & key->flag;
    bool on = key->flag == CADRE_VIEW_NO_INTERPOLATION ? !set : set;
    notice_show(keys->notice, 2, "%s %s", key->help, on ? "on" : "off");
}

static void toggle_free_camera(host_keys *keys, const host_key *key) {
    (void)key;
    const cadre_frame *frame = keys->display->frame;
    if (keys->free_camera.is_flying || !frame || frame->view_count == 0) {
        keys->free_camera.is_flying = false;
        return;
    }
    free_camera_take_off(&keys->free_camera, &frame->views[0]->camera);
    notice_show(
        keys->notice, 4, "Free camera: %s %s %s %s, %s and %s, Shift, the mouse and its wheel",
        name_of(keys, CADRE_KEY_LETTER('w'), "w"), name_of(keys, CADRE_KEY_LETTER('a'), "a"),
        name_of(keys, CADRE_KEY_LETTER('s'), "s"), name_of(keys, CADRE_KEY_LETTER('d'), "d"),
        name_of(keys, CADRE_KEY_LETTER('q'), "q"), name_of(keys, CADRE_KEY_LETTER('e'), "e"));
}

static void toggle_fullscreen(host_keys *keys, const host_key *key) {
    (void)key;
    display_toggle_fullscreen(keys->display);
}

static void swap_renderer(host_keys *keys, const host_key *key) {
    (void)key;
    keys->renderers->swap_wanted = true;
}

static void toggle_pause(host_keys *keys, const host_key *key) {
    (void)key;
    keys->clock->paused = !keys->clock->paused;
}

static void step(host_keys *keys, const host_key *key) {
    (void)key;
    keys->clock->single_steps += keys->clock->paused;
    keys->clock->paused = true;
}

static void scale_time(host_keys *keys, const host_key *key) {
    double factor = key->control == CADRE_KEY_LEFT_BRACKET ? 0.5 : 2;
    keys->clock->scale = fmin(fmax(keys->clock->scale * factor, SLOWEST), FASTEST);
}

static const host_key table[] = {
    {CADRE_KEY_F(1), "F1", "this list", toggle_panel, CADRE_PANEL_KEYS, false},
    {CADRE_KEY_F(2), "F2", "statistics", toggle_panel, CADRE_PANEL_STATISTICS, false},
    {CADRE_KEY_F(3), "F3", "frame-time graph", toggle_panel, CADRE_PANEL_GRAPH, false},
    {CADRE_KEY_F(4), "F4", "free camera", toggle_free_camera, 0, false},
    {CADRE_KEY_F(6), "F6", "interpolation", toggle_view_option, CADRE_VIEW_NO_INTERPOLATION, false},
    {CADRE_KEY_F(7), "F7", "LOD colours", toggle_view_option, CADRE_VIEW_LOD_COLOURS, false},
    {CADRE_KEY_F(8), "F8", "bounding boxes", toggle_view_option, CADRE_VIEW_BOUNDS, false},
    {CADRE_KEY_F(10), "F10", "diagnostics", toggle_view_option, CADRE_VIEW_DIAGNOSTICS, false},
    {CADRE_KEY_F(11), "F11", "full screen", toggle_fullscreen, 0, false},
    {CADRE_KEY_F(12), "F12", "next renderer", swap_renderer, 0, false},
    {CADRE_KEY_COMMA, "Comma", "pause", toggle_pause, 0, false},
    {CADRE_KEY_PAUSE, NULL, NULL, toggle_pause, 0, false},
    {CADRE_KEY_PERIOD, "Period", "single step", step, 0, true},
    {CADRE_KEY_LEFT_BRACKET, "[", "slower", scale_time, 0, false},
    {CADRE_KEY_RIGHT_BRACKET, "]", "faster", scale_time, 0, false},
};

bool host_keys_hear(host_keys *keys, const cadre_device_event *event) {
    for (const host_key *key = table; key < table + CADRE_COUNT(table); key++) {
        bool repeated = event->kind == CADRE_DEVICE_REPEAT && event->control == key->control;
        if (cadre_is_press(event, key->control) || (repeated && key->repeats)) {
            key->press(keys, key);
            return true;
        }
    }
    return false;
}

void host_keys_list(const host_keys *keys, char *text, size_t capacity) {
    for (const host_key *key = table; key < table + CADRE_COUNT(table); key++) {
        size_t used = strlen(text);
        if (key->label) {
            snprintf(text + used, capacity - used, "%s   %s\n",
                     name_of(keys, key->control, key->label), key->help);
        }
    }
}
