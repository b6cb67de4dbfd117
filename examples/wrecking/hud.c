// The bar that fills as bricks fall, the clock, and what to do next.
#include "wrecking.h"

#include <cadre/scene.h>

static void sync(const cadre_scene *scene, void *state, const cadre_tick *tick) {
    (void)scene;
    const job *current = cadre_state(tick, cadre_find(tick, "job"), "job");
    *(job *)state = current ? *current : (job){0};
}

static void hear(const cadre_scene *scene, const cadre_event *event) {
    const wrecking_context *context = scene->self;
    if (cadre_name_is(event->name, "done")) {
        cadre_play_sound(&context->audio, (cadre_sound){.file = context->settings.fanfare});
    }
}

/// Centred text. Its place and size are shares of the screen's height.
static cadre_text_style line_at(const cadre_scene *scene, float y, float height) {
    cadre_rectangle screen = scene->view->viewport;
    return (cadre_text_style){.x = screen.width / 2,
                              .y = y * screen.height,
                              .align = CADRE_ALIGN_CENTRE,
                              .height = height * screen.height,
                              .shadow = true};
}

static void draw_progress(const cadre_scene *scene, const job *shown) {
    cadre_rectangle screen = scene->view->viewport;
    float needed = ceilf(shown->goal * (float)shown->bricks);
    cadre_rectangle bar = {screen.width * 0.3f, screen.height * 0.025f, screen.width * 0.4f,
                           screen.height * 0.05f};
    cadre_draw_rectangle(scene, bar, (cadre_vec4){0, 0, 0, 0.7f});
    bar.width *= cadre_min((float)shown->fallen / needed, 1);
    cadre_draw_rectangle(scene, bar, (cadre_vec4){0.9f, 0.35f, 0.02f, 1});
    cadre_draw_text(scene, line_at(scene, 0.05f, 0.04f), "%u of %.0f bricks      %.0f s",
                    shown->fallen, (double)needed, (double)ceilf(shown->seconds_left));
}

static void draw(const cadre_scene *scene, void *state) {
    const job *shown = state;
    if (!shown->bricks) {
        return;
    }
    draw_progress(scene, shown);
    if (shown->stage == JOB_WAITING) {
        cadre_draw_text(scene, line_at(scene, 0.94f, 0.04f),
                        "Knock it all down.  WASD drives, and the arrows swing and lift the boom.");
    } else if (shown->stage != JOB_RUNNING) {
        cadre_draw_text(scene, line_at(scene, 0.4f, 0.12f), "%s",
                        shown->stage == JOB_DONE ? "Flattened!" : "Out of time");
        cadre_draw_text(scene, line_at(scene, 0.5f, 0.04f), "R builds it all again.");
    }
}

const cadre_presenter_vtable hud = {
    .size = sizeof hud, .state_size = sizeof(job), .sync = sync, .event = hear, .draw = draw};
