#include "overlay.h"

#include <inttypes.h>

CADRE_PRINTF(2) static void append(host_overlay *overlay, const char *format, ...) {
    size_t used = strlen(overlay->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(overlay->text + used, sizeof overlay->text - used, format, arguments);
    va_end(arguments);
}

static void write_captions(host_overlay *overlay) {
    for (const cadre_driver *driver = overlay->drivers->top; driver; driver = driver->below) {
        append(overlay, "%s", driver->caption ? driver->caption : "");
    }
    if (overlay->clock->paused && !overlay->menus->holds_pause) {
        append(overlay, "paused at tick %" PRIu64 "\n", overlay->clock->tick);
    }
    if (overlay->clock->scale != 1) {
        append(overlay, "time runs at %g times its speed\n", overlay->clock->scale);
    }
}

static void list_keys(host_overlay *overlay) {
    append(overlay, "%s", *overlay->text ? "\n" : "");
    host_keys_list(overlay->keys, overlay->text, sizeof overlay->text);
    for (const cadre_driver *driver = overlay->drivers->top; driver; driver = driver->below) {
        append(overlay, "%s", driver->keys ? driver->keys : "");
    }
    append(overlay, "Escape   free the mouse\n");
    const cadre_world *world = cadre_game_world(overlay->players->game);
    const cadre_action *action;
    for (uint32_t slot = 0; (action = cadre_world_action(world, slot)); slot++) {
        append(overlay, "%s%s   %s\n", slot == 0 ? "\n" : "", action->name,
               overlay->players->bindings[slot]);
    }
}

void overlay_fill(host_overlay *overlay, cadre_frame_request *request) {
    uint32_t panels = overlay->keys->panels;
    *overlay->text = '\0';
    write_captions(overlay);
    if (panels & CADRE_PANEL_STATISTICS) {
        append(overlay, "%s", overlay->statistics->text);
    }
    if (panels & CADRE_PANEL_GRAPH) {
        float top_ms = statistics_draw_graph(overlay->statistics, request->width, overlay->quads);
        append(overlay, "graph: up to %g ms; orange frames update, blue frames think\n",
               (double)top_ms);
        request->quad_count = GRAPH_QUADS;
        request->quads = overlay->quads;
    }
    if (panels & CADRE_PANEL_KEYS) {
        list_keys(overlay);
    }
    size_t length = strlen(overlay->text);
    if (length > 0) {
        overlay->text[length - 1] = '\0';
        request->text = overlay->text;
    }
    request->notice = overlay->notice->seconds_left > 0 ? overlay->notice->text : NULL;
    request->notice_warns = overlay->notice->warns;
}
