// The host's own keys. None is a letter or a digit, since games use those.
#include "session.h"

#define SLOWEST (1.0 / 64)
#define FASTEST 8.0

typedef struct host_key host_key;
struct host_key {
    uint32_t control;
    const char *label; ///< Null for a second key that does the same.
    const char *help;
    void (*press)(cadre_play *play, const host_key *key);
    uint32_t flag;
    bool repeats;
};

static void toggle_panel(cadre_play *play, const host_key *key) {
    play->options.panels ^= key->flag;
}

static void toggle_view_option(cadre_play *play, const host_key *key) {
    play->options.view_options ^= key->flag;
    bool set = play->options.view_options & key->flag;
    bool on = key->flag == CADRE_VIEW_NO_INTERPOLATION ? !set : set;
    cadre_play_notify(play, 2, "%s %s", key->help, on ? "on" : "off");
}

static void toggle_free_camera(cadre_play *play, const host_key *key) {
    (void)key;
    free_camera_toggle(play);
}

static void toggle_fullscreen(cadre_play *play, const host_key *key) {
    (void)key;
    play->display.fullscreen = !play->display.fullscreen;
    play->display.platform.set_fullscreen(play->display.platform.self, play->display.fullscreen);
}

static void swap_renderer(cadre_play *play, const host_key *key) {
    (void)key;
    play->display.swap_wanted = true;
}

static void toggle_pause(cadre_play *play, const host_key *key) {
    (void)key;
    play->clock.paused = !play->clock.paused;
}

static void step(cadre_play *play, const host_key *key) {
    (void)key;
    play->clock.single_steps += play->clock.paused;
    play->clock.paused = true;
}

static void scale_time(cadre_play *play, const host_key *key) {
    double factor = key->control == CADRE_KEY_LEFT_BRACKET ? 0.5 : 2;
    play->clock.scale = fmin(fmax(play->clock.scale * factor, SLOWEST), FASTEST);
}

static const host_key keys[] = {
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

bool host_keys_hear(cadre_play *play, const cadre_device_event *event) {
    for (const host_key *key = keys; key < keys + CADRE_COUNT(keys); key++) {
        bool repeated = event->kind == CADRE_DEVICE_REPEAT && event->control == key->control;
        if (cadre_is_press(event, key->control) || (repeated && key->repeats)) {
            key->press(play, key);
            return true;
        }
    }
    return false;
}

void host_keys_list(char *text, size_t capacity) {
    for (const host_key *key = keys; key < keys + CADRE_COUNT(keys); key++) {
        size_t used = strlen(text);
        if (key->label) {
            snprintf(text + used, capacity - used, "%s   %s\n", key->label, key->help);
        }
    }
}
