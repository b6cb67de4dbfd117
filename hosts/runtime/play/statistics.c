#include "statistics.h"

#include <inttypes.h>
#include <math.h>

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

/// 0 if the view was reopened, and began to count again.
static double rate_of(uint64_t now, uint64_t before, uint64_t periods) {
    return now >= before && periods > 0 ? (double)(now - before) / (double)periods : 0;
}

static double mean_busy_ms(const frame_statistics *statistics, uint64_t frames) {
    frames = frames < GRAPH_FRAMES ? frames : GRAPH_FRAMES;
    double total = 0;
    for (uint64_t i = 0; i < frames; i++) {
        total += (double)statistics->recent[(statistics->frames - 1 - i) % GRAPH_FRAMES].busy_ns;
    }
    return total / (double)frames / NS_PER_MS;
}

static void write_text(frame_statistics *statistics, const play_display *display,
                       const cadre_clock *clock) {
    cadre_view_counters now = {.size = sizeof now};
    display->view.count(display->view.self, &now);
    cadre_renderer_info info = display_describe_renderer(display);

    const cadre_view_counters *was = &statistics->counted_before;
    uint64_t frames = statistics->counted_frames;
    uint64_t ticks = statistics->counted_ticks;
    snprintf(statistics->text, sizeof statistics->text,
             "%.0f fps, %.2f ms of work a frame, %.2f ms on the GPU\n%s: %.60s\n"
             "tick %" PRIu64 " at %u Hz, %u entities\n"
             "a tick: %.0f synced, %.0f unchanged, %.0f bounds moved, %.0f poses sampled\n"
             "a frame: %.0f drawn, %.0f interpolated, %.0f bones blended\n"
             "%.0f instances, %.0f draws, %.0f triangles\n",
             (double)frames * CADRE_NS_PER_SECOND / (double)statistics->age_ns,
             mean_busy_ms(statistics, frames), (double)info.gpu_ns / NS_PER_MS,
             display_renderer_name(display), info.device, clock->tick, clock->rate,
             cadre_world_entity_count(cadre_game_world(display->game)),
             rate_of(now.synced, was->synced, ticks), rate_of(now.unchanged, was->unchanged, ticks),
             rate_of(now.bounds_updates, was->bounds_updates, ticks),
             rate_of(now.poses_sampled, was->poses_sampled, ticks),
             rate_of(now.drawn, was->drawn, frames),
             rate_of(now.interpolated, was->interpolated, frames),
             rate_of(now.bones_blended, was->bones_blended, frames),
             rate_of(now.instances, was->instances, frames), rate_of(now.draws, was->draws, frames),
             rate_of(now.triangles, was->triangles, frames));
    statistics->counted_before = now;
    statistics->counted_frames = statistics->counted_ticks = statistics->age_ns = 0;
}

void statistics_record_frame(frame_statistics *statistics, const frame_work *work,
                             const play_display *display, const cadre_clock *clock) {
    statistics->recent[statistics->frames++ % GRAPH_FRAMES] = *work;
    statistics->age_ns += work->elapsed_ns;
    statistics->counted_frames++;
    statistics->counted_ticks += work->updates;
    if (statistics->age_ns >= STATISTICS_PERIOD_NS) {
        write_text(statistics, display, clock);
    }
}

/// The milliseconds at the graph's top: a power of two. A few frames may go past it, so that one
/// hitch does not flatten the rest.
static float graph_scale(const frame_statistics *statistics) {
    for (uint32_t quarters = 1;; quarters *= 2) {
        float top = (float)quarters / 4;
        uint32_t taller = 0;
        for (uint32_t i = 0; i < GRAPH_FRAMES; i++) {
            taller += (double)statistics->recent[i].busy_ns / NS_PER_MS > top;
        }
        if (taller <= GRAPH_OUTLIERS || top >= GRAPH_MOST_MS) {
            return top;
        }
    }
}

static cadre_vec4 colour_of(const frame_work *work) {
    if (work->updates) {
        return update_colour;
    }
    return work->thinks ? think_colour : plain_colour;
}

float statistics_draw_graph(const frame_statistics *statistics, uint32_t picture_width,
                            cadre_quad quads[GRAPH_QUADS]) {
    float top_ms = graph_scale(statistics);
    float left = (float)picture_width - GRAPH_MARGIN - GRAPH_FRAMES * GRAPH_BAR_WIDTH;
    float floor = GRAPH_MARGIN + GRAPH_HEIGHT;
    cadre_quad *quad = quads;
    *quad++ =
        (cadre_quad){.area = {left, GRAPH_MARGIN, GRAPH_FRAMES * GRAPH_BAR_WIDTH, GRAPH_HEIGHT},
                     .colour = {0, 0, 0, 0.85f}};
    for (uint32_t i = 0; i < GRAPH_FRAMES; i++) {
        const frame_work *work = &statistics->recent[(statistics->frames + i) % GRAPH_FRAMES];
        float share = fminf((float)((double)work->busy_ns / NS_PER_MS) / top_ms, 1);
        float height = ceilf(share * GRAPH_HEIGHT);
        *quad++ = (cadre_quad){
            .area = {left + (float)i * GRAPH_BAR_WIDTH, floor - height, GRAPH_BAR_WIDTH, height},
            .colour = colour_of(work),
        };
    }
    return top_ms;
}
