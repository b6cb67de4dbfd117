// What the host draws over the game: statistics, the list of keys, notices and the frame-time
// graph.
#include "session.h"

#include <inttypes.h>

#define STATISTICS_PERIOD_NS (CADRE_NS_PER_SECOND / 2)
#define NS_PER_MS 1e6
#define GRAPH_HEIGHT 100.0f
#define GRAPH_BAR_WIDTH 2.0f
#define GRAPH_MARGIN 10.0f
#define GRAPH_OUTLIERS 3
#define GRAPH_MOST_MS 4096

static const cadre_vec4 update_colour = {1, 0.3f, 0.02f, 1};
static const cadre_vec4 think_colour = {0.05f, 0.4f, 1, 1};
static const cadre_vec4 plain_colour = {0.4f, 0.4f, 0.4f, 1};

CADRE_PRINTF(3) static void append(char *text, size_t capacity, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, capacity - used, format, arguments);
    va_end(arguments);
}

/// 0 if the view was reopened, and began to count again.
static double rate_of(uint64_t now, uint64_t before, uint64_t periods) {
    return now >= before && periods > 0 ? (double)(now - before) / (double)periods : 0;
}

static double mean_busy_ms(const cadre_play *play, uint64_t frames) {
    frames = frames < GRAPH_FRAMES ? frames : GRAPH_FRAMES;
    double total = 0;
    for (uint64_t i = 0; i < frames; i++) {
        total += (double)play->overlay.recent[(play->frames - i) % GRAPH_FRAMES].busy_ns;
    }
    return total / (double)frames / NS_PER_MS;
}

static void write_statistics(cadre_play *play) {
    play_overlay *overlay = &play->overlay;
    const play_display *display = &play->display;
    cadre_view_counters now = {.size = sizeof now};
    display->view.count(display->view.self, &now);
    cadre_renderer_info info = {.size = sizeof info};
    display->renderer.describe(display->renderer.self, &info);

    const cadre_view_counters *was = &overlay->counted;
    uint64_t frames = overlay->counted_frames;
    uint64_t ticks = overlay->counted_ticks;
    snprintf(overlay->statistics, sizeof overlay->statistics,
             "%.0f fps, %.2f ms of work a frame, %.2f ms on the GPU\n%s: %.60s\n"
             "tick %" PRIu64 " at %u Hz, %u entities\n"
             "a tick: %.0f synced, %.0f unchanged, %.0f bounds moved, %.0f poses sampled\n"
             "a frame: %.0f drawn, %.0f interpolated, %.0f bones blended\n"
             "%.0f instances, %.0f draws, %.0f triangles\n",
             (double)frames * CADRE_NS_PER_SECOND / (double)overlay->age_ns,
             mean_busy_ms(play, frames), (double)info.gpu_ns / NS_PER_MS, display->renderer_name,
             info.device, play->clock.tick, play->clock.rate,
             cadre_world_entity_count(play_world(play)), rate_of(now.synced, was->synced, ticks),
             rate_of(now.unchanged, was->unchanged, ticks),
             rate_of(now.bounds_updates, was->bounds_updates, ticks),
             rate_of(now.poses_sampled, was->poses_sampled, ticks),
             rate_of(now.drawn, was->drawn, frames),
             rate_of(now.interpolated, was->interpolated, frames),
             rate_of(now.bones_blended, was->bones_blended, frames),
             rate_of(now.instances, was->instances, frames), rate_of(now.draws, was->draws, frames),
             rate_of(now.triangles, was->triangles, frames));
    overlay->counted = now;
    overlay->counted_frames = overlay->counted_ticks = overlay->age_ns = 0;
}

void overlay_record_frame(cadre_play *play) {
    play_overlay *overlay = &play->overlay;
    overlay->recent[play->frames % GRAPH_FRAMES] = play->work;
    overlay->notice_seconds -= (double)play->work.elapsed_ns / CADRE_NS_PER_SECOND;
    overlay->age_ns += play->work.elapsed_ns;
    overlay->counted_frames++;
    overlay->counted_ticks += play->work.updates;
    if (overlay->age_ns >= STATISTICS_PERIOD_NS) {
        write_statistics(play);
    }
}

/// The milliseconds at the graph's top: a power of two. A few frames may go past it, so that one
/// hitch does not flatten the rest.
static float graph_scale(const play_overlay *overlay) {
    for (uint32_t quarters = 1;; quarters *= 2) {
        float top = (float)quarters / 4;
        uint32_t taller = 0;
        for (uint32_t i = 0; i < GRAPH_FRAMES; i++) {
            taller += (double)overlay->recent[i].busy_ns / NS_PER_MS > top;
        }
        if (taller <= GRAPH_OUTLIERS || top >= GRAPH_MOST_MS) {
            return top;
        }
    }
}

static uint32_t draw_graph(cadre_play *play, float top_ms) {
    play_overlay *overlay = &play->overlay;
    float left = (float)play->display.width - GRAPH_MARGIN - GRAPH_FRAMES * GRAPH_BAR_WIDTH;
    float floor = GRAPH_MARGIN + GRAPH_HEIGHT;
    cadre_quad *quad = overlay->quads;
    *quad++ =
        (cadre_quad){.area = {left, GRAPH_MARGIN, GRAPH_FRAMES * GRAPH_BAR_WIDTH, GRAPH_HEIGHT},
                     .colour = {0, 0, 0, 0.85f}};
    for (uint32_t i = 0; i < GRAPH_FRAMES; i++) {
        const frame_work *work = &overlay->recent[(play->frames + i) % GRAPH_FRAMES];
        float share = fminf((float)((double)work->busy_ns / NS_PER_MS) / top_ms, 1);
        float height = ceilf(share * GRAPH_HEIGHT);
        *quad++ = (cadre_quad){
            .area = {left + (float)i * GRAPH_BAR_WIDTH, floor - height, GRAPH_BAR_WIDTH, height},
            .colour = work->updates  ? update_colour
                      : work->thinks ? think_colour
                                     : plain_colour,
        };
    }
    return (uint32_t)(quad - overlay->quads);
}

static void list_keys(cadre_play *play) {
    play_overlay *overlay = &play->overlay;
    host_keys_list(overlay->text, sizeof overlay->text);
    for (const cadre_driver *driver = play->drivers; driver; driver = driver->below) {
        append(overlay->text, sizeof overlay->text, "%s", driver->keys ? driver->keys : "");
    }
    append(overlay->text, sizeof overlay->text, "Escape   free the mouse\n");
    const cadre_action *action;
    for (uint32_t slot = 0; (action = cadre_world_action(play_world(play), slot)); slot++) {
        append(overlay->text, sizeof overlay->text, "%s%s   %s\n", slot == 0 ? "\n" : "",
               action->name, cadre_game_binding(play->game, action->name));
    }
}

void overlay_fill(cadre_play *play, cadre_frame_request *request) {
    play_overlay *overlay = &play->overlay;
    char *text = overlay->text;
    const size_t capacity = sizeof overlay->text;
    *text = '\0';
    for (const cadre_driver *driver = play->drivers; driver; driver = driver->below) {
        if (driver->caption) {
            append(text, capacity, "%s", driver->caption);
        }
    }
    if (play->clock.paused && !play->menus.holds_pause) {
        append(text, capacity, "paused at tick %" PRIu64 "\n", play->clock.tick);
    }
    if (play->clock.scale != 1) {
        append(text, capacity, "time runs at %g times its speed\n", play->clock.scale);
    }
    if (play->options.panels & CADRE_PANEL_STATISTICS) {
        append(text, capacity, "%s", overlay->statistics);
    }
    if (play->options.panels & CADRE_PANEL_GRAPH) {
        float top_ms = graph_scale(overlay);
        append(text, capacity, "graph: up to %g ms; orange frames update, blue frames think\n",
               (double)top_ms);
        request->quad_count = draw_graph(play, top_ms);
        request->quads = overlay->quads;
    }
    if (play->options.panels & CADRE_PANEL_KEYS) {
        append(text, capacity, "%s", *text ? "\n" : "");
        list_keys(play);
    }
    size_t length = strlen(text);
    if (length > 0) {
        text[length - 1] = '\0';
        request->text = text;
    }
    request->notice = overlay->notice_seconds > 0 ? overlay->notice : NULL;
    request->notice_warns = overlay->notice_warns;
}
